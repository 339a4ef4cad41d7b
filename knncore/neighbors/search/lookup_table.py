"""Manhattan and Chebyshev search by table lookup, as in a vector-approximation (VA) file.

Each coordinate is quantized to a bin. For a batch of queries, a table holds a lower bound on each bin's term
of each query's distance, as a small integer, with several queries per 64-bit word. Summing one table row per
group of dimensions then scores a training row against the whole batch.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knncore.neighbors.search import cost_model
from knncore.neighbors.search.array_ops import find_at_most, take
from knncore.neighbors.search.base import SearchAlgorithm
from knncore.neighbors.search.embedding import Embedding, compute_robust_bounds, detect_grid_steps
from knncore.neighbors.search.ivf import IVFSearch
from knncore.neighbors.search.refinement import IndexPairs, Refiner, merge_pairs, search_halves
from knncore.neighbors.search.results import Candidates
from knncore.progress import report_progress, track_blocks, track_range
from knncore.utils.arrays import BLOCK_ELEMENTS, FloatArray, iter_slices

type Words = NDArray[np.uint64]

MAX_DIMS = 1000

_MAX_BINS = 96
# A group's table rows must stay in cache, and be much fewer than the training rows that share them.
_MAX_GROUP_CODES = 512
_MIN_SAMPLES_PER_CODE = 8

_MAX_ROW_WORDS = 64
_MAX_TABLE_WORDS = 1 << 21
_CHUNK_WORDS = 1 << 16
# The resolution of the sums. Each dimension's term is rounded down, which loses half a unit on average.
_UNITS_PER_DIM = 12
# This many saturated terms must suffice to prune a row.
_TERMS_TO_PRUNE = 3


class LaneLayout(NamedTuple):
    """How the sums of several queries are packed into a 64-bit word."""

    n_lanes: int
    lane_bits: int
    radius_units: int
    """The sum that represents a query's radius."""
    max_term: int
    """The value at which one dimension's term saturates, so that no sum overflows its lane."""


def choose_lane_layout(n_dims: int, norm: float) -> LaneLayout:
    """The layout with the most lanes in which `_TERMS_TO_PRUNE` saturated terms exceed the radius."""
    radius_units = 1 if norm == np.inf else min(_UNITS_PER_DIM * n_dims, 1 << 12)
    for n_lanes in (16, 12, 10, 9, 8, 7, 6, 5, 4):
        top_bit = 2 ** (64 // n_lanes - 1)
        max_term = min(radius_units, (top_bit + radius_units - 1) // n_dims)
        if radius_units <= top_bit and _TERMS_TO_PRUNE * max_term >= radius_units:
            break
    return LaneLayout(n_lanes, 64 // n_lanes, radius_units, max_term)


class ScalarQuantizer:
    """Uniform bins for each dimension. Dimensions with few bins are grouped, and share one code."""

    def __init__(self, embedding: Embedding) -> None:
        self.embedding = embedding
        lower, upper = compute_robust_bounds(embedding)
        min_widths = np.maximum(upper - lower, 1e-100) / (_MAX_BINS - 1)
        self.bin_widths: FloatArray = np.maximum(
            detect_grid_steps(embedding.sample_coordinates()), min_widths
        )
        self._first_bins = np.rint(lower / self.bin_widths)
        last_bins = np.rint(upper / self.bin_widths)
        self.bin_counts = (last_bins - self._first_bins).clip(0, _MAX_BINS).astype(np.intp) + 1

        max_codes = min(_MAX_GROUP_CODES, len(embedding.preprocessor.points) // _MIN_SAMPLES_PER_CODE)
        self.groups: list[list[int]] = []
        self.code_counts: list[int] = []
        for dim in np.argsort(self.bin_counts, kind="stable").tolist():
            n_bins = int(self.bin_counts[dim])
            if not self.groups or self.code_counts[-1] * n_bins > max_codes:
                self.groups.append([])
                self.code_counts.append(1)
            self.groups[-1].append(dim)
            self.code_counts[-1] *= n_bins

    def scale_to_bins(self, coordinates: FloatArray) -> FloatArray:
        """Shape (n_dims, n_points), with bin centers at 0, 1, 2 and so on, clipped to the outer centers."""
        scaled = np.clip(coordinates / self.bin_widths - self._first_bins, 0, self.bin_counts - 1)
        return np.ascontiguousarray(scaled.T)

    @cached_property
    def encoded_training(self) -> tuple[NDArray[np.uint16], FloatArray]:
        """The codes, shape (n_groups, n_samples), and each dimension's maximum error in bins.

        A code is a mixed-radix number whose least significant digit is the bin of the group's last dimension.
        """
        codes = np.empty((len(self.groups), len(self.embedding.preprocessor.points)), dtype=np.uint16)
        max_errors = np.zeros(self.embedding.n_dims)
        for block, coordinates in self.embedding.iter_blocks():
            scaled = self.scale_to_bins(coordinates)
            bins = np.rint(scaled)
            np.maximum(max_errors, np.abs(scaled - bins).max(axis=1), out=max_errors)
            for group, dims in enumerate(self.groups):
                group_codes = bins[dims[0]]
                for dim in dims[1:]:
                    group_codes = group_codes * self.bin_counts[dim] + bins[dim]
                codes[group, block] = group_codes
        return codes, max_errors


def compute_batch_size(quantizer: ScalarQuantizer) -> int:
    """The maximum number of queries that share one table."""
    n_lanes = choose_lane_layout(quantizer.embedding.n_dims, quantizer.embedding.norm).n_lanes
    return n_lanes * min(_MAX_ROW_WORDS, _MAX_TABLE_WORDS // sum(quantizer.code_counts))


class LookupTableSearch(SearchAlgorithm):
    """For many queries at a time. `ivf` only supplies the seeds."""

    def __init__(self, quantizer: ScalarQuantizer, ivf: IVFSearch) -> None:
        self._quantizer, self._ivf, self._embedding = quantizer, ivf, quantizer.embedding
        self._codes, self._max_errors = quantizer.encoded_training
        self._group_starts = np.array([0, *accumulate(quantizer.code_counts)], dtype=np.intp)
        self._layout = layout = choose_lane_layout(self._embedding.n_dims, self._embedding.norm)
        self._lane_units = np.array(
            [1 << lane * layout.lane_bits for lane in range(layout.n_lanes)], dtype=np.uint64
        )

    def get_block_size(self, k: int) -> int:
        return self._ivf.get_block_size(k)

    def iter_candidates(self, queries: FloatArray, k: int) -> Iterator[Candidates]:
        preprocessor = self._embedding.preprocessor
        with track_range(0, 0):  # Negligible compared with the scans.
            refiner = Refiner(preprocessor, queries, self._ivf.find_seeds(queries, k))
        coordinates, compute_radii = self._embedding.embed(queries)
        scaled, radii = self._quantizer.scale_to_bins(coordinates), compute_radii(refiner.upper_bounds)
        n_batches = -(-len(queries) // compute_batch_size(self._quantizer))
        for batch in track_blocks(len(queries), -(-len(queries) // n_batches)):
            # The scan finds the seeds again, so they are not merged in.
            parts, n_refined, n_kept, batch_size = [], 0, 0, batch.stop - batch.start
            for query_indices, row_indices in self._scan(self._build_table(scaled[:, batch], radii[batch])):
                parts.append(refiner.refine(query_indices + batch.start, row_indices))
                n_refined, n_kept = n_refined + len(row_indices), n_kept + len(parts[-1].distances)
                if n_kept > BLOCK_ELEMENTS and batch_size > 1:
                    parts.clear()
                    yield from search_halves(self, queries[batch], k, batch.start)
                    break
            else:
                cost = n_refined * cost_model.estimate_pair_cost(preprocessor)
                yield from merge_pairs(parts, batch_size, cost, batch.start)

    def _build_table(self, scaled: FloatArray, radii: FloatArray) -> Words:
        """Shape (n_codes, n_words). A training row outside a lane's radius sets that lane's top bit."""
        n_lanes, lane_bits, radius_units, _ = self._layout
        n_words = -(-len(radii) // n_lanes)
        table = np.empty((self._group_starts[-1], n_words), dtype=np.uint64)
        for dims, start in zip(self._quantizer.groups, self._group_starts, strict=False):
            sums = self._compute_terms(dims[0], scaled, radii)
            for dim in dims[1:]:
                sums = (sums[:, None] + self._compute_terms(dim, scaled, radii)).reshape(-1, n_words)
            table[start : start + len(sums)] = sums
        # A lane without a query starts with its top bit set.
        biases = 2 ** (lane_bits - 1) - radius_units * (np.arange(n_lanes * n_words) < len(radii))
        table[: self._group_starts[1]] += self._lane_units @ biases.astype(np.uint64).reshape(n_lanes, -1)
        return table

    def _compute_terms(self, dim: int, scaled: FloatArray, radii: FloatArray) -> Words:
        """The packed lower bounds on the terms of dimension `dim`, shape (n_bins, n_words)."""
        n_lanes, _, radius_units, max_term = self._layout
        n_bins, bin_width = self._quantizer.bin_counts[dim], self._quantizer.bin_widths[dim]
        differences = np.arange(n_bins, dtype=np.float64)[:, None] - scaled[dim]
        np.abs(differences, out=differences)
        differences -= self._max_errors[dim] + 1e-12
        terms = np.zeros((n_bins, -(-len(radii) // n_lanes) * n_lanes), dtype=np.int64)
        if self._embedding.norm == np.inf:
            terms[:, : len(radii)] = differences > radii / bin_width
        else:
            differences *= radius_units * bin_width / radii
            terms[:, : len(radii)] = differences.clip(0, max_term, out=differences)
        lane_terms = terms.view(np.uint64).reshape(n_bins, n_lanes, -1)
        return np.asarray(np.einsum("l,blw->bw", self._lane_units, lane_terms))

    def _scan(self, table: Words) -> Iterator[IndexPairs]:
        """Yield the (query, row) pairs that may be within the radius. Query indices start at the batch."""
        (n_groups, n_samples), n_words = self._codes.shape, table.shape[1]
        top_bits = self._lane_units * np.uint64(2 ** (self._layout.lane_bits - 1))
        all_pruned = top_bits.sum()
        # Not `track_blocks`: the caller may abandon this generator, which would leave its range open.
        for block in iter_slices(n_samples, min(_CHUNK_WORDS // n_words, BLOCK_ELEMENTS // n_groups)):
            report_progress(block.start / n_samples)
            table_rows = self._codes[:, block] + self._group_starts[:-1, None]
            sums = np.empty((table_rows.shape[1], n_words), dtype=np.uint64)
            for chunk in iter_slices(len(sums), _CHUNK_WORDS // (n_groups * n_words)):
                np.einsum("grw->rw", take(table, table_rows[:, chunk], 0), out=sums[chunk])
            sums &= all_pruned
            hit_words = np.flatnonzero(sums != all_pruned)
            # Chunks bound the memory even if every lane of every word passes.
            for chunk in iter_slices(len(hit_words), BLOCK_ELEMENTS // 2 // len(top_bits)):
                lane_flags = take(sums, hit_words[chunk]) & top_bits[:, None]
                lanes, hits = find_at_most(lane_flags, np.zeros_like(top_bits))
                rows, words = np.divmod(take(hit_words[chunk], hits), n_words)
                yield lanes * n_words + words, rows + block.start
