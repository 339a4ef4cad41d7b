"""Bytes to text, and text to normalized UTF-8 lines."""

import math
import re
from typing import cast

from knncore.errors import InputError
from knncore.io.options import Separator, Syntax
from knncore.messages import Message, message

SNIFF_LENGTH = 4096
"""The length of the prefix that format checks inspect."""

_LEGACY_ENCODING_NAMES = {"gb18030": "GBK", "cp950": "Big5", "cp1252": "Windows-1252"}
_CANDIDATE_ENCODINGS = ["ascii", "utf-8", "utf-16", *_LEGACY_ENCODING_NAMES]
_SUGGESTED_ENCODINGS = [*_CANDIDATE_ENCODINGS[1:], "cp932", "cp949", "cp1250", "cp1251"]


def decode_text(data: bytes, name: str, encoding: str | None) -> tuple[str, str, list[Message]]:
    """Return the text, its encoding, and a note that quotes a sample if a legacy encoding was detected."""
    if encoding is not None:
        try:
            return data.decode(encoding), encoding, []
        except UnicodeDecodeError as error:
            line_number = data.count(b"\n", 0, error.start) + 1
            raise InputError("tables.wrong_encoding", encoding=encoding, line=line_number) from None
        except LookupError, ValueError:
            raise InputError(
                "tables.no_such_encoding", encoding=encoding, known=_SUGGESTED_ENCODINGS
            ) from None

    from charset_normalizer import from_bytes

    # A table is not prose: no candidate is rejected as noisy, and none is favored for resembling a language.
    match = from_bytes(
        data,
        cp_isolation=_CANDIDATE_ENCODINGS,
        threshold=math.inf,
        language_threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError("tables.unknown_encoding", name=name)
    text, display_name = str(match), _LEGACY_ENCODING_NAMES.get(match.encoding)
    if display_name and (sample := re.search(r"[^\0-\x7f][^,;\t\r\n]{0,11}", text)):
        return (
            text,
            match.encoding,
            [message("tables.encoding_guessed", encoding=display_name, example=sample[0])],
        )
    return text, "utf-16" if match.encoding == "utf_16" else "utf-8", []


def normalize_lines(data: bytes) -> bytes:
    """End every line of UTF-8 `data` in LF, and remove BOMs, NUL padding and the DOS EOF byte."""
    prefix = data[:SNIFF_LENGTH]
    replacements = [("\r\n", "\n"), ("\r", "\n"), ("\ufeff", ""), ("\0", ""), ("\x1a", "")]
    if prefix.count("，".encode()) > prefix.count(b"\n") / 2 and not re.search(rb"[,;\t]", prefix):
        replacements.append(("，", ","))  # Full-width commas from a Chinese input method.
    for old, new in replacements:
        if old.encode()[0] in data:
            data = data.replace(old.encode(), new.encode())
    return data if data.endswith(b"\n") else data + b"\n"


def strip_wrapper(data: bytes) -> tuple[bytes, Separator | None]:
    """Remove a Markdown fence, and Excel's `sep=;` line, whose separator is returned."""
    if fence := re.match(rb"\s*```\w*\n", data):
        data = data[fence.end() :].rstrip().removesuffix(b"```") + b"\n"
    if directive := re.match(rb'(?i)"?sep=([,;\t|])"?\n', data):
        return data[directive.end() :] or b"\n", cast(Separator, directive[1].decode())
    return data, None


def strip_comments(data: bytes, max_count: int | None, syntax: Syntax) -> tuple[bytes, list[str]]:
    """Remove up to `max_count` leading `# comment` lines, and return them. A commented header is kept."""
    if not (match := re.match(rb"(?:#(?: .*)?\n+)++", data)):
        return data, []
    lines, body = [line for line in match[0].split(b"\n") if line], data[match.end() :] or b"\n"
    parse_header = _parse_basic_header_comment if syntax == "basic" else _parse_header_comment
    header = parse_header(lines[-1], body[: body.index(b"\n")].strip())
    comments = lines[:-1] if header else lines
    skipped = comments[:max_count]
    kept = [*comments[len(skipped) :], *([header] if header else [])]
    return b"\n".join([*kept, body]), [line.decode() for line in skipped]


def _parse_header_comment(line: bytes, next_line: bytes) -> bytes | None:
    """The header that `line` holds, if it starts with "# " but names the columns of `next_line`."""
    separator = rb"[,;\t|]" if re.search(rb"[,;\t|]", next_line) else rb" +"
    unquoted_line, unquoted_next = (re.sub(rb'"[^"]*"', b"x", text) for text in (line[2:], next_line))
    headings, cells = re.split(separator, unquoted_line.strip()), re.split(separator, unquoted_next)
    if not len(headings) == len(cells) > 1:
        return None
    is_number = list(map(_is_plain_number, cells))
    # Here "#" means "number", as in "# of rooms".
    if separator != rb" +" and (line.lower().startswith(b"# of ") or (any(is_number) and b"#" in line[1:])):
        return line
    if not any(is_number):
        return None
    # numpy.savetxt puts "# " before a header, and writes only numbers.
    return line if separator != rb" +" and cells[0].isdigit() and not all(is_number) else line[2:]


def _parse_basic_header_comment(line: bytes, next_line: bytes) -> bytes | None:
    """`_parse_header_comment` for the "basic" syntax, in which "#" is never part of a heading."""
    separator = rb"[,;\t]" if re.search(rb"[,;\t]", next_line) else rb" +"
    headings, cells = re.split(separator, line[2:].strip()), re.split(separator, next_line)
    return line[2:] if len(headings) == len(cells) > 1 and any(map(_is_plain_number, cells)) else None


def _is_plain_number(cell: bytes) -> bool:
    return bool(re.fullmatch(rb"[-+\d.eE ]*\d", cell[:40]))
