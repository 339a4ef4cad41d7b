"""The dating data of Peter Harrington's Machine Learning in Action: a simulation, and a checksum.

The book's file carries no licence, so only its means and standard deviations are used here.
"""

import math
import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knncore.io import Table

COLUMNS = ["miles", "games", "ice cream", "verdict"]
BOOK_ROWS = 1000
_BOOK_CHECKSUM = 0x670D0A7D


Distribution = Callable[[float, float], float]
"""Turns two uniform draws into one with mean 0 and standard deviation 1.

The distributions are bounded, unlike a normal one, so that no seed scatters a class over the example person.
"""


def _draw_uniform(first: float, _: float) -> float:
    return (first - 0.5) * math.sqrt(12)


def _draw_triangular(first: float, second: float) -> float:
    return (first + second - 1) * math.sqrt(6)


def _draw_skewed(first: float, second: float) -> float:
    return (first * second - 0.25) * 12 / math.sqrt(7)


class ClassParams(NamedTuple):
    row_count: int
    miles: tuple[float, float, Distribution]
    """Mean, standard deviation and distribution."""
    games: tuple[float, float, Distribution]
    correlation: float


CLASS_PARAMS = {
    "didntLike": ClassParams(342, (55_700, 16_700, _draw_uniform), (6.5, 4.4, _draw_uniform), 0.75),
    "smallDoses": ClassParams(331, (10_400, 5_300, _draw_triangular), (3.2, 2.7, _draw_skewed), 0.0),
    "largeDoses": ClassParams(327, (34_100, 9_800, _draw_skewed), (10.1, 2.0, _draw_uniform), 0.0),
}


def simulate_csv(seed: int) -> str:
    """A thousand people, as CSV text that is the same on every platform."""
    # Python promises the sequence of `random()` alone, and arithmetic and roots round alike everywhere.
    from random import Random

    uniform = Random(seed).random
    lines = []
    for verdict, params in CLASS_PARAMS.items():
        for _ in range(params.row_count):
            miles_score, noise = params.miles[2](uniform(), uniform()), params.games[2](uniform(), uniform())
            games_score = params.correlation * miles_score + math.sqrt(1 - params.correlation**2) * noise
            miles = max(0.0, params.miles[0] + params.miles[1] * miles_score)
            games = max(0.0, params.games[0] + params.games[1] * games_score)
            lines.append(f"{miles:.0f},{games:.2f},{1.7 * uniform():.2f},{verdict}")
    lines.sort(key=lambda _: uniform())
    return "\n".join([",".join(COLUMNS), *lines, ""])


def compute_checksum(table: Table) -> int:
    """A checksum of the three features and the partition into classes, independent of spelling."""
    numbers = [table.parse_numbers(column) for column in range(3)]
    labels = [text.strip() for text in table.get_texts(3, slice(None))]
    return zlib.crc32(np.array([*numbers, list(map(labels.index, labels))], "<f8").tobytes())


def is_book_file(table: Table) -> bool:
    has_book_shape = (table.n_rows, len(table.names)) == (BOOK_ROWS, len(COLUMNS))
    return has_book_shape and compute_checksum(table) == _BOOK_CHECKSUM
