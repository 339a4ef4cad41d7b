"""An extra operation that runs every search algorithm on the runtime that calls it."""

import numpy as np

from knncore.neighbors.params import ModelParams
from knncore.neighbors.preprocessing import fit_preprocessor
from knncore.neighbors.search import NeighborIndex
from knncore.neighbors.search.algorithm_candidates import Workload, iter_algorithm_candidates
from knncore.neighbors.search.brute_force import BruteForce
from knncore.neighbors.voting import ClassVoter


def compare_algorithms(session, n_features, n_queries, metric):
    """Map each algorithm's name to whether its neighbors equal those of brute force."""
    rows = np.frombuffer(session.file_contents["rows"]).reshape(-1, n_features)
    queries, preprocessor = rows[:n_queries], fit_preprocessor(rows[n_queries:], ModelParams(metric=metric))
    index, voter = NeighborIndex(preprocessor), ClassVoter(np.arange(len(rows) - n_queries) % 3, 3)
    expected, matches = vars(index.query_with(BruteForce(preprocessor), queries, 5, voter)), {}
    for candidate in iter_algorithm_candidates(preprocessor, Workload(5, n_queries=1000, batch_size=1000)):
        actual = vars(index.query_with(candidate.build(), queries, 5, voter))
        matches[candidate.name] = all(np.array_equal(actual[field], expected[field]) for field in expected)
    return matches
