"""Request handling: cancellation, duration estimates, and the session state after an interruption."""

import itertools
import json
from types import SimpleNamespace

import pytest

from knncore import progress
from knncore.app import rpc

CSV = "x,y,label\n" + "".join(f"{n * 7 % 31}.5,{n * 5 % 17}.5,{'ab'[n % 3 > 0]}\n" for n in range(40))
CONFIG = {"source": {"file": {"id": "a", "name": "a.csv"}}, "settings": {"split": "cv:2"}}


def start_worker():
    """Return a `send_request` function for a new session that stores the file."""
    handle_request = rpc.create_request_handler()
    handle_request(
        '{"operation": "files.store_file", "arguments": {"id": "a"}}', CSV.encode(), lambda *_: False
    )

    def send_request(operation, on_progress=lambda *_: False):
        request = {"operation": operation, "arguments": {"config": CONFIG}}
        reply, buffers = handle_request(json.dumps(request), None, on_progress)
        return json.loads(reply), buffers

    return send_request


@pytest.fixture(autouse=True)
def fake_clock(monkeypatch):
    """A clock that advances 1 s per call, so that every step reports progress."""
    monkeypatch.setattr(rpc, "time", SimpleNamespace(monotonic=itertools.count().__next__))


@pytest.fixture
def send_request():
    return start_worker()


@pytest.mark.parametrize(
    "operation",
    ["headline.get_evaluation", "test.get_validation_curve", "test.compare_scaling", "tune.run_tuning"],
)
def test_cancellation_at_any_step_does_not_change_later_results(operation):
    steps = []
    expected = start_worker()(operation, lambda *report: steps.append(report))
    assert "result" in expected[0] and steps
    for cancel_step in range(0, len(steps), -(-len(steps) // 12)):
        send_request = start_worker()
        cancel_flags = iter([False] * cancel_step + [True])
        assert send_request(operation, lambda *_, cancel_flags=cancel_flags: next(cancel_flags))[0] == {
            "cancelled": True
        }
        assert send_request(operation) == expected


def get_last_estimate(send_request):
    estimates = []
    assert "result" in send_request("work", lambda _, seconds: estimates.append(seconds))[0]
    return estimates[-1]


def test_estimate_ignores_a_short_preceding_loop(send_request, monkeypatch):
    def run_two_loops(session, config):
        list(progress.track_items(range(2)))
        list(progress.track_items(range(1000)))

    monkeypatch.setattr(rpc, "find_handler", lambda _: run_two_loops)
    assert get_last_estimate(send_request) == pytest.approx(1000)


def test_estimate_ignores_progress_reported_during_setup(send_request, monkeypatch):
    def prepare_and_work(session, config):
        with progress.track_range(0.5, 0.5):
            list(progress.track_items(range(100)))
        with progress.track_range(0.5, 1):
            list(progress.track_items(range(500)))

    monkeypatch.setattr(rpc, "find_handler", lambda _: prepare_and_work)
    assert get_last_estimate(send_request) == pytest.approx(1000)


@pytest.mark.parametrize(("steps", "estimate"), [(4, None), (100, pytest.approx(100))])
def test_operation_completes_and_reports_an_estimate_if_long(steps, estimate, send_request, monkeypatch):
    monkeypatch.setattr(
        rpc, "find_handler", lambda _: lambda session, config: sum(progress.track_items(range(steps)))
    )
    estimates = []
    assert send_request("add", lambda _, seconds: estimates.append(seconds))[0] == {
        "result": sum(range(steps))
    }
    assert (estimates[0], estimates[-1]) == (None, estimate)
