import numpy as np
import pytest

from knncore.datasets import encode_case
from knncore.datasets.ordinal_scales import infer_order
from knncore.errors import InputError
from tests.helpers.datasets import align_feature, build_with_feature, build_with_target, get_notes


@pytest.mark.parametrize(
    "levels",
    [
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly Agree",
        "Strongly disagree|Somewhat disagree|Somewhat agree|Strongly agree",
        "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
        "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
        "Very unlikely|Unlikely|Likely",
        "1 - Poor|2 - Fair|3 - Good|4 - Very good|5 - Excellent",
        "very_low|Low|Middle|High",
        "Never|Rarely|Sometimes|Often|Always",
        "S|M|L|XL",
        "非常不同意|不同意|一般|同意|非常同意",
        "很不满意|不太满意|一般|比较满意|很满意",
        "非常不滿意|不滿意|普通|滿意|非常滿意",
        "從不|很少|有時|經常|總是",
        "低|中|高",
        "差|中|良|优",
        "高中|大專|本科|碩士",
        "Under 18|18–24|25-34|100 or older",
        "0|1-2|3 to 5|6+",
        "None|Less than 5|5-10|More than 10",
        "<$10,000|$10,000 - $49,999|$50K-$75K|$100K+",
        "6-12 months|1-2 years|3+ years",
        "18岁以下|18~25岁|26-30岁|60歲以上",
        "(5, 10]|(10, 20]|(20, 100]",
        "2|4|5more",
        "Low risk|Medium risk|High risk",
        "低风险|中风险|高风险",
        "age 18-24|age 25-34|age 35+",
        "Disagree strongly|Neither agree or disagree|Agree|Agree strongly",
        "Never|Once a month|Several times a week|Every day",
    ],
)
def test_scales_and_bands_are_recognized(levels):
    order = levels.split("|")
    dataset = build_with_feature(order[::-1] * 5)
    assert (dataset.columns[0].kind, dataset.columns[0].values) == ("ordinal", order)
    assert dataset.X[: len(order), 0].tolist() == list(range(len(order)))[::-1]
    assert "numbers_and_words" not in get_notes(dataset)


@pytest.mark.parametrize(
    "values",
    [
        "zone 1|zone 2|zone 3",
        "red|green|blue",
        "low|high",
        "low|high|blue",
        "1-0|2-1|0-3",
        "1-5|3-8|9-12",
        "1|2|3",
        "S|C|Q",
    ],
)
def test_other_values_have_no_order(values):
    assert infer_order(values.split("|")) is None


def test_non_answer_is_missing():
    column = build_with_feature(["Agree", "Neutral", "Disagree", "Don't know"] * 5).columns[0]
    assert (column.values, column.missing) == (["Disagree", "Neutral", "Agree"], 5)
    assert get_notes(column)["not_in_order"]["values"] == ["Don't know"]


@pytest.mark.parametrize(
    ("cells", "override", "kind", "values"),
    [
        ("low|medium|high", {"kind": "category"}, "category", "high|low|medium"),
        ("low|medium|high", {"order": ["high", "medium", "low"]}, "ordinal", "high|medium|low"),
        ("gold|tin", {"kind": "ordinal", "order": ["Tin", "iron", "Gold"]}, "ordinal", "Tin|iron|Gold"),
        ("stage 10|stage 2|stage 1", {"kind": "ordinal"}, "ordinal", "stage 1|stage 2|stage 10"),
        ("100|-5|2.5", {"kind": "ordinal"}, "ordinal", "-5|2.5|100"),
    ],
)
def test_overrides(cells, override, kind, values):
    column = build_with_feature(cells.split("|") * 5, override).columns[0]
    assert (column.kind, column.values, column.missing) == (kind, values.split("|"), 0)


def test_repeated_level_is_refused():
    with pytest.raises(InputError, match="“LOW” twice"):
        build_with_feature(["low", "high"] * 5, {"order": ["low", "high", "LOW"]})


def test_target_is_never_ordinal():
    assert build_with_target(["low", "medium", "high"] * 5).classes == ["high", "low", "medium"]


def test_cases_and_second_files_use_the_level_names():
    dataset = build_with_feature(["low", "medium", "high"] * 5)
    assert encode_case(dataset, {1: "HIGH"})[0, 0] == 2
    assert [dataset.columns[0].format_value(value) for value in (0, 1.2, 9, np.nan)] == [
        "low",
        "medium",
        "high",
        "",
    ]
    aligned = align_feature(dataset, ["Medium", "low", "huge"])
    np.testing.assert_array_equal(aligned.X[:, 0], [1, 0, np.nan])
    assert get_notes(aligned)["not_in_order"]["values"] == ["huge"]
    with pytest.raises(InputError, match="low, medium, high"):
        encode_case(dataset, {1: "huge"})
