"""Options for roles, tasks and thresholds, the `curve` and `explain` commands, and their manual page."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from knncore.cli.dispatch import COMMANDS, create_parser
from tests.helpers.cli import run_cli, run_cli_error, run_cli_json
from tests.helpers.related_tables import create_sales, create_visits
from tools.paths import ROOT

SALES = create_sales()


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    create_visits().to_csv("visits.csv", index=False)
    create_visits().rename(columns={"patient_id": "ward"}).to_csv("wards.csv", index=False)
    SALES.drop(columns="price").to_csv("sold.csv", index=False)
    SALES.drop(columns="sold").to_csv("prices.csv", index=False)


def test_manual_lists_every_command_and_option_and_no_other():
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    parser = create_parser()
    parsers = [parser, *parser._subparsers._group_actions[0].choices.values()]
    options = {option for each in parsers for action in each._actions for option in action.option_strings}
    # The manual gives one rule for these: a reading option, with a prefix.
    prefixed = {option for option in options if "-second-" in option}
    assert {option.replace("second-", "") for option in prefixed} <= options
    documented = set(re.findall(r"`(--?[a-z][a-z-]*[a-z]|-[a-z])[ `]", manual))
    assert documented - prefixed == options - prefixed
    assert [name for name in COMMANDS if f"| `{name}" not in manual] == []


@pytest.mark.parametrize("command", ["evaluate", "tune", "curve", "explain --row 1", "predict sold.csv"])
def test_every_result_names_the_target(command):
    assert "“sold”" in run_cli(f"{command} sold.csv").splitlines()[0]
    report = run_cli_json(f"{command} sold.csv")
    assert (report["label"], report["task"]) == ("sold", "classification")


def test_ambiguous_target_is_refused_except_by_inspect():
    random = np.random.default_rng(0)
    columns = {name: random.choice(["red", "green", "blue"], 80) for name in ("first", "second")}
    comments = [f"remark number {index} on this row" for index in range(80)]
    pd.DataFrame({"x": random.normal(size=80), **columns, "comment": comments}).to_csv("t.csv", index=False)
    assert run_cli_json("inspect t.csv")["target_status"] == "ambiguous"
    for command in ("evaluate", "tune", "predict", "curve", "evaluate --task classification"):
        error = run_cli_error(f"{command} t.csv")
        assert all(text in error for text in ("--label", "“first” (column 2)", "“second” (column 3)"))
    assert run_cli_json("evaluate t.csv --label first")["label"] == "first"


@pytest.mark.parametrize("arguments", ["visits.csv", "visits.csv --features a,b,c", "wards.csv --group ward"])
def test_group_is_kept_together_beside_the_shuffled_figure(arguments):
    assert run_cli_json(f"evaluate {arguments} -k 1")["error_rate"] > 0.3
    text = run_cli(f"evaluate {arguments} -k 1")
    assert text.index("tested together") < text.index("shuffled folds give") < text.index("Precision")


def test_no_group_puts_a_warning_beside_the_headline():
    report = run_cli_json("evaluate visits.csv -k 1 --no-group")
    assert report["error_rate"] < 0.1 and report["warnings"][0]["code"] == "related.ignored_column"
    text = run_cli("evaluate visits.csv -k 1 --no-group")
    assert text.count("on both sides") == 1 and text.index("Warning:") < text.index("Precision")


def test_ignore_equals_listing_the_other_features():
    assert (
        run_cli_json("evaluate sold.csv --ignore year,noise")["mistakes"]
        == run_cli_json("evaluate sold.csv --features area,district")["mistakes"]
        != run_cli_json("evaluate sold.csv")["mistakes"]
    )


@pytest.mark.parametrize(
    ("cut", "expected"),
    [
        ("median", [60, 60]),
        ("400,200", np.bincount(np.digitize(SALES.price, [200, 400], right=True)).tolist()),
    ],
)
def test_cut_makes_classes_of_a_number(cut, expected):
    report = run_cli_json(f"evaluate prices.csv --cuts {cut}")
    assert report["task"] == "classification"
    assert sorted(each["support"] for each in report["classes"]) == sorted(expected)


def test_task_switches_a_numeric_target():
    assert run_cli_json("evaluate sold.csv --label year")["task"] == "classification"
    assert run_cli_json("evaluate sold.csv --label year --task regression")["rmse"] > 0.5


def test_threshold_survives_a_chosen_target():
    reports = [
        run_cli_json(f"evaluate sold.csv --label sold --positive yes --threshold {threshold}")
        for threshold in (0.2, 0.8)
    ]
    assert reports[0]["classes"][1]["recall"] > reports[1]["classes"][1]["recall"]
    assert reports[0]["auc"] == reports[1]["auc"] > 0.7


def test_tune_aims_at_auc():
    report = run_cli_json("tune sold.csv --goal auc --positive yes")
    assert report["goal"] == "auc" and report["auc"] > 0.8


def test_exported_out_of_fold_predictions_give_the_reported_error():
    report = run_cli_json("evaluate prices.csv -o folds.csv")
    exported = pd.read_csv("folds.csv")
    assert np.sqrt(((exported.prediction - exported.price) ** 2).mean()) == approx(report["rmse"], rel=1e-4)


def test_predict_gives_values_and_their_error():
    report = run_cli_json("predict prices.csv prices.csv -k 1")
    assert [prediction["value"] for prediction in report["predictions"]] == SALES.price.tolist()
    assert report["score"]["rmse"] == 0
    assert f"1    {SALES.price[0]:g}" in run_cli("predict prices.csv prices.csv -k 1")


@pytest.mark.parametrize(
    ("name", "key"), [("sold.csv", "error_rate"), ("prices.csv", "rmse"), ("visits.csv", "error_rate")]
)
def test_curve_agrees_with_evaluate(name, key):
    points = run_cli_json(f"curve {name}")["points"]
    assert [point["k"] for point in points] == [*range(1, 31)]
    assert points[6][key] == approx(run_cli_json(f"evaluate {name} -k 7")[key])
    assert points[0][f"training_{key}"] == 0


def test_tested_row_is_explained_without_its_own_group():
    row = run_cli_json("evaluate visits.csv")["mistakes"][0]
    report, patients = run_cli_json(f"explain visits.csv --row {row}"), create_visits().patient_id
    assert report["prediction"] != report["truth"]
    assert patients[row - 1] not in {patients[neighbor["row"] - 1] for neighbor in report["neighbors"]}


def test_new_row_is_explained_as_it_is_predicted():
    report = run_cli_json("explain prices.csv prices.csv --row 3")
    assert report["prediction"] == run_cli_json("predict prices.csv prices.csv")["predictions"][2]["value"]
    assert report["prediction"] == approx(np.mean([neighbor["target"] for neighbor in report["neighbors"]]))
    assert report["neighbors"][0]["row"] == 3 and sum(report["feature_shares"].values()) == approx(1)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("evaluate sold.csv --ignore area --features area", "both --features and --ignore"),
        ("evaluate visits.csv --group patient_id --no-group", "contradict"),
        ("evaluate prices.csv --cuts median --task regression", "contradict"),
        ("evaluate sold.csv --cuts median", "sold"),
        ("evaluate sold.csv --task regression", "sold"),
        ("evaluate sold.csv --positive maybe", "maybe"),
        ("evaluate sold.csv --positive yes --threshold 40", "from 0 to 1"),
        ("evaluate sold.csv -o sold.csv", "one of the input files"),
        ("evaluate sold.csv -o - --json", "both write to standard output"),
        ("predict - -", "only one of the files"),
        ("explain sold.csv --row 500", "500"),
    ],
)
def test_invalid_options_name_the_cause(command, expected):
    assert expected in run_cli_error(command)
    assert Path("sold.csv").read_text().startswith("year")


def test_few_numbers_named_as_a_class_stay_as_typed():
    Path("codes.csv").write_text("x,class\n0,02\n10,2.50\n")
    report = run_cli_json("predict codes.csv codes.csv --features x -k 1")
    assert [prediction["label"] for prediction in report["predictions"]] == ["02", "2.50"]
