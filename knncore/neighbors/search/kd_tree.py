"""A k-d tree for few dimensions, traversed by a whole block of queries at once.

The tree is complete and implicit: node 1 is the root, and node i has children 2i and 2i + 1. All leaves have
the same number of slots, so a few slots are padding. Splits need only be approximate medians, because nodes
are pruned by the bounding boxes of their points.
"""

from collections.abc import Iterator

import numpy as np

from knncore.neighbors.search import cost_model
from knncore.neighbors.search.array_ops import (
    CACHE_ELEMENTS,
    compute_reduced_norm,
    find_at_most,
    pop_smallest,
    radix_argsort,
    take,
)
from knncore.neighbors.search.base import SearchAlgorithm
from knncore.neighbors.search.embedding import Embedding
from knncore.neighbors.search.refinement import IndexPairs, Refiner, search_halves
from knncore.neighbors.search.results import Candidates
from knncore.neighbors.search.scorers.dot_product import augment_queries, compute_float_thresholds
from knncore.utils.arrays import BLOCK_ELEMENTS, BoolArray, FloatArray, IntArray, iter_slices

MAX_DIMS = 12
MIN_LEAF_SIZE = 28

_MAX_SEED_ROWS = 128
_LEVELS_PER_SORT = 3
# Gives a padding slot a score above every threshold.
_PADDING_COORDINATE = 1e100


class KDTree(SearchAlgorithm):
    """Seeds each query from the node that contains it, then scans the other leaves within its radius."""

    def __init__(self, embedding: Embedding) -> None:
        self._embedding = embedding
        # With each dimension, more queries lie near a face of their node, where its seeds are poor.
        self._min_seed_rows = min(4 << embedding.n_dims, _MAX_SEED_ROWS)
        n_samples = len(embedding.preprocessor.points)
        self._depth = max(0, (n_samples // MIN_LEAF_SIZE).bit_length() - 1)
        self._n_leaves = n_leaves = 1 << self._depth
        self._leaf_size = -(-n_samples // n_leaves)
        n_slots = n_leaves * self._leaf_size
        # Evenly spaced rows are repeated to fill the slots, and each repeat is padding.
        row_indices = (np.arange(n_slots, dtype=np.int64) * n_samples // n_slots).astype(np.intp)
        order, self._split_axes = _split_nodes(embedding, row_indices, self._depth)
        self._slot_rows = take(row_indices, order)
        is_padding = take(np.diff(row_indices, prepend=-1) == 0, order).reshape(n_leaves, -1)
        self._leaves = _Leaves(embedding, self._slot_rows, is_padding)
        self._min_leaf_rows = self._leaf_size - int(is_padding.sum(axis=1).max())

        lower = _compute_node_bounds(self._leaves.lower, np.minimum)
        upper = _compute_node_bounds(self._leaves.upper, np.maximum)
        nodes = np.arange(n_leaves)
        self._left_max = upper[2 * nodes, self._split_axes]
        self._right_min = lower[2 * nodes + 1, self._split_axes]

    def get_block_size(self, k: int) -> int:
        return 2 * BLOCK_ELEMENTS // max(32, 4 * k, self._min_seed_rows)

    def iter_candidates(self, queries: FloatArray, k: int) -> Iterator[Candidates]:
        coordinates, compute_radii = self._embedding.embed(queries)
        codes = self._leaves.encode(coordinates)
        leaf_nodes, sibling_distances = self._descend(coordinates)
        seed_height = self._find_height(max(5 * k // 2, self._min_seed_rows))
        sibling_distances[self._depth - seed_height :] = np.inf  # The seed node is scanned only once.
        first_slots, scores = self._score_seed_nodes(codes, leaf_nodes, seed_height)
        seeds = take(self._slot_rows, first_slots[:, None] + pop_smallest(scores, k))
        refiner = Refiner(self._embedding.preprocessor, queries, seeds)

        radii = compute_radii(refiner.upper_bounds)
        thresholds = self._leaves.compute_thresholds(radii, coordinates)
        probes = self._find_leaves(coordinates, leaf_nodes, sibling_distances, radii)
        if probes is None or (pairs := self._scan_leaves(*probes, codes, thresholds)) is None:
            yield from search_halves(self, queries, k)
            return
        tied_queries, offsets = find_at_most(scores, thresholds)
        query_indices = np.concatenate([tied_queries, pairs[0]])
        slots = np.concatenate([take(first_slots, tied_queries) + offsets, pairs[1]])
        n_scanned_leaves = (len(queries) << seed_height) + len(probes[0])
        cost = n_scanned_leaves * cost_model.estimate_leaf_cost(self._embedding.n_dims, self._embedding.norm)
        yield from refiner.merge_with_seeds(query_indices, take(self._slot_rows, slots), cost)

    def _find_height(self, n_rows: int) -> int:
        """The lowest height at which every node has more than `n_rows` rows, or else the root's."""
        if not self._min_leaf_rows:
            return self._depth
        return min(self._depth, (n_rows // self._min_leaf_rows).bit_length())

    def _score_seed_nodes(
        self, codes: FloatArray, leaf_nodes: IntArray, height: int
    ) -> tuple[IntArray, FloatArray]:
        """The first slot and the scores of the ancestor `height` levels above each query's leaf."""
        first_leaves = (leaf_nodes - self._n_leaves) >> height << height
        leaves = (first_leaves[:, None] + np.arange(1 << height)).ravel()
        scores = self._leaves.score(leaves, codes.repeat(1 << height, axis=0))
        return first_leaves * self._leaf_size, scores.reshape(len(leaf_nodes), -1)

    def _choose_children(
        self, coordinates: FloatArray, query_indices: IntArray, nodes: IntArray
    ) -> tuple[IntArray, FloatArray]:
        """Each pair's nearer child, and the distance along the split axis to the other child."""
        values = take(coordinates, query_indices * coordinates.shape[1] + take(self._split_axes, nodes))
        to_left, to_right = values - take(self._left_max, nodes), take(self._right_min, nodes) - values
        return 2 * nodes + (to_right < to_left), np.maximum(to_left, to_right)

    def _descend(self, coordinates: FloatArray) -> tuple[IntArray, FloatArray]:
        """Each query's leaf node, and its distance to the sibling at each level, shape (depth, n_queries)."""
        n_queries = len(coordinates)
        nodes, query_indices = np.ones(n_queries, dtype=np.intp), np.arange(n_queries)
        sibling_distances = np.empty((self._depth, n_queries))
        for level in range(self._depth):
            nodes, sibling_distances[level] = self._choose_children(coordinates, query_indices, nodes)
        return nodes, sibling_distances

    def _find_leaves(
        self, coordinates: FloatArray, leaf_nodes: IntArray, sibling_distances: FloatArray, radii: FloatArray
    ) -> IndexPairs | None:
        """(query, leaf) pairs within the radius, outside the seed node. None if over the memory limit."""
        query_indices = nodes = np.empty(0, dtype=np.intp)
        for level, path_distances in enumerate(sibling_distances):
            height = self._depth - 1 - level
            nodes, far_distances = self._choose_children(coordinates, query_indices, nodes)
            forking = np.flatnonzero(far_distances <= take(radii, query_indices))
            entering = np.flatnonzero(path_distances <= radii)
            query_indices = np.concatenate([query_indices, take(query_indices, forking), entering])
            nodes = np.concatenate(
                [nodes, take(nodes, forking) ^ 1, take(leaf_nodes, entering) >> height ^ 1]
            )
            if len(nodes) > BLOCK_ELEMENTS and len(leaf_nodes) > 1:
                return None
        # A split tests one axis. The leaf's box tests all of them, and costs much less than a scan.
        leaves = nodes - self._n_leaves
        distances = self._leaves.compute_box_distances(leaves, coordinates, query_indices)
        reduced_radii = compute_reduced_norm([radii.copy()], self._embedding.norm)
        kept = np.flatnonzero(distances <= take(reduced_radii, query_indices))
        return take(query_indices, kept), take(leaves, kept)

    def _scan_leaves(
        self, query_indices: IntArray, leaves: IntArray, codes: FloatArray, thresholds: FloatArray
    ) -> IndexPairs | None:
        """(query, slot) pairs within the thresholds. None if over the memory limit."""
        order = radix_argsort(leaves >> max(0, self._depth - 16))  # For cache locality.
        query_indices, leaves = take(query_indices, order), take(leaves, order)
        query_parts, slot_parts, n_pairs = [query_indices[:0]], [leaves[:0]], 0
        for chunk in iter_slices(len(leaves), BLOCK_ELEMENTS // 2 // self._leaf_size):
            scores = self._leaves.score(leaves[chunk], take(codes, query_indices[chunk], 0))
            hits, offsets = find_at_most(scores, take(thresholds, query_indices[chunk]))
            query_parts.append(take(query_indices[chunk], hits))
            slot_parts.append(take(leaves[chunk], hits) * self._leaf_size + offsets)
            n_pairs += len(hits)
            if n_pairs > BLOCK_ELEMENTS and len(codes) > 1:
                return None
        return np.concatenate(query_parts), np.concatenate(slot_parts)


class _Leaves:
    """The leaves' points and bounding boxes. `is_padding` has shape (n_leaves, leaf_size)."""

    def __init__(self, embedding: Embedding, slot_rows: IntArray, is_padding: BoolArray) -> None:
        self._norm, n_dims = embedding.norm, embedding.n_dims
        n_leaves, leaf_size = is_padding.shape
        # Euclidean scores are dot products, as in `DotProductScorer`, so each point also stores |x|²/2.
        self._points = np.empty((n_leaves, n_dims + (self._norm == 2), leaf_size))
        for block, coordinates in embedding.iter_blocks(slot_rows, leaf_size):
            points = self._points[block.start // leaf_size : block.stop // leaf_size]
            columns = points[:, :n_dims]
            columns[:] = coordinates.reshape(-1, leaf_size, n_dims).transpose(0, 2, 1)
            if self._norm == 2:
                points[:, n_dims] = np.einsum("ikj,ikj->ij", columns, columns) / 2
        self.lower, self.upper = self._points[:, :n_dims].min(axis=2), self._points[:, :n_dims].max(axis=2)
        self._points[:, -1][is_padding] = _PADDING_COORDINATE

    def encode(self, coordinates: FloatArray) -> FloatArray:
        return augment_queries(coordinates, coordinates.dtype) if self._norm == 2 else coordinates

    def compute_thresholds(self, radii: FloatArray, coordinates: FloatArray) -> FloatArray:
        """Per query, a score that no point within its radius exceeds."""
        return compute_float_thresholds(radii, coordinates, coordinates.dtype) if self._norm == 2 else radii

    def compute_box_distances(
        self, leaves: IntArray, coordinates: FloatArray, query_indices: IntArray
    ) -> FloatArray:
        """The reduced distance from each pair's query to its leaf's bounding box, shape (n_pairs,)."""
        distances = np.empty(len(leaves))
        for chunk in iter_slices(len(leaves), CACHE_ELEMENTS // coordinates.shape[1]):
            points, offsets = take(coordinates, query_indices[chunk], 0), take(self.lower, leaves[chunk], 0)
            np.maximum(offsets, points, out=offsets)
            np.minimum(offsets, take(self.upper, leaves[chunk], 0), out=offsets)
            offsets -= points
            distances[chunk] = compute_reduced_norm(offsets.T, self._norm)
        return distances

    def score(self, leaves: IntArray, codes: FloatArray) -> FloatArray:
        """The scores of `codes[i]` in `leaves[i]`, shape (len(leaves), leaf_size)."""
        scores = np.empty((len(leaves), self._points.shape[2]))
        for chunk in iter_slices(len(leaves), CACHE_ELEMENTS // self._points[0].size):
            points = take(self._points, leaves[chunk], 0)
            if self._norm == 2:
                np.einsum("ik,ikj->ij", codes[chunk], points, out=scores[chunk])
            else:
                differences = (
                    points[:, axis] - values[:, None] for axis, values in enumerate(codes[chunk].T)
                )
                scores[chunk] = compute_reduced_norm(differences, self._norm)
        return scores


def _compute_node_bounds(leaf_bounds: FloatArray, combine: np.ufunc) -> FloatArray:
    """Reduce bounds of shape (n_leaves, n_dims) up the tree, to shape (2 * n_leaves, n_dims)."""
    n_leaves = len(leaf_bounds)
    bounds = np.concatenate([np.zeros_like(leaf_bounds), leaf_bounds])
    for level in reversed(range(n_leaves.bit_length() - 1)):
        children = bounds[2 << level : 4 << level]
        bounds[1 << level : 2 << level] = combine(children[::2], children[1::2])
    return bounds


def _split_nodes(embedding: Embedding, row_indices: IntArray, depth: int) -> tuple[IntArray, IntArray]:
    """Split each node on its widest axis. Returns the permutation of `row_indices`, and each node's axis."""
    n_dims, n_slots = embedding.n_dims, len(row_indices)
    columns = np.empty((n_dims, n_slots))
    for block, coordinates in embedding.iter_blocks(row_indices):
        columns[:, block] = coordinates.T
    order, split_axes, level = np.arange(n_slots), np.zeros(1 << depth, dtype=np.intp), 0
    while level < depth:
        members = order.reshape(1 << level, -1)
        sample = take(columns, members[:, :: max(1, members.shape[1] // 10)].T, axis=1)
        widest_axes = np.ptp(sample, axis=1).argmax(axis=0)
        values = take(columns, members + (widest_axes * n_slots)[:, None])
        node_starts = np.arange(0, n_slots, members.shape[1])
        order = take(order, _argsort_approximately(values) + node_starts[:, None]).ravel()
        # One sort serves several levels, provided that enough levels remain to split every other axis.
        for sublevel in range(min(_LEVELS_PER_SORT, -(-(depth - level) // n_dims))):
            split_axes[1 << level : 2 << level] = widest_axes.repeat(1 << sublevel)
            level += 1
    return order, split_axes


def _argsort_approximately(values: FloatArray) -> IntArray:
    """Radix-sort each row by the top 16 bits of its float32 offsets from the median. Overwrites `values`."""
    sample = np.sort(values[:, :: max(1, values.shape[1] // 5)], axis=1)
    values -= sample[:, sample.shape[1] // 2, None]
    keys = values.astype("<f4").view("<i2")[:, 1::2]
    # Floats are sign-magnitude, so the magnitude bits of negative keys are inverted.
    return np.argsort(keys ^ (keys >> 15 & 0x7FFF), axis=1, kind="stable")
