"""The column overrides that read cells as version 1 did."""

from contextlib import suppress

import numpy as np

from knncore.datasets import Dataset, align_columns
from knncore.datasets.column import Column
from knncore.datasets.column_matching import match_columns
from knncore.datasets.missing_values import PLACEHOLDERS, SPREADSHEET_ERRORS
from knncore.errors import InputError
from knncore.experiment.config import Source
from knncore.experiment.sources import load_dataset
from knncore.io import Table
from knncore.io.cells import sample_rows
from knncore.io.number_format import INVALID
from knncore.io.options import ColumnFormat, Kind
from knncore.serialization.snapshot import Snapshot, create_state
from knncore.utils.arrays import FloatArray

_PERCENT_SAMPLE_SIZE = 30


def migrate_cell_conventions(snapshot: Snapshot) -> None:
    if snapshot.files:
        _keep_cell_reading(snapshot)
    if "second" in snapshot.files:
        # A file that can't be read is reported when the snapshot is opened.
        with suppress(InputError):
            _keep_second_file_formats(snapshot)


def pin_version_1_kinds(source: Source, fits: str, dataset: Dataset) -> None:
    """For a link without its file: restore the kind in `fits` where a newer rule infers another.

    Plain numbers in place of words, or words in place of numbers, still show that this is another file.
    """
    kinds: dict[str, Kind] = {"n": "number", "c": "category", "t": "text"}
    for column in dataset.columns:
        kind = kinds.get(fits[column.number - 1 : column.number])
        if kind is None or kind == column.kind:
            continue
        values = dataset.table.parse_numbers(column.number - 1)
        are_plain_numbers = not (values == INVALID).any()
        is_reinterpreted = (
            not are_plain_numbers
            and kind != "number"
            and (column.is_numeric or column.kind_reason["code"] == "dataset.kind_dates")
        )
        if is_reinterpreted or (are_plain_numbers and kind == "number"):
            source.setdefault("columns", {}).setdefault(str(column.number), {})["kind"] = kind


def _keep_cell_reading(snapshot: Snapshot) -> None:
    """Version 1 had one fixed set of missing-value markers, converted no units and kept spellings apart."""
    for override in snapshot.values.get("columns", {}).values():
        if override.get("role") == "ignore":
            continue
        override["infer_missing"] = False
        if override.get("kind") == "number" and override.get("role") != "label":
            override["plain_numbers"] = True
        else:
            override |= {"merge_spellings": False, "not_missing": sorted(SPREADSHEET_ERRORS | PLACEHOLDERS)}


def _keep_second_file_formats(snapshot: Snapshot) -> None:
    """Store the format that version 1 inferred for a second file's column, where it gives other numbers."""
    state = create_state(snapshot.values, "en")
    if "source" in snapshot.files:
        state["source"]["file"] = snapshot.files["source"]
    dataset = load_dataset({**state["source"], "edits": []})
    options = state["second"].get("reading", {}) if "second" in state else {}
    aligned = align_columns(dataset, snapshot.files["second"].read_table(options))
    indices = match_columns(dataset, aligned.table)[0]
    formats = {}
    for column, values in zip(dataset.features, aligned.X.T, strict=True):
        if column.kind == "number":
            column_format, expected = _read_whole_column(
                dataset, column, aligned.table, indices[column.number]
            )
            if not np.array_equal(values, expected, equal_nan=True):
                formats[str(indices[column.number] + 1)] = column_format
    snapshot.set_read_options("second", options | {"column_formats": formats})


def _read_whole_column(
    dataset: Dataset, column: Column, table: Table, index: int
) -> tuple[ColumnFormat, FloatArray]:
    """The format and values of column `index` of the second `table`, inferred from all of its rows."""
    decimal, unit, _ = table.number_formats[index]
    column_format: ColumnFormat = {"decimal": decimal, "unit": unit} if unit else {"decimal": decimal}
    values = table.parse_numbers(index)
    values[values == INVALID] = np.nan
    # Where only one file had percent signs, the column was rescaled if it then fit better.
    has_signs = _has_percent_signs(table, index)
    if column.mean is not None and has_signs != _has_percent_signs(dataset.table, column.number - 1):
        rescaled = values / 100 if has_signs else values * 100
        if np.nansum(np.abs(rescaled - column.mean)) < np.nansum(np.abs(values - column.mean)):
            return column_format | {"rescaling": "over-100" if has_signs else "times-100"}, rescaled
    return column_format, values


def _has_percent_signs(table: Table, column: int) -> bool:
    texts = table.get_texts(column, sample_rows(table.n_rows, _PERCENT_SAMPLE_SIZE))
    return any("%" in text or "％" in text for text in texts)
