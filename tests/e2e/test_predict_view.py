"""The Predict view: batch prediction, filtering and export."""

from datetime import date

from playwright.sync_api import expect

from tests.helpers.page_actions import (
    get_error_rate,
    open_file,
    read_table_rows,
    select_option,
    set_k,
    show_view,
    wait_until_idle,
)
from tests.helpers.spreadsheets import (
    download_table,
    drop_file,
    paste_text,
    read_csv_rows,
    to_csv,
    to_workbook,
)

OUTPUT_COLUMNS = ["prediction", "vote share", "flags", "share: large", "share: small"]
TRAINING_ROWS = [["size", "colour", "label"], *[[n - 2.5, "红", "small"] for n in range(6)]]
TRAINING_ROWS += [[n + 10.5, "蓝", "large"] for n in range(6)]


def read_prediction_column(page, column=0):
    return [row[column] for row in read_table_rows(page.get_by_test_id("predictions"))]


def test_second_file_is_predicted_scored_and_exported(open_page):
    page = open_page()
    open_file(page, "train.csv", to_csv(TRAINING_ROWS))
    show_view(page, "predict")
    new_rows = [
        ["id", "COLOUR", "Size", "remark", "label"],
        ["00123", "红", "-1.5", "=1+1", "small"],
        ["00124", "蓝", "99", '他说："很大"，\n第二行也是中文', "large"],
        ["00125", "绿", "1", "这是一种没有见过的颜色", "large"],
        ["00126", "", "", "这一行的所有特征都是空的", ""],
    ]
    open_file(page, "new.csv", to_csv(new_rows).encode("gbk"), "second-file")
    assert read_prediction_column(page, 1) == ["small", "large", "small", "none"]
    assert read_prediction_column(page, 3) == ["", "outside", "unseen", "blank"]
    expect(page.get_by_test_id("batch-score")).to_contain_text("1 of 3 is wrong")
    for flag, rows in [("wrong", ["small"]), ("outside", ["large"]), ("any", ["large", "small", "none"])]:
        select_option(page, "Flags", flag)
        assert read_prediction_column(page, 1) == rows
    page.get_by_role("button", name="Show all").click()
    expect(page.get_by_role("combobox", name="Predicted class")).to_be_focused()
    page.get_by_role("button", name="Use this file as the test").click()
    expect(get_error_rate(page)).to_contain_text("1 of 3 wrong")

    name, rows = download_table(page, "Download CSV")
    assert name == "new-predicted.csv"
    assert [row[:5] for row in rows] == [[cell.replace("=", "'=") for cell in row] for row in new_rows]
    assert [row[5] for row in rows] == ["prediction", "small", "large", "small", ""]
    expect(page.locator("[data-code='tables.formulas_guarded']")).to_contain_text("apostrophe")
    _, rows = download_table(page, "Download Excel")
    assert rows[:2] == [
        new_rows[0] + OUTPUT_COLUMNS,
        ["00123", "红", -1.5, "=1+1", "small", "small", 1, "", 0, 1],
    ]
    assert [row[3] for row in rows] == [row[3] for row in new_rows]

    open_file(page, "empty.csv", b"", "second-file")
    expect(page.get_by_test_id("problem")).to_be_visible()
    expect(page.get_by_test_id("predicted")).to_contain_text("4 rows")
    drop_file(page, "short.csv", "colour,weight\n红,1\n")
    expect(page.locator(".stage .refusal")).to_contain_text("size")
    expect(page.get_by_role("button", name="Leave size out of the distance")).to_be_visible()
    expect(get_error_rate(page)).to_contain_text("of 12 wrong")
    paste_text(page, "colour\tsize\n红\t\n蓝\t\n蓝\t12\n")
    assert read_prediction_column(page, 3) == ["blank", "blank", ""]
    page.get_by_role("button", name="Leave size out of the distance").click()
    expect(page.get_by_test_id("predictions")).not_to_contain_text("blank")


def test_missing_labels_and_second_sheet_are_predicted(open_page):
    rows = [["id", "day", "x", "label"]]
    rows += [[f"{n:05}", date(2024, 1, n + 1), n * n, "low" if n < 5 else "high"] for n in range(10)]
    rows += [[f"{n + 10:05}", date(2024, 2, n + 1), 19 if n == 22 else n % 3, ""] for n in range(25)]
    page = open_page()
    open_file(page, "sheet.xlsx", to_workbook(All=rows, Next=[["x"], [2], [80]]))
    set_k(page, 3)
    show_view(page, "predict")
    expect(page.get_by_test_id("predicted")).to_contain_text("25 rows")

    page.get_by_role("button", name="Vote share").click()
    first_row = page.get_by_test_id("predictions").locator("tbody tr").first
    expect(first_row).to_contain_text("66.7%")
    first_row.get_by_role("button").click()
    expect(page.locator("nav [aria-current]")).to_have_text("Why")
    show_view(page, "predict")
    expect(first_row).to_have_attribute("data-row", "33")
    page.get_by_label("Vote share (%) up to").fill("70")
    expect(page.get_by_test_id("matching")).to_have_text("1 of 25 rows matches.")
    _, saved = download_table(page, "Download these rows as CSV")
    assert [row[:5] for row in saved[1:]] == [["00032", "2024-02-23", "19", "", "low"]]
    page.get_by_role("button", name="Show all").click()
    wait_until_idle(page)

    _, saved = download_table(page, "Download Excel")
    assert [row[:4] for row in saved] == rows
    assert [row[4] for row in saved[1:]] == [""] * 10 + ["low"] * 25

    select_option(page, "Predict another sheet…", "Next")
    assert read_prediction_column(page, 1) == ["low", "high"]
    page.get_by_role("button", name="Close it").click()
    expect(page.get_by_test_id("predicted")).to_contain_text("25 rows")


def test_titanic_predictions_export(open_page, real_data):
    page = open_page()
    open_file(page, real_data / "titanic_train.csv")
    show_view(page, "predict")
    open_file(page, real_data / "titanic_test.csv", test_id="second-file")
    expect(page.get_by_test_id("predicted")).to_contain_text("418 rows")
    page.get_by_role("region", name="Predicted rows").press("End")
    expect(page.locator("[data-row='418']")).to_be_visible()
    original = read_csv_rows(real_data / "titanic_test.csv")
    _, text = download_table(page, "Download CSV")
    assert [row[:-5] for row in text] == original
    assert {row[-5] for row in text[1:]} == {"0", "1"}
    _, book = download_table(page, "Download Excel")
    for saved, csv_row in zip(book, text, strict=True):
        assert saved == [type(cell)(expected) for cell, expected in zip(saved, csv_row, strict=True)]
