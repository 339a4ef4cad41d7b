"""Per-feature statistics of the training rows, for default case values and prediction flags."""

import sys
from dataclasses import dataclass
from typing import Literal

import numpy as np

from knncore import progress
from knncore.datasets.column import Column
from knncore.datasets.encoders import MISSING_CODE
from knncore.utils.arrays import BoolArray, FloatArray

Flag = Literal["tie", "blank", "unseen", "outside"]

_QUANTILE_LEVELS = np.array([0, 0.01, 0.5, 0.99, 1])


@dataclass(frozen=True)
class FeatureStats:
    """Arrays of shape (n_features,). The quantiles are NaN for categories and all-missing features."""

    is_number: BoolArray
    low: FloatArray
    first_percentile: FloatArray
    typical: FloatArray
    """The median, or the code of the most frequent category."""
    last_percentile: FloatArray
    high: FloatArray
    seen: dict[int, FloatArray]
    """The sorted codes that occur in each category feature, by feature index."""

    def compute_flags(self, X: FloatArray) -> dict[Flag, BoolArray]:
        """Masks of the rows of `X` with a missing number, an unseen category, or a number out of range."""
        unseen = np.zeros(len(X), dtype=bool)
        for feature, codes in self.seen.items():
            values = _fill_missing_codes(X[:, feature])
            unseen |= codes[np.searchsorted(codes, values).clip(max=len(codes) - 1)] != values
        return {
            "blank": np.any(np.isnan(X) & self.is_number, axis=1),
            "unseen": unseen,
            "outside": np.any((self.low > X) | (self.high < X), axis=1),
        }


def _fill_missing_codes(values: FloatArray) -> FloatArray:
    return np.where(np.isnan(values), MISSING_CODE, values)


def _compute_quantiles(values: FloatArray) -> FloatArray:
    positions = _QUANTILE_LEVELS * (len(values) - 1)
    below, above = np.floor(positions).astype(np.intp), np.ceil(positions).astype(np.intp)
    if sys.platform == "emscripten":
        values.partition(sorted({*below.tolist(), *above.tolist()}))
    else:
        values.sort()  # Faster than partition where SIMD is available.
    fraction = positions - below
    return np.asarray(values[below] + (values[above] - values[below]) * fraction)


def compute_feature_stats(X: FloatArray, features: list[Column]) -> FeatureStats:
    quantiles = np.full((len(_QUANTILE_LEVELS), len(features)), np.nan)
    seen = {}
    for feature in progress.track_items(range(len(features))):
        values = np.ascontiguousarray(X[:, feature])
        present = values[~np.isnan(values)]
        if not len(present):
            continue
        if features[feature].is_numeric:
            quantiles[:, feature] = _compute_quantiles(present)
        else:
            counts = np.bincount(_fill_missing_codes(values).astype(np.intp) + 1)
            seen[feature] = np.flatnonzero(counts).astype(np.float64) + MISSING_CODE
            quantiles[2, feature] = counts[1:].argmax()
    low, first, typical, last, high = quantiles
    is_number = np.array([column.is_numeric for column in features], dtype=bool)
    return FeatureStats(is_number, low, first, typical, last, high, seen)
