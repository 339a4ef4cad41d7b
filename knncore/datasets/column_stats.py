"""The parsed cells and summary statistics of each column, which are independent of its role."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knncore.datasets.encoders import NumberEncoder, NumericEncoder
from knncore.datasets.missing_values import MissingMarkers
from knncore.datasets.number_stats import DISTINCT_SAMPLE_SIZE as DISTINCT_SAMPLE_SIZE
from knncore.datasets.number_stats import NumberStats, summarize_columns
from knncore.io import Table
from knncore.io.cells import BLOCK, RowSelection, sample_rows
from knncore.io.grid import has_text
from knncore.io.number_format import INVALID, NumberFormat, is_date
from knncore.io.number_parser import parse_plain_cells
from knncore.progress import track_blocks

_SAMPLE_SIZE = 100
_MAX_CACHED_ENCODINGS = 3
_MIN_WIDE_COLUMNS = 200
"""With this many columns, sampling each for units and dates costs more than parsing all as numbers."""


class TextStats:
    """A column as text."""

    def __init__(self, unique: list[str], inverse: NDArray[np.int32], markers: MissingMarkers) -> None:
        self.unique = unique
        """The distinct cells, verbatim."""
        self.inverse = inverse
        """Each row's index in `unique`."""
        self._texts = markers.resolve_cells(unique)
        self._counts = np.bincount(inverse)
        missing = [index for index, text in enumerate(self._texts) if text is None]
        self.count = len(inverse) - int(self._counts[missing].sum())
        """The number of non-missing cells."""
        self.distinct_count = len(unique) - len(missing)
        self.marker_counts: dict[str, int] = {}
        """The number of cells that each non-empty marker made missing."""
        for index in missing:
            if marker := unique[index].strip():
                self.marker_counts[marker] = self.marker_counts.get(marker, 0) + int(self._counts[index])

    @cached_property
    def value_counts(self) -> list[tuple[str, int]]:
        """The stripped text and row count of each non-missing item of `unique`."""
        pairs = zip(self._texts, self._counts.tolist(), strict=True)
        return [(text, count) for text, count in pairs if text is not None]


@dataclass(slots=True)
class _ColumnCache:
    """What the ColumnStats of one column share, whatever their encoders."""

    numbers: list[tuple[NumericEncoder, NumberStats]] = field(default_factory=list)
    distinct_cells: tuple[list[str], NDArray[np.int32]] | None = None
    plain_width: int | None = None
    """The length of the longest cell, if all cells are known to be plain numbers or missing."""


class ColumnStats:
    """One column of a table, as `encoder` reads it. Each property is computed on first use."""

    def __init__(self, table: Table, index: int, encoder: NumericEncoder, cache: _ColumnCache) -> None:
        self.table, self.grid, self.index, self.encoder = table, table.grid, index, encoder
        self.n_rows = table.n_rows
        self._cache = cache

    def with_encoder(self, encoder: NumericEncoder) -> ColumnStats:
        return self if encoder is self.encoder else ColumnStats(self.table, self.index, encoder, self._cache)

    @property
    def number_format(self) -> NumberFormat:
        return self.table.number_formats[self.index]

    @property
    def is_plain(self) -> bool:
        """True if all cells are known to be plain numbers or missing, so that no sample is needed."""
        return self._cache.plain_width is not None

    @property
    def max_width(self) -> int:
        """The length of the longest cell, at least among `sample_values`."""
        return self._cache.plain_width or max(map(len, self.sample_values), default=0)

    def get_texts(self, rows: RowSelection) -> list[str]:
        return self.grid[rows].get_column(self.index).get_texts()

    @cached_property
    def sample_values(self) -> list[str]:
        """Stripped, non-missing cells sampled from all parts of the column."""
        texts = self.get_texts(sample_rows(self.n_rows, _SAMPLE_SIZE))
        return list(filter(None, map(self.encoder.markers.resolve_cell, texts)))

    @property
    def is_mostly_dates(self) -> bool:
        if self.is_plain:
            return False
        counts = Counter(self.sample_values)
        return 2 * sum(count for text, count in counts.items() if is_date(text)) > counts.total()

    @cached_property
    def is_empty(self) -> bool:
        if self.is_plain:
            return False
        return not self.sample_values and not has_text(self.grid.get_column(self.index)).any()

    @cached_property
    def may_be_numeric(self) -> bool:
        """False if a sample has so few numbers that encoding the whole column is unnecessary."""
        if self.is_plain:
            return True
        cells = self.grid[sample_rows(self.n_rows, _SAMPLE_SIZE)].get_column(self.index)
        sample = self.encoder.encode_cells(cells).values
        return bool(np.count_nonzero(sample == INVALID) <= 2 * np.count_nonzero(np.isfinite(sample)) + 1)

    @cached_property
    def numbers(self) -> NumberStats:
        cached = self._cache.numbers
        for encoder, numbers in cached:
            if encoder is self.encoder or encoder == self.encoder:
                return numbers
        encoded = self.encoder.encode_cells(self.grid.get_column(self.index))
        values = encoded.values
        invalid_rows = np.flatnonzero(values == INVALID)
        values[invalid_rows] = np.nan
        missing_mask = np.isnan(values)
        [summary] = summarize_columns((values[~missing_mask] if missing_mask.any() else values)[None])
        stored = values.astype(np.float32) if summary.fits_float32 else values
        numbers = NumberStats(summary, stored, invalid_rows, *encoded[1:])
        cached[:] = [*cached, (self.encoder, numbers)][-_MAX_CACHED_ENCODINGS:]
        return numbers

    @property
    def distinct_cells(self) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct cells verbatim, and each row's index among them."""
        if self._cache.distinct_cells is None:
            self._cache.distinct_cells = self.grid.get_column(self.index).factorize()
        return self._cache.distinct_cells

    @cached_property
    def texts(self) -> TextStats:
        return TextStats(*self.distinct_cells, self.encoder.markers)


class TableStats:
    """The ColumnStats of a table. Keep one per table to rebuild a Dataset without parsing again."""

    def __init__(self, table: Table) -> None:
        self._table = table

    @cached_property
    def columns(self) -> list[ColumnStats]:
        """Each with the markers that the file format and the read options give."""
        table = self._table
        named_markers = table.reading.get("missing", ()), table.reading.get("not_missing", ())
        encoders: dict[tuple[NumberFormat, frozenset[str] | None], NumberEncoder] = {}
        columns = []
        for index, number_format in enumerate(table.number_formats):
            declared = table.missing_markers.get(index)
            if (number_format, declared) not in encoders:
                markers = MissingMarkers() if declared is None else MissingMarkers(declared)
                encoder = NumberEncoder(markers=markers.update(*named_markers), number_format=number_format)
                encoders[number_format, declared] = encoder
            columns.append(ColumnStats(table, index, encoders[number_format, declared], _ColumnCache()))
        if table.n_rows and (table.n_rows <= DISTINCT_SAMPLE_SIZE or len(columns) >= _MIN_WIDE_COLUMNS):
            for block in track_blocks(len(columns), 2 * BLOCK // table.n_rows):
                _parse_plain_columns(columns[block])
        return columns


def _parse_plain_columns(columns: list[ColumnStats]) -> None:
    """Parse adjacent columns together, and cache those with only plain numbers and missing cells."""
    first, last = columns[0], columns[-1]
    encoder, shape = first.encoder, (len(columns), first.n_rows)
    if encoder.markers.numbers:
        return
    cells = first.grid.get_column_block(first.index, last.index + 1)
    values, is_plain = parse_plain_cells(cells, first.number_format.decimal)
    is_plain &= values != INVALID
    marker_counts: list[dict[str, int]] = [{} for _ in columns]
    if len(others := np.flatnonzero(~is_plain)):
        values[others] = math.nan
        texts, inverse = cells[others].factorize()
        for code, text in enumerate(map(str.strip, texts)):
            if not text or text in encoder.markers.texts:
                missing_cells = others[inverse == code]
                is_plain[missing_cells] = True
                counts = np.bincount(missing_cells // first.n_rows).tolist() if text else []
                for column_counts, count in zip(marker_counts, counts, strict=False):
                    if count:
                        column_counts[text] = column_counts.get(text, 0) + count
    matrix = values.reshape(shape)
    summaries = summarize_columns(matrix)
    stored = matrix.astype(np.float32) if all(summary.fits_float32 for summary in summaries) else matrix
    are_plain = is_plain.reshape(shape).all(axis=1).tolist()
    widths = cells.lengths.reshape(shape).max(axis=1).tolist()
    no_rows = np.empty(0, dtype=np.intp)
    for offset, (column, summary) in enumerate(zip(columns, summaries, strict=True)):
        # The distinct values of a long column are counted in a sample, which must not include missing ones.
        min_count = 1 if first.n_rows <= DISTINCT_SAMPLE_SIZE else first.n_rows
        if are_plain[offset] and summary.value_count >= min_count and column.encoder is encoder:
            column.numbers = NumberStats(summary, stored[offset], no_rows, marker_counts[offset])
            column._cache.numbers.append((encoder, column.numbers))
            column._cache.plain_width = widths[offset]
