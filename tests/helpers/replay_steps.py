"""The steps of the scenarios in tests/pyodide."""

from typing import NamedTuple


class Step(NamedTuple):
    operation: str
    arguments: dict
    payload: bytes | None
    error_code: str | None
    """The code of the expected error, or None if the step must return a result."""


def expect_result(operation, arguments, payload=None):
    return Step(operation, arguments, payload, None)


def expect_error(error_code, operation, arguments, payload=None):
    return Step(operation, arguments, payload, error_code)
