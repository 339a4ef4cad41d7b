"""Batch predictions and their export, with thresholds, regression and many classes."""

import tracemalloc

import numpy as np
import pytest

from knncore.app.handlers.predict import list_predictions, summarize_predictions
from knncore.experiment import vote_shares
from knncore.experiment.batch import export_batch, list_row_predictions, predict_batch
from knncore.neighbors.model import Model
from tests.helpers.sessions import format_csv, get_note_codes, open_numeric_csv, parse_csv

LINE_CSV = format_csv("x,label", [(x, "yes" if x in (7, 9, 10) else "no") for x in range(11)])
PRICES_CSV = format_csv("x,target", [(x, x * 10 + 0.1) for x in range(30)])


def predict_rows(training, second, **settings):
    session, config = open_numeric_csv(training, second, **settings)
    return predict_batch(session.get_experiment(config))


def generate_classes(class_count):
    return format_csv("x,label", [(index // 2, f"c{index // 2:04}") for index in range(2 * class_count)])


def test_threshold_changes_labels_without_a_new_search(monkeypatch):
    session, config = open_numeric_csv(LINE_CSV, "x\n1.1\n6.1\n9.1\n", k=3, positive="yes")
    assert summarize_predictions(session, config)["by_class"] == [2, 1]
    monkeypatch.delattr(Model, "iter_neighbors")
    config["settings"] = {**config["settings"], "threshold": 1 / 3}
    rows = list_predictions(session, config, {"sort": "share", "descending": True}, 0, 10)["rows"]
    assert [(row["row"], row["prediction"]) for row in rows] == [(3, 1), (2, 1), (1, 0)]
    assert [row["share"] for row in rows] == pytest.approx([2 / 3, 1 / 3, 0])
    assert parse_csv(export_batch(predict_batch(session.get_experiment(config)), "csv")[0])[:3] == [
        ["x", "prediction", "vote share", "flags", "share: no", "share: yes"],
        ["1.1", "no", "1.0", "", "1.0", "0.0"],
        ["6.1", "yes", "0.3333", "", "0.6667", "0.3333"],
    ]


def test_regression_gives_values_and_is_scored_against_the_file():
    batch = predict_rows(PRICES_CSV, "id,x,target\na,1.4,18.1\nb,40,281.1\nc,,5\nd,2.4,\n", k=2)
    rows = list_row_predictions(batch)
    assert [row["value"] for row in rows] == pytest.approx([15.1, 285.1, None, 25.1])
    assert [row["spread"] for row in rows] == pytest.approx([5, 5, None, 5])
    assert {row["label"] for row in rows} == {None}
    score = batch.compute_regression_error()
    assert (score["tested"], score["mae"], score["rmse"]) == pytest.approx((2, 3.5, 12.5**0.5))
    assert score["baseline"] == pytest.approx(np.hypot(145.1 - 18.1, 145.1 - 281.1) / 2**0.5)
    assert batch.compute_error_rate() is None
    assert [row[3:] for row in parse_csv(export_batch(batch, "csv")[0])[:4]] == [
        ["prediction", "spread", "flags"],
        ["15.1", "5.0", ""],
        ["285.1", "5.0", "outside"],
        ["", "", "blank"],
    ]


@pytest.mark.parametrize(
    ("class_count", "settings", "expected_count"), [(20, {}, 20), (21, {}, 0), (21, {"positive": "c0003"}, 1)]
)
def test_share_columns_stop_after_20_classes(class_count, settings, expected_count):
    batch = predict_rows(generate_classes(class_count), "x\n3\n", k=2, **settings)
    header, row = parse_csv(export_batch(batch, "csv")[0])
    shares = dict(zip(header[4:], map(float, row[4:]), strict=True))
    assert len(shares) == expected_count
    assert {name for name, share in shares.items() if share} == ({"share: c0003"} if shares else set())


def test_shares_past_the_storage_limit_are_recomputed(monkeypatch):
    arguments = LINE_CSV, format_csv("x", [[x / 3] for x in range(33)])
    expected = list_row_predictions(predict_rows(*arguments))
    monkeypatch.setattr(vote_shares, "_MAX_STORED_SHARES", 10)
    assert list_row_predictions(predict_rows(*arguments)) == expected


def test_ties_among_1000_classes_take_bounded_memory(monkeypatch):
    monkeypatch.setattr(vote_shares, "_MAX_STORED_SHARES", 100_000)
    training = format_csv("x,label", [(index % 2, f"c{index // 2}") for index in range(2000)])
    session, config = open_numeric_csv(training, format_csv("x", [[0.25]] * 3000))
    experiment = session.get_experiment(config)
    tracemalloc.start()
    batch = predict_batch(experiment)
    retained_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert batch.predictions.share == pytest.approx(np.full(3000, 0.001))
    assert retained_bytes < 3000 * 1000 * 2


@pytest.mark.parametrize(
    ("values", "expected_code"),
    [([20, 21, 22, 23, 24, 5], "dataset.mostly_outside"), (["NA", "NA", 5], "dataset.mostly_blank")],
)
def test_doubtful_second_file_gives_a_warning(values, expected_code):
    summary = summarize_predictions(*open_numeric_csv(LINE_CSV, format_csv("x", [[x] for x in values])))
    assert [warning["code"] for warning in summary["warnings"]] == [expected_code]
    assert expected_code not in get_note_codes(summary)


@pytest.mark.parametrize(
    ("training", "second", "expected_codes"),
    [
        (LINE_CSV, LINE_CSV, ["scores.all_twins"]),
        (LINE_CSV, "x,label\n1,no\n2,no\n9.1,no\n", ["scores.twins"]),
        (PRICES_CSV, "x,target\n1,10\n2,20\n3.5,35\n", ["scores.twins_rmse"]),
        (LINE_CSV, "x,label\n1.5,no\n2.5,no\n", []),
        (LINE_CSV, "x\n1\n2\n", []),
    ],
)
def test_score_warns_of_rows_that_are_in_the_training_data(training, second, expected_codes):
    warnings = summarize_predictions(*open_numeric_csv(training, second, k=1))["warnings"]
    assert [warning["code"] for warning in warnings] == expected_codes
    if expected_codes == ["scores.twins"]:
        assert warnings[0]["values"] == {"count": 2, "errors": 1, "tested": 1, "percent": 100}
