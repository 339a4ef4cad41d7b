"""Two classroom workflows, end to end."""

import math
import re

from playwright.sync_api import expect
from pytest import approx

from tests.helpers.page_actions import (
    click_button,
    fill_case,
    get_error_rate,
    get_prediction,
    open_file,
    read_neighbors,
    read_table_rows,
    select_option,
    set_k,
    show_view,
    wait_until_idle,
)
from tests.helpers.page_assertions import assert_no_overflow
from tests.helpers.plot_actions import data_to_pixel, read_case, read_pixel_classes, swipe_plot, tap_plot
from tests.helpers.site_actions import DATING_FILE_NAME

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
SLOW_NETWORK = {
    "offline": False,
    "latency": 300,
    "downloadThroughput": 1_000_000,
    "uploadThroughput": 100_000,
}
IS_TOPMOST = """element => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def read_results(page):
    return (
        get_prediction(page).inner_text(),
        get_error_rate(page).inner_text(),
        read_case(page),
        read_neighbors(page),
    )


def test_movie_lesson_on_phone(open_page, new_page):
    page = open_page(locale="zh-CN", **PHONE)
    expect(get_prediction(page)).to_contain_text("爱情片 3 票中得 3 票")
    click_button(page, "为什么？")
    assert page.get_by_role("heading", name="未知电影：为什么是“爱情片”？").evaluate(IS_TOPMOST)
    click_button(page, "下一步：算距离")
    distances = page.get_by_test_id("distances")
    expected_distances = ["20.52", "18.87", "19.24", "115.28", "117.41", "118.93"]
    assert [row[-1] for row in read_table_rows(distances)] == expected_distances
    distances.get_by_text("20.52").tap()
    total = page.get_by_test_id("arithmetic").get_by_text("√(225 + 196) = √421 = 20.52")
    expect(total).to_be_in_viewport()

    show_view(page, "explore")
    swipe_plot(page, [(18, 90), (70, 40)])
    movie = read_case(page)
    assert movie == approx([70, 40], abs=1.5)
    expect(get_prediction(page)).to_contain_text("动作片 3 票中得 3 票")

    set_k(page, 6)
    expect(get_prediction(page)).to_contain_text("动作片 6 票中得 3 票平票")
    expect(get_error_rate(page)).to_contain_text("k 最大可取 5")
    click_button(page, "为什么？")
    expect(page.get_by_test_id("subject")).to_contain_text("动作片的邻居离得最近")
    expect(page.locator("[data-outcome=settles] li")).to_have_text(
        [f"动作片 {math.dist(movie, (101, 10)):.2f}", f"爱情片 {math.dist(movie, (1, 81)):.2f}"]
    )

    show_view(page, "explore")
    set_k(page, 3)
    click_button(page, "编辑点")
    page.get_by_role("combobox", name="新点的类别").select_option(label="爱情片")
    tap_plot(page, 75, 35)
    click_button(page, "编辑点")
    name, label, distance, _ = read_neighbors(page)[0]
    assert (name, label, float(distance)) == ("新增的第 7 行", "爱情片", approx(7, abs=2))
    expect(get_prediction(page)).to_contain_text("动作片 3 票中得 2 票")
    assert read_pixel_classes(page, "regions", [data_to_pixel(page, 60, 30)]) == ["动作片"]
    set_k(page, 1)
    expect(get_prediction(page)).to_contain_text("爱情片 1 票中得 1 票")
    expect(get_error_rate(page)).to_contain_text("7 个中错 1 个")
    assert read_pixel_classes(page, "regions", [data_to_pixel(page, 60, 30)]) == ["爱情片"]

    teacher_results = read_results(page)
    click_button(page, "分享")
    expect(page.get_by_role("img", name="链接的二维码")).to_be_visible()
    student = new_page(**PHONE)
    cdp_session = student.context.new_cdp_session(student)
    cdp_session.send("Network.enable")
    cdp_session.send("Network.emulateNetworkConditions", SLOW_NETWORK)
    student.goto(page.get_by_role("textbox", name="链接").input_value())
    wait_until_idle(student)
    assert read_results(student) == teacher_results
    assert read_pixel_classes(student, "regions", [data_to_pixel(student, 60, 30)]) == ["爱情片"]
    assert_no_overflow(student)
    click_button(student, "重置修改")
    expect(get_prediction(student)).to_contain_text("动作片 1 票中得 1 票")
    click_button(student, "撤销")
    expect(get_prediction(student)).to_contain_text("爱情片 1 票中得 1 票")


def test_dating_homework(open_page, real_data):
    page = open_page(**LAPTOP)
    open_file(page, real_data / DATING_FILE_NAME)
    expect(get_error_rate(page)).to_contain_text("5 of 100 wrong")
    select_option(page, "Scaling", "none")
    expect(get_error_rate(page)).to_contain_text("24 of 100 wrong")
    show_view(page, "explain")
    shares = page.get_by_test_id("column-shares")
    expect(shares.locator("li").first).to_have_text(re.compile(r"Frequent-flyer miles a year\s*>99\.9%"))
    click_button(page, "Turn scaling on")

    show_view(page, "test")
    expect(page.get_by_test_id("scaling-comparison").locator("b")).to_have_text(["5%", "24%"])
    page.get_by_text("How the error rate is worked out").click()
    page.locator("[data-figure=interval]").click()
    expect(page.get_by_test_id("figure-working")).to_contain_text("÷ (100 + 1.96²) = 2.2%–11.2%")
    rows = page.get_by_test_id("tested-rows")
    assert [row[0] for row in read_table_rows(rows)] == [f"Row {row}" for row in (23, 75, 84, 92, 100)]
    click_button(page, "1 row of “small doses” predicted as “large doses”")
    assert read_table_rows(rows) == [["Row 23", "small doses", "large doses", "33.3% tie"]]
    click_button(page, "Row 23")
    expect(page.get_by_test_id("subject")).to_contain_text("the 900 rows that it was tested with")
    expect(page.get_by_test_id("step")).to_contain_text("3 classes are level, with 1 vote each")
    expect(page.locator("[data-outcome=settles] li")).to_have_text(
        ["large doses 0.05409", "small doses 0.0645", "didn't like 0.0711"]
    )
    click_button(page, "← Back to the test")
    expect(rows.locator("tbody tr")).to_have_count(1)

    expect(page.get_by_test_id("curve-suggestion")).to_contain_text("lowest at k = 4: 4%. But on 100 rows")
    page.get_by_test_id("curve").locator("[data-k='4']").click(force=True)
    expect(get_error_rate(page)).to_contain_text("4 of 100 wrong")
    # The feature value 1 must not be translated as the class code 1.
    fill_case(page, 40000, 8, 1)
    expect(get_prediction(page)).to_contain_text("large doses 4 votes of 4")

    show_view(page, "explore")
    page.evaluate("() => { window.print = () => dispatchEvent(new Event('beforeprint')); }")
    click_button(page, "Print a report")
    report = page.locator(".report")
    expect(report).not_to_be_empty()
    page.emulate_media(media="print")
    columns, neighbors, confusion, _ = map(read_table_rows, report.locator("table").all())
    assert [row[-1] for row in columns] == ["40000", "8", "1", ""]
    assert [row[0] for row in neighbors] == ["Row 1", "Row 916", "Row 487", "Row 128"]
    assert [row[1:] for row in confusion] == [
        ["36", "2", "1", "92.3%"],
        ["0", "28", "1", "96.6%"],
        ["0", "0", "32", "100%"],
    ]
    expect(report.locator(".report-result, .headline")).to_have_text(
        ["large doses 4 votes of 4", "4% 4 of 100 wrong chosen on these rows"]
    )
    expect(report.get_by_test_id("curve-reading")).to_contain_text("k = 4: test error 4% (4 of 100)")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 3
