"""The work budget of tuning. Work is counted, never timed, so every machine selects the same parameters.

One unit of work is about a nanosecond in the browser.
"""

import math
from dataclasses import dataclass

TOTAL_BUDGET = 28 * 10**9
"""For the search on all rows, the search in each fold, and the tests."""

N_GRADIENT_STEPS = 30
BATCH_SIZE = 48
N_INNER_FOLDS = 3
MAX_CANDIDATES = 9
MAX_WEIGHTED_FEATURES = 200
MAX_VOTE_ELEMENTS = 100_000
"""The limit on scored rows times classes, which is the size of one array of votes."""

_LEARNING_BUDGET = 9 * 10**8
_SCORING_BUDGET = 18 * 10**8
_MAX_LEARNING_ROWS = 1500
_MAX_SCORED_ROWS = 1200
_MIN_SCORED_ROWS = 50


@dataclass(frozen=True)
class SampleSizes:
    """The number of rows that one search uses for each purpose, and its total cost."""

    n_indexed: int
    n_scored: int
    n_learning: int
    cost: int


def estimate_pair_cost(n_features: int) -> int:
    """The cost of one distance and its ranking."""
    return 4 * n_features // 3 + 10


def estimate_fit_cost(n_samples: int, n_features: int) -> int:
    return n_samples * (40 * n_features + 500)


def compute_sample_sizes(n_samples: int, n_features: int) -> SampleSizes:
    scoring_cost = MAX_CANDIDATES * estimate_pair_cost(n_features)
    gradient_cost = 3 * min(n_features, MAX_WEIGHTED_FEATURES) // 2 + 20
    learning_cost = N_INNER_FOLDS * N_GRADIENT_STEPS * BATCH_SIZE * gradient_cost
    n_pairs = _SCORING_BUDGET // scoring_cost
    # More scored rows reduce the variance of the selection; more indexed rows reduce its bias.
    n_scored = min(n_samples, _MAX_SCORED_ROWS, max(_MIN_SCORED_ROWS, math.isqrt(n_pairs // 2)))
    n_indexed = min(n_samples, max(n_scored, n_pairs // n_scored))
    n_learning = min(n_indexed, _MAX_LEARNING_ROWS, _LEARNING_BUDGET // learning_cost)
    fit_cost = 2 * MAX_CANDIDATES * estimate_fit_cost(n_indexed, n_features)
    cost = scoring_cost * n_scored * n_indexed + learning_cost * n_learning + fit_cost
    return SampleSizes(n_indexed, n_scored, n_learning, cost)
