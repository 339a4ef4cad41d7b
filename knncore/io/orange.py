"""Orange's format, whose header declares column types and roles in extra rows or in name prefixes."""

import re
from dataclasses import replace
from typing import NamedTuple

from knncore.errors import InputError
from knncore.io.grid import Grid
from knncore.io.options import ColumnOverride, Kind, ReadOptions
from knncore.io.table import Table
from knncore.io.table_builder import create_table, create_title_note
from knncore.messages import Message

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["c", "continuous", "n", "numeric"], "number"),
    **dict.fromkeys(["d", "discrete", "categorical"], "category"),
    **dict.fromkeys(["s", "string", "text", "t", "time"], "text"),
}
_FLAG_WORDS = {"class", "meta", "ignore", "weight"}
_FLAGS = _FLAG_WORDS | {word[0] for word in _FLAG_WORDS}
# A role letter, a type letter, or both in either order.
_LETTERS_PATTERN = r"[cmiw][CDST]?|[CDST][cmiw]?"
_MISSING_MARKERS = frozenset({"", "?", "~", ".", "NA", "nan", "NaN"})
_SAMPLE_ROWS = 50


class _Header(NamedTuple):
    names: list[str]
    types: list[str]
    flags: list[list[str]]
    subheader_rows: int


def read_orange(grid: Grid, options: ReadOptions, notes: list[Message]) -> Table | None:
    """The table, or None if `grid` has no Orange header that agrees with `options`."""
    if len(grid) < 2 or options.get("header") is False:
        return None
    is_basic, first_wide_row = options.get("syntax") == "basic", int((grid.filled_counts[:-1] > 1).argmax())
    title_rows = options.get("title_rows", first_wide_row)
    if len(grid) < title_rows + 2 or (is_basic and title_rows != first_wide_row):
        return None
    if title_rows:
        notes, grid = [*notes, create_title_note(grid, title_rows)], grid[title_rows:]
    if is_basic:
        header = parse_basic_header(grid)
    else:
        header = _parse_header_rows(grid) or _parse_prefixes(
            grid.get_row(0), options.get("separator") == "\t"
        )
    if not header or options.get("subheader_rows", header.subheader_rows) != header.subheader_rows:
        return None
    footer_rows = options.get("footer_rows", 0)
    if not len(body := grid[1 + header.subheader_rows : max(0, len(grid) - footer_rows)]):
        raise InputError("tables.empty")
    options = {**options, "header": True, "title_rows": title_rows, "subheader_rows": header.subheader_rows}
    return replace(
        create_table(body, header.names, {**options, "footer_rows": footer_rows}, notes),
        declared=dict(enumerate(map(_create_override, header.types, header.flags, strict=False))),
        missing_markers={
            column: _MISSING_MARKERS.difference(_split_words(type_text)) if type_text else _MISSING_MARKERS
            for column, type_text in enumerate(header.types)
        },
    )


def parse_basic_header(grid: Grid) -> _Header | None:
    """Only a row of type names, a heading with a role and a type, or a type on every heading."""
    if _has_type_names(grid):
        return _parse_header_rows(grid)
    headings = grid.get_row(0)
    has_role_and_type = any(re.match("[cmi][CDST]#", text) for text in headings)
    if has_role_and_type or all(re.match("[CDST]#", text) for text in headings):
        return _parse_prefixes(headings, is_tab_separated=True)
    return None


def _parse_header_rows(grid: Grid) -> _Header | None:
    """A row of types and a row of flags. A grid omits whichever of the two is empty."""
    if len(grid) < 3:
        return None
    width = int(grid.widths[0])
    cells = [text.strip() for text in grid.get_row(1, width)]
    if _has_type_names(grid) or _has_value_lists(cells, grid):
        flags = _parse_flag_row(grid, 2)
        return _Header(grid.get_row(0), cells, flags or [[]] * width, 2 if flags else 1)
    if (flags := _parse_flag_row(grid, 1)) and _has_flag_word(flags) and _is_unlike_body(cells, grid):
        return _Header(grid.get_row(0), [""] * width, flags, 1)
    has_letters = all(re.fullmatch(f"{_LETTERS_PATTERN}|", cell) for cell in cells)
    # Single letters could be data, but not a class flag among empty cells.
    is_distinctive = any(len(cell) == 2 for cell in cells) or {"c", ""} <= set(cells)
    if has_letters and is_distinctive and _is_unlike_body(cells, grid):
        return _create_header(grid.get_row(0), cells, 1)
    return None


def _has_type_names(grid: Grid) -> bool:
    """Whether the second row of `grid` consists of type names, such as "continuous" or "d"."""
    if len(grid) < 3:
        return False
    types = [text.strip() for text in grid.get_row(1, int(grid.widths[0]))]
    known = {column: text for column, text in enumerate(types) if text in _KINDS}
    # A cell with spaces is a value list. A few misspelled names among many types are tolerated.
    if not known or sum(text not in _KINDS and " " not in text for text in types if text) > len(known) // 4:
        return False
    if any(len(text) > 1 and text != "text" for text in known.values()):
        return True
    # Single letters could be data. Then there would be no row of flags, and more letters below.
    if _parse_flag_row(grid, 2) and (grid.filled_counts[2] < len(types) or "class" in grid.get_row(2)):
        return True
    below = [text for column in known for text in grid[2:_SAMPLE_ROWS].get_column(column).get_texts()]
    return bool({"c", "d"} & set(types)) and not any(len(text) == 1 and text.isalpha() for text in below)


def _has_value_lists(cells: list[str], grid: Grid) -> bool:
    """Whether each of `cells` is empty, a type name, or a list of the values that occur below it."""
    value_lists = {column: _split_words(cell) for column, cell in enumerate(cells) if len(cell.split()) > 1}
    if not value_lists:
        return False
    flags = _parse_flag_row(grid, 2)
    if flags and _has_flag_word(flags):
        return True
    if any(cell and cell not in _KINDS and column not in value_lists for column, cell in enumerate(cells)):
        return False
    body = grid[3 if flags else 2 : _SAMPLE_ROWS]
    columns = {column: set(map(str.strip, body.get_column(column).get_texts())) for column in value_lists}
    return len(body) > 2 and all(
        values - _MISSING_MARKERS and values <= _MISSING_MARKERS.union(value_lists[column])
        for column, values in columns.items()
    )


def _parse_flag_row(grid: Grid, row: int) -> list[list[str]] | None:
    flags = []
    for text in grid.get_row(row, int(grid.widths[0])):
        flags.append(_split_words(text))
        if not all(word in _FLAGS or "=" in word for word in flags[-1]):
            return None
    return flags


def _has_flag_word(flags: list[list[str]]) -> bool:
    return any(_FLAG_WORDS.intersection(words) for words in flags)


def _is_unlike_body(cells: list[str], grid: Grid) -> bool:
    body = grid[2:_SAMPLE_ROWS]
    return not any(cell in body.get_column(column).get_texts() for column, cell in enumerate(cells) if cell)


def _split_words(text: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.findall(r"(?:\\ |\S)+", text)]


def _parse_prefixes(headings: list[str], is_tab_separated: bool) -> _Header | None:
    """Names such as `cD#species`."""
    matches = [re.match(rf"({_LETTERS_PATTERN})#(?=\S)", text) if "#" in text else None for text in headings]
    prefixes = [match[1] if match else "" for match in matches]
    prefix_count = sum(map(bool, prefixes))
    # One type letter in a CSV file, as in "C#skills", is more likely part of a name.
    if not prefix_count or (prefix_count == 1 and "".join(prefixes).isupper() and not is_tab_separated):
        return None
    names = [text[match.end() :] if match else text for text, match in zip(headings, matches, strict=True)]
    return _create_header(names, prefixes, 0)


def _create_header(names: list[str], letter_groups: list[str], subheader_rows: int) -> _Header:
    types = ["".join(filter(str.isupper, letters)).lower() for letters in letter_groups]
    flags = [list(filter(str.islower, letters)) for letters in letter_groups]
    return _Header(names, types, flags, subheader_rows)


def _create_override(type_text: str, flags: list[str]) -> ColumnOverride:
    override: ColumnOverride = {"kind": _KINDS.get(type_text, "category")} if type_text else {}
    if role_flags := _FLAGS.intersection(flags):
        override["role"] = "label" if role_flags & {"c", "class"} else "ignore"
    return override
