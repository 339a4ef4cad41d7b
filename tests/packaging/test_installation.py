"""Build a wheel from a git URL, install it in a new environment, and run the library and the command."""

import json
import os
import socket
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from knncore.cli.main import main
from tests.helpers.page_actions import get_prediction
from tests.helpers.site_actions import expect_fruit_csv_result, open_url
from tools.paths import CACHE

LIBRARY_SCRIPT = """
import knncore
from knncore.evaluation import evaluate
from knncore.loading import load_sample
from knncore.tuning import tune

data = load_sample("iris")
assert evaluate(knncore.KNNClassifier(), data.X, data.y).error_rate < 0.1
assert evaluate(knncore.KNNRegressor(), data.X[:, :3], data.X[:, 3]).r2 > 0.8
assert "95% interval" in repr(tune(data.X, data.y))
print(knncore.__path__[0])
"""


def run_pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


@pytest.fixture
def repository_url(checkout):
    """The URL of a git repository of the working tree.

    Its build installs and downloads every dependency. It reuses only this repository's compiled and
    compressed files, which the same code has just produced.
    """
    (checkout / CACHE.name).mkdir()
    for pattern in ("libraries-*", "knncore-*", "deflated-*"):
        for entry in CACHE.glob(pattern):
            (checkout / CACHE.name / entry.name).symlink_to(entry)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "--force", "."], [*author, "commit", "--message=Test"]):
        subprocess.run(["git", *arguments], cwd=checkout, check=True, stdout=subprocess.DEVNULL)
    return f"git+{checkout.as_uri()}"


def test_wheel_from_git_url_installs_offline_and_runs_without_node(repository_url, new_page, tmp_path):
    wheel_directory, venv_directory = tmp_path / "wheels", tmp_path / "venv"
    run_pip("wheel", repository_url, "--wheel-dir", wheel_directory)
    venv.create(venv_directory)
    offline_options = ["--no-index", "--find-links", wheel_directory]
    run_pip("--python", venv_directory, "install", "--no-compile", *offline_options, "knncore")

    scripts = venv_directory / ("Scripts" if os.name == "nt" else "bin")
    command = [scripts / "knncore", "serve", "--port", "0", "--no-browser"]
    environment = {**os.environ, "PATH": str(scripts), "PYTHONPATH": ""}

    def run_installed(program, *arguments):
        return subprocess.check_output(
            [scripts / program, *arguments], cwd=tmp_path, env=environment, text=True
        )

    package_directory = Path(run_installed("python", "-c", LIBRARY_SCRIPT).strip())
    assert package_directory.is_relative_to(venv_directory) and (package_directory / "py.typed").exists()
    iris_path = package_directory / "datasets/samples/iris.csv"
    report = json.loads(run_installed("knncore", "evaluate", iris_path, "-o", "folds.xlsx", "--json"))
    assert report["tested"] == 150 and report["error_rate"] < 0.1
    assert "150 rows" in run_installed("knncore", "inspect", "folds.xlsx")

    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = server.stdout.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            page = open_url(new_page, url)
            expect(get_prediction(page)).to_contain_text("Romance")
            expect_fruit_csv_result(page)
            assert page.request.head(f"{url}knn-lab.html").ok
        finally:
            server.terminate()


def test_serve_reports_unavailable_port(site_directory, monkeypatch, capsys):
    monkeypatch.setattr("knncore.cli.commands.serve._SITES", [site_directory])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for port in (listener.getsockname()[1], 70000):
            assert main(["serve", "--port", str(port), "--no-browser"]) == 2
            assert f"127.0.0.1:{port}" in capsys.readouterr().err
