"""Find the best settings and column weights, and test them on rows that had no part in the choice."""

import argparse
from typing import cast, get_args

from knncore.cli.arguments import add_positive_argument, add_source_arguments, add_split_arguments
from knncore.cli.inputs import load_experiment
from knncore.cli.output import Report
from knncore.cli.saving import STANDARD_STREAM, check_output_path, write_output
from knncore.cli.summaries import (
    describe_settings,
    describe_split,
    describe_target,
    describe_warnings,
    get_settings_fields,
    get_target_fields,
    select_keys,
)
from knncore.evaluation.score_tables import tabulate_comparison, tabulate_feature_weights
from knncore.experiment.dataset_summary import list_reading_notes
from knncore.experiment.tuning import TuningEntry, create_default_experiment, tune_experiment
from knncore.messages import message
from knncore.progress import track_range
from knncore.serialization.project_file import write_project
from knncore.serialization.snapshot import create_state
from knncore.serialization.state import State
from knncore.tuning.objective import Goal
from knncore.utils.formatting import Section


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument(
        "--goal",
        choices=get_args(Goal),
        help="error (the default); balanced: each class counts equally; auc: rank the positive class first",
    )
    add_positive_argument(parser)
    parser.add_argument("-o", dest="output", metavar="PROJECT", help="save the data with the tuned settings")
    add_split_arguments(parser)


def run_command(options: argparse.Namespace) -> Report:
    check_output_path(options)
    with track_range(0, 0.1):
        config, experiment = load_experiment(options)
    with track_range(0.1, 1):
        result = tune_experiment(experiment)
    tuned = experiment.with_settings(result["settings"])
    split_note, rare_class = tuned.resolved["split_note"], tuned.resolved["rare_class"]
    notes = [*list_reading_notes(experiment.dataset), *result["notes"], *filter(None, [split_note])]
    if rare_class is not None and result["settings"]["goal"] == "error":
        notes.append(message("tuning.rare_class_option", label=rare_class))
    sections: list[Section] = [
        describe_target(experiment),
        message("tuning.tuned_settings", settings=describe_settings(tuned)),
        *tabulate_feature_weights(tuned.params, [column.name for column in experiment.dataset.features]),
        message("tuning.default_settings", settings=describe_settings(create_default_experiment(experiment))),
        message(
            "tuning.tested_by", split=describe_split(experiment, result["split"]), tested=result["tested"]
        ),
        split_note or [],
        tabulate_comparison(result["tuned"], result["default"]),
        *describe_warnings(result["warnings"]),
        message(f"tuning.verdict_{result['verdict']}"),
    ]
    if options.output is not None:
        state = cast(State, {**create_state({}, "en"), **config, "settings": result["settings"]})
        write_output(options, write_project(state, tuned))
        if options.output != STANDARD_STREAM:
            sections.append(message("tuning.saved", path=options.output))
    fields = {
        **get_target_fields(experiment),
        **_get_entry_fields(result["tuned"]),
        **select_keys(result, "split tested verdict"),
        "goal": result["settings"]["goal"],
        "default": _get_entry_fields(result["default"]),
    }
    return Report(fields, sections, notes, result["warnings"])


def _get_entry_fields(entry: TuningEntry) -> dict[str, object]:
    keys = "errors error_rate balanced_error auc" if entry["rmse"] is None else "rmse mae r2"
    return {"settings": get_settings_fields(entry["settings"]), **select_keys(entry, f"{keys} interval")}
