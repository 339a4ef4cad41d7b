"""Folds from a scikit-learn splitter, or from pairs of index arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from knncore.errors import InputError
from knncore.evaluation.folds import Fold, Folds, Partition
from knncore.evaluation.splitters import Splitter
from knncore.utils.arrays import IntArray


@dataclass(frozen=True, eq=False)
class ExternalSplitter(Splitter):
    """Uses its folds as they are, whatever the groups."""

    name: str
    folds: list[Fold]
    n_samples: int
    keeps_groups = False

    def __str__(self) -> str:
        return self.name

    def _create_folds(self, y: IntArray, groups: IntArray | None) -> Folds:
        fold_ids = self._find_partition()
        return Folds(self.folds) if fold_ids is None else Partition(fold_ids)

    def with_n_folds(self, n_folds: int, seed: int) -> Splitter:
        """Merges the folds of a partition, or else keeps evenly spaced ones. Nothing is reshuffled."""
        if n_folds >= len(self.folds):
            return self
        if (fold_ids := self._find_partition()) is not None:
            return replace(self, folds=list(Partition(fold_ids % n_folds)))
        kept = np.linspace(0, len(self.folds) - 1, n_folds).round().astype(np.intp)
        return replace(self, folds=[self.folds[index] for index in kept.tolist()])

    def get_clusters(self, y: IntArray, groups: IntArray | None) -> IntArray | None:
        """Repeated tests of one row are not independent trials."""
        return np.arange(len(y)) if groups is None and self._count_tests().max() > 1 else groups

    def _count_tests(self) -> IntArray:
        return np.bincount(np.concatenate([fold.test for fold in self.folds]), minlength=self.n_samples)

    def _find_partition(self) -> IntArray | None:
        """Each row's fold, if every row is tested once, by a model that is trained on all the others."""
        sizes = {len(fold.train) + len(fold.test) for fold in self.folds}
        if sizes != {self.n_samples} or (self._count_tests() != 1).any():
            return None
        fold_ids = np.empty(self.n_samples, dtype=np.intp)
        for fold_id, fold in enumerate(self.folds):
            fold_ids[fold.test] = fold_id
        return fold_ids


def create_external_splitter(split: Any, X: Any, y: Any, groups: Any, n_samples: int) -> ExternalSplitter:
    """`split` has scikit-learn's `split(X, y, groups)` method, or is an iterable of its results."""
    if hasattr(split, "split"):
        name, pairs = type(split).__name__, split.split(X, y, groups)
    elif isinstance(split, Iterable):
        name, pairs = "custom", split
    else:
        raise InputError("model.bad_split", split=repr(split))
    folds = [_check_fold(pair, number, n_samples) for number, pair in enumerate(pairs, start=1)]
    if not folds:
        raise InputError("model.no_test_rows")
    return ExternalSplitter(name, folds, n_samples)


def _check_fold(pair: Any, number: int, n_samples: int) -> Fold:
    rows = np.arange(n_samples)
    try:
        train, test = (rows[np.asarray(indices)] for indices in pair)
        is_trained = np.bincount(train, minlength=n_samples) > 0
        is_valid = len(train) and len(test) and not is_trained[test].any()
    except IndexError, TypeError, ValueError:
        is_valid = False
    if not is_valid:
        raise InputError("library.bad_fold", fold=number, rows=n_samples)
    return Fold(train, test)
