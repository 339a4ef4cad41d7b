"""One encoder per column type. It holds the training file's conventions and converts cells to values.

The same object encodes the training column, a second file's column, a typed case and an edit. Each cell
is encoded on its own, so a value never depends on the other rows of a second file.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, override

import numpy as np
from numpy.typing import NDArray

from knncore.datasets.categories import BOOLEAN_VALUES, CategoryKey, SpellingRules
from knncore.datasets.missing_values import DEFAULT_MARKERS, MissingMarkers
from knncore.datasets.quantities import (
    ONE,
    Quantity,
    convert_unit,
    is_known_unit,
    normalize_unit,
    parse_quantity,
)
from knncore.datasets.units import ColumnUnit
from knncore.io.cells import BLOCK, Cells
from knncore.io.number_format import INVALID, Decimal, NumberFormat, parse_number
from knncore.io.number_parser import parse_plain_cells
from knncore.io.options import ColumnOverride, Rescaling
from knncore.progress import track_blocks
from knncore.utils.arrays import BoolArray, FloatArray

MISSING_CODE = -1
"""The category code of a missing cell. In `X` it becomes NaN."""

_UNAMBIGUOUS_MULTIPLIERS = frozenset(["k", "K", "M", "千", "万", "萬", "亿", "億", "mn", "bn", "million"])


class UnitConflictError(ValueError):
    """A second file states the unit `args[0]`, which can't be converted to the training unit `args[1]`."""


class EncodedNumbers(NamedTuple):
    values: FloatArray
    """NaN for missing cells and INVALID for cells that can't be encoded."""
    marker_counts: dict[str, int]
    """The number of cells that each non-empty marker made missing."""
    converted_count: int
    """The number of cells that needed more than parsing a number: a unit, a limit or a duration."""
    converted_examples: dict[str, float]


@dataclass(frozen=True, kw_only=True)
class Encoder:
    markers: MissingMarkers = field(default_factory=MissingMarkers)

    def encode_text(self, text: str) -> float:
        """The value of typed text: NaN if it is missing, INVALID if it can't be encoded."""
        raise NotImplementedError

    def format_value(self, value: float) -> str:
        """Text that `encode_text` converts back to `value`. NaN gives ""."""
        raise NotImplementedError

    def to_override(self) -> ColumnOverride:
        """The override that reproduces this encoder's conventions without inference."""
        result: ColumnOverride = {"infer_missing": False}
        if added := sorted(self.markers.texts - DEFAULT_MARKERS):
            result["missing"] = added
        if removed := sorted(DEFAULT_MARKERS - self.markers.texts - {""}):
            result["not_missing"] = removed
        if self.markers.empty_as_zero:
            result["empty_as_zero"] = True
        return result


@dataclass(frozen=True, kw_only=True)
class NumericEncoder(Encoder):
    """The base of the encoders whose values are compared by their difference."""

    def encode_cells(self, cells: Cells) -> EncodedNumbers:
        values = np.empty(len(cells))
        marker_counts: Counter[str] = Counter()
        converted_count, examples = 0, dict[str, float]()
        for block in track_blocks(len(cells), BLOCK):
            values[block], is_encoded = self._encode_plain_cells(cells[block])
            rows = np.flatnonzero(~is_encoded) + block.start
            if not len(rows):
                continue
            texts, inverse = cells[rows].factorize()
            unique_values = []
            for text, count in zip(map(str.strip, texts), np.bincount(inverse).tolist(), strict=True):
                value, is_converted = self._encode_cell(text)
                unique_values.append(value)
                if is_converted:
                    converted_count += count
                    if len(examples) < 3:
                        examples[text] = value
                elif text and math.isnan(value):
                    marker_counts[text] += count
            values[rows] = np.array(unique_values)[inverse]
        return EncodedNumbers(values, marker_counts, converted_count, examples)

    @override
    def encode_text(self, text: str) -> float:
        value = self._encode_cell(text)[0]
        # A point that is dragged in the plot has a numeric position.
        return parse_number(text) if value == INVALID else value

    def _encode_cell(self, text: str) -> tuple[float, bool]:
        """The value, and whether it was converted."""
        resolved = self.markers.resolve_cell(text)
        return (math.nan, False) if resolved is None else self._parse_cell(resolved)

    def _parse_cell(self, text: str) -> tuple[float, bool]:
        """`_encode_cell` for stripped text that is not a marker."""
        raise NotImplementedError

    def _encode_plain_cells(self, cells: Cells) -> tuple[FloatArray, BoolArray]:
        """The vectorized path: values, and a mask of the cells that need no `_encode_cell`."""
        return np.zeros(len(cells)), np.zeros(len(cells), dtype=np.bool_)


class SecondFileFormat(NamedTuple):
    number_format: NumberFormat
    """As detected in the second file."""
    decimal: Decimal
    """The mark that is a decimal mark wherever it can be. It must not depend on the file's rows."""
    low: float
    high: float
    """The training range, which decides between two readings of an ambiguous cell."""

    def choose_nearest(self, *values: float) -> float:
        """The first of the `values` that are nearest to the training range."""
        return min(values, key=lambda value: max(self.low - value, value - self.high, 0))

    def list_marks(self, text: str, training_mark: Decimal) -> list[Decimal]:
        """The decimal marks with which to parse `text`, the preferred one first."""
        other_mark: Decimal = "," if self.decimal == "." else "."
        if other_mark not in text or self.number_format.is_chosen:
            return [self.decimal]
        return [other_mark, self.decimal] if training_mark == other_mark else [self.decimal, other_mark]


@dataclass(frozen=True, kw_only=True)
class NumberEncoder(NumericEncoder):
    number_format: NumberFormat = field(default_factory=NumberFormat)
    unit: ColumnUnit = field(default_factory=ColumnUnit)
    plain_numbers: bool = False
    """Whether limits, durations and units other than `number_format.unit` are invalid."""
    second_file: SecondFileFormat | None = None

    @override
    def encode_text(self, text: str) -> float:
        # The case form shows numbers with a decimal point, whichever mark the file uses.
        number_format = self.number_format if "," in text else self.number_format._replace(decimal=".")
        return replace(self, number_format=number_format)._encode_cell(text)[0]

    @override
    def format_value(self, value: float) -> str:
        return "" if math.isnan(value) else f"{value:.12g}"

    @override
    def to_override(self) -> ColumnOverride:
        result = super().to_override()
        if self.plain_numbers:
            result["plain_numbers"] = True
        elif self.unit.symbol:
            result["unit"] = self.unit.symbol
        if self.unit.fractions is not None:
            result["fractions"] = self.unit.fractions
        return result

    @override
    def _encode_plain_cells(self, cells: Cells) -> tuple[FloatArray, BoolArray]:
        second = self.second_file
        decimal = (second.number_format if second else self.number_format).decimal
        values, is_encoded = parse_plain_cells(cells, decimal)
        for code in self.markers.numbers:
            is_encoded &= values != code
        if second and decimal != second.decimal:
            # 1.250 and 1,250 have two readings, so the mark detected from other rows must not decide.
            buffer, ends = np.frombuffer(cells.buffer, np.uint8), cells.starts + cells.lengths
            is_ambiguous = (buffer.take(ends - 4) == ord(decimal)) & (cells.lengths <= len(" -100.250"))
            is_encoded &= ~is_ambiguous & (buffer.take(ends - 1) != ord(" "))
        if second and self._has_multiplier:
            is_encoded &= (values >= second.low) & (values <= second.high) & (not self.unit.fractions)
        return values, is_encoded

    @override
    def _encode_cell(self, text: str) -> tuple[float, bool]:
        if match := self._native_pattern.fullmatch(text):
            value = float(match[1].replace(",", ""))
            if value not in self.markers.numbers and text not in self.markers.texts:
                return value, False
        return super()._encode_cell(text)

    @cached_property
    def _native_pattern(self) -> re.Pattern[str]:
        """A fast path for text such as "$1,250" or "4.2 kg" in the column's own currency and unit."""
        second, (symbol, currency, _) = self.second_file, self.unit
        if (second.decimal if second else self.number_format.decimal) != "." or self.plain_numbers:
            return re.compile("(?!)")
        spellings = {symbol, self.number_format.unit} - {"", ONE}
        units = "|".join(re.escape(unit) for unit in spellings if normalize_unit(unit) == symbol)
        suffix = f"(?: ?(?:{units}))" + ("" if second and self._has_multiplier else "?") if units else ""
        grouped = "" if second else r"[1-9][0-9]{0,2}(?:,[0-9]{3}){1,6}|"
        return re.compile(
            rf"(?:{re.escape(currency)})?(-?(?:{grouped}[0-9]{{1,20}})(?:\.[0-9]{{1,20}})?){suffix}"
        )

    @property
    def _has_multiplier(self) -> bool:
        return self.unit.symbol == "%" or self.unit.symbol in _UNAMBIGUOUS_MULTIPLIERS

    @override
    def _parse_cell(self, text: str) -> tuple[float, bool]:
        second = self.second_file
        if self.plain_numbers:
            value = self._parse_plain_number(text)
            value = INVALID if math.isnan(value) else value
            if second and self.unit.fractions and (self.unit.symbol == "%") != bool(re.search("[%％]", text)):
                return value * 100 if self.unit.symbol == "%" else value / 100, value != INVALID
            return value, False
        if text.casefold() in BOOLEAN_VALUES:
            return BOOLEAN_VALUES[text.casefold()], True
        quantity = self._parse_quantity(text)
        if quantity is None or not math.isfinite(value := self._convert_quantity(quantity)):
            return INVALID, False
        if value in self.markers.numbers and not quantity.is_limit:
            return math.nan, False
        is_own_unit = quantity.unit in ("", self.unit.symbol, second and "%") and not re.search(":|^P", text)
        return value, quantity.is_limit or value != quantity.value or not is_own_unit

    def _parse_plain_number(self, text: str) -> float:
        if not (second := self.second_file):
            return parse_number(text, self.number_format)
        marks = second.list_marks(text, self.number_format.decimal)
        return second.choose_nearest(
            *(parse_number(text, NumberFormat(mark, self.number_format.unit)) for mark in marks)
        )

    def _parse_quantity(self, text: str) -> Quantity | None:
        if not (second := self.second_file):
            return parse_quantity(text, self.number_format.decimal)
        marks = second.list_marks(text, self.number_format.decimal)
        quantities = [quantity for mark in marks if (quantity := parse_quantity(text, mark))]
        if len(quantities) < 2:
            return next(iter(quantities), None)
        values = list(map(self._convert_quantity, quantities))
        return quantities[values.index(second.choose_nearest(*values))]

    def _convert_quantity(self, quantity: Quantity) -> float:
        """The value in the column's unit. INVALID, or UnitConflictError for a second file, if it has none."""
        (value, source, currency, _), target, second = quantity, self.unit.symbol, self.second_file
        if second and currency and self.unit.currency not in ("", currency):
            raise UnitConflictError(currency, self.unit.currency)
        if not source:
            return self._convert_bare_number(value) if second and self._has_multiplier else value
        if source == "%" and target in ("", ONE) and not (target and self.unit.fractions is None):
            fraction = convert_unit(value, "%", ONE) or 0.0
            if self.unit.fractions is None and second:
                return second.choose_nearest(value, fraction)
            return fraction if self.unit.fractions else value
        if not target and source in _UNAMBIGUOUS_MULTIPLIERS:
            target = ONE
        if not target:
            is_unit = (is_known_unit(source) and source != "B") or (
                second and source.replace("/", "").isalpha()
            )
            return value if is_unit else INVALID
        converted = convert_unit(value, source, target)
        is_word = target != ONE and " " not in source and any(map(str.isalpha, source))
        if converted is None and second and (is_known_unit(source) or is_word):
            raise UnitConflictError(source, target)
        return INVALID if converted is None else converted

    def _convert_bare_number(self, value: float) -> float:
        """Where training has 62% or 850K, a second file may have 62 or 0.62, and 850 or 850000."""
        assert self.second_file is not None
        converted = convert_unit(value, ONE, self.unit.symbol) or 0.0
        if self.unit.symbol == "%":
            if self.unit.fractions is not None:
                return converted if self.unit.fractions else value
            if abs(converted) > max(100, self.second_file.high):
                return value
        return self.second_file.choose_nearest(value, converted)


@dataclass(frozen=True, kw_only=True)
class RescalingEncoder(NumberEncoder):
    """Converts a whole column between fractions and percentages."""

    rescaling: Rescaling

    @override
    def encode_cells(self, cells: Cells) -> EncodedNumbers:
        encoded = super().encode_cells(cells)
        values = encoded.values * 100 if self.rescaling == "times-100" else encoded.values / 100
        return encoded._replace(values=values)


@dataclass(frozen=True, kw_only=True)
class DateEncoder(NumericEncoder):
    """Encodes dates as days since 1970-01-01."""

    day_first: bool | None = None
    """If None, the day is first only in dates with dots."""
    is_compact: bool = False
    """Whether the dates are written as yyyymmdd, and so are plain numbers too."""

    @override
    def format_value(self, value: float) -> str:
        from knncore.datasets.dates import format_date

        try:
            return "" if math.isnan(value) else format_date(value)
        except OverflowError:
            return f"{value:.12g}"

    @override
    def to_override(self) -> ColumnOverride:
        return super().to_override() | ({} if self.day_first is None else {"day_first": self.day_first})

    @override
    def _parse_cell(self, text: str) -> tuple[float, bool]:
        from knncore.datasets.dates import parse_date

        days = parse_date(text, self.day_first)
        return INVALID if days is None else days, False


@dataclass(frozen=True, kw_only=True)
class CategoryEncoder(Encoder):
    categories: tuple[str, ...] = ()
    """The canonical spelling of each category, indexed by code."""
    spelling_rules: SpellingRules = field(default_factory=SpellingRules)

    @cached_property
    def _codes_by_key(self) -> dict[CategoryKey, int]:
        return {self.spelling_rules.get_key(text): code for code, text in enumerate(self.categories)}

    def encode_texts(self, texts: Sequence[str]) -> tuple[NDArray[np.int32], list[str]]:
        """The code of each text, and the unseen categories, whose codes follow those of `categories`."""
        codes = np.full(len(texts), MISSING_CODE, dtype=np.int32)
        unseen: dict[CategoryKey, tuple[int, str]] = {}
        for index, text in enumerate(map(self.markers.resolve_cell, texts)):
            if text is not None:
                key = self.spelling_rules.get_key(text)
                code = self._codes_by_key.get(key)
                if code is None:
                    code = unseen.setdefault(key, (len(self.categories) + len(unseen), text))[0]
                codes[index] = code
        return codes, [text for _, text in unseen.values()]

    def add_categories(self, texts: Sequence[str]) -> CategoryEncoder:
        """A copy in which each unseen category among `texts` has a code."""
        return replace(self, categories=(*self.categories, *self.encode_texts(texts)[1]))

    @override
    def encode_text(self, text: str) -> float:
        code = self.encode_texts([text])[0][0]
        return math.nan if code == MISSING_CODE else float(code)

    @override
    def format_value(self, value: float) -> str:
        return self.categories[int(value)] if 0 <= value < len(self.categories) else ""

    @override
    def to_override(self) -> ColumnOverride:
        result = super().to_override() | {"merge_case": self.spelling_rules.merge_case}
        return result if self.spelling_rules.merge_spellings else result | {"merge_spellings": False}


@dataclass(frozen=True, kw_only=True)
class OrdinalEncoder(NumericEncoder):
    """Encodes each value as its 0-based position in `levels.categories`. Other values are invalid."""

    levels: CategoryEncoder

    @override
    def format_value(self, value: float) -> str:
        """The name of the nearest level."""
        last_position = len(self.levels.categories) - 1
        return "" if math.isnan(value) else self.levels.format_value(round(min(max(value, 0), last_position)))

    @override
    def to_override(self) -> ColumnOverride:
        return self.levels.to_override() | {"order": list(self.levels.categories)}

    @override
    def _parse_cell(self, text: str) -> tuple[float, bool]:
        position = self.levels.encode_text(text)
        return position if position < len(self.levels.categories) else INVALID, False
