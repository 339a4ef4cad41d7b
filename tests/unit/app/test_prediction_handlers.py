"""Batch predictions: listing, scoring, and exporting from the command line."""

import csv
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from knncore.app.handlers.data import get_cells
from knncore.app.handlers.headline import get_evaluation
from knncore.app.handlers.predict import export_predictions, list_predictions, summarize_predictions
from tests.helpers.cli import run_cli, run_cli_error, run_cli_json
from tests.helpers.sessions import open_csv, parse_csv

TRAIN_CSV = (
    "id,x,label\n001,0,low\n002,1.5,low\n003,2,low\n004,0.5,\n005,6,high\n006,7,high\n007,8,high\n008,,\n"
)
NEW_CSV = "id,x,label\na,7,high\nb,3.9,high\nc,-5,low\nd,,low\ne,4.2,other\nf,1,\n"


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.csv").write_text(TRAIN_CSV)
    Path("new.csv").write_text(NEW_CSV)


def open_batch():
    return open_csv(TRAIN_CSV, NEW_CSV, k=3, split="test")


@pytest.mark.parametrize(
    ("overrides", "expected_names"),
    [
        ({}, "abcdef"),
        ({"descending": True}, "fedcba"),
        ({"sort": "share"}, "beacfd"),
        ({"sort": "share", "descending": True}, "acfbed"),
        ({"sort": "prediction"}, "abcefd"),
        ({"sort": "flags", "descending": True}, "cdabef"),
        ({"minimum": 66.7, "maximum": 66.7}, "be"),
        ({"label": 0}, "a"),
        ({"label": 1, "flag": "none"}, "bef"),
        ({"flag": "any"}, "cd"),
        ({"flag": "outside"}, "c"),
        ({"flag": "wrong"}, "be"),
        ({"flag": "tie"}, ""),
    ],
)
def test_sorting_and_filtering(overrides, expected_names):
    listing = {"sort": "row", "descending": False} | overrides
    reply = list_predictions(*open_batch(), listing, 1, 4)
    assert reply["total"] == len(expected_names)
    assert "".join(row["name"] for row in reply["rows"]) == expected_names[1:5]
    _, *exported = parse_csv(export_predictions(*open_batch(), "csv", listing)["data"])
    assert "".join(row[0] for row in exported) == expected_names
    assert [row[3] for row in exported] == [
        {"a": "high", "d": ""}.get(name, "low") for name in expected_names
    ]


def test_summary_score_equals_evaluation_on_the_test_file():
    score, evaluation = summarize_predictions(*open_batch())["score"], get_evaluation(*open_batch())
    assert (score["errors"], score["tested"]) == (2, 4)
    assert score == {key: evaluation[key] for key in score}


def test_cell_range_is_clipped_to_the_last_row():
    session, config = open_batch()
    window = get_cells(session, config["source"], 7, 100, [1, 3])
    assert window == {"row": 7, "columns": {"1": ["007", "008"], "3": ["high", ""]}}


def test_predict_command_scores_a_labeled_file():
    assert "2 of 4 are wrong (50.0%)" in run_cli("predict train.csv new.csv -k 3")


def test_export_keeps_every_row_and_predicts_unlabeled_rows():
    Path("out.csv").write_text("an older export")
    report = run_cli_json("predict train.csv -k 3 -o out.csv")
    assert [prediction["row"] for prediction in report["predictions"]] == [4, 8]
    rows = list(csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row[:3] for row in rows] == list(csv.reader(TRAIN_CSV.splitlines()))
    assert {row[0]: row[3:] for row in rows if any(row[3:])} == {
        "id": ["prediction", "vote share", "flags", "share: high", "share: low"],
        "004": ["low", "1.0", "", "0.0", "1.0"],
        "008": ["", "", "blank", "", ""],
    }
    run_cli("predict train.csv new.csv -k 3 -o OUT.XLSX")
    with Path("OUT.XLSX").open("rb") as file:
        saved = (
            CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=False).to_python()
        )
    assert saved[2:4] == [
        ["b", 3.9, "high", "low", 0.6667, "", 0.3333, 0.6667],
        ["c", -5, "low", "low", 1, "outside", 0, 1],
    ]


def read_directory_contents():
    return {path.name: path.is_file() and path.read_text() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("output_path", "expected_message"),
    [
        ("train.csv", "one of the input files"),
        ("directory.csv/../new.csv", "one of the input files"),
        ("alias.csv", "one of the input files"),
        ("directory.csv", "is a folder"),
        ("nowhere/out.csv", "no folder nowhere"),
        ("out.txt", "must end in .csv or .xlsx"),
        ("x" * 300 + ".csv", "can't be written"),
    ],
)
def test_invalid_output_path_changes_no_file(output_path, expected_message):
    Path("directory.csv").mkdir()
    Path("alias.csv").hardlink_to("new.csv")
    before = read_directory_contents()
    assert expected_message in run_cli_error(f"predict train.csv new.csv -o {output_path}")
    assert read_directory_contents() == before


def test_failed_write_preserves_the_existing_file(monkeypatch):
    def write_to_full_disk(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    Path("out.csv").write_text("an older export")
    before = read_directory_contents()
    monkeypatch.setattr(Path, "write_bytes", write_to_full_disk)
    assert "No space left" in run_cli_error("predict train.csv -o out.csv")
    assert read_directory_contents() == before
