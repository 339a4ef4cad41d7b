"""Conversion between dates and days since 1970-01-01."""

import datetime
import re
from collections.abc import Iterable, Iterator

from knncore.io.number_format import WEEKDAY_PATTERN

_EPOCH = datetime.datetime(1970, 1, 1)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_LAST = r"(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)"
_TIME = r"[t ](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])m|z|utc|([+-]\d\d):?(\d\d))?$"
_CENTURY_PIVOT = 69
"""Two-digit years from this one are in the 1900s, as in POSIX."""


def parse_date(text: str, day_first: bool | None) -> float | None:
    """Days since 1970-01-01, with any time as a fraction. `day_first` resolves 03/04/2024."""
    text, hours = text.strip().casefold(), 0.0
    if time := re.search(_TIME, text):
        hour, minute, second, meridiem, zone_hours, zone_minutes = time.groups("0")
        hours = int(hour) if meridiem == "0" else int(hour) % 12 + 12 * (meridiem == "p")
        zone_sign = -1 if zone_hours.startswith("-") else 1
        hours += (int(minute) - zone_sign * int(zone_minutes)) / 60 + float(second) / 3600 - int(zone_hours)
        text = text[: time.start()].rstrip(", ")
    if not (fields := _split_date(text, day_first)):
        return None
    year, month, day = fields
    if year < 100:
        year += 1900 if year >= _CENTURY_PIVOT else 2000
    try:
        return (datetime.datetime(year, month, day) - _EPOCH).days + hours / 24
    except ValueError:
        return None


def _split_date(text: str, day_first: bool | None) -> tuple[int, int, int] | None:
    """(year, month, day). The day is 1 if the text names only a month."""
    if match := re.fullmatch(r"(\d{4})[-/.年](\d\d?)(?:[-/.月](?:(\d\d?)[日号號]?)?)?", text):
        return int(match[1]), int(match[2]), int(match[3] or 1)
    if match := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:\.0)?", text):
        return int(match[1]), int(match[2]), int(match[3])
    if match := re.fullmatch(_YEAR_LAST, text):
        first, second = int(match[1]), int(match[3])
        prefers_day = match[2] == "." if day_first is None else day_first
        is_day_first = first > 12 or (prefers_day and second <= 12)
        return (int(match[4]), second, first) if is_day_first else (int(match[4]), first, second)
    text = re.sub(rf"^{WEEKDAY_PATTERN}|(?<=\d)(?:st|nd|rd|th)\b", "", text)
    match = re.fullmatch(r"(?:(\d\d?)[- ]?)?([a-z]{3})[a-z]*\.?,?[- ]?(?:(\d\d?),? )?(\d{4}|\d\d)", text)
    if match and match[2] in _MONTHS:
        return int(match[4]), _MONTHS.index(match[2]) + 1, int(match[1] or match[3] or 1)
    return None


def infer_day_first(texts: Iterable[str]) -> bool | None:
    """Whether the day precedes the month. None if no text decides it."""
    for match in _iter_year_last_dates(texts):
        if max(int(match[1]), int(match[3])) > 12 or match[2] == ".":
            return int(match[3]) <= 12
    return None


def find_ambiguous_date(texts: Iterable[str]) -> str | None:
    """The first date, such as 03/04/2024, whose value depends on the order of day and month."""
    for match in _iter_year_last_dates(texts):
        first, second = int(match[1]), int(match[3])
        if first != second and max(first, second) <= 12 and match[2] != ".":
            return match[0]
    return None


def _iter_year_last_dates(texts: Iterable[str]) -> Iterator[re.Match[str]]:
    return filter(None, (re.match(rf"{_YEAR_LAST}\b", text.strip()) for text in texts))


def format_date(days: float) -> str:
    """ISO 8601 text, to the second. Raises OverflowError outside the years 1 to 9999."""
    moment = _EPOCH + datetime.timedelta(seconds=round(days * 86_400))
    return moment.isoformat(" ").removesuffix(" 00:00:00")
