"""The Test view: the tested rows, the error at each k, and the effect of scaling."""

from typing import TypedDict

import numpy as np

from knncore.app.handlers.predict import ExportedFile
from knncore.app.pagination import Paging, paginate_rows
from knncore.app.session import Session
from knncore.datasets import Dataset
from knncore.experiment.config import ExperimentConfig
from knncore.experiment.error_curve import ErrorCurve, compute_error_curve
from knncore.experiment.evaluation import evaluate_experiment
from knncore.experiment.experiment import Experiment
from knncore.experiment.export import FileType
from knncore.experiment.out_of_fold import export_out_of_fold
from knncore.experiment.query import get_row_names
from knncore.experiment.settings import suggest_scale
from knncore.messages import Message, message
from knncore.neighbors.params import Scale
from knncore.progress import track_items

_MIN_RANGE_RATIO = 10


class TestedRow(TypedDict):
    """Labels are indices into the evaluation's classes."""

    row: int
    name: str
    truth: int
    predicted: int
    share: float
    tie: bool


class TestedRows(TypedDict):
    truth: int | None
    predicted: int | None
    rows: list[TestedRow]
    paging: Paging


class ScaledError(TypedDict):
    scale: Scale
    value: float
    """The error rate or the RMSE."""
    errors: int | None
    """None for regression."""
    tested: int


class ScalingComparison(TypedDict):
    scaled: ScaledError
    unscaled: ScaledError
    ranges: Message | None
    """Names the widest and the narrowest column, if their ranges differ greatly."""


def list_tested_rows(
    session: Session, config: ExperimentConfig, truth: int | None, predicted: int | None, page: int
) -> TestedRows:
    """The rows of one cell of the confusion matrix, of one true class, or else all the mistakes."""
    experiment = session.get_experiment(config)
    result = evaluate_experiment(experiment)
    predictions = result.predictions
    assert predictions.share is not None
    if max(truth or 0, predicted or 0) >= len(result.classes):
        truth = predicted = None  # The class belonged to a test file that has been removed.
    mask = result.row_errors > 0 if truth is None else result.y_true == truth
    if predicted is not None:
        mask &= predictions.values == predicted
    shown, paging = paginate_rows(page, int(mask.sum()))
    positions = np.flatnonzero(mask)[shown]
    rows = experiment.evaluation_data.source_rows[result.rows[positions]]
    names = get_row_names(experiment, rows, in_second_file=experiment.uses_test_file)
    return {
        "truth": truth,
        "predicted": predicted,
        "rows": [
            {
                "row": row + 1,
                "name": name,
                "truth": int(result.y_true[position]),
                "predicted": int(predictions.values[position]),
                "share": float(predictions.share[position]),
                "tie": bool(predictions.tie[position]),
            }
            for position, row, name in zip(positions.tolist(), rows.tolist(), names, strict=True)
        ],
        "paging": paging,
    }


def export_tested_rows(session: Session, config: ExperimentConfig, file_type: FileType) -> ExportedFile:
    data, notes = export_out_of_fold(session.get_experiment(config), file_type)
    return {"data": data, "notes": notes}


def get_validation_curve(session: Session, config: ExperimentConfig, long: bool = False) -> ErrorCurve:
    return compute_error_curve(session.get_experiment(config), long)


def compare_scaling(session: Session, config: ExperimentConfig) -> ScalingComparison:
    experiment, settings = session.get_experiment(config), config["settings"].copy()
    is_unscaled = experiment.resolved["scale"] == "none"
    settings.pop("origin", None)
    settings["scale"] = (
        suggest_scale(experiment.dataset, settings, experiment.cache) if is_unscaled else "none"
    )
    errors = [_compute_error(each) for each in track_items([experiment, experiment.with_settings(settings)])]
    scaled, unscaled = reversed(errors) if is_unscaled else errors
    return {"scaled": scaled, "unscaled": unscaled, "ranges": _describe_ranges(experiment.dataset)}


def _compute_error(experiment: Experiment) -> ScaledError:
    result = evaluate_experiment(experiment)
    return {
        "scale": experiment.resolved["scale"],
        "value": result.headline,
        "errors": int(result.row_errors.sum()) if experiment.dataset.task == "classification" else None,
        "tested": len(result.rows),
    }


def _describe_ranges(dataset: Dataset) -> Message | None:
    ranges = dataset.feature_stats.high - dataset.feature_stats.low
    varying = np.flatnonzero(ranges > 0).tolist()
    if not varying:
        return None
    widest, narrowest = max(varying, key=ranges.__getitem__), min(varying, key=ranges.__getitem__)
    if ranges[widest] < _MIN_RANGE_RATIO * ranges[narrowest]:
        return None
    return message(
        "scores.ranges",
        widest=dataset.features[widest].name,
        wide=float(f"{ranges[widest]:.3g}"),
        narrowest=dataset.features[narrowest].name,
        narrow=float(f"{ranges[narrowest]:.3g}"),
    )
