"""The pixel values of a new case in a dataset of images."""

import numpy as np

from knncore.datasets.alignment import encode_case
from knncore.datasets.dataset import Dataset
from knncore.datasets.edits import Case
from knncore.datasets.images.encoding import parse_integer, parse_pixels, parse_strokes
from knncore.datasets.images.rasterization import rasterize_strokes
from knncore.datasets.images.style import ImageStyle
from knncore.errors import InputError
from knncore.utils.arrays import FloatArray


def get_case_row(dataset: Dataset, case: Case, default_row: int | None) -> int | None:
    """The 0-based row that `case` is taken from, or None if it is a drawing or typed values."""
    if "row" not in case:
        return None if case.keys() - {"shift"} else default_row
    number = parse_integer(case, "row")
    if not 1 <= number <= len(dataset.X):
        raise InputError("images.no_such_row", row=number)
    return number - 1


def encode_image_case(dataset: Dataset, case: Case, default_row: int) -> FloatArray:
    """Shape (1, n_features), and all NaN for an empty drawing. Typed columns override the image's pixels."""
    if "strokes" in case:
        if not (strokes := parse_strokes(case["strokes"])):
            return np.full((1, len(dataset.features)), np.nan)
        values = rasterize_strokes(strokes, dataset.image_style)[None]
    elif "pixels" in case:
        values = parse_pixels(case["pixels"], len(dataset.features))[None]
    else:
        row = get_case_row(dataset, case, None)
        values = (dataset.unedited or dataset).X[[default_row]] if row is None else dataset.X[[row]]
    if shift := parse_integer(case, "shift"):
        values = shift_images(values, shift, dataset.image_style)
    if texts := {int(key): text for key, text in case.items() if key.isdigit()}:
        values = np.where(
            [column.number in texts for column in dataset.features], encode_case(dataset, texts), values
        )
    return values


def shift_images(X: FloatArray, shift: int, style: ImageStyle) -> FloatArray:
    """Move each row of `X` to the right by `shift` pixels, and fill the gap with the background."""
    height, width = style.shape
    sources = np.arange(width) - max(-width, min(shift, width))
    moved = X.reshape(-1, height, width)[:, :, sources.clip(0, width - 1)]
    return np.where((sources >= 0) & (sources < width), moved, style.background).reshape(X.shape)
