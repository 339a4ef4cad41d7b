"""Each kind of task through the page's worker, the command and the library, at one size and ten times it."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.browser_harness import open_harness
from benchmarks.timing import format_duration, print_header, print_row, with_timing
from knncore import KNNClassifier, KNNRegressor
from knncore.evaluation import evaluate
from knncore.loading import load_file

ROW_COUNTS = (5_000, 50_000)
RATINGS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def generate_tables(row_count):
    """Yield (title, frame). The last column is the target."""
    rng = np.random.default_rng(row_count)
    base = pd.DataFrame(rng.normal(50, 10, (row_count, 6)).round(2), columns=[*"abcdef"])
    signal = base.a + base.b + rng.normal(0, 5, row_count)
    label = np.where(signal > 100, "high", "low")
    yield "Regression", base.assign(price=signal.round(2))
    yield "A rare class", base.assign(label=np.where(signal > 122, "yes", "no"))
    yield "Groups", base.assign(patient_id=rng.integers(0, row_count // 4, row_count), label=label)
    yield "Copied rows", base.assign(label=label).iloc[rng.integers(0, row_count // 2, row_count)]
    yield "Skewed columns", base.assign(income=rng.lognormal(8, 2, row_count).round(2), label=label)
    units = base.assign(c=[f"{value} kg" if value > 50 else f"{value * 1000:.0f} g" for value in base.c])
    units.loc[::20, "d"] = -999
    yield "Units, codes and ratings", units.assign(service=rng.choice(RATINGS, row_count), label=label)


def evaluate_in_library(path, is_regression):
    data = load_file(path)
    estimator = (KNNRegressor if is_regression else KNNClassifier)(scale="auto", categorical=data.categorical)
    return evaluate(estimator, data.X, data.y, groups=data.groups)


def evaluate_in_browser(harness, path, is_regression):
    harness.store_file(path.name, path.read_bytes())
    source = {"file": {"id": path.name, "name": path.name}}
    operation = "headline.get_regression_evaluation" if is_regression else "headline.get_evaluation"
    opening_seconds, _ = harness.call_operation("data.describe_dataset", source=source)
    return opening_seconds + harness.call_operation(operation, config={"source": source, "settings": {}})[0]


def main():
    print_header("Open and test", "Rows", "Browser, one worker", "Command", "Library")
    with open_harness() as harness, tempfile.TemporaryDirectory() as directory:
        for row_count in ROW_COUNTS:
            for index, (title, frame) in enumerate(generate_tables(row_count)):
                path, is_regression = Path(directory, f"{row_count}-{index}.csv"), "price" in frame
                frame.to_csv(path, index=False)
                command = [sys.executable, "-m", "knncore", "evaluate", path]
                seconds = (
                    evaluate_in_browser(harness, path, is_regression),
                    with_timing(partial(subprocess.check_output, command))()[0],
                    with_timing(partial(evaluate_in_library, path, is_regression))()[0],
                )
                print_row(title, f"{row_count:,}", *map(format_duration, seconds))
