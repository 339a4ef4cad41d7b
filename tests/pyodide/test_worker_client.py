"""The worker client's contract, on the production runtime with a stub of knncore."""

from pathlib import Path

import pytest
from playwright.sync_api import Error

from tools.trim import LAZY_PACKAGES

GET_CALL_OUTCOME = """(request) => engine.call(request).then(({ reply }) => reply, (error) =>
  error instanceof runtime.WorkerTerminatedError ? "died" :
  error instanceof runtime.StartupError ? error.reason : "error")"""


@pytest.fixture(scope="module")
def harness(open_harness):
    harness = open_harness(Path(__file__).parent / "stub")
    harness.start()
    return harness


def test_binary_payload_round_trips(harness):
    assert harness.call("echo", b"\x00\xffab") == ("bytes", [b"\x00\xffab", b"ba\xff\x00", b""])
    assert harness.call("echo", b"") == ("bytes", [b"", b"", b""])
    assert harness.call("echo") == ("NoneType", [])


def test_payload_is_not_detached(harness):
    script = "async () => { const payload = new Uint8Array(3); await engine.call('echo', { payload });"
    assert harness.page.evaluate(script + "return payload.length }") == 3


def test_abort_cancels_only_the_running_call(harness):
    script = """async () => {
      const controller = new AbortController();
      const options = { signal: controller.signal, onProgress: () => controller.abort() };
      const first = await engine.call("spin", options);
      const reports = [];
      const second = await engine.call("step", { onProgress: (fraction) => reports.push(fraction) });
      return [first.reply, second.reply, reports];
    }"""
    assert harness.page.evaluate(script) == ["cancelled", "False", [0.25]]


def test_progress_includes_time_estimate(harness):
    script = """async () => {
      const reports = [];
      await engine.call("estimate", { onProgress: (...report) => reports.push(report) });
      return reports;
    }"""
    assert harness.page.evaluate(script) == [[0.1, None], [0.2, 12.5]]


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "gb18030", "big5", "cp950", "shift_jis", "euc_kr"]
)
def test_codecs_survive_trimming(harness, encoding):
    assert harness.call(f"decode {encoding}", "中文".encode(encoding))[0] == "中文"


@pytest.mark.parametrize("request_text", ["nonsense", "import unittest"])
def test_worker_is_usable_after_exception(harness, request_text):
    with pytest.raises(Error, match=request_text.split()[-1]):
        harness.call(request_text)
    assert harness.page.evaluate(GET_CALL_OUTCOME, "echo") == "NoneType"


@pytest.mark.parametrize("package", LAZY_PACKAGES)
def test_lazy_package_loads_independently_after_failed_download(harness, package):
    harness.start()
    harness.page.route(f"**/{package}-*", lambda route: route.fulfill(status=404), times=1)
    assert harness.page.evaluate(GET_CALL_OUTCOME, f"import {package}") == "missing_file"
    assert harness.call(f"import {package}")[0] == package


def test_trimmed_lazy_packages_work(harness):
    text = "电影名称,打斗镜头,接吻镜头,电影类型\n我们的故事,3,104,爱情片\n一个人的战争,101,10,动作片\n"
    assert harness.call("detect", text.encode("gb18030"))[0] == text
    _, [workbook] = harness.call("write")
    assert harness.call("read", workbook)[0] == "[['花', 1.5, datetime.date(2020, 2, 29)]]"


def test_deferred_modules_load_on_first_call(harness):
    harness.start()
    assert harness.call("use_deferred_modules")[0] == "2.0 [1. 3.] 29"


def test_fatal_error_terminates_worker_and_restart_fetches_nothing(harness):
    assert harness.page.evaluate(GET_CALL_OUTCOME, "abort") == "died"
    assert harness.page.evaluate(GET_CALL_OUTCOME, "echo") == "died"
    requests = []
    harness.page.on("request", lambda request: requests.append(request.url))
    harness.start()
    assert harness.page.evaluate(GET_CALL_OUTCOME, "echo") == "NoneType"
    assert [url for url in requests if not url.startswith("blob:")] == []


def test_stop_rejects_the_running_call(harness):
    script = """() => engine.call("spin", { onProgress: () => engine.stop() })
      .catch((error) => error instanceof runtime.WorkerTerminatedError)"""
    assert harness.page.evaluate(script) is True
    harness.start()
