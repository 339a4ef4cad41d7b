"""The read options that reproduce the text and the rows that version 1 read from a file."""

from contextlib import suppress

from knncore.errors import InputError
from knncore.experiment.config import InputFile
from knncore.io import read_table
from knncore.io.footer_detection import count_labeled_rows
from knncore.io.grid import Grid
from knncore.io.header_detection import (
    detect_header,
    find_header_candidate,
    has_words_over_numbers,
    sample_top_rows,
)
from knncore.io.options import ReadOptions
from knncore.io.orange import parse_basic_header
from knncore.serialization.schema import unflatten_state
from knncore.serialization.snapshot import PREFIXES, Snapshot

# Version 1 decoded each of these encodings with a Windows superset.
_CODECS = {"big5": "cp950", "gbk": "gb18030", "gb2312": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949"}


def migrate_read_options(snapshot: Snapshot) -> None:
    for slot in PREFIXES:
        options: ReadOptions = unflatten_state(snapshot.values).get(slot, {}).get("reading", {})
        if "encoding" in options:
            options["encoding"] = _CODECS.get(options["encoding"].lower(), options["encoding"])
        if slot in snapshot.files:
            options["syntax"] = "basic"
            # An unreadable file raises again, with its context, when the dataset is loaded.
            with suppress(InputError):
                options |= _get_row_options(snapshot.files[slot], options)
        snapshot.set_read_options(slot, options)


def _get_row_options(file: InputFile, stored: ReadOptions) -> ReadOptions:
    all_rows: ReadOptions = {
        "header": False,
        "footer_rows": 0,
        "keep_extras": True,
        # Version 1 filled no merged cells of an ods file, whose zip directory names its content.xml.
        "merged_cells": "none" if b"content.xml" in file.content else "single-column",
    }
    table = read_table(file.content, file.name, stored | all_rows)
    if "title_rows" not in table.reading:
        return {}  # ARFF.
    options = _count_skipped_rows(table.grid, stored.get("header"))
    options["title_rows"] += table.reading["title_rows"]  # The comment lines.
    if "merged_cells" in table.reading:
        options["merged_cells"] = all_rows["merged_cells"]
    return options


def _count_skipped_rows(grid: Grid, has_header: bool | None) -> ReadOptions:
    """Version 1 skipped a row of words below the header, and labeled summary rows, without further checks."""
    orange_row = int((grid.filled_counts[:-1] > 1).argmax()) if len(grid) > 1 else 0
    if has_header is not False and parse_basic_header(grid[orange_row:]):
        return {"title_rows": orange_row}
    rows = sample_top_rows(grid)
    row = find_header_candidate(grid, rows)
    if has_header is False or (has_header is None and detect_header(rows, row).row is None):
        return {"title_rows": 0, "footer_rows": count_labeled_rows(grid)}
    subheader_rows = int(has_words_over_numbers(rows, row + 1))
    footer_rows = count_labeled_rows(grid[row + 1 + subheader_rows :])
    return {"title_rows": row, "subheader_rows": subheader_rows, "footer_rows": footer_rows}
