"""Row edits (add, move, relabel, remove) applied to a source."""

import numpy as np
import pytest

from knncore.app.handlers.headline import get_prediction
from knncore.app.session import Session
from knncore.errors import InputError
from knncore.experiment.query import get_default_case
from tests.helpers.sessions import store_file

ADD_EDIT = {"action": "add", "values": {"2": "18", "3": "88"}, "label": "Action"}


def create_movie_source(*edits):
    return {"sample": "movies", "edits": list(edits)}


def test_edits_apply_in_order_and_preserve_row_numbers():
    source = create_movie_source(
        {"action": "remove", "row": 2},
        ADD_EDIT,
        {"action": "move", "row": 7, "values": {"3": "89"}},
        {"action": "relabel", "row": 3, "label": "action"},
    )
    session = Session()
    prediction = get_prediction(session, {"source": source, "settings": {}}, {})
    assert [(n["row"], n["name"], round(n["distance"], 2)) for n in prediction["neighbors"]] == [
        (7, "(added)", 1.0),
        (3, "Beautiful Woman", 19.24),
        (1, "California Man", 20.52),
    ]
    dataset = session.get_dataset(source)
    assert dataset.classes[prediction["label"]] == "Action"
    assert not (dataset.y == -1).any()
    assert dataset.get_cell_texts(3, np.array([6, 0])) == ["89", "104"]
    assert dataset.get_cell_texts(4, np.array([2, 6, 0])) == ["Action", "Action", "Romance"]


def test_edits_neither_reread_nor_mutate_the_table():
    session = Session()
    unedited = session.get_dataset(create_movie_source())
    assert session.get_dataset(create_movie_source({"action": "move", "row": 1, "values": {"2": "50"}})).X[
        0
    ].tolist() == [50, 104]
    assert session.get_dataset({"sample": "movies"}) is unedited
    assert unedited.X[0].tolist() == [3, 104]


def test_new_categories_get_distinct_codes_and_do_not_change_the_default_query():
    session = Session()
    source = {
        "file": store_file(
            session, "f.csv", b"x,colour,label\n1.5,red,A\n1,red,A\n3,blue,B\n7,blue,B\n7,red,B\n"
        )
    }
    edits = [
        {"action": "add", "values": {"1": "9", "2": color}, "label": "A"}
        for color in ("pink", "teal", "pink")
    ]
    dataset = session.get_dataset({**source, "edits": edits})
    assert dataset.X[5:, 1].tolist() == [2, 3, 2]
    assert get_default_case(dataset) == {"1": "1.5", "2": "red"}


def test_edit_remains_valid_when_its_column_is_ignored():
    dataset = Session().get_dataset({**create_movie_source(ADD_EDIT), "columns": {"2": {"role": "ignore"}}})
    assert dataset.X_labeled[-1].tolist() == [88]


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        ({"action": "remove", "row": 1}, "no_row"),
        ({"action": "remove", "row": 7}, "no_row"),
        ({"action": "move", "row": -1}, "no_row"),
        ({"action": "relabel", "label": "Action"}, "no_row"),
        ({"action": "relabel", "row": 2, "label": "Horror"}, "no_class"),
        ({"action": "add", "values": {"2": "1"}}, "no_class"),
        ({**ADD_EDIT, "values": {"9": "1"}}, "no_column"),
        ({**ADD_EDIT, "values": {"4": "1"}}, "no_column"),
        ({**ADD_EDIT, "values": {"2": "many"}}, "bad_value"),
    ],
)
def test_invalid_edit_is_rejected_with_its_index(edit, code):
    with pytest.raises(InputError) as error:
        Session().get_dataset(create_movie_source({"action": "remove", "row": 1}, edit, ADD_EDIT))
    assert error.value.message["code"] == f"plot.edit_{code}"
    assert error.value.message["values"]["edit"] == 2
