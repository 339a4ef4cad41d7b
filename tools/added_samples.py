"""Prepare the files given with `--sample` for knncore/datasets/samples/added.py and for the page."""

import json
import re
import sys
from pathlib import Path
from typing import Any, get_args

from knncore.datasets.samples import SAMPLES
from knncore.datasets.samples.added import INDEX
from knncore.errors import InputError
from knncore.experiment.sources import load_dataset, read_input_file
from knncore.messages import Language, message, render
from knncore.serialization.project_file import is_project, read_project
from knncore.serialization.snapshot import check_referenced_columns, create_state, restore_state
from knncore.serialization.state import State

Texts = dict[str, dict[str, str]]


def prepare_samples(files: list[Path], directory: Path, catalogue: Texts) -> tuple[list[str], Texts]:
    """Write the files and their index into `directory`. Returns their ids and their catalogue entries."""
    entries, texts = [], dict[str, dict[str, str]]()
    for number, file in enumerate(files, 1):
        stored = directory / f"added-{number}.bin"
        try:
            entry = _create_entry(file, stored)
        except (OSError, InputError) as error:
            sys.exit(f"Can't add {file} as a sample: {error}")
        own = _create_texts(entry["id"], file)
        if entry["id"] in SAMPLES or not own.keys().isdisjoint([*catalogue, *texts]):
            sys.exit(f"Can't add {file}: the sample name “{entry['id']}” is taken. Rename the file.")
        entries.append(entry)
        texts |= own
    if entries:
        (directory / INDEX.name).write_text(json.dumps(entries))
    return [entry["id"] for entry in entries], texts


def _read_state(path: Path) -> State:
    """A project's state, or the initial state of a table."""
    file = read_input_file(path)
    if not is_project(file.content):
        return {**create_state({}, "en"), "source": {"file": file}}
    state = restore_state(read_project(file), "en")
    # A sample can't say that its settings were chosen on its own rows, so its error rate would be optimistic.
    is_unsupported = state["source"].get("edits") or "second" in state or "origin" in state["settings"]
    if "file" not in state["source"] or is_unsupported:
        raise InputError("about.project_as_sample")
    return state


def _create_entry(file: Path, stored: Path) -> dict[str, Any]:
    state = _read_state(file)
    source = state["source"]
    dataset = load_dataset(source)
    check_referenced_columns(state, dataset)
    dataset.check_trainable()
    stored.write_bytes(source["file"].content)
    known = dataset.sample
    return {
        "id": re.sub(r"[\W_]+", "-", file.stem.lower()).strip("-") or "data",
        "table": {
            "stored": stored.name,
            "name": source["file"].name,
            "reading": source.get("reading", {}),
            "column_names": dataset.table.names,
        },
        "columns": {**(known.columns if known else {}), **source.get("columns", {})},
        "settings": {**(known.settings if known else {}), **state["settings"]},
        "case": {**(known.case if known else {}), **state["case"]},
        "axes": state.get("axes", known.axes if known else ()),
        "names": known.names if known else {},
    }


def _create_texts(sample: str, file: Path) -> Texts:
    def translate_message(code: str) -> dict[str, str]:
        # Braces would be read as a placeholder.
        values = message(code, name=file.name.translate(braces))
        return {language: render(values, language) for language in get_args(Language)}

    braces = str.maketrans("{}", "()")
    return {
        f"samples.{sample}": dict.fromkeys(get_args(Language), file.stem.translate(braces)),
        f"samples.{sample}_about": translate_message("about.added_sample"),
        f"samples.{sample}_credit": translate_message("about.added_sample"),
        f"samples.{sample}_case": translate_message("page.new_case"),
    }
