"""The command as a process: standard streams, signals and exhausted resources."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers.related_tables import create_sales
from tools.paths import ROOT

SALES_CSV = create_sales().drop(columns="price").to_csv(index=False).encode()
IRIS = "knncore/datasets/samples/iris.csv"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full, /proc or POSIX signals")


def run_process(command, setup="", **options):
    """`setup` is Python code that runs before the command."""
    script = f"{setup}\nimport runpy\nrunpy.run_module('knncore', run_name='__main__')"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, "-c", script, *command.split()], cwd=ROOT, **options)


@pytest.mark.parametrize(
    ("command", "data", "row_count"),
    [("evaluate - -o -", SALES_CSV, 120), (f"predict {IRIS} - -o -", (ROOT / IRIS).read_bytes(), 150)],
    ids=["evaluate", "predict"],
)
def test_dash_reads_standard_input_and_writes_only_csv(command, data, row_count):
    process = run_process(command, input=data)
    rows = list(csv.DictReader(io.StringIO(process.stdout.decode())))
    assert process.returncode == 0 and process.stderr.startswith(b"Predicting the class")
    assert len(rows) == row_count and all(row["prediction"] for row in rows)
    assert process.stdout[:4] == data[:4]


def test_project_passes_through_a_pipe():
    project = run_process("tune - -o -", input=SALES_CSV).stdout
    assert json.loads(run_process("evaluate - --json", input=project).stdout)["standing"] == "nested"


@linux_only
@pytest.mark.parametrize("command", [f"inspect {IRIS}", f"evaluate {IRIS} -o -"])
def test_full_disk_gives_a_sentence(command):
    with Path("/dev/full").open("wb") as full_device:
        process = run_process(command, stdout=full_device)
    expected = b"knncore: The output can't be written (No space left on device), so it is incomplete.\n"
    assert (process.returncode, process.stderr) == (1, expected)


@linux_only
def test_failed_write_leaves_no_file(tmp_path):
    setup = """
import resource, sys
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
"""
    process = run_process(f"evaluate {IRIS} -o {tmp_path}/out.csv", setup)
    assert process.returncode == 2 and b"nothing was changed" in process.stderr
    assert list(tmp_path.iterdir()) == []


@linux_only
@pytest.mark.parametrize("module", ["typing", "numpy._core.numeric", "knncore.cli.inputs"])
def test_interrupt_during_an_import_gives_a_sentence(module):
    setup = f"""
import signal, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
"""
    process = run_process(f"inspect {IRIS}", setup)
    assert (process.returncode, process.stdout, process.stderr) == (130, b"", b"knncore: Interrupted.\n")


@linux_only
def test_running_out_of_memory_gives_a_sentence():
    setup = """
import resource, knncore.cli.dispatch
limit = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + (30 << 20)
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
"""
    process = run_process("evaluate -", setup, input=SALES_CSV * 10_000)
    assert process.returncode == 1
    assert process.stderr.decode().startswith("knncore: There isn't enough memory")
    assert process.stderr.count(b"\n") == 1
