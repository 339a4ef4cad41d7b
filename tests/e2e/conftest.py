from collections import defaultdict

import pytest

from tests.helpers.page_actions import wait_until_idle
from tests.helpers.page_monitor import DEFAULT_CONTEXT_OPTIONS, PageMonitor
from tests.helpers.worker_host import HOST_PAGE, HOST_PAGE_NAME, WorkerHost


@pytest.fixture(scope="session")
def host_monitor(site_directory, site_url):
    (site_directory / HOST_PAGE_NAME).write_text(HOST_PAGE)
    return PageMonitor(site_url)


@pytest.fixture(scope="session")
def idle_hosts():
    """Lists of `WorkerHost`, by their context options."""
    return defaultdict(list)


@pytest.fixture
def open_page(browser, site_url, host_monitor, idle_hosts):
    """open_page(fragment) opens the site at a URL fragment such as "sample=dating", and waits until idle.

    The page and its session are new, but its interpreter may have served earlier tests. Tests of start-up,
    lazy packages or the worker's lifetime use `new_page` instead.
    """
    used_hosts = []

    def create_page(fragment="", viewport=None, color_scheme=None, **context_options):
        hosts = idle_hosts[repr(context_options)]
        if not hosts:
            context = browser.new_context(**DEFAULT_CONTEXT_OPTIONS | context_options)
            hosts.append(WorkerHost(host_monitor.watch_context(context), site_url))
        used_hosts.append((hosts, host := hosts.pop()))
        page = host.open_tab()
        if viewport:
            page.set_viewport_size(viewport)
        if color_scheme:
            page.emulate_media(color_scheme=color_scheme)
        page.goto(f"{site_url}#{fragment.removeprefix('#')}" if fragment else site_url)
        wait_until_idle(page)
        return page

    yield create_page
    for hosts, host in reversed(used_hosts):
        host.close_tabs()
        hosts.append(host)
    host_monitor.assert_no_errors()
