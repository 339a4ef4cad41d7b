"""The public `tune`."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import LeaveOneGroupOut, TimeSeriesSplit

from knncore import KNNClassifier, KNNRegressor
from knncore.evaluation import evaluate
from knncore.tuning import tune
from tests.helpers.related_tables import create_sales, create_visits

SALES = create_sales()
FEATURES = SALES[["area", "noise", "district"]]


def test_regression_gives_a_fitted_estimator_with_weights_by_name():
    result = tune(FEATURES, SALES.price)
    assert isinstance(result.estimator, KNNRegressor) and result.estimate_type == "nested"
    assert result.rmse < 0.7 * result.default.rmse and result.verdict == "better"
    assert result.estimator.feature_weights["area"] == 1 > 5 * result.estimator.feature_weights["noise"]
    refitted = clone(result.estimator).fit(FEATURES[FEATURES.columns[::-1]], SALES.price)
    np.testing.assert_allclose(refitted.predict(FEATURES), result.estimator.predict(FEATURES))
    assert "area" in repr(result) and "<table>" in result._repr_html_()
    assert "chosen on these rows" in evaluate(result.estimator, FEATURES, SALES.price).warnings[0]


@pytest.mark.parametrize("split", [None, LeaveOneGroupOut()], ids=["default", "splitter with many folds"])
def test_groups_keep_the_nested_error_at_chance(split):
    visits = create_visits()
    result = tune(visits[list("abcd")], visits.diagnosis, split=split, groups=visits.patient_id, seed=1)
    assert result.error_rate > 0.3 and result.warnings == [] and len(result.rows) == len(visits)


@pytest.mark.parametrize(
    "visits", [create_visits(noise=0), create_visits(is_shuffled=False)], ids=["copies", "order"]
)
def test_detected_relation_keeps_the_nested_error_at_chance(visits):
    assert tune(visits[list("abcd")], visits.diagnosis).error_rate > 0.3


def test_many_time_series_folds_never_train_on_later_rows():
    result = tune(FEATURES, SALES.price, TimeSeriesSplit(25))
    assert len(result.folds) == 10 and all(fold.train.max() < fold.test.min() for fold in result.folds)


def test_balanced_goal_selects_a_threshold_for_the_smaller_class():
    result = tune(FEATURES, SALES.sold, goal="balanced")
    assert result.estimator.positive == "yes" and 0 < result.estimator.threshold < 0.5
    assert result.balanced_error < 0.3


def test_auc_goal_keeps_a_given_threshold():
    result = tune(FEATURES, SALES.sold, goal="auc", positive="yes", threshold=0.2)
    assert result.auc > 0.8 and result.estimator.threshold == 0.2
    assert_array_equal(result.y_pred == "yes", result.predictions.scores > 0.2 - 1e-9)


def test_condition_column_is_no_feature_of_the_estimator():
    result = tune(FEATURES.assign(year=SALES.year), SALES.price, "where:year=2026")
    assert result.estimator.feature_weights["year"] == 0 and len(result.rows) == (SALES.year == 2026).sum()


@pytest.mark.parametrize(
    ("y", "task", "expected"),
    [
        (np.arange(44) % 2, None, KNNClassifier),
        (np.arange(44) % 2, "regression", KNNRegressor),
        (np.arange(44) % 2 + 0.5, None, KNNRegressor),
        (np.arange(44) % 22, None, KNNRegressor),
        (pd.Series(np.arange(44) % 22, dtype="category"), None, KNNClassifier),
    ],
)
def test_task_follows_the_target(y, task, expected):
    assert type(tune(SALES[["area"]][:44], y, "cv:2", task=task).estimator) is expected
