"""Every way of losing work: changes, navigation, reloads and stray pastes."""

import base64
import random
from itertools import pairwise

from playwright.sync_api import expect

from tests.helpers.page_actions import (
    add_point,
    click_button,
    fill_case,
    get_error_rate,
    get_prediction,
    has_unload_warning,
    open_file,
    read_headlines,
    read_k,
    select_option,
    set_k,
    show_view,
    wait_until_idle,
)
from tests.helpers.site_actions import FRUIT_CSV, reload_page
from tests.helpers.spreadsheets import paste_text


def press_key(page, key):
    page.keyboard.press(key)
    wait_until_idle(page)


def read_work(page):
    data_name = page.locator(".data-picker option:checked").text_content()
    return data_name, read_k(page), read_headlines(page)


def traverse_history(page, direction):
    page.evaluate(
        "(name) => new Promise((done) => { onpopstate = () => done(); history[name](); })", direction
    )
    wait_until_idle(page)
    return page.locator("nav [aria-current]").get_attribute("data-view"), read_work(page)


def test_each_gesture_is_one_undo_step(open_page):
    page = open_page()
    expect(page.get_by_role("button", name="Undo", exact=True)).to_be_disabled()
    steps = [read_work(page)]

    def record_step():
        wait_until_idle(page)
        steps.append(read_work(page))

    open_file(page, "fruit.csv", FRUIT_CSV.replace("fruit", "class"))
    record_step()
    slider = page.get_by_role("slider", name="Number of neighbours")
    for _ in range(3):
        slider.press("ArrowLeft")
    record_step()
    assert read_k(page) == 2
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 10, steps=4)
    page.mouse.up()
    record_step()
    add_point(page)
    record_step()
    page.get_by_role("combobox", name="Data set").press("ArrowDown")
    record_step()
    assert [first for first, second in pairwise(steps) if first == second] == []

    for expected in reversed(steps[:-1]):
        press_key(page, "Control+z")
        assert read_work(page) == expected
    for expected in steps[1:-1]:
        press_key(page, "Control+Shift+z")
        assert read_work(page) == expected

    click_button(page, "Reset settings")
    assert page.evaluate("document.activeElement.closest('.settings-form') !== null")
    expect(page.get_by_role("button", name="Redo")).to_be_disabled()
    click_button(page, "Undo")
    assert read_work(page) == steps[-2]

    paste_text(page, "Dear team, the data is attached.\nKind regards, Anna")
    expect(page.get_by_test_id("problem")).to_contain_text("no usable feature and target")
    assert read_work(page) == steps[-2]


def test_navigation_and_reload_keep_work_until_file_is_closed(open_page):
    page = open_page("sample=dating&k=9")
    page.on("dialog", lambda dialog: dialog.accept())
    dating = read_work(page)
    paste_text(page, FRUIT_CSV)
    assert has_unload_warning(page)
    set_k(page, 3)
    fill_case(page, 777, 15)
    show_view(page, "predict")
    open_file(page, "more.csv", "grams,width,fruit\n6,2,cherry\n901,15,cherry\n", "second-file")
    select_option(page, "Test on", "test")
    expect(get_error_rate(page)).to_contain_text("1 of 2 ")
    fruit = read_work(page)
    click_button(page, "Switch to the dark theme")
    select_option(page, "Data set", "iris")
    iris = read_work(page)

    assert traverse_history(page, "back") == ("predict", fruit)
    reload_page(page)
    assert read_work(page) == fruit
    expect(page.get_by_label("grams", exact=True)).to_have_value("777")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert traverse_history(page, "forward") == ("predict", iris)
    assert [traverse_history(page, "back") for _ in range(3)] == [
        ("predict", fruit),
        ("explore", fruit),
        ("explore", dating),
    ]

    select_option(page, "Data set", "Pasted cells")
    assert read_work(page) == fruit
    click_button(page, "Close file")
    click_button(page, "Close and erase")
    assert read_work(page) == dating
    expect(page.locator(".data-picker")).not_to_contain_text("Pasted cells")
    [stored] = page.evaluate("Object.values(sessionStorage)")
    assert not any(text in stored for text in ("Pasted", "more.csv", '"777"'))
    assert not has_unload_warning(page)
    press_key(page, "Control+z")
    assert read_work(page) != fruit


def test_column_choices_and_tuning_survive_undo_other_data_and_reload(open_page):
    page, rng = open_page(), random.Random(0)
    rows = [f"{n + 0.5},{rng.uniform(0, 900):.1f},{rng.random():.3f},{'AB'[n // 15 % 2]}" for n in range(150)]
    open_file(page, "bands.csv", "\n".join(["signal,noise,extra,class", *rng.sample(rows, len(rows))]))

    def read_tuning():
        weights = [field.input_value() for field in page.locator(".weights [type=number]").all()]
        return read_work(page), weights, page.get_by_test_id("tuned-score").all_inner_texts()

    opened = read_work(page)
    show_view(page, "data")
    select_option(page, "Role of extra", "ignore")
    untuned = read_work(page)
    show_view(page, "tune")
    click_button(page, "Find the best settings")
    unapplied = read_tuning()
    reload_page(page)
    assert read_tuning() == unapplied

    click_button(page, "Apply the tuned settings")
    tuned = read_tuning()
    assert tuned[1] == ["1", "0"] and tuned[0] != untuned != opened
    click_button(page, "Undo")
    assert read_tuning() == (untuned, ["1", "1"], tuned[2])
    click_button(page, "Redo")
    assert read_tuning() == tuned

    page.get_by_role("combobox", name="Data set").press("ArrowDown")
    expect(get_prediction(page)).to_contain_text("Romance")
    traverse_history(page, "back")
    assert read_tuning() == tuned
    show_view(page, "data")
    select_option(page, "Role of extra", "feature")
    assert read_work(page) != tuned[0]
    click_button(page, "Undo")
    assert read_work(page) == tuned[0]


def test_file_that_exceeds_storage_quota_warns_before_leaving(open_page):
    page, rng = open_page(), random.Random(0)
    header, *rows = FRUIT_CSV.splitlines()
    rows = [f"{base64.b64encode(rng.randbytes(45_000)).decode()},{row}" for row in rows * 5]
    open_file(page, "large.csv", "\n".join([f"note,{header}", *rows]))
    expect(page.locator("footer")).to_contain_text("too large to survive a reload")
    assert has_unload_warning(page)
    click_button(page, "Close file")
    assert not has_unload_warning(page)
