"""A link without the user's data: what it omits, and how it is applied to the file again."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from knncore.datasets import Dataset
from knncore.datasets.missing_values import DEFAULT_MARKERS
from knncore.errors import InputError
from knncore.experiment.config import InputFile, Source
from knncore.experiment.splitting import CONDITION_PREFIX
from knncore.io.number_format import is_number
from knncore.messages import Language, Message, message
from knncore.serialization.schema import READ_OPTION_FIELDS, FieldValues, flatten_state
from knncore.serialization.snapshot import (
    Snapshot,
    check_referenced_columns,
    create_state,
    get_user_files,
    list_referenced_columns,
)
from knncore.serialization.state import State
from knncore.serialization.url_fragment import Link
from knncore.serialization.version_1_cells import pin_version_1_kinds
from knncore.utils.truncation import truncate_list

_MAX_LISTED_COLUMNS = 12
_RANKING_KEYS = ("positive", "threshold", "goal")

DatasetLoader = Callable[[Source], Dataset]


def create_private_link(state: State, load_dataset: DatasetLoader) -> Link:
    link = Link(Snapshot(flatten_state(state)))
    values, files, source = link.snapshot.values, get_user_files(state), state["source"]
    if "source" in files:
        values.pop("tuning-record", None)  # It is derived from the user's data.
        link.without = ["file", *(key for key in ("case", "edits") if values.pop(key, None))]
        if _remove_cell_texts(values):
            link.without.append("values")
        # These quote the file's cells.
        if values.get("split", "").startswith(CONDITION_PREFIX):
            del values["split"]
            link.without.append("split")
        if values.get("positive"):
            for key in _RANKING_KEYS:
                values.pop(key, None)
            link.without.append("positive")
        sheet = values.pop("sheet", None)
        # A file that can't be read with the chosen options still gets a URL.
        with suppress(InputError):
            table = source["file"].read_table(source.get("reading", {}))
            if sheet and table.sheets:
                values["sheet"] = str(table.sheets.index(table.reading["sheet"]) + 1)
            if values.keys() & {*READ_OPTION_FIELDS, "columns", "column-weights", "axes"}:
                link.fits = _encode_kinds(load_dataset(source))
    if "second" in files:
        link.without.append("second")
        link.snapshot.set_read_options("second", {})
    in_second = values.get("focus", {}).get("kind") == "predicted" or values.get("split") == "test"
    if {"edits", "split"} & set(link.without) or ("second" in link.without and in_second):
        # The same row number would refer to another row.
        values.pop("focus", None)
    return link


def _remove_cell_texts(values: FieldValues) -> bool:
    """Remove the options that quote the user's cells. Return whether that can change the results."""

    def remove_texts(options: dict[str, Any]) -> dict[str, Any]:
        kept = {key: value for key, value in options.items() if key != "order"}
        for key in options.keys() & {"missing", "not_missing", "not-missing"}:
            kept[key] = [text for text in options[key] if text in DEFAULT_MARKERS or is_number(text)]
        return {key: value for key, value in kept.items() if value != [] or options[key] == []}

    original = values.copy()
    if "columns" in values:
        # The unit is inferred again from the same file.
        original["columns"] = {
            number: {key: value for key, value in override.items() if key != "unit"}
            for number, override in values["columns"].items()
        }
        values["columns"] = {
            number: remove_texts(override) for number, override in original["columns"].items()
        }
    kept = remove_texts(values)
    values.clear()
    values.update(kept)
    return values != original


def _encode_kinds(dataset: Dataset) -> str:
    letters = {column.number: column.kind.replace("ordinal", "category")[0] for column in dataset.columns}
    return "".join(letters.get(number, "-") for number in range(1, len(dataset.column_names) + 1))


def describe_omissions(link: Link) -> list[Message]:
    return [message(f"share.without_{part}") for part in link.without if part != "file"]


def apply_private_link(
    link: Link, file: InputFile, language: Language, load_dataset: DatasetLoader
) -> tuple[State, list[Message]]:
    """The link's state on the file that it asked for, with notes for the user."""
    state = create_state(link.snapshot.values, language)
    state.pop("second", None)
    source, options = state["source"], state["source"].get("reading", {})
    source.pop("sample", None)
    source["file"] = file
    if "sheet" in options:
        sheets = {str(number): name for number, name in enumerate(file.read_table(options).sheets, 1)}
        if options["sheet"] not in sheets:
            raise InputError("share.misfit_sheet", name=file.name, sheet=options["sheet"])
        options["sheet"] = sheets[options["sheet"]]
    names = file.read_table(options).names
    if link.fits and len(names) != len(link.fits):
        raise InputError("share.misfit_width", name=file.name, found=len(names), wanted=len(link.fits))
    if link.version == 1:
        pin_version_1_kinds(source, link.fits, load_dataset(source))
    kinds = _encode_kinds(load_dataset(source))
    for number, (expected, actual) in enumerate(zip(link.fits, kinds, strict=False), 1):
        if actual != expected:
            raise InputError("share.misfit_kind", name=file.name, number=number, column=names[number - 1])
    check_referenced_columns(state, load_dataset(source))
    state["case"] = link.snapshot.get_case(load_dataset(source))
    notes = describe_omissions(link)
    # Columns of one kind may have been reordered, which only the user can tell.
    if numbers := list_referenced_columns(state):
        columns = [message("share.numbered", number=number, name=names[number - 1]) for number in numbers]
        notes.append(
            message("share.applied_by_number", columns=truncate_list(columns, limit=_MAX_LISTED_COLUMNS))
        )
    return state, notes
