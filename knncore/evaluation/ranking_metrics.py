"""How well scores rank the positive rows first, and thresholds that meet a requirement."""

import math
from dataclasses import dataclass

import numpy as np

from knncore.neighbors.aggregation import THRESHOLD_TOLERANCE
from knncore.utils.arrays import BoolArray, FloatArray, IntArray


@dataclass(frozen=True)
class RankingCurves:
    """One entry for each distinct score, descending. The counts are of rows with at least that score.

    Equal scores form one step, so row order changes nothing. A ratio with a zero denominator is NaN.
    """

    thresholds: FloatArray
    true_positives: IntArray
    false_positives: IntArray

    @property
    def n_positive(self) -> int:
        return int(self.true_positives[-1])

    @property
    def n_negative(self) -> int:
        return int(self.false_positives[-1])

    @property
    def n_selected(self) -> IntArray:
        return self.true_positives + self.false_positives

    @property
    def recall(self) -> FloatArray:
        return self.true_positives / (self.n_positive or math.nan)

    @property
    def false_positive_rate(self) -> FloatArray:
        return self.false_positives / (self.n_negative or math.nan)

    @property
    def precision(self) -> FloatArray:
        return self.true_positives / self.n_selected

    @property
    def auc(self) -> float:
        """The area under the ROC curve, by the trapezoidal rule."""
        recall = self.recall
        heights = recall - np.diff(recall, prepend=0) / 2
        return float((np.diff(self.false_positive_rate, prepend=0) * heights).sum())

    def compute_gain(self, fraction: float) -> float:
        """The recall of the top `fraction` of the rows, interpolated within a step."""
        selected = np.append(0, self.n_selected)
        return float(np.interp(fraction * selected[-1], selected, np.append(0, self.recall)))

    def find_threshold_for_costs(self, false_positive_cost: float, false_negative_cost: float) -> float:
        """The highest threshold with the lowest total cost."""
        costs = false_positive_cost * self.false_positives - false_negative_cost * self.true_positives
        # Selecting no row is possible only if no score is 1.
        if costs.min() >= 0 and self.thresholds[0] < 1 - THRESHOLD_TOLERANCE:
            return 1.0
        return float(self.thresholds[costs.argmin()])

    def find_threshold_for_recall(self, recall: float) -> float:
        """The highest threshold that reaches `recall`."""
        return float(self.thresholds[np.argmax(self.recall >= min(recall, 1) - THRESHOLD_TOLERANCE)])

    def find_threshold_for_capacity(self, n_rows: float) -> float:
        """The lowest threshold that selects at most `n_rows` rows, or 1 if the first step exceeds that."""
        n_steps = np.count_nonzero(self.n_selected <= n_rows)
        return float(self.thresholds[n_steps - 1]) if n_steps else 1.0


def _find_steps(scores: FloatArray) -> tuple[FloatArray, IntArray]:
    """The distinct scores in descending order, and each row's index among them."""
    ordered = np.sort(scores)
    lowest = ordered[np.diff(ordered, prepend=-np.inf) > THRESHOLD_TOLERANCE]
    return lowest[::-1], len(lowest) - np.searchsorted(lowest, scores, "right")


def compute_ranking_curves(is_positive: BoolArray, scores: FloatArray) -> RankingCurves:
    """Both arrays have shape (n_rows,), with at least one row."""
    thresholds, steps = _find_steps(scores)
    counts = (np.bincount(steps[mask], minlength=len(thresholds)) for mask in (is_positive, ~is_positive))
    return RankingCurves(thresholds, *map(np.cumsum, counts))


def compute_ranking_losses(is_positive: BoolArray, scores: FloatArray) -> FloatArray:
    """For each row, the share of the opposite rows that it is misordered with. A tie counts half.

    The mean over the positive rows, like that over the negative rows, is 1 - AUC.
    """
    thresholds, steps = _find_steps(scores)
    shares_above = []
    for mask in (~is_positive, is_positive):
        counts = np.bincount(steps[mask], minlength=len(thresholds))
        shares_above.append(((np.cumsum(counts) - counts / 2) / max(int(counts.sum()), 1))[steps])
    return np.asarray(np.where(is_positive, shares_above[0], 1 - shares_above[1]))
