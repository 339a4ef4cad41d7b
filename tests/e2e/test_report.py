"""The printed report."""

import re

from playwright.sync_api import expect

from tests.helpers.page_actions import (
    get_error_rate,
    open_file,
    read_table_rows,
    set_k,
    show_view,
    wait_until_idle,
)

# The print dialog can't be automated, so this stub dispatches the event that precedes print layout.
STUB_PRINT = "() => { window.print = () => dispatchEvent(new Event('beforeprint')); }"
HAS_PAINTED_PIXELS = (
    "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"
)


def emulate_print(page):
    report = page.locator(".report")
    expect(report).not_to_be_empty()
    page.emulate_media(media="print")
    return report


def emulate_screen(page):
    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator(".report")).to_be_empty()
    wait_until_idle(page)


def test_report_contains_data_settings_and_results(open_page):
    page = open_page("sample=movies", color_scheme="dark")
    page.evaluate(STUB_PRINT)
    expect(page.locator(".report")).to_be_empty()
    set_k(page, 5)
    show_view(page, "data")
    page.keyboard.press("Control+p")
    report = emulate_print(page)
    expect(page.locator("main")).to_be_hidden()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")

    expect(report.locator("h1")).to_have_text("kNN report: Movies")
    expect(report).to_contain_text("6 labelled rows, 2 features and 2 classes.")
    expect(report).to_contain_text("Peter Harrington")
    columns, neighbors, confusion, classes = map(read_table_rows, report.locator("table").all())
    assert [row[1:] for row in columns[1:3]] == [
        ["Feature", "1 to 101", "0", "18"],
        ["Feature", "2 to 104", "0", "90"],
    ]
    assert report.locator("dd").all_inner_texts() == [
        "5",
        "Euclidean (straight line)",
        "None",
        "Equal",
        "Each row, left out in turn",
    ]
    expect(report.locator(".report-result, .headline")).to_have_text(
        ["Romance 3 votes of 5", "100% 6 of 6 wrong"]
    )
    assert [row[2] for row in neighbors] == ["18.87", "19.24", "20.52", "115.28", "117.41"]
    assert confusion == [["Action", "0", "3", "0%"], ["Romance", "3", "0", "0%"]]
    assert [row[:2] for row in classes] == [["Action", "3"], ["Romance", "3"]]
    expect(report.locator("[data-code='scores.outvoted']")).to_contain_text("k = 5")
    assert [canvas.evaluate(HAS_PAINTED_PIXELS) for canvas in report.locator("canvas").all()] == [True, True]
    expect(report.get_by_test_id("neighbour-lines").locator("line")).to_have_count(5)
    emulate_screen(page)

    open_file(page, "<b>mine.csv", "colour,kind\nred,<i>A\nred,<i>A\nblue,B\nblue,B\nblue,\n")
    set_k(page, 4)
    error_text = get_error_rate(page).inner_text()
    page.get_by_role("button", name="Print a report").click()
    report = emulate_print(page)
    expect(report.locator("h1")).to_have_text("kNN report: <b>mine.csv")
    expect(report).to_contain_text("1 row has no label")
    expect(report.locator(".report-classes").first).to_have_text("<i>A 2B 2")
    expect(report.locator("section", has_text="Error rate").first.locator("p")).to_have_text(error_text)
    expect(report.locator("figure")).to_have_count(0)


def test_browser_print_renders_then_clears_report(open_page):
    page = open_page("sample=dating&k=7&hide=k,settings,test&view=data")
    page.evaluate("""addEventListener("beforeprint", () => {
        window.printed = document.querySelector(".report").textContent;
        window.printedCharts = document.querySelectorAll(".report :is(.report-plot, .curve)").length;
    })""")
    pages = re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))
    assert len(pages) == 3
    assert page.evaluate("printedCharts") == 2
    assert "Neighbours (k)7" in page.evaluate("printed")
    assert "hadn't been computed" not in page.evaluate("printed")
    assert get_error_rate(page).locator(".headline").text_content().strip() in page.evaluate("printed")
    expect(page.locator(".report")).to_be_empty()
