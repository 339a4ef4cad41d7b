"""The Data view: opening files, and inspecting and overriding how they are parsed."""

import gzip

from playwright.sync_api import expect

from tests.helpers.page_actions import (
    click_button,
    get_error_rate,
    get_prediction,
    open_file,
    read_table_rows,
    select_option,
    show_view,
    wait_until_idle,
)
from tests.helpers.page_assertions import assert_accessible, assert_no_overflow
from tests.helpers.spreadsheets import paste_text, to_csv, to_workbook

MELONS = [
    ["色泽", "甜度", "是否好瓜"],
    *[["青绿色的外皮", f"0.{60 + row}", "是好瓜"] for row in range(10)],
    *[["浅白色的外皮", f"0.{10 + row}", "不是好瓜"] for row in range(10)],
]


def get_cells(page):
    return page.get_by_test_id("cells")


def get_size_summary(page):
    return page.get_by_test_id("size")


def get_combobox(page, name):
    return page.get_by_role("combobox", name=name, exact=True)


def test_encoding_sheet_and_paste_inputs(open_page):
    page = open_page("sample=iris")
    show_view(page, "data")
    expect(page.get_by_test_id("credit")).to_contain_text("Fisher")
    for label, classes in [("2", ""), ("1", ""), ("5", " · 3 classes")]:
        select_option(page, "Predict", label)
        expect(get_size_summary(page)).to_have_text(f"150 rows · 5 columns · 4 features{classes}")

    open_file(page, "melons.csv", to_csv(MELONS).encode("gbk"))
    expect(get_cells(page)).to_contain_text("青绿色的外皮")
    expect(get_combobox(page, "Encoding").locator("option:checked")).to_contain_text("GBK")
    expect(get_error_rate(page)).to_contain_text("0 of 20")

    # A rejected encoding can be corrected.
    select_option(page, "Encoding", "utf-8")
    expect(page.locator(".stage .refusal")).to_be_visible()
    select_option(page, "Encoding", "gb18030")
    expect(get_size_summary(page)).to_contain_text("20 rows")

    page.locator(".case-form input").last.fill("0.11")
    select_option(page, "Header", "false")
    expect(get_size_summary(page)).to_contain_text("21 rows")
    select_option(page, "Header", "")
    expect(page.locator(".case-form input").last).not_to_have_value("0.11")

    open_file(page, "book.xlsx", to_workbook(Few=MELONS[:1] + MELONS[8:14], Melons=MELONS))
    expect(get_size_summary(page)).to_contain_text("20 rows")
    select_option(page, "Sheet", "Few")
    expect(get_size_summary(page)).to_contain_text("6 rows")

    paste_text(page, "a stray word")
    expect(get_size_summary(page)).to_contain_text("6 rows")
    paste_text(page, to_csv(MELONS[:15], "\t"))
    expect(get_size_summary(page)).to_contain_text("14 rows")
    page.get_by_role("button", name="Paste cells").click()
    page.get_by_role("dialog").get_by_role("textbox").fill(to_csv(MELONS[:17], "\t"))
    page.get_by_role("button", name="Open", exact=True).click()
    expect(get_size_summary(page)).to_contain_text("16 rows")


def test_column_overrides_and_html_escaping(open_page):
    markup = '<img src="x" onerror="document.title=1">'
    rows = [[f"<b>{markup}</b>", "colour", "x", "label"]]
    rows += [[markup + "ab"[n % 2], ["red", "Red", "blue"][n % 3], n * n, f"<i>{n // 6}"] for n in range(12)]
    page = open_page()
    open_file(page, "<u>.csv", to_csv([*rows, [markup + "a", "red", "", ""]]))
    show_view(page, "data")
    assert read_table_rows(get_cells(page))[0] == ["1", markup + "a", "red", "0", "<i>0"]
    color, x = page.locator("[data-column='2']"), page.locator("[data-column='3']")
    expect(x).to_contain_text("1 missing")
    expect(x.get_by_role("img")).to_be_visible()
    expect(color.locator("figcaption span")).to_have_text(["blue", "red"])
    click_button(page, "How colour is read")
    color.get_by_role("checkbox", name="Ignore letter case").click()
    expect(color.locator("figcaption span")).to_have_text(["Red", "blue", "red"])

    select_option(page, "Kind of x", "text")
    expect(get_combobox(page, "Role of x")).to_have_value("ignore")
    select_option(page, "Predict", "2")
    expect(get_size_summary(page)).to_contain_text("2 features · 3 classes")
    select_option(page, "Kind of x", "number")
    expect(get_combobox(page, "Role of x")).to_have_value("feature")
    page.get_by_role("button", name="Undo my column changes").click()
    expect(get_size_summary(page)).to_contain_text("3 features · 2 classes")
    for view in ("predict", "data"):
        show_view(page, view)
        expect(page.locator(".stage")).to_contain_text(markup)
        expect(page.locator("body :is(img, u, i), .stage b")).to_have_count(0)


def test_invalid_file_preserves_state_and_encoding_can_be_set(open_page):
    page = open_page("sample=movies")
    show_view(page, "data")
    png_bytes = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
    for name, content in [
        ("a.png", png_bytes),
        ("empty.csv", b""),
        ("cut.xlsx", to_workbook(A=MELONS)[:900]),
    ]:
        open_file(page, name, content)
        expect(page.get_by_test_id("problem")).to_be_visible()
        expect(get_size_summary(page)).to_contain_text("6 rows")
        expect(get_prediction(page)).to_contain_text("Romance")

    japanese = [["重さ", "果物"], *[[n * n, ["りんご。", "みかん、"][n // 5]] for n in range(10)]]
    open_file(page, "fruit.csv", to_csv(japanese).encode("cp932") + b"7,\x81\x8d\xb1\r\n")
    page.get_by_role("button", name="Set its encoding").click()
    page.get_by_role("dialog").get_by_role("combobox").select_option("cp932")
    page.get_by_role("button", name="Open", exact=True).click()
    expect(get_cells(page)).to_contain_text("りんご。")


def test_scrolling_reaches_every_row_and_column(open_page):
    page = open_page()
    show_view(page, "data")
    grid = page.get_by_role("region", name="Table")

    def scroll_to_end():
        grid.evaluate("box => box.scrollTo(box.scrollWidth, box.scrollHeight)")
        wait_until_idle(page)

    # The rows exceed the browser's maximum element height.
    open_file(page, "long.csv", "x,label\n" + "1,a\n2,b\n" * 10 + "3,\n" * 299_979 + "77,\n")
    scroll_to_end()
    last = get_cells(page).locator("tbody tr").last
    expect(last.locator("th, td")).to_have_text(["300000", "77", ""])
    grid.scroll_into_view_if_needed()
    expect(last).to_be_in_viewport(ratio=0.9)
    page.get_by_label("Go to row").fill("123456")
    expect(get_cells(page).get_by_role("rowheader", name="123456")).to_be_in_viewport(ratio=0.9)
    assert get_cells(page).locator("tbody tr").count() < 50

    wide = [[*(f"p{n}" for n in range(300)), "label"]]
    wide += [[*((row * n) % 7 for n in range(300)), f"class {row % 2}"] for row in range(30)]
    open_file(page, "wide.csv", to_csv(wide))
    scroll_to_end()
    expect(get_cells(page).locator("td").last).to_have_text("class 1")
    assert get_cells(page).locator("thead th").count() < 20
    page.get_by_role("searchbox").fill("p299")
    expect(page.get_by_test_id("columns").get_by_role("heading")).to_have_text(["300 p299"])


def test_public_files_open(open_page, real_data):
    page = open_page()
    show_view(page, "data")
    open_file(page, real_data / "watermelon3_gbk.csv")
    expect(get_size_summary(page)).to_contain_text("17 rows")
    expect(get_cells(page)).to_contain_text("青绿")
    open_file(page, real_data / "Raisin_Dataset.xlsx")
    expect(get_size_summary(page)).to_contain_text("900 rows")
    expect(get_error_rate(page)).to_contain_text("of 900 wrong")


def test_feature_value_equal_to_class_code_is_not_translated(open_page, real_data):
    page = open_page()
    open_file(page, real_data / "datingTestSet2.txt")
    show_view(page, "predict")
    open_file(page, "new.txt", "3\t2\t1\n40000\t8.5\t0.9\n", "second-file")
    first = read_table_rows(page.get_by_test_id("predictions"))[0]
    assert first[-3:] == ["3", "2", "1"]
    assert not first[1].isdigit()


def test_skipped_rows_of_a_gzip_file_can_be_restored(open_page):
    page = open_page("sample=iris")
    show_view(page, "data")
    rows = [["x", "y", "class"], ["cm", "kg", ""], *[[row, row % 3, "ab"[row % 2]] for row in range(12)]]
    open_file(page, "rows.csv.gz", gzip.compress(to_csv([*rows, [66, 12, "Total"]]).encode()))
    expect(get_size_summary(page)).to_contain_text("12 rows")
    expect(get_combobox(page, "Footer rows").locator("option:checked")).to_contain_text("1")
    select_option(page, "Footer rows", "0")
    expect(get_size_summary(page)).to_contain_text("13 rows")
    select_option(page, "Subheader rows", "0")
    expect(get_cells(page)).to_contain_text("kg")


SURVEY = [
    ["age", "insulin", "opinion", "visit", "outcome"],
    *[
        [
            20 + 2 * row if row > 1 else 999,
            80 + 7 * row if row % 5 else 0,
            ["Agree", "Neutral", "Disagree"][row % 3],
            f"2026-01-{row + 1:02}",
            "ill" if row < 10 else "well",
        ]
        for row in range(30)
    ],
]


def open_survey(open_page, **context_options):
    page = open_page(**context_options)
    open_file(page, "survey.csv", to_csv(SURVEY))
    show_view(page, "data")
    return page, *(page.locator(f"[data-column='{number}']") for number in range(1, 5))


def enter_text(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")
    wait_until_idle(page)


def test_missing_value_inferences_can_be_answered_and_undone(open_page):
    page, age, insulin, _, _ = open_survey(open_page)
    expect(page.get_by_test_id("zero-question")).to_contain_text("insulin: 6 zeros")
    click_button(page, "Missing")
    expect(page.get_by_test_id("zero-question")).to_have_count(0)
    expect(insulin).to_contain_text("6 missing (20%): “0”")

    expect(age).to_contain_text("2 missing (6.7%): “999”")
    click_button(page, "How age is read")
    enter_text(page, "Values that mean missing here", "")
    expect(age).not_to_contain_text("2 missing")
    page.get_by_text("How this file is read").click()
    enter_text(page, "Also counts as missing", "24, 26, 28")
    expect(age).to_contain_text("3 missing")
    expect(insulin).to_contain_text("6 missing")


def test_order_is_editable_and_histograms_are_split_by_class(open_page):
    page, _, _, opinion, visit = open_survey(open_page, viewport={"width": 360, "height": 740})
    expect(opinion).to_contain_text("Disagree < Neutral < Agree")
    expect(opinion.locator("svg title")).to_have_text(
        [
            *("ill · Disagree: 3 rows", "ill · Neutral: 3 rows", "ill · Agree: 4 rows"),
            *("well · Disagree: 7 rows", "well · Neutral: 7 rows", "well · Agree: 6 rows"),
        ]
    )
    click_button(page, "How opinion is read")
    click_button(page, "Move Agree up")
    expect(opinion).to_contain_text("Disagree < Agree < Neutral")
    expect(page.get_by_role("button", name="Move Agree up")).to_be_focused()
    click_button(page, "Move Disagree down")
    expect(page.get_by_role("button", name="Move Disagree down")).to_be_focused()
    click_button(page, "Remove Neutral, so that it counts as missing")
    expect(opinion).to_contain_text("Agree < Disagree · 10 missing")
    enter_text(page, "Another value", "neutral")
    expect(opinion).not_to_contain_text("10 missing")
    assert_accessible(page)
    assert_no_overflow(page)

    select_option(page, "Role of visit", "feature")
    expect(visit.locator("figcaption span")).to_have_text(["2026-01-01", "2026-01-30"])
