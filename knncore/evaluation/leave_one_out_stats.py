"""How leaving out one row changes the preprocessor that was fitted on all rows, in closed form."""

from functools import cached_property

import numpy as np

from knncore.neighbors.aggregation import Aggregator
from knncore.neighbors.model import Model
from knncore.neighbors.rank_transform import RankTable, create_rank_table, is_skewed, sort_present_values
from knncore.utils.arrays import BLOCK_ELEMENTS, BoolArray, FloatArray, IntArray, iter_slices


class FoldStats:
    """How the full table's medians, ranks and spreads change when one row is left out."""

    def __init__(self, X: FloatArray, model: Model[Aggregator]) -> None:
        self.X, self.model, self.preprocessor = X, model, model.preprocessor
        self._is_numeric = ~self.preprocessor.categorical & (self.preprocessor.factors > 0)
        self._is_standardized = model.params.scale in ("zscore", "robust") and self._is_numeric.any()
        self._n_missing = np.isnan(X).sum(axis=0)
        self._sorted_values = {
            feature: np.sort(X[:, feature])[: len(X) - self._n_missing[feature]]
            for feature in np.flatnonzero(self._is_numeric & (self._n_missing > 0))
        }
        self.vary = bool(self._is_standardized or self._sorted_values)

    def find_rows_to_refit(self) -> BoolArray:
        X, preprocessor = self.X, self.preprocessor
        if preprocessor.metric == "cosine" and self._is_standardized:
            return np.ones(len(X), dtype=np.bool_)  # Any shift changes every row's direction.
        refit: BoolArray = ~np.all(np.isnan(X[:, self._n_missing == len(X) - 1]), axis=1)
        if self.model.params.scale == "minmax":
            for extreme in (preprocessor.data_min, preprocessor.data_max):
                is_extreme = extreme == X
                refit |= is_extreme[:, self._is_numeric & (is_extreme.sum(axis=0) == 1)].any(axis=1)
        if self.model.params.scale == "robust":
            for feature in np.flatnonzero(self._is_numeric).tolist():
                refit |= _find_skewed_without(X[:, feature]) != (feature in preprocessor.rank_tables)
        if self._is_standardized:
            remaining = np.flatnonzero(~refit)
            for block in iter_slices(len(remaining), BLOCK_ELEMENTS // X.shape[1]):
                rows = remaining[block]
                refit[rows] = (self._compute_variances(rows, self.compute_fills(rows)) < 0.25).any(axis=1)
        return refit

    def compute_fills(self, rows: IntArray) -> FloatArray:
        """The imputed values in each row's fold, shape (len(rows), n_features)."""
        fills = np.tile(self.preprocessor.fill, (len(rows), 1))
        for feature, ordered in self._sorted_values.items():
            values = self.X[rows, feature]
            has_value = ~np.isnan(values)
            rank = np.searchsorted(ordered, values[has_value])
            middles = (len(ordered) - 2) // 2, (len(ordered) - 1) // 2
            below, above = (ordered[middle + (middle >= rank)] for middle in middles)
            fills[has_value, feature] = (below + above) / 2
        return fills

    def transform(self, rows: IntArray, fills: FloatArray, values: FloatArray) -> FloatArray:
        """`values`, shape (len(rows), n_values, n_features), imputed and ranked as in each row's fold."""
        values = np.where(np.isnan(values), fills[:, None], values)
        for feature, table in self.preprocessor.rank_tables.items():
            values[..., feature] = _rank_without(table, values[..., feature], self.X[rows, feature, None])
        return values

    def compute_max_shift(self, rows: IntArray, fills: FloatArray) -> FloatArray:
        """An upper bound on how much each row's fold changes its distances, apart from the factors."""
        preprocessor = self.preprocessor
        shifts = np.abs(fills - preprocessor.fill)
        if ranked := list(preprocessor.rank_tables):
            values = np.stack([self.X[rows], np.full(fills.shape, np.nan)], axis=1)
            changes = np.abs(self.transform(rows, fills, values) - preprocessor.rank_values(values))
            # The row's own rank changes, and so does another row's: by at most 1, unless it is imputed.
            shifts[:, ranked] = (changes[:, 0] + np.maximum(changes[:, 1], 1))[:, ranked]
        return np.asarray(shifts @ preprocessor.factors)

    def compute_factors(self, rows: IntArray, fills: FloatArray) -> FloatArray:
        if not self._is_standardized:
            return np.broadcast_to(self.preprocessor.factors, fills.shape)
        return np.asarray(self.preprocessor.factors / np.sqrt(self._compute_variances(rows, fills)))

    def _compute_variances(self, rows: IntArray, fills: FloatArray) -> FloatArray:
        """Each fold's variance relative to the full table's, from sums of standardized values."""
        preprocessor, n = self.preprocessor, len(self.X)
        offset, spread = preprocessor.offset, preprocessor.spread
        with np.errstate(over="ignore", invalid="ignore"):
            own, new_fill = ((values - offset) / spread for values in (preprocessor.training[rows], fills))
            total, squares = self._sums - own, n + self._sums**2 / n - own**2
            if self._sorted_values:
                old_fill = (preprocessor.fill - offset) / spread
                n_imputed = self._n_missing - np.isnan(self.X[rows])
                total += n_imputed * (new_fill - old_fill)
                squares += n_imputed * (new_fill**2 - old_fill**2)
            variances = np.where(self._is_numeric, squares / (n - 1) - (total / (n - 1)) ** 2, 1.0)
        for feature in preprocessor.rank_tables:
            variances[:, feature] = self._compute_rank_variances(feature, rows, fills) / spread[feature] ** 2
        return variances

    def _compute_rank_variances(self, feature: int, rows: IntArray, fills: FloatArray) -> FloatArray:
        """Mid-ranks of m values have the sum of squares (m**3 - sum(counts**3)) / 12 about (m + 1) / 2."""
        table, removed, n = self.preprocessor.rank_tables[feature], self.X[rows, feature], len(self.X) - 1
        counts, has_value = table.counts.astype(np.float64), ~np.isnan(removed)
        own_count = counts[np.searchsorted(table.values, removed).clip(max=len(counts) - 1)]
        m = counts.sum() - has_value
        squares = (m**3 - (counts**3).sum() + has_value * (own_count**3 - (own_count - 1) ** 3)) / 12
        imputed_offset = _rank_without(table, fills[:, feature], removed) - (m + 1) / 2
        return np.asarray((squares + m * (n - m) / n * imputed_offset**2) / n)

    @cached_property
    def _sums(self) -> FloatArray:
        """The sums of the standardized values, which differ from 0 where a large offset rounds the mean."""
        preprocessor = self.preprocessor
        features = zip(preprocessor.training.T, preprocessor.offset, preprocessor.spread, strict=True)
        return np.array([(values - mean).sum() / spread for values, mean, spread in features])


def _rank_without(table: RankTable, values: FloatArray, removed: FloatArray) -> FloatArray:
    """`table.transform(values)` after one occurrence of `removed`, which broadcasts, leaves the table."""

    def skip_removed(index: IntArray, step: int) -> IntArray:
        clipped = index.clip(0, len(table.values) - 1)
        return np.asarray(index + step * ((table.values[clipped] == removed) & (table.counts[clipped] == 1)))

    below = skip_removed(np.searchsorted(table.values, values, "right") - 1, -1)
    above = skip_removed(np.searchsorted(table.values, values, "left"), 1)
    below, above = np.where(below < 0, above, below), np.where(above >= len(table.values), below, above)
    low, high = table.values[below], table.values[above]
    low_rank = table.ranks[below] - (low > removed) - (low == removed) / 2
    high_rank = table.ranks[above] - (high > removed) - (high == removed) / 2
    fraction = (values - low) / np.where(high > low, high - low, np.inf)
    return np.asarray(low_rank + fraction * (high_rank - low_rank))


def _find_skewed_without(values: FloatArray) -> BoolArray:
    """For each of `values`, whether the others are skewed."""
    ordered = sort_present_values(values)
    table, ranks = create_rank_table(ordered), np.searchsorted(ordered, values)
    if len(ordered) < 2:
        return np.zeros(len(values), dtype=np.bool_)
    is_unique = table.counts[np.searchsorted(table.values, values).clip(max=len(table.values) - 1)] == 1
    skewed = is_skewed(lambda i: ordered[i + (i >= ranks)], len(ordered) - 1, len(table.values) - is_unique)
    return np.asarray(
        np.where(np.isnan(values), is_skewed(ordered.__getitem__, len(ordered), len(table.values)), skewed)
    )
