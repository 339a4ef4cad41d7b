"""Which cells of a column are missing, and the inference of markers that depend on the data."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.io.number_format import MISSING_MARKERS, PLAIN_NUMBER

SPREADSHEET_ERRORS = frozenset(
    ["#DIV/0!", "#NULL!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!", "#ERROR!"]
)
PLACEHOLDERS = frozenset([".", "..", "-", "--", "–", "—", "−", "－", "/"])
DEFAULT_MARKERS = MISSING_MARKERS | SPREADSHEET_ERRORS | PLACEHOLDERS

# Not 8 or 9, which are ordinary values more often than codes.
_CODES = frozenset(
    [-1, -7, -8, -9, 99.9, -99.9, 999.9, -999.9, 9999.9, -9999.9, 99.99, -99.99, -999.25]
    + [sign * (10**digits - 1) for digits in range(2, 10) for sign in (1, -1)]
    + [
        sign * code
        for code in (77, 88, 97, 98, 777, 888, 997, 998, 7777, 8888, 9997, 9998)
        for sign in (1, -1)
    ]
)
_MIN_CODE_DISTANCE = 3
"""In multiples of the range of the other values."""
_REGION_CODES = frozenset(["APAC", "EMEA", "LATAM"])
_ANSWER_CODES = frozenset(["NO", "YES", "OK"])
_MIN_VALUES_AFTER_GAP = 6
_MAX_ZERO_SHARE = 0.6


@dataclass(frozen=True)
class MissingMarkers:
    texts: frozenset[str] = DEFAULT_MARKERS
    """Stripped texts. One that is a number also matches the other spellings of that number."""
    empty_as_zero: bool = False

    @cached_property
    def numbers(self) -> frozenset[float]:
        return _parse_markers(self.texts)

    def resolve_cell(self, text: str) -> str | None:
        """The stripped text to encode, or None if the cell is missing."""
        text = text.strip()
        if not text:
            return "0" if self.empty_as_zero else None
        is_code = self.numbers and PLAIN_NUMBER.fullmatch(text) and float(text) in self.numbers
        return None if is_code or text in self.texts else text

    def resolve_cells(self, texts: Sequence[str]) -> list[str | None]:
        """`resolve_cell` for each text."""
        if self.numbers or self.empty_as_zero:
            return list(map(self.resolve_cell, texts))
        return [None if text in self.texts else text or None for text in map(str.strip, texts)]

    def update(self, missing: Iterable[str] = (), not_missing: Iterable[str] = ()) -> MissingMarkers:
        """A copy with the markers `missing` added and `not_missing` removed."""
        removed = {text.strip() for text in not_missing} - {""}
        removed_numbers = _parse_markers(removed)
        texts = (self.texts | {text.strip() for text in missing}) - removed
        return replace(self, texts=frozenset(t for t in texts if not _parse_markers([t]) & removed_numbers))


def _parse_markers(texts: Iterable[str]) -> frozenset[float]:
    return frozenset(float(text) for text in texts if PLAIN_NUMBER.fullmatch(text))


def find_missing_codes(values: NDArray[np.floating[Any]], minimum: float, maximum: float) -> list[str]:
    """Conventional codes such as 999 that repeat, in under half the rows, far from all other `values`."""
    if minimum not in _CODES and maximum not in _CODES:
        return []
    present = values[~np.isnan(values)].astype(np.float64)
    sorted_codes = np.array(sorted(_CODES))
    is_code = sorted_codes.take(np.searchsorted(sorted_codes, present), mode="clip") == present
    counts = np.bincount(np.searchsorted(sorted_codes, present[is_code]), minlength=len(sorted_codes))
    codes = {code: count for code, count in zip(sorted_codes.tolist(), counts.tolist(), strict=True) if count}
    others = present[~is_code]
    if not len(others):
        return []
    low, high = float(others.min()), float(others.max())
    if low == high:
        return []
    # A code near the other values is one of them, and widens their range.
    while near := [
        code for code in codes if max(low - code, code - high) <= _MIN_CODE_DISTANCE * (high - low)
    ]:
        low, high = min(low, *near), max(high, *near)
        codes = {code: count for code, count in codes.items() if code not in near}
    if max(codes.values(), default=0) < 2 or 2 * sum(codes.values()) >= len(values):
        return []
    return [f"{code:.12g}" for code in codes]


def find_literal_markers(texts: Sequence[str], markers: MissingMarkers) -> list[str]:
    """The markers among a category column's distinct `texts` that are categories instead."""
    candidates = (PLACEHOLDERS | {"NA"}).intersection(map(str.strip, texts))
    if not candidates:
        return []
    others = set(map(str.strip, texts)) - markers.texts
    literal = []
    # "-" beside "+", or as the only alternative to one other value.
    if len(others) < 2 or any(not re.search(r"\w", text) for text in others):
        literal += sorted(candidates & PLACEHOLDERS)
    if "NA" in candidates and len(others) >= 2 and _are_upper_case_codes(others):
        literal.append("NA")
    return literal


def _are_upper_case_codes(texts: set[str]) -> bool:
    if not all(re.fullmatch("[A-Z]{2,5}", text) for text in texts) or len(texts & _ANSWER_CODES) > 1:
        return False
    return bool(texts & _REGION_CODES) or 2 * sum(len(text) == 2 for text in texts) >= len(texts)


def count_isolated_zeros(values: NDArray[np.floating[Any]]) -> int:
    """The number of zeros in non-negative `values`, if a gap separates them from the rest. Otherwise 0.

    There is a gap if an equally wide interval above the smallest positive value holds several values.
    """
    zero_count, positive = np.count_nonzero(values == 0), values[values > 0]
    if zero_count < 2 or zero_count > _MAX_ZERO_SHARE * (zero_count + len(positive)):
        return 0
    after_gap = np.sort(positive[positive / 2 <= positive.min()])
    return int(zero_count) if np.count_nonzero(np.diff(after_gap)) + 1 >= _MIN_VALUES_AFTER_GAP else 0
