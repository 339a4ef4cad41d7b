import pytest

from knncore.utils.formatting import format_percent, format_sections


@pytest.mark.parametrize(
    ("share", "expected"),
    [
        (89 / 400, "22.3%"),
        (1 / 16, "6.3%"),
        (23 / 80, "28.8%"),
        (0.22249, "22.2%"),
        (1, "100.0%"),
        (None, ""),
    ],
)
def test_percentages_round_half_up(share, expected):
    assert format_percent(share) == expected


@pytest.mark.parametrize(
    ("text", "width"),
    [
        ("cafe\u0301", 4),
        ("q\u0323\u0307", 1),
        ("中文", 4),
        ("\u1112\u1161\u11ab", 2),
        ("a\u200db", 2),
        ("น้ำ", 2),
    ],
)
def test_columns_align_by_display_width(text, width):
    lines = format_sections([[["heading", "x"], [text, "y"]]]).splitlines()
    assert lines[1] == f"{text}{' ' * (9 - width)}y"
