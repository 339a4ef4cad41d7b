"""Regression: the prediction is the weighted mean of the neighbors' targets."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np

from knncore.neighbors.aggregation import Predictions
from knncore.neighbors.params import Weights
from knncore.neighbors.search import Neighbors
from knncore.neighbors.weighting import compute_vote_weights
from knncore.utils.arrays import FloatArray, IntArray


class TargetAverager:
    """An `Aggregator`. `y` holds finite numbers, shape (n_samples,)."""

    n_tie_stats = 3
    positive = None

    def __init__(self, y: FloatArray) -> None:
        self.y = np.asarray(y, dtype=np.float64)
        # Sums are taken about the median, so that a large offset doesn't cancel the variance.
        self._center = float(np.partition(self.y, len(y) // 2)[len(y) // 2]) if len(y) else 0.0

    def reduce_ties(self, query: IntArray, row: IntArray, n_queries: int) -> FloatArray:
        """The count, sum and sum of squares of the centered targets."""
        centered = self.y[row] - self._center
        sums = [np.bincount(query, centered**power, minlength=n_queries) for power in range(3)]
        return np.column_stack(sums).astype(np.float64, copy=False)

    def with_training_stats(self, other: Self) -> Self:
        restricted = copy(self)
        restricted._center = other._center
        return restricted

    def count_ties(self, neighbors: Neighbors) -> FloatArray:
        return neighbors.tie_stats[:, 0]

    def predict(
        self, neighbors: Neighbors, k: int, weights: Weights, left_out: IntArray | None = None
    ) -> Predictions:
        count, total, squares = neighbors.tie_stats.T
        vote_weights = compute_vote_weights(neighbors.distances, count, k, weights)
        listed, unlisted, targets = vote_weights.listed, vote_weights.unlisted, self.y[neighbors.indices]
        weight_sum = listed.sum(axis=1) + unlisted * count
        listed, unlisted = listed / weight_sum[:, None], unlisted / weight_sum
        # Relative to the nearest neighbor's target, so that equal targets give exactly that value.
        nearest = targets[:, 0]
        mean = nearest + (listed * (targets - nearest[:, None])).sum(axis=1)
        mean += unlisted * (total + count * (self._center - nearest))
        shift = mean - self._center
        variance = (listed * (targets - mean[:, None]) ** 2).sum(axis=1)
        variance += unlisted * (squares - 2 * shift * total + count * shift**2)
        return Predictions(mean, np.zeros(len(mean), dtype=np.bool_), spread=np.sqrt(variance.clip(0)))

    def predict_by_k(
        self,
        neighbors: Neighbors,
        ks: Sequence[int],
        weights: Weights,
        left_out: IntArray | None = None,
        threshold: float | None = None,
    ) -> FloatArray:
        return np.array([self.predict(neighbors, k, weights).values for k in ks])
