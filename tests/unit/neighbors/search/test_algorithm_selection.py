"""Which algorithm a workload gets."""

import importlib
import pickle
from unittest.mock import Mock

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from knncore import KNNClassifier
from knncore.neighbors.params import ModelParams
from knncore.neighbors.search import NeighborIndex, array_ops, cost_model, refinement
from knncore.neighbors.search.algorithm_selection import AlgorithmSelector
from knncore.neighbors.search.brute_force import BruteForce
from knncore.neighbors.search.filtered_scan import FilteredScan
from knncore.neighbors.search.ivf import IVFSearch
from knncore.neighbors.search.kd_tree import KDTree
from knncore.neighbors.search.lookup_table import LookupTableSearch
from tests.helpers import reference_knn
from tests.helpers.search import create_preprocessor, run_algorithm


@pytest.mark.parametrize(("shape", "n_values"), [((6000, 2), 0), ((3000, 20), 0), ((3000, 3), 3)])
def test_selected_algorithm_matches_the_reference_and_survives_pickling(shape, n_values):
    rng = np.random.default_rng(0)
    X, Q = rng.integers(0, n_values, (2, *shape)) * 1.0 if n_values else rng.normal(size=(2, *shape))
    y = rng.integers(0, 3, len(X))
    classifier = KNNClassifier(scale="minmax").fit(X, y)
    labels, shares = classifier.predict(Q), classifier.predict_proba(Q)
    for index in (0, 1500, -1):
        expected_label, expected_shares, _ = reference_knn.classify(X, y, 3, Q[index], ModelParams())
        assert labels[index] == expected_label
        assert_allclose(shares[index], expected_shares)
    assert_array_equal(pickle.loads(pickle.dumps(classifier)).predict_proba(Q), shares)


@pytest.mark.parametrize(
    ("shape", "is_binary", "n_queries", "expected"),
    [
        ((50, 2), False, 1, BruteForce),
        ((50_000, 2), False, 5000, KDTree),
        ((2000, 1024), True, 500, FilteredScan),
        ((50_000, 7), False, 20_000, IVFSearch),
    ],
)
def test_selection_depends_on_the_data(shape, is_binary, n_queries, expected):
    X = np.random.default_rng(0).random(shape)
    preprocessor = create_preprocessor(X.round() if is_binary else X, scale="minmax")
    assert type(NeighborIndex(preprocessor).select_algorithm(preprocessor.points[:n_queries], 5)) is expected


@pytest.mark.parametrize(("metric", "expected"), [("euclidean", IVFSearch), ("chebyshev", LookupTableSearch)])
def test_selection_depends_on_the_batch_size(metric, expected):
    preprocessor = create_preprocessor(np.random.default_rng(0).random((20_000, 7)), metric=metric)
    selector = AlgorithmSelector(preprocessor)
    selected = [
        type(selector.select_algorithm(preprocessor.points[:size], 5)) for size in (20_000, 1, 20_000)
    ]
    assert selected == [expected, FilteredScan, expected]


def test_cells_built_for_a_small_k_are_not_reused_for_a_large_k():
    preprocessor = create_preprocessor(np.random.default_rng(0).random((20_000, 10)), metric="chebyshev")
    selector = AlgorithmSelector(preprocessor)
    for_small_k, for_large_k = (selector.select_algorithm(preprocessor.points, k) for k in (5, 60))
    assert type(for_small_k) is type(for_large_k) is LookupTableSearch
    assert for_small_k is not for_large_k


@pytest.fixture
def pyodide_costs(monkeypatch):
    """Select among the scorers of Pyodide, with its cost model."""
    monkeypatch.setattr(array_ops, "HAS_BLAS", False)
    importlib.reload(cost_model)
    yield
    monkeypatch.undo()
    importlib.reload(cost_model)


@pytest.mark.parametrize(("n_features", "expected"), [(4, KDTree), (8, IVFSearch)])
def test_selection_in_pyodide_for_a_fold_of_a_narrow_table(n_features, expected, pyodide_costs):
    rows = np.random.default_rng(0).normal(size=(30_000, n_features))
    selector = AlgorithmSelector(create_preprocessor(rows[6000:]))
    assert type(selector.select_algorithm(rows[:6000], 5)) is expected


@pytest.mark.parametrize("seed", range(4))
def test_outlying_queries_are_not_refined_against_every_row(seed, pyodide_costs, monkeypatch):
    rows = np.random.default_rng(seed).lognormal(0, 1, (24_000, 6))
    preprocessor, queries = create_preprocessor(rows[4000:]), rows[:4000]
    algorithm = AlgorithmSelector(preprocessor).select_algorithm(queries, 5)
    compute_distances = Mock(wraps=refinement.compute_distances)
    monkeypatch.setattr(refinement, "compute_distances", compute_distances)
    run_algorithm(algorithm, preprocessor, queries, 5)
    n_refined = sum(len(call.args[1]) for call in compute_distances.call_args_list)
    assert 5 <= n_refined / len(queries) < 30
