"""Ablation of the search: how much slower each workload becomes without one algorithm or scorer.

A component is a part of the names in `knncore.neighbors.search.algorithm_candidates`. It is worth its code
only if removing it clearly slows a realistic workload. A ratio near 1 is expected on a platform that does
not have the component: float32 is native only, and the packed scorers are Pyodide only.
"""

from functools import partial

import numpy as np

from benchmarks import workloads
from benchmarks.browser_harness import open_harness
from benchmarks.timed_functions import predict_without
from benchmarks.timing import (
    format_duration,
    format_ratio,
    measure_interleaved,
    print_header,
    print_row,
    with_timing,
)
from benchmarks.workloads import add_labels, generate_gaussian

MANHATTAN, CHEBYSHEV = {"metric": "manhattan"}, {"metric": "chebyshev"}


def generate_cases():
    """Yield (workload, settings, components to remove)."""
    rng = np.random.default_rng(1)
    yield generate_gaussian(100_000, 10_000, 3), {}, ["kd_tree"]
    yield generate_gaussian(100_000, 10_000, 3), MANHATTAN, ["kd_tree"]
    yield generate_gaussian(50_000, 5_000, 6), {}, ["ivf"]
    yield generate_gaussian(16_000, 4_000, 16), {}, ["packed4", "float32"]
    yield generate_gaussian(5_000, 1_000, 256), {}, ["scan", "packed3", "float32"]
    yield generate_gaussian(12_000, 2_000, 12), CHEBYSHEV, ["lookup_table"]
    one_at_a_time = {"predict_function": "predict_individually", **MANHATTAN}
    yield generate_gaussian(12_000, 200, 12), one_at_a_time, ["int16"]
    yield add_labels("10 log-normal columns", rng.lognormal(0, 2, (22_000, 10)), 2_000), {}, ["float64"]
    latent = rng.normal(size=(11_000, 15)) @ rng.normal(size=(15, 400))
    yield add_labels("400 correlated columns", latent + rng.normal(size=latent.shape) / 2, 1_000), {}, ["pca"]
    if workloads.get_data_path(""):
        yield workloads.load_digits(), {}, ["hamming"]
        for workload in (workloads.load_letters(), workloads.load_optdigits()):
            yield workload, {}, ["ivf", "packed4", "float32"]
            yield workload, MANHATTAN, ["lookup_table"]


def measure_ablation(run, components):
    """Median seconds by excluded component, with None as the baseline. `run` returns (seconds, labels)."""
    candidates = {component: partial(run, excluded=component) for component in [None, *components]}
    seconds, labels = measure_interleaved(candidates, rounds=3)
    for component in components:
        np.testing.assert_array_equal(labels[component], labels[None], err_msg=f"without {component}")
    return seconds


def run_native(workload, **settings):
    return with_timing(partial(predict_without, workload.X, workload.y, workload.Q, **settings))()


def main():
    print_header("Workload", "Settings", "Without", "Browser", "Slowdown", "CPython", "Slowdown")
    with open_harness() as harness:
        for workload, settings, components in generate_cases():
            harness.load_workload(workload)
            runners = partial(harness.run_python, "predict_without"), partial(run_native, workload)
            results = [measure_ablation(partial(run, **settings), components) for run in runners]
            for component in components:
                cells = []
                for seconds in results:
                    cells += (
                        format_duration(seconds[component]),
                        format_ratio(seconds[component], seconds[None]),
                    )
                print_row(workload.name, ", ".join(settings.values()), component, *cells)
