"""Predictions for many rows: a second file's, or else those whose target is missing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NotRequired, TypedDict

import numpy as np

from knncore.datasets.alignment import WARNING_CODES
from knncore.datasets.dataset import UNLABELED
from knncore.datasets.feature_stats import Flag
from knncore.errors import InputError
from knncore.evaluation.metrics import score_classification, score_regression
from knncore.evaluation.tasks import Task
from knncore.experiment.batch_job import predict_rows
from knncore.experiment.evaluation import (
    ErrorRate,
    RegressionError,
    summarize_error_rate,
    summarize_regression_error,
)
from knncore.experiment.evaluation_notes import describe_duplicates
from knncore.experiment.experiment import Experiment
from knncore.experiment.export import (
    FileType,
    create_flag_column,
    create_prediction_columns,
    create_share_columns,
    locate_rows,
    write_results,
)
from knncore.experiment.vote_shares import ShareBlock, VoteShares
from knncore.io import Table
from knncore.messages import Message, message
from knncore.neighbors.aggregation import Predictions
from knncore.progress import track_range
from knncore.utils.arrays import BoolArray, FloatArray, IntArray
from knncore.utils.duplicates import find_in_rows


class RowPrediction(TypedDict):
    """These keys are public, as the output of `knncore predict --json`."""

    row: int
    label: str | None
    shares: dict[str, float]
    flags: list[Flag]
    value: NotRequired[float | None]
    """With `spread`, only for regression, where `label` is None and `shares` is empty."""
    spread: NotRequired[float | None]


@dataclass(frozen=True)
class Batch:
    """The arrays have one entry for each predicted row."""

    table: Table
    name_column: int | None
    """A 0-based index into the columns of `table`."""
    rows: IntArray
    """0-based indices into the rows of `table`."""
    predictions: Predictions
    class_shares: Iterable[ShareBlock]
    has_prediction: BoolArray
    """False where every feature is missing."""
    feature_flags: dict[Flag, BoolArray]
    y_true: FloatArray
    """The file's own targets, as numbers or indices into `classes`. NaN where there is none."""
    has_duplicate: BoolArray
    """Whether a training row has identical features. Only determined if the file has targets."""
    classes: list[str]
    """The training classes, followed by any that only the second file has. Empty for regression."""
    training_classes: list[str]
    positive: int | None
    training_mean: float
    """The baseline prediction for regression."""
    notes: list[Message]

    @property
    def is_regression(self) -> bool:
        return self.predictions.spread is not None

    @cached_property
    def flags(self) -> dict[Flag, BoolArray]:
        return {"tie": self.predictions.tie & self.has_prediction, **self.feature_flags}

    @cached_property
    def is_scored(self) -> BoolArray:
        return self.has_prediction & ~np.isnan(self.y_true)

    @cached_property
    def is_wrong(self) -> BoolArray:
        """Misclassified rows. There are none for regression."""
        return np.asarray(
            self.is_scored & (self.y_true != self.predictions.values) & (not self.is_regression)
        )

    def get_flags(self, position: int) -> list[Flag]:
        return [flag for flag, mask in self.flags.items() if mask[position]]

    def compute_error_rate(self) -> ErrorRate | None:
        """On the rows that have a label. None if there are none, and for regression."""
        if self.is_regression or not self.is_scored.any():
            return None
        y_true, y_pred = self.y_true[self.is_scored].astype(np.intp), self.predictions.values[self.is_scored]
        return summarize_error_rate(score_classification(y_true, y_pred, len(self.classes)), self.classes)

    def compute_regression_error(self) -> RegressionError | None:
        """On the rows that have a target. None if there are none, and for classification."""
        if not self.is_regression or not self.is_scored.any():
            return None
        y_true, y_pred = self.y_true[self.is_scored], self.predictions.values[self.is_scored]
        y_baseline = np.full(len(y_true), self.training_mean)
        return summarize_regression_error(score_regression(y_true, y_pred, y_baseline))

    def list_warnings(self, task: Task) -> list[Message]:
        """The notes that put the predictions or their error in doubt."""
        warnings, scored = [note for note in self.notes if note["code"] in WARNING_CODES], self.is_scored
        if not scored.any():
            return warnings
        y_pred = self.predictions.values[scored]
        row_errors = task.compute_errors(self.y_true[scored].astype(y_pred.dtype), y_pred)
        return warnings + describe_duplicates(self.has_duplicate[scored], row_errors, task)


def predict_batch(experiment: Experiment) -> Batch:
    """The batch is cached without the threshold, so that a new one needs no search."""
    params, positive = experiment.params, experiment.task.positive
    key = [replace(params, threshold=None), positive, experiment.second]
    batch: Batch = experiment.cache.batches.get_or_compute(key, lambda: _compute_batch(experiment))
    if params.threshold is None:
        return batch
    return replace(batch, predictions=batch.predictions.apply_threshold(positive, params.threshold))


def _compute_batch(experiment: Experiment) -> Batch:
    dataset, y_true = experiment.dataset, None
    if experiment.second:
        aligned = experiment.aligned
        table, name_column, classes = aligned.table, aligned.name_column, aligned.classes
        rows, X, notes = np.arange(len(aligned.X)), aligned.X, list(aligned.notes)
        if aligned.y is not None:
            targets = aligned.y if aligned.target_values is None else aligned.target_values
            y_true = np.where(aligned.y >= 0, targets, np.nan)
    else:
        table, classes, notes = dataset.table, dataset.classes, []
        name_column = dataset.name_column.number - 1 if dataset.name_column else None
        rows = np.flatnonzero(dataset.y[: table.n_rows] == UNLABELED)
        if not len(rows):
            raise InputError("answer.nothing_to_predict")
        X = dataset.X[rows]
    shares = VoteShares(experiment.model, X) if dataset.task == "classification" else None
    has_prediction = ~np.all(np.isnan(X), axis=1)
    flags = {flag: mask & has_prediction for flag, mask in dataset.feature_stats.compute_flags(X).items()}
    flags["blank"] |= ~has_prediction
    if not has_prediction.all():
        notes.append(message("answer.blank_rows", count=int((~has_prediction).sum())))
    return Batch(
        table=table,
        name_column=name_column,
        rows=rows,
        predictions=shares.predict_and_store() if shares else predict_rows(experiment.model, X),
        class_shares=shares or (),
        has_prediction=has_prediction,
        feature_flags=flags,
        y_true=np.full(len(rows), np.nan) if y_true is None else y_true,
        has_duplicate=np.zeros(len(X), np.bool_) if y_true is None else find_in_rows(X, dataset.X_labeled),
        classes=classes,
        training_classes=dataset.classes,
        positive=experiment.task.positive,
        training_mean=float(dataset.y_labeled.mean()),
        notes=notes,
    )


def list_row_predictions(batch: Batch) -> list[RowPrediction]:
    rows: list[RowPrediction] = [
        {"row": row + 1, "label": None, "shares": {}, "flags": batch.get_flags(position)}
        for position, row in enumerate(batch.rows.tolist())
    ]
    values, spread = batch.predictions.values.tolist(), batch.predictions.spread
    for position, has_prediction in enumerate(batch.has_prediction.tolist()):
        if spread is not None:
            rows[position]["value"] = values[position] if has_prediction else None
            rows[position]["spread"] = float(spread[position]) if has_prediction else None
        elif has_prediction:
            rows[position]["label"] = batch.classes[values[position]]
    all_positions = np.arange(len(rows))
    for block, shares in batch.class_shares:
        offsets, labels = np.nonzero(shares * batch.has_prediction[block, None])
        entries = all_positions[block][offsets].tolist(), labels.tolist(), shares[offsets, labels].tolist()
        for position, label, share in zip(*entries, strict=True):
            rows[position]["shares"][batch.classes[label]] = share
    return rows


def export_batch(
    batch: Batch, file_type: FileType, positions: IntArray | None = None
) -> tuple[bytes, list[Message]]:
    """The table with the results appended. With `positions`, only those rows of the batch, in that order."""
    with track_range(0, 0.1):
        shares = create_share_columns(
            batch.class_shares, batch.training_classes, batch.predictions, batch.positive
        )
    predicted = create_prediction_columns(batch.predictions, batch.classes)
    for column in (*predicted.values(), *shares.values()):
        column[~batch.has_prediction] = None
    columns = predicted | create_flag_column(batch.flags) | shares
    rows = None if positions is None else batch.rows[positions]
    with track_range(0.1, 1):
        return write_results(batch.table, columns, locate_rows(batch.table, batch.rows), file_type, rows)
