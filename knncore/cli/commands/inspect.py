"""Show how a file is read: its rows, columns and classes."""

import argparse

from knncore.cli.arguments import add_source_arguments
from knncore.cli.inputs import load_experiment
from knncore.cli.output import Report
from knncore.cli.summaries import get_target_fields, select_keys
from knncore.experiment.dataset_summary import summarize_dataset
from knncore.messages import message
from knncore.utils.formatting import Cell, Table, create_headings, truncate_table

_MAX_LISTED_CLASSES = 50
_EVIDENT_REASONS = ("dataset.kind_numbers", "dataset.kind_repeating", "dataset.kind_declared")
_COLUMN_KEYS = """
    number name kind role missing mean low high values distinct
    case_varies merge_case reason kind_reason histogram bars
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)


def run_command(options: argparse.Namespace) -> Report:
    _, experiment = load_experiment(options, requires_target=False)
    summary = summarize_dataset(experiment.dataset)
    classes = {size["label"]: size["count"] for size in summary["classes"]}
    fields = {
        **select_keys(summary, "rows header reading sheets target_status"),
        "target_candidates": [candidate["name"] for candidate in summary["target_candidates"]],
        **get_target_fields(experiment),
        "classes": classes,
        "columns": [
            select_keys(column, _COLUMN_KEYS)
            | ({"order": column["values"]} if column["kind"] == "ordinal" else {})
            for column in summary["columns"]
        ],
    }
    columns = [
        [*create_headings("number", "column", "kind", "role", "blanks", "mean"), message("dataset.why")]
    ]
    for column in summary["columns"]:
        kind, role = message(f"cli.kind_{column['kind']}"), message(f"cli.role_{column['role']}")
        why: Cell = column["reason"]
        if column["reason"]["code"] == "dataset.role_feature":
            why = None if column["kind_reason"]["code"] in _EVIDENT_REASONS else column["kind_reason"]
        if column["kind"] == "ordinal" and column["role"] == "feature":
            why = " < ".join(column["values"])
        columns.append([column["number"], column["name"], kind, role, column["missing"], column["mean"], why])
    sizes: Table = [[label, count] for label, count in classes.items()]
    sizes.insert(0, create_headings("class", "rows"))
    size = message("cli.size" if summary["header"] else "cli.size_no_header", rows=summary["rows"])
    return Report(
        fields,
        [size, columns, truncate_table(sizes, _MAX_LISTED_CLASSES) if classes else []],
        [*summary["notes"], *experiment.dataset.leaks],
    )
