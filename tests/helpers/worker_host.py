"""Reuse of a started worker by successive tests, since starting Python takes longer than most of them.

A host page owns the worker, and opens each test's page as a new tab. That page's first `Worker` is a message
channel to the host's. Each page starts an empty session on the same interpreter.
"""

from tools import policy

HOST_PAGE_NAME = "worker-host.html"
HOST_PAGE = f"<!doctype html>{policy.get_site_policy()}"

_HOST_SCRIPT = """() => {
  let worker;
  window.connectWorker = (scriptUrl) => {
    const { port1, port2 } = new MessageChannel();
    worker ??= new Worker(scriptUrl);
    worker.onmessage = ({ data }) => port1.postMessage(data);
    port1.onmessage = ({ data }) => worker.postMessage(data);
    return port2;
  };
  window.terminateWorker = () => {
    worker?.terminate();
    worker = undefined;
  };
}"""

_CLIENT_SCRIPT = """if (window.opener?.connectWorker) {
  const NativeWorker = Worker;
  // Tests observe requests by wrapping this method, so the port's messages pass through it too.
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (...args) {
    return (this instanceof MessagePort ? MessagePort.prototype.postMessage : postMessage).apply(this, args);
  };
  window.Worker = function (scriptUrl) {
    window.Worker = NativeWorker;
    // A port in the host's realm would deliver typed arrays that fail `instanceof`.
    const hostPort = opener.connectWorker(scriptUrl);
    const port = structuredClone(hostPort, { transfer: [hostPort] });
    port.postMessage = (...args) => NativeWorker.prototype.postMessage.apply(port, args);
    port.terminate = opener.terminateWorker;
    return port;
  };
}"""


class WorkerHost:
    """Serves one open page at a time."""

    def __init__(self, context, site_url):
        self.context = context
        context.add_init_script(_CLIENT_SCRIPT)
        self._host_page = context.new_page()
        self._host_page.goto(site_url + HOST_PAGE_NAME)
        self._host_page.evaluate(_HOST_SCRIPT)

    def open_tab(self):
        """A blank page with empty storage."""
        with self._host_page.expect_popup() as popup:
            self._host_page.evaluate("() => { localStorage.clear(); open(); }")
        return popup.value

    def close_tabs(self):
        for page in self.context.pages:
            if page is not self._host_page:
                page.close()
