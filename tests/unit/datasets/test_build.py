import numpy as np
import pytest

from knncore.datasets import build_dataset
from knncore.io import read_text
from knncore.messages import render

ROW_COUNT = 30
MEASUREMENTS = [round(index * 0.37 % 5, 2) for index in range(ROW_COUNT)]
YES_NO = ["yes", "no"] * (ROW_COUNT // 2)
FLAGS = [0, 0, 1] * (ROW_COUNT // 3)
GRADES = [1, 2, 3] * (ROW_COUNT // 3)
DISTINCT_INTEGERS = [index * 7919 % 90_001 for index in range(ROW_COUNT)]


def build_from_columns(columns, overrides=None, header=True):
    rows = [list(columns)] * header + list(zip(*columns.values(), strict=True))
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    return build_dataset(read_text(text, {"header": header}), overrides or {})


def get_note_values(dataset, code):
    actual = [each for each in dataset.notes if each["code"] == f"dataset.{code}"]
    assert all(render(each, "zh-Hant") for each in actual)
    return actual[0]["values"] if actual else None


@pytest.mark.parametrize(
    ("columns", "label", "reason"),
    [
        ({"Target": GRADES, "a": MEASUREMENTS, "b": YES_NO}, "Target", "name"),
        ({"fruitLabel": GRADES, "a": MEASUREMENTS, "b": YES_NO}, "fruitLabel", "name"),
        ({"类别": GRADES, "a": MEASUREMENTS, "b": YES_NO}, "类别", "name"),
        ({"Gender": YES_NO, "a": MEASUREMENTS, "Purchased": FLAGS}, "Purchased", "name"),
        ({"Sex": YES_NO, "a": MEASUREMENTS, "HeartDisease": FLAGS}, "HeartDisease", "name"),
        ({"type": YES_NO, "a": MEASUREMENTS, "isFraud": FLAGS}, "isFraud", "name"),
        ({"性别": YES_NO, "a": MEASUREMENTS, "满意度": [1, 2, 3, 4, 5] * 6}, "满意度", "name"),
        ({"Attrition": YES_NO, "b": YES_NO, "c": GRADES}, "Attrition", "name"),
        ({"species": YES_NO, "a": MEASUREMENTS, "rating": GRADES}, "species", "name"),
        ({"rating": GRADES, "a": MEASUREMENTS, "fruit": YES_NO}, "fruit", "only_text"),
        ({"a": MEASUREMENTS, "rating": GRADES, "class": YES_NO}, "class", "name"),
        ({"x": MEASUREMENTS, "y": GRADES, "b": YES_NO}, "b", "only_text"),
        ({"Pclass": GRADES, "b": YES_NO, "a": GRADES}, "b", "only_text"),
        ({"a": YES_NO, "b": YES_NO, "c": GRADES, "d": MEASUREMENTS}, "d", "last_number"),
        ({"a": MEASUREMENTS, "b": MEASUREMENTS}, "b", "last_number"),
    ],
)
def test_target_is_inferred_with_a_reason(columns, label, reason):
    actual = build_from_columns(columns).target
    assert (actual.name, actual.reason["code"]) == (label, f"dataset.role_label_{reason}")


def test_weak_inference_names_an_alternative_target():
    columns = {"a": MEASUREMENTS, "plan": YES_NO, "renewed": FLAGS}
    expected = {"column": "renewed", "other": "plan"}
    assert get_note_values(build_from_columns(columns), "label_doubted") == expected
    graded = build_from_columns({"等级": GRADES, "a": MEASUREMENTS, "城市": YES_NO, "渠道": YES_NO})
    assert get_note_values(graded, "label_doubted") == {"column": "渠道", "other": "等级"}
    for certain in (
        build_from_columns(columns, {"2": {"role": "label"}}),
        build_from_columns({"a": MEASUREMENTS, "b": FLAGS, "fruit": YES_NO}),
        build_from_columns({"species": YES_NO, "a": MEASUREMENTS, "b": FLAGS}),
    ):
        assert get_note_values(certain, "label_doubted") is None


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("e,x,s\np,y,t\ne,y,s\np,x,s\n", {"column": "Column 3", "other": "Column 1"}),
        ("1,0.5,0\n2,1.5,1\n1,2.5,1\n2,3.5,0\n", {"column": "Column 3", "other": "Column 1"}),
        ("1,0.5,a\n2,1.5,b\n1,2.5,b\n2,3.5,a\n", None),
    ],
)
def test_without_a_header_a_first_column_that_could_be_the_label_is_named(rows, expected):
    assert (
        get_note_values(build_dataset(read_text(rows * 10, {"header": False}), {}), "label_doubted")
        == expected
    )


def test_override_precedes_declared_role():
    table = read_text("a\tb\tlabel\nd\tcontinuous\td\nclass\t\t\n1\t2\tx\n2\t3\ty\n", {})
    assert build_dataset(table, {}).target.name == "a"
    assert [column.role for column in build_dataset(table, {"3": {"role": "label"}}).columns] == [
        "ignore",
        "feature",
        "label",
    ]


def test_overriding_the_target_makes_the_inferred_one_a_feature():
    dataset = build_from_columns({"a": GRADES, "b": MEASUREMENTS, "label": YES_NO}, {"1": {"role": "label"}})
    assert [column.role for column in dataset.columns] == ["label", "feature", "feature"]
    assert dataset.classes == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", range(ROW_COUNT), "counter"),
        ("n", [index * 7 % ROW_COUNT for index in range(ROW_COUNT)], "counter"),
        ("n", [*range(10), *range(12, 32)], "counter"),
        ("PassengerId", DISTINCT_INTEGERS, "id"),
        ("学号", DISTINCT_INTEGERS, "id"),
        ("Serial No.", DISTINCT_INTEGERS, "id"),
        ("", DISTINCT_INTEGERS, "id"),
        ("when", [f"{day}/01/2024" for day in GRADES], "date"),
        ("Order date", DISTINCT_INTEGERS, "date"),
        ("who", [f"Person {number}" for number in DISTINCT_INTEGERS], "text"),
        ("postcode", [f"{number:05}" for number in DISTINCT_INTEGERS], "postal_code"),
        ("gone", ["NA"] * ROW_COUNT, "blank"),
        ("miles", DISTINCT_INTEGERS, "feature"),
        ("fixed acid", DISTINCT_INTEGERS, "feature"),
        ("Floor number", GRADES, "feature"),
        ("Sales to date", DISTINCT_INTEGERS, "feature"),
    ],
)
def test_ignored_columns_have_a_reason(name, values, reason):
    columns = {name: values, "x": MEASUREMENTS, "label": YES_NO}
    dataset = build_from_columns(columns)
    assert dataset.columns[0].reason["code"] == f"dataset.role_{reason}"
    assert len(dataset.features) == 1 + (reason == "feature")
    assert (get_note_values(dataset, "left_out") is None) == (reason == "feature")
    assert build_from_columns(columns, {"1": {"role": "feature"}}).X.shape == (ROW_COUNT, 2)


def test_without_names_only_long_numbers_are_taken_for_ids():
    for offset, role in ((0, "feature"), (1_000_000, "ignore")):
        columns = {"a": [number + offset for number in DISTINCT_INTEGERS], "b": MEASUREMENTS, "c": YES_NO}
        assert build_from_columns(columns, header=False).columns[0].role == role


def test_a_counter_stays_if_it_is_the_only_feature():
    assert build_from_columns({"x": range(ROW_COUNT), "label": YES_NO}).X.ravel().tolist() == list(
        range(ROW_COUNT)
    )


def test_the_name_column():
    words = [f"w{number}" for number in DISTINCT_INTEGERS]
    columns = {
        "id": DISTINCT_INTEGERS,
        "ticket": words,
        "Full name": words,
        "x": MEASUREMENTS,
        "label": YES_NO,
    }
    for name in ("Full name", "ticket", "id"):
        assert build_from_columns(columns).name_column.name == name
        del columns[name]
    assert build_from_columns(columns).name_column is None


def test_choosing_to_ignore_a_column_does_not_change_the_name_column():
    columns = {
        "when": ["2024-01-31"] * ROW_COUNT,
        "id": DISTINCT_INTEGERS,
        "x": MEASUREMENTS,
        "label": YES_NO,
    }
    assert (
        build_from_columns(columns, {"1": {"role": "ignore"}, "2": {"role": "ignore"}}).name_column.name
        == "id"
    )


def test_missing_and_few_invalid_cells_keep_a_column_numeric():
    markers = ["", "?", "NA", "N/A", "NaN", "null", "#N/A"]
    dataset = build_from_columns({"x": ["7.3:", *markers, "#DIV/0!", *MEASUREMENTS[9:]], "label": YES_NO})
    assert (dataset.features[0].kind, dataset.features[0].missing) == ("number", 9)
    assert dataset.features[0].mean == pytest.approx(np.mean(MEASUREMENTS[9:]))
    assert np.isnan(dataset.X[:9]).all()
    assert get_note_values(dataset, "strays") == {"column": "x", "rows": [1], "example": "7.3:"}


def test_few_valued_mixed_column_is_categorical_unless_overridden():
    columns = {"doors": ["2", "4", "many"] * 10, "label": YES_NO}
    dataset = build_from_columns(columns)
    assert dataset.features[0].values == ["2", "4", "many"]
    assert get_note_values(dataset, "numbers_and_words")
    assert build_from_columns(columns, {"1": {"kind": "number"}}).features[0].missing == 10


@pytest.mark.parametrize(
    ("labels", "override", "classes", "code"),
    [
        (["Yes", " yes ", "yes", "no"], {}, ["no", "yes"], "spellings_merged"),
        (["Yes", "yes", "yes", "no"], {"merge_case": False}, ["Yes", "no", "yes"], None),
        (["Aa", "AA", "aa", "Aa"], {}, ["AA", "Aa", "aa"], "case_kept"),
        (["Y", "y", "Y", "N"], {"merge_case": True}, ["N", "Y"], "spellings_merged"),
        (["1", "1.0", "10", "2"], {}, ["1", "2", "10"], "spellings_merged"),
        (["café", "cafe\u0301", "café", "tea"], {}, ["café", "tea"], "spellings_merged"),
        (["very_low", "Very Low", "high", "high"], {}, ["Very Low", "high"], "spellings_merged"),
        (
            ["a b", "a_b", "a.b.c", "abc"],
            {"merge_spellings": False},
            ["a b", "a.b.c", "a_b", "abc"],
            "spellings_alike",
        ),
        (["007", "1.50", "007", "1.50"], {}, ["1.50", "007"], None),
        (["Na", "K", "NA", "Na"], {}, ["K", "Na"], "target_markers"),
    ],
)
def test_spellings(labels, override, classes, code):
    for order in (labels, labels[::-1]):
        dataset = build_from_columns({"x": MEASUREMENTS[:4], "label": order}, {"2": override})
        assert dataset.classes == classes
        assert [each["code"] for each in dataset.notes] == ([f"dataset.{code}"] if code else [])


def test_histograms():
    dataset = build_from_columns({"x": [0.5, 1, 12.5, ""], "n": [1, 3, 3, 3], "label": ["b", "a", "b", ""]})
    x, n, label = dataset.columns
    assert (x.histogram, n.histogram) == ([2, *[0] * 10, 1], [1, 0, 3])
    assert (label.bars, label.histogram, label.missing) == (["a", "b"], [1, 2], 1)


def test_diagnostic_notes():
    labels = ["rare", *YES_NO[1:]]
    dataset = build_from_columns(
        {
            "same": [7] * ROW_COUNT,
            "x": MEASUREMENTS,
            "code": [word[0] * 3 for word in labels],
            "none": [""] * ROW_COUNT,
            "label": labels,
        }
    )
    assert get_note_values(dataset, "constant") == {"columns": ["same"]}
    assert get_note_values(dataset, "small_classes")["labels"] == ["rare"]
    assert [leak["values"] for leak in dataset.leaks] == [{"columns": ["code"], "numbers": [3]}]
    assert get_note_values(dataset, "empty_columns") == {"columns": ["none"]}
    assert get_note_values(dataset, "conflicting_rows") is None


def test_identical_rows_with_different_labels():
    dataset = build_from_columns(
        {"x": [5, 0, 5, "-0", 2, 2, 0], "z": [1, "", 1, "", 3, 4, 9], "label": list("AAABABB")}
    )
    assert get_note_values(dataset, "conflicting_rows") == {"count": 2, "rows": [2, 4]}


def test_a_category_with_ten_thousand_values():
    shops = [f"shop {index % 10_000}" for index in range(30_000)]
    dataset = build_from_columns({"shop": shops, "label": ["a", "b", "c"] * 10_000})
    assert len(dataset.features[0].values) == 10_000
    assert [dataset.features[0].values[int(code)] for code in dataset.X[:, 0]] == shops
