"""What every view shows: the settings, the prediction for the new case, and the error."""

from typing import TypedDict

from knncore.app.session import Session
from knncore.datasets.edits import Case
from knncore.experiment import transitions
from knncore.experiment.config import ExperimentConfig, Settings
from knncore.experiment.evaluation import (
    EvaluationSummary,
    RegressionSummary,
    summarize_evaluation,
    summarize_regression,
)
from knncore.experiment.prediction import Prediction, predict_case
from knncore.experiment.query import find_held_out_rows
from knncore.experiment.settings import ResolvedSettings
from knncore.serialization.state import State


class ExampleRow(TypedDict):
    row: int
    truth: str


class CasePrediction(Prediction):
    example: ExampleRow | None
    """Set if the case is a row of the data, which is then predicted from the other rows."""
    contradicts_regions: bool
    """Whether all rows, which the decision regions use, would give the example another class."""


def get_settings(session: Session, config: ExperimentConfig) -> ResolvedSettings:
    return session.get_experiment(config).resolved


def change_settings(session: Session, state: State, change: Settings, cleared: list[str]) -> State:
    """`cleared` names the settings that return to their defaults."""
    return {**state, **transitions.change_settings(state, change, cleared)}


def get_prediction(session: Session, config: ExperimentConfig, case: Case) -> CasePrediction:
    experiment = session.get_experiment(config)
    prediction, dataset = predict_case(experiment, case), experiment.dataset
    if not len(held_out := find_held_out_rows(experiment, case)):
        return {**prediction, "example": None, "contradicts_regions": False}
    assert dataset.target is not None
    row, target = int(dataset.labeled_rows[held_out[0]]), dataset.y_labeled[held_out[0]]
    truth = dataset.classes[target] if dataset.classes else dataset.target.format_value(float(target))
    has_regions = prediction["label"] is not None and not dataset.image_shape
    contradicts = has_regions and experiment.model.predict(dataset.X[[row]]).values[0] != prediction["label"]
    return {
        **prediction,
        "example": {"row": row + 1, "truth": truth},
        "contradicts_regions": bool(contradicts),
    }


def get_evaluation(session: Session, config: ExperimentConfig) -> EvaluationSummary:
    return summarize_evaluation(session.get_experiment(config))


def get_regression_evaluation(session: Session, config: ExperimentConfig) -> RegressionSummary:
    return summarize_regression(session.get_experiment(config))
