"""Reading and writing links and projects."""

from typing import TypedDict

from knncore.app.session import Session
from knncore.errors import InputError
from knncore.experiment.config import InputFile
from knncore.io import Table
from knncore.messages import Language, Message, message
from knncore.serialization.private_link import create_private_link, describe_omissions
from knncore.serialization.project_file import write_project
from knncore.serialization.schema import FIELDS, check_limits, create_range_error
from knncore.serialization.snapshot import (
    Snapshot,
    check_referenced_columns,
    create_snapshot,
    create_state,
    format_csv,
    get_csv_options,
    get_user_files,
    read_user_table,
    restore_state,
)
from knncore.serialization.state import State
from knncore.serialization.url_fragment import (
    MAX_DATA_BYTES,
    MAX_LENGTH,
    Link,
    format_fragment,
    may_contain_data,
    parse_fragment,
)

# Chat clients truncate longer links.
_SAFE_URL_LENGTH = 2000


class RestoredFile(TypedDict):
    id: str
    data: bytes


class RestoredState(TypedDict):
    state: State
    files: list[RestoredFile]
    """Already stored in the session. The page keeps a copy, in case the worker has to be replaced."""
    notes: list[Message]


class OpenedLink(TypedDict):
    opened: RestoredState | None
    """Its state has an empty source if the link needs its file."""
    error: Message | None
    carries_data: bool
    """If so, the fragment must be removed from the URL, whether or not it could be opened."""


class SharedLink(TypedDict):
    url: str
    notes: list[Message]


def read_link(session: Session, fragment: str, id: str, language: Language) -> OpenedLink:
    """Files in the link are stored under ids that start with `id`. `language` applies if it names none."""
    try:
        opened = _restore_link(parse_fragment(fragment), session, id, language)
    except InputError as error:
        return {"opened": None, "error": error.message, "carries_data": may_contain_data(fragment)}
    return {"opened": opened, "error": None, "carries_data": bool(opened["files"])}


def _restore_link(link: Link, session: Session, id: str, language: Language) -> RestoredState:
    values = link.snapshot.values
    if "file" in link.without:
        display_values = {key: value for key, value in values.items() if key in ("view", "hide", "lang")}
        return {"state": create_state(display_values, language), "files": [], "notes": []}
    if "source" not in link.snapshot.files:
        values.setdefault("sample", "movies")
    return {**restore_snapshot(link.snapshot, session, id, language), "notes": describe_omissions(link)}


def restore_snapshot(snapshot: Snapshot, session: Session, id: str, language: Language) -> RestoredState:
    """Validate the snapshot's state, and store its files under ids that start with `id`."""
    files = {
        slot: session.create_file(f"{id}/{slot}", file.name, file.content)
        for slot, file in snapshot.files.items()
    }
    state = restore_state(Snapshot(snapshot.values, {**files}), language)
    check_lesson_step(state)
    dataset = session.get_dataset(state["source"])
    check_referenced_columns(state, dataset)
    state["case"] = snapshot.get_case(dataset)
    session.file_contents |= {file.id: file.content for file in files.values()}
    return {
        "state": state,
        "files": [{"id": file.id, "data": file.content} for file in files.values()],
        "notes": [],
    }


def check_lesson_step(state: State) -> None:
    if position := state.get("lesson"):
        # Imported here, so that only a lesson's link loads the lessons.
        from knncore.app.lessons.steps import LESSONS

        if position["step"] > len(LESSONS[position["name"]]) + 1:
            raise create_range_error("lesson", FIELDS["lesson"].field_type.serialize(position))


def get_url_fragment(session: Session, state: State) -> str:
    """The fragment for the address bar, which never contains the user's own data."""
    return format_fragment(create_private_link(state, session.get_dataset))


def create_share_link(session: Session, state: State, site: str, include_data: bool) -> SharedLink:
    link = (
        _create_link_with_data(state, session)
        if include_data
        else create_private_link(state, session.get_dataset)
    )
    check_limits(link.snapshot.values)
    url = f"{site}#{format_fragment(link)}"
    if len(url) > MAX_LENGTH:
        raise InputError("share.too_much_for_a_link")
    return {
        "url": url,
        "notes": [message("share.long_link", length=len(url))] if len(url) > _SAFE_URL_LENGTH else [],
    }


def _create_link_with_data(state: State, session: Session) -> Link:
    experiment = session.get_experiment(state)
    snapshot = create_snapshot(state, experiment)
    for slot, entry in get_user_files(state).items():
        # A workbook is large, and contains other sheets and its author's name.
        if (table := read_user_table(state, slot, experiment)).sheets:
            if table.n_rows * len(table.names) > MAX_DATA_BYTES:
                raise InputError("share.too_much_for_a_link")
            snapshot.attach_as_csv(slot, entry["file"].name.rsplit(".", 1)[0], table)
            if not _is_round_trip(table, snapshot.files[slot]):
                raise InputError("share.workbook_not_for_a_link", name=entry["file"].name)
    return Link(snapshot)


def _is_round_trip(table: Table, csv_file: InputFile) -> bool:
    reread = csv_file.read_table(get_csv_options(table))
    formats, reread_formats = ([(f.decimal, f.unit) for f in each.number_formats] for each in (table, reread))
    return formats == reread_formats and format_csv(reread) == csv_file.content


def save_project(session: Session, state: State) -> bytes:
    return write_project(state, session.get_experiment(state))
