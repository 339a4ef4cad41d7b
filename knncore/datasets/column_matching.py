"""Matching of a table's columns to given names, or to the columns of a training dataset."""

import re
import unicodedata
from collections.abc import Sequence

from knncore.datasets.dataset import Dataset
from knncore.errors import InputError
from knncore.io import Table
from knncore.messages import Message, message
from knncore.utils.truncation import truncate_list

ColumnIndices = dict[int, int]
"""The 0-based index in a second table of each training column, by its 1-based column number."""

_MAX_LISTED_NAMES = 20
_MAX_NOTES = 10


def find_column(table: Table, name_or_number: str) -> int:
    """The 1-based number of the column with this name, or else with this number."""
    if name_or_number in table.names:
        return table.names.index(name_or_number) + 1
    normalized_names = list(map(_normalize_name, table.names))
    if _normalize_name(name_or_number) in normalized_names:
        return normalized_names.index(_normalize_name(name_or_number)) + 1
    if name_or_number.strip() in map(str, range(1, len(table.names) + 1)):
        return int(name_or_number)
    listed_names = truncate_list(table.names, limit=_MAX_LISTED_NAMES)
    raise InputError("dataset.no_such_column", column=name_or_number, columns=listed_names)


def is_header_misdetected(dataset: Dataset, table: Table) -> bool:
    """Whether the training names and categories contradict `table.header`."""
    feature_names = {_normalize_name(column.name) for column in dataset.features}
    if not table.header:
        return dataset.has_header and feature_names <= set(map(_normalize_name, table.grid.get_row(0)))
    headings = set(map(_normalize_name, table.headings))
    if headings & feature_names:
        return False
    categories = {_normalize_name(value) for column in dataset.columns for value in column.values}
    return 2 * len(headings & categories) > len(headings)


def match_columns(dataset: Dataset, table: Table) -> tuple[ColumnIndices, list[Message]]:
    """Match by name, or by position if a header is absent. Raise InputError if a feature has no match."""
    indices = _match_by_name(dataset.column_names, table.names) if table.header else {}
    notes: list[Message] = []
    if not table.header or not (
        dataset.has_header or any(column.number in indices for column in dataset.features)
    ):
        indices, notes = _match_by_position(dataset, table)
    if unmatched := [column.name for column in dataset.features if column.number not in indices]:
        if not indices and table.header:
            raise InputError(
                "dataset.no_shared_columns",
                found=truncate_list(table.names),
                columns=truncate_list(unmatched),
            )
        raise InputError("dataset.missing_columns", columns=truncate_list(unmatched))
    return indices, notes + _get_duplicate_name_notes(dataset, table, indices)


def _normalize_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _remove_separators(name: str) -> str:
    return re.sub(r"[ _]|(?<!\d)\.", "", _normalize_name(name))


def _match_by_name(training_names: Sequence[str], names: Sequence[str]) -> ColumnIndices:
    """Match exactly, then ignoring case, then ignoring separators. Duplicate names match in order."""
    indices: ColumnIndices = {}
    for get_key in (str, _normalize_name, _remove_separators):
        matched = set(indices.values())
        available: dict[str, list[int]] = {}
        for index, name in enumerate(names):
            if index not in matched:
                available.setdefault(get_key(name), []).append(index)
        for number, name in enumerate(training_names, 1):
            if number not in indices and available.get(get_key(name)):
                indices[number] = available[get_key(name)].pop(0)
    return indices


def _match_by_position(dataset: Dataset, table: Table) -> tuple[ColumnIndices, list[Message]]:
    """Take the first layout of the table's width: all, non-empty or used columns, with the target or not."""
    all_numbers = list(range(1, len(dataset.column_names) + 1))
    non_empty_numbers = [column.number for column in dataset.columns]
    used_numbers = [column.number for column in dataset.columns if column.role in ("feature", "label")]
    target_number = dataset.target.number if dataset.target else None
    layouts = [
        [number for number in numbers if includes_target or number != target_number]
        for numbers in (all_numbers, non_empty_numbers, used_numbers)
        for includes_target in (True, False)
    ]
    for numbers in layouts:
        if len(numbers) == len(table.names):
            names = truncate_list([dataset.column_names[number - 1] for number in numbers])
            is_same_layout = not table.header and not dataset.has_header and numbers in layouts[:2]
            notes = [] if is_same_layout else [message("dataset.matched_by_position", columns=names)]
            return {number: index for index, number in enumerate(numbers)}, notes
    raise InputError("dataset.wrong_width", found=len(table.names), needed=len(layouts[1]))


def _get_duplicate_name_notes(dataset: Dataset, table: Table, indices: ColumnIndices) -> list[Message]:
    matched = set(indices.values())
    unused_names = {_normalize_name(name) for index, name in enumerate(table.names) if index not in matched}
    return [
        message("dataset.namesakes", column=column.name, number=indices[column.number] + 1)
        for column in dataset.features
        if table.header and _normalize_name(column.name) in unused_names
    ][:_MAX_NOTES]
