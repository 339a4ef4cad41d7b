"""Header detection, from how a candidate row differs from the rows below it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise, repeat, zip_longest
from typing import NamedTuple

from knncore.io.grid import Grid
from knncore.io.number_format import (
    NumberFormat,
    find_shared_unit,
    is_date,
    is_missing,
    is_number,
    parse_number,
)

_MAX_PREAMBLE_ROWS = 40
_SAMPLE_ROWS = 100
_SAMPLE_COLUMNS = 100
_COMMON_NAMES = frozenset(
    {"label", "class", "target", "id", "name", "species", "类别", "類別", "标签", "標籤"}
)
_PLAIN_NUMBERS_PATTERN = re.compile(r"(?:-?+[0-9]{1,20}+\.?+[0-9]{0,20}+\n)++")
# What people and spreadsheets put in a numeric column in place of a number.
_PLACEHOLDER_PATTERN = (
    r"(?i)[-–—−－_.*/?x…]*|#[A-Z/0]+[!?]?|[<>≤≥~]?=? ?[-+]?[0-9][^/]*|n\.?/?[ad]\.?|none|nil|unknown|missing"
    r"|pending|refused|skipped|absent|not [a-z]+|tb[adc]|error|-?inf|[无無缺]|未知|缺失|[暂暫][无無]|不[详詳]"
)
_SURVEYMONKEY_SUBHEADINGS = {"Response", "Open-Ended Response"}


class HeaderDetection(NamedTuple):
    row: int | None
    """The index of the header row, if there is one. Earlier rows are a title."""
    is_confident: bool = True


class _Evidence(NamedTuple):
    """Counts of a candidate header's cells, by category."""

    words_over_numbers: int
    numbers_over_numbers: int
    recurring: int
    """Text that occurs again in its column."""
    novel: int
    """Text that does not, in a column whose values repeat."""
    common_names: int

    @property
    def score(self) -> float:
        positive_score = self.words_over_numbers + self.common_names + self.novel / 2
        return positive_score - 2 * self.numbers_over_numbers - self.recurring

    @property
    def has_only_words(self) -> bool:
        return self.words_over_numbers > 0 and not self.numbers_over_numbers and not self.recurring


def sample_top_rows(grid: Grid) -> list[list[str]]:
    """The `rows` argument of this module's functions: the stripped cells at the top left of `grid`."""
    return grid[: _MAX_PREAMBLE_ROWS + _SAMPLE_ROWS].get_rows(_SAMPLE_COLUMNS)


def find_header_candidate(grid: Grid, rows: list[list[str]]) -> int:
    """The index of the row that is the header if there is one: the first that is not a title."""
    filled_counts = grid.filled_counts[: len(rows)].tolist()
    typical_count = sorted(filled_counts)[len(filled_counts) * 3 // 4]
    row = next(row for row, count in enumerate(filled_counts) if 2 * count > typical_count)
    # Export details and group names precede the real header, and fill fewer cells.
    for candidate in range(row + 1, min(_MAX_PREAMBLE_ROWS, len(rows) - 1)):
        if filled_counts[candidate] > max(filled_counts[:candidate]):
            if _collect_evidence(rows, candidate).has_only_words and all(
                rows[candidate][1 : filled_counts[candidate]]
            ):
                row = candidate
            break
    # A header may leave most columns unnamed, as long as no better one follows.
    if (
        row
        and filled_counts[row - 1] > 1
        and _collect_evidence(rows, row).score <= 0
        and _collect_evidence(rows, row - 1).has_only_words
    ):
        row -= 1
    return row


def detect_header(rows: list[list[str]], row: int) -> HeaderDetection:
    """Decide whether the candidate `row` is a header or data."""
    evidence = _collect_evidence(rows, row)
    is_undecided = not any(evidence) and len(set(rows[row])) == len(rows[row])
    if evidence.score <= 0 and not (is_undecided and not any(map(is_number, rows[row]))):
        return HeaderDetection(None, is_confident=evidence.score < 0 or not any(evidence))
    return HeaderDetection(row, is_confident=bool(evidence.words_over_numbers) or evidence.score >= 1)


def find_survey_header(rows: list[list[str]]) -> tuple[int, int] | None:
    """The header's index and the number of subheader rows, in a Qualtrics or SurveyMonkey export."""
    for row, cells in enumerate(rows[1:5], 1):
        if any(cell.startswith('{"ImportId"') for cell in cells):
            return max(0, row - 2), min(row, 2)
        # Qualtrics without its row of import ids.
        if {"StartDate", "EndDate"} <= {*rows[row - 1]} and {"Start Date", "End Date"} <= {*cells}:
            return row - 1, 1
        if _is_surveymonkey_subheader(rows, row):
            return row - 1, 1
    return None


def _is_surveymonkey_subheader(rows: list[list[str]], row: int) -> bool:
    """It is empty under the respondent's details, and has "Response" or an option under each question."""
    headings, cells = rows[row - 1], rows[row]
    if cells[0] or not headings[0]:
        return False
    if headings[0].replace(" ", "") == "RespondentID" and not any(cells[:4]):
        return True
    return any(
        heading and cell in _SURVEYMONKEY_SUBHEADINGS and cell not in _get_values(rows[row + 1 :], column)
        for column, (heading, cell) in enumerate(zip(headings, cells, strict=False))
    )


def has_words_over_numbers(rows: list[list[str]], row: int) -> bool:
    """Whether `row` has no number, and has text in at least two columns that are otherwise numeric."""
    if row + 1 >= len(rows) or rows[row] == rows[row - 1] or any(map(is_number, rows[row])):
        return False
    evidence = _collect_evidence(rows, row)
    return evidence.has_only_words and evidence.words_over_numbers > 1


def is_units_row(rows: list[list[str]], row: int) -> bool:
    """Whether `row` is a second header row, such as one of units, rather than data with missing numbers."""
    if not has_words_over_numbers(rows, row):
        return False
    cells = {
        column: cell
        for column, cell in enumerate(rows[row])
        if not is_missing(cell) and not re.fullmatch(_PLACEHOLDER_PATTERN, cell)
    }
    words = [cell for column, cell in cells.items() if _is_numeric(_get_values(rows[row + 1 :], column))]
    if len(words) < 2 or len(words) == len(cells):
        return len(words) >= 2
    # Text in a text column suggests data, unless the words are unit symbols or phrases.
    plain_word_count = sum(word.isascii() and word.isalpha() and len(word) > 3 for word in words)
    return len(set(words)) > 1 and 2 * plain_word_count <= len(words)


def _get_values(rows: list[list[str]], column: int) -> list[str]:
    return [cells[column] for cells in rows if column < len(cells) and not is_missing(cells[column])]


def _are_plain_numbers(texts: Sequence[str]) -> bool:
    """A fast check for the most common kind of column."""
    joined = "\n".join(texts) + "\n"
    return joined.count("\n") == len(texts) and bool(_PLAIN_NUMBERS_PATTERN.fullmatch(joined))


def _is_numeric(values: list[str], number_format: NumberFormat | None = None) -> bool:
    """Whether most of `values` are numbers or dates."""
    number_format = number_format or NumberFormat(unit=find_shared_unit(values))
    counts = Counter(values)
    return 2 * sum(count for text, count in counts.items() if _is_number_or_date(text, number_format)) > len(
        values
    )


def _collect_evidence(rows: list[list[str]], row: int) -> _Evidence:
    header = rows[row]
    has_letters = any(map(str.isalpha, "".join(header)))
    body = [cells for cells in rows[row + 1 :] if not has_letters or cells != header]
    if body and all(len(cells) == len(header) + 1 and cells[-1] for cells in body):
        body = [cells[1:] for cells in body]  # R's row names have no heading.
    counts: Counter[str] = Counter()
    numbers = []
    has_fractions = False
    columns = chain(zip_longest(*body, fillvalue=""), repeat(()))
    for cell, texts in zip(header, columns, strict=False):
        if is_missing(cell):
            continue
        is_plain = _are_plain_numbers(texts)
        values = [*texts] if is_plain else [text for text in texts if not is_missing(text)]
        number_format = NumberFormat(unit="" if is_plain else find_shared_unit(values))
        is_numeric_column = is_plain or _is_numeric(values, number_format)
        if _is_number_or_date(cell, number_format):
            if is_numeric_column or not values:
                numbers.append(parse_number(cell))
                has_fractions |= not all(other.isdigit() for other in values)
                continue
        elif is_numeric_column and cell not in values:
            counts["words"] += 1
        if cell in values:
            counts["recurring"] += 1
        else:
            counts["common"] += cell.casefold() in _COMMON_NAMES
            counts["novel"] += 2 * len(set(values)) <= len(values) > 0 and not any(
                map(is_number, set(values))
            )
    if _are_column_labels(numbers, counts["common"] > 0, has_fractions) and not counts["recurring"]:
        counts["common"] += numbers[0] == 0 and len(numbers) == sum(map(bool, header))
        numbers = []
    return _Evidence(counts["words"], len(numbers), counts["recurring"], counts["novel"], counts["common"])


def _is_number_or_date(text: str, number_format: NumberFormat) -> bool:
    return math.isfinite(parse_number(text, number_format)) or is_date(text)


def _are_column_labels(numbers: list[float], has_common_name: bool, has_fractions: bool) -> bool:
    """Whether a row's numbers are column indices, as pandas writes them, or are years or wavelengths."""
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    if has_common_name:
        return bool(numbers) and all(step > 0 for step in steps)
    if steps != {1} or len(numbers) < 3:
        return False
    return len(numbers) >= 8 or 1900 <= numbers[0] < 2100 or (numbers[0] == 0 and has_fractions)
