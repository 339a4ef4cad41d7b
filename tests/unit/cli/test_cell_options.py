from pathlib import Path

import pytest

from knncore.loading import load_file
from tests.helpers.cli import run_cli, run_cli_error, run_cli_json

HEADER = "age,insulin,band,region,visit,dose,label"
ROWS = [
    f"{20 + 2 * row if row > 1 else 999},{80 + 7 * row if row % 5 else 0},{['<18', '18-24', '65+'][row % 3]},"
    f"{['EU', 'NA', 'AS'][row % 3]},0{1 + row % 9}/02/1970,{row or '<1'}.5,{['yes', 'no'][row % 2]}"
    for row in range(30)
]


@pytest.fixture(autouse=True)
def training_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("\n".join([HEADER, *ROWS]))


def inspect_column(name, options=""):
    return next(
        column for column in run_cli_json(f"inspect a.csv {options}")["columns"] if column["name"] == name
    )


@pytest.mark.parametrize(
    ("options", "name", "expected"),
    [
        ("", "age", {"missing": 2}),
        ("--not-missing 999", "age", {"missing": 0}),
        ("--missing -9,24,26", "age", {"missing": 4}),
        ("--missing insulin=0", "insulin", {"missing": 6}),
        ("--missing insulin=24", "age", {"missing": 2}),
        ("--missing NA", "region", {"missing": 10}),
        ("", "band", {"kind": "ordinal", "order": ["<18", "18-24", "65+"]}),
        ("--as-ordinal band=65+<<18<18-24", "band", {"order": ["65+", "<18", "18-24"]}),
        ("--as-ordinal band=<18<65+", "band", {"order": ["<18", "65+"], "missing": 10}),
        ("--as-ordinal region,band", "region", {"order": ["AS", "EU", "NA"]}),
        ("--as-category band", "band", {"kind": "category"}),
        ("--as-number visit --day-first visit", "visit", {"role": "feature", "low": 31, "high": 39}),
        ("--plain-numbers dose", "dose", {"missing": 1}),
    ],
)
def test_column_options(options, name, expected):
    column = inspect_column(name, options)
    assert {key: column[key] for key in expected} == expected


def test_unknown_column_prefix_is_refused():
    assert "no column “insuline”" in run_cli_error("inspect a.csv --missing insuline=0")


def test_export_summary_reports_a_column_outside_the_training_range():
    Path("b.csv").write_text("\n".join([HEADER, *[f"{200 + row},90,65+,EU,,3.5," for row in range(6)]]))
    assert "6 of the new file's 6 values of age lie outside" in run_cli("predict a.csv b.csv -o out.csv")


def test_load_file_takes_the_same_options():
    data = load_file("a.csv", reading={"missing": ["0"]}, columns={"3": {"order": ["65+", "18-24", "<18"]}})
    assert data.categorical == [3]
    assert data.encode([30, 90, "<18", "NA", "<2"]).tolist() == [[30, 90, 2, 2, 2]]
    assert sum(value != value for value in data.X[:, 1]) == 6
