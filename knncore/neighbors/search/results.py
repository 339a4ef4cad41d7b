"""The result of a search, and its selection from the candidates that an algorithm produces."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from knncore.neighbors.distance import TIE_TOLERANCE
from knncore.utils.arrays import FloatArray, IntArray


class TieReducer(Protocol):
    """Summarizes the rows that tie with the k-th neighbor, of which there can be thousands."""

    @property
    def n_tie_stats(self) -> int: ...

    def reduce_ties(self, query: IntArray, row: IntArray, n_queries: int) -> FloatArray:
        """Additive statistics, shape (n_queries, n_tie_stats), of the (query, training row) pairs."""


@dataclass(frozen=True)
class Neighbors:
    """Each query's k nearest training rows.

    `indices` and `distances` have shape (n_queries, k) and are sorted by distance, then by index.
    `tie_stats`, shape (n_queries, n_tie_stats), summarizes the unlisted rows that tie with the k-th.
    """

    indices: IntArray
    distances: FloatArray
    tie_stats: FloatArray

    @classmethod
    def allocate(cls, n_queries: int, k: int, reducer: TieReducer) -> Neighbors:
        tie_stats = np.zeros((n_queries, reducer.n_tie_stats))
        return cls(np.empty((n_queries, k), dtype=np.intp), np.empty((n_queries, k)), tie_stats)

    def __getitem__(self, queries: IntArray | slice) -> Neighbors:
        return Neighbors(self.indices[queries], self.distances[queries], self.tie_stats[queries])

    def __setitem__(self, queries: IntArray | slice, other: Neighbors) -> None:
        self.indices[queries], self.distances[queries] = other.indices, other.distances
        self.tie_stats[queries] = other.tie_stats


@dataclass(frozen=True)
class Candidates:
    """For a slice of the queries, a superset of the rows that are within or tied with the k-th distance.

    The arrays have shape (n_pairs,). `query_indices` is sorted, and relative to the start of `query_range`.
    """

    query_range: slice
    query_indices: IntArray
    row_indices: IntArray
    distances: FloatArray
    cost: float = 0.0
    """The cost of finding them in nanoseconds, beyond the algorithm's fixed cost. See `cost_model`."""
    n_scored: float = 0.0
    """The number of pairs scored, where that depends on the data."""


def select_top_k(candidates: Candidates, reducer: TieReducer, out: Neighbors) -> None:
    """Write the neighbors into `out`, which is newly allocated for the queries of `candidates`."""
    n_queries, k = out.indices.shape
    counts = np.bincount(candidates.query_indices, minlength=n_queries)
    starts = np.cumsum(counts) - counts
    # Complex numbers sort by their real part and then their imaginary part: by distance, then by row.
    pairs = np.empty(len(candidates.row_indices) + 1, dtype=np.complex128)
    pairs.real[:-1], pairs.imag[:-1], pairs[-1] = candidates.distances, candidates.row_indices, np.inf
    # Queries are bucketed by their number of candidates, so that one large tie doesn't pad them all.
    previous_width, width, max_count = 0, k + 1, counts.max()
    while previous_width < max_count:
        bucket = np.flatnonzero((counts > previous_width) & (counts <= width))
        if len(bucket):
            offsets = np.arange(width)
            table = pairs.take(
                np.where(offsets < counts[bucket, None], starts[bucket, None] + offsets, -1), mode="wrap"
            )
            table.sort(axis=1)
            out.indices[bucket], out.distances[bucket] = table.imag[:, :k], table.real[:, :k]
            tied = table.real[:, k:] <= table.real[:, k - 1, None] * (1 + TIE_TOLERANCE)
            if tied.any():
                query, offset = np.nonzero(tied)
                rows = table.imag[query, k + offset].astype(np.intp)
                out.tie_stats[bucket] = reducer.reduce_ties(query, rows, len(bucket))
        previous_width, width = width, width * 3 // 2 + 1
