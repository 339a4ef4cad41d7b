"""Sequences of train/test folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knncore.utils.arrays import BoolArray, FloatArray, IntArray, TargetArray

NEVER_TESTED = -1


@dataclass(frozen=True)
class Fold:
    """Row indices."""

    train: IntArray
    test: IntArray


class Folds:
    """Any folds. A row may be tested in several of them."""

    def __init__(self, folds: Sequence[Fold]) -> None:
        self._folds = folds

    def __len__(self) -> int:
        return len(self._folds)

    def __getitem__(self, index: int) -> Fold:
        return self._folds[index]

    def __iter__(self) -> Iterator[Fold]:
        return map(self.__getitem__, range(len(self)))

    @cached_property
    def min_train_size(self) -> int:
        """The size of the smallest training set, which is the largest k that can be tested."""
        return min(len(fold.train) for fold in self)

    def compute_training_means(self, y: TargetArray) -> FloatArray:
        """The mean of `y` over each fold's training rows, shape (n_folds,)."""
        return np.array([y[fold.train].mean() for fold in self])

    def find_in_training(self, codes: IntArray, rows: IntArray, fold_ids: IntArray) -> BoolArray:
        """For each tested row and its fold, whether a training row has the same value in `codes`."""
        found = np.empty(len(rows), dtype=np.bool_)
        for fold_id, fold in enumerate(self):
            is_present = np.bincount(codes[fold.train], minlength=codes.max() + 1) > 0
            found[fold_ids == fold_id] = is_present[codes[rows[fold_ids == fold_id]]]
        return found


class Partition(Folds):
    """Folds that each train on all the rows that they don't test. They are created on demand."""

    def __init__(self, fold_ids: IntArray) -> None:
        self.fold_ids = fold_ids
        """The fold that tests each row, from 0 without gaps, or NEVER_TESTED."""
        self.test_sizes = np.bincount(fold_ids[fold_ids != NEVER_TESTED])

    def __len__(self) -> int:
        return len(self.test_sizes)

    def __getitem__(self, index: int) -> Fold:
        is_tested = self.fold_ids == range(len(self))[index]
        return Fold(np.flatnonzero(~is_tested), np.flatnonzero(is_tested))

    @cached_property
    def min_train_size(self) -> int:
        return len(self.fold_ids) - int(self.test_sizes.max())

    def compute_training_means(self, y: TargetArray) -> FloatArray:
        sums = np.bincount(self.fold_ids + 1, y)
        return np.asarray((sums.sum() - sums[1:]) / (len(y) - self.test_sizes))

    def find_in_training(self, codes: IntArray, rows: IntArray, fold_ids: IntArray) -> BoolArray:
        # A value is in training unless all of its rows are in one fold.
        any_fold = np.empty(codes.max() + 1, dtype=np.intp)
        any_fold[codes] = self.fold_ids
        n_elsewhere = np.bincount(codes, any_fold[codes] != self.fold_ids)
        return np.asarray(n_elsewhere[codes[rows]] > 0)


class LeaveOneOutFolds(Partition):
    """One fold for each row or group. Folds of one row share a single search."""
