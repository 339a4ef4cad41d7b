"""Leave-one-out and the validation curve reuse neighbor searches, and must match refitting."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from knncore.evaluation import cross_validation
from knncore.evaluation.cross_validation import CrossValidator
from knncore.evaluation.splitters import PredefinedSplit, parse_split
from knncore.evaluation.tasks import Classification, Regression
from knncore.evaluation.validation_curve import compute_validation_curve
from knncore.neighbors.params import ModelParams
from knncore.neighbors.voting import ClassVoter
from tests.helpers.knn_problems import (
    N_CLASSES,
    SETTINGS,
    generate_tied_problems,
    parametrize_settings,
)
from tests.helpers.models import create_validator, fit_classifier


def generate_untied_problems(weights):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 3)), rng.integers(0, N_CLASSES, 60)
    yield X, y, np.vstack([X[:5], rng.normal(size=(40, 3))]), ModelParams(k=10, weights=weights)


def generate_larger_problems(setting):
    metric, scale, weights = setting
    for seed in range(4):
        rng = np.random.default_rng([SETTINGS.index(setting), seed])
        X = rng.normal(size=(70, 3)) if seed % 2 else rng.integers(0, 4, (70, 3)) + np.array([0, 0, 1e6])
        X[5, 0] *= 1e4 if seed == 1 else 1
        X[rng.random(X.shape) < (0.2 if seed > 1 else 0)] = np.nan
        yield (
            X,
            rng.integers(0, N_CLASSES, len(X)),
            None,
            ModelParams(int(rng.integers(1, 6)), metric, 3, weights, scale),
        )


@parametrize_settings
def test_leave_one_out_matches_one_model_per_row(setting):
    for X, y, _, params in [*generate_tied_problems(setting, 15), *generate_larger_problems(setting)]:
        if len(set(y)) < 2:
            continue
        params = replace(params, k=min(params.k, len(X) - 1))
        predictions = create_validator(X, y, N_CLASSES, "loo").evaluate(params).predictions
        for row in range(len(X)):
            model = fit_classifier(np.delete(X, row, 0), np.delete(y, row), N_CLASSES, params)
            expected = model.predict(X[row, None])
            assert (predictions.values[row], predictions.tie[row]) == (expected.values[0], expected.tie[0])
            assert_allclose(predictions.share[row], expected.share[0], rtol=1e-8)


@parametrize_settings
def test_result_is_independent_of_cached_neighbors(setting):
    for X, y, _, params in list(generate_larger_problems(setting))[1:3]:
        changes = [
            {"k": 2},
            {"k": 30},
            {"k": 3},
            {"weights": "distance"},
            {"scale": "none"},
            {"k": 52},
            {"k": 1},
        ]
        for split, seed in [("cv:4", 0), ("cv:4", 1), ("loo", 0)][: 2 if params.metric == "cosine" else 3]:
            validator = create_validator(X, y, N_CLASSES, split, seed)
            for changed in (replace(params, **change) for change in changes):
                cached = validator.evaluate(changed).predictions
                uncached = create_validator(X, y, N_CLASSES, split, seed).evaluate(changed).predictions
                assert_array_equal(
                    [cached.values, cached.tie, cached.share], [uncached.values, uncached.tie, uncached.share]
                )


@pytest.mark.parametrize(("capacity", "expected"), [(10_000, [5, 12, 26]), (200 * (6 + 8), [5, 8, 12, 13])])
def test_changing_k_rarely_repeats_the_search(monkeypatch, capacity, expected):
    rng, searched_ks, search = np.random.default_rng(0), [], CrossValidator._search_folds

    def record_search(validator, params):
        searched_ks.append(params.k)
        return search(validator, params)

    monkeypatch.setattr(cross_validation, "_MAX_CACHED_NEIGHBORS", capacity)
    monkeypatch.setattr(CrossValidator, "_search_folds", record_search)
    validator = create_validator(rng.normal(size=(200, 3)), rng.integers(0, 3, 200), 3, "cv:5")
    for k in (5, 4, 6, 7, 12, 1, 13):
        validator.evaluate(ModelParams(k=k, weights="distance" if k % 2 else "uniform"))
    assert searched_ks == expected


@parametrize_settings
def test_cumulative_vote_matches_the_vote_at_each_k(setting):
    for X, y, Q, params in generate_tied_problems(setting, 20):
        model = fit_classifier(X, y, N_CLASSES, params)
        neighbors, ks = model.find_neighbors(Q), range(1, params.k + 1, 1 + len(X) % 3)
        expected = [model.aggregator.vote(neighbors, k, params.weights).winner for k in ks]
        assert_array_equal(model.aggregator.predict_by_k(neighbors, ks, params.weights), expected)


@parametrize_settings
def test_cumulative_vote_applies_the_threshold_at_each_k(setting):
    for X, y, Q, params in [*generate_tied_problems(setting, 6), *generate_untied_problems(setting[2])]:
        model = fit_classifier(X, y, N_CLASSES, params)
        voter, weights = ClassVoter(y, N_CLASSES, positive=1), params.weights
        neighbors, ks = model.find_neighbors(Q), range(1, params.k + 1)
        for threshold in (0, 0.2, 1 / 3, 0.5, 0.75, 1):
            expected = [voter.predict(neighbors, k, weights).apply_threshold(1, threshold).values for k in ks]
            assert_array_equal(voter.predict_by_k(neighbors, ks, weights, threshold=threshold), expected)


@pytest.mark.parametrize("split", ["cv:4", "loo", "first:0.2"])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_validation_curve_matches_evaluation_at_each_k(split, weights):
    rng = np.random.default_rng(0)
    X, y, ks = rng.normal(size=(200, 3)), rng.integers(0, 3, 200), [1, 2, 3, 8, 30]
    params = ModelParams(weights=weights, scale="zscore")
    curve = compute_validation_curve(create_validator(X, y, 3, split, 1), params, ks)
    results = [create_validator(X, y, 3, split, 1).evaluate(replace(params, k=k)) for k in ks]
    assert curve.test.errors.tolist() == [result.scores.errors for result in results]
    assert curve.test.tested == len(results[0].rows)
    assert curve.training.errors[0] == 0


def test_training_curve_is_the_error_on_the_training_rows():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(150, 2)), rng.integers(0, 2, 150)
    params = ModelParams(k=7)
    validator = CrossValidator(X, y, Classification(2), PredefinedSplit("test", np.arange(150) >= 100))
    curve, model = (
        compute_validation_curve(validator, params, [7]),
        fit_classifier(X[:100], y[:100], 2, params),
    )
    for totals, rows in [(curve.training, slice(100)), (curve.test, slice(100, None))]:
        error_count = (model.predict(X[rows]).values != y[rows]).sum()
        assert (totals.errors[0], totals.tested) == (error_count, len(y[rows]))


@pytest.mark.parametrize("split", ["cv:4", "loo"])
def test_regression_curve_matches_evaluation_at_each_k(split):
    rng = np.random.default_rng(0)
    X, y, ks = rng.integers(0, 5, (60, 2)).astype(float), rng.normal(size=60), [1, 3, 10]
    curve = compute_validation_curve(
        CrossValidator(X, y, Regression(), parse_split(split)), ModelParams(), ks
    )
    expected = [
        CrossValidator(X, y, Regression(), parse_split(split)).evaluate(ModelParams(k)).scores.rmse
        for k in ks
    ]
    assert_allclose(np.sqrt(curve.test.errors / curve.test.tested), expected)
