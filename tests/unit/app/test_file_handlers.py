"""Which text opens as a table, and what closing a file releases."""

import gc
import weakref

import pytest

from knncore.app.handlers.data import describe_dataset
from knncore.app.handlers.files import check_usable, remove_file
from knncore.app.handlers.headline import get_evaluation
from knncore.app.session import Session
from tests.helpers.sessions import catch_input_error, format_csv, open_csv


@pytest.mark.parametrize(
    "text",
    [
        "Dear team, please find the data attached.\nKind regards, Anna\n",
        "The quick brown fox jumps.\nThe lazy old dog sleeps.\n",
        "We met 3 people on Monday.\nThey had 12 dogs at home.\n",
        "今天天气很好，我们去公园。\n明天下雨，我们在家。\n",
        "height\n1\n2\n3\n",
    ],
)
def test_text_without_feature_and_target_is_rejected(text):
    session, config = open_csv(text)
    assert catch_input_error(check_usable, session, config["source"]).message["code"] == "page.no_table"


@pytest.mark.parametrize(
    "text", ["x,kind\n1.5,A\n2,B\n", "1.5,A\n2,B\n", "sky,play\nsun,yes\nsun,yes\nrain,no\n", "1,2\n3,4.5\n"]
)
def test_tiny_tables_are_accepted(text):
    session, config = open_csv(text)
    assert check_usable(session, config["source"]) is None


def test_removing_file_releases_everything_computed_from_it():
    session, config = open_csv(format_csv("x,kind", [(n + 0.5, "AB"[n // 10]) for n in range(20)]))
    get_evaluation(session, config)
    dataset = session.get_dataset(config["source"])
    references = [weakref.ref(each) for each in (dataset, dataset.table, config["source"]["file"])]
    del dataset, config
    remove_file(session, "a.csv")
    gc.collect()
    assert [reference() for reference in references] == [None] * 3
    assert session.file_contents == {}


def test_plain_numbers_switch_remains_when_it_turns_a_column_into_text():
    session = Session()
    cells = [f"{850 + index} g" if index % 2 else f"{index + 1}.2 kg" for index in range(20)]
    session.file_contents["a"] = "".join(
        ["mass,label\n", *(f"{cell},{cell[-2:] == 'kg'}\n" for cell in cells)]
    ).encode()
    source = {"file": session.get_file("a", "a.csv")}
    [converted, _] = describe_dataset(session, source)["columns"]
    assert (converted["kind"], converted["switches"]) == ("number", {"plain_numbers": False})
    [plain, _] = describe_dataset(session, {**source, "columns": {"1": {"plain_numbers": True}}})["columns"]
    assert (plain["kind"], plain["switches"]) == ("text", {"plain_numbers": True})
