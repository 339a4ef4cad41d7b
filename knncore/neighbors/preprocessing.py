"""Imputation and scaling, fitted on the training rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knncore.errors import InputError
from knncore.neighbors.params import Metric, ModelParams
from knncore.neighbors.rank_transform import RankTable, apply_rank_tables, fit_rank_tables
from knncore.utils.arrays import BLOCK_ELEMENTS, BoolArray, FloatArray, iter_slices

# Category codes are integers, so this one is never in use.
MISSING_CATEGORY = -0.5

# Any two numbers up to this size can be added or subtracted without overflow.
MAX_VALUE = 1e300

# With fewer features than this, column reductions are far faster in column-major order.
_COLUMN_MAJOR_MAX_FEATURES = 24


@dataclass(frozen=True)
class Preprocessor:
    """Fitted imputation and scaling. `training` is the imputed training rows, (n_samples, n_features).

    The other arrays have shape (n_features,). A scaled value is `(x - offset) / spread`. `factors`
    is `weights / spread`, or 0 for a feature that is constant or entirely missing. For a feature in
    `rank_tables`, x is the value's rank, and so `data_min` and `data_max` are ranks too.
    """

    metric: Metric
    p: float
    categorical: BoolArray
    data_min: FloatArray
    data_max: FloatArray
    offset: FloatArray
    spread: FloatArray
    weights: FloatArray
    factors: FloatArray
    training: FloatArray
    rank_tables: dict[int, RankTable]

    @cached_property
    def fill(self) -> FloatArray:
        """The value that replaces NaN in each feature. Imputation preserves the median."""
        return np.array(
            [_compute_fill_value(*column) for column in zip(self.training.T, self.categorical, strict=True)]
        )

    @cached_property
    def points(self) -> FloatArray:
        """Preprocessed training rows, shape (n_samples, n_features)."""
        return self.transform(self.training) if self.metric == "cosine" or self.rank_tables else self.training

    @property
    def is_ranked(self) -> BoolArray:
        return np.array([feature in self.rank_tables for feature in range(len(self.factors))])

    def with_factors(self, factors: FloatArray) -> Preprocessor:
        """This instance, with its cached points, if `factors` equal its own."""
        return self if np.array_equal(factors, self.factors) else replace(self, factors=factors)

    def rank_values(self, X: FloatArray) -> FloatArray:
        """`X` imputed, with each skewed feature replaced by its rank under robust scaling."""
        return apply_rank_tables(self._impute(X), self.rank_tables)

    def scale_values(self, X: FloatArray) -> FloatArray:
        """`X` imputed, scaled and weighted."""
        with np.errstate(over="ignore"):
            return np.clip((self.rank_values(X) - self.offset) * self.factors, -MAX_VALUE, MAX_VALUE)

    def transform(self, X: FloatArray) -> FloatArray:
        """`X` as points for `compute_distances`, with the same shape.

        Points keep their own units. Subtracting first and scaling afterwards keeps small
        differences between large values exact, and so keeps their ties.
        """
        if self.metric != "cosine":
            return self.rank_values(X)
        scaled = self.scale_values(X)
        # The rounding error of a mean must not give a direction to a row that equals the mean.
        if (is_centered := (self.offset != 0) & (self.offset != self.data_min)).any():
            rounding = 4 * np.finfo(np.float64).eps * (self.data_max - self.data_min) * is_centered
            scaled[np.abs(self.rank_values(X) - self.offset) <= rounding] = 0.0
        # Clipping would change a row's direction, so such a row is normalized before it is scaled.
        if (is_clipped := (np.abs(scaled) == MAX_VALUE).any(axis=-1)).any():
            centered = (self.rank_values(X[is_clipped]) - self.offset) * (self.factors > 0)
            scaled[is_clipped] = _normalize_rows(centered) * self.factors
        return _normalize_rows(scaled)

    def _impute(self, X: FloatArray) -> FloatArray:
        # One memory layout means one order of summation, and so the same distances to the last bit.
        X = np.ascontiguousarray(X, dtype=np.float64)
        return np.where(np.isnan(X), self.fill, X) if _check_values(X) else X


def fit_preprocessor(X: FloatArray, params: ModelParams) -> Preprocessor:
    """Fit on `X`, of shape (n_samples, n_features), where NaN is a missing value.

    The result may reference `X`, which must not be mutated afterwards.
    """
    n_features = X.shape[1]
    params.check_n_features(n_features)
    categorical = np.zeros(n_features, dtype=np.bool_)
    categorical[list(params.categorical)] = True
    X = np.ascontiguousarray(X, dtype=np.float64)
    all_missing = np.zeros(n_features, dtype=np.bool_)
    has_missing = _check_values(X)
    rank_tables = fit_rank_tables(X, categorical) if params.scale == "robust" else {}
    if has_missing:
        X, missing = X.copy(), np.isnan(X)
        for column in np.flatnonzero(missing.any(axis=0)):
            X[missing[:, column], column] = _compute_fill_value(
                X[~missing[:, column], column], bool(categorical[column])
            )
        all_missing = np.all(missing, axis=0)

    ranked = apply_rank_tables(X, rank_tables)
    extremes = np.array([(block.min(axis=0), block.max(axis=0)) for block in _iter_row_blocks(ranked)])
    data_min, data_max = extremes[:, 0].min(axis=0), extremes[:, 1].max(axis=0)
    offset, spread = np.zeros(n_features), np.ones(n_features)
    if params.scale == "minmax":
        offset, spread = data_min.copy(), data_max - data_min
    elif params.scale in ("zscore", "robust"):
        offset, spread = _compute_mean_and_std(ranked, data_min, data_max)
    offset[categorical], spread[categorical] = 0.0, 1.0
    is_unused = (spread == 0) | all_missing
    spread[is_unused] = 1.0
    weights = np.array(params.feature_weights or np.ones(n_features), dtype=np.float64)
    with np.errstate(over="ignore"):
        factors = weights / spread
    factors[is_unused] = 0.0
    is_too_narrow = np.isinf(factors) | ((data_max > data_min) & (spread < np.finfo(np.float64).tiny))
    if is_too_narrow.any():
        raise InputError("model.too_narrow", column=int(is_too_narrow.argmax()) + 1)
    p = float(params.p)
    return Preprocessor(
        params.metric, p, categorical, data_min, data_max, offset, spread, weights, factors, X, rank_tables
    )


def _iter_row_blocks(X: FloatArray) -> Iterator[FloatArray]:
    """Blocks of rows, in the memory order that is fastest for column reductions."""
    for block in iter_slices(len(X), max(32, BLOCK_ELEMENTS // 8 // X.shape[1])):
        yield np.asfortranarray(X[block]) if X.shape[1] < _COLUMN_MAJOR_MAX_FEATURES else X[block]


def _compute_fill_value(values: FloatArray, is_category: bool) -> float:
    if is_category:
        return MISSING_CATEGORY
    if not len(values):
        return 0.0
    middle = len(values) // 2
    partitioned = np.partition(values, middle)
    return float(
        partitioned[middle] if len(values) % 2 else (partitioned[:middle].max() + partitioned[middle]) / 2
    )


def _compute_mean_and_std(
    X: FloatArray, data_min: FloatArray, data_max: FloatArray
) -> tuple[FloatArray, FloatArray]:
    # In units of a power of two, values lie between 0 and 1 with no rounding, and no square overflows.
    unit = np.ldexp(1.0, np.frexp(data_max - data_min)[1])
    mean = _compute_exact_mean(X, lambda rows: (rows - data_min) / unit)
    variance = _compute_exact_mean(X, lambda rows: np.square((rows - data_min) / unit - mean))
    return data_min + mean * unit, np.sqrt(variance) * unit


def _compute_exact_mean(X: FloatArray, term: Callable[[FloatArray], FloatArray]) -> FloatArray:
    """Each column's mean of terms between 0 and 1, the same to the last bit in any order of the rows.

    Adding and subtracting a large number rounds a term to so few bits that its sums are exact.
    The remainder is summed in the same way.
    """
    coarse = 1.5 * 2.0 ** len(X).bit_length()
    sums = np.zeros((2, X.shape[1]))
    for block in _iter_row_blocks(X):
        remainder = term(block)
        for total, large in zip(sums, (coarse, coarse * coarse * 2.0**-52 / 1.5), strict=True):
            rounded = (remainder + large) - large
            total += rounded.sum(axis=0)
            remainder -= rounded
    return np.asarray((sums[0] + sums[1]) / len(X))


def _normalize_rows(rows: FloatArray) -> FloatArray:
    """Each row divided by its Euclidean norm. An all-zero row is unchanged."""
    peak = np.abs(rows).max(axis=-1, keepdims=True)
    rescaled = rows / np.where(peak > 0, peak, 1.0)
    length = np.sqrt((rescaled * rescaled).sum(axis=-1, keepdims=True))
    unit: FloatArray = rescaled / np.where(peak > 0, length, 1.0)
    return unit


def _check_values(X: FloatArray) -> bool:
    """Raise InputError for a magnitude above MAX_VALUE, and return whether `X` contains NaN."""
    with np.errstate(over="ignore", invalid="ignore"):
        if np.isfinite(np.einsum("i,i->", X.ravel(), X.ravel())):
            return False  # A finite sum of squares rules out both.
    too_large = (X > MAX_VALUE) | (X < -MAX_VALUE)
    if too_large.any():
        row, column = divmod(int(too_large.argmax()), X.shape[-1])
        value = str(X.flat[too_large.argmax()])
        raise InputError("model.too_large", row=row + 1, column=column + 1, value=value, limit=MAX_VALUE)
    return bool(np.isnan(X).any())
