"""Out-of-fold neighbors and predictions. Each fold fits its own preprocessor."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from knncore.errors import InputError
from knncore.evaluation.folds import Fold, Folds, LeaveOneOutFolds, Partition
from knncore.evaluation.leave_one_out import search_leave_one_out
from knncore.evaluation.results import EvaluationResult
from knncore.evaluation.splitters import Splitter
from knncore.evaluation.tasks import Task
from knncore.neighbors.aggregation import Aggregator, Predictions, predict_from_neighbors
from knncore.neighbors.model import Model, fit_index
from knncore.neighbors.params import ModelParams
from knncore.neighbors.search import NeighborIndex, Neighbors
from knncore.neighbors.search_cost import estimate_index_cost, estimate_search_cost
from knncore.parallel import Job, Part, run_job
from knncore.progress import track_items, track_range
from knncore.utils.arrays import FloatArray, IntArray, TargetArray, narrow_to_bytes
from knncore.utils.duplicates import find_row_groups
from knncore.utils.lru_cache import LRUCache

# Limits on what is cached for one set of distance parameters, 50 to 65 MB each.
_MAX_CACHED_NEIGHBORS = 4_000_000
_MAX_CACHED_INDEX_ELEMENTS = 6_000_000
# The fixed memory cost of a cached index, in array elements.
_INDEX_OVERHEAD = 10_000
# With fewer features, scoring is too small a part of the search for the folds to gain from sharing it.
_MIN_SHARED_FEATURES = 32


@dataclass(frozen=True)
class NeighborBlock:
    """The out-of-fold neighbors of some tested rows, which serve any k up to their own."""

    rows: IntArray
    fold_ids: IntArray
    neighbors: Neighbors
    aggregator: Aggregator
    left_out: IntArray | None = None

    def predict(self, params: ModelParams) -> Predictions:
        return predict_from_neighbors(self.aggregator, self.neighbors, params, self.left_out)


def search_rows(
    model: Model[Aggregator], X: FloatArray, rows: IntArray, fold_id: int
) -> Iterator[NeighborBlock]:
    """The neighbors of `X[rows]`."""
    for block, neighbors in model.iter_neighbors(X[rows]):
        yield NeighborBlock(rows[block], np.full(len(rows[block]), fold_id), neighbors, model.aggregator)


class NeighborCache:
    """The fold indexes and search results for one set of distance parameters."""

    def __init__(self) -> None:
        self.indexes: dict[int | None, NeighborIndex] = {}
        self.shared_scans = LRUCache(1)
        self.k = 0
        self.blocks: list[NeighborBlock] = []


class CrossValidator:
    """Evaluates any parameters on one split of `X` and `y`. Changing `k` or `weights` reuses the indexes."""

    def __init__(
        self, X: FloatArray, y: TargetArray, task: Task, splitter: Splitter, groups: IntArray | None = None
    ) -> None:
        self.X = np.asarray(X, dtype=np.float64)
        self.y, self.task, self.splitter, self.groups = y, task, splitter, groups
        # Two entries, since the page compares scaled and unscaled errors.
        self._caches = LRUCache(2)

    def __reduce__(self) -> tuple[Any, ...]:
        # A pool worker receives the folds, but none of the caches.
        arguments = narrow_to_bytes(self.X), self.y, self.task, self.splitter, self.groups
        return CrossValidator, arguments, {"folds": self.folds}

    @cached_property
    def folds(self) -> Folds:
        return self.splitter.split(self.task.get_strata(self.y), self.groups)

    @cached_property
    def duplicate_groups(self) -> IntArray:
        """A code for each row, which rows with identical features share."""
        return find_row_groups(self.X)

    def check_k(self, k: int, parameter: str = "k") -> None:
        """Raise InputError, before any search, unless every fold can be tested with `k` neighbors."""
        self.task.check_targets(self.y)
        if k > (largest := self.folds.min_train_size):
            raise InputError("model.k_too_large_to_test", parameter=parameter, k=int(k), largest=largest)

    def evaluate(self, params: ModelParams) -> EvaluationResult:
        self.check_k(params.k)
        blocks = ((block, params) for block in self.search(params))
        return self.collect_result(self.folds, [params] * len(self.folds), blocks)

    def collect_result(
        self,
        folds: Folds,
        fold_params: Sequence[ModelParams],
        blocks: Iterable[tuple[NeighborBlock, ModelParams]],
    ) -> EvaluationResult:
        """Predict each block with its parameters, and sort the predictions by row."""
        parts = [(block.rows, block.fold_ids, block.predict(params)) for block, params in blocks]
        rows = np.concatenate([part[0] for part in parts])
        order = np.argsort(rows, kind="stable")
        return EvaluationResult(
            task=self.task,
            y=self.y,
            groups=self.splitter.get_clusters(self.task.get_strata(self.y), self.groups),
            split=str(self.splitter),
            folds=folds,
            fold_params=fold_params,
            rows=rows[order],
            fold_ids=np.concatenate([part[1] for part in parts])[order],
            predictions=Predictions.concatenate(part[2] for part in parts)[order],
        )

    def search(self, params: ModelParams) -> Iterable[NeighborBlock]:
        """At least `params.k` neighbors for every tested row."""
        cache = self._get_cache(params)
        if params.k <= cache.k:
            return cache.blocks
        if params.k > self._max_cached_k:
            return self._search_folds(params)
        # A user who has increased k once is likely to increase it again.
        k = min(self._max_cached_k, 2 * params.k) if cache.k else params.k
        cache.k, cache.blocks = k, list(self._search_folds(replace(params, k=k)))
        return cache.blocks

    def search_queries(
        self, params: ModelParams, fold_ids: Sequence[int | None], row_sets: Sequence[IntArray]
    ) -> Iterable[NeighborBlock]:
        """The neighbors of each of `row_sets` in the model that `get_model` gives for its fold."""
        run_part = partial(self._search_queries_part, params, fold_ids, row_sets)
        return run_job(self.create_job(run_part, params, row_sets, len(fold_ids)))

    def create_job[Item](
        self,
        run_part: Callable[[Part], Iterable[Item]],
        params: ModelParams,
        row_sets: Sequence[IntArray],
        model_count: int,
    ) -> Job[Item]:
        """The job of fitting `model_count` models on the folds, and searching them for `row_sets`."""
        n_samples, n_features = self.folds.min_train_size, self.X.shape[1]
        n_queries, n_tie_stats = sum(map(len, row_sets)), self._n_tie_stats
        return Job(
            run_part,
            key=(
                params,
                str(self.splitter),
                self.groups is None,
                n_queries,
                zlib.crc32(row_sets[0].tobytes()),
            ),
            cost=estimate_search_cost(n_samples, n_features, n_queries, params)
            + model_count * estimate_index_cost(n_samples, n_features),
            input_bytes=self.X.nbytes,
            output_bytes=n_queries * (16 * params.k + 8 * n_tie_stats),
        )

    def get_model(self, params: ModelParams, fold_id: int | None) -> Model[Aggregator]:
        """The model of one fold, or of all rows if `fold_id` is None."""
        train = slice(None) if fold_id is None else self.folds[fold_id].train
        indexes = self._get_cache(params).indexes
        index = indexes.get(fold_id) or fit_index(self.X[train], params)
        # The index of all rows shares the memory of X.
        if (
            fold_id is None
            or (len(indexes) + 1) * (self.X.size + _INDEX_OVERHEAD) <= _MAX_CACHED_INDEX_ELEMENTS
        ):
            indexes[fold_id] = index
        return Model(index, self.task.create_aggregator(self.y[train]), params)

    def _get_cache(self, params: ModelParams) -> NeighborCache:
        return self._caches.get_or_compute(params.get_index_key(), NeighborCache)

    @cached_property
    def _n_tie_stats(self) -> int:
        return self.task.create_aggregator(self.y[:0]).n_tie_stats

    @property
    def _max_cached_k(self) -> int:
        return min(_MAX_CACHED_NEIGHBORS // len(self.X) - 2 * self._n_tie_stats, self.folds.min_train_size)

    def _search_folds(self, params: ModelParams) -> Iterable[NeighborBlock]:
        folds = self.folds
        if isinstance(folds, LeaveOneOutFolds):
            run_part = partial(self._search_leave_one_out_part, params, folds)
            model_count = 1 + int(np.count_nonzero(folds.test_sizes > 1))
            job = self.create_job(run_part, params, [np.arange(len(self.X))], model_count)
            return run_job(replace(job, sort_key=lambda block: block.left_out is None))
        row_sets = [fold.test for fold in folds]
        is_wide = self.X.shape[1] >= _MIN_SHARED_FEATURES
        if not (is_wide and isinstance(folds, Partition) and params.k <= self._max_cached_k):
            return self.search_queries(params, range(len(folds)), row_sets)
        job = self.create_job(partial(self._search_shared_part, params, folds), params, row_sets, 1)
        return sorted(run_job(job), key=lambda block: (block.fold_ids[0], block.rows[0]))

    def _search_shared_part(
        self, params: ModelParams, folds: Partition, part: Part
    ) -> Iterator[NeighborBlock]:
        # Imported here, so that start-up doesn't load it.
        from knncore.evaluation.shared_scan import fit_shared_scan

        scans = self._get_cache(params).shared_scans
        if not (scan := scans.get_or_compute(None, lambda: fit_shared_scan(self.X, folds, params))):
            yield from self._search_queries_part(
                params, range(len(folds)), [fold.test for fold in folds], part
            )
            return
        aggregators = [self.task.create_aggregator(self.y[fold.train]) for fold in folds]
        for fold_id, rows, neighbors in scan.iter_neighbors(params.k, aggregators, part):
            yield NeighborBlock(rows, np.full(len(rows), fold_id), neighbors, aggregators[fold_id])

    def _search_queries_part(
        self, params: ModelParams, fold_ids: Sequence[int | None], row_sets: Sequence[IntArray], part: Part
    ) -> Iterator[NeighborBlock]:
        for index, rows in track_items(part.select_rows(row_sets)):
            yield from search_rows(
                self.get_model(params, fold_ids[index]), self.X, rows, fold_ids[index] or 0
            )

    def _search_leave_one_out_part(
        self, params: ModelParams, folds: LeaveOneOutFolds, part: Part
    ) -> Iterator[NeighborBlock]:
        is_pending = np.zeros(len(folds), dtype=np.bool_)
        is_pending[part.get_slice(len(folds))] = True
        rows = np.flatnonzero((is_pending & (folds.test_sizes == 1))[folds.fold_ids])
        model = self.get_model(params, None)
        shared, blocks = search_leave_one_out(self.X, model, rows[np.argsort(folds.fold_ids[rows])])
        is_pending[folds.fold_ids[shared]] = False
        separate = np.flatnonzero(is_pending).tolist()
        # Fitting a fold costs about as much as 100 queries.
        shared_work = len(shared) / max(1, len(shared) + 100 * len(separate))
        with track_range(0, shared_work):
            for tested, neighbors in blocks:
                yield NeighborBlock(tested, folds.fold_ids[tested], neighbors, model.aggregator, tested)
        with track_range(shared_work, 1):
            for fold_id in track_items(separate):
                # An aggregator for each of these folds would take quadratic memory.
                fold = folds[fold_id]
                for block in search_rows(self.get_model(params, fold_id), self.X, fold.test, fold_id):
                    yield _renumber_neighbors(block, fold, model.aggregator)


def _renumber_neighbors(block: NeighborBlock, fold: Fold, full: Aggregator) -> NeighborBlock:
    """The block with neighbor indices that refer to all rows, whose aggregator is `full`."""
    neighbors = replace(block.neighbors, indices=fold.train[block.neighbors.indices])
    return replace(block, neighbors=neighbors, aggregator=full.with_training_stats(block.aggregator))
