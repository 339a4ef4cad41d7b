"""A file's rows of cells, possibly ragged, before header detection."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knncore.io.cells import WINDOW, Cells, Integers, RowSelection
from knncore.io.limits import check_cells


class CellType(IntEnum):
    """A workbook cell's type. The cell's text is its value's `repr`, or ISO 8601 for dates and times."""

    TEXT = 0
    NUMBER = 1
    BOOLEAN = 2
    DATE = 3
    DATETIME = 4
    TIME = 5
    DURATION = 6
    ERROR = 7


class CellFormats(NamedTuple):
    """The number formats of a workbook's cells."""

    codes: list[str | int | None]
    """A format code such as "0.0%", the id of a built-in format, or None for the general format."""
    indices: NDArray[np.uint16]
    """Each cell's index into `codes`."""


@dataclass(frozen=True)
class Grid:
    """Cell `c` is `buffer[edges[c] : edges[c + 1] - 1]`: 4 bytes of overhead per cell.

    Row `r` has `widths[r]` cells from cell `row_starts[r]` on, of which `filled_counts[r]` are not blank.
    """

    buffer: bytes
    edges: NDArray[np.int32]
    row_starts: Integers
    widths: Integers
    filled_counts: Integers
    types: NDArray[np.uint8] | None = None
    """Each cell's CellType, if it is from a workbook."""
    load_formats: Callable[[], CellFormats] | None = None
    """Reads the cells' number formats, if they are from an xlsx file."""

    def __len__(self) -> int:
        return len(self.row_starts)

    def __getitem__(self, rows: RowSelection | NDArray[np.bool_]) -> Grid:
        return replace(
            self,
            row_starts=self.row_starts[rows],
            widths=self.widths[rows],
            filled_counts=self.filled_counts[rows],
        )

    def get_column(self, column: int) -> Cells:
        """One cell from every row, empty where the row is too short."""
        return self.get_column_block(column, column + 1)

    def get_column_block(self, start: int, stop: int) -> Cells:
        """The cells of columns `start` to `stop - 1`, one column after another."""
        columns = np.arange(start, stop)[:, None]
        cells = self.row_starts + columns
        starts = self.edges.take(cells, mode="clip")
        lengths = self.edges[1:].take(cells, mode="clip") - starts - 1
        lengths *= self.widths > columns
        return Cells(self.buffer, starts.ravel(), lengths.ravel())

    def get_column_types(self, column: int) -> list[int] | None:
        if self.types is None:
            return None
        types: list[int] = (
            self.types.take(self.row_starts + column, mode="clip") * (self.widths > column)
        ).tolist()
        return types

    def get_row(self, row: int, width: int = 0) -> list[str]:
        """The row's cells, with empty ones added if it has fewer than `width`."""
        first = int(self.row_starts[row])
        edges = self.edges[first : first + int(self.widths[row]) + 1]
        texts = Cells(self.buffer, edges[:-1], np.diff(edges) - 1).get_texts()
        return texts + [""] * (width - len(texts))

    def get_rows(self, max_columns: int) -> list[list[str]]:
        """The stripped texts of each row's first `max_columns` cells."""
        widths = np.minimum(self.widths, max_columns)
        stops = np.cumsum(widths)
        cells = np.repeat(self.row_starts - (stops - widths), widths) + np.arange(widths.sum())
        starts = self.edges[cells]
        texts = list(
            map(str.strip, Cells(self.buffer, starts, self.edges[cells + 1] - starts - 1).get_texts())
        )
        return [texts[start:stop] for start, stop in pairwise([0, *stops.tolist()])]


def has_text(cells: Cells) -> NDArray[np.bool_]:
    """A mask of the cells that contain anything but whitespace."""
    codes = np.frombuffer(cells.buffer, dtype=np.uint8)
    is_filled = cells.lengths > 0
    candidates = np.flatnonzero(is_filled & (codes.take(cells.starts) <= ord(" ")))
    candidates = candidates[codes.take(cells.starts[candidates] + cells.lengths[candidates] - 1) <= ord(" ")]
    is_filled[candidates] = [bool(text.strip()) for text in cells[candidates].get_bytes()]
    return is_filled


def _find_nul_offsets(chunk: bytes) -> Integers:
    return np.flatnonzero(np.frombuffer(chunk, dtype=np.uint8) == 0)


def _compute_row_widths(codes: NDArray[np.uint8], ends: Integers) -> Integers:
    return np.diff(np.flatnonzero(codes.take(ends) == ord("\n")), prepend=-1)


class GridBuilder:
    """Builds a grid from blocks of rows. The text must not contain NUL."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []
        self._edges = [np.zeros(1, dtype=np.int32)]
        self._widths = [np.zeros(0, dtype=np.int32)]
        self._filled_counts = [np.zeros(0, dtype=np.int32)]
        self._byte_count = self._cell_count = 0

    def add_rows(self, rows: Sequence[Sequence[str]]) -> None:
        chunk = "\0".join(chain(chain.from_iterable(rows), [""])).encode()
        self._add(chunk, _find_nul_offsets(chunk), np.fromiter(filter(None, map(len, rows)), np.int32))

    def add_lines(self, lines: bytes, separator: str) -> None:
        """Add whole lines in which nothing is quoted."""
        codes = np.frombuffer(lines, dtype=np.uint8)
        ends = np.flatnonzero((codes == ord(separator)) | (codes == ord("\n")))
        self._add(lines, ends, _compute_row_widths(codes, ends))

    def add_quoted_lines(self, lines: bytes, separator: str) -> bool:
        """Add whole lines. Returns False, adding nothing, if their quoting does not follow RFC 4180."""
        codes = np.frombuffer(lines, dtype=np.uint8)
        is_quote, is_end = codes == ord('"'), (codes == ord(separator)) | (codes == ord("\n"))
        quotes = np.flatnonzero(is_quote)
        opening, closing, is_edge = quotes[::2], quotes[1::2], is_end | is_quote
        if len(quotes) % 2 or not (is_edge[opening - 1].all() and is_edge[closing + 1].all()):
            return False
        ends = np.flatnonzero(is_end & ~np.logical_xor.accumulate(is_quote))
        marked = codes.copy()
        marked[ends] = 0
        # A byte that UTF-8 never uses marks the quotes to drop: all but one of each doubled pair.
        marked[opening] = marked[closing[~is_quote[closing + 1]]] = 0xFF
        chunk = marked.tobytes().translate(None, b"\xff")
        self._add(chunk, _find_nul_offsets(chunk), _compute_row_widths(codes, ends))
        return True

    def _add(self, chunk: bytes, ends: Integers, widths: Integers) -> None:
        self._cell_count += len(ends)
        check_cells(self._cell_count, self._byte_count + len(chunk))
        lengths = np.diff(ends, prepend=-1) - 1
        is_filled = has_text(Cells(chunk + bytes(WINDOW), ends - lengths, lengths))
        self._filled_counts.append(np.add.reduceat(is_filled, np.cumsum(widths) - widths, dtype=np.int32))
        self._chunks.append(chunk)
        self._edges.append(ends.astype(np.int32) + (self._byte_count + 1))
        self._widths.append(widths.astype(np.int32))
        self._byte_count += len(chunk)

    def finish(self, types: NDArray[np.uint8] | None = None) -> Grid:
        """Build the grid, without its empty rows."""
        buffer = b"".join([*self._chunks, bytes(WINDOW)])
        self._chunks.clear()
        widths, filled_counts = np.concatenate(self._widths), np.concatenate(self._filled_counts)
        row_starts = np.cumsum(widths, dtype=np.int32) - widths
        grid = Grid(buffer, np.concatenate(self._edges), row_starts, widths, filled_counts, types)
        return grid if filled_counts.all() else grid[filled_counts > 0]
