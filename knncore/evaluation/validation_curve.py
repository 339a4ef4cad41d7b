"""The error at many values of k, from one neighbor search for each fold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from knncore.evaluation.cross_validation import CrossValidator, NeighborBlock
from knncore.evaluation.folds import LeaveOneOutFolds
from knncore.neighbors.params import ModelParams
from knncore.progress import track_range
from knncore.utils.arrays import FloatArray
from knncore.utils.shuffling import create_permutation

# The training error is estimated on at most this many rows, divided among the folds.
MAX_TRAINING_QUERIES = 2000


@dataclass(frozen=True)
class ErrorTotals:
    errors: FloatArray
    """The sum of `Task.compute_errors` over the `tested` rows, for each k."""
    squared_errors: FloatArray
    """The sum of their squares, for a standard error."""
    tested: int


@dataclass(frozen=True)
class ValidationCurve:
    test: ErrorTotals
    training: ErrorTotals
    """On rows that are among their own neighbors, so it is optimistic."""


def compute_validation_curve(
    validator: CrossValidator, params: ModelParams, ks: Sequence[int]
) -> ValidationCurve:
    """The errors that `validator.evaluate` gives at each of the ascending `ks`."""
    params = replace(params, k=max(ks))
    validator.check_k(params.k)
    with track_range(0, 0.8):
        test = _sum_errors(validator, validator.search(params), params, ks)
    with track_range(0.8, 1):
        return ValidationCurve(test, _sum_errors(validator, _search_training(validator, params), params, ks))


def _search_training(validator: CrossValidator, params: ModelParams) -> Iterable[NeighborBlock]:
    folds = validator.folds
    fold_ids: Sequence[int | None] = [None] if isinstance(folds, LeaveOneOutFolds) else range(len(folds))
    row_sets = []
    for fold_id in fold_ids:
        train = np.arange(len(validator.y)) if fold_id is None else folds[fold_id].train
        sample = create_permutation(len(train), seed=0)[: -(-MAX_TRAINING_QUERIES // len(fold_ids))]
        row_sets.append(train[sample])
    return validator.search_queries(params, fold_ids, row_sets)


def _sum_errors(
    validator: CrossValidator, blocks: Iterable[NeighborBlock], params: ModelParams, ks: Sequence[int]
) -> ErrorTotals:
    errors, squares, tested = np.zeros(len(ks)), np.zeros(len(ks)), 0
    for block in blocks:
        predicted = block.aggregator.predict_by_k(
            block.neighbors, ks, params.weights, block.left_out, params.threshold
        )
        row_errors = validator.task.compute_errors(validator.y[block.rows], predicted)
        errors, squares = _add_in_order(errors, row_errors), _add_in_order(squares, row_errors**2)
        tested += len(block.rows)
    return ErrorTotals(errors, squares, tested)


def _add_in_order(totals: FloatArray, terms: FloatArray) -> FloatArray:
    """Unlike a pairwise sum, this rounds identically however the columns are divided into blocks."""
    return np.cumsum(np.column_stack([totals, terms]), axis=1)[:, -1]
