"""The Test view: the error rate and its breakdown."""

import random

from playwright.sync_api import expect

from tests.helpers.page_actions import (
    click_button,
    get_error_rate,
    open_file,
    read_table_rows,
    select_option,
    set_k,
    show_view,
    wait_until_idle,
)
from tests.helpers.page_assertions import assert_accessible, assert_no_overflow
from tests.helpers.spreadsheets import download_table

# Each request to the worker passes through here, so the test can count curve computations.
COUNT_CURVE_REQUESTS = """() => {
    window.curveRequestCount = 0;
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, ...rest) {
        if (/get_validation_curve/.test(JSON.stringify(message))) window.curveRequestCount++;
        return post.call(this, message, ...rest);
    };
}"""


def generate_csv(names, rows_per_class):
    rng = random.Random(0)
    rows = (
        f"{index + rng.gauss(0, 0.6):.3f},{name}\n"
        for index, name in enumerate(names)
        for _ in range(rows_per_class)
    )
    return "x,label\n" + "".join(rows)


def expand_metric(page, metric):
    page.locator(f"[data-figure={metric}]").click()
    return page.get_by_test_id("figure-working")


def test_metrics_and_confusion_matrix_match_known_values(open_page):
    page = open_page(color_scheme="dark")
    # With k = 1, the B at 4.4 causes the As at 4 and 5 to be misclassified.
    rows = [(x, "A") for x in range(12)] + [(x, "B") for x in (4.4, 20, 21, 22, 23, 24, 25, 26)]
    open_file(page, "line.csv", "x,label\n" + "".join(f"{x + 0.25},{label}\n" for x, label in rows))
    select_option(page, "Test on", "loo")
    set_k(page, 1)
    show_view(page, "test")
    page.get_by_text("How the error rate is worked out").click()
    page.get_by_text("Precision and F1 of each class").click()
    expect(expand_metric(page, "error")).to_contain_text("3 ÷ 20 = 15%")
    expect(expand_metric(page, "accuracy")).to_contain_text("(20 − 3) ÷ 20 = 85%")
    expect(expand_metric(page, "interval")).to_contain_text("= 5.2%–36%")
    expect(expand_metric(page, "baseline")).to_contain_text("(20 − 12) ÷ 20 = 40%")
    assert read_table_rows(page.get_by_test_id("confusion")) == [
        ["A", "10", "2", "83.3%"],
        ["B", "1", "7", "87.5%"],
    ]
    expect(page.locator(".confusion-axis")).to_have_text(["Predicted →", "True class ↓", "Recall"])
    assert read_table_rows(page.get_by_test_id("class-scores")) == [
        ["A", "12", "83.3%\n10/12", "90.9%\n10/11", "87%\n20/23"],
        ["B", "8", "87.5%\n7/8", "77.8%\n7/9", "82.4%\n14/17"],
    ]
    assert_accessible(page)

    tested_rows = page.get_by_test_id("tested-rows")
    page.get_by_test_id("confusion").get_by_role("button").first.focus()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    wait_until_idle(page)
    assert read_table_rows(tested_rows) == [["Row 13", "B", "A", "100%"]]
    page.get_by_role("button", name="12 tested rows of “A”").click()
    page.get_by_role("button", name="Next page").click()
    wait_until_idle(page)
    assert [row[0] for row in read_table_rows(tested_rows)] == ["Row 11", "Row 12"]

    set_k(page, 20)
    expect(page.locator(".test-view .refusal")).to_contain_text("The largest k that fits is 19")
    expect(page.get_by_test_id("curve").locator("circle")).to_have_count(19)
    page.get_by_test_id("curve").press("ArrowLeft")
    expect(get_error_rate(page)).to_contain_text("8 of 20 wrong")
    expect(page.locator(".headlines")).to_contain_text("no better than always answering A")


def test_validation_curve_and_scaling_comparison(open_page):
    page = open_page("sample=dating")
    show_view(page, "test")
    page.evaluate(COUNT_CURVE_REQUESTS)
    curve, k = page.get_by_test_id("curve"), page.get_by_role("spinbutton", name="k", exact=True)
    page.get_by_text("What the curve means").click()
    points = read_table_rows(page.get_by_test_id("curve-table"))
    assert [point[0] for point in points] == [str(value) for value in range(1, 31)]
    assert points[0][2] == "0/900 = 0%"
    curve.locator("[data-k='12']").click(force=True)
    expect(k).to_have_value("12")
    expect(get_error_rate(page)).to_contain_text(f"{points[11][1].partition('/')[0]} of 100 wrong")
    expect(page.locator("[data-code='tuning.chosen_curve']")).to_be_visible()
    suggestion = page.get_by_test_id("curve-suggestion")
    suggestion.get_by_role("button").click()
    expect(suggestion).to_contain_text(f"safer: k = {k.input_value()} (4%)")
    curve.press("Home")
    expect(k).to_have_value("1")
    expect(get_error_rate(page)).to_contain_text(f"{points[0][1].partition('/')[0]} of 100 wrong")
    wait_until_idle(page)
    assert page.evaluate("curveRequestCount") == 0
    assert_accessible(page)

    page.get_by_role("button", name="Show larger k").click()
    wait_until_idle(page)
    assert page.evaluate("curveRequestCount") == 1
    rates = {
        row[0]: int(row[1].partition("/")[0]) for row in read_table_rows(page.get_by_test_id("curve-table"))
    }
    assert rates["900"] > 50 > rates["300"] > rates["10"]

    comparison = page.get_by_test_id("scaling-comparison")
    scaled, unscaled = (int(text.split()[0]) for text in comparison.locator("small").all_inner_texts())
    assert (scaled, unscaled > 2 * scaled) == (rates["1"], True)
    comparison.get_by_role("button", name="Not scaled").click()
    expect(get_error_rate(page)).to_contain_text(f"{unscaled} of 100 wrong")
    expect(page.get_by_role("combobox", name="Scaling")).to_have_value("none")


def test_threshold_is_dragged_stepped_and_set_from_a_requirement(open_page):
    page = open_page()
    rng = random.Random(0)
    values = [round(rng.gauss(0, 1), 3) for _ in range(300)]
    rows = [f"{x},{'buyer' if x + rng.gauss(0, 0.7) > 1.5 else 'other'}" for x in values]
    open_file(page, "buyers.csv", "\n".join(["x,label", *rows]))
    set_k(page, 15)
    show_view(page, "test")
    chart, matrix = page.get_by_test_id("ranking-chart"), page.get_by_test_id("confusion")
    buyer_count = sum(row.endswith("buyer") for row in rows)

    def read_counts():
        """(true positives, false positives), which the matrix and the chart must agree on."""
        wait_until_idle(page)
        found, false_alarms = (int(row[1]) for row in read_table_rows(matrix))
        expect(chart).to_have_attribute("aria-valuenow", str(found + false_alarms))
        return found, false_alarms

    initial_counts = read_counts()
    chart.press("ArrowRight")
    assert sum(read_counts()) > sum(initial_counts)
    expect(get_error_rate(page).get_by_text("chosen on these rows", exact=True)).to_be_visible()
    chart.locator(".threshold-marker").hover()
    page.mouse.down()
    box = chart.bounding_box()
    page.mouse.move(box["x"] + box["width"], box["y"], steps=3)
    page.mouse.up()
    assert read_counts() == (buyer_count, 300 - buyer_count)

    page.get_by_text("Set the threshold from").click()
    select_option(page, "Set it from", "capacity")
    page.get_by_label("Cases in 300 rows").fill("60")
    click_button(page, "Set the threshold")
    found, false_alarms = read_counts()
    assert 40 < found + false_alarms <= 60
    expect(page.get_by_test_id("threshold-outcome")).to_contain_text(f"selects {found + false_alarms} rows")
    assert_accessible(page)
    _, (header, *saved) = download_table(page, "Download the tested rows as CSV")
    assert header[2:] == ["prediction", "vote share", "flags", "fold", "share: buyer", "share: other"]
    assert sum(row[1:3] == ["buyer", "buyer"] for row in saved) == found

    show_view(page, "predict")
    open_file(page, "new.csv", "x\n-2\n2.5\n1\n", "second-file")
    assert [row[0] for row in read_table_rows(page.get_by_test_id("predictions"))] == [
        "Row 2",
        "Row 3",
        "Row 1",
    ]


def test_regression_is_tested_predicted_and_tuned(open_page):
    page = open_page()
    rows = [f"{x + 0.5},{2 * x + 0.5 + (100 if x == 20 else 0)}" for x in range(40)]
    open_file(page, "prices.csv", "\n".join(["x,target", *rows]))
    select_option(page, "Test on", "loo")
    set_k(page, 2)
    show_view(page, "test")
    assert read_table_rows(page.get_by_test_id("largest-errors"))[0] == ["Row 21", "140.5", "40.5", "-100"]
    expect(page.get_by_test_id("predicted-against-actual").locator("circle")).to_have_count(40)
    # Errors of 100, 50 and 50 around the outlier, and 3 at each end.
    expect(page.get_by_test_id("curve-reading")).to_contain_text("k = 2: test RMSE 19.4")
    assert_accessible(page)

    show_view(page, "predict")
    open_file(page, "new.csv", "x,target\n3.1,8.5\n30.9,57.5\n", "second-file")
    click_button(page, "Error")
    assert [row[:5] for row in read_table_rows(page.get_by_test_id("predictions"))] == [
        ["Row 2", "61.5", "± 1", "57.5", "+4"],
        ["Row 1", "5.5", "± 1", "8.5", "-3"],
    ]
    expect(page.get_by_test_id("batch-score")).to_contain_text("(RMSE) is 3.54")

    show_view(page, "tune")
    expect(page.get_by_role("combobox", name="Aim for")).to_have_count(0)
    click_button(page, "Find the best settings")
    click_button(page, "Apply the tuned settings")
    expect(get_error_rate(page)).to_contain_text(
        page.get_by_test_id("tuned-score").locator("strong").inner_text()
    )


def test_many_classes_on_phone(open_page):
    page = open_page(viewport={"width": 360, "height": 740}, has_touch=True)
    names = [f"{chr(65 + index)}_with_a_very_long_name_that_has_no_spaces_in_it" for index in range(26)]
    open_file(page, "letters.csv", generate_csv(names, 8))
    show_view(page, "test")
    matrix = page.get_by_test_id("confusion")
    assert [sum(map(int, row[1:-1])) for row in read_table_rows(matrix)] == [8] * 26
    assert_no_overflow(page)
    assert_accessible(page)
    last = matrix.get_by_role("button").last
    count = int(last.inner_text())
    last.tap()
    rows = page.get_by_test_id("tested-rows")
    expect(rows.locator("tbody td:nth-child(2)")).to_have_text([names[-1]] * count)
    expect(rows).to_be_in_viewport()
    rows.get_by_role("button").first.tap()
    wait_until_idle(page)
    assert_no_overflow(page)

    show_view(page, "test")
    open_file(page, "thousand.csv", generate_csv([f"c{index}" for index in range(1000)], 3))
    expect(page.get_by_role("heading", name="Commonest confusions among 1000 classes")).to_be_visible()
    confusions = page.get_by_test_id("confusion-list")
    (truth, predicted, count, _), *others = read_table_rows(confusions)
    assert int(count) == max(int(row[2]) for row in others)
    confusions.get_by_role("button").first.tap()
    wait_until_idle(page)
    assert [row[1:3] for row in read_table_rows(rows)] == [[truth, predicted]] * int(count)
