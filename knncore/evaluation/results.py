"""Out-of-fold predictions, with the folds and parameters that produced them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from knncore.evaluation.folds import Fold, Folds
from knncore.evaluation.metrics import Z_95, ClassificationScores, RegressionScores, compute_design_effect
from knncore.evaluation.ranking_metrics import RankingCurves, compute_ranking_curves, compute_ranking_losses
from knncore.evaluation.tasks import Task
from knncore.messages import Message
from knncore.neighbors.aggregation import Predictions
from knncore.neighbors.params import ModelParams
from knncore.utils.arrays import BoolArray, FloatArray, IntArray, TargetArray

EstimateType = Literal["ordinary", "nested", "chosen"]
"""`nested`: tuning was repeated without the tested rows. `chosen`: the parameters were selected on them."""


@dataclass(frozen=True)
class Mistake:
    """A misclassified row. `row` is an index into `X`, and `share` is the predicted label's vote share."""

    row: int
    truth: Any
    predicted: Any
    share: float
    tie: bool


@dataclass(frozen=True, eq=False)
class EvaluationResult:
    """`rows`, `fold_ids` and `predictions` have one entry for each tested row."""

    task: Task
    y: TargetArray
    """The targets of all rows, tested or not."""
    groups: IntArray | None
    """For all rows, the clusters within which errors may be correlated."""
    split: str
    folds: Folds
    fold_params: Sequence[ModelParams]
    rows: IntArray
    """Ascending indices into `y`."""
    fold_ids: IntArray
    predictions: Predictions
    classes: NDArray[Any] = field(default_factory=lambda: np.empty(0, dtype=object))
    """The labels that the class codes index."""
    estimate_type: EstimateType = "ordinary"
    notes: Sequence[Message] = ()

    @cached_property
    def y_true(self) -> TargetArray:
        return self.y[self.rows]

    @property
    def tested_groups(self) -> IntArray | None:
        return None if self.groups is None else self.groups[self.rows]

    @cached_property
    def row_errors(self) -> FloatArray:
        return self.task.compute_errors(self.y_true, self.predictions.values)

    @property
    def headline(self) -> float:
        """The error rate or the RMSE."""
        return self.task.to_headline(float(self.row_errors.mean()))

    @cached_property
    def scores(self) -> ClassificationScores | RegressionScores:
        means = self.folds.compute_training_means(self.y)[self.fold_ids]
        return self.task.compute_scores(self.y_true, self.predictions.values, means, self.tested_groups)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """The misclassified rows. Empty for regression."""
        is_wrong = self.row_errors > 0
        wrong = self.predictions[is_wrong]
        if wrong.share is None:
            return []
        truth, predicted = self.classes[self.y_true[is_wrong]], self.classes[wrong.values]
        columns = self.rows[is_wrong], truth, predicted, wrong.share, wrong.tie
        return [Mistake(*values) for values in zip(*(column.tolist() for column in columns), strict=True)]

    @cached_property
    def ranking(self) -> RankingCurves | None:
        """Of the positive class's out-of-fold scores. None unless it and another class were both tested."""
        if self.predictions.scores is None:
            return None
        curves = compute_ranking_curves(self.y_true == self.task.positive, self.predictions.scores)
        return curves if curves.n_positive and curves.n_negative else None

    @cached_property
    def is_ranking_useful(self) -> bool:
        """Whether the AUC is significantly above 0.5, by the variance of the Mann-Whitney statistic."""
        if (curves := self.ranking) is None:
            return False
        n_positive, n_negative = curves.n_positive, curves.n_negative
        variance = (n_positive + n_negative + 1) / (12 * n_positive * n_negative)
        losses = compute_ranking_losses(
            self.y_true == self.task.positive, np.asarray(self.predictions.scores)
        )
        variance *= compute_design_effect(losses, self.tested_groups)
        return curves.auc - 0.5 > Z_95 * math.sqrt(variance)

    def apply_threshold(self, threshold: float | None, note: Message | None = None) -> EvaluationResult:
        """The result at another threshold, from the stored scores. A `note` marks it as `chosen`."""
        result = self
        if threshold is not None:
            changed = {params: replace(params, threshold=threshold) for params in set(self.fold_params)}
            predictions = self.predictions.apply_threshold(self.task.positive, threshold)
            fold_params = [changed[params] for params in self.fold_params]
            result = replace(result, predictions=predictions, fold_params=fold_params)
        if note:
            result = replace(result, estimate_type="chosen", notes=[note, *self.notes])
        # These cached properties are independent of the threshold.
        vars(result).update(ranking=self.ranking, is_ranking_useful=self.is_ranking_useful)
        return result

    def find_in_training(self, codes: IntArray) -> BoolArray:
        """For each tested row, whether one of its training rows has the same value in `codes`."""
        return self.folds.find_in_training(codes, self.rows, self.fold_ids)

    def get_fold(self, position: int) -> tuple[Fold, ModelParams]:
        """The fold and parameters that predicted `rows[position]`."""
        fold_id = int(self.fold_ids[position])
        return self.folds[fold_id], self.fold_params[fold_id]
