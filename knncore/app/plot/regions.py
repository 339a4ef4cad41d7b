"""The predictions behind the points: decision regions, a regression surface, or a fitted line."""

from dataclasses import replace
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from knncore.app.plot.projection import Projection
from knncore.app.plot.region_grid import KnownPoints, RegionGrid, compute_region_grid
from knncore.experiment.experiment import Experiment
from knncore.experiment.query import PredictionQuery
from knncore.neighbors.aggregation import Predictions
from knncore.neighbors.search_cost import estimate_search_cost
from knncore.parallel import confirm_serial_work
from knncore.utils.arrays import FloatArray

# The budget is this many feature differences, within a range of query counts.
_DIFFERENCES = 15_000_000
_MIN_QUERIES, _MAX_QUERIES = 4_000, 20_000
_LINE_QUERIES_PER_CELL = 24


class PlotWindow(TypedDict):
    """A rectangle of positions, and how many cells the first, coarse grid has."""

    left: float
    right: float
    top: float
    bottom: float
    grid_columns: int
    grid_rows: int


class Regions(TypedDict):
    """Predictions at evenly spaced positions, from edge to edge, in rows of `width` from the top."""

    key: str
    window: PlotWindow
    width: int
    labels: NDArray[np.int16] | None
    """For classification."""
    values: FloatArray | None
    """For regression. A fitted line has one row."""


def compute_regions(
    experiment: Experiment, projection: Projection, query: PredictionQuery, window: PlotWindow
) -> Regions:
    """The features that are not on the axes keep the query's values. A new threshold needs no search."""
    threshold, positive = experiment.params.threshold, experiment.resolved["positive"]
    by_score, params = threshold is not None, replace(experiment.params, threshold=None)
    predictions, indices = experiment.cache.region_grids.get_or_compute(
        [params, positive, by_score, projection.key, query.values.tolist(), len(query.training_rows), window],
        lambda: _compute_grid(experiment, projection, query, window, by_score),
    )
    if threshold is not None and positive is not None:
        predictions = predictions.apply_threshold(experiment.dataset.classes.index(positive), threshold)
    values, is_regression = predictions.values, experiment.dataset.task == "regression"
    return {
        "key": projection.key,
        "window": window,
        "width": indices.shape[1],
        "labels": None if is_regression else values.astype(np.int16)[indices.ravel()],
        "values": values[indices.ravel()] if is_regression else None,
    }


def _compute_grid(
    experiment: Experiment, projection: Projection, query: PredictionQuery, window: PlotWindow, by_score: bool
) -> RegionGrid:
    dataset, model, n_axes = experiment.dataset, query.model, len(projection.layout.features)
    origin = np.array([window["left"], window["top"]], dtype=np.float64)[:n_axes]
    size = np.array([window["right"], window["bottom"]])[:n_axes] - origin

    def predict_positions(positions: FloatArray) -> Predictions:
        return model.predict(projection.create_rows(origin + positions * size, query.values))

    if projection.layout.kind == "line":
        n_queries = _LINE_QUERIES_PER_CELL * window["grid_columns"]
        return RegionGrid(
            predict_positions(np.linspace(0, 1, n_queries)[:, None]), np.arange(n_queries)[None]
        )
    # One row can form a region between the coarse grid's vertices, but only if it lies in the plane.
    known_points = None
    if len(dataset.features) == 2 and (model.params.k <= 2 or model.params.weights != "uniform"):
        known_points = KnownPoints((projection.project_training() - origin) / size, dataset.y_labeled)
    budget = min(max(_DIFFERENCES // dataset.X_labeled.size, _MIN_QUERIES), _MAX_QUERIES)
    confirm_serial_work(
        estimate_search_cost(len(dataset.y_labeled), len(dataset.features), budget, model.params)
    )
    return compute_region_grid(
        predict_positions, window["grid_columns"], window["grid_rows"], budget, known_points, by_score
    )
