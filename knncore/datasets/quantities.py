"""Parsing of a number with a unit, a currency or a limit sign, and conversion between units."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from knncore.io.number_format import Decimal, NumberFormat, normalize_width, parse_number

UnitTable = dict[str, float]
"""The size of each unit of one dimension, by symbol. Case is significant only in one-letter symbols."""


def _create_table(sizes: dict[str, float]) -> UnitTable:
    return {symbol: size for symbols, size in sizes.items() for symbol in symbols.split()}


ONE = "1"
"""The unit of a column whose multipliers, such as K and %, are all applied."""
MULTIPLIERS = _create_table(
    {
        ONE: 1,
        "%": 0.01,
        "‰": 0.001,
        "k K 千 thousand": 1e3,
        "万 萬": 1e4,
        "M m mn million 百万 百萬": 1e6,
        "亿 億": 1e8,
        "B bn billion": 1e9,
    }
)
_LENGTH = _create_table(
    {
        "mm 毫米 公釐": 0.001,
        "cm centimeter centimetre 厘米 公分": 0.01,
        "m meter metre 米 公尺": 1,
        "km kilometer kilometre 千米 公里": 1000,
        "in inch inches \" ″ ” '' 英寸 英吋": 0.0254,
        "ft foot feet ' \u2032 英尺 英呎": 0.3048,
        "yd yard": 0.9144,
        "mi mile 英里": 1609.344,
    }
)
_MASS = _create_table(
    {
        "µg μg ug mcg 微克": 1e-6,
        "mg 毫克": 0.001,
        "g gr gram 克 公克": 1,
        "kg kilo kilogram 千克 公斤": 1000,
        "t tonne 吨 噸 公噸": 1e6,
        "oz ounce 盎司": 28.349523125,
        "lb pound 磅": 453.59237,
        "stone": 6350.29318,
    }
)
_TIME = _create_table(
    {
        "ms 毫秒": 0.001,
        "s sec second 秒": 1,
        "min m minute 分 分钟 分鐘": 60,
        "h hr hour 时 時 小时 小時 个小时 個小時": 3600,
        "d day 天": 86_400,
        "wk week 周 週": 604_800,
        "mo month 个月 個月": 2_629_800,
        "yr year 岁 歲": 31_557_600,
    }
)
# An ambiguous symbol such as "m" belongs to the first table that fits.
_TABLES = (
    _LENGTH,
    _MASS,
    _TIME,
    MULTIPLIERS,
    _create_table({"ml 毫升": 0.001, "cl": 0.01, "l L liter litre 升 公升": 1}),
    _create_table({"m² m2 ㎡ sqm 平米 平方米 平方公尺": 1, "ft² ft2 sqft": 0.09290304}),
    _create_table({"KB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12}),
    _create_table({"km/h kph": 1, "m/s": 3.6, "mph": 1.609344}),
    _create_table({"°C ℃": 1}),
    _create_table({"°F ℉": 1}),
)
_CURRENCY = r"(?:US|HK|NT|[ACRS])?\$|[¢£¥€₩₹₽₪₫₺฿元]|(?<![A-Za-z])(?:USD|EUR|GBP|CNY|RMB|JPY)(?![A-Za-z])"
_CURRENCY_ALIASES = {"US$": "$", "USD": "$", "EUR": "€", "GBP": "£", "CNY": "¥", "RMB": "¥", "元": "¥"}
_CLOCK = r"(?:(\d+) days?,? )?(?:(\d+):(?=\d\d:))?(\d+):([0-5]\d(?:[.,]\d+)?)"
_ISO_DURATION = "P(?=.)(?:{0}Y)?(?:{0}M)?(?:{0}W)?(?:{0}D)?(?:T(?=.)(?:{0}H)?(?:{0}M)?(?:{0}S)?)?".format(
    r"(\d+(?:[.,]\d+)?)"
)
_ISO_DURATION_UNITS = ("yr", "mo", "wk", "d", "h", "min", "s")
_TERM = r"(\d+(?:[.,]\d+)?) ?([^\d\s.,]+)[ ,]*"
_MAX_LENGTH = 60


class Quantity(NamedTuple):
    value: float
    unit: str = ""
    currency: str = ""
    is_limit: bool = False
    """Whether it was written as a bound, such as <1.0 or 90+."""


def parse_quantity(text: str, decimal: Decimal = ".") -> Quantity | None:
    """Parse stripped text such as "$5", "<1.0", "4.2 kg", "1:30:00" or "5 ft 11 in". None if it fails."""
    text = normalize_width(text)
    currency = ""
    if match := re.search(_CURRENCY, text):
        currency = _CURRENCY_ALIASES.get(match[0], match[0])
        text = (text[: match.start()] + text[match.end() :]).strip()
    unbounded = text.lstrip("<>=≤≥~≈ ").removesuffix("+")
    is_limit, text, number_format = unbounded != text, unbounded, NumberFormat(decimal)
    if not text[-1:].isalpha() and math.isfinite(value := parse_number(text, number_format)):
        return Quantity(value, "%" if "%" in text else "‰" if "‰" in text else "", currency, is_limit)
    if len(text) > _MAX_LENGTH:
        return None
    if match := re.fullmatch(r"([-+]?[\d.,][\d., ]*?) ?([^\d\s.,-]\D{0,11}[23]?)", text):
        value = parse_number(match[1], number_format)
        if math.isfinite(value):
            return Quantity(value, normalize_unit(match[2]), currency, is_limit)
    quantity = _parse_clock(text) or _parse_iso_duration(text) or _parse_compound(text, number_format)
    return quantity and quantity._replace(is_limit=is_limit)


def _parse_clock(text: str) -> Quantity | None:
    """m:ss or h:mm:ss, in seconds."""
    if not (match := re.fullmatch(_CLOCK, text)):
        return None
    days, hours, minutes, seconds = (float(field.replace(",", ".")) for field in match.groups("0"))
    return Quantity(((days * 24 + hours) * 60 + minutes) * 60 + seconds, "s")


def _parse_iso_duration(text: str) -> Quantity | None:
    """An ISO 8601 duration such as PT1H30M, in seconds."""
    if not text.startswith("P") or not (match := re.fullmatch(_ISO_DURATION, text)):
        return None
    fields = zip(match.groups("0"), _ISO_DURATION_UNITS, strict=True)
    return Quantity(sum(float(field.replace(",", ".")) * _TIME[unit] for field, unit in fields), "s")


def _parse_compound(text: str, number_format: NumberFormat) -> Quantity | None:
    """A sum such as "1h 30m", in its last unit, which 1h30 and 5'11 omit."""
    text = text.replace(" and ", " ")
    if match := re.fullmatch(r"\d+ ?([h']) ?\d\d?", text):
        text += "min" if match[1] == "h" else "in"
    if not re.fullmatch(f"(?:{_TERM}){{2,4}}", text):
        return None
    terms = [(parse_number(n, number_format), normalize_unit(unit)) for n, unit in re.findall(_TERM, text)]
    table = find_unit_table(unit for _, unit in terms)
    if table is MULTIPLIERS or any(unit not in table for _, unit in terms):
        return None
    last_size = table[terms[-1][1]]
    # The table's first symbol of that size is unambiguous: "min", where the text has "m".
    unit = next(symbol for symbol, size in table.items() if size == last_size)
    return Quantity(sum(value * table[unit] for value, unit in terms) / last_size, unit)


def normalize_unit(text: str) -> str:
    """The table symbol for `text`, such as "lb" for "Lbs.". An unknown unit keeps its spelling."""
    text = text.strip().removesuffix(".")
    candidates = [text.casefold(), text.upper()] if len(text) > 1 else []
    if len(text) > 2:
        candidates.append(text.casefold().removesuffix("s"))
    return next((candidate for candidate in candidates if is_known_unit(candidate)), text)


def is_known_unit(unit: str) -> bool:
    return any(unit in table for table in _TABLES)


def find_unit_table(units: Iterable[str]) -> UnitTable:
    """The table that contains most of `units`, which may repeat. Empty if none contains any."""
    units = list(units)
    return max(({}, *_TABLES), key=lambda table: sum(unit in table for unit in units))


def convert_unit(value: float, source: str, target: str) -> float | None:
    """`value` in the unit `target`, or None if the units measure different things."""
    for table in _TABLES:
        if source in table and target in table:
            # Rounding makes 3.441 kg exactly equal to 3441 g.
            return float(f"{value * table[source] / table[target]:.15g}")
    return value if source.casefold().removesuffix("s") == target.casefold().removesuffix("s") else None
