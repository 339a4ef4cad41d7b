"""Columns from a list, an array, or a pandas or polars data frame. Neither library is imported."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from knncore.errors import InputError

type TableLike = Any
"""A sequence of rows, a two-dimensional array or a data frame."""


@dataclass(frozen=True)
class InputColumn:
    cells: NDArray[Any]
    kind: Literal["number", "category", "boolean", "text", "ordinal"] = "number"
    """What a data frame's dtype declares. The columns of an array are numbers."""
    order: tuple[object, ...] = ()
    """An ordinal column's values, from lowest to highest."""


@dataclass(frozen=True)
class InputTable:
    columns: list[InputColumn]
    names: list[Hashable] | None = None
    """A data frame's column names."""
    array: NDArray[Any] | None = None
    """All cells, if the input was not a data frame."""

    @property
    def n_rows(self) -> int:
        return len(self.columns[0].cells)


def is_data_frame(X: TableLike) -> bool:
    return hasattr(X, "columns") and (hasattr(X, "iloc") or hasattr(X, "get_columns"))


def read_input_table(X: TableLike) -> InputTable:
    if not is_data_frame(X):
        array = _check_array(X)
        return InputTable([InputColumn(cells) for cells in array.T], array=array)
    if not len(X.columns):
        raise InputError("model.no_columns", shape=str(X.shape))
    if hasattr(X, "iloc"):
        return InputTable([_read_pandas_column(series) for _, series in X.items()], list(X.columns))
    return InputTable([_read_polars_column(series) for series in X.get_columns()], list(X.columns))


def read_input_row(row: TableLike) -> InputTable:
    """One row: a sequence, a mapping or a pandas Series by column name, or a table of one row."""
    if isinstance(row, Mapping) or (hasattr(row, "iloc") and not is_data_frame(row)):
        names, values = [name for name, _ in row.items()], [value for _, value in row.items()]
        return InputTable(read_input_table([values]).columns, names)
    is_flat = not is_data_frame(row) and np.asarray(row, dtype=object).ndim == 1
    table = read_input_table([row] if is_flat else row)
    if table.n_rows != 1:
        raise InputError("library.not_one_row", rows=table.n_rows)
    return table


def is_missing(cell: object) -> bool:
    # NaN is unequal to itself, and pandas' NA answers a comparison with neither True nor False.
    same: object = cell == cell
    return cell is None or not (isinstance(same, bool | np.bool_) and same)


def _check_array(X: TableLike) -> NDArray[Any]:
    """`X` as a two-dimensional array whose cells keep their own types."""
    if hasattr(X, "nnz"):
        raise InputError("model.sparse")
    try:
        array = np.asarray(X)
    except ValueError as error:
        raise InputError("model.ragged") from error
    if array.dtype.kind in "US":
        # One string in a list would otherwise turn its numbers and NaNs into text too.
        array = np.asarray(X, dtype=object)
    if array.dtype.kind == "c":
        raise InputError("model.complex")
    if array.dtype.kind in "mM":
        raise InputError("model.dates")
    if array.ndim != 2:
        raise InputError("model.not_a_table", shape=str(array.shape))
    if array.shape[1] == 0:
        raise InputError("model.no_columns", shape=str(array.shape))
    return array


def _read_pandas_column(series: Any) -> InputColumn:
    dtype = series.dtype
    if dtype.kind in "mM":
        raise InputError("library.date_column", column=str(series.name))
    if dtype.kind == "c":
        raise InputError("model.complex")
    if dtype.kind in "iuf":
        return InputColumn(series.to_numpy())
    cells = series.to_numpy(dtype=object)
    if dtype.name in ("str", "string"):
        return InputColumn(cells, "text")
    if dtype.name != "category":
        return _infer_object_column(cells)
    return InputColumn(cells, "ordinal" if dtype.ordered else "category", tuple(dtype.categories))


def _read_polars_column(series: Any) -> InputColumn:
    dtype, type_name = series.dtype, type(series.dtype).__name__
    if dtype.is_temporal():
        raise InputError("library.date_column", column=series.name)
    if dtype.is_numeric():
        return InputColumn(series.to_numpy())
    cells = np.fromiter(series.to_list(), dtype=object, count=len(series))
    if type_name == "String":
        return InputColumn(cells, "text")
    if type_name == "Enum":
        return InputColumn(cells, "ordinal", tuple(dtype.categories))
    return InputColumn(cells, "category") if type_name == "Categorical" else _infer_object_column(cells)


def _infer_object_column(cells: NDArray[Any]) -> InputColumn:
    """A mixture counts as numbers, so that encoding reports the first cell that is not one."""
    types = {type(cell) for cell in cells.tolist() if isinstance(cell, str) or not is_missing(cell)}
    if types and all(issubclass(cell_type, str) for cell_type in types):
        return InputColumn(cells, "text")
    if types and all(issubclass(cell_type, bool | np.bool_) for cell_type in types):
        return InputColumn(cells, "boolean")
    return InputColumn(cells)
