"""A user's file starts from one of its rows, predicted from the others."""

from knncore.app.handlers.data import describe_dataset
from knncore.app.handlers.headline import get_prediction
from tests.helpers.sessions import open_csv

# Row 1 is incomplete. Rows 2 and 3 share a group, whose class differs from that of the nearest other row.
VISITS_CSV = "who,x,y,label\np,0.5,,A\nq,1.5,1,B\nq,1.6,1,B\nr,2.5,1,A\ns,9.5,9,B\n"


def predict_example(who_role, case=None, **settings):
    session, config = open_csv(VISITS_CSV, columns={"1": {"role": who_role}}, scale="none", **settings)
    assert describe_dataset(session, config["source"])["case"] == {"2": "1.5", "3": "1"}
    prediction = get_prediction(session, config, case or {})
    return prediction["example"], sorted(neighbor["row"] for neighbor in prediction["neighbors"])


def test_example_row_and_its_group_are_not_its_neighbors():
    example = {"row": 2, "truth": "B"}
    assert predict_example("ignore", k=1) == (example, [3])
    assert predict_example("group", k=3) == (example, [1, 4, 5])


def test_all_rows_train_for_a_typed_case_or_if_k_needs_them():
    assert predict_example("ignore", {"2": "1.5"}, k=1) == (None, [2])
    assert predict_example("ignore", k=5) == (None, [1, 2, 3, 4, 5])
