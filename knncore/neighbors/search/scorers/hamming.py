"""Scores for binary and categorical features, whose Hamming distance gives the exact distance."""

import numpy as np
from numpy.typing import NDArray

from knncore.neighbors.distance import get_minkowski_p
from knncore.neighbors.preprocessing import Preprocessor
from knncore.neighbors.search import cost_model
from knncore.neighbors.search.array_ops import CACHE_ELEMENTS
from knncore.neighbors.search.refinement import IndexPairs
from knncore.neighbors.search.scorers.base import EncodedQueries, Scorer, Scores
from knncore.utils.arrays import BLOCK_ELEMENTS, BoolArray, FloatArray, IntArray, iter_slices

type Words = NDArray[np.uint64]

_MAX_CATEGORIES = 64
_MAX_BITS = 32_000
# The population counts of this many 64-bit words can be summed in a uint8.
_WORDS_PER_SUBTOTAL = 3
_BIT_VALUES = 1 << np.arange(8, dtype=np.uint64)


class BinaryEncoder:
    """One-hot encodes categorical features, and encodes a two-valued numeric feature as a bit.

    A category mismatch flips two bits, so beside categorical features each numeric bit is stored twice.
    `is_applicable` is based on the first rows only; `can_encode` checks any others.
    """

    def __init__(self, preprocessor: Preprocessor) -> None:
        data_min, data_max, factors = preprocessor.data_min, preprocessor.data_max, preprocessor.factors
        self._numeric = np.flatnonzero((factors > 0) & ~preprocessor.categorical)
        self._categorical = np.flatnonzero((factors > 0) & preprocessor.categorical)
        self._zero_values = data_min[self._numeric]
        self._one_values = np.where(data_max > data_min, data_max, data_min + 1)[self._numeric]
        with np.errstate(over="ignore"):
            numeric_differences = (self._one_values - self._zero_values) * factors[self._numeric]
        self._first_codes = np.floor(data_min[self._categorical])
        # A categorical feature's last bit represents every unseen category.
        category_counts = data_max[self._categorical] - self._first_codes + 2
        self._category_counts = np.ceil(category_counts.clip(max=_MAX_CATEGORIES + 1)).astype(np.intp)
        self.bits_per_mismatch = 2 if len(self._categorical) else 1
        n_bits = self.bits_per_mismatch * len(self._numeric) + int(self._category_counts.sum())
        self.n_words = -(-n_bits // 64)
        self.is_applicable = bool(
            preprocessor.metric != "cosine"
            and get_minkowski_p(preprocessor) in (1, 2)
            and 0 < n_bits <= _MAX_BITS
            and (numeric_differences == 1).all()
            and (factors[self._categorical] == 1).all()
            and (self._category_counts <= _MAX_CATEGORIES).all()
            and self.can_encode(preprocessor.points[:8])
        )

    def can_encode(self, points: FloatArray) -> bool:
        """Whether every numeric feature of `points` has one of its two values."""
        numeric = self._select_numeric(points)
        n_zeros = np.count_nonzero(numeric == self._zero_values)
        return bool(n_zeros + np.count_nonzero(numeric == self._one_values) == numeric.size)

    def encode(self, points: FloatArray) -> Words:
        """Shape (n_points, n_words)."""
        bits: BoolArray = np.zeros((len(points), self.n_words * 64), dtype=np.bool_)
        n_numeric, counts = len(self._numeric), self._category_counts
        np.equal(self._select_numeric(points), self._one_values, out=bits[:, :n_numeric])
        if len(self._categorical):
            bits[:, n_numeric : 2 * n_numeric] = bits[:, :n_numeric]
            codes = np.floor(points.take(self._categorical, axis=1)) - self._first_codes
            codes = np.where((codes < 0) | (codes >= counts), counts - 1, codes)
            offsets = 2 * n_numeric + np.cumsum(counts) - counts
            bits[np.arange(len(points))[:, None], offsets + codes.astype(np.intp)] = True
        # The bit order is irrelevant, and in Pyodide this is much faster than `packbits`.
        return np.asarray(bits.view(np.uint64).reshape(len(points), -1, 8) @ _BIT_VALUES)

    def _select_numeric(self, points: FloatArray) -> FloatArray:
        return points if len(self._numeric) == points.shape[1] else points.take(self._numeric, axis=1)


class HammingScorer(Scorer):
    """The score is the number of unequal bits."""

    def __init__(self, preprocessor: Preprocessor, encoder: BinaryEncoder, slot_rows: IntArray) -> None:
        super().__init__(preprocessor)
        self._encoder, self._p = encoder, get_minkowski_p(preprocessor)
        self._is_training_binary, blocks = True, []
        for block in iter_slices(
            len(preprocessor.points), BLOCK_ELEMENTS // 4 // preprocessor.points.shape[1]
        ):
            points = preprocessor.points[block]
            self._is_training_binary = self._is_training_binary and encoder.can_encode(points)
            blocks.append(encoder.encode(points))
        self._words = np.ascontiguousarray(np.concatenate(blocks)[slot_rows].T)

    def supports(self, queries: FloatArray) -> bool:
        return self._is_training_binary and self._encoder.can_encode(queries)

    def encode(self, queries: FloatArray) -> EncodedQueries:
        return EncodedQueries(
            self._encoder.encode(queries),
            lambda distances: distances**self._p * self._encoder.bits_per_mismatch + 0.5,
            np.zeros(len(queries), dtype=np.int16),
        )

    def score(self, codes: Words, slots: slice) -> Scores:
        words = self._words[:, slots]
        n_words, n_slots = words.shape
        scores = np.zeros((len(codes), n_slots), dtype=np.int16)
        for chunk in iter_slices(len(codes), CACHE_ELEMENTS // n_slots):
            query_words, packed_scores = codes[chunk].T[:, :, None], scores[chunk].view(np.uint64)
            mismatches = np.empty((query_words.shape[1], n_slots), dtype=np.uint64)
            counts, subtotals = np.empty((2, *mismatches.shape), dtype=np.uint8)
            # The counts of eight slots are added as one word.
            packed_counts, packed_subtotals = counts.view(np.uint64), subtotals.view(np.uint64)
            for start in range(0, n_words, _WORDS_PER_SUBTOTAL):
                for index in range(start, min(start + _WORDS_PER_SUBTOTAL, n_words)):
                    np.bitwise_xor(words[index], query_words[index], out=mismatches)
                    np.bitwise_count(mismatches, out=subtotals if index == start else counts)
                    if index > start:
                        packed_subtotals += packed_counts
                packed_scores += subtotals.astype(np.int16).view(np.uint64)
        return scores

    def compute_pair_distances(
        self, preprocessor: Preprocessor, queries: FloatArray, pairs: IndexPairs, scores: Scores
    ) -> FloatArray:
        if not np.array_equal(preprocessor.factors, self.preprocessor.factors):
            return super().compute_pair_distances(preprocessor, queries, pairs, scores)
        mismatch_counts = scores / self._encoder.bits_per_mismatch
        return np.sqrt(mismatch_counts) if self._p == 2 else mismatch_counts

    def estimate_pair_cost(self) -> float:
        return cost_model.PAIR_OVERHEAD / 2
