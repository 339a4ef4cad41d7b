"""A browser page that loads the production runtime and the JavaScript peer libraries."""

import json
import shutil
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from knncore.cli.server import create_server
from tools import runtime, site
from tools.assets import Asset
from tools.browser import find_chromium
from tools.bundle import bundle_script
from tools.paths import ROOT

BENCHMARK_DIRECTORY = Path(__file__).parent

START_SCRIPT = "async () => { engine = await runtime.startWorkerClient(() => {}); await peers.prepare(); }"

STORE_FILE_SCRIPT = """async (id) => {
  window.stored = await (await fetch(id, { cache: "no-store" })).arrayBuffer();
  const request = JSON.stringify({ operation: "files.store_file", arguments: { id } });
  await engine.call(request, { payload: new Uint8Array(stored) });
}"""

TIMED_CALL_SCRIPT = """async (request) => {
  const start = performance.now();
  const { reply } = await engine.call(request, {});
  return [(performance.now() - start) / 1000, reply];
}"""


@contextmanager
def launch_chromium(*arguments):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(playwright.chromium), args=arguments)


@contextmanager
def serve_directory(directory):
    with create_server(Path(directory), 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class BrowserHarness:
    def __init__(self, page, directory):
        self._page, self._directory = page, directory

    def reload_page(self):
        """Start over with one new worker."""
        self._page.reload()
        self._page.evaluate(START_SCRIPT)

    def evaluate(self, script, argument=None):
        return self._page.evaluate(script, argument)

    def write_file(self, name, content):
        """Serve `content` next to the page."""
        (self._directory / name).write_bytes(content)

    def store_file(self, name, content):
        self.write_file(name, content)
        self._page.evaluate(STORE_FILE_SCRIPT, name)

    def call_operation(self, operation, **arguments):
        """Return (seconds, result) of an operation."""
        seconds, reply = self._page.evaluate(
            TIMED_CALL_SCRIPT, json.dumps({"operation": operation, "arguments": arguments})
        )
        return seconds, json.loads(reply)["result"]

    def load_workload(self, workload):
        self._n_features = workload.X.shape[1]
        self._page.evaluate("(width) => { window.work = { width }; }", self._n_features)
        for name in "XyQ":
            self.store_file(name, getattr(workload, name).astype("<f8").tobytes())
            self._page.evaluate("(name) => { work[name] = new Float64Array(stored); }", name)

    def run_python(self, function_name, n_queries=None, **settings):
        """Return (seconds, output) of a function in timed_functions.py."""
        return self.call_operation(
            "timed_functions.time_function",
            function_name=function_name,
            n_features=self._n_features,
            n_queries=n_queries,
            settings=settings,
        )[1]

    def run_javascript(self, peer, n_queries):
        """Return (seconds to fit, seconds to predict, labels) of a function in peers.js."""
        call = "([peer, n]) => peers[peer]({ ...work, Q: work.Q.subarray(0, n * work.width) })"
        return self._page.evaluate(call, [peer, n_queries])


@contextmanager
def open_harness():
    with tempfile.TemporaryDirectory() as name, launch_chromium() as browser:
        root, directory = Path(name), Path(name, "site")
        shutil.copytree(ROOT / "knncore", root / "knncore")
        shutil.copy(BENCHMARK_DIRECTORY / "timed_functions.py", root / "knncore" / "app" / "handlers")
        built_runtime = runtime.build_runtime(root)
        client = bundle_script("src/worker/client.ts", "--global-name=runtime", built_runtime.define_option)
        node_externals = [
            f"--external:{module}" for module in ("fs", "path", "os", "worker_threads", "perf_hooks")
        ]
        scripts = [Asset("client", ".js", client[".js"])]
        for script in ("peers", "jobs"):
            options = f"--global-name={script}", built_runtime.define_option, *node_externals
            bundle = bundle_script(str(BENCHMARK_DIRECTORY / f"{script}.js"), *options)
            scripts.append(Asset(script, ".js", bundle[".js"]))
        html = "<!doctype html><meta charset=utf-8>" + "".join(
            f'<script src="{s.path}"></script>' for s in scripts
        )
        kernels = (BENCHMARK_DIRECTORY / "node_modules/@tensorflow/tfjs-backend-wasm/dist").glob("*.wasm")
        files = {"index.html": html.encode(), **{path.name: path.read_bytes() for path in kernels}}
        site.write_site(directory, files, [*scripts, *built_runtime.assets])
        with serve_directory(directory) as url:
            page = browser.new_page()
            page.goto(url)
            page.evaluate(START_SCRIPT)
            yield BrowserHarness(page, directory)
