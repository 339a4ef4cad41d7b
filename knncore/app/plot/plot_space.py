"""How distance is measured along the plot's axes, and what the plot can't show."""

from typing import TypedDict

import numpy as np

from knncore.app.plot.projection import Projection
from knncore.datasets import Dataset
from knncore.datasets.edits import Case
from knncore.errors import InputError
from knncore.experiment.query import encode_typed_case
from knncore.messages import Message, message
from knncore.neighbors.distance import get_minkowski_p

_MAX_NAMED_COLUMNS = 4
_MAX_ASPECT_RATIO = 30


class Outline(TypedDict):
    """The positions at one distance from the case, where |x| ** power + |y| ** power is constant."""

    power: float | None
    """None for an infinite power, which gives a square."""


class PlotSpace(TypedDict):
    key: str
    factors: list[float]
    """The distance that one unit of each axis contributes: 0 for an unused feature or the target."""
    case: list[float] | None
    """The imputed position of the new case, less the target. None if it is invalid or entirely missing."""
    outline: Outline | None
    notes: list[Message]


def describe_plot_space(dataset: Dataset, projection: Projection, case: Case) -> PlotSpace:
    preprocessor, layout = projection.preprocessor, projection.layout
    power, is_map = get_minkowski_p(preprocessor), layout.kind == "map"
    shows_all = len(dataset.features) == len(layout.features)
    has_outline = shows_all and preprocessor.metric != "cosine" and preprocessor.factors.any()
    return {
        "key": projection.key,
        "factors": [1.0, 1.0] if is_map else [*preprocessor.factors[layout.features].tolist(), 0.0][:2],
        "case": _locate_case(dataset, projection, case),
        "outline": {"power": None if power == np.inf else power} if has_outline else None,
        "notes": _describe_map(projection) if is_map else _describe_axes(dataset, projection),
    }


def _locate_case(dataset: Dataset, projection: Projection, case: Case) -> list[float] | None:
    try:
        values = encode_typed_case(dataset, case)
        projection.preprocessor.transform(values)
    except InputError:
        return None
    return None if np.isnan(values).all() else projection.project(values)[0].tolist()


def _describe_map(projection: Projection) -> list[Message]:
    # The sum of the rounded figures, so that it agrees with the axis titles.
    percent = min(int((100 * projection.feature_map.explained_variance_ratio).round().sum()), 100)
    return [message("plot.map_note", percent=percent, count=len(projection.preprocessor.factors))]


def _describe_axes(dataset: Dataset, projection: Projection) -> list[Message]:
    selected, factors = projection.layout.features, projection.preprocessor.factors
    names = [column.name for column in dataset.features]
    notes = [message("plot.adds_nothing", column=names[i]) for i in selected if not factors[i]]
    if len(selected) == 2:
        low, high = projection.project(np.array([dataset.feature_stats.low, dataset.feature_stats.high]))
        ranges = dict(zip(selected, (high - low) * factors[selected], strict=True))
        short, long = sorted(selected, key=lambda index: ranges[index])
        if 0 < ranges[short] * _MAX_ASPECT_RATIO < ranges[long] < np.inf:
            ratio = float(f"{ranges[long] / ranges[short]:.2g}")
            notes.append(message("plot.flat", long=names[long], short=names[short], times=ratio))
    if projection.preprocessor.metric == "cosine":
        notes.append(message("plot.cosine"))
    hidden = [name for i, name in enumerate(names) if i not in selected and factors[i]]
    if hidden and projection.layout.kind == "line":
        notes.append(message("plot.slice_line", count=len(hidden)))
    elif len(hidden) > _MAX_NAMED_COLUMNS:
        notes.append(message("plot.slice_many", count=len(hidden)))
    elif hidden:
        notes.append(message("plot.slice", columns=hidden))
    return notes
