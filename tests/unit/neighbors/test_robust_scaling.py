"""Robust scaling, and the choice of a table's default scaling."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import rankdata

from knncore.neighbors.params import ModelParams
from knncore.neighbors.preprocessing import fit_preprocessor
from knncore.neighbors.scale_selection import select_scale
from tests.helpers.models import create_validator, fit_classifier

ROBUST = ModelParams(scale="robust")


def create_skewed_table(seed, n_rows=90):
    """Column 0 is log-normal with ties, 1 has one outlier, 2 is normal, and 3 is borderline."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 4))
    X[:, 0] = np.exp(3 * X[:, 0]).round(1)
    X[0, 1] = 500
    X[1, 3] = 25
    return X


def test_only_skewed_features_are_ranked():
    X = create_skewed_table(0)[:, :3]
    ranked = np.column_stack([rankdata(X[:, 0]), rankdata(X[:, 1]), X[:, 2]])
    expected = (ranked - ranked.mean(axis=0)) / ranked.std(axis=0)
    assert_allclose(fit_preprocessor(X, ROBUST).scale_values(X), expected, atol=1e-12)


def test_new_values_are_interpolated_and_missing_ones_take_the_median():
    X = np.append(np.arange(30.0), 1e6)[:, None]
    queries = np.array([[2.25], [-5], [1e9], [np.nan]])
    assert fit_preprocessor(X, ROBUST).rank_values(queries)[:, 0].tolist() == [3.25, 1, 31, 16]


@pytest.mark.parametrize(
    "values", [np.append(np.arange(18.0), 1e6), np.append(np.zeros(100), np.arange(20.0) ** 5)]
)
def test_few_distinct_values_or_a_zero_iqr_are_not_skew(values):
    assert fit_preprocessor(values[:, None], ROBUST).rank_tables == {}


@pytest.mark.parametrize("seed", range(6))
def test_leave_one_out_equals_refitting_for_each_row(seed):
    rng, X = np.random.default_rng(seed), create_skewed_table(seed)
    X[rng.random(X.shape) < 0.1 * (seed % 2)] = np.nan
    y = rng.integers(3, size=len(X))
    params = ModelParams(
        scale="robust", metric=["euclidean", "manhattan", "chebyshev"][seed % 3], weights="distance"
    )
    actual = create_validator(X, y, 3, "loo").evaluate(params).predictions
    expected = [
        fit_classifier(np.delete(X, row, 0), np.delete(y, row), 3, params).predict(X[row, None])
        for row in range(len(X))
    ]
    assert_array_equal(actual.values, [each.values[0] for each in expected])
    assert_allclose(actual.share, [each.share[0] for each in expected], rtol=1e-9)


def test_default_scale():
    rng = np.random.default_rng(0)
    numbers, no_categories = rng.normal(size=(200, 3)), np.zeros(3, dtype=bool)
    assert select_scale(numbers, no_categories).scale == "minmax"
    assert select_scale(create_skewed_table(0)[:, :3], no_categories) == ("robust", "skewed", [0, 1])
    mixed = np.column_stack([numbers[:, :2], rng.integers(3, size=200)])
    assert select_scale(mixed, np.array([False, False, True])).scale == "zscore"
    wide = rng.integers(256, size=(200, 40)).astype(float)
    wide[:, 0] = np.append(rng.random(199), 255)
    assert select_scale(wide, np.zeros(40, dtype=bool)).scale == "minmax"
    assert select_scale(wide[:, :3], no_categories).scale == "robust"
