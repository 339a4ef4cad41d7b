"""Time from navigation to the first prediction, in a new browser profile, compared with stock Pyodide."""

import gzip
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.browser_harness import launch_chromium, serve_directory
from benchmarks.timing import format_duration, format_ratio, measure_interleaved, print_header, print_row
from tools.bytecode import download_wheels
from tools.paths import PYODIDE

STOCK_PAGE = """<!doctype html><p data-testid="prediction"></p><script type="module">
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
await pyodide.loadPackage("./%s");
document.querySelector("p").textContent = pyodide.runPython(`
import numpy as np
gaps = np.array([[3, 104], [101, 10]]) - [18, 90]
["Romance", "Action"][(gaps**2).sum(axis=1).argmin()]`);
</script>"""

OBSERVER_SCRIPT = """window.firstPrediction = new Promise((resolve) => {
  new MutationObserver(() => {
    if (!document.querySelector("[data-testid=prediction]")?.textContent.includes("Romance")) return;
    resolve([performance.now() / 1000, performance.getEntriesByType("resource").map((entry) => entry.name)]);
  }).observe(document, { childList: true, subtree: true, characterData: true });
})"""


def measure_cold_start(browser, url):
    with browser.new_context(locale="en-US") as context:
        page = context.new_page()
        page.add_init_script(OBSERVER_SCRIPT)
        page.goto(url)
        return page.evaluate("firstPrediction")


def compute_gzipped_size(directory, site_url, urls):
    names = {"index.html", *(url.removeprefix(site_url) for url in urls if url.startswith(site_url))}
    return sum(
        len(gzip.compress(path.read_bytes())) for name in names if (path := Path(directory, name)).is_file()
    )


def main():
    site_directory = os.environ["KNNCORE_SITE"]
    with tempfile.TemporaryDirectory() as stock_directory, launch_chromium() as browser:
        numpy = next(path for path in download_wheels() if path.name.startswith("numpy"))
        shutil.copytree(PYODIDE, stock_directory, dirs_exist_ok=True)
        shutil.copy(numpy, stock_directory)
        Path(stock_directory, "index.html").write_text(STOCK_PAGE % numpy.name)
        with serve_directory(site_directory) as site_url, serve_directory(stock_directory) as stock_url:
            sites = {site_directory: site_url, stock_directory: stock_url}
            seconds, urls = measure_interleaved(
                {directory: partial(measure_cold_start, browser, sites[directory]) for directory in sites},
                rounds=7,
            )
            sizes = {
                directory: compute_gzipped_size(directory, sites[directory], urls[directory])
                for directory in sites
            }
    print_header("To the first prediction", "kNN Lab", "Stock Pyodide", "Ratio")
    print_row(
        "cold start",
        *map(format_duration, seconds.values()),
        format_ratio(seconds[stock_directory], seconds[site_directory]),
    )
    print_row(
        "bytes, gzipped",
        *(f"{size / 1e6:.2f} MB" for size in sizes.values()),
        format_ratio(sizes[stock_directory], sizes[site_directory]),
    )
