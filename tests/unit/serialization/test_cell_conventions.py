"""Markers, units and orders in links and projects."""

import json

import numpy as np
import pytest

from knncore.app.handlers.data import change_columns, change_reading
from knncore.app.handlers.sharing import create_share_link, get_url_fragment
from knncore.serialization.project_file import write_project
from tests.helpers.sessions import open_csv
from tests.helpers.sharing_examples import open_bytes, open_link
from tools.paths import ROOT

DIRECTORY = ROOT / "tests" / "fixtures" / "v1"
VERSION_1_PROJECT = (DIRECTORY / "cells.knn.json").read_bytes()
EXPECTED = json.loads((DIRECTORY / "cells-expected.json").read_text(encoding="utf-8"))


def open_with_defaults():
    """The fixture's table as a newly opened file."""
    session, config = open_csv(open_bytes(VERSION_1_PROJECT)[1]["files"][0]["data"])
    return session, {"state": {**config, "case": {}, "view": "data", "language": "en"}}


def set_table_markers(session, state, missing):
    return change_reading(session, state, state["source"].get("reading", {}) | {"missing": missing})


def reopen(session, state, medium):
    if medium == "project":
        return open_bytes(write_project(state, session.get_experiment(state)))
    session, reply = open_link(create_share_link(session, state, "", include_data=True)["url"])
    return session, reply["opened"]


@pytest.mark.parametrize("medium", ["project", "link"])
def test_version_1_keeps_its_cell_reading(medium):
    if medium == "project":
        session, opened = open_bytes(VERSION_1_PROJECT)
    else:
        session, reply = open_link(EXPECTED["link"])
        opened = reply["opened"]
    for session, opened in ((session, opened), reopen(session, opened["state"], medium)):  # noqa: B020
        experiment = session.get_experiment(opened["state"])
        np.testing.assert_array_equal(experiment.dataset.X, np.array(EXPECTED["X"], dtype=float))
        np.testing.assert_array_equal(experiment.aligned.X, np.array(EXPECTED["second"], dtype=float))
        assert experiment.dataset.y.tolist() == EXPECTED["y"]
        assert experiment.dataset.classes == EXPECTED["classes"] == [".", "fail", "pass"]


@pytest.mark.parametrize("medium", ["project", "link"])
def test_version_1_keeps_the_formats_inferred_from_a_whole_second_file(medium):
    session, opened = open_bytes((DIRECTORY / "second-formats.knn.json").read_bytes())
    expected = [[7, 0.62, 50, 1250], [9, 0.3, 25, 2250.5], [11, 0.05, 75, 3]]
    assert session.get_experiment(opened["state"]).aligned.X.tolist() == expected
    session, opened = reopen(session, opened["state"], medium)
    assert session.get_experiment(opened["state"]).aligned.X.tolist() == expected


@pytest.mark.parametrize("medium", ["project", "link"])
def test_inferred_and_chosen_conventions_are_stored(medium):
    session, opened = open_with_defaults()
    order = ["high", "a;b:c,d&e", "medium", "low"]
    state = change_columns(session, opened["state"], {"6": {"kind": "ordinal", "order": order}})
    state = set_table_markers(session, state, ["23"])
    expected = session.get_dataset(state["source"])
    assert (expected.classes, expected.columns[0].missing) == (["fail", "pass"], 5)
    session, reopened = reopen(session, state, medium)
    columns = reopened["state"]["source"]["columns"]
    assert (columns["1"]["missing"], columns["5"]["not_missing"]) == (["23", "999"], ["NA"])
    assert (columns["4"]["empty_as_zero"], columns["6"]["order"]) == (True, order)
    np.testing.assert_array_equal(session.get_dataset(reopened["state"]["source"]).X, expected.X)
    cleared = set_table_markers(session, reopened["state"], [])
    assert session.get_dataset(cleared["source"]).columns[0].missing == 4


def test_link_without_data_quotes_no_cells():
    session, opened = open_with_defaults()
    state = change_columns(session, opened["state"], {"6": {"kind": "ordinal", "order": ["high", "low"]}})
    state = change_columns(session, state, {"5": {"missing": ["EU", "0"]}})
    fragment = get_url_fragment(session, set_table_markers(session, state, ["not_sure"]))
    assert "columns=6:ordinal,5:missing;0&" in fragment
    assert "without=file,values&" in fragment
    assert "not_sure" not in fragment
