"""Inputs whose time or memory could grow faster than their size, each beside an ordinary reference."""

import io
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from xlsxwriter import Workbook

from benchmarks import page as page_benchmark
from benchmarks.browser_harness import launch_chromium, serve_directory
from benchmarks.jobs import format_csv, generate_images
from benchmarks.timing import (
    format_duration,
    format_ratio,
    measure_interleaved,
    print_header,
    print_row,
    with_timing,
)
from knncore import KNNClassifier
from knncore.evaluation import evaluate
from knncore.io import read_table
from knncore.io.writer import write_table

TIME_NEW_K_SCRIPT = """async (k) => {
  const start = performance.now();
  setK(k);
  await waitUntil(() => document.querySelector("[data-testid=prediction]").textContent.includes(`of ${k}`));
  await waitUntil(() => !document.querySelector(".stage [aria-busy=true]"));
  return (performance.now() - start) / 1000;
}"""


def print_comparison(title, reference_title, run, run_reference):
    seconds, _ = measure_interleaved({"own": with_timing(run), "reference": with_timing(run_reference)}, 3)
    reference = f"{reference_title}: {format_duration(seconds['reference'])}"
    print_row(title, format_duration(seconds["own"]), reference, format_ratio(*seconds.values()))


def write_plain_workbook(rows):
    with Workbook(io.BytesIO(), {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)


def print_native_timings(rng):
    def leave_one_out(X, **settings):
        return partial(evaluate, KNNClassifier(**settings), X, rng.integers(0, 2, len(X)), split="loo")

    print_header("In CPython", "Time", "Reference", "Ratio")
    survey = rng.integers(1, 6, (10_000, 3)).astype(float)
    runs = (leave_one_out(survey, scale=scale) for scale in ("zscore", "minmax"))
    print_comparison("Leave-one-out, z-score, 10,000 × 3 ratings", "min-max", *runs)
    complete = rng.normal(size=(20_000, 8))
    incomplete = complete.copy()
    incomplete[0, 0] = np.nan
    runs = (leave_one_out(X, metric="cosine", scale="none") for X in (incomplete, complete))
    print_comparison("Leave-one-out, cosine, 20,000 × 8, one missing cell", "complete", *runs)
    frame = pd.DataFrame(rng.normal(50, 10, (100_000, 9)).round(3)).add_prefix("x")
    table = read_table(frame.to_csv(index=False).encode(), "table.csv", {})
    predictions = rng.choice(["yes", "no"], len(frame)).tolist()
    print_comparison(
        "Export 100,000 × 10 as xlsx",
        "XlsxWriter",
        partial(write_table, table, {"prediction": predictions}, "xlsx"),
        partial(write_plain_workbook, frame.assign(prediction=predictions).to_numpy().tolist()),
    )


def write_class_tables(rng, directory):
    """The paths of 20,000 training rows in 1,000 classes, and of 1,000,000 rows to predict."""
    centers, labels = rng.normal(size=(1000, 3)), np.arange(20_000) % 1000
    training = pd.DataFrame(centers[labels] + rng.normal(0, 0.1, (len(labels), 3)), columns=[*"abc"])
    paths = directory / "classes.csv", directory / "new.csv"
    training.round(4).assign(label=[f"class {label}" for label in labels]).to_csv(paths[0], index=False)
    pd.DataFrame(rng.normal(size=(1_000_000, 3)).round(4), columns=[*"abc"]).to_csv(paths[1], index=False)
    return paths


def measure_peak_megabytes(command):
    """The peak resident size of `command`, under Linux."""
    # A child's peak starts from its parent's size, so a small process launches it.
    launcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", launcher, *command])) * 1024 / 1e6


def time_upload(page, path, selector, test_id="file"):
    """The seconds until the page has `selector`, confirming an estimate if it shows one."""

    def upload():
        page.get_by_test_id(test_id).set_input_files(path)
        run_button = page.locator(".stage").get_by_role("button", name="Run", exact=True)
        page.locator(selector).or_(run_button).first.wait_for()
        if not page.locator(selector).count():
            run_button.first.click()
            page.locator(selector).wait_for()

    return with_timing(upload)()[0]


def print_page_timings(rng, browser, url, directory, class_paths):
    def open_page(view):
        page = browser.new_page(
            viewport={"width": 1440, "height": 900}, locale="en-US", service_workers="block"
        )
        page.set_default_timeout(300_000)
        page.goto(f"{url}#sample=iris&view={view}")
        page.evaluate(page_benchmark.TIMING_SCRIPT)
        page_benchmark.wait_until_idle(page)
        return page

    has_own_prediction = "#prediction-title:has-text('tested against') ~ [data-testid=prediction] strong"
    path = directory / "table.csv"
    print_header("In the page", "Time")
    with open_page("explore") as page:
        wide = pd.DataFrame(rng.normal(50, 10, (200, 20_000)).round(3)).add_prefix("x")
        wide.assign(label=rng.choice(["yes", "no"], 200)).to_csv(path, index=False)
        print_row(
            "Open 200 × 20,000, to the prediction",
            format_duration(time_upload(page, path, has_own_prediction)),
        )
    with open_page("explore") as page:
        path.write_bytes(format_csv(generate_images(42_000)))
        print_row(
            "Open 42,000 × 785, to the prediction",
            format_duration(time_upload(page, path, has_own_prediction)),
        )
        page_benchmark.wait_until_idle(page)
        seconds = max(page.evaluate(TIME_NEW_K_SCRIPT, k) for k in (6, 7, 15))
        print_row(
            "A new k on it: the prediction and the plot, the slowest of three", format_duration(seconds)
        )
    with open_page("predict") as page:
        time_upload(page, class_paths[0], has_own_prediction)
        page_benchmark.wait_until_idle(page)
        seconds = time_upload(page, class_paths[1], "[data-testid=predictions]", "second-file")
        print_row("Predict 1,000,000 rows among 1,000 classes", format_duration(seconds))


def main():
    rng = np.random.default_rng(0)
    print_native_timings(rng)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        class_paths = write_class_tables(rng, directory)
        command = [sys.executable, "-m", "knncore", "predict", *class_paths, "-o", directory / "out.csv"]
        seconds, megabytes = with_timing(partial(measure_peak_megabytes, command))()
        cost = f"{format_duration(seconds)} and {megabytes:.0f} MB"
        print(f"\n`knncore predict` on 1,000,000 rows among 1,000 classes: {cost}\n")
        with launch_chromium() as browser, serve_directory(os.environ["KNNCORE_SITE"]) as url:
            print_page_timings(rng, browser, url, directory, class_paths)
