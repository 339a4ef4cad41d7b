"""Nested cross-validation: each fold runs its own search, and is tested on rows that the search never saw."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from knncore.evaluation.cross_validation import CrossValidator, NeighborBlock, search_rows
from knncore.evaluation.folds import Fold, Folds
from knncore.evaluation.results import EvaluationResult
from knncore.evaluation.splitters import Splitter
from knncore.messages import Message, message
from knncore.neighbors.aggregation import Aggregator
from knncore.neighbors.model import Model, fit_index
from knncore.neighbors.params import ModelParams
from knncore.parallel import Job, Part, run_job
from knncore.progress import track_items, track_range
from knncore.tuning.budget import TOTAL_BUDGET, compute_sample_sizes, estimate_fit_cost, estimate_pair_cost
from knncore.tuning.objective import Objective, is_significantly_better, sample_stratified
from knncore.tuning.search import search_params
from knncore.utils.arrays import IntArray
from knncore.utils.lru_cache import LRUCache

FINAL_SEARCH_FRACTION = 0.15
"""The approximate share of the work that is the search on all training rows, for progress reports."""

SEARCH_FRACTION = 0.85
"""The approximate share of the work that is searching for parameters, as opposed to testing them."""

_MAX_FOLDS = 20
_MIN_TESTED_ROWS = 200
# The number of standard errors that a verdict of "better" or "worse" requires.
_SIGNIFICANCE = 2.0

Comparison = Literal["better", "level", "worse"]


@dataclass(frozen=True)
class Schedule:
    """The folds that the budget allows. For a very large table, `n_skipped` rows are not tested."""

    splitter: Splitter
    n_folds: int
    """Of `splitter`, including any that are skipped."""
    folds: Folds
    n_skipped: int


@dataclass(frozen=True)
class NestedResult:
    """The tuned and the default parameters' predictions for the same rows."""

    tuned: EvaluationResult
    default: EvaluationResult
    comparison: Comparison


@dataclass(frozen=True)
class _Search:
    """The arguments of one search for parameters."""

    key: Hashable
    rows: IntArray
    groups: IntArray | None
    default: ModelParams
    objective: Objective


def _search_part(validator: CrossValidator, searches: Sequence[_Search], part: Part) -> Iterator[ModelParams]:
    for search in track_items(searches[part.get_slice(len(searches))]):
        X, y = validator.X[search.rows], validator.y[search.rows]
        yield search_params(X, y, search.default, search.objective, search.groups)


def _test_part(
    validator: CrossValidator,
    folds: Folds,
    default: ModelParams,
    fold_params: Sequence[ModelParams],
    part: Part,
) -> Iterator[tuple[NeighborBlock, ModelParams]]:
    """The neighbors of the tested rows under `default` and, where they differ, their fold's parameters."""
    for fold_id, rows in track_items(part.select_rows([fold.test for fold in folds])):
        train = folds[fold_id].train
        aggregator = validator.task.create_aggregator(validator.y[train])
        for params in track_items(list(dict.fromkeys([default, fold_params[fold_id]]))):
            model = Model[Aggregator](fit_index(validator.X[train], params), aggregator, params)
            yield from ((block, params) for block in search_rows(model, validator.X, rows, fold_id))


class Tuner:
    """Tunes on the first `n_training` rows of `validator`. Any further rows are a separate test set."""

    def __init__(
        self,
        validator: CrossValidator,
        n_training: int,
        default: ModelParams,
        objective: Objective,
        seed: int,
        search_cache: LRUCache | None = None,
    ) -> None:
        self.validator, self.default, self.objective = validator, default, objective
        self._n_training, self._seed = n_training, seed
        self._search_cache = search_cache or LRUCache(_MAX_FOLDS + 1)

    def find_best_params(self, with_folds: bool = False) -> ModelParams:
        """The result of the search on all training rows.

        `with_folds` also runs and caches the searches of `run_nested`, since one job divides more evenly.
        """
        fold_rows = [fold.train for fold in self.schedule.folds] if with_folds else []
        row_sets = [np.arange(self._n_training), *fold_rows]
        return self._run_searches([self._create_search(rows) for rows in row_sets])[0]

    def is_equivalent(self, best: ModelParams, params: ModelParams) -> bool:
        """Whether `params` equals `best`, apart from a power or a threshold that the search doesn't set."""
        if not self.objective.selects_threshold:
            params = replace(params, threshold=None)
        return best == (params if params.metric == "minkowski" else replace(params, p=best.p))

    @cached_property
    def schedule(self) -> Schedule:
        """The validator's folds, or 10 or 5 folds if the budget can't cover a search in each."""
        validator, original = self.validator, self.validator.splitter
        validator.check_k(self.default.k)
        strata = validator.task.get_strata(validator.y)
        for splitter in (original, *(original.with_n_folds(n, self._seed) for n in (10, 5))):
            folds = validator.folds if splitter is original else splitter.split(strata, validator.groups)
            if len(folds) <= _MAX_FOLDS:
                schedule = self._fit_to_budget(splitter, folds, strata)
                if not schedule.n_skipped or len(folds) <= 5:
                    break
        return schedule

    def _fit_to_budget(self, splitter: Splitter, folds: Folds, strata: IntArray) -> Schedule:
        n_features, remaining = self.validator.X.shape[1], TOTAL_BUDGET
        if len(folds[0].train) < self._n_training:  # Otherwise the fold's search is also the final one.
            remaining -= compute_sample_sizes(self._n_training, n_features).cost
        kept: list[Fold] = []
        for fold in folds:
            n_samples = len(fold.train)
            remaining -= compute_sample_sizes(n_samples, n_features).cost
            remaining -= 2 * estimate_fit_cost(n_samples, n_features)
            row_cost = n_samples * estimate_pair_cost(n_features)
            if kept and remaining < row_cost * min(len(fold.test), _MIN_TESTED_ROWS):
                break
            sample = sample_stratified(strata[fold.test], max(_MIN_TESTED_ROWS, remaining // row_cost))
            kept.append(Fold(fold.train, np.sort(fold.test[sample])))
            remaining -= row_cost * len(sample)
        n_skipped = sum(len(fold.test) for fold in folds) - sum(len(fold.test) for fold in kept)
        return Schedule(splitter, len(folds), Folds(kept), n_skipped)

    def run_nested(self, selected: Sequence[ModelParams] | None = None) -> NestedResult:
        """`selected` holds each fold's parameters from an earlier run, which replaces the searches."""
        validator, folds = self.validator, self.schedule.folds
        searches = [] if selected else [self._create_search(fold.train) for fold in folds]
        is_searching = any(search.key not in self._search_cache for search in searches)
        search_fraction = SEARCH_FRACTION if is_searching else 0
        with track_range(0, search_fraction):
            fold_params = list(selected or self._run_searches(searches))
        with track_range(search_fraction, 1):
            run_part = partial(_test_part, validator, folds, self.default, fold_params)
            job = validator.create_job(run_part, self.default, [fold.test for fold in folds], len(folds))
            # Each row is tested with the default and with the tuned parameters.
            blocks = list(run_job(replace(job, key=(job.key, *fold_params), cost=2 * job.cost)))
        default_blocks = [(block, params) for block, params in blocks if params == self.default]
        tuned_blocks = [
            (block, params) for block, params in blocks if params == fold_params[block.fold_ids[0]]
        ]
        split = str(self.schedule.splitter)
        tuned = validator.collect_result(folds, fold_params, tuned_blocks)
        tuned = replace(tuned, split=split, estimate_type="nested", notes=self._describe_schedule())
        default = replace(
            validator.collect_result(folds, [self.default] * len(folds), default_blocks), split=split
        )
        return NestedResult(tuned, default, self._compare_results(tuned, default))

    def _run_searches(self, searches: Sequence[_Search]) -> list[ModelParams]:
        """The result of each search. Those that are not cached form one job."""
        validator, cache, n_features = self.validator, self._search_cache, self.validator.X.shape[1]
        pending = {search.key: search for search in searches if search.key not in cache}
        job = Job(
            partial(_search_part, validator, list(pending.values())),
            key=tuple(pending),
            cost=sum(compute_sample_sizes(len(search.rows), n_features).cost for search in pending.values()),
            input_bytes=validator.X.nbytes,
            max_parts=len(pending),
        )
        # Cached results are read first, because storing the new ones can evict them.
        results = {search.key: cache[search.key] for search in searches if search.key not in pending}
        for key, params in zip(pending, run_job(job), strict=True):
            results[key] = cache[key] = params
        return [results[search.key] for search in searches]

    def _create_search(self, rows: IntArray) -> _Search:
        validator = self.validator
        groups = None if validator.groups is None else validator.groups[rows]
        groups = validator.splitter.get_inner_groups(validator.task.get_strata(validator.y[rows]), groups)
        mask = np.packbits(np.bincount(rows, minlength=self._n_training) > 0).tobytes()
        key = (mask, None if groups is None else groups.tobytes(), self.default, self.objective)
        return _Search(key, rows, groups, self.default, self.objective)

    def _compare_results(self, tuned: EvaluationResult, default: EvaluationResult) -> Comparison:
        arguments = self.objective.compute_sample_weights(tuned.y_true), _SIGNIFICANCE, tuned.tested_groups
        losses, default_losses = map(self.objective.compute_test_losses, (tuned, default))
        if is_significantly_better(losses, default_losses, *arguments):
            return "better"
        return "worse" if is_significantly_better(default_losses, losses, *arguments) else "level"

    def _describe_schedule(self) -> list[Message]:
        """Notes on where the schedule departs from the requested split."""
        schedule, notes = self.schedule, []
        if schedule.splitter is not self.validator.splitter:
            notes.append(message("tuning.fewer_folds", folds=schedule.n_folds))
        if schedule.n_skipped:
            n_tested = sum(len(fold.test) for fold in schedule.folds)
            notes.append(message("tuning.sampled", tested=n_tested, rows=n_tested + schedule.n_skipped))
        return notes
