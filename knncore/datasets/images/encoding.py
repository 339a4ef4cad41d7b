"""The compact texts that stand for an image in a case or an edit, beside the keys that are column numbers.

strokes     Strokes separated by ".". Each is URL-safe base64 of one x byte and one y byte per point.
pixels      The comma-separated values, compressed. Edits use it, so they don't depend on the rasterizer.
row         A row of the dataset, which is then excluded from the training rows.
second-row  The row of the second file that `pixels` was taken from.
shift       A number of pixels by which the image is moved to the right.
"""

import base64
from collections.abc import Mapping

import numpy as np

from knncore.errors import InputError
from knncore.utils.arrays import FloatArray
from knncore.utils.compression import compress_to_text, decompress_text

IMAGE_KEYS = ("strokes", "pixels", "row", "second-row", "shift")

_MAX_STROKES_LENGTH = 10_000
_MAX_PIXELS_BYTES = 2 * 2**20


def parse_strokes(text: str) -> list[FloatArray]:
    """Each stroke has shape (n_points, 2), as (y, x)."""
    if len(text) > _MAX_STROKES_LENGTH:
        raise InputError("images.too_many_strokes")
    try:
        strokes = [
            base64.b64decode(part + "=" * (-len(part) % 4), b"-_", validate=True) for part in text.split(".")
        ]
        return [
            np.frombuffer(data, np.uint8).reshape(-1, 2)[:, ::-1].astype(float) for data in strokes if data
        ]
    except ValueError:
        raise InputError("images.damaged") from None


def format_pixels(values: FloatArray) -> str:
    return compress_to_text(",".join(repr(value).removesuffix(".0") for value in values.tolist()).encode())


def parse_pixels(text: str, pixel_count: int) -> FloatArray:
    try:
        values = np.array(list(map(float, decompress_text(text, _MAX_PIXELS_BYTES).split(b","))))
    except ValueError:
        raise InputError("images.damaged") from None
    if np.isinf(values).any():
        raise InputError("images.damaged")
    if len(values) != pixel_count:
        raise InputError("images.wrong_size", found=len(values), expected=pixel_count)
    return values


def parse_integer(case: Mapping[str, str], key: str) -> int:
    """0 if `key` is absent."""
    try:
        return int(case.get(key, 0))
    except ValueError:
        raise InputError("images.damaged") from None
