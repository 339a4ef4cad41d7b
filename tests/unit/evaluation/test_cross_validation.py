"""Out-of-fold predictions and the textbook's known results."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from knncore import KNNClassifier
from knncore.errors import InputError
from knncore.evaluation import Mistake, evaluate
from knncore.evaluation.cross_validation import CrossValidator
from knncore.evaluation.splitters import PredefinedSplit, parse_split
from knncore.evaluation.tasks import Classification, Regression
from knncore.neighbors.params import ModelParams
from knncore.progress import observe_progress
from tests.helpers import reference_knn
from tests.helpers.knn_problems import (
    MOVIE_FEATURES,
    MOVIE_GENRES,
)
from tests.helpers.models import create_validator


def create_column(*values):
    return np.array(values, dtype=float)[:, None]


@pytest.mark.parametrize("scale", ["minmax", "zscore", "none"])
@pytest.mark.parametrize("split", ["first:0.3", "last:0.3", "holdout:0.3", "cv:4", "blocks:3", "loo"])
def test_each_fold_is_fitted_on_its_own_training_rows(split, scale):
    rng = np.random.default_rng(4)
    X, y = rng.integers(0, 3, (40, 3)).astype(float), rng.integers(0, 3, 40)
    X[rng.random(X.shape) < 0.1] = math.nan
    X[0, 0], X[-1, 1] = 50, -30  # These would change the scales if they leaked into training.
    params = ModelParams(k=4, scale=scale, categorical=(2,))
    expected = {}
    for fold in parse_split(split, 1).split(y):
        for row in fold.test:
            winner, shares, rule = reference_knn.classify(X[fold.train], y[fold.train], 3, X[row], params)
            has_duplicate = any(np.array_equal(X[row], other, equal_nan=True) for other in X[fold.train])
            expected[row] = (row, y[row], winner, shares[winner], rule > 0, has_duplicate)
    validator = create_validator(X, y, 3, split, 1)
    result = validator.evaluate(params)
    predictions, duplicates = result.predictions, result.find_in_training(validator.duplicate_groups)
    columns = [result.rows, result.y_true, predictions.values, predictions.share, predictions.tie, duplicates]
    assert_allclose(np.column_stack(columns), sorted(expected.values()))


@pytest.mark.parametrize("split", ["cv:2", "loo", "last:0.2"])
def test_class_missing_from_a_training_fold_is_reported(split):
    y = np.array([0, 0, 1, 1, 2])
    result = create_validator(create_column(0, 1, 5, 6, 9), y, 3, split).evaluate(ModelParams(k=1))
    assert result.y_true[~result.find_in_training(y)].tolist() == [2]


def test_predefined_split_may_contain_unseen_classes():
    X, y = create_column(0, 9, math.nan, -0.0, 8, -math.nan), np.array([0, 1, 1, 0, 2, 1])
    validator = CrossValidator(X, y, Classification(3), PredefinedSplit("test", np.arange(6) >= 3))
    result = validator.evaluate(ModelParams(k=1))
    assert result.predictions.values.tolist() == [0, 1, 1]
    assert result.find_in_training(validator.duplicate_groups).tolist() == [True, False, True]
    assert result.find_in_training(y).tolist() == [True, False, True]
    scores = result.scores
    assert scores.confusion.tolist() == [[1, 0, 0], [0, 1, 0], [0, 1, 0]]
    assert_array_equal(scores.precision, [1, 0.5, math.nan])


def test_k_is_validated_against_the_smallest_fold_before_fitting():
    progress_reports = []
    with (
        observe_progress(progress_reports.append),
        pytest.raises(InputError, match=r"n_neighbors = 6 .* largest k that fits is 5"),
    ):
        evaluate(KNNClassifier(6), MOVIE_FEATURES, MOVIE_GENRES, "loo")
    assert not progress_reports


def test_single_class_or_empty_test_set_is_rejected():
    with pytest.raises(InputError, match="same class"):
        evaluate(KNNClassifier(1), MOVIE_FEATURES, ["Action"] * 6)
    with pytest.raises(InputError, match="sets none aside"):
        PredefinedSplit("test", np.array([False, False])).split(np.array([0, 1]))


def test_leave_one_out_on_the_movies():
    assert evaluate(KNNClassifier(3, scale="none"), MOVIE_FEATURES, MOVIE_GENRES, "loo").mistakes == []
    result = evaluate(KNNClassifier(5, scale="none"), MOVIE_FEATURES, MOVIE_GENRES, "loo")
    assert (result.scores.errors, result.scores.accuracy, result.scores.baseline) == (6, 0, 0.5)
    assert result.mistakes[0] == Mistake(0, "Romance", "Action", 0.6, False)


def test_textbook_dating_file(real_data):
    table = np.loadtxt(real_data / "datingTestSet2.txt")
    X, y = table[:, :3], table[:, 3]
    mistakes = evaluate(KNNClassifier(3), X, y, "first:0.1").mistakes
    assert [mistake.row + 1 for mistake in mistakes] == [23, 75, 84, 92, 100]
    assert mistakes[0].tie
    assert evaluate(KNNClassifier(3, scale="none"), X, y, "first:0.1").scores.errors == 24
    assert KNNClassifier(3).fit(X, y).predict([[10000, 10, 0.5]]).tolist() == [2]


@pytest.mark.parametrize("split", ["cv:4", "loo"])
@pytest.mark.parametrize(("scale", "scaler"), [("minmax", MinMaxScaler), ("zscore", StandardScaler)])
def test_regression_predictions_match_scikit_learn(split, scale, scaler):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 3)), rng.normal(size=40)
    params = ModelParams(k=3, weights="distance", scale=scale)
    result = CrossValidator(X, y, Regression(), parse_split(split)).evaluate(params)
    reference = make_pipeline(scaler(), KNeighborsRegressor(3, weights="distance", algorithm="kd_tree"))
    folds = [(fold.train, fold.test) for fold in result.folds]
    assert_allclose(result.predictions.values, cross_val_predict(reference, X, y, cv=folds))
    baseline_errors = np.concatenate([y[test] - y[train].mean() for train, test in folds])
    assert result.scores.baseline == approx(np.sqrt(np.mean(baseline_errors**2)))
    assert result.mistakes == []


@pytest.mark.parametrize("split", ["cv:3", "loo"])
def test_grouped_evaluation_keeps_the_positive_class_scores(split):
    rng = np.random.default_rng(0)
    # Groups of one row and of three rows take different paths through leave-one-out.
    groups = np.concatenate([np.arange(18) // 3, np.arange(6, 18)])
    X, y, params = rng.integers(0, 4, (30, 2)).astype(float), rng.integers(0, 3, 30), ModelParams(k=4)
    result = CrossValidator(X, y, Classification(3, positive=1), parse_split(split), groups).evaluate(params)
    assert result.rows.tolist() == list(range(30))
    for row in result.rows:
        train = result.get_fold(row)[0].train
        assert groups[row] not in groups[train]
        winner, shares, _ = reference_knn.classify(X[train], y[train], 3, X[row], params)
        assert (result.predictions.values[row], result.predictions.scores[row]) == (winner, approx(shares[1]))
