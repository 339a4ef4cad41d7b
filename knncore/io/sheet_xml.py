"""What python-calamine does not expose, from a workbook's XML: extents, number formats and ods merges."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from knncore.io.cells import Integers
from knncore.io.grid import CellFormats
from knncore.io.sheet_extent import Extent

_CHUNK_BYTES = 1 << 22
# From the reference to the end of the start tag of an xlsx cell that has content. Groups: column and row.
_CELL_PATTERN = rb"""r=["']([A-Z]{1,3}+)([0-9]{1,7}+)["'][^<>]*+(?<!/)>(?!</)"""
# A cell that has a style, with its attributes in any order. Groups: style index, column and row.
_STYLED_CELL_PATTERN = rb"""<(?:\w+:)?c(?=[^>]*?\ss=["']([0-9]{1,5}))[^>]*?\s""" + _CELL_PATTERN
_ODS_TAG_PATTERN = rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*)?>"

type MergedRange = tuple[tuple[int, int], tuple[int, int]]
"""The 0-based (row, column) of the first and the last cell."""


class OdsTable(NamedTuple):
    extent: Extent
    content: slice
    """The offsets of its rows in content.xml."""
    merges: list[MergedRange]


def _parse_column(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1


def _open_part(archive: zipfile.ZipFile, path: str) -> io.BufferedIOBase:
    """Part names are case-insensitive, and some writers use backslashes."""
    entries = {entry.filename.lower().replace("\\", "/"): entry for entry in archive.infolist()}
    return archive.open(entries[path.lower()])  # type: ignore[return-value]


def _parse_part(archive: zipfile.ZipFile, path: str) -> ElementTree.Element:
    with _open_part(archive, path) as file:
        return ElementTree.parse(file).getroot()


def open_related_part(archive: zipfile.ZipFile, source: str, relationship_id: str) -> io.BufferedIOBase:
    """The part that `xl/{source}` refers to by `relationship_id`."""
    relationships = _parse_part(archive, f"xl/_rels/{source}.rels")
    target = {item.get("Id"): item.get("Target", "") for item in relationships}[relationship_id].lstrip("/")
    return _open_part(archive, posixpath.normpath(target if target.startswith("xl/") else f"xl/{target}"))


def _iter_xlsx_cells(
    archive: zipfile.ZipFile, sheet_name: str, pattern: bytes
) -> Iterator[list[tuple[bytes, ...]]]:
    """The groups of `pattern` for the sheet's cells, in non-empty blocks."""
    sheets = _parse_part(archive, "xl/workbook.xml").iterfind(".//{*}sheet")
    attributes = {sheet.get("name"): sheet.attrib for sheet in sheets}[sheet_name]
    ids = [value for key, value in attributes.items() if key.endswith("}id")]
    with open_related_part(archive, "workbook.xml", ids[0]) as file:
        remainder = b""
        while chunk := file.read(_CHUNK_BYTES):
            text = remainder + chunk
            # Cut after an end tag, so that each start tag is in one block with what follows it.
            cut = text.rfind(b"</") + 2 if b"</" in text else 0
            remainder = text[cut:]
            if cells := re.findall(pattern, text[:cut]):
                yield cells


def measure_xlsx_sheet(archive: zipfile.ZipFile, sheet_name: str) -> Extent:
    """Scans the cells, since the sheet's `dimension` element is optional and counts formatted cells."""
    extent = Extent()
    for cells in _iter_xlsx_cells(archive, sheet_name, _CELL_PATTERN):
        letters, row_numbers = set(map(itemgetter(0), cells)), set(map(itemgetter(1), cells))
        extent.column_ranges.update(range(column, column + 1) for column in map(_parse_column, letters))
        extent.row_ranges.update(range(number - 1, number) for number in map(int, row_numbers))
        extent.cell_count += len(cells)
    return extent


def read_cell_formats(data: bytes, sheet_name: str, sheet_rows: Integers, columns: range) -> CellFormats:
    """The number formats of an xlsx sheet's cells in `sheet_rows` (ascending) and `columns`, row-major."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    indices = np.zeros((len(sheet_rows), len(columns)), dtype=np.uint16)
    try:
        styles = _parse_part(archive, "xl/styles.xml")
    except KeyError:
        return CellFormats([None], indices.ravel())
    custom = {
        item.get("numFmtId"): item.get("formatCode") for item in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    format_ids = [item.get("numFmtId", "0") for item in styles.iterfind("{*}cellXfs/{*}xf")][: 2**16]
    codes: list[str | int | None] = [custom.get(key) or int(key) or None for key in format_ids] or [None]
    for cells in _iter_xlsx_cells(archive, sheet_name, _STYLED_CELL_PATTERN) if any(codes) else ():
        style_texts, letters, row_numbers = zip(*cells, strict=True)
        column_indices = {text: _parse_column(text) - columns.start for text in set(letters)}
        style = np.fromiter(map(int, style_texts), np.int32)
        column = np.fromiter(map(column_indices.__getitem__, letters), np.int32)
        sheet_row = np.fromiter(map(int, row_numbers), np.int32) - 1
        row = np.minimum(np.searchsorted(sheet_rows, sheet_row), len(sheet_rows) - 1)
        is_kept = (
            (sheet_rows[row] == sheet_row) & (column >= 0) & (column < len(columns)) & (style < len(codes))
        )
        indices[row[is_kept], column[is_kept]] = style[is_kept]
    return CellFormats(codes, indices.ravel())


def measure_ods_tables(content: bytes) -> list[OdsTable]:
    """The tables of an ods file's content.xml, in order."""
    tables: list[OdsTable] = []
    rows, columns = range(0), range(0)
    for match in re.finditer(_ODS_TAG_PATTERN, content):
        tag, attributes = match.groups(b"")
        repeats = re.search(rb'-repeated="([0-9]{1,9})"', attributes) if b"-repeated" in attributes else None
        count = int(repeats[1]) if repeats else 1
        if tag == b"table":
            stop = match.end() if attributes.endswith(b"/") else content.index(b"</table:table>", match.end())
            tables.append(OdsTable(Extent(), slice(match.end(), stop), []))
            rows = range(0)
        elif tag == b"table-row":
            rows, columns = range(rows.stop, rows.stop + count), range(0)
        else:
            columns = range(columns.stop, columns.stop + count)
            if tables and b"office:value" in attributes:
                tables[-1].extent.add_cells(rows, columns)
                if b"-spanned" in attributes:
                    tables[-1].merges.append(_get_ods_merge(attributes, rows.start, columns.start))
    return tables


def _get_ods_merge(attributes: bytes, row: int, column: int) -> MergedRange:
    spans = dict(re.findall(rb'number-(rows|columns)-spanned="([0-9]{1,9})"', attributes))
    return (row, column), (row + int(spans.get(b"rows", 1)) - 1, column + int(spans.get(b"columns", 1)) - 1)
