"""The build's virtual environment and Node packages, reinstalled when their pinned versions change."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from tools.cache import compute_digest
from tools.paths import NODE_MODULES, ROOT, VENV, WEB

PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
NODE_VERSION = 26
# A virtual environment that another Python version created has no such file, and is recreated.
_INTERPRETER_STAMP = f"{sys.implementation.cache_tag}.stamp"


def run_command(*command: str | Path, cwd: Path = ROOT) -> None:
    subprocess.run(command, cwd=cwd, check=True)


def run_pip(*arguments: str | Path) -> None:
    run_command(PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments)


def find_program(name: str) -> str:
    """Return the path of `name`, searching web/node_modules/.bin and then PATH."""
    executable = shutil.which(name, path=NODE_MODULES / ".bin") or shutil.which(name)
    return executable or sys.exit(f"Install Node.js {NODE_VERSION} or newer: {name} is not on PATH.")


def check_node_version() -> None:
    version = subprocess.check_output([find_program("node"), "--version"], text=True).strip()
    if int(version.removeprefix("v").partition(".")[0]) < NODE_VERSION:
        sys.exit(f"Install Node.js {NODE_VERSION} or newer to build kNN Lab; this is Node.js {version}.")


def install_dependencies(*, for_tests: bool) -> None:
    check_node_version()
    install_node_packages(WEB)
    _install_python_packages("build")
    if for_tests:
        _install_python_packages("test")


def _install_python_packages(group: str) -> None:
    """Install a dependency group of pyproject.toml, unless the current pins are already installed."""
    groups = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["dependency-groups"]
    stamp, expected = VENV / f"{group}.stamp", compute_digest([json.dumps(groups).encode()])
    if not (VENV / _INTERPRETER_STAMP).exists():
        run_command(sys.executable, "-m", "venv", "--clear", VENV)
        (VENV / _INTERPRETER_STAMP).touch()
    if stamp.exists() and stamp.read_text() == expected:
        return
    print(f'Installing the Python dependency group "{group}"', flush=True)
    run_pip("install", "--only-binary=:all:", "--group", group)
    stamp.write_text(expected)


def install_node_packages(directory: Path) -> None:
    def read_versions(lock_path: Path) -> set[tuple[str, str]]:
        packages = json.loads(lock_path.read_bytes())["packages"] if lock_path.exists() else {}
        # Optional packages are the binaries of each platform, of which only one is installed.
        return {
            (name, package["version"])
            for name, package in packages.items()
            if name and not package.get("optional")
        }

    if read_versions(directory / "package-lock.json") != read_versions(
        directory / "node_modules" / ".package-lock.json"
    ):
        print(f"Installing the Node packages of {directory.relative_to(ROOT)}", flush=True)
        run_command(find_program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund", cwd=directory)
