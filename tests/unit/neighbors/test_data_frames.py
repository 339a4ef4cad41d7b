"""The estimators on pandas and polars data frames."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_iris
from sklearn.model_selection import KFold, cross_val_score

from knncore import KNNClassifier, KNNRegressor
from tools.paths import ROOT

PENGUINS = ROOT / "knncore/datasets/samples/penguins.csv"
LEVELS = ["low", "medium", "high"]
both_libraries = pytest.mark.parametrize("library", [pd, pl], ids=["pandas", "polars"])


def create_ordinal_frame(library, values, is_ordered=True):
    if library is pd:
        return pd.DataFrame({"level": pd.Categorical(values, LEVELS, ordered=is_ordered)})
    return pl.DataFrame({"level": pl.Series(values, dtype=pl.Enum(LEVELS) if is_ordered else pl.Categorical)})


def get_distances(model, queries):
    """The distance from the first query to each training row, in row order."""
    distances, indices = model.kneighbors(queries, model.n_samples_fit_)
    return distances[0][np.argsort(indices[0])].tolist()


def test_penguins_fit_as_read_and_both_libraries_agree():
    pandas_frame, polars_frame = pd.read_csv(PENGUINS), pl.read_csv(PENGUINS, null_values="NA")
    X, y = pandas_frame.drop(columns="species"), pandas_frame.species
    predicted = KNNClassifier().fit(X, y).predict(None)
    assert (predicted == y).mean() > 0.95
    model = KNNClassifier().fit(polars_frame.drop("species"), polars_frame["species"])
    assert_array_equal(model.predict(None), predicted)
    assert_array_equal(model.predict(X), model.predict(polars_frame.drop("species")))
    # The file is sorted by year within each species, so unshuffled folds would extrapolate in time.
    assert cross_val_score(KNNClassifier(), X, y, cv=KFold(shuffle=True, random_state=0)).mean() > 0.95


@both_libraries
@pytest.mark.parametrize("values", [["a", "b", None], [True, False, None]], ids=["text", "boolean"])
def test_text_and_boolean_columns_are_categories(library, values):
    frame = library.DataFrame({"value": values})
    model = KNNClassifier(1, scale="zscore").fit(frame, list("ABC"))
    assert get_distances(model, frame[:1]) == [0, 1, 1]
    assert get_distances(model, frame[2:]) == [1, 1, 0]


def test_boolean_columns_are_numbers_under_cosine():
    frame = pd.DataFrame({"a": [True, False], "b": [False, True]})
    assert KNNClassifier(1, metric="cosine").fit(frame, ["A", "B"]).predict(frame).tolist() == ["A", "B"]


@both_libraries
@pytest.mark.parametrize(("is_ordered", "expected"), [(True, [2, 0, 1]), (False, [1, 0, 1])])
def test_only_ordered_categoricals_are_ordinal(library, is_ordered, expected):
    frame = create_ordinal_frame(library, ["high", "low", "medium"], is_ordered)
    model = KNNClassifier(1, scale="none").fit(frame, list("ABC"))
    assert get_distances(model, library.DataFrame({"level": ["low"]})) == expected


def test_value_outside_the_order_is_rejected():
    model = KNNClassifier(1).fit(create_ordinal_frame(pd, LEVELS), list("ABC"))
    with pytest.raises(ValueError, match="'huge', which is not in its order: low, medium, high"):
        model.predict([["huge"]])


def test_category_of_another_type_is_rejected():
    model = KNNClassifier(1, categorical=["zone"]).fit(pd.DataFrame({"zone": [1, 2]}), ["A", "B"])
    assert model.predict(pd.DataFrame({"zone": [2.0]})).tolist() == ["B"]
    with pytest.raises(ValueError, match="holds '2', where the training rows had 2"):
        model.predict(pd.DataFrame({"zone": ["2"]}))


@pytest.mark.parametrize("names", [["a", "b", "c", 2024], list("abcd"), [0, 1, 2, 3], [7, 5, 3, 1]])
def test_columns_are_matched_by_name(names):
    X, y = load_iris(return_X_y=True)
    frame = pd.DataFrame(X, columns=names)
    model = KNNClassifier().fit(frame, y)
    assert_array_equal(model.predict(frame[names[::-1]]), model.predict(X))


def test_renamed_or_missing_columns_are_rejected():
    frame = pd.DataFrame([[0, 1], [1, 0]], columns=["a", 2024])
    model = KNNClassifier(1).fit(frame, ["A", "B"])
    for queries in (frame.rename(columns={2024: 2025}), frame[["a"]], frame.assign(b=1)):
        with pytest.raises(ValueError, match="fitted on a, 2024"):
            model.predict(queries)


@pytest.mark.parametrize(
    "weights",
    [{"b": 3, 2024: 0}, pd.Series({2024: 0, "b": 3, "a": 1}), [1, 3, 0], pd.Series([1, 3, 0]), {1: 3, 2: 0}],
    ids=["dict", "series by name", "list", "series by position", "dict by position"],
)
def test_feature_weights_follow_their_keys(weights):
    frame = pd.DataFrame(np.eye(3), columns=["a", "b", 2024])
    model = KNNRegressor(1, scale="none", feature_weights=weights).fit(frame, [0, 1, 2])
    assert get_distances(model, [[0, 0, 0]]) == [1, 3, 0]


@pytest.mark.parametrize("key", [2024, "2024", 1])
def test_categorical_takes_names_and_indices(key):
    frame = pd.DataFrame({"a": [0, 0], 2024: [10, 50]})
    model = KNNClassifier(1, scale="none", categorical=[key]).fit(frame, ["A", "B"])
    assert get_distances(model, frame) == [0, 1]


@pytest.mark.parametrize(
    ("parameters", "X", "expected"),
    [
        ({"categorical": ["c"]}, pd.DataFrame({"a": [1]}), "“c”, which X doesn't have. Its columns are: a"),
        ({"feature_weights": pd.Series({"a": 1})}, [[1]], "X has no column names"),
        ({"feature_weights": {"a": 1}}, pd.DataFrame([[1, 2]], columns=["a", "a"]), "several of that name"),
        ({}, pd.DataFrame({"day": pd.to_datetime(["2026-01-02"])}), "“day” holds dates"),
        ({}, pl.DataFrame({"day": pl.Series([1]).cast(pl.Date)}), "“day” holds dates"),
        ({}, pd.DataFrame({"size": [1.5, "?"]}), "Row 2, column size of X holds “\\?”"),
    ],
)
def test_invalid_frames_are_rejected(parameters, X, expected):
    with pytest.raises(ValueError, match=expected):
        KNNClassifier(1, **parameters).fit(X, ["A"] * len(X))


def test_numbers_read_as_text_give_a_warning():
    frame = pd.DataFrame({"horsepower": [*map(str, range(100, 130)), "?"]})
    with pytest.warns(UserWarning, match="“horsepower” holds numbers as text"):
        KNNRegressor().fit(frame, range(31))


@pytest.mark.parametrize(
    "frame",
    [pd.DataFrame({"note": ["a", None, None]}), pl.DataFrame({"note": ["a", None, None]})],
    ids=["pandas", "polars"],
)
def test_text_column_that_is_all_missing_in_training_stays_a_category(frame):
    assert KNNRegressor(2).fit(frame[1:], [1, 3]).predict(frame[:1]).tolist() == [2]
