"""Confirmation and cancellation of long operations, worker crashes and stale replies."""

import numpy as np
from playwright.sync_api import expect

from tests.helpers.page_actions import (
    fill_case,
    get_error_rate,
    get_prediction,
    open_file,
    set_k,
    show_view,
    wait_until_idle,
)
from tests.helpers.site_actions import open_url
from tests.helpers.spreadsheets import to_csv


def test_long_operation_requires_confirmation_and_can_be_cancelled(open_page):
    # Noise in many columns with a fractional p forces a brute-force search.
    values = np.random.default_rng(0).integers(0, 99, (14_000, 60)).tolist()
    rows = [[*row, "a b "[index % 4]] for index, row in enumerate(values)]
    page = open_page()
    open_file(page, "noise.csv", to_csv([[*(f"x{n}" for n in range(60)), "label"], *rows]))
    page.get_by_role("combobox", name="Distance", exact=True).select_option("minkowski")
    page.get_by_role("spinbutton", name="Power p").fill("4.5")
    show_view(page, "predict")
    stage = page.locator(".stage")
    expect(get_error_rate(page)).to_contain_text("This will take about")
    expect(stage).to_contain_text("This will take about")

    stage.get_by_role("button", name="Run").click()
    expect(stage.get_by_role("progressbar")).to_be_visible()
    stage.get_by_role("button", name="Cancel").click()
    expect(stage).to_contain_text("Cancelled.")
    wait_until_idle(page)
    show_view(page, "data")
    expect(page.get_by_test_id("cells").locator("td").first).to_have_text(str(values[0][0]))


def test_crashed_worker_restarts_with_data_and_settings(new_page, site_url):
    page = open_url(new_page, site_url)
    rows = [[n * n, "ab"[n // 5]] for n in range(10)]
    open_file(page, "train.csv", to_csv([["x", "label"], *rows]))
    set_k(page, 3)
    show_view(page, "predict")
    open_file(page, "new.csv", "x\n2\n70\n", "second-file")

    [worker] = page.workers
    with page.expect_worker():
        worker.evaluate("setTimeout(() => { throw new Error('The worker died') })")
        page.locator(".case-form input").fill("80")
    expect(get_prediction(page)).to_have_text("b 3 votes of 3")
    page.get_by_role("combobox", name="Predicted class").select_option("1")
    expect(page.get_by_test_id("matching")).to_have_text("1 of 2 rows matches.")
    assert worker not in page.workers


def test_stale_reply_is_discarded(open_page):
    page = open_page()
    show_view(page, "data")
    fill_case(page, 18, 60)
    before = get_prediction(page).inner_text()
    assert "Action" not in before
    page.locator(".case-form input").first.evaluate(
        """async (box) => {
          for (const text of ["500", "18"]) {
            box.value = text;
            box.dispatchEvent(new Event("input", { bubbles: true }));
            // Microtasks let the request be sent, but no reply can be delivered.
            for (let tick = 0; tick < 20; tick++) await null;
          }
        }"""
    )
    wait_until_idle(page)
    assert get_prediction(page).inner_text() == before
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
