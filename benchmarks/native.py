"""Fit and predict in CPython, compared with scikit-learn."""

from functools import partial

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from benchmarks import workloads
from benchmarks.search import compute_expected_labels
from benchmarks.timed_functions import predict_knncore
from benchmarks.timing import (
    format_duration,
    format_ratio,
    measure_interleaved,
    print_header,
    print_row,
    with_timing,
)


def predict_sklearn(X, y, Q, **settings):
    return KNeighborsClassifier(**settings).fit(X, y).predict(Q)


def main():
    print_header("Work", "knncore", "scikit-learn", "Ratio")
    for workload in workloads.get_main_workloads():
        seconds, outputs = measure_interleaved(
            {run: with_timing(partial(run, *workload[1:])) for run in (predict_knncore, predict_sklearn)}
        )
        is_unambiguous = compute_expected_labels(workload)[1]
        np.testing.assert_array_equal(
            outputs[predict_knncore][is_unambiguous], outputs[predict_sklearn][is_unambiguous]
        )
        print_row(
            workload.name,
            format_duration(seconds[predict_knncore]),
            format_duration(seconds[predict_sklearn]),
            format_ratio(seconds[predict_sklearn], seconds[predict_knncore]),
        )
