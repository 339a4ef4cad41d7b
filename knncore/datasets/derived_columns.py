"""Columns that are derived from the target: those that an export added, and its one-hot siblings."""

import re
from collections.abc import Iterable

import numpy as np

from knncore.datasets.categories import BOOLEAN_VALUES
from knncore.datasets.column_inference import ColumnInference
from knncore.io import Table
from knncore.io.cells import sample_rows
from knncore.io.number_format import parse_number
from knncore.utils.arrays import BoolArray, IntArray

# The writer appends a number to a heading that is already taken.
_PREDICTION_HEADING = re.compile(r"prediction( \d+)?")
_ADDED_HEADING = re.compile(r"(vote share|flags|spread|fold)( \d+)?|share: .*", re.DOTALL)
_EXPORT_SAMPLE_SIZE = 200
_MIN_PARTITION_ROWS = 10
_MAX_SCATTERED_INDICATORS = 200
_MIN_EXPECTED_OVERLAP = 4
_INDICATOR_VALUES = {**BOOLEAN_VALUES, "yes": 1, "no": 0, "y": 1, "n": 0, "是": 1, "否": 0, "1": 1, "0": 0}


def find_exported_indices(table: Table) -> list[int]:
    """The indices of the columns that exports added, beginning with the first `prediction`."""
    headings, indices = [heading.strip() for heading in table.headings], []
    for index, heading in enumerate(headings):
        if _PREDICTION_HEADING.fullmatch(heading):
            start, stop = index, index + 1
            while stop < len(headings) and _ADDED_HEADING.fullmatch(headings[stop]):
                stop += 1
            while (
                start
                and headings[start - 1].startswith("fold")
                and _ADDED_HEADING.fullmatch(headings[start - 1])
            ):
                start -= 1
            # Other programs also write a prediction and a fold, and those are no features either.
            if stop - start > 1:
                indices += [index, *(other for other in range(start, stop) if other != index)]
    return indices


def find_predicted_column(
    prediction: ColumnInference, columns: list[ColumnInference]
) -> ColumnInference | None:
    """The target of the export that added `prediction`, if `columns` includes it.

    It is missing in just the predicted rows, or else it agrees with the predictions best.
    """
    is_predicted = prediction.present_mask
    for column in reversed(columns):
        if 0 < column.count == len(is_predicted) - prediction.count and not (
            (column.present_mask & is_predicted).any()
        ):
            return column
    rows = np.flatnonzero(is_predicted)[sample_rows(prediction.count, _EXPORT_SAMPLE_SIZE)]
    predicted = [text.strip().casefold() for text in prediction.stats.get_texts(rows)]
    is_numeric = prediction.kind == "number" and not prediction.has_few_values

    def compute_agreement(column: ColumnInference) -> float:
        """At most 1. It is R² for numbers, and else the accuracy."""
        if is_numeric:
            if column.kind != "number":
                return 0
            actual = column.stats.numbers.values[rows].astype(np.float64)
            errors = (actual - prediction.stats.numbers.values[rows])[np.isfinite(actual)]
            variance = np.var(actual[np.isfinite(actual)]) if len(errors) else 0
            return float(1.5 - np.mean(errors**2) / variance) if variance else 0
        texts = [text.strip().casefold() for text in column.stats.get_texts(rows)]
        return (
            sum(map(_are_equal_cells, texts, predicted, strict=True)) / len(rows)
            if column.has_few_values
            else 0
        )

    scores = [compute_agreement(column) for column in columns]
    best = max(scores, default=0)
    return columns[len(scores) - 1 - scores[::-1].index(best)] if best > 0 else None


def _are_equal_cells(left: str, right: str) -> bool:
    return left == right or (left[:1].isdigit() and parse_number(left) == parse_number(right) != np.inf)


def find_one_hot_siblings(target: ColumnInference, columns: list[ColumnInference]) -> list[ColumnInference]:
    """The other indicator columns of the variable that `target` is one indicator of."""
    is_on = _get_indicator(target)
    if is_on is None or target.count < _MIN_PARTITION_ROWS:
        return []
    is_labeled = target.present_mask
    is_on = is_on[is_labeled]

    def select_exclusive(
        others: Iterable[ColumnInference], is_run: bool
    ) -> list[tuple[ColumnInference, BoolArray]]:
        """The indicators that are never on with the target. A run ends at the first other column."""
        selected = []
        for column in others:
            indicator = _get_indicator(column)
            if indicator is not None and not (indicator[is_labeled] & is_on).any():
                selected.append((column, indicator[is_labeled]))
            elif is_run:
                break
        return selected

    def count_active(selected: list[tuple[ColumnInference, BoolArray]]) -> IntArray:
        return np.asarray(np.sum([is_on, *(indicator for _, indicator in selected)], axis=0))

    position = columns.index(target)
    before = select_exclusive(reversed(columns[:position]), is_run=True)
    after = select_exclusive(columns[position + 1 :], is_run=True)
    binary = [column for column in columns if column is not target and column.distinct_count == 2]
    named = select_exclusive((column for column in binary if _share_prefix(column, target)), is_run=False)
    scattered = select_exclusive(binary[:_MAX_SCATTERED_INDICATORS], is_run=False)
    for selected in (named, before + after, before, after, scattered):
        if selected and (count_active(selected) == 1).all():
            return [column for column, _ in selected]
    # An encoding that omits one category leaves rows with no indicator on. Rare columns do so by chance.
    active_counts = count_active(named)
    expected_overlap = is_on.mean() * (active_counts.sum() - is_on.sum())
    is_exclusive = active_counts.max() == 1 and expected_overlap >= _MIN_EXPECTED_OVERLAP
    return [column for column, _ in named] if is_exclusive else []


def _share_prefix(left: ColumnInference, right: ColumnInference) -> bool:
    """Whether the names begin with the same word, or with the same two Chinese characters."""
    if not left.name[:2].isascii():
        return left.name[:2] == right.name[:2]
    return " " in left.name and left.name.partition(" ")[:2] == right.name.partition(" ")[:2]


def _get_indicator(column: ColumnInference) -> BoolArray | None:
    """Where the column is 1, true or yes. None unless its other cells are 0, false, no or missing."""
    if column.distinct_count != 2:
        return None
    if column.kind == "number":
        numbers = column.stats.numbers
        return numbers.values == 1 if (numbers.minimum, numbers.maximum) == (0, 1) else None
    texts = column.stats.texts
    if {_INDICATOR_VALUES.get(text.casefold()) for text, _ in texts.value_counts} != {0, 1}:
        return None
    return np.array([_INDICATOR_VALUES.get(text.strip().casefold()) == 1 for text in texts.unique])[
        texts.inverse
    ]
