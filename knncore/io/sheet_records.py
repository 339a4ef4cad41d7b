"""The extents of sheets in the binary formats, xls ([MS-XLS]) and xlsb ([MS-XLSB]).

A sheet's cells are scanned only if its dimensions record, which also counts formatted cells, is large.
"""

import io
import struct
import zipfile
from collections.abc import Iterator
from enum import IntEnum

from knncore.io.sheet_extent import MAX_SPARSE_AREA, Extent
from knncore.io.sheet_xml import open_related_part

type _Record = tuple[int, int, int]
"""A record's type, and the offset and size of its payload."""


class _XlsRecord(IntEnum):
    UNUSED = 0x0000
    EOF = 0x000A
    BOUND_SHEET = 0x0085
    MUL_RK = 0x00BD
    DIMENSIONS = 0x0200


class _XlsbRecord(IntEnum):
    ROW_HEADER = 0
    DIMENSIONS = 148
    BUNDLE_SHEET = 156


# Formula, RString, LabelSst, Number, Label, BoolErr and RK: the records of one cell with a value.
_XLS_CELL_TYPES = frozenset([0x0006, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E])
_XLSB_CELL_TYPES = range(2, 12)  # BrtCellRk to BrtFmlaError.
_XLS_HEADER = struct.Struct("<HH")


def prepare_xls(data: bytes) -> tuple[bytes, list[Extent]]:
    """Empty the oversized sheets, since python-calamine loads every sheet of an xls file on opening it."""
    import olefile

    file = io.BytesIO(data)
    container = olefile.OleFileIO(file)
    stream_name = "Workbook" if container.exists("Workbook") else "Book"
    original = container.openstream(stream_name).read()
    stream = bytearray(original)
    extents = [
        _prepare_xls_sheet(stream, struct.unpack_from("<I", original, offset)[0])
        for record_type, offset, _ in _iter_xls_records(original, 0)
        if record_type == _XlsRecord.BOUND_SHEET
    ]
    if stream != original:
        container.write_stream(stream_name, bytes(stream))
    return file.getvalue(), extents


def _iter_xls_records(stream: bytes | bytearray, offset: int) -> Iterator[_Record]:
    """The records from `offset` to the next EOF record."""
    while offset + _XLS_HEADER.size <= len(stream):
        record_type, size = _XLS_HEADER.unpack_from(stream, offset)
        if record_type == _XlsRecord.EOF:
            return
        yield record_type, offset + _XLS_HEADER.size, size
        offset += _XLS_HEADER.size + size


def _prepare_xls_sheet(stream: bytearray, start: int) -> Extent:
    """Measure the sheet at offset `start`. If it is oversized, its first record becomes its last."""
    extent = Extent()
    for record_type, offset, size in _iter_xls_records(stream, start):
        if record_type == _XlsRecord.DIMENSIONS:
            _, row_count, _, column_count = struct.unpack_from(
                "<IIHH" if size > 10 else "<4H", stream, offset
            )
            if 0 < row_count * column_count <= MAX_SPARSE_AREA:
                break
            # python-calamine would reserve memory for the whole declared area.
            _XLS_HEADER.pack_into(stream, offset - _XLS_HEADER.size, _XlsRecord.UNUSED, size)
        elif record_type in _XLS_CELL_TYPES or record_type == _XlsRecord.MUL_RK:
            row, column = struct.unpack_from("<HH", stream, offset)
            count = size // 6 - 1 if record_type == _XlsRecord.MUL_RK else 1
            extent.add_cells(range(row, row + 1), range(column, column + count))
    if extent.is_oversized:
        struct.pack_into("<H", stream, start, _XlsRecord.EOF)
    return extent


def measure_xlsb_sheet(archive: zipfile.ZipFile, sheet_index: int) -> Extent:
    """`sheet_index` is 0-based, and counts sheets of every type."""
    book = archive.read("xl/workbook.bin")
    offsets = [offset for kind, offset, _ in _iter_xlsb_records(book) if kind == _XlsbRecord.BUNDLE_SHEET]
    [id_length] = struct.unpack_from("<8xI", book, offsets[sheet_index])
    relationship_id = book[offsets[sheet_index] + 12 :][: 2 * id_length].decode("utf-16-le")
    with open_related_part(archive, "workbook.bin", relationship_id) as file:
        sheet = file.read()
    extent, row = Extent(), 0
    for record_type, offset, _ in _iter_xlsb_records(sheet):
        if record_type == _XlsbRecord.DIMENSIONS:
            _, last_row, _, last_column = struct.unpack_from("<4I", sheet, offset)
            if 1 < (last_row + 1) * (last_column + 1) <= MAX_SPARSE_AREA:
                break
        elif record_type == _XlsbRecord.ROW_HEADER:
            [row] = struct.unpack_from("<I", sheet, offset)
        elif record_type in _XLSB_CELL_TYPES:
            [column] = struct.unpack_from("<I", sheet, offset)
            extent.add_cells(range(row, row + 1), range(column, column + 1))
    return extent


def _iter_xlsb_records(part: bytes) -> Iterator[_Record]:
    offset = 0
    while offset < len(part):
        record_type, offset = _read_varint(part, offset)
        size, offset = _read_varint(part, offset)
        yield record_type, offset, size
        offset += size


def _read_varint(part: bytes, offset: int) -> tuple[int, int]:
    """The integer of up to 4 bytes, with 7 bits in each, and the offset after it."""
    value = 0
    for index, byte in enumerate(part[offset : offset + 4]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, offset + index + 1
    raise ValueError(f"Invalid record header at offset {offset}")
