"""Encoding of new rows, typed or from a second file, with the encoders of a training dataset."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.datasets.build import stack_features
from knncore.datasets.column import Column
from knncore.datasets.column_matching import is_header_misdetected, match_columns
from knncore.datasets.column_notes import (
    get_conversion_notes,
    get_date_order_notes,
    get_invalid_cell_notes,
    get_ordinal_notes,
)
from knncore.datasets.column_stats import ColumnStats, TableStats
from knncore.datasets.dataset import UNLABELED, AlignedDataset, Dataset
from knncore.datasets.encoders import (
    CategoryEncoder,
    DateEncoder,
    Encoder,
    NumberEncoder,
    NumericEncoder,
    RescalingEncoder,
    SecondFileFormat,
    UnitConflictError,
)
from knncore.datasets.quantities import ONE, parse_quantity
from knncore.datasets.target_builder import split_target_values
from knncore.datasets.target_encoding import IntervalEncoder
from knncore.datasets.units import find_heading_currency, find_heading_unit
from knncore.errors import InputError
from knncore.io import Table
from knncore.io.number_format import INVALID, Decimal, NumberFormat
from knncore.io.options import ColumnFormat
from knncore.messages import Message, message
from knncore.progress import track_items, track_range
from knncore.utils.arrays import FloatArray
from knncore.utils.truncation import truncate_list

WARNING_CODES = ("dataset.other_unit", "dataset.mostly_outside", "dataset.mostly_blank")
"""The notes that put all of a second file's predictions in doubt. They precede the other column notes."""

_MAX_COLUMN_NOTES = 10
_MIN_UNIT_RATIO = 50
_MIN_ROWS_WITHOUT_MARGIN = 5


def encode_case(dataset: Dataset, texts: dict[int, str]) -> FloatArray:
    """One row of shape (1, n_features) from `texts`, which are keyed by 1-based column number."""
    row = np.empty((1, len(dataset.features)))
    for index, column in enumerate(dataset.features):
        text = texts.get(column.number, "")
        row[0, index] = column.encoder.encode_text(text)
        if row[0, index] == INVALID:
            if column.kind == "ordinal":
                raise InputError("dataset.not_a_level", column=column.name, text=text, levels=column.values)
            raise InputError("dataset.not_a_number", column=column.name, text=text)
    return row


def align_columns(dataset: Dataset, table: Table, stats: TableStats | None = None) -> AlignedDataset:
    """Encode `table` as `dataset` was encoded. Pass `stats` to reuse the table's parsed cells.

    The result holds `table`, unless the training data shows that its header was misdetected.
    """
    if table.with_columns:
        table, stats = table.with_columns(dataset.column_names), None
    if table.with_other_header and is_header_misdetected(dataset, table):
        table, stats = replace(table.with_other_header(), sheets=table.sheets), None
    indices, matching_notes = match_columns(dataset, table)
    column_stats = (stats or TableStats(table)).columns
    features: list[NDArray[Any]] = []
    column_notes: list[Message] = []
    with track_range(0, 0.9):
        for column in track_items(dataset.features):
            values, feature_notes = _encode_feature(column, column_stats[indices[column.number]])
            features.append(values)
            column_notes += feature_notes
    notes = [message("dataset.in_second_file", note=note) for note in table.notes]
    column_notes.sort(key=lambda note: note["code"] not in WARNING_CODES)
    notes += matching_notes + column_notes[:_MAX_COLUMN_NOTES]
    y, target_values, classes = None, None, dataset.classes
    if dataset.target and dataset.target.number in indices:
        targets, unseen, target_notes = _encode_target(
            dataset.target, column_stats[indices[dataset.target.number]]
        )
        (y, target_values), classes = split_target_values(targets), classes + unseen
        notes += target_notes
    group, group_codes = dataset.group_column, None
    if group and group.number in indices:
        group_codes = _encode_categories(group, column_stats[indices[group.number]])[0]
    name_column = indices.get(dataset.name_column.number) if dataset.name_column else None
    with track_range(0.9, 1):
        X = stack_features(features, table.n_rows)
    return AlignedDataset(table, X, y, classes, name_column, notes, target_values, group_codes)


def _encode_target(column: Column, stats: ColumnStats) -> tuple[NDArray[Any], list[str], list[Message]]:
    """The class codes or numbers, the unseen classes, and notes."""
    encoder = column.encoder
    if isinstance(encoder, IntervalEncoder) or column.is_numeric:
        numbers = encoder.numbers if isinstance(encoder, IntervalEncoder) else encoder
        values, notes = _encode_feature(replace(column, kind="number", encoder=numbers), stats)
        # A missing target is a row to predict, and a target's range says nothing against the predictions.
        notes = [
            note for note in notes if note["code"] not in ("dataset.mostly_blank", "dataset.mostly_outside")
        ]
        return encoder.encode_numbers(values) if isinstance(encoder, IntervalEncoder) else values, [], notes
    codes, unseen = _encode_categories(column, stats)
    if stats.is_empty:
        codes[:] = UNLABELED  # Even where an empty training cell is 0.
    return codes, unseen, [message("dataset.unseen_labels", labels=truncate_list(unseen))] * bool(unseen)


def _encode_feature(column: Column, stats: ColumnStats) -> tuple[NDArray[Any], list[Message]]:
    values: NDArray[Any]
    if isinstance(column.encoder, NumericEncoder):
        stats = stats.with_encoder(_adapt_encoder(column, _add_markers(column.encoder, stats.table), stats))
        try:
            numbers = stats.numbers
        except UnitConflictError as error:
            found, trained = error.args
            raise InputError(
                "dataset.unit_conflict", column=column.name, unit=found, trained=trained
            ) from None
        values, count = numbers.values, numbers.count
        if column.kind == "ordinal":
            notes = get_ordinal_notes(stats, column.name)
        else:
            notes = get_invalid_cell_notes(stats, column.name) + _get_range_notes(column, stats)
            notes += _get_second_file_conversion_notes(stats, column.name)
        if isinstance(column.encoder, DateEncoder):
            notes += get_date_order_notes(stats, column.name, column.encoder.day_first is not None)
    else:
        values, unseen = _encode_categories(column, stats)
        notes = [message("dataset.unseen_values", column=column.name, values=truncate_list(unseen))] * bool(
            unseen
        )
        # In a checkbox column, with one category, an empty cell is an answer.
        count = stats.n_rows if len(column.values) == 1 and column.missing else int((values >= 0).sum())
    if 2 * count < stats.n_rows:
        notes.append(message("dataset.mostly_blank", column=column.name, number=column.number))
    return values, notes


def _encode_categories(column: Column, stats: ColumnStats) -> tuple[NDArray[np.int32], list[str]]:
    assert isinstance(column.encoder, CategoryEncoder)
    texts, inverse = stats.distinct_cells
    codes, unseen = _add_markers(column.encoder, stats.table).encode_texts(texts)
    return codes[inverse], unseen


def _add_markers[EncoderType: Encoder](encoder: EncoderType, table: Table) -> EncoderType:
    """Apply the markers that the second file's own read options name."""
    missing, not_missing = table.reading.get("missing", ()), table.reading.get("not_missing", ())
    if not missing and not not_missing:
        return encoder
    return replace(encoder, markers=encoder.markers.update(missing, not_missing))


def _adapt_encoder(column: Column, encoder: NumericEncoder, stats: ColumnStats) -> NumericEncoder:
    """Give a NumberEncoder what it needs to read the second file's column `stats`."""
    if not isinstance(encoder, NumberEncoder):
        return encoder
    table, number_format = stats.table, stats.number_format
    column_format = table.reading.get("column_formats", {}).get(str(stats.index + 1))
    if column_format and encoder.plain_numbers:
        return _create_fixed_encoder(encoder, column_format)
    marks_by_separator: dict[str | None, Decimal] = {";": ",", ",": ".", None: "."}
    decimal = marks_by_separator.get(table.reading.get("separator"), encoder.number_format.decimal)
    second_file = SecondFileFormat(
        number_format,
        number_format.decimal if number_format.is_chosen else decimal,
        -math.inf if column.low is None else column.low,
        math.inf if column.high is None else column.high,
    )
    unit = encoder.unit
    if not encoder.plain_numbers and not stats.is_plain:
        unit = unit._replace(
            symbol=unit.symbol or find_heading_unit(column.name),
            currency=unit.currency or find_heading_currency(column.name),
        )
    return replace(encoder, unit=unit, second_file=second_file)


def _create_fixed_encoder(encoder: NumberEncoder, column_format: ColumnFormat) -> NumberEncoder:
    """An encoder that reads every cell in `column_format`, whatever the training column's format is."""
    number_format = NumberFormat(column_format.get("decimal", "."), column_format.get("unit", ""))
    if rescaling := column_format.get("rescaling"):
        return RescalingEncoder(
            markers=encoder.markers, number_format=number_format, plain_numbers=True, rescaling=rescaling
        )
    return NumberEncoder(markers=encoder.markers, number_format=number_format, plain_numbers=True)


def _get_second_file_conversion_notes(stats: ColumnStats, name: str) -> list[Message]:
    examples = stats.numbers.converted_examples
    symbol = stats.encoder.unit.symbol if isinstance(stats.encoder, NumberEncoder) else ""
    are_percentages = examples and symbol != ONE and all((symbol == "%") != ("%" in t) for t in examples)
    if are_percentages or isinstance(stats.encoder, RescalingEncoder):
        return [message("dataset.percent_as_fraction", column=name)]
    return get_conversion_notes(stats, name)


def _states_training_unit(stats: ColumnStats) -> bool:
    has_unit = isinstance(stats.encoder, NumberEncoder) and stats.encoder.unit.symbol
    return bool(has_unit) and all(q.unit for q in map(parse_quantity, stats.sample_values) if q)


def _get_range_notes(column: Column, stats: ColumnStats) -> list[Message]:
    """Report a second file's column that appears to be in another unit, or is mostly out of range."""
    numbers = stats.numbers
    if not numbers.count or column.low is None or column.high is None:
        return []
    trained, new = max(abs(column.low), abs(column.high)), max(abs(numbers.minimum), abs(numbers.maximum))
    # Small values alone are no evidence, since a skewed column has many.
    is_disjoint = numbers.maximum < column.low or (new <= 1 and not numbers.is_integer)
    is_smaller = new and trained > _MIN_UNIT_RATIO * new and is_disjoint
    is_larger = trained and abs(numbers.mean) > _MIN_UNIT_RATIO * trained
    if (is_smaller or is_larger) and not _states_training_unit(stats):
        return [message("dataset.other_unit", column=column.name, new=new, trained=trained)]
    # Among a few rows, some lie just outside the range by chance.
    margin = column.high - column.low if numbers.count < _MIN_ROWS_WITHOUT_MARGIN else 0
    lower_bound, upper_bound = column.low - margin, column.high + margin
    if lower_bound <= numbers.minimum <= numbers.maximum <= upper_bound:
        return []
    count = int(np.count_nonzero((numbers.values < lower_bound) | (numbers.values > upper_bound)))
    if 2 * count <= numbers.count:
        return []
    low, high = column.format_value(column.low), column.format_value(column.high)
    return [
        message(
            "dataset.mostly_outside", column=column.name, count=count, total=numbers.count, low=low, high=high
        )
    ]
