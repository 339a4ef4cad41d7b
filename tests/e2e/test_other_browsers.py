"""Both editions in Firefox and WebKitGTK, where those are installed."""

import base64
import json

import pytest

from tests.helpers import browser_drivers
from tests.helpers.hosting import serve_directory
from tests.helpers.site_actions import DATING_FILE_NAME, FRUIT_CSV
from tools import page, runtime
from tools.assets import Asset
from tools.bundle import bundle_script
from tools.paths import ROOT

WAIT_FOR_TEXT = """async (id, expected) => {
  const text = () => document.querySelector(`[data-testid=${id}]`)?.textContent ?? "";
  for (let attempt = 0; attempt < 900; attempt++) {
    if (text().includes(expected) && document.documentElement.dataset.state === "ready") return true;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  return document.body.innerText;
}"""

OPEN_FILE = """(name, content) => {
  const input = document.querySelector("[data-testid=file]"), transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))], name));
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}"""

CANCEL_CALL = """async () => {
  const engine = await window.runtime.startWorkerClient(() => {}), control = new AbortController();
  // As the page does when Python doesn't respond to cancellation.
  control.signal.onabort = () => setTimeout(() => engine.stop(), 5000);
  return engine.call("spin", { signal: control.signal, onProgress: () => control.abort() }).then(
    async ({ reply }) => [reply, (await engine.call("step")).reply],
    (error) => error.message,
  );
}"""


class Tab:
    def __init__(self, send):
        self.send = send

    def open_url(self, url):
        self.send("goto", "about:blank")
        self.send("goto", url)

    def call(self, function, *arguments):
        return self.send("evaluate", f"({function})(...{json.dumps(arguments)})")

    def expect_text(self, test_id, expected_text):
        assert self.call(WAIT_FOR_TEXT, test_id, expected_text) is True

    def expect_errors(self, name, content, expected_text):
        self.call(OPEN_FILE, name, base64.b64encode(content).decode())
        self.expect_text("error-rate", expected_text)

    def expect_classification_results(self, workbook):
        self.expect_text("prediction", "Romance")
        self.expect_errors("fruit.csv", FRUIT_CSV.encode(), "1 of 21")
        self.expect_errors("fruit.xlsx", workbook, "0 of 20")


@pytest.fixture(scope="module", params=[browser_drivers.launch_firefox, browser_drivers.launch_webkit])
def tab(request):
    with request.param() as send:
        yield Tab(send)


def test_site_works_offline(tab, site_directory, workbook):
    with serve_directory(site_directory) as url:
        tab.open_url(f"{url}#lang=en")
        tab.expect_text("offline", "Ready to work offline")
    tab.open_url(f"{url}#lang=en")
    tab.expect_classification_results(workbook)


def test_one_file_edition(tab, site_directory, workbook):
    tab.open_url(f"{(site_directory / 'knn-lab.html').as_uri()}#lang=en")
    tab.expect_classification_results(workbook)


def test_dating_file_result(real_data, tab, site_url):
    tab.open_url(f"{site_url}#lang=en")
    tab.expect_text("prediction", "Romance")
    tab.expect_errors(DATING_FILE_NAME, (real_data / DATING_FILE_NAME).read_bytes(), "5 of 100")


def test_cancellation_interrupts_running_call(tab, tmp_path, start_server):
    built_runtime = runtime.build_runtime(ROOT / "tests" / "pyodide" / "stub")
    script = Asset(
        "engine",
        ".js",
        bundle_script("src/worker/client.ts", "--global-name=runtime", built_runtime.define_option)[".js"],
    )
    file = tmp_path / "engine.html"
    file.write_bytes(
        page.render_one_file(script, Asset("none", ".css", b""), list(built_runtime.startup.values()), "")
    )
    tab.open_url(start_server(tmp_path) + file.name)
    assert tab.call(CANCEL_CALL) == ["cancelled", "False"]
    tab.open_url(file.as_uri())
    # From a file, WebKit's workers can't see the page's blob URLs.
    in_webkit = tab.call("() => navigator.userAgent.includes('AppleWebKit')")
    assert tab.call(CANCEL_CALL) == ("Stopped" if in_webkit else ["cancelled", "False"])
