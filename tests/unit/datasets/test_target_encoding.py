import numpy as np
import pytest

from knncore.datasets import align_columns, build_dataset
from knncore.datasets.dataset import UNLABELED
from knncore.datasets.edits import apply_edits
from knncore.errors import InputError
from tests.helpers.datasets import create_table


def build_with_target(cells, override=None, heading="amount"):
    table = create_table({"x": [index * 0.37 % 5 for index in range(len(cells))], heading: cells})
    return build_dataset(table, {"2": {"role": "label", **(override or {})}})


@pytest.mark.parametrize(
    ("heading", "cells", "task"),
    [
        ("amount", [*range(20)] * 3, "classification"),
        ("amount", [*range(21)] * 3, "regression"),
        ("target", [*range(21)] * 3, "regression"),
        ("class", [*range(40)] * 3, "classification"),
        ("Digit", [*range(40)] * 3, "classification"),
        ("类别", [*range(40)] * 3, "classification"),
        ("label", [index / 4 for index in range(40)], "regression"),
        ("amount", [0.5, 1.5, 2.25, 4], "regression"),
        ("amount", [0.5, 1.5, 2.5] * 10, "classification"),
        ("amount", [f"w{index}" for index in range(30)] * 3, "classification"),
    ],
)
def test_task_is_inferred(heading, cells, task):
    assert build_with_target(cells, heading=heading).task == task


def test_task_can_be_switched():
    regression = build_with_target([3, 5, "", 3], {"task": "regression"})
    assert (regression.classes, regression.y.tolist()) == ([], [0, 0, UNLABELED, 0])
    assert regression.y_labeled.tolist() == [3.0, 5.0, 3.0]
    assert len(build_with_target([0.5, 1.5, 2.25], {"task": "classification"}).classes) == 3


@pytest.mark.parametrize("override", [{"task": "regression"}, {"cuts": "median"}])
@pytest.mark.parametrize("role", [{}, {"role": "label"}])
def test_words_are_refused_as_numbers(override, role):
    table = create_table({"x": [1.5, 2.5, 3.5, 4.5], "label": ["a", "b", "a", "7"]})
    with pytest.raises(InputError) as error:
        build_dataset(table, {"2": override | role})
    assert error.value.message["code"] == "target.not_numeric"


@pytest.mark.parametrize(
    ("cells", "cuts", "classes", "y"),
    [
        ([1, 2, 5, "", 9], "median", ["≤ 3.5", "> 3.5"], [0, 0, 1, UNLABELED, 1]),
        ([1, 2, 9], "median", ["≤ 2", "> 2"], [0, 0, 1]),
        ([1, 2, 5, 5, 5], "median", ["≤ 2", "> 2"], [0, 0, 1, 1, 1]),
        ([1, 2, 5, 5.5], [5, 1], ["≤ 1", "1 – 5", "> 5"], [0, 1, 1, 2]),
    ],
)
def test_cuts_make_classes(cells, cuts, classes, y):
    dataset = build_with_target(cells, {"cuts": cuts, "task": "regression"})
    assert (dataset.task, dataset.classes, dataset.y.tolist()) == ("classification", classes, y)


def test_second_file_is_encoded_like_the_training_target():
    cells, second = (
        ["1 kg", "2.5 kg", "9 kg", "7 kg"],
        create_table({"x": [1, 2, 3], "amount": ["500 g", "", "80 kg"]}),
    )
    aligned = align_columns(build_with_target(cells), second)
    np.testing.assert_array_equal(aligned.target_values, [0.5, np.nan, 80])
    assert aligned.y.tolist() == [0, UNLABELED, 0]
    assert align_columns(build_with_target(cells, {"cuts": "median"}), second).y.tolist() == [0, UNLABELED, 1]


def test_edits_set_numeric_targets():
    dataset = build_with_target([1.5, 2.5, 9.5])
    edits = [
        {"action": "add", "values": {"1": "4"}, "label": "7.25"},
        {"action": "relabel", "row": 1, "label": "-3"},
        {"action": "remove", "row": 2},
    ]
    assert apply_edits(dataset, edits).y_labeled.tolist() == [-3, 9.5, 7.25]
    assert dataset.y_labeled.tolist() == [1.5, 2.5, 9.5]
    with pytest.raises(InputError) as error:
        apply_edits(dataset, [{"action": "relabel", "row": 1, "label": "high"}])
    assert error.value.message["code"] == "target.edit_not_a_number"


def test_edits_name_an_interval():
    dataset = build_with_target([1.5, 2.5, 9.5], {"cuts": [2]})
    edits = [{"action": "relabel", "row": 1, "label": "> 2"}, {"action": "relabel", "row": 3, "label": "≤ 2"}]
    assert apply_edits(dataset, edits).y.tolist() == [1, 1, 0]
