"""Two ways to learn feature weights.

`Z` has shape (n_samples, n_features) and holds standardized numbers and category codes, with no NaN.
"""

from dataclasses import dataclass

import numpy as np

from knncore.progress import track_items
from knncore.tuning.budget import BATCH_SIZE, MAX_WEIGHTED_FEATURES, N_GRADIENT_STEPS
from knncore.tuning.objective import DECIMALS, Objective
from knncore.utils.arrays import BLOCK_ELEMENTS, BoolArray, FloatArray, IntArray, TargetArray, iter_slices

LEARNING_RATE = 0.25
BETA_1, BETA_2 = 0.7, 0.95
# Toward the initial log weights, in units of one row's loss.
L2_PENALTY = 0.7
N_AVERAGED_STEPS = 12


def compute_correlation_ratios(
    Z: FloatArray, y: IntArray, categorical: BoolArray, sample_weights: FloatArray
) -> FloatArray:
    """How well each feature alone separates the classes in `y`, from 0 to 1.

    A category counts as its one-hot encoding.
    """
    class_weights = np.bincount(y, sample_weights)
    inverse_weights = 1 / np.where(class_weights > 0, class_weights, np.inf)
    explained = np.zeros(Z.shape[1])
    for feature, column in enumerate(Z.T):
        if column.min() == column.max():
            continue
        if categorical[feature]:
            values = np.searchsorted(np.sort(column), column).astype(np.int64)
            pairs = values * len(class_weights) + y
            pair_ids = np.searchsorted(np.sort(pairs), pairs)
            pair_weights = np.bincount(pair_ids, sample_weights)[pair_ids]
            chance_agreement = (np.bincount(values.astype(np.intp), sample_weights) ** 2).sum()
            between = (sample_weights * pair_weights * inverse_weights[y]).sum() - chance_agreement
            explained[feature] = between / (1 - chance_agreement)
        else:
            centered = column - (column * sample_weights).sum()
            between = (np.bincount(y, centered * sample_weights) ** 2 * inverse_weights).sum()
            explained[feature] = between / (centered * centered * sample_weights).sum()
    return np.asarray(np.sqrt(explained.round(DECIMALS).clip(0)))


def learn_nca_weights(
    Z: FloatArray,
    y: TargetArray,
    groups: IntArray,
    categorical: BoolArray,
    objective: Objective,
    ratios: FloatArray,
) -> FloatArray:
    """Diagonal neighborhood components analysis under Manhattan distance, which also finds interactions.

    Rows of one group are never each other's neighbors. `ratios`, from `compute_correlation_ratios`,
    gives the initial weights and selects the features of a wide table.
    """
    best_first = np.argsort(-ratios, kind="stable")
    varies = Z.min(axis=0) < Z.max(axis=0)
    selected = best_first[varies[best_first]][:MAX_WEIGHTED_FEATURES]
    weights = np.zeros(Z.shape[1])
    if len(selected):
        explained = ratios[selected] ** 2
        initial = np.log(explained + 0.2 * explained.mean() + 1e-9) / 4
        columns, sample_weights = np.ascontiguousarray(Z.T[selected]), objective.compute_sample_weights(y)
        problem = _NCAProblem(columns, categorical[selected], y, groups, sample_weights, objective)
        log_weights = _minimize_with_adam(problem, initial)
        weights[selected] = np.exp(log_weights - log_weights.max())
    return weights


@dataclass(frozen=True)
class _NCAProblem:
    columns: FloatArray
    """Shape (n_features, n_samples)."""
    categorical: BoolArray
    y: TargetArray
    groups: IntArray
    sample_weights: FloatArray
    objective: Objective

    def compute_differences(self, rows: IntArray) -> FloatArray:
        """Shape (n_features, len(rows), n_samples)."""
        differences: FloatArray = np.subtract(
            self.columns[:, rows, None], self.columns[:, None, :], order="C"
        )
        np.abs(differences, out=differences)
        differences[self.categorical] = differences[self.categorical] > 0
        return differences

    def compute_gradient(self, weights: FloatArray, batch: IntArray) -> FloatArray:
        """The gradient of the batch's mean loss with respect to the log weights."""
        gradient = np.zeros(len(self.columns))
        for block in iter_slices(len(batch), BLOCK_ELEMENTS // self.columns.size):
            rows = batch[block]
            differences = self.compute_differences(rows)
            distances = np.einsum("f,fan->an", weights, differences)
            distances[self.groups[rows, None] == self.groups] = np.finfo(np.float64).max
            probabilities = np.exp(np.maximum(distances.min(axis=1, keepdims=True) - distances, -50))
            probabilities /= probabilities.sum(axis=1, keepdims=True)
            by_distance = self.objective.compute_distance_gradient(probabilities, self.y, rows)
            gradient += np.einsum("fan,an->f", differences, by_distance * self.sample_weights[rows, None])
        return np.asarray(gradient * weights / self.sample_weights[batch].sum())


def _minimize_with_adam(problem: _NCAProblem, initial: FloatArray) -> FloatArray:
    """The log weights, averaged over the last steps. One extra parameter scales all weights together."""
    n_samples = len(problem.y)
    offsets = np.arange(min(BATCH_SIZE, n_samples))
    distances = np.einsum("f,fan->an", np.exp(initial), problem.compute_differences(offsets[:8]))
    parameters = np.append(initial, np.log(3 / (distances.std() + 1e-9)))
    first_moment, second_moment, average = np.zeros((3, len(parameters)))
    for step in track_items(range(1, N_GRADIENT_STEPS + 1)):
        batch = (offsets + (step - 1) * len(offsets)) % n_samples
        gradient = problem.compute_gradient(np.exp(parameters[:-1] + parameters[-1]), batch)
        change = parameters[:-1] - initial
        gradient = np.append(gradient + L2_PENALTY / n_samples * (change - change.mean()), gradient.sum())
        first_moment += (1 - BETA_1) * (gradient - first_moment)
        second_moment += (1 - BETA_2) * (gradient * gradient - second_moment)
        variance = second_moment / (1 - BETA_2**step)
        # Pooling part of the variance keeps a feature with a tiny gradient from moving as fast as the rest.
        variance[:-1] += variance[:-1].mean() / 4
        parameters -= LEARNING_RATE * first_moment / (1 - BETA_1**step) / (np.sqrt(variance) + 1e-6)
        if step > N_GRADIENT_STEPS - N_AVERAGED_STEPS:
            average += parameters / N_AVERAGED_STEPS
    return np.asarray(average[:-1])
