"""Pyodide has its own scorers, and runs them with 32-bit indices and a subset of numpy."""

import json
import shutil
from pathlib import Path

import numpy as np

from tools.paths import ROOT


def generate_tables():
    rng = np.random.default_rng(0)
    yield rng.normal(size=(1400, 4)), 500
    yield rng.integers(0, 6, (1400, 7)) * 1.0, 500
    yield rng.integers(0, 2, (300, 70)) * 1.0, 40
    yield rng.normal(size=(950, 3)) @ rng.normal(size=(3, 70)), 50


def test_every_algorithm_matches_brute_force(open_harness, tmp_path):
    shutil.copytree(ROOT / "knncore", tmp_path / "knncore")
    shutil.copy(Path(__file__).parent / "compare_algorithms.py", tmp_path / "knncore/app/handlers")
    harness = open_harness(tmp_path)
    harness.start()

    def call(operation, payload=None, **arguments):
        reply, _ = harness.call(json.dumps({"operation": operation, "arguments": arguments}), payload)
        return json.loads(reply)["result"]

    names = set()
    for table, n_queries in generate_tables():
        call("files.store_file", table.astype("<f8").tobytes(), id="rows")
        for metric in ("euclidean", "manhattan", "chebyshev"):
            matches = call(
                "compare_algorithms.compare_algorithms",
                n_features=table.shape[1],
                n_queries=n_queries,
                metric=metric,
            )
            assert all(matches.values()), (table.shape, matches)
            names |= set(matches)
    assert names >= {
        "scan/hamming",
        "kd_tree/l2",
        "ivf/packed4",
        "scan/pca/packed3",
        "scan/int16/l1",
        "lookup_table/l1",
        "lookup_table/linf",
    }
