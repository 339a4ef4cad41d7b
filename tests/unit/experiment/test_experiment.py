"""Default settings for a file, and the diagnostics that accompany an error rate."""

import pytest

from knncore.app.handlers.headline import get_evaluation, get_prediction, get_settings
from knncore.experiment.batch import predict_batch
from knncore.experiment.evaluation import list_estimate_notes
from tests.helpers.sessions import (
    catch_input_error,
    format_csv,
    open_numeric_csv,
    open_sample,
)

SEPARABLE_ROWS = [(x + 0.5, "A") for x in range(10)] + [(x + 20.5, "B") for x in range(10)]


def open_rows(rows, header="x,label", **settings):
    return open_numeric_csv(format_csv(header, rows), **settings)


def get_notes(result):
    notes = list_estimate_notes(result) if "warnings" in result else result["notes"]
    return {note["code"].partition(".")[2]: note["values"] for note in notes}


def test_file_uses_the_default_settings():
    reply = get_settings(*open_rows(SEPARABLE_ROWS))
    expected = {
        "k": 5,
        "metric": "euclidean",
        "weights": "uniform",
        "scale": "minmax",
        "split": "cv:5",
        "seed": 0,
    }
    assert {name: reply[name] for name in expected} == expected
    assert reply["notes"] == []


def test_sample_uses_its_own_settings():
    reply = get_settings(*open_sample("movies"))
    assert (reply["k"], reply["scale"], reply["split"], reply["notes"]) == (3, "none", "loo", [])


def test_default_k_is_lowered_but_explicit_k_is_not():
    five_rows = SEPARABLE_ROWS[:3] + SEPARABLE_ROWS[-2:]
    assert get_notes(get_settings(*open_rows(five_rows)))["k_lowered"] == {"k": 4, "usual": 5}
    assert get_evaluation(*open_rows(five_rows))["tested"] == 5
    assert get_settings(*open_rows(five_rows, k=5))["k"] == 5


def test_mixed_column_types_default_to_zscore():
    rows = [(x, ["red", "blue"][index % 2], label) for index, (x, label) in enumerate(SEPARABLE_ROWS)]
    reply = get_settings(*open_rows(rows, "x,colour,label"))
    assert (reply["scale"], [*get_notes(reply)]) == ("zscore", ["mixed_standardised"])
    reply = get_settings(*open_rows(rows, "x,colour,label", scale="minmax"))
    assert (reply["scale"], reply["notes"]) == ("minmax", [])


@pytest.mark.parametrize(("other", "scale"), [("checked", "minmax"), ("", "zscore")])
def test_categorical_column_changes_the_scaling_only_if_it_varies(other, scale):
    rows = [(x, "checked" if index % 4 else other, label) for index, (x, label) in enumerate(SEPARABLE_ROWS)]
    assert get_settings(*open_rows(rows, "x,remarks,label"))["scale"] == scale


@pytest.mark.parametrize(("largest", "scale"), [(999999, "robust"), (1100, "robust"), (900, "minmax")])
def test_outlier_is_reported(largest, scale):
    rows = [(x + 0.5, "AB"[x % 2]) for x in range(200)]
    rows[6] = (largest, "A")
    reply = get_settings(*open_rows(rows))
    assert reply["scale"] == scale
    cells = [cell["values"] for note in reply["notes"] for cell in note["values"]["cells"]]
    assert cells == ([{"value": str(largest), "row": 7, "column": "x"}] if scale == "robust" else [])


def test_cosine_defaults_to_no_scaling():
    reply = get_settings(*open_rows(SEPARABLE_ROWS, metric="cosine"))
    assert (reply["scale"], [*get_notes(reply)]) == ("none", ["cosine_unscaled"])
    assert get_settings(*open_rows(SEPARABLE_ROWS, metric="cosine", scale="zscore"))["scale"] == "zscore"


def test_k_is_validated_separately_for_prediction_and_evaluation():
    assert get_prediction(*open_sample("movies", k=6), {})["flags"][0] == "tie"
    assert catch_input_error(get_evaluation, *open_sample("movies", k=6)).message["values"] == {
        "parameter": "k",
        "k": 6,
        "largest": 5,
    }
    assert catch_input_error(get_prediction, *open_sample("movies", k=7), {}).message["values"] == {
        "parameter": "k",
        "k": 7,
        "largest": 6,
    }


def test_class_that_cannot_win_is_reported():
    reply = get_evaluation(*open_sample("movies", k=5))
    assert (reply["errors"], get_notes(reply)["outvoted"]) == (6, {"labels": ["Action", "Romance"], "k": 5})
    assert "outvoted" not in get_notes(get_evaluation(*open_sample("movies", k=4)))
    assert "outvoted" not in get_notes(get_evaluation(*open_sample("movies", k=5, weights="distance")))
    assert get_notes(get_prediction(*open_rows(SEPARABLE_ROWS[:12], k=5), {}))["outvoted"]["labels"] == ["B"]
    assert "outvoted" not in get_notes(get_prediction(*open_rows(SEPARABLE_ROWS[:12], k=4), {}))


def test_error_rate_has_interval_and_baseline():
    reply = get_evaluation(*open_rows([*SEPARABLE_ROWS, (4.4, "B")], k=3, split="loo"))
    assert (reply["errors"], reply["tested"], reply["accuracy"]) == (1, 21, pytest.approx(20 / 21))
    assert reply["interval"] == pytest.approx([0.00846, 0.22669], abs=1e-5)
    assert (reply["baseline"], reply["baseline_label"], get_notes(reply)) == (10 / 21, "B", {})


def test_unbeaten_baseline_and_low_recall_are_reported():
    notes = get_notes(
        get_evaluation(*open_rows([(x + 0.5, "AB"[x % 2]) for x in range(20)], k=1, split="loo"))
    )
    assert notes == {"baseline_unbeaten": {"label": "A"}, "mostly_missed": {"labels": ["A", "B"]}}


def test_classes_absent_from_one_side_of_the_split_are_reported():
    notes = get_notes(get_evaluation(*open_rows(SEPARABLE_ROWS, k=1, split="first:0.5")))
    assert notes["absent_from_training"] == {"labels": ["A"]}
    assert notes["absent_from_test"] == {"labels": ["B"]}


def test_error_rate_is_also_reported_without_duplicates():
    notes = get_notes(
        get_evaluation(
            *open_rows(
                [*SEPARABLE_ROWS, SEPARABLE_ROWS[0], SEPARABLE_ROWS[-1], (60.5, "A")], k=1, split="loo"
            )
        )
    )
    assert notes["twins"] == {"count": 4, "errors": 1, "tested": 19, "percent": 5.3}
    assert "all_twins" in get_notes(get_evaluation(*open_rows(SEPARABLE_ROWS * 2, k=1, split="loo")))


def test_single_class_has_predictions_but_no_error_rate():
    session, config = open_rows(SEPARABLE_ROWS[:10])
    config["source"]["columns"]["2"] = {"role": "label"}
    assert get_prediction(session, config, {})["label"] == 0
    assert catch_input_error(get_evaluation, session, config).message["code"] == "model.one_class"


def test_k_from_the_validation_curve_reports_the_ordinary_estimate():
    rows = [*SEPARABLE_ROWS, (4.4, "B")]
    ordinary, selected = (
        get_evaluation(*open_rows(rows, k=1, **origin)) for origin in ({}, {"origin": "curve"})
    )
    assert selected["mistakes"].tolist() == ordinary["mistakes"].tolist() != []


def test_unlabeled_rows_are_only_predicted():
    session, config = open_rows([(1.4, ""), *SEPARABLE_ROWS, (25.4, "")], k=1)
    assert get_evaluation(session, config)["tested"] == 20
    assert get_prediction(session, config, {"1": "1.4"})["neighbors"][0]["row"] == 3
    predicted = predict_batch(session.get_experiment(config))
    assert (predicted.rows.tolist(), predicted.predictions.values.tolist()) == ([0, 21], [0, 1])
