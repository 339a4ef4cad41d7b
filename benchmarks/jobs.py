"""Whole jobs in the browser, from the opened table to the result: the pool, one worker and TensorFlow.js."""

import io
from functools import partial

import numpy as np

from benchmarks import workloads
from benchmarks.browser_harness import open_harness
from benchmarks.timing import format_duration, format_ratio, measure_interleaved, print_header, print_row

FIVE_FOLDS, TUNING = "headline.get_evaluation", "tune.run_tuning"
# TensorFlow.js has other folds and no tie rule, so its error rate differs by sampling noise.
MAX_STANDARD_ERRORS = 4


def generate_images(n_samples):
    """28 × 28 gray levels, mostly zero: each of ten classes is a noisy pattern of strokes."""
    rng, grid = np.random.default_rng(0), np.indices((28, 28)).reshape(2, -1).T
    strokes = np.exp(-((grid - rng.uniform(6, 22, (40, 1, 2))) ** 2).sum(axis=2) / 8)
    y = rng.integers(0, 10, n_samples)
    intensities = rng.normal(size=(10, 40))[y] + rng.normal(0, 1.5, (n_samples, 40))
    X = np.clip(120 * intensities @ strokes - 60, 0, 255).round()
    return workloads.Workload("image-like columns", X, y, X[:0])


def iter_jobs(scale):
    """Yield (operation, name, workload). `scale` multiplies the number of generated rows."""
    for operation, n_samples, n_features in [
        (FIVE_FOLDS, 20_000, 64),
        (TUNING, 20_000, 10),
        (FIVE_FOLDS, 20_000, 16),
        (FIVE_FOLDS, 6_000, 256),
    ]:
        yield operation, "Gaussian", workloads.generate_gaussian(int(n_samples * scale), 0, n_features)
    yield FIVE_FOLDS, "image-like", generate_images(int(20_000 * scale))
    if workloads.get_data_path(""):
        for workload in (workloads.load_letters(), workloads.load_digits(), workloads.load_optdigits()):
            yield FIVE_FOLDS, workload.name, workload


def format_csv(workload):
    content, n_features = io.BytesIO(), workload.X.shape[1]
    header = ",".join([*(f"x{index}" for index in range(n_features)), "label"])
    rows = np.column_stack([workload.X, workload.y])
    np.savetxt(content, rows, fmt="%.6g", delimiter=",", header=header, comments="")
    return content.getvalue()


def measure_job(harness, operation, workload, rounds):
    """Return the table's cells for one job."""
    n_samples, n_features = workload.X.shape
    columns = {str(number): {"role": "feature", "kind": "number"} for number in range(1, n_features + 1)}
    columns[str(n_features + 1)] = {"role": "label", "task": "classification"}
    job = {"operation": operation, "columns": columns}
    job["settings"] = {"k": 5, "split": "cv:5", "grouping": "none", "scale": "none"}
    harness.reload_page()
    harness.evaluate("jobs.startWorker()")
    harness.load_workload(workload)
    harness.write_file("table.csv", format_csv(workload))
    candidates = {
        name: partial(harness.evaluate, "(job) => jobs.timeJob(job)", {**job, "usesPool": name == "pool"})
        for name in ("pool", "single")
    }
    if operation == FIVE_FOLDS:
        candidates["tensorflow"] = partial(harness.evaluate, "jobs.timeTensorflowFolds(work)")
    first_seconds, _ = candidates["pool"]()
    harness.evaluate("jobs.startPool()")
    seconds, outputs = measure_interleaved(candidates, rounds)
    error_rate, core_count = outputs["pool"]
    assert outputs["single"] == [error_rate, 1], outputs

    def format_peer(name):
        ratios = (format_ratio(seconds[name], own) for own in (seconds["pool"], first_seconds))
        return f"{format_duration(seconds[name])} ({'; first run '.join(ratios)})"

    cells = [core_count, *map(format_duration, (seconds["pool"], first_seconds)), format_peer("single")]
    if "tensorflow" not in outputs:
        return [*cells, ""]
    assert abs(outputs["tensorflow"][0] - error_rate) <= MAX_STANDARD_ERRORS * 0.5 / n_samples**0.5, outputs
    return [*cells, format_peer("tensorflow")]


def main(scale=1.0, rounds=3):
    print_header("Job", "Cores", "Pool", "Pool, first run", "Single worker, 1 core", "TF.js fused, 1 core")
    with open_harness() as harness:
        for operation, name, workload in iter_jobs(scale):
            title = "Five folds" if operation == FIVE_FOLDS else "Tuning"
            shape = " × ".join(f"{length:,}" for length in workload.X.shape)
            print_row(f"{title}, {shape}, {name}", *measure_job(harness, operation, workload, rounds))
