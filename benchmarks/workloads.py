"""The data that the searches are timed on."""

import os
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np


class Workload(NamedTuple):
    name: str
    X: np.ndarray
    y: np.ndarray
    Q: np.ndarray


def get_data_path(name):
    directory = os.environ.get("KNNCORE_REAL_DATA")
    return Path(directory, name) if directory else None


def add_labels(name, X, n_queries):
    """Three classes that depend on the first columns, with some noise."""
    rng = np.random.default_rng(len(X))
    signal = X[:, :3].sum(axis=1)
    signal = signal + rng.normal(0, signal.std() / 3, len(X))
    y = np.digitize(signal, np.quantile(signal, [1 / 3, 2 / 3]))
    n_samples = len(X) - n_queries
    return Workload(f"{n_samples:,} × {n_queries:,}, {name}", X[:n_samples], y[:n_samples], X[n_samples:])


def generate_gaussian(n_samples, n_queries, n_features):
    X = np.random.default_rng(n_features).normal(size=(n_samples + n_queries, n_features))
    return add_labels(f"{n_features} Gaussian columns", X, n_queries)


def load_digits():
    def read_split(directory):
        with zipfile.ZipFile(get_data_path("book_digits.zip")) as archive:
            names = [
                name for name in archive.namelist() if name.startswith(directory) and name.endswith(".txt")
            ]
            bits = [list(b"".join(archive.read(name).split())) for name in names]
        return np.array(bits, dtype=float) - ord("0"), np.array([int(Path(name).name[0]) for name in names])

    return Workload(
        "the book's digits, 1,024 bits", *read_split("trainingDigits"), read_split("testDigits")[0]
    )


def load_letters():
    rows = np.loadtxt(
        get_data_path("letter-recognition.data"), delimiter=",", converters={0: lambda c: ord(c) - 65}
    )
    return Workload(
        "letter-recognition", rows[:16000, 1:].copy(), rows[:16000, 0].astype(int), rows[16000:, 1:].copy()
    )


def load_optdigits():
    train, test = (
        np.loadtxt(get_data_path(f"optdigits.{suffix}"), delimiter=",") for suffix in ("tra", "tes")
    )
    return Workload("optdigits", train[:, :-1].copy(), train[:, -1].astype(int), test[:, :-1].copy())


def get_main_workloads():
    yield generate_gaussian(100_000, 10_000, 3)
    yield generate_gaussian(100_000, 10_000, 4)
    yield generate_gaussian(100_000, 10_000, 8)
    yield generate_gaussian(16_000, 4_000, 16)
    yield generate_gaussian(5_000, 1_000, 256)
    if get_data_path(""):
        yield from (load_digits(), load_letters(), load_optdigits())
