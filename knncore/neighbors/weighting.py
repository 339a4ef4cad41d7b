"""How much each neighbor counts.

The k nearest rows have weight 1 each, and rows tied at the k-th distance share the remaining weight,
so row order never matters. One search serves any k up to its own.
"""

from typing import NamedTuple

import numpy as np

from knncore.neighbors.distance import TIE_TOLERANCE
from knncore.neighbors.params import Weights
from knncore.utils.arrays import BoolArray, FloatArray

# A weight is never divided by less than this, so that weights can be summed without overflow.
MIN_DISTANCE = 1e-300


class VoteWeights(NamedTuple):
    inner: FloatArray
    """(n_queries, k): the weight of each neighbor that is strictly nearer than the k-th, otherwise 0."""
    on_boundary: BoolArray
    """(n_queries, n_listed): whether a listed neighbor is tied with the k-th."""
    boundary: FloatArray
    """(n_queries,): the weight of each of those."""
    unlisted: FloatArray
    """(n_queries,): the weight of each row in `Neighbors.tie_stats`."""

    @property
    def listed(self) -> FloatArray:
        """(n_queries, n_listed): the weight of each listed neighbor."""
        weights = self.on_boundary * self.boundary[:, None]
        weights[:, : self.inner.shape[1]] += self.inner
        return weights


def compute_vote_weights(
    distances: FloatArray, n_unlisted: FloatArray | int, k: int, weights: Weights
) -> VoteWeights:
    """`distances`, shape (n_queries, n_listed), ascends. `n_unlisted` more rows tie with the last listed."""
    kth_distance = distances[:, k - 1, None]
    is_inner = distances[:, :k] < kth_distance * (1 - TIE_TOLERANCE)
    on_boundary = distances <= kth_distance * (1 + TIE_TOLERANCE)
    on_boundary[:, :k] &= ~is_inner
    includes_unlisted = on_boundary[:, -1]
    boundary = (k - is_inner.sum(axis=1)) / (on_boundary.sum(axis=1) + includes_unlisted * n_unlisted)
    inner = is_inner.astype(np.float64)
    if weights == "distance":
        inverse_distance = 1 / np.maximum(distances[:, :k], MIN_DISTANCE)
        has_exact_match = distances[:, 0] == 0
        inverse_distance[has_exact_match] = distances[has_exact_match, :k] == 0
        inner *= inverse_distance
        boundary *= inverse_distance[:, -1]
    return VoteWeights(inner, on_boundary, boundary, boundary * includes_unlisted)
