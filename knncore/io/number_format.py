"""Parsing of one cell's text: a missing value, a number in any common format, or a date."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

Decimal = Literal[".", ","]

INVALID = math.inf
"""The result for a cell that is neither missing nor a number."""

# A float holds any integer of this many digits.
EXACT_DIGITS = 15
PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")

# Not Na or Nan, which are sodium and a person.
MISSING_MARKERS = frozenset(
    [
        "",
        "?",
        "？",
        "NA",
        "na",
        "N/A",
        "N/a",
        "n/a",
        "#N/A",
        "<NA>",
        "NaN",
        "nan",
        "NAN",
        "null",
        "Null",
        "NULL",
    ]
)
_MAX_NUMBER_LENGTH = 400
_ASCII_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–’\u00a0\u2009\u202f\u3000￥￡", "--'    ¥£"
)
_ONES = str.maketrans("23456789", "1" * 8)
_SYMBOL = r"(?:(?:US|HK|NT|[ACRS])?\$|[¢£¥￥￡€₩₹₽₪₫₺฿%％‰元])"


class NumberFormat(NamedTuple):
    """The format of a column's numbers."""

    decimal: Decimal = "."
    """Resolves 1,234 and 1.234. An unambiguous number is parsed with either mark."""
    unit: str = ""
    is_chosen: bool = False
    """Whether `decimal` comes from a read option."""


# Patterns are kept as text, so that they are compiled on first use rather than at start-up.
_NUMBER_PATTERNS = {
    decimal: rf"(?P<open>\()?(?P<sign>[+-])? ?(?:{_SYMBOL} ?(?P<inner>-)?)?"
    rf"(?P<integer>[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:,\d\d)+,\d{{3}})|\d*)"
    rf"(?:[{decimal}](?P<fraction>\d+))?(?P<exponent>[eE][+-]?\d+)?"
    rf"(?: ?{_SYMBOL})?(?(open)\)|(?P<after>-)?)"
    for decimal, group in ((".", "[,' ]"), (",", "[.' ]"))
}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_ORDINAL = "(?:st|nd|rd|th)?"
WEEKDAY_PATTERN = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}|(?:19|20)\d\d[-/][01]\d"
    rf"|{WEEKDAY_PATTERN}(?:\d\d?{_ORDINAL}[- ])?{_MONTH},?[- ](?:\d\d?{_ORDINAL},? )?\d{{2,4}}"
    rf"|\d\d?{_MONTH}\d{{2,4}}"
    r"|\d{2,4}年\d\d?月(?:\d\d?[日号號])?|\d\d?月\d\d?日"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|utc|[+-]\d\d:?\d\d)?"
_DATE_PATTERN = rf"(?i)(?:{_DAY})(?:(?:t|,? ){_TIME})?|{_TIME}"


def normalize_width(text: str) -> str:
    """Replace full-width characters, typographic dashes and special spaces with their ASCII forms."""
    return text if text.isascii() else text.translate(_ASCII_FORMS)


def is_missing(text: str) -> bool:
    return text.strip() in MISSING_MARKERS


def is_date(text: str) -> bool:
    # The first test spares most tables the compilation of the pattern.
    return bool(re.search(r"\d", text) and re.fullmatch(_DATE_PATTERN, text.strip()))


def is_number(text: str) -> bool:
    return math.isfinite(parse_number(text))


def parse_number(text: str, number_format: NumberFormat = NumberFormat()) -> float:  # noqa: B008
    """The number in `text`, NaN if it is missing, or else INVALID."""
    if is_missing(text):
        return math.nan
    text = text.strip().removesuffix(number_format.unit).rstrip()
    number = _parse_with_mark(text, number_format.decimal)
    return (
        _parse_with_mark(text, "," if number_format.decimal == "." else ".") if number == INVALID else number
    )


def _parse_with_mark(text: str, decimal: str) -> float:
    if len(text) > _MAX_NUMBER_LENGTH:
        return INVALID
    if decimal == "." and PLAIN_NUMBER.fullmatch(text):
        number = float(text)
    else:
        match = re.fullmatch(_NUMBER_PATTERNS[decimal], normalize_width(text))
        if not match or not (match["integer"] or match["fraction"]):
            return INVALID
        digits = "".join(filter(str.isdigit, match["integer"]))
        number = float(f"{digits}.{match['fraction'] or 0}{match['exponent'] or ''}")
        if match["open"] or "-" in (match["sign"], match["inner"], match["after"]):
            number = -number
    return number if math.isfinite(number) else INVALID


def count_decimal_marks(texts: Iterable[str]) -> tuple[Counter[str], list[str]]:
    """The number of texts that require each decimal mark, and the texts that both marks can parse."""
    votes: Counter[str] = Counter()
    ambiguous = []
    # Texts with the same digit pattern parse alike, and a column has few patterns.
    parse_pattern = cache(lambda pattern: (_parse_with_mark(pattern, "."), _parse_with_mark(pattern, ",")))
    for text in map(str.strip, texts):
        if "." in text or "," in text:
            point, comma = parse_pattern(text.translate(_ONES))
            if point != comma and INVALID in (point, comma):
                votes["." if comma == INVALID else ","] += 1
            elif point != comma:
                ambiguous.append(text)
    return votes, ambiguous


def find_shared_unit(texts: Iterable[str]) -> str:
    """The unit, such as kg, that follows nearly all of the numbers in `texts`. Empty if there is none."""
    counts = {
        text: count for text, count in Counter(map(str.strip, texts)).items() if text not in MISSING_MARKERS
    }
    total, units = sum(counts.values()), Counter[str]()
    if len(counts) <= 2 or sum(count for text, count in counts.items() if text[-1].isdecimal()) > total / 2:
        return ""
    for text, count in counts.items():
        if match := re.fullmatch(r"-?\d[\d.,]* ?([^\d\s.,][^\d]{0,7})", text):
            units[match[1]] += count
    for unit, count in units.most_common(1):
        if count >= 0.9 * total and not is_number(f"1{unit}"):
            return unit
    return ""
