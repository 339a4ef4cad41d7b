"""Decides where the page runs each job: in this worker, on the pool, or only after confirmation.

Handlers are synchronous, so a job for the pool unwinds its handler with a reply that holds the pickled job.
The page runs the parts, then repeats the request with their outputs. See docs/workers.md.
"""

import io
import pickle
from collections.abc import Hashable
from typing import Any, TypedDict

from knncore.app.interruption import RequestInterrupted
from knncore.parallel import Job, Part
from knncore.progress import get_current_range

_SECOND = 10**9
# The least work that repays the messages to running workers, starting them for later jobs, and waiting
# for them to start.
_MIN_POOL_COST = 0.1 * _SECOND
_MIN_PRESTART_COST = 0.5 * _SECOND
_MIN_COLD_START_COST = 2 * _SECOND
_MIN_PART_COST = 0.05 * _SECOND
# The least work that repays sending the input to each worker, and preparing it there.
_MIN_COST_PER_INPUT_BYTE = 30
# The most work that starts without confirmation. Serial work delays the page's other results.
_MAX_UNCONFIRMED_POOL_COST = 40 * _SECOND
_MAX_UNCONFIRMED_SERIAL_COST = 10 * _SECOND

_MAX_WORKERS = 8
_INTERPRETER_BYTES = 100 * 10**6
# The message, its copy in Python, the arrays, a fold's training rows and their index.
_INPUT_COPIES = 5
# The pool's output is held all at once, whereas this worker can consume it block by block.
_MAX_OUTPUT_BYTES = 200 * 10**6


class PoolStatus(TypedDict):
    cores: int
    memory_bytes: float
    """Of the device."""
    started: int
    """The number of running pool workers."""
    busy: bool
    """Another request has the pool."""


class PoolExecutor:
    """The `Executor` of one request. `status` is None if the request cannot use the pool."""

    def __init__(self, status: PoolStatus | None, outputs: bytes, requires_confirmation: bool) -> None:
        self._status, self._requires_confirmation = status, requires_confirmation
        self._items = _load_outputs(outputs)
        self.prestart_count = 0
        """The number of workers that would have shortened this request, had they been running."""

    def run_job[Item](self, job: Job[Item]) -> list[Item] | None:
        if (items := self._items.get(job.key)) is not None:
            return sorted(items, key=job.sort_key) if job.sort_key else items
        if not (part_count := self._choose_part_count(job)):
            self.confirm_serial_work(job.cost)
            return None
        if self._requires_confirmation and job.cost > _MAX_UNCONFIRMED_POOL_COST:
            raise RequestInterrupted({"estimate": job.cost / part_count / _SECOND})
        if self._status and self._status["busy"]:
            raise RequestInterrupted({"blocked": True})
        try:
            payload = pickle.dumps((job.key, job.run_part), pickle.HIGHEST_PROTOCOL)
        except MemoryError:
            return None
        raise RequestInterrupted(
            {"job": {"payload": payload, "part_count": part_count, "progress_range": get_current_range()}}
        )

    def confirm_serial_work(self, cost: float) -> None:
        if self._requires_confirmation and cost > _MAX_UNCONFIRMED_SERIAL_COST:
            raise RequestInterrupted({"estimate": cost / _SECOND})

    def _choose_part_count(self, job: Job[Any]) -> int:
        """The number of pool workers for `job`, or 0 to run it in this worker."""
        status, min_cost = self._status, max(_MIN_POOL_COST, _MIN_COST_PER_INPUT_BYTE * job.input_bytes)
        if status is None or job.cost < min_cost or job.output_bytes > _MAX_OUTPUT_BYTES:
            return 0
        worker_bytes = _INTERPRETER_BYTES + _INPUT_COPIES * job.input_bytes
        count = min(
            # With few cores, reserving one for the mostly idle page would cost too much throughput.
            status["cores"] - (status["cores"] > 4),
            int(status["memory_bytes"] / 2 // worker_bytes),
            int(job.cost // _MIN_PART_COST),
            job.max_parts or _MAX_WORKERS,
            _MAX_WORKERS,
        )
        if job.cost >= _MIN_COLD_START_COST:
            return count
        if count > 1 and job.cost >= _MIN_PRESTART_COST:
            self.prestart_count = max(self.prestart_count, count)
        count = min(count, status["started"])
        return count if count > 1 else 0


def run_part(payload: bytes, index: int, count: int) -> bytes:
    """Run one part of a pickled job on a pool worker. The page concatenates the parts' outputs in order."""
    key, function = pickle.loads(payload)
    return pickle.dumps((key, list(function(Part(index, count)))), pickle.HIGHEST_PROTOCOL)


def _load_outputs(outputs: bytes) -> dict[Hashable, list[Any]]:
    """The items of each job, by its key. `outputs` comes from `run_part`, never from a file or a link."""
    stream, items_by_key = io.BytesIO(outputs), dict[Hashable, list[Any]]()
    while stream.tell() < len(outputs):
        key, items = pickle.load(stream)
        items_by_key.setdefault(key, []).extend(items)
    return items_by_key
