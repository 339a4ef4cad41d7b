"""Sentences and tables, as aligned text for a terminal or as HTML for a notebook."""

import math
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable

from knncore.messages import Language, Message, message, render

Cell = Message | str | int | float | None
Table = list[list[Cell]]
"""The first row is the heading."""
Section = Message | Table

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_ZERO_WIDTH_CATEGORIES = {"Mn", "Me", "Cf"}


class Printable(ABC):
    """A result that prints as a summary, and that a notebook displays with tables."""

    @abstractmethod
    def _list_sections(self) -> list[Section]: ...

    def __repr__(self) -> str:
        return format_sections(self._list_sections())

    def _repr_html_(self) -> str:
        return "\n".join(map(_format_html, filter(None, self._list_sections())))


def create_headings(*names: str) -> list[Cell]:
    return [message(f"cli.heading_{name}") for name in names]


def truncate_table(table: Table, max_rows: int = 30) -> Table:
    """The heading and the first `max_rows` rows, with an ellipsis for any others."""
    if len(table) <= max_rows + 1:
        return table
    return [*table[: max_rows + 1], ["…", *[None] * (len(table[0]) - 1)]]


def to_percent(fraction: float) -> float:
    """To one decimal, with halves rounded up as the page does."""
    return math.floor(1000 * fraction + 0.5 + 1e-9) / 10


def format_percent(fraction: float | None) -> str:
    """None and NaN give an empty string."""
    return "" if fraction is None or math.isnan(fraction) else f"{to_percent(fraction):.1f}%"


def strip_controls(text: str) -> str:
    """Text from a file must not send escape sequences to the terminal."""
    return _CONTROLS.sub(" ", text)


def format_cell(cell: Cell, language: Language = "en") -> str:
    if isinstance(cell, float):
        return f"{cell:.6g}"
    return strip_controls(
        render(cell, language) if isinstance(cell, dict) else "" if cell is None else str(cell)
    )


def format_sections(sections: Iterable[Section], language: Language = "en") -> str:
    """One paragraph for each section. An empty table is omitted."""
    return "\n\n".join(
        _format_table(section, language) if isinstance(section, list) else format_cell(section, language)
        for section in sections
        if section
    )


def _get_display_width(text: str) -> int:
    """In terminal columns: 0 for a combining mark, and 2 for a wide East Asian character."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(character) in "WF")
        for character in unicodedata.normalize("NFC", text)
        if unicodedata.category(character) not in _ZERO_WIDTH_CATEGORIES
    )


def _format_table(rows: Table, language: Language) -> str:
    texts = [[format_cell(cell, language) for cell in row] for row in rows]
    widths = [max(map(_get_display_width, column)) for column in zip(*texts, strict=True)]
    return "\n".join(
        "  ".join(
            text + " " * (width - _get_display_width(text)) for text, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in texts
    )


def _format_html(section: Section) -> str:
    # Imported here, so that the page doesn't download its entity table.
    from html import escape

    def format_row(cells: list[Cell], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(format_cell(cell))}</{tag}>" for cell in cells) + "</tr>"

    if not isinstance(section, list):
        return f"<p>{escape(format_cell(section))}</p>"
    body = "".join(format_row(row, "td") for row in section[1:])
    return f"<table><thead>{format_row(section[0], 'th')}</thead><tbody>{body}</tbody></table>"
