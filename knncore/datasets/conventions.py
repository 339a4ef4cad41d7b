"""Fitting of a training column's conventions: its missing-value markers, its unit and its date order.

Each function returns the ColumnStats with an encoder that has them. An override precedes any inference.
"""

import re
from dataclasses import replace

from knncore.datasets.column_inference import split_name
from knncore.datasets.column_stats import ColumnStats
from knncore.datasets.encoders import DateEncoder, NumberEncoder
from knncore.datasets.missing_values import MissingMarkers, find_literal_markers, find_missing_codes
from knncore.datasets.quantities import normalize_unit
from knncore.datasets.units import ColumnUnit, infer_unit
from knncore.io.options import ColumnOverride

_COMPACT_DATE_PATTERN = r"(?:1[89]|2[01])\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:\.0)?"
_MIN_COMPACT_DATE = 1800_01_01
_DATE_NAME_PATTERN = (
    r"date|datum|fecha|birth|yyyy|ymd|\b(day|dt|dob|born|time|start|end|since|expiry)\b|(ed| on| at)$"
    r"|日|[时時][间間]"
)


def fit_number_conventions(stats: ColumnStats, heading: str, override: ColumnOverride) -> ColumnStats:
    """Apply the named markers and infer the unit, which is all that kind inference needs."""
    if stats.index in stats.table.missing_markers and not override.get("infer_missing", True):
        # The override is then relative to the default markers, whichever format holds the cells.
        stats = _with_markers(stats, MissingMarkers(), override)
    elif "missing" in override or "not_missing" in override or "empty_as_zero" in override:
        stats = _with_markers(stats, stats.encoder.markers, override)
    encoder = stats.encoder
    assert isinstance(encoder, NumberEncoder)
    fractions = override.get("fractions")
    if override.get("plain_numbers"):
        has_percent_signs = not stats.is_plain and re.search("[%％]", "".join(stats.sample_values))
        unit = ColumnUnit("%" if has_percent_signs else "", fractions=fractions)
        return stats.with_encoder(replace(encoder, unit=unit, plain_numbers=True))
    if stats.is_plain and fractions is None and "unit" not in override:
        return stats
    texts = stats.sample_values
    unit = infer_unit(texts, heading, stats.number_format, fractions)
    if "unit" in override:
        unit = unit._replace(symbol=normalize_unit(override["unit"]))
    fitted = stats.with_encoder(replace(encoder, unit=unit))
    if not unit.symbol and fitted.may_be_numeric and (rare_texts := list(fitted.numbers.converted_examples)):
        # The sample missed the few cells that state a unit.
        unit = infer_unit(texts + rare_texts, heading, stats.number_format, fractions)
        return stats.with_encoder(replace(encoder, unit=unit))
    return fitted


def fit_numeric_column(stats: ColumnStats, heading: str, override: ColumnOverride) -> ColumnStats:
    """For a column of the kind "number": recognize dates, missing-value codes, and empty cells as 0."""
    if not override.get("plain_numbers") and (encoder := _fit_dates(stats, heading, override)):
        return stats.with_encoder(encoder)
    if not _infers_markers(stats, override):
        return stats
    numbers, markers = stats.numbers, stats.encoder.markers
    if numbers.minimum == numbers.maximum == 1:
        has_only_ones = not numbers.marker_counts and not len(numbers.invalid_rows)
        # A single 1 under no heading is a remark.
        if has_only_ones and (0 if heading else 1) < numbers.count < stats.n_rows:
            return _with_markers(stats, replace(markers, empty_as_zero=True), override)
    elif codes := find_missing_codes(numbers.values, numbers.minimum, numbers.maximum):
        return _with_markers(stats, markers.update(missing=codes), override)
    return stats


def fit_category_markers(stats: ColumnStats, override: ColumnOverride) -> ColumnStats:
    """For a column of any other kind: recognize the markers, such as NA beside EU, that are categories."""
    if not _infers_markers(stats, override):
        return stats
    markers = stats.encoder.markers
    literal = find_literal_markers(stats.distinct_cells[0], markers)
    return _with_markers(stats, markers.update(not_missing=literal), override) if literal else stats


def _infers_markers(stats: ColumnStats, override: ColumnOverride) -> bool:
    return override.get("infer_missing", True) and stats.index not in stats.table.missing_markers


def _with_markers(stats: ColumnStats, markers: MissingMarkers, override: ColumnOverride) -> ColumnStats:
    """Apply the read options and then `override` to the inferred `markers`."""
    for options in (stats.table.reading, override):
        markers = markers.update(options.get("missing", ()), options.get("not_missing", ()))
    markers = replace(markers, empty_as_zero=override.get("empty_as_zero", markers.empty_as_zero))
    return stats.with_encoder(replace(stats.encoder, markers=markers))


def has_compact_dates(stats: ColumnStats, heading: str) -> bool:
    """Whether a number column holds dates written as yyyymmdd. The heading must suggest dates too."""
    if not stats.numbers.is_integer or stats.numbers.maximum < _MIN_COMPACT_DATE:
        return False
    texts = stats.sample_values
    date_count = sum(bool(re.fullmatch(_COMPACT_DATE_PATTERN, text)) for text in texts)
    return date_count > 0.8 * len(texts) and bool(
        re.search(_DATE_NAME_PATTERN, " ".join(split_name(heading)))
    )


def _fit_dates(stats: ColumnStats, heading: str, override: ColumnOverride) -> DateEncoder | None:
    if not stats.is_mostly_dates:
        return (
            DateEncoder(markers=stats.encoder.markers, is_compact=True)
            if has_compact_dates(stats, heading)
            else None
        )
    texts = stats.sample_values
    from knncore.datasets.dates import find_ambiguous_date, infer_day_first, parse_date

    if 2 * sum(parse_date(text, day_first=False) is not None for text in texts) <= len(texts):
        return None
    day_first = override.get("day_first")
    if day_first is None:
        day_first = infer_day_first(stats.distinct_cells[0])
    if day_first is None and find_ambiguous_date(stats.distinct_cells[0]):
        day_first = False
    return DateEncoder(markers=stats.encoder.markers, day_first=day_first)
