"""Detection of each column's number format: its decimal mark and its unit."""

from collections import Counter

import numpy as np

from knncore.io.cells import BLOCK, sample_rows
from knncore.io.grid import CellType, Grid
from knncore.io.number_format import Decimal, NumberFormat, count_decimal_marks, find_shared_unit
from knncore.io.number_parser import parse_plain_cells
from knncore.io.options import ReadOptions
from knncore.messages import Message, message
from knncore.utils.arrays import iter_slices
from knncore.utils.truncation import truncate_list

_SAMPLE_CELLS = 20_000


def detect_number_formats(
    body: Grid, names: list[str], options: ReadOptions
) -> tuple[list[NumberFormat], Decimal, list[Message]]:
    """Each column's format, the table's default mark, and notes on ambiguous numbers.

    A column's mark is decided by its own numbers, else by the other columns', else by the separator.
    """
    sample = body[sample_rows(len(body), min(500, max(20, _SAMPLE_CELLS // len(names))))]
    chosen = options.get("decimal")
    columns = _get_non_plain_columns(sample, len(names))
    if chosen == "," or options.get("separator") == ";" or any("," in "".join(t) for t in columns.values()):
        # A comma may be a decimal mark, so plain numbers are evidence too.
        columns = {index: sample.get_column(index).get_texts() for index in range(len(names))}
    evidence = {index: count_decimal_marks(dict.fromkeys(texts)) for index, texts in columns.items()}
    table_votes = sum((votes for votes, _ in evidence.values()), Counter[str]())
    has_commas = any("," in text for _, ambiguous in evidence.values() for text in ambiguous)
    default = chosen or _get_majority(
        table_votes, "," if has_commas and options.get("separator") == ";" else "."
    )
    number_formats = [NumberFormat(default, is_chosen=bool(chosen))] * len(names)
    ambiguous_columns = []
    for index, (votes, ambiguous) in evidence.items():
        decimal, texts = chosen or _get_majority(votes, default), columns[index]
        types = sample.get_column_types(index) or []
        if any(kind == CellType.NUMBER and "." in text for kind, text in zip(types, texts, strict=False)):
            decimal = "."  # A workbook's numeric cells always use a point.
        elif ambiguous and not chosen and not votes and _needs_note(ambiguous, table_votes, options):
            ambiguous_columns.append((names[index], ambiguous[0]))
        number_formats[index] = NumberFormat(decimal, find_shared_unit(texts), bool(chosen))
    if not ambiguous_columns:
        return number_formats, default, []
    code = "tables.point_assumed" if default == "." else "tables.comma_assumed"
    listed_names = truncate_list([name for name, _ in ambiguous_columns])
    return number_formats, default, [message(code, columns=listed_names, example=ambiguous_columns[0][1])]


def _get_non_plain_columns(sample: Grid, n_columns: int) -> dict[int, list[str]]:
    """The texts of each column that has a cell other than a plain number or an empty one."""
    columns = {}
    for block in iter_slices(n_columns, BLOCK // max(1, len(sample))):
        cells = sample.get_column_block(block.start, block.stop)
        is_plain = parse_plain_cells(cells, ".")[1] | (cells.lengths == 0)
        are_plain = is_plain.reshape(block.stop - block.start, len(sample)).all(axis=1)
        for index in (np.flatnonzero(~are_plain) + block.start).tolist():
            columns[index] = sample.get_column(index).get_texts()
    return columns


def _get_majority(votes: Counter[str], default: Decimal) -> Decimal:
    return default if votes["."] == votes[","] else "." if votes["."] > votes[","] else ","


def _needs_note(ambiguous: list[str], table_votes: Counter[str], options: ReadOptions) -> bool:
    """1.234 needs a note only if the file may use decimal commas; 1,234 unless the other columns agree."""
    if any("," in text for text in ambiguous):
        return bool(table_votes["."]) == bool(table_votes[","])
    return bool(table_votes[","]) or (not table_votes["."] and options.get("separator") == ";")
