"""Classification: the class with the largest total weight among the neighbors wins."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from knncore.neighbors.aggregation import THRESHOLD_TOLERANCE, Predictions
from knncore.neighbors.distance import TIE_TOLERANCE
from knncore.neighbors.params import Weights
from knncore.neighbors.running_vote import compute_running_shares, count_running_votes
from knncore.neighbors.search import Neighbors
from knncore.neighbors.weighting import compute_vote_weights
from knncore.utils.arrays import BoolArray, FloatArray, IntArray


class TieRule(IntEnum):
    """The rule that decided a tied vote, in order of application."""

    NO_TIE = 0
    NEAREST_VOTER = 1
    LARGER_CLASS = 2
    LABEL_ORDER = 3


@dataclass(frozen=True)
class Votes:
    """`totals` and `shares` have shape (n_queries, n_classes), `winner` and `tie_rule` (n_queries,)."""

    totals: FloatArray
    shares: FloatArray
    winner: IntArray
    tie_rule: IntArray

    def summarize(self) -> Predictions:
        share = self.shares[np.arange(len(self.winner)), self.winner]
        return Predictions(self.winner, self.tie_rule > 0, share)


class ClassVoter:
    """An `Aggregator`. `y` holds class codes from 0 to `n_classes - 1`, in the labels' sort order.

    With a `positive` class code, predictions keep what `Predictions.apply_threshold` needs.
    """

    def __init__(self, y: IntArray, n_classes: int, positive: int | None = None) -> None:
        self.y = np.asarray(y, dtype=np.intp)
        self.class_counts = np.bincount(self.y, minlength=n_classes)
        self.n_tie_stats = self.n_classes = n_classes
        self.positive = positive

    def reduce_ties(self, query: IntArray, row: IntArray, n_queries: int) -> FloatArray:
        """The number of rows in each class."""
        counts = np.bincount(query * self.n_classes + self.y[row], minlength=n_queries * self.n_classes)
        return counts.reshape(n_queries, self.n_classes).astype(np.float64)

    def with_training_stats(self, other: Self) -> Self:
        restricted = copy(self)
        restricted.class_counts = other.class_counts
        return restricted

    def count_ties(self, neighbors: Neighbors) -> FloatArray:
        return np.asarray(neighbors.tie_stats.sum(axis=1))

    def vote(
        self,
        neighbors: Neighbors,
        k: int,
        weights: Weights,
        left_out: IntArray | None = None,
        excluded_class: int | None = None,
    ) -> Votes:
        """Count the votes. `excluded_class` keeps its share but can't win."""
        vote_weights = compute_vote_weights(neighbors.distances, self.count_ties(neighbors), k, weights)
        shape, size = neighbors.tie_stats.shape, neighbors.tie_stats.size
        classes = self.y[neighbors.indices]
        bins = classes + self.n_classes * np.arange(len(classes))[:, None]

        # Boundary rows are counted before they are weighted, so it can't matter which of them were listed.
        totals = neighbors.tie_stats * (vote_weights.unlisted > 0)[:, None]
        totals += np.bincount(bins[vote_weights.on_boundary], minlength=size).reshape(shape)
        totals *= vote_weights.boundary[:, None]
        totals += np.bincount(bins[:, :k].ravel(), vote_weights.inner.ravel(), minlength=size).reshape(shape)

        eligible = totals
        if excluded_class is not None:
            eligible = np.where(np.arange(self.n_classes) == excluded_class, -1.0, totals)
        leaders = eligible >= eligible.max(axis=1, keepdims=True) * (1 - TIE_TOLERANCE)
        winner = leaders.argmax(axis=1)
        tie_rule = np.zeros(len(winner), dtype=np.intp)
        tied = np.flatnonzero(leaders.sum(axis=1) > 1)
        if len(tied):
            distances = neighbors.distances[tied, :k]
            # A leader with no inner neighbor has its nearest voter at the k-th distance.
            nearest = np.repeat(distances[:, -1:], self.n_classes, axis=1)
            query, rank = np.nonzero(vote_weights.inner[tied])
            np.minimum.at(nearest, (query, classes[tied[query], rank]), distances[query, rank])
            counts = self.class_counts
            if left_out is not None:
                counts = counts - (self.y[left_out[tied], None] == np.arange(self.n_classes))
            winner[tied], tie_rule[tied] = _break_ties(leaders[tied], nearest, counts)
        return Votes(totals, totals / totals.sum(axis=1, keepdims=True), winner, tie_rule)

    def predict(
        self, neighbors: Neighbors, k: int, weights: Weights, left_out: IntArray | None = None
    ) -> Predictions:
        votes = self.vote(neighbors, k, weights, left_out)
        if self.positive is None:
            return votes.summarize()
        negative = self.vote(neighbors, k, weights, left_out, self.positive).summarize()
        return replace(votes.summarize(), scores=votes.shares[:, self.positive].copy(), negative=negative)

    def predict_by_k(
        self,
        neighbors: Neighbors,
        ks: Sequence[int],
        weights: Weights,
        left_out: IntArray | None = None,
        threshold: float | None = None,
    ) -> IntArray:
        winners, is_ambiguous = count_running_votes(neighbors, self.y, ks, weights)
        if self.positive is not None and threshold is not None:
            margins = compute_running_shares(neighbors, self.y == self.positive, ks, weights) - threshold
            margins += THRESHOLD_TOLERANCE
            # A leading positive class that misses the threshold needs the runner-up.
            is_ambiguous |= (winners == self.positive) & (margins < 0)
            is_ambiguous |= np.abs(margins) < THRESHOLD_TOLERANCE / 2
            winners[margins >= 0] = self.positive
        for position, k in enumerate(ks):
            if len(queries := np.flatnonzero(is_ambiguous[position])):
                own_rows = None if left_out is None else left_out[queries]
                predictions = self.predict(neighbors[queries], k, weights, own_rows)
                winners[position, queries] = predictions.apply_threshold(self.positive, threshold).values
        return winners


def _break_ties(leaders: BoolArray, nearest: FloatArray, class_counts: IntArray) -> tuple[IntArray, IntArray]:
    """Each query's winner and the `TieRule` that decided it."""
    nearest = np.where(leaders, nearest, np.inf)
    is_nearest = nearest <= nearest.min(axis=1, keepdims=True) * (1 + TIE_TOLERANCE)
    counts = np.where(is_nearest, class_counts, -1)
    is_largest = counts == counts.max(axis=1, keepdims=True)
    later_rule = np.where(is_largest.sum(axis=1) == 1, TieRule.LARGER_CLASS, TieRule.LABEL_ORDER)
    return is_largest.argmax(axis=1), np.where(is_nearest.sum(axis=1) == 1, TieRule.NEAREST_VOTER, later_rule)
