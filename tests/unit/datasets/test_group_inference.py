import numpy as np
import pytest

from knncore.datasets import align_columns, build_dataset
from knncore.datasets.edits import apply_edits
from tests.helpers.datasets import create_table

ROW_COUNT = 60
VISITS = [100 + index // 6 for index in range(ROW_COUNT)]
SUBJECTS = ["maths", "art", "music", "history", "physics"] * 12


def build_with_id(heading, cells, overrides=None):
    columns = {heading: cells, "x": np.arange(ROW_COUNT) * 0.37 % 5, "label": ["a", "b"] * (ROW_COUNT // 2)}
    return build_dataset(create_table(columns), overrides or {})


@pytest.mark.parametrize(
    "heading",
    [
        *(
            "patient_id",
            "PatientID",
            "Subject",
            "subject#",
            "participant",
            "Customer No.",
            "userid",
            "device_id",
        ),
        *("ID", "患者编号", "受試者", "用户ID", "學號"),
    ],
)
@pytest.mark.parametrize("cells", [VISITS, [f"S-{number}" for number in VISITS]])
def test_repeating_id_is_the_group(heading, cells):
    dataset = build_with_id(heading, cells)
    assert (dataset.group_column.name, [column.name for column in dataset.features]) == (heading, ["x"])
    assert dataset.groups.tolist() == [index // 6 for index in range(ROW_COUNT)]


@pytest.mark.parametrize(
    ("heading", "cells", "role"),
    [
        ("patient_id", [index * 7919 % 9001 for index in range(ROW_COUNT)], "ignore"),
        ("patient_id", [1, 2, 3, 4] * 15, "feature"),
        ("subject", SUBJECTS, "feature"),
        ("patient age", VISITS, "feature"),
        ("customers", VISITS, "feature"),
        ("user", [number / 8 for number in VISITS], "feature"),
    ],
)
def test_other_columns_are_not_the_group(heading, cells, role):
    dataset = build_with_id(heading, cells)
    assert (dataset.columns[0].role, dataset.groups) == (role, None)


def test_last_column_of_speakers_is_the_target_if_nothing_else_can_be():
    columns = dict(zip("abc", np.random.default_rng(0).normal(size=(3, ROW_COUNT)), strict=True))
    assert build_dataset(create_table(columns | {"speaker": VISITS}), {}).target.name == "speaker"
    assert build_dataset(create_table(columns | {"speaker_id": VISITS}), {}).target.name == "c"


def test_override_chooses_or_clears_the_group():
    assert build_with_id("subject", SUBJECTS, {"1": {"role": "group"}}).groups.max() == 4
    cleared = build_with_id("patient_id", VISITS, {"1": {"role": "ignore"}})
    assert (cleared.groups, cleared.group_candidate.number) == (None, 1)
    replaced = build_with_id("patient_id", VISITS, {"2": {"role": "group"}})
    assert [column.role for column in replaced.columns] == ["ignore", "group", "label"]


def test_ids_that_differ_in_punctuation_stay_apart():
    assert build_with_id("patient", ["A1-12", "A11-2", "B1", "B2", "B3"] * 12).groups.max() == 4


def test_rows_without_an_id_are_their_own_groups():
    dataset = build_with_id("patient_id", ["", "", *VISITS[2:]])
    edits = [{"action": "add", "values": {"2": "1"}, "label": "a"}]
    edits += [{"action": "remove", "row": row} for row in range(7, 13)]
    groups = apply_edits(dataset, edits).groups
    sizes = np.bincount(groups)
    assert (sizes.min(), sizes[groups[[0, 1, -1]]].tolist(), len(sizes)) == (1, [1, 1, 1], 12)


def test_second_file_shares_the_group_codes():
    second = create_table({"patient_id": [101, 555, ""], "x": [1, 2, 3]})
    assert align_columns(build_with_id("patient_id", VISITS), second).group_codes.tolist() == [1, 10, -1]
