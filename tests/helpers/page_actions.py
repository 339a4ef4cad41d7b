"""User actions and locators shared by the browser tests."""

from playwright.sync_api import expect

TIMEOUT_MS = 60_000
expect.set_options(timeout=20_000)

# Playwright's assertions poll at intervals of up to a second. An observer returns within one frame.
_WAIT_UNTIL_IDLE = """async (timeoutMs) => {
  const getState = () => document.documentElement?.dataset.state;
  const signal = AbortSignal.timeout(timeoutMs);
  await new Promise(requestAnimationFrame);
  while (!["ready", "failed"].includes(getState()) && !signal.aborted) {
    let observer;
    await new Promise((resolve) => {
      signal.onabort = resolve;
      observer = new MutationObserver(resolve);
      observer.observe(document, { subtree: true, attributeFilter: ["data-state"] });
    });
    observer.disconnect();
    await new Promise(requestAnimationFrame);
  }
  return getState();
}"""


def wait_until_idle(page):
    """Wait until no request is pending and every reply is rendered."""
    state = page.evaluate(_WAIT_UNTIL_IDLE, TIMEOUT_MS)
    assert state == "ready", f"data-state is {state!r}:\n{page.inner_text('body')}"


def accept_first_target(page):
    """Answer the target question with its first candidate, if the page asks."""
    candidate = page.get_by_test_id("target-question").locator("li button").first
    if candidate.count():
        candidate.click()
        wait_until_idle(page)


def open_file(page, file, content=None, test_id="file", accept_target=True):
    """Upload `file`, which is a path, or a file name if `content` is given."""
    if content is not None:
        buffer = content.encode() if isinstance(content, str) else content
        file = {"name": file, "mimeType": "application/octet-stream", "buffer": buffer}
    page.get_by_test_id(test_id).set_input_files(file)
    wait_until_idle(page)
    if accept_target:
        accept_first_target(page)


def show_view(page, view):
    page.locator(f"nav [data-view={view}]").click()
    wait_until_idle(page)


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    wait_until_idle(page)


def select_option(page, label, value):
    page.get_by_role("combobox", name=label, exact=True).select_option(value)
    wait_until_idle(page)


def set_k(page, k):
    page.get_by_role("spinbutton", name="k", exact=True).fill(str(k))
    wait_until_idle(page)


def fill_case(page, *values):
    for field, value in zip(page.locator(".case-form input").all(), values, strict=True):
        field.fill(str(value))
    wait_until_idle(page)


def get_prediction(page):
    return page.get_by_test_id("prediction")


def get_error_rate(page):
    return page.get_by_test_id("error-rate")


def read_neighbors(page):
    return read_table_rows(page.get_by_test_id("neighbors"))


def read_table_rows(table):
    """Return the text of each cell in the table's body."""
    return table.locator("tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))"
    )


def read_headlines(page):
    return [get_prediction(page).text_content(), get_error_rate(page).text_content()]


def read_k(page):
    return int(page.get_by_role("spinbutton", name="k", exact=True).input_value())


def add_point(page):
    show_view(page, "explore")
    if not page.get_by_role("button", name="Add", exact=True).count():
        page.get_by_role("button", name="Edit points").click()
    click_button(page, "Add")


def has_unload_warning(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")
