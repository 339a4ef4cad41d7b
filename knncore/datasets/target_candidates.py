"""A description of each column that could be the target, for the user to choose from."""

from typing import TypedDict

from knncore.datasets.column import Column
from knncore.datasets.column_inference import ColumnInference
from knncore.datasets.target_encoding import is_continuous
from knncore.evaluation.tasks import TaskName
from knncore.messages import Message, message

_MAX_PREVIEW_VALUES = 4
_MAX_VALUE_LENGTH = 24


class TargetCandidate(TypedDict):
    number: int
    name: str
    task: TaskName
    """The task that choosing the column selects."""
    has_quantities: bool
    """Whether it has three or more different numbers, which can be averaged or cut into classes."""
    reason: Message
    preview: Message
    """The commonest classes with their row counts, or the range of the numbers."""


def describe_candidate(inference: ColumnInference, column: Column, reason: str) -> TargetCandidate:
    """`reason` is the suffix of a `dataset.role_` message code."""
    is_regression = column.is_numeric if column.role == "label" else is_continuous(inference)
    return {
        "number": column.number,
        "name": column.name,
        "task": "regression" if is_regression else "classification",
        "has_quantities": inference.kind == "number" and (inference.distinct_count > 2 or is_regression),
        "reason": message(f"dataset.role_{reason}"),
        "preview": _preview_numbers(inference) if is_regression else _preview_classes(inference, column),
    }


def _preview_numbers(inference: ColumnInference) -> Message:
    numbers = inference.stats.numbers
    return message("target.preview_numbers", low=numbers.minimum, high=numbers.maximum)


def _preview_classes(inference: ColumnInference, column: Column) -> Message:
    if column.bars:
        counts, class_count = list(zip(column.bars, column.histogram, strict=True)), len(column.values)
    elif inference.kind == "number":
        values, value_counts = inference.number_counts
        counts = list(
            zip(map(column.format_value, values[:200].tolist()), value_counts.tolist(), strict=False)
        )
        class_count = len(values)
    else:
        counts, class_count = inference.stats.texts.value_counts, inference.distinct_count
    commonest = sorted(counts, key=lambda item: -item[1])[:_MAX_PREVIEW_VALUES]
    classes = [
        message("target.class_and_count", label=label[:_MAX_VALUE_LENGTH], count=count)
        for label, count in commonest
    ]
    if class_count > len(classes):
        return message("target.preview_many_classes", count=class_count, classes=classes)
    return message("target.preview_classes", count=class_count, classes=classes)
