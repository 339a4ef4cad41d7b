"""Links and project files in the page: the URL fragment, the Share dialog, and data privacy."""

import io
import json
import zipfile
from pathlib import Path
from urllib.parse import unquote

from playwright.sync_api import expect

from knncore.app.handlers.sharing import create_share_link, get_url_fragment, save_project
from knncore.io import MAX_BYTES
from tests.helpers.page_actions import (
    add_point,
    fill_case,
    get_prediction,
    has_unload_warning,
    open_file,
    read_headlines,
    select_option,
    set_k,
    show_view,
    wait_until_idle,
)
from tests.helpers.sharing_examples import (
    FILES,
    SAMPLE_STATE,
    TEXT_FILES_STATE,
    WORKBOOK_STATE,
    create_session,
    iter_leaves,
    open_bytes,
    open_link,
)
from tests.helpers.spreadsheets import paste_text

SECRETS = ["payroll", "Zanzibar", "bonus", "verdict", "sacked", "promoted", "Quito", "nextmonth"]
PAYROLL = "bonus,years,office,verdict\n" + "".join(
    f"{7 * n}.5,{n % 7}.25,{('Zanzibar', 'Quito')[n % 2]},{('sacked', 'promoted')[n // 6]}\n"
    for n in range(12)
)

RECORD_URLS = """
for (const name of ["pushState", "replaceState"]) {
  const original = history[name].bind(history);
  history[name] = (...args) => {
    recordedUrls.push(JSON.stringify(args));
    original(...args);
  };
}
window.recordedUrls = [];
"""
DRAG_K = """async (slider) => {
  for (let k = 1; k <= 25; k++) {
    slider.value = k;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await Promise.resolve();
  }
}"""


def get_fragment(page):
    return page.evaluate("location.hash.slice(1)")


def navigate_to_fragment(page, link):
    """Change the fragment of the open page, as pasting a link into the address bar does."""
    page.evaluate(
        "(hash) => new Promise((done) => { onhashchange = () => done(); location.hash = hash; })", link
    )
    wait_until_idle(page)


def open_share_dialog(page):
    page.locator(".header-button", has_text="Share").click()
    wait_until_idle(page)


def read_shared_link(page):
    wait_until_idle(page)
    return page.get_by_test_id("link").input_value()


def download_project(page):
    page.locator(".header-button").last.click()
    with page.expect_download() as download_event:
        page.locator(".project-panel button").click()
    wait_until_idle(page)
    return Path(download_event.value.path()).read_bytes()


def test_every_state_field_round_trips(open_page):
    """A unit test verifies that these examples set every field of the state."""
    link = get_url_fragment(create_session(), SAMPLE_STATE)
    page = open_page(link)
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hant")
    page.locator(".language-picker select").select_option("en")
    wait_until_idle(page)
    expected_state = {**SAMPLE_STATE, "language": "en"}
    assert open_link(get_fragment(page))[1]["opened"]["state"] == expected_state
    for state in (TEXT_FILES_STATE, WORKBOOK_STATE):
        link = create_share_link(create_session(), state, "", True)["url"]
        navigate_to_fragment(page, link)
        open_share_dialog(page)
        page.get_by_label("Include my data").check()
        assert read_shared_link(page).endswith(link)
        page.keyboard.press("Escape")
        open_file(page, "saved", save_project(create_session(), state))
        restored_state = open_bytes(download_project(page))[1]["state"]
        assert {leaf for leaf in iter_leaves(state) if not leaf[0].endswith(".id")} <= set(
            iter_leaves(restored_state)
        )


def test_shared_link_reproduces_results(open_page):
    page = open_page("sample=dating", permissions=["clipboard-read", "clipboard-write"])
    page.evaluate(RECORD_URLS)
    history_length, before = page.evaluate("history.length"), read_headlines(page)
    page.get_by_role("slider").first.evaluate(DRAG_K)
    wait_until_idle(page)
    assert "&k=25&" in get_fragment(page)
    assert page.evaluate("recordedUrls.length") <= 2
    select_option(page, "Scaling", "none")
    fill_case(page, 60000, 4, 1)
    add_point(page)
    show_view(page, "test")
    expected_headlines = read_headlines(page)
    assert expected_headlines != before
    assert page.evaluate("history.length") == history_length + 1
    assert not has_unload_warning(page)
    page.reload()
    wait_until_idle(page)
    assert read_headlines(page) == expected_headlines

    open_share_dialog(page)
    expect(page.get_by_role("dialog")).to_contain_text("on the clipboard")
    assert page.evaluate("navigator.clipboard.readText()") == page.get_by_test_id("link").input_value()
    expect(page.get_by_label("Include my data")).to_have_count(0)
    page.get_by_text("Hide controls").click()
    for control in ("Settings", "“Test” tab"):
        page.get_by_role("checkbox", name=control).check()
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("button", name="projector").click()
    assert page.locator("dialog dialog .qr").bounding_box()["height"] > 0.85 * page.viewport_size["height"]
    assert "hide" not in get_fragment(page)
    expect(page.locator(".settings-form")).to_have_count(1)
    page.reload()
    wait_until_idle(page)
    assert json.loads(download_project(page))["state"]["hidden"] == ["settings", "test"]
    select_option(page, "Data set", "iris")
    assert "hidden" not in json.loads(download_project(page))["state"]

    student = open_page(link.partition("#")[2], viewport={"width": 360, "height": 740})
    assert read_headlines(student) == expected_headlines
    expect(student.locator(".settings-form, [data-view=test]")).to_have_count(0)
    expect(student.locator("[data-view=explore]")).to_have_attribute("aria-current", "page")


def test_link_applies_before_first_render_and_invalid_links_show_errors(new_page, site_url):
    page, pending_routes = new_page(), []
    page.route("**/assets/interpreter-*", lambda route: pending_routes.append(route))
    page.add_init_script(
        """window.shown = new Set();
        new MutationObserver(() => shown.add(document.querySelector(".data-picker select")?.value ?? ""))
          .observe(document, { subtree: true, childList: true });"""
    )
    page.goto(f"{site_url}#sample=iris&lang=zh-Hans", wait_until="domcontentloaded")
    expect(page.get_by_role("button", name="分享")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("data-state", "loading")
    page.unroute("**/assets/interpreter-*")
    wait_until_idle(page)
    assert page.evaluate("[...shown]") == ["", "iris"]

    valid_fragment = get_fragment(page)
    for link, expected_text in {
        valid_fragment[:-1]: "截断",
        valid_fragment.replace("iris", "dating"): "改动",
        "v=9": "更新版本",
        "k=0": "超出范围",
    }.items():
        navigate_to_fragment(page, link)
        expect(page.get_by_test_id("bad-link")).to_contain_text(expected_text)
        expect(get_prediction(page)).to_be_hidden()
        assert get_fragment(page) == link
    page.get_by_role("button", name="重新开始").click()
    wait_until_idle(page)
    assert "sample=movies" in get_fragment(page)


def test_user_data_is_absent_from_requests_urls_and_shared_storage(new_page, site_url):
    page, request_log = new_page(), []
    page.context.on(
        "request",
        lambda request: request_log.append(
            f"{request.method} {request.url} {request.headers} {request.post_data}"
        ),
    )
    page.on("websocket", lambda socket: request_log.append(f"SOCKET {socket.url}"))
    page.on("dialog", lambda dialog: dialog.accept())
    page.context.add_init_script(RECORD_URLS)
    page.goto(site_url)
    wait_until_idle(page)
    open_file(page, "payroll.csv", PAYROLL)
    set_k(page, 3)
    fill_case(page, 7319, 3)
    select_option(page, "office", "Zanzibar")
    add_point(page)
    show_view(page, "predict")
    open_file(page, "nextmonth.csv", "office,bonus,years\nQuito,7319,2\n", "second-file")
    for view in ("explain", "test", "data", "tune", "explore"):
        show_view(page, view)
    expected_headlines = read_headlines(page)
    open_share_dialog(page)
    assert read_shared_link(page) == page.url
    page.get_by_label("Include my data").check()
    with_data = read_shared_link(page)
    assert "payroll" in with_data
    page.keyboard.press("Escape")
    open_share_dialog(page)
    assert read_shared_link(page) == page.url
    page.keyboard.press("Escape")
    assert has_unload_warning(page)
    urls = page.evaluate("recordedUrls")

    page.reload()
    wait_until_idle(page)
    assert read_headlines(page) == expected_headlines
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    page = other_tab
    wait_until_idle(page)
    expect(page.get_by_test_id("needs-file")).to_be_visible()
    open_file(page, "payroll.csv", PAYROLL, "link-file")
    expect(page.get_by_role("spinbutton", name="k", exact=True)).to_have_value("3")
    expect(page.get_by_test_id("opening-notes")).to_contain_text("left out the edited points")

    navigate_to_fragment(page, with_data.partition("#")[2][:-30])
    expect(page.get_by_test_id("bad-link")).to_contain_text("cut short")
    urls.append(page.url)
    navigate_to_fragment(page, with_data.partition("#")[2])
    assert read_headlines(page) == expected_headlines
    expect(page.get_by_test_id("opening-notes")).to_contain_text("taken out of the address")
    urls += [*page.evaluate("recordedUrls"), page.url]

    files = {site_url, *page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")}
    assert len(request_log) > len(files) > 5
    assert len(urls) > 8
    assert all(
        line.startswith((f"GET {site_url}", "GET blob:")) and line.endswith(" None") for line in request_log
    )
    assert not any("?" in line.split()[1] for line in request_log)
    stores = json.dumps([page.context.storage_state(indexed_db=True), page.title()])
    for text in (*request_log, *urls, stores):
        assert [secret for secret in SECRETS if secret in unquote(text)] == []
    assert not any(key in url for url in urls for key in ("case=", "edits=", "data="))


def test_edits_are_unsaved_until_saved_in_project(open_page):
    page = open_page()
    open_file(page, "payroll.csv", PAYROLL)
    assert not has_unload_warning(page)
    add_point(page)
    expected_headlines = read_headlines(page)
    page.get_by_role("button", name="Lessons").click()
    page.locator("dialog li button").first.click()
    wait_until_idle(page)
    assert has_unload_warning(page)
    select_option(page, "Data set", "iris")
    assert has_unload_warning(page)
    select_option(page, "Data set", "payroll.csv")
    assert read_headlines(page) == expected_headlines

    project = download_project(page)
    assert not has_unload_warning(page)
    select_option(page, "Data set", "iris")
    open_file(page, "renamed.csv", project[:-40])
    expect(page.get_by_test_id("problem")).to_contain_text("damaged or cut short")
    open_file(page, "renamed.csv", project)
    assert read_headlines(page) == expected_headlines


def test_reopened_workbook_exports_text_ids(open_page):
    page = open_page()
    open_file(page, "orchard.knn.json", save_project(create_session(), {**WORKBOOK_STATE, "view": "predict"}))
    with page.expect_download() as download_event:
        page.get_by_role("button", name="Excel").click()
    with zipfile.ZipFile(io.BytesIO(Path(download_event.value.path()).read_bytes())) as book:
        assert b">00001</t>" in b"".join(map(book.read, book.namelist()))

    link = get_url_fragment(create_session(), {**WORKBOOK_STATE, "settings": {"feature_weights": {"2": 3}}})
    navigate_to_fragment(page, link)
    open_file(page, "other.csv", PAYROLL)
    expect(page.get_by_test_id("problem")).to_contain_text("no such sheet")
    assert get_fragment(page) == link
    open_file(page, "orchard.xlsx", FILES["book"])
    expect(page.get_by_test_id("opening-notes")).to_contain_text("2 (重量)")


DROP_FILES = """(files) => {
  for (const { name, text, size, errorName, delay } of files) {
    const file = new File([text ?? ""], name);
    if (size) Object.defineProperty(file, "size", { value: size });
    const read = file.arrayBuffer.bind(file);
    file.arrayBuffer = async () => {
      (window.readFileNames ??= []).push(name);
      await new Promise((resolve) => setTimeout(resolve, delay));
      if (errorName) throw new DOMException("", errorName);
      return read();
    };
    const drop = new Event("drop", { cancelable: true });
    drop.dataTransfer = { types: ["Files"], files: [file], items: [] };
    dispatchEvent(drop);
  }
}"""


def test_unreadable_files_preserve_state(open_page):
    page = open_page()
    for file, expected_text in [
        ({"name": "huge.csv", "size": MAX_BYTES + 1}, "200 MB"),
        ({"name": "Documents", "errorName": "NotFoundError"}, "If it is a folder"),
    ]:
        page.evaluate(DROP_FILES, [file])
        wait_until_idle(page)
        expect(page.get_by_test_id("problem")).to_contain_text(expected_text)
        expect(get_prediction(page)).to_contain_text("Romance")
    assert page.evaluate("readFileNames") == ["Documents"]

    slow = {"name": "first.csv", "text": "a,b\n1,early\n2,early\n", "delay": 400}
    page.evaluate(DROP_FILES, [slow, {"name": "second.csv", "text": PAYROLL}])
    wait_until_idle(page)
    expect(page.locator(".data-picker option:checked")).to_have_text("second.csv")
    expect(page.get_by_test_id("problem")).to_have_count(0)

    project = save_project(create_session(), {**TEXT_FILES_STATE, "view": "explore"}).decode()
    show_view(page, "predict")
    paste_text(page, project)
    expect(page.locator(".data-picker option:checked")).to_have_text(TEXT_FILES_STATE["source"]["file"].name)
