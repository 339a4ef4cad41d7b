"""Decides what kind of plot a dataset gets, and which columns are on its axes."""

from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

import numpy as np

from knncore.app.plot.axis_selection import find_best_pair
from knncore.datasets import Dataset
from knncore.experiment.experiment import Experiment

PlotKind = Literal["columns", "line", "map", "distances"]
"""Two features; one feature against a numeric target; principal components; or no scatter plot at all."""


class PlotChoice(TypedDict):
    """The user's choices, as in the state. Those that the dataset can't supply are replaced."""

    axes: NotRequired[list[int]]
    map: NotRequired[bool]


@dataclass(frozen=True)
class PlotLayout:
    kind: PlotKind
    features: list[int]
    """The indices of the features on the axes: two for "columns", one for "line", and otherwise none."""
    can_switch: bool
    """Whether both the map and a plot of columns are available."""


def find_plottable_features(dataset: Dataset) -> dict[int, int]:
    """The index of each number feature that has a value, by column number."""
    has_values = ~np.isnan(dataset.feature_stats.low)
    return {column.number: index for index, column in enumerate(dataset.features) if has_values[index]}


def select_layout(experiment: Experiment, choice: PlotChoice) -> PlotLayout:
    dataset = experiment.dataset
    dataset.check_trainable()
    assert dataset.target is not None
    plottable, requested = find_plottable_features(dataset), choice.get("axes", [])
    is_regression = dataset.task == "regression"
    has_columns = len(plottable) >= (1 if is_regression else 2)
    has_map = len(dataset.features) > min(2, max(len(plottable), 1))
    # Two pixels say little about an image.
    prefers_map = choice.get("map", dataset.image_shape is not None and not requested)
    if has_map and (prefers_map or not has_columns):
        return PlotLayout("map", [], has_columns)
    if not has_columns:
        return PlotLayout("distances", [], False)
    is_line = is_regression and (len(plottable) == 1 or dataset.target.number in requested)
    n_axes = 1 if is_line else 2
    preferred = [*requested, *(dataset.sample.axes if dataset.sample else ())]
    selected = list(dict.fromkeys(plottable[number] for number in preferred if number in plottable))
    if len(selected) < n_axes:
        best = experiment.cache.plot_axes.get_or_compute(None, lambda: _select_default_features(dataset))
        selected = list(dict.fromkeys([*selected, *best]))
    return PlotLayout("line" if is_line else "columns", selected[:n_axes], has_map)


def _select_default_features(dataset: Dataset) -> list[int]:
    """The plottable features, best first. Edits are ignored, so that editing never changes the axes."""
    plottable = list(find_plottable_features(dataset).values())
    unedited = dataset.unedited or dataset
    stats = unedited.feature_stats
    varying = [feature for feature in plottable if stats.high[feature] > stats.low[feature]]
    best = find_best_pair(unedited.X_labeled, unedited.y_labeled, varying) if len(varying) > 2 else varying
    return [*best, *plottable]
