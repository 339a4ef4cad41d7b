"""Find a Chrome or Chromium for the tests. When run as a module, install one if none is found."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import BrowserType, sync_playwright

EXECUTABLE_CANDIDATES = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
]
HEADLESS_SHELL = "chromium-headless-shell"
"""Debian's build of the same engine without a user interface. The tests prefer it, as it is faster."""
DOWNLOAD_COMMAND = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]


def find_chromium(chromium: BrowserType) -> str | None:
    return next(filter(None, map(shutil.which, [*EXECUTABLE_CANDIDATES, chromium.executable_path])), None)


def main() -> None:
    with sync_playwright() as playwright:
        if find_chromium(playwright.chromium) or subprocess.run(DOWNLOAD_COMMAND).returncode == 0:
            return
        is_debian = Path("/etc/debian_version").exists()
        if is_debian and os.geteuid() == 0:
            subprocess.run(["apt-get", "update", "-qq"])
            install_command = [
                "apt-get",
                "install",
                "-qq",
                "--no-install-recommends",
                "chromium",
                HEADLESS_SHELL,
            ]
            subprocess.run(install_command, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})
        if not find_chromium(playwright.chromium):
            command = "sudo apt-get install chromium" if is_debian else " ".join(DOWNLOAD_COMMAND)
            sys.exit(f"The tests need Chrome or Chromium. Run this, then test again:\n  {command}")


if __name__ == "__main__":
    main()
