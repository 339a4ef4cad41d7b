import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.helpers.hosting import serve_directory
from tests.helpers.page_monitor import DEFAULT_CONTEXT_OPTIONS, PageMonitor
from tools.paths import ROOT

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The directory of public data files, which can't be redistributed in this repository."""
    directory = os.environ.get("KNNCORE_REAL_DATA")
    if not directory:
        pytest.skip("KNNCORE_REAL_DATA is not set")
    return Path(directory)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    from tests.helpers.chromium import LAUNCH_ARGUMENTS
    from tools.browser import HEADLESS_SHELL, find_chromium

    with sync_playwright() as playwright:
        path = shutil.which(HEADLESS_SHELL) or find_chromium(playwright.chromium)
        if not path:
            pytest.fail("No Chrome or Chromium: run `python3 build.py test`")
        yield playwright.chromium.launch(executable_path=path, args=LAUNCH_ARGUMENTS)


@pytest.fixture(scope="session")
def start_server():
    """start_server(directory) serves `directory` until the session ends, and returns its URL."""
    with ExitStack() as servers:
        yield lambda directory: servers.enter_context(serve_directory(directory))


@pytest.fixture(scope="session")
def site_directory(tmp_path_factory):
    """A copy of the built site, so that a rebuild can't change it under a test."""
    built_directory = Path(os.environ.get("KNNCORE_SITE", ROOT / "dist"))
    if not (built_directory / "index.html").exists():
        pytest.fail(f"No site in {built_directory}: run `python3 build.py`")
    return shutil.copytree(built_directory, tmp_path_factory.mktemp("host") / "knn-lab")


@pytest.fixture(scope="session")
def site_url(site_directory, start_server):
    return start_server(site_directory)


@pytest.fixture
def new_page(browser, site_url):
    """new_page() returns a blank page in a new context. An external request or uncaught error fails the test.

    `allowed_urls` lists the other copies of the site that the test opens.
    """
    contexts, monitor = [], PageMonitor(site_url)

    def create_page(allowed_urls=(), **context_options):
        monitor.allowed_prefixes.extend(allowed_urls)
        contexts.append(
            monitor.watch_context(browser.new_context(**DEFAULT_CONTEXT_OPTIONS | context_options))
        )
        return contexts[-1].new_page()

    yield create_page
    for context in contexts:
        context.close()
    monitor.assert_no_errors()


@pytest.fixture(scope="session")
def workbook():
    """An .xlsx file of 20 fruit in two separable classes."""
    from tests.helpers.spreadsheets import to_workbook

    cherries = [(5.5 + n % 7, 1.5 + n % 3, "cherry") for n in range(10)]
    melons = [(900.5 + n % 7, 14.5 + n % 3, "melon") for n in range(10)]
    return to_workbook(Sheet1=[("grams", "width", "fruit"), *cherries, *melons])
