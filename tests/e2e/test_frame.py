"""The target, the two headline cards, the split editor and the threshold."""

import os
import random
import shutil
import subprocess
import sys

from playwright.sync_api import expect

from tests.helpers.page_actions import (
    click_button,
    get_error_rate,
    get_prediction,
    open_file,
    select_option,
    set_k,
    show_view,
    wait_until_idle,
)
from tests.helpers.page_assertions import assert_accessible, assert_no_overflow
from tests.helpers.sessions import format_csv
from tools.paths import ROOT

# The second column is 2.5 times the first.
LINE_CSV = format_csv("width,area", [(n * 7 % 40 + 0.5, 2.5 * (n * 7 % 40 + 0.5)) for n in range(40)])


def generate_visits():
    """40 patients with 3 near-identical visits each. The first 8 are ill, whatever their measurements."""
    rng, rows = random.Random(0), []
    for patient in range(40):
        pulse, weight = rng.uniform(50, 90), rng.uniform(50, 90)
        for year in (2003, 2004, 2005):
            measurements = [round(value + rng.uniform(0, 0.1), 3) for value in (pulse, weight)]
            rows.append((f"P{patient}", year, *measurements, "ill" if patient < 8 else "well"))
    return format_csv("patient_id,year,pulse,weight,diagnosis", rows)


def test_target_question_regression_and_cuts(open_page, tmp_path):
    page = open_page(viewport={"width": 360, "height": 740})
    open_file(page, "line.csv", LINE_CSV, accept_target=False)
    question = page.get_by_test_id("target-question")
    expect(question.locator("li").first).to_contain_text("area Enternumbers from 1.25 to 98.75")
    assert_accessible(page, "body")
    page.keyboard.press("Enter")
    wait_until_idle(page)
    expect(question).to_have_count(0)
    expect(page.get_by_test_id("task")).to_have_text(
        "Predicts “area” (a number) from 1 feature, using 40 rows."
    )

    # Row 1 has the smallest width, so its neighbors are the next two, and not itself.
    set_k(page, 2)
    expect(get_prediction(page)).to_have_text("5 ± 1.25 among 2 neighbours")
    expect(page.locator("#prediction-title")).to_contain_text("tested against the others (actual: 1.25)")
    page.get_by_label("width", exact=True).fill("0.6")
    expect(get_prediction(page).locator("strong")).to_have_text("2.5")
    expect(page.locator("#prediction-title")).to_contain_text("area (predicted)")
    # Leave-one-out is exact but for the two ends, which are off by 3.75.
    select_option(page, "Test on", "loo")
    expected_rmse = (2 * 3.75**2 / 40) ** 0.5
    expect(get_error_rate(page).locator("strong")).to_have_text(f"{expected_rmse:.3g}")
    click_button(page, "Details")
    expect(page.locator(".baseline-verdict")).to_be_visible()
    assert_no_overflow(page)

    click_button(page, "Show the Python")
    with page.expect_download() as download:
        click_button(page, "Download with the data")
    shutil.unpack_archive(download.value.path(), tmp_path, "zip")
    output = subprocess.check_output(
        [sys.executable, "knn_lab.py"], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, text=True
    )
    assert output == f"Prediction: 2.5\nTypical error (RMSE): {expected_rmse:.6g}\n"
    page.keyboard.press("Escape")

    select_option(page, "Task", "median")
    expect(page.get_by_test_id("task")).to_contain_text("(2 classes)")
    expect(page.get_by_text("Look for one class")).to_be_hidden()
    show_view(page, "test")
    page.get_by_text("Precision and F1 of each class").click()
    page.get_by_role("button", name="Look for one class").click()
    expect(page.get_by_test_id("ranking-upshot")).to_contain_text("The top 10% holds 20%")
    select_option(page, "Task", "cuts")
    page.get_by_label("Cut at", exact=True).fill("60, 20")
    click_button(page, "Apply")
    expect(page.get_by_test_id("task")).to_contain_text("(3 classes)")
    select_option(page, "Task", "regression")
    expect(get_prediction(page).locator("strong")).to_have_text("2.5")


def test_related_rows_threshold_and_custom_splits(open_page):
    page = open_page()
    expect(page.get_by_label("Threshold")).to_have_count(0)
    open_file(page, "visits.csv", generate_visits())
    set_k(page, 1)
    expect(page.get_by_test_id("split-note")).to_contain_text("“patient_id” are tested together (40 groups)")
    grouped = get_error_rate(page).inner_text()

    click_button(page, "Shuffle instead")
    assert get_error_rate(page).inner_text() != grouped
    expect(page.locator(".error-card .warnings")).to_contain_text("on both sides of the test")
    assert_accessible(page, "body")
    click_button(page, "Keep them together")
    assert get_error_rate(page).inner_text() == grouped

    expect(page.get_by_role("combobox", name="Looking for")).to_have_value("ill")
    page.get_by_role("slider", name="Threshold").fill("0")
    expect(get_error_rate(page)).to_contain_text("96 of 120")
    select_option(page, "Looking for", "")
    expect(page.get_by_role("slider", name="Threshold")).to_have_count(0)
    assert get_error_rate(page).inner_text() == grouped

    click_button(page, "Customise")
    select_option(page, "Method", "last")
    select_option(page, "Unit", "rows")
    page.get_by_label("Test size").fill("33")
    assert_accessible(page, "dialog")
    click_button(page, "Apply")
    expect(get_error_rate(page)).to_contain_text("of 33 ")
    click_button(page, "Customise")
    select_option(page, "Method", "where")
    select_option(page, "Column", "year")
    page.get_by_label("Value", exact=True).fill("2005")
    click_button(page, "Apply")
    expect(get_error_rate(page)).to_contain_text("0 of 40 ")
    expect(page.get_by_test_id("task")).to_contain_text("2 features")
    expect(page.locator(".error-card .warnings")).to_contain_text("40 of the 40 test rows share")
    assert "2005" not in page.url
