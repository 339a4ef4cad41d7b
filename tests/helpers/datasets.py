"""Datasets built from columns of cell texts."""

import csv
import io

from knncore.datasets import align_columns, build_dataset
from knncore.io import read_text
from knncore.messages import render


def format_columns(columns, separator=","):
    """CSV text with a header, from a dictionary of equally long columns."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()


def create_table(columns, options=None):
    options = {"header": True, "separator": ",", **(options or {})}
    return read_text(format_columns(columns, options["separator"]), options)


def build_with_feature(cells, override=None, heading="x", options=None):
    """A dataset whose first column holds `cells`, followed by a number column and a target."""
    columns = {
        heading: cells,
        "other": [index * 0.37 % 5 for index in range(len(cells))],
        "label": ["ab"[index % 2] * 3 for index in range(len(cells))],
    }
    return build_dataset(create_table(columns, options), {"1": override or {}})


def build_with_target(cells, override=None):
    columns = {"x": [index * 0.37 % 5 for index in range(len(cells))], "label": cells}
    return build_dataset(create_table(columns), {"2": override or {}})


def align_feature(dataset, cells, options=None):
    """Align a second file to the result of `build_with_feature`."""
    columns = {dataset.columns[0].name: cells, "other": [1] * len(cells)}
    return align_columns(dataset, create_table(columns, options))


def get_notes(holder):
    """The values of each note, by the last part of its code. Every note must render in Chinese."""
    assert all(render(note, "zh-Hant") for note in holder.notes)
    return {note["code"].partition(".")[2]: note["values"] for note in holder.notes}
