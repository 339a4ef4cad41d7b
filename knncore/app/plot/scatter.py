"""The plotted rows: their positions, their targets, and which of them are tested or coincide."""

from contextlib import suppress
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from knncore.app.plot.layout import PlotKind, find_plottable_features
from knncore.app.plot.projection import Projection
from knncore.datasets import Column
from knncore.datasets.encoders import DateEncoder
from knncore.errors import InputError
from knncore.experiment.experiment import Experiment
from knncore.messages import Message, message
from knncore.neighbors.rank_transform import RankTable
from knncore.utils.arrays import BoolArray, FloatArray, IntArray, TargetArray, rank_within_class
from knncore.utils.duplicates import find_row_groups

_MAX_NAMED_POINTS = 15
_RARE_CLASS_RATIO = 0.2
_MAX_KNOTS = 1000
_MAX_LEADING_FEATURES = 2
_MIN_LEADING_SHARE = 0.2
# The color scale leaves out this share of the targets at each end, so that outliers don't flatten it.
_COLOR_TAIL = 0.02


class Knots(TypedDict):
    """A piecewise linear mapping between a ranked column's values and its positions."""

    values: FloatArray
    positions: FloatArray


class Axis(TypedDict):
    column: int
    """0 for a principal component."""
    title: Message
    positions: FloatArray
    """One for each point, with missing values at the median."""
    low: float
    high: float
    step: float
    """The median gap between distinct positions, or 0 if there is only one."""
    levels: list[str]
    """The values of an ordinal column, which are at positions 0, 1, 2..."""
    is_date: bool
    """Whether the values are days since 1970."""
    knots: Knots | None


class ColorScale(TypedDict):
    name: str
    low: float
    high: float
    has_lower: bool
    has_higher: bool


class Scatter(TypedDict):
    """The points are the labeled rows, followed by those of the test file if the split uses one."""

    kind: PlotKind
    key: str
    can_switch: bool
    axes: list[Axis]
    """Two, or none for the kind "distances"."""
    choices: list[int]
    """The feature columns that can be axes."""
    rows: NDArray[np.int32]
    """The numbers of the labeled rows."""
    targets: FloatArray
    """Each point's class index or numeric target."""
    color_scale: ColorScale | None
    """For regression."""
    is_rare: NDArray[np.uint8]
    """1 for the points of a class so small that the others would cover it."""
    is_tested: NDArray[np.uint8]
    """All 0 unless the split has a single test set."""
    tested: int
    overlap_sizes: NDArray[np.int32]
    """For each point, the number of points at its position."""
    max_overlap: int
    overlap_ranks: NDArray[np.int32]
    """Its index among those, with rare classes or low targets first."""
    names: list[str]
    """One a row where the rows are few, and otherwise none."""
    notes: list[Message]


def create_scatter(experiment: Experiment, projection: Projection) -> Scatter:
    dataset, layout = experiment.dataset, projection.layout
    assert dataset.target is not None
    positions, (y, is_tested, X_test) = projection.project_training(), _find_test_set(experiment)
    positions = np.concatenate([positions, projection.project(X_test)]) if len(X_test) else positions
    if layout.kind == "line":
        positions = np.column_stack([positions, y])
    sizes, ranks = _count_overlaps(positions, y)
    axes = [_create_axis(experiment, projection, axis, values) for axis, values in enumerate(positions.T)]
    notes = [
        message("plot.ranked", column=dataset.features[feature].name) for feature in projection.rank_tables
    ]
    if n_missing := int(np.isnan(dataset.X_labeled[:, layout.features]).any(axis=1).sum()):
        notes.append(message("plot.blanks", count=n_missing))
    if (sizes > 1).any():
        notes.append(message("plot.spread"))
    rows = dataset.labeled_rows
    return {
        "kind": layout.kind,
        "key": projection.key,
        "can_switch": layout.can_switch,
        "axes": axes,
        "choices": list(find_plottable_features(dataset)),
        "rows": (rows + 1).astype(np.int32),
        "targets": y.astype(np.float64),
        "color_scale": _create_color_scale(dataset.target, y) if dataset.task == "regression" else None,
        "is_rare": _find_rare_points(y).astype(np.uint8),
        "is_tested": is_tested.astype(np.uint8),
        "tested": int(is_tested.sum()),
        "overlap_sizes": sizes.astype(np.int32),
        "max_overlap": int(sizes.max()),
        "overlap_ranks": ranks.astype(np.int32),
        "names": dataset.get_row_names(rows) if len(rows) <= _MAX_NAMED_POINTS else [],
        "notes": notes,
    }


def _find_test_set(experiment: Experiment) -> tuple[TargetArray, BoolArray, FloatArray]:
    """The targets of all points, the mask of a single test set, and the test file's features."""
    dataset = experiment.dataset
    # A split that can't be made is reported beside the error rate.
    with suppress(InputError):
        validator = experiment.evaluation_data.validator
        if len(validator.folds) == 1:
            is_tested = np.zeros(len(validator.y), dtype=np.bool_)
            is_tested[validator.folds[0].test] = True
            return validator.y, is_tested, validator.X[len(dataset.y_labeled) :]
    return dataset.y_labeled, np.zeros(len(dataset.y_labeled), dtype=np.bool_), dataset.X[:0]


def _find_rare_points(y: TargetArray) -> BoolArray:
    if y.dtype.kind == "f":
        return np.zeros(len(y), dtype=np.bool_)
    counts = np.bincount(y)
    return np.asarray(counts[y] < _RARE_CLASS_RATIO * counts.max())


def _count_overlaps(positions: FloatArray, y: TargetArray) -> tuple[IntArray, IntArray]:
    groups = find_row_groups(np.ascontiguousarray(positions)) if positions.size else np.arange(len(y))
    sizes, ranks = np.bincount(groups)[groups], np.zeros(len(y), dtype=np.intp)
    if len(overlapping := np.flatnonzero(sizes > 1)):
        targets = y[overlapping]
        keys = [targets] if y.dtype.kind == "f" else [targets, np.bincount(y)[targets]]
        ordered = overlapping[np.lexsort(keys)]
        ranks[ordered] = rank_within_class(groups[ordered])
    return sizes, ranks


def _create_axis(experiment: Experiment, projection: Projection, axis: int, positions: FloatArray) -> Axis:
    dataset, features = experiment.dataset, projection.layout.features
    feature = features[axis] if axis < len(features) else None
    column = None
    if projection.layout.kind != "map":
        column = dataset.target if feature is None else dataset.features[feature]
    ordered = np.sort(positions)
    gaps = np.sort(np.diff(ordered)[ordered[1:] > ordered[:-1]])
    table = None if feature is None else projection.rank_tables.get(feature)
    return {
        "column": column.number if column else 0,
        "title": message("plot.column", column=column.name)
        if column
        else _describe_component(experiment, projection, axis),
        "positions": positions,
        "low": float(ordered[0]),
        "high": float(ordered[-1]),
        "step": float(gaps[len(gaps) // 2]) if len(gaps) else 0.0,
        "levels": column.values if column and not table else [],
        "is_date": column is not None and isinstance(column.encoder, DateEncoder),
        "knots": _select_knots(table) if table else None,
    }


def _select_knots(table: RankTable) -> Knots:
    stride = -(-len(table.values) // _MAX_KNOTS)
    # Every value near the ends is kept, since that is where the extreme ones are.
    indices = np.arange(len(table.values))
    is_kept = (indices % stride == 0) | (np.minimum(indices, indices[::-1]) < stride)
    return {"values": table.values[is_kept], "positions": table.ranks[is_kept]}


def _describe_component(experiment: Experiment, projection: Projection, axis: int) -> Message:
    shares = projection.feature_map.feature_shares[axis]
    leading = np.argsort(-shares.round(6), kind="stable")[:_MAX_LEADING_FEATURES]
    names = [experiment.dataset.features[i].name for i in leading if shares[i] >= _MIN_LEADING_SHARE]
    percent = round(100 * float(projection.feature_map.explained_variance_ratio[axis]))
    if names:
        return message("plot.component_of", number=axis + 1, percent=percent, columns=names)
    return message("plot.component", number=axis + 1, percent=percent)


def _create_color_scale(target: Column, y: FloatArray) -> ColorScale:
    ordered, n_tail = np.sort(y), int(_COLOR_TAIL * len(y))
    low, high = ordered[n_tail], ordered[-1 - n_tail]
    if low == high:
        low, high = ordered[0], ordered[-1]
    return {
        "name": target.name,
        "low": float(low),
        "high": float(high),
        "has_lower": bool(ordered[0] < low),
        "has_higher": bool(ordered[-1] > high),
    }
