"""Vectorized parsing of cells as numbers. Uncommon formats fall back to `parse_number`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.io.cells import BLOCK, WINDOW, Cells
from knncore.io.number_format import EXACT_DIGITS, INVALID, Decimal, NumberFormat, parse_number
from knncore.progress import track_blocks
from knncore.utils.arrays import BoolArray, FloatArray

ParseResult = tuple[FloatArray, BoolArray]
"""The numbers, and a mask of the cells that were parsed."""

_MAX_DIGITS = 19
_MAX_WIDTH = 23
_POWERS_OF_TEN = np.array([float(10**power) for power in range(_MAX_WIDTH)])
_MIN_VECTORIZED_CELLS = 32


def parse_cells(cells: Cells, number_format: NumberFormat) -> NDArray[np.float64]:
    """`parse_number` of every cell."""
    numbers = np.empty(len(cells))
    for rows in track_blocks(len(cells), BLOCK):
        numbers[rows] = _parse_block(cells[rows], number_format)
    return numbers


def parse_plain_cells(cells: Cells, decimal: Decimal) -> ParseResult:
    """Parse the cells that hold only digits, a sign, a `decimal` mark and perhaps an exponent."""
    numbers, is_parsed = _parse_digits(cells, decimal)
    remaining = np.flatnonzero(~is_parsed & (cells.lengths > 0))
    if len(remaining) > _MIN_VECTORIZED_CELLS:
        # Digits, signs, marks and the space all precede the letters in ASCII.
        remaining = remaining[cells[remaining].get_byte_matrix(1)[0] <= ord("9")]
    if len(remaining) > _MIN_VECTORIZED_CELLS:
        numbers[remaining], is_parsed[remaining] = _parse_floats(cells[remaining], decimal)
    return numbers, is_parsed


def _parse_block(cells: Cells, number_format: NumberFormat) -> NDArray[np.float64]:
    numbers, is_parsed = parse_plain_cells(cells, number_format.decimal)
    if len(remaining := np.flatnonzero(~is_parsed)):
        texts, inverse = cells[remaining].factorize()
        numbers[remaining] = np.array([parse_number(text, number_format) for text in texts])[inverse]
    return numbers


def _parse_digits(cells: Cells, decimal: str) -> ParseResult:
    """Numbers like -12.5, perhaps after a space. Each step processes one character of every cell."""
    width = min(int(cells.lengths.max(initial=2)), _MAX_WIDTH)
    lengths = np.minimum(cells.lengths, 255).astype(np.uint8)
    letters = cells.get_byte_matrix(width)
    positions = np.arange(width, dtype=np.uint8)[:, None]
    letters *= (positions < lengths).view(np.uint8)
    values = letters - np.uint8(ord("0"))
    is_digit, is_mark = (values < 10).view(np.uint8), (letters == ord(decimal)).view(np.uint8)
    digit_counts, mark_counts = is_digit.sum(axis=0, dtype=np.uint8), is_mark.sum(axis=0, dtype=np.uint8)
    has_space = letters[0] == ord(" ")
    is_negative = (letters[0] == ord("-")) | (has_space & (letters[1] == ord("-")))
    is_parsed = (digit_counts + mark_counts + has_space + is_negative == lengths) & (digit_counts > 0)
    mantissas = _join_digits(values * is_digit, is_digit * np.uint8(9) + np.uint8(1))
    if digit_counts.max(initial=0) > _MAX_DIGITS:
        significant = np.maximum.reduce((values - np.uint8(1) < 9) * (width - positions), axis=0)
        is_parsed &= lengths + significant <= width + _MAX_DIGITS
    numbers = mantissas.astype(np.float64)
    if mark_counts.any():
        decimal_counts = (
            lengths - np.uint8(1) - (is_mark * positions).sum(axis=0, dtype=np.uint8)
        ) * mark_counts
        # The mark comes once and before a digit: "12," is a word and its comma.
        is_parsed &= mark_counts == (decimal_counts > 0)
        powers = _POWERS_OF_TEN.take(decimal_counts, mode="clip")
        # Up to 15 digits and their power of ten are both exact in float64, so one division rounds correctly.
        numbers /= powers
        if digit_counts.max() > EXACT_DIGITS:
            numbers, is_exact = _correct_rounding(numbers, mantissas, powers)
            is_parsed &= is_exact
    if is_negative.any():
        numbers *= 1 - 2 * is_negative.view(np.int8)
    return numbers, is_parsed


def _join_digits(values: NDArray[Any], scales: NDArray[Any]) -> NDArray[Any]:
    """Join adjacent digits in pairs, then fours, and so on, each in the narrowest type that fits."""
    for dtype in (np.uint8, np.uint16, np.uint32, np.uint64, np.uint64):
        if len(values) == 1:
            break
        values, scales, pair_count = (
            values.astype(dtype, copy=False),
            scales.astype(dtype, copy=False),
            len(values) // 2,
        )
        values[: 2 * pair_count : 2] *= scales[1::2]
        values[: 2 * pair_count : 2] += values[1::2]
        scales[: 2 * pair_count : 2] *= scales[1::2]
        values, scales = values[::2], scales[::2]
    joined: NDArray[Any] = values[0]
    return joined


def _correct_rounding(estimates: FloatArray, mantissas: NDArray[Any], powers: FloatArray) -> ParseResult:
    """Round `mantissas / powers` correctly, from the exact remainder, where `mantissas` exceed 2**53."""

    def split_float(numbers: FloatArray) -> tuple[FloatArray, FloatArray]:
        scaled = numbers * (2.0**27 + 1)
        high = scaled - (scaled - numbers)
        return high, numbers - high

    # Dekker's product: `estimates * powers` is exactly `product + error`.
    (a, b), (c, d), product = split_float(estimates), split_float(powers), estimates * powers
    error = a * c - product + a * d + b * c + b * d
    low = mantissas & np.uint64(0x7FF)
    correction = ((mantissas - low).astype(np.float64) - product + low - error) / powers
    # A result that a perturbation changes is too near a rounding boundary to be trusted.
    numbers = estimates + correction * (1 + 1e-9)
    return numbers, numbers == estimates + correction * (1 - 1e-9)


def _parse_floats(cells: Cells, decimal: str) -> ParseResult:
    """Long numbers and those with an exponent, by Python's own `float`."""
    numbers = np.zeros(len(cells))
    is_parsed = (cells.lengths > 0) & (cells.lengths <= WINDOW)
    if decimal != ".":
        return numbers, np.zeros_like(is_parsed)
    texts = cells[np.flatnonzero(is_parsed)].get_bytes()
    if b"".join(texts).translate(None, b"0123456789.eE+- "):
        is_plain = np.array([not text.translate(None, b"0123456789.eE+- ") for text in texts])
        is_parsed[is_parsed] = is_plain
        texts = cells[np.flatnonzero(is_parsed)].get_bytes()
    try:
        numbers[is_parsed] = np.fromiter(map(float, texts), np.float64, len(texts))
    except ValueError:
        return numbers, np.zeros_like(is_parsed)
    numbers[np.isinf(numbers)] = INVALID
    return numbers, is_parsed
