"""Euclidean scores from one matrix product: |x|²/2 - q·x ranks rows x as |q - x| does."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.neighbors.search.array_ops import choose_matrix_order, compute_squared_norms, matmul, take
from knncore.neighbors.search.embedding import CoordinateBlocks, EmbeddedQueries, Embedding
from knncore.neighbors.search.quantized_embedding import QuantizedEmbedding, compute_max_norm
from knncore.neighbors.search.refinement import IndexPairs
from knncore.neighbors.search.scorers.base import (
    BROADCAST_16,
    SLOT_ALIGNMENT,
    EmbeddingScorer,
    EncodedQueries,
    Probes,
    Scores,
)
from knncore.utils.arrays import FloatArray, IntArray

type FloatType = type[np.floating[Any]]

_MAX_BUFFERED_WORDS = 1 << 14
_SIGN_BITS = np.int64(BROADCAST_16) << 15


def augment_queries(coordinates: FloatArray, dtype: np.dtype[Any]) -> NDArray[Any]:
    """[-q, 1], shape (n_queries, n_dims + 1), whose dot product with [x, |x|²/2] is the score."""
    augmented = np.ones((len(coordinates), coordinates.shape[1] + 1), dtype=dtype)
    augmented[:, :-1] = -coordinates
    return augmented


def compute_float_thresholds(radii: FloatArray, coordinates: FloatArray, dtype: np.dtype[Any]) -> FloatArray:
    """Per query, a score that no point within its radius exceeds when scores are computed in `dtype`."""
    squared_norms = compute_squared_norms(coordinates)
    # Each term of the dot product is rounded, and a point within the radius has norm at most |q| + radius.
    relative_error = (coordinates.shape[1] + 9) * float(np.finfo(dtype).eps)
    margins = relative_error * (np.sqrt(squared_norms) + radii) ** 2 + 1e-30
    return np.asarray((radii**2 - squared_norms) / 2 + margins)


class FloatMatrix:
    """Points stored as columns [x, |x|²/2], shape (n_dims + 1, n_slots)."""

    def __init__(self, blocks: CoordinateBlocks, n_slots: int, n_dims: int, dtype: FloatType) -> None:
        self._matrix = np.empty((n_dims + 1, n_slots), dtype, choose_matrix_order(n_dims + 1, dtype))
        for block, coordinates in blocks:
            self._matrix[:-1, block] = coordinates.T
            self._matrix[-1, block] = compute_squared_norms(coordinates) / 2

    def encode(self, coordinates: FloatArray) -> NDArray[Any]:
        return augment_queries(coordinates, self._matrix.dtype)

    def compute_thresholds(self, radii: FloatArray, coordinates: FloatArray) -> FloatArray:
        return compute_float_thresholds(radii, coordinates, self._matrix.dtype)

    def compute_symmetry_offsets(self, coordinates: FloatArray) -> None:
        """Adding and subtracting an offset would exceed the thresholds' rounding margin."""

    def score(self, codes: NDArray[Any], slots: slice) -> Scores:
        return matmul(codes, self._matrix[:, slots])


class PackedMatrix:
    """Points of a `QuantizedEmbedding`, `n_lanes` per 64-bit word, which share each multiplication.

    Partial sums borrow and carry between lanes. That cancels out if each final score fits in its lane,
    which the embedding guarantees.
    """

    def __init__(self, blocks: CoordinateBlocks, n_slots: int, n_dims: int, n_lanes: int) -> None:
        self._n_lanes, self._lane_bits = n_lanes, 64 // n_lanes
        self._bias = (compute_max_norm(n_lanes) ** 2 + 1) // 2  # Makes every score non-negative.
        self._words = np.empty(
            (n_dims + 2, n_slots // n_lanes), np.int64, choose_matrix_order(n_dims + 1, np.int64)
        )
        lane_units = 1 << self._lane_bits * np.arange(n_lanes, dtype=np.int64)
        self._words[-1] = lane_units.sum()  # `filter_candidates` subtracts the threshold with this row.
        for block, coordinates in blocks:
            integers = coordinates.astype(np.int64)
            words = self._words[:-1, block.start // n_lanes : block.stop // n_lanes]
            words[:-1] = np.einsum("ilk,l->ik", integers.reshape(-1, n_lanes, n_dims), lane_units).T
            words[-1] = ((compute_squared_norms(integers) >> 1) + self._bias).reshape(
                -1, n_lanes
            ) @ lane_units

    def encode(self, coordinates: FloatArray) -> NDArray[Any]:
        return augment_queries(coordinates, self._words.dtype)

    def compute_thresholds(self, radii: FloatArray, coordinates: FloatArray) -> FloatArray:
        return np.asarray((radii**2 - compute_squared_norms(coordinates)) / 2 + self._bias + 1)

    def compute_symmetry_offsets(self, coordinates: FloatArray) -> Scores:
        """|q|²/2, which completes a score to |q - x|²/2. 16-bit arithmetic on it is modular."""
        half_norms = compute_squared_norms(coordinates) // 2
        return np.asarray(half_norms.astype(np.uint16 if self._lane_bits == 16 else np.int32))

    def score(self, codes: NDArray[Any], slots: slice) -> Scores:
        words = matmul(codes, self._words[:-1, slots.start // self._n_lanes : slots.stop // self._n_lanes])
        if self._lane_bits == 16:
            return _view_lanes(words)
        scores = np.empty((*words.shape, self._n_lanes), dtype=np.int32)
        for lane in range(self._n_lanes):
            scores[:, :, lane] = words >> lane * self._lane_bits if lane else words
        # Mask two 32-bit scores per operation.
        score_pairs = scores.reshape(-1).view(np.int64)
        score_pairs &= ((1 << self._lane_bits) - 1) * ((1 << 32) + 1)
        return scores.reshape(len(words), -1)

    def filter_candidates(
        self, codes: NDArray[Any], thresholds: Scores, probes: Probes
    ) -> Iterator[IndexPairs]:
        """`Scorer.filter_candidates` for four lanes. Unpacks only the words in which a lane may pass."""
        # Subtracting threshold + 1 from a passing score sets its sign bit, with or without a borrow.
        extended_codes = np.column_stack([codes, -1 - thresholds.astype(np.int64)])
        # A threshold that leaves no sign bit free passes every row, with a score of 0.
        extended_codes[thresholds >= 0x7FFF] = -np.eye(extended_codes.shape[1], dtype=np.int64)[-1]
        packed_limits = extended_codes[:, -1] * -BROADCAST_16
        for query_indices, word_indices, words in self._find_signed_words(extended_codes, probes):
            limits = take(packed_limits, query_indices)
            lanes = np.flatnonzero(_view_lanes(words + limits) < _view_lanes(limits))
            yield take(query_indices, lanes >> 2), take(word_indices, lanes >> 2) * 4 + (lanes & 3)

    def _find_signed_words(self, codes: NDArray[Any], probes: Probes) -> Iterator[list[NDArray[Any]]]:
        """Yield the query index, word index and value of the words with a sign bit set, in large batches."""
        buffer, n_buffered = [], 0
        for query_indices, slots in probes:
            first_word = slots.start // 4
            probe_codes = np.ascontiguousarray(take(codes, query_indices, 0).T)
            words = matmul(self._words[:, first_word : slots.stop // 4].T, probe_codes).ravel()
            signed = (words & _SIGN_BITS).astype(np.bool_).nonzero()[0]
            word_offsets, columns = np.divmod(signed, len(query_indices))
            buffer.append((take(query_indices, columns), word_offsets + first_word, take(words, signed)))
            if (n_buffered := n_buffered + len(signed)) > _MAX_BUFFERED_WORDS:
                yield [np.concatenate(field) for field in zip(*buffer, strict=True)]
                buffer, n_buffered = [], 0
        if buffer:
            yield [np.concatenate(field) for field in zip(*buffer, strict=True)]


def _view_lanes(words: NDArray[np.int64]) -> NDArray[np.uint16]:
    return words.astype("<i8", copy=False).view("<u2")


def create_matrix(
    embedding: Embedding, blocks: CoordinateBlocks, n_slots: int, dtype: FloatType = np.float64
) -> FloatMatrix | PackedMatrix:
    """`n_slots` and the start of each block must be multiples of `SLOT_ALIGNMENT`."""
    if isinstance(embedding, QuantizedEmbedding):
        return PackedMatrix(blocks, n_slots, embedding.n_dims, embedding.n_lanes)
    return FloatMatrix(blocks, n_slots, embedding.n_dims, dtype)


class DotProductScorer(EmbeddingScorer):
    """Scores in packed integers if `embedding` is quantized, and otherwise in `dtype`."""

    def __init__(self, embedding: Embedding, slot_rows: IntArray, dtype: FloatType = np.float64) -> None:
        super().__init__(embedding)
        blocks = embedding.iter_blocks(slot_rows, SLOT_ALIGNMENT)
        self._matrix = create_matrix(embedding, blocks, len(slot_rows), dtype)

    def encode_embedded(self, embedded: EmbeddedQueries) -> EncodedQueries:
        coordinates, compute_radii = embedded
        return EncodedQueries(
            self._matrix.encode(coordinates),
            lambda distances: self._matrix.compute_thresholds(compute_radii(distances), coordinates),
            self._matrix.compute_symmetry_offsets(coordinates),
        )

    def score(self, codes: NDArray[Any], slots: slice) -> Scores:
        return self._matrix.score(codes, slots)

    def filter_candidates(
        self, codes: NDArray[Any], thresholds: Scores, probes: Probes
    ) -> Iterator[IndexPairs]:
        if isinstance(self._matrix, PackedMatrix) and thresholds.itemsize == 2:
            return self._matrix.filter_candidates(codes, thresholds, probes)
        return super().filter_candidates(codes, thresholds, probes)
