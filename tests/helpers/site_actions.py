"""Navigation and smoke checks shared by the tests of the site, the one-file edition and the wheel."""

from playwright.sync_api import expect

from tests.helpers.page_actions import TIMEOUT_MS, get_error_rate, open_file, wait_until_idle

# The last melon is labelled as a cherry, which gives 1 error in 21.
FRUIT_CSV = "grams,width,fruit\n" + "".join(
    [f"{5.5 + n % 7},{1.5 + n % 3},cherry\n{900.5 + n % 7},{14.5 + n % 3},melon\n" for n in range(10)]
    + ["903.5,15.5,cherry\n"]
)
DATING_FILE_NAME = "datingTestSet.txt"


def open_url(new_page, url, **options):
    page = new_page(allowed_urls=[url], **options)
    page.goto(url)
    wait_until_idle(page)
    return page


def reload_page(page):
    page.reload()
    wait_until_idle(page)


def expect_offline_status(page, status):
    expect(page.get_by_test_id("offline")).to_have_attribute("data-status", status, timeout=TIMEOUT_MS)


def open_about_dialog(page):
    page.get_by_role("button", name="About", exact=True).click()
    return page.get_by_role("dialog")


def expect_fruit_csv_result(page):
    open_file(page, "fruit.csv", FRUIT_CSV)
    expect(get_error_rate(page)).to_contain_text("1 of 21")


def expect_dating_result(page, real_data):
    open_file(page, real_data / DATING_FILE_NAME)
    expect(get_error_rate(page)).to_contain_text("5 of 100")
