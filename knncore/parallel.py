"""Jobs that can be divided into parts, which an executor may run in parallel.

Without an executor, as in the library and the command line, a job runs in this thread as one part.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Protocol

from knncore.utils.arrays import IntArray


@dataclass(frozen=True)
class Part:
    """One of `count` consecutive, nearly equal shares of a job. The default is the whole job."""

    index: int = 0
    count: int = 1

    def get_slice(self, length: int) -> slice:
        return slice(length * self.index // self.count, length * (self.index + 1) // self.count)

    def select_rows(self, row_sets: Sequence[IntArray]) -> list[tuple[int, IntArray]]:
        """This part's share of the concatenated `row_sets`, as non-empty (set index, rows) pairs."""
        share, offset, selected = self.get_slice(sum(map(len, row_sets))), 0, []
        for index, rows in enumerate(row_sets):
            if len(own_rows := rows[max(share.start - offset, 0) : max(share.stop - offset, 0)]):
                selected.append((index, own_rows))
            offset += len(rows)
        return selected


@dataclass(frozen=True)
class Job[Item]:
    run_part: Callable[[Part], Iterable[Item]]
    """Picklable. The parts' items, in order, must describe the same result for every `Part.count`."""
    key: Hashable
    """Distinguishes the job from the others of one request."""
    cost: float
    """The counted work, in units of about a nanosecond in the browser."""
    input_bytes: int
    output_bytes: int = 0
    max_parts: int | None = None
    sort_key: Callable[[Item], Any] | None = None
    """For a job with several stages: a stable sort by this key restores the order of a single part."""


class Executor(Protocol):
    def run_job[Item](self, job: Job[Item]) -> list[Item] | None:
        """The items of all parts, or None to run the job in this thread."""

    def confirm_serial_work(self, cost: float) -> None:
        """Raise if work of `cost` in this thread requires a confirmation that the user has not given."""


_executor: ContextVar[Executor | None] = ContextVar("executor", default=None)


@contextmanager
def use_executor(executor: Executor) -> Iterator[None]:
    token = _executor.set(executor)
    try:
        yield
    finally:
        _executor.reset(token)


def run_job[Item](job: Job[Item]) -> Iterable[Item]:
    """An executor may unwind the caller and repeat the request, so cache only complete values."""
    executor = _executor.get()
    items = executor.run_job(job) if executor else None
    return job.run_part(Part()) if items is None else items


def confirm_serial_work(cost: float) -> None:
    """Declare work that cannot be divided, before starting it. `cost` is in the units of `Job.cost`."""
    if executor := _executor.get():
        executor.confirm_serial_work(cost)
