"""Progress through nested loops, reported as one fraction to an observer.

The observer cancels the work by raising from its callback.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from knncore.utils.arrays import iter_slices


@dataclass
class _ProgressState:
    callback: Callable[[float], None]
    start: float = 0.0
    width: float = 1.0
    done: float = 0.0


_state: ContextVar[_ProgressState | None] = ContextVar("progress_state", default=None)


@contextmanager
def observe_progress(callback: Callable[[float], None]) -> Iterator[None]:
    """Call `callback` with the fraction done, from 0 to 1, as tracked loops advance."""
    token = _state.set(_ProgressState(callback))
    try:
        yield
    finally:
        _state.reset(token)


@contextmanager
def track_range(start: float, stop: float) -> Iterator[None]:
    """Map the enclosed work to the range from `start` to `stop` (0 to 1) of the current step."""
    state = _state.get()
    if state is None:
        yield
        return
    outer_start, outer_width = state.start, state.width
    state.start, state.width = outer_start + start * outer_width, (stop - start) * outer_width
    try:
        report_progress(0)
        yield
    finally:
        state.start, state.width = outer_start, outer_width


def track_remainder() -> AbstractContextManager[None]:
    """Map the enclosed work to the unfinished range of the current step."""
    state = _state.get()
    return track_range((state.done - state.start) / state.width if state and state.width else 0, 1)


def get_current_range() -> tuple[float, float]:
    """The fractions of the whole work at which the current step starts and stops."""
    state = _state.get()
    return (state.start, state.start + state.width) if state else (0.0, 1.0)


def report_progress(fraction: float) -> None:
    """Report that `fraction` (0 to 1) of the current step is done."""
    if state := _state.get():
        state.done = state.start + fraction * state.width
        state.callback(state.done)


def track_items[Item](items: Sequence[Item]) -> Iterator[Item]:
    """Yield the items, each an equal part of the current step. Tracked loops may nest."""
    for position, item in enumerate(items):
        with track_range(position / len(items), (position + 1) / len(items)):
            yield item


def track_blocks(count: int, size: int) -> Iterator[slice]:
    """`iter_slices`, with progress reported for each slice."""
    return track_items(list(iter_slices(count, size)))
