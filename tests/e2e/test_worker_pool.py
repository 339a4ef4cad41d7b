"""Long jobs on the pool of workers."""

import numpy as np
import pytest
from playwright.sync_api import expect

from knncore import KNNClassifier
from knncore.evaluation import evaluate
from tests.helpers.page_actions import (
    TIMEOUT_MS,
    get_error_rate,
    get_prediction,
    open_file,
    show_view,
    wait_until_idle,
)
from tests.helpers.site_actions import open_url
from tests.helpers.spreadsheets import to_csv

# With a fractional p, five folds count as several seconds of work, although the low rank makes them fast.
ROW_COUNT, FEATURE_COUNT, POWER = 1600, 60, 2.5
TWO_CORES = "Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 })"
# Parts wait in the page until `releaseParts()`, so that a test can act while a job is unfinished.
HOLD_PARTS = """{
  const postMessage = Worker.prototype.postMessage;
  const held = [];
  let isHolding = true;
  window.sentPartCount = 0;
  window.getHeldCount = () => held.length;
  window.releaseParts = () => { isHolding = false; for (const send of held.splice(0)) send(); };
  Worker.prototype.postMessage = function (...args) {
    const send = () => postMessage.apply(this, args);
    const isPart = String(args[0].argumentList?.[0]?.value).startsWith('{"part"');
    if (isPart) sentPartCount++;
    if (isPart && isHolding) held.push(send);
    else send();
  };
}"""


@pytest.fixture(scope="module")
def table():
    """The CSV text, and the error count that CPython finds for it in one thread."""
    rng = np.random.default_rng(0)
    latent = rng.normal(size=(ROW_COUNT, 3))
    X = np.round(10 * latent @ rng.normal(size=(3, FEATURE_COUNT)), 1)
    y = np.where(latent[:, 0] + rng.normal(size=ROW_COUNT) > 0, "a", "b")
    rows = [[*row, label] for row, label in zip(X.tolist(), y.tolist(), strict=True)]
    error_count = round(evaluate(KNNClassifier(metric="minkowski", p=POWER), X, y).error_rate * ROW_COUNT)
    return to_csv([[*(f"x{n}" for n in range(FEATURE_COUNT)), "label"], *rows]), error_count


def open_table(page, content):
    page.evaluate(f"() => {{ {TWO_CORES}; {HOLD_PARTS} }}")
    show_view(page, "data")
    open_file(page, "table.csv", content)
    return page


def start_job(page):
    page.get_by_role("combobox", name="Distance", exact=True).select_option("minkowski")
    page.get_by_role("spinbutton", name="Power p").fill(str(POWER))


def start_held_job(page):
    start_job(page)
    while not page.evaluate("new Promise((resolve) => setTimeout(() => resolve(getHeldCount() > 1), 100))"):
        assert page.evaluate("performance.now()") < 3 * TIMEOUT_MS, "The job did not reach the pool"


def expect_error_count(page, error_count):
    wait_until_idle(page)
    expect(get_error_rate(page)).to_contain_text(f"{error_count} of {ROW_COUNT} wrong")


@pytest.mark.parametrize("edition", ["site", "one file"])
def test_pool_starts_without_a_network(new_page, site_url, site_directory, table, edition):
    url = site_url if edition == "site" else (site_directory / "knn-lab.html").as_uri()
    page = open_table(open_url(new_page, url), table[0])
    assert len(page.workers) == 1
    page.evaluate("releaseParts()")
    page.context.set_offline(True)
    start_job(page)
    expect_error_count(page, table[1])
    assert len(page.workers) == 3


def test_prediction_and_cancellation_during_a_job(open_page, table):
    page = open_table(open_page(), table[0])
    start_held_job(page)
    page.get_by_role("spinbutton", name="k", exact=True).fill("1")
    expect(get_prediction(page)).to_contain_text("1 vote of 1")
    page.get_by_role("spinbutton", name="k", exact=True).fill("5")
    expect(get_prediction(page)).to_contain_text("of 5")

    get_error_rate(page).get_by_role("button", name="Cancel").click()
    expect(get_error_rate(page)).to_contain_text("Cancelled.")
    page.evaluate("releaseParts()")
    get_error_rate(page).get_by_role("button", name="Run").click()
    expect_error_count(page, table[1])


def test_crashed_pool_worker_is_replaced(open_page, table):
    page = open_table(open_page(), table[0])
    start_held_job(page)
    # The interactive worker belongs to the host page, so these are the pool's.
    crashed_worker, other_worker = page.workers
    [interactive_worker] = page.opener().workers
    with page.expect_worker():
        crashed_worker.evaluate("setTimeout(() => { throw new Error('The worker died') })")
    page.evaluate("releaseParts()")
    expect_error_count(page, table[1])
    assert other_worker in page.workers and crashed_worker not in page.workers
    assert page.opener().workers == [interactive_worker] and len(page.workers) == 2


def test_job_runs_on_the_interactive_worker_if_the_pool_cannot_start(open_page, table):
    page = open_table(open_page(), table[0])
    page.evaluate("() => { window.Worker = class { constructor() { throw new Error('No more workers') } } }")
    start_job(page)
    expect_error_count(page, table[1])
    assert page.workers == []


def test_requests_that_wait_for_the_pool_finish(open_page, table):
    page = open_table(open_page(), table[0])
    start_held_job(page)
    page.locator("nav [data-view=test]").click()
    page.evaluate("releaseParts()")
    expect_error_count(page, table[1])
    show_view(page, "test")
    expect(page.locator("[aria-busy=true], .skeleton, .refusal, .waiting")).to_have_count(0)


def test_batch_prediction_runs_on_the_pool(open_page, table):
    page = open_table(open_page(), table[0])
    page.evaluate("releaseParts()")
    page.get_by_role("spinbutton", name="k", exact=True).fill("1")
    start_job(page)
    show_view(page, "predict")
    page.evaluate("sentPartCount = 0")
    open_file(page, "new.csv", table[0], "second-file")
    # Each row is its own nearest neighbor.
    expect(page.locator(".stage")).to_contain_text(f"labels, 0 of {ROW_COUNT} are wrong")
    assert page.evaluate("sentPartCount") == 2
