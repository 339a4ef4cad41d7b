"""The validation curve in the browser, compared with scikit-learn's grid search in CPython."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from benchmarks import workloads
from benchmarks.browser_harness import open_harness
from benchmarks.timing import (
    format_duration,
    format_ratio,
    measure_interleaved,
    print_header,
    print_row,
    with_timing,
)
from knncore.evaluation.splitters import parse_split


def run_grid_search(X, y):
    folds = [(fold.train, fold.test) for fold in parse_split("cv:10", 0).split(y)]
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": range(1, 31)}, cv=folds, refit=False)
    return (1 - search.fit(X, y).cv_results_["mean_test_score"]) * len(y)


def main():
    workload = workloads.generate_gaussian(10_000, 1, 8)
    # With two classes an odd k has no tied vote, so there the two must agree exactly.
    workload = workload._replace(y=(workload.y > 0).astype(int))
    with open_harness() as harness:
        harness.load_workload(workload)
        candidates = {
            "knncore": partial(
                harness.run_python, "count_errors", split="cv:10", ks=list(range(1, 31)), scale="none"
            ),
            "sklearn": with_timing(partial(run_grid_search, workload.X, workload.y)),
        }
        seconds, errors = measure_interleaved(candidates, rounds=3)
    np.testing.assert_allclose(errors["knncore"][::2], errors["sklearn"][::2])
    print_header("Work", "kNN Lab, in the browser", "`GridSearchCV`, native", "Ratio")
    knncore_seconds, sklearn_seconds = seconds.values()
    print_row(
        "k = 1 to 30, 10 folds, 10,000 × 8",
        format_duration(knncore_seconds),
        format_duration(sklearn_seconds),
        format_ratio(sklearn_seconds, knncore_seconds),
    )
