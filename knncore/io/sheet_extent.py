"""The part of a workbook's sheet that holds values, which must be checked before the sheet is loaded."""

from dataclasses import dataclass, field

from knncore.io import limits

# python-calamine allocates 32 bytes per cell of a sheet's bounding box, and aborts if that fails.
MAX_SPARSE_AREA = 4_000_000
_MIN_USED_FRACTION = 0.1


@dataclass
class Extent:
    """The 0-based rows and columns of a sheet that hold a value, as ranges."""

    row_ranges: set[range] = field(default_factory=set)
    column_ranges: set[range] = field(default_factory=set)
    cell_count: int = 0

    def add_cells(self, rows: range, columns: range) -> None:
        self.row_ranges.add(rows)
        self.column_ranges.add(columns)
        self.cell_count += len(rows) * len(columns)

    @property
    def area(self) -> int:
        """The number of cells in the bounding box, all of which python-calamine allocates."""
        return len(_get_span(self.row_ranges)) * len(_get_span(self.column_ranges))

    @property
    def used_area(self) -> int:
        """`area` without the empty rows and columns."""
        column_count = min(sum(map(len, self.column_ranges)), len(_get_span(self.column_ranges)))
        return sum(map(len, self.row_ranges)) * column_count

    @property
    def is_oversized(self) -> bool:
        is_sparse = self.area > MAX_SPARSE_AREA and self.used_area < _MIN_USED_FRACTION * self.area
        return is_sparse or self.area > limits.MAX_CELLS

    @property
    def last_cell(self) -> str:
        """The bottom right corner, such as "AB12"."""
        letters, number = "", _get_span(self.column_ranges).stop
        while number:
            number, offset = divmod(number - 1, 26)
            letters = chr(ord("A") + offset) + letters
        return f"{letters}{_get_span(self.row_ranges).stop}"


def _get_span(ranges: set[range]) -> range:
    return range(
        min((item.start for item in ranges), default=0), max((item.stop for item in ranges), default=0)
    )
