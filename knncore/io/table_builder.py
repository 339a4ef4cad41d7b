"""A grid to a table: separates the header, titles and footer from the data rows."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from knncore.errors import InputError
from knncore.io.cells import WINDOW
from knncore.io.footer_detection import count_summary_rows
from knncore.io.grid import Grid, has_text
from knncore.io.header_detection import (
    HeaderDetection,
    detect_header,
    find_header_candidate,
    find_survey_header,
    is_units_row,
    sample_top_rows,
)
from knncore.io.limits import check_shape
from knncore.io.number_format import is_number
from knncore.io.number_format_detection import detect_number_formats
from knncore.io.options import ReadOptions
from knncore.io.table import Table
from knncore.messages import Message, message
from knncore.utils.truncation import truncate_row_numbers

_SAMPLE_COLUMNS = 100


def build_table(grid: Grid, options: ReadOptions, notes: list[Message]) -> Table:
    """`options` holds the user's choices and the values inferred so far."""
    if not len(grid):
        raise InputError("tables.empty")
    check_shape(len(grid), int(grid.widths.max()))
    used_options, table_notes = options.copy(), notes.copy()
    headings, body = _split_header(grid, used_options, table_notes)
    row_count = len(body)
    if headings and not options.get("keep_extras"):
        body = _drop_repeated_headers(body, headings, table_notes)
    if headings and _has_row_names(body, headings):
        headings = ["", *headings]
        table_notes.append(message("tables.row_names"))
    used_options["footer_rows"] = (
        options["footer_rows"] if "footer_rows" in options else count_summary_rows(body)
    )
    if footer_rows := min(used_options["footer_rows"], len(body)):
        table_notes.append(
            message("tables.total_skipped", count=footer_rows, text=summarize_row(body.get_row(-footer_rows)))
        )
        body = body[:-footer_rows]
    if not options.get("keep_extras"):
        body = _drop_side_comments(body, table_notes)
        if len(body) < row_count - footer_rows:
            used_options["keep_extras"] = False
    if not len(body):
        if any(options.get(key) for key in ("title_rows", "subheader_rows", "footer_rows")):
            raise InputError("tables.all_rows_skipped")
        raise InputError("tables.only_header", text=summarize_row(headings))
    table = create_table(body, headings, used_options, table_notes)
    if "header" in options:
        return table
    return replace(
        table, with_other_header=partial(build_table, grid, {**options, "header": not table.header}, notes)
    )


def _split_header(grid: Grid, options: ReadOptions, notes: list[Message]) -> tuple[list[str], Grid]:
    """The headings, if any, and the rows below them. Adds the inferred values to `options` and `notes`."""
    row = options.get("title_rows", 0)
    if row >= len(grid):
        raise InputError("tables.all_rows_skipped")
    survey, rows, offset = None, [], row
    if options.get("header") is not False:
        rows = sample_top_rows(grid[offset:])
        survey = find_survey_header(rows)
        if "title_rows" not in options:
            row = survey[0] if survey else find_header_candidate(grid, rows)
        elif survey and survey[0]:
            survey = None
    if "header" not in options:
        detection = HeaderDetection(row) if survey else detect_header(rows, row - offset)
        options["header"] = detection.row is not None
        if not detection.is_confident:
            notes.append(message("tables.header_assumed" if options["header"] else "tables.header_doubted"))
    row = options["title_rows"] = row if options["header"] else offset
    if row:
        notes.append(create_title_note(grid, row))
    if not options["header"]:
        return [], grid[row:]
    if "subheader_rows" not in options:
        options["subheader_rows"] = survey[1] if survey else int(is_units_row(rows, row - offset + 1))
    headings, count = grid.get_row(row), min(options["subheader_rows"], len(grid) - row - 1)
    if count:
        subheadings = grid.get_row(row + 1, len(headings))
        notes.append(message("tables.units_skipped", count=count, text=summarize_row(subheadings)))
        if survey and not subheadings[0].strip():
            headings = _join_subheadings(headings, subheadings)
    return headings, grid[row + 1 + count :]


def _join_subheadings(headings: list[str], subheadings: list[str]) -> list[str]:
    """Name each column of a SurveyMonkey question that spans several, as "question - option"."""
    headings = headings + [""] * (len(subheadings) - len(headings))
    joined, question = [], ""
    for heading, next_heading, option in zip(headings, [*headings[1:], "end"], subheadings, strict=True):
        question = heading.strip() or question
        is_shared = not heading.strip() or not next_heading.strip()
        joined.append(f"{question} - {option.strip()}" if is_shared and option.strip() else heading)
    return joined


def create_table(body: Grid, headings: list[str], options: ReadOptions, notes: list[Message]) -> Table:
    width = _count_columns(body, headings)
    check_shape(len(body), width)
    headings = (headings + [""] * width)[:width]
    names = [" ".join(text.split()) or f"Column {number}" for number, text in enumerate(headings, 1)]
    number_formats, decimal, format_notes = detect_number_formats(body, names, options)
    notes = [*notes, *_create_ragged_notes(body, width), *format_notes]
    return Table(
        names, headings, body, number_formats, options["header"], {**options, "decimal": decimal}, notes=notes
    )


def create_title_note(grid: Grid, count: int) -> Message:
    return message("tables.title_skipped", count=count, text=summarize_row(grid.get_row(0)))


def summarize_row(cells: list[str]) -> str:
    text = " ".join(" ".join(cells).split())
    return text if len(text) <= 40 else f"{text[:39]}…"


def _count_columns(body: Grid, headings: list[str]) -> int:
    """Count up to the last column that has a heading or a value, ignoring trailing separators."""
    named_count = max((number for number, text in enumerate(headings, 1) if text.strip()), default=0)
    width = max(int(body.widths.max()), named_count)
    while width > named_count and not has_text(body.get_column(width - 1)).any():
        width -= 1
    return width


def _create_ragged_notes(body: Grid, width: int) -> list[Message]:
    widths = np.minimum(body.widths, width)
    modal_width = int(np.bincount(widths).argmax())
    ragged_rows = np.flatnonzero(widths != modal_width)
    return (
        [message("tables.ragged", rows=truncate_row_numbers(ragged_rows), cells=modal_width)]
        if len(ragged_rows)
        else []
    )


def _drop_repeated_headers(body: Grid, headings: list[str], notes: list[Message]) -> Grid:
    """Drop repetitions of the header, as in concatenated tables, and the titles above them."""
    column, heading = max(
        enumerate(headings[:_SAMPLE_COLUMNS]), key=lambda pair: (not is_number(pair[1]), len(pair[1].strip()))
    )
    prefix = np.frombuffer(heading.rstrip().encode()[:WINDOW], dtype=np.uint8)
    cells = body.get_column(column)
    rows = np.flatnonzero(cells.lengths >= len(prefix))
    for index, byte in enumerate(prefix.tolist()):
        rows = rows[np.frombuffer(cells.buffer, dtype=np.uint8).take(cells.starts[rows] + index) == byte]
    for column, heading in enumerate(headings):
        if not len(rows):
            return body
        rows = rows[[text.strip() == heading.strip() for text in body[rows].get_column(column).get_texts()]]
    if not len(rows) or all(map(is_number, headings)):
        return body
    keep = np.ones(len(body), dtype=bool)
    keep[rows] = False
    for row in rows.tolist():
        while (row := row - 1) >= 0 and keep[row] and _is_title_row(body, row, headings):
            keep[row] = False
    notes.append(message("tables.header_repeated", count=len(rows)))
    return body[keep]


def _is_title_row(body: Grid, row: int, headings: list[str]) -> bool:
    if body.filled_counts[row] > 1 or len(headings) < 2:
        return False
    # A single number, or a single value in the last column, is a data row with missing values.
    return any(text.strip() and not is_number(text) for text in body.get_row(row)[: len(headings) - 1])


def _has_row_names(body: Grid, headings: list[str]) -> bool:
    """R writes no heading for row names, so every row is one cell longer than the header."""
    if not len(body) or (body.widths != len(headings) + 1).any():
        return False
    names = body[:1000].get_column(0).get_texts()
    has_measurements = any(is_number(name) and not name.strip().isdigit() for name in names)
    ends_in_values = bool(has_text(body.get_column(len(headings))).any())
    return len(set(names)) == len(names) and not has_measurements and ends_in_values


def _drop_side_comments(body: Grid, notes: list[Message]) -> Grid:
    """Drop the rows that hold only comments to the right of the table, if those extend below it."""
    if len(body) and (gap := _find_gap_column(body)):
        in_table: NDArray[np.bool_] = np.zeros(len(body), dtype=bool)
        for column in range(gap):
            in_table |= has_text(body.get_column(column))
        if in_table.any():
            notes.append(message("tables.remarks_skipped", count=int((~in_table).sum())))
            return body[in_table]
    return body


def _find_gap_column(body: Grid) -> int:
    """The index of an empty column between the table and the last row's first value, or 0."""
    first = next(index for index, text in enumerate([*body.get_row(-1), "end"]) if text.strip())
    empty = (column for column in range(first - 1, 1, -1) if not has_text(body.get_column(column)).any())
    return next(empty, 0)
