"""Predict a second file's rows, or else the rows whose label is blank."""

import argparse

from knncore.cli.arguments import (
    add_model_arguments,
    add_output_argument,
    add_second_file_arguments,
    add_source_arguments,
)
from knncore.cli.inputs import load_experiment
from knncore.cli.output import Report
from knncore.cli.saving import check_table_output, write_table_output
from knncore.cli.summaries import (
    ERROR_RATE_KEYS,
    REGRESSION_KEYS,
    describe_settings,
    describe_target,
    describe_warnings,
    get_settings_fields,
    get_target_fields,
    list_input_notes,
    select_keys,
)
from knncore.evaluation.score_tables import describe_baseline, describe_rmse
from knncore.experiment.batch import Batch, RowPrediction, export_batch, list_row_predictions, predict_batch
from knncore.experiment.bias_warnings import create_warning
from knncore.messages import message
from knncore.progress import track_range
from knncore.utils.formatting import Cell, Section, Table, create_headings, format_percent


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument("new", metavar="NEW", nargs="?", help="a table of rows to predict")
    add_output_argument(parser, "the rows with their predictions")
    add_model_arguments(parser)
    add_second_file_arguments(parser)


def run_command(options: argparse.Namespace) -> Report:
    file_type = check_table_output(options)
    with track_range(0, 0.2):
        _, experiment = load_experiment(options, options.new)
    notes = list_input_notes(experiment)
    with track_range(0.2, 0.8 if file_type else 1):
        batch = predict_batch(experiment)
    notes += batch.notes
    predictions = list_row_predictions(batch) if options.json or not file_type else []
    sections: list[Section] = [describe_target(experiment), describe_settings(experiment)]
    warnings = list(map(create_warning, batch.list_warnings(experiment.task)))
    sections += describe_warnings(warnings)
    if file_type:
        with track_range(0.8, 1):
            data, export_notes = export_batch(batch, file_type)
        sections += write_table_output(options, data, len(batch.rows))
        notes += export_notes
    else:
        sections.append(_create_table(predictions, experiment.dataset.task == "regression"))
    score, score_sections = _report_score(batch)
    fields = {
        **get_target_fields(experiment),
        "predictions": predictions,
        "score": score,
        "settings": get_settings_fields(experiment.resolved),
    }
    return Report(fields, [*sections, *score_sections], notes, warnings)


def _report_score(batch: Batch) -> tuple[dict[str, object] | None, list[Section]]:
    """The error on the rows whose target the file gives, if there are any."""
    if score := batch.compute_error_rate():
        rate = format_percent(score["error_rate"])
        summary = message("batch.score", rate=rate, errors=score["errors"], tested=score["tested"])
        return select_keys(score, ERROR_RATE_KEYS), [summary, describe_baseline(score)]
    if error := batch.compute_regression_error():
        return select_keys(error, REGRESSION_KEYS), describe_rmse(error)
    return None, []


def _create_table(predictions: list[RowPrediction], is_regression: bool) -> Table:
    table = [create_headings("row", "prediction", *([] if is_regression else ["share"]), "flags")]
    for prediction in predictions:
        label, flags = prediction["label"], [message(f"cli.flag_{flag}") for flag in prediction["flags"]]
        share = None if label is None else prediction["shares"].get(label, 0)
        cells: list[Cell] = [prediction.get("value")] if is_regression else [label, format_percent(share)]
        table.append([prediction["row"], *cells, message("cli.list", items=flags)])
    return table
