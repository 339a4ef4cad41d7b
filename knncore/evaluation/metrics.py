"""Metrics, as functions of the true and predicted targets.

`groups` is None for independent rows, or holds a code that related rows share, shape (n_tested,).
"""

import math
from dataclasses import dataclass

import numpy as np

from knncore.errors import InputError
from knncore.utils.arrays import FloatArray, IntArray, compact_codes

# The 97.5th percentile of the standard normal distribution.
Z_95 = 1.959963984540054


@dataclass(frozen=True)
class ClassificationScores:
    """The arrays are indexed by class code. A ratio with a zero denominator is NaN."""

    tested: int
    errors: int
    error_rate: float
    interval: tuple[float, float]
    """The error rate's 95% Wilson interval, at the effective sample size."""
    baseline: float
    """The error rate of always predicting `baseline_class`."""
    baseline_class: int
    """The most frequent class among the tested rows."""
    confusion: IntArray
    """Counts, indexed by [true class, predicted class]."""
    precision: FloatArray
    recall: FloatArray
    f1: FloatArray
    support: IntArray

    @property
    def accuracy(self) -> float:
        return (self.tested - self.errors) / self.tested

    @property
    def balanced_error(self) -> float:
        """The mean error rate of the tested classes."""
        return float(np.mean(1 - self.recall[self.support > 0]))


@dataclass(frozen=True)
class RegressionScores:
    """All but `tested` and `r2` are in the target's units."""

    tested: int
    rmse: float
    mae: float
    r2: float
    """NaN if the tested targets are all equal."""
    interval: tuple[float, float]
    """An approximate 95% interval for `rmse`."""
    baseline: float
    """The RMSE of always predicting the training mean."""


def score_classification(
    y_true: IntArray, y_pred: IntArray, n_classes: int, groups: IntArray | None = None
) -> ClassificationScores:
    tested = len(y_true)
    if not tested:
        raise InputError("model.no_test_rows")
    bins = y_true.astype(np.intp) * n_classes + y_pred.astype(np.intp)
    confusion = np.bincount(bins, minlength=n_classes**2).reshape(n_classes, n_classes)
    correct, support, n_predicted = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    errors = tested - int(correct.sum())
    design_effect = compute_design_effect((y_true != y_pred).astype(np.float64), groups)
    return ClassificationScores(
        tested=tested,
        errors=errors,
        error_rate=errors / tested,
        interval=compute_wilson_interval(errors / design_effect, tested / design_effect),
        baseline=(tested - int(support.max())) / tested,
        baseline_class=int(support.argmax()),
        confusion=confusion,
        precision=_divide_or_nan(correct, n_predicted),
        recall=_divide_or_nan(correct, support),
        f1=_divide_or_nan(2 * correct, support + n_predicted),
        support=support,
    )


def score_regression(
    y_true: FloatArray, y_pred: FloatArray, y_baseline: FloatArray, groups: IntArray | None = None
) -> RegressionScores:
    """`y_baseline` is the mean of each tested row's training targets."""
    if not len(y_true):
        raise InputError("model.no_test_rows")
    squared = (y_pred - y_true) ** 2
    mse, variance = float(squared.mean()), float(y_true.var())
    # A normal interval for log(MSE), which keeps both limits positive.
    relative_variance = float((squared / (mse or 1)).var()) * compute_design_effect(squared, groups)
    ratio = math.exp(Z_95 * math.sqrt(relative_variance / max(len(squared) - 1, 1)) / 2)
    return RegressionScores(
        tested=len(y_true),
        rmse=math.sqrt(mse),
        mae=float(np.abs(y_pred - y_true).mean()),
        r2=1 - mse / variance if y_true.min() < y_true.max() and variance else math.nan,
        interval=(math.sqrt(mse) / ratio, math.sqrt(mse) * ratio),
        baseline=math.sqrt(((y_baseline - y_true) ** 2).mean()),
    )


def compute_design_effect(errors: FloatArray, groups: IntArray | None) -> float:
    """The factor, at least 1, by which correlation within groups inflates the variance of `errors.mean()`.

    It is the cluster-robust variance over the variance for independent rows, and at most the factor for
    perfectly correlated groups. That bound also applies where the errors are all equal.
    """
    if groups is None:
        return 1.0
    groups = compact_codes(groups)
    sizes = np.bincount(groups).astype(np.float64)
    upper_bound = float((sizes**2).sum() / len(errors))
    if len(sizes) < 2 or errors.min() == errors.max():
        return upper_bound
    residuals = (errors - errors.mean()) / (errors.max() - errors.min())
    clustered = (np.bincount(groups, residuals) ** 2).sum() * len(sizes) / (len(sizes) - 1)
    # Few groups estimate that variance poorly. This is Student's t over Z_95, to second order.
    t_ratio = 1 + 1.21 / (len(sizes) - 1) + 1.44 / (len(sizes) - 1) ** 2
    return min(max(float(clustered / (residuals**2).sum()) * t_ratio**2, 1.0), upper_bound)


def compute_wilson_interval(errors: float, tested: float) -> tuple[float, float]:
    """The 95% Wilson score interval for `errors / tested`."""
    z_squared = Z_95 * Z_95
    center = (errors + z_squared / 2) / (tested + z_squared)
    margin = Z_95 * math.sqrt(errors / tested * (tested - errors) + z_squared / 4) / (tested + z_squared)
    return (0.0 if errors == 0 else center - margin, 1.0 if errors == tested else center + margin)


def _divide_or_nan(numerator: IntArray, denominator: IntArray) -> FloatArray:
    return np.where(denominator > 0, numerator / np.maximum(denominator, 1), np.nan)
