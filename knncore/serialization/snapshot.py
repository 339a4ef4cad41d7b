"""A flattened state with its files: the content of a project, or of a link that includes the data."""

import csv
import io
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, cast

from knncore.datasets import Dataset
from knncore.datasets.edits import Case
from knncore.datasets.samples import SAMPLES
from knncore.errors import InputError
from knncore.experiment.config import InputFile, SecondFile
from knncore.experiment.experiment import Experiment
from knncore.experiment.query import get_typical_case
from knncore.experiment.sources import merge_overrides
from knncore.io import Table
from knncore.io.options import ReadOptions
from knncore.messages import Language
from knncore.serialization.schema import FIELDS, FieldValues, check_limits, flatten_state, unflatten_state
from knncore.serialization.state import State

Slot = Literal["source", "second"]

PREFIXES: dict[Slot, str] = {"source": "", "second": "second-"}
"""The prefix of the keys of each file's fields."""


@dataclass
class Snapshot:
    values: FieldValues
    files: dict[Slot, InputFile] = field(default_factory=dict)
    has_typical_case: bool = False
    """Whether the features that `case` omits take their median or mode, rather than the default case's."""

    def get_case(self, dataset: Dataset) -> Case:
        typical = get_typical_case(dataset) if self.has_typical_case and not dataset.sample else {}
        return {**typical, **self.values.get("case", {})}

    def set_read_options(self, slot: Slot, options: ReadOptions) -> None:
        path = f"{slot}.reading."
        self.values = {
            key: value for key, value in self.values.items() if not FIELDS[key].path.startswith(path)
        }
        self.values |= flatten_state({slot: {"reading": options}})

    def attach_as_csv(self, slot: Slot, name: str, table: Table) -> None:
        """Attach the table's cells, and nothing else of the file that they came from."""
        self.files[slot] = InputFile(f"{name}.csv", format_csv(table))
        self.set_read_options(slot, get_csv_options(table, slot))


def format_csv(table: Table) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([table.headings] if table.header else [])
    writer.writerows(zip(*(table.get_texts(c, slice(None)) for c in range(len(table.names))), strict=True))
    return text.getvalue().encode()


def get_csv_options(table: Table, slot: Slot = "source") -> ReadOptions:
    """The options that read `format_csv(table)` back with every row."""
    options = _get_explicit_options(table, {}, slot)
    options |= {"encoding": "utf-8", "separator": ",", "header": table.header, "keep_extras": True}
    options |= {"title_rows": 0, "subheader_rows": 0, "footer_rows": 0}
    options.pop("sheet", None)
    options.pop("merged_cells", None)
    return options


def get_user_files(state: State) -> dict[Slot, SecondFile]:
    return {slot: cast(SecondFile, state[slot]) for slot in PREFIXES if "file" in state.get(slot, {})}


def read_user_table(state: State, slot: Slot, experiment: Experiment) -> Table:
    if slot == "second":
        # Alignment with the training columns can overturn the inferred header.
        with suppress(InputError):
            return experiment.aligned.table
    entry = get_user_files(state)[slot]
    return entry["file"].read_table(entry.get("reading", {}))


def _get_explicit_options(table: Table, chosen: ReadOptions, slot: Slot) -> ReadOptions:
    options = table.reading.copy()
    if slot == "second" and not any(number_format.is_chosen for number_format in table.number_formats):
        # A second file's cells are each read on their own, and not by the mark inferred from all of them.
        options.pop("decimal", None)
    if any(number_format.decimal != options.get("decimal") for number_format in table.number_formats):
        # The columns differ, and the option would force one decimal separator on them all.
        options.pop("decimal", None)
    return {**chosen, **options}


def create_snapshot(state: State, experiment: Experiment) -> Snapshot:
    """Every inference is stored as an explicit option, so that a later release gives the same results."""
    snapshot, dataset = Snapshot(flatten_state(state)), experiment.dataset
    for slot, entry in get_user_files(state).items():
        snapshot.files[slot] = entry["file"]
        table = read_user_table(state, slot, experiment)
        snapshot.set_read_options(slot, _get_explicit_options(table, entry.get("reading", {}), slot))
    if dataset.image_shape and "file" in state["source"]:
        snapshot.values["image-shape"] = "{}x{}".format(*dataset.image_shape)
    chosen = merge_overrides(dataset.sample, state["source"].get("columns", {}))
    snapshot.values["columns"] = {
        str(column.number): chosen.get(str(column.number), {}) | column.to_override()
        for column in dataset.columns
    }
    # Unfinished work, such as a table with no target, has no resolved settings but can still be saved.
    with suppress(InputError):
        resolved = experiment.resolved
        non_default = {
            column: weight for column, weight in resolved["feature_weights"].items() if weight != 1
        }
        weights = state["settings"].get("feature_weights", {}) | non_default
        explicit = {name: value for name, value in resolved.items() if value is not None}
        explicit |= {"feature_weights": weights, "positive": resolved["positive"] or ""}
        snapshot.values |= flatten_state({"settings": explicit})
    check_limits(snapshot.values)
    return snapshot


def create_state(values: FieldValues, language: Language) -> State:
    empty = {"source": {}, "settings": {}, "case": {}, "view": "explore", "language": language}
    return cast(State, empty | unflatten_state(values))


def restore_state(snapshot: Snapshot, language: Language) -> State:
    """`language` applies if the snapshot has none."""
    state = create_state(snapshot.values, language)
    second: Mapping[str, object] = state.pop("second", {})
    if "source" in snapshot.files:
        state["source"]["file"] = snapshot.files["source"]
    if "second" in snapshot.files:
        state["second"] = cast(SecondFile, {**second, "file": snapshot.files["second"]})
    if ("file" in state["source"]) == ("sample" in state["source"]):
        raise InputError("share.needs_one_source", samples=list(SAMPLES))
    return state


def list_referenced_columns(state: State) -> list[int]:
    source = state["source"]
    by_column: list[Iterable[str]] = [
        source.get("columns", {}),
        state["settings"].get("feature_weights", {}),
        state["case"],
        *(edit.get("values", {}) for edit in source.get("edits", [])),
    ]
    return sorted(
        {*(int(key) for keys in by_column for key in keys if key.isdigit()), *state.get("axes", [])}
    )


def check_referenced_columns(state: State, dataset: Dataset) -> None:
    """Raise InputError for a column number beyond the table, which would otherwise be silently ignored."""
    n_columns = len(dataset.column_names)
    if (last := max(list_referenced_columns(state), default=0)) > n_columns:
        raise InputError("share.no_such_column", column=last, count=n_columns)
