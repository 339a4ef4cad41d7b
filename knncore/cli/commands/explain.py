"""Explain one row's prediction: its neighbours, their votes, and each column's share of the distance."""

import argparse

import numpy as np

from knncore.cli.arguments import add_model_arguments, add_source_arguments, add_split_arguments
from knncore.cli.inputs import load_experiment
from knncore.cli.output import Report
from knncore.cli.summaries import describe_target, get_settings_fields, get_target_fields, list_input_notes
from knncore.datasets.dataset import UNLABELED
from knncore.errors import InputError
from knncore.evaluation.score_tables import describe_params
from knncore.experiment.experiment import Experiment
from knncore.experiment.focus_query import create_focus_query
from knncore.experiment.prediction import predict_query
from knncore.experiment.query import Focus
from knncore.messages import message
from knncore.neighbors.row_explanation import explain_row
from knncore.utils.formatting import Section


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument("new", metavar="NEW", nargs="?", help="a table of rows to predict")
    parser.add_argument(
        "--row", type=int, metavar="N", required=True, help="the row of NEW, or else of FILE, from 1"
    )
    add_model_arguments(parser)
    add_split_arguments(parser)


def run_command(options: argparse.Namespace) -> Report:
    if options.new is not None and options.test is not None:
        raise InputError("cli.new_with_test")
    _, experiment = load_experiment(options, options.new)
    row, query = create_focus_query(experiment, _create_focus(experiment, options))
    if np.isnan(query.values).all():
        raise InputError("answer.all_blank")
    dataset, prediction = experiment.dataset, predict_query(query)
    classes = np.array(dataset.classes, dtype=object) if dataset.classes else None
    names = [column.name for column in dataset.features]
    explanation = explain_row(query.model, query.values, names, classes)
    row_numbers, is_tested = query.training_rows[explanation.indices] + 1, row["kind"] == "tested"
    sections: list[Section] = [
        describe_target(experiment),
        describe_params(query.model.params),
        message(
            "cli.explained_row", row=row["row"], value=explanation.prediction, summary=prediction["summary"]
        ),
        message("cli.explained_truth", truth=row["truth"], rows=len(query.training_rows))
        if is_tested
        else [],
        prediction["threshold_note"] or [],
        *explanation.list_tables(row_numbers),
    ]
    columns = row_numbers, explanation.targets, explanation.distances, explanation.votes
    neighbors = zip(*(column.tolist() for column in (*columns, explanation.distance_shares)), strict=True)
    fields = {
        **get_target_fields(experiment),
        "row": row["row"],
        "truth": row["truth"],
        "prediction": explanation.prediction,
        "shares": explanation.vote_shares,
        "flags": prediction["flags"],
        "neighbors": [
            dict(zip(("row", "target", "distance", "vote", "distance_shares"), values, strict=True))
            for values in neighbors
        ],
        "unlisted": explanation.n_unlisted,
        "features": names,
        "feature_shares": explanation.feature_shares,
        "settings": get_settings_fields(experiment.resolved),
    }
    return Report(fields, sections, [*list_input_notes(experiment), *prediction["notes"]])


def _create_focus(experiment: Experiment, options: argparse.Namespace) -> Focus:
    """A row that has a target is explained as it was tested, since it would be its own nearest neighbor."""
    y, row = experiment.dataset.y, options.row
    is_unlabeled = not experiment.second and 0 < row <= len(y) and y[row - 1] == UNLABELED
    return {"kind": "predicted" if options.new is not None or is_unlabeled else "tested", "row": row}
