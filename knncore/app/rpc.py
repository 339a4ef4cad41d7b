"""The worker's entry point: a JSON request goes to a handler, and JSON and buffers come back."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from knncore.app.interruption import RequestInterrupted
from knncore.app.pool import PoolExecutor, run_part
from knncore.app.session import Session, StoredFile
from knncore.errors import InputError
from knncore.messages import message
from knncore.parallel import use_executor
from knncore.progress import observe_progress

_REPORT_INTERVAL_SECONDS = 0.05
_MEASURE_SECONDS = 2.5
_LONG_WORK_SECONDS = 5.0

ProgressCallback = Callable[[float, float | None], bool]
"""Takes the fraction done and, for long work, its estimated total seconds. Returns True to cancel."""

Reply = tuple[str, list[bytes]]


class ProgressMonitor:
    """Forwards progress, with the duration that its rate implies, and stops work that is cancelled."""

    def __init__(self, on_progress: ProgressCallback) -> None:
        self._on_progress = on_progress
        self._last_report_time = time.monotonic()
        self._first_sample: tuple[float, float] | None = None
        self._estimate: float | None = None

    def __call__(self, fraction: float) -> None:
        now = time.monotonic()
        if now - self._last_report_time < _REPORT_INTERVAL_SECONDS:
            return
        self._last_report_time = now
        self._estimate = self._estimate_long_duration(now, fraction) or self._estimate
        if self._on_progress(fraction, self._estimate):
            raise RequestInterrupted({"cancelled": True})

    def _estimate_long_duration(self, now: float, fraction: float) -> float | None:
        """The total seconds at the rate so far, or None unless more than _LONG_WORK_SECONDS remain."""
        if fraction <= 0:
            return None
        # The rate is measured from the first report, so that setup doesn't inflate the estimate.
        # A fraction no higher than the first means that the work so far was setup too.
        if self._first_sample is None or fraction <= self._first_sample[1]:
            self._first_sample = now, fraction
        start_time, start_fraction = self._first_sample
        if now - start_time <= _MEASURE_SECONDS:
            return None
        seconds = (now - start_time) / (fraction - start_fraction)
        return seconds if seconds * (1 - fraction) > _LONG_WORK_SECONDS else None


def find_handler(operation: str) -> Callable[..., Any]:
    """Modules are imported on first use, which keeps start-up short."""
    module, _, name = operation.partition(".")
    handler: Callable[..., Any] = getattr(import_module(f"knncore.app.handlers.{module}"), name)
    return handler


def create_request_handler() -> Callable[[str, bytes | None, ProgressCallback], Reply]:
    """`handle_request` bound to a new session."""
    return partial(handle_request, Session())


def handle_request(
    session: Session, request: str, payload: bytes | None, on_progress: ProgressCallback
) -> Reply:
    """Run `{"operation", "arguments", "ask_first", "pool"}`, or `{"part"}` of the job in `payload`.

    With `pool`, a `PoolStatus`, the payload holds the pool's outputs. Otherwise it is the handler's argument.
    The reply has one of `result`, `error`, `cancelled`, `estimate` (in seconds), `job` and `blocked`.
    """

    def decode_file(value: dict[str, Any]) -> object:
        return session.get_file(**value) if value.keys() == {"id", "name"} else value

    try:
        decoded = json.loads(request, object_hook=decode_file)
        with observe_progress(ProgressMonitor(on_progress)):
            if "part" in decoded:
                return _encode_reply({"result": run_part(payload or b"", **decoded["part"])})
            return _encode_reply(_run_operation(session, decoded, payload))
    except RequestInterrupted as interruption:
        return _encode_reply(interruption.reply)
    except InputError as error:
        return _encode_reply({"error": error.message})
    except MemoryError:
        return _encode_reply({"error": message("study.out_of_memory")})
    except ModuleNotFoundError:
        raise  # The page fetches the missing library and repeats the request.
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        return _encode_reply({"error": message("study.fault")})


def _run_operation(session: Session, request: dict[str, Any], payload: bytes | None) -> dict[str, object]:
    arguments, pool_status, outputs = request["arguments"], request.get("pool"), b""
    if payload is not None and pool_status:
        outputs = payload
    elif payload is not None:
        arguments = {**arguments, "payload": payload}
    executor = PoolExecutor(pool_status, outputs, request.get("ask_first", False))
    with use_executor(executor):
        reply = {"result": find_handler(request["operation"])(session, **arguments)}
    return {**reply, "prestart_count": executor.prestart_count} if executor.prestart_count else reply


def _encode_reply(reply: dict[str, object]) -> Reply:
    buffers: list[bytes] = []

    def encode_value(value: object) -> object:
        if isinstance(value, StoredFile):
            return {"id": value.id, "name": value.name}
        if isinstance(value, np.generic):
            return value.item()
        array = np.frombuffer(value, dtype=np.uint8) if isinstance(value, bytes) else np.asarray(value)
        buffers.append(value if isinstance(value, bytes) else array.tobytes())
        return {"$buffer": len(buffers) - 1, "$type": f"{array.dtype.kind}{array.dtype.itemsize}"}

    return json.dumps(reply, default=encode_value, allow_nan=False), buffers
