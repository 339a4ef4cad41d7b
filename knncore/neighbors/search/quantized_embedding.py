"""Euclidean coordinates quantized to integers so small that several dot products fit in one 64-bit word."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.neighbors.search.array_ops import compute_squared_norms
from knncore.neighbors.search.embedding import (
    EmbeddedQueries,
    Embedding,
    StoredEmbedding,
    compute_robust_max,
    detect_grid_steps,
)
from knncore.utils.arrays import FloatArray

# On gridded data, rows whose norm is up to this multiple of the sample's maximum are quantized exactly.
_GRID_HEADROOM = 1.5


def compute_max_norm(n_lanes: int) -> int:
    """The largest vector norm r for which the scores, 0 to 2r² + 1, fit in a lane of 64 // n_lanes bits."""
    return int(np.sqrt(2 ** (64 // n_lanes - 1) - 2))


class QuantizedEmbedding(StoredEmbedding):
    """Projects the coordinates of `source` onto a ball, which is contractive, and rounds them."""

    def __init__(self, source: Embedding, n_lanes: int) -> None:
        super().__init__(source.preprocessor, 2.0, source.n_dims)
        self._source, self.n_lanes = source, n_lanes
        # The ball's radius in quantized units. Rounding adds up to sqrt(n_dims) / 2 to a norm.
        self._radius = max(0.0, compute_max_norm(n_lanes) - np.sqrt(source.n_dims) / 2 - 1e-6)

    def embed(self, queries: FloatArray) -> EmbeddedQueries:
        coordinates, compute_source_radii = self._source.embed(queries)
        quantized, errors = self.quantize(coordinates)

        def compute_radii(distances: FloatArray) -> FloatArray:
            radii = compute_source_radii(distances) * (self._radius / self._source_radius)
            radii += errors + self._quantized_training[1]
            # The cap is twice the ball's diameter, so it excludes no row.
            return np.asarray(np.minimum(radii, 4 * compute_max_norm(self.n_lanes)))

        return EmbeddedQueries(quantized, compute_radii)

    def quantize(self, coordinates: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Quantize source coordinates. Also returns the norm of each row's rounding error."""
        norms = np.sqrt(compute_squared_norms(coordinates))
        scaled = coordinates * (self._radius / np.maximum(norms, self._source_radius))[:, None]
        quantized = np.rint(scaled)
        scaled -= quantized
        return quantized, np.sqrt(compute_squared_norms(scaled)) + 1e-6

    @cached_property
    def _source_radius(self) -> float:
        """The ball's radius in the units of `source`."""
        sample = self._source.sample_coordinates()
        norms = np.sqrt(compute_squared_norms(sample))
        # If the data's own grid step maps to an integer, there is no rounding error.
        if step := detect_grid_steps(sample.reshape(-1, 1))[0]:
            units_per_step = self._radius * step // (_GRID_HEADROOM * norms.max())
            if units_per_step >= 1:
                return float(self._radius * step / units_per_step)
        return compute_robust_max(norms) * 1.05

    @cached_property
    def _quantized_training(self) -> tuple[NDArray[np.int16], float]:
        """The training coordinates, and their maximum rounding error."""
        quantized, max_error = np.empty((len(self.preprocessor.points), self.n_dims), dtype=np.int16), 0.0
        for block, coordinates in self._source.iter_blocks():
            quantized[block], errors = self.quantize(coordinates)
            max_error = max(max_error, errors.max())
        return quantized, max_error

    @property
    def _coordinates(self) -> NDArray[Any]:
        return self._quantized_training[0]
