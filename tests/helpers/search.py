"""Run a specific search algorithm, and compare every algorithm with brute force."""

from unittest.mock import patch

import numpy as np
from numpy.testing import assert_array_equal

from knncore.neighbors.params import ModelParams
from knncore.neighbors.preprocessing import fit_preprocessor
from knncore.neighbors.search import NeighborIndex, array_ops
from knncore.neighbors.search.algorithm_candidates import Workload, iter_algorithm_candidates
from knncore.neighbors.search.brute_force import BruteForce
from knncore.neighbors.voting import ClassVoter

# These run the same code with and without BLAS, so once is enough.
BLAS_INDEPENDENT = ("scan/hamming", "scan/int16", "kd_tree/l1", "kd_tree/linf")


def create_preprocessor(X, **params):
    return fit_preprocessor(X, ModelParams(**{"scale": "none", **params}))


def list_candidates(preprocessor, k):
    return list(iter_algorithm_candidates(preprocessor, Workload(k, n_queries=1000, batch_size=1000)))


def build_algorithm(preprocessor, name, k):
    return next(candidate for candidate in list_candidates(preprocessor, k) if candidate.name == name).build()


def run_algorithm(algorithm, preprocessor, queries, k):
    voter = ClassVoter(np.arange(len(preprocessor.points)) % 3, 3)
    return NeighborIndex(preprocessor).query_with(algorithm, queries, k, voter)


def assert_algorithms_match_brute_force(X, Q, k=5, **params):
    """Check the native and the Pyodide code paths. Returns the names of the algorithms that ran."""
    preprocessor = create_preprocessor(X, **params)
    queries = preprocessor.transform(Q)
    expected, names = run_algorithm(BruteForce(preprocessor), preprocessor, queries, k), set()
    for has_blas in (True, False):
        with patch.object(array_ops, "HAS_BLAS", has_blas):
            for candidate in list_candidates(preprocessor, k):
                if not has_blas and candidate.name.startswith(BLAS_INDEPENDENT):
                    continue
                algorithm = candidate.build()
                if algorithm.supports(queries):
                    actual = run_algorithm(algorithm, preprocessor, queries, k)
                    for field, values in vars(expected).items():
                        assert_array_equal(getattr(actual, field), values, err_msg=candidate.name)
                    names.add(candidate.name)
    assert names
    return names
