"""Conversion of strokes to pixel values: cropped, scaled, centered and inked like the training images."""

import math

import numpy as np

from knncore.datasets.images.style import ImageStyle, measure_extents
from knncore.utils.arrays import FloatArray

_MIN_GRID_SIZE = 32
"""Smaller images are supersampled."""
_MAX_STRETCH = 2.0
"""The limit on the ratio of the two axes' scale factors, so that a dash or a bar keeps its shape."""
_WIDTH_ADJUSTMENT = 0.5
"""How far the width moves towards the training images' median, on a logarithmic scale."""
_BLOCK_ELEMENTS = 200_000


def rasterize_strokes(strokes: list[FloatArray], style: ImageStyle) -> FloatArray:
    """Each stroke has shape (n_points, 2), as (y, x) in any unit. Returns shape (height * width,)."""
    # Shape (n_segments, 2 ends, 2 axes). A single point is a segment of length 0.
    segments = np.concatenate(
        [np.stack([each[:-1], each[1:]] if len(each) > 1 else [each, each], axis=1) for each in strokes]
    )
    low, high = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
    segments, extent = segments - (low + high) / 2, np.maximum(high - low, 1e-9)

    scaled = segments * _compute_scale(extent, style, style.thickness)
    length = np.hypot(*(scaled[:, 1] - scaled[:, 0]).T).sum() + style.thickness
    thickness = style.thickness * np.clip((length / style.stroke_length) ** style.thickness_exponent, 0.5, 2)
    thickness = min(thickness, style.size[0] / 2)
    scaled = segments * _compute_scale(extent, style, thickness)

    middle = np.array(style.shape) / 2
    centroid = measure_extents(_draw_segments(scaled + middle, thickness, style)[None])[2][0]
    center = style.center - np.where(style.uses_centroid, centroid - middle, 0)
    margin = np.minimum(np.abs(scaled).max(axis=(0, 1)) + thickness / 2, middle)
    coverage = _draw_segments(scaled + center.clip(margin, 2 * middle - margin), thickness, style)
    return style.to_values(coverage.ravel())


def _compute_scale(extent: FloatArray, style: ImageStyle, thickness: float) -> FloatArray:
    """The (y, x) factors that fit a drawing of size `extent` to the training images' bounding box."""
    height, width, max_width = np.maximum(np.array([*style.size, style.max_width]) - thickness, 1)
    y_scale = min(height / extent[0], _MAX_STRETCH * max_width / extent[1])
    aspect = width / (y_scale * extent[1])
    stretch = aspect**_WIDTH_ADJUSTMENT if aspect < _MAX_STRETCH else 1
    return np.array([y_scale, min(y_scale * stretch, max_width / extent[1])])


def _draw_segments(segments: FloatArray, thickness: float, style: ImageStyle) -> FloatArray:
    """The antialiased coverage of a round pen, with shape (height, width)."""
    height, width = style.shape
    factor = math.ceil(_MIN_GRID_SIZE / max(style.shape))
    grid_y, grid_x = ((np.arange(size * factor) + 0.5) / factor for size in style.shape)
    squared_distances = np.full((len(grid_y), len(grid_x)), np.inf)
    block_size = max(1, _BLOCK_ELEMENTS // squared_distances.size)
    for first in range(0, len(segments), block_size):
        (y0, x0), (y1, x1) = segments[first : first + block_size].transpose(1, 2, 0)[..., None, None]
        y, x, dy, dx = grid_y[:, None] - y0, grid_x - x0, y1 - y0, x1 - x0
        along = ((y * dy + x * dx) / (dy**2 + dx**2 + 1e-12)).clip(0, 1)
        nearest = ((y - along * dy) ** 2 + (x - along * dx) ** 2).min(axis=0)
        np.minimum(squared_distances, nearest, out=squared_distances)
    radius = max(thickness / 2, 0.5)
    coverage = ((radius - np.sqrt(squared_distances)) * factor + 0.5).clip(0, 1)
    return np.asarray(coverage.reshape(height, factor, width, factor).mean(axis=(1, 3)))
