"""Interleaved timing, and Markdown output."""

import statistics
import time

ROUNDS = 5


def with_timing(function):
    """Wrap `function` so that it returns (seconds, output)."""

    def run():
        start = time.perf_counter()
        output = function()
        return time.perf_counter() - start, output

    return run


def measure_interleaved(candidates, rounds=ROUNDS):
    """Call each of `candidates` once per round, after one warm-up round. Each returns (seconds, output).

    Returns the median seconds and the last output, both keyed by name.
    """
    results = [{name: run() for name, run in candidates.items()} for _ in range(rounds + 1)][1:]
    seconds = {name: statistics.median(result[name][0] for result in results) for name in candidates}
    return seconds, {name: results[-1][name][1] for name in candidates}


def format_duration(seconds):
    return f"{seconds:.1f} s" if seconds >= 2 else f"{seconds * 1000:.{0 if seconds >= 0.01 else 1}f} ms"


def format_ratio(baseline, measured):
    return f"{baseline / measured:.{0 if baseline >= 10 * measured else 1}f}×"


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles):
    print_row(*titles)
    print_row(*["---"] * len(titles))
