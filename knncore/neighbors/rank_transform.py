"""The first step of robust scaling: the values of a skewed feature are replaced by their mid-ranks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from knncore.utils.arrays import BoolArray, FloatArray, IntArray

_MIN_DISTINCT_VALUES = 20
_MAX_RANGE_PER_IQR = 20
_MAX_RANGE_PER_CENTRAL_98 = 5


@dataclass(frozen=True)
class RankTable:
    """A feature's distinct training values in ascending order, with their counts and 1-based mid-ranks."""

    values: FloatArray
    counts: IntArray
    ranks: FloatArray

    def transform(self, values: FloatArray) -> FloatArray:
        """Mid-ranks, interpolated between training values and constant beyond their range."""
        return np.asarray(np.interp(values, self.values, self.ranks))


def sort_present_values(values: FloatArray) -> FloatArray:
    """The values that are not NaN, in ascending order."""
    return np.sort(values[~np.isnan(values)])


def create_rank_table(ordered: FloatArray) -> RankTable:
    starts = np.flatnonzero(np.diff(ordered, prepend=-np.inf))
    counts = np.diff(starts, append=len(ordered))
    return RankTable(ordered[starts], counts, starts + (counts + 1) / 2)


def is_skewed(get_sorted_value: Callable[[int], Any], n_values: int, n_distinct: Any) -> Any:
    """Whether a few extreme values dominate a feature's range.

    `get_sorted_value(i)` is the i-th smallest value. It and `n_distinct` may be arrays, for many samples.
    """

    def get_quantile(level: float) -> Any:
        below, fraction = divmod(level * (n_values - 1), 1)
        low = get_sorted_value(int(below))
        return low + fraction * (get_sorted_value(min(int(below) + 1, n_values - 1)) - low)

    full, iqr, central = (get_quantile(1 - level) - get_quantile(level) for level in (0, 0.25, 0.01))
    has_tail = (full > _MAX_RANGE_PER_IQR * iqr) | (full > _MAX_RANGE_PER_CENTRAL_98 * central)
    return has_tail & (iqr > 0) & (n_distinct >= _MIN_DISTINCT_VALUES)


def fit_rank_tables(X: FloatArray, categorical: BoolArray) -> dict[int, RankTable]:
    """A table for each skewed number feature of `X`, by feature index. NaN is ignored."""
    tables = {}
    for feature in np.flatnonzero(~categorical).tolist():
        ordered = sort_present_values(X[:, feature])
        n_distinct = 1 + np.count_nonzero(ordered[1:] != ordered[:-1])
        if n_distinct >= _MIN_DISTINCT_VALUES and is_skewed(ordered.__getitem__, len(ordered), n_distinct):
            tables[feature] = create_rank_table(ordered)
    return tables


def apply_rank_tables(X: FloatArray, tables: dict[int, RankTable]) -> FloatArray:
    """`X` with the features in `tables` replaced by ranks. The last axis is the features."""
    ranked = X.copy() if tables else X
    for feature, table in tables.items():
        ranked[..., feature] = table.transform(X[..., feature])
    return ranked
