"""Inference of the unit in which a number column is expressed."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from knncore.datasets.quantities import (
    MULTIPLIERS,
    ONE,
    Quantity,
    UnitTable,
    find_unit_table,
    is_known_unit,
    normalize_unit,
    parse_quantity,
)
from knncore.io.number_format import NumberFormat

_HEADING_UNIT_PATTERN = r"[(\[（]([^()\[\]（）]+)[)\]）]\s*$|[_ ,/]([A-Za-z]+)$"


class ColumnUnit(NamedTuple):
    symbol: str = ""
    """The unit of the encoded values, and of cells that state none. "" if no cell states one."""
    currency: str = ""
    """The currency, if the cells state exactly one."""
    fractions: bool | None = None
    """Whether 0.62 and 62% are equal. None if the column has only one of the two forms."""


def infer_unit(
    texts: Sequence[str], heading: str, number_format: NumberFormat, fractions: bool | None
) -> ColumnUnit:
    """Infer from a sample of non-missing cells. `fractions` is the user's override, if any."""
    parsed = {text: parse_quantity(text, number_format.decimal) for text in set(texts)}
    quantities = [quantity for text in texts if (quantity := parsed[text])]
    currencies = {quantity.currency for quantity in quantities} - {""}
    currency = currencies.pop() if len(currencies) == 1 else ""
    bare = [quantity.value for quantity in quantities if quantity.value and not quantity.unit]
    stated_units = [quantity.unit for quantity in quantities if quantity.unit]
    table = MULTIPLIERS if currency and "m" in stated_units else find_unit_table(stated_units)
    stated = [quantity for quantity in quantities if quantity.unit in table]
    symbols = Counter(quantity.unit for quantity in stated)
    shared_unit = normalize_unit(number_format.unit) or _find_counted_noun(stated_units, len(texts))
    if not symbols or (shared_unit and shared_unit not in table):
        return ColumnUnit(shared_unit, currency, fractions)
    symbol = symbols.most_common(1)[0][0]
    if bare and table is not MULTIPLIERS:
        heading_unit = find_heading_unit(heading)
        symbol = heading_unit if heading_unit in table else _find_bare_unit(bare, stated, table, symbol)
    elif bare and set(symbols) == {"%"}:
        if fractions is None:
            are_small = _get_median(list(map(abs, bare))) <= 1
            fractions = are_small and _find_bare_unit(bare, stated, {"%": 0.01, ONE: 1}, "%") == ONE
        symbol = ONE if fractions else "%"
    elif bare and set(symbols) == {"B"} and not currency:
        symbol = ""  # 12B is more often a house or a seat than twelve billion.
    elif table is MULTIPLIERS and (bare or len(symbols) > 1):
        symbol = ONE
    return ColumnUnit(symbol, currency, fractions)


def find_heading_unit(heading: str) -> str:
    """The unit in a heading such as "Mass (kg)" or "body_mass_g", or ""."""
    match = re.search(_HEADING_UNIT_PATTERN, heading)
    unit = normalize_unit(match[1] or match[2]) if match else ""
    # "Walk in" and "check_in" are not inches.
    is_preposition = match is not None and match[2] == "in"
    return (
        unit if is_known_unit(unit) and unit not in MULTIPLIERS.keys() - {"m"} and not is_preposition else ""
    )


def find_heading_currency(heading: str) -> str:
    """The currency in a heading such as "Price (USD)" or "price_eur", or ""."""
    match = re.search(_HEADING_UNIT_PATTERN, heading)
    quantity = match and parse_quantity(f"1 {(match[1] or match[2]).upper()}")
    return quantity.currency if quantity else ""


def _find_counted_noun(units: list[str], cell_count: int) -> str:
    """The noun in cells such as "1 room" and "3 rooms", if nearly all of the cells have it. Otherwise ""."""
    nouns = Counter(unit.casefold().removesuffix("s") for unit in units if len(unit) > 2 and unit.isalpha())
    return next((noun for noun, count in nouns.most_common(1) if count >= 0.9 * cell_count), "")


def _find_bare_unit(bare: list[float], stated: list[Quantity], table: UnitTable, default: str) -> str:
    """`default`, or a unit 100 or 1000 times it in which the `bare` numbers match the `stated` ones."""
    stated_median = _get_median([abs(quantity.value) * table[quantity.unit] for quantity in stated])
    if not stated_median:
        return default
    bare_median = _get_median(list(map(abs, bare)))
    candidates = [default] + [
        symbol for symbol, size in table.items() if round(abs(math.log10(size / table[default])), 9) in (2, 3)
    ]
    return min(candidates, key=lambda symbol: abs(math.log(bare_median * table[symbol] / stated_median)))


def _get_median(values: list[float]) -> float:
    return sorted(values)[len(values) // 2]
