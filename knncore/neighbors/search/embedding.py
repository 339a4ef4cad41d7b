"""Contractive embeddings: coordinates whose L1, L2 or L-infinity distance bounds the true distance below.

If two points are within some distance, their coordinates are within the corresponding radius. The converse
need not hold, so a step may move coordinates closer (clipping, hashing categories) but never further apart.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knncore.neighbors.distance import COSINE_TOLERANCE, get_minkowski_p
from knncore.neighbors.preprocessing import Preprocessor
from knncore.neighbors.search.array_ops import take
from knncore.progress import track_blocks
from knncore.utils.arrays import BLOCK_ELEMENTS, FloatArray, IntArray, subsample_rows

# Coordinates are clipped to this magnitude, so that sums of their squares fit in float32.
MAX_COORDINATE = 1e15

_CENTER_SAMPLE_SIZE = 63
_MAX_CATEGORY_BUCKETS = 32

type CoordinateBlocks = Iterable[tuple[slice, NDArray[Any]]]
"""Consecutive ranges of points, each with its coordinates, shape (block_size, n_dims)."""


class EmbeddedQueries(NamedTuple):
    coordinates: FloatArray
    """Shape (n_queries, n_dims)."""
    compute_radii: Callable[[FloatArray], FloatArray]
    """Maps a true distance per query to a radius in the embedding that contains every row that close."""


class Embedding(ABC):
    """Maps points to `n_dims` coordinates, which are compared in the Lp norm with p = `norm`."""

    def __init__(self, preprocessor: Preprocessor, norm: float, n_dims: int) -> None:
        self.preprocessor, self.norm, self.n_dims = preprocessor, norm, n_dims

    @abstractmethod
    def embed(self, queries: FloatArray) -> EmbeddedQueries: ...

    @abstractmethod
    def sample_coordinates(self, max_rows: int = 255) -> FloatArray:
        """The coordinates of at most `max_rows` evenly spaced training rows."""

    @abstractmethod
    def iter_blocks(self, row_indices: IntArray | None = None, alignment: int = 1) -> CoordinateBlocks:
        """The coordinates of `row_indices` (default: all rows). Blocks start at multiples of `alignment`."""

    def _iter_ranges(self, row_indices: IntArray | None, alignment: int, n_columns: int) -> Iterator[slice]:
        n_rows = len(self.preprocessor.points if row_indices is None else row_indices)
        return track_blocks(n_rows, alignment * max(8, BLOCK_ELEMENTS // 8 // n_columns // alignment))


class StoredEmbedding(Embedding):
    """Stores its training coordinates, which are small and costly, for all the algorithms that use it."""

    @property
    @abstractmethod
    def _coordinates(self) -> NDArray[Any]:
        """Shape (n_samples, n_dims)."""

    def sample_coordinates(self, max_rows: int = 255) -> FloatArray:
        return subsample_rows(self._coordinates, max_rows)

    def iter_blocks(self, row_indices: IntArray | None = None, alignment: int = 1) -> CoordinateBlocks:
        for block in self._iter_ranges(row_indices, alignment, self.n_dims):
            yield block, _select_rows(self._coordinates, row_indices, block)


class _Normalization(NamedTuple):
    center: FloatArray
    """Shape (n_numeric_features,)."""
    factors: FloatArray
    """Shape (n_features,): the preprocessor's factors times `scale`."""
    scale: float
    """Embedding units per unit of true distance."""


class CenteredEmbedding(Embedding):
    """Centers numeric features, scales them to a magnitude near 1, and one-hot encodes categorical ones."""

    def __init__(self, preprocessor: Preprocessor, norm: float) -> None:
        self._is_cosine = preprocessor.metric == "cosine"
        is_active = preprocessor.factors > 0
        self._numeric = np.flatnonzero(is_active & ~preprocessor.categorical)
        self._categorical = np.flatnonzero(is_active & preprocessor.categorical)
        ranges = preprocessor.data_max - preprocessor.data_min
        # One extra bucket separates an unseen category from the training categories.
        self._bucket_counts = [
            int(min(_MAX_CATEGORY_BUCKETS, ranges[feature] + 2.5)) for feature in self._categorical
        ]
        super().__init__(preprocessor, norm, max(1, len(self._numeric) + sum(self._bucket_counts)))
        # By Hölder's inequality, a vector's length in `norm` is at most this multiple of its length in p.
        exponent = max(0.0, 1 / norm - 1 / get_minkowski_p(preprocessor))
        self._norm_ratio = float(is_active.sum() or 1) ** exponent

    def embed(self, queries: FloatArray) -> EmbeddedQueries:
        coordinates = self._transform(queries)

        def compute_radii(distances: FloatArray) -> FloatArray:
            if self._is_cosine:
                distances = np.sqrt(2 * (distances + COSINE_TOLERANCE))
            with np.errstate(over="ignore"):
                radii = distances * (self._normalization.scale * self._norm_ratio * (1 + 1e-8))
                radii = add_rounding_margin(radii, coordinates, 1e-14)
            return np.asarray(np.minimum(radii, 4 * MAX_COORDINATE * self.n_dims))

        return EmbeddedQueries(coordinates, compute_radii)

    def sample_coordinates(self, max_rows: int = 255) -> FloatArray:
        return self._transform(subsample_rows(self.preprocessor.points, max_rows))

    def iter_blocks(self, row_indices: IntArray | None = None, alignment: int = 1) -> CoordinateBlocks:
        points = self.preprocessor.points
        for block in self._iter_ranges(row_indices, alignment, max(self.n_dims, points.shape[1])):
            yield block, self._transform(_select_rows(points, row_indices, block))

    @cached_property
    def _normalization(self) -> _Normalization:
        sample = subsample_rows(self.preprocessor.points, _CENTER_SAMPLE_SIZE)
        median_index = len(sample) // 2
        center = np.partition(sample[:, self._numeric], median_index, axis=0)[median_index]
        factors = np.ones(sample.shape[1]) if self._is_cosine else self.preprocessor.factors
        with np.errstate(over="ignore"):
            magnitudes = np.abs(self._transform_unclipped(sample, center, factors)).max(axis=1)
            scale = float(np.clip(1 / compute_robust_max(magnitudes), 1e-100, 1e100))
            factors = np.minimum(factors * scale, 1e300)
        return _Normalization(center, np.where(factors > 1e-300, factors, 0.0), scale)

    def _transform(self, points: FloatArray) -> FloatArray:
        center, factors, _ = self._normalization
        with np.errstate(over="ignore"):
            coordinates = self._transform_unclipped(points, center, factors)
        return np.clip(coordinates, -MAX_COORDINATE, MAX_COORDINATE, out=coordinates)

    def _transform_unclipped(self, points: FloatArray, center: FloatArray, factors: FloatArray) -> FloatArray:
        numeric = points if len(self._numeric) == points.shape[1] else points[:, self._numeric]
        scaled: FloatArray = numeric - center
        scaled *= factors[self._numeric]
        if scaled.shape[1] == self.n_dims:
            return scaled
        coordinates = np.zeros((len(points), self.n_dims))
        offset, rows = scaled.shape[1], np.arange(len(points))
        coordinates[:, :offset] = scaled
        for feature, n_buckets in zip(self._categorical, self._bucket_counts, strict=True):
            buckets = np.floor(points[:, feature]).clip(-1e9, 1e9).astype(np.intp) % n_buckets
            # Two categories differ in two coordinates, whose norm equals the feature's weight.
            coordinates[rows, offset + buckets] = factors[feature] * 0.5 ** (1 / self.norm)
            offset += n_buckets
        return coordinates


def _select_rows(array: NDArray[Any], row_indices: IntArray | None, block: slice) -> NDArray[Any]:
    return array[block] if row_indices is None else take(array, row_indices[block], 0)


def add_rounding_margin(radii: FloatArray, coordinates: FloatArray, relative_error: float) -> FloatArray:
    """Widen `radii` to cover an error of `relative_error` times the magnitude of each point."""
    return np.asarray(radii + relative_error * (radii + np.einsum("ij->i", np.abs(coordinates))) + 1e-100)


def detect_grid_steps(sample: FloatArray) -> FloatArray:
    """Per column, the step of which all values are multiples (as with counts or ratings), or 0 if none."""
    steps = np.abs(sample).min(axis=0, where=np.abs(sample) > 1e-100, initial=MAX_COORDINATE)
    multiples = sample / steps
    is_on_grid = np.abs(multiples - np.rint(multiples)).max(axis=0) < 1e-9
    return np.where(is_on_grid & (steps < MAX_COORDINATE), steps, 0.0)


def compute_robust_bounds(embedding: Embedding, margin: float = 0.0) -> tuple[FloatArray, FloatArray]:
    """Each coordinate's minimum and maximum without outliers, widened by `margin` times the range."""
    sample = embedding.sample_coordinates()
    limit = 1.5 * compute_robust_max(np.abs(sample).max(axis=1))
    lower, upper = sample.min(axis=0), sample.max(axis=0)
    padding = (upper - lower) * margin
    return (lower - padding).clip(-limit, limit), (upper + padding).clip(-limit, limit)


def compute_robust_max(magnitudes: FloatArray) -> float:
    """The maximum, capped at twice the 90th percentile of the positive values. 1 if there are none."""
    ordered = np.sort(magnitudes[magnitudes > 0])
    return float(min(ordered[-1], 2 * ordered[len(ordered) * 9 // 10])) if len(ordered) else 1.0
