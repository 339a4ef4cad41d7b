"""Detection of summary rows (totals and averages) below the data."""

import re

import numpy as np

from knncore.io.grid import Grid
from knncore.io.number_format import NumberFormat, find_shared_unit, is_missing, is_number
from knncore.io.number_parser import parse_cells

_SUM_LABELS = {"total", "totals", "grand total", "sum", "合计", "总计", "合計", "總計"}
_MEAN_LABELS = {"average", "平均", "平均值"}
_SAMPLE_ROWS = 1000
_SAMPLE_COLUMNS = 20


def count_summary_rows(body: Grid) -> int:
    """The number of last rows that have a summary label and numbers that agree with the rows above."""
    for count in range(count_labeled_rows(body), 0, -1):
        if all(
            _is_summary(body[:-count], body[row : row + 1]) for row in range(len(body) - count, len(body))
        ):
            return count
    return 0


def count_labeled_rows(body: Grid) -> int:
    """The number of last rows whose only text is a summary label that no other row has."""
    count = 0
    while len(body) > 2 and (label := _find_label(body.get_row(-1))):
        column, text = label
        if body[-_SAMPLE_ROWS:].get_column(column).get_texts().count(text) > 1:
            break
        body, count = body[:-1], count + 1
    return count


def _normalize_label(text: str) -> str:
    return text.strip().rstrip(":：").casefold()


def _find_label(cells: list[str]) -> tuple[int, str] | None:
    """The column and text of the row's summary label, if all other cells are numbers or missing."""
    labels = [item for item in enumerate(cells) if _normalize_label(item[1]) in _SUM_LABELS | _MEAN_LABELS]
    if not labels or sum(not is_missing(text) and not is_number(text) for text in cells) > 1:
        return None
    return labels[0]


def _is_summary(data: Grid, candidate: Grid) -> bool:
    """`candidate` is one row for which `_find_label` succeeds."""
    cells = candidate.get_row(0)
    label_column, label = _find_label(cells) or (0, "")
    is_sum = _normalize_label(label) in _SUM_LABELS
    values = [
        text.strip()
        for text in data[-_SAMPLE_ROWS:].get_column(label_column).get_texts()
        if not is_missing(text)
    ]
    is_category = 2 * len(set(values)) <= len(values) or len(values) < 10
    if not values or (len(set(values)) > 1 and all(map(is_number, values)) and is_sum):
        return True  # The label cannot be a value of its column.
    columns = [column for column, text in enumerate(cells) if is_number(text)][:_SAMPLE_COLUMNS]
    if columns and all(_is_aggregate(data, candidate, column, is_sum=False) for column in columns):
        return True
    if is_category and not is_sum:
        return False  # A data row is often near the mean in some of its columns.
    return 2 * sum(_is_aggregate(data, candidate, column, is_sum) for column in columns) >= len(columns)


def _is_aggregate(data: Grid, candidate: Grid, column: int, is_sum: bool) -> bool:
    """Whether the candidate's cell is the column's mean, or with `is_sum` its sum, up to rounding."""
    cell = candidate.get_column(column)
    unit = find_shared_unit(data[-_SAMPLE_ROWS:].get_column(column).get_texts())
    fraction = re.search(r"[.,]([0-9]+)\D*$", cell.get_texts()[0])
    rounding = 0.5 * 10.0 ** -min(len(fraction[1]) if fraction else 0, 300)
    for decimal in (".", ","):
        number_format = NumberFormat(decimal=decimal, unit=unit)
        numbers = parse_cells(data.get_column(column), number_format)
        numbers = numbers[np.isfinite(numbers)]
        [value] = parse_cells(cell, number_format).tolist()
        if not len(numbers):
            continue
        expected = float((numbers / len(numbers)).sum()) * (len(numbers) if is_sum else 1)
        if abs(value - expected) <= rounding + 1e-9 * abs(expected):
            return True
        # The sum of a longer table, from which rows were deleted or whose values were rounded.
        if is_sum and value > 2 * float(numbers.max()) > 0:
            return True
    return False
