"""The Test view for regression: predicted against actual values, and the largest errors."""

from typing import TypedDict

import numpy as np

from knncore.app.pagination import Paging, paginate_rows
from knncore.app.session import Session
from knncore.experiment.config import ExperimentConfig
from knncore.experiment.evaluation import evaluate_experiment
from knncore.experiment.query import get_row_names
from knncore.utils.arrays import FloatArray
from knncore.utils.shuffling import create_permutation

_MAX_PLOTTED_ROWS = 2000


class PredictedAgainstActual(TypedDict):
    """The arrays hold all tested rows, or a sample of them that includes the largest error."""

    actual: FloatArray
    predicted: FloatArray
    tested: int


class ResidualRow(TypedDict):
    row: int
    name: str
    actual: float
    predicted: float


class LargestErrors(TypedDict):
    rows: list[ResidualRow]
    paging: Paging


def get_predicted_against_actual(session: Session, config: ExperimentConfig) -> PredictedAgainstActual:
    result = evaluate_experiment(session.get_experiment(config))
    is_plotted = np.zeros(len(result.rows), dtype=np.bool_)
    is_plotted[create_permutation(len(result.rows), seed=0)[:_MAX_PLOTTED_ROWS]] = True
    is_plotted[result.row_errors.argmax()] = True
    return {
        "actual": result.y_true[is_plotted].astype(np.float64),
        "predicted": result.predictions.values[is_plotted].astype(np.float64),
        "tested": len(result.rows),
    }


def list_largest_errors(session: Session, config: ExperimentConfig, page: int) -> LargestErrors:
    """The tested rows by descending absolute error."""
    experiment = session.get_experiment(config)
    result = evaluate_experiment(experiment)
    shown, paging = paginate_rows(page, len(result.rows))
    positions = np.argsort(-result.row_errors, kind="stable")[shown]
    rows = experiment.evaluation_data.source_rows[result.rows[positions]]
    names = get_row_names(experiment, rows, in_second_file=experiment.uses_test_file)
    return {
        "rows": [
            {
                "row": row + 1,
                "name": name,
                "actual": float(result.y_true[position]),
                "predicted": float(result.predictions.values[position]),
            }
            for position, row, name in zip(positions.tolist(), rows.tolist(), names, strict=True)
        ],
        "paging": paging,
    }
