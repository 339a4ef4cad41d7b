"""Open kNN Lab in a browser, served from this computer."""

import argparse
from pathlib import Path

import knncore
from knncore.cli.server import LOOPBACK, serve_site
from knncore.errors import InputError

_PACKAGE = Path(knncore.__file__).parent
_SITES = [_PACKAGE / "site", _PACKAGE.parent / "dist"]
"""In a wheel, and in a checkout."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: 8000, or any free one")
    parser.add_argument(
        "--host", default=LOOPBACK, help="this computer's address on a network, to serve a class"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run_command(options: argparse.Namespace) -> None:
    site = next((directory for directory in _SITES if (directory / "index.html").exists()), None)
    if site is None:
        raise InputError("about.not_built")
    try:
        serve_site(site, options.port, not options.no_browser, options.host)
    except (OSError, OverflowError) as error:
        address = options.host if options.port is None else f"{options.host}:{options.port}"
        raise InputError("about.cannot_serve", place=address, reason=str(error)) from None
