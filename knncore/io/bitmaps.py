"""Sets of text bitmaps: one file `<label>_<number>.txt` per image, with one digit per pixel."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np

from knncore.errors import InputError
from knncore.io.grid import GridBuilder
from knncore.io.limits import check_shape
from knncore.io.number_format import NumberFormat
from knncore.io.options import ColumnOverride
from knncore.io.table import Table
from knncore.messages import message
from knncore.progress import track_blocks

_PATH_PATTERN = r"(?i)(?P<directory>.*/)?(?P<label>[^/\t\n]+)_(?P<number>[0-9]{1,18})\.txt"
_TEST_DIRECTORY_PATTERN = r"(?i:(?<![a-z])test)|Test|测试|測試"
_BLOCK_PIXELS = 250_000


def is_bitmap_path(path: str) -> bool:
    return bool(re.fullmatch(_PATH_PATTERN, path))


def read_bitmaps(files: Mapping[str, bytes]) -> Table | None:
    """One row per file: its pixels in row-major order, label and path. None if most files are no bitmaps.

    Every key of `files` must satisfy `is_bitmap_path`. The rows of a test directory come last.
    """
    bitmaps = {path: _parse_bitmap(content) for path, content in files.items()}
    shapes = Counter(bitmap[0] for bitmap in bitmaps.values() if bitmap)
    if 2 * shapes.total() <= len(files):
        return None
    [((height, width), _)] = shapes.most_common(1)
    check_shape(len(files), height * width + 2)
    matches = {path: match for path in files if (match := re.fullmatch(_PATH_PATTERN, path))}
    directories = {path: match["directory"] or "" for path, match in matches.items()}
    test_directories = _find_test_directories(set(directories.values()))
    is_test = {path: directory in test_directories for path, directory in directories.items()}
    paths = sorted(files, key=lambda p: (is_test[p], matches[p]["label"], int(matches[p]["number"]), p))

    builder, line = GridBuilder(), bytearray(b"\t" * (2 * height * width))
    for rows in track_blocks(len(paths), max(1, _BLOCK_PIXELS // (height * width))):
        lines = bytearray()
        for path in paths[rows]:
            bitmap = bitmaps.pop(path)
            if not bitmap or bitmap[0] != (height, width):
                raise InputError("tables.bad_bitmap", file=path, height=height, width=width)
            line[::2] = bitmap[1]
            lines += line + f"{matches[path]['label']}\t{' '.join(path.split())}\n".encode()
        builder.add_lines(bytes(lines), "\t")

    names = [*(f"pixel_{index}" for index in range(height * width)), "label", "file"]
    overrides: list[ColumnOverride] = [{"kind": "number", "role": "feature"}] * (height * width)
    overrides += [{"kind": "category", "role": "label"}, {"kind": "text", "role": "ignore"}]
    return Table(
        names,
        names,
        builder.finish(),
        [NumberFormat()] * len(names),
        header=True,
        reading={},
        declared=dict(enumerate(overrides)),
        missing_markers={height * width: frozenset({""})},
        notes=[message("tables.bitmaps", count=len(paths), height=height, width=width)],
        image_shape=(height, width),
        test_rows=np.array([is_test[path] for path in paths]) if test_directories else None,
    )


def _parse_bitmap(content: bytes) -> tuple[tuple[int, int], bytes] | None:
    """The (height, width) and the ASCII digits of the pixels, or None if `content` is not a bitmap."""
    lines = content.removeprefix(b"\xef\xbb\xbf").split()
    pixels = b"".join(lines)
    if not pixels.isdigit() or len(set(map(len, lines))) > 1:
        return None
    if len(lines[0]) > 1:
        return (len(lines), len(lines[0])), pixels
    height = len(content.strip().splitlines())  # The pixels are separated by spaces.
    return ((height, len(pixels) // height), pixels) if len(pixels) % height == 0 else None


def _find_test_directories(directories: set[str]) -> set[str]:
    """The directories named for testing, disregarding the path components that all of them share."""
    components = {directory: set(enumerate(directory.split("/"))) for directory in directories}
    shared = set.intersection(*components.values())
    test_directories = {
        directory
        for directory in directories
        if any(re.search(_TEST_DIRECTORY_PATTERN, part) for _, part in components[directory] - shared)
    }
    return set() if test_directories == directories else test_directories
