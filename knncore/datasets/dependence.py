"""Tests of whether a target is a function of some values, each calibrated against chance.

`test_count` is the number of such tests that the caller makes, which raises the evidence needed.
"""

import math
from itertools import pairwise

import numpy as np

from knncore.io.cells import sample_rows
from knncore.utils.arrays import FloatArray, IntArray

_LOG_THRESHOLD_SIGNIFICANCE = math.log(1e-3)
_LOG_PURITY_SIGNIFICANCE = math.log(1e-8)
_MIN_ROWS = 20
_MIN_ROWS_PER_CELL = 3
_MAX_THRESHOLD_ERROR_RATE = 0.002
_BOUNDARY_WIDTH = 0.6
"""The distance from a threshold within which a row is near it, in interquartile ranges of its class."""
_MIN_BOUNDARY_SHARE = 0.15
_MIN_COPY_GAP = 10
"""The gap between classes, in interquartile ranges, from which values are a recoding of the class."""
_MAX_EXTRA_CHANGE_RATE = 0.15
_SCREENING_ROWS = 96
_MAX_RESIDUAL_VARIANCE = 1e-4


def rank_values_densely(values: FloatArray) -> IntArray:
    """Each value's index among the sorted distinct values. NaN is one value, after the others."""
    filled = np.where(np.isnan(values), np.inf, values)
    ordered = np.sort(filled)
    return np.searchsorted(ordered[np.concatenate([[True], ordered[1:] != ordered[:-1]])], filled)


def are_cells_pure(cells: IntArray, classes: IntArray, test_count: int, max_error_rate: float) -> bool:
    """Whether rows with the same code in `cells` have the same class, beyond what chance would give."""
    cell_classes = np.zeros(cells.max() + 1, dtype=np.intp)
    cell_classes[cells] = classes
    if max_error_rate:
        # The median class of a nearly pure cell is its commonest.
        order, counts = np.lexsort((classes, cells)), np.bincount(cells)
        cell_classes = classes[order[(np.cumsum(counts) - counts // 2 - 1).clip(0)]]
    is_correct = cell_classes[cells] == classes
    class_counts = np.bincount(classes)
    # Relative to the errors of a constant answer, so that missing a rare class isn't tolerated.
    if np.count_nonzero(~is_correct) > 2 * max_error_rate * (len(classes) - class_counts.max()):
        return False
    sizes = np.bincount(cells[is_correct], minlength=len(cell_classes))
    if np.count_nonzero(sizes) * _MIN_ROWS_PER_CELL > len(cells):
        return False
    # By chance, each further row of a cell matches the first with the frequency of its class.
    log_chance = ((sizes - 1).clip(0) * np.log(class_counts[cell_classes].clip(1) / len(classes))).sum()
    return bool(log_chance + math.log(test_count) < _LOG_PURITY_SIGNIFICANCE)


def is_threshold_rule(
    values: FloatArray, classes: IntArray, test_count: int, allow_gaps: bool = True
) -> bool:
    """Whether the classes are intervals of `values` that a rule, and not nature, keeps apart.

    Measurements separate classes only where few rows lie between them, as with the petals of two species.
    A rule such as "up if the return is positive" also separates the many rows at the threshold.
    """
    is_present = ~np.isnan(values)
    if 2 * np.count_nonzero(is_present) < max(len(values), 2 * _MIN_ROWS):
        return False
    values, classes = values[is_present], classes[is_present]
    order = np.lexsort((values, classes))
    intervals = np.split(values[order], np.flatnonzero(np.diff(classes[order])) + 1)
    if not 2 <= len(intervals) <= len(values) / _MIN_ROWS_PER_CELL:
        return False
    intervals.sort(key=lambda interval: interval[len(interval) // 2])
    error_budget = int(_MAX_THRESHOLD_ERROR_RATE * len(values))
    log_chance, are_copies = 0.0, allow_gaps
    for lower, upper in pairwise(intervals):
        while len(lower) > 1 and len(upper) > 1 and lower[-1] > upper[0] and error_budget:
            is_lower_outlier = lower[-1] - lower[-2] > upper[1] - upper[0]
            lower, upper = (lower[:-1], upper) if is_lower_outlier else (lower, upper[1:])
            error_budget -= 1
        if lower[-1] > upper[0]:
            return False
        # Rounding can put rows of both classes on the threshold itself, but only a few.
        tied_count = min(np.count_nonzero(lower == upper[0]), np.count_nonzero(upper == lower[-1]))
        if tied_count > 0.01 * min(len(lower), len(upper)):
            return False
        log_chance += _compute_boundary_log_chance(lower, upper)
        are_copies &= upper[0] - lower[-1] > _MIN_COPY_GAP * max(map(_compute_spread, (lower, upper)))
    return bool(are_copies or log_chance + math.log(test_count) < _LOG_THRESHOLD_SIGNIFICANCE)


def _compute_spread(sorted_values: FloatArray) -> float:
    """The interquartile range."""
    return float(sorted_values[len(sorted_values) * 3 // 4] - sorted_values[len(sorted_values) // 4])


def _compute_boundary_log_chance(lower: FloatArray, upper: FloatArray) -> float:
    """The log probability that the rows near the threshold would fall in class order by chance.

    It is 0 where both classes thin out towards the threshold, as clusters do.
    """
    threshold = (lower[-1] + upper[0]) / 2
    below = int(np.count_nonzero(lower >= threshold - _BOUNDARY_WIDTH * _compute_spread(lower)))
    above = int(np.count_nonzero(upper <= threshold + _BOUNDARY_WIDTH * _compute_spread(upper)))
    if max(below / len(lower), above / len(upper)) < _MIN_BOUNDARY_SHARE:
        return 0
    # Zero is no more likely to fall between the classes than between any other two of these rows.
    is_sign_rule = lower[-1] <= 0 <= upper[0] and min(below, above) >= 2
    return -math.log(math.comb(below + above, below) * (below + above if is_sign_rule else 1))


def nearly_separates(values: FloatArray, classes: IntArray) -> bool:
    """Whether few rows break the classes' order along `values`."""
    class_counts = np.bincount(classes)
    extra_change_count = np.count_nonzero(np.diff(classes[np.argsort(values)])) - (len(class_counts) - 1)
    return bool(extra_change_count <= _MAX_EXTRA_CHANGE_RATE * (len(classes) - class_counts.max()))


def screen_threshold_rules(
    X: FloatArray, classes: IntArray, subsets: IntArray, weights: FloatArray
) -> IntArray:
    """The indices of the weighted sums of columns that put a sample of the rows in class order."""
    rows = sample_rows(len(X), _SCREENING_ROWS)
    sums, classes = (X[rows].T[subsets] * weights[:, :, None]).sum(axis=1), classes[rows]
    order = np.argsort(sums, axis=1)
    is_change = (np.diff(classes[order], axis=1) != 0) & ~np.isnan(np.take_along_axis(sums, order, 1)[:, 1:])
    change_counts = is_change.sum(axis=1)
    passed = np.flatnonzero(change_counts <= np.count_nonzero(np.bincount(classes)) + 1)
    return np.asarray(passed[np.argsort(change_counts[passed], kind="stable")])


def is_monotonic_copy(values: FloatArray, targets: FloatArray) -> bool:
    """Whether `values` are the targets on another scale, such as another currency or a logarithm."""
    is_present = ~np.isnan(values)
    if 2 * np.count_nonzero(is_present) < max(len(values), 2 * _MIN_ROWS):
        return False
    values, targets = values[is_present], targets[is_present]
    if rank_values_densely(values).max() < _MIN_ROWS / 2:
        return False
    for sign in (1, -1):
        if (np.diff(targets[np.lexsort((targets, sign * values))]) >= 0).all():
            return True
    return bool(find_linear_subset(values[:, None], targets, size=1))


def find_linear_subset(X: FloatArray, targets: FloatArray, size: int) -> tuple[int, ...]:
    """The `size` columns, if any, of which `targets` are a linear function, up to rounding."""
    X, targets = X[~np.isnan(targets)], targets[~np.isnan(targets)]
    usable = np.flatnonzero(np.isnan(X).sum(axis=0) <= 0.1 * len(X))
    data = np.column_stack([X[:, usable], targets])
    data = data[~np.isnan(data).any(axis=1)].clip(-1e100, 1e100)
    if len(usable) < size or len(data) < _MIN_ROWS:
        return ()
    data -= data.mean(axis=0)
    data /= np.maximum(np.sqrt((data**2).sum(axis=0)), 1e-300)
    # After each step, covariance[i, j, ...] is that of the columns with columns i, j... regressed out.
    covariance = np.einsum("ni,nj->ij", data, data)
    for _ in range(size - 1):
        rows = covariance[..., :-1, :]
        pivots = _get_pivots(covariance)[..., None, None]
        covariance = covariance[..., None, :, :] - rows[..., :, None] * rows[..., None, :] / pivots
    variances = covariance[..., -1:, -1] - covariance[..., -1, :-1] ** 2 / _get_pivots(covariance)
    if variances.min() > _MAX_RESIDUAL_VARIANCE:
        return ()
    subset = sorted({int(index) for index in np.unravel_index(variances.argmin(), variances.shape)})
    return tuple(usable[subset].tolist()) if _fits_typical_rows(data[:, [*subset, -1]]) else ()


def _get_pivots(covariance: FloatArray) -> FloatArray:
    """The variances of all columns but the last, with infinity for those that have none left."""
    variances = np.diagonal(covariance, axis1=-2, axis2=-1)[..., :-1]
    return np.where(variances > 1e-10, variances, np.inf)


def _fits_typical_rows(data: FloatArray) -> bool:
    """Whether the others fit the last column closely in most rows, and not only in a dominant outlier."""
    residuals = data
    while residuals.shape[1] > 1:
        first, others = residuals[:, :1], residuals[:, 1:]
        residuals = others - first * (first * others).sum(axis=0) / max(float((first**2).sum()), 1e-300)
    tolerance = 2 * math.sqrt(_MAX_RESIDUAL_VARIANCE) * _compute_spread(np.sort(data[:, -1]))
    return _compute_spread(np.sort(residuals[:, 0])) < tolerance
