"""Weka's ARFF format, dense or sparse."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from knncore.errors import InputError
from knncore.io.grid import GridBuilder
from knncore.io.limits import check_shape
from knncore.io.options import ColumnOverride, Kind, ReadOptions
from knncore.io.table import Table
from knncore.io.table_builder import create_table
from knncore.messages import Message, message
from knncore.progress import track_blocks

_QUOTED_PATTERN = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE_PATTERN = rf"(?i)@attribute\s+({_QUOTED_PATTERN}|[^\s{{]+)\s*(\S.*)"
# A value, a comma or a comment. Whitespace separates values, as in Weka.
_TOKEN_PATTERN = rf"{_QUOTED_PATTERN}|[^,\s%]+|%.*|,"
# The same, but an unquoted value may contain spaces, as in many hand-written files.
_LENIENT_TOKEN_PATTERN = rf"{_QUOTED_PATTERN}|[^,\s%][^,\t%]*|%.*|,"
_WEIGHT_PATTERN = r"(\{ *+[-+.\deE]++ *+\})\s*+(?:%[^'\"]*+)?$"
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_BLOCK_CELLS = 100_000


class _Attribute(NamedTuple):
    name: str
    kind: Kind
    sparse_default: str
    """The value that a sparse row omits: 0, or a nominal attribute's first value."""


def is_arff(data: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s", data))


def read_arff(text: str, options: ReadOptions, notes: list[Message]) -> Table:
    """Instance weights are dropped, or form a last, ignored column if `options["keep_extras"]` is set."""
    header, *rest = re.split(r"(?im)^[ \t]*@data\b.*$", text, maxsplit=1)
    attributes = _parse_attributes(header)
    lines = [line for line in map(str.strip, "".join(rest).split("\n")) if line and line[0] != "%"]
    if not attributes or not lines:
        raise InputError("tables.empty")
    check_shape(len(lines), len(attributes))
    is_basic = options.get("syntax") == "basic"
    # Only a bare ? is missing. If a quoted one occurs, an empty cell represents the bare one.
    missing_text = "" if not is_basic and ("'?'" in text or '"?"' in text) else "?"
    defaults = [attribute.sparse_default for attribute in attributes]
    parse_row = _parse_basic_row if is_basic else partial(_parse_row, missing_text=missing_text)
    builder, has_weights = GridBuilder(), False
    for block in track_blocks(len(lines), _BLOCK_CELLS // len(attributes)):
        rows = [parse_row(line, defaults) for line in lines[block]]
        has_weights |= any(weight for _, weight in rows)
        keeps_weights = options.get("keep_extras", False)
        builder.add_rows(
            [[*values, weight] if weight and keeps_weights else values for values, weight in rows]
        )
    if not len(grid := builder.finish()):
        raise InputError("tables.empty")
    names = [attribute.name for attribute in attributes]
    overrides: list[ColumnOverride] = [{"kind": attribute.kind} for attribute in attributes]
    if has_weights and options.get("keep_extras"):
        names.append("instance weight")
        overrides.append({"role": "ignore"})
    elif has_weights:
        options, notes = {**options, "keep_extras": False}, [*notes, message("tables.weights_skipped")]
    table = create_table(grid, names, {"decimal": ".", **options, "header": True}, notes)
    markers = dict.fromkeys(range(len(attributes)), frozenset({"", missing_text}))
    return replace(table, declared=dict(enumerate(overrides)), missing_markers=markers)


def _parse_attributes(header: str) -> list[_Attribute]:
    """The top-level attributes. A relational attribute is one text column, whatever it nests."""
    attributes, depth = [], 0
    for line in map(str.strip, header.split("\n")):
        if re.match(r"(?i)@end\b", line):
            depth = max(0, depth - 1)
        elif match := re.match(_ATTRIBUTE_PATTERN, line):
            if not depth:
                attributes.append(_create_attribute(_unquote(match[1]), match[2]))
            depth += match[2].lower().startswith("relational")
    return attributes


def _create_attribute(name: str, declaration: str) -> _Attribute:
    if declaration[0] == "{":
        value_pattern = r"[^,}]+" if "," in declaration else r"[^\s}]+"
        first_value = re.match(rf"\{{\s*({_QUOTED_PATTERN}|{value_pattern})", declaration)
        return _Attribute(name, "category", _unquote(first_value[1]) if first_value else "")
    is_numeric = declaration.lower().startswith(("numeric", "real", "integer"))
    return _Attribute(name, "number" if is_numeric else "text", "0")


def _parse_row(line: str, defaults: list[str], missing_text: str) -> tuple[list[str], str]:
    """The row's values, and its instance weight as written (such as "{5}") or ""."""
    weight = ""
    if "{" in line and (match := re.search(_WEIGHT_PATTERN, line)) and match.start():
        line, weight = line[: match.start()].rstrip().removesuffix(","), match[1]
    if line.startswith("{"):
        return _parse_sparse_row(line, defaults, partial(_parse_value, missing_text=missing_text)), weight
    if missing_text and not re.search(r"""['"%\s]""", line):
        return line.split(","), weight
    tokens = _split_tokens(line, _TOKEN_PATTERN)
    if len(tokens) > len(defaults) and "," in line:
        tokens = _split_tokens(line, _LENIENT_TOKEN_PATTERN)
    return [_parse_value(token, missing_text) for token in tokens], weight


def _parse_basic_row(line: str, defaults: list[str]) -> tuple[list[str], str]:
    """`_parse_row` for the "basic" syntax, in which a weight is one more value."""
    if line.startswith("{"):
        return _parse_sparse_row(line, defaults, _unquote_basic), ""
    if not re.search(r"""['"%\t]""", line):
        return line.split("," if "," in line else None), ""
    return list(map(_unquote_basic, _split_tokens(line, _LENIENT_TOKEN_PATTERN))), ""


def _split_tokens(line: str, pattern: str) -> list[str]:
    tokens, previous = [], ","
    for token in re.findall(pattern, line):
        if token == previous == ",":
            tokens.append("")
        elif token[0] not in ",%":
            tokens.append(token)
        previous = token
    return tokens


def _parse_sparse_row(line: str, defaults: list[str], parse_value: Callable[[str], str]) -> list[str]:
    values = list(defaults)
    # The last alternative consumes the closing brace and any comment after it.
    for index, token in re.findall(rf"([0-9]{{1,9}})\s+({_QUOTED_PATTERN}|[^,}}]+)|\}}.*", line):
        if index and int(index) >= len(values):
            raise InputError("tables.sparse_column", text=line[:20], count=len(values))
        if index:
            values[int(index)] = parse_value(token)
    return values


def _parse_value(token: str, missing_text: str) -> str:
    return missing_text if token.strip() == "?" else _unquote(token)


def _unescape(match: re.Match[str]) -> str:
    hexadecimal, octal, character = match.groups()
    if character:
        return _ESCAPES.get(character, character)
    code_point = int(hexadecimal, 16) if hexadecimal else int(octal, 8)
    # A grid cannot hold NUL or a surrogate.
    return match[0] if code_point == 0 or 0xD800 <= code_point < 0xE000 else chr(code_point)


def _unquote(token: str, unescape: Callable[[re.Match[str]], str] = _unescape) -> str:
    token = token.strip()
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(?:u([0-9a-fA-F]{4})|([0-3][0-7]{2})|(.))", unescape, token[1:-1])
    return token


def _unquote_basic(token: str) -> str:
    return _unquote(token, lambda match: match[0][1:] if match[3] not in ("n", "t") else _ESCAPES[match[3]])
