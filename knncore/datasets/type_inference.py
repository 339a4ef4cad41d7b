"""Inference of a column's kind, and tests for ids, dates and row counters."""

import re

import numpy as np

from knncore.datasets.column_inference import ColumnInference, split_name
from knncore.datasets.column_stats import ColumnStats
from knncore.datasets.conventions import (
    fit_category_markers,
    fit_number_conventions,
    fit_numeric_column,
    has_compact_dates,
)
from knncore.datasets.missing_values import PLACEHOLDERS
from knncore.datasets.number_stats import NumberStats
from knncore.datasets.ordinal_scales import MAX_RECOGNIZED_LEVELS, infer_order
from knncore.datasets.quantities import parse_quantity
from knncore.io.options import ColumnOverride, Kind

_MAX_INVALID_SHARE = 0.25
"""Invalid cells per number, in a number column with few distinct values."""
_INVALID_SAMPLE_SIZE = 200
_MIN_ID_DIGITS = 16
_MIN_PADDED_DIGITS = 5
_POSTAL_CODE_PATTERN = (
    r"\b(zip|plz|postal|postleitzahl)\d?$|\b(zip|post|postal|pin) ?code\d?( prefix| \d digits?)?$"
    r"|邮编|郵編|邮政编码|郵政編碼|郵遞區號|郵便番号"
)
_DURATION_PATTERN = r"\b(duration|length|elapsed|pace|lap|run ?time|spent|taken|wait)|时长|時長|[用耗][时時]"
_CLOCK_PATTERN = r"\b(start|end|arriv|depart|clock|timestamp|time of day)|[时時]刻|开始|開始|结束|結束"
_ID_NAMES = {"#", "index", "idx", "row", "rownames", "unnamed 0", "serial", "obs", "pid", "uid"}
_ID_PATTERN = (
    r"^id |(?<![a-z])(uu|gu|user|customer|passenger|patient|student|sample|item|order|row)?id$"
    r"|[编編序学學工单單账帳][号號]$"
)
_NUMBERING_WORDS = {"no", "nr", "num", "number", "code"}


def infer_column_kind(
    stats: ColumnStats, heading: str, override: ColumnOverride, declared: ColumnOverride
) -> ColumnInference:
    """An inference with its kind set: from `override`, else from `declared`, else from the cells.

    Its `stats` apply the column's conventions. An ordinal column has the kind "category" here.
    """
    stats = fit_number_conventions(stats, heading, override)
    if "kind" in override or "order" in override:
        kind, reason = override.get("kind", "ordinal"), "chosen"
    elif "kind" in declared:
        kind, reason = declared["kind"], "declared"
    else:
        kind, reason = _infer_kind(stats, heading, override)
    if reason == "dates" and override.get("role") == "feature":
        kind, reason = "number", "days"
    if kind == "number":
        stats = fit_numeric_column(stats, heading, override)
    else:
        stats = fit_category_markers(stats, override)
    if reason == "days" and not stats.numbers.count:
        kind, reason = "text", "dates"
    return ColumnInference(stats, heading, "category" if kind == "ordinal" else kind, reason)


def _infer_kind(stats: ColumnStats, heading: str, override: ColumnOverride) -> tuple[Kind, str]:
    """The kind, and the suffix of its `dataset.kind_` message code."""
    code_reason = None
    is_numeric = stats.may_be_numeric and _is_numeric(stats)
    if is_numeric:
        if has_compact_dates(stats, heading) and not override.get("plain_numbers"):
            return "text", "dates"
        code_reason = _get_code_reason(stats, heading)
        if not code_reason and not (stats.numbers.converted_count and _are_times_of_day(stats, heading)):
            return "number", "numbers"
    if stats.is_mostly_dates:
        return "text", "dates"
    count, distinct_count = stats.texts.count, stats.texts.distinct_count
    # A few rows can all differ by chance, so the fewer there are, the more must differ.
    if distinct_count > (0.5 if distinct_count >= 10 else 0.8) * count and distinct_count >= 4:
        return "text", code_reason or "distinct"
    return "category", code_reason or "repeating"


def _is_numeric(stats: ColumnStats) -> bool:
    numbers = stats.numbers
    invalid_count, has_many_values = len(numbers.invalid_rows), numbers.distinct_count > 10
    if not has_many_values:
        if numbers.distinct_count == 1 and numbers.marker_counts.keys() & PLACEHOLDERS:
            return False  # 1 and "-" are two categories.
        if 2 * numbers.converted_count > numbers.count and not _are_measurements(stats):
            return False
        if invalid_count and numbers.distinct_count and _are_bands(stats):
            return False
    if invalid_count <= max(0.05 * numbers.count, min(3, (numbers.count + 3) // 5)):
        return True
    if not has_many_values:
        return numbers.distinct_count > 2 and invalid_count <= _MAX_INVALID_SHARE * numbers.count
    invalid_texts = set(stats.get_texts(numbers.invalid_rows[:_INVALID_SAMPLE_SIZE]))
    # Ticket numbers are mostly digits too, but the others are codes such as "PC 17599".
    code_count = sum(bool(re.search(r"[A-Z]{2}.*\d|[A-Z]\W*\d{3}", text)) for text in invalid_texts)
    are_codes = numbers.is_integer and code_count > max(3, len(invalid_texts) / 2)
    return numbers.count > invalid_count and not are_codes


def _are_measurements(stats: ColumnStats) -> bool:
    """For few distinct converted values: 500 g and 1 kg are, but not <=50K and >50K, or True and False."""
    quantities = filter(None, map(parse_quantity, stats.sample_values))
    return stats.numbers.distinct_count > 2 and not any(quantity.is_limit for quantity in quantities)


def _are_bands(stats: ColumnStats) -> bool:
    if stats.texts.distinct_count > MAX_RECOGNIZED_LEVELS:
        return False
    return infer_order(list({text: None for text, _ in stats.texts.value_counts})) is not None


def _get_code_reason(stats: ColumnStats, heading: str) -> str | None:
    """Why a column of digits is not a quantity, if it isn't."""
    if not stats.numbers.is_integer or stats.max_width < 3:
        return None
    if re.search(_POSTAL_CODE_PATTERN, " ".join(split_name(heading))):
        return "postal_code"
    if stats.max_width < _MIN_PADDED_DIGITS:
        return None
    texts = stats.sample_values
    if 2 * sum(len(text) >= _MIN_ID_DIGITS and text.isdigit() for text in texts) > len(texts):
        return "long_digits"
    has_equal_lengths = all(text.isdigit() and len(text) == len(texts[0]) for text in texts)
    return "padded_digits" if has_equal_lengths and any(text.startswith("0") for text in texts) else None


def _are_times_of_day(stats: ColumnStats, heading: str) -> bool:
    """Whether cells such as 08:30 are clock times rather than durations."""
    matches = [re.fullmatch(r"(\d+):\d\d(?::\d\d)?", text) for text in stats.sample_values]
    leading_fields = [match[1] for match in matches if match]
    name = " ".join(split_name(heading))
    if 2 * len(leading_fields) <= len(matches) or re.search(_DURATION_PATTERN, name):
        return False
    hours = list(map(int, leading_fields))
    if max(hours) >= 24:
        return False
    is_padded = all(len(field) == 2 for field in leading_fields) and min(hours) >= 5
    return max(hours) >= 12 or is_padded or bool(re.search(_CLOCK_PATTERN, name))


def has_date_name(name: str) -> bool:
    """Such as "Order date", but not "Sales to date"."""
    return bool(re.search(r"(?<!\bto )\b(date|datetime|timestamp)$|日期$", name))


def has_id_name(name: str) -> bool:
    return name in _ID_NAMES or bool(re.search(_ID_PATTERN, name))


def has_number_name(name: str) -> bool:
    """Such as "Serial No.", but also "Floor number": it takes distinct values to make this an id."""
    return name.rpartition(" ")[2] in _NUMBERING_WORDS


def is_counter(numbers: NumberStats) -> bool:
    """Whether the values number the rows, perhaps with gaps, restarts or a shuffle."""
    n_rows, value_range = len(numbers.values), numbers.maximum - numbers.minimum + 1
    if (
        not numbers.is_integer
        or numbers.count < max(5, 0.9 * n_rows)
        or not n_rows / 3 <= value_range <= 2 * n_rows
    ):
        return False
    steps = np.diff(numbers.values)
    if np.count_nonzero(steps == 1) >= (0.7 if (steps > 0).all() and n_rows >= 20 else 0.9) * len(steps):
        return True
    if n_rows < 20 or not value_range == n_rows == numbers.count:
        return False
    return bool(np.bincount((numbers.values - numbers.minimum).astype(np.intp)).all())
