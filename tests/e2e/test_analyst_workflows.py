"""A spreadsheet is tuned, predicted and reused next month, in the one-file edition without a network."""

import re

import pytest
from playwright.sync_api import expect

from knncore.cli.main import main
from tests.helpers.customer_data import HEADER, generate_customers
from tests.helpers.page_actions import (
    click_button,
    get_error_rate,
    open_file,
    read_table_rows,
    select_option,
    show_view,
    wait_until_idle,
)
from tests.helpers.site_actions import open_url
from tests.helpers.spreadsheets import download_table, read_csv_rows, to_csv, to_workbook

OUTPUT_COLUMNS = ["prediction", "vote share", "flags"]
PREDICTION_INDEX = -len(OUTPUT_COLUMNS) - 3  # A share column for each of the three classes follows.
LABELED_ROWS = generate_customers(range(1, 20_001))
SHEET_ROWS = [[*row[:-1], ""] if index % 20 in (3, 9, 16) else row for index, row in enumerate(LABELED_ROWS)]
LONG_TIMEOUT_MS = 300_000


@pytest.fixture(scope="module")
def sheet_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "客户.xlsx"
    path.write_bytes(to_workbook(客户=[HEADER, *SHEET_ROWS]))
    return path


def wait_for_result(page, result, within=".stage"):
    """Wait for the locator `result`, confirming the time estimate that a slow machine shows first."""
    run_button = page.locator(within).get_by_role("button", name="Run", exact=True)
    expect(result.or_(run_button).first).to_be_visible(timeout=LONG_TIMEOUT_MS)
    if run_button.count():
        run_button.click()
    expect(result).to_be_visible(timeout=LONG_TIMEOUT_MS)
    wait_until_idle(page)


def wait_for_predictions(page):
    table = page.get_by_test_id("predictions")
    wait_for_result(page, table)
    return table


def compute_accuracy(predictions, truth):
    return sum(answer == row[-1] for answer, row in zip(predictions, truth, strict=True)) / len(truth)


def check_columns(page):
    show_view(page, "data")
    expect(page.get_by_test_id("size")).to_have_text("20,000 rows · 9 columns · 5 features · 3 classes")
    roles = [page.get_by_label(f"Role of {name}").input_value() for name in HEADER]
    assert roles == ["ignore", "ignore", *["feature"] * 5, "ignore", "label"]
    missing_counts = re.findall(r"([\d,]+) missing \(", page.locator(".column-list").inner_text())
    expected_counts = [column.count("") for column in zip(*SHEET_ROWS, strict=True)]
    assert [int(text.replace(",", "")) for text in missing_counts] == [
        count for count in expected_counts if count
    ]
    expect(page.get_by_test_id("cells")).to_contain_text("00001")


def tune_and_apply(page):
    show_view(page, "tune")
    page.get_by_role("button", name="Find the best settings").click()
    wait_for_result(page, page.get_by_test_id("tuned-score"))
    default, tuned = (
        int(re.search(r"(\d+) of 17,000 wrong", page.get_by_test_id(f"{side}-score").inner_text())[1])
        for side in ("default", "tuned")
    )
    assert tuned < default
    click_button(page, "Apply the tuned settings")
    expect(get_error_rate(page)).to_contain_text(f"{tuned} of 17,000 wrong")


def inspect_lowest_vote_shares(page):
    """Open the explanation of each listed row, and return its (row number, prediction, vote share)."""
    table = wait_for_predictions(page)
    click_button(page, "Vote share")
    least_confident = []
    for index, (_, label, share, *_) in enumerate(read_table_rows(table)[:10]):
        table_row = table.locator("tbody tr").nth(index)
        row = int(table_row.get_attribute("data-row"))
        table_row.get_by_role("button").click()
        expect(page.locator(".stage")).to_contain_text(f"{row:05}: why “{label}”?")
        expect(page.locator(".stage")).to_contain_text(share)
        click_button(page, "← Back to the predictions")
        least_confident.append((row, label, float(share.removesuffix("%")) / 100))
    return least_confident


def predict_missing_labels(page):
    """Return the rows of the exported workbook."""
    show_view(page, "predict")
    least_confident = inspect_lowest_vote_shares(page)
    expect(page.locator(".stage")).to_contain_text("blank labels stay blank")

    name, (header, *saved) = download_table(page, "Download Excel")
    share_columns = [f"share: {label}" for label in sorted({row[-1] for row in LABELED_ROWS})]
    assert (name, header) == ("客户-predicted.xlsx", HEADER + OUTPUT_COLUMNS + share_columns)
    assert [row[:PREDICTION_INDEX] for row in saved] == SHEET_ROWS
    assert [bool(row[PREDICTION_INDEX]) for row in saved] == [not row[-1] for row in SHEET_ROWS]
    predicted_indices = [index for index, row in enumerate(saved) if row[PREDICTION_INDEX]]
    assert len(predicted_indices) == 3000
    assert (
        compute_accuracy(
            [saved[index][PREDICTION_INDEX] for index in predicted_indices],
            [LABELED_ROWS[index] for index in predicted_indices],
        )
        > 0.94
    )
    lowest = sorted(saved[index][PREDICTION_INDEX + 1] for index in predicted_indices)[:10]
    assert [share for _, _, share in least_confident] == pytest.approx(lowest, abs=0.001)
    assert [label for _, label, _ in least_confident] == [
        saved[row - 1][PREDICTION_INDEX] for row, _, _ in least_confident
    ]
    return saved


def save_project(page, path):
    click_button(page, "Share")
    expect(page.get_by_role("dialog")).to_contain_text("Share a project file instead")
    with page.expect_download(timeout=LONG_TIMEOUT_MS) as event:
        page.get_by_role("button", name="Save project").click()
    event.value.save_as(path)


def predict_new_file(page, project_path, tmp_path):
    truth = generate_customers(range(20_001, 20_501))
    for row in truth[::25]:
        row[HEADER.index("城市")] = "重庆"
    order = [6, 2, 0, 5, 4, 3, 1]
    csv_rows = [[*(HEADER[column] for column in order), "客户经理"]]
    csv_rows += [[*(str(row[column]) for column in order), "一组"] for row in truth]
    (tmp_path / "下月.csv").write_bytes(to_csv(csv_rows).encode("gbk"))

    open_file(page, project_path)
    show_view(page, "predict")
    open_file(page, tmp_path / "下月.csv", test_id="second-file")
    table = wait_for_predictions(page)
    expect(page.locator("[data-code='dataset.unseen_values']")).to_contain_text("重庆")
    expect(page.locator(".stage .notes")).to_contain_text("Read as GBK")
    select_option(page, "Flags", "unseen")
    expect(page.get_by_test_id("matching")).to_contain_text("20 of 500")
    assert [row[0] for row in read_table_rows(table)[:2]] == ["Row 1 · 20001", "Row 26 · 20026"]

    _, saved = download_table(page, "Download CSV")
    assert [row[:PREDICTION_INDEX] for row in saved] == csv_rows
    assert ["unseen" in row[PREDICTION_INDEX + 2] for row in saved[1:]] == ["重庆" in row for row in truth]
    assert compute_accuracy([row[PREDICTION_INDEX] for row in saved[1:]], truth) > 0.93
    assert not main(
        ["predict", str(project_path), str(tmp_path / "下月.csv"), "-o", str(tmp_path / "out.csv")]
    )
    assert read_csv_rows(tmp_path / "out.csv") == saved


def test_tuned_project_predicts_missing_labels_and_a_new_file(new_page, site_directory, sheet_path, tmp_path):
    url, project_path = (site_directory / "knn-lab.html").as_uri(), tmp_path / "客户.knn.json"
    page = open_url(new_page, url, offline=True)
    open_file(page, sheet_path)
    check_columns(page)
    tune_and_apply(page)
    saved = predict_missing_labels(page)
    save_project(page, project_path)
    page.close()
    assert main(["predict", str(project_path), "-o", str(tmp_path / "out.csv")]) == 0
    assert [row[PREDICTION_INDEX] for row in read_csv_rows(tmp_path / "out.csv")[1:]] == [
        row[PREDICTION_INDEX] for row in saved
    ]
    (tmp_path / "out.csv").unlink()
    predict_new_file(open_url(new_page, url, offline=True), project_path, tmp_path)
