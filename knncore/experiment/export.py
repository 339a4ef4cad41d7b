"""The columns that an export appends to a table. Headings and flags are the same in every language."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from knncore.datasets.feature_stats import Flag
from knncore.experiment.vote_shares import ShareBlock
from knncore.io import Table
from knncore.io.writer import write_table
from knncore.messages import Message
from knncore.neighbors.aggregation import Predictions
from knncore.utils.arrays import BoolArray, FloatArray, IntArray

FileType = Literal["csv", "xlsx"]

type ResultColumns = dict[str, NDArray[Any]]
"""Object arrays by heading, with one entry for each predicted row. None is an empty cell."""

MAX_SHARE_COLUMNS = 20
# Shares are rounded to multiples of 1 / _SHARE_STEPS, so that equal cells can be one Python object.
_SHARE_STEPS = 10_000
_SIGNIFICANT_DIGITS = 12


def create_prediction_columns(predictions: Predictions, classes: list[str]) -> ResultColumns:
    if predictions.spread is not None:
        return {
            "prediction": _round_numbers(predictions.values),
            "spread": _round_numbers(predictions.spread),
        }
    assert predictions.share is not None
    return {
        "prediction": np.array(classes, dtype=object)[predictions.values],
        "vote share": _list_share_values()[_quantize_shares(predictions.share)],
    }


def create_flag_column(flags: Mapping[Flag, BoolArray]) -> ResultColumns:
    """Each row's flags, separated by spaces."""
    texts = [
        " ".join(name for bit, name in enumerate(flags) if bits >> bit & 1) for bits in range(2 ** len(flags))
    ]
    bit_masks = np.sum([mask * (1 << bit) for bit, mask in enumerate(flags.values())], axis=0)
    return {"flags": np.array(texts, dtype=object)[bit_masks]}


def create_share_columns(
    blocks: Iterable[ShareBlock], classes: list[str], predictions: Predictions, positive: int | None
) -> ResultColumns:
    """One for each class. Past MAX_SHARE_COLUMNS, only one for `positive`, and `blocks` is not read."""
    values = _list_share_values()
    if not 0 < len(classes) <= MAX_SHARE_COLUMNS:
        if positive is None or predictions.scores is None:
            return {}
        return {f"share: {classes[positive]}": values[_quantize_shares(predictions.scores)]}
    steps = np.zeros((len(predictions.values), len(classes)), dtype=np.uint16)
    for positions, shares in blocks:
        steps[positions] = _quantize_shares(shares[:, : len(classes)])
    return {f"share: {label}": values[steps[:, index]] for index, label in enumerate(classes)}


def write_results(
    table: Table,
    columns: ResultColumns,
    positions: IntArray,
    file_type: FileType,
    rows: IntArray | None = None,
) -> tuple[bytes, list[Message]]:
    """`table` with `columns` appended.

    `positions` holds each table row's index into the columns, or -1 if it has no result. With `rows`, only
    those rows are written, in that order.
    """
    if rows is not None:
        table, positions = replace(table, grid=table.grid[rows]), positions[rows]
    extra = {
        heading: np.append(values, np.array([None]))[positions].tolist()
        for heading, values in columns.items()
    }
    return write_table(table, extra, file_type)


def locate_rows(table: Table, rows: IntArray) -> IntArray:
    """For each row of `table`, its index in `rows`, or -1. Rows past the table's end are ignored."""
    positions = np.full(table.n_rows, -1)
    in_table = np.flatnonzero(rows < table.n_rows)
    positions[rows[in_table]] = in_table
    return positions


def _list_share_values() -> NDArray[Any]:
    return (np.arange(_SHARE_STEPS + 1) / _SHARE_STEPS).astype(object)


def _quantize_shares(shares: FloatArray) -> NDArray[np.uint16]:
    return np.rint(shares * _SHARE_STEPS).astype(np.uint16)


def _round_numbers(values: NDArray[Any]) -> NDArray[Any]:
    """Removes the rounding error of a mean, as in 20.339999999999996."""
    return np.array([float(f"{value:.{_SIGNIFICANT_DIGITS}g}") for value in values.tolist()], dtype=object)
