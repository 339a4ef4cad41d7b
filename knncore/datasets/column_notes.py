"""The notes that report how a training column's cells were read."""

import re
from collections.abc import Mapping

from knncore.datasets.column_inference import ColumnInference
from knncore.datasets.column_stats import ColumnStats
from knncore.datasets.encoders import DateEncoder, NumberEncoder
from knncore.datasets.missing_values import count_isolated_zeros
from knncore.datasets.quantities import ONE, parse_quantity
from knncore.io.number_format import MISSING_MARKERS
from knncore.io.options import ColumnOverride
from knncore.messages import Message, message
from knncore.utils.truncation import truncate_list, truncate_row_numbers

_MAX_COMPARED_CATEGORIES = 1000
_MAX_COLUMNS_FOR_QUESTIONS = 200
_MAX_EXAMPLE_LENGTH = 40


def get_marker_notes(
    inference: ColumnInference, name: str, marker_counts: Mapping[str, int], override: ColumnOverride
) -> list[Message]:
    """Report the markers that made cells missing, other than the usual ones in a feature."""
    stats, notes = inference.stats, []
    markers, is_target = stats.encoder.markers, inference.role == "label"
    if reported := [text for text in marker_counts if is_target or text not in MISSING_MARKERS]:
        code = "dataset.target_markers" if is_target else "dataset.markers"
        count = sum(marker_counts[text] for text in reported)
        notes.append(
            message(code, column=name, count=count, markers=truncate_list([f"“{t}”" for t in reported]))
        )
    if markers.empty_as_zero:
        notes.append(message("dataset.empty_as_zero", column=name))
    if (
        inference.kind != "number"
        and "NA" not in markers.texts
        and stats.index not in stats.table.missing_markers
    ):
        is_named = "NA" in (*stats.table.reading.get("not_missing", ()), *override.get("not_missing", ()))
        if not is_named:
            notes.append(message("dataset.na_is_value", column=name))
    return notes


def get_number_notes(inference: ColumnInference, name: str, override: ColumnOverride) -> list[Message]:
    stats = inference.stats
    encoder, notes = stats.encoder, get_invalid_cell_notes(stats, name)
    if isinstance(encoder, DateEncoder):
        return (
            notes
            if "day_first" in override
            else notes + get_date_order_notes(stats, name, is_order_known=False)
        )
    assert isinstance(encoder, NumberEncoder)
    if not stats.is_plain:
        notes += get_conversion_notes(stats, name) or _get_unit_notes(stats, encoder, name)
        notes += _get_currency_notes(stats, name)
    if zero_count := _count_ambiguous_zeros(inference, override):
        notes.append(message("dataset.zeros_ambiguous", column=name, count=zero_count))
    return notes


def get_date_order_notes(stats: ColumnStats, name: str, is_order_known: bool) -> list[Message]:
    """Report dates that are read month first, unless the cells or, failing that, training confirm it."""
    from knncore.datasets.dates import find_ambiguous_date, infer_day_first

    assert isinstance(stats.encoder, DateEncoder)
    if stats.encoder.day_first or not (example := find_ambiguous_date(stats.distinct_cells[0])):
        return []
    day_first = infer_day_first(stats.distinct_cells[0])
    is_confirmed = is_order_known if day_first is None else not day_first
    return [] if is_confirmed else [message("dataset.month_first", column=name, example=example)]


def get_invalid_cell_notes(stats: ColumnStats, name: str) -> list[Message]:
    rows = stats.numbers.invalid_rows
    if not len(rows):
        return []
    example = stats.get_texts(rows[:1])[0].strip()[:_MAX_EXAMPLE_LENGTH]
    return [message("dataset.strays", column=name, rows=truncate_row_numbers(rows), example=example)]


def get_conversion_notes(stats: ColumnStats, name: str) -> list[Message]:
    numbers, encoder = stats.numbers, stats.encoder
    if not numbers.converted_count or not isinstance(encoder, NumberEncoder):
        return []
    unit = "" if encoder.unit.symbol == ONE else encoder.unit.symbol
    examples = [
        f"{text} → {value:.10g} {'' if ':' in text else unit}".rstrip()
        for text, value in numbers.converted_examples.items()
    ]
    return [message("dataset.converted", column=name, count=numbers.converted_count, examples=examples)]


def get_ordinal_notes(stats: ColumnStats, name: str) -> list[Message]:
    rows = stats.numbers.invalid_rows
    if not len(rows):
        return []
    values = truncate_list(list(dict.fromkeys(map(str.strip, stats.get_texts(rows[:1000])))))
    return [message("dataset.not_in_order", column=name, count=len(rows), values=values)]


def get_spelling_notes(name: str, groups: list[list[str]], is_case_inferred: bool) -> list[Message]:
    """Report the spellings that were merged, and similar ones that were not."""
    notes = []
    if merged := [" = ".join(group[:4]) for group in groups if len(group) > 1]:
        notes.append(message("dataset.spellings_merged", column=name, spellings=truncate_list(merged)))
    by_case: dict[str, list[str]] = {}
    by_letters: dict[str, list[str]] = {}
    for value, *_ in groups[:_MAX_COMPARED_CATEGORIES]:
        by_case.setdefault(value.casefold(), []).append(value)
        letters = re.sub(r"[\s_.。-]", "", value.casefold())
        if len(letters) > 2 and letters.isalpha() and len(by_case[value.casefold()]) == 1:
            by_letters.setdefault(letters, []).append(value)
    for code, similar_groups in (
        ("dataset.case_kept", by_case if is_case_inferred else {}),
        ("dataset.spellings_alike", by_letters),
    ):
        if similar := [" / ".join(group[:4]) for group in similar_groups.values() if len(group) > 1]:
            notes.append(message(code, column=name, spellings=truncate_list(similar)))
    return notes


def _get_unit_notes(stats: ColumnStats, encoder: NumberEncoder, name: str) -> list[Message]:
    unit = stats.number_format.unit
    return [message("tables.unit", column=name, unit=unit)] if unit and encoder.unit.symbol != ONE else []


def _get_currency_notes(stats: ColumnStats, name: str) -> list[Message]:
    examples = {
        quantity.currency: text
        for text in stats.sample_values
        if not text.replace(".", "").isdigit() and (quantity := parse_quantity(text)) and quantity.currency
    }
    if len(examples) < 2:
        return []
    return [message("tables.mixed_signs", column=name, examples=list(examples.values())[:3])]


def _count_ambiguous_zeros(inference: ColumnInference, override: ColumnOverride) -> int:
    """The number of a feature's zeros that may be missing values, unless the user has answered that."""
    stats = inference.stats
    numbers, table = stats.numbers, stats.table
    if numbers.minimum or inference.role != "feature" or len(table.names) > _MAX_COLUMNS_FOR_QUESTIONS:
        return 0
    is_answered = "0" in (*table.reading.get("not_missing", ()), *override.get("not_missing", ()))
    return 0 if is_answered or numbers.distinct_count <= 10 else count_isolated_zeros(numbers.values)
