"""All training rows ranked by distance to one query, and how the votes or targets of the nearest add up."""

import math
from itertools import pairwise
from typing import TypedDict

import numpy as np

from knncore.experiment.prediction import Neighbor, Prediction
from knncore.experiment.query import PredictionQuery
from knncore.neighbors.distance import TIE_TOLERANCE, compute_distances
from knncore.neighbors.voting import ClassVoter
from knncore.neighbors.weighting import compute_vote_weights
from knncore.progress import track_blocks
from knncore.utils.arrays import BLOCK_ELEMENTS, IntArray

_MAX_VOTER_GROUPS = 12
_MAX_AVERAGE_TERMS = 100


class RankedRow(Neighbor):
    rank: int
    membership: float
    """1 for one of the k nearest, 0 for the others, or a fraction for a row tied at the k-th distance."""


class BoundaryTie(TypedDict):
    """`rows` tied rows share `votes` votes, with `each` for each row."""

    rows: int
    votes: int
    each: float


class VoterGroup(TypedDict):
    """Rows of one class whose votes are equal."""

    rows: int
    membership: float
    distance: float


class ClassCount(TypedDict):
    label: int
    groups: list[VoterGroup]
    omitted: int
    """The number of voters that are not in `groups`."""
    nearest: float
    size: int
    """The number of training rows in the class."""
    leads: bool
    """No class that can win has more votes."""
    nearest_leader: bool
    """It leads, and no other leader has a nearer voter."""


class ThresholdTest(TypedDict):
    label: int
    """The positive class."""
    score: float
    threshold: float
    is_reached: bool


class AverageTerm(RankedRow):
    product: float
    """`target` times `vote`."""


class Average(TypedDict):
    terms: list[AverageTerm]
    omitted: int
    """The number of contributing rows that are not in `terms`."""
    omitted_sum: float
    weighted_sum: float


class Ranking:
    """`distances`, `memberships` and `votes` are sorted nearest first, like the indices in `order`."""

    def __init__(self, query: PredictionQuery) -> None:
        self._query, self._aggregator = query, query.model.aggregator
        preprocessor, params = query.model.preprocessor, query.model.params
        point, distances = preprocessor.transform(query.values), np.empty(len(preprocessor.points))
        for block in track_blocks(len(distances), BLOCK_ELEMENTS // point.size):
            distances[block] = compute_distances(preprocessor, point, preprocessor.points[block])
        self.order = np.argsort(distances, kind="stable")
        self.distances = distances[self.order]
        self.memberships = compute_vote_weights(self.distances[None], 0, params.k, "uniform").listed[0]
        self.votes = compute_vote_weights(self.distances[None], 0, params.k, params.weights).listed[0]

    def get_ranks_by_row(self) -> IntArray:
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(len(ranks))
        return ranks

    def describe_rows(self, ranks: IntArray) -> list[RankedRow]:
        rows = self._query.training_rows[self.order[ranks]]
        names = self._query.dataset.get_row_names(rows)
        targets, is_vote = (
            self._aggregator.y[self.order[ranks]].tolist(),
            isinstance(self._aggregator, ClassVoter),
        )
        return [
            {
                "row": row + 1,
                "name": name,
                "label": target if is_vote else 0,
                "target": None if is_vote else target,
                "distance": float(self.distances[rank]),
                "vote": float(self.votes[rank]),
                "rank": rank + 1,
                "membership": float(self.memberships[rank]),
            }
            for rank, row, name, target in zip(ranks.tolist(), rows.tolist(), names, targets, strict=True)
        ]

    def find_boundary_tie(self) -> BoundaryTie | None:
        fractions = self.memberships[(self.memberships > 0) & (self.memberships < 1)]
        if not len(fractions):
            return None
        return {"rows": len(fractions), "votes": round(float(fractions.sum())), "each": float(fractions[0])}

    def compute_average(self) -> Average | None:
        """None for classification."""
        if isinstance(self._aggregator, ClassVoter):
            return None
        ranks = np.flatnonzero(self.votes)
        products = (self.votes[ranks] * self._aggregator.y[self.order[ranks]]).tolist()
        rows = self.describe_rows(ranks[:_MAX_AVERAGE_TERMS])
        return {
            "terms": [{**row, "product": product} for row, product in zip(rows, products, strict=False)],
            "omitted": len(ranks) - len(rows),
            "omitted_sum": math.fsum(products[len(rows) :]),
            "weighted_sum": math.fsum(products),
        }

    def describe_threshold(self, prediction: Prediction) -> ThresholdTest | None:
        voter, threshold = self._aggregator, self._query.model.params.threshold
        if not isinstance(voter, ClassVoter) or voter.positive is None or threshold is None:
            return None
        shares = {entry["label"]: entry["share"] for entry in prediction["class_votes"]}
        return {
            "label": voter.positive,
            "score": shares.get(voter.positive, 0.0),
            "threshold": threshold,
            "is_reached": prediction["label"] == voter.positive,
        }

    def count_classes(self, prediction: Prediction) -> list[ClassCount]:
        """In the order of `prediction["class_votes"]`, whose first entry is the winner."""
        if not (class_votes := prediction["class_votes"]):
            return []
        voters = np.flatnonzero(self.votes)
        labels = self._aggregator.y[self.order[voters]]
        min_leading = class_votes[0]["votes"] * (1 - TIE_TOLERANCE)
        threshold, counts = self.describe_threshold(prediction), []
        for entry in class_votes:
            label = entry["label"]
            can_win = not threshold or (label == threshold["label"]) == threshold["is_reached"]
            counts.append(
                self._count_class(label, voters[labels == label], can_win and entry["votes"] >= min_leading)
            )
        nearest = min(count["nearest"] for count in counts if count["leads"])
        for count in counts:
            count["nearest_leader"] &= count["nearest"] <= nearest * (1 + TIE_TOLERANCE)
        return counts

    def _count_class(self, label: int, voters: IntArray, leads: bool) -> ClassCount:
        changes = (np.flatnonzero(np.diff(self.votes[voters])) + 1)[:_MAX_VOTER_GROUPS].tolist()
        groups: list[VoterGroup] = [
            {
                "rows": stop - start,
                "membership": float(self.memberships[voters[start]]),
                "distance": float(self.distances[voters[start]]),
            }
            for start, stop in pairwise([0, *changes, len(voters)][: _MAX_VOTER_GROUPS + 1])
            if stop > start
        ]
        return {
            "label": label,
            "groups": groups,
            "omitted": len(voters) - sum(group["rows"] for group in groups),
            "nearest": groups[0]["distance"] if groups else 0.0,
            "size": int(np.count_nonzero(self._aggregator.y == label)),
            "leads": leads,
            "nearest_leader": leads,
        }
