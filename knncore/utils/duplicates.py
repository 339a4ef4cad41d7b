"""Detection of identical rows. -0.0 equals 0.0, and all NaNs are equal."""

import numpy as np
from numpy.typing import NDArray

from knncore.utils.arrays import BLOCK_ELEMENTS, FloatArray, IntArray, iter_slices

_HASH_BLOCK_ELEMENTS = 1 << 15
_SAMPLE_SIZE = 256


def find_unique_rows(X: FloatArray) -> tuple[IntArray, IntArray]:
    """Return `(first_rows, inverse)` such that `X[first_rows][inverse]` equals `X`.

    `first_rows` holds the first occurrence of each distinct row, in ascending order.
    """
    first_occurrences = _find_first_occurrences(X)
    is_first = first_occurrences == np.arange(len(X))
    if is_first.all():
        return first_occurrences, first_occurrences.copy()
    return np.flatnonzero(is_first), (np.cumsum(is_first, dtype=np.intp) - 1)[first_occurrences]


def find_row_groups(X: FloatArray) -> IntArray:
    """A group id per row, shape (n_samples,): equal for identical rows, numbered by first occurrence."""
    return find_unique_rows(X)[1]


def find_in_rows(queries: FloatArray, X: FloatArray) -> NDArray[np.bool_]:
    """Whether each of `queries` is identical to a row of `X`, shape (n_queries,)."""
    return _find_first_occurrences(np.concatenate([X, queries]))[len(X) :] < len(X)


def has_many_duplicates(X: FloatArray) -> bool:
    """Whether over 5% of a sample of the rows repeat another of the sample. False for a small `X`."""
    if len(X) < _SAMPLE_SIZE:
        return False
    sample = np.ascontiguousarray(X[:: len(X) // _SAMPLE_SIZE])
    return len(find_unique_rows(sample)[0]) < 0.95 * len(sample)


def _find_first_occurrences(X: FloatArray) -> IntArray:
    """For each row, the lowest index of a row that is identical to it."""
    first_occurrences = np.arange(len(X), dtype=np.intp)
    hashes = _hash_rows(X)
    sorted_hashes = np.sort(hashes)
    if not (sorted_hashes[1:] == sorted_hashes[:-1]).any():
        return first_occurrences
    # Each pass resolves the rows that equal the first row with their hash. Only collisions need another.
    pending = np.argsort(hashes)
    while len(pending):
        starts = np.flatnonzero(np.concatenate([[True], sorted_hashes[1:] != sorted_hashes[:-1]]))
        candidates = np.repeat(np.minimum.reduceat(pending, starts), np.diff(starts, append=len(pending)))
        first_occurrences[pending] = candidates
        unverified = np.flatnonzero(candidates != pending)
        collisions = unverified[~_compare_rows(X, pending[unverified], candidates[unverified])]
        pending, sorted_hashes = pending[collisions], sorted_hashes[collisions]
    return first_occurrences


def _compare_rows(X: FloatArray, left_rows: IntArray, right_rows: IntArray) -> NDArray[np.bool_]:
    """Whether `X[left_rows[i]]` equals `X[right_rows[i]]`."""
    are_equal = np.empty(len(left_rows), dtype=np.bool_)
    for block in iter_slices(len(left_rows), BLOCK_ELEMENTS // max(1, X.shape[1])):
        left, right = X[left_rows[block]], X[right_rows[block]]
        are_equal[block] = ((left == right) | ((left != left) & (right != right))).all(axis=1)
    return are_equal


def _hash_rows(X: FloatArray) -> NDArray[np.uint64]:
    """A 64-bit hash per row, shape (n_samples,)."""
    salts = np.arange(1, X.shape[1] + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    hashes = np.empty(len(X), dtype=np.uint64)
    for rows in iter_slices(len(X), _HASH_BLOCK_ELEMENTS // max(1, X.shape[1])):
        values = np.add(X[rows], 0.0, dtype=np.float64)  # Adding zero turns -0.0 into 0.0.
        if (missing_mask := np.isnan(values)).any():
            values[missing_mask] = np.nan
        bits = values.view(np.uint64)
        bits += salts
        for _ in range(2):
            bits ^= bits >> np.uint64(32)
            bits *= np.uint64(0xD6E8FEB86659FD93)
        hashes[rows] = np.einsum("ij->i", bits)
    return hashes
