"""A static file server for the tests."""

import threading
from contextlib import contextmanager

from knncore.cli.server import create_server


@contextmanager
def serve_directory(directory):
    """Serve `directory` under a sub-path, as GitHub Pages does, and yield its URL."""
    with create_server(directory.parent, 0) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{directory.name}/"
        finally:
            server.shutdown()
