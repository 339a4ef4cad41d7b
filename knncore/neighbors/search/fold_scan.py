"""One filtered scan for all the folds of a cross-validation.

The rows are embedded and encoded once, under the smallest factor that any fold gives each feature, so the
scores bound every fold's distances from below. Each fold refines with its own factors. With an integer
scorer, a pair of rows is scored once and serves both of them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

import numpy as np

from knncore.neighbors.distance import compute_distances
from knncore.neighbors.preprocessing import MAX_VALUE, Preprocessor
from knncore.neighbors.search.algorithm_selection import AlgorithmSelector
from knncore.neighbors.search.array_ops import limit_buffer_size
from knncore.neighbors.search.filtered_scan import SCAN_ALIGNMENT, FilteredScan, ScoreFilter, interleave_rows
from knncore.neighbors.search.results import Neighbors, TieReducer, select_top_k
from knncore.neighbors.search.scorers.base import EncodedQueries, Scorer, Scores
from knncore.parallel import Part
from knncore.progress import track_blocks, track_items, track_range
from knncore.utils.arrays import IntArray, subsample_rows
from knncore.utils.duplicates import has_many_duplicates

# If a fold's distances exceed the shared bound by more than this factor, too few rows are pruned.
_MAX_BOUND_RATIO = 1.02
# A shard stores at most a quarter of this squared in scores, which is 50 to 100 MB.
_MAX_SHARD_ROWS = 10_000
# The approximate fraction of a scan's pairs that remain to be scored.
_SCORED_FRACTION = 0.6


class _Block(NamedTuple):
    """The rows of one fold in one shard. Scores are reused between the blocks of a shard."""

    shard: int
    fold_id: int
    rows: IntArray
    slots: slice


@dataclass(frozen=True)
class FoldScan:
    create_scorer: Callable[[IntArray], Scorer]
    """Takes each slot's row index. Its scores must be valid for `create_lower_bound(preprocessors)`."""
    preprocessors: Sequence[Preprocessor]
    """For each fold: its own factors, with the points of all rows."""
    fold_ids: IntArray
    """The fold that tests each row, shape (n_samples,)."""

    @classmethod
    def select(cls, preprocessors: Sequence[Preprocessor], fold_ids: IntArray, k: int) -> FoldScan | None:
        """None if a separate index for each fold is likely to be faster."""
        bound = create_lower_bound(preprocessors)
        if has_many_duplicates(bound.points):
            return None
        with limit_buffer_size():
            selector = AlgorithmSelector(bound, _SCORED_FRACTION)
            scan = selector.select_algorithm(bound.points[:: len(preprocessors)], k)
        return cls(scan.create_scorer, preprocessors, fold_ids) if isinstance(scan, FilteredScan) else None

    def iter_neighbors(
        self, k: int, reducers: Sequence[TieReducer], part: Part
    ) -> Iterator[tuple[int, IntArray, Neighbors]]:
        """Yield a fold, a run of its rows, and their neighbors as indices into the fold's training rows."""
        n_shards = part.count * ceil(len(self.fold_ids) / part.count / _MAX_SHARD_ROWS)
        search, own_shards = _ShardedSearch(self, n_shards), range(n_shards)[part.get_slice(n_shards)]
        for block in track_items([block for block in search.blocks if block.shard in own_shards]):
            with limit_buffer_size():
                neighbors = search.find_neighbors(block, k, reducers[block.fold_id])
            order = np.argsort(block.rows)
            yield block.fold_id, block.rows[order], neighbors[order]


def create_lower_bound(preprocessors: Sequence[Preprocessor]) -> Preprocessor:
    """A preprocessor whose distances are at most those of each of `preprocessors`."""
    return preprocessors[0].with_factors(np.min([each.factors for each in preprocessors], axis=0))


def is_bound_tight(preprocessors: Sequence[Preprocessor]) -> bool:
    """Whether `create_lower_bound` nearly equals each of `preprocessors`, on a sample of pairs."""
    bound = create_lower_bound(preprocessors)
    sample = subsample_rows(bound.points, 64)
    lower, *actual = (
        float(compute_distances(each, sample[1:], sample[:-1]).clip(max=MAX_VALUE).sum())
        for each in (bound, *preprocessors)
    )
    return max(actual) <= _MAX_BOUND_RATIO * lower


class _ShardedSearch:
    """Divides every fold into `n_shards` blocks. A shard's blocks must be searched in order."""

    def __init__(self, scan: FoldScan, n_shards: int) -> None:
        self._scan, self.blocks, start = scan, list[_Block](), 0
        for fold_id in range(len(scan.preprocessors)):
            for shard, rows in enumerate(np.array_split(np.flatnonzero(scan.fold_ids == fold_id), n_shards)):
                if len(rows):
                    slots = slice(start, start := start + len(rows) + -len(rows) % SCAN_ALIGNMENT)
                    self.blocks.append(_Block(shard, fold_id, rows[interleave_rows(len(rows))], slots))
        slot_rows = [np.resize(block.rows, block.slots.stop - block.slots.start) for block in self.blocks]
        with track_range(0, 0):
            self._scorer = scan.create_scorer(np.concatenate(slot_rows))
        self.blocks.sort(key=lambda block: block.shard)
        # By (query fold, training fold), from the search of the first until that of the second.
        self._symmetric_scores: dict[tuple[int, int], Scores] = {}

    def find_neighbors(self, block: _Block, k: int, reducer: TieReducer) -> Neighbors:
        preprocessor = self._scan.preprocessors[block.fold_id]
        training = [other for other in self.blocks if other.fold_id != block.fold_id]
        score_filter = ScoreFilter(preprocessor, np.concatenate([other.rows for other in training]))
        training_indices = np.cumsum(self._scan.fold_ids != block.fold_id, dtype=np.intp) - 1
        neighbors = Neighbors.allocate(len(block.rows), k, reducer)
        for chunk in track_blocks(len(block.rows), score_filter.block_size):
            queries = preprocessor.points[block.rows[chunk]]
            encoded = self._scorer.encode(queries)
            parts = [self._score_block(block, chunk, encoded, other) for other in training]
            scores = np.empty((len(queries), len(score_filter.slot_rows)), dtype=parts[0].dtype)
            np.concatenate(parts, axis=1, out=scores[:, : score_filter.n_samples])
            for found in score_filter.iter_candidates(self._scorer, queries, encoded, scores, k):
                renumbered = replace(found, row_indices=training_indices[found.row_indices])
                select_top_k(renumbered, reducer, neighbors[chunk][found.query_range])
        for other in training:
            self._symmetric_scores.pop((other.fold_id, block.fold_id), None)
        return neighbors

    def _score_block(self, block: _Block, chunk: slice, encoded: EncodedQueries, other: _Block) -> Scores:
        """The scores of `block.rows[chunk]` against `other.rows`."""
        offsets = encoded.symmetry_offsets if other.shard == block.shard else None
        stored, key = self._symmetric_scores, (block.fold_id, other.fold_id)
        if offsets is not None and other.fold_id < block.fold_id:
            return np.asarray(stored[other.fold_id, block.fold_id][:, chunk] - offsets).T
        scores = self._scorer.score(encoded.codes, other.slots)[:, : len(other.rows)]
        if offsets is not None:
            if chunk.start == 0:
                stored[key] = np.empty((len(block.rows), len(other.rows)), dtype=scores.dtype)
            np.add(scores, offsets[:, None], out=stored[key][chunk])
        return scores
