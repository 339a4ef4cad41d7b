"""Fit and predict in the browser, compared with the browser peers."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks import workloads
from benchmarks.browser_harness import open_harness
from benchmarks.timing import format_duration, format_ratio, measure_interleaved, print_header, print_row
from knncore import KNNClassifier

PEERS = {
    "ml-knn": "mlKnn",
    "Textbook loop": "predict_naive",
    "TF.js, transposing": "transposing",
    "TF.js, fused": "fused",
}
# A peer that would take longer is timed on the first queries, and its prediction time is extrapolated.
MAX_PEER_SECONDS = 1


def run_peer(harness, peer, n_queries):
    return (
        (0, *harness.run_python(peer, n_queries))
        if peer == "predict_naive"
        else harness.run_javascript(peer, n_queries)
    )


def make_extrapolated_run(harness, peer, total_queries):
    seconds_per_query = run_peer(harness, peer, 20)[1] / 20
    n_queries = int(min(total_queries, max(20, MAX_PEER_SECONDS / max(seconds_per_query, 1e-6))))

    def run():
        fit, predict, labels = run_peer(harness, peer, n_queries)
        return fit + predict * total_queries / n_queries, labels

    return run


def compute_expected_labels(workload):
    """Return CPython's labels and a mask of the queries without ties. Brute force verifies the distances."""
    model = KNNClassifier(scale="none").fit(workload.X, workload.y)
    distances = model.kneighbors(workload.Q, 6)[0]
    np.testing.assert_allclose(
        distances[:200], np.sort(cdist(workload.Q[:200], workload.X))[:, :6], rtol=1e-12
    )
    # The margin allows for TensorFlow.js, whose float32 can't distinguish closer distances.
    is_unambiguous = (distances[:, 5] > distances[:, 4] * 1.01) & (
        model.predict_proba(workload.Q).max(axis=1) > 0.5
    )
    return model.predict(workload.Q), is_unambiguous


def main():
    print_header("Work", "kNN Lab", *PEERS)
    with open_harness() as harness:
        for workload in workloads.get_main_workloads():
            harness.load_workload(workload)
            peers = {
                name: make_extrapolated_run(harness, peer, len(workload.Q)) for name, peer in PEERS.items()
            }
            seconds, outputs = measure_interleaved(
                {"knncore": partial(harness.run_python, "predict_knncore"), **peers}, rounds=3
            )
            expected, is_unambiguous = compute_expected_labels(workload)
            assert outputs["knncore"] == expected.tolist(), "The browser's outputs differ from CPython's"
            cells = []
            for name in PEERS:
                count = len(outputs[name])
                error_count = np.count_nonzero((outputs[name] != expected[:count]) & is_unambiguous[:count])
                cell = f"{format_duration(seconds[name])} ({format_ratio(seconds[name], seconds['knncore'])})"
                cells.append(cell + (f", {error_count} of {count} wrong" if error_count else ""))
            print_row(workload.name, format_duration(seconds["knncore"]), *cells)
