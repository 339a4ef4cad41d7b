"""The data sets that `build.py --sample` puts beside this module in the site's copy of knncore."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from knncore.io import Table, read_table
from knncore.io.options import ReadOptions

INDEX = Path(__file__).with_name("added.json")


def _load_table(stored: str, name: str, reading: ReadOptions, column_names: list[str]) -> Table:
    return replace(read_table(INDEX.with_name(stored).read_bytes(), name, reading), names=column_names)


def load_added_samples() -> list[dict[str, Any]]:
    """The Sample fields of each added sample. Its file is read only when `table` is called."""
    entries = json.loads(INDEX.read_bytes()) if INDEX.exists() else []
    return [{**entry, "table": partial(_load_table, **entry["table"])} for entry in entries]
