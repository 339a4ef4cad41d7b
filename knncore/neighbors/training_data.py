"""An estimator's parameters and training rows, validated and encoded."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knncore.errors import InputError
from knncore.neighbors.column_parameters import resolve_categorical, resolve_feature_weights
from knncore.neighbors.data_frames import InputTable, TableLike, read_input_table
from knncore.neighbors.feature_encoder import FeatureEncoder, fit_encoder
from knncore.neighbors.params import ModelParams, Scale, check_k
from knncore.neighbors.scale_selection import ScaleSelection, select_scale
from knncore.neighbors.validation import check_labels, check_numeric_targets, encode_labels, find_class
from knncore.utils.arrays import FloatArray, TargetArray


@dataclass(frozen=True)
class TrainingData:
    params: ModelParams
    table: InputTable
    encoder: FeatureEncoder
    X: FloatArray
    """May share memory with the caller's array."""
    y: TargetArray
    """Indices into `classes`, or numbers."""
    classes: NDArray[Any] | None
    """None for regression."""
    positive: int | None

    def select_scale(self) -> ScaleSelection:
        """The scaling that these rows would start with in the page."""
        if self.params.metric == "cosine" or not len(self.X):
            return ScaleSelection("none", "default", [])
        categorical = np.zeros(self.X.shape[1], dtype=np.bool_)
        categorical[list(self.params.categorical)] = True
        return select_scale(self.X, categorical)


def check_training_data(
    parameters: Mapping[str, Any], X: TableLike, y: ArrayLike | None, is_regression: bool
) -> TrainingData:
    """`parameters` is the result of an estimator's `get_params`."""
    check_k(parameters["n_neighbors"], parameter="n_neighbors")
    table, is_auto_scaled = read_input_table(X), parameters["scale"] == "auto"
    if parameters["scale"] not in (allowed := [*get_args(Scale), "auto"]):
        raise InputError("model.bad_choice", setting="scale", value=str(parameters["scale"]), allowed=allowed)
    params = ModelParams(
        k=parameters["n_neighbors"],
        metric=parameters["metric"],
        p=parameters["p"],
        weights=parameters["weights"],
        scale="none" if is_auto_scaled else parameters["scale"],
        categorical=resolve_categorical(parameters["categorical"], table),
        feature_weights=resolve_feature_weights(parameters["feature_weights"], table),
        threshold=parameters.get("threshold"),
    )
    params.check_n_features(len(table.columns))
    if params.metric == "minkowski" and params.p == 2:
        params = replace(params, metric="euclidean")
    classes, targets = (
        (None, check_numeric_targets(y, table.n_rows))
        if is_regression
        else encode_labels(check_labels(y, table.n_rows))
    )
    label = parameters.get("positive")
    if is_regression and label is not None:
        raise InputError("library.positive_needs_classes")
    positive = None if label is None or classes is None else find_class(classes, label)
    if positive is None and params.threshold is not None:
        raise InputError("library.threshold_needs_positive")
    encoder = fit_encoder(table, params.categorical, encodes_booleans=params.metric != "cosine")
    params = replace(params, categorical=tuple(encoder.categories))
    data = TrainingData(params, table, encoder, encoder.encode(table), targets, classes, positive)
    return replace(data, params=replace(params, scale=data.select_scale().scale)) if is_auto_scaled else data
