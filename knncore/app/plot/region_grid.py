"""Predictions over a rectangle from few queries: a coarse grid, refined only where predictions differ."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knncore import progress
from knncore.neighbors.aggregation import Predictions
from knncore.utils.arrays import BoolArray, FloatArray, IntArray, TargetArray

_MAX_REFINEMENTS = 4


class KnownPoints(NamedTuple):
    """Positions, shape (n, 2), with an expected prediction, so that small regions are not missed."""

    positions: FloatArray
    values: TargetArray


class RegionGrid(NamedTuple):
    predictions: Predictions
    """Of the queried vertices."""
    indices: IntArray
    """For each vertex, shape (height, width), its entry in `predictions`."""


def compute_region_grid(
    predict: Callable[[FloatArray], Predictions],
    n_columns: int,
    n_rows: int,
    budget: int,
    known_points: KnownPoints | None = None,
    by_score: bool = False,
) -> RegionGrid:
    """Predictions on a grid of `n_columns` by `n_rows` cells, refined within `budget` queries.

    `predict` takes positions of shape (n, 2), as (x, y) from 0 to 1. With `by_score` the grid is refined
    wherever the positive class's score changes, so that it serves every threshold.
    """
    indices = np.zeros((n_rows + 1, n_columns + 1), dtype=np.intp)
    unknown = np.ones(indices.shape, dtype=np.bool_)
    blocks: list[Predictions] = []
    n_queries = 0
    while True:
        row, column = np.nonzero(unknown)
        height, width = indices.shape
        with progress.track_range(n_queries / budget, min((n_queries + len(row)) / budget, 1)):
            blocks.append(predict(np.column_stack([column / (width - 1), row / (height - 1)])))
        indices[row, column] = n_queries + np.arange(len(row))
        n_queries += len(row)
        grid = RegionGrid(Predictions.concatenate(blocks), indices)
        if len(blocks) > _MAX_REFINEMENTS:
            return grid
        unknown = _find_new_vertices(_find_mixed_cells(grid, known_points, by_score))
        if not 0 < np.count_nonzero(unknown) <= budget - n_queries:
            return grid
        # A new vertex that isn't queried lies in a cell with one prediction.
        indices = indices.repeat(2, axis=0).repeat(2, axis=1)[:-1, :-1]


def _find_mixed_cells(grid: RegionGrid, known_points: KnownPoints | None, by_score: bool) -> BoolArray:
    predictions, indices = grid
    values = predictions.values[indices]
    if by_score:
        assert predictions.scores is not None and predictions.negative is not None
        is_mixed = _compare_corners(predictions.scores[indices])
        # Where the positive class has every vote, the best other class is never predicted.
        is_mixed |= _compare_corners(
            np.where(predictions.scores < 1, predictions.negative.values, -1)[indices]
        )
    else:
        is_mixed = _compare_corners(values)
    if known_points:
        inside = ((known_points.positions >= 0) & (known_points.positions < 1)).all(axis=1)
        column, row = (known_points.positions[inside] * is_mixed.shape[::-1]).astype(np.intp).T
        differs = values[row, column] != known_points.values[inside]
        is_mixed[row[differs], column[differs]] = True
    return is_mixed


def _compare_corners(values: TargetArray) -> BoolArray:
    """For each cell, whether its four corners differ."""
    first = values[:-1, :-1]
    return np.asarray((first != values[:-1, 1:]) | (first != values[1:, :-1]) | (first != values[1:, 1:]))


def _find_new_vertices(cells: BoolArray) -> BoolArray:
    """The centers of these cells and the midpoints of their edges, on the grid of half the spacing."""
    n_rows, n_columns = cells.shape
    vertices = np.zeros((2 * n_rows + 1, 2 * n_columns + 1), dtype=np.bool_)
    for row, column in ((0, 1), (1, 0), (1, 1), (1, 2), (2, 1)):
        vertices[row::2, column::2][:n_rows, :n_columns] |= cells
    return vertices
