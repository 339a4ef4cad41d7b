"""What tuning minimizes, how it samples rows, and when a gain is significant."""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from knncore.errors import InputError
from knncore.evaluation.cross_validation import NeighborBlock
from knncore.evaluation.metrics import compute_design_effect
from knncore.evaluation.ranking_metrics import compute_ranking_curves, compute_ranking_losses
from knncore.evaluation.results import EvaluationResult
from knncore.evaluation.tasks import Regression, Task
from knncore.neighbors.aggregation import THRESHOLD_TOLERANCE
from knncore.neighbors.params import ModelParams
from knncore.neighbors.voting import ClassVoter
from knncore.utils.arrays import BoolArray, FloatArray, IntArray, TargetArray, rank_within_class
from knncore.utils.shuffling import create_permutation

Goal = Literal["error", "balanced", "auc"]
"""The error rate or RMSE, the mean error rate of the classes, or the area under the ROC curve."""

MetricName = Literal["error_rate", "balanced_error", "auc", "rmse"]

# Comparisons use this many decimals, so that platform-dependent rounding can't change a selection.
DECIMALS = 9
_KS = (1, 2, 3, 4, 5, 7, 9, 12, 15, 20, 27, 35, 49)
# Added to each row's probability of being correct, so that a mislabeled row can't dominate the gradient.
_PROBABILITY_FLOOR = 0.05
# Added to each squared residual for the same reason, as a fraction of the target's variance.
_RESIDUAL_FLOOR = 0.1
_N_TARGET_BINS = 8


@dataclass(frozen=True)
class Objective:
    """The error rate or the balanced error rate. The subclasses are the other goals."""

    task: Task
    goal: Goal = "error"
    ks: ClassVar[tuple[int, ...]] = _KS

    @property
    def metric(self) -> MetricName:
        return "error_rate" if self.goal == "error" else "balanced_error"

    @property
    def selects_threshold(self) -> bool:
        return False

    def compute_metric(self, result: EvaluationResult) -> float:
        return float(getattr(result.scores, self.metric))

    def get_classes(self, y: TargetArray) -> IntArray:
        """The class codes that feature weights should separate."""
        return y

    def compute_sample_weights(self, y: TargetArray) -> FloatArray:
        """Each row's weight in the mean loss. The weights sum to 1."""
        if self.goal == "error":
            return np.ones(len(y)) / len(y)
        classes = self.get_classes(y)
        weights = 1 / np.bincount(classes)[classes]
        return np.asarray(weights / weights.sum())

    def sample_rows(self, y: TargetArray, count: int) -> IntArray:
        return sample_stratified(self.get_classes(y), count, balanced=self.goal != "error")

    def compute_losses(self, blocks: list[NeighborBlock], y: TargetArray, params: ModelParams) -> FloatArray:
        """For each row of the blocks, the mean of the zero-one loss and the less noisy Brier score."""
        losses = []
        for block in blocks:
            assert isinstance(block.aggregator, ClassVoter)
            votes, y_true = block.aggregator.vote(block.neighbors, params.k, params.weights), y[block.rows]
            brier = ((votes.shares**2).sum(axis=1) + 1) / 2 - votes.shares[np.arange(len(y_true)), y_true]
            losses.append(((votes.winner != y_true) + brier) / 2)
        return np.concatenate(losses)

    def compute_test_losses(self, result: EvaluationResult) -> FloatArray:
        """For each tested row, its term of the metric, on a scale of about 0 to 1."""
        return result.row_errors

    def select_threshold(
        self, blocks: list[NeighborBlock], y: TargetArray, params: ModelParams
    ) -> float | None:
        return None

    def compute_distance_gradient(
        self, probabilities: FloatArray, y: TargetArray, rows: IntArray
    ) -> FloatArray:
        """The gradient of each row's loss with respect to its distances, shape (len(rows), n_samples).

        `probabilities` is the softmax of the negated distances, and the loss is -log P(same class).
        """
        classes = self.get_classes(y)
        same_class = classes[rows, None] == classes
        correct = (probabilities * same_class).sum(axis=1, keepdims=True)
        return np.asarray(probabilities * (same_class - correct) / (correct + _PROBABILITY_FLOOR))


class RankingObjective(Objective):
    """The search maximizes the positive class's AUC. The balanced goal then also selects a threshold."""

    # A ranking needs finer scores than a vote does.
    ks = (1, 3, 5, 9, 15, 25, 35, 49, 70, 100, 140, 200)

    @property
    def metric(self) -> MetricName:
        return "auc" if self.goal == "auc" else "balanced_error"

    @property
    def selects_threshold(self) -> bool:
        return self.goal == "balanced"

    def compute_metric(self, result: EvaluationResult) -> float:
        if self.goal != "auc":
            return super().compute_metric(result)
        if result.ranking is None:
            raise InputError("tuning.auc_undefined")
        return result.ranking.auc

    def get_classes(self, y: TargetArray) -> IntArray:
        return np.asarray(y == self.task.positive, dtype=np.intp)

    def compute_losses(self, blocks: list[NeighborBlock], y: TargetArray, params: ModelParams) -> FloatArray:
        return compute_ranking_losses(*self._compute_scores(blocks, y, params))

    def compute_test_losses(self, result: EvaluationResult) -> FloatArray:
        if self.goal != "auc":
            return result.row_errors
        assert result.predictions.scores is not None
        return compute_ranking_losses(result.y_true == self.task.positive, result.predictions.scores)

    def select_threshold(
        self, blocks: list[NeighborBlock], y: TargetArray, params: ModelParams
    ) -> float | None:
        """The positive class's share, which is optimal for calibrated scores, unless another is better."""
        is_positive, scores = self._compute_scores(blocks, y, params)
        curves = compute_ranking_curves(is_positive, scores)
        if not (curves.n_positive and curves.n_negative):
            return None
        best = curves.find_threshold_for_costs(curves.n_positive, curves.n_negative)
        # Rounded down, so that the rows with exactly that score stay positive.
        best, prior = (math.floor(1000 * value + 1e-6) / 1000 for value in (best, self.get_classes(y).mean()))
        prior = max(prior, 0.001)
        errors = (((scores >= value - THRESHOLD_TOLERANCE) != is_positive) * 1.0 for value in (best, prior))
        sample_weights = 0.5 / np.where(is_positive, curves.n_positive, curves.n_negative)
        return best if is_significantly_better(next(errors), next(errors), sample_weights, 2) else prior

    def _compute_scores(
        self, blocks: list[NeighborBlock], y: TargetArray, params: ModelParams
    ) -> tuple[BoolArray, FloatArray]:
        """Whether each row of the blocks is positive, and its score."""
        scores = []
        for block in blocks:
            assert isinstance(block.aggregator, ClassVoter)
            votes = block.aggregator.vote(block.neighbors, params.k, params.weights)
            scores.append(votes.shares[:, self.task.positive])
        return np.concatenate([y[block.rows] == self.task.positive for block in blocks]), np.concatenate(
            scores
        )


class SquaredErrorObjective(Objective):
    """Regression. Losses are relative to the target's variance."""

    @property
    def metric(self) -> MetricName:
        return "rmse"

    def get_classes(self, y: TargetArray) -> IntArray:
        """Quantile bins of the target."""
        return np.searchsorted(np.sort(y), y) * _N_TARGET_BINS // len(y)

    def compute_losses(self, blocks: list[NeighborBlock], y: TargetArray, params: ModelParams) -> FloatArray:
        residuals = np.concatenate([block.predict(params).values - y[block.rows] for block in blocks])
        return np.asarray(residuals**2 / (y.var() or 1))

    def compute_test_losses(self, result: EvaluationResult) -> FloatArray:
        return np.asarray(result.row_errors / (result.y.var() or 1))

    def compute_distance_gradient(
        self, probabilities: FloatArray, y: TargetArray, rows: IntArray
    ) -> FloatArray:
        """The loss is the logarithm of the squared residual of kernel regression, plus a floor."""
        z = (y - y.mean()) / (y.std() or 1)
        predicted = np.einsum("an,n->a", probabilities, z)[:, None]
        residuals = z[rows, None] - predicted
        return np.asarray(probabilities * (z - predicted) * residuals / (residuals**2 + _RESIDUAL_FLOOR))


def create_objective(task: Task, goal: Goal = "error") -> Objective:
    if isinstance(task, Regression):
        if goal != "error":
            raise InputError("tuning.goal_needs_classes", goal=goal)
        return SquaredErrorObjective(task)
    if goal == "auc" and task.positive is None:
        raise InputError("tuning.auc_needs_positive")
    selects_threshold = goal == "balanced" and task.positive is not None and task.n_classes == 2
    return RankingObjective(task, goal) if goal == "auc" or selects_threshold else Objective(task, goal)


def sample_stratified(y: IntArray, count: int, balanced: bool = False) -> IntArray:
    """At most `count` row indices, shuffled. Classes keep their proportions, or get equal ones."""
    shuffled = create_permutation(len(y), 0)
    classes = y[shuffled]
    ranks = rank_within_class(classes)
    priority = ranks if balanced else (ranks + 0.5) / np.bincount(classes)[classes]
    return shuffled[np.sort(np.argsort(priority, kind="stable")[:count])]


def is_significantly_better(
    losses: FloatArray,
    other_losses: FloatArray,
    sample_weights: FloatArray,
    n_standard_errors: float,
    groups: IntArray | None = None,
) -> bool:
    """Whether the mean of `losses` is lower by that many standard errors. Arrays have shape (n_rows,)."""
    gains = other_losses - losses
    mean = float((gains * sample_weights).sum())
    # A few rows can all agree by chance, so the standard error is at least half a row's weight.
    error = math.hypot(0.5 / len(gains), math.sqrt(float((((gains - mean) * sample_weights) ** 2).sum())))
    error *= math.sqrt(compute_design_effect(gains, groups))
    return round(mean - n_standard_errors * error, DECIMALS) > 0
