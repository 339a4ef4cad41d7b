"""Voting rules, on one-dimensional training data with the query at 0."""

import numpy as np
import pytest
from pytest import approx

from knncore.neighbors.model import Model, fit_index
from knncore.neighbors.params import ModelParams
from knncore.neighbors.voting import ClassVoter, TieRule
from knncore.neighbors.weighting import compute_vote_weights
from tests.helpers.models import compute_votes, fit_classifier

ORIGIN = np.zeros((1, 1))


def fit_model(coordinates, labels, k, weights="uniform"):
    y = np.array(["AB".index(label) for label in labels])
    return fit_classifier(
        np.array(coordinates, dtype=float)[:, None], y, 2, ModelParams(k, weights=weights, scale="none")
    )


def test_rows_tied_at_the_kth_distance_share_the_remaining_votes():
    model = fit_model([1, 2, 3, -3, 3, -3, 9], "AABBBAB", k=3)
    neighbors = model.find_neighbors(ORIGIN)
    assert neighbors.indices.tolist() == [[0, 1, 2]]
    assert neighbors.tie_stats.tolist() == [[1, 2]]
    for k, listed, unlisted in [(3, [1, 1, 0.25], 0.25), (2, [1, 1, 0], 0)]:
        weights = compute_vote_weights(neighbors.distances, 3, k, "uniform")
        assert (weights.listed.tolist(), weights.unlisted.tolist()) == ([listed], [unlisted])
    assert compute_votes(model, ORIGIN).totals.tolist() == [[2.25, 0.75]]


@pytest.mark.parametrize(("distance_ratio", "shares"), [(1 + 5e-10, [0.5, 0.5]), (1 + 2e-9, [1, 0])])
def test_tie_tolerance_is_relative_1e_9(distance_ratio, shares):
    assert compute_votes(fit_model([1000, 1000 * distance_ratio], "AB", k=1), ORIGIN).shares.tolist() == [
        shares
    ]


def test_distance_weights_are_inverse_distances():
    votes = compute_votes(fit_model([1, 4, -4, 9], "ABBB", k=2, weights="distance"), ORIGIN)
    assert votes.totals.tolist() == [[1, 0.25]]
    assert votes.shares[0] == approx([0.8, 0.2])


def test_only_exact_matches_vote_under_distance_weights():
    assert compute_votes(fit_model([0, 1e-12, 1e-12], "ABB", 3, "distance"), ORIGIN).shares.tolist() == [
        [1, 0]
    ]
    assert compute_votes(fit_model([0, 0, 0, 0], "ABBB", 2, "distance"), ORIGIN).shares.tolist() == [
        [0.25, 0.75]
    ]


@pytest.mark.parametrize(
    ("coordinates", "labels", "winner", "rule"),
    [
        ([1, 2, 9], "BBA", "B", TieRule.NO_TIE),
        ([1, 2, 9], "BAA", "B", TieRule.NEAREST_VOTER),
        ([1, -1, 9], "ABB", "B", TieRule.LARGER_CLASS),
        ([0.3, -(0.1 + 0.2), 9], "ABB", "B", TieRule.LARGER_CLASS),
        ([1, -1], "BA", "A", TieRule.LABEL_ORDER),
    ],
)
def test_tie_break_rules_apply_in_order(coordinates, labels, winner, rule):
    votes = compute_votes(fit_model(coordinates, labels, k=2), ORIGIN)
    assert ("AB"[votes.winner[0]], votes.tie_rule[0]) == (winner, rule)


@pytest.mark.parametrize(
    ("threshold", "expected", "share"),
    [(0.1, 0, 0.2), (0.2, 0, 0.2), (0.2 + 5e-10, 0, 0.2), (0.21, 2, 0.6)],
)
def test_threshold_selects_the_positive_class_or_else_the_best_other(threshold, expected, share):
    X, y, params = np.arange(1.0, 6)[:, None], np.array([0, 1, 2, 2, 2]), ModelParams(5)
    predictions = Model(fit_index(X, params), ClassVoter(y, 3, positive=0), params).predict(ORIGIN)
    assert (predictions.values.tolist(), predictions.scores.tolist()) == ([2], [0.2])
    thresholded = predictions.apply_threshold(0, threshold)
    assert (thresholded.values.tolist(), thresholded.share.tolist()) == ([expected], [share])


def test_majority_class_below_the_threshold_is_not_predicted():
    X, y, params = np.arange(1.0, 6)[:, None], np.array([0, 0, 0, 2, 1]), ModelParams(5)
    predictions = Model(fit_index(X, params), ClassVoter(y, 3, positive=0), params).predict(ORIGIN)
    thresholded = predictions.apply_threshold(0, 0.9)
    # Classes 1 and 2 tie, and class 2 has the nearer voter.
    assert (thresholded.values.tolist(), thresholded.tie.tolist()) == ([2], [True])
