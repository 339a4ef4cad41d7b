"""The step from neighbors to predictions, as an interface that `voting` and `averaging` implement."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Protocol, Self

import numpy as np

from knncore.neighbors.params import ModelParams, Weights
from knncore.neighbors.search import Neighbors, TieReducer
from knncore.utils.arrays import BoolArray, FloatArray, IntArray, TargetArray

THRESHOLD_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Predictions:
    """Each array has shape (n_queries,)."""

    values: TargetArray
    """The predicted class codes or numbers."""
    tie: BoolArray
    """Whether the tie rule decided the class."""
    share: FloatArray | None = None
    """Classification: the predicted class's vote share."""
    spread: FloatArray | None = None
    """Regression: the weighted standard deviation of the neighbors' targets."""
    scores: FloatArray | None = None
    """With a positive class: its vote share."""
    negative: Predictions | None = None
    """With a positive class: the predictions among the other classes."""

    def __getitem__(self, queries: IntArray | BoolArray) -> Predictions:
        columns: Any = (getattr(self, field.name) for field in fields(self))
        return Predictions(*(None if column is None else column[queries] for column in columns))  # type: ignore[arg-type]

    @classmethod
    def concatenate(cls, blocks: Iterable[Predictions]) -> Predictions:
        listed, joined = list(blocks), {}
        for field in fields(cls):
            parts = [getattr(block, field.name) for block in listed]
            if parts[0] is not None:
                join: Any = cls.concatenate if isinstance(parts[0], cls) else np.concatenate
                joined[field.name] = join(parts)
        return cls(**joined)

    def apply_threshold(self, positive: int | None, threshold: float | None) -> Predictions:
        """Predict `positive` where its score is at least `threshold`, and otherwise the best other class."""
        if positive is None or threshold is None:
            return self
        scores, negative = self.scores, self.negative
        assert scores is not None and negative is not None and negative.share is not None
        is_positive = scores >= threshold - THRESHOLD_TOLERANCE
        return Predictions(
            values=np.where(is_positive, positive, negative.values),
            tie=negative.tie & ~is_positive,
            share=np.where(is_positive, scores, negative.share),
            scores=scores,
            negative=negative,
        )


class Aggregator(TieReducer, Protocol):
    """Holds the training targets.

    `left_out`, shape (n_queries,), is for leave-one-out: the training row that each query doesn't count.
    """

    @property
    def y(self) -> TargetArray: ...

    @property
    def positive(self) -> int | None:
        """The class whose scores are kept, if any."""

    def with_training_stats(self, other: Self) -> Self:
        """A copy that shares this `y`, but has the statistics of `other`, which was fitted on a subset."""

    def count_ties(self, neighbors: Neighbors) -> FloatArray:
        """The number of rows in each query's `tie_stats`."""

    def predict(
        self, neighbors: Neighbors, k: int, weights: Weights, left_out: IntArray | None = None
    ) -> Predictions: ...

    def predict_by_k(
        self,
        neighbors: Neighbors,
        ks: Sequence[int],
        weights: Weights,
        left_out: IntArray | None = None,
        threshold: float | None = None,
    ) -> TargetArray:
        """The predictions under `threshold` for each of the ascending `ks`, shape (len(ks), n_queries)."""


def predict_from_neighbors(
    aggregator: Aggregator, neighbors: Neighbors, params: ModelParams, left_out: IntArray | None = None
) -> Predictions:
    """Aggregate with `params.k` and `params.weights`, then apply `params.threshold`."""
    predictions = aggregator.predict(neighbors, params.k, params.weights, left_out)
    return predictions.apply_threshold(aggregator.positive, params.threshold)
