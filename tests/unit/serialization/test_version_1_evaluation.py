"""A version 1 project keeps its optimistic figure, with a warning and a fix."""

from knncore.app.handlers.headline import get_evaluation
from knncore.experiment.transitions import change_columns, change_settings
from tests.helpers.sharing_examples import open_bytes
from tools.paths import ROOT

# Written by version 1: 24 patients with 4 visits each, a skewed column and a rare class, tuned for balance.
PROJECT = ROOT / "tests" / "fixtures" / "v1" / "tuned-visits.knn.json"


def test_tuned_project_keeps_its_nested_error_until_the_fix_is_applied():
    session, opened = open_bytes(PROJECT.read_bytes())
    state = opened["state"]
    summary = get_evaluation(session, state)
    assert (summary["estimate_type"], summary["mistakes"].tolist()) == ("nested", [7, 22, 24])
    assert (state["settings"]["tuning_scale"], summary["is_fair"]) == ("minmax", False)
    warning = summary["warnings"][0]
    assert warning["message"] == {"code": "related.ignored_column", "values": {"column": "patient_id"}}
    fixed = change_settings(change_columns(state, warning["fix"]["columns"]), warning["fix"]["settings"])
    assert get_evaluation(session, fixed)["errors"] > 15
