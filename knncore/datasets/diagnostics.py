"""Notes on properties of a dataset's features, classes and rows that can make results misleading."""

import numpy as np

from knncore.datasets.column import Column
from knncore.datasets.dataset import Dataset
from knncore.messages import Message, message
from knncore.utils.duplicates import find_unique_rows
from knncore.utils.truncation import truncate_list, truncate_row_numbers

_MIN_CLASS_SIZE = 5
_MIN_ROWS = 20


def diagnose_dataset(dataset: Dataset) -> list[Message]:
    notes = []
    # An image's border is expected to be constant.
    constant = [column.name for column in dataset.features if _is_constant(column)]
    if constant and not dataset.image_shape:
        notes.append(message("dataset.constant", columns=truncate_list(constant)))
    if len(dataset.classes) < 2 or not dataset.features:
        return notes
    if len(dataset.labeled_rows) >= _MIN_ROWS:
        small_codes = np.flatnonzero(dataset.class_counts < _MIN_CLASS_SIZE)
        if small := [dataset.classes[code] for code in small_codes]:
            notes.append(message("dataset.small_classes", labels=truncate_list(small), size=_MIN_CLASS_SIZE))
    return notes + _get_conflict_notes(dataset)


def _is_constant(column: Column) -> bool:
    if column.is_numeric:
        return column.low == column.high
    return len(column.values) + (column.missing > 0) == 1


def _get_conflict_notes(dataset: Dataset) -> list[Message]:
    """Report the rows that are identical in every feature but differ in class."""
    first_rows, groups = find_unique_rows(dataset.X_labeled)
    if len(first_rows) == len(groups):
        return []
    y = dataset.y_labeled
    has_conflict = np.zeros(len(first_rows), dtype=np.bool_)
    has_conflict[groups[y != y[first_rows][groups]]] = True
    if not has_conflict.any():
        return []
    example = truncate_row_numbers(dataset.labeled_rows[groups == has_conflict.argmax()])
    return [message("dataset.conflicting_rows", count=int(has_conflict[groups].sum()), rows=example)]
