"""The distance between two rows.

`a` and `b` are points from `Preprocessor.transform`. Their last axis is the features and the other axes
broadcast, so `compute_distances(preprocessor, queries[:, None], points)` has shape (n_queries, n_samples).
"""

import numpy as np

from knncore.neighbors.preprocessing import Preprocessor
from knncore.utils.arrays import FloatArray

# Distances within this relative tolerance are tied, so that rounding never decides a vote.
TIE_TOLERANCE = 1e-9

# Rounding error puts parallel rows up to this far from cosine distance 0.
COSINE_TOLERANCE = 1e-15

# Distances are clipped to this value, so that they can be compared and inverted.
MAX_DISTANCE = 1e307


def compute_feature_differences(preprocessor: Preprocessor, a: FloatArray, b: FloatArray) -> FloatArray:
    """The absolute difference in each feature, scaled and weighted. Categories differ by 0 or 1."""
    differences: FloatArray = np.subtract(a, b, order="C")
    np.abs(differences, out=differences)
    if preprocessor.metric == "cosine":
        return differences  # Unit vectors are already scaled and weighted.
    if preprocessor.categorical.any():
        np.copyto(differences, differences != 0, where=preprocessor.categorical)
    with np.errstate(over="ignore"):
        differences *= preprocessor.factors
    return differences


def get_minkowski_p(preprocessor: Preprocessor) -> float:
    """The exponent that the metric applies to each difference before summing."""
    return {"manhattan": 1.0, "chebyshev": np.inf, "minkowski": preprocessor.p}.get(preprocessor.metric, 2.0)


def compute_distances(preprocessor: Preprocessor, a: FloatArray, b: FloatArray) -> FloatArray:
    """The metric applied to the feature differences, which removes the last axis."""
    differences = compute_feature_differences(preprocessor, a, b)
    if preprocessor.metric == "cosine":
        distances = _sum_squares(differences) / 2
        both_nonzero = a.any(axis=-1) & b.any(axis=-1)
        return np.where(both_nonzero, np.where(distances < COSINE_TOLERANCE, 0.0, distances), 1.0)
    p = get_minkowski_p(preprocessor)
    with np.errstate(over="ignore", under="ignore"):
        if p == 1:
            distances = differences.sum(axis=-1)
        elif p == 2:
            distances = _compute_euclidean_norm(differences)
        elif p == np.inf:
            distances = differences.max(axis=-1)
        else:
            distances = _compute_p_norm(differences, p)
    return np.minimum(distances, MAX_DISTANCE)


def compute_distance_shares(differences: FloatArray, p: float) -> FloatArray:
    """Each feature's share of sum(differences ** p), along the last axis. For p = inf the largest has all."""
    differences = np.minimum(differences, np.finfo(np.float64).max)
    largest = differences.max(axis=-1, keepdims=True)
    with np.errstate(under="ignore"):
        powers = (differences / np.where(largest > 0, largest, 1.0)) ** p
    return np.asarray(powers / np.maximum(powers.sum(axis=-1, keepdims=True), 1.0))


def _sum_squares(differences: FloatArray) -> FloatArray:
    return np.asarray(np.einsum("...i,...i->...", differences, differences))


def _compute_euclidean_norm(differences: FloatArray) -> FloatArray:
    norms = np.asarray(np.sqrt(_sum_squares(differences)))
    # Where the squares overflow or underflow, recompute with the slower, rescaled formula.
    extreme = (norms < 1e-140) | (norms == np.inf)
    if extreme.any() and differences[extreme].any():
        norms[extreme] = _compute_p_norm(differences[extreme], 2.0)
    return norms


def _compute_p_norm(differences: FloatArray, p: float) -> FloatArray:
    """sum(differences ** p) ** (1 / p), rescaled by the largest difference so that no power overflows."""
    differences = np.minimum(differences, MAX_DISTANCE)
    largest = differences.max(axis=-1, keepdims=True)
    powers = (differences / np.where(largest > 0, largest, 1.0)) ** p
    return np.asarray(largest[..., 0] * powers.sum(axis=-1) ** (1 / p))
