"""Runs the `knncore` command in-process. A `command` is its arguments, separated by spaces."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout

from knncore.cli.main import main


def _run_main(command, expected_status):
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        status = main(command.split())
    assert status == expected_status, f"{command!r} exited with {status}: {stderr.getvalue()}"
    return stdout.getvalue(), stderr.getvalue()


def run_cli(command):
    """Return the standard output of a command that must succeed."""
    return _run_main(command, expected_status=0)[0]


def run_cli_json(command):
    """Return the parsed `--json` output of a command that must succeed."""
    return json.loads(run_cli(f"{command} --json"))


def run_cli_error(command):
    """Return the standard error of a command that must exit with status 2 and no standard output."""
    stdout, stderr = _run_main(command, expected_status=2)
    assert stdout == ""
    return stderr
