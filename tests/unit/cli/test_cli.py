import io
import subprocess
import sys

import pytest

from knncore import progress
from knncore.cli import output
from tests.helpers.cli import run_cli, run_cli_error, run_cli_json
from tools.paths import ROOT

MOVIES = "fights,kisses,genre\n3,104,Romance\n2,100,Romance\n1,81,Romance\n"
MOVIES += "101,10,Action\n99,5,Action\n98,2,Action\n"


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "movies.csv").write_text(MOVIES)
    (tmp_path / "new.csv").write_text("Kisses,fights,genre\n90,18,Romance\n3,90,Romance\n")


def test_inspect_json():
    report = run_cli_json("inspect movies.csv")
    assert (report["rows"], report["header"], report["classes"]) == (6, True, {"Action": 3, "Romance": 3})
    assert [
        (column["name"], column["kind"], column["role"], column["mean"]) for column in report["columns"]
    ] == [
        ("fights", "number", "feature", pytest.approx(304 / 6)),
        ("kisses", "number", "feature", pytest.approx(302 / 6)),
        ("genre", "category", "label", None),
    ]


@pytest.mark.parametrize(
    ("options", "roles"),
    [
        ("--features kisses", ["ignore", "feature", "label"]),
        ("--label 1 --features genre", ["label", "ignore", "feature"]),
        ("--label FIGHTS", ["label", "feature", "feature"]),
    ],
)
def test_options_override_inferred_roles(options, roles):
    assert [column["role"] for column in run_cli_json(f"inspect movies.csv {options}")["columns"]] == roles


def test_evaluate_json():
    result = run_cli_json("evaluate movies.csv -k 5 --split loo")
    assert (result["tested"], result["error_rate"], result["mistakes"]) == (6, 1, [1, 2, 3, 4, 5, 6])
    assert all(set(note) == {"code", "values", "text"} for note in result["notes"])
    assert "scores.outvoted" in [note["code"] for note in result["notes"]]
    assert run_cli_json("evaluate movies.csv -k 3 --test new.csv")["mistakes"] == [2]


def test_predict_json():
    first, second = run_cli_json("predict movies.csv new.csv -k 5 --scale none")["predictions"]
    assert first == {"row": 1, "label": "Romance", "shares": {"Action": 0.4, "Romance": 0.6}, "flags": []}
    assert second["label"] == "Action"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("inspect movies.csv", "6 rows, under a header."),
        ("evaluate movies.csv -k 3 --split loo", "0 of 6 wrong"),
        ("evaluate movies.csv -k 3 --split loo --lang zh-Hant", "6 列中錯 0 列"),
        ("predict movies.csv new.csv -k 3", "Romance     100.0%"),
    ],
)
def test_text_output(command, expected):
    assert expected in run_cli(command)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("inspect absent.csv", "Can't open absent.csv"),
        ("inspect .", "several files that could be the table: movies.csv, new.csv"),
        ("inspect movies.csv --footer-rows 9", "No rows are left"),
        ("inspect movies.csv --label rating", "no column “rating”"),
        (
            "inspect movies.csv --label genre --features genre",
            "genre is the label, so it can't be a feature too. Take it out of --features.",
        ),
        (
            "predict movies.csv new.csv -k 7",
            "k = 7 needs 7 training samples, but the data has only 6 samples.",
        ),
        ("predict movies.csv new.csv -k 7", "The largest k that fits is 6."),
        ("predict movies.csv new.csv -k 0", "k must be a whole number of at least 1, but it is 0."),
        ("evaluate movies.csv --split thirds", "“thirds” is not a split"),
        ("inspect movies.csv --label rating --lang zh-Hans", "没有“rating”这一列"),
    ],
)
def test_invalid_input_exits_with_status_2_and_names_the_cause(command, expected):
    assert expected in run_cli_error(command)


def test_control_characters_in_data_are_not_printed(tmp_path):
    (tmp_path / "escapes.csv").write_text(MOVIES.replace("Action", "Act\x1b[2Jion"))
    assert "Act [2Jion" in run_cli("inspect escapes.csv")


def test_package_runs_as_a_module():
    process = subprocess.run(
        [sys.executable, "-m", "knncore", "inspect", "absent"], cwd=ROOT, capture_output=True
    )
    assert process.returncode == 2
    assert process.stderr.startswith(b"knncore: Can't open absent")


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_bar_is_drawn_only_on_a_terminal(monkeypatch, is_terminal):
    monkeypatch.setattr(output, "_BAR_DELAY_SECONDS", 0)
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    with output.show_progress_bar(stream), progress.track_range(0.5, 1):
        pass
    assert ("50%" in stream.getvalue()) == is_terminal


def test_p_requires_the_minkowski_metric():
    assert run_cli_json("evaluate movies.csv --split loo -k 1 --metric minkowski -p 1")["settings"]["p"] == 1
    assert "--metric minkowski" in run_cli_error("evaluate movies.csv -p 1")


COMMON_KEYS = "label task notes warnings"
ERROR_RATE_KEYS = "tested errors error_rate accuracy interval baseline baseline_label"
SETTINGS_KEYS = "k metric p weights scale feature_weights split seed grouping positive threshold"
TUNING_KEYS = "settings errors error_rate interval balanced_error auc"
JSON_KEYS = {
    "inspect movies.csv": {
        "": "label task target_status target_candidates rows header reading sheets classes columns notes",
        "reading": "encoding separator header decimal title_rows subheader_rows footer_rows",
        "columns": "number name kind role missing mean low high values distinct "
        "case_varies merge_case reason kind_reason histogram bars",
    },
    "evaluate movies.csv -k 1 --split loo": {
        "": f"{ERROR_RATE_KEYS} {COMMON_KEYS} split auc classes confusion mistakes standing settings",
        "classes": "label support precision recall f1",
        "settings": SETTINGS_KEYS,
    },
    "predict movies.csv new.csv -k 1": {
        "": f"{COMMON_KEYS} predictions score settings",
        "predictions": "row label shares flags",
        "score": ERROR_RATE_KEYS,
        "settings": SETTINGS_KEYS,
    },
    "tune movies.csv --split loo": {
        "": f"{TUNING_KEYS} {COMMON_KEYS} split tested goal verdict default",
        "default": TUNING_KEYS,
        "settings": SETTINGS_KEYS,
    },
}


@pytest.mark.parametrize("command", JSON_KEYS)
def test_json_keys_are_stable(command):
    report = run_cli_json(command)
    for field, expected in JSON_KEYS[command].items():
        value = report[field] if field else report
        assert set(value[0] if isinstance(value, list) else value) == set(expected.split()), field
