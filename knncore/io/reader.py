"""Format detection and dispatch. The content determines the format; the file name is only for messages."""

import re
from dataclasses import replace
from os import PathLike
from typing import cast

from knncore.errors import InputError
from knncore.io import limits
from knncore.io.arff import is_arff, read_arff
from knncore.io.delimited import parse_delimited
from knncore.io.grid import Grid
from knncore.io.libsvm import is_libsvm, read_libsvm
from knncore.io.options import ReadOptions
from knncore.io.orange import read_orange
from knncore.io.table import Table
from knncore.io.table_builder import build_table, summarize_row
from knncore.io.text import SNIFF_LENGTH, decode_text, normalize_lines, strip_comments, strip_wrapper
from knncore.messages import Message, message
from knncore.progress import track_range

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_GZIP_SIGNATURE = b"\x1f\x8b"
_MAX_NESTING_DEPTH = 2
_UTF_16_BOMS = (b"\xff\xfe", b"\xfe\xff")
_CONTROL_BYTE_PATTERN = rb"[\x01-\x08\x0e-\x19\x1c-\x1f]"
_DOCUMENT_PATTERN = (
    rb"""(?i)(?:\xef\xbb\xbf)?\s*(?:%PDF|\{\\rtf|<(?:[?!]\w|html|table|svg|meta)|\[?\s*\{\s*"|\[\s*\[)"""
)
# Signature pattern: the format's name, and the code of the message that says how to convert it.
_UNSUPPORTED_FORMATS = {
    rb"\$FL[23]@\(#\)|(?s:.{40})ASCII SPSS PORT FILE": ("SPSS", "tables.statistics_file"),
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01[\0\x01]": ("Stata", "tables.statistics_file"),
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": ("SAS", "tables.statistics_file"),
    rb"RD[XA][23]\n|X\n\0\0\0[\x02\x03]": ("R", "tables.statistics_file"),
    rb"MATLAB [57]\.[03] MAT-file": ("MATLAB", "tables.statistics_file"),
    rb"PAR[1E][\0-\x08\x15]": ("Parquet", "tables.columnar_file"),
    rb"ARROW1\0|FEA1\0": ("Feather", "tables.columnar_file"),
    rb"BZh[1-9]1AY&SY": ("bzip2", "tables.other_archive"),
    rb"\xfd7zXZ\0": ("xz", "tables.other_archive"),
    rb"7z\xbc\xaf": ("7z", "tables.other_archive"),
    rb"Rar!\x1a\x07": ("RAR", "tables.other_archive"),
    rb"(?s:.{257})ustar[\0 ][0 ][0\0]": ("tar", "tables.other_archive"),
}
_UNSUPPORTED_PATTERN = b"|".join(b"(%b)" % pattern for pattern in _UNSUPPORTED_FORMATS)


def load_bytes(path: str | PathLike[str]) -> bytes:
    """The bytes to pass to `read_table` for a file, or for a directory, which is zipped in memory."""
    from pathlib import Path

    if Path(path).is_dir():
        from knncore.io.archive import pack_directory

        return pack_directory(Path(path))
    with Path(path).open("rb") as file:
        # One byte over the limit is enough for `read_table` to reject the file.
        return file.read(limits.MAX_BYTES + 1)


def read_table(data: bytes, name: str, options: ReadOptions) -> Table:
    """Parse a file's bytes. Any key absent from `options` is inferred."""
    limits.check_file_size(len(data), name)
    return _read_bytes(data, name, options, depth=0)


def read_text(text: str, options: ReadOptions) -> Table:
    """`read_table` for text that is already decoded."""
    return _read_lines(normalize_lines(text.encode()), options, [])


def _read_bytes(data: bytes, name: str, options: ReadOptions, depth: int) -> Table:
    """`depth` is the number of archives that enclose `data`."""
    if data.startswith(_OLE_SIGNATURE):
        return _read_workbook(data, name, options)
    if data.startswith((*_ZIP_SIGNATURES, _GZIP_SIGNATURE)):
        return _read_archive(data, name, options, depth)
    _check_is_text(data[:SNIFF_LENGTH], name)
    text, encoding, notes = decode_text(data, name, options.get("encoding"))
    lines = normalize_lines(data if encoding == "utf-8" else text.encode())
    del text  # A str takes up to 4 bytes per character, and the browser's memory is limited.
    return _read_lines(lines, {**options, "encoding": encoding}, notes)


def _check_is_text(prefix: bytes, name: str) -> None:
    if (match := re.match(_UNSUPPORTED_PATTERN, prefix)) and match.lastindex:
        format_name, code = list(_UNSUPPORTED_FORMATS.values())[match.lastindex - 1]
        raise InputError(code, name=name, format=format_name)
    if re.match(_DOCUMENT_PATTERN, prefix):
        raise InputError("tables.document", name=name)
    control_count = len(re.findall(_CONTROL_BYTE_PATTERN, prefix))
    if control_count > len(prefix) / 100 and not prefix.startswith(_UTF_16_BOMS):
        raise InputError("tables.not_text", name=name)


def _read_archive(data: bytes, name: str, options: ReadOptions, depth: int) -> Table:
    from knncore.io import archive, bitmaps

    is_gzip = data.startswith(_GZIP_SIGNATURE)
    if not is_gzip and archive.is_workbook_zip(data, name):
        return _read_workbook(data, name, options)
    if depth == _MAX_NESTING_DEPTH:
        raise InputError("tables.no_table_inside", name=name)
    with track_range(0, 0.3):
        files = {name: archive.decompress_gzip(data, name)} if is_gzip else archive.extract_zip(data, name)
    with track_range(0.3, 1):
        if len(files) == 1:
            path, content = files.popitem()
            return _read_bytes(content, path, options, depth + 1)
        if table := bitmaps.read_bitmaps(files):
            return replace(table, reading=_omit_keys(options, "sheet", "encoding", "separator", "header"))
    raise archive.create_several_tables_error(list(files), name)


def _read_workbook(data: bytes, name: str, options: ReadOptions) -> Table:
    from knncore.io.workbook import read_sheet

    with track_range(0, 0.95):
        sheet = read_sheet(data, name, options)
    options = _omit_keys(options, "encoding", "separator") | sheet.options
    return replace(_read_grid(sheet.grid, options, sheet.notes), sheets=sheet.sheet_names)


def _read_lines(data: bytes, options: ReadOptions, notes: list[Message]) -> Table:
    options = _omit_keys(options, "sheet", "merged_cells")
    data, declared_separator = strip_wrapper(data)
    if is_arff(data):
        return read_arff(data.decode(), options, notes)
    if "separator" not in options and is_libsvm(data):
        return read_libsvm(data, options, notes)
    # Leading comment lines count as title rows, but must not reach dialect detection.
    data, comments = strip_comments(data, options.get("title_rows"), options.get("syntax", "full"))
    if comments:
        notes = [
            *notes,
            message("tables.comments_skipped", count=len(comments), text=summarize_row(comments)),
        ]
    if "title_rows" in options:
        options["title_rows"] -= len(comments)
    with track_range(0, 0.95):
        grid, separator, parser_notes = parse_delimited(data, options.get("separator", declared_separator))
    return _count_comments(
        _read_grid(grid, {**options, "separator": separator}, notes + parser_notes), len(comments)
    )


def _count_comments(table: Table, comment_count: int) -> Table:
    """Add `comment_count` to the table's `title_rows`, so that its options apply to the original file."""
    if not comment_count:
        return table
    rebuild = table.with_other_header
    return replace(
        table,
        reading={**table.reading, "title_rows": table.reading["title_rows"] + comment_count},
        with_other_header=(lambda: _count_comments(rebuild(), comment_count)) if rebuild else None,
    )


def _read_grid(grid: Grid, options: ReadOptions, notes: list[Message]) -> Table:
    return read_orange(grid, options, notes) or build_table(grid, options, notes)


def _omit_keys(options: ReadOptions, *keys: str) -> ReadOptions:
    return cast(ReadOptions, {key: value for key, value in options.items() if key not in keys})
