"""Truncation of lists of any length for use in messages."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.messages import message

DEFAULT_LIMIT = 8


def truncate_list(
    items: Sequence[object], total: int | None = None, limit: int = DEFAULT_LIMIT
) -> list[object]:
    """The first `limit` items, then "and N more". `total` is the full length if `items` is a prefix."""
    omitted = (len(items) if total is None else total) - limit
    return [*items[:limit], *([message("tables.more", count=omitted)] if omitted > 0 else [])]


def truncate_row_numbers(rows: NDArray[np.integer[Any]]) -> list[object]:
    """`truncate_list` for 0-based row indices, converted to 1-based row numbers."""
    return truncate_list((rows[:DEFAULT_LIMIT] + 1).tolist(), len(rows))
