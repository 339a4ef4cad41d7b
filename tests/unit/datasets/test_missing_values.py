import numpy as np
import pytest

from knncore.datasets import build_dataset, encode_case
from tests.helpers.datasets import (
    align_feature,
    build_with_feature,
    build_with_target,
    create_table,
    get_notes,
)

AGES = [20 + index * 7 % 41 for index in range(40)]
ORDINARY_ZEROS = [index * index % 23 for index in range(40)]


@pytest.mark.parametrize(
    ("extra", "expected_missing"),
    [
        ([999, 999], 2),
        ([999, "999.0", 998], 3),
        ([-999, -999, 9999], 3),
        ([999, 999, 99], 2),
        ([999], 0),
        ([99, 99], 0),
        ([1000, 1000], 0),
        ([999] * 40, 0),
        ([999, 999, 1200], 0),
    ],
)
def test_distant_repeating_codes_are_missing(extra, expected_missing):
    column = build_with_feature(AGES + extra).columns[0]
    assert column.missing == expected_missing
    assert get_notes(column).get("markers", {"count": 0})["count"] == expected_missing


def test_one_of_two_values_is_not_a_code():
    assert build_with_feature([1, 1, -1] * 10).columns[0].missing == 0


def test_codes_are_found_in_a_long_column():
    assert build_with_feature(AGES * 60 + [-999] * 9).columns[0].missing == 9


def test_inferred_code_applies_to_a_second_file_and_a_case():
    dataset = build_with_feature([*AGES, 999, 999])
    np.testing.assert_array_equal(align_feature(dataset, [999, 30]).X[:, 0], [np.nan, 30])
    assert np.isnan(encode_case(dataset, {1: "999"})[0, 0])
    aligned = align_feature(dataset, [999, -9, 30], {"missing": ["-9"]})
    np.testing.assert_array_equal(aligned.X[:, 0], [np.nan, np.nan, 30])


@pytest.mark.parametrize(
    ("override", "options", "expected_missing"),
    [
        ({"not_missing": ["999.0"]}, {}, 0),
        ({}, {"not_missing": ["999"]}, 0),
        ({"infer_missing": False}, {}, 0),
        ({"missing": ["20"]}, {}, 3),
        ({}, {"missing": ["20"]}, 3),
        ({"not_missing": ["20"]}, {"missing": ["20"]}, 2),
    ],
)
def test_named_markers_precede_inference(override, options, expected_missing):
    assert (
        build_with_feature([*AGES, 999, 999], override, options=options).columns[0].missing
        == expected_missing
    )


def test_isolated_zeros_are_a_question_until_it_is_answered():
    cells = [*AGES, 0, 0, 0]
    assert get_notes(build_with_feature(cells))["zeros_ambiguous"] == {"column": "x", "count": 3}
    for override, expected_missing in (({"missing": ["0"]}, 3), ({"not_missing": ["0"]}, 0)):
        column = build_with_feature(cells, override).columns[0]
        assert (column.missing, "zeros_ambiguous" in get_notes(column)) == (expected_missing, False)
    assert not build_with_feature(ORDINARY_ZEROS).columns[0].notes


@pytest.mark.parametrize("marker", ["#DIV/0!", "#NULL!", "#VALUE!", ".", "-", "NA", "?"])
def test_markers_in_the_target_are_counted(marker):
    dataset = build_with_target(["calm", "windy", marker, ""] * 5)
    assert dataset.classes == ["calm", "windy"]
    assert get_notes(dataset)["target_markers"]["count"] == 5


@pytest.mark.parametrize(
    ("values", "is_class"),
    [
        (["+", "-"], True),
        (["+", "++", "0", "-"], True),
        (["spam", "."], True),
        (["1", "-"], True),
        (["EU", "AS", "NA"], True),
        (["APAC", "EMEA", "NA"], True),
        (["M", "F", "NA"], False),
        (["YES", "NO", "NA"], False),
        (["CAT", "DOG", "NA"], False),
    ],
)
def test_marker_among_similar_values_is_a_class(values, is_class):
    assert set(build_with_target(values * 6).classes) == set(values if is_class else values[:-1])


def test_inferred_class_can_be_made_missing():
    assert build_with_target(["EU", "AS", "NA"] * 6, {"missing": ["NA"]}).classes == ["AS", "EU"]


def test_empty_is_zero_among_ones():
    cells = ["1", "", ""] * 8
    dataset = build_with_feature(cells)
    assert dataset.X[:3, 0].tolist() == [1, 0, 0]
    aligned = align_feature(dataset, ["", "", "1"])
    assert (aligned.X[:, 0].tolist(), aligned.notes) == ([0, 0, 1], [])
    assert build_with_feature(cells, {"empty_as_zero": False}).columns[0].missing == 16
    assert build_with_feature(["1", "", "0"] * 8).columns[0].missing == 8
    assert build_with_target(cells).classes == ["0", "1"]


def test_checkbox_options_under_one_heading_are_features():
    columns = {
        "age": AGES[:12],
        "Which do you use?": ["Bus", "", ""] * 4,
        "": ["", "Train", "", ""] * 3,
        " ": [""] * 12,
        "  ": ["Bike", *[""] * 11],
        "label": ["yes", "no"] * 6,
        "   ": ["check", "check", *[""] * 10],
    }
    roles = [column.role for column in build_dataset(create_table(columns), {}).columns]
    assert roles == ["feature"] * 4 + ["label", "ignore"]


@pytest.mark.parametrize("codes", [[98, 99], [77, 88], [-7, -8]])
def test_survey_codes_beside_a_short_scale_are_missing(codes):
    assert build_with_feature([1, 2, 2] * 8 + codes * 2).columns[0].missing == 4


def test_target_markers_are_reported_among_many_column_notes():
    columns = {f"x{index}": [*AGES, 999, 999] for index in range(12)}
    dataset = build_dataset(
        create_table({**columns, "label": [*["yes", "no"] * (len(AGES) // 2), ".", "."]}), {}
    )
    assert get_notes(dataset)["target_markers"]["count"] == 2
