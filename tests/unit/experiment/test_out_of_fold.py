"""The export of out-of-fold predictions."""

import numpy as np
import pytest

from knncore.experiment.evaluation import evaluate_experiment
from knncore.experiment.out_of_fold import export_out_of_fold
from knncore.experiment.tuning import tune_experiment
from tests.helpers.sessions import format_csv, open_csv, open_numeric_csv, parse_csv

POINTS = np.random.default_rng(0).normal(size=(90, 3)).round(3)
TRAIN_CSV = format_csv(
    "a,b,label", [(a, b, "xyz"[int(a + noise > 0) + int(a > 1)]) for a, b, noise in POINTS]
)


def export_records(experiment):
    header, *rows = parse_csv(export_out_of_fold(experiment, "csv")[0])
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("settings", "is_tuned", "expected_fold_count"),
    [
        ({}, False, 5),
        ({"split": "loo", "weights": "distance"}, False, 90),
        ({"split": "first:20"}, False, 1),
        ({"positive": "z", "threshold": 0.2}, False, 5),
        ({"split": "cv:3"}, True, 3),
    ],
)
def test_export_agrees_with_the_evaluation(settings, is_tuned, expected_fold_count):
    session, config = open_csv(TRAIN_CSV + "\n0.5,0.5,", **settings)
    experiment = session.get_experiment(config)
    if is_tuned:
        experiment = experiment.with_settings(tune_experiment(experiment)["settings"])
    result, records = evaluate_experiment(experiment), export_records(experiment)
    assert (len(records), result.estimate_type == "nested") == (91, is_tuned)
    assert [index for index, record in enumerate(records) if record["prediction"]] == result.rows.tolist()
    tested = [record for record in records if record["fold"]]
    assert {int(record["fold"]) for record in tested} == set(range(1, expected_fold_count + 1))
    assert [record["prediction"] != record["label"] for record in tested] == (result.row_errors > 0).tolist()
    for record in tested:
        assert record["vote share"] == record[f"share: {record['prediction']}"]
        assert sum(float(record[f"share: {label}"]) for label in "xyz") == pytest.approx(1, abs=2e-4)


def test_test_file_is_the_exported_table():
    training = format_csv("x,target", [(x, x * 10 + 0.5) for x in range(30)])
    session, config = open_numeric_csv(training, "x,target\n1.4,12\n2.4,\n", k=2, split="test")
    assert parse_csv(export_out_of_fold(session.get_experiment(config), "csv")[0]) == [
        ["x", "target", "prediction", "spread", "flags", "fold"],
        ["1.4", "12", "15.5", "5.0", "", "1"],
        ["2.4", "", "", "", "", ""],
    ]


def test_reopened_export_has_the_same_target_and_features():
    session, config = open_csv(TRAIN_CSV)
    session, config = open_csv(export_out_of_fold(session.get_experiment(config), "csv")[0])
    dataset = session.get_experiment(config).dataset
    assert [column.name for column in (*dataset.features, dataset.target)] == ["a", "b", "label"]
