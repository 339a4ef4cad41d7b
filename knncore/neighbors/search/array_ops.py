"""Array primitives, each in the form that is fastest both natively and on numpy without BLAS or SIMD."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from knncore.utils.arrays import FloatArray, IntArray, iter_slices

# Pyodide's numpy has neither BLAS nor SIMD, so an element costs the same there whatever its dtype.
HAS_BLAS = sys.platform != "emscripten"

# The number of gathered elements that stay in the CPU's L2 cache until they are used.
CACHE_ELEMENTS = 1 << 15

# Up to this k, repeated `argmin` is faster than `argpartition`.
_MAX_ARGMIN_PASSES = 8 if HAS_BLAS else 16
# The size of a tile of the right operand, which stays in cache while the left operand's rows pass over it.
_TILE_ELEMENTS = 1 << 16
# `einsum` has an overhead of about 26 elements per output row, so shorter rows are computed transposed.
_MIN_ROW_LENGTH = 128
# From this inner dimension, `einsum` is faster with one dot product per element than with one pass per row.
_MIN_DOT_LENGTH = 64
_BUFFER_SIZE = 1024


@contextmanager
def limit_buffer_size() -> Iterator[None]:
    """numpy copies broadcast rows that are shorter than its buffer, which doubles the cost of a pass."""
    with np.errstate():  # Restores the buffer size on exit.
        np.setbufsize(_BUFFER_SIZE)
        yield


def take(array: NDArray[Any], indices: IntArray, axis: int | None = None) -> NDArray[Any]:
    """`array.take` for indices that are known to be in bounds."""
    if axis is None and not HAS_BLAS:
        # Pyodide's `take` calls `memmove` for each element, whereas 1-D indexing has a typed loop.
        return np.asarray(array.ravel()[indices])
    return array.take(indices, axis, mode="wrap")


def get_sentinel(dtype: np.dtype[Any]) -> Any:
    """The largest value of `dtype`, which masks an entry because it exceeds every real score."""
    return np.inf if dtype.kind == "f" else (1 << 8 * dtype.itemsize - (dtype.kind == "i")) - 1


def pop_smallest(scores: NDArray[Any], k: int) -> IntArray:
    """The column indices of each row's k smallest scores, shape (n_rows, k), unordered.

    Those scores are overwritten with the sentinel.
    """
    row_starts, sentinel = np.arange(0, scores.size, scores.shape[1]), get_sentinel(scores.dtype)
    if k > _MAX_ARGMIN_PASSES or scores.size < 400 * k:
        columns = np.argpartition(scores, k - 1, axis=1)[:, :k]
        scores.put(row_starts[:, None] + columns, sentinel)
        return columns
    columns = np.empty((len(scores), k), dtype=np.intp)
    for rank in range(k):
        columns[:, rank] = scores.argmin(axis=1)
        scores.put(row_starts + columns[:, rank], sentinel)
    return columns


def find_at_most(scores: NDArray[Any], thresholds: NDArray[Any]) -> tuple[IntArray, IntArray]:
    """The row and column indices at which `scores[row, column] <= thresholds[row]`."""
    rows, columns = np.divmod((scores <= thresholds[:, None]).ravel().nonzero()[0], scores.shape[1])
    return rows, columns


def radix_argsort(keys: IntArray) -> IntArray:
    """A stable `argsort` of keys in [0, 65536), which numpy sorts by radix as uint16."""
    return np.argsort(keys.astype(np.uint16), kind="stable")


def matmul(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """`left @ right` for 2-D arrays. Where BLAS does not apply, a tiled `einsum` is faster."""
    if HAS_BLAS and right.dtype.kind == "f":
        return np.asarray(left @ right)
    if len(right) >= _MIN_DOT_LENGTH:
        return _compute_dot_products(left, right.T)
    n_columns = right.shape[1]
    if n_columns < _MIN_ROW_LENGTH and len(left) > 2 * n_columns:
        return np.ascontiguousarray(matmul(right.T, np.ascontiguousarray(left.T)).T)
    n_tiles = n_columns // max(512, _TILE_ELEMENTS // len(right))
    result = np.empty((len(left), n_columns), dtype=right.dtype)
    if n_tiles < 2:
        return np.asarray(np.einsum("ik,kj->ij", left, right, out=result))
    for tile in iter_slices(n_columns, -(-n_columns // n_tiles)):
        np.einsum("ik,kj->ij", left, right[:, tile], out=result[:, tile])
    return result


def choose_matrix_order(n_rows: int, dtype: type[np.generic]) -> Literal["C", "F"]:
    """The memory order in which `matmul` reads a right operand with `n_rows` rows fastest."""
    return "F" if n_rows >= _MIN_DOT_LENGTH or (HAS_BLAS and issubclass(dtype, np.floating)) else "C"


def _compute_dot_products(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """`left @ right.T`."""
    left, right = (rows if rows.strides[1] == rows.itemsize else rows.copy() for rows in (left, right))
    result = np.empty((len(left), len(right)), dtype=right.dtype)
    for tile in iter_slices(len(right), CACHE_ELEMENTS // right.shape[1]):
        np.einsum("ik,jk->ij", left, right[tile], out=result[:, tile])
    return result


def compute_squared_norms(vectors: NDArray[Any]) -> NDArray[Any]:
    """The squared Euclidean norm of each row, shape (n_rows,)."""
    return np.asarray(np.einsum("ij,ij->i", vectors, vectors) if HAS_BLAS else np.vecdot(vectors, vectors))


def compute_reduced_norm(differences: Iterable[FloatArray], norm: float) -> FloatArray:
    """The L1, squared L2 or L-infinity norm, from one array per dimension. Overwrites the arrays."""
    combine, result = np.maximum if norm == np.inf else np.add, None
    for term in differences:
        if norm == 2:
            term *= term
        else:
            np.abs(term, out=term)
        result = term if result is None else combine(result, term, out=result)
    assert result is not None
    return result
