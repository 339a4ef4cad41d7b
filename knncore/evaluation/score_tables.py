"""Scores as sentences and tables, for the library's results and the command line."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from knncore.evaluation.metrics import ClassificationScores
from knncore.messages import Message, message
from knncore.neighbors.params import ModelParams
from knncore.utils.formatting import Section, Table, create_headings, format_percent, truncate_table
from knncore.utils.truncation import truncate_list

_MAX_MATRIX_CLASSES = 12
_MAX_LISTED_COLUMNS = 30
_BAR_WIDTH = 20


def format_error(value: float | None) -> str:
    """Four significant digits, and every digit before the decimal point."""
    if value is None or math.isnan(value):
        return "–"
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"


def describe_params(params: ModelParams) -> Message:
    metric = f"minkowski (p = {params.p:g})" if params.metric == "minkowski" else params.metric
    settings = message("cli.settings", k=params.k, metric=metric, weights=params.weights, scale=params.scale)
    if params.threshold is None:
        return settings
    return message("cli.with_threshold", settings=settings, threshold=params.threshold)


def describe_error_rate(scores: Mapping[str, Any], mark: Message | None = None) -> list[Section]:
    """`scores` has the keys that `evaluate --json` prints. `mark` qualifies the rate."""
    low, high = map(format_percent, scores["interval"])
    return [
        message(
            "cli.error_rate",
            rate=_add_mark(format_percent(scores["error_rate"]), mark),
            errors=scores["errors"],
            tested=scores["tested"],
            low=low,
            high=high,
            accuracy=format_percent(scores["accuracy"]),
        ),
        describe_baseline(scores),
    ]


def describe_baseline(scores: Mapping[str, Any]) -> Message:
    return message("cli.baseline", label=scores["baseline_label"], rate=format_percent(scores["baseline"]))


def describe_rmse(scores: Mapping[str, Any], mark: Message | None = None) -> list[Section]:
    """As `describe_error_rate`, for regression."""
    low, high = map(format_error, scores["interval"])
    return [
        message(
            "cli.rmse",
            rmse=_add_mark(format_error(scores["rmse"]), mark),
            tested=scores["tested"],
            low=low,
            high=high,
            mae=format_error(scores["mae"]),
            r2=format_error(scores["r2"]),
        ),
        message("cli.mean_baseline", rmse=format_error(scores["baseline"])),
    ]


def tabulate_class_scores(scores: ClassificationScores, labels: Sequence[str]) -> list[Section]:
    """Each class's scores and, unless there are too many classes, the confusion matrix."""
    by_class = [create_headings("class", "rows", "precision", "recall", "f1")]
    for index, label in enumerate(labels):
        shares = (format_percent(values[index]) for values in (scores.precision, scores.recall, scores.f1))
        by_class.append([label, int(scores.support[index]), *shares])
    if len(labels) > _MAX_MATRIX_CLASSES:
        return [by_class]
    matrix: Table = [
        [label, *counts] for label, counts in zip(labels, scores.confusion.tolist(), strict=True)
    ]
    return [by_class, [[*create_headings("confusion"), *labels], *matrix]]


def tabulate_feature_weights(params: ModelParams, names: Sequence[str]) -> list[Section]:
    """Nothing if all weights are 1."""
    if all(weight == 1 for weight in params.feature_weights or ()):
        return []
    named = sorted(zip(params.feature_weights or (), names, strict=True), key=lambda pair: -pair[0])
    table: Table = [[*create_headings("column"), message("tuning.weight"), ""]]
    table += [[name, f"{weight:.2f}", "#" * round(weight * _BAR_WIDTH)] for weight, name in named if weight]
    dropped = [name for weight, name in named if not weight]
    shown = truncate_list(dropped, limit=_MAX_LISTED_COLUMNS)
    return [
        truncate_table(table, _MAX_LISTED_COLUMNS),
        message("tuning.dropped", count=len(dropped), columns=shown) if dropped else [],
    ]


def tabulate_comparison(tuned: Mapping[str, Any], default: Mapping[str, Any]) -> Table:
    """The mappings have the keys that `tune --json` prints. Those that don't apply are absent or None."""
    is_regression, has_auc = tuned.get("rmse") is not None, tuned.get("auc") is not None
    table: Table = [
        ["", "RMSE", message("tuning.interval"), "MAE", "R²"]
        if is_regression
        else ["", *(message(f"tuning.{name}") for name in ("error", "wrong", "interval", "balanced_error"))]
    ]
    for name, entry in (("tuned", tuned), ("default", default)):
        low, high = map(format_error if is_regression else format_percent, entry["interval"])
        label, interval = message(f"tuning.{name}"), message("settings.range", low=low, high=high)
        if is_regression:
            rmse, mae, r2 = (format_error(entry[key]) for key in ("rmse", "mae", "r2"))
            table.append([label, rmse, interval, mae, r2])
        else:
            rate, balanced = (format_percent(entry[key]) for key in ("error_rate", "balanced_error"))
            table.append([label, rate, entry["errors"], interval, balanced])
    if has_auc:
        for row, cell in zip(table, ["AUC", f"{tuned['auc']:.3f}", f"{default['auc']:.3f}"], strict=True):
            row.append(cell)
    return table


def _add_mark(figure: str, mark: Message | None) -> Message | str:
    return message("tuning.marked", rate=figure, mark=mark) if mark else figure
