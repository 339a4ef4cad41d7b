"""Exact inverted-file (IVF) search: scan only the k-means cells that intersect a query's radius.

Each row belongs to the cell of its nearest centroid. The hyperplane between two centroids is shifted until it
touches the cell's rows, and a query skips the cell if that hyperplane is outside its radius.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from knncore.neighbors.search.array_ops import (
    compute_reduced_norm,
    compute_squared_norms,
    get_sentinel,
    matmul,
    pop_smallest,
    radix_argsort,
    take,
)
from knncore.neighbors.search.base import SearchAlgorithm
from knncore.neighbors.search.embedding import Embedding
from knncore.neighbors.search.quantized_embedding import QuantizedEmbedding
from knncore.neighbors.search.refinement import IndexPairs, Refiner, search_halves
from knncore.neighbors.search.results import Candidates
from knncore.neighbors.search.scorers.base import (
    SLOT_ALIGNMENT,
    EmbeddingScorer,
    Scores,
    cast_thresholds,
    filter_scores,
)
from knncore.neighbors.search.scorers.dot_product import create_matrix
from knncore.progress import report_progress, track_range
from knncore.utils.arrays import BLOCK_ELEMENTS, BoolArray, FloatArray, IntArray

_PADDING = -1
_SAMPLES_PER_CELL = 20
# The approximate fraction of probes that remains once the hyperplanes are shifted by their margins.
_MARGIN_PROBE_RATIO = 0.7
# The approximate ratio of the bound from a query's seed cell to its true k-th distance.
_SEED_BOUND_RATIO = 1.1
# The approximate fraction of a block's work that is done after the seed cells, and after the other cells.
_SEED_PROGRESS, _PROBE_PROGRESS = 0.05, 0.95


class Partition(NamedTuple):
    cells: IntArray
    """Each training row's cell, shape (n_samples,)."""
    margins: FloatArray
    """`margins[other, cell]` is the minimum, over the rows of `cell`, of score(other) - score(cell)."""


class CoarseQuantizer:
    """The cells' centroids, shape (n_cells, n_dims). `n_cells` must be a multiple of `SLOT_ALIGNMENT`."""

    def __init__(self, embedding: Embedding, centroids: FloatArray) -> None:
        self.embedding, self.n_cells, self._centroids = embedding, len(centroids), centroids
        self._slots = slice(0, self.n_cells)
        self._matrix = create_matrix(embedding, [(self._slots, centroids)], self.n_cells)

    @classmethod
    def fit(cls, embedding: Embedding, n_cells: int) -> CoarseQuantizer:
        """Run two k-means iterations on a sample."""
        sample = embedding.sample_coordinates(_SAMPLES_PER_CELL * n_cells)
        centroids = sample[np.arange(n_cells) * len(sample) // n_cells]
        for _ in range(2):
            cells = cls(embedding, centroids).score(sample).argmin(axis=1)
            sums = np.column_stack([np.bincount(cells, column, n_cells) for column in sample.T])
            # The previous centroid has a weight of 1/8, which keeps an empty cell's centroid unchanged.
            centroids = (sums + centroids / 8) / (np.bincount(cells, minlength=n_cells)[:, None] + 1 / 8)
        return cls(embedding, centroids)

    def convert_to(self, embedding: Embedding) -> CoarseQuantizer:
        """The same centroids in `embedding`, which is this quantizer's embedding or a quantization of it."""
        if isinstance(embedding, QuantizedEmbedding):
            return CoarseQuantizer(embedding, embedding.quantize(self._centroids)[0])
        return self

    def score(self, coordinates: FloatArray) -> Scores:
        """Dot-product scores, shape (n_points, n_cells). The difference of two is linear in the point."""
        return self._matrix.score(self._matrix.encode(coordinates), self._slots)

    def select_probes(
        self,
        coordinates: FloatArray,
        scores: Scores,
        seed_cells: IntArray,
        radii: FloatArray,
        margins: FloatArray,
    ) -> BoolArray:
        """The cells that may contain a row within each query's radius, shape (n_queries, n_cells)."""
        norms = np.sqrt(compute_squared_norms(coordinates))
        rounding_errors = 1e-10 * self._max_norm * (self._max_norm + radii + norms) + 1e-200
        thresholds = take(self._lipschitz_constants, seed_cells, 0)
        thresholds *= radii[:, None]
        thresholds += (scores[np.arange(len(seed_cells)), seed_cells] + rounding_errors)[:, None]
        thresholds -= take(margins, seed_cells, 0)
        return np.asarray(scores <= thresholds)

    def estimate_scan_fraction(self, queries: FloatArray, kth_distances: FloatArray) -> float:
        """The fraction of the rows that a query scans. Does not compute `partition` for the estimate."""
        coordinates, compute_radii = self.embedding.embed(queries)
        scores, radii = self.score(coordinates), compute_radii(kth_distances * _SEED_BOUND_RATIO)
        is_partitioned = "partition" in vars(self)
        margins = self.partition.margins if is_partitioned else np.zeros_like(self._lipschitz_constants)
        is_probed = self.select_probes(coordinates, scores, scores.argmin(axis=1), radii, margins)
        if is_partitioned:
            cells = self.partition.cells
            return float(is_probed.mean(axis=0) @ np.bincount(cells, minlength=self.n_cells) / len(cells))
        fraction = is_probed.mean()
        return float(fraction * max(fraction, _MARGIN_PROBE_RATIO))

    @cached_property
    def partition(self) -> Partition:
        cells = np.empty(len(self.embedding.preprocessor.points), dtype=np.intp)
        dtype = self.score(self._centroids[:1]).dtype
        margins = np.full((self.n_cells, self.n_cells), get_sentinel(dtype), dtype=dtype)
        max_chunk_size = BLOCK_ELEMENTS // 2 // self.n_cells
        for block, coordinates in self.embedding.iter_blocks():
            for chunk in _iter_growing_slices(block.start, len(coordinates), max_chunk_size):
                scores = self.score(coordinates[chunk])
                nearest = cells[block][chunk] = scores.argmin(axis=1)
                row_starts = np.arange(0, scores.size, self.n_cells)
                scores -= take(scores, row_starts + nearest)[:, None]
                # Few entries lower a minimum, so only those are scattered.
                updates = np.flatnonzero(scores < take(margins, nearest, 0))
                targets = updates + take(nearest * self.n_cells - row_starts, updates // self.n_cells)
                np.minimum.at(margins.reshape(-1), targets, take(scores, updates))
        cell_sizes = np.bincount(cells, minlength=self.n_cells)
        return Partition(cells, np.where(cell_sizes, margins.T.copy(), np.inf))

    @cached_property
    def _max_norm(self) -> float:
        return float(np.sqrt(compute_squared_norms(self._centroids).max()))

    @cached_property
    def _lipschitz_constants(self) -> FloatArray:
        """The dual-norm distance between each two centroids, which bounds their score difference's slope."""
        columns = np.ascontiguousarray(self._centroids.T)
        if (norm := self.embedding.norm) != 2:
            differences = (column - column[:, None] for column in columns)
            return compute_reduced_norm(differences, np.inf if norm == 1 else 1)
        squared_norms = compute_squared_norms(self._centroids)
        squared_distances = squared_norms + squared_norms[:, None] - 2 * matmul(self._centroids, columns)
        return np.asarray(np.sqrt(np.abs(squared_distances) + 1e-10 * self._max_norm**2))


def _iter_growing_slices(n_processed: int, n_rows: int, max_size: int) -> Iterator[slice]:
    """Slices of `n_rows` that double in size, because the first rows of a cell lower most of its minima."""
    start = 0
    while start < n_rows:
        stop = min(n_rows, start + min(max_size, max(128, n_processed + start)))
        yield slice(start, stop)
        start = stop


class IVFSearch(SearchAlgorithm):
    """For a moderate number of dimensions, or clustered data. `create_scorer` takes each slot's row index."""

    def __init__(
        self, quantizer: CoarseQuantizer, create_scorer: Callable[[IntArray], EmbeddingScorer]
    ) -> None:
        self._quantizer, self._preprocessor = quantizer, quantizer.embedding.preprocessor
        cells = quantizer.partition.cells
        self._cell_sizes = np.bincount(cells, minlength=quantizer.n_cells)
        padding = -self._cell_sizes % SLOT_ALIGNMENT
        self._cell_starts = np.concatenate([[0], np.cumsum(self._cell_sizes + padding)]).tolist()
        row_indices = radix_argsort(cells)
        slots = np.arange(len(cells)) + (np.cumsum(padding) - padding).repeat(self._cell_sizes)
        self._slot_rows = np.full(self._cell_starts[-1], _PADDING, dtype=np.intp)
        self._slot_rows[slots] = row_indices
        self._scorer = create_scorer(self._slot_rows)

    def get_block_size(self, k: int) -> int:
        # Blocks are large, because each makes several numpy calls per cell.
        elements_per_query = max(self._quantizer.n_cells, 16 * k, int(self._preprocessor.points.shape[1]))
        return min(8192, 4 * BLOCK_ELEMENTS // elements_per_query)

    def find_seeds(self, queries: FloatArray, k: int) -> IntArray:
        """The k best-scoring rows of each query's seed cell, shape (n_queries, k)."""
        embedded = self._quantizer.embedding.embed(queries)
        seed_cells = self._choose_seed_cells(self._quantizer.score(embedded.coordinates), k)
        seeds = np.empty((len(queries), k), dtype=np.intp)
        for _ in self._scan_seed_cells(self._scorer.encode_embedded(embedded).codes, seed_cells, seeds):
            pass
        return seeds

    def iter_candidates(self, queries: FloatArray, k: int) -> Iterator[Candidates]:
        quantizer, n_queries = self._quantizer, len(queries)
        embedded = quantizer.embedding.embed(queries)
        codes, compute_thresholds, _ = self._scorer.encode_embedded(embedded)
        cell_scores = quantizer.score(embedded.coordinates)
        seed_cells = self._choose_seed_cells(cell_scores, k)
        n_scored = take(self._cell_sizes, seed_cells).sum(dtype=np.int64)
        if n_scored > 16 * BLOCK_ELEMENTS and n_queries > 1:
            yield from search_halves(self, queries, k)
            return
        seeds = np.empty((n_queries, k), dtype=np.intp)
        with track_range(0, _SEED_PROGRESS):
            seed_scans = list(self._scan_seed_cells(codes, seed_cells, seeds))
        refiner = Refiner(self._preprocessor, queries, seeds)
        thresholds = cast_thresholds(compute_thresholds(refiner.upper_bounds), seed_scans[0][0].dtype)

        radii = embedded.compute_radii(refiner.upper_bounds)
        is_probed = quantizer.select_probes(
            embedded.coordinates, cell_scores, seed_cells, radii, quantizer.partition.margins
        )
        is_probed[np.arange(n_queries), seed_cells] = False
        cells, query_indices = np.divmod(np.flatnonzero(is_probed.T), n_queries)
        probes = ((indices, slots) for indices, slots, _ in self._iter_probes(cells, query_indices))
        slot_pairs = chain(
            (filter_scores(scores, thresholds, indices, slots) for scores, indices, slots in seed_scans),
            self._scorer.filter_candidates(codes, thresholds, probes),
        )
        with track_range(_SEED_PROGRESS, _PROBE_PROGRESS):
            pairs = self._collect_pairs(slot_pairs, n_queries)
        if pairs is None:
            del seed_scans, slot_pairs
            yield from search_halves(self, queries, k)
            return
        n_scored += take(self._cell_sizes, cells).sum(dtype=np.int64)
        for candidates in refiner.merge_with_seeds(*pairs):
            fraction = (candidates.query_range.stop - candidates.query_range.start) / n_queries
            yield replace(candidates, n_scored=n_scored * fraction)

    def _choose_seed_cells(self, cell_scores: Scores, k: int) -> IntArray:
        """Each query's nearest cell with at least k rows."""
        eligible = np.flatnonzero(self._cell_sizes >= k)
        if len(eligible) < len(self._cell_sizes):
            cell_scores = cell_scores[:, eligible]
        return take(eligible, cell_scores.argmin(axis=1))

    def _scan_seed_cells(
        self, codes: Scores, seed_cells: IntArray, seeds: IntArray
    ) -> Iterator[tuple[Scores, IntArray, slice]]:
        """Fill `seeds`, shape (n_queries, k). Yields each probe's remaining scores, queries and slots."""
        order = radix_argsort(seed_cells)
        for query_indices, slots, cell_size in self._iter_probes(take(seed_cells, order), order):
            scores = self._scorer.score(take(codes, query_indices, 0), slots)
            scores[:, cell_size:] = get_sentinel(scores.dtype)
            seeds[query_indices] = take(self._slot_rows[slots], pop_smallest(scores, seeds.shape[1]))
            yield scores, query_indices, slots

    def _collect_pairs(self, slot_pairs: Iterable[IndexPairs], n_queries: int) -> IndexPairs | None:
        """Concatenate (query, slot) pairs as (query, row) pairs. None if over the memory limit."""
        query_parts, slot_parts, n_pairs = [], [], 0
        for query_indices, slots in slot_pairs:
            query_parts.append(query_indices)
            slot_parts.append(slots)
            n_pairs += len(slots)
            if n_pairs > 3 * BLOCK_ELEMENTS and n_queries > 1:
                return None
        row_indices = take(self._slot_rows, np.concatenate(slot_parts))
        kept = np.flatnonzero(row_indices != _PADDING)
        return take(np.concatenate(query_parts), kept), take(row_indices, kept)

    def _iter_probes(self, cells: IntArray, query_indices: IntArray) -> Iterator[tuple[IntArray, slice, int]]:
        """Group pairs that are sorted by cell. Yields a chunk of queries, and its cell's slots and size."""
        boundaries = np.searchsorted(cells, np.arange(len(self._cell_sizes) + 1)).tolist()
        for cell, cell_size in enumerate(self._cell_sizes.tolist()):
            slots, stop = slice(*self._cell_starts[cell : cell + 2]), boundaries[cell + 1]
            chunk_size = max(1, BLOCK_ELEMENTS // max(1, cell_size))
            for start in range(boundaries[cell], stop, chunk_size):
                report_progress(start / len(cells))
                yield query_indices[start : min(start + chunk_size, stop)], slots, cell_size
