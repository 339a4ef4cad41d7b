"""Manhattan and Chebyshev scores, one dimension at a time, on coordinates quantized to 16 bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.neighbors.search.embedding import EmbeddedQueries, Embedding, compute_robust_bounds
from knncore.neighbors.search.scorers.base import BROADCAST_16, EmbeddingScorer, EncodedQueries, Scores
from knncore.utils.arrays import FloatArray, IntArray, iter_slices

MAX_DIMS = 10_000

_MAX_SCORE = 32_000
_CHUNK_ELEMENTS = 1 << 16


class QuantizedScorer(EmbeddingScorer):
    """Subtracts and adds four 16-bit lanes per word. A borrow can change a difference by 1."""

    def __init__(self, embedding: Embedding, slot_rows: IntArray) -> None:
        super().__init__(embedding)
        self._is_manhattan = embedding.norm == 1
        self._n_terms = embedding.n_dims if self._is_manhattan else 1
        self._lower, self._upper = compute_robust_bounds(embedding, margin=0.25)
        ranges = self._upper - self._lower
        diameter = ranges.sum() if self._is_manhattan else ranges.max()
        self._scale = (_MAX_SCORE - self._n_terms) / max(1e-100, diameter)
        self._columns = np.empty((embedding.n_dims, len(slot_rows)), dtype=np.int16)
        for block, coordinates in embedding.iter_blocks(slot_rows):
            self._columns[:, block] = self._quantize(coordinates).T

    def encode_embedded(self, embedded: EmbeddedQueries) -> EncodedQueries:
        coordinates, compute_radii = embedded
        return EncodedQueries(
            self._quantize(coordinates).astype(np.int64) * BROADCAST_16,
            # Each term has an error below 1 from truncation, and of at most 1 from a borrow.
            lambda distances: compute_radii(distances) * self._scale + 2 * self._n_terms + 1,
            np.zeros(len(coordinates), dtype=np.int16),
        )

    def score(self, codes: NDArray[Any], slots: slice) -> Scores:
        columns = self._columns[:, slots].view(np.int64)
        scores = np.zeros((len(codes), 4 * columns.shape[1]), dtype=np.int16)
        for chunk in iter_slices(len(codes), _CHUNK_ELEMENTS // scores.shape[1]):
            totals = scores[chunk]
            differences = np.empty_like(totals)
            total_words, difference_words = totals.view(np.int64), differences.view(np.int64)
            for column, query_column in zip(columns, codes[chunk].T[:, :, None], strict=True):
                np.subtract(column, query_column, out=difference_words)
                np.abs(differences, out=differences)
                if self._is_manhattan:
                    total_words += difference_words
                else:
                    np.maximum(totals, differences, out=totals)
        return scores

    def _quantize(self, coordinates: FloatArray) -> NDArray[np.int16]:
        clipped = np.clip(coordinates, self._lower, self._upper)
        return np.asarray((clipped - self._lower) * self._scale, dtype=np.int16)
