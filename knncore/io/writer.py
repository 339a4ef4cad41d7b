"""A table, with columns appended, to a CSV or xlsx file in which text stays text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Literal

from knncore.io.number_format import is_number
from knncore.io.table import Table
from knncore.messages import Message, message
from knncore.progress import track_blocks

ExtraColumns = Mapping[str, Sequence[str | float | None]]
"""Columns to append, by heading, with one value for each of the table's rows."""

_BLOCK_CELLS = 20_000
# Signs alone are no formula, and "-" must still be a missing value when the file is opened again.
_FORMULA_PATTERN = re.compile(r"(?![\s+-]*$)\s*[=+\-@]")


def write_table(
    table: Table, extra: ExtraColumns, file_type: Literal["csv", "xlsx"]
) -> tuple[bytes, list[Message]]:
    """Every row and column in order, then the extra columns, always under a header."""
    headings = list(table.headings if table.header else table.names)
    for heading in extra:
        used_names = {other.strip().casefold() for other in headings}
        numbered = (f"{heading} {number}" for number in range(2, len(used_names) + 3))
        headings.append(next(name for name in (heading, *numbered) if name.casefold() not in used_names))
    block_rows = max(100, _BLOCK_CELLS // len(table.names))
    if file_type == "csv":
        return _write_csv(table, headings, list(extra.values()), block_rows)
    from knncore.io.xlsx_writer import write_xlsx

    return write_xlsx(table, headings, list(extra.values()), block_rows)


def _write_csv(
    table: Table, headings: list[str], extra: list[Sequence[str | float | None]], block_rows: int
) -> tuple[bytes, list[Message]]:
    escaped_count = 0

    def escape_formulas(values: Sequence[str | float | None]) -> list[str | float | None]:
        nonlocal escaped_count
        escaped = list(values)
        for index, value in enumerate(values):
            if isinstance(value, str) and _FORMULA_PATTERN.match(value) and not is_number(value):
                escaped[index] = f"'{value}"
                escaped_count += 1
        return escaped

    # Without the byte-order mark, Excel decodes UTF-8 with the system's code page.
    file = io.TextIOWrapper(io.BytesIO(), encoding="utf-8-sig", newline="")
    writer = csv.writer(file)
    writer.writerow(escape_formulas(headings))
    for rows in track_blocks(table.n_rows, block_rows):
        columns = [table.get_texts(column, rows) for column in range(len(table.names))]
        escaped_columns = map(escape_formulas, [*columns, *(values[rows] for values in extra)])
        writer.writerows(zip(*escaped_columns, strict=True))
    notes = [message("tables.formulas_guarded", count=escaped_count)] if escaped_count else []
    return file.detach().getvalue(), notes
