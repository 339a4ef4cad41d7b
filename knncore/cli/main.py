"""The command's entry point. It imports nothing until it can handle Ctrl-C."""

import sys

_EXIT_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    try:
        from knncore.cli.exit_status import run_with_exit_status

        return run_with_exit_status(arguments)
    except KeyboardInterrupt:
        # The message catalogue may not have loaded yet.
        print("knncore: Interrupted.", file=sys.stderr)
        return _EXIT_INTERRUPTED
