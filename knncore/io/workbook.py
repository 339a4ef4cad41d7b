"""One sheet of an xlsx, xlsb, xls or ods workbook to a grid."""

import datetime
import io
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import python_calamine as calamine

from knncore.errors import InputError
from knncore.io import limits
from knncore.io.cells import Integers
from knncore.io.grid import CellType, Grid, GridBuilder
from knncore.io.options import MergedCells, ReadOptions
from knncore.io.sheet_extent import Extent
from knncore.io.sheet_records import measure_xlsb_sheet, prepare_xls
from knncore.io.sheet_xml import (
    MergedRange,
    OdsTable,
    measure_ods_tables,
    measure_xlsx_sheet,
    read_cell_formats,
)
from knncore.messages import Message, message
from knncore.progress import track_blocks, track_items, track_range
from knncore.utils.truncation import truncate_list

_BLOCK_CELLS = 50_000
_SAMPLE_ROWS = 2000
# An encrypted xlsx is an OLE file with this stream. In an xls, FILEPASS follows the first BOF record.
_ENCRYPTED_OLE_PATTERN = b"(?s)%b|%b" % (
    "EncryptedPackage".encode("utf-16-le"),
    rb"\x09\x08\x10\x00\x00\x06\x05\x00.{12}(?:\x86\x00\x00\x00)?\x2f\x00",
)


def _format_duration(duration: datetime.timedelta) -> str:
    """As h:mm:ss, with any number of hours."""
    hours, remainder = divmod(abs(duration), datetime.timedelta(hours=1))
    return f"{'-' if duration.days < 0 else ''}{hours}{str(remainder).removeprefix('0')}"


_CELL_CONVERTERS: dict[type, tuple[CellType, Callable[[Any], str]]] = {
    str: (CellType.TEXT, lambda text: text.replace("\0", "")),
    float: (CellType.NUMBER, lambda number: repr(number).removesuffix(".0")),
    int: (CellType.NUMBER, str),
    bool: (CellType.BOOLEAN, lambda value: str(value).upper()),
    datetime.date: (CellType.DATE, str),
    datetime.datetime: (CellType.DATETIME, str),
    datetime.time: (CellType.TIME, str),
    datetime.timedelta: (CellType.DURATION, _format_duration),
    calamine.CellError: (CellType.ERROR, lambda error: error.value),
}
_CELL_TYPES = {value_type: int(cell_type) for value_type, (cell_type, _) in _CELL_CONVERTERS.items()}


class Sheet(NamedTuple):
    grid: Grid
    options: ReadOptions
    """The `sheet` and `merged_cells` in effect."""
    sheet_names: list[str]
    notes: list[Message]


class _Workbook:
    """A workbook that loads a sheet only after checking its extent."""

    def __init__(self, data: bytes, name: str) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        paths = (
            {path.lower().replace("\\", "/") for path in self._archive.namelist()} if self._archive else set()
        )
        self.is_xlsx, self.is_ods = "xl/workbook.xml" in paths, "content.xml" in paths
        self._is_xlsb = "xl/workbook.bin" in paths
        extents: list[Extent] = []
        ods_tables: list[OdsTable] = []
        if self._archive:
            size = sum(entry.file_size for entry in self._archive.infolist())
            limits.check_file_size(size, name, "tables.unpacks_too_large")
            if self.is_ods:
                data, ods_tables = _prepare_ods(self._archive, data, name)
                extents = [table.extent for table in ods_tables]
        elif re.search(_ENCRYPTED_OLE_PATTERN, data):
            raise InputError("tables.password", name=name)
        else:
            data, extents = prepare_xls(data)
        self._book = calamine.load_workbook(io.BytesIO(data))
        self._extents = dict(zip(self._book.sheet_names, extents, strict=False))
        self._ods_tables = dict(zip(self._book.sheet_names, ods_tables, strict=False))
        sheets = [item for item in self._book.sheets_metadata if item.typ == calamine.SheetTypeEnum.WorkSheet]
        self.sheet_names = [item.name for item in sheets]
        self.visible_names = [
            item.name for item in sheets if item.visible == calamine.SheetVisibleEnum.Visible
        ]

    def _get_extent(self, sheet_name: str) -> Extent | None:
        if self._archive and sheet_name not in self._extents:
            if self.is_xlsx:
                self._extents[sheet_name] = measure_xlsx_sheet(self._archive, sheet_name)
            elif self._is_xlsb:
                sheet_index = self._book.sheet_names.index(sheet_name)
                self._extents[sheet_name] = measure_xlsb_sheet(self._archive, sheet_index)
        return self._extents.get(sheet_name)

    def count_cells(self, sheet_name: str) -> float:
        """The number of non-empty cells; an estimate if the extent is unknown."""
        if (extent := self._get_extent(sheet_name)) and extent.cell_count:
            return extent.cell_count
        sheet = self.load_sheet(sheet_name)
        if not sheet.height:
            return 0
        rows = sheet.to_python(nrows=max(1, min(_SAMPLE_ROWS, _BLOCK_CELLS // sheet.width)))
        return sum(len(row) - row.count("") for row in rows) * sheet.height / len(rows)

    def load_sheet(self, sheet_name: str) -> calamine.CalamineSheet:
        if (extent := self._get_extent(sheet_name)) and extent.is_oversized:
            limits.check_cells(extent.used_area)
            raise InputError("tables.distant_cell", sheet=sheet_name, cell=extent.last_cell)
        return self._book.get_sheet_by_name(sheet_name, load_merged_cells=not self.is_ods)

    def list_merges(self, sheet: calamine.CalamineSheet) -> list[MergedRange]:
        """The merged ranges that span several rows."""
        if self.is_ods:
            merges = self._ods_tables[sheet.name].merges if sheet.name in self._ods_tables else []
        else:
            merges = sheet.merged_cell_ranges
        return [(start, end) for start, end in merges if start[0] < end[0]]


def read_sheet(data: bytes, name: str, options: ReadOptions) -> Sheet:
    """The sheet that `options` names, or else the visible sheet with the most non-empty cells."""
    notes: list[Message] = []
    with _translate_errors(name):
        with track_range(0, 0.4):
            book = _Workbook(data, name)
            sheet = book.load_sheet(_select_sheet(book, options.get("sheet"), notes))
        if not sheet.height:
            raise InputError("tables.empty")
        limits.check_shape(sheet.height, sheet.width)
        used_options: ReadOptions = {"sheet": sheet.name}
        if merges := book.list_merges(sheet):
            used_options["merged_cells"] = options.get("merged_cells", "all")
            if merges := _filter_merges(merges, used_options["merged_cells"]):
                notes.append(message("tables.merged_cells"))
        with track_range(0.4, 1):
            grid, sheet_rows = _convert_sheet(sheet, merges)
    if book.is_xlsx:
        left = (sheet.start or (0, 0))[1]
        columns = range(left, left + sheet.width)
        grid = replace(grid, load_formats=partial(read_cell_formats, data, sheet.name, sheet_rows, columns))
    return Sheet(grid, used_options, book.sheet_names, notes)


@contextmanager
def _translate_errors(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except calamine.PasswordError:
        raise InputError("tables.password", name=name) from None
    except BaseException as error:
        if "Cell limit exceeded" in str(error):
            raise limits.create_cell_limit_error() from None
        zip_errors = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, NotImplementedError)
        content_errors = (calamine.CalamineError, LookupError, SyntaxError, ValueError, struct.error)
        # A Rust panic arrives as a class that cannot be imported.
        if isinstance(error, zip_errors + content_errors) or type(error).__name__ == "PanicException":
            raise InputError("tables.broken_workbook", name=name) from None
        raise


def _prepare_ods(archive: zipfile.ZipFile, data: bytes, name: str) -> tuple[bytes, list[OdsTable]]:
    """Empty the oversized tables, since python-calamine loads every table of an ods file on opening it."""
    manifest = archive.read("META-INF/manifest.xml")
    if b"encryption-data" in manifest:
        raise InputError("tables.password", name=name)
    content = archive.read("content.xml")
    tables = measure_ods_tables(content)
    if oversized := [table for table in tables if table.extent.is_oversized]:
        for table in reversed(oversized):
            content = content[: table.content.start] + content[table.content.stop :]
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as copy:
            copy.writestr("mimetype", archive.read("mimetype"))
            copy.writestr("META-INF/manifest.xml", manifest)
            copy.writestr("content.xml", content)
        data = buffer.getvalue()
    return data, tables


def _select_sheet(book: _Workbook, requested: str | None, notes: list[Message]) -> str:
    if not book.sheet_names:
        raise InputError("tables.empty")
    if requested is not None:
        aliases = {str(number): name for number, name in enumerate(book.sheet_names, 1)}
        aliases |= {name.casefold().strip(): name for name in book.sheet_names}
        if (sheet_name := aliases.get(requested.casefold().strip())) is None:
            raise InputError(
                "tables.no_such_sheet", sheet=requested, sheets=truncate_list(book.sheet_names, limit=20)
            )
        return sheet_name
    cell_counts = {
        name: book.count_cells(name) for name in track_items(book.visible_names or book.sheet_names)
    }
    sheet_name = max(cell_counts, key=cell_counts.__getitem__)
    if others := [name for name, count in cell_counts.items() if count and name != sheet_name]:
        notes.append(message("tables.sheet_guessed", sheet=sheet_name, others=truncate_list(others)))
    return sheet_name


def _filter_merges(merges: list[MergedRange], mode: MergedCells) -> list[MergedRange]:
    if mode == "single-column":
        return [(start, end) for start, end in merges if start[1] == end[1]]
    return merges if mode == "all" else []


def _convert_sheet(sheet: calamine.CalamineSheet, merges: list[MergedRange]) -> tuple[Grid, Integers]:
    """The grid, and the 0-based sheet row of each run of `sheet.width` cells in its buffer."""
    top, left = sheet.start or (0, 0)
    all_rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    rows = islice(enumerate(all_rows), top, None)
    rows_with_merges = _fill_merged_cells(rows, merges, range(left, left + sheet.width))
    builder, types, sheet_rows = GridBuilder(), bytearray(), []
    for block in track_blocks(sheet.height, _BLOCK_CELLS // sheet.width):
        values = []
        for index, row in islice(rows_with_merges, block.stop - block.start):
            if row.count("") < len(row):
                sheet_rows.append(index)
                values.append(row)
        builder.add_rows([[_CELL_CONVERTERS[type(value)][1](value) for value in row] for row in values])
        types.extend(map(_CELL_TYPES.__getitem__, map(type, chain.from_iterable(values))))
    return builder.finish(np.frombuffer(types, dtype=np.uint8)), np.array(sheet_rows, dtype=np.int32)


def _fill_merged_cells(
    rows: Iterator[tuple[int, list[Any]]], merges: list[MergedRange], columns: range
) -> Iterator[tuple[int, list[Any]]]:
    """Repeat each merged range's value down its first column. Its other columns stay empty."""
    merges_by_row: dict[int, list[tuple[int, int]]] = {}
    for (first_row, column), (last_row, _) in merges:
        if column in columns:
            merges_by_row.setdefault(first_row, []).append((column - columns.start, last_row))
    active: list[tuple[int, int, Any]] = []
    for index, row in rows:
        active = [merge for merge in active if index <= merge[1]]
        for column, _, value in active:
            row[column] = value
        active += [(column, last_row, row[column]) for column, last_row in merges_by_row.get(index, [])]
        yield index, row
