"""Filtered scan: score every pair cheaply, and compute exact distances only for the best scores.

The rows are divided into groups, and one pass finds each group's minimum score. The k best minima are the
seeds, which bound the k-th distance. Only the groups whose minimum is within that bound are read again.
"""

from collections.abc import Callable, Iterator
from math import gcd, isqrt

import numpy as np

from knncore.neighbors.preprocessing import Preprocessor
from knncore.neighbors.search.array_ops import find_at_most, get_sentinel, pop_smallest, take
from knncore.neighbors.search.base import SearchAlgorithm
from knncore.neighbors.search.refinement import Pairs, compute_upper_bounds, iter_query_ranges
from knncore.neighbors.search.results import Candidates
from knncore.neighbors.search.scorers.base import (
    SLOT_ALIGNMENT,
    EncodedQueries,
    Scorer,
    Scores,
    cast_thresholds,
)
from knncore.utils.arrays import FloatArray, IntArray

_MAX_SCORES = 1 << 21

SCAN_ALIGNMENT = 2 * SLOT_ALIGNMENT
"""Also a multiple of 8, because `HammingScorer` adds the counts of eight slots as one word."""


def interleave_rows(n_samples: int) -> IntArray:
    """A permutation with a long coprime stride, so that sorted data does not put all seeds in one group."""
    stride = next(
        step for step in range(n_samples * 5 // 8 + 1, 2 * n_samples + 1) if gcd(step, n_samples) == 1
    )
    return (np.arange(n_samples, dtype=np.int64) * stride % n_samples).astype(np.intp)


class ScoreFilter:
    """Turns the scores of `row_indices`, in that order, into candidates with `preprocessor`'s distances."""

    def __init__(self, preprocessor: Preprocessor, row_indices: IntArray) -> None:
        self._preprocessor, self.n_samples = preprocessor, len(row_indices)
        self._max_group_size = SCAN_ALIGNMENT << (self.n_samples // 64 // SCAN_ALIGNMENT).bit_length()
        self.slot_rows = np.resize(row_indices, self.n_samples + -self.n_samples % self._max_group_size)
        """`row_indices`, padded to whole groups."""
        # At least 8 queries share each pass over the rows, however many rows there are.
        n_features = preprocessor.points.shape[1]
        self.block_size = min(max(8, _MAX_SCORES // len(self.slot_rows)), _MAX_SCORES // 16 // n_features)

    def iter_candidates(
        self, scorer: Scorer, queries: FloatArray, encoded: EncodedQueries, scores: Scores, k: int
    ) -> Iterator[Candidates]:
        """`scores` has shape (n_queries, len(slot_rows))."""

        def compute_pairs(query_indices: IntArray, slots: IntArray, pair_scores: Scores) -> Pairs:
            rows = take(self.slot_rows, slots)
            distances = scorer.compute_pair_distances(
                self._preprocessor, queries, (query_indices, rows), pair_scores
            )
            return Pairs(query_indices, rows, distances)

        n_slots, group_size = len(self.slot_rows), self._choose_group_size(k)
        scores[:, self.n_samples :] = get_sentinel(scores.dtype)
        n_groups, group_scores = n_slots // group_size, scores.reshape(-1, group_size)
        argmins = group_scores.argmin(axis=1) + np.arange(0, scores.size, group_size)
        minima = take(scores, argmins).reshape(len(queries), n_groups)

        query_indices = np.repeat(np.arange(len(queries)), k)
        seeds = take(argmins, pop_smallest(minima.copy(), k).ravel() + query_indices * n_groups)
        seed_pairs = compute_pairs(query_indices, seeds - query_indices * n_slots, take(scores, seeds))
        upper_bounds = compute_upper_bounds(seed_pairs.distances, k)
        thresholds = cast_thresholds(encoded.compute_thresholds(upper_bounds), scores.dtype)

        hit_queries, hit_groups = find_at_most(minima, thresholds)
        for query_range, chunk in iter_query_ranges(hit_queries, len(queries), group_size):
            query_indices, groups = hit_queries[chunk], hit_groups[chunk]
            hit_scores = take(group_scores, query_indices * n_groups + groups, 0)
            hits, offsets = find_at_most(hit_scores, take(thresholds, query_indices))
            query_indices, rows, distances = compute_pairs(
                take(query_indices, hits),
                take(groups, hits) * group_size + offsets,
                take(hit_scores, hits * group_size + offsets),
            ).filter_by_bound(upper_bounds)
            cost = len(hits) * scorer.estimate_pair_cost() + hit_scores.size / 2
            yield Candidates(query_range, query_indices - query_range.start, rows, distances, cost)

    def _choose_group_size(self, k: int) -> int:
        """Balance the cost per group against the cost of rereading one, with at least 3k groups."""
        limit = min(isqrt(40 * self.n_samples // k), self.n_samples // (3 * k))
        group_size = self._max_group_size
        while group_size > max(1, limit):
            group_size //= 2
        return group_size


class FilteredScan(SearchAlgorithm):
    """For many features, or for a few queries at a time. `create_scorer` takes each slot's row index."""

    def __init__(self, preprocessor: Preprocessor, create_scorer: Callable[[IntArray], Scorer]) -> None:
        self.create_scorer = create_scorer
        self._filter = ScoreFilter(preprocessor, interleave_rows(len(preprocessor.points)))
        self._scorer = create_scorer(self._filter.slot_rows)

    def supports(self, queries: FloatArray) -> bool:
        return self._scorer.supports(queries)

    def get_block_size(self, k: int) -> int:
        return self._filter.block_size

    def iter_candidates(self, queries: FloatArray, k: int) -> Iterator[Candidates]:
        encoded = self._scorer.encode(queries)
        scores = self._scorer.score(encoded.codes, slice(0, len(self._filter.slot_rows)))
        return self._filter.iter_candidates(self._scorer, queries, encoded, scores, k)
