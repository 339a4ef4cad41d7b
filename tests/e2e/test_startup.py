"""Start-up: progress display, error messages, retries and download size."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from tests.helpers.page_actions import (
    TIMEOUT_MS,
    click_button,
    open_file,
    select_option,
    show_view,
    wait_until_idle,
)
from tests.helpers.site_actions import open_url
from tools.paths import ROOT
from tools.runtime import LAZY_SAMPLES
from tools.trim import FALLBACK_PACK, LAZY_PACKAGES


def expect_state(page, state):
    expect(page.locator("html")).to_have_attribute("data-state", state, timeout=TIMEOUT_MS)


def respond_not_found(route):
    route.fulfill(status=404)


def respond_truncated(route):
    route.fulfill(body=route.fetch().body()[:-1000])


def respond_corrupted(route):
    body = bytearray(route.fetch().body())
    body[len(body) // 2] ^= 1
    route.fulfill(body=bytes(body))


def respond_with_captive_portal(route):
    route.fulfill(body="<!doctype html><title>Sign in to this network</title>", content_type="text/html")


def abort_request(route):
    route.abort()


def respond_with_invalid_wasm(route):
    route.fulfill(body=gzip.compress(b"\0asm\x02\0\0\0"))


@pytest.mark.parametrize(
    ("file", "route_handler", "expected_text"),
    [
        ("interpreter", respond_not_found, "missing"),
        ("numpy", respond_truncated, "damaged"),
        ("stdlib", respond_corrupted, "damaged"),
        ("worker", respond_with_captive_portal, "damaged"),
        ("knncore", abort_request, "answer"),
        ("interpreter", respond_with_invalid_wasm, "browser"),
    ],
)
def test_runtime_download_failure_shows_error(new_page, site_url, file, route_handler, expected_text):
    page = new_page()
    page.route(f"**/assets/{file}-*", route_handler)
    page.goto(site_url)
    expect_state(page, "failed")
    expect(page.get_by_role("alert")).to_contain_text(expected_text)
    expect(page.locator("body")).not_to_contain_text("Traceback")


def test_retry_fetches_only_what_failed(new_page, site_url):
    page = new_page()
    page.route("**/assets/numpy-*", respond_truncated)
    page.goto(site_url)
    expect_state(page, "failed")
    page.unroute("**/assets/numpy-*")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.get_by_role("button", name="Retry").click()
    expect_state(page, "ready")
    expect(page.get_by_test_id("prediction")).to_contain_text("Romance")
    assert [url.rpartition("/")[2].partition("-")[0] for url in requests if url.endswith(".bin")] == ["numpy"]


def test_unsupported_browser_shows_error(new_page, site_url):
    page = new_page()
    page.add_init_script("delete window.DecompressionStream")
    page.goto(site_url)
    expect_state(page, "failed")
    expect(page.get_by_role("alert")).to_contain_text("browser")


def test_stalled_download_shows_progress_then_times_out(new_page, site_url):
    page = new_page()
    pending_routes = []
    page.clock.install()
    page.route("**/assets/interpreter-*", lambda route: pending_routes.append(route))
    page.goto(site_url, wait_until="domcontentloaded")
    expect_state(page, "loading")
    expect(page.get_by_role("progressbar").first).to_be_visible()
    for _ in range(20):  # The other files may still be arriving, which resets the timeout.
        page.clock.fast_forward(60_000)
    expect_state(page, "failed")
    expect(page.get_by_role("alert")).to_contain_text("answer")
    pending_routes[0].abort()


@pytest.mark.parametrize("fragment", ["", "sample=dating"])
def test_startup_fetches_each_file_once_and_no_lazy_package(new_page, site_url, site_directory, fragment):
    page = new_page()
    page.goto(f"{site_url}#{fragment}")
    wait_until_idle(page)
    fetched = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    expected_names = [
        path.name
        for path in (site_directory / "assets").glob("*.bin")
        if not path.name.startswith((*LAZY_PACKAGES, *LAZY_SAMPLES, FALLBACK_PACK, "licences"))
    ]
    assert sorted(url.rpartition("/")[2] for url in fetched if url.endswith(".bin")) == sorted(expected_names)


def test_startup_download_is_within_its_budget(site_directory):
    startup_files = [
        "index.html",
        *re.findall(r'"(assets/[^"]+\.(?:bin|js|css))"', (site_directory / "index.html").read_text()),
    ]
    assert (
        4e6
        < sum(len(gzip.compress((site_directory / name).read_bytes(), 6)) for name in startup_files)
        < 5.8e6
    )


def test_failed_lazy_package_download_can_be_retried(new_page, site_url):
    page = open_url(new_page, site_url)
    # A project names its encoding, so nothing has needed charset_normalizer.
    open_file(page, ROOT / "tests" / "fixtures" / "v1" / "text-files.knn.json")
    show_view(page, "data")
    page.route("**/assets/charset_normalizer-*", abort_request)
    select_option(page, "Encoding", "")
    expect(page.locator(".stage")).to_contain_text("no answer")
    page.unroute("**/assets/charset_normalizer-*")
    click_button(page, "Retry")
    expect(page.get_by_test_id("cells")).to_contain_text("桃")
