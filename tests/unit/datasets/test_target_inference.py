import numpy as np
import pytest

from knncore.datasets import build_dataset
from knncore.messages import render
from tests.helpers.datasets import create_table

ROW_COUNT = 120
RNG = np.random.default_rng(0)
AMOUNTS, OTHER_AMOUNTS = RNG.normal(50, 9, (2, ROW_COUNT)).round(2)
YES_NO, OTHER_YES_NO = RNG.choice(["yes", "no"], (2, ROW_COUNT))
JOBS = RNG.choice(["cook", "clerk", "driver"], ROW_COUNT)
FLAGS, COUNTS = RNG.integers(0, 2, ROW_COUNT), RNG.integers(1, 6, ROW_COUNT)
COMMENTS = ["fine", "slow"] * 10 + [""] * (ROW_COUNT - 20)
NEARLY_CONSTANT = [0] * (ROW_COUNT - 4) + [3, 9, 9, 200]
RARE_CLASS = [0] * (ROW_COUNT - 10) + [1] * 10
NAMES = [f"Person {index}" for index in range(ROW_COUNT)]


@pytest.mark.parametrize(
    ("columns", "target", "status"),
    [
        ({"a": AMOUNTS, "default": YES_NO, "job": JOBS}, "default", "certain"),
        ({"Attrition_Flag": YES_NO, "a": AMOUNTS, "rating": COUNTS}, "Attrition_Flag", "certain"),
        ({"是否流失": FLAGS, "a": AMOUNTS, "职业": JOBS}, "是否流失", "certain"),
        ({"default": YES_NO, "a": AMOUNTS, "y": OTHER_YES_NO}, "y", "certain"),
        ({"default": YES_NO, "a": AMOUNTS, "deposit": OTHER_YES_NO}, "deposit", "certain"),
        ({"previous default": YES_NO, "a": AMOUNTS, "job": JOBS}, "job", "likely"),
        ({"a": AMOUNTS, "b": YES_NO, "label": COMMENTS}, "label", "certain"),
        ({"a": AMOUNTS, "tired": YES_NO, "remarks": COMMENTS}, "tired", "likely"),
        ({"a": COUNTS, "b": AMOUNTS, "c": NEARLY_CONSTANT}, "a", "likely"),
        ({"a": COUNTS, "b": AMOUNTS, "c": RARE_CLASS}, "c", "likely"),
        ({"sex": YES_NO, "a": AMOUNTS, "b": OTHER_AMOUNTS}, "b", "likely"),
        ({"type": JOBS, "a": AMOUNTS, "price": OTHER_AMOUNTS}, "price", "likely"),
        ({"target": AMOUNTS, "a": OTHER_AMOUNTS, "b": YES_NO}, "target", "certain"),
        ({"a": AMOUNTS, "b": YES_NO, "c": OTHER_YES_NO, "id": range(ROW_COUNT)}, "c", "likely"),
        ({"a": AMOUNTS, "b": YES_NO, "c": OTHER_YES_NO, "remarks": COMMENTS}, "c", "ambiguous"),
        ({"a": AMOUNTS, "b": YES_NO, "c": JOBS, "who": NAMES}, "c", "ambiguous"),
    ],
)
def test_target_and_status(columns, target, status):
    dataset = build_dataset(create_table(columns), {})
    assert (dataset.target.name, dataset.target_status) == (target, status)
    assert dataset.target_candidates[0]["name"] == target


def test_candidates_have_previews_and_omit_implausible_columns():
    columns = {
        "a": AMOUNTS,
        "b": NEARLY_CONSTANT,
        "who": NAMES,
        "flag": FLAGS,
        "job": JOBS,
        "remarks": COMMENTS,
    }
    candidates = build_dataset(create_table(columns), {}).target_candidates
    assert [(each["number"], each["task"]) for each in candidates] == [
        (5, "classification"),
        (4, "classification"),
        (1, "regression"),
    ]
    job, flag, amount = (render(each["preview"]) for each in candidates)
    assert job.startswith("3 classes") and f"cook ({np.count_nonzero(JOBS == 'cook')})" in job
    assert f"1 ({FLAGS.sum()})" in flag
    assert amount == f"numbers from {AMOUNTS.min()} to {AMOUNTS.max()}"
    assert all(render(each["reason"], "zh-Hant") for each in candidates)


def test_chosen_target_is_certain_and_first():
    dataset = build_dataset(create_table({"a": AMOUNTS, "b": YES_NO, "c": JOBS}), {"1": {"role": "label"}})
    assert dataset.target_status == "certain"
    assert [each["name"] for each in dataset.target_candidates] == ["a", "c", "b"]
