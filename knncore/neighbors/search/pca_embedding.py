"""Dimensionality reduction for correlated features: the principal components, and the residual's norm."""

from functools import cached_property

import numpy as np

from knncore.neighbors.search.array_ops import compute_squared_norms, matmul
from knncore.neighbors.search.embedding import (
    EmbeddedQueries,
    Embedding,
    StoredEmbedding,
    add_rounding_margin,
)
from knncore.utils.arrays import FloatArray

MIN_DIMS = 64

_SAMPLES_PER_COMPONENT = 8


def estimate_component_count(source: Embedding) -> int:
    """About twice the data's effective dimension (its participation ratio), from a sample's Gram matrix."""
    sample = source.sample_coordinates(48)
    sample -= sample.mean(axis=0)
    squared_gram = matmul(sample, sample.T) ** 2
    squared_variance = np.sqrt(squared_gram.diagonal()).mean() ** 2
    np.fill_diagonal(squared_gram, 0)
    # The mean squared dot product of two rows is inversely proportional to the effective dimension.
    return int(min(source.n_dims, 2 * squared_variance / (squared_gram.mean() + 1e-200) + 4))


class PCAEmbedding(StoredEmbedding):
    """Any orthonormal basis is contractive, so inaccurate components cost only speed."""

    def __init__(self, source: Embedding, n_components: int) -> None:
        super().__init__(source.preprocessor, 2.0, n_components + 1)
        self._source = source

    def embed(self, queries: FloatArray) -> EmbeddedQueries:
        coordinates, compute_source_radii = self._source.embed(queries)
        projected = self._project(coordinates)
        # The residual's norm is the root of a difference of squares, so only half its digits are accurate.
        return EmbeddedQueries(
            projected, lambda distances: add_rounding_margin(compute_source_radii(distances), projected, 1e-5)
        )

    @cached_property
    def _components(self) -> FloatArray:
        """Shape (source.n_dims, n_components), from two power iterations on a sample."""
        sample = self._source.sample_coordinates(_SAMPLES_PER_COMPONENT * self.n_dims)
        sample /= np.abs(sample).max() or 1
        components = np.resize(sample, (self.n_dims - 1, sample.shape[1]))
        for _ in range(2):
            components = _orthonormalize(matmul(matmul(components, sample.T), sample))
        return np.ascontiguousarray(components.T)

    @cached_property
    def _coordinates(self) -> FloatArray:
        return np.concatenate([self._project(coordinates) for _, coordinates in self._source.iter_blocks()])

    def _project(self, coordinates: FloatArray) -> FloatArray:
        projected = matmul(coordinates, self._components)
        squared_residuals = compute_squared_norms(coordinates) - compute_squared_norms(projected)
        return np.column_stack([projected, np.sqrt(np.maximum(squared_residuals, 0))])


def _orthonormalize(vectors: FloatArray) -> FloatArray:
    """Gram-Schmidt on the rows, in place. A linearly dependent row becomes zero."""
    for index, vector in enumerate(vectors):
        basis, initial_squared_norm = vectors[:index], vector @ vector
        for _ in range(2):  # The second pass removes the rounding error of the first.
            vector -= (basis @ vector) @ basis
        squared_norm = vector @ vector
        vector *= 1 / np.sqrt(squared_norm) if squared_norm > 1e-16 * initial_squared_norm + 1e-200 else 0
    return vectors
