"""Exact nearest neighbor search, in blocks of bounded memory.

An algorithm only eliminates rows. The remaining candidates are measured by `compute_distances` and
ranked by `select_top_k`, so every algorithm gives the same result.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from knncore.neighbors.preprocessing import Preprocessor
from knncore.neighbors.search.array_ops import limit_buffer_size
from knncore.neighbors.search.base import SearchAlgorithm
from knncore.neighbors.search.brute_force import BruteForce
from knncore.neighbors.search.cost_model import is_small_workload
from knncore.neighbors.search.results import Neighbors, TieReducer, select_top_k
from knncore.progress import track_blocks
from knncore.utils.arrays import FloatArray
from knncore.utils.duplicates import find_unique_rows, has_many_duplicates

__all__ = ["NeighborIndex", "Neighbors", "TieReducer"]


class NeighborIndex:
    """A search index over the preprocessor's training rows. It is independent of their targets and of k."""

    def __init__(self, preprocessor: Preprocessor) -> None:
        self.preprocessor = preprocessor

    def __reduce__(self) -> tuple[Any, ...]:
        # The algorithms' structures are platform-specific, so they are rebuilt after unpickling.
        return NeighborIndex, (self.preprocessor,)

    def query(self, queries: FloatArray, k: int, reducer: TieReducer) -> Neighbors:
        """The neighbors of `queries`, which are points from `Preprocessor.transform`. 1 <= k <= n_samples."""
        with limit_buffer_size():
            if not has_many_duplicates(queries):
                return self.query_with(self.select_algorithm(queries, k), queries, k, reducer)
            # Such data also has ties of thousands of rows, which are reduced only once this way.
            first_rows, inverse = find_unique_rows(queries)
            unique = queries[first_rows]
            return self.query_with(self.select_algorithm(unique, k), unique, k, reducer)[inverse]

    def query_with(
        self, algorithm: SearchAlgorithm, queries: FloatArray, k: int, reducer: TieReducer
    ) -> Neighbors:
        neighbors = Neighbors.allocate(len(queries), k, reducer)
        for block in track_blocks(len(queries), algorithm.get_block_size(k)):
            for candidates in algorithm.iter_candidates(queries[block], k):
                select_top_k(candidates, reducer, neighbors[block][candidates.query_range])
        return neighbors

    def select_algorithm(self, queries: FloatArray, k: int) -> SearchAlgorithm:
        if is_small_workload(self.preprocessor, len(queries)):
            return BruteForce(self.preprocessor)
        return self._select_indexed(queries, k)

    @cached_property
    def _select_indexed(self) -> Callable[[FloatArray, int], SearchAlgorithm]:
        # Imported here, so that start-up doesn't load the other algorithms.
        from knncore.neighbors.search.algorithm_selection import AlgorithmSelector

        return AlgorithmSelector(self.preprocessor).select_algorithm
