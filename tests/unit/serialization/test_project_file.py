"""Project files: lossless round trips, explicit inferred options, and use from the command line."""

import json
from pathlib import Path

import pytest

from knncore.app.handlers.headline import get_evaluation
from knncore.app.handlers.sharing import save_project
from knncore.app.session import Session
from knncore.datasets.samples import SAMPLES
from knncore.errors import InputError
from knncore.experiment.batch import list_row_predictions, predict_batch
from knncore.serialization import project_file
from knncore.serialization.schema import VERSION
from knncore.utils.compression import compress_to_text
from tests.helpers.cli import run_cli_error, run_cli_json
from tests.helpers.sessions import open_csv
from tests.helpers.sharing_examples import (
    FILES,
    SAMPLE_STATE,
    TEXT_FILES_STATE,
    WORKBOOK_STATE,
    compute_results,
    create_session,
    iter_leaves,
    open_bytes,
)

DEFAULT_STATE = {"settings": {}, "case": {}, "view": "explore", "language": "en"}


def create_file_state(data, second=None):
    session, config = open_csv(data, second)
    return session, DEFAULT_STATE | config


def assert_round_trips(session, state):
    new_session, opened = open_bytes(save_project(session, state))
    assert compute_results(new_session, opened["state"]) == compute_results(session, state)
    return new_session, opened["state"]


@pytest.mark.parametrize("state", [SAMPLE_STATE, TEXT_FILES_STATE, WORKBOOK_STATE])
def test_every_field_and_file_round_trips(state):
    session, restored = assert_round_trips(create_session(), state)
    assert {leaf for leaf in iter_leaves(state) if not leaf[0].endswith(".id")} <= set(iter_leaves(restored))
    for slot in ("source", "second"):
        if file := state.get(slot, {}).get("file"):
            assert session.file_contents[restored[slot]["file"].id] == FILES[file.id]
    assert save_project(session, restored) == save_project(create_session(), state)


def test_project_is_json_with_a_notice_and_explicit_inferred_options():
    document = json.loads(save_project(*create_file_state(FILES["orchard"])))
    assert "contains every row" in document["notice"]
    assert document["state"]["source"] == {
        "reading": {
            "encoding": "gb18030",
            "header": True,
            "separator": ";",
            "decimal": ",",
            "title_rows": 0,
            "subheader_rows": 0,
            "footer_rows": 0,
        },
        "columns": {
            "1": {"role": "ignore"},
            "2": {"role": "feature", "kind": "number", "infer_missing": False},
            "3": {"role": "feature", "kind": "category", "merge_case": False, "infer_missing": False},
            "4": {"role": "label", "task": "classification", "merge_case": False, "infer_missing": False},
        },
    }
    assert document["state"]["settings"] == {
        **{"k": 5, "metric": "euclidean", "p": 2, "weights": "uniform"},
        **{"scale": "zscore", "split": "cv:5", "seed": 0, "grouping": "auto", "positive": ""},
    }


def test_per_column_decimal_separators_round_trip():
    rows = "a;b;c;kind\n" + "".join(
        f"{n},5;{n},25;{n}.{'125' if n else '5'};{'xy'[n % 2]}\n" for n in range(9)
    )
    assert_round_trips(*create_file_state(rows.encode()))


def test_second_file_keeps_the_header_option_from_alignment():
    rows = "size,colour,kind\n" + "big,red,x\nsmall,blue,y\nsmall,red,y\n" * 3
    assert_round_trips(*create_file_state(rows.encode(), b"big,blue\nsmall,red\nsmall,red\n"))


def test_real_files_round_trip(real_data):
    files = [path for path in real_data.iterdir() if path.suffix not in (".zip", ".json")]
    small = [path for path in files if path.stat().st_size < 200_000]
    assert len(small) > 20
    for path in small:
        assert_round_trips(*create_file_state(path.read_bytes()))


def test_incomplete_configuration_can_be_saved():
    session, state = create_file_state(b"a,b\n1,x\n2,y\n")
    state["source"]["columns"] = {"1": {"role": "ignore"}}
    assert open_bytes(save_project(session, state))[1]["state"]["source"]["columns"]["1"] == {
        "role": "ignore"
    }


@pytest.mark.parametrize("sample", ["movies", "penguins"])
def test_sample_opens_in_a_build_without_it(sample, monkeypatch):
    state = {**DEFAULT_STATE, "source": {"sample": sample}}
    saved, expected = save_project(Session(), state), compute_results(Session(), state)
    monkeypatch.delitem(SAMPLES, sample)
    session, opened = open_bytes(saved)
    assert opened["state"]["source"]["file"].name == f"{sample}.csv"
    assert compute_results(session, opened["state"]) == expected


def create_modified_project(path, value):
    document = container = json.loads(save_project(create_session(), TEXT_FILES_STATE))
    *parents, last = path.split(".")
    for parent in parents:
        container = container[parent]
    container[last] = value
    return json.dumps(document).encode()


def get_error_code(data):
    with pytest.raises(InputError) as error:
        open_bytes(data)
    assert str(error.value)
    return error.value.message["code"].removeprefix("share.")


@pytest.mark.parametrize(
    ("path", "value", "code"),
    [
        ("version", VERSION + 1, "project_newer"),
        ("version", 0, "project_damaged"),
        ("version", "1", "project_damaged"),
        ("files", {}, "project_damaged"),
        ("files", ["source"], "project_damaged"),
        ("files.source.name", 5, "project_damaged"),
        ("files.source.data", 5, "project_damaged"),
        ("files.source.data", compress_to_text(b"a,b\n1,x\n")[:-2], "project_damaged"),
        ("state", [], "unknown_field"),
        ("state.settings.kk", 3, "unknown_field"),
        ("state.settings.k", True, "out_of_range"),
        ("state.settings.p", float("nan"), "out_of_range"),
        ("state.source.edits", [{"row": 1}], "bad_value"),
        ("state.source.columns", {"0": {}}, "bad_value"),
        ("state.source.columns", {"9": {"role": "label"}}, "no_such_column"),
    ],
)
def test_invalid_project_reports_the_cause(path, value, code):
    assert get_error_code(create_modified_project(path, value)) == code


def test_truncated_project_is_rejected():
    saved = save_project(create_session(), TEXT_FILES_STATE)
    assert {get_error_code(saved[:end]) for end in range(32, len(saved) - 1, 7)} == {"project_damaged"}


def test_size_limits_apply_to_reading_and_writing(monkeypatch):
    oversized = create_modified_project("files.source.data", compress_to_text(bytes(2**20 + 1)))
    monkeypatch.setattr(project_file, "MAX_BYTES", 2**20)
    assert get_error_code(oversized) == "unpacks_too_large"
    monkeypatch.setattr(project_file, "MAX_BYTES", 500)
    with pytest.raises(InputError, match="could not be opened again"):
        save_project(create_session(), TEXT_FILES_STATE)


@pytest.fixture
def project_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tuned = {**TEXT_FILES_STATE, "settings": {"k": 3, "origin": "tuned"}}
    for name, state in {"files": tuned, "book": WORKBOOK_STATE, "sample": SAMPLE_STATE}.items():
        Path(name).write_bytes(save_project(create_session(), state))
    Path("orchard.csv").write_bytes(FILES["orchard"])


def test_cli_results_match_the_page(project_files):
    for name, state in {"files": TEXT_FILES_STATE, "book": WORKBOOK_STATE, "sample": SAMPLE_STATE}.items():
        assert (
            run_cli_json(f"evaluate {name}")["mistakes"]
            == get_evaluation(create_session(), state)["mistakes"].tolist()
        )
    assert run_cli_json("predict files")["predictions"] == list_row_predictions(
        predict_batch(create_session().get_experiment(TEXT_FILES_STATE))
    )
    assert len(run_cli_json("predict files orchard.csv")["predictions"]) == 24
    assert (
        run_cli_json("predict orchard.csv book")["predictions"]
        == run_cli_json("predict orchard.csv orchard.csv")["predictions"]
    )
    assert "edited points" in run_cli_error("predict orchard.csv files")


def test_cli_options_override_a_project(project_files):
    settings = run_cli_json("evaluate files --metric manhattan --split loo")["settings"]
    assert (settings["k"], settings["metric"], settings["split"]) == (3, "manhattan", "loo")

    def get_roles(options):
        return [column["role"] for column in run_cli_json(f"inspect book {options}")["columns"]]

    assert get_roles("") == ["ignore", "feature", "feature", "label"]
    assert get_roles("--features 重量") == ["ignore", "feature", "ignore", "label"]
    assert get_roles("--label 颜色") == ["ignore", "feature", "label", "feature"]
    assert get_roles("--label 颜色 --features 品种") == ["ignore", "ignore", "label", "feature"]
    assert get_roles("--as-text 颜色") == ["ignore", "feature", "ignore", "label"]
    assert "other columns or rows" in run_cli_error("inspect book --sheet 待测")


def test_row_name_column_round_trips():
    rows = "day,id,size,kind\n" + "".join(
        f"2024-01-{n + 1:02},{n + 500},{n % 7}.5,{'xy'[n % 2]}\n" for n in range(31)
    )
    session, state = create_file_state(rows.encode())
    new_session, restored = assert_round_trips(session, state)
    assert new_session.get_dataset(restored["source"]).name_column.name == "id"
