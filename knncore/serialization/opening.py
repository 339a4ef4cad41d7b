"""The configuration that a table or a project file starts with, for the library and the command line."""

from knncore.errors import InputError
from knncore.experiment.config import ExperimentConfig, InputFile, Source
from knncore.experiment.sources import load_dataset, load_table
from knncore.io.options import ReadOptions
from knncore.serialization.project_file import is_project, read_project
from knncore.serialization.snapshot import check_referenced_columns, restore_state


def open_config(file: InputFile, read_options: ReadOptions) -> ExperimentConfig:
    """`read_options` override those that a project stores."""
    if not is_project(file.content):
        return {"source": {"file": file, "reading": read_options}, "settings": {}}
    state = restore_state(read_project(file), "en")
    source = _override_read_options(state["source"], read_options)
    check_referenced_columns(state, load_dataset(source))
    config: ExperimentConfig = {"source": source, "settings": state["settings"]}
    if "second" in state:
        config["second"] = state["second"]
    return config


def _override_read_options(stored: Source, read_options: ReadOptions) -> Source:
    """A project refers to columns and rows by number, so the new options must preserve both."""
    if not read_options:
        return stored
    source: Source = {**stored, "reading": {**stored.get("reading", {}), **read_options}}
    before, after = load_table(stored)[0], load_table(source)[0]
    same_rows = before.n_rows == after.n_rows and before.reading.get("sheet") == after.reading.get("sheet")
    if before.names != after.names or (stored.get("edits") and not same_rows):
        raise InputError("share.reading_misfit")
    return source
