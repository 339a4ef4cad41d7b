"""The task that a target column implies, and the cutting of a numeric target into classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import override

import numpy as np
from numpy.typing import NDArray

from knncore.datasets.column_inference import ColumnInference
from knncore.datasets.encoders import MISSING_CODE, CategoryEncoder, Encoder
from knncore.datasets.number_stats import DISTINCT_SAMPLE_SIZE
from knncore.datasets.target_names import is_class_name
from knncore.evaluation.tasks import MAX_NUMERIC_CLASSES, TaskName
from knncore.io.options import ColumnOverride, Cuts
from knncore.utils.arrays import FloatArray

MAX_CUTS = 100


def is_continuous(column: ColumnInference) -> bool:
    """Whether the column, as a target, selects regression."""
    if column.kind != "number":
        return False
    is_declared_class = column.stats.table.declared.get(column.stats.index) == {"role": "label"}
    is_class, has_fractions = (
        is_declared_class or is_class_name(column.name),
        not column.stats.numbers.is_integer,
    )
    if column.distinct_count > MAX_NUMERIC_CLASSES:
        return has_fractions or not is_class
    is_mostly_distinct = 2 * column.distinct_count > min(column.count, DISTINCT_SAMPLE_SIZE)
    return has_fractions and is_mostly_distinct and not is_class


def infer_task(column: ColumnInference, override: ColumnOverride) -> TaskName:
    """`cuts` imply classification, whatever `override["task"]` is."""
    if override.get("cuts"):
        return "classification"
    return override.get("task", "regression" if is_continuous(column) else "classification")


@dataclass(frozen=True, kw_only=True)
class IntervalEncoder(CategoryEncoder):
    """Encodes a number as the index of its interval. An interval includes its upper bound."""

    numbers: Encoder
    cuts: tuple[float, ...]

    def encode_numbers(self, values: FloatArray) -> NDArray[np.int32]:
        """MISSING_CODE where a value is not finite."""
        return np.where(np.isfinite(values), np.searchsorted(self.cuts, values), MISSING_CODE).astype(
            np.int32
        )

    @override
    def encode_texts(self, texts: Sequence[str]) -> tuple[NDArray[np.int32], list[str]]:
        """Each text is a number or the name of an interval."""
        codes_by_name = {name: code for code, name in enumerate(self.categories)}
        codes = self.encode_numbers(np.array([self.numbers.encode_text(text) for text in texts]))
        named = [codes_by_name.get(text, code) for text, code in zip(texts, codes.tolist(), strict=True)]
        return np.array(named, dtype=np.int32), []

    @override
    def to_override(self) -> ColumnOverride:
        return self.numbers.to_override()


def fit_interval_encoder(numbers: Encoder, values: FloatArray, cuts: Cuts) -> IntervalEncoder:
    """`values` are the training targets, with NaN for missing ones and at least one number."""
    bounds = [_find_median_cut(values)] if cuts == "median" else sorted(set(map(float, cuts)))
    texts = [numbers.format_value(bound) for bound in bounds]
    names = (f"≤ {texts[0]}", *(f"{low} – {high}" for low, high in pairwise(texts)), f"> {texts[-1]}")
    encoder = IntervalEncoder(numbers=numbers, cuts=tuple(bounds), markers=numbers.markers)
    return replace(encoder, categories=names)


def _find_median_cut(values: FloatArray) -> float:
    """The median, or the next lower value where no value exceeds the median."""
    present = np.sort(values[~np.isnan(values)])
    median = present[(len(present) - 1) // 2] / 2 + present[len(present) // 2] / 2
    lower = present[present < median]
    return float(lower[-1] if median == present[-1] and len(lower) else median)
