"""`KNNClassifier`: known results, accepted inputs and input validation."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.sparse import csr_array

from knncore import KNNClassifier
from tests.helpers.knn_problems import (
    MOVIE_FEATURES,
    MOVIE_GENRES,
)
from tests.helpers.sessions import (
    catch_input_error,
)


def get_error_text(function, *arguments):
    return str(catch_input_error(function, *arguments))


@pytest.mark.parametrize(("k", "romance_share"), [(3, 1), (5, 0.6), (6, 0.5)])
def test_movie_query_is_predicted_as_romance(k, romance_share):
    model = KNNClassifier(k, scale="none").fit(MOVIE_FEATURES, MOVIE_GENRES)
    assert model.predict([[18, 90]]).tolist() == ["Romance"]
    assert model.classes_.tolist() == ["Action", "Romance"]
    shares = model.predict_proba([[18, 90]])[0]
    assert shares == approx([1 - romance_share, romance_share], abs=1e-15)
    assert shares.argmax() == 1


def test_movie_distances_match_the_textbook():
    distances, rows = (
        KNNClassifier(3, scale="none").fit(MOVIE_FEATURES, MOVIE_GENRES).kneighbors([[18, 90]], 6)
    )
    assert rows.tolist() == [[1, 2, 0, 3, 4, 5]]
    assert distances.round(2).tolist() == [[18.87, 19.24, 20.52, 115.28, 117.41, 118.93]]


def test_four_point_example():
    model = KNNClassifier(3, scale="none").fit([[1, 1.1], [1, 1], [0, 0], [0, 0.1]], list("AABB"))
    assert model.predict([[0, 0]]).tolist() == ["B"]


def test_kneighbors_returns_exactly_k_in_a_tie():
    model = KNNClassifier(2).fit([[0]] * 9, list("ABC") * 3)
    assert model.kneighbors([[0]], return_distance=False).tolist() == [[0, 1]]
    assert "largest k that fits is 9" in get_error_text(model.kneighbors, [[0]], 10)
    assert "n_neighbors must be a whole number of at least 1" in get_error_text(model.kneighbors, [[0]], 0)


@pytest.mark.parametrize(
    "create_table",
    [
        list,
        lambda rows: np.array(rows, dtype=object),
        pd.DataFrame,
        lambda rows: pd.DataFrame(rows).convert_dtypes(),
    ],
    ids=["list", "objects", "frame", "nullable frame"],
)
def test_text_categories_and_missing_values(create_table):
    rows = [["red", 0], ["blue", 4], [None, None]]
    model = KNNClassifier(3, metric="manhattan", scale="none", categorical=[0]).fit(
        create_table(rows), list("ABC")
    )
    distances, indices = model.kneighbors(create_table([["red", 0], ["green", 4], [math.nan, math.nan]]))
    assert indices.tolist() == [[0, 2, 1], [1, 2, 0], [2, 0, 1]]
    assert distances.tolist() == [[0, 3, 5], [1, 3, 5], [0, 3, 3]]


def test_numeric_columns_can_be_categorical():
    model = KNNClassifier(3, categorical=np.array([0])).fit([[-0.5], [2], [math.nan]], list("ABC"))
    assert model.kneighbors([[-0.5], [7]])[0].tolist() == [[0, 1, 1], [1, 1, 1]]


def test_small_integer_types_do_not_overflow():
    model = KNNClassifier(2, scale="none").fit(np.array([[0], [255]], dtype=np.uint8), [0, 1])
    assert model.kneighbors(np.array([[1]], dtype=np.uint8))[0].tolist() == [[1, 254]]


@pytest.mark.parametrize("labels", [[10, 9], ["007", "1.50"], [True, False], [2.0, 1.0]])
def test_label_types_are_preserved(labels):
    model = KNNClassifier(1).fit([[0], [1]], labels)
    assert repr(model.predict([[0], [1]]).tolist()) == repr(labels)
    assert model.classes_.tolist() == sorted(labels)


def test_all_missing_query_and_empty_query_set():
    model = KNNClassifier(1).fit([[0], [5], [9]], list("ABC"))
    assert model.predict([[None]]).tolist() == ["B"]
    assert model.predict(np.empty((0, 1))).shape == (0,)


def test_fit_neither_mutates_nor_aliases_its_input():
    X = np.array([[9.0], [math.nan], [0.0]])
    model = KNNClassifier(1).fit(X, list("ABC"))
    np.testing.assert_array_equal(X, [[9], [math.nan], [0]])
    X[:] = 0
    assert model.predict([[9], [0]]).tolist() == ["A", "C"]


def test_score_is_accuracy():
    model = KNNClassifier(1).fit([[0], [9]], ["A", "B"])
    assert model.score([[0], [9]], ["A", "new"]) == 0.5
    assert model.score([[0], [9]], ["A", "new"], sample_weight=[3, 1]) == 0.75


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        ({"n_neighbors": 0}, "n_neighbors must be a whole number of at least 1, but it is 0"),
        ({"n_neighbors": 2.5}, "whole number"),
        ({"n_neighbors": True}, "whole number"),
        ({"n_neighbors": 7}, "largest k that fits is 6"),
        ({"n_neighbors": 7}, "n_neighbors = 7 needs"),
        ({"metric": "hamming"}, "euclidean, manhattan, chebyshev, minkowski, cosine"),
        ({"weights": None}, "uniform, distance"),
        ({"scale": "unit"}, "minmax, zscore, robust, none, auto"),
        ({"p": 0.5}, "p must be a number of at least 1"),
        ({"p": math.nan}, "p must be a number of at least 1"),
        ({"categorical": [2]}, "from 0 to 1"),
        ({"categorical": [-1]}, "-1 is not one"),
        ({"categorical": [True, False]}, "True is not one"),
        ({"categorical": 0}, "must be a list"),
        ({"categorical": [0], "metric": "cosine"}, "number columns only"),
        ({"feature_weights": [1]}, "1 weight for 2 columns"),
        ({"feature_weights": []}, "0 weights for 2 columns"),
        ({"feature_weights": [1, -1]}, "feature 2 is -1"),
        ({"feature_weights": [1, math.inf]}, "feature 2 is inf"),
        ({"feature_weights": {2, 3}}, "must be a list"),
    ],
)
def test_invalid_parameters_are_rejected(settings, expected_message):
    assert expected_message in get_error_text(KNNClassifier(**settings).fit, MOVIE_FEATURES, MOVIE_GENRES)


@pytest.mark.parametrize(
    ("X", "y", "expected_message"),
    [
        ([1, 2], ["A", "B"], "its shape is (2,)"),
        ([[1, 2], [3]], ["A", "B"], "differ in length"),
        ([[], []], ["A", "B"], "0 feature(s)"),
        (np.empty((0, 2)), [], "no rows"),
        ([[1, 2], [-math.inf, 3]], ["A", "B"], "Row 2, feature 1 holds -inf"),
        ([[1, 1e308], [2, 3]], ["A", "B"], "Row 1, feature 2 holds 1e+308"),
        ([[1, 2], [3, "red"]], ["A", "B"], "Row 2, column 2 of X holds “red”"),
        ([[1j], [2]], ["A", "B"], "Complex"),
        (np.array([[1], [2]], dtype="datetime64[D]"), ["A", "B"], "dates"),
        (csr_array(np.eye(2)), ["A", "B"], "sparse"),
        ([[1], [2]], ["A"], "2 rows, but y has 1 label"),
        ([[1], [2]], None, "y is None"),
        ([[1], [2]], [[1, 2], [3, 4]], "its shape is (2, 2)"),
        ([[1], [2]], ["A", math.nan], "row 2 is blank"),
        ([[1], [2]], [1, 2.5], "row 2 has 2.5"),
        ([[1], [2]], ["1", 1], "all text or all numbers"),
    ],
)
def test_invalid_training_data_is_rejected(X, y, expected_message):
    assert expected_message in get_error_text(KNNClassifier(1).fit, X, y)


def test_invalid_queries_are_rejected():
    model = KNNClassifier().fit(pd.DataFrame(MOVIE_FEATURES, columns=["fights", "kisses"]), MOVIE_GENRES)
    assert "3 features" in get_error_text(model.predict, [[1, 2, 3]])
    assert "Reshape" in get_error_text(model.predict, [1, 2])
    assert "Row 2, feature 2 holds inf" in get_error_text(model.predict, [[1, 2], [1, math.inf]])
    swapped = pd.DataFrame([[90, 18]], columns=["kisses", "fights"])
    assert model.predict(swapped).tolist() == ["Romance"]
    assert model.fit(MOVIE_FEATURES, MOVIE_GENRES).predict(swapped).tolist() == ["Action"]
