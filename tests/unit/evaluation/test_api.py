"""The public `evaluate`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.metrics import mean_absolute_error, r2_score, roc_auc_score, root_mean_squared_error
from sklearn.model_selection import GroupKFold, KFold, RepeatedKFold, TimeSeriesSplit, cross_val_predict

from knncore import KNNClassifier, KNNRegressor
from knncore.evaluation import evaluate
from tests.helpers.related_tables import create_sales, create_visits

SALES = create_sales()
FEATURES = SALES[["area", "noise", "district"]]


def evaluate_visits(visits, **options):
    return evaluate(KNNClassifier(1), visits[list("abcd")], visits.diagnosis, **options)


@pytest.mark.parametrize("split", [None, "cv:3", 4, "loo", "holdout:0.5", GroupKFold(4)], ids=str)
def test_groups_stay_on_one_side(split):
    visits = create_visits()
    result = evaluate_visits(visits, split=split, groups=visits.patient_id)
    for fold in result.folds:
        assert not set(visits.patient_id[fold.train]) & set(visits.patient_id[fold.test])
    assert result.error_rate > 0.3 and result.warnings == []


@pytest.mark.parametrize("split", [None, "cv:3", "loo"])
def test_copies_stay_on_one_side_unless_grouping_is_off(split):
    copies = create_visits(noise=0)
    assert evaluate_visits(copies, split=split).error_rate > 0.3
    assert evaluate_visits(copies, split=split, grouping="none").error_rate < 0.1


def test_row_order_selects_blocks_and_prints_the_shuffled_figure():
    visits = create_visits(is_shuffled=False)
    result = evaluate_visits(visits)
    assert (result.split, result.warnings) == ("blocks:5", [])
    assert result.error_rate > 0.3 and result.shuffled.scores.error_rate < 0.1
    assert "shuffled folds give" in repr(result)
    assert "next to each other" in evaluate_visits(visits, split="cv:5").warnings[0]


def test_splitter_that_divides_copies_is_obeyed_with_a_warning():
    result = evaluate_visits(create_visits(noise=0), split=KFold(5))
    assert result.error_rate < 0.1 and "have a copy" in result.warnings[0]


def test_regression_figures_match_scikit_learn():
    splitter = KFold(4, shuffle=True, random_state=0)
    result = evaluate(KNNRegressor(), FEATURES, SALES.price, splitter)
    expected = cross_val_predict(KNNRegressor(), FEATURES, SALES.price, cv=splitter)
    assert_allclose(result.y_pred, expected)
    metrics = root_mean_squared_error, mean_absolute_error, r2_score
    assert [result.rmse, result.mae, result.r2] == approx(
        [metric(SALES.price, expected) for metric in metrics]
    )
    assert "RMSE" in repr(result) and not hasattr(result, "error_rate")


def test_auc_and_threshold_use_out_of_fold_scores():
    splitter = KFold(4)
    scores = cross_val_predict(KNNClassifier(), FEATURES, SALES.sold, cv=splitter, method="predict_proba")[
        :, 1
    ]
    assert evaluate(KNNClassifier(), FEATURES, SALES.sold, splitter).auc == approx(
        roc_auc_score(SALES.sold, scores)
    )
    result = evaluate(KNNClassifier(), FEATURES, SALES.sold, splitter, positive="yes", threshold=0.2)
    assert result.y_pred.tolist() == np.where(scores > 0.199, "yes", "no").tolist()


def test_splitter_may_skip_rows_or_repeat_them():
    assert evaluate(KNNRegressor(), FEATURES, SALES.price, TimeSeriesSplit(3)).rows.tolist() == [
        *range(30, 120)
    ]
    once, repeated = (
        evaluate(KNNClassifier(), FEATURES, SALES.sold, RepeatedKFold(n_repeats=n, random_state=0)).scores
        for n in (1, 10)
    )
    assert repeated.tested == 10 * once.tested
    assert np.ptp(repeated.interval) > 0.7 * np.ptp(once.interval)


def test_condition_equals_separate_test_rows_without_its_column():
    is_tested = SALES.year == 2026
    by_condition = evaluate(KNNRegressor(), FEATURES.assign(year=SALES.year), SALES.price, "where:year=2026")
    test = FEATURES[is_tested], SALES.price[is_tested]
    assert_allclose(
        by_condition.y_pred,
        evaluate(KNNRegressor(), FEATURES[~is_tested], SALES.price[~is_tested], test=test).y_pred,
    )


def test_class_that_only_the_test_rows_have_is_a_mistake():
    result = evaluate(KNNClassifier(1), [[0], [9]], ["B", "C"], test=([[0], [9]], ["A", "C"]))
    assert [(mistake.truth, mistake.predicted) for mistake in result.mistakes] == [("A", "B")]


def test_outlier_under_min_max_gives_a_warning():
    X = FEATURES.assign(area=SALES.area.where(SALES.index > 0, 1e6))
    assert "“area”" in evaluate(KNNRegressor(), X, SALES.price).warnings[0]
    assert evaluate(KNNRegressor(scale="robust"), X, SALES.price).warnings == []


def test_notebook_table_escapes_labels():
    html = evaluate(KNNClassifier(1), [[0], [1], [8], [9]], ["<b>", "<b>", "&", "&"], "loo")._repr_html_()
    assert "<td>&lt;b&gt;</td>" in html and "<b>" not in html and "0 of 4 wrong" in html


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"groups": [1, 2]}, "each of the 120 rows"),
        ({"grouping": False}, "auto, none"),
        ({"seed": "1"}, "seed must be a whole number"),
        ({"threshold": 0.3}, "Name that class with positive"),
        ({"positive": "maybe"}, "The classes are: 'no', 'yes'"),
        ({"split": [([0, 1], [1, 2])]}, "Fold 1 of split"),
        ({"split": [([0, 1], [500])]}, "Fold 1 of split"),
        ({"split": 0.2}, "is not a split"),
        ({"split": "where:district=east"}, "No labelled row has “east”"),
        ({"split": "loo", "test": (FEATURES, SALES.sold)}, "only one of them"),
    ],
)
def test_invalid_arguments_are_rejected(options, expected):
    with pytest.raises(ValueError, match=expected):
        evaluate(KNNClassifier(), FEATURES, SALES.sold, **options)
