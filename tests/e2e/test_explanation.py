"""The Why view: each step of the algorithm, with the actual values."""

import re

from playwright.sync_api import expect

from tests.helpers.page_actions import (
    fill_case,
    open_file,
    read_table_rows,
    select_option,
    set_k,
    show_view,
    wait_until_idle,
)
from tests.helpers.page_assertions import assert_accessible, assert_no_overflow

TIED_CSV = "x,colour,label\n1,red,A\n2,red,B\n3,red,A\n-3,red,B\n3,red,B\n-3,red,B\n9,blue,A\n,blue,A\n7,,\n"


def select_step(page, step):
    page.locator(f"[data-step='{step}']").click()
    wait_until_idle(page)
    return page.get_by_test_id("step")


def read_formulas(container):
    return container.locator("li .formula, .why-total").all_text_contents()


def read_column_shares(page):
    return page.get_by_test_id("column-shares").locator("li b").all_inner_texts()


def test_movie_explanation_steps(open_page):
    page = open_page()
    show_view(page, "explain")
    step, distances, arithmetic = (page.get_by_test_id(name) for name in ("step", "distances", "arithmetic"))
    assert read_formulas(step) == ["18", "90"]

    page.get_by_role("button", name="Next: Measure").press("Enter")
    expect(page.get_by_role("heading", name="Measure the distances")).to_be_focused()
    assert [row[2] for row in read_table_rows(distances)] == [
        "20.52",
        "18.87",
        "19.24",
        "115.28",
        "117.41",
        "118.93",
    ]
    page.get_by_role("button", name="Distance to California Man").click()
    wait_until_idle(page)
    assert read_formulas(arithmetic) == [
        "(18 − 3)2 = 152 = 225",
        "(90 − 104)2 = 142 = 196",
        "√(225 + 196) = √421 = 20.52",
    ]
    assert arithmetic.locator("sup").all_inner_texts() == ["2"] * 4
    assert_accessible(page)

    select_step(page, 3)
    assert [row[3] for row in read_table_rows(distances)] == [
        "18.87",
        "19.24",
        "20.52",
        "115.28",
        "117.41",
        "118.93",
    ]
    set_k(page, 5)
    select_step(page, 4)
    assert [row[4] for row in read_table_rows(distances)] == ["1"] * 5 + ["–"]
    assert read_formulas(select_step(page, 5)) == ["1 + 1 + 1 = 3", "3 ÷ 5 = 60%", "1 + 1 = 2", "2 ÷ 5 = 40%"]
    expect(select_step(page, 6)).to_contain_text("That is “Romance”, with 3 votes of 5")

    set_k(page, 6)
    expect(page.get_by_test_id("subject")).to_contain_text(
        "goes to Romance, the tied class with the nearest voter"
    )
    assert read_formulas(page.locator("[data-outcome=settles]")) == ["18.87", "115.28"]
    assert_accessible(page)
    fill_case(page, 70, 30)
    expect(page.get_by_test_id("verdict")).to_contain_text("Action")

    fill_case(page, 18, 90)
    set_k(page, 3)
    select_option(page, "Votes", "distance")
    assert read_formulas(select_step(page, 5))[0] == "1/18.87 + 1/19.24 + 1/20.52 = 0.1537"
    select_step(page, 2)
    for metric, total in [
        ("manhattan", "15 + 14 = 29.00"),
        ("chebyshev", "max(15, 14) = 15.00"),
        ("cosine", "(0.02798 + 0.0003611) ÷ 2 = 0.02834 ÷ 2 = 0.01417"),
        ("minkowski", "(225 + 196)1/2 = 4211/2 = 20.52"),
    ]:
        select_option(page, "Distance", metric)
        assert read_formulas(arithmetic)[-1] == total
    # Nearly parallel rows need more digits for their difference to be visible.
    select_option(page, "Distance", "cosine")
    fill_case(page, 3, 103)
    assert read_formulas(arithmetic)[0] == "(0.0291139 − 0.0288342)2 = 0.00027972 = 7.824e-8"
    fill_case(page, 18, 90)
    select_option(page, "Distance", "euclidean")
    select_option(page, "Scaling", "minmax")
    assert read_formulas(select_step(page, 1)) == [
        "(18 − 1) ÷ (101 − 1) = 0.17",
        "(90 − 2) ÷ (104 − 2) = 0.8627",
    ]
    select_option(page, "Scaling", "zscore")
    assert read_formulas(step)[0] == "(18 − 50.6667) ÷ 48.6781 = −0.6711"


def test_dominant_feature_is_reported_until_scaling_is_enabled(open_page):
    page = open_page("sample=dating", color_scheme="dark")
    show_view(page, "explain")
    select_option(page, "Scaling", "none")
    assert float(read_column_shares(page)[0].strip(">%")) > 99
    expect(page.get_by_test_id("column-shares")).to_contain_text(
        "“Frequent-flyer miles a year” swamps the rest"
    )
    select_step(page, 4)
    assert_accessible(page)
    page.get_by_role("button", name="Last page").click()
    wait_until_idle(page)
    assert read_table_rows(page.get_by_test_id("distances"))[-1][0] == "1000"
    page.get_by_role("button", name="Turn scaling on").click()
    wait_until_idle(page)
    assert all(10 < float(share.rstrip("%")) < 60 for share in read_column_shares(page))


def test_explanation_of_ties_missing_values_and_categories(open_page):
    page = open_page()
    open_file(page, "tied.csv", TIED_CSV)
    show_view(page, "explain")
    select_option(page, "Scaling", "none")
    set_k(page, 4)
    page.get_by_role("textbox", name="x").fill("0")
    select_step(page, 4)
    expect(page.get_by_test_id("shared-place")).to_contain_text(
        "4 rows are equally near, with only 1 place left"
    )
    votes = [row[4] for row in read_table_rows(page.get_by_test_id("distances"))]
    assert votes == ["1"] * 3 + ["0.25"] * 4 + ["–"]
    page.get_by_role("button", name="Distance to Row 8").click()
    arithmetic = page.get_by_test_id("arithmetic")
    expect(arithmetic).to_contain_text("takes the training rows' median")
    assert read_formulas(arithmetic) == ["(0 − 2)2 = 22 = 4", "red ≠ blue → 12 = 1", "√(4 + 1) = √5 = 2.236"]
    assert read_formulas(select_step(page, 5))[::2] == [
        "1 + 1 + 0.25 = 2.25",
        "1 + 0.25 + 0.25 + 0.25 = 1.75",
    ]

    show_view(page, "predict")
    page.get_by_role("button", name=re.compile("Row 9", re.I)).click()
    expect(page.get_by_test_id("subject")).to_contain_text("Row 9: why “A”?")
    assert read_formulas(select_step(page, 1)) == ["7", "(blank)"]
    expect(page.get_by_test_id("step")).to_contain_text("blank is a value of its own")
    page.get_by_role("textbox", name="x").fill("-3")
    expect(page.get_by_test_id("subject")).to_contain_text("New case: why “B”?")


def test_test_row_explanation_uses_its_training_fold(open_page):
    page = open_page("lang=zh-Hans", viewport={"width": 360, "height": 740}, has_touch=True)
    show_view(page, "test")
    page.get_by_role("button", name="3 个“动作片”被预测为“动作片”").tap()
    page.get_by_test_id("tested-rows").get_by_role("button").last.tap()
    expect(page.get_by_test_id("subject")).to_contain_text("5 行训练数据")
    distances = page.get_by_test_id("distances")
    assert [row[3] for row in read_table_rows(distances)] == ["3.162", "8.544", "125.10", "137.19", "139.39"]
    distances.get_by_role("button").last.tap()
    expect(page.locator(".why-total")).to_have_text("√(9025 + 10,404) = √19,429 = 139.39")
    expect(page.locator(".why-total")).to_be_in_viewport()
    assert_no_overflow(page)

    select_option(page, "测试方式", "holdout:0.2")
    expect(page.locator(".why .refusal")).to_contain_text("第 6 行不是测试行")
    page.get_by_role("button", name="改为解释新样本").tap()
    expect(page.get_by_test_id("subject")).to_contain_text("未知电影：为什么是“爱情片”？")
