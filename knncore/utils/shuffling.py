"""A seeded shuffle that is the same on every platform and in every release.

Shared links depend on it, and numpy's generators make no such promise.
"""

from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from knncore.errors import InputError
from knncore.utils.arrays import IntArray


def create_permutation(count: int, seed: int) -> IntArray:
    """`range(count)`, sorted by a hash of each index and `seed`."""
    if not isinstance(seed, Integral) or isinstance(seed, bool):
        raise InputError("model.bad_seed", seed=str(seed))
    start = _hash_integers(np.array([int(seed) % 2**64], dtype=np.uint64))
    steps = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    # The hash is one-to-one, so no two keys are equal and every sort gives the same order.
    return np.argsort(_hash_integers(start + steps))


def _hash_integers(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Hash 64-bit integers, with the shifts and multipliers of SplitMix64."""
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(multiplier)
    return keys ^ (keys >> np.uint64(31))
