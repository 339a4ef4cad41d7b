"""Groups, copies and row order: the default error must not profit from related rows."""

import numpy as np
import pytest

from knncore.evaluation.related_rows import detect_relation
from knncore.evaluation.splitters import KFold
from knncore.experiment.config import InputFile
from knncore.experiment.evaluation import evaluate_experiment, summarize_evaluation, summarize_regression
from knncore.experiment.experiment import Experiment
from knncore.experiment.focus_query import create_focus_query
from knncore.experiment.transitions import change_columns, change_settings
from knncore.experiment.tuning import tune_experiment
from knncore.neighbors.params import DEFAULT_PARAMS
from tests.helpers.sessions import catch_input_error, format_csv

N_SUBJECTS = 60


def create_config(header, rows, **settings):
    return {"source": {"file": InputFile("a.csv", format_csv(header, rows).encode())}, "settings": settings}


def create_visits(seed, has_id=True, noise=0.05, copied=0.0, shuffled=False, numeric=False, **settings):
    """Several similar rows for each subject, whose target is random."""
    rng, rows = np.random.default_rng(seed), []
    for subject in range(N_SUBJECTS):
        center, target = rng.normal(size=5), round(rng.normal(), 3) if numeric else "AB"[rng.integers(2)]
        for _ in range(rng.integers(3, 7)):
            row = [*[f"P{subject}"] * has_id, *(center + noise * rng.normal(size=5)).round(4), target]
            rows += [row] * (1 + (rng.random() < copied))
    rows = [rows[index] for index in rng.permutation(len(rows))] if shuffled else rows
    return create_config("patient_id," * has_id + "a,b,c,d,e,target", rows, **settings)


def get_warning_codes(summary):
    return [warning["message"]["code"] for warning in summary["warnings"]]


def apply_fix(config, fix):
    return change_settings(change_columns(config, fix.get("columns", {})), fix.get("settings", {}))


RELATIONS = {
    "groups": ({"shuffled": True}, "column"),
    "groups and copies": ({"shuffled": True, "copied": 0.3}, "column"),
    "copies": ({"has_id": False, "noise": 0, "shuffled": True}, "copies"),
    "runs": ({"has_id": False}, "order"),
    "runs and copies": ({"has_id": False, "copied": 0.3}, "order"),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", RELATIONS)
def test_random_targets_are_predicted_no_better_than_chance(name, seed):
    options, relation = RELATIONS[name]
    experiment = Experiment.from_config(create_visits(seed, **options))
    summary, tuning = summarize_evaluation(experiment), tune_experiment(experiment)
    # Three standard errors for 60 independent subjects.
    limit = 0.5 - 3 * 0.5 / N_SUBJECTS**0.5
    assert experiment.resolved["relation"] == relation
    assert min(summary["error_rate"], tuning["tuned"]["error_rate"]) > limit
    assert summary["is_fair"] and summary["shuffled"]["values"]["figure"]["values"]["percent"] < 25


@pytest.mark.parametrize("split", ["cv:3", "holdout:0.3", "loo", "blocks:4"])
def test_every_fold_keeps_a_subject_on_one_side(split):
    experiment = Experiment.from_config(create_visits(0, shuffled=True, split=split))
    result, groups = evaluate_experiment(experiment), experiment.dataset.groups
    assert all(set(groups[fold.train]).isdisjoint(groups[fold.test]) for fold in result.folds)
    row = int(result.rows[0])
    _, query = create_focus_query(experiment, {"kind": "tested", "row": row + 1})
    assert groups[row] not in groups[query.training_rows]


def test_blocks_do_not_cut_through_a_subject_that_only_row_order_shows():
    subjects = Experiment.from_config(create_visits(1)).dataset.groups
    folds = evaluate_experiment(Experiment.from_config(create_visits(1, has_id=False))).folds
    assert [set(subjects[fold.train]) & set(subjects[fold.test]) for fold in folds] == [set()] * 5


def test_interval_is_that_of_the_subjects_not_of_the_rows():
    summary = summarize_evaluation(Experiment.from_config(create_visits(0, noise=0.001)))
    low, high = summary["interval"]
    assert high - low == pytest.approx(2 * 1.96 * 0.5 / N_SUBJECTS**0.5, rel=0.15)


def test_regression_keeps_subjects_together():
    summary = summarize_regression(Experiment.from_config(create_visits(0, numeric=True)))
    assert summary["r2"] < 0
    assert summary["shuffled"]["values"]["figure"]["values"]["rmse"] < summary["rmse"] / 1.5


@pytest.mark.parametrize(
    ("options", "settings", "code"),
    [
        ({}, {"grouping": "none"}, "related.ignored_column"),
        ({"shuffled": True}, {"split": "last:0.2"}, "related.overlap_column"),
        (RELATIONS["copies"][0], {"grouping": "none"}, "related.ignored_copies"),
        (RELATIONS["copies"][0], {"split": "first:50"}, "related.overlap_copies"),
        ({"has_id": False}, {"split": "cv:5"}, "related.ignored_order"),
    ],
)
def test_split_that_separates_related_rows_gets_a_warning_whose_fix_works(options, settings, code):
    config = create_visits(0, **options, **settings)
    summary = summarize_evaluation(Experiment.from_config(config))
    assert (get_warning_codes(summary)[0], summary["is_fair"]) == (code, False)
    fixed = summarize_evaluation(Experiment.from_config(apply_fix(config, summary["warnings"][0]["fix"])))
    assert fixed["is_fair"] and fixed["error_rate"] > summary["error_rate"] + 0.15


def test_test_file_reports_subjects_on_both_sides():
    config = create_visits(0, split="test")
    second = format_csv(
        "patient_id,a,b,c,d,e,target", [[name, 0, 0, 0, 0, 0, "A"] for name in ("P1", "P2", "Q")]
    )
    config["second"] = {"file": InputFile("b.csv", second.encode())}
    warning = summarize_evaluation(Experiment.from_config(config))["warnings"][0]["message"]
    assert warning == {
        "code": "related.overlap_column",
        "values": {"column": "patient_id", "count": 2, "tested": 3},
    }


@pytest.mark.parametrize("seed", range(20))
def test_independent_rows_have_no_relation(seed):
    rng = np.random.default_rng(seed)
    n_rows, n_features = rng.choice([24, 100, 1500]), rng.integers(1, 8)
    X = rng.normal(size=(n_rows, n_features))
    X = (X * rng.choice([1, 5, 30])).round() if seed % 2 else X
    y = rng.integers(rng.integers(2, 6), size=n_rows)
    order = [np.arange(n_rows), np.argsort(y), np.lexsort(X.T[::-1])][seed % 3]
    assert detect_relation(X[order], y[order], DEFAULT_PARAMS).kind is None


def test_independent_rows_keep_the_shuffled_folds():
    rng = np.random.default_rng(0)
    rows = [[*rng.normal(size=2).round(3), "AB"[index % 2]] for index in range(100)]
    result = evaluate_experiment(Experiment.from_config(create_config("a,b,label", rows)))
    assert result.fold_ids.tolist() == KFold(5).split(result.y).fold_ids.tolist()


def test_where_split_tests_the_matching_rows_and_its_column_is_no_feature():
    config = create_config("x,Year,label", [[n * 7 % 11 + 0.5, 2001 + n % 3, "AB"[n % 2]] for n in range(30)])
    error = catch_input_error(
        summarize_evaluation, Experiment.from_config({**config, "settings": {"split": "where:Year=2003"}})
    )
    assert error.message["code"] == "related.condition_is_feature"
    config = change_settings(config, {"split": "where:year=2003.0"})
    experiment = Experiment.from_config(config)
    assert evaluate_experiment(experiment).rows.tolist() == list(range(2, 30, 3))
    assert [column.name for column in experiment.dataset.features] == ["x"]
    assert "split" not in change_columns(config, {"2": {"role": "feature"}})["settings"]
    unmatched = Experiment.from_config(change_settings(config, {"split": "where:Year=1999"}))
    assert catch_input_error(summarize_evaluation, unmatched).message["code"] == "related.condition_unmatched"
