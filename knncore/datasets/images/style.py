"""The statistics of the training images that a drawing has to match: polarity, size, position and ink."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knncore.datasets.image_inference import ImageShape
from knncore.io.cells import sample_rows
from knncore.utils.arrays import FloatArray

_SAMPLE_SIZE = 200
_BACKGROUND_TOLERANCE = 0.2
"""The largest median border pixel that counts as low, as a fraction of the value range."""
_MIN_IMAGES_FOR_PIXEL_RANGES = 500


@dataclass(frozen=True)
class ImageStyle:
    """Lengths are in pixels, and pairs are (y, x). Coverage runs from 0 for background to 1 for ink."""

    shape: ImageShape
    background: float
    """The value that is displayed as white: the maximum, unless the images have a border of low values."""
    foreground: float
    is_integer: bool
    pixel_ranges: tuple[FloatArray, FloatArray]
    """Each pixel's minimum and maximum. Scaling would magnify ink where the training images have little."""
    size: FloatArray
    """The median extent of the ink."""
    max_width: float
    center: FloatArray
    uses_centroid: NDArray[np.bool_]
    """For each axis, whether the images are centered by their centroid rather than their bounding box."""
    thickness: float
    stroke_length: float
    thickness_exponent: float
    """The slope of log thickness against log length: 0 for one pen, -1 for a constant amount of ink."""

    def to_values(self, coverage: FloatArray) -> FloatArray:
        values = self.background + coverage * (self.foreground - self.background)
        return np.round(values, 0 if self.is_integer else 4).clip(*self.pixel_ranges)

    def to_bytes(self, X: FloatArray) -> NDArray[np.uint8]:
        """The coverage from 0 to 255, for display."""
        return np.round(255 * _compute_coverage(X, self.background, self.foreground)).astype(np.uint8)


def _compute_coverage(X: FloatArray, background: float, foreground: float) -> FloatArray:
    return np.where(np.isnan(X), 0, (X - background) / (foreground - background)).clip(0, 1)


def _compute_quantile(values: FloatArray, level: float = 0.5) -> FloatArray:
    """Along the first axis. np.quantile would import numpy.ma."""
    return np.asarray(np.sort(values, axis=0)[int(level * (len(values) - 1))])


def fit_image_style(X: FloatArray, shape: ImageShape) -> ImageStyle:
    """`X` has shape (n_images, height * width), with at least one row."""
    sampled = X[sample_rows(len(X), _SAMPLE_SIZE)].clip(-1e100, 1e100)
    present = sampled[~np.isnan(sampled)]
    low, high = (float(present.min()), float(present.max())) if len(present) else (0.0, 0.0)
    high = high if high > low else low + max(1, abs(low))
    is_border = np.ones(shape, dtype=bool)
    is_border[1:-1, 1:-1] = False
    border = _compute_coverage(sampled[:, is_border.ravel()], low, high)
    has_low_border = _compute_quantile(border.ravel()) <= _BACKGROUND_TOLERANCE
    background, foreground = (low, high) if has_low_border else (high, low)

    images = _compute_coverage(sampled, background, foreground).reshape(-1, *shape)
    images = images[images.any(axis=(1, 2))] if images.any() else np.ones((1, *shape))
    sizes, box_centers, centroids = measure_extents(images)
    uses_centroid = centroids.std(axis=0) < box_centers.std(axis=0)
    areas = images.sum(axis=(1, 2))
    lengths = _measure_perimeters(images) / 2
    log_lengths = np.log(lengths) - np.log(lengths).mean()
    slope = (log_lengths * np.log(areas / lengths)).sum() / max((log_lengths**2).sum(), 1e-9)
    if len(X) >= _MIN_IMAGES_FOR_PIXEL_RANGES:
        pixel_ranges = np.fmin.reduce(X), np.fmax.reduce(X)
    else:
        pixel_ranges = np.full(X.shape[1], low), np.full(X.shape[1], high)
    return ImageStyle(
        shape=shape,
        background=background,
        foreground=foreground,
        is_integer=bool((present == np.round(present)).all()),
        pixel_ranges=pixel_ranges,
        size=_compute_quantile(sizes),
        max_width=float(_compute_quantile(sizes[:, 1], 0.8)),
        center=_compute_quantile(np.where(uses_centroid, centroids, box_centers)),
        uses_centroid=uses_centroid,
        thickness=float(_compute_quantile(areas / lengths)),
        stroke_length=float(_compute_quantile(lengths)),
        thickness_exponent=float(np.clip(slope, -1, 0)),
    )


def measure_extents(images: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The bounding box's size and center, and the centroid, of images that are not blank. Each is (n, 2)."""
    by_axis = []
    for other_axis in (2, 1):
        peaks, masses = images.max(axis=other_axis), images.sum(axis=other_axis)
        peaks = peaks / peaks.max(axis=1, keepdims=True)
        # A partly covered pixel at either end counts in proportion.
        indices = np.arange(peaks.shape[1])
        start = np.where(peaks > 0.1, indices + 1 - peaks, np.inf).min(axis=1)
        end = np.where(peaks > 0.1, indices + peaks, 0).max(axis=1)
        centroid = (masses * (indices + 0.5)).sum(axis=1) / masses.sum(axis=1)
        by_axis.append([end - start, (start + end) / 2, centroid])
    sizes, box_centers, centroids = np.array(by_axis).transpose(1, 2, 0)
    return sizes, box_centers, centroids


def _measure_perimeters(images: FloatArray) -> FloatArray:
    """The total variation, times pi / 4, which corrects it for edges of uniformly distributed direction."""
    padded = np.pad(images, [(0, 0), (1, 1), (1, 1)])
    variation = sum(np.abs(np.diff(padded, axis=axis)).sum(axis=(1, 2)) for axis in (1, 2))
    return np.asarray(variation * np.pi / 4)
