import base64

import pytest

from tools import policy, runtime, site
from tools.assets import Asset
from tools.bundle import bundle_script

CALL_SCRIPT = """async ([request, payloadUrl]) => {
  const payload = payloadUrl ? await (await fetch(payloadUrl, { cache: "no-store" })).bytes() : undefined;
  const { reply, buffers } = await engine.call(request, { payload });
  return [reply, buffers.map((buffer) => new Uint8Array(buffer).toBase64())];
}"""


class Harness:
    """A page that loads only the worker client, under the site's content security policy."""

    def __init__(self, page, directory):
        self.page = page
        self._payload_path = directory / "payload"

    def start(self):
        # While the previous worker lives, the browser reuses its compiled WebAssembly.
        self.page.evaluate("""async () => {
          const previous = window.engine;
          window.engine = await runtime.startWorkerClient(() => {});
          previous?.stop();
        }""")

    def call(self, request, payload=None):
        # Fetching a large payload is much faster than passing it through Playwright's protocol.
        payload_url = None
        if payload is not None:
            self._payload_path.write_bytes(payload)
            payload_url = self._payload_path.name
        reply, buffers = self.page.evaluate(CALL_SCRIPT, [request, payload_url])
        return reply, [base64.b64decode(buffer) for buffer in buffers]


@pytest.fixture(scope="module")
def open_harness(browser, start_server, tmp_path_factory):
    """open_harness(root) runs the knncore package in `root`, packed just as the site's build packs it."""
    with browser.new_context() as context:

        def create_harness(root):
            built_runtime = runtime.build_runtime(root)
            script = bundle_script(
                "src/worker/client.ts", "--global-name=runtime", built_runtime.define_option
            )[".js"]
            loader = Asset("engine", ".js", script)
            directory = tmp_path_factory.mktemp("host") / "harness"
            page = f'<!doctype html>{policy.get_site_policy()}<script src="{loader.path}"></script>'
            site.write_site(directory, {"index.html": page.encode()}, [loader, *built_runtime.assets])
            tab = context.new_page()
            tab.on("console", lambda message: print(message.text))  # Shown when a test fails.
            tab.goto(start_server(directory))
            return Harness(tab, directory)

        yield create_harness
