"""The task, cuts, group and image shape in links and projects."""

import json

import numpy as np
import pytest
from sklearn.datasets import load_digits

from knncore.app.handlers.data import change_columns
from knncore.app.handlers.sharing import create_share_link
from knncore.serialization.project_file import write_project
from tests.helpers.sessions import open_csv
from tests.helpers.sharing_examples import open_bytes, open_link

VISITS = "patient_id,x,weight\n" + "".join(
    f"{row // 4},{row * 0.37 % 5:.2f},{row * 21 % 120}\n" for row in range(40)
)


def open_state(text):
    session, config = open_csv(text.encode())
    return session, {**config, "case": {}, "view": "data", "language": "en"}


@pytest.mark.parametrize(
    ("override", "classes"),
    [
        ({}, []),
        ({"cuts": "median"}, ["≤ 58.5", "> 58.5"]),
        ({"cuts": [-1.5, 9]}, ["≤ -1.5", "-1.5 – 9", "> 9"]),
    ],
)
def test_link_keeps_the_task_and_the_group(override, classes):
    session, state = open_state(VISITS)
    state = change_columns(session, state, {"3": override})
    session, reply = open_link(create_share_link(session, state, "", include_data=True)["url"])
    source = reply["opened"]["state"]["source"]
    assert source["columns"]["1"]["role"] == "group"
    assert source["columns"]["3"]["task"] == ("classification" if classes else "regression")
    assert session.get_dataset(source).classes == classes


def test_version_1_has_classes_and_no_group():
    session, state = open_state(VISITS)
    document = json.loads(write_project(state, session.get_experiment(state)))
    columns = {"1": {"role": "ignore"}, "2": {"role": "feature", "kind": "number"}, "3": {"role": "label"}}
    document |= {"version": 1, "state": {"source": {"columns": columns}}}
    session, opened = open_bytes(json.dumps(document).encode())
    dataset = session.get_dataset(opened["state"]["source"])
    assert (len(dataset.classes), dataset.groups, dataset.group_candidate.name) == (40, None, "patient_id")


def test_project_stores_the_inferred_image_shape():
    rows = np.column_stack(load_digits(return_X_y=True))[:40].astype(int).tolist()
    session, state = open_state("".join(",".join(map(str, row)) + "\n" for row in rows))
    session, opened = open_bytes(write_project(state, session.get_experiment(state)))
    assert opened["state"]["source"]["reading"]["image_shape"] == "8x8"
    assert session.get_dataset(opened["state"]["source"]).image_shape == (8, 8)
