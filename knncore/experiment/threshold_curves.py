"""The positive class's ranking curves for drawing, and the threshold that meets a requirement."""

import math
from typing import Literal, TypedDict

import numpy as np

from knncore.errors import InputError
from knncore.evaluation.ranking_metrics import RankingCurves
from knncore.experiment.evaluation import evaluate_experiment
from knncore.experiment.experiment import Experiment
from knncore.messages import Message, message
from knncore.neighbors.aggregation import THRESHOLD_TOLERANCE

_MAX_STEPS = 400
_TOP_FRACTION = 0.1
_THRESHOLD_DECIMALS = range(2, 10)


class RankingStep(TypedDict):
    """The counts are of the tested rows whose score reaches `threshold`."""

    threshold: float
    true_positives: int
    false_positives: int


class RankingSummary(TypedDict):
    label: str
    n_positive: int
    n_negative: int
    auc: float
    top_fraction: float
    top_recall: float
    """The recall of the `top_fraction` of the rows with the highest scores."""
    steps: list[RankingStep]
    """By descending threshold. A long curve is subsampled, keeping its first and last step."""


class ThresholdRequirement(TypedDict):
    """Only the values that belong to `kind` are read."""

    kind: Literal["costs", "recall", "capacity"]
    false_positive_cost: float
    false_negative_cost: float
    recall_percent: float
    capacity: int


class ThresholdChoice(TypedDict):
    threshold: float
    outcome: Message


def summarize_ranking(experiment: Experiment) -> RankingSummary:
    curves = _get_curves(experiment)
    # Evenly spaced along the ROC curve, so that a rare class keeps its detail.
    arc_length = curves.recall + curves.false_positive_rate
    indices = sorted({*np.searchsorted(arc_length, np.linspace(0, arc_length[-1], _MAX_STEPS)).tolist()})
    if len(arc_length) <= _MAX_STEPS:
        indices = list(range(len(arc_length)))
    return {
        "label": experiment.resolved["positive"] or "",
        "n_positive": curves.n_positive,
        "n_negative": curves.n_negative,
        "auc": curves.auc,
        "top_fraction": _TOP_FRACTION,
        "top_recall": curves.compute_gain(_TOP_FRACTION),
        "steps": [_describe_step(curves, index) for index in indices],
    }


def choose_threshold(experiment: Experiment, requirement: ThresholdRequirement) -> ThresholdChoice:
    curves, kind = _get_curves(experiment), requirement["kind"]
    costs = requirement["false_positive_cost"], requirement["false_negative_cost"]
    if kind == "costs":
        threshold = curves.find_threshold_for_costs(*costs)
    elif kind == "recall":
        threshold = curves.find_threshold_for_recall(requirement["recall_percent"] / 100)
    else:
        threshold = curves.find_threshold_for_capacity(requirement["capacity"])
    step: RankingStep = {"threshold": threshold, "true_positives": 0, "false_positives": 0}
    if n_steps := int(np.count_nonzero(curves.thresholds >= threshold - THRESHOLD_TOLERANCE)):
        step = _describe_step(curves, n_steps - 1)
    false_alarms, missed = step["false_positives"], curves.n_positive - step["true_positives"]
    selected = step["true_positives"] + false_alarms
    if kind == "costs":
        cost = float(costs[0] * false_alarms + costs[1] * missed)
        outcome = message("ranking.lowest_cost", cost=cost, missed=missed, false_alarms=false_alarms)
    elif kind == "recall":
        outcome = message("ranking.recall_reached", selected=selected)
    elif selected > requirement["capacity"]:
        outcome = message("ranking.capacity_exceeded", selected=selected)
    else:
        outcome = message("ranking.capacity_met", selected=selected)
    return {"threshold": step["threshold"], "outcome": outcome}


def _get_curves(experiment: Experiment) -> RankingCurves:
    if (curves := evaluate_experiment(experiment).ranking) is None:
        raise InputError("ranking.undefined")
    return curves


def _describe_step(curves: RankingCurves, index: int) -> RankingStep:
    """The step's threshold is rounded down to the fewest decimals that select the same rows."""
    score = float(curves.thresholds[index])
    next_score = float(curves.thresholds[index + 1]) if index + 1 < len(curves.thresholds) else -1
    rounded = (
        math.floor((score + THRESHOLD_TOLERANCE / 2) * 10**decimals) / 10**decimals
        for decimals in _THRESHOLD_DECIMALS
    )
    return {
        "threshold": next(
            (value for value in rounded if value > next_score + 2 * THRESHOLD_TOLERANCE), score
        ),
        "true_positives": int(curves.true_positives[index]),
        "false_positives": int(curves.false_positives[index]),
    }
