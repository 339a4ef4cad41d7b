"""Preprocessing and distance metrics."""

import math
from typing import get_args

import numpy as np
import pytest
from pytest import approx

from knncore.neighbors.distance import compute_distances, compute_feature_differences
from knncore.neighbors.params import ModelParams, Scale
from knncore.neighbors.preprocessing import fit_preprocessor

NAN = math.nan
parametrize_scales = pytest.mark.parametrize("scale", get_args(Scale))


def compute_query_distances(rows, query, scale="none", **settings):
    X = np.array(rows, dtype=float)
    preprocessor = fit_preprocessor(X, ModelParams(scale=scale, **settings))
    return compute_distances(
        preprocessor, preprocessor.transform(np.array(query, dtype=float)), preprocessor.transform(X)
    ).tolist()


@pytest.mark.parametrize("magnitude", [1, 1e-200, 1e200])
@pytest.mark.parametrize(
    ("metric", "p", "expected"),
    [
        ("euclidean", 7, 5),
        ("manhattan", 7, 7),
        ("chebyshev", 7, 4),
        ("minkowski", 3, 91 ** (1 / 3)),
        ("minkowski", 5000, 4),
        ("minkowski", math.inf, 4),
    ],
)
def test_metrics_at_extreme_magnitudes(metric, p, expected, magnitude):
    distances = compute_query_distances([[3 * magnitude, -4 * magnitude], [0, 0]], [0, 0], metric=metric, p=p)
    assert distances == approx([expected * magnitude, 0], rel=1e-12, abs=0)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine"])
def test_distances_stay_finite_when_scaling_overflows(metric):
    distances = compute_query_distances([[0, 0], [1e-307, 1]], [1e299, 0], "minmax", metric=metric, p=3)
    assert np.isfinite(distances).all()


@pytest.mark.parametrize("magnitude", [1, 1e-200, 1e200])
def test_cosine_depends_only_on_direction(magnitude):
    rows = np.array([[0.3, 2.1], [7, -1], [-1, -7], [0, 0]]) * magnitude
    assert compute_query_distances(rows, [1, 7], metric="cosine") == [0, approx(1), approx(2), 1]


def test_zero_vector_is_at_cosine_distance_1_from_every_row():
    assert compute_query_distances([[0, 0], [1, 2]], [0, 0], metric="cosine") == [1, 1]


def test_row_at_the_mean_is_a_zero_vector_under_zscore():
    for high in range(3, 150):
        rows = [[0]] * (high - 1) + [[high]]
        assert compute_query_distances(rows, [1], "zscore", metric="cosine") == [1] * high


@parametrize_scales
def test_large_offsets_preserve_ties(scale):
    first, second, _ = compute_query_distances([[1.7e15], [1.7e15 + 2], [1.7e15 + 7]], [1.7e15 + 1], scale)
    assert first == second > 0


def test_minmax_does_not_clip_new_rows():
    assert compute_query_distances([[10], [20]], [40], "minmax") == approx([3, 2])


@pytest.mark.parametrize("magnitude", [1, 1e-200, 1e200])
def test_zscore_uses_the_population_standard_deviation(magnitude):
    assert compute_query_distances([[0], [4 * magnitude]], [0], "zscore") == approx([0, 2])


@pytest.mark.parametrize(("scale", "expected"), [("minmax", 0), ("zscore", 0), ("none", 999.9)])
def test_constant_column_is_ignored_when_scaled(scale, expected):
    assert compute_query_distances([[0.1]] * 3, [1000], scale) == approx([expected] * 3)


@parametrize_scales
@pytest.mark.parametrize("categorical", [(), (0,)])
def test_all_missing_column_is_ignored(scale, categorical):
    assert compute_query_distances([[NAN], [NAN]], [5], scale, categorical=categorical) == [0, 0]


@parametrize_scales
def test_categories_differ_by_0_or_1(scale):
    rows = [[0], [9], [NAN]]
    assert compute_query_distances(rows, [9], scale, categorical=(0,)) == [1, 0, 1]
    assert compute_query_distances(rows, [-1], scale, categorical=(0,)) == [1, 1, 1]
    assert compute_query_distances(rows, [NAN], scale, categorical=(0,)) == [1, 1, 0]
    assert compute_query_distances([[3], [3]], [4], scale, categorical=(0,)) == [1, 1]


def test_missing_number_is_imputed_with_the_training_median():
    assert compute_query_distances([[1], [2], [4], [100], [NAN]], [NAN]) == [2, 1, 1, 97, 0]


def test_feature_weights_multiply_differences():
    X = np.array([[0.0, 0, 5], [8, 7, 6]])
    preprocessor = fit_preprocessor(X, ModelParams(categorical=(1,), feature_weights=(3, 4, 0)))
    a, b = preprocessor.transform(X)
    assert compute_feature_differences(preprocessor, a, b).tolist() == [3, 4, 0]
    assert compute_distances(preprocessor, a, b) == 5
    assert compute_distances(preprocessor, a, a) == 0


def test_scaled_rows_are_imputed_scaled_and_weighted():
    preprocessor = fit_preprocessor(np.array([[10.0, 7], [20, 7]]), ModelParams(feature_weights=(2, 1)))
    assert preprocessor.scale_values(np.array([[NAN, 9], [30, 7]])).tolist() == [[1, 0], [4, 0]]
