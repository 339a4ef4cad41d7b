"""LIBSVM (SVMlight) text: a label, then `index:value` pairs. An omitted value is 0."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from knncore.errors import InputError
from knncore.io.grid import GridBuilder
from knncore.io.limits import check_shape
from knncore.io.number_format import NumberFormat
from knncore.io.options import ColumnOverride, ReadOptions
from knncore.io.table import Table
from knncore.messages import Message, message
from knncore.progress import track_blocks, track_range

_NUMBER_PATTERN = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?+"
_LINE_PATTERN = (
    rf"[ \t]*+(?:(?P<label>[^\s:#]++)(?![^\s#]))?(?:[ \t]*+qid:[0-9]++)?"
    rf"(?P<pairs>(?:[ \t]*+(?:0|[1-9][0-9]{{0,8}}+):{_NUMBER_PATTERN}(?![^\s#]))*+)[ \t]*+(?:#.*)?"
)
_SAMPLE_BYTES = 1 << 20
_SAMPLE_LINES = 20
_BLOCK_CELLS = 200_000


def is_libsvm(data: bytes) -> bool:
    """Whether the first lines of `data` have LIBSVM's syntax."""
    if b":" not in data[:_SAMPLE_BYTES]:
        return False
    lines = [line for line in data[:_SAMPLE_BYTES].split(b"\n")[:-1] if line.partition(b"#")[0].strip()]
    pairs = []
    for line in lines[:_SAMPLE_LINES]:
        match = re.fullmatch(_LINE_PATTERN, line.decode())
        if not match or re.search(r"[^\d,.+-],|,[^\d+-]", match["label"] or ""):
            return False
        pairs.append([pair.split(":") for pair in match["pairs"].split()])
    is_ascending = all(int(a[0]) < int(b[0]) for row in pairs for a, b in pairwise(row))
    # Times of day, such as 10:30, have the same syntax, but as many in each row and with any hour.
    has_only_minutes = all(re.fullmatch(r"[0-5][0-9]", value) for row in pairs for _, value in row)
    is_dense = all([index for index, _ in row[:2]] == ["1", "2"] for row in pairs)
    is_ragged = len(set(map(len, pairs))) > 1
    return any(pairs) and is_ascending and (not has_only_minutes or is_dense or is_ragged)


def read_libsvm(data: bytes, options: ReadOptions, notes: list[Message], names: Sequence[str] = ()) -> Table:
    """The label column, then one column per index, including every feature that `names` lists."""
    lines = data.decode().split("\n")
    indices = {int(match[1]) for name in names if (match := re.fullmatch(r"feature ([0-9]{1,9})", name))}
    rows: list[tuple[str, str]] = []
    with track_range(0, 0.5):
        for block in track_blocks(len(lines), 2000):
            for line_number, line in enumerate(lines[block], block.start + 1):
                if not (match := re.fullmatch(_LINE_PATTERN, line)):
                    raise InputError("tables.bad_libsvm_line", line=line_number, text=line[:40])
                if match["label"] or match["pairs"]:
                    rows.append((match["label"] or "", match["pairs"]))
                    indices.update(map(int, match["pairs"].replace(":", " ").split()[::2]))
    del lines
    first_index = min(1, *indices)
    feature_count = max(indices) - first_index + 1
    check_shape(len(rows), feature_count + 1)
    builder = GridBuilder()
    with track_range(0.5, 1):
        for block in track_blocks(len(rows), max(1, _BLOCK_CELLS // feature_count)):
            builder.add_rows([_expand_row(*row, first_index, feature_count) for row in rows[block]])
    headings = ["label", *(f"feature {first_index + offset}" for offset in range(feature_count))]
    overrides: list[ColumnOverride] = [{"role": "label"}]
    overrides += [{"kind": "number", "role": "feature"}] * feature_count
    table = Table(
        headings,
        headings,
        builder.finish(),
        [NumberFormat()] * len(headings),
        header=True,
        reading=options,
        declared=dict(enumerate(overrides)),
        missing_markers=dict.fromkeys(range(len(headings)), frozenset({"", "?"})),
        notes=[*notes, message("tables.libsvm")],
    )
    return replace(table, with_columns=partial(read_libsvm, data, options, notes))


def _expand_row(label: str, pairs: str, first_index: int, feature_count: int) -> list[str]:
    cells = [label, *["0"] * feature_count]
    tokens = pairs.replace(":", " ").split()
    for index, value in zip(tokens[::2], tokens[1::2], strict=True):
        cells[int(index) - first_index + 1] = value
    return cells
