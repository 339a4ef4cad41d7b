"""An extra operation that times these functions in the browser. They also run in CPython."""

import time

import numpy as np

from knncore.evaluation.cross_validation import CrossValidator
from knncore.evaluation.splitters import parse_split
from knncore.evaluation.tasks import Classification
from knncore.evaluation.validation_curve import compute_validation_curve
from knncore.neighbors.estimators import KNNClassifier
from knncore.neighbors.params import ModelParams
from knncore.neighbors.search import algorithm_selection
from knncore.neighbors.search.algorithm_candidates import iter_algorithm_candidates


def predict_knncore(X, y, Q, **settings):
    return KNNClassifier(**{"scale": "none", **settings}).fit(X, y).predict(Q)


def predict_without(X, y, Q, excluded, predict_function="predict_knncore", **settings):
    """Predict without the search algorithms that have `excluded` as a component of their name."""

    def iter_remaining(*arguments):
        candidates = iter_algorithm_candidates(*arguments)
        return (candidate for candidate in candidates if excluded not in candidate.name.split("/"))

    algorithm_selection.iter_algorithm_candidates = iter_remaining
    try:
        return globals()[predict_function](X, y, Q, **settings)
    finally:
        algorithm_selection.iter_algorithm_candidates = iter_algorithm_candidates


def predict_individually(X, y, Q, **settings):
    model = KNNClassifier(scale="none", **settings).fit(X, y)
    return np.concatenate([model.predict(query[None]) for query in Q])


def predict_naive(X, y, Q):
    """One query at a time: every distance, a sort, and a majority vote of the first five."""
    return np.array(
        [np.bincount(y[(((X - query) ** 2).sum(axis=1) ** 0.5).argsort()[:5]]).argmax() for query in Q]
    )


def count_errors(X, y, Q, split, ks, **settings):
    """The number of misclassified test rows at each of `ks`."""
    validator = CrossValidator(X, y, Classification(int(y.max()) + 1), parse_split(split, 0))
    return compute_validation_curve(validator, ModelParams(**settings), ks).test.errors


def evaluate_leave_one_out(X, y, Q, **settings):
    return count_errors(X, y, Q, "loo", [5], **settings)


def time_function(session, function_name, n_features, n_queries, settings):
    """Return [seconds, output]."""
    X, y, Q = (np.frombuffer(session.file_contents[name]) for name in "XyQ")
    X, y, Q = X.reshape(-1, n_features), y.astype(np.intp), Q.reshape(-1, n_features)[:n_queries]
    start = time.perf_counter()
    output = globals()[function_name](X, y, Q, **settings)
    return [time.perf_counter() - start, output.tolist()]
