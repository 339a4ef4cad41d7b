"""The lessons, and the generated Python script."""

import re
import subprocess
import sys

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
from tests.helpers.page_assertions import assert_accessible
from tools.paths import ROOT

FRUIT_CSV = 'weight,"skin\'s ""feel""",fruit\n' + "".join(
    f"{100 + n * 37 % 90},{['smooth', 'rough', 'waxy'][n % 3]},{'apple' if n % 3 and n % 7 else '橙子'}\n"
    for n in range(30)
)


def get_lesson_panel(page):
    return page.locator(".lesson")


def read_lesson_text(page):
    return get_lesson_panel(page).locator(".lesson-words").inner_text()


def start_lesson(page, name):
    click_button(page, "Lessons")
    page.get_by_role("button", name=name).click()
    wait_until_idle(page)


def read_error_rate(page):
    return get_error_rate(page).locator("strong").first.inner_text()


def get_lesson_view(page):
    return page.locator(".stage > .lesson + *")


def test_lesson_text_matches_displayed_results(open_page):
    page = open_page(viewport={"width": 360, "height": 740})

    def advance_step(name="Next"):
        click_button(page, name)
        box = get_lesson_panel(page).bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] < 740 * 0.45, read_lesson_text(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        expect(get_lesson_panel(page)).not_to_contain_text("Reset this step")
        return read_lesson_text(page)

    start_lesson(page, "How kNN decides")
    assert "6 movies" in read_lesson_text(page) and "18 fights and 90 kisses" in read_lesson_text(page)
    assert "√(16² + 10²) = 18.87" in advance_step()
    expect(get_lesson_view(page)).to_contain_text("18.87")
    assert "20.52 away. The next, at 115.28" in advance_step()
    expect(get_lesson_view(page)).to_contain_text("115.28")
    assert "Romance gets 3 votes of 3" in advance_step()
    assert "3 to 2" in advance_step()
    expect(get_prediction(page)).to_contain_text("3 votes of 5")
    assert "3 to 3" in advance_step()
    expect(get_prediction(page)).to_have_text(re.compile("Romance.*3 votes of 6.*tie"))
    assert "good and bad at" in advance_step()

    assert "84,592" in advance_step("Next lesson")
    unscaled_text = advance_step()
    before, unscaled_error = get_prediction(page).locator("strong").inner_text(), read_error_rate(page)
    assert f"say “{before}”" in unscaled_text
    advance_step()
    for scaled in re.findall(r"is (0\.\d+)", advance_step()):
        expect(get_lesson_view(page)).to_contain_text(scaled)
    scaled_text = advance_step()
    after = get_prediction(page).locator("strong").inner_text()
    assert after != before and f"from “{before}” to “{after}”" in scaled_text
    assert f"{unscaled_error} of the time without scaling, and {read_error_rate(page)} with" in advance_step()
    expect(get_lesson_view(page).get_by_text(unscaled_error).first).to_be_in_viewport()
    assert "good and bad at" in advance_step()

    assert "150 irises" in advance_step("Next lesson")
    overfitted = read_error_rate(page)
    assert f"it gets {overfitted} wrong" in advance_step()
    assert (
        f"from {overfitted} at k = 1 to" in advance_step()
        and f"to {read_error_rate(page)}." in read_lesson_text(page)
    )
    underfit = advance_step()
    assert f"The error is {read_error_rate(page)}," in underfit
    assert "such as 15" in advance_step() and f"({read_error_rate(page)})" in read_lesson_text(page)
    assert f"against {read_error_rate(page)} at k = 15" in underfit
    assert "good and bad at" in advance_step()
    assert_accessible(page, ".lesson")

    assert "1000 customers" in advance_step("Next lesson")
    assert f"The error is only {read_error_rate(page)}," in advance_step()
    advance_step()
    gain, auc = re.search(r"hold (\d+%).*AUC, ([\d.]+),", advance_step()).groups()
    expect(get_lesson_view(page)).to_contain_text(re.compile(f"holds {gain}.*AUC {auc}"))
    threshold_text = advance_step()
    assert f"rises to {read_error_rate(page)}," in threshold_text
    expect(get_prediction(page).locator("strong")).to_have_text("cancelled")
    advance_step()

    assert "200 apartments" in advance_step("Next lesson")
    assert f"about {get_prediction(page).locator('strong').inner_text()}, is" in advance_step()
    assert f"about {read_error_rate(page)} (the RMSE)" in advance_step()
    while not page.get_by_role("button", name="Finish").count():
        get_lesson_panel(page).locator(".primary").click()
        wait_until_idle(page)
    click_button(page, "Finish")
    expect(get_lesson_panel(page)).to_have_count(0)
    expect(get_prediction(page)).to_contain_text("3 votes of 3")


def test_lesson_tracks_state_changes_and_restores_file(open_page):
    page = open_page(color_scheme="dark")
    open_file(page, "fruit.csv", FRUIT_CSV)
    set_k(page, 7)
    initial_results = get_prediction(page).inner_text(), get_error_rate(page).inner_text()

    start_lesson(page, "How kNN decides")
    for _ in range(3):
        click_button(page, "Next")
    set_k(page, 5)
    assert "3 votes of 3" not in read_lesson_text(page) and "You've changed the example" in read_lesson_text(
        page
    )
    set_k(page, 3)
    assert "3 votes of 3" in read_lesson_text(page)
    fill_case(page, 90, 18)
    expect(get_prediction(page)).to_contain_text("Action")
    assert "Romance" not in read_lesson_text(page) and "Where does the answer flip?" in read_lesson_text(page)
    assert_accessible(page, ".lesson")
    click_button(page, "Reset this step")
    expect(get_prediction(page)).to_contain_text("Romance")
    expect(get_lesson_panel(page)).to_be_focused()
    show_view(page, "data")
    assert "Romance gets 3 votes of 3" in read_lesson_text(page)
    click_button(page, "Reset this step")

    linked_page = open_page(page.url.partition("#")[2])
    wait_until_idle(linked_page)
    assert "Romance gets 3 votes of 3" in read_lesson_text(linked_page)
    linked_page.close()

    # A rejected file triggers the release of unused files.
    open_file(page, "empty.csv", "")
    click_button(page, "Leave the lesson")
    expect(page.locator("main :focus")).to_have_count(1)
    assert (get_prediction(page).inner_text(), get_error_rate(page).inner_text()) == initial_results
    expect(page.get_by_role("combobox", name="Data set")).to_contain_text("fruit.csv")


def test_generated_script_reproduces_displayed_results(open_page, tmp_path):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    (tmp_path / "it's fruit.csv").write_text(FRUIT_CSV, encoding="utf-8")
    open_file(page, tmp_path / "it's fruit.csv")
    set_k(page, 4)
    select_option(page, "Distance", "manhattan")
    select_option(page, "Test on", "holdout:0.3")
    page.locator(".case-form input").fill("150")
    select_option(page, 'skin\'s "feel"', "smooth")
    errors, tested = re.search(r"(\d+) of (\d+) wrong", get_error_rate(page).inner_text()).groups()
    expect(get_prediction(page)).to_contain_text("橙子")

    select_option(page, "Language", "zh-Hans")
    click_button(page, "查看 Python 代码")
    assert_accessible(page, "dialog")
    with page.expect_download() as download_event:
        click_button(page, "下载 knn_lab.py")
    script = download_event.value.path().read_text(encoding="utf-8")
    assert script == page.locator(".script pre").text_content() and "# 让新样本最近的邻居投票" in script
    environment = {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    result = subprocess.run(
        [sys.executable, download_event.value.path()],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert re.fullmatch(rf"Prediction: 橙子\nError rate: \S+ \({errors} of {tested}\)\n", result.stdout), (
        result.stderr
    )

    # As on plain http, where there is no clipboard API.
    page.evaluate("""() => {
        window.realClipboard = navigator.clipboard;
        Object.defineProperty(navigator, "clipboard", { value: undefined });
    }""")
    click_button(page, "复制")
    expect(page.get_by_role("dialog")).to_contain_text("已复制")
    assert page.evaluate("() => realClipboard.readText()") == script


def test_lesson_text_is_visible_in_landscape(open_page):
    page = open_page("sample=movies&k=3&lesson=deciding:1", viewport={"width": 740, "height": 360})
    click_button(page, "Next")
    expect(page.locator(".lesson-words")).to_contain_text("18.87")
    expect(page.locator(".lesson-words")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Next", exact=True)).to_be_in_viewport()
