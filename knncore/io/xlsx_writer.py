"""A table to an xlsx file with one sheet, preserving cell types and number formats."""

import datetime
import io
import re
from collections.abc import Callable, Sequence
from typing import Any

from xlsxwriter import Workbook

from knncore.errors import InputError
from knncore.io.grid import CellFormats, CellType, Grid
from knncore.io.number_format import EXACT_DIGITS
from knncore.io.table import Table
from knncore.messages import Message, message
from knncore.progress import track_blocks, track_range

type _Cell = tuple[Callable[[int, int, Any, Any], object], object, object] | None
"""A worksheet method, and the value and format to pass it. None is an empty cell."""

_MAX_DATA_ROWS, _MAX_COLUMNS, _MAX_CELL_LENGTH, _MAX_SHEET_NAME_LENGTH = 1_048_575, 16_384, 32_767, 31
_EXCEL_ERRORS = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
_INTEGER_PATTERN = re.compile(r"0|-?[1-9][0-9]{0,14}")
# Excel has no dates before 1900, and treats 1900 as a leap year.
_DATE_PATTERN = re.compile(r"(?!1900)(?:19|2[0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}(?: [0-9]{2}:[0-9]{2}:[0-9]{2})?")


def _parse_duration(text: str) -> datetime.timedelta:
    hours, minutes, seconds = map(float, text.removeprefix("-").split(":"))
    return datetime.timedelta(hours=hours, minutes=minutes, seconds=seconds) * (-1 if text[0] == "-" else 1)


_TEMPORAL_TYPES: dict[int, tuple[Callable[[str], object], str]] = {
    CellType.DATE: (datetime.date.fromisoformat, "yyyy-mm-dd"),
    CellType.DATETIME: (datetime.datetime.fromisoformat, "yyyy-mm-dd hh:mm:ss"),
    CellType.TIME: (datetime.time.fromisoformat, "hh:mm:ss"),
    CellType.DURATION: (_parse_duration, "[h]:mm:ss"),
}


class _ExactFloat(float):
    """XlsxWriter formats numbers with 16 significant digits, but a float64 can need 17."""

    def __format__(self, format_spec: str) -> str:
        return repr(self)


def _parse_float(text: str) -> float:
    return _ExactFloat(text) if len(text) > EXACT_DIGITS else float(text)


def write_xlsx(
    table: Table, headings: list[str], extra: list[Sequence[str | float | None]], block_rows: int
) -> tuple[bytes, list[Message]]:
    """`headings` names the table's columns and then those of `extra`."""
    if table.n_rows > _MAX_DATA_ROWS:
        raise InputError(
            "tables.too_many_rows_for_xlsx", count=f"{table.n_rows:,}", limit=f"{_MAX_DATA_ROWS:,}"
        )
    if len(headings) > _MAX_COLUMNS:
        raise InputError(
            "tables.too_many_columns_for_xlsx", count=f"{len(headings):,}", limit=f"{_MAX_COLUMNS:,}"
        )
    formats = table.grid.load_formats() if table.grid.load_formats else None
    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True, "nan_inf_to_errors": True}) as book, track_range(0, 0.8):
        writer = _SheetWriter(book, table.reading.get("sheet", ""), len(headings))
        writer.write_rows(0, [[writer.convert_text(heading)] for heading in headings])
        for rows in track_blocks(table.n_rows, block_rows):
            grid = table.grid[rows]
            columns = [
                writer.convert_text_column(
                    grid.get_column(column).get_texts(), table.number_formats[column].decimal
                )
                if grid.types is None
                else writer.convert_workbook_column(grid, column, formats)
                for column in range(len(table.names))
            ]
            columns += [list(map(writer.convert_extra_value, values[rows])) for values in extra]
            writer.write_rows(rows.start + 1, columns)
    loses_formats = table.grid.types is not None and formats is None
    return file.getvalue(), [message("tables.formats_not_kept")] if loses_formats else []


class _SheetWriter:
    """Converts columns of cells for a new worksheet, and writes them in row order."""

    def __init__(self, book: Workbook, sheet_name: str, column_count: int) -> None:
        # An ods sheet may have a name that xlsx forbids.
        sheet_name = re.sub(r"[][:*?/\\\0-\x1f]", "_", sheet_name)[:_MAX_SHEET_NAME_LENGTH].strip("'")
        self._book, self._sheet = book, book.add_worksheet(sheet_name or None)
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_column(0, column_count - 1, 12)
        self._formats: dict[str | int | None, object] = {None: None}

    def write_rows(self, first_row: int, columns: list[list[_Cell]]) -> None:
        for row, cells in enumerate(zip(*columns, strict=True), first_row):
            for column, cell in enumerate(cells):
                # XlsxWriter returns a negative status if it truncates a string.
                if cell and cell[0](row, column, cell[1], cell[2]):
                    raise InputError(
                        "tables.too_long_for_xlsx", row=row, column=column + 1, limit=_MAX_CELL_LENGTH
                    )

    def _get_format(self, code: str | int | None) -> object:
        if code not in self._formats:
            self._formats[code] = self._book.add_format({"num_format": code})
        return self._formats[code]

    def _write_markup_like_text(self, row: int, column: int, text: str, _: object) -> object:
        return self._sheet.write_rich_string(row, column, text[0], text[1], text[2:])

    def convert_text(self, text: str, format_code: str | int | None = None) -> _Cell:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would treat this as its own markup, and write it unescaped.
            return self._write_markup_like_text, text, None
        return (self._sheet.write_string, text, self._get_format(format_code)) if text else None

    def _convert_typed(self, text: str, cell_type: int, format_code: str | int | None = None) -> _Cell:
        if cell_type == CellType.NUMBER:
            return self._sheet.write_number, _parse_float(text), self._get_format(format_code)
        if cell_type == CellType.BOOLEAN:
            return self._sheet.write_boolean, text == "TRUE", None
        if cell_type == CellType.ERROR and text in _EXCEL_ERRORS:
            return self._sheet.write_error, text, None
        if cell_type in _TEMPORAL_TYPES:
            parse, default_code = _TEMPORAL_TYPES[cell_type]
            return self._sheet.write_datetime, parse(text), self._get_format(format_code or default_code)
        return self.convert_text(text, format_code)

    def convert_workbook_column(self, grid: Grid, column: int, formats: CellFormats | None) -> list[_Cell]:
        codes: list[str | int | None] = [None] * len(grid)
        if formats:
            codes = [formats.codes[index] for index in formats.indices[grid.row_starts + column].tolist()]
        texts, types = grid.get_column(column).get_texts(), grid.get_column_types(column) or []
        return list(map(self._convert_typed, texts, types, codes, strict=True))

    def convert_text_column(self, texts: list[str], decimal: str) -> list[_Cell]:
        """A cell becomes a number or a date only if that loses nothing, so 00123 stays text."""
        pattern = rf"\s*-?(?:0|[1-9][0-9]{{0,14}})(?:[{decimal}]([0-9]+))?([eE][+-][0-9]{{1,2}})?\s*"
        match_number, write_number = re.compile(pattern).fullmatch, self._sheet.write_number
        cells: dict[str, _Cell] = dict.fromkeys(texts)
        for text in cells:
            if match := match_number(text):
                fraction, cell_format = match[1], None
                if fraction and fraction[-1] == "0" and not match[2] and len(fraction) <= EXACT_DIGITS:
                    cell_format = self._get_format("0." + "0" * len(fraction))
                cells[text] = write_number, _parse_float(text.strip().replace(",", ".")), cell_format
            elif date_type := _detect_date_type(text.strip()):
                cells[text] = self._convert_typed(text.strip(), date_type)
            else:
                cells[text] = self.convert_text(text)
        return list(map(cells.__getitem__, texts))

    def convert_extra_value(self, value: str | float | None) -> _Cell:
        """A label such as "2" becomes a number, to compare equal with the file's own. "1.50" stays text."""
        if value is None:
            return None
        if not isinstance(value, str):
            return self._sheet.write_number, _ExactFloat(value), None
        if _INTEGER_PATTERN.fullmatch(value):
            return self._sheet.write_number, float(value), None
        return self.convert_text(value)


def _detect_date_type(text: str) -> CellType | None:
    if not _DATE_PATTERN.fullmatch(text):
        return None
    try:
        datetime.datetime.fromisoformat(text)
    except ValueError:
        return None
    return CellType.DATETIME if " " in text else CellType.DATE
