"""A dataset's columns and classes, as plain data for the page and the command line."""

from typing import TypedDict

import numpy as np

from knncore.datasets import Column, Dataset
from knncore.datasets.dataset import UNLABELED
from knncore.datasets.edits import Case
from knncore.datasets.encoders import DateEncoder, NumberEncoder
from knncore.datasets.missing_values import DEFAULT_MARKERS
from knncore.datasets.samples import SAMPLES
from knncore.datasets.target_candidates import TargetCandidate
from knncore.datasets.target_encoding import IntervalEncoder
from knncore.datasets.target_inference import TargetStatus
from knncore.evaluation.tasks import TaskName
from knncore.experiment.query import get_default_case
from knncore.io.options import ColumnOverride, ColumnOverrides, Kind, ReadOptions, Role
from knncore.messages import Message, message

_MAX_LISTED_VALUES = 200


class ColumnSummary(TypedDict):
    number: int
    name: str
    kind: Kind
    role: Role
    missing: int
    mean: float | None
    low: float | None
    high: float | None
    values: list[str]
    """A category's first values, to suggest in a form, or all of an ordinal column's levels in order."""
    distinct: int
    """How many values a category has."""
    case_varies: bool
    merge_case: bool
    reason: Message
    kind_reason: Message
    histogram: list[int]
    """A number's counts in equal bins from `low` to `high`, or those of the values in `bars`."""
    bars: list[str]
    date_range: list[str]
    """The first and last date, if the numbers are days."""
    markers: list[str]
    """The texts that made cells missing, and the others that were named for the column."""
    switches: ColumnOverride
    """The boolean conventions that affect this column, with their values."""
    notes: list[Message]


class ClassSize(TypedDict):
    label: str
    count: int


class DatasetSummary(TypedDict):
    rows: int
    unlabeled: int
    header: bool
    reading: ReadOptions
    sheets: list[str]
    columns: list[ColumnSummary]
    classes: list[ClassSize]
    """In the order of the class indices that other operations return."""
    task: TaskName
    cuts: list[float]
    """The values at which a numeric target is cut into classes."""
    target_status: TargetStatus
    target_candidates: list[TargetCandidate]
    image_shape: list[int] | None
    """The height and the width."""
    case: Case
    sample: str | None
    names: dict[str, str]
    """Catalogue codes for a sample's column names, classes and values."""
    notes: list[Message]


def _summarize_column(column: Column, override: ColumnOverride) -> ColumnSummary:
    return {
        "number": column.number,
        "name": column.name,
        "kind": column.kind,
        "role": column.role,
        "missing": column.missing,
        "mean": column.mean,
        "low": column.low,
        "high": column.high,
        "values": column.values[:_MAX_LISTED_VALUES],
        "distinct": len(column.values),
        "case_varies": column.case_varies,
        "merge_case": column.merge_case,
        "reason": column.reason,
        "kind_reason": column.kind_reason,
        "histogram": column.histogram,
        "bars": column.bars,
        "date_range": [column.format_value(days) for days in (column.low, column.high) if days is not None]
        if isinstance(column.encoder, DateEncoder)
        else [],
        "markers": sorted({*column.marker_counts, *(column.encoder.markers.texts - DEFAULT_MARKERS)}),
        "switches": _get_switches(column, override),
        "notes": list(column.notes),
    }


def _get_switches(column: Column, override: ColumnOverride) -> ColumnOverride:
    encoder, codes = column.encoder, {note["code"] for note in column.notes}
    # This switch can turn a number column into text, and must remain there to be undone.
    switches: ColumnOverride = {"plain_numbers": True} if override.get("plain_numbers") else {}
    if column.case_varies:
        switches["merge_case"] = column.merge_case
    if codes & {"dataset.spellings_merged", "dataset.spellings_alike"}:
        switches["merge_spellings"] = encoder.to_override().get("merge_spellings", True)
    if encoder.markers.empty_as_zero or (column.missing and column.low == column.high == 1):
        switches["empty_as_zero"] = encoder.markers.empty_as_zero
    if isinstance(encoder, DateEncoder):
        switches |= {"plain_numbers": False} if encoder.is_compact else {"day_first": bool(encoder.day_first)}
    elif isinstance(encoder, NumberEncoder):
        if encoder.plain_numbers or "dataset.converted" in codes:
            switches["plain_numbers"] = encoder.plain_numbers
        if encoder.unit.symbol == "%" or encoder.unit.fractions is not None:
            switches["fractions"] = bool(encoder.unit.fractions)
    return switches


def list_reading_notes(dataset: Dataset) -> list[Message]:
    """What was recognized, inferred or skipped in reading the data."""
    is_book_file = dataset.sample is not None and dataset.sample.id not in SAMPLES
    return [
        *([message("study.book_recognised")] if is_book_file else []),
        *dataset.table.notes,
        *dataset.notes,
    ]


def summarize_dataset(dataset: Dataset, overrides: ColumnOverrides | None = None) -> DatasetSummary:
    table, sample = dataset.table, dataset.sample
    target_encoder = dataset.target.encoder if dataset.target else None
    return {
        "rows": table.n_rows,
        "unlabeled": int(np.count_nonzero(dataset.y == UNLABELED)),
        "header": table.header,
        "reading": table.reading,
        "sheets": table.sheets,
        "columns": [
            _summarize_column(column, (overrides or {}).get(str(column.number), {}))
            for column in dataset.columns
        ],
        "classes": [
            {"label": label, "count": count}
            for label, count in zip(dataset.classes, dataset.class_counts.tolist(), strict=True)
        ],
        "task": dataset.task,
        "cuts": list(target_encoder.cuts) if isinstance(target_encoder, IntervalEncoder) else [],
        "target_status": dataset.target_status,
        "target_candidates": dataset.target_candidates,
        "image_shape": list(dataset.image_shape) if dataset.image_shape else None,
        "case": get_default_case(dataset),
        "sample": sample.id if sample else None,
        "names": sample.names if sample else {},
        "notes": list_reading_notes(dataset),
    }
