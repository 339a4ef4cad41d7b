"""Argument parsing, and running the command that the arguments name."""

import argparse
import io
import pkgutil
import sys
from importlib import import_module
from typing import get_args

from knncore import __version__
from knncore.cli import commands
from knncore.cli.output import show_progress_bar
from knncore.cli.saving import STANDARD_STREAM
from knncore.errors import InputError
from knncore.messages import Language

COMMANDS = {
    command.name: import_module(f"{commands.__name__}.{command.name}")
    for command in pkgutil.iter_modules(commands.__path__)
}


def create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "knncore", description="Predict a class or a number for each row from its nearest neighbours."
    )
    parser.add_argument("--version", action="version", version=f"knncore {__version__}")
    parsers = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        options = parsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(options)
        if name != "serve":
            options.add_argument("--json", action="store_true", help="print JSON instead of text for people")
        options.add_argument("--lang", choices=get_args(Language), default="en", help="default: en")
    return parser


def run_command(options: argparse.Namespace) -> None:
    """With `-o -`, the data has standard output to itself, and the report goes to standard error."""
    is_piped = getattr(options, "output", None) == STANDARD_STREAM
    if is_piped and options.json:
        raise InputError("cli.json_with_pipe")
    stream = sys.stderr if is_piped else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        # Windows would give a pipe its legacy code page, which can't hold every label.
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    with show_progress_bar(sys.stderr):
        report = COMMANDS[options.command].run_command(options)
    if report is not None:
        print(
            report.format_json(options.lang) if options.json else report.format_text(options.lang),
            file=stream,
        )
