"""Delimited text to a grid: dialect detection and parsing."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knncore.errors import InputError
from knncore.io.grid import Grid, GridBuilder
from knncore.io.number_format import is_number
from knncore.io.options import Separator
from knncore.messages import Message, message
from knncore.progress import track_blocks, track_range

_CHUNK_BYTES = 1 << 19
_MAX_REPORTED_LINES = 5


class Dialect(NamedTuple):
    separator: Separator
    whitespace_pattern: bytes | None = None
    """A pattern for the runs of white space that count as one separator, in aligned text."""


_SPACES = Dialect(" ", rb"[ \t]+")
_WIDE_SPACES = Dialect(" ", rb"[ \t]{2,}|\t")
_TAB_RUNS = Dialect("\t", rb"\t+")

# Added to each score. A tab or semicolon in every line is rarely content, whereas a space often is.
_DIALECT_PRIORS = {
    Dialect("\t"): 0.2,
    Dialect(";"): 0.1,
    Dialect(","): 0.05,
    Dialect("|"): 0.04,
    _WIDE_SPACES: -0.04,
    _SPACES: -0.05,
}
_SAMPLE_BYTES = 1 << 18
_SAMPLE_LINES = 200
_QUOTED_PATTERN = rb'"(?:[^"]++|"")*+"'
_SAMPLE_CELLS = 600


def parse_delimited(data: bytes, separator: Separator | None) -> tuple[Grid, Separator, list[Message]]:
    """Parse `data`. If `separator` is None, use the dialect that scores best on the first lines."""
    dialect = _select_dialect(_take_sample(data.lstrip(b"\n")), separator)
    grid, notes = _parse_dialect(data, dialect)
    if dialect.separator == "\t" and _has_repeated_tabs(grid):
        with track_range(1, 1):
            grid, notes = _parse_dialect(data, _TAB_RUNS)
    return grid, dialect.separator, notes


def _select_dialect(sample: bytes, separator: Separator | None) -> Dialect:
    default = _SPACES if separator == " " else Dialect(separator or ",")
    dialects = [
        dialect
        for dialect in _DIALECT_PRIORS
        if separator in (None, dialect.separator) and _has_separator(sample, dialect)
    ]
    if dialects == [default]:
        return default
    with track_range(0, 0):
        scores = {dialect: _score_dialect(sample, dialect, len(dialects) > 1) for dialect in dialects}
    if len(scores) > 1 and b'"' in sample:
        scores = _drop_misquoted_dialects(sample, scores)
    return max(scores, key=scores.__getitem__) if any(scores.values()) else default


def _take_sample(data: bytes) -> bytes:
    """The first non-empty lines, without the content of a quoted cell that continues beyond them."""
    lines = data[:_SAMPLE_BYTES].split(b"\n", _SAMPLE_LINES)
    # The last piece is the remainder or an incomplete line, which matters only if rows are very wide.
    sample = b"\n".join(lines[:-1] if len(lines) > 2 else lines)
    if sample.count(b'"') % 2 and (balanced := re.match(rb'(?:[^"]++|%b)*+' % _QUOTED_PATTERN, sample)):
        row_end = re.compile(_QUOTED_PATTERN + rb"((?:[,;\t| ].{0,1000})?)\n").match(data, balanced.end())
        if row_end:
            sample = balanced[0] + b'"text"' + row_end[1]
    return b"\n".join([*filter(bytes.strip, sample.split(b"\n")), b""])


def _has_separator(sample: bytes, dialect: Dialect) -> bool:
    if not dialect.whitespace_pattern:
        return dialect.separator.encode() in sample
    return (b" " in sample or b"\t" in sample) and bool(re.search(dialect.whitespace_pattern, sample))


def _score_dialect(sample: bytes, dialect: Dialect, scores_content: bool) -> float:
    """0 if `dialect` yields no table; higher for equal row widths and cells without leftover separators."""
    grid, _ = _parse_dialect(sample, dialect)
    widths = Counter(grid.widths[grid.widths > 1].tolist())
    if not widths:
        return 0
    consistency = max(widths.values()) / len(grid)
    if dialect.separator == "\t" and _has_repeated_tabs(grid):
        consistency = widths.total() / len(grid)
    if widths.total() <= len(grid) * (0.5 if dialect.whitespace_pattern else 0.2):
        return 0
    if not scores_content:
        return consistency
    tail = grid[-max(2, _SAMPLE_CELLS // max(widths)) :]
    cells = [cell for row in tail.get_rows(_SAMPLE_CELLS) for cell in row]
    leftover_separator = re.compile(r'\t|\d {2,}\S|^[^"]*"$')
    if dialect.whitespace_pattern:
        # A character that is absent from many lines is content rather than a separator.
        frequent = [mark for mark in ",;|" if sample.count(mark.encode()) > 0.7 * len(grid)]
        leftover_separator = re.compile(f"[\\0{''.join(frequent)}]")
    content_score = sum(
        len(cell) * (1 if is_number(cell) else -bool(leftover_separator.search(cell))) for cell in cells
    )
    return max(
        0.01, consistency + 0.5 * content_score / max(1, sum(map(len, cells))) + _DIALECT_PRIORS[dialect]
    )


def _drop_misquoted_dialects(sample: bytes, scores: dict[Dialect, float]) -> dict[Dialect, float]:
    """If the quoting is valid under one single-character separator, rule out those under which it is not."""
    is_valid = {
        dialect: GridBuilder().add_quoted_lines(sample, dialect.separator)
        for dialect, score in scores.items()
        if score and not dialect.whitespace_pattern
    }
    if not any(is_valid.values()):
        return scores
    return {dialect: score for dialect, score in scores.items() if is_valid.get(dialect, True)}


def _has_repeated_tabs(grid: Grid) -> bool:
    """Whether the rows are ragged, and would be equal without their empty cells."""
    rows = grid[grid.filled_counts > 1]
    return bool(len(rows) and np.ptp(rows.widths) and not np.ptp(rows.filled_counts))


def _parse_dialect(data: bytes, dialect: Dialect) -> tuple[Grid, list[Message]]:
    """`data` is UTF-8 in which every line ends in a line feed."""
    separator = "\t" if dialect.whitespace_pattern else dialect.separator
    with track_range(0, 0.5 if dialect.whitespace_pattern else 0):
        if dialect.whitespace_pattern:
            data = b"".join(
                [
                    _collapse_whitespace(data[chunk], dialect.whitespace_pattern)
                    for chunk in _iter_chunks(data)
                ]
            )
    builder, stream = GridBuilder(), io.BytesIO(data)
    unclosed_offsets: list[int] = []
    with track_range(0.5 if dialect.whitespace_pattern else 0, 1):
        for chunk in _iter_chunks(data):
            lines = data[stream.tell() : chunk.stop]
            if b'"' not in lines:
                builder.add_lines(lines, separator)
            elif not builder.add_quoted_lines(lines, separator):
                is_padded = f'{separator} "'.encode() in lines
                builder.add_rows(
                    _read_quoted_rows(stream, chunk.stop, separator, is_padded, unclosed_offsets)
                )
            # A quoted line break may have taken the last row past the chunk's end.
            stream.seek(max(stream.tell(), chunk.stop))
    line_numbers = [data.count(b"\n", 0, offset) + 1 for offset in unclosed_offsets[:_MAX_REPORTED_LINES]]
    return builder.finish(), [message("tables.unclosed_quote", lines=line_numbers)] if line_numbers else []


def _iter_chunks(data: bytes) -> Iterator[slice]:
    """Slices of about `_CHUNK_BYTES` that end at a line boundary. Reports progress."""
    start = 0
    for block in track_blocks(len(data), _CHUNK_BYTES):
        if start < block.stop:
            stop = data.index(b"\n", block.stop - 1) + 1
            yield slice(start, stop)
            start = stop


def _collapse_whitespace(lines: bytes, whitespace_pattern: bytes) -> bytes:
    """Replace each run of whitespace outside quotes with one tab."""
    split = (
        bytes.split
        if whitespace_pattern == _SPACES.whitespace_pattern
        else re.compile(whitespace_pattern).split
    )
    if b'"' not in lines:
        return b"".join(b"\t".join(split(line.strip())) + b"\n" for line in lines.splitlines())
    token_pattern = re.compile(rb'((?<![^\s])"(?:[^"\\]|\\.|"")*+"(?![^\s]))|' + whitespace_pattern)
    trimmed = b"".join(line.strip() + b"\n" for line in lines.splitlines())
    # R writes a quote inside a quoted value as \".
    return token_pattern.sub(lambda match: match[1].replace(b'\\"', b'""') if match[1] else b"\t", trimmed)


def _read_quoted_rows(
    stream: io.BytesIO, stop: int, separator: str, is_padded: bool, unclosed_offsets: list[int]
) -> list[list[str]]:
    """Read rows up to the first that ends at or after `stop`."""
    rows: list[list[str]] = []
    reader = csv.reader(
        map(bytes.decode, stream), delimiter=separator, skipinitialspace=is_padded, strict=True
    )
    while (start := stream.tell()) < stop:
        try:
            rows.append(next(reader))
        except csv.Error:
            # Parse this line alone, so that an unbalanced quote does not consume the following rows.
            _check_cell_length(stream, start, separator)
            stream.seek(start)
            line = stream.readline().decode().removesuffix("\n")
            if line.count('"') % 2:
                unclosed_offsets.append(start)
                rows.append(line.split(separator))
            else:
                rows.append(_parse_lenient_row(line, separator, is_padded))
    return rows


def _check_cell_length(stream: io.BytesIO, start: int, separator: str) -> None:
    """Raise if the row at `start` is well-formed, so that only the length of a cell can have failed."""
    if stream.tell() - start > csv.field_size_limit():
        cell = rb'(?:%b|[^"\n%b]*+)' % (_QUOTED_PATTERN, separator.encode())
        row_pattern = re.compile(rb"%b(?:[%b]%b)*+\n" % (cell, separator.encode(), cell))
        if match := row_pattern.match(stream.getvalue(), start):
            raise _create_cell_length_error(match[0].partition(b"\n")[0].decode())


def _parse_lenient_row(line: str, separator: str, is_padded: bool) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=is_padded))
    except csv.Error:
        raise _create_cell_length_error(line) from None


def _create_cell_length_error(line: str) -> InputError:
    return InputError("tables.cell_too_long", start=line[:20], limit=csv.field_size_limit())
