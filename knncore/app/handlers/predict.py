"""The Predict view: summarizing, listing and exporting the predictions for many rows."""

from typing import Literal, NotRequired, TypedDict

import numpy as np

from knncore.app.handlers.data import get_display_texts
from knncore.app.session import Session
from knncore.datasets.alignment import WARNING_CODES
from knncore.datasets.feature_stats import Flag
from knncore.experiment.batch import Batch, export_batch, predict_batch
from knncore.experiment.config import ExperimentConfig
from knncore.experiment.evaluation import ErrorRate, RegressionError, replace_nan
from knncore.experiment.export import FileType
from knncore.io.options import ReadOptions
from knncore.messages import Message
from knncore.utils.arrays import FloatArray, IntArray

_MAX_SHOWN_COLUMNS = 30


class FlagCount(TypedDict):
    flag: Flag
    count: int


class BatchSummary(TypedDict):
    rows: int
    has_names: bool
    reading: ReadOptions
    """The options in effect, since alignment can overturn the inferred header."""
    is_regression: bool
    positive: int | None
    by_class: list[int]
    flags: list[FlagCount]
    """Those that some row has."""
    score: ErrorRate | None
    regression_score: RegressionError | None
    warnings: list[Message]
    """The notes that put the predictions in doubt."""
    notes: list[Message]


class Listing(TypedDict):
    sort: Literal["row", "prediction", "share", "spread", "error", "flags"]
    descending: bool
    label: NotRequired[int]
    flag: NotRequired[Flag | Literal["any", "none", "wrong"]]
    minimum: NotRequired[float]
    """With `maximum`, inclusive limits on the share in percent, or on the predicted value for regression."""
    maximum: NotRequired[float]


class PredictedRow(TypedDict):
    row: int
    name: str
    prediction: float | None
    """A class index, or the predicted value."""
    share: float | None
    """The vote share of the positive class if there is one, and otherwise of the predicted class."""
    spread: float | None
    flags: list[Flag]
    truth: str | float | None
    wrong: bool
    cells: list[str]


class PredictedRows(TypedDict):
    total: int
    """The number of rows that pass the filters."""
    start: int
    """The 0-based position of the first of `rows` among them."""
    columns: list[str]
    """The file's first columns, which each row's `cells` follow."""
    rows: list[PredictedRow]


class ExportedFile(TypedDict):
    data: bytes
    notes: list[Message]


def summarize_predictions(session: Session, config: ExperimentConfig) -> BatchSummary:
    experiment = session.get_experiment(config)
    batch = predict_batch(experiment)
    by_class = []
    if not batch.is_regression:
        labels = batch.predictions.values[batch.has_prediction]
        by_class = np.bincount(labels, minlength=len(batch.training_classes)).tolist()
    return {
        "rows": len(batch.rows),
        "has_names": batch.name_column is not None,
        "reading": batch.table.reading,
        "is_regression": batch.is_regression,
        "positive": batch.positive,
        "by_class": by_class,
        "flags": [
            {"flag": flag, "count": int(mask.sum())} for flag, mask in batch.flags.items() if mask.any()
        ],
        "score": batch.compute_error_rate(),
        "regression_score": batch.compute_regression_error(),
        "warnings": batch.list_warnings(experiment.task),
        "notes": [note for note in batch.notes if note["code"] not in WARNING_CODES],
    }


def list_predictions(
    session: Session, config: ExperimentConfig, listing: Listing, start: int, count: int
) -> PredictedRows:
    experiment = session.get_experiment(config)
    batch, target = predict_batch(experiment), experiment.dataset.target
    table, selected = batch.table, _filter_and_sort(batch, listing)
    positions = selected[start : start + count]
    rows = batch.rows[positions]
    names = (
        [""] * len(rows) if batch.name_column is None else get_display_texts(table, batch.name_column, rows)
    )
    shown = [
        column
        for column, name in enumerate(table.names)
        if column != batch.name_column and not (target and name.casefold() == target.name.casefold())
    ][:_MAX_SHOWN_COLUMNS]
    cells = [get_display_texts(table, column, rows) for column in shown]
    predictions, shares, spreads = (
        _compute_column(batch, name)[positions] for name in ("prediction", "share", "spread")
    )
    return {
        "total": len(selected),
        "start": start,
        "columns": [table.names[column] for column in shown],
        "rows": [
            {
                "row": int(rows[index]) + 1,
                "name": names[index].strip(),
                "prediction": replace_nan(predictions[index]),
                "share": replace_nan(shares[index]),
                "spread": replace_nan(spreads[index]),
                "flags": batch.get_flags(position),
                "truth": _get_truth(batch, position),
                "wrong": bool(batch.is_wrong[position]),
                "cells": [column[index] for column in cells],
            }
            for index, position in enumerate(positions.tolist())
        ],
    }


def _get_truth(batch: Batch, position: int) -> str | float | None:
    truth = replace_nan(batch.y_true[position])
    return truth if truth is None or batch.is_regression else batch.classes[int(truth)]


def _compute_column(batch: Batch, name: str) -> FloatArray:
    """One result for every row of `batch`, with NaN where it has none or where the task has none."""
    predictions = batch.predictions
    if name == "share":
        shares = predictions.share if predictions.scores is None else predictions.scores
        # Rounded, so that equal shares compare equal.
        values = None if shares is None else np.round(shares, 12)
    elif name == "error":
        values = np.abs(predictions.values - batch.y_true)
    else:
        values = predictions.spread if name == "spread" else predictions.values
    return np.where(batch.has_prediction, np.nan if values is None else values, np.nan)


def _filter_and_sort(batch: Batch, listing: Listing) -> IntArray:
    """The positions in `batch` that pass the filters. Ties keep the file's order, and NaN sorts last."""
    flag_counts = np.sum(list(batch.flags.values()), axis=0)
    mask = np.ones(len(batch.rows), dtype=np.bool_)
    if "minimum" in listing or "maximum" in listing:
        # Shares are rounded as they are displayed, so that 66.7% is both at least and at most 66.7.
        values = _compute_column(batch, "prediction" if batch.is_regression else "share")
        values = np.round(values, 12) if batch.is_regression else np.round(100 * values, 1)
        mask &= (values >= listing.get("minimum", -np.inf)) & (values <= listing.get("maximum", np.inf))
    if "label" in listing:
        mask &= _compute_column(batch, "prediction") == listing["label"]
    if "flag" in listing:
        combined = {"any": flag_counts > 0, "none": flag_counts == 0, "wrong": batch.is_wrong}
        mask &= dict([*batch.flags.items(), *combined.items()])[listing["flag"]]
    positions = np.flatnonzero(mask)
    sort = listing["sort"]
    keys = batch.rows if sort == "row" else flag_counts if sort == "flags" else _compute_column(batch, sort)
    keys = keys[positions]
    return np.asarray(positions[np.argsort(-keys if listing["descending"] else keys, kind="stable")])


def export_predictions(
    session: Session, config: ExperimentConfig, file_type: FileType, listing: Listing | None
) -> ExportedFile:
    """The whole table, or with `listing` only the rows that it selects, in its order."""
    batch = predict_batch(session.get_experiment(config))
    data, notes = export_batch(batch, file_type, _filter_and_sort(batch, listing) if listing else None)
    return {"data": data, "notes": notes}
