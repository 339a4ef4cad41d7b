"""Other settings and shapes of data, in the browser and in CPython, compared with scikit-learn."""

import tracemalloc
from functools import partial

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OneHotEncoder

from benchmarks import timed_functions, workloads
from benchmarks.browser_harness import open_harness
from benchmarks.native import predict_sklearn
from benchmarks.timing import (
    format_duration,
    format_ratio,
    measure_interleaved,
    print_header,
    print_row,
    with_timing,
)
from benchmarks.workloads import Workload, add_labels, generate_gaussian


def predict_individually(X, y, Q):
    model = KNeighborsClassifier().fit(X, y)
    return [model.predict(query[None]) for query in Q]


def predict_one_hot(X, y, Q, categorical):
    encoder = OneHotEncoder(sparse_output=False, handle_unknown="ignore")
    return predict_sklearn(encoder.fit_transform(X), y, encoder.transform(Q))


def evaluate_leave_one_out(X, y, Q, scale):
    """scikit-learn's fastest approximation: one search, without refitting the scaler for each row."""
    return KNeighborsClassifier().fit(X, y).predict(None)


def generate_cases():
    """Yield (title, workload, name in timed_functions.py, scikit-learn's function, settings)."""
    rng = np.random.default_rng(1)
    default_workload = generate_gaussian(12_000, 2_000, 12)
    for settings in [
        *({"metric": metric} for metric in ("euclidean", "manhattan", "chebyshev", "cosine")),
        {"metric": "minkowski", "p": 3},
        {"weights": "distance"},
        {"n_neighbors": 1},
        {"n_neighbors": 100},
    ]:
        yield (
            ", ".join(f"{key}={value}" for key, value in settings.items()),
            default_workload,
            "predict_knncore",
            predict_sklearn,
            settings,
        )
    yield (
        "metric=manhattan",
        generate_gaussian(20_000, 4_000, 5),
        "predict_knncore",
        predict_sklearn,
        {"metric": "manhattan"},
    )
    yield (
        "one query at a time",
        generate_gaussian(12_000, 200, 12),
        "predict_individually",
        predict_individually,
        {},
    )
    yield (
        "leave-one-out, z-score",
        default_workload._replace(name="12,000 rows, 12 Gaussian columns"),
        "evaluate_leave_one_out",
        evaluate_leave_one_out,
        {"scale": "zscore"},
    )
    order = np.argsort(default_workload.X[:, 0])
    centers = rng.normal(size=(30, 20)) * 30
    sources = rng.normal(size=(11_000, 15)) @ rng.normal(size=(15, 400))
    for title, workload in {
        "small": generate_gaussian(300, 100, 4),
        "sorted": default_workload._replace(X=default_workload.X[order], y=default_workload.y[order]),
        "clustered": add_labels(
            "20 columns", centers[rng.integers(0, 30, 22_000)] + rng.normal(size=(22_000, 20)), 2_000
        ),
        "heavy tails": add_labels("10 columns", rng.lognormal(0, 2, (22_000, 10)), 2_000),
        "correlated": add_labels("400 columns", sources + rng.normal(size=sources.shape) / 2, 1_000),
        "few distinct rows": add_labels("4 columns", rng.integers(0, 4, (55_000, 4)) * 1.0, 5_000),
        "middling width": generate_gaussian(50_000, 5_000, 6),
        "ten times the rows": generate_gaussian(1_000_000, 100_000, 3),
    }.items():
        yield title, workload, "predict_knncore", predict_sklearn, {}
    if path := workloads.get_data_path("agaricus-lepiota.data"):
        cells = np.loadtxt(path, delimiter=",", dtype=str)[rng.permutation(8124)]
        codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in cells.T])
        workload = Workload(
            "the mushroom file", codes[:6500, 1:] * 1.0, codes[:6500, 0], codes[6500:, 1:] * 1.0
        )
        yield "all categories", workload, "predict_knncore", predict_one_hot, {"categorical": list(range(22))}


def measure_peak_memory(run):
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB"


def main():
    print_header("Case", "Data", "Browser", "CPython", "scikit-learn", "CPython's ratio", "Peak memory")
    with open_harness() as harness:
        for title, workload, name, peer, settings in generate_cases():
            harness.load_workload(workload)
            native = partial(getattr(timed_functions, name), *workload[1:], **settings)
            candidates = {
                "browser": partial(harness.run_python, name, **settings),
                "native": with_timing(native),
                "sklearn": with_timing(partial(peer, *workload[1:], **settings)),
            }
            seconds, outputs = measure_interleaved(candidates, rounds=3)
            assert outputs["browser"] == outputs["native"].tolist(), (
                "The browser's outputs differ from CPython's"
            )
            speedup = format_ratio(seconds["sklearn"], seconds["native"])
            print_row(
                title,
                workload.name,
                *map(format_duration, seconds.values()),
                speedup,
                measure_peak_memory(native),
            )
