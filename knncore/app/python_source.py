"""Values and calls as Python source text, wrapped to a narrow width."""

import math
from collections.abc import Mapping

_LINE_WIDTH = 76


def format_number(value: float) -> str:
    return "None" if math.isnan(value) else repr(value).removesuffix(".0")


def format_keywords(values: Mapping[str, object]) -> list[str]:
    return [f"{name}={_format_literal(value, _LINE_WIDTH - len(name) - 6)}" for name, value in values.items()]


def _format_literal(value: object, max_length: int) -> str:
    """Plain data as Python, over several lines if it is a long list or dict."""
    if len(repr(value)) <= max_length or not isinstance(value, list | dict):
        return repr(value)
    if isinstance(value, list):
        return "\n".join(["[", *wrap_items([repr(item) for item in value]), "]"])
    return "\n".join(["{", *wrap_items([f"{key!r}: {item!r}" for key, item in value.items()]), "}"])


def wrap_items(items: list[str]) -> list[str]:
    """Indented lines that hold as many of the items as fit."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) + 6 <= _LINE_WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"    {item},")
    return lines


def format_call(start: str, arguments: list[str]) -> list[str]:
    line = f"{start}({', '.join(arguments)})"
    if len(line) <= _LINE_WIDTH and "\n" not in line:
        return [line]
    if "\n" not in line:
        return [f"{start}(", *wrap_items(arguments), ")"]
    return [f"{start}(", *(f"    {part}" for each in arguments for part in f"{each},".split("\n")), ")"]
