"""Every class's vote share for many rows, in bounded memory."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from knncore.experiment.batch_job import run_batch_job
from knncore.neighbors.aggregation import Predictions
from knncore.neighbors.averaging import TargetAverager
from knncore.neighbors.model import Model
from knncore.neighbors.search import Neighbors
from knncore.neighbors.voting import ClassVoter, Votes
from knncore.parallel import Part
from knncore.utils.arrays import FloatArray, IntArray

# About 60 MB. A tie can give one row a share of every class, so k doesn't bound the count.
_MAX_STORED_SHARES = 5_000_000

type ShareBlock = tuple[slice | IntArray, FloatArray]
"""Positions among the predicted rows, and those rows' shares, shape (n_positions, n_classes)."""

type _SparseBlock = tuple[slice, NDArray[np.int32], FloatArray]
"""The rows, and the flat indices and values of their non-zero shares."""


class VoteShares:
    """Stores the non-zero shares of `X` while they fit. Otherwise iteration repeats the search."""

    def __init__(self, model: Model[ClassVoter | TargetAverager], X: FloatArray) -> None:
        assert isinstance(model.aggregator, ClassVoter)
        self._model, self._voter, self._X = model, model.aggregator, X
        self._stored: list[_SparseBlock] | None = None

    def predict_and_store(self) -> Predictions:
        """The predictions without a threshold, from the search that also gives the shares."""
        predictions, blocks = zip(*run_batch_job(self._predict_part, self._model, self._X), strict=True)
        self._stored = None if None in blocks else list(blocks)
        return Predictions.concatenate(predictions)

    def _predict_part(self, part: Part) -> Iterator[tuple[Predictions, _SparseBlock | None]]:
        """Each block's predictions, with its shares until the part exceeds its share of the limit."""
        rows, share_count = part.get_slice(len(self._X)), 0
        k, weights = self._model.params.k, self._model.params.weights
        for block, neighbors in self._model.iter_neighbors(self._X[rows]):
            votes, stored = self._count_votes(neighbors), None
            share_count += int(np.count_nonzero(votes.shares))
            if share_count * part.count <= _MAX_STORED_SHARES:
                indices = np.flatnonzero(votes.shares)
                positions = slice(rows.start + block.start, rows.start + block.stop)
                stored = positions, indices.astype(np.int32), votes.shares.take(indices)
            needs_scores = self._voter.positive is not None
            yield self._voter.predict(neighbors, k, weights) if needs_scores else votes.summarize(), stored

    def __iter__(self) -> Iterator[ShareBlock]:
        if self._stored is None:
            for block, neighbors in self._model.iter_neighbors(self._X):
                yield block, self._count_votes(neighbors).shares
            return
        for block, indices, values in self._stored:
            shares = np.zeros((block.stop - block.start, self._voter.n_classes))
            shares.put(indices, values)
            yield block, shares

    def _count_votes(self, neighbors: Neighbors) -> Votes:
        return self._voter.vote(neighbors, self._model.params.k, self._model.params.weights)
