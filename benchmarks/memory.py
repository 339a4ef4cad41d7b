"""The page's memory under repeated changes of k."""

import os
import subprocess

from benchmarks.browser_harness import launch_chromium, serve_directory
from benchmarks.page import TIMING_SCRIPT, wait_until_idle
from benchmarks.timing import print_header, print_row

STEP_SIZE, STEP_COUNT = 500, 8
# The allocator returns freed pages to the system after a delay.
RELEASE_DELAY_MS = 10_000
CHANGE_K_SCRIPT = """async (count) => {
  for (let n = 0; n < count; n++) {
    setK(1 + (n % 30));
    await waitUntilIdle();
  }
}"""


def measure_memory_megabytes(browser, page):
    """Return the resident size of the renderer, worker included, after the page's garbage collection."""
    page.request_gc()
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    ids = ",".join(str(process["id"]) for process in processes if process["type"] == "renderer")
    return max(map(int, subprocess.check_output(["ps", "-o", "rss=", "-p", ids]).split())) / 1000


def main():
    print_header("Changes of k, on the dating sample", "Resident memory")
    with (
        launch_chromium("--js-flags=--expose-gc") as browser,
        serve_directory(os.environ["KNNCORE_SITE"]) as url,
    ):
        page = browser.new_page(locale="en-US", service_workers="block")
        page.goto(f"{url}#sample=dating")
        page.evaluate(TIMING_SCRIPT)
        wait_until_idle(page)
        for step in range(1, STEP_COUNT + 1):
            page.evaluate(CHANGE_K_SCRIPT, STEP_SIZE)
            print_row(f"{step * STEP_SIZE:,}", f"{measure_memory_megabytes(browser, page):.0f} MB")
        page.workers[0].evaluate("gc()")
        page.wait_for_timeout(RELEASE_DELAY_MS)
        print_row(
            "After the worker's garbage collection", f"{measure_memory_megabytes(browser, page):.0f} MB"
        )
