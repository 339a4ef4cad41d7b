"""The page's input latency."""

import os
import statistics
from pathlib import Path

import numpy as np

from benchmarks import workloads
from benchmarks.browser_harness import launch_chromium, serve_directory
from benchmarks.timing import format_duration, print_header, print_row
from tests.helpers.digit_strokes import DEVELOPMENT_DIGITS, create_drawings
from tests.helpers.pad_actions import draw_with_finger, drop_paths

TIMING_SCRIPT = """() => {
  window.waitUntil = (done) => new Promise((resolve) => {
    if (done()) return resolve();
    const observer = new MutationObserver(() => { if (done()) { observer.disconnect(); resolve(); } });
    observer.observe(document, { subtree: true, attributes: true, childList: true, characterData: true });
  });
  const text = (id) => document.querySelector(`[data-testid=${id}]`).textContent;
  const isRendered = () => !document.querySelector(".headlines [aria-busy=true]");
  window.waitUntilIdle = async () => {
    await new Promise(requestAnimationFrame);
    if (document.documentElement.dataset.state !== "ready") {
      await waitUntil(() => document.documentElement.dataset.state === "ready");
    }
  };
  window.setK = (k) => {
    const box = document.querySelector(".k-control [type=number]");
    box.value = k;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  window.timeK = async (k) => {
    await new Promise((resolve) => setTimeout(resolve, 200));
    const start = performance.now();
    setK(k);
    await waitUntil(() => text("prediction").includes(`of ${k}`) && isRendered());
    const renderedAt = performance.now();
    await waitUntilIdle();
    return [(renderedAt - start) / 1000, (performance.now() - start) / 1000];
  };
  window.timeThreshold = async (percent) => {
    await new Promise((resolve) => setTimeout(resolve, 200));
    const slider = document.querySelector(".threshold-control [type=range]");
    const [start, before] = [performance.now(), text("confusion")];
    slider.value = percent;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await waitUntil(() => text("confusion") !== before);
    const renderedAt = performance.now();
    await waitUntilIdle();
    return [(renderedAt - start) / 1000, (performance.now() - start) / 1000];
  };
  window.timeNextMove = () => {
    window.moveTime = new Promise((resolve) => addEventListener("pointermove", async () => {
      const [start, before] = [performance.now(), text("neighbors")];
      await waitUntil(() => text("neighbors") !== before);
      resolve((performance.now() - start) / 1000);
    }, { once: true, capture: true }));
  };
  window.timeNextStroke = () => {
    window.strokeTime = new Promise((resolve) => addEventListener("pointerup", async () => {
      const start = performance.now();
      await waitUntil(() => document.querySelector(".headlines [aria-busy=true]"));
      await waitUntil(isRendered);
      const renderedAt = performance.now();
      await waitUntilIdle();
      resolve([(renderedAt - start) / 1000, (performance.now() - start) / 1000]);
    }, { once: true, capture: true }));
  };
  window.timeNextDrop = (expected) => {
    window.dropTime = new Promise((resolve) => addEventListener("drop", async () => {
      const start = performance.now();
      await waitUntil(() => text("error-rate").includes(expected));
      resolve((performance.now() - start) / 1000);
    }, { once: true, capture: true }));
  };
}"""


def wait_until_idle(page):
    page.wait_for_selector("html[data-state=ready]", state="attached", timeout=120_000)
    page.wait_for_timeout(500)
    page.evaluate("waitUntilIdle()")


def measure_drag_seconds(page):
    """Return the median time from a pointer move to the rendering of the new neighbors."""
    box = page.locator(".plot-handle").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    times = []
    for step in range(2, 42):
        page.evaluate("timeNextMove()")
        page.mouse.move(x + 4 * step, y + 2 * step)
        times.append(page.evaluate("moveTime"))
    page.mouse.up()
    wait_until_idle(page)
    return statistics.median(times)


def print_timings(name, page):
    drag = measure_drag_seconds(page)
    by_k = np.array([page.evaluate("(k) => timeK(k)", k) for k in range(6, 15)])
    print_row(name, *map(format_duration, (drag, *np.median(by_k, axis=0), by_k[:, 1].max())))


def print_threshold_timings(page):
    """The median times from a move of the slider to the confusion matrix, and to the whole Test view."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100_000, 3))
    labels = np.where(X[:, 0] + rng.normal(size=len(X)) > 2, "yes", "no")
    rows = "".join(f"{a:.4f},{b:.4f},{c:.4f},{label}\n" for (a, b, c), label in zip(X, labels, strict=True))
    file = {"name": "rare.csv", "mimeType": "text/csv", "buffer": f"a,b,c,label\n{rows}".encode()}
    page.get_by_test_id("file").set_input_files(file)
    wait_until_idle(page)
    page.locator("nav [data-view=test]").click()
    wait_until_idle(page)
    times = [page.evaluate("(percent) => timeThreshold(percent)", percent) for percent in (10, 30, 50, 70)]
    print_header("A new threshold", "The confusion matrix", "The whole view")
    print_row("100,000 × 3, five folds", *map(format_duration, np.median(times, axis=0)))


def print_stroke_timings(name, page, drop_seconds=None):
    """The median times from the end of a stroke to the prediction, and to all thumbnails and the map."""
    times = []
    for _, strokes in create_drawings(DEVELOPMENT_DIGITS)[::3]:
        page.locator(".drawing-pad").press("Delete")
        for stroke in strokes:
            page.evaluate("waitUntilIdle()")
            page.evaluate("timeNextStroke()")
            draw_with_finger(page, [stroke])
            times.append(page.evaluate("strokeTime"))
    opening = format_duration(drop_seconds) if drop_seconds else ""
    print_row(name, *map(format_duration, np.median(times, axis=0)), opening)


def print_image_timings(browser, url):
    """The book's digits are included if KNNCORE_REAL_DATA names their directory."""
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    page = browser.new_page(**phone, locale="en-US", service_workers="block")
    page.goto(f"{url}#sample=digits")
    page.evaluate(TIMING_SCRIPT)
    wait_until_idle(page)
    print_header(
        "Images, by touch at 360 px", "A stroke answered", "Thumbnails and map too", "From drop to error rate"
    )
    print_stroke_timings("the digits sample", page)
    if directory := os.environ.get("KNNCORE_REAL_DATA"):
        page.evaluate("timeNextDrop('of 946')")
        drop_paths(page, Path(directory, "book_digits.zip"))
        drop_seconds = page.evaluate("dropTime")
        wait_until_idle(page)
        print_stroke_timings("the book's zip, 2,880 × 1,024", page, drop_seconds)
    page.close()


def main():
    workload = workloads.generate_gaussian(100_000, 1, 3)
    rows = "".join(
        f"{a:.4f},{b:.4f},{c:.4f},{'ABC'[label]}\n"
        for (a, b, c), label in zip(workload.X, workload.y, strict=True)
    )
    with launch_chromium() as browser, serve_directory(os.environ["KNNCORE_SITE"]) as url:
        page = browser.new_page(
            viewport={"width": 1440, "height": 900}, locale="en-US", service_workers="block"
        )
        page.goto(f"{url}#sample=dating")
        page.evaluate(TIMING_SCRIPT)
        wait_until_idle(page)
        print_header("Data", "A drag answered", "A new k: both headlines", "The regions too", "The slowest k")
        print_timings("the dating sample", page)
        file = {"name": "large.csv", "mimeType": "text/csv", "buffer": f"a,b,c,label\n{rows}".encode()}
        page.get_by_test_id("file").set_input_files(file)
        wait_until_idle(page)
        print_timings("100,000 × 3, five folds", page)
        print_threshold_timings(page)
        page.close()
        print_image_timings(browser, url)
