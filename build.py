"""Build, serve, test or benchmark kNN Lab. Needs only Python 3.14 or newer and Node.js 26."""

import argparse
import re
import runpy
import subprocess
import sys
from pathlib import Path

# This file must parse on older versions, so that they reach this message.
if sys.version_info < (3, 14):  # noqa: UP036
    sys.exit(f"Install Python 3.15 to build kNN Lab; this is Python {sys.version.split()[0]}.")

from tools import checks, environment, site
from tools.paths import ROOT


def parse_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s#/][^\s#]*", text):
        raise argparse.ArgumentTypeError("expected an absolute URL, such as https://example.org/knn-lab/")
    return text


def parse_arguments(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Return the options, and the remaining arguments, which only `bench` accepts."""
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("command", nargs="?", default="build", choices=["build", "serve", "test", "bench"])
    parser.add_argument("--out", type=Path, default=ROOT / "dist", metavar="DIR", help="default: dist")
    parser.add_argument("--port", type=int, help="for serve; default: 8000, or any free one")
    parser.add_argument("--no-browser", action="store_true", help="for serve: only print the URL")
    parser.add_argument(
        "--sample",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="add a data set to the samples",
    )
    parser.add_argument(
        "--site-address",
        dest="site_url",
        type=parse_url,
        metavar="URL",
        help="where the one-file edition's links point",
    )
    options, benchmark_arguments = parser.parse_known_args(arguments)
    if benchmark_arguments and options.command != "bench":
        parser.error(f"unrecognized arguments: {' '.join(benchmark_arguments)}")
    return options, benchmark_arguments


def main() -> None:
    options, benchmark_arguments = parse_arguments(sys.argv[1:])
    output_directory = options.out.resolve()

    environment.install_dependencies(for_tests=options.command in ("test", "bench"))
    site.build_site(output_directory, [file.resolve() for file in options.sample], options.site_url or "")
    print(f"Built {output_directory}", flush=True)
    if options.command == "serve":
        # Run by path, since importing the knncore package needs numpy, which this Python may lack.
        serve = runpy.run_path(str(ROOT / "knncore" / "cli" / "server.py"))["serve_site"]
        serve(output_directory, options.port, not options.no_browser)
    elif options.command == "test":
        checks.run_checks(output_directory)
    elif options.command == "bench":
        checks.run_benchmarks(output_directory, benchmark_arguments)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"This step failed: {' '.join(map(str, error.cmd))[:200]}")
    except KeyboardInterrupt:
        sys.exit(130)
