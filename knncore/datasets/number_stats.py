"""Summary statistics of numeric columns, computed for many columns at once."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knncore.io.cells import BLOCK, sample_rows
from knncore.utils.arrays import FloatArray, IntArray, iter_slices

DISTINCT_SAMPLE_SIZE = 2000
MAX_BINS = 12
_MAX_FLOAT32_INTEGER = 2**24


class NumberSummary(NamedTuple):
    """The leading fields of NumberStats. All are 0 for a column without values."""

    value_count: int
    minimum: float
    maximum: float
    mean: float
    is_integer: bool
    distinct_count: int
    histogram: list[int]

    @property
    def fits_float32(self) -> bool:
        return self.is_integer and max(-self.minimum, self.maximum) < _MAX_FLOAT32_INTEGER


class NumberStats:
    """A column encoded as numbers."""

    def __init__(
        self,
        summary: NumberSummary,
        values: NDArray[np.floating[Any]],
        invalid_rows: IntArray,
        marker_counts: Mapping[str, int],
        converted_count: int = 0,
        converted_examples: Mapping[str, float] | None = None,
    ) -> None:
        self.count, self.minimum, self.maximum, self.mean, self.is_integer = summary[:5]
        self.distinct_count = summary.distinct_count
        """Among at most DISTINCT_SAMPLE_SIZE values."""
        self.histogram = summary.histogram
        """Row counts in equal bins from `minimum` to `maximum`."""
        self.values = values
        """Shape (n_rows,), with NaN for missing and invalid cells. float32 where that is lossless."""
        self.invalid_rows = invalid_rows
        """Indices of the rows whose cell is neither missing nor a number."""
        self.marker_counts = marker_counts
        self.converted_count = converted_count
        self.converted_examples = converted_examples or {}


def summarize_columns(matrix: FloatArray) -> list[NumberSummary]:
    """Summarize each row of `matrix`, shape (n_columns, n_rows), skipping NaN.

    `distinct_count` is exact up to DISTINCT_SAMPLE_SIZE rows. Remove NaN from a longer column first.
    """
    missing_mask = np.isnan(matrix)
    has_missing = bool(missing_mask.any())
    counts = np.full(len(matrix), matrix.shape[1]) - (missing_mask.sum(axis=1) if has_missing else 0)
    minima = np.where(counts, np.fmin.reduce(matrix, axis=1, initial=np.inf), 0)
    maxima = np.where(counts, np.fmax.reduce(matrix, axis=1, initial=-np.inf), 0)
    sample = np.sort(matrix[:, sample_rows(matrix.shape[1], DISTINCT_SAMPLE_SIZE)], axis=1)
    distinct_counts = np.maximum((sample[:, 1:] > sample[:, :-1]).sum(axis=1), minima < maxima) + (counts > 0)
    filled = np.where(missing_mask, 0, matrix) if has_missing else matrix
    are_integers = (counts > 0) & (minima % 1 == 0) & (maxima % 1 == 0)
    if are_integers.any():
        are_integers &= (filled == np.rint(filled)).all(axis=1)
    with np.errstate(over="ignore", invalid="ignore"):
        means = filled.sum(axis=1) / np.maximum(counts, 1)
    if not np.isfinite(means).all():
        means = (filled / np.maximum(counts, 1)[:, None]).sum(axis=1)
    means = means.clip(minima, maxima)
    half_ranges = maxima / 2 - minima / 2
    n_bins = np.where(are_integers, 2 * np.minimum(half_ranges, MAX_BINS) + 1, MAX_BINS).clip(max=MAX_BINS)
    n_bins = np.where(half_ranges > 0, n_bins, counts > 0).astype(np.intp)
    totals = np.zeros((len(matrix), MAX_BINS + 1), dtype=np.intp)
    for rows in iter_slices(matrix.shape[1], BLOCK):
        bins = find_bins(matrix[:, rows], minima[:, None], maxima[:, None], n_bins[:, None])
        bins += np.arange(len(matrix))[:, None] * (MAX_BINS + 1)
        totals += np.bincount(bins.ravel(), minlength=totals.size).reshape(totals.shape)
    histograms = [row[:size] for row, size in zip(totals.tolist(), n_bins.tolist(), strict=True)]
    fields = (counts, minima, maxima, means, are_integers, distinct_counts)
    return list(map(NumberSummary, *(field.tolist() for field in fields), histograms, strict=True))


def find_bins(values: FloatArray, low: Any, high: Any, n_bins: Any) -> IntArray:
    """Each value's index among `n_bins` equal bins from `low` to `high`, or MAX_BINS for NaN.

    All values must lie in that range.
    """
    half_range = high / 2 - low / 2  # The full range could overflow.
    positions = values / 2
    positions -= low / 2
    positions /= np.where(half_range > 0, half_range, 1)
    positions *= n_bins
    np.minimum(positions, n_bins - 1.0, out=positions)
    return np.fmin(positions, MAX_BINS, out=positions).astype(np.intp)
