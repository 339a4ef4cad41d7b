"""Reading, exporting and tuning, through the operations that the page and the command line share."""

import io
import json
import subprocess
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.browser_harness import open_harness
from benchmarks.timing import (
    format_duration,
    format_ratio,
    measure_interleaved,
    print_header,
    print_row,
    with_timing,
)
from knncore.app import rpc
from knncore.app.session import Session

# A unique name for each call prevents cache hits.
_unique_ids = count()
_session = Session()


def call_in_cpython(operation, **arguments):
    request = json.dumps({"operation": operation, "arguments": arguments})
    return with_timing(
        lambda: json.loads(rpc.handle_request(_session, request, None, lambda *_: False)[0])["result"]
    )()


def generate_tables():
    rng = np.random.default_rng(0)

    def add_labels(cells):
        return pd.DataFrame(cells).add_prefix("x").assign(label=rng.choice(["yes", "no"], len(cells)))

    yield "1,000 × 10", add_labels(rng.normal(50, 10, (1000, 9)).round(3))
    yield "100,000 × 10", add_labels(rng.normal(50, 10, (100_000, 9)).round(3))
    yield "1,000,000 × 10", add_labels(rng.normal(50, 10, (1_000_000, 9)).round(3))
    yield "200,000 × 10, 17 digits", add_labels(rng.normal(size=(200_000, 9)))
    yield "42,000 × 785", add_labels(rng.integers(0, 256, (42_000, 784)) * (rng.random((42_000, 784)) < 0.2))
    yield "200 × 20,000", add_labels(rng.normal(50, 10, (200, 19_999)).round(3))
    towns = rng.integers(0, 10_000, (200_000, 3))
    yield "200,000 × 4, quoted text", add_labels(np.char.add("Town, no. ", towns.astype(str)))


def create_file_source():
    return {"file": {"id": "file", "name": f"{next(_unique_ids)}.csv"}}


def create_sample_source():
    return {"sample": "dating", "reading": {"sheet": str(next(_unique_ids))}}


def upload_file(harness, content):
    harness.store_file("file", content)
    rpc.handle_request(
        _session,
        json.dumps({"operation": "files.store_file", "arguments": {"id": "file"}}),
        content,
        lambda *_: False,
    )


def time_reading(harness):
    print_header(
        "Open a CSV, with every guess and note",
        "Browser",
        "CPython",
        "`read_csv`",
        "CPython takes",
        "`knncore inspect`",
    )
    for name, frame in generate_tables():
        content = frame.to_csv(index=False).encode()
        upload_file(harness, content)
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, "file.csv").write_bytes(content)
            command = [sys.executable, "-m", "knncore", "inspect", f"{directory}/file.csv"]
            seconds, outputs = measure_interleaved(
                {
                    "browser": lambda: harness.call_operation(
                        "data.describe_dataset", source=create_file_source()
                    ),
                    "native": lambda: call_in_cpython("data.describe_dataset", source=create_file_source()),
                    "pandas": with_timing(lambda content=content: len(pd.read_csv(io.BytesIO(content)))),
                    "command": with_timing(partial(subprocess.check_output, command)),
                },
                rounds=3,
            )
        assert outputs["browser"]["rows"] == outputs["native"]["rows"] == outputs["pandas"]
        times = list(map(format_duration, seconds.values()))
        print_row(name, *times[:3], format_ratio(seconds["native"], seconds["pandas"]), times[3])


def time_operation(harness, title, operation, source, **arguments):
    def run(call):
        config = {"source": source(), "settings": {"seed": next(_unique_ids)}}
        call("headline.get_settings", config=config)
        return call(operation, config=config, **arguments)

    seconds, _ = measure_interleaved(
        {call: partial(run, call) for call in (harness.call_operation, call_in_cpython)}, rounds=1
    )
    print_row(title, *map(format_duration, seconds.values()))


def main():
    with open_harness() as harness:
        time_reading(harness)
        print()
        print_header("Work", "Browser", "CPython")
        time_operation(harness, "tune the dating sample", "tune.run_tuning", create_sample_source)
        rng = np.random.default_rng(1)
        for n_rows, n_features in [(20_000, 10), (200_000, 10), (10_000, 300)]:
            frame = pd.DataFrame(rng.normal(size=(n_rows, n_features)).round(3)).add_prefix("x")
            frame["label"] = np.where(frame.index % 7, np.where(frame.x0 * frame.x1 > 0, "yes", "no"), "")
            upload_file(harness, frame.to_csv(index=False).encode())
            size = f"{n_rows:,} × {n_features}"
            time_operation(harness, f"tune {size}", "tune.run_tuning", create_file_source)
            for kind in ("csv", "xlsx") if n_rows == 20_000 else ():
                title = f"predict a seventh of {size}, and export as {kind}"
                time_operation(
                    harness,
                    title,
                    "predict.export_predictions",
                    create_file_source,
                    file_type=kind,
                    listing=None,
                )
