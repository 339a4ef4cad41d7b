"""The model compared with the reference implementation and with scikit-learn."""

import tracemalloc
from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from knncore import KNNClassifier
from knncore.neighbors.params import ModelParams
from knncore.neighbors.weighting import compute_vote_weights
from knncore.progress import observe_progress
from tests.helpers import reference_knn
from tests.helpers.knn_problems import N_CLASSES, SETTINGS, generate_tied_problems, parametrize_settings
from tests.helpers.models import compute_votes, fit_classifier


def assert_same_votes(first, second):
    for name in ("totals", "shares", "winner", "tie_rule"):
        assert_array_equal(getattr(first, name), getattr(second, name), err_msg=name)


@parametrize_settings
def test_predictions_match_the_reference_implementation(setting):
    for X, y, Q, params in generate_tied_problems(setting, 40):
        model = fit_classifier(X, y, N_CLASSES, params)
        votes, neighbors = compute_votes(model, Q), model.find_neighbors(Q)
        for index, query in enumerate(Q):
            winner, shares, rule = reference_knn.classify(X, y, N_CLASSES, query, params)
            assert (votes.winner[index], votes.tie_rule[index]) == (winner, rule)
            assert_allclose(votes.shares[index], shares, rtol=1e-9)
            expected_distances = np.array(reference_knn.compute_distances(X, query, params))
            assert_allclose(neighbors.distances[index], np.sort(expected_distances)[: params.k], rtol=1e-10)
            assert_allclose(
                neighbors.distances[index], expected_distances[neighbors.indices[index]], rtol=1e-10
            )
            listed = list(zip(neighbors.distances[index], neighbors.indices[index], strict=True))
            assert listed == sorted(set(listed))


def test_generated_problems_cover_every_tie_break_rule():
    problems = generate_tied_problems(SETTINGS[0], 40)
    rules = {
        rule
        for X, y, Q, params in problems
        for rule in compute_votes(fit_classifier(X, y, N_CLASSES, params), Q).tie_rule
    }
    assert rules == {0, 1, 2, 3}


@parametrize_settings
def test_votes_are_invariant_to_row_order(setting):
    rng = np.random.default_rng(0)
    for X, y, Q, params in generate_tied_problems(setting, 20):
        order = rng.permutation(len(X))
        shuffled = fit_classifier(np.asfortranarray(X[order]), y[order], N_CLASSES, params)
        assert_same_votes(
            compute_votes(shuffled, Q), compute_votes(fit_classifier(X, y, N_CLASSES, params), Q)
        )


@parametrize_settings
def test_votes_are_independent_of_other_queries(setting):
    for X, y, Q, params in generate_tied_problems(setting, 8):
        model = fit_classifier(X, y, N_CLASSES, params)
        single_query_totals = [compute_votes(model, query[None]).totals[0] for query in Q]
        assert_array_equal(compute_votes(model, Q).totals, single_query_totals)


@parametrize_settings
def test_neighbors_can_be_reused_for_every_smaller_k(setting):
    for X, y, Q, params in generate_tied_problems(setting, 8):
        model = fit_classifier(X, y, N_CLASSES, params)
        neighbors = model.find_neighbors(Q)
        for k in range(1, params.k + 1):
            votes = model.aggregator.vote(neighbors, k, params.weights)
            assert_same_votes(votes, compute_votes(fit_classifier(X, y, N_CLASSES, replace(params, k=k)), Q))
            weights = compute_vote_weights(
                neighbors.distances, neighbors.tie_stats.sum(axis=1), k, params.weights
            )
            by_class = (weights.listed[..., None] * np.eye(N_CLASSES)[y[neighbors.indices]]).sum(axis=1)
            assert_allclose(by_class + weights.unlisted[:, None] * neighbors.tie_stats, votes.totals)


@parametrize_settings
def test_votes_are_invariant_to_block_size(setting, monkeypatch):
    problems = list(generate_tied_problems(setting, 4))
    expected_votes = [
        compute_votes(fit_classifier(X, y, N_CLASSES, params), Q) for X, y, Q, params in problems
    ]
    for module in ("model", "preprocessing", "search.brute_force"):
        monkeypatch.setattr(f"knncore.neighbors.{module}.BLOCK_ELEMENTS", 30)
    for (X, y, Q, params), expected in zip(problems, expected_votes, strict=True):
        model = fit_classifier(X, y, N_CLASSES, params)
        assert_same_votes(compute_votes(model, Q), expected)
        predictions, summary = model.predict(Q), expected.summarize()
        for name in ("values", "share", "tie"):
            assert_array_equal(getattr(predictions, name), getattr(summary, name), err_msg=name)


@parametrize_settings
def test_predictions_match_scikit_learn_without_ties(setting):
    metric, scale, weights = setting
    rng = np.random.default_rng(1)
    X, Q = rng.normal(size=(2, 120, 4)) * [1, 10, 0.1, 3]
    y = rng.integers(0, 2, len(X))
    # No feature is skewed, so robust scaling equals z-score.
    scaler = {"minmax": MinMaxScaler(), "none": "passthrough"}.get(scale, StandardScaler())
    algorithm = "brute" if metric == "cosine" else "kd_tree"
    reference = make_pipeline(
        scaler, KNeighborsClassifier(7, weights=weights, metric=metric, p=3, algorithm=algorithm)
    ).fit(X, y)
    classifier = KNNClassifier(7, weights=weights, metric=metric, p=3, scale=scale).fit(X, y)
    assert_array_equal(classifier.predict(Q), reference.predict(Q))
    assert_allclose(classifier.predict_proba(Q), reference.predict_proba(Q), atol=1e-8)
    distances, rows = reference[-1].kneighbors(reference[:-1].transform(Q))
    assert_array_equal(classifier.kneighbors(Q)[1], rows)
    assert_allclose(classifier.kneighbors(Q)[0], distances, atol=1e-12)


def test_large_tie_is_counted_in_bounded_memory_with_progress():
    model = fit_classifier(
        np.zeros((8000, 2)), (np.arange(8000) % 4 == 0).astype(int), 2, ModelParams(k=3, scale="none")
    )
    fractions = []
    tracemalloc.start()
    try:
        with observe_progress(fractions.append):
            predictions = model.predict(np.arange(2000.0).reshape(1000, 2))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 32e6  # The full distance matrix alone would take 64e6 bytes.
    assert_array_equal(predictions.values, [0] * 1000)
    assert_allclose(predictions.share, [0.75] * 1000)
    assert len(set(fractions)) > 10
    assert fractions == sorted(fractions)
