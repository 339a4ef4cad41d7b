"""States that together set every field, and helpers that open and compare serialized states."""

import io

import xlsxwriter

from knncore.app.handlers.files import open_file
from knncore.app.handlers.headline import get_evaluation, get_prediction
from knncore.app.handlers.sharing import read_link
from knncore.app.session import Session, StoredFile
from knncore.experiment.evaluation import evaluate_experiment
from tests.helpers.sessions import store_file

ORCHARD_CSV = "编号;重量;颜色;品种\n" + "".join(
    f"{n:05};{10 + 3 * (n % 2) + n % 5},{n % 10};{'红绿黄'[n % 3]};{'梨桃'[n % 2]}\n" for n in range(1, 25)
)
HARVEST_CSV = "颜色|重量\n红|11,5\n紫|16,25\n"


def _create_workbook():
    rows = [line.split(";") for line in ORCHARD_CSV.splitlines()]
    rows[1:] = [[row_id, float(weight.replace(",", ".")), *rest] for row_id, weight, *rest in rows[1:]]
    sheets = {
        "工资": [["name", "pay"], ["Confidential", 1]],
        "秋季": rows,
        "待测": [row[:3] for row in rows[:4]],
    }
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as workbook:
        for name, cells in sheets.items():
            sheet = workbook.add_worksheet(name)
            for row_index, row in enumerate(cells):
                sheet.write_row(row_index, 0, row)
    return content.getvalue()


FILES = {
    "orchard": ORCHARD_CSV.encode("gb18030"),
    "harvest": HARVEST_CSV.encode("utf-16"),
    "book": _create_workbook(),
}


def _create_file(id, name):
    return StoredFile(name, FILES[id], id=id)


SAMPLE_STATE = {
    "source": {
        "sample": "movies",
        "columns": {
            "1": {
                "kind": "text",
                "role": "ignore",
                "merge_case": False,
                "task": "regression",
                "cuts": [-2.5, 7],
            },
            "2": {"missing": ["-9"], "not_missing": ["."], "infer_missing": False, "empty_as_zero": False},
            "3": {
                "cuts": "median",
                "plain_numbers": False,
                "unit": "kg",
                "fractions": False,
                "day_first": True,
            },
            "4": {"role": "label", "merge_spellings": False, "order": ["Romance", "Action"]},
        },
        "edits": [
            {"action": "add", "values": {"2": "20", "3": "88.5"}, "label": "Action"},
            {"action": "move", "row": 3, "values": {"2": "5"}},
            {"action": "relabel", "row": 1, "label": "Action"},
            {"action": "remove", "row": 6},
        ],
    },
    "settings": {
        "k": 2,
        "metric": "minkowski",
        "p": 1.5,
        "weights": "distance",
        "scale": "zscore",
        "feature_weights": {"2": 0.25},
        "split": "cv:2",
        "seed": 2**32 - 1,
        "origin": "edited",
        "goal": "balanced",
        "grouping": "none",
        "positive": "Action",
        "threshold": 0.25,
        "tuning_scale": "minmax",
        "tuning_record": '[7,[[3,"euclidean"]]]',
    },
    "case": {"2": "19", "3": "87"},
    "view": "explain",
    "language": "zh-Hant",
    "axes": [3, 2],
    "map": True,
    "focus": {"kind": "tested", "row": 2},
    "step": 4,
    "long_curve": True,
    "lesson": {"name": "deciding", "step": 2},
    "hidden": ["data", "tune"],
}

TEXT_FILES_STATE = {
    "source": {
        "file": _create_file("orchard", "果园 & co, 50%.csv"),
        "reading": {"encoding": "gb18030", "header": True, "separator": ";", "decimal": ","},
        "edits": [{"action": "add", "values": {"2": "12.5", "3": "青"}, "label": "桃"}],
    },
    "second": {
        "file": _create_file("harvest", "收成.txt"),
        "reading": {"encoding": "utf_16", "header": True, "separator": "|", "decimal": ","},
    },
    "settings": {"k": 3},
    "case": {"2": "12.75", "3": "黄"},
    "view": "predict",
    "language": "en",
}

_ROW_OPTIONS = {
    "title_rows": 0,
    "subheader_rows": 0,
    "footer_rows": 0,
    "keep_extras": True,
    "merged_cells": "none",
    "syntax": "full",
    "column_formats": {"2": {"decimal": ",", "unit": "kg", "rescaling": "over-100"}},
    "missing": ["-9", "99.5"],
    "not_missing": ["NA"],
    "image_shape": "none",
}
WORKBOOK_STATE = {
    "source": {"file": _create_file("book", "果园.xlsx"), "reading": {"sheet": "秋季", **_ROW_OPTIONS}},
    "second": {"file": _create_file("book", "果园.xlsx"), "reading": {"sheet": "待测", **_ROW_OPTIONS}},
    "settings": {},
    "case": {},
    "view": "explore",
    "language": "en",
}


def create_session():
    """A session that stores all of `FILES`."""
    session = Session()
    session.file_contents |= FILES
    return session


def open_link(link):
    """Open `link` in a new session. Returns (session, reply)."""
    session = Session()
    return session, read_link(session, link.rpartition("#")[2], "link", "en")


def open_bytes(data, pending_link=None):
    """Open `data` as a file in a new session. Returns (session, opened state with its notes)."""
    session = Session()
    return session, open_file(session, store_file(session, "upload", data), {}, pending_link, "en")["opened"]


def compute_results(session, state):
    """The data, parameters and results that must survive a round trip of `state`."""
    experiment = session.get_experiment(state)
    prediction = get_prediction(session, state, state["case"])
    return {
        "X": experiment.dataset.X.tobytes(),
        "y": experiment.dataset.y.tolist(),
        "classes": experiment.dataset.classes,
        "params": experiment.params,
        "label": prediction["label"],
        "value": prediction["value"],
        "mistakes": experiment.dataset.classes and get_evaluation(session, state)["mistakes"].tolist(),
        "predictions": evaluate_experiment(experiment).predictions.values.tolist(),
        "second": "second" in state and experiment.aligned.X.tobytes(),
    }


def iter_leaves(value, path=""):
    """Yield (path, value) for each scalar. `*` in a path replaces a column number or a list index."""
    if isinstance(value, StoredFile):
        yield from iter_leaves({"id": value.id, "name": value.name}, path)
    elif isinstance(value, dict):
        for key, child in value.items():
            yield from iter_leaves(child, f"{path}.{'*' if key.isdigit() else key}")
    elif isinstance(value, list):
        for child in value:
            yield from iter_leaves(child, f"{path}.*")
    else:
        yield path, value
