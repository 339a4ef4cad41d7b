"""A sequence of cells stored as offsets into one buffer, with no Python object per cell."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.progress import track_blocks

Integers = NDArray[np.integer[Any]]
RowSelection = Integers | slice

WINDOW = 64
"""Cells up to this many bytes are processed as a matrix. Every buffer has this many padding bytes."""
BLOCK = 32_768
_LARGEST_VIEW = 2**31 - 1
"""32-bit numpy rejects an array whose item sizes sum to more bytes, even if the items overlap."""


@dataclass(frozen=True)
class Cells:
    buffer: bytes
    starts: Integers
    lengths: Integers

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: RowSelection) -> Cells:
        return Cells(self.buffer, self.starts[rows], self.lengths[rows])

    def get_windows(self, width: int) -> NDArray[np.uint8]:
        """The `width` bytes from each cell's start, shape (n_cells, width). May overrun into later cells."""
        last = int(self.starts.max(initial=0))
        first = int(self.starts.min(initial=last))
        if (last - first + 1) * width > _LARGEST_VIEW:
            offsets: Integers = self.starts[:, None] + np.arange(width)
            return np.frombuffer(self.buffer, dtype=np.uint8)[offsets]
        view = np.ndarray(last - first + 1, f"V{width}", self.buffer, offset=first, strides=(1,))
        return np.asarray(view[self.starts - first].view(np.uint8).reshape(len(self), width))

    def get_byte_matrix(self, width: int) -> NDArray[np.uint8]:
        """The transpose of `get_windows`, contiguous, shape (width, n_cells)."""
        if width > 4:
            return np.ascontiguousarray(self.get_windows(width).T)
        buffer, starts = np.frombuffer(self.buffer, dtype=np.uint8), self.starts.astype(np.intp)
        return np.array([buffer[offset:].take(starts) for offset in range(width)])

    def get_bytes(self) -> list[bytes]:
        width = int(self.lengths.max(initial=1))
        if width > WINDOW:
            spans = zip(self.starts.tolist(), self.lengths.tolist(), strict=True)
            return [self.buffer[start : start + length] for start, length in spans]
        matrix = self.get_windows(width)
        matrix *= np.arange(width, dtype=np.uint8) < self.lengths.astype(np.uint8)[:, None]
        items: list[bytes] = matrix.view(f"S{width}").ravel().tolist()
        return items

    def get_texts(self) -> list[str]:
        return list(map(bytes.decode, self.get_bytes()))

    def factorize(self) -> tuple[list[str], NDArray[np.int32]]:
        """The unique texts in order of first occurrence, and each cell's index into them."""
        indices: defaultdict[bytes, int] = defaultdict(count().__next__)
        codes = np.empty(len(self), dtype=np.int32)
        for rows in track_blocks(len(self), BLOCK):
            codes[rows] = np.fromiter(map(indices.__getitem__, self[rows].get_bytes()), np.int32)
        return list(map(bytes.decode, indices)), codes


def sample_rows(n_rows: int, size: int) -> RowSelection:
    """A deterministic sample of at most `size` row indices, spread over the table."""
    if n_rows <= size:
        return slice(None)
    # A low-discrepancy sequence (golden ratio): uniform, and not aliased with periodic rows.
    return (np.arange(size) * 0.6180339887498949 % 1 * n_rows).astype(np.intp)
