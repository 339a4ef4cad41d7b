"""The Python and Node.js version checks, and the GitHub Pages workflow."""

import ast
import os
import re
import subprocess
import sys
import textwrap
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from build import parse_arguments
from tools.environment import NODE_VERSION
from tools.patches import UNUSED_NUMPY_MODULES
from tools.paths import ROOT

WORKFLOW = (ROOT / ".github" / "workflows" / "pages.yml").read_text(encoding="utf-8")
PYTHON_VERSION = (ROOT / ".python-version").read_text().strip()

requires_posix = pytest.mark.skipif(os.name == "nt", reason="The stub executables are shell scripts")


def write_stub(path, command):
    path.write_text(f"#!/bin/sh\n{command}\n")
    path.chmod(0o755)


def run_failing_python(*arguments, **options):
    """Return the stderr of a Python process that must fail with no other output."""
    result = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True, **options)
    assert (result.returncode, result.stdout) == (1, "")
    return result.stderr


def test_build_script_parses_on_old_python():
    tree = ast.parse((ROOT / "build.py").read_bytes(), feature_version=(3, 9))
    check_index = next(index for index, node in enumerate(tree.body) if isinstance(node, ast.If))
    # The modules in tools/ use newer syntax, so the version check must precede their import.
    assert "version_info" in ast.unparse(tree.body[check_index].test)
    assert "tools" not in ast.unparse(tree.body[:check_index])


@pytest.mark.parametrize("version", [(3, 9, 2), (3, 13, 7)])
def test_old_python_is_rejected_in_one_sentence(version):
    text = ".".join(map(str, version))
    script = f"import runpy, sys; sys.version_info, sys.version = {version}, '{text} (main)'; "
    message = run_failing_python("-c", script + "runpy.run_path('build.py')")
    assert message == f"Install Python {PYTHON_VERSION} to build kNN Lab; this is Python {text}.\n"


@requires_posix
@pytest.mark.parametrize("version", ["v8.17.0", f"v{NODE_VERSION - 1}.9.0"])
def test_old_node_is_rejected_in_one_sentence(version, tmp_path):
    write_stub(tmp_path / "node", f"echo {version}")
    message = run_failing_python("build.py", "--out", tmp_path, env={**os.environ, "PATH": str(tmp_path)})
    assert message == f"Install Node.js 26 or newer to build kNN Lab; this is Node.js {version}.\n"


def test_missing_node_is_reported_in_one_sentence(tmp_path):
    message = run_failing_python("build.py", "--out", tmp_path, env={**os.environ, "PATH": str(tmp_path)})
    assert message == "Install Node.js 26 or newer: node is not on PATH.\n"


def test_workflow_uses_required_versions():
    assert re.findall(r"node-version: (\S+)", WORKFLOW) == [str(NODE_VERSION)]
    assert re.findall(r"python-version\S*: (\S+)", WORKFLOW) == [".python-version"]


@requires_posix
@pytest.mark.parametrize("sample_names", [[], ["a.csv", "week 2.xlsx"]])
def test_workflow_passes_valid_build_arguments(sample_names, tmp_path):
    for name in sample_names:
        (tmp_path / "samples").mkdir(exist_ok=True)
        (tmp_path / "samples" / name).touch()
    write_stub(tmp_path / "python3", r'printf "%s\n" "$@"')
    script = textwrap.dedent(re.search(r"run: \|\n((?: {10}.*\n)+)", WORKFLOW)[1])
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SITE": "https://example.org/lab"}
    output = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, env=environment, text=True)

    program, *arguments = output.splitlines()
    options, _ = parse_arguments(arguments)
    assert (program, options.command, options.site_url) == ("build.py", "build", "https://example.org/lab/")
    assert options.sample == [Path("samples", name) for name in sample_names]
    assert options.out == ROOT / re.search(r"path: (\S+)", WORKFLOW)[1]


def test_knncore_uses_nothing_that_the_build_removes_from_numpy():
    modules = map(import_module, ["numpy.lib._npyio_impl", *UNUSED_NUMPY_MODULES])
    exported = {getattr(module, name) for module in modules for name in getattr(module, "__all__", [])}
    removed = {name for name, value in vars(np).items() if callable(value) and value in exported}
    removed.remove("packbits")  # Its replacement module keeps it.
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "knncore").rglob("*.py"))
    assert "histogram" in removed
    assert {name for name in re.findall(r"\bnp\.(\w+)", sources) if name in removed} == set()
