"""The Why view: the steps from one row to its prediction."""

import math
from typing import TypedDict

import numpy as np

from knncore.app.pagination import Paging, paginate_rows
from knncore.app.session import Session
from knncore.datasets.edits import Case
from knncore.errors import InputError
from knncore.experiment.config import ExperimentConfig
from knncore.experiment.explanation import (
    DistanceBreakdown,
    ScaledColumn,
    break_down_distance,
    describe_columns,
)
from knncore.experiment.focus_query import FocusedRow, create_focus_query
from knncore.experiment.image_comparison import ImageComparison, compare_images
from knncore.experiment.prediction import Prediction, predict_query
from knncore.experiment.query import Focus, create_case_query
from knncore.experiment.ranking import Average, BoundaryTie, ClassCount, RankedRow, Ranking, ThresholdTest
from knncore.experiment.settings import suggest_scale
from knncore.messages import Message, message
from knncore.neighbors.params import Metric, Scale, Weights

_DOMINANT_SHARE = 0.9


class Explanation(TypedDict):
    subject: FocusedRow | None
    """None for the new case."""
    prediction: Prediction
    metric: Metric
    p: float
    scale: Scale
    weights: Weights
    columns: list[ScaledColumn]
    norm: float
    """The Euclidean norm of the scaled row, which cosine divides by."""
    dominant_feature: Message | None
    """Names an unscaled feature that accounts for nearly all of the distance."""
    suggested_scale: Scale
    paging: Paging
    """Of the training rows, for both lists."""
    in_file_order: list[RankedRow]
    nearest_first: list[RankedRow]
    opened: RankedRow
    breakdown: DistanceBreakdown
    images: ImageComparison | None
    """For image data, where it replaces `columns` and the breakdown's terms."""
    boundary_tie: BoundaryTie | None
    exact_match: bool
    """Under distance weights, a row is at distance 0, so only such rows vote."""
    counts: list[ClassCount]
    """In the order of the prediction's `class_votes`."""
    total_votes: float
    threshold: ThresholdTest | None
    average: Average | None
    """For regression."""


def get_explanation(
    session: Session,
    config: ExperimentConfig,
    case: Case,
    focus: Focus | None = None,
    page: int = 1,
    opened: int | None = None,
) -> Explanation:
    """Explain `focus`, or else the new case. The breakdown is for row `opened`, or else the nearest row."""
    experiment = session.get_experiment(config)
    subject, query = (
        create_focus_query(experiment, focus) if focus else (None, create_case_query(experiment, case))
    )
    if np.isnan(query.values).all() and not (subject and subject["kind"] == "tested"):
        blank_case_code = "images.empty" if query.dataset.image_shape else "answer.all_blank"
        raise InputError("explain.all_blank" if subject else blank_case_code)
    params, prediction = query.model.params, predict_query(query)
    if params != experiment.params:
        prediction["notes"].append(message("explain.own_settings", k=params.k))
    is_image = query.dataset.image_shape is not None
    ranking, columns = Ranking(query), [] if is_image else describe_columns(query)
    shown, paging = paginate_rows(page, len(ranking.order))
    rank = int(np.argmax(query.training_rows[ranking.order] + 1 == (opened or 0)))
    is_unscaled = params.scale == "none" and params.metric != "cosine"
    breakdown = break_down_distance(query, int(ranking.order[rank]))
    return {
        "subject": subject,
        "prediction": prediction,
        "metric": params.metric,
        "p": params.p,
        "scale": params.scale,
        "weights": params.weights,
        "columns": columns,
        "norm": math.hypot(*query.model.preprocessor.scale_values(query.values)[0].tolist()),
        "dominant_feature": _find_dominant_feature(columns) if is_unscaled and columns else None,
        "suggested_scale": suggest_scale(query.dataset, config["settings"], experiment.cache),
        "paging": paging,
        "in_file_order": ranking.describe_rows(ranking.get_ranks_by_row()[shown]),
        "nearest_first": ranking.describe_rows(np.arange(shown.start, shown.stop)),
        "opened": ranking.describe_rows(np.array([rank]))[0],
        "breakdown": {**breakdown, "terms": []} if is_image else breakdown,
        "images": compare_images(query, int(ranking.order[rank])) if is_image else None,
        "boundary_tie": ranking.find_boundary_tie(),
        "exact_match": params.weights == "distance" and bool(ranking.distances[0] == 0),
        "counts": ranking.count_classes(prediction),
        "total_votes": float(ranking.votes.sum()),
        "threshold": ranking.describe_threshold(prediction),
        "average": ranking.compute_average(),
    }


def _find_dominant_feature(columns: list[ScaledColumn]) -> Message | None:
    largest = max(columns, key=lambda column: column["share"])
    if largest["share"] < _DOMINANT_SHARE or sum(column["is_used"] for column in columns) < 2:
        return None
    return message("explain.swamping", column=largest["name"])
