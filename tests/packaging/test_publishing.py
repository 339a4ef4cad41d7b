"""Builds with added samples, and service worker updates from one build to the next."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from knncore import __version__
from knncore.experiment.config import InputFile
from knncore.experiment.experiment import Experiment
from knncore.serialization.project_file import write_project
from knncore.serialization.snapshot import create_state
from tests.helpers.hosting import serve_directory
from tests.helpers.page_actions import get_error_rate, select_option, wait_until_idle
from tests.helpers.site_actions import (
    FRUIT_CSV,
    expect_fruit_csv_result,
    expect_offline_status,
    open_about_dialog,
    open_url,
    reload_page,
)
from tools.paths import CACHE, NODE_MODULES, ROOT, VENV

PUBLIC_URL = "https://school.example/knn/?class=a&b"


@pytest.fixture(scope="module")
def run_build(checkout):
    """run_build(*arguments) runs build.py in `checkout`, reusing this repository's packages and cache."""
    for installed in (VENV, CACHE, NODE_MODULES):
        (checkout / installed.relative_to(ROOT)).symlink_to(installed)
    return lambda *arguments: subprocess.run(
        [sys.executable, "build.py", *arguments], cwd=checkout, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def next_build(checkout, run_build, workbook, tmp_path_factory):
    """A build with another version, another licence text and three added samples."""
    package = checkout / "knncore" / "__init__.py"
    package.write_text(package.read_text().replace(__version__, "99.0"))
    (checkout / "LICENSE").write_text("The next licence")
    files = tmp_path_factory.mktemp("samples")
    (files / "Our Fruit.csv").write_text(FRUIT_CSV)
    (files / "水果.xlsx").write_bytes(workbook)
    source = {"file": InputFile("rows.csv", FRUIT_CSV.encode())}
    state = {**create_state({"k": 7}, "en"), "source": source}
    (files / "week 2.knn").write_bytes(write_project(state, Experiment.from_config(state)))
    result = run_build(*(f"--sample={file}" for file in files.iterdir()), "--site-address", PUBLIC_URL)
    assert result.returncode == 0, result.stderr
    return checkout / "dist"


def test_added_samples_open_by_name(new_page, next_build):
    url = (next_build / "knn-lab.html").as_uri()
    page = new_page(allowed_urls=[url])
    page.goto(f"{url}#sample=our-fruit")
    wait_until_idle(page)
    expect(get_error_rate(page)).to_contain_text("1 of 21")
    select_option(page, "Data set", "水果")
    expect(get_error_rate(page)).to_contain_text("0 of 20")
    select_option(page, "Data set", "week-2")
    expect(page.get_by_role("spinbutton", name="k", exact=True)).to_have_value("7")
    assert "samples." not in page.inner_text("body")
    expect(open_about_dialog(page)).to_contain_text("Our Fruit.csv, added by")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.get_by_test_id("link")).to_have_value(re.compile(f"^{re.escape(PUBLIC_URL)}#.*sample=week-2"))


def test_added_dating_sample_keeps_its_settings(real_data, run_build, new_page, tmp_path):
    run_build("--sample", real_data / "datingTestSet2.txt", "--out", tmp_path).check_returncode()
    page = open_url(new_page, (tmp_path / "knn-lab.html").as_uri())
    select_option(page, "Data set", "datingtestset2")
    expect(get_error_rate(page)).to_contain_text("5 of 100")


@pytest.mark.parametrize(
    ("name", "content", "expected_text"),
    [
        ("Iris.csv", FRUIT_CSV, "is taken"),
        ("empty.csv", "", "empty.csv"),
        ("absent.csv", None, "No such file"),
    ],
)
def test_invalid_sample_fails_build(run_build, tmp_path, name, content, expected_text):
    if content is not None:
        (tmp_path / name).write_text(content)
    result = run_build("--sample", tmp_path / name, "--out", tmp_path / "site")
    assert result.returncode and expected_text in result.stderr and "Traceback" not in result.stderr
    assert not (tmp_path / "site").exists()


def expect_version(page, version, licence):
    about = open_about_dialog(page)
    expect(about).to_contain_text(f"Version {version}.")
    expect(about.locator("pre").first).to_contain_text(licence)
    page.keyboard.press("Escape")


def test_update_is_atomic_and_preserves_open_pages(new_page, site_directory, next_build, tmp_path):
    published_directory = shutil.copytree(site_directory, tmp_path / "lab")
    worker = published_directory / "service-worker.js"
    with serve_directory(published_directory) as url:
        first_page = open_url(new_page, url, service_workers="allow")
        expect_offline_status(first_page, "ready")
        expect_fruit_csv_result(first_page)
        first_page.evaluate("window.firstWorker = navigator.serviceWorker.controller")

        # An incomplete upload doesn't trigger an update.
        shutil.rmtree(published_directory)
        shutil.copytree(next_build, published_directory, ignore=shutil.ignore_patterns("licences-*"))
        second_page = first_page.context.new_page()
        second_page.goto(url)
        wait_until_idle(second_page)
        second_page.evaluate("""async () => {
          const { installing } = await (await navigator.serviceWorker.ready).update();
          while (installing && installing.state !== "redundant") await new Promise(requestAnimationFrame);
        }""")
        expect_offline_status(second_page, "ready")
        expect_version(second_page, __version__, "MIT License")

        # The browser also looks for updates by itself, so the upload ends only once the old page is loading.
        second_page.reload(wait_until="commit")
        for licence_asset in next_build.glob("assets/licences-*"):
            shutil.copy(licence_asset, published_directory / "assets")
        wait_until_idle(second_page)
        expect_offline_status(second_page, "updated")

        # Two more builds: the first is in use and stays, and the second goes.
        build = re.search(r'name="build" content="(\w+)"', (published_directory / "index.html").read_text())[
            1
        ]
        script = worker.read_text()
        for build_id in ("third", "fourth"):
            second_page.reload(wait_until="commit")
            worker.write_text(script.replace(build, build_id))
            # The server compares modification times, with a resolution of one second.
            os.utime(worker, (0, worker.stat().st_mtime + 10 * len(build_id)))
            wait_until_idle(second_page)
            expect_offline_status(second_page, "updated")

    reload_page(second_page)
    expect_version(second_page, "99.0", "The next licence")
    expect(second_page.locator("meta[name=build]")).to_have_attribute("content", "fourth")
    expect_offline_status(second_page, "ready")
    cache_names = [name.split()[-1] for name in second_page.evaluate("caches.keys()")]
    assert cache_names[1:] == ["entrance", "third", "fourth"] and build not in cache_names
    # Neither was the page reloaded, nor the worker stopped under it.
    assert first_page.evaluate("firstWorker.state") == "activated"
    expect_offline_status(first_page, "updated")
    expect(get_error_rate(first_page)).to_contain_text("1 of 21")
    expect_version(first_page, __version__, "MIT License")

    # Once every page has closed the newest worker takes over, and serves the same.
    first_page.close()
    second_page.goto("about:blank")
    second_page.goto(url)
    wait_until_idle(second_page)
    expect(second_page.locator("meta[name=build]")).to_have_attribute("content", "fourth")
