"""The prediction for one row, with its neighbors and their votes."""

from typing import TypedDict

import numpy as np

from knncore.datasets.edits import Case
from knncore.datasets.feature_stats import Flag
from knncore.experiment.evaluation_notes import describe_outvoted_classes, round_significant
from knncore.experiment.experiment import Experiment
from knncore.experiment.query import PredictionQuery, create_case_query
from knncore.messages import Message, message
from knncore.neighbors.aggregation import predict_from_neighbors
from knncore.neighbors.search import Neighbors
from knncore.neighbors.voting import ClassVoter, TieRule
from knncore.neighbors.weighting import compute_vote_weights
from knncore.utils.formatting import to_percent

_MAX_LISTED_NEIGHBORS = 500
_TIE_NOTES: dict[int, str] = {
    TieRule.NEAREST_VOTER: "answer.tie_nearest",
    TieRule.LARGER_CLASS: "answer.tie_larger",
    TieRule.LABEL_ORDER: "answer.tie_first",
}


class Neighbor(TypedDict):
    row: int
    name: str
    label: int
    """0 for regression."""
    target: float | None
    """None for classification."""
    distance: float
    vote: float


class ClassVotes(TypedDict):
    label: int
    votes: float
    share: float
    unlisted: int
    """The number of further rows of this class that are tied with the k-th neighbor."""


class Prediction(TypedDict):
    """Labels are indices into the dataset's classes."""

    label: int | None
    value: float | None
    """Regression: the weighted mean of the neighbors' targets."""
    spread: float | None
    """Regression: their weighted standard deviation."""
    threshold_note: Message | None
    """How the positive class's share compares with the threshold, if there is one."""
    k: int
    summary: Message
    class_votes: list[ClassVotes]
    """The classes that received votes, with the winner first."""
    neighbors: list[Neighbor]
    """Nearest first, up to 500."""
    radius: float
    """The distance to the k-th neighbor."""
    tie_rule: int
    """A `TieRule`."""
    flags: list[Flag]
    notes: list[Message]


def predict_case(experiment: Experiment, case: Case) -> Prediction:
    query = create_case_query(experiment, case)
    if not np.isnan(query.values).all():
        return predict_query(query)
    empty = _create_empty_prediction(experiment.params.k)
    return {**empty, "summary": message("images.empty")} if experiment.dataset.image_shape else empty


def _create_empty_prediction(k: int) -> Prediction:
    return {
        "label": None,
        "value": None,
        "spread": None,
        "threshold_note": None,
        "k": k,
        "summary": message("answer.all_blank"),
        "class_votes": [],
        "neighbors": [],
        "radius": 0.0,
        "tie_rule": 0,
        "flags": ["blank"],
        "notes": [],
    }


def predict_query(query: PredictionQuery) -> Prediction:
    model, aggregator, params = query.model, query.model.aggregator, query.model.params
    neighbors = model.find_neighbors(query.values)
    n_unlisted = aggregator.count_ties(neighbors)
    flags: list[Flag] = [
        flag for flag, mask in query.feature_stats.compute_flags(query.values).items() if mask[0]
    ]
    notes = [message("answer.shared_place", count=int(n_unlisted[0]))] if n_unlisted[0] else []
    listed = neighbors.indices[0, :_MAX_LISTED_NEIGHBORS]
    rows, is_vote = query.training_rows[listed], isinstance(aggregator, ClassVoter)
    prediction: Prediction = {
        **_create_empty_prediction(params.k),
        "neighbors": [
            {
                "row": row + 1,
                "name": name,
                "label": target if is_vote else 0,
                "target": None if is_vote else target,
                "distance": distance,
                "vote": vote,
            }
            for row, name, target, distance, vote in zip(
                rows.tolist(),
                query.dataset.get_row_names(rows),
                aggregator.y[listed].tolist(),
                neighbors.distances[0].tolist(),
                compute_vote_weights(neighbors.distances, n_unlisted, params.k, params.weights)
                .listed[0]
                .tolist(),
                strict=False,
            )
        ],
        "radius": float(neighbors.distances[0, -1]),
        "flags": flags,
        "notes": notes + [message(f"answer.{flag}") for flag in flags],
    }
    if isinstance(aggregator, ClassVoter):
        return _add_votes(prediction, query, aggregator, neighbors)
    averages = predict_from_neighbors(aggregator, neighbors, params)
    assert averages.spread is not None
    value, spread = float(averages.values[0]), float(averages.spread[0])
    summary = message("answer.average", k=params.k, spread=round_significant(spread))
    return {**prediction, "value": value, "spread": spread, "summary": summary}


def _add_votes(
    prediction: Prediction, query: PredictionQuery, voter: ClassVoter, neighbors: Neighbors
) -> Prediction:
    params, classes = query.model.params, query.dataset.classes
    votes, threshold_note = voter.vote(neighbors, params.k, params.weights), None
    winner, tie_rule = int(votes.winner[0]), int(votes.tie_rule[0])
    totals, shares = votes.totals[0].tolist(), votes.shares[0].tolist()
    if params.threshold is not None and (positive := voter.positive) is not None:
        winner = int(predict_from_neighbors(voter, neighbors, params).values[0])
        others = voter.vote(neighbors, params.k, params.weights, excluded_class=positive)
        tie_rule = 0 if winner == positive else int(others.tie_rule[0])
        threshold_note = message(
            "answer.threshold_reached" if winner == positive else "answer.threshold_missed",
            label=classes[positive],
            percent=to_percent(shares[positive]),
            threshold=to_percent(params.threshold),
        )
    voted = sorted(
        {winner, *np.flatnonzero(votes.totals[0]).tolist()}, key=lambda c: (c != winner, -totals[c], c)
    )
    tie_notes = [message(_TIE_NOTES[tie_rule], label=classes[winner])] if tie_rule else []
    return {
        **prediction,
        "label": winner,
        "threshold_note": threshold_note,
        "summary": message("answer.votes", votes=round(totals[winner], 2), k=params.k)
        if params.weights == "uniform"
        else message("answer.weighted_share", percent=to_percent(shares[winner])),
        "class_votes": [
            {"label": c, "votes": totals[c], "share": shares[c], "unlisted": int(neighbors.tie_stats[0, c])}
            for c in voted
        ],
        "tie_rule": tie_rule,
        "flags": ["tie", *prediction["flags"]] if tie_rule else prediction["flags"],
        "notes": tie_notes
        + prediction["notes"]
        + describe_outvoted_classes(params, classes, voter.class_counts),
    }
