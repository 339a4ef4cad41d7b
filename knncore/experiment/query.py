"""The single row that is predicted or explained, by default the new case, and the model that predicts it."""

from dataclasses import dataclass
from typing import Literal, TypedDict

import numpy as np

from knncore.datasets import Dataset, encode_case
from knncore.datasets.edits import Case
from knncore.datasets.feature_stats import FeatureStats, compute_feature_stats
from knncore.datasets.images.case import encode_image_case, get_case_row
from knncore.experiment.experiment import Experiment
from knncore.neighbors.averaging import TargetAverager
from knncore.neighbors.model import Model, fit_index
from knncore.neighbors.params import ModelParams
from knncore.neighbors.search import NeighborIndex
from knncore.neighbors.voting import ClassVoter
from knncore.utils.arrays import FloatArray, IntArray

_MAX_EXAMPLE_CANDIDATES = 1000


class Focus(TypedDict):
    """The row that is explained instead of the new case."""

    kind: Literal["tested", "predicted"]
    row: int


@dataclass(frozen=True)
class PredictionQuery:
    """One row, with the model that predicts it."""

    dataset: Dataset
    model: Model[ClassVoter | TargetAverager]
    training_rows: IntArray
    """Training row `i` of the model is row `training_rows[i]` of the dataset."""
    feature_stats: FeatureStats
    """Of the model's training rows."""
    values: FloatArray
    """Shape (1, n_features)."""


def find_example_row(dataset: Dataset) -> int | None:
    """The index of the default case's row, for images or a user's file: the first of the most complete."""
    dataset = dataset.unedited or dataset
    rows = dataset.labeled_rows[:_MAX_EXAMPLE_CANDIDATES]
    if (dataset.sample and not dataset.image_shape) or not len(rows):
        return None
    return int(rows[np.isnan(dataset.X[rows]).sum(axis=1).argmin()])


def find_case_row(dataset: Dataset, typed: Case) -> int | None:
    """The index of the row that the case is taken from: the example row, or a test image."""
    if dataset.image_shape:
        return get_case_row(dataset, typed, find_example_row(dataset))
    return None if typed else find_example_row(dataset)


def _format_case(dataset: Dataset, values: FloatArray) -> Case:
    pairs = zip(dataset.features, values.tolist(), strict=True)
    return {str(column.number): column.format_value(value) for column, value in pairs}


def get_typical_case(dataset: Dataset) -> Case:
    """Each feature's median or mode. Edits don't change it."""
    dataset = dataset.unedited or dataset
    return _format_case(dataset, dataset.feature_stats.typical)


def get_default_case(dataset: Dataset) -> Case:
    """A sample's own example, or a real row of a user's file. Edits don't change it."""
    dataset = dataset.unedited or dataset
    if (row := find_example_row(dataset)) is not None:
        return _format_case(dataset, dataset.X[row])
    example = dataset.sample.case if dataset.sample else {}
    return {number: example.get(number, text) for number, text in get_typical_case(dataset).items()}


def find_held_out_rows(experiment: Experiment, typed: Case) -> IntArray:
    """If the case is taken from a row: its index among the labeled rows, followed by its related rows'.

    Empty if the case is another, or if the remaining rows can't supply k neighbors.
    """
    dataset, none = experiment.dataset, np.empty(0, dtype=np.intp)
    row = find_case_row(dataset, typed)
    if row is None or dataset.y[row] < 0 or any(edited == row for edited, _ in dataset.edited_cells):
        return none
    index, relation = np.searchsorted(dataset.labeled_rows, [row]), experiment.split_plan.relation
    groups = relation.groups if relation.runs is None else relation.runs
    related = none if groups is None else np.flatnonzero(groups == groups[index])
    held_out = np.concatenate([index, related[related != index]])
    return held_out if len(dataset.labeled_rows) - len(held_out) >= experiment.params.k else none


def encode_typed_case(dataset: Dataset, typed: Case) -> FloatArray:
    """The default case, overridden by `typed`, with shape (1, n_features)."""
    if dataset.image_shape and (row := find_example_row(dataset)) is not None:
        return encode_image_case(dataset, typed, row)
    texts = {int(number): typed.get(number, text) for number, text in get_default_case(dataset).items()}
    return encode_case(dataset, texts)


def create_case_query(experiment: Experiment, typed: Case) -> PredictionQuery:
    """The example row is paired with a model of the other rows."""
    dataset = experiment.dataset
    dataset.check_trainable()
    values, held_out = encode_typed_case(dataset, typed), find_held_out_rows(experiment, typed)
    if not len(held_out):
        return create_query(experiment, values)
    train, params = np.delete(np.arange(len(dataset.labeled_rows)), held_out), experiment.params
    index, stats = experiment.cache.example_indexes.get_or_compute(
        [params.get_index_key(), int(held_out[0]), len(held_out)], lambda: fit_rows(dataset, train, params)
    )
    model = Model(index, experiment.task.create_aggregator(dataset.y_labeled[train]), params)
    return PredictionQuery(dataset, model, dataset.labeled_rows[train], stats, values)


def fit_rows(dataset: Dataset, train: IntArray, params: ModelParams) -> tuple[NeighborIndex, FeatureStats]:
    X = dataset.X_labeled[train]
    # An image's statistics only flag pixels out of range, which isn't worth a pass over each pixel's column.
    stats = dataset.feature_stats if dataset.image_shape else compute_feature_stats(X, dataset.features)
    return fit_index(X, params), stats


def create_query(experiment: Experiment, values: FloatArray) -> PredictionQuery:
    dataset = experiment.dataset
    return PredictionQuery(dataset, experiment.model, dataset.labeled_rows, dataset.feature_stats, values)


def get_row_names(experiment: Experiment, rows: IntArray, in_second_file: bool) -> list[str]:
    if not in_second_file:
        return experiment.dataset.get_row_names(rows)
    aligned = experiment.aligned
    if aligned.name_column is None:
        return [""] * len(rows)
    return [name.strip() for name in aligned.table.get_texts(aligned.name_column, rows)]
