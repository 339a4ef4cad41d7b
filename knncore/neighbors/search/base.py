"""The interface of a search algorithm."""

from collections.abc import Iterator
from typing import Protocol

from knncore.neighbors.search.results import Candidates
from knncore.utils.arrays import FloatArray


class SearchAlgorithm(Protocol):
    """Prunes training rows, and computes the exact distance to each row that it cannot prune."""

    def supports(self, queries: FloatArray) -> bool:
        """Whether the algorithm is exact for these queries."""
        return True

    def get_block_size(self, k: int) -> int:
        """The maximum number of queries to pass to `iter_candidates`."""

    def iter_candidates(self, queries: FloatArray, k: int) -> Iterator[Candidates]:
        """Yield the candidates of consecutive ranges of `queries`, shape (n_queries, n_features).

        Long loops must report progress, because cancellation is only checked there.
        """
