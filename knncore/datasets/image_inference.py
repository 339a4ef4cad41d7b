"""Recognition of tables whose rows are images: which columns are the pixels, and the image's shape."""

import math
import re
from itertools import groupby
from typing import NamedTuple

import numpy as np

from knncore.datasets.column_inference import ColumnInference
from knncore.datasets.target_inference import is_discrete, is_plausible_target
from knncore.errors import InputError
from knncore.io import Table
from knncore.io.cells import sample_rows
from knncore.utils.arrays import FloatArray

ImageShape = tuple[int, int]
"""(height, width)."""

IMAGE_SHAPE_PATTERN = r"none|[1-9][0-9]{0,3}x[1-9][0-9]{0,3}"

_MIN_PIXEL_COUNT = 36
_MAX_OTHER_COLUMNS = 3
"""Beside unnamed pixels: a target, and perhaps an index and an id."""
_SAMPLE_SIZE = 100
_MAX_ADJACENT_DIFFERENCE = 0.85
"""The mean difference between adjacent pixels, relative to that between distant pixels."""
_PIXEL_NAME = re.compile(r"(pixel|pix|px|像素) ?\d+( \d+)?|\d+x\d+")


class ImageLayout(NamedTuple):
    shape: ImageShape
    pixels: list[ColumnInference]
    """In row-major order."""


def find_image_layout(table: Table, columns: list[ColumnInference]) -> ImageLayout | None:
    """From the `image_shape` read option, else from the file, else from the headings or the values."""
    option = table.reading.get("image_shape")
    if option == "none":
        return None
    if option is not None:
        return _fit_given_shape(option, columns)
    if table.image_shape:
        return ImageLayout(table.image_shape, columns[: math.prod(table.image_shape)])
    if len(columns) < _MIN_PIXEL_COUNT:
        return None
    named = [column for column in columns if _PIXEL_NAME.fullmatch(column.name)]
    if len(named) >= _MIN_PIXEL_COUNT:
        shape = _infer_named_shape(named)
        return ImageLayout(shape, named) if shape else None
    run = _find_number_run(columns)
    side = math.isqrt(len(run))
    if side**2 < _MIN_PIXEL_COUNT or len(columns) - side**2 > _MAX_OTHER_COLUMNS:
        return None
    pixels = _select_pixels(run, side**2)
    return ImageLayout((side, side), pixels) if _has_image_structure(_sample_values(pixels), side) else None


def _fit_given_shape(text: str, columns: list[ColumnInference]) -> ImageLayout:
    if not re.fullmatch(IMAGE_SHAPE_PATTERN, text):
        raise InputError("target.bad_image_shape", text=text)
    height, width = map(int, text.split("x"))
    named = [column for column in columns if _PIXEL_NAME.fullmatch(column.name)]
    run = named if len(named) == height * width else _find_number_run(columns)
    if not 0 <= len(run) - height * width <= _MAX_OTHER_COLUMNS:
        raise InputError(
            "target.image_shape_mismatch", height=height, width=width, needed=height * width, found=len(run)
        )
    return ImageLayout((height, width), _select_pixels(run, height * width))


def _infer_named_shape(pixels: list[ColumnInference]) -> ImageShape | None:
    """Names such as pixel_2_5 and 3x6 give the row and the column. Others imply a square."""
    positions = [re.findall(r"\d+", column.name) for column in pixels]
    if all(len(position) == 2 for position in positions):
        height = len(list(groupby(row for row, _ in positions)))
        width = len({column for _, column in positions})
    else:
        height = width = math.isqrt(len(pixels))
    return (height, width) if height * width == len(pixels) else None


def _find_number_run(columns: list[ColumnInference]) -> list[ColumnInference]:
    """The longest run of adjacent number columns."""
    runs = groupby(columns, lambda column: column.kind == "number")
    return max((list(run) for is_number, run in runs if is_number), key=len, default=[])


def _select_pixels(run: list[ColumnInference], pixel_count: int) -> list[ColumnInference]:
    """Drop columns from the ends of `run`, each time the one that is less like a pixel."""
    while len(run) > pixel_count:
        first, last = _score_non_pixel(run[0], run[1]), _score_non_pixel(run[-1], run[-2])
        run = run[1:] if first > last else run[:-1]
    return run


def _score_non_pixel(column: ColumnInference, adjacent: ColumnInference) -> tuple[bool, bool, bool, float]:
    """Higher for an index, a heading unlike the next, a plausible class, and values unlike the next."""
    values = _sample_values([column, adjacent])
    values -= values.mean(axis=0)
    norm = math.sqrt((values**2).sum(axis=0).prod())
    correlation = float((values[:, 0] * values[:, 1]).sum()) / norm if norm else 0.0
    has_other_name = re.sub(r"\d+", "", column.name) != re.sub(r"\d+", "", adjacent.name)
    is_class = is_discrete(column) and is_plausible_target(column)
    return column.ignore_reason is not None, has_other_name, is_class, -correlation


def _sample_values(columns: list[ColumnInference]) -> FloatArray:
    """Shape (n_sampled_rows, len(columns)), with 0 for missing values."""
    rows = sample_rows(columns[0].stats.n_rows, _SAMPLE_SIZE)
    values = np.array([column.stats.numbers.values[rows] for column in columns], dtype=np.float64).T
    return np.where(np.isnan(values), 0, values).clip(-1e50, 1e50)


def _has_image_structure(values: FloatArray, side: int) -> bool:
    """Whether the columns share one range, and each resembles its neighbors both across and down.

    In a spectrum or a time series, resemblance only falls with the offset.
    """
    ranges = np.sort(values.max(axis=0) - values.min(axis=0))
    if not 0 < ranges[-1] <= 2 * ranges[len(ranges) * 3 // 4]:
        return False
    centered = values - values.mean(axis=0) if len(values) >= 10 else values

    def compute_difference(offset: int) -> float:
        return float(np.abs(centered[:, offset:] - centered[:, :-offset]).mean())

    across, down = compute_difference(1), compute_difference(side)
    # These offsets lead half a row aside, to pixels that are neither in the same column nor adjacent.
    distant = min(compute_difference(side // 2), compute_difference(side + side // 2))
    return max(across, down) < _MAX_ADJACENT_DIFFERENCE * distant
