"""Firefox and WebKitGTK, which Playwright can't drive. Each yields `send("goto" or "evaluate", text)`."""

import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from tools.environment import find_program, install_node_packages
from tools.paths import ROOT

DRIVER_DIRECTORY = ROOT / "tests" / "browsers"


def _parse_reply(reply):
    value = json.loads(reply)["value"]
    assert not (isinstance(value, dict) and "error" in value), value
    return value


@contextmanager
def launch_firefox():
    path = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("Firefox is not installed")
    install_node_packages(DRIVER_DIRECTORY)
    command = [find_program("node"), DRIVER_DIRECTORY / "firefox.mjs", path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as driver:

        def send(action, text):
            print(json.dumps([action, text]), file=driver.stdin, flush=True)
            return _parse_reply(driver.stdout.readline())

        yield send


@contextmanager
def launch_webkit():
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("WebKitWebDriver and xvfb-run are not installed")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]

    def post(path, body):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=180)
        connection.request("POST", path, json.dumps(body))
        return _parse_reply(connection.getresponse().read())

    def open_session():
        for _ in range(300):
            try:
                return post("/session", {"capabilities": {"alwaysMatch": {"timeouts": {"script": 150_000}}}})
            except ConnectionRefusedError:
                time.sleep(0.2)
        pytest.fail("WebKitWebDriver didn't start")

    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, start_new_session=True) as driver:
        try:
            session = f"/session/{open_session()['sessionId']}"

            def send(action, text):
                if action == "goto":
                    return post(f"{session}/url", {"url": text})
                return post(f"{session}/execute/sync", {"script": f"return {text}", "args": []})

            yield send
        finally:
            os.killpg(driver.pid, signal.SIGTERM)
