"""Storing and opening the user's files."""

from typing import TypedDict

from knncore.app.handlers.sharing import RestoredState, check_lesson_step, restore_snapshot
from knncore.app.session import Session, StoredFile
from knncore.datasets import Dataset
from knncore.errors import InputError
from knncore.experiment.config import Source
from knncore.io import limits
from knncore.io.options import ReadOptions
from knncore.messages import Language, Message
from knncore.serialization.private_link import apply_private_link
from knncore.serialization.project_file import is_project, read_project
from knncore.serialization.schema import flatten_state
from knncore.serialization.url_fragment import parse_fragment


class OpenedFile(TypedDict):
    opened: RestoredState | None
    """None for a table, which starts with an empty state."""


class FileSummary(TypedDict):
    rows: int
    columns: int
    reading: ReadOptions
    sheets: list[str]
    notes: list[Message]


def check_file_size(session: Session, name: str, size: int) -> None:
    """Reject a file that is too large before the page reads it into memory."""
    limits.check_file_size(size, name)


def store_file(session: Session, id: str, payload: bytes) -> None:
    session.file_contents[id] = payload


def remove_file(session: Session, id: str) -> None:
    session.remove_file(id)


def is_project_file(session: Session, payload: bytes) -> bool:
    """`payload` is the start of the file."""
    return is_project(payload)


def open_file(
    session: Session, file: StoredFile, reading: ReadOptions, waiting_link: str | None, language: Language
) -> OpenedFile:
    """Open a project or a table. `waiting_link` is the fragment of a link that has asked for its file."""
    if is_project(file.content):
        return {"opened": restore_snapshot(read_project(file), session, file.id, language)}
    if waiting_link is not None:
        link = parse_fragment(waiting_link)
        link.snapshot.values |= flatten_state({"source": {"reading": reading}})
        state, notes = apply_private_link(link, file, language, session.get_dataset)
        check_lesson_step(state)
        return {"opened": {"state": state, "files": [], "notes": notes}}
    session.get_dataset({"file": file, "reading": reading} if reading else {"file": file})
    return {"opened": None}


def check_usable(session: Session, source: Source) -> None:
    """Reject text, such as prose, that splits into cells but has no usable feature and target."""
    dataset = session.get_dataset(source)
    # Another sheet of a workbook may hold the data.
    if len(dataset.table.sheets) < 2 and not _has_usable_columns(dataset):
        raise InputError("page.no_table", name=source["file"].name)


def _has_usable_columns(dataset: Dataset) -> bool:
    columns = dataset.columns
    n_numeric = sum(column.is_numeric for column in columns)
    n_repeating = sum(
        not column.is_numeric and 1 < len(column.values) < len(dataset.X) - column.missing
        for column in columns
    )
    if n_numeric + n_repeating >= 2:
        return True
    # In a table of a few rows no class has to repeat.
    return len(columns) >= 2 and n_numeric == 1 and (dataset.has_header or len(columns) == 2)


def describe_file(session: Session, file: StoredFile, reading: ReadOptions) -> FileSummary:
    table = file.read_table(reading)
    return {
        "rows": table.n_rows,
        "columns": len(table.names),
        "reading": table.reading,
        "sheets": table.sheets,
        "notes": table.notes,
    }
