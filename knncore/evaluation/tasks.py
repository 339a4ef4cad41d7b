"""A task supplies all that differs between classification and regression: aggregation, error and metrics."""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from knncore.errors import InputError
from knncore.evaluation.metrics import (
    ClassificationScores,
    RegressionScores,
    score_classification,
    score_regression,
)
from knncore.neighbors.averaging import TargetAverager
from knncore.neighbors.voting import ClassVoter
from knncore.utils.arrays import FloatArray, IntArray

TaskName = Literal["classification", "regression"]

MAX_NUMERIC_CLASSES = 20
"""A numeric target with more distinct values than this selects regression."""


@dataclass(frozen=True)
class Classification:
    """Targets are class codes from 0 to `n_classes - 1`. Predictions keep the scores of `positive`."""

    n_classes: int
    positive: int | None = None
    name: ClassVar[TaskName] = "classification"

    def create_aggregator(self, y: IntArray) -> ClassVoter:
        return ClassVoter(y, self.n_classes, self.positive)

    def check_targets(self, y: IntArray) -> None:
        if len(y) and y.min() == y.max():
            raise InputError("model.one_class")

    def get_strata(self, y: IntArray) -> IntArray:
        return y

    def compute_errors(self, y_true: IntArray, y_pred: IntArray) -> FloatArray:
        """The zero-one loss of each prediction."""
        return np.asarray(y_true != y_pred, dtype=np.float64)

    def to_headline(self, mean_error: float) -> float:
        """The error rate, from the mean of `compute_errors`."""
        return mean_error

    def compute_scores(
        self, y_true: IntArray, y_pred: IntArray, training_means: FloatArray, groups: IntArray | None
    ) -> ClassificationScores:
        return score_classification(y_true, y_pred, self.n_classes, groups)


@dataclass(frozen=True)
class Regression:
    """Targets are finite numbers."""

    positive: ClassVar[None] = None
    name: ClassVar[TaskName] = "regression"

    def create_aggregator(self, y: FloatArray) -> TargetAverager:
        return TargetAverager(y)

    def check_targets(self, y: FloatArray) -> None:
        if len(y) and y.min() == y.max():
            raise InputError("model.constant_target")

    def get_strata(self, y: FloatArray) -> IntArray:
        return np.zeros(len(y), dtype=np.intp)

    def compute_errors(self, y_true: FloatArray, y_pred: FloatArray) -> FloatArray:
        """The squared error of each prediction."""
        return (y_true - y_pred) ** 2

    def to_headline(self, mean_error: float) -> float:
        """The RMSE, from the mean of `compute_errors`."""
        return math.sqrt(mean_error)

    def compute_scores(
        self, y_true: FloatArray, y_pred: FloatArray, training_means: FloatArray, groups: IntArray | None
    ) -> RegressionScores:
        return score_regression(y_true, y_pred, training_means, groups)


type Task = Classification | Regression
