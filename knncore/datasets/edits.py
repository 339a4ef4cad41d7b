"""Application of an edit log to a dataset. The table is not modified, and every row keeps its number."""

import math
from dataclasses import replace
from typing import Literal, NotRequired, TypedDict

import numpy as np

from knncore.datasets.alignment import encode_case
from knncore.datasets.dataset import Dataset
from knncore.datasets.encoders import CategoryEncoder
from knncore.datasets.images.encoding import parse_pixels
from knncore.errors import InputError

Case = dict[str, str]
"""The typed text of a new case, by column number. Other columns keep their default values.

For images it can also have the keys that images/encoding.py lists.
"""


class Edit(TypedDict):
    """One change to the training rows. The numbers of added rows follow the table's last row."""

    action: Literal["add", "move", "relabel", "remove"]
    row: NotRequired[int]
    values: NotRequired[Case]
    label: NotRequired[str]


REMOVED = -2
"""The value of `y` for a removed row, which unlike an UNLABELED row is not predicted."""

Cells = dict[tuple[int, int], str]
"""The text of edited cells, by (0-based row index, column number)."""


def apply_edits(dataset: Dataset, edits: list[Edit]) -> Dataset:
    """The dataset with `X` and `y` edited and extended by the added rows."""
    if not edits:
        return dataset
    if dataset.target is None:
        raise InputError("study.no_label")
    n_rows, n_added = len(dataset.y), sum(edit["action"] == "add" for edit in edits)
    edited = replace(
        _add_drawn_classes(_add_edited_categories(dataset, edits), edits),
        X=np.concatenate([dataset.X, np.full((n_added, len(dataset.features)), np.nan)]),
        y=np.concatenate([dataset.y, np.full(n_added, REMOVED, dtype=np.int32)]),
    )
    if dataset.target_values is not None:
        edited = replace(
            edited, target_values=np.concatenate([dataset.target_values, np.full(n_added, np.nan)])
        )
    cells: Cells = {}
    target = edited.target or dataset.target
    for edit_number, edit in enumerate(edits, 1):
        action = edit["action"]
        if action == "add":
            row, n_rows = n_rows, n_rows + 1
        else:
            row = edit.get("row", 0) - 1
            if not 0 <= row < n_rows or edited.y[row] == REMOVED:
                raise InputError("plot.edit_no_row", edit=edit_number, row=row + 1)
        if action in ("add", "move") and "pixels" in edit.get("values", {}):
            edited.X[row] = parse_pixels(edit["values"]["pixels"], len(edited.features))
            pixels = zip(edited.features, edited.X[row].tolist(), strict=True)
            cells.update(((row, column.number), column.format_value(value)) for column, value in pixels)
        elif action in ("add", "move"):
            texts = _parse_column_numbers(edited, edit.get("values", {}), edit_number)
            _write_features(edited, row, texts, edit_number)
            cells.update(((row, number), text) for number, text in texts.items())
        if action in ("add", "relabel"):
            value = target.encoder.encode_text(edit.get("label", ""))
            _write_target(edited, row, value, edit_number, edit.get("label", ""))
            cells[row, target.number] = target.format_value(value)
        if action == "remove":
            edited.y[row] = REMOVED
    return replace(edited, unedited=dataset, edited_cells=cells)


def _add_edited_categories(dataset: Dataset, edits: list[Edit]) -> Dataset:
    """Assign a code to each category that occurs only in `edits`."""
    extended = {}
    for column in dataset.features:
        if isinstance(column.encoder, CategoryEncoder):
            texts = [edit.get("values", {}).get(str(column.number), "") for edit in edits]
            extended[column.number] = replace(column, encoder=column.encoder.add_categories(texts))
    return replace(
        dataset,
        columns=[extended.get(column.number, column) for column in dataset.columns],
        features=[extended.get(column.number, column) for column in dataset.features],
    )


def _add_drawn_classes(dataset: Dataset, edits: list[Edit]) -> Dataset:
    """An added image can introduce a class. In any other edit an unknown label is an error."""
    labels = [edit.get("label", "") for edit in edits if "pixels" in edit.get("values", {})]
    if not (labels and dataset.target and isinstance(dataset.target.encoder, CategoryEncoder)):
        return dataset
    target = replace(dataset.target, encoder=dataset.target.encoder.add_categories(labels))
    columns = [target if column is dataset.target else column for column in dataset.columns]
    return replace(dataset, columns=columns, target=target, classes=target.values)


def _parse_column_numbers(dataset: Dataset, values: Case, edit_number: int) -> dict[int, str]:
    """Key `values` by integer. A column that is now ignored is accepted; the target is not."""
    numbers = {str(column.number): column.number for column in dataset.columns if column.role != "label"}
    for key in values:
        if key not in numbers:
            raise InputError("plot.edit_no_column", edit=edit_number, column=key)
    return {numbers[key]: text for key, text in values.items()}


def _write_features(dataset: Dataset, row: int, texts: dict[int, str], edit_number: int) -> None:
    try:
        values = encode_case(dataset, texts)[0]
    except InputError as error:
        raise InputError("plot.edit_bad_value", edit=edit_number, reason=error.message) from error
    features = [feature for feature, column in enumerate(dataset.features) if column.number in texts]
    dataset.X[row, features] = values[features]


def _write_target(dataset: Dataset, row: int, value: float, edit_number: int, text: str) -> None:
    """`value` is the encoded `text`."""
    if dataset.target_values is None:
        if not 0 <= value < len(dataset.classes):
            raise InputError("plot.edit_no_class", edit=edit_number, label=text)
        dataset.y[row] = value
    elif math.isfinite(value):
        dataset.y[row], dataset.target_values[row] = 0, value
    else:
        raise InputError("target.edit_not_a_number", edit=edit_number, text=text)
