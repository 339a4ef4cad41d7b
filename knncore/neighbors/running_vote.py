"""A fast path for the winners at many values of k: one cumulative count instead of one vote for each k."""

from collections.abc import Sequence

import numpy as np

from knncore.neighbors.distance import TIE_TOLERANCE
from knncore.neighbors.params import Weights
from knncore.neighbors.search import Neighbors
from knncore.neighbors.weighting import MIN_DISTANCE
from knncore.utils.arrays import BoolArray, FloatArray, IntArray


def count_running_votes(
    neighbors: Neighbors, y: IntArray, ks: Sequence[int], weights: Weights
) -> tuple[IntArray, BoolArray]:
    """The leading class at each of the ascending `ks`, and whether a tie makes it unreliable.

    Both arrays have shape (len(ks), n_queries).
    """
    n_queries, n_classes = neighbors.tie_stats.shape
    distances, classes = np.ascontiguousarray(neighbors.distances.T), y.take(neighbors.indices.T)
    votes = _compute_votes(distances, weights)
    ties_with_next = np.vstack(
        [distances[1:] <= distances[:-1] * (1 + TIE_TOLERANCE), neighbors.tie_stats.any(axis=1)]
    )
    bins = classes + n_classes * np.arange(n_queries)
    totals = np.zeros(n_queries * n_classes)
    leader, first, second = np.zeros(n_queries, dtype=np.intp), np.zeros(n_queries), np.zeros(n_queries)
    winners = np.empty((len(ks), n_queries), dtype=np.intp)
    is_ambiguous = np.empty(winners.shape, dtype=np.bool_)
    for position, (start, k) in enumerate(zip([0, *ks], ks, strict=False)):
        for rank in range(start, k):
            total = totals.take(bins[rank]) + votes[rank]
            totals.put(bins[rank], total)
            second = np.where(classes[rank] == leader, second, np.maximum(second, np.minimum(first, total)))
            leader, first = np.where(total > first, classes[rank], leader), np.maximum(first, total)
        winners[position] = leader
        is_ambiguous[position] = ties_with_next[k - 1] | (second > first * (1 - 1000 * TIE_TOLERANCE))
    return winners, is_ambiguous


def compute_running_shares(
    neighbors: Neighbors, is_positive: BoolArray, ks: Sequence[int], weights: Weights
) -> FloatArray:
    """The vote share of the training rows in `is_positive`, shape (len(ks), n_queries), ignoring ties."""
    votes, ranks = _compute_votes(neighbors.distances.T, weights), np.subtract(ks, 1)
    positive_totals = np.cumsum(votes * is_positive.take(neighbors.indices.T), axis=0)
    return np.asarray(positive_totals[ranks] / np.cumsum(votes, axis=0)[ranks])


def _compute_votes(distances: FloatArray, weights: Weights) -> FloatArray:
    return 1 / np.maximum(distances, MIN_DISTANCE) if weights == "distance" else np.ones(distances.shape)
