"""Screen reader announcements, keyboard use, color themes and phone layouts."""

import csv
import io
import random

import pytest
from playwright.sync_api import expect

from tests.helpers.page_actions import (
    click_button,
    fill_case,
    get_error_rate,
    get_prediction,
    open_file,
    select_option,
    set_k,
    show_view,
    wait_until_idle,
)
from tests.helpers.page_assertions import assert_accessible, assert_no_overflow
from tests.helpers.plot_actions import data_to_viewport
from tests.helpers.site_actions import open_url

VIEWS = ["explore", "explain", "test", "data", "predict", "tune"]
DIALOGS = ["Lessons", "Share", "Show the Python", "About"]
PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1440, "height": 900}
RECORD_ANNOUNCEMENTS = """status => {
    window.announcements = [];
    new MutationObserver(() => announcements.push(status.textContent))
        .observe(status, { subtree: true, childList: true, characterData: true });
}"""


def generate_wide_csv():
    """26 classes and 64 columns, all with long names, some of which have no line-break opportunity."""
    rng = random.Random(0)
    names = [
        f"Mean_concentration_of_dissolved_organic_compound_{n}"
        if n % 2
        else f"How satisfied were you with the service at counter {n}"
        for n in range(64)
    ]
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow([*names, "Species_as_determined_by_the_laboratory_afterwards"])
    for row in range(130):
        label = f"{chr(ord('A') + row % 26)}_Pseudopseudohypoparathyroidism of the long-winded kind"
        table.writerow([*(round(rng.gauss(row % 26, 9), 2) for _ in names), label])
    return text.getvalue()


def iterate_screens(page):
    """Open each view, each dialog and a lesson step in turn, and yield the selector to check."""
    for view in VIEWS:
        show_view(page, view)
        yield "html"
    for name in DIALOGS:
        click_button(page, name)
        expect(page.get_by_role("dialog")).to_be_visible()
        yield "dialog[open]"
        page.keyboard.press("Escape")
    click_button(page, "Lessons")
    page.get_by_role("button", name="How kNN decides").click()
    expect(page.locator(".lesson")).to_be_visible()
    wait_until_idle(page)
    yield "html"


def tab_to(page, target, key="Tab"):
    for _ in range(60):
        page.keyboard.press(key)
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"{key} never reaches {target}")


def get_live_region(page, title):
    return page.locator(".headlines").get_by_role("status").filter(has_text=title)


@pytest.mark.parametrize(("theme", "viewport"), [("light", DESKTOP), ("dark", PHONE)])
def test_axe_finds_no_violation_in_any_view_or_dialog(open_page, theme, viewport):
    page = open_page("sample=movies&k=6", color_scheme=theme, viewport=viewport)
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    for selector in iterate_screens(page):
        assert_accessible(page, selector)


def test_no_horizontal_overflow_on_phone(open_page):
    page = open_page("sample=dating", viewport=PHONE)
    for view in VIEWS:
        show_view(page, view)
        assert_no_overflow(page)
    open_file(page, "A_survey_with_a_very_long_name_final_version_2.csv", generate_wide_csv())
    expect(get_error_rate(page)).to_contain_text("of 130 wrong")
    for selector in iterate_screens(page):
        assert_no_overflow(page)
        assert page.locator(selector).evaluate("box => box.scrollWidth <= box.clientWidth")


def test_keyboard_only_workflow(open_page, tmp_path):
    fruit = tmp_path / "fruit.csv"
    fruit.write_text("grams,fruit\n5.5,cherry\n6.5,cherry\n8.5,cherry\n900,melon\n950,melon\n990,melon\n")
    page = open_page("sample=movies", viewport=DESKTOP)
    with page.expect_file_chooser() as chooser:
        tab_to(page, page.get_by_test_id("file"))
        page.keyboard.press("Space")
    chooser.value.set_files(fruit)
    expect(page.get_by_test_id("target-question").locator("li button").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(
        page.get_by_role("heading", name="Row 1, tested against the others (actual: cherry)")
    ).to_be_visible()
    wait_until_idle(page)

    tab_to(page, page.get_by_role("spinbutton", name="k", exact=True))
    page.keyboard.type("3")
    tab_to(page, page.locator(".case-form input"))
    page.keyboard.type("7")
    expect(get_prediction(page)).to_have_text("cherry 3 votes of 3")
    page.keyboard.type("00")
    expect(get_prediction(page)).to_have_text("melon 3 votes of 3")
    expect(get_error_rate(page)).to_contain_text("0 of 6 wrong")

    tab_to(page, page.locator("nav [data-view=explain]"))
    page.keyboard.press("Enter")
    expect(page.locator(".why-heading")).to_contain_text("melon")
    wait_until_idle(page)
    tab_to(page, page.locator(".why-steps button").last)
    page.keyboard.press("Enter")
    expect(page.locator(".why-verdict")).to_contain_text("melon")

    about = page.get_by_role("button", name="About", exact=True)
    tab_to(page, about)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(about).to_be_focused()


def test_live_regions_announce_results_and_debounce_drags(new_page, site_url):
    # The fake clock would outlast the test in a shared context.
    page = open_url(new_page, site_url, viewport=DESKTOP)
    live_region = get_live_region(page, "Prediction")
    expect(live_region).to_have_text("Prediction: Romance 3 votes of 3")
    expect(get_live_region(page, "Error rate")).to_contain_text("0 of 6 wrong")
    set_k(page, 5)
    expect(get_live_region(page, "Error rate")).to_contain_text("6 of 6 wrong")
    fill_case(page, "", "")
    expect(live_region).to_have_text(f"Prediction: {get_prediction(page).locator('.refusal').inner_text()}")

    # With distance weights each move changes the headline. A paused clock controls the debounce timer.
    fill_case(page, 18, 90)
    select_option(page, "Votes", "distance")
    expect(live_region).to_contain_text("%")
    live_region.evaluate(RECORD_ANNOUNCEMENTS)
    page.clock.install(time=0)
    page.mouse.move(*data_to_viewport(page, 18, 90))
    page.mouse.down()
    page.clock.pause_at(3600)
    rendered_texts = {get_prediction(page).text_content()}
    for step in range(1, 7):
        before = get_prediction(page).text_content()
        page.mouse.move(*data_to_viewport(page, 18 + 12 * step, 90 - 12 * step))
        while get_prediction(page).text_content() == before and page.evaluate("Date.now()") < 3_610_000:
            page.clock.run_for(2)
        rendered_texts.add(get_prediction(page).text_content())
        page.clock.run_for(100)
    page.mouse.up()
    page.clock.resume()
    expect(live_region).to_contain_text("Action")
    assert len(rendered_texts) == 7
    assert len(page.evaluate("announcements")) == 1


def test_layout_adapts_to_orientation_and_hidden_controls(open_page):
    page = open_page("sample=dating", viewport=PHONE)
    select_option(page, "Votes", "distance")
    name = get_prediction(page).get_by_text("small doses")
    for width in (1440, 980, 660, 360):
        page.set_viewport_size({**PHONE, "width": width})
        assert name.evaluate("name => name.scrollWidth <= name.clientWidth"), width
    page.evaluate("scrollTo(0, 0)")
    click_button(page, "Edit case")
    expect(page.locator(".case-form input").first).to_be_focused()
    expect(page.locator(".case-form")).to_be_in_viewport(ratio=1)
    expect(get_prediction(page)).to_be_in_viewport(ratio=1)

    page.set_viewport_size({"width": 740, "height": 360})
    assert page.locator(".headlines").bounding_box()["height"] < 360 / 8

    page.set_viewport_size(DESKTOP)
    page.evaluate("location.hash = 'sample=movies&hide=k,case,settings'")
    expect(get_prediction(page)).to_contain_text("Romance")
    for selector in (".headlines", ".stage"):
        assert page.locator(selector).bounding_box()["width"] > 0.95 * DESKTOP["width"]
