"""Validation of the targets that library users pass."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knncore.errors import InputError
from knncore.neighbors.base import warn_column_vector
from knncore.neighbors.data_frames import is_missing
from knncore.utils.arrays import FloatArray, IntArray
from knncore.utils.truncation import truncate_list

# Squared errors of targets up to this magnitude can be summed without overflow.
_MAX_TARGET = 1e150


def check_labels(y: ArrayLike | None, n_samples: int) -> NDArray[Any]:
    """`y` as a flat array with one class label for each row."""
    if isinstance(y, np.ndarray) and y.dtype.kind in "biuU" and y.shape == (n_samples,):
        return np.asarray(y)  # Such an array can hold no missing value, fraction or mixture.
    cells = _check_cells(y, n_samples)
    for row, label in enumerate(cells, start=1):
        if isinstance(label, float | np.floating) and not float(label).is_integer():
            raise InputError("model.continuous_label", row=row, value=str(label))
        if isinstance(label, str) != isinstance(cells[0], str):
            raise InputError("model.mixed_labels", row=row)
    return np.asarray(y).ravel()


def check_numeric_targets(y: ArrayLike | None, n_samples: int) -> FloatArray:
    """`y` as a new flat array with one finite number for each row."""
    if getattr(getattr(y, "dtype", None), "kind", None) in ("i", "u", "f"):
        targets = np.array(y, dtype=np.float64)
        if targets.shape == (n_samples,) and (np.abs(targets) <= _MAX_TARGET).all():
            return targets
    cells = _check_cells(y, n_samples)
    for row, cell in enumerate(cells, start=1):
        if isinstance(cell, str) or not hasattr(cell, "__float__") or not abs(cell) <= _MAX_TARGET:
            raise InputError("library.bad_target", row=row, value=repr(cell), limit=_MAX_TARGET)
    return np.array(cells, dtype=np.float64)


def check_label_type(labels: NDArray[Any], classes: NDArray[Any]) -> None:
    """Raise InputError if one array holds text and the other doesn't, since no label could then match."""
    if len(labels) and isinstance(labels[0], str) != isinstance(classes[0], str):
        given, fitted = labels[:1].tolist()[0], classes[:1].tolist()[0]
        raise InputError("library.label_type", given=repr(given), expected=repr(fitted))


def find_class(classes: NDArray[Any], label: object) -> int:
    """The index of the positive class `label`."""
    labels = classes.tolist()
    if label not in labels:
        allowed = truncate_list([repr(each) for each in labels])
        raise InputError("library.unknown_class", label=repr(label), classes=allowed)
    return int(labels.index(label))


def encode_labels(labels: NDArray[Any]) -> tuple[NDArray[Any], IntArray]:
    """The classes in sort order, and each row's position among them."""
    if labels.dtype.kind in "iu" and len(labels) and 0 <= labels.min() <= labels.max() < len(labels):
        present = np.bincount(labels.astype(np.intp)) > 0
        return np.flatnonzero(present).astype(labels.dtype), (np.cumsum(present) - 1).take(
            labels.astype(np.intp)
        )
    values = labels.tolist()
    classes = sorted(set(values))
    codes = {label: code for code, label in enumerate(classes)}
    y = np.fromiter(map(codes.__getitem__, values), dtype=np.intp, count=len(values))
    return np.array(classes, dtype=labels.dtype), y


def _check_cells(y: ArrayLike | None, n_samples: int) -> list[Any]:
    """One Python object for each row, none of them missing."""
    if y is None:
        raise InputError("model.no_labels")
    # As objects, a NaN or a number among strings keeps its type.
    cells = np.asarray(y, dtype=object)
    if cells.ndim == 2 and cells.shape[1] == 1:
        warn_column_vector()
    elif cells.ndim != 1:
        raise InputError("model.label_shape", shape=str(cells.shape))
    if len(cells) != n_samples:
        raise InputError("model.label_count", rows=n_samples, labels=len(cells))
    values: list[Any] = cells.ravel().tolist()
    for row, value in enumerate(values, start=1):
        if is_missing(value):
            raise InputError("model.blank_label", row=row)
    return values
