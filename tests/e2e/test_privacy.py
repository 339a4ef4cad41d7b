"""Network requests, the content security policy in the page and the worker, and the About dialog."""

import re

import pytest
from playwright.sync_api import expect

from knncore import __version__
from tests.helpers.hosting import serve_directory
from tests.helpers.page_actions import open_file, show_view, wait_until_idle
from tests.helpers.page_assertions import assert_accessible
from tests.helpers.site_actions import FRUIT_CSV, expect_offline_status, open_about_dialog, open_url
from tools.paths import REQUIREMENTS

COLLECT_POLICY_VIOLATIONS = """async (otherOrigin) => {
  const violations = [];
  addEventListener("securitypolicyviolation", (event) => violations.push(event.effectiveDirective));
  await new Promise(setTimeout);  // The driver's own call is exempt from the ban on eval.
  try { new Function("")(); } catch (error) { violations.push(error.name); }
  const request = new XMLHttpRequest();
  try { request.open("GET", otherOrigin, false); request.send(); } catch {}
  for (let attempt = 0; attempt < 100 && !violations.includes("connect-src"); attempt++) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return violations;
}"""


def test_requests_only_get_static_site_files(new_page, site_directory, site_url, workbook):
    page = new_page(service_workers="allow")
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    page.on("websocket", lambda socket: requests.append(socket))
    page.goto(site_url)
    expect_offline_status(page, "ready")
    open_file(page, "private.xlsx", workbook)
    open_file(page, "private.csv", FRUIT_CSV)
    for view in page.locator("nav [data-view]").evaluate_all("tabs => tabs.map(tab => tab.dataset.view)"):
        show_view(page, view)
    files = {
        site_url,
        *(site_url + path.relative_to(site_directory).as_posix() for path in site_directory.rglob("*")),
    }
    sent = [request for request in requests if not request.url.startswith("blob:")]
    assert any(request.service_worker for request in sent)
    for request in sent:
        assert (request.method, request.post_data_buffer) == ("GET", None)
        assert request.url in files
        assert not re.search("private|cherry|grams", str(request.headers))
    assert page.context.cookies() == []


@pytest.mark.parametrize("edition", ["site", "one file"])
def test_content_security_policy_applies_to_page_and_worker(browser, site_directory, site_url, edition):
    with browser.new_context() as context, serve_directory(site_directory) as other_origin:
        page = context.new_page()
        page.goto(site_url if edition == "site" else (site_directory / "knn-lab.html").as_uri())
        wait_until_idle(page)
        [worker] = page.workers
        for scope in (page, worker):
            assert {"connect-src", "EvalError"} <= set(
                scope.evaluate(COLLECT_POLICY_VIOLATIONS, other_origin)
            )


def test_about_dialog_lists_version_credits_and_licences(new_page, site_url):
    page = open_url(new_page, site_url, viewport={"width": 360, "height": 740})
    about = open_about_dialog(page)
    expect(about).to_contain_text(f"Version {__version__}.")
    expect(about).to_contain_text("Harrington")
    wheels = re.findall(r"^([\w-]+)==(\S+)", (REQUIREMENTS / "browser.txt").read_text(), re.MULTILINE)
    for name in ["Pyodide", "CPython", "preact", "comlink", *map(" ".join, wheels)]:
        entry = about.locator("details", has=page.locator("summary", has_text=name)).first
        expect(entry).to_contain_text(re.compile("warrant", re.IGNORECASE))
    about.get_by_text("Pyodide").first.click()
    expect(about.get_by_text("https://github.com/pyodide/pyodide/tree/")).to_be_visible()
    assert about.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    assert_accessible(page, "dialog")
