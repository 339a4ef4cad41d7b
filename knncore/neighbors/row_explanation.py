"""The result of an estimator's `explain`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.messages import message
from knncore.neighbors.aggregation import predict_from_neighbors
from knncore.neighbors.distance import compute_distance_shares, compute_feature_differences, get_minkowski_p
from knncore.neighbors.model import Model
from knncore.neighbors.voting import ClassVoter
from knncore.neighbors.weighting import compute_vote_weights
from knncore.utils.arrays import FloatArray, IntArray
from knncore.utils.formatting import (
    Printable,
    Section,
    Table,
    create_headings,
    format_percent,
    truncate_table,
)


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Printable):
    """Why one row gets its prediction. The arrays have an entry for each neighbor, nearest first."""

    prediction: Any
    vote_shares: dict[Any, float]
    """The share of each class that has a vote, largest first. Empty for regression."""
    spread: float | None
    """Regression: the weighted standard deviation of the neighbors' targets."""
    tie: bool
    """Whether the tie rule decided the class."""
    indices: IntArray
    """Positions in the training rows, from 0."""
    distances: FloatArray
    targets: NDArray[Any]
    votes: FloatArray
    n_unlisted: int
    """The number of further rows that tie with the k-th neighbor, and have the same vote."""
    feature_names: list[str]
    distance_shares: FloatArray
    """Each feature's share of the distance to each neighbor, shape (k, n_features)."""

    @property
    def feature_shares(self) -> dict[str, float]:
        """`distance_shares` averaged over the neighbors at a distance above 0, by feature name."""
        totals = self.distance_shares.sum(axis=0)
        return dict(zip(self.feature_names, (totals / (totals.sum() or 1)).tolist(), strict=True))

    def list_tables(self, row_numbers: IntArray) -> list[Section]:
        """The votes, the neighbors and the features. `row_numbers` identifies each neighbor."""
        main_features = [
            f"{self.feature_names[shares.argmax()]} {format_percent(shares.max())}" if shares.any() else ""
            for shares in self.distance_shares
        ]
        columns = (array.tolist() for array in (row_numbers, self.targets, self.distances, self.votes))
        rows: Table = [list(row) for row in zip(*columns, main_features, strict=True)]
        return [
            _tabulate_shares(self.vote_shares, "class", "share"),
            truncate_table([create_headings("row", "target", "distance", "vote", "main_feature"), *rows]),
            _tabulate_shares(self.feature_shares, "column", "distance_share"),
        ]

    def _list_sections(self) -> list[Section]:
        return [
            message("library.prediction", value=str(self.prediction))
            if self.spread is None
            else message("library.predicted_number", value=self.prediction, spread=self.spread),
            message("library.tied_vote") if self.tie else [],
            message("answer.shared_place", count=self.n_unlisted) if self.n_unlisted else [],
            *self.list_tables(self.indices),
        ]


def explain_row(
    model: Model[Any], row: FloatArray, feature_names: list[str], classes: NDArray[Any] | None
) -> Explanation:
    """`row` has shape (1, n_features). `classes` is None for regression."""
    aggregator, preprocessor, params = model.aggregator, model.preprocessor, model.params
    neighbors = model.find_neighbors(row)
    predictions, indices = predict_from_neighbors(aggregator, neighbors, params), neighbors.indices[0]
    prediction, targets, vote_shares = predictions.values, aggregator.y[indices], {}
    if classes is not None and isinstance(aggregator, ClassVoter):
        shares = aggregator.vote(neighbors, params.k, params.weights).shares[0]
        voted = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
        vote_shares = dict(zip(classes[voted].tolist(), shares[voted].tolist(), strict=True))
        prediction, targets = classes[prediction], classes[targets]
    n_unlisted = aggregator.count_ties(neighbors)
    differences = compute_feature_differences(
        preprocessor, preprocessor.transform(row), preprocessor.points[indices]
    )
    return Explanation(
        prediction=prediction.tolist()[0],
        vote_shares=vote_shares,
        spread=None if predictions.spread is None else float(predictions.spread[0]),
        tie=bool(predictions.tie[0]),
        indices=indices,
        distances=neighbors.distances[0],
        targets=targets,
        votes=compute_vote_weights(neighbors.distances, n_unlisted, params.k, params.weights).listed[0],
        n_unlisted=int(n_unlisted[0]),
        feature_names=feature_names,
        distance_shares=compute_distance_shares(differences, get_minkowski_p(preprocessor)),
    )


def _tabulate_shares(shares: dict[Any, float], *headings: str) -> Table:
    ranked = sorted(shares.items(), key=lambda item: -item[1])
    rows: Table = [[str(name), format_percent(share)] for name, share in ranked]
    return truncate_table([create_headings(*headings), *rows]) if rows else []
