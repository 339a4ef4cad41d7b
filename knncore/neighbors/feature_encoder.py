"""From the columns that library users pass to the floats that `Model` takes."""

import math
import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.errors import InputError
from knncore.messages import message, render
from knncore.neighbors.data_frames import InputColumn, InputTable, is_missing
from knncore.utils.arrays import FloatArray, IntArray
from knncore.utils.truncation import truncate_list

Codes = dict[object, int]

# A text column with this many distinct numbers, as this share of its values, is probably a misread number.
_MIN_NUMERIC_TEXTS = 20
_MIN_NUMERIC_SHARE = 0.9


class CellTypeError(InputError, TypeError):
    """A cell that is neither a number nor text. scikit-learn expects a TypeError for it."""


@dataclass(frozen=True)
class FeatureEncoder:
    """`categories` and `orders` map the index of each category or ordinal column to its values' codes."""

    n_features: int
    names: list[Hashable] | None
    categories: dict[int, Codes]
    orders: dict[int, Codes]

    @property
    def display_names(self) -> list[str]:
        return [str(name) for name in self.names or (f"x{index}" for index in range(self.n_features))]

    def encode(self, table: InputTable) -> FloatArray:
        """Shape (n_rows, n_features), with NaN for missing values. Unseen categories share a new code."""
        columns = self._align_columns(table)
        if table.array is not None and table.array.dtype != object and not (self.categories or self.orders):
            return np.asarray(table.array, dtype=np.float64)
        X = np.empty((table.n_rows, self.n_features))
        for index, column in enumerate(columns):
            if index in self.categories or index in self.orders:
                X[:, index] = self._encode_values(column.cells, index)
            elif column.cells.dtype == object:
                X[:, index] = [self._parse_number(cell, row, index) for row, cell in enumerate(column.cells)]
            else:
                X[:, index] = column.cells
        return X

    def _align_columns(self, table: InputTable) -> list[InputColumn]:
        """By name if both tables have names, and otherwise by position."""
        given, fitted = ([str(name) for name in names or ()] for names in (table.names, self.names))
        if given != fitted and len(set(given)) == len(fitted) == len(given) and set(given) == set(fitted):
            column_of = dict(zip(given, table.columns, strict=True))
            return [column_of[name] for name in fitted]
        if given != fitted and has_names(table.names) and has_names(self.names):
            raise InputError("model.column_names", given=truncate_list(given), expected=truncate_list(fitted))
        if len(table.columns) != self.n_features:
            raise InputError("model.column_count", given=len(table.columns), expected=self.n_features)
        return table.columns

    def _encode_values(self, cells: NDArray[Any], index: int) -> FloatArray:
        codes = self.orders[index] if index in self.orders else self.categories[index]
        values, inverse = factorize(cells)
        unseen = [value for value in values if value not in codes and not is_missing(value)]
        known_texts = {str(value): value for value in codes} if unseen else {}
        for value in unseen:
            details = {"column": self.display_names[index], "value": repr(value)}
            if str(value) in known_texts:
                raise InputError("library.category_type", expected=repr(known_texts[str(value)]), **details)
            if index in self.orders:
                raise InputError("library.not_in_order", order=truncate_list([*known_texts]), **details)
        encoded = [math.nan if is_missing(value) else codes.get(value, len(codes)) for value in values]
        return np.array(encoded, dtype=np.float64)[inverse]

    def _parse_number(self, cell: Any, row: int, index: int) -> float:
        try:
            return math.nan if is_missing(cell) else float(cell)
        except (TypeError, ValueError, OverflowError) as error:
            column = self.display_names[index] if has_names(self.names) else index + 1
            details = {"row": row + 1, "column": column, "value": str(cell)}
            if isinstance(error, TypeError):
                raise CellTypeError("library.cell_type", **details) from error
            raise InputError("model.not_a_number", index=index, **details) from error


def fit_encoder(table: InputTable, categorical: Iterable[int], encodes_booleans: bool) -> FeatureEncoder:
    """`categorical` adds to the columns whose dtype declares categories. Booleans are otherwise 0 and 1."""
    chosen, kinds = set(categorical), {"category", "text", *(["boolean"] if encodes_booleans else [])}
    categories, orders = {}, {}
    for index, column in enumerate(table.columns):
        if index in chosen or column.kind in kinds:
            categories[index] = _enumerate_values(factorize(column.cells)[0])
            if table.names and column.kind == "text" and index not in chosen:
                _warn_if_numeric(str(table.names[index]), categories[index])
        elif column.kind == "ordinal":
            orders[index] = _enumerate_values(column.order)
    return FeatureEncoder(len(table.columns), table.names, categories, orders)


def has_names(names: Sequence[Hashable] | None) -> bool:
    """False for an array, and for the 0, 1, 2... that pandas gives to unnamed columns."""
    return bool(names) and names != list(range(len(names or ())))


def factorize(cells: NDArray[Any]) -> tuple[list[object], IntArray]:
    """The unique values, and each cell's index among them."""
    if cells.dtype != object:
        values, inverse = np.unique(cells, return_inverse=True)
        return values.tolist(), inverse
    # Objects of mixed types can't be sorted.
    index_of: defaultdict[object, int] = defaultdict(count().__next__)
    inverse = np.fromiter(map(index_of.__getitem__, cells.tolist()), dtype=np.intp, count=len(cells))
    return list(index_of), inverse


def _enumerate_values(values: Iterable[object]) -> Codes:
    return {value: code for code, value in enumerate(value for value in values if not is_missing(value))}


def _warn_if_numeric(name: str, texts: Codes) -> None:
    n_numeric = 0
    for text in texts:
        try:
            float(str(text))
        except ValueError:
            continue
        n_numeric += 1
    if n_numeric >= max(_MIN_NUMERIC_TEXTS, _MIN_NUMERIC_SHARE * len(texts)):
        warnings.warn(render(message("library.numeric_text", column=name)), stacklevel=5)
