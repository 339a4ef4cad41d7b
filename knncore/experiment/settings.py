"""Supplies the settings that the user has not chosen, with a note for each departure from the defaults."""

from typing import TypedDict, cast

import numpy as np

from knncore.datasets import Dataset
from knncore.errors import InputError
from knncore.evaluation.related_rows import Grouping, Relation, RelationKind
from knncore.evaluation.tasks import TaskName
from knncore.experiment.cache import DatasetCache
from knncore.experiment.config import ARCHIVE_SPLIT, Settings
from knncore.experiment.splitting import SplitPlan, create_splitter
from knncore.messages import Message, message
from knncore.neighbors.params import DEFAULT_PARAMS, DEFAULT_SEED, DEFAULT_SPLIT, Metric, Scale, Weights
from knncore.neighbors.scale_selection import ScaleSelection
from knncore.utils.truncation import truncate_list

DEFAULT_SETTINGS: Settings = {
    "k": DEFAULT_PARAMS.k,
    "metric": DEFAULT_PARAMS.metric,
    "p": DEFAULT_PARAMS.p,
    "weights": DEFAULT_PARAMS.weights,
    "scale": DEFAULT_PARAMS.scale,
    "split": DEFAULT_SPLIT,
    "seed": DEFAULT_SEED,
    "grouping": "auto",
}

_MAX_EXAMPLES = 3
# The smallest class's size relative to the largest's, below which it is rare, or the default positive class.
_RARE_CLASS_RATIO = 0.2
_IMBALANCED_RATIO = 0.4
_MIN_ROWS_TO_RANK = 50


class ResolvedSettings(TypedDict):
    task: TaskName
    k: int
    metric: Metric
    p: float
    weights: Weights
    scale: Scale
    feature_weights: dict[str, float]
    split: str
    seed: int
    grouping: Grouping
    relation: RelationKind | None
    """The relation between rows that was found, whether or not the split allows for it."""
    split_note: Message | None
    """What the split does about it."""
    positive: str | None
    threshold: float | None
    largest_k: int
    rare_class: str | None
    """The smallest class, if misclassifying all of it would hardly change the error rate."""
    notes: list[Message]


def resolve_settings(
    dataset: Dataset, chosen: Settings, cache: DatasetCache | None = None
) -> ResolvedSettings:
    dataset.check_trainable()
    cache, preset = cache or DatasetCache(dataset), _get_preset(dataset)
    settings: Settings = {**DEFAULT_SETTINGS, **preset, **chosen}
    split, plan = plan_split(dataset, chosen, cache)
    k, scale, notes = settings["k"], settings["scale"], []
    if "k" not in chosen and plan.max_k < k:
        notes.append(message("study.k_lowered", k=plan.max_k, usual=k))
        k = plan.max_k
    if "scale" not in chosen:
        if settings["metric"] == "cosine":
            if scale != "none":
                notes.append(message("study.cosine_unscaled"))
            scale = "none"
        elif "scale" not in preset:
            scale = cache.scale_selection.scale
            notes += _describe_scale(dataset, cache.scale_selection)
    given = settings.get("feature_weights", {})
    weights = {str(column.number): given.get(str(column.number), 1.0) for column in dataset.features}
    if unused := [number for number in given if number not in weights]:
        notes.append(message("study.stray_weights", columns=unused[:_MAX_EXAMPLES], count=len(unused)))
    if not any(weights.values()):
        notes.append(message("study.no_weight"))
    positive = _resolve_positive(dataset, settings)
    if positive is None and "threshold" in chosen:
        raise InputError("study.threshold_needs_positive")
    return {
        "task": dataset.task,
        "k": k,
        "metric": settings["metric"],
        "p": settings["p"],
        "weights": settings["weights"],
        "scale": scale,
        "feature_weights": weights,
        "split": split,
        "seed": settings["seed"],
        "grouping": settings["grouping"],
        "relation": cache.relation.kind,
        "split_note": plan.describe_relation(),
        "positive": positive,
        "threshold": None if positive is None else settings.get("threshold"),
        "largest_k": len(dataset.y_labeled),
        "rare_class": _find_rare_class(dataset, _RARE_CLASS_RATIO),
        "notes": notes,
    }


def plan_split(dataset: Dataset, chosen: Settings, cache: DatasetCache) -> tuple[str, SplitPlan]:
    """The split's text and its plan. The default keeps related rows on one side."""
    settings: Settings = {**_get_preset(dataset), **chosen}
    grouping, seed = settings.get("grouping", "auto"), settings.get("seed", DEFAULT_SEED)
    relation = cache.relation if grouping == "auto" else Relation()
    split = settings.get(
        "split", relation.default_split if dataset.table.test_rows is None else ARCHIVE_SPLIT
    )
    return split, cache.split_plans.get_or_compute(
        [split, seed, grouping], lambda: SplitPlan(dataset, create_splitter(dataset, split, seed), relation)
    )


def suggest_scale(dataset: Dataset, settings: Settings, cache: DatasetCache | None = None) -> Scale:
    """The scaling to offer in place of none: the dataset's default, or min-max if that is none."""
    unchosen = settings.copy()
    unchosen.pop("scale", None)
    scale = resolve_settings(dataset, unchosen, cache)["scale"]
    return "minmax" if scale == "none" else scale


def _get_preset(dataset: Dataset) -> Settings:
    return cast(Settings, dataset.sample.settings if dataset.sample else {})


def _resolve_positive(dataset: Dataset, settings: Settings) -> str | None:
    """The chosen class, or else the rare class of an imbalanced two-class target."""
    if not (label := settings.get("positive")):
        is_eligible = (
            label is None and len(dataset.classes) == 2 and len(dataset.y_labeled) >= _MIN_ROWS_TO_RANK
        )
        return _find_rare_class(dataset, _IMBALANCED_RATIO) if is_eligible else None
    assert dataset.target is not None
    if not dataset.classes:
        raise InputError("study.positive_needs_classes", column=dataset.target.name)
    if not 0 <= (code := dataset.target.encoder.encode_text(label)) < len(dataset.classes):
        raise InputError("study.no_such_class", label=label, classes=truncate_list(dataset.classes))
    return dataset.classes[int(code)]


def _find_rare_class(dataset: Dataset, ratio: float) -> str | None:
    if not dataset.classes:
        return None
    count, label = min((count, label) for label, count in enumerate(dataset.class_counts) if count)
    return dataset.classes[label] if count < ratio * dataset.class_counts.max() else None


def _describe_scale(dataset: Dataset, selection: ScaleSelection) -> list[Message]:
    if features := selection.skewed_features:
        cells = [_describe_outlier(dataset, feature) for feature in features[:_MAX_EXAMPLES]]
        return [message("study.outliers_standardised", count=len(features), cells=cells)]
    return [message("study.mixed_standardised")] if selection.reason == "mixed" else []


def _describe_outlier(dataset: Dataset, feature: int) -> Message:
    values = dataset.X_labeled[:, feature]
    row = np.nanargmax(np.abs(values - dataset.feature_stats.typical[feature]))
    return message(
        "study.cell",
        value=f"{values[row]:.15g}",
        row=int(dataset.labeled_rows[row]) + 1,
        column=dataset.features[feature].name,
    )
