"""The scaling that a table starts with."""

from typing import Literal, NamedTuple

import numpy as np

from knncore.neighbors.params import DEFAULT_PARAMS, Scale
from knncore.neighbors.rank_transform import fit_rank_tables
from knncore.utils.arrays import BoolArray, FloatArray

_MIN_WIDE_FEATURES = 20
# As a fraction of the median range.
_RANGE_TOLERANCE = 0.1


class ScaleSelection(NamedTuple):
    scale: Scale
    reason: Literal["default", "skewed", "mixed"]
    skewed_features: list[int]


def select_scale(X: FloatArray, categorical: BoolArray, is_image: bool = False) -> ScaleSelection:
    """`X` has shape (n_samples, n_features), with NaN for missing values.

    Standardizing features that share one range, such as pixels, would amplify the nearly constant ones.
    """
    low, high = np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)
    varies = low < high
    if is_image or _share_one_range(low[varies & ~categorical], high[varies & ~categorical]):
        return ScaleSelection(DEFAULT_PARAMS.scale, "default", [])
    if skewed := list(fit_rank_tables(X, categorical)):
        return ScaleSelection("robust", "skewed", skewed)
    # A missing category is a value of its own.
    is_partly_missing = np.isnan(X[:, categorical]).any(axis=0) & ~np.isnan(low[categorical])
    if not categorical.all() and (varies[categorical] | is_partly_missing).any():
        return ScaleSelection("zscore", "mixed", [])
    return ScaleSelection(DEFAULT_PARAMS.scale, "default", [])


def _share_one_range(low: FloatArray, high: FloatArray) -> bool:
    if len(low) < _MIN_WIDE_FEATURES:
        return False
    median_low, median_high = (np.sort(limits)[len(limits) // 2] for limits in (low, high))
    deviations = np.maximum(np.abs(low - median_low), np.abs(high - median_high))
    return bool(np.mean(deviations <= _RANGE_TOLERANCE * (median_high - median_low)) > 0.5)
