"""The inferred kind and role of one column, with the reasons."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knncore.datasets.column_stats import DISTINCT_SAMPLE_SIZE, ColumnStats
from knncore.io.options import Kind, Role
from knncore.utils.arrays import BoolArray, FloatArray, IntArray

MAX_FEW_NUMBERS = 30
_MAX_FEW_CATEGORIES = 200


def split_name(heading: str) -> list[str]:
    """PassengerId, passenger_id and "Passenger ID" all give ["passenger", "id"]."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


@dataclass(eq=False)
class ColumnInference:
    """`kind_reason` and `reason` are suffixes of the message codes `dataset.kind_` and `dataset.role_`."""

    stats: ColumnStats
    heading: str
    kind: Kind
    kind_reason: str
    role: Role = "feature"
    reason: str = "feature"
    ignore_reason: str | None = None
    """Why the column would be ignored if no override or declaration gave it a role."""

    @cached_property
    def name(self) -> str:
        """The heading in lower case, with its words separated by single spaces."""
        return " ".join(split_name(self.heading))

    @cached_property
    def number_counts(self) -> tuple[FloatArray, IntArray]:
        """The distinct numbers in ascending order, and the row count of each."""
        numbers = self.stats.numbers
        if numbers.is_integer and numbers.count and numbers.maximum - numbers.minimum < numbers.count:
            present = numbers.values[~np.isnan(numbers.values)]
            counts = np.bincount((present - numbers.minimum).astype(np.intp))
            return np.flatnonzero(counts) + numbers.minimum, counts[counts > 0]
        values = np.sort(numbers.values)[: numbers.count]
        starts = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]])[: len(values)])
        return values[starts].astype(np.float64), np.diff(starts, append=len(values))

    @property
    def value_counts(self) -> IntArray:
        """The row count of each distinct, non-missing value."""
        if self.kind == "number":
            return self.number_counts[1]
        return np.array([count for _, count in self.stats.texts.value_counts], dtype=np.intp)

    @property
    def present_mask(self) -> BoolArray:
        """Shape (n_rows,): False where the cell is missing."""
        if self.kind == "number":
            return ~np.isnan(self.stats.numbers.values)
        texts, resolve_cell = self.stats.texts, self.stats.encoder.markers.resolve_cell
        return np.array([resolve_cell(text) is not None for text in texts.unique], dtype=np.bool_)[
            texts.inverse
        ]

    @property
    def count(self) -> int:
        """The number of non-missing cells."""
        return self.stats.numbers.count if self.kind == "number" else self.stats.texts.count

    @property
    def distinct_count(self) -> int:
        return (self.stats.numbers if self.kind == "number" else self.stats.texts).distinct_count

    @property
    def has_few_values(self) -> bool:
        if self.kind == "number":
            limit = min(MAX_FEW_NUMBERS, max(2, self.count // 2))
            return self.stats.numbers.is_integer and 2 <= self.distinct_count <= limit
        return self.kind == "category" and 2 <= self.distinct_count <= _MAX_FEW_CATEGORIES

    @property
    def is_checkbox(self) -> bool:
        """Whether each cell is either empty or one particular value."""
        return self.stats.encoder.markers.empty_as_zero or (
            self.distinct_count == 1 and self.count < self.stats.n_rows
        )

    @property
    def is_mostly_distinct(self) -> bool:
        sample_size = min(self.count, DISTINCT_SAMPLE_SIZE) if self.kind == "number" else self.count
        return self.distinct_count > 0.85 * sample_size
