"""Regression predictions: the weighted mean of the neighbors' targets."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from knncore.neighbors.averaging import TargetAverager
from knncore.neighbors.model import Model, fit_index
from knncore.neighbors.params import ModelParams
from tests.helpers import reference_knn
from tests.helpers.knn_problems import generate_tied_problems, parametrize_settings


def predict_targets(X, y, params, Q):
    return Model(fit_index(X, params), TargetAverager(y), params).predict(Q)


@parametrize_settings
def test_mean_and_spread_match_the_reference_implementation(setting):
    rng = np.random.default_rng(0)
    for X, _, Q, params in generate_tied_problems(setting, 6):
        y = rng.normal(size=len(X))
        predictions = predict_targets(X, y, params, Q)
        for index, query in enumerate(Q):
            distances = reference_knn.compute_distances(X, query, params)
            weights = reference_knn.compute_vote_weights(distances, params.k, params.weights)
            mean = np.average(y, weights=weights)
            variance = np.average((y - mean) ** 2, weights=weights)
            assert_allclose(predictions.values[index], mean, atol=1e-9)
            assert_allclose(predictions.spread[index] ** 2, variance, atol=1e-9)


@pytest.mark.parametrize("offset", [0, 1e12])
def test_tied_rows_share_the_remaining_weight_at_any_target_offset(offset):
    X, y = np.array([[1.0], [2], [-2], [2], [-2]]), np.array([0.0, 2, 2, 6, 6]) + offset
    predictions = predict_targets(X, y, ModelParams(k=2, scale="none"), np.zeros((1, 1)))
    assert predictions.values.tolist() == [2 + offset]
    assert_allclose(predictions.spread, [6**0.5])
