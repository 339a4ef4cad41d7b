"""Small classification problems: the textbook's movies, and seeded random data with many ties."""

import itertools
from typing import get_args

import numpy as np
import pytest

from knncore.neighbors.params import Metric, ModelParams, Scale, Weights

MOVIE_FEATURES = [[3, 104], [2, 100], [1, 81], [101, 10], [99, 5], [98, 2]]
MOVIE_GENRES = ["Romance"] * 3 + ["Action"] * 3

N_CLASSES = 3
SETTINGS = list(itertools.product(get_args(Metric), get_args(Scale), get_args(Weights)))
parametrize_settings = pytest.mark.parametrize("setting", SETTINGS, ids="-".join)


def generate_tied_problems(setting, count):
    """Yield (X, y, Q, params) with ties, duplicates, missing values, constant columns and new categories."""
    metric, scale, weights = setting
    for seed in range(count):
        rng = np.random.default_rng([SETTINGS.index(setting), seed])
        n_samples, n_features = int(rng.integers(1, 25)), int(rng.integers(1, 5))
        rows = rng.integers(-1, 2, (n_samples + 6, n_features)).astype(float)
        rows[n_samples:] += rng.integers(0, 2, (6, n_features))
        categorical = np.flatnonzero(rng.random(n_features) < (0 if metric == "cosine" else 0.3))
        # A row at the mean scales to the zero vector only if the mean has no rounding error.
        needs_exact_mean = (metric, scale) == ("cosine", "zscore")
        steps = rng.choice([1, 4] if needs_exact_mean else [1, 0.1, 1000], n_features)
        steps[categorical] = 1
        rows *= steps
        rows[rng.random(rows.shape) < rng.choice([0, 0.15])] = np.nan
        if rng.random() < 0.3:
            rows[:n_samples, 0] = rng.choice([1, np.nan])
        params = ModelParams(
            k=int(rng.integers(1, n_samples + 1)),
            metric=metric,
            p=float(rng.choice([1, 1.5, 2, 3])),
            weights=weights,
            scale=scale,
            categorical=tuple(categorical),
            feature_weights=tuple(rng.choice([0, 0.5, 1, 3], n_features)) if seed % 2 else None,
        )
        yield rows[:n_samples], rng.integers(0, N_CLASSES, n_samples), rows[n_samples:], params
