"""Show the test error and the training error at each k."""

import argparse

from knncore.cli.arguments import add_model_arguments, add_source_arguments, add_split_arguments
from knncore.cli.inputs import load_experiment
from knncore.cli.output import Report
from knncore.cli.summaries import (
    describe_split,
    describe_target,
    describe_warnings,
    get_settings_fields,
    get_target_fields,
    list_input_notes,
)
from knncore.evaluation.score_tables import format_error
from knncore.experiment.bias_warnings import find_biases
from knncore.experiment.error_curve import compute_error_curve
from knncore.experiment.evaluation import evaluate_experiment
from knncore.messages import message
from knncore.progress import track_range
from knncore.utils.formatting import Section, Table, create_headings, format_percent

_BAR_WIDTH = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument("--long", action="store_true", help="go on beyond k = 30, up to 1,000")
    add_model_arguments(parser, has_k=False)
    add_split_arguments(parser)


def run_command(options: argparse.Namespace) -> Report:
    with track_range(0, 0.2):
        _, experiment = load_experiment(options)
    with track_range(0.2, 0.9):
        curve = compute_error_curve(experiment, options.long)
    settings, is_regression = experiment.resolved, experiment.dataset.task == "regression"
    with track_range(0.9, 1):
        # The warnings depend only on the folds, which the cheapest model supplies.
        untuned = experiment.with_settings({**experiment.settings, "k": 1, "origin": "curve"})
        warnings = find_biases(experiment, evaluate_experiment(untuned))
    key, format_value = ("rmse", format_error) if is_regression else ("error_rate", format_percent)
    highest = max(point["value"] for point in curve["points"]) or 1
    table: Table = [["k", *create_headings(f"test_{key}", f"training_{key}"), ""]]
    for point in curve["points"]:
        bar = "#" * round(_BAR_WIDTH * point["value"] / highest)
        table.append([point["k"], format_value(point["value"]), format_value(point["training_value"]), bar])
    best_k, suggested_k = curve["best"]["k"], curve["suggested"]["k"]
    sections: list[Section] = [
        describe_target(experiment),
        message(
            "cli.curve_split", split=describe_split(experiment, settings["split"]), tested=curve["tested"]
        ),
        *describe_warnings(warnings),
        settings["split_note"] or [],
        table,
        message("cli.best_k", best=best_k, suggested=suggested_k),
    ]
    fields = {
        **get_target_fields(experiment),
        "split": settings["split"],
        "tested": curve["tested"],
        "points": [
            {"k": point["k"], key: point["value"], f"training_{key}": point["training_value"]}
            for point in curve["points"]
        ],
        "best_k": best_k,
        "suggested_k": suggested_k,
        "settings": get_settings_fields(settings) | {"k": None},
    }
    return Report(fields, sections, list_input_notes(experiment), warnings)
