"""Serve a built site, by default to this computer only. Needs nothing but the standard library."""

import os
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

DEFAULT_PORT = 8000
LOOPBACK = "127.0.0.1"


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path: str | os.PathLike[str]) -> str:
        # Windows' registry may call scripts plain text, and a browser refuses such a service worker.
        return "text/javascript" if Path(path).suffix == ".js" else super().guess_type(path)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # So that a browser notices a rebuilt site.
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # A tab closed during a download.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Suppress request logs, so that the URL stays visible."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    allow_reuse_address = os.name != "nt"  # Windows would share a port that is in use.


def create_server(directory: Path, port: int | None = None, host: str = LOOPBACK) -> ThreadingHTTPServer:
    """A server for `directory`, not yet running. With no port: DEFAULT_PORT, or else any free one."""
    handler = partial(_Handler, directory=str(directory))
    if port is None:
        with suppress(OSError):
            return _Server((host, DEFAULT_PORT), handler)
    return _Server((host, port or 0), handler)


def serve_site(
    directory: Path, port: int | None = None, open_browser: bool = True, host: str = LOOPBACK
) -> None:
    """Print the URL and serve until interrupted. Raises OSError if `port` is unavailable."""
    with create_server(directory, port, host) as server, suppress(KeyboardInterrupt):
        url = f"http://{host}:{server.server_port}/"
        print(f"kNN Lab: {url}", flush=True)
        if open_browser:
            webbrowser.open(url)
        server.serve_forever()
