"""Turns a failure into a sentence and an exit status, even while numpy loads."""

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from knncore.errors import InputError
from knncore.messages import Language, message, render

_EXIT_FAILURE = 1
_EXIT_BAD_INPUT = 2


def run_with_exit_status(arguments: Sequence[str] | None) -> int:
    language: Language = "en"
    try:
        with _defer_interrupt():
            from knncore.cli.dispatch import create_parser, run_command
        try:
            options = create_parser().parse_args(arguments)
            language = options.lang
            run_command(options)
        finally:
            sys.stdout.flush()
        return 0
    except InputError as error:
        status, reason = _EXIT_BAD_INPUT, error.message
    except MemoryError:
        status, reason = _EXIT_FAILURE, message("cli.out_of_memory")
    except ImportError as error:
        # This is how a shared library fails to load under a memory limit.
        detail = str(error).strip().splitlines()[-1]
        status, reason = _EXIT_FAILURE, message("cli.cannot_load", reason=detail)
    except OSError as error:
        _discard_output()
        if isinstance(error, BrokenPipeError):  # The reader, such as `head`, has closed the pipe.
            return 0
        status, reason = _EXIT_FAILURE, message("cli.cannot_write", reason=error.strerror or str(error))
    with suppress(OSError):
        from knncore.utils.formatting import strip_controls

        print(f"knncore: {strip_controls(render(reason, language))}", file=sys.stderr)
    return status


@contextmanager
def _defer_interrupt() -> Iterator[None]:
    """Postpone KeyboardInterrupt, which an extension module's import would turn into another error."""
    received: list[int] = []
    previous = signal.signal(signal.SIGINT, lambda number, frame: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if received and previous is not signal.SIG_IGN:
        raise KeyboardInterrupt


def _discard_output() -> None:
    """Python flushes standard output again at exit, which would report the same error."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
