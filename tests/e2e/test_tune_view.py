"""The Tune view: tuning, applying the result, and editing feature weights."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.helpers.page_actions import (
    TIMEOUT_MS,
    click_button,
    get_error_rate,
    open_file,
    read_table_rows,
    select_option,
    show_view,
    wait_until_idle,
)


def get_weight_input(page, column):
    return page.get_by_role("spinbutton", name=f"Weight of {column}", exact=True)


def generate_csv(row_count, column_count):
    """Only the last column is informative, and one class is rare."""
    X = np.random.default_rng(0).integers(0, 100, (row_count, column_count))
    lines = [f"{','.join(map(str, row))},{'rare' if row[-1] < 10 else 'usual'}" for row in X]
    return "\n".join([",".join([*(f"column {n + 1}" for n in range(column_count)), "label"]), *lines])


def test_nested_estimate_survives_reload_and_is_flagged_after_edit(open_page):
    page = open_page("sample=dating", viewport={"width": 360, "height": 740})
    show_view(page, "tune")
    score = page.get_by_test_id("tuned-score")
    expect(score).to_have_count(0)
    click_button(page, "Find the best settings")
    expect(page.get_by_test_id("default-score")).to_contain_text(
        re.search(r"\d+ of 100 wrong", get_error_rate(page).inner_text())[0]
    )
    click_button(page, "Compare by cross-validation")
    expect(score).to_contain_text("of 1000 wrong")
    error_text = re.search(r"\d+ of 1000 wrong", score.inner_text())[0]

    click_button(page, "Apply the tuned settings")
    expect(page).to_have_url(re.compile("origin=tuned"))
    for reloaded in (False, True):
        if reloaded:
            page.reload()
            wait_until_idle(page)
            # A slow machine asks for confirmation before it repeats the search.
            for button in get_error_rate(page).get_by_role("button", name="Run").all():
                button.click()
        expect(get_error_rate(page)).to_contain_text(error_text, timeout=TIMEOUT_MS)
        expect(get_error_rate(page).get_by_text("tuned, fair test")).to_be_visible()
        expect(get_weight_input(page, "Litres of ice cream a week")).to_have_value("0")
        expect(page.get_by_test_id("weights-in-force")).to_contain_text("2 of 3 columns")

    get_weight_input(page, "Litres of ice cream a week").fill("0.5")
    expect(get_error_rate(page).get_by_text("chosen on these rows")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_tuning_keeps_hidden_settings(open_page):
    page = open_page("sample=dating&k=2&scale=none&view=tune&hide=settings")
    expect(page.locator(".weights input")).to_have_count(0)
    click_button(page, "Find the best settings")
    weights = [float(text) for text in page.locator(".weight-value").all_inner_texts()]
    assert weights == sorted(weights, reverse=True) and (weights[0], weights[-1]) == (1, 0)
    expect(page.get_by_role("button", name="Compare by cross-validation")).to_have_count(0)
    button = page.get_by_role("button", name="Apply only k")
    tuned_k = button.inner_text().split()[-1]
    button.click()
    expect(page).to_have_url(re.compile(rf"[#&]k={tuned_k}&scale=none&origin=edited&"))
    expect(get_error_rate(page).get_by_text("chosen on these rows")).to_be_visible()


def test_leak_withholds_the_badge_and_balanced_goal_sets_the_threshold(open_page):
    page = open_page()
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 2)).round(2)
    is_rare = X[:, 0] + rng.normal(size=200) > 1.6
    rows = [
        f"{a},{b},{'paid' if rare else 'none'},{'rare' if rare else 'usual'}"
        for (a, b), rare in zip(X, is_rare, strict=True)
    ]
    open_file(page, "leak.csv", "\n".join(["a,b,refund,label", *rows]))
    show_view(page, "tune")
    select_option(page, "Aim for", "balanced")
    click_button(page, "Find the best settings")
    result = page.locator(".tune-result")
    expect(result.locator(".warnings")).to_contain_text("refund")
    expect(result.get_by_text("fair test")).to_have_count(0)
    result.get_by_role("button", name="Leave it out").click()
    wait_until_idle(page)
    click_button(page, "Find the best settings")
    expect(result.get_by_text("fair test")).to_be_visible()
    balanced_error = float(
        page.get_by_test_id("tuned-score").locator("strong").inner_text().removesuffix("%")
    )
    click_button(page, "Apply the tuned settings")
    expect(page).to_have_url(re.compile("threshold=0"))
    show_view(page, "test")
    recalls = [float(row[-1].removesuffix("%")) for row in read_table_rows(page.get_by_test_id("confusion"))]
    assert 100 - np.mean(recalls) == pytest.approx(balanced_error, abs=0.11)
    expect(page.get_by_test_id("ranking-chart")).to_be_visible()


def test_manual_weights_and_tuning_cancellation(open_page):
    page = open_page("sample=movies")
    show_view(page, "tune")
    weight_inputs = page.locator(".weights [type=number]")
    for weight_input in weight_inputs.all():
        weight_input.fill("0")
    expect(page.locator(".settings-form [data-code='study.no_weight']")).to_be_visible()
    click_button(page, "Details")
    expect(page.locator("nav [aria-current]")).to_have_text("Test")
    click_button(page, "See the weights")
    expect(page.get_by_role("heading", name="Column weights")).to_be_focused()
    page.locator(".weights [type=range]").first.click()
    expect(weight_inputs.first).to_have_value(re.compile(r"^0\.[45]"))
    click_button(page, "Reset weights")
    expect(page.get_by_role("heading", name="Column weights")).to_be_focused()
    expect(page.get_by_test_id("weights-in-force")).to_have_count(0)
    expect(get_error_rate(page)).not_to_contain_text("chosen")

    open_file(page, "wide.csv", generate_csv(400, 785))
    expect(page.locator("[data-code='tuning.rare_class_auc']")).to_contain_text("“rare” is rare")
    expect(weight_inputs).to_have_count(12)
    page.get_by_role("searchbox", name="Find a column").fill("785")
    expect(weight_inputs).to_have_count(1)
    get_weight_input(page, "column 785").fill("100")
    expect(get_error_rate(page)).to_contain_text(re.compile(r"\s\d of 400 wrong"), timeout=TIMEOUT_MS)

    page.get_by_role("button", name="Find the best settings").click()
    page.locator(".banner.task").get_by_role("button", name="Cancel").click()
    wait_until_idle(page)
    expect(page.get_by_test_id("tuned-score")).to_have_count(0)
    expect(page.get_by_role("button", name="Find the best settings")).to_be_enabled()
    expect(get_weight_input(page, "column 785")).to_have_value("100")
