"""Finds the pair of number features that says the most about the target."""

from itertools import combinations

import numpy as np

from knncore.neighbors.rank_transform import sort_present_values
from knncore.utils.arrays import FloatArray, IntArray, TargetArray
from knncore.utils.shuffling import create_permutation

_MAX_ROWS = 5000
_MAX_ELEMENTS = 1_000_000
_MAX_PAIRED_FEATURES = 24
_MIN_BINS, _MAX_BINS = 2, 8
_ROWS_PER_CELL = 10


def find_best_pair(X: FloatArray, y: TargetArray, candidates: list[int]) -> list[int]:
    """The two of `candidates` (feature indices) whose quantile grid explains the most variance of `y`.

    `y` holds integer class codes or floats. Pairs are scored, so a feature that repeats another adds
    nothing. The feature that is better alone comes first.
    """
    rows = create_permutation(len(X), seed=0)[: min(_MAX_ROWS, _MAX_ELEMENTS // len(candidates))]
    n_bins = int(np.clip(np.sqrt(len(rows) / _ROWS_PER_CELL), _MIN_BINS, _MAX_BINS))
    # Ranks keep a few extreme targets from deciding.
    y = _compute_midranks(y[rows]) if y.dtype.kind == "f" else y[rows]
    bins = {feature: _assign_bins(X[rows, feature], n_bins) for feature in candidates}
    ranked = sorted(candidates, key=lambda feature: -_compute_explained_variance(bins[feature], y))
    pairs = combinations(ranked[:_MAX_PAIRED_FEATURES], 2)
    return list(
        max(pairs, key=lambda pair: _compute_explained_variance(bins[pair[0]] * n_bins + bins[pair[1]], y))
    )


def _compute_midranks(values: FloatArray) -> FloatArray:
    """From 0 to 1. A missing value is at the median, where the plot draws it."""
    present = sort_present_values(values)
    if not len(present):
        return np.zeros(len(values))
    values = np.where(np.isnan(values), present[len(present) // 2], values)
    return (np.searchsorted(present, values) + np.searchsorted(present, values, "right")) / (2 * len(present))


def _assign_bins(values: FloatArray, n_bins: int) -> IntArray:
    return (_compute_midranks(values) * n_bins).astype(np.intp)


def _compute_explained_variance(cells: IntArray, y: TargetArray) -> float:
    """The sum of squares between `cells`, less its expectation under chance. Classes are one-hot."""
    sizes = np.bincount(cells)
    if y.dtype.kind == "f":
        sums, squares = np.bincount(cells, y)[:, None], float(y @ y)
    else:
        n_classes = int(y.max()) + 1
        counts = np.bincount(cells * n_classes + y, minlength=len(sizes) * n_classes)
        sums, squares = counts.reshape(-1, n_classes).astype(np.float64), float(len(y))
    fitted = float(((sums**2).sum(axis=1) / np.maximum(sizes, 1)).sum())
    between = fitted - float((sums.sum(axis=0) ** 2).sum()) / len(y)
    n_cells = int(np.count_nonzero(sizes))
    # Rounded, so that equal scores are ordered by column on every platform.
    return round(between - (n_cells - 1) * (squares - fitted) / max(len(y) - n_cells, 1), 6)
