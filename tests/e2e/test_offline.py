"""Offline use: the service worker's cache, and the one-file edition."""

import os
import shutil

import pytest
from playwright.sync_api import expect

from tests.helpers.chromium import LAUNCH_ARGUMENTS
from tests.helpers.hosting import serve_directory
from tests.helpers.page_actions import (
    get_error_rate,
    get_prediction,
    open_file,
    select_option,
    wait_until_idle,
)
from tests.helpers.site_actions import (
    FRUIT_CSV,
    expect_dating_result,
    expect_fruit_csv_result,
    expect_offline_status,
    open_about_dialog,
    open_url,
    reload_page,
)
from tools.browser import find_chromium


@pytest.fixture(params=["stopped server", "one file"])
def offline_page(request, new_page, site_directory, tmp_path):
    """A started page whose server is unavailable."""
    if request.param == "one file":
        copied_file = shutil.copy(site_directory / "knn-lab.html", tmp_path / "my copy.html")
        assert copied_file.stat().st_size <= 15_000_000
        return open_url(new_page, copied_file.as_uri(), offline=True)
    with serve_directory(site_directory) as url:
        page = open_url(new_page, url, service_workers="allow")
        expect_offline_status(page, "ready")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    reload_page(page)
    return page


def test_lazy_packages_load_offline(offline_page, workbook, request):
    page = offline_page
    expect(get_prediction(page)).to_contain_text("Romance")
    expect_offline_status(page, "ready")
    expect(open_about_dialog(page)).to_contain_text("MPL-2.0")
    page.keyboard.press("Escape")
    expect_fruit_csv_result(page)
    open_file(page, "fruit.xlsx", workbook)
    expect(get_error_rate(page)).to_contain_text("0 of 20")
    chinese_csv = FRUIT_CSV.replace("grams,width,fruit", "重量,宽度,水果").replace("cherry", "樱桃")
    open_file(page, "水果.csv", chinese_csv.encode("gb18030"))
    expect(page.locator(".case-form")).to_contain_text("宽度")
    expect(get_error_rate(page)).to_contain_text("1 of 21")
    select_option(page, "Data set", "penguins")
    expect(get_error_rate(page)).to_contain_text("of 344")
    select_option(page, "Data set", "digits")
    expect(get_error_rate(page)).to_contain_text("of 1797")
    if "KNNCORE_REAL_DATA" in os.environ:
        expect_dating_result(page, request.getfixturevalue("real_data"))
    select_option(page, "Language", "zh-Hant")
    expect(page.get_by_test_id("offline")).to_have_text("可以離線使用")


def test_one_file_edition_without_site_url_offers_no_link(new_page, site_directory):
    page = open_url(new_page, (site_directory / "knn-lab.html").as_uri())
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.locator(".project-panel button")).to_be_visible()
    expect(page.get_by_test_id("link")).to_have_count(0)


def test_offline_status_requires_complete_cache(new_page, site_directory, tmp_path):
    site_copy = shutil.copytree(site_directory, tmp_path / "lab")
    [lazy_pack] = site_copy.glob("assets/xlsxwriter-*")
    original_bytes = lazy_pack.read_bytes()
    lazy_pack.write_bytes(original_bytes[:-1])
    with serve_directory(site_copy) as url:
        page = open_url(new_page, url, service_workers="allow")
        expect_offline_status(page, "failed")
        assert page.evaluate("caches.keys()") == []
        lazy_pack.write_bytes(original_bytes)
        page.get_by_role("button", name="Save it now").click()
        expect_offline_status(page, "ready")

        # Another site on the same origin can delete the caches.
        page.evaluate("caches.keys().then((names) => Promise.all(names.map((name) => caches.delete(name))))")
        reload_page(page)
        expect_offline_status(page, "ready")
        assert page.evaluate("(path) => caches.match(path).then(Boolean)", f"assets/{lazy_pack.name}")

        shutil.rmtree(site_copy)
        site_copy.mkdir()
        (site_copy / "index.html").write_text("Another project")
        reload_page(page)
        expect_offline_status(page, "failed")
        page.goto("about:blank")
        page.goto(url)
        expect(page.locator("body")).to_have_text("Another project")


def test_app_is_installable_and_registers_service_worker_after_startup(browser, site_url, tmp_path):
    # Chromium installs nothing from the private profiles that other tests use.
    path = find_chromium(browser.browser_type)
    with browser.browser_type.launch_persistent_context(
        tmp_path, executable_path=path, args=LAUNCH_ARGUMENTS
    ) as context:
        page = context.new_page()
        page.add_init_script("""const workers = navigator.serviceWorker, register = workers.register;
          workers.register = (...args) => {
            window.predictionAtRegistration = document.querySelector("[data-testid=prediction]").textContent;
            return register.apply(workers, args);
          }""")
        page.goto(f"{site_url}#lang=en")
        expect_offline_status(page, "ready")
        assert "Romance" in page.evaluate("predictionAtRegistration")
        assert context.new_cdp_session(page).send("Page.getInstallabilityErrors") == {
            "installabilityErrors": []
        }


def test_insecure_context_disables_only_offline_cache(browser, site_directory, site_url):
    url = site_url.replace("127.0.0.1", "classroom.test")
    loopback_arguments = ["--host-resolver-rules=MAP classroom.test 127.0.0.1", "--no-proxy-server"]
    with browser.browser_type.launch(
        executable_path=find_chromium(browser.browser_type), args=[*LAUNCH_ARGUMENTS, *loopback_arguments]
    ) as other_browser:
        page = other_browser.new_page(locale="en-US")
        page.goto(url)
        wait_until_idle(page)
        assert page.evaluate("isSecureContext") is False
        expect_offline_status(page, "unavailable")
        expect_fruit_csv_result(page)
        with page.expect_download() as download:
            open_about_dialog(page).get_by_role("link", name="one-file edition").click()
        assert download.value.path().read_bytes() == (site_directory / "knn-lab.html").read_bytes()
        page.context.set_offline(True)
        page.get_by_role("link", name="one-file edition").click()
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Go online")
