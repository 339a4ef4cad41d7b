"""Array type aliases, and helpers for processing arrays in blocks."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]
# The platform's index type, which has 32 bits in the browser.
IntArray = NDArray[np.intp]
BoolArray = NDArray[np.bool_]
TargetArray = NDArray[Any]
"""Integer class codes for classification, or floats for regression."""

# The number of array elements in one block of work, chosen to fit the CPU cache.
BLOCK_ELEMENTS = 1 << 18


def iter_slices(count: int, size: int) -> Iterator[slice]:
    """Split `range(count)` into consecutive slices of length at most `max(1, size)`."""
    size = max(1, size)
    for start in range(0, count, size):
        yield slice(start, min(start + size, count))


def subsample_rows(rows: FloatArray, count: int) -> FloatArray:
    """At most `count` evenly spaced rows."""
    return rows[:: -(-len(rows) // count)]


def rank_within_class(y: IntArray) -> IntArray:
    """For each row, the number of earlier rows with the same code in `y`."""
    counts = np.bincount(y)
    ranks = np.empty(len(y), dtype=np.intp)
    ranks[np.argsort(y, kind="stable")] = np.arange(len(y)) - np.repeat(np.cumsum(counts) - counts, counts)
    return ranks


def compact_codes(codes: IntArray) -> IntArray:
    """Renumber non-negative codes as 0, 1, 2... without gaps, keeping their order."""
    return np.asarray((np.cumsum(np.bincount(codes) > 0) - 1)[codes], dtype=np.intp)


def narrow_to_bytes(X: FloatArray) -> NDArray[Any]:
    """`X` as uint8 if that loses nothing, as for pixels, and otherwise `X` itself."""
    with np.errstate(invalid="ignore"):
        # The first row rules out most tables without a pass over them.
        if np.array_equal(X[:1].astype(np.uint8), X[:1]) and np.array_equal(narrow := X.astype(np.uint8), X):
            return narrow
    return X
