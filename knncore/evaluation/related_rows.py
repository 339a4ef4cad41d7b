"""Detection of related rows.

kNN is right about a row whenever a near copy of it is in training, so splits must keep them together.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from knncore.evaluation.splitters import BlockKFold, Splitter
from knncore.neighbors.aggregation import Aggregator
from knncore.neighbors.distance import compute_distances
from knncore.neighbors.model import Model, find_other_neighbors, fit_index
from knncore.neighbors.params import DEFAULT_SPLIT, ModelParams
from knncore.neighbors.preprocessing import fit_preprocessor
from knncore.neighbors.voting import ClassVoter
from knncore.utils.arrays import (
    BLOCK_ELEMENTS,
    FloatArray,
    IntArray,
    compact_codes,
    iter_slices,
    rank_within_class,
)
from knncore.utils.duplicates import find_unique_rows
from knncore.utils.shuffling import create_permutation

RelationKind = Literal["column", "copies", "order"]
Grouping = Literal["auto", "none"]

BLOCK_SPLIT = "blocks:5"

_DEFAULT_N_FOLDS = 5
_MIN_ROWS = 20
_MIN_COPIED_SHARE = 0.02
_MAX_CHANCE_PAIRS = 1e-5
_MAX_MEAN_COPIES = 10
_ORDER_WINDOW = 3
_MIN_ADJACENCY = 0.4
_MIN_ADJACENCY_Z = 4
_MIN_SORT_KEY_VALUES = 10
# A sorted file often has a few rows appended or mistyped.
_MAX_UNSORTED_SHARE = 0.06
# A run ends where the distance to the next row is this share of the largest within this many rows.
_MIN_RELATIVE_STEP, _MAX_RUN_RADIUS = 0.5, 15
# The row-order test searches for at most this many rows, among at most about this many array elements.
_MAX_ORDER_QUERIES = 400
_MAX_ORDER_ELEMENTS = 400_000


@dataclass(frozen=True)
class Relation:
    """`kind` is None for independent rows."""

    kind: RelationKind | None = None
    groups: IntArray | None = None
    """A code for each row, from 0 without gaps, which rows of one group or copies of one row share."""
    runs: IntArray | None = None
    """For row order: the same, with each run of similar consecutive rows joined too."""

    def is_kept_by(self, splitter: Splitter | None) -> bool:
        """Whether there are related rows, and `splitter` keeps them on one side of every fold."""
        if self.kind == "order":
            return isinstance(splitter, BlockKFold)
        return bool(self.kind and splitter and splitter.keeps_groups)

    def get_groups(self, splitter: Splitter | None) -> IntArray | None:
        """Blocks don't cut through a run, which would put one subject on both sides."""
        return self.runs if self.runs is not None and isinstance(splitter, BlockKFold) else self.groups

    @property
    def n_groups(self) -> int:
        return 0 if self.groups is None else int(self.groups.max()) + 1

    @property
    def default_split(self) -> str:
        if self.kind == "order":
            return BLOCK_SPLIT
        return f"cv:{self.n_groups}" if 2 <= self.n_groups < _DEFAULT_N_FOLDS else DEFAULT_SPLIT


def detect_relation(
    X: FloatArray, strata: IntArray, params: ModelParams, groups: IntArray | None = None
) -> Relation:
    """`strata` holds class codes, or zeros for regression. `params` gives the row-order test's distance.

    `groups` holds the codes of a group column, from 0 without gaps.
    """
    if len(X) < _MIN_ROWS:
        return Relation() if groups is None else Relation("column", groups)
    first_rows, copies = find_unique_rows(X)
    has_copies = _are_copies(X, first_rows, copies)
    if groups is not None:
        return Relation("column", _merge_groups(groups, copies) if has_copies else groups)
    if not has_copies:
        is_ordered = _is_related_by_order(X, strata, params)
        return Relation("order", None, _find_runs(X, strata, params)) if is_ordered else Relation()
    X, strata = X[first_rows], strata[first_rows]
    if _is_related_by_order(X, strata, params):
        return Relation("order", copies, _find_runs(X, strata, params)[copies])
    return Relation("copies", copies)


def _count_pairs(counts: IntArray) -> float:
    return float((counts * (counts - 1.0)).sum() / 2)


def _are_copies(X: FloatArray, first_rows: IntArray, copies: IntArray) -> bool:
    """Whether rows repeat far more often than independent features would make them."""
    if len(X) - len(first_rows) < _MIN_COPIED_SHARE * len(X) or len(first_rows) < _DEFAULT_N_FOLDS:
        return False
    # Copies inflate each feature's chance of agreeing, so it is estimated without them. That fails for
    # a few profiles that each repeat many times, whose frequencies are the information.
    sample = X[first_rows] if len(X) <= _MAX_MEAN_COPIES * len(first_rows) else X
    log_limit = math.log(_MAX_CHANCE_PAIRS * _count_pairs(np.bincount(copies)) / math.comb(len(X), 2))
    log_chance = 0.0
    for column in sample.T:
        n_agreeing = _count_pairs(np.bincount(find_unique_rows(column[:, None])[1]))
        log_chance += math.log(max(n_agreeing, 1) / math.comb(len(sample), 2))
        if log_chance < log_limit:
            return True
    return False


def _merge_groups(groups: IntArray, copies: IntArray) -> IntArray:
    """Join the groups that share a copied row, unless that would put most rows in one group."""
    merged = groups
    while True:
        previous = merged
        for codes in (copies, groups):
            lowest = np.full(codes.max() + 1, len(groups), dtype=np.intp)
            np.minimum.at(lowest, codes, merged)
            merged = lowest[codes]
        if np.bincount(merged).max() > len(groups) / 2:
            return groups
        if np.array_equal(merged, previous):
            return compact_codes(merged)


def _is_related_by_order(X: FloatArray, strata: IntArray, params: ModelParams) -> bool:
    """Whether a row's nearest neighbor is next to it in its class's file order far more often than chance."""
    if len(X) < _MIN_ROWS:
        return False
    by_class = np.argsort(strata, kind="stable")
    positions = np.empty(len(X), dtype=np.intp)
    positions[by_class] = np.arange(len(X))
    # Shuffled, so that file order doesn't break ties between neighbors.
    shuffled = create_permutation(len(X), seed=0)
    n_indexed = max(_MAX_ORDER_ELEMENTS // X.shape[1], _MAX_ORDER_QUERIES)
    queries = shuffled[: min(_MAX_ORDER_QUERIES, max(n_indexed // 8, 100))]
    is_indexed = np.zeros(len(X), dtype=np.bool_)
    is_indexed[shuffled[:n_indexed]] = True
    window = positions[queries, None] + np.arange(-_ORDER_WINDOW, _ORDER_WINDOW + 1)
    is_indexed[by_class[window.clip(0, len(X) - 1)]] = True
    indexed = shuffled[is_indexed[shuffled]]

    params, X_indexed = replace(params, k=1), X[indexed]
    model = Model[Aggregator](
        fit_index(X_indexed, params), ClassVoter(np.zeros(len(indexed), dtype=np.intp), 1), params
    )
    nearest = indexed[find_other_neighbors(X_indexed, np.arange(len(queries)), model).indices[:, 0]]
    classes = strata[queries]
    is_same_class = strata[nearest] == classes
    is_adjacent = is_same_class & (np.abs(positions[nearest] - positions[queries]) <= _ORDER_WINDOW)

    n_before = rank_within_class(strata)[queries]
    n_after = np.bincount(strata)[classes] - 1 - n_before
    n_adjacent = np.minimum(n_before, _ORDER_WINDOW) + np.minimum(n_after, _ORDER_WINDOW)
    chance = is_same_class * n_adjacent / np.maximum(np.bincount(strata[indexed])[classes] - 1, 1)
    excess = is_adjacent.sum() - chance.sum()
    required = max(_MIN_ADJACENCY * len(queries), _MIN_ADJACENCY_Z * math.sqrt((chance * (1 - chance)).sum()))
    return bool(excess >= required) and not _is_sorted_by_feature(X[by_class], strata[by_class])


def _find_runs(X: FloatArray, strata: IntArray, params: ModelParams) -> IntArray:
    """A code for each run of a class's consecutive rows. A locally large distance ends a run."""
    by_class, preprocessor = np.argsort(strata, kind="stable"), fit_preprocessor(X, params)
    points, steps = preprocessor.points, np.zeros(len(X))
    for block in iter_slices(len(X) - 1, BLOCK_ELEMENTS // X.shape[1]):
        steps[1:][block] = compute_distances(
            preprocessor, points[by_class[1:][block]], points[by_class[block]]
        )
    starts_class = np.diff(strata[by_class], prepend=-1) != 0
    steps[starts_class] = 0
    radius = min(_MAX_RUN_RADIUS, len(X) // (2 * _DEFAULT_N_FOLDS))
    padded, local_max = np.pad(steps, radius), steps.copy()
    for offset in range(2 * radius + 1):
        np.maximum(local_max, padded[offset : offset + len(X)], out=local_max)
    runs = np.empty(len(X), dtype=np.intp)
    runs[by_class] = np.cumsum(starts_class | (steps >= _MIN_RELATIVE_STEP * local_max)) - 1
    return runs if runs.max() + 1 >= 2 * _DEFAULT_N_FOLDS else np.arange(len(X))


def _is_sorted_by_feature(X: FloatArray, strata: IntArray) -> bool:
    """Whether a feature with many values is nearly monotonic within every class. `strata` is sorted."""
    for column in X.T:
        is_present = ~np.isnan(column)
        steps = np.diff(column[is_present])[np.diff(strata[is_present]) == 0]
        n_rising, n_falling = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
        n_changes = n_rising + n_falling
        if n_changes >= _MIN_SORT_KEY_VALUES and min(n_rising, n_falling) <= _MAX_UNSORTED_SHARE * n_changes:
            return True
    return False
