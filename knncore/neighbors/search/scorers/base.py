"""The scorer interface. A lower score means a nearer row, and a score above a threshold prunes the row.

A scorer stores the training rows in slots, in an order that the search algorithm chooses. Several scorers
pack small integers into the lanes of a 64-bit word, so that one operation serves all lanes (SWAR).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knncore.neighbors.preprocessing import Preprocessor
from knncore.neighbors.search import cost_model
from knncore.neighbors.search.array_ops import find_at_most, get_sentinel, take
from knncore.neighbors.search.embedding import EmbeddedQueries, Embedding
from knncore.neighbors.search.refinement import IndexPairs, compute_pair_distances
from knncore.utils.arrays import FloatArray, IntArray

type Scores = NDArray[Any]
type Probes = Iterable[tuple[IntArray, slice]]
"""Each probe is an array of query indices and the range of slots to score them against."""

BROADCAST_16 = 0x0001_0001_0001_0001
"""Multiplying a 16-bit value by this copies it to the four lanes of a 64-bit word."""

SLOT_ALIGNMENT = 12
"""Slot ranges start and stop at multiples of this, which is divisible by every lane count."""


class EncodedQueries(NamedTuple):
    codes: NDArray[Any]
    """The input of `Scorer.score`, one row per query."""
    compute_thresholds: Callable[[FloatArray], FloatArray]
    """Maps a true distance per query to a score that no row within that distance exceeds."""
    symmetry_offsets: Scores | None
    """Shape (n_queries,). For two training rows, score(a, b) + offset(a) - offset(b) is a valid score(b, a).

    None if the scorer has no such offsets.
    """


class Scorer(ABC):
    def __init__(self, preprocessor: Preprocessor) -> None:
        self.preprocessor = preprocessor

    @abstractmethod
    def encode(self, queries: FloatArray) -> EncodedQueries: ...

    @abstractmethod
    def score(self, codes: NDArray[Any], slots: slice) -> Scores:
        """Shape (n_queries, n_slots). Every score is below the sentinel of its dtype."""

    def supports(self, queries: FloatArray) -> bool:
        return True

    def filter_candidates(
        self, codes: NDArray[Any], thresholds: Scores, probes: Probes
    ) -> Iterator[IndexPairs]:
        """Yield (query, slot) pairs that include every probed pair within its query's threshold."""
        for query_indices, slots in probes:
            scores = self.score(take(codes, query_indices, 0), slots)
            yield filter_scores(scores, thresholds, query_indices, slots)

    def compute_pair_distances(
        self, preprocessor: Preprocessor, queries: FloatArray, pairs: IndexPairs, scores: Scores
    ) -> FloatArray:
        """The exact distances under `preprocessor` of `pairs` with the given `scores`, shape (n_pairs,)."""
        return compute_pair_distances(preprocessor, queries, *pairs)

    def estimate_pair_cost(self) -> float:
        """The cost per pair of `compute_pair_distances`, in nanoseconds."""
        return cost_model.estimate_pair_cost(self.preprocessor)


class EmbeddingScorer(Scorer):
    """A scorer that works on the coordinates of an embedding."""

    def __init__(self, embedding: Embedding) -> None:
        super().__init__(embedding.preprocessor)
        self.embedding = embedding

    @abstractmethod
    def encode_embedded(self, embedded: EmbeddedQueries) -> EncodedQueries: ...

    def encode(self, queries: FloatArray) -> EncodedQueries:
        return self.encode_embedded(self.embedding.embed(queries))


def filter_scores(scores: Scores, thresholds: Scores, query_indices: IntArray, slots: slice) -> IndexPairs:
    """The (query, slot) pairs of one probe whose score is within the query's threshold."""
    rows, columns = find_at_most(scores, take(thresholds, query_indices))
    return take(query_indices, rows), columns + slots.start


def cast_thresholds(thresholds: FloatArray, dtype: np.dtype[Any]) -> Scores:
    """Cast to the scores' dtype, in which comparison is fastest, and stay below its sentinel."""
    maximum = np.finfo(dtype).max if dtype.kind == "f" else get_sentinel(dtype) - 1
    return np.asarray(np.minimum(thresholds, maximum), dtype=dtype)
