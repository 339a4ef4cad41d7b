"""Splitters assign rows to folds. A seed gives the same folds on every platform and in every release.

In `split(y, groups)`, `y` holds the class codes to stratify by. `groups` is None for independent rows,
or holds a code from 0, without gaps, that related rows share. Both have shape (n_samples,).
"""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from knncore.errors import InputError
from knncore.evaluation.folds import NEVER_TESTED, Folds, LeaveOneOutFolds, Partition
from knncore.neighbors.params import DEFAULT_SEED
from knncore.utils.arrays import BoolArray, IntArray, compact_codes, rank_within_class
from knncore.utils.shuffling import create_permutation


class Splitter(ABC):
    """`str()` gives the text that `parse_split` reads."""

    is_shuffled: ClassVar[bool] = False
    keeps_groups: ClassVar[bool] = True
    """Whether a group is never on both sides of a fold."""

    def split(self, y: IntArray, groups: IntArray | None = None) -> Folds:
        if len(y) < 2:
            raise InputError("model.too_few_to_split", rows=len(y))
        return self._create_folds(y, groups)

    @abstractmethod
    def _create_folds(self, y: IntArray, groups: IntArray | None) -> Folds: ...

    def get_inner_groups(self, y: IntArray, groups: IntArray | None) -> IntArray | None:
        """The groups that tuning must keep together within one training set."""
        return groups

    def with_n_folds(self, n_folds: int, seed: int) -> Splitter:
        """The closest splitter with `n_folds` folds, for work that can't afford this one's."""
        return KFold(n_folds, seed)

    def get_clusters(self, y: IntArray, groups: IntArray | None) -> IntArray | None:
        """The sets of rows whose errors may be correlated, which widens a confidence interval."""
        return groups


@dataclass(frozen=True)
class KFold(Splitter):
    """Stratified and shuffled."""

    n_folds: int
    seed: int = DEFAULT_SEED
    is_shuffled = True

    def __str__(self) -> str:
        return f"cv:{self.n_folds}"

    def _create_folds(self, y: IntArray, groups: IntArray | None) -> Folds:
        _check_n_folds(self.n_folds, y, groups)
        # Groups are assigned in order of size, which balances the folds.
        order = _shuffle_by_class(y, groups, self.seed, by_size=True)
        fold_ids = np.empty(len(order), dtype=np.intp)
        # The round robin continues from one class to the next, so small classes leave no fold empty.
        fold_ids[order] = np.arange(len(order)) % self.n_folds
        return Partition(fold_ids if groups is None else fold_ids[groups])


@dataclass(frozen=True)
class BlockKFold(Splitter):
    """Each class's rows, in file order, cut into consecutive blocks. A group follows its first row."""

    n_folds: int

    def __str__(self) -> str:
        return f"blocks:{self.n_folds}"

    def _create_folds(self, y: IntArray, groups: IntArray | None) -> Folds:
        _check_n_folds(self.n_folds, y, groups)
        fold_ids = self.get_inner_groups(y, groups)
        if not fold_ids.any():
            raise InputError("model.split_tests_everything", split=str(self), rows=len(y))
        return Partition(fold_ids)

    def get_inner_groups(self, y: IntArray, groups: IntArray | None) -> IntArray:
        blocks = (rank_within_class(y).astype(np.int64) * self.n_folds // np.bincount(y)[y]).astype(np.intp)
        if groups is not None:
            first_rows = np.full(groups.max() + 1, len(y))
            np.minimum.at(first_rows, groups, np.arange(len(y)))
            blocks = blocks[first_rows[groups]]
        return compact_codes(blocks)

    def with_n_folds(self, n_folds: int, seed: int) -> Splitter:
        return BlockKFold(n_folds)

    def get_clusters(self, y: IntArray, groups: IntArray | None) -> IntArray:
        """Runs of about sqrt(n_samples) consecutive rows of a class, as in the method of batch means."""
        runs = rank_within_class(y) // math.isqrt(len(y))
        return compact_codes(y * (runs.max() + 1) + runs)


@dataclass(frozen=True)
class LeaveOneOut(Splitter):
    """Leaves out one row at a time, or one group."""

    def __str__(self) -> str:
        return "loo"

    def _create_folds(self, y: IntArray, groups: IntArray | None) -> Folds:
        _check_n_folds(2, y, groups)
        return LeaveOneOutFolds(np.arange(len(y)) if groups is None else groups)


@dataclass(frozen=True)
class Holdout(Splitter):
    """One stratified, shuffled test set. `size` is a fraction below 1, or a row count."""

    size: float
    seed: int = DEFAULT_SEED
    is_shuffled = True

    def __str__(self) -> str:
        return f"holdout:{_format_size(self.size)}"

    def _create_folds(self, y: IntArray, groups: IntArray | None) -> Folds:
        n_tested, order = _count_test_rows(self, self.size, len(y)), _shuffle_by_class(y, groups, self.seed)
        if groups is not None:
            _check_n_folds(2, y, groups)
            n_tested = min(max(round(n_tested * len(order) / len(y)), 1), len(order) - 1)
        # Evenly spaced positions give every class its share, to within one row or group.
        positions = (2 * np.arange(n_tested, dtype=np.int64) + 1) * len(order) // (2 * n_tested)
        fold_ids = np.full(len(order), NEVER_TESTED, dtype=np.intp)
        fold_ids[order[positions]] = 0
        return Partition(fold_ids if groups is None else fold_ids[groups])


@dataclass(frozen=True)
class OrderedHoldout(Splitter):
    """The first or last rows are the test set. `size` is a fraction below 1, or a row count."""

    end: Literal["first", "last"]
    size: float
    keeps_groups = False

    def __str__(self) -> str:
        return f"{self.end}:{_format_size(self.size)}"

    def _create_folds(self, y: IntArray, groups: IntArray | None) -> Folds:
        is_tested = np.arange(len(y)) < _count_test_rows(self, self.size, len(y))
        return Partition(np.where(is_tested if self.end == "first" else is_tested[::-1], 0, NEVER_TESTED))


@dataclass(frozen=True, eq=False)
class PredefinedSplit(Splitter):
    """The rows where `is_tested` is true are the test set: a test file's, or those with a given value."""

    name: str
    is_tested: BoolArray
    keeps_groups = False

    def __str__(self) -> str:
        return self.name

    def _create_folds(self, y: IntArray, groups: IntArray | None) -> Folds:
        _count_test_rows(self, int(self.is_tested.sum()), len(y))
        return Partition(np.where(self.is_tested, 0, NEVER_TESTED))


def parse_split(text: str, seed: int = DEFAULT_SEED) -> Splitter:
    """Parse `cv:5`, `blocks:5`, `loo`, or `holdout:`, `first:` or `last:` with a fraction or row count."""
    if text == "loo":
        return LeaveOneOut()
    kind, _, amount = str(text).partition(":")
    size = float(amount) if re.fullmatch(r"[0-9]{1,9}|0?\.[0-9]+", amount) else 0
    match kind:
        case "cv" if size >= 2:
            return KFold(int(size), seed)
        case "blocks" if size >= 2:
            return BlockKFold(int(size))
        case "holdout" if size:
            return Holdout(size, seed)
        case "first" | "last" if size:
            return OrderedHoldout(kind, size)
    raise InputError("model.bad_split", split=str(text))


def _format_size(size: float) -> str:
    return np.format_float_positional(size, trim="-")


def _count_test_rows(splitter: Splitter, size: float, n_samples: int) -> int:
    n_tested = int(size * n_samples if size < 1 else size)
    if not 0 < n_tested < n_samples:
        code = "model.split_tests_everything" if n_tested else "model.split_tests_nothing"
        raise InputError(code, split=str(splitter), rows=n_samples)
    return n_tested


def _check_n_folds(n_folds: int, y: IntArray, groups: IntArray | None) -> None:
    if n_folds > len(y):
        raise InputError("model.too_many_folds", folds=n_folds, rows=len(y))
    if groups is not None and n_folds > groups.max() + 1:
        raise InputError("model.too_few_groups", folds=n_folds, groups=int(groups.max()) + 1)


def _shuffle_by_class(y: IntArray, groups: IntArray | None, seed: int, by_size: bool = False) -> IntArray:
    """Row indices, or group codes, sorted by class and shuffled within each class."""
    classes = y if groups is None else _find_majority_classes(y, groups)
    order = create_permutation(len(classes), seed)
    if groups is not None and by_size:
        order = order[np.argsort(-np.bincount(groups)[order], kind="stable")]
    return order[np.argsort(classes[order], kind="stable")]


def _find_majority_classes(y: IntArray, groups: IntArray) -> IntArray:
    """The most frequent class in each group."""
    n_classes = int(y.max()) + 1
    pairs = np.sort(groups.astype(np.int64) * n_classes + y)
    starts = np.flatnonzero(np.diff(pairs, prepend=-1))
    counts = np.diff(starts, append=len(pairs)).astype(np.int64)
    group, label = np.divmod(pairs[starts], n_classes)
    best = np.zeros(groups.max() + 1, dtype=np.int64)
    np.maximum.at(best, group.astype(np.intp), counts * n_classes + label)
    return (best % n_classes).astype(np.intp)
