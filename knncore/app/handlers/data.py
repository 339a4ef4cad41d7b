"""The Data view: the columns and cells, and changes to how they are read."""

from typing import TypedDict

from knncore.app.session import Session
from knncore.datasets.class_histograms import compute_class_histograms
from knncore.experiment import markers, transitions
from knncore.experiment.config import ExperimentConfig, Source
from knncore.experiment.dataset_summary import DatasetSummary, summarize_dataset
from knncore.io import Table
from knncore.io.cells import RowSelection
from knncore.io.options import ColumnOverrides, ReadOptions
from knncore.serialization.state import State

_MAX_CELL_LENGTH = 300


class CellWindow(TypedDict):
    row: int
    columns: dict[str, list[str]]
    """By column number, the cells from `row` down."""


def describe_dataset(session: Session, source: Source) -> DatasetSummary:
    return summarize_dataset(session.get_dataset(source), source.get("columns"))


def get_class_histograms(session: Session, source: Source, columns: list[int]) -> dict[str, list[list[int]]]:
    """For the features among `columns`: by column number, each class's counts in the column's bins."""
    dataset = session.get_dataset(source)
    histograms = compute_class_histograms(dataset.unedited or dataset, columns)
    return {str(number): counts.tolist() for number, counts in histograms.items()}


def get_cells(session: Session, source: Source, row: int, count: int, columns: list[int]) -> CellWindow:
    table, rows = session.get_dataset(source).table, slice(row - 1, row - 1 + count)
    return {
        "row": row,
        "columns": {str(number): get_display_texts(table, number - 1, rows) for number in columns},
    }


def get_display_texts(table: Table, column: int, rows: RowSelection) -> list[str]:
    """The cells, truncated, since one can hold a whole document."""
    texts = table.get_texts(column, rows)
    return [text if len(text) <= _MAX_CELL_LENGTH else text[:_MAX_CELL_LENGTH] + "…" for text in texts]


def change_reading(session: Session, state: State, reading: ReadOptions) -> State:
    """New read options can change the columns, so every reference to a column or row is dropped.

    New markers alone change no column, and keep them.
    """
    previous = state["source"].get("reading", {})
    old_markers, new_markers = previous.get("missing", []), reading.get("missing", [])
    if old_markers != new_markers and previous | {"missing": []} == reading | {"missing": []}:
        added = [text for text in new_markers if text not in old_markers]
        cleared = [text for text in old_markers if text not in new_markers]
        return _apply_column_change(
            state, markers.change_table_markers(state, added, (), cleared), {}, session
        )
    settings = transitions.mark_edited(state["settings"]).copy()
    settings.pop("feature_weights", None)
    changed: State = {
        **state,
        "source": {"file": state["source"]["file"], "reading": reading},
        "settings": settings,
        "case": {},
    }
    changed.pop("axes", None)
    changed.pop("focus", None)
    return changed


def change_columns(session: Session, state: State, change: ColumnOverrides) -> State:
    """`missing` and `not_missing` add to a column's markers. Any other key replaces its value."""
    config: ExperimentConfig = state
    replaced: ColumnOverrides = {}
    for number, override in change.items():
        replaced[number] = rest = override.copy()
        missing, not_missing = rest.pop("missing", []), rest.pop("not_missing", [])
        if missing or not_missing:
            config = markers.change_column_markers(config, int(number), missing, not_missing)
    return _apply_column_change(state, transitions.change_columns(config, replaced), change, session)


def reset_columns(session: Session, state: State) -> State:
    removed = state["source"].get("columns", {})
    return _apply_column_change(state, transitions.replace_columns(state, {}), removed, session)


def _apply_column_change(
    state: State, config: ExperimentConfig, change: ColumnOverrides, session: Session
) -> State:
    """`state` with `config`, less the case values, axes and edits whose meaning `change` alters."""
    target = session.get_dataset({**state["source"], "edits": []}).target
    retyped = {number for number, override in change.items() if "kind" in override}
    affects_target = any(
        override.get("role") == "label" or (target and number == str(target.number))
        for number, override in change.items()
    )
    source = config["source"].copy()
    if affects_target or any(retyped & edit.get("values", {}).keys() for edit in source.get("edits", [])):
        source.pop("edits", None)
    case = {number: text for number, text in state["case"].items() if number not in retyped}
    changed: State = {**state, "source": source, "settings": config["settings"], "case": case}
    if retyped & set(map(str, state.get("axes", []))):
        changed.pop("axes")
    changed.pop("focus", None)
    return changed
