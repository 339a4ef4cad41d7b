"""Named columns of unparsed cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from knncore.io.cells import RowSelection
from knncore.io.grid import Grid
from knncore.io.number_format import NumberFormat
from knncore.io.number_parser import parse_cells
from knncore.io.options import ColumnOverride, ReadOptions
from knncore.messages import Message


@dataclass(frozen=True, eq=False)
class Table:
    """Column and row indices are 0-based."""

    names: list[str]
    """The stripped headings, with "Column 3" for a column that has no heading."""
    headings: list[str]
    """The header cells verbatim, or empty strings if there is no header."""
    grid: Grid
    number_formats: list[NumberFormat]
    header: bool
    reading: ReadOptions
    """The options in effect, given or inferred."""
    declared: dict[int, ColumnOverride] = field(default_factory=dict)
    """The kinds and roles that the file declares, by column index."""
    missing_markers: dict[int, frozenset[str]] = field(default_factory=dict)
    """The only texts that mean a missing value, for columns whose format specifies them."""
    sheets: list[str] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    with_other_header: Callable[[], Table] | None = None
    """If `header` was inferred, rebuilds the table with the opposite value."""
    with_columns: Callable[[Sequence[str]], Table] | None = None
    """If the format omits all-zero columns, rebuilds the table so that it includes the given names."""
    image_shape: tuple[int, int] | None = None
    """(height, width), if the first `height * width` columns are pixels in row-major order."""
    test_rows: NDArray[np.bool_] | None = None
    """Shape (n_rows,): the rows that the file itself assigns to a test set."""

    @property
    def n_rows(self) -> int:
        return len(self.grid)

    def get_texts(self, column: int, rows: RowSelection) -> list[str]:
        """The cells verbatim."""
        return self.grid[rows].get_column(column).get_texts()

    def parse_numbers(self, column: int) -> NDArray[np.float64]:
        """Shape (n_rows,): NaN for a missing value, and `INVALID` for a non-numeric cell."""
        return parse_cells(self.grid.get_column(column), self.number_formats[column])
