"""Changes to a configuration follow the same rules in the page, the command line and the library."""

from copy import deepcopy
from pathlib import Path

import pytest

import knncore.datasets.samples
from knncore.app.handlers.data import change_columns, describe_dataset, reset_columns
from knncore.app.handlers.headline import change_settings
from knncore.app.handlers.sharing import save_project
from knncore.app.session import Session
from knncore.loading import load_sample
from tests.helpers.cli import run_cli_json
from tests.helpers.sessions import open_csv
from tests.helpers.sharing_examples import open_bytes

PENGUINS_CSV = Path(knncore.datasets.samples.__file__).with_name("penguins.csv").read_bytes()
SEX_AS_TARGET = {"7": {"role": "label"}}
MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def create_state(source, **fields):
    return {"source": source, "settings": {}, "case": {}, "view": "explore", "language": "en"} | fields


def get_roles(summary):
    return {column["name"]: column["role"] for column in summary["columns"]}


def get_roles_after_change(session, state):
    return get_roles(describe_dataset(session, change_columns(session, state, SEX_AS_TARGET)["source"]))


def test_former_target_of_a_sample_becomes_a_feature_in_every_interface(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    features = ["species", "island", *MEASUREMENTS]
    expected = dict.fromkeys(features, "feature") | {"sex": "label", "year": "ignore"}
    state = create_state({"sample": "penguins"})
    Path("project").write_bytes(project := save_project(Session(), state))
    project_session, opened = open_bytes(project)

    assert get_roles_after_change(Session(), state) == expected
    assert get_roles_after_change(project_session, opened["state"]) == expected
    assert get_roles(run_cli_json("inspect project --label sex")) == expected
    loaded = load_sample("penguins", columns=SEX_AS_TARGET)
    assert (loaded.label_name, loaded.feature_names) == ("sex", features)


def test_former_target_of_a_file_becomes_a_feature_in_a_table_and_in_its_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session, config = open_csv(PENGUINS_CSV)
    state = create_state(config["source"])
    assert get_roles(describe_dataset(session, state["source"]))["species"] == "label"
    Path("penguins.csv").write_bytes(PENGUINS_CSV)
    Path("project").write_bytes(save_project(session, state))

    roles = get_roles_after_change(session, state)
    assert (roles["species"], roles["sex"]) == ("feature", "label")
    assert get_roles(run_cli_json("inspect penguins.csv --label sex")) == roles
    assert get_roles(run_cli_json("inspect project --label sex")) == roles


@pytest.mark.parametrize(
    ("change", "cleared", "expected"),
    [
        ({"k": 4}, [], {"k": 4, "origin": "edited"}),
        ({}, ["k"], {"origin": "edited"}),
        ({"k": 3}, [], {"k": 3, "origin": "tuned"}),
        ({}, ["scale"], {"k": 3, "origin": "tuned"}),
        ({"split": "loo", "seed": 1}, [], {"k": 3, "split": "loo", "seed": 1, "origin": "tuned"}),
    ],
)
def test_tuned_settings_count_as_edited_only_if_a_model_parameter_changes(change, cleared, expected):
    state = create_state({"sample": "iris"}, settings={"k": 3, "origin": "tuned"})
    assert change_settings(Session(), state, change, cleared) == state | {"settings": expected}
    assert state["settings"] == {"k": 3, "origin": "tuned"}


def test_changing_the_target_drops_edits_and_focus_without_mutating_the_state():
    source = {"sample": "penguins", "edits": [{"action": "relabel", "row": 1, "label": "Gentoo"}]}
    state = create_state(source, settings={"origin": "tuned"}, focus={"kind": "tested", "row": 1})
    original = deepcopy(state)
    changed = change_columns(Session(), state, SEX_AS_TARGET)
    assert changed == create_state(
        {"sample": "penguins", "columns": SEX_AS_TARGET}, settings={"origin": "edited"}
    )
    assert state == original
    assert reset_columns(Session(), changed)["source"] == {"sample": "penguins"}


def test_changing_a_column_kind_drops_its_query_value_and_the_axes():
    state = create_state({"sample": "penguins"}, case={"3": "40", "4": "18"}, axes=[3, 5])
    changed = change_columns(Session(), state, {"3": {"kind": "category"}})
    assert changed["case"] == {"4": "18"}
    assert "axes" not in changed
