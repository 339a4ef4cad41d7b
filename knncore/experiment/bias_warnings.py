"""Reasons why an error estimate may be too low, each with the change that removes it."""

from typing import TypedDict

from knncore.evaluation.related_rows import BLOCK_SPLIT
from knncore.evaluation.results import EvaluationResult
from knncore.experiment.config import Settings
from knncore.experiment.experiment import Experiment
from knncore.io.options import ColumnOverrides
from knncore.messages import Message, message


class Fix(TypedDict, total=False):
    """Arguments for the transitions. The columns are changed first."""

    columns: ColumnOverrides
    settings: Settings


class EvaluationWarning(TypedDict):
    message: Message
    fix: Fix | None
    fix_label: Message | None


def create_warning(
    note: Message, fix: Fix | None = None, fix_label: Message | None = None
) -> EvaluationWarning:
    return {"message": note, "fix": fix, "fix_label": fix_label}


def find_biases(experiment: Experiment, result: EvaluationResult) -> list[EvaluationWarning]:
    warnings = []
    for leak in experiment.dataset.leaks:
        numbers = leak["values"]["numbers"]
        fix: Fix = {"columns": {str(number): {"role": "ignore"} for number in numbers}}
        warnings.append(create_warning(leak, fix, message("related.fix_leak", count=len(numbers))))
    if warning := _find_unused_group_column(experiment) or _find_split_relation(experiment, result):
        warnings.append(warning)
    return warnings


def _find_unused_group_column(experiment: Experiment) -> EvaluationWarning | None:
    dataset = experiment.dataset
    if dataset.group_column or not (column := dataset.group_candidate):
        return None
    fix: Fix = {"columns": {str(column.number): {"role": "group"}}, "settings": {"grouping": "auto"}}
    return create_warning(
        message("related.ignored_column", column=column.name), fix, message("related.fix_groups")
    )


def _find_split_relation(experiment: Experiment, result: EvaluationResult) -> EvaluationWarning | None:
    """A warning if related rows are on both sides of a fold."""
    relation, plan, column = experiment.cache.relation, experiment.split_plan, experiment.dataset.group_column
    if relation.kind is None or plan.separates_related_rows:
        return None
    is_contiguous = not (plan.splitter and plan.splitter.keeps_groups)
    if relation.kind == "order" and not is_contiguous:
        fix: Fix = {"settings": {"grouping": "auto", "split": BLOCK_SPLIT}}
        return create_warning(message("related.ignored_order"), fix, message("related.fix_blocks"))
    validator, label = experiment.evaluation_data.validator, message("related.fix_groups")
    name = column.name if column else ""
    if not is_contiguous:
        note = message("related.ignored_column", column=name) if column else message("related.ignored_copies")
        return create_warning(note, {"settings": {"grouping": "auto"}}, label)
    groups = relation.groups if plan.splitter else validator.groups
    if groups is None or not (count := int(result.find_in_training(groups).sum())):
        return None
    counts = {"count": count, "tested": len(result.rows)}
    note = (
        message("related.overlap_column", column=name, **counts)
        if column
        else message("related.overlap_copies", **counts)
    )
    return create_warning(note, {"settings": {"grouping": "auto", "split": relation.default_split}}, label)
