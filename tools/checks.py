"""Run the linters, type checkers, tests and benchmarks."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.environment import PYTHON, find_program, install_node_packages, run_command
from tools.paths import ROOT, WEB

# Test durations range from milliseconds to half a minute, so idle workers take tests from busy ones.
PYTEST_OPTIONS = ["--quiet", "--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal"]
# The pytest workers already occupy every core.
SINGLE_THREADED = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "POLARS_MAX_THREADS"], "1")
# Many tests start Python, which would otherwise compile knncore each time.
CACHED_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}


def run_checks(site_directory: Path) -> None:
    """Run the static checks concurrently with pytest. A failure doesn't stop the other checks."""
    run_command(PYTHON, "-m", "tools.browser")
    static_checks: dict[str, tuple[Path, list[str | Path]]] = {
        "ruff check": (ROOT, [PYTHON, "-m", "ruff", "check"]),
        "ruff format": (ROOT, [PYTHON, "-m", "ruff", "format", "--check"]),
        "mypy": (ROOT, [PYTHON, "-m", "mypy"]),
        "Biome": (WEB, [find_program("biome"), "ci", "--error-on-warnings"]),
        "tsc": (WEB, [find_program("tsc")]),
    }
    with ThreadPoolExecutor(max_workers=1) as executor:
        futures = {name: executor.submit(_run_captured, *check) for name, check in static_checks.items()}
        print("\n== pytest", flush=True)
        environment = _get_environment(site_directory) | SINGLE_THREADED | CACHED_BYTECODE
        pytest = subprocess.run([PYTHON, "-m", "pytest", *PYTEST_OPTIONS], cwd=ROOT, env=environment)
    failed = ["pytest"] if pytest.returncode else []
    for name, future in futures.items():
        result = future.result()
        print(f"\n== {name}", flush=True)
        sys.stdout.buffer.write(result.stdout)
        if result.returncode:
            failed.append(name)
    sys.stdout.flush()
    if failed:
        sys.exit(f"\nFailed: {', '.join(failed)}")
    print("\nAll checks passed")


def run_benchmarks(site_directory: Path, arguments: list[str]) -> None:
    install_node_packages(ROOT / "benchmarks")
    run_command(PYTHON, "-m", "tools.browser")
    environment = _get_environment(site_directory)
    subprocess.run([PYTHON, "-m", "benchmarks", *arguments], cwd=ROOT, env=environment, check=True)


def _run_captured(directory: Path, command: list[str | Path]) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, cwd=directory, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def _get_environment(site_directory: Path) -> dict[str, str]:
    return {**os.environ, "KNNCORE_SITE": str(site_directory)}
