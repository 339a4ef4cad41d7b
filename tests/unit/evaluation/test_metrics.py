"""Metrics, compared with scikit-learn and SciPy."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.stats import binomtest
from sklearn.metrics import (
    confusion_matrix,
    mean_absolute_error,
    precision_recall_fscore_support,
    r2_score,
    root_mean_squared_error,
)

from knncore.errors import InputError
from knncore.evaluation.metrics import compute_wilson_interval, score_classification, score_regression


def test_classification_metrics_match_scikit_learn():
    rng = np.random.default_rng(0)
    y_true, y_pred = rng.choice([0, 1, 1, 2], 60), rng.choice([0, 1, 3], 60)
    scores = score_classification(y_true, y_pred, 5)
    expected = precision_recall_fscore_support(
        y_true, y_pred, labels=range(5), average=None, zero_division=np.nan
    )
    assert_allclose([scores.precision, scores.recall, scores.f1, scores.support], expected)
    assert_array_equal(scores.confusion, confusion_matrix(y_true, y_pred, labels=range(5)))
    assert scores.error_rate == np.mean(y_true != y_pred)
    assert scores.interval == compute_wilson_interval(scores.errors, 60)
    assert (scores.baseline_class, scores.baseline) == (1, np.mean(y_true != 1))


@pytest.mark.parametrize(("errors", "tested"), [(5, 100), (0, 6), (6, 6), (1, 1), (400_000, 1_000_000)])
def test_wilson_interval_matches_scipy(errors, tested):
    low, high = compute_wilson_interval(errors, tested)
    assert (low, high) == approx(tuple(binomtest(errors, tested).proportion_ci(method="wilson")))
    assert 0 <= low <= errors / tested <= high <= 1


def test_empty_test_set_is_rejected():
    with pytest.raises(InputError, match="no rows to test"):
        score_classification(np.array([], dtype=int), np.array([], dtype=int), 2)


def test_regression_metrics_match_scikit_learn():
    y_true, noise = np.random.default_rng(0).normal(size=(2, 50))
    y_pred, y_baseline = y_true + noise / 2, np.full(50, 0.3)
    scores = score_regression(y_true, y_pred, y_baseline)
    expected = [metric(y_true, y_pred) for metric in (root_mean_squared_error, mean_absolute_error, r2_score)]
    assert [scores.rmse, scores.mae, scores.r2] == approx(expected)
    assert scores.baseline == approx(root_mean_squared_error(y_true, y_baseline))
    assert 0 < scores.interval[0] < scores.rmse < scores.interval[1]


def test_r2_is_undefined_for_constant_targets():
    assert math.isnan(score_regression(np.full(3, 0.1), np.arange(3.0), np.zeros(3)).r2)


def test_interval_counts_perfectly_correlated_groups_once():
    groups = np.arange(100) // 5
    y_true, y_pred = np.zeros(100, dtype=int), (groups < 4).astype(int)
    assert score_classification(y_true, y_pred, 2, groups).interval == approx(compute_wilson_interval(4, 20))
    assert score_classification(y_true, y_pred, 2, np.arange(100)).interval == approx(
        compute_wilson_interval(20, 100)
    )
