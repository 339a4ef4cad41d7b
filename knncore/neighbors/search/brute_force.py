"""Brute-force search: the exact distance from every query to every training row."""

from collections.abc import Iterator

import numpy as np

from knncore.neighbors.distance import TIE_TOLERANCE, compute_distances
from knncore.neighbors.preprocessing import Preprocessor
from knncore.neighbors.search.array_ops import find_at_most
from knncore.neighbors.search.base import SearchAlgorithm
from knncore.neighbors.search.results import Candidates
from knncore.utils.arrays import BLOCK_ELEMENTS, FloatArray, iter_slices


class BruteForce(SearchAlgorithm):
    """The fastest algorithm for small workloads, and the reference for all the others."""

    def __init__(self, preprocessor: Preprocessor) -> None:
        self._preprocessor = preprocessor

    def get_block_size(self, k: int) -> int:
        return BLOCK_ELEMENTS // int(max(self._preprocessor.points.shape))

    def iter_candidates(self, queries: FloatArray, k: int) -> Iterator[Candidates]:
        points = self._preprocessor.points
        distances = np.empty((len(queries), len(points)))
        for chunk in iter_slices(len(points), BLOCK_ELEMENTS // queries.size):
            distances[:, chunk] = compute_distances(self._preprocessor, queries[:, None], points[chunk])
        kth_distances = np.partition(distances, k - 1, axis=1)[:, k - 1]
        pairs = find_at_most(distances, kth_distances * (1 + TIE_TOLERANCE))
        yield Candidates(slice(0, len(queries)), *pairs, distances[pairs])
