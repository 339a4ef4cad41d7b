"""A fitted model on plain arrays: preprocessing, search and aggregation."""

from collections.abc import Iterator

import numpy as np

from knncore.neighbors.aggregation import Aggregator, Predictions, predict_from_neighbors
from knncore.neighbors.params import ModelParams, check_k
from knncore.neighbors.preprocessing import fit_preprocessor
from knncore.neighbors.search import NeighborIndex, Neighbors
from knncore.progress import track_blocks
from knncore.utils.arrays import BLOCK_ELEMENTS, FloatArray, IntArray


def fit_index(X: FloatArray, params: ModelParams) -> NeighborIndex:
    """`X` has shape (n_samples, n_features), with NaN for missing values and integer codes for categories."""
    check_k(1, len(X))
    return NeighborIndex(fit_preprocessor(X, params))


class Model[Aggregation: Aggregator]:
    """Cheap to construct, so models that differ only in `k` or `weights` share one index."""

    def __init__(self, index: NeighborIndex, aggregator: Aggregation, params: ModelParams) -> None:
        check_k(params.k, len(aggregator.y))
        self.index = index
        self.preprocessor = index.preprocessor
        self.aggregator = aggregator
        self.params = params

    def find_neighbors(self, X: FloatArray, k: int | None = None) -> Neighbors:
        """The nearest training rows to each row of `X`. `k` defaults to `params.k`."""
        k = self.params.k if k is None else k
        check_k(k, len(self.aggregator.y))
        return self.index.query(self.preprocessor.transform(X), k, self.aggregator)

    def iter_neighbors(self, X: FloatArray) -> Iterator[tuple[slice, Neighbors]]:
        """`find_neighbors` for one block of rows at a time, in bounded memory. An empty `X` is one block."""
        k, queries = self.params.k, self.preprocessor.transform(X)
        if not len(X):
            yield slice(0, 0), Neighbors.allocate(0, k, self.aggregator)
        for block in track_blocks(len(X), BLOCK_ELEMENTS // max(k, self.aggregator.n_tie_stats)):
            yield block, self.index.query(queries[block], k, self.aggregator)

    def predict(self, X: FloatArray) -> Predictions:
        return Predictions.concatenate(
            predict_from_neighbors(self.aggregator, neighbors, self.params)
            for _, neighbors in self.iter_neighbors(X)
        )


def find_other_neighbors(X: FloatArray, rows: IntArray, model: Model[Aggregator]) -> Neighbors:
    """The neighbors of `X[rows]` among the other rows, under the scaling of `model`, fitted on `X`."""
    k, queries, reducer = model.params.k, np.arange(len(rows)), model.aggregator
    neighbors = model.find_neighbors(X[rows], k + 1)
    # A row that is absent from its own list is tied with the last one, and is counted in tie_stats.
    is_self = neighbors.indices == rows[:, None]
    dropped = np.where(is_self.any(axis=1), is_self.argmax(axis=1), k)
    change = reducer.reduce_ties(queries, neighbors.indices[queries, dropped], len(rows))
    change -= reducer.reduce_ties(queries, rows, len(rows))
    kept = queries[:, None], np.arange(k) + (np.arange(k) >= dropped[:, None])
    return Neighbors(neighbors.indices[kept], neighbors.distances[kept], neighbors.tie_stats + change)
