import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knncore.io.grid import GridBuilder
from knncore.io.number_format import INVALID, NumberFormat, parse_number
from knncore.io.number_parser import parse_cells


def create_cells(texts):
    builder = GridBuilder()
    builder.add_rows([[text, "x"] for text in texts])
    return builder.finish().get_column(0)


@pytest.mark.parametrize("text", ["", " ", "?", "NA", "N/A", "n/a", "NaN", "null", "#N/A"])
def test_missing_markers_parse_as_nan(text):
    assert math.isnan(parse_number(text))


@pytest.mark.parametrize("text", ["x", "-", ".", "1.2.3", "1-2", "1_000", "inf", "-1e999", "0x10", "7.3:"])
def test_invalid_numbers(text):
    assert parse_number(text) == INVALID


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False)), st.sampled_from(["r", ".3f", ".12f", "e"]))
def test_numbers_are_rounded_as_python_rounds_them(numbers, style):
    texts = [repr(number) if style == "r" else format(number, style) for number in numbers]
    assert parse_cells(create_cells(texts), NumberFormat()).tolist() == list(map(float, texts))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.text("0123456789" * 3 + "-+.,eE %N", max_size=24)), st.sampled_from(".,"))
def test_vectorized_parser_matches_scalar_parser(texts, decimal):
    expected = [parse_number(text, NumberFormat(decimal)) for text in texts]
    np.testing.assert_array_equal(parse_cells(create_cells(texts * 40), NumberFormat(decimal)), expected * 40)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=40)))
def test_cells_keep_their_text(texts):
    cells = create_cells(texts * 2)
    assert cells.get_texts() == texts * 2
    distinct, codes = cells.factorize()
    assert distinct == list(dict.fromkeys(texts))
    assert [distinct[code] for code in codes] == texts * 2


@pytest.mark.parametrize(
    ("text", "number"),
    {
        "1,234,567.5": 1234567.5,
        "1.234.567,5": 1234567.5,
        "1\u00a0234,5": 1234.5,
        "1'234.5": 1234.5,
        "12,34,567": 1234567,
        "0,123": 0.123,
        "12.5 %": 12.5,
        "-$1,200": -1200,
        "$-5": -5,
        "(¥5)": -5,
        "5-": -5,
        "−\uff15．\uff15": -5.5,
        "100元": 100,
        "14.6 9": INVALID,
        "10²": INVALID,
    }.items(),
)
def test_number_formats(text, number):
    assert parse_number(text) == number


def test_cells_too_far_apart_for_one_view(monkeypatch):
    monkeypatch.setattr("knncore.io.cells._LARGEST_VIEW", 10)
    cells = create_cells(["1.25", "word", "-1000.5"])
    assert cells.get_texts() == ["1.25", "word", "-1000.5"]
    assert parse_cells(cells, NumberFormat()).tolist() == [1.25, INVALID, -1000.5]


def test_long_numbers_are_rounded_as_python_rounds_them():
    random = np.random.default_rng(0)
    floats = random.normal(size=20_000) * 10.0 ** random.integers(-4, 15, 20_000)
    halfway = [f"{2**52 + step}.5" for step in range(50)] + [str(2**53 + step) for step in range(50)]
    digits = [f"{whole:019}" for whole in random.integers(0, 10**19, 20_000, dtype=np.uint64).tolist()]
    decimals = [f"{text[: index % 19]}.{text[index % 19 :]}" for index, text in enumerate(digits)]
    texts = [*map(repr, floats.tolist()), *halfway, *digits, *decimals, "9" * 20, "9" * 19 + ".9"]
    assert parse_cells(create_cells(texts), NumberFormat()).tolist() == list(map(float, texts))
