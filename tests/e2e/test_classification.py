"""The main workflow: select data, enter a case, change a setting, read the prediction."""

import pytest
from playwright.sync_api import expect

from tests.helpers.page_actions import (
    fill_case,
    get_error_rate,
    get_prediction,
    open_file,
    read_table_rows,
    select_option,
    set_k,
    wait_until_idle,
)

FRUIT_CSV = "weight,skin,fruit\n" + "".join(
    f"{150 + n},smooth,apple\n{60 + n},furry,kiwi\n" for n in range(10)
)


def test_default_page_classifies_movie_sample(open_page):
    page = open_page()
    expect(get_prediction(page)).to_contain_text("Romance 3 votes of 3")
    expect(get_error_rate(page)).to_contain_text("0 of 6 wrong")
    assert [row[:3] for row in read_table_rows(page.get_by_test_id("neighbors"))] == [
        ["He's Not Really into Dudes", "Romance", "18.87"],
        ["Beautiful Woman", "Romance", "19.24"],
        ["California Man", "Romance", "20.52"],
    ]


def test_results_update_with_case_and_settings(open_page):
    page = open_page()
    fill_case(page, 90, 10)
    expect(get_prediction(page)).to_contain_text("Action 3 votes of 3")
    fill_case(page, 18, 90)
    select_option(page, "Distance", "manhattan")
    assert [row[2] for row in read_table_rows(page.get_by_test_id("neighbors"))] == [
        "26.00",
        "26.00",
        "29.00",
    ]
    set_k(page, 5)
    expect(get_prediction(page)).to_contain_text("Romance 3 votes of 5")
    expect(get_error_rate(page)).to_contain_text("6 of 6 wrong")
    expect(page.locator("[data-code='scores.outvoted']")).to_contain_text("can never win")
    set_k(page, 6)
    expect(get_prediction(page)).to_contain_text("Romance 3 votes of 6")
    expect(get_error_rate(page)).to_contain_text("5")
    expect(get_error_rate(page)).not_to_contain_text("wrong")
    fill_case(page, "many", 90)
    expect(get_prediction(page)).to_contain_text("many")


def test_samples_load_with_their_settings(open_page):
    page = open_page()
    for sample, test_size in [("dating", 100), ("iris", 150), ("penguins", 344)]:
        select_option(page, "Data set", sample)
        expect(get_error_rate(page)).to_contain_text(f"of {test_size} wrong")
        expect(get_prediction(page)).to_contain_text("votes of")
    select_option(page, "Data set", "points")
    expect(get_prediction(page)).to_contain_text("B 2 votes of 3")


@pytest.mark.parametrize("name", ["datingTestSet.txt", "datingTestSet2.txt"])
def test_dating_file_matches_published_results(open_page, real_data, name):
    page = open_page()
    open_file(page, real_data / name)
    expect(get_error_rate(page)).to_contain_text("5% 5 of 100 wrong")
    fill_case(page, 10000, 10, 0.5)
    expect(get_prediction(page)).to_contain_text("small doses")
    select_option(page, "Scaling", "none")
    expect(get_error_rate(page)).to_contain_text("24% 24 of 100 wrong")


def test_dropped_file_opens_and_invalid_file_preserves_state(open_page):
    page = open_page()
    data_transfer = page.evaluate_handle(
        """text => {
            const data = new DataTransfer();
            data.items.add(new File([text], 'fruit.csv'));
            return data;
        }""",
        FRUIT_CSV,
    )
    page.dispatch_event("body", "drop", {"dataTransfer": data_transfer})
    wait_until_idle(page)
    page.get_by_role("textbox", name="weight").fill("65")
    select_option(page, "skin", "furry")
    expect(get_prediction(page)).to_contain_text("kiwi 5 votes of 5")
    open_file(page, "empty.csv", "")
    expect(page.get_by_test_id("problem")).to_contain_text("no rows of data")
    expect(get_prediction(page)).to_contain_text("kiwi 5 votes of 5")
    expect(get_error_rate(page)).to_contain_text("0 of 20 wrong")
