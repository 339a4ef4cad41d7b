from dataclasses import replace

import numpy as np
import pytest

from knncore.datasets import align_columns, build_dataset, encode_case, find_column
from knncore.datasets.edits import apply_edits
from knncore.errors import InputError
from knncore.io import read_text

TRAIN = "height,colour,label\n1.5,red,A\n2.5,blue,B\n3.5,red,A\n4.5,blue,B\n"


@pytest.fixture
def dataset():
    return build_dataset(read_text(TRAIN, {}), {})


def align_text(dataset, text):
    return align_columns(dataset, read_text(text, {}))


def test_columns_match_by_name_in_any_order_or_case(dataset):
    aligned = align_text(dataset, "extra,COLOUR,Height\n9,Red,7\n9,green,NA\n")
    np.testing.assert_array_equal(aligned.X, [[7, 1], [np.nan, 2]])
    assert aligned.y is None
    assert aligned.notes == [
        {"code": "dataset.unseen_values", "values": {"column": "colour", "values": ["green"]}}
    ]


def test_spacing_in_a_name_does_not_matter():
    training = build_dataset(read_text("Sepal.Length,SibSp,label\n1,2,x\n3,4,y\n", {}), {})
    assert align_text(training, "sib_sp,sepal length\n6,5\n").X.tolist() == [[5, 6]]


def test_a_missing_column_is_named(dataset):
    with pytest.raises(InputError, match="lacks the column colour"):
        align_text(dataset, "height,age\n1,2\n")


@pytest.mark.parametrize(("text", "y"), [("7,red\n8,blue\n", None), ("7,red,B\n8,blue,A\n", [1, 0])])
def test_a_file_without_a_header_matches_by_position(dataset, text, y):
    aligned = align_text(dataset, text)
    assert aligned.X.tolist() == [[7, 1], [8, 0]]
    assert (aligned.y if y is None else aligned.y.tolist()) == y


def test_the_wrong_number_of_unnamed_columns_is_refused(dataset):
    with pytest.raises(InputError, match="it has 4 where 2 are needed"):
        align_text(dataset, "1,2,3,4\n5,6,7,8\n")


def test_a_label_that_training_never_saw_is_named(dataset):
    aligned = align_text(dataset, "height,colour,label\n1,red,B\n2,red,C\n3,red,\n")
    assert (aligned.y.tolist(), aligned.classes) == ([1, 2, -1], ["A", "B", "C"])
    assert aligned.notes[0]["values"] == {"labels": ["C"]}


def test_a_typed_case(dataset):
    assert encode_case(dataset, {1: " 2e1", 2: "RED"}).tolist() == [[20, 1]]
    np.testing.assert_array_equal(encode_case(dataset, {2: "green"}), [[np.nan, 2]])
    with pytest.raises(InputError, match=r"tall.*height"):
        encode_case(dataset, {1: "tall"})


def test_a_name_comes_before_a_number():
    table = read_text("x,1,Label\n1,2,A\n", {"header": True})
    assert [find_column(table, expected) for expected in ("1", "3", "label")] == [2, 3, 3]
    with pytest.raises(InputError, match="x, 1, Label"):
        find_column(table, "4")


def test_invalid_cells_and_mostly_missing_columns_are_reported(dataset):
    aligned = align_text(dataset, "height,colour\n1,\n2,\ntall,red\n")
    assert [(note["code"], note["values"]["column"]) for note in aligned.notes] == [
        ("dataset.mostly_blank", "colour"),
        ("dataset.strays", "height"),
    ]


def test_duplicate_names_match_exactly_and_then_in_order():
    training = build_dataset(read_text("a,A,b,b,label\n1,2,3,4,x\n5,6,7,8,y\n", {}), {})
    assert align_text(training, "B,A,a,B\n3,2,1,4\n").X.tolist() == [[1, 2, 3, 4]]


def test_training_data_corrects_a_misdetected_header():
    words = build_dataset(read_text("sky,air,label\nsun,hot,x\nrain,cold,y\nsun,cold,x\n", {}), {})
    assert align_text(words, "sun,hot\nrain,cold\n").X.tolist() == [[1, 1], [0, 0]]
    numbered = build_dataset(read_text("10,20,label\n1,2,x\n3,4,y\n", {}), {})
    assert align_text(numbered, "20,10\n6,5\n").X.tolist() == [[5, 6]]


def test_each_file_has_its_own_decimal_mark(dataset):
    assert align_text(dataset, "height;colour\n1,5;red\n1,250;red\n").X[:, 0].tolist() == [1.5, 1.25]
    commas = build_dataset(read_text("x;label\n1,5;A\n2,5;B\n", {}), {})
    assert [encode_case(commas, {1: text})[0, 0] for text in ("1,250", "1.250")] == [1.25, 1.25]


def get_alignment_notes(second):
    training = read_text("rate,n,label\n0%,1,lo\n12%,2,lo\n60%,1,hi\n66%,900,hi\n", {})
    return align_columns(build_dataset(training, {}), read_text(second, {})).notes


@pytest.mark.parametrize(
    ("row", "columns"),
    [("1,0.62", ["n"]), ("6200,1", ["rate"]), ("62,1", []), ("0,2", []), ("90%,1000", [])],
)
def test_a_column_in_another_unit_is_named(row, columns):
    notes = get_alignment_notes(f"rate,n\n{row}\n")
    assert [(note["code"], note["values"]["column"]) for note in notes] == [
        ("dataset.other_unit", column) for column in columns
    ]


@pytest.mark.parametrize(
    ("trained", "new", "expected"),
    [
        ("5% 12% 60% 66%", "0.62 0.03", [62, 3]),
        ("5% 12% 60% 66%", "62 3", [62, 3]),
        ("5% 12% 60% 66%", "0.5% 0.7%", [0.5, 0.7]),
        ("0.05 0.12 0.6 0.66", "62% 3%", [0.62, 0.03]),
        ("5 12 60 66", "62% 3%", [62, 3]),
        ("0.2 0.5 0.9 1.4", "0.7% 1.1%", [0.7, 1.1]),
    ],
)
def test_percent_signs_in_one_file_meet_fractions_or_points_in_the_other(trained, new, expected):
    rows = "".join(f"{rate},{label}\n" for rate, label in zip(trained.split(), "AABB", strict=True))
    second = "rate,note\n" + "".join(f"{rate},x\n" for rate in new.split())
    aligned = align_text(build_dataset(read_text(f"rate,label\n{rows}", {}), {}), second)
    np.testing.assert_allclose(aligned.X[:, 0], expected)
    is_converted = float(new.split()[0].rstrip("%")) != expected[0]
    assert [note["code"] for note in aligned.notes] == ["dataset.percent_as_fraction"] * is_converted


def test_duplicate_name_note_gives_the_matched_column():
    assert get_alignment_notes("n,Rate,rate\n1,11,62\n") == [
        {"code": "dataset.namesakes", "values": {"column": "rate", "number": 3}}
    ]


def test_a_file_that_shares_no_column_has_its_own_quoted():
    with pytest.raises(InputError) as error:
        get_alignment_notes("¦åÀ£,¦å¿}\n1,2\n3,4\n")
    assert error.value.message["values"] == {"found": ["¦åÀ£", "¦å¿}"], "columns": ["rate", "n"]}


def test_encoding_does_not_use_the_training_table(dataset):
    dataset = replace(dataset, table=None)
    edited = apply_edits(dataset, [{"action": "add", "values": {"1": "7", "2": "Red"}, "label": "B"}])
    assert edited.X[-1:].tolist() == [[7, 1]]
    assert encode_case(dataset, {1: "7", 2: "Red"}).tolist() == [[7, 1]]
    assert align_text(dataset, "colour,height\nRed,7\n").X.tolist() == [[7, 1]]
