"""Hyperparameter search on arrays."""

from dataclasses import replace

import numpy as np
import pytest

from knncore.evaluation.tasks import Classification
from knncore.neighbors.params import ModelParams
from knncore.tuning import budget
from knncore.tuning.feature_weights import compute_correlation_ratios
from knncore.tuning.nested_cv import Tuner
from knncore.tuning.objective import Objective, is_significantly_better, sample_stratified
from knncore.tuning.search import WEIGHTINGS, _Candidate, _Search, search_params
from tests.helpers.models import compute_votes, create_validator, fit_classifier


def find_best_params(X, y, default, goal):
    return search_params(X, y, default, Objective(Classification(y.max() + 1), goal))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_search_finds_interacting_features(rng):
    X = rng.normal(size=(400, 10))
    weights = find_best_params(X, (X[:, 3] * X[:, 7] > 0).astype(int), ModelParams(), "error").feature_weights
    assert min(weights[3], weights[7]) > 0.5
    assert max(np.delete(weights, [3, 7])) < 0.2


def test_search_finds_the_informative_category_among_missing_and_constant_columns(rng):
    X = np.column_stack([rng.integers(0, 6, (300, 6)), rng.normal(size=300), np.ones((300, 2))])
    y = np.isin(X[:, 2], [1, 4]).astype(int)
    X[::7, 6] = X[:, 8] = np.nan
    weights = find_best_params(
        X, y, ModelParams(scale="zscore", categorical=tuple(range(6))), "error"
    ).feature_weights
    assert weights[2] == 1
    assert weights[7:] == (0, 0)


def test_search_finds_few_informative_features_in_wide_data(rng):
    y = np.arange(90) % 2
    X = rng.normal(size=(90, 600))
    X[:, -3:] += 2 * y[:, None]
    weights = find_best_params(X, y, ModelParams(), "error").feature_weights
    assert set(np.argsort(weights)[-3:]) == {597, 598, 599}


def test_search_keeps_defaults_that_perform_well(rng):
    y = np.arange(90) % 3
    X = rng.normal(size=(90, 4)) + 5 * y[:, None]
    assert find_best_params(X, y, ModelParams(), "error") == ModelParams()


@pytest.mark.parametrize("rows", [2, 6, 7, 20, 21])
@pytest.mark.parametrize("objective", ["error", "balanced"])
@pytest.mark.parametrize("magnitude", [0, 1e-300, 1e299])
def test_few_rows_and_extreme_values_give_valid_parameters(rng, rows, objective, magnitude):
    X, y = rng.random((rows, 9)) * magnitude, np.minimum(np.arange(rows), 2) * 2
    params = find_best_params(X, y, ModelParams(k=min(5, rows)), objective)
    assert set(fit_classifier(X, y, 5, params).predict(X).values) <= set(y)


@pytest.mark.parametrize("per_fold", [False, True])
def test_losses_match_leave_one_out_with_many_duplicates(rng, per_fold):
    X, y = rng.integers(0, 2, (60, 2)).astype(float), rng.integers(0, 3, 60)
    X[:20] += rng.random((20, 2))
    ks, params = [1, 3, 6], ModelParams(scale="none")
    search = _Search(X, y, None, Objective(Classification(3)), n_scored=60)
    losses = search.compute_losses(_Candidate(params, [params] * len(search.folds) if per_fold else None), ks)
    compared_count = 0
    for weights_index, k_index, position in np.ndindex(losses.shape):
        row = search.scored[position]
        others = np.delete(np.arange(60), row)
        row_params = replace(params, k=ks[k_index], weights=WEIGHTINGS[weights_index])
        votes = compute_votes(fit_classifier(X[others], y[others], 3, row_params), X[[row]])
        if not votes.tie_rule[0]:
            brier = ((votes.shares[0] - np.eye(3)[y[row]]) ** 2).sum() / 2
            expected = ((votes.winner[0] != y[row]) + brier) / 2
            assert losses[weights_index, k_index, position] == pytest.approx(expected)
            compared_count += 1
    assert compared_count > 250


def test_correlation_ratio_equals_correlation_for_binary_targets(rng):
    y = rng.integers(0, 2, 200)
    number, flag = y + rng.normal(size=200), y ^ (rng.random(200) < 0.2)
    scores = compute_correlation_ratios(
        np.column_stack([number, flag]), y, np.array([False, True]), np.full(200, 1 / 200)
    )
    assert scores == pytest.approx([np.corrcoef(number, y)[0, 1], np.corrcoef(flag, y)[0, 1]])


def test_sampling_is_stratified_or_balanced():
    y = np.repeat([0, 1, 3], [900, 80, 20])
    assert np.bincount(y[sample_stratified(y, 100)]).tolist() == [90, 8, 0, 2]
    assert np.bincount(y[sample_stratified(y, 100, balanced=True)]).tolist() == [40, 40, 0, 20]


def test_improvement_is_significant_for_ten_rows_but_not_one():
    sample_weights, rows = np.full(100, 0.01), np.arange(100)
    assert not is_significantly_better(np.zeros(100), (rows < 1) * 1.0, sample_weights, 1)
    assert is_significantly_better(np.zeros(100), (rows < 10) * 1.0, sample_weights, 2)


@pytest.mark.parametrize(
    ("rows", "columns", "split", "expected_split", "tests_all_rows"),
    [
        (6, 2, "loo", "loo", True),
        (150, 4, "loo", "cv:10", True),
        (1000, 3, "cv:10", "cv:10", True),
        (20_000, 16, "cv:5", "cv:5", True),
        (20_000, 16, "loo", "cv:5", True),
        (200_000, 20, "cv:5", "cv:5", False),
        (60_000, 784, "holdout:0.2", "holdout:0.2", False),
    ],
)
def test_schedule_stays_within_the_budget(rows, columns, split, expected_split, tests_all_rows):
    validator = create_validator(np.broadcast_to(0.0, (rows, columns)), np.arange(rows) % 3, 3, split)
    schedule = Tuner(validator, rows, ModelParams(), Objective(validator.task), seed=0).schedule
    assert (str(schedule.splitter), not schedule.n_skipped) == (expected_split, tests_all_rows)
    cost = budget.compute_sample_sizes(rows, columns).cost
    for fold in schedule.folds:
        assert not set(fold.train) & set(fold.test)
        cost += budget.compute_sample_sizes(len(fold.train), columns).cost
        cost += len(fold.train) * len(fold.test) * budget.estimate_pair_cost(columns)
    assert cost <= budget.TOTAL_BUDGET
