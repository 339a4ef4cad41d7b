"""Approximate costs in nanoseconds, for selecting an algorithm. They affect speed and never a result."""

from knncore.neighbors.distance import get_minkowski_p
from knncore.neighbors.preprocessing import Preprocessor
from knncore.neighbors.search.array_ops import HAS_BLAS

NUMPY_CALL = 700 if HAS_BLAS else 1200

# Per array element.
MULTIPLY_ADD = 0.02 if HAS_BLAS else 0.25
INT16_OPERATION = 0.06 if HAS_BLAS else 0.4
ARGMIN = 0.06 if HAS_BLAS else 0.7
HAMMING_WORD = 0.5 if HAS_BLAS else 1.1

# Lookup tables: adding one word, gathering one table row, and computing one bin's term for one query.
TABLE_WORD = 0.25 if HAS_BLAS else 0.5
TABLE_ROW = 6.0 if HAS_BLAS else 14.0
TABLE_TERM = 1.5 if HAS_BLAS else 3.5

# Per query and group of a filtered scan.
SCAN_GROUP = 35.0

# Gathering and ranking one candidate pair, excluding its features.
PAIR_OVERHEAD = 50.0 if HAS_BLAS else 80.0


def estimate_pair_cost(preprocessor: Preprocessor) -> float:
    """The cost of one exact distance."""
    feature_cost = 2.0 if get_minkowski_p(preprocessor) in (1, 2, float("inf")) else 20.0
    return PAIR_OVERHEAD + feature_cost * len(preprocessor.factors)


def estimate_leaf_cost(n_dims: int, norm: float) -> float:
    """The cost of reaching and scanning one k-d tree leaf for one query."""
    # Only the Euclidean scan is one fused pass, which matters without SIMD.
    return (60 + 90 * n_dims) * (1 if HAS_BLAS or norm == 2 else 2)


def estimate_brute_force_cost(preprocessor: Preprocessor) -> float:
    """The cost of one query."""
    return len(preprocessor.points) * (estimate_pair_cost(preprocessor) - PAIR_OVERHEAD / 2)


def is_small_workload(preprocessor: Preprocessor, n_queries: int) -> bool:
    """Whether brute force costs less than selecting an algorithm would."""
    return estimate_brute_force_cost(preprocessor) * n_queries < 400 * NUMPY_CALL
