"""Write a command's `-o` file atomically, and never over one of its inputs."""

import argparse
import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast, get_args

from knncore.errors import InputError
from knncore.experiment.export import FileType
from knncore.messages import Message, message

STANDARD_STREAM = "-"
"""As a path: standard input, or for `-o` standard output."""


@contextmanager
def _translate_os_errors(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError("saving.failed", path=path, reason=error.strerror or str(error)) from error


def list_input_paths(options: argparse.Namespace) -> list[str]:
    return [path for name in ("file", "new", "test") if (path := getattr(options, name, None)) is not None]


def check_output_path(options: argparse.Namespace) -> None:
    """Raise InputError if the output can't be written or is an input. Call it before long work."""
    if (path := options.output) in (None, STANDARD_STREAM):
        return
    target, inputs = Path(path), map(Path, list_input_paths(options))
    with _translate_os_errors(path):
        if target.exists() and any(other.exists() and target.samefile(other) for other in inputs):
            raise InputError("saving.is_input", path=path)
        if target.exists() and not target.is_file():
            raise InputError("saving.not_a_file", path=path)
        if not target.parent.is_dir():
            raise InputError("saving.no_folder", path=path, folder=str(target.parent))


def check_table_output(options: argparse.Namespace) -> FileType | None:
    """`check_output_path`, and the file type that the output's name gives. None without `-o`."""
    check_output_path(options)
    if (path := options.output) is None:
        return None
    extension = "csv" if path == STANDARD_STREAM else Path(path).suffix.lower().removeprefix(".")
    if extension not in get_args(FileType):
        raise InputError("batch.unknown_format", path=path)
    return cast(FileType, extension)


def write_table_output(options: argparse.Namespace, data: bytes, row_count: int) -> list[Message]:
    """`write_output`, and the sentence that reports a saved file."""
    write_output(options, data)
    if options.output == STANDARD_STREAM:
        return []
    return [message("batch.written", path=options.output, count=row_count)]


def write_output(options: argparse.Namespace, data: bytes) -> None:
    if (path := options.output) == STANDARD_STREAM:
        # The byte order mark is for Excel. Shell tools would read it as part of the first heading.
        sys.stdout.buffer.write(data.removeprefix(codecs.BOM_UTF8))
        sys.stdout.buffer.flush()
        return
    check_output_path(options)
    target = Path(os.path.realpath(path))
    # A rename is atomic only within one file system, so the temporary file is created beside the target.
    with _translate_os_errors(path), TemporaryDirectory(dir=target.parent, prefix=".knncore-") as directory:
        temporary_path = Path(directory, "output")
        temporary_path.write_bytes(data)
        if target.exists():
            temporary_path.chmod(target.stat().st_mode)
        temporary_path.replace(target)
