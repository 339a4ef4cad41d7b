"""The refinement step of filter-and-refine search, in bounded memory.

Any k training rows (the seeds) give an upper bound on a query's k-th distance. An algorithm filters the
other rows with that bound, and the pairs that remain get their exact distance here.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from knncore.neighbors.distance import TIE_TOLERANCE, compute_distances
from knncore.neighbors.preprocessing import Preprocessor
from knncore.neighbors.search import cost_model
from knncore.neighbors.search.array_ops import CACHE_ELEMENTS, radix_argsort, take
from knncore.neighbors.search.base import SearchAlgorithm
from knncore.neighbors.search.results import Candidates
from knncore.progress import report_progress, track_blocks, track_remainder
from knncore.utils.arrays import BLOCK_ELEMENTS, FloatArray, IntArray, iter_slices

type IndexPairs = tuple[IntArray, IntArray]
"""Query indices, and the training row or slot that is paired with each. Both have shape (n_pairs,)."""


class Pairs(NamedTuple):
    """(query, training row) pairs with their exact distances. Each array has shape (n_pairs,)."""

    query_indices: IntArray
    row_indices: IntArray
    distances: FloatArray

    def filter_by_bound(self, upper_bounds: FloatArray) -> Pairs:
        """Keep the pairs within their query's bound. `upper_bounds` has shape (n_queries,)."""
        # Most pairs are kept, and a boolean mask copies long runs faster than indices do.
        is_kept = self.distances <= take(upper_bounds, self.query_indices)
        return Pairs(self.query_indices[is_kept], self.row_indices[is_kept], self.distances[is_kept])


class Refiner:
    """Refines candidates against the bounds from `seeds`: distinct row indices, shape (n_queries, k)."""

    def __init__(self, preprocessor: Preprocessor, queries: FloatArray, seeds: IntArray) -> None:
        self._preprocessor, self._queries = preprocessor, queries
        self._seeds = self._compute_pairs(np.arange(len(queries)).repeat(seeds.shape[1]), seeds.ravel())
        self.upper_bounds = compute_upper_bounds(self._seeds.distances, seeds.shape[1])

    def refine(self, query_indices: IntArray, row_indices: IntArray) -> Pairs:
        """Compute the pairs' exact distances, and keep those within their query's bound."""
        return self._compute_pairs(query_indices, row_indices).filter_by_bound(self.upper_bounds)

    def merge_with_seeds(
        self, query_indices: IntArray, row_indices: IntArray, filter_cost: float = 0.0
    ) -> Iterator[Candidates]:
        """Yield the seeds and the refined pairs, which must not include a seed."""
        cost = filter_cost + len(row_indices) * cost_model.estimate_pair_cost(self._preprocessor)
        return merge_pairs([self._seeds, self.refine(query_indices, row_indices)], len(self._queries), cost)

    def _compute_pairs(self, query_indices: IntArray, row_indices: IntArray) -> Pairs:
        distances = compute_pair_distances(self._preprocessor, self._queries, query_indices, row_indices)
        return Pairs(query_indices, row_indices, distances)


def compute_pair_distances(
    preprocessor: Preprocessor, queries: FloatArray, query_indices: IntArray, row_indices: IntArray
) -> FloatArray:
    """The exact distance of each (query, training row) pair, shape (n_pairs,)."""
    distances, points = np.empty(len(row_indices)), preprocessor.points
    for chunk in iter_slices(len(row_indices), CACHE_ELEMENTS // points.shape[1]):
        distances[chunk] = compute_distances(
            preprocessor, take(queries, query_indices[chunk], 0), take(points, row_indices[chunk], 0)
        )
    return distances


def compute_upper_bounds(seed_distances: FloatArray, k: int) -> FloatArray:
    """Bound each query's k-th distance, ties included. `seed_distances` has shape (n_queries * k,)."""
    by_rank = np.ascontiguousarray(seed_distances.reshape(-1, k).T)
    return np.asarray(by_rank.max(axis=0) * (1 + TIE_TOLERANCE))


def merge_pairs(parts: list[Pairs], n_queries: int, cost: float, offset: int = 0) -> Iterator[Candidates]:
    """Sort the pairs of queries `offset` to `offset + n_queries` by query, and yield them in chunks."""
    order = radix_argsort(np.concatenate([part.query_indices for part in parts]))
    query_indices, row_indices, distances = (
        take(np.concatenate(field), order) for field in zip(*parts, strict=True)
    )
    query_indices -= offset
    for query_range, chunk in iter_query_ranges(query_indices, n_queries, 1):
        yield Candidates(
            slice(offset + query_range.start, offset + query_range.stop),
            query_indices[chunk] - query_range.start,
            row_indices[chunk],
            distances[chunk],
            cost * (query_range.stop - query_range.start) / n_queries,
        )


def iter_query_ranges(
    query_indices: IntArray, n_queries: int, elements_per_entry: int
) -> Iterator[tuple[slice, slice]]:
    """Split sorted `query_indices` into chunks of bounded size, never within a query.

    Yields the range of queries and the range of entries of each chunk.
    """
    max_entries = max(1, BLOCK_ELEMENTS // 2 // elements_per_entry)
    query_start = start = 0
    with track_remainder():
        while query_start < n_queries:
            report_progress(query_start / n_queries)
            query_stop = n_queries
            if start + max_entries < len(query_indices):
                query_stop = max(query_start + 1, int(query_indices[start + max_entries]))
            stop = int(np.searchsorted(query_indices, query_stop))
            yield slice(query_start, query_stop), slice(start, stop)
            query_start, start = query_stop, stop


def search_halves(
    algorithm: SearchAlgorithm, queries: FloatArray, k: int, offset: int = 0
) -> Iterator[Candidates]:
    """Retry each half of a block whose candidates exceed the memory limit. `offset` is its first query."""
    with track_remainder():
        for half in track_blocks(len(queries), (len(queries) + 1) // 2):
            shift = offset + half.start
            for candidates in algorithm.iter_candidates(queries[half], k):
                query_range = candidates.query_range
                yield replace(
                    candidates, query_range=slice(query_range.start + shift, query_range.stop + shift)
                )
