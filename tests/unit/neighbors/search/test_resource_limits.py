"""Bounded memory, progress reports and cancellation."""

import tracemalloc
from itertools import count

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from knncore import KNNClassifier
from knncore.neighbors.search.algorithm_selection import AlgorithmSelector
from knncore.neighbors.search.brute_force import BruteForce
from knncore.progress import observe_progress
from tests.helpers.search import build_algorithm, create_preprocessor, run_algorithm

MAX_PEAK_BYTES = 100e6
LARGE_BLOCK_ALGORITHMS = ["lookup_table/linf", "ivf/int16/linf"]


def measure_peak_memory(function, *arguments):
    """Return (result, peak bytes)."""
    tracemalloc.start()
    try:
        return function(*arguments), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def record_progress(function, *arguments):
    fractions = []
    with observe_progress(fractions.append):
        function(*arguments)
    return np.array(fractions)


@pytest.mark.parametrize("name", LARGE_BLOCK_ALGORITHMS)
def test_queries_that_tie_with_every_row_use_bounded_memory(name):
    X = np.random.default_rng(0).integers(0, 2, (6000, 2)) * 1.0
    preprocessor = create_preprocessor(X, metric="chebyshev")
    algorithm, queries = build_algorithm(preprocessor, name, 1), np.full((800, 2), 0.5)
    neighbors, peak_bytes = measure_peak_memory(run_algorithm, algorithm, preprocessor, queries, 1)
    assert_array_equal(neighbors.tie_stats.sum(axis=1), 5999)
    assert peak_bytes < MAX_PEAK_BYTES


@pytest.mark.parametrize(("n_features", "metric"), [(2, "euclidean"), (30, "euclidean"), (30, "chebyshev")])
def test_large_ties_are_counted_in_bounded_memory(n_features, metric):
    rng = np.random.default_rng(0)
    X = np.repeat(rng.random((2, n_features)), 2500, axis=0)
    classifier = KNNClassifier(n_neighbors=4, metric=metric, scale="minmax").fit(X, np.arange(len(X)) % 2)
    shares, peak_bytes = measure_peak_memory(classifier.predict_proba, rng.random((1200, n_features)))
    assert_allclose(shares, 0.5)
    assert peak_bytes < MAX_PEAK_BYTES


@pytest.mark.parametrize("name", LARGE_BLOCK_ALGORITHMS)
@pytest.mark.parametrize("is_tied", [False, True])
def test_progress_increases_in_small_steps_within_one_block(name, is_tied):
    X = np.random.default_rng(0).random((20_300, 8))
    preprocessor = create_preprocessor(X[300:].round() if is_tied else X[300:], metric="chebyshev")
    algorithm = build_algorithm(preprocessor, name, 5)
    queries = np.full((150, 8), 0.5) if is_tied else X[:300]
    assert len(queries) <= algorithm.get_block_size(5)
    steps = np.diff(record_progress(run_algorithm, algorithm, preprocessor, queries, 5), prepend=0, append=1)
    assert steps.min() > -1e-12
    assert steps.max() < 0.2


def test_algorithm_selection_reports_zero_progress():
    preprocessor = create_preprocessor(np.random.default_rng(0).random((20_000, 7)), metric="chebyshev")
    assert set(record_progress(AlgorithmSelector(preprocessor).select_algorithm, preprocessor.points, 5)) == {
        0
    }


def test_search_is_correct_after_cancellation_at_any_point():
    rows = np.random.default_rng(0).random((21_000, 7))
    preprocessor, queries = create_preprocessor(rows[1000:], metric="chebyshev"), rows[:1000]

    def search(selector):
        return run_algorithm(selector.select_algorithm(queries, 5), preprocessor, queries, 5)

    def create_canceller(n_allowed_reports):
        report_counter = count()

        def report(fraction):
            if next(report_counter) == n_allowed_reports:
                raise InterruptedError

        return report

    expected = run_algorithm(BruteForce(preprocessor), preprocessor, queries[::20], 5)
    n_reports = len(record_progress(search, AlgorithmSelector(preprocessor)))
    for n_allowed_reports in np.geomspace(1, n_reports - 1, 12).astype(int):
        selector = AlgorithmSelector(preprocessor)
        with pytest.raises(InterruptedError), observe_progress(create_canceller(n_allowed_reports)):
            search(selector)
        assert_array_equal(search(selector).indices[::20], expected.indices)
