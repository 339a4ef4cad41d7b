"""The hyperparameter search, which sees training rows only."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from knncore.evaluation.cross_validation import NeighborBlock
from knncore.evaluation.splitters import KFold
from knncore.neighbors.aggregation import Aggregator
from knncore.neighbors.model import Model, find_other_neighbors, fit_index
from knncore.neighbors.params import Metric, ModelParams, Scale, Weights
from knncore.neighbors.preprocessing import fit_preprocessor
from knncore.progress import track_items, track_range
from knncore.tuning.budget import MAX_VOTE_ELEMENTS, N_INNER_FOLDS, compute_sample_sizes
from knncore.tuning.feature_weights import compute_correlation_ratios, learn_nca_weights
from knncore.tuning.objective import DECIMALS, Objective, is_significantly_better, sample_stratified
from knncore.utils.arrays import FloatArray, IntArray, TargetArray, compact_codes

WEIGHTINGS: tuple[Weights, ...] = get_args(Weights)

_MIN_ROWS_FOR_WEIGHTS = 20
_MIN_FEATURES_FOR_COSINE = 8
# A feature with less than this fraction of the largest weight is dropped.
_MIN_WEIGHT = 0.06
# The number of standard errors that a more complex candidate must gain over a simpler one.
_REQUIRED_GAIN = 1.0


@dataclass(frozen=True)
class _InnerFold:
    """Indices into the indexed rows. `scored` is disjoint from `train`."""

    train: IntArray
    scored: IntArray


@dataclass(frozen=True)
class _Candidate:
    """A distance. Learned weights are scored in each inner fold with the weights learned in that fold."""

    params: ModelParams
    fold_params: list[ModelParams] | None = None


@dataclass(frozen=True)
class _Score:
    candidate: _Candidate
    params: ModelParams
    mean_loss: float
    losses: FloatArray


def search_params(
    X: FloatArray, y: TargetArray, default: ModelParams, objective: Objective, groups: IntArray | None = None
) -> ModelParams:
    """The best parameters found, or simpler ones that are not significantly worse, `default` first."""
    sizes = compute_sample_sizes(*X.shape)
    # The indexed rows keep the class proportions, since votes depend on them.
    indexed = sample_stratified(objective.task.get_strata(y), sizes.n_indexed)
    if groups is not None:
        groups = compact_codes(groups[indexed])
    if sizes.n_indexed <= default.k or (groups is not None and not groups.any()):
        return default
    search = _Search(X[indexed], y[indexed], groups, objective, sizes.n_scored)
    if search.max_k < default.k:
        return default

    candidates = [_Candidate(params) for params in _list_unweighted(default, X.shape[1])]
    n_unweighted = len(candidates)
    if len(indexed) >= _MIN_ROWS_FOR_WEIGHTS and X.shape[1] > 1:
        with track_range(0, 0.25):
            candidates += search.learn_weighted(default, sizes.n_learning)

    ks = sorted({default.k, *(k for k in objective.ks if k <= min(len(indexed) // 3, search.max_k))})
    with track_range(0.25, 1):
        losses = [search.compute_losses(candidate, ks) for candidate in track_items(candidates)]
    scores = [search.select_vote(c, loss, ks) for c, loss in zip(candidates, losses, strict=True)]
    best = min(scores, key=lambda score: score.mean_loss)
    unweighted = min(scores[:n_unweighted], key=lambda score: score.mean_loss)
    if not search.is_better(best.losses, losses[0][WEIGHTINGS.index(default.weights), ks.index(default.k)]):
        best = replace(scores[0], params=default)
    elif not search.is_better(best.losses, unweighted.losses):
        best = unweighted
    if not objective.selects_threshold:
        return best.params
    blocks = search.search_folds(best.candidate, best.params.k)
    return replace(best.params, threshold=objective.select_threshold(blocks, search.y, best.params))


def _list_unweighted(default: ModelParams, n_features: int) -> list[ModelParams]:
    distances: list[tuple[Metric, Scale]] = [
        (default.metric, default.scale),
        ("euclidean", "minmax"),
        ("euclidean", "zscore"),
        ("manhattan", "minmax"),
        ("manhattan", "zscore"),
    ]
    if default.scale == "robust":  # Otherwise no feature is skewed, and it equals z-score.
        distances.append(("manhattan", "robust"))
    if len(default.categorical) == n_features:
        distances = [(metric, default.scale) for metric, _ in distances]
    elif not default.categorical:
        distances.append(("euclidean", "none"))
        if n_features >= _MIN_FEATURES_FOR_COSINE:
            distances.append(("cosine", "none"))
    return [replace(default, metric=metric, scale=scale) for metric, scale in dict.fromkeys(distances)]


class _Search:
    """Scores candidates on a sample of the indexed rows.

    Independent rows are scored by leave-one-out. Grouped rows are scored against the other inner folds.
    """

    def __init__(
        self, X: FloatArray, y: TargetArray, groups: IntArray | None, objective: Objective, n_scored: int
    ) -> None:
        self.X, self.y, self.groups, self.objective = X, y, groups, objective
        strata, rows = objective.task.get_strata(y), np.arange(len(y))
        sample = objective.sample_rows(y, min(n_scored, MAX_VOTE_ELEMENTS // (int(strata.max()) + 1)))
        if groups is None:
            splitter = KFold(min(N_INNER_FOLDS, len(sample)), seed=1)
            parts = [sample[fold.test] for fold in splitter.split(strata[sample])]
            self.folds = [_InnerFold(np.delete(rows, scored), scored) for scored in parts]
            self.max_k = len(y) - 1
        else:
            folds = KFold(min(N_INNER_FOLDS, int(groups.max()) + 1), seed=1).split(strata, groups)
            is_sampled = np.bincount(sample, minlength=len(y)) > 0
            inner = (_InnerFold(fold.train, fold.test[is_sampled[fold.test]]) for fold in folds)
            self.folds = [fold for fold in inner if len(fold.scored)]
            self.max_k = folds.min_train_size
        self.scored = np.concatenate([fold.scored for fold in self.folds])
        self.sample_weights = objective.compute_sample_weights(y[self.scored])

    def learn_weighted(self, default: ModelParams, n_learning: int) -> list[_Candidate]:
        scale: Scale = "robust" if default.scale == "robust" else "zscore"
        standardized = replace(default, metric="manhattan", scale=scale, feature_weights=None)
        preprocessor = fit_preprocessor(self.X, standardized)
        Z, y, objective = preprocessor.scale_values(self.X), self.y, self.objective
        categorical, groups = (
            preprocessor.categorical,
            np.arange(len(y)) if self.groups is None else self.groups,
        )
        ratios, nca = [], []
        for fold in track_items(self.folds):
            train = fold.train
            sample_weights = objective.compute_sample_weights(y[train])
            ratios.append(
                compute_correlation_ratios(
                    Z[train], objective.get_classes(y[train]), categorical, sample_weights
                )
            )
            rows = train[objective.sample_rows(y[train], n_learning)]
            nca.append(learn_nca_weights(Z[rows], y[rows], groups[rows], categorical, objective, ratios[-1]))

        def create_candidate(metric: Metric, by_fold: list[FloatArray]) -> _Candidate:
            # The mean of the folds' weights has lower variance than any one of them.
            mean = np.mean([weights / (weights.sum() or 1) for weights in by_fold], axis=0)
            final, *fold_params = (
                replace(standardized, metric=metric, feature_weights=_round_weights(weights))
                for weights in (mean, *by_fold)
            )
            return _Candidate(final, fold_params)

        # Squaring the differences amplifies the weights, so they are flattened for Euclidean distance.
        flattened = [weights**0.75 for weights in nca]
        return [
            create_candidate("manhattan", nca),
            create_candidate("euclidean", flattened),
            create_candidate("manhattan", ratios),
        ]

    def compute_losses(self, candidate: _Candidate, ks: Sequence[int]) -> FloatArray:
        """Shape (len(WEIGHTINGS), len(ks), n_scored), from one search for each inner fold."""
        blocks = self.search_folds(candidate, max(ks))
        grid = [[ModelParams(k=k, weights=weights) for k in ks] for weights in WEIGHTINGS]
        return np.array(
            [[self.objective.compute_losses(blocks, self.y, params) for params in row] for row in grid]
        )

    def search_folds(self, candidate: _Candidate, k: int) -> list[NeighborBlock]:
        if candidate.fold_params is None and self.groups is None:
            parts = [(candidate.params, _InnerFold(np.arange(len(self.y)), self.scored))]
        else:
            fold_params = candidate.fold_params or [candidate.params] * len(self.folds)
            parts = list(zip(fold_params, self.folds, strict=True))
        return [self._search_fold(replace(params, k=k), fold) for params, fold in track_items(parts)]

    def _search_fold(self, params: ModelParams, fold: _InnerFold) -> NeighborBlock:
        train = slice(None) if self.groups is None else fold.train
        aggregator = self.objective.task.create_aggregator(self.y[train])
        model = Model[Aggregator](fit_index(self.X[train], params), aggregator, params)
        if self.groups is None:
            neighbors = find_other_neighbors(self.X, fold.scored, model)
        else:
            neighbors = model.find_neighbors(self.X[fold.scored])
        return NeighborBlock(fold.scored, np.zeros_like(fold.scored), neighbors, aggregator)

    def select_vote(self, candidate: _Candidate, losses: FloatArray, ks: list[int]) -> _Score:
        """The best `k` and `weights`. Losses are smoothed over adjacent values of k, to reduce noise."""
        padded = np.concatenate([losses[:, :1], losses, losses[:, -1:]], axis=1)
        smoothed = (padded[:, :-2] + 2 * losses + padded[:, 2:]) / 4
        means = (smoothed * self.sample_weights).sum(axis=2).round(DECIMALS)
        best = divmod(int(means.argmin()), len(ks))
        return _Score(
            candidate,
            replace(candidate.params, k=ks[best[1]], weights=WEIGHTINGS[best[0]]),
            means[best],
            smoothed[best],
        )

    def is_better(self, losses: FloatArray, other_losses: FloatArray) -> bool:
        groups = None if self.groups is None else self.groups[self.scored]
        return is_significantly_better(losses, other_losses, self.sample_weights, _REQUIRED_GAIN, groups)


def _round_weights(weights: FloatArray) -> tuple[float, ...]:
    """Weights that a person can read and retype: the largest is 1, and each has two decimals."""
    relative = weights / weights.max() if weights.any() else np.ones(len(weights))
    rounded = relative.round(DECIMALS).round(2)
    return tuple(np.where(rounded < _MIN_WEIGHT, 0.0, rounded).tolist())
