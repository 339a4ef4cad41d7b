"""Benchmark kNN Lab against other libraries: `python3 build.py bench [PART ...]`. Prints Markdown tables."""

import argparse
import compileall
import os
import platform
from importlib import import_module

from tools.paths import ROOT

PARTS = [
    "search",
    "jobs",
    "native",
    "algorithms",
    "curve",
    "startup",
    "settings",
    "page",
    "memory",
    "files",
    "features",
    "scaling",
    "accuracy",
]

parser = argparse.ArgumentParser("build.py bench", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="|".join(PARTS), help="default: all")
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - set(PARTS):
    parser.error(f"unknown benchmark: {', '.join(sorted(unknown))}")

# An installed package has bytecode, which the timed commands must not have to generate.
compileall.compile_dir(ROOT / "knncore", quiet=1)
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
if "KNNCORE_REAL_DATA" not in os.environ:
    print("KNNCORE_REAL_DATA is not set, so the public data sets are left out.")
for part in parts:
    print(f"\n## {part}\n", flush=True)
    import_module(f"benchmarks.{part}").main()
