"""The first two principal components of the scaled, weighted features.

A category is one-hot encoded at a length that keeps its difference of 1. The components are fitted on
a sample of bounded size, and the variance that they explain is measured on all rows.
"""

import numpy as np

from knncore.neighbors.preprocessing import Preprocessor
from knncore.progress import track_blocks
from knncore.utils.arrays import BLOCK_ELEMENTS, FloatArray, IntArray
from knncore.utils.shuffling import create_permutation

_MAX_SAMPLE_ROWS = 5000
_MAX_SAMPLE_ELEMENTS = 1_000_000
_MAX_CATEGORIES = 32
_MAX_ONE_HOT_DIMS = 1000
_MAX_ITERATIONS = 300
_MAX_MULTIPLICATIONS = 200_000_000
_TOLERANCE = 1e-12


class FeatureMap:
    """`positions` has shape (n_samples, 2), in units of Euclidean distance.

    `explained_variance_ratio` has shape (2,), and `feature_shares`, shape (2, n_features), holds each
    feature's share of a component's squared loadings.
    """

    def __init__(self, preprocessor: Preprocessor, X: FloatArray) -> None:
        self._preprocessor = preprocessor
        is_used = preprocessor.factors > 0
        self._numbers = np.flatnonzero(is_used & ~preprocessor.categorical)
        categorical = np.flatnonzero(is_used & preprocessor.categorical)
        max_codes = int(np.clip(_MAX_ONE_HOT_DIMS // max(len(categorical), 1), 2, _MAX_CATEGORIES))
        counts = [np.bincount(_shift_codes(X[:, feature])) for feature in categorical]
        frequent = [np.argsort(-count, kind="stable")[:max_codes] for count in counts]
        self._one_hot_codes = np.concatenate([np.empty(0, dtype=np.intp), *frequent])
        self._one_hot_features = categorical.repeat([len(codes) for codes in frequent])
        features = np.concatenate([self._numbers, self._one_hot_features])

        n_rows = min(_MAX_SAMPLE_ROWS, _MAX_SAMPLE_ELEMENTS // max(len(features), X.shape[1]))
        sample = self._encode(X[create_permutation(len(X), seed=0)[:n_rows]])
        self._center = (sample / len(sample)).sum(axis=0)
        sample -= self._center
        # In this unit no square overflows or underflows.
        unit = float(np.abs(sample).max(initial=0)) or 1.0
        self._components = _compute_components(sample / unit)
        self.feature_shares = np.array(
            [np.bincount(features, row**2, X.shape[1]) for row in self._components]
        )

        self.positions = np.empty((len(X), 2))
        sums, squares = np.zeros(len(self._numbers)), 0.0
        for block in track_blocks(len(X), BLOCK_ELEMENTS // max(len(features), X.shape[1])):
            centered = self._encode(X[block]) - self._center
            self.positions[block] = self._project_centered(centered)
            numbers = centered[:, : len(self._numbers)] / unit
            sums, squares = (
                sums + numbers.sum(axis=0),
                squares + float(np.einsum("ij,ij->", numbers, numbers)),
            )
        variance = squares / len(X) - float(((sums / len(X)) ** 2).sum())
        for feature, count in zip(categorical, counts, strict=True):
            variance += (preprocessor.factors[feature] / unit) ** 2 / 2 * (1 - ((count / len(X)) ** 2).sum())
        with np.errstate(all="ignore"):
            self.explained_variance_ratio = np.nan_to_num(
                (self.positions / unit).var(axis=0) / variance
            ).clip(0, 1)

    def project(self, X: FloatArray) -> FloatArray:
        """The positions of raw rows, shape (n_queries, 2)."""
        return self._project_centered(self._encode(X) - self._center)

    def _project_centered(self, centered: FloatArray) -> FloatArray:
        return np.asarray(np.einsum("ik,jk->ij", centered, self._components))

    def _encode(self, X: FloatArray) -> FloatArray:
        """The used numbers, followed by the one-hot columns. A rare or unseen category is all zeros."""
        preprocessor, features = self._preprocessor, self._one_hot_features
        scaled = (
            preprocessor.transform(X) if preprocessor.metric == "cosine" else preprocessor.scale_values(X)
        )
        one_hot = (_shift_codes(X[:, features]) == self._one_hot_codes) * (
            preprocessor.factors[features] / 2**0.5
        )
        return np.concatenate([scaled[:, self._numbers], one_hot], axis=1)


def _shift_codes(codes: FloatArray) -> IntArray:
    """Category codes from 1, with 0 for a missing value."""
    return np.where(np.isnan(codes), 0, codes + 1).astype(np.intp)


def _compute_components(centered: FloatArray) -> FloatArray:
    """Two orthonormal rows by power iteration with deflation. A row is zero if no variance is left.

    numpy.linalg is a separate download in the browser, and a full decomposition costs far more.
    """
    n_dims = centered.shape[1]
    components = np.zeros((2, n_dims))
    min_variance = _TOLERANCE * float(np.einsum("ij,ij->", centered, centered))
    n_iterations = min(_MAX_ITERATIONS, _MAX_MULTIPLICATIONS // max(4 * centered.size, 1))
    for index in range(min(2, n_dims)):
        # A fixed irregular start is almost never orthogonal to a component.
        vector = np.sin(np.arange(1.0, n_dims + 1) ** (2 + index))
        for _ in range(n_iterations):
            product = np.einsum("i,ij->j", np.einsum("ij,j->i", centered, vector), centered)
            product -= (components @ product) @ components
            norm = float(np.sqrt(product @ product))
            if norm <= min_variance:
                return components
            previous, vector = vector, product / norm
            if np.abs(vector - previous).max() < _TOLERANCE:
                break
        components[index] = vector * np.sign(vector[np.abs(vector).round(6).argmax()])
    return components
