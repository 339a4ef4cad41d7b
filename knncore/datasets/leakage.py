"""Search for features that determine the target, alone or in twos and threes.

The work is bounded by a sample of the rows and a shortlist of the features.
"""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from knncore.datasets.column import Column
from knncore.datasets.dependence import (
    are_cells_pure,
    find_linear_subset,
    is_monotonic_copy,
    is_threshold_rule,
    nearly_separates,
    rank_values_densely,
    screen_threshold_rules,
)
from knncore.io.cells import sample_rows
from knncore.messages import Message, message
from knncore.utils.arrays import FloatArray, IntArray, TargetArray
from knncore.utils.duplicates import find_unique_rows
from knncore.utils.truncation import truncate_list

_MIN_ROWS = 20
_MAX_ROWS = 2000
_MAX_SCREENED_CELLS = 2_000_000
_MAX_FEATURES = {1: 100, 2: 20, 3: 10}
"""The number of shortlisted features, by the size of the subsets that are tried."""
_MAX_LINEAR_FEATURES = 40
_MAX_DISCRETE_NUMBERS = 10
_MAX_SUBSET_VALUES = 50
_MAX_VERIFIED_RULES = 10
_LOG_WEIGHTS = [(1, 1), (1, -1), (1, 2), (1, -2), (2, 1), (2, -1)]
"""The exponents of products and ratios, such as weight / height²."""

Subset = tuple[int, ...]


def find_leaks(X: FloatArray, y: TargetArray, features: list[Column]) -> list[Message]:
    """`y` holds class codes or floats. Each message's `numbers` are the columns to leave out."""
    if len(y) < _MIN_ROWS or len(features) < 2 or y.min() == y.max():
        return []
    shortlist = _shortlist_features(X, y, features)
    rows = _sample_by_class(y, _MAX_ROWS)
    search = _LeakSearch(X[np.ix_(rows, shortlist)], y[rows], [features[index] for index in shortlist])
    singles = [index for index in range(len(shortlist)) if search.is_leak(index)]
    subset = search.find_subset([index for index in range(len(shortlist)) if index not in singles])
    notes = []
    for code, indices in (("dataset.gives_label_away", singles), ("target.give_label_away_together", subset)):
        # A target that takes all the features to determine is the very rule that the user wants learned.
        if 0 < len(indices) < len(features):
            columns = sorted((search.features[index] for index in indices), key=lambda column: column.number)
            names = truncate_list([column.name for column in columns])
            notes.append(message(code, columns=names, numbers=[column.number for column in columns]))
    return notes


def _sample_by_class(y: TargetArray, size: int) -> IntArray:
    """About `size` row indices, with each class represented equally as far as it has the rows."""
    if len(y) <= size or y.dtype.kind == "f":
        return np.arange(len(y))[sample_rows(len(y), size)]
    counts = np.bincount(y)
    class_size = max(3, size // int(np.count_nonzero(counts)))
    by_class = np.split(np.argsort(y.astype(np.int16), kind="stable"), np.cumsum(counts)[:-1])
    return np.concatenate([rows[:: -(-len(rows) // class_size)] for rows in by_class if len(rows)])


def _shortlist_features(X: FloatArray, y: TargetArray, features: list[Column]) -> list[int]:
    """Feature indices, by descending share of their variance that the target explains."""
    rows = _sample_by_class(y, min(_MAX_ROWS, max(_MIN_ROWS, _MAX_SCREENED_CELLS // len(features))))
    labels = y[rows]
    if y.dtype.kind == "f":
        labels = np.argsort(np.argsort(labels)) * 8 // len(labels)
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    values = X[rows[order]].clip(-1e100, 1e100)
    # A missing value below all others counts as evidence too.
    values = np.where(np.isnan(values), np.fmin.reduce(values, axis=0, initial=1e100) - 1, values)
    values -= values.mean(axis=0)
    between = (np.add.reduceat(values, starts) ** 2 / np.diff(starts, append=len(rows))[:, None]).sum(axis=0)
    shares = between / np.maximum((values**2).sum(axis=0), 1e-300)
    # The order of category codes is arbitrary, so their share can understate the association.
    shares += [0 if column.is_numeric else 0.25 for column in features]
    ranked: list[int] = np.argsort(-shares, kind="stable")[: _MAX_FEATURES[1]].tolist()
    return ranked


class _LeakSearch:
    """Tests on sampled rows. Indices refer to `features`, which are in order of association with `y`."""

    def __init__(self, X: FloatArray, y: TargetArray, features: list[Column]) -> None:
        self.features = features
        self._is_regression = y.dtype.kind == "f"
        codes = np.array([rank_values_densely(values) for values in X.T])
        self._value_counts = (codes.max(axis=1) + 1).tolist()
        is_continuous = any(count > _MAX_SUBSET_VALUES for count in self._value_counts)
        # Copied rows agree without being evidence. Among a few discrete features, rows repeat by chance.
        rows = find_unique_rows(X)[0] if is_continuous or len(features) > 8 else slice(None)
        self._X, self._codes, self._y = X[rows].clip(-1e100, 1e100), codes[:, rows], y[rows]
        self._classes = rank_values_densely(self._y.astype(np.float64))

    def is_leak(self, index: int) -> bool:
        values, codes, test_count = self._X[:, index], self._codes[index], len(self.features)
        if self._is_discrete(index) and (
            are_cells_pure(codes, self._classes, test_count, max_error_rate=0.01)
            # A band of the target, such as "high" for sales above 8, was derived from it.
            or (self._is_regression and is_threshold_rule(self._y, codes, test_count))
        ):
            return True
        if not self.features[index].is_numeric:
            return False
        if self._is_regression:
            return is_monotonic_copy(values, self._y)
        # Such as a refund that is zero, or an end date that is missing, for just the customers who stayed.
        states = np.where(np.isnan(values), 2, codes == np.bincount(codes).argmax())
        return is_threshold_rule(values, self._classes, test_count) or are_cells_pure(
            states, self._classes, test_count, max_error_rate=0.005
        )

    def find_subset(self, indices: list[int]) -> Subset:
        """The first two, or else three, of `indices` that determine the target. Empty if there are none."""
        discrete = [
            i for i in indices if self._is_discrete(i) and 1 < self._value_counts[i] <= _MAX_SUBSET_VALUES
        ]
        numeric = [i for i in indices if self.features[i].is_numeric and self._value_counts[i] > 2]
        for size in (2, 3):
            subsets = list(combinations(discrete[: _MAX_FEATURES[size]], size))
            for subset in subsets:
                if are_cells_pure(self._combine_codes(subset), self._classes, len(subsets), max_error_rate=0):
                    return subset
            find_rule = self._find_formula if self._is_regression else self._find_threshold_rule
            if len(numeric) >= size and (subset := find_rule(numeric, size)):
                return subset
        return ()

    def _is_discrete(self, index: int) -> bool:
        if not self.features[index].is_numeric:
            return True
        max_count = max(_MAX_DISCRETE_NUMBERS, 0 if self._is_regression else self._classes.max() + 1)
        values = self._X[:, index]
        return bool(
            self._value_counts[index] <= max_count
            and (self._value_counts[index] <= 3 or not (values % 1 > 0).any())
        )

    def _combine_codes(self, subset: Subset) -> IntArray:
        cells = self._codes[subset[0]]
        for index in subset[1:]:
            cells = cells * self._value_counts[index] + self._codes[index]
        return np.asarray(cells)

    def _find_formula(self, numeric: list[int], size: int) -> Subset:
        """Features of which the target is a weighted sum, or a product of powers."""
        numeric = numeric[:_MAX_LINEAR_FEATURES]
        X = self._X[:, numeric]
        for values, targets in ((X, self._y), (_take_logarithm(X), _take_logarithm(self._y))):
            if subset := find_linear_subset(values, targets, size):
                return tuple(numeric[index] for index in subset)
        return ()

    def _find_threshold_rule(self, numeric: list[int], size: int) -> Subset:
        """Features whose sum, difference, product or ratio falls in one interval for each class."""
        # Adding noise to a measurement that nearly separates the classes fills the gap, as a rule would.
        numeric = [
            i for i in numeric[: _MAX_FEATURES[size]] if not nearly_separates(self._X[:, i], self._classes)
        ]
        for X, subsets, weights in self._iter_rule_families(numeric, size):
            for position in screen_threshold_rules(X, self._classes, subsets, weights)[:_MAX_VERIFIED_RULES]:
                values = (X[:, subsets[position]] * weights[position]).sum(axis=1)
                if is_threshold_rule(values, self._classes, len(subsets), allow_gaps=False):
                    return tuple(numeric[index] for index in subsets[position])
        return ()

    def _iter_rule_families(
        self, numeric: list[int], size: int
    ) -> Iterator[tuple[FloatArray, IntArray, FloatArray]]:
        """The values, and each rule's column indices and weights in arrays of shape (n_rules, size)."""
        X = self._X[:, numeric]
        families = [(X, np.array([(1, *signs) for signs in product((1.0, -1.0), repeat=size - 1)]))]
        if size == 2:
            families.append((_take_logarithm(X), np.array(_LOG_WEIGHTS, dtype=np.float64)))
        for values, weights in families:
            usable = np.flatnonzero(2 * np.isnan(values).sum(axis=0) < len(values)).tolist()
            subsets = np.array(list(combinations(usable, size)), dtype=np.intp)
            if len(subsets):
                yield values, np.repeat(subsets, len(weights), axis=0), np.tile(weights, (len(subsets), 1))


def _take_logarithm(values: FloatArray) -> FloatArray:
    """NaN where a value is not positive."""
    return np.log(np.where(values > 0, values, np.nan))
