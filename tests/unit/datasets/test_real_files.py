"""Public files as people saved them, against the readings in their manifest."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from knncore.datasets import build_dataset
from knncore.io import read_table

DATA_DIRECTORY = os.environ.get("KNNCORE_REAL_DATA")
MANIFEST = json.loads(Path(DATA_DIRECTORY, "manifest.json").read_bytes()) if DATA_DIRECTORY else []


@pytest.mark.parametrize("entry", MANIFEST, ids=[entry["file"] for entry in MANIFEST])
def test_a_real_file(entry):
    table = read_table(Path(DATA_DIRECTORY, entry["file"]).read_bytes(), entry["file"], {})
    assert (table.n_rows, table.header) == (entry["rows"], entry["header"])
    if "columns" not in entry:
        return
    label = str(entry["columns"].index("label") + 1)
    dataset = build_dataset(table, {} if entry["label_is_evident"] else {label: {"role": "label"}})
    assert sorted(np.bincount(dataset.y).tolist()) == entry["class_sizes"]
    expected = entry["columns"] + ["ignore"] * (len(dataset.columns) - len(entry["columns"]))
    for column, reading in zip(dataset.columns, expected, strict=True):
        actual = (
            column.role
            if column.role != "feature"
            else column.mean
            if column.kind == "number"
            else column.kind.replace("ordinal", "category")
        )
        assert reading in ("any", pytest.approx(actual, rel=1e-6) if isinstance(actual, float) else actual), (
            column.name
        )
