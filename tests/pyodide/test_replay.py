"""Every operation returns the same reply on the trimmed production runtime as on CPython.

Each scenario_*.py defines STEPS, which run in order in a new interpreter. Each step states whether it
expects a result or an error code.
"""

import io
import json
import runpy
import zipfile
from pathlib import Path

import numpy as np
import pytest

from knncore.app.rpc import create_request_handler
from tools.page_types import OPERATIONS
from tools.paths import ROOT

SCENARIOS = sorted(Path(__file__).parent.glob("scenario_*.py"))


def load_steps(scenario):
    return runpy.run_path(str(scenario))["STEPS"]


def decode_reply(reply, buffers):
    def resolve_buffer(value):
        if "$buffer" not in value:
            return value
        data = buffers[value["$buffer"]]
        if value["$type"] == "u1" and data.startswith(b"PK\x03\x04"):
            # A workbook records when it was written.
            book = zipfile.ZipFile(io.BytesIO(data))
            return {name: book.read(name) for name in book.namelist() if name != "docProps/core.xml"}
        return np.frombuffer(data, value["$type"])

    return json.loads(reply, object_hook=resolve_buffer)


def get_error_code(reply):
    """Return None for a successful reply. Some operations report an error inside their result."""
    if "result" not in reply:
        return reply["error"]["code"]
    result = reply["result"]
    error = result.get("error") if isinstance(result, dict) else None
    return error and error["code"]


def assert_equal_replies(actual, expected, location):
    """Floats may differ by rounding, because the summation order differs without SIMD."""
    assert type(actual) is type(expected), location
    if isinstance(expected, dict):
        assert list(actual) == list(expected), location
        for key in expected:
            assert_equal_replies(actual[key], expected[key], f"{location}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), location
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            assert_equal_replies(*pair, f"{location}[{index}]")
    elif isinstance(expected, float | np.ndarray) and (dtype := np.asarray(expected).dtype).kind == "f":
        tolerance = max(1e-12, float(np.finfo(dtype).eps))
        np.testing.assert_allclose(
            actual, expected, rtol=tolerance, atol=1e-12, err_msg=location, strict=True
        )
    elif isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(actual, expected, err_msg=location, strict=True)
    else:
        assert actual == expected, location


@pytest.fixture(scope="module")
def harness(open_harness):
    return open_harness(ROOT)


def test_every_operation_is_in_a_scenario():
    covered = {step.operation for scenario in SCENARIOS for step in load_steps(scenario)}
    assert set(OPERATIONS) - covered == set()


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_pyodide_replies_match_cpython(harness, scenario):
    harness.start()
    handle_request = create_request_handler()
    for number, step in enumerate(load_steps(scenario), 1):
        request = json.dumps({"operation": step.operation, "arguments": step.arguments})
        location = f"step {number}, {step.operation}"
        expected = decode_reply(*handle_request(request, step.payload, lambda *_: False))
        actual = decode_reply(*harness.call(request, step.payload))
        for runtime, reply in [("CPython", expected), ("Pyodide", actual)]:
            assert get_error_code(reply) == step.error_code, f"{runtime}, {location}: {request}"
        assert_equal_replies(actual, expected, location)
