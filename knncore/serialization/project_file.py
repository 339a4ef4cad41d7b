"""A project file: one JSON document with the state and the rows."""

import json
import re
from typing import Any

from knncore.datasets.samples import SAMPLES
from knncore.errors import InputError
from knncore.experiment.config import InputFile
from knncore.experiment.experiment import Experiment
from knncore.io.limits import MAX_BYTES, check_file_size
from knncore.serialization.field_types import to_unique_dict
from knncore.serialization.migrations import migrate_snapshot
from knncore.serialization.schema import NAME_FIELD, VERSION, check_limits, flatten_untrusted, unflatten_state
from knncore.serialization.snapshot import PREFIXES, Snapshot, create_snapshot, format_csv
from knncore.serialization.state import State
from knncore.utils.compression import compress_to_text, decompress_text

_FORMAT = "knn-lab-project"
_NOTICE = "This file contains every row of the data. 本文件包含全部数据。本檔案包含全部資料。"


def is_project(data: bytes) -> bool:
    return bool(re.match(rb"(\xef\xbb\xbf)?\s*\{", data)) and f'"{_FORMAT}"'.encode() in data


def write_project(state: State, experiment: Experiment) -> bytes:
    snapshot = create_snapshot(state, experiment)
    if sample := state["source"].get("sample"):
        # A teacher's own sample is missing from other copies of the app.
        snapshot.attach_as_csv("source", sample, SAMPLES[sample].table())
        snapshot.values["case"] = SAMPLES[sample].case | state["case"]
    document = {
        "format": _FORMAT,
        "version": VERSION,
        "notice": _NOTICE,
        "state": unflatten_state(snapshot.values),
        "files": {
            slot: {"name": file.name, "data": compress_to_text(file.content)}
            for slot, file in snapshot.files.items()
        },
    }
    written = json.dumps(document, ensure_ascii=False, indent=1).encode() + b"\n"
    if len(written) > MAX_BYTES:
        raise InputError("share.project_too_large", limit=MAX_BYTES >> 20)
    return written


def parse_project(file: InputFile) -> Snapshot:
    """The snapshot as stored, which always includes the source's rows."""
    data, name = file.content, file.name
    check_file_size(len(data), name)
    try:
        return _parse_document(json.loads(data, object_pairs_hook=to_unique_dict), name)
    except InputError:
        raise
    except ValueError, KeyError, TypeError, RecursionError:
        raise InputError("share.project_damaged", name=name) from None


def _parse_document(document: Any, name: str) -> Snapshot:
    version = document["version"]
    if type(version) is int and version > VERSION:
        raise InputError("share.project_newer", name=name, version=version, known=VERSION)
    files = document["files"]
    if (
        document["format"] != _FORMAT
        or version not in range(1, VERSION + 1)
        or {*files, "second"} != set(PREFIXES)
    ):
        raise ValueError("unexpected format, version or files")
    snapshot = Snapshot(flatten_untrusted(document["state"]))
    check_limits(snapshot.values)
    for slot in files:
        if not NAME_FIELD.is_valid(files[slot]["name"]):
            raise ValueError("invalid file name")
        snapshot.files[slot] = InputFile(files[slot]["name"], decompress_text(files[slot]["data"], MAX_BYTES))
    migrate_snapshot(snapshot, version)
    return snapshot


def read_project(file: InputFile) -> Snapshot:
    """A sample is restored as itself only if this build has identical rows."""
    snapshot = parse_project(file)
    sample = SAMPLES.get(snapshot.values.get("sample", ""))
    if sample and format_csv(sample.table()) == snapshot.files["source"].content:
        del snapshot.files["source"]
        snapshot.set_read_options("source", {})
    else:
        snapshot.values.pop("sample", None)
    return snapshot
