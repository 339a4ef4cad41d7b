"""Construction of a Dataset from a table and the user's column overrides."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.datasets.column import Column
from knncore.datasets.column_builder import EncodedColumn, build_column
from knncore.datasets.column_inference import ColumnInference
from knncore.datasets.column_stats import TableStats
from knncore.datasets.dataset import UNLABELED, Dataset
from knncore.datasets.diagnostics import diagnose_dataset
from knncore.datasets.role_inference import TableInference, find_name_column, infer_columns
from knncore.datasets.samples import Sample
from knncore.datasets.target_builder import build_target_column, split_target_values
from knncore.datasets.target_candidates import describe_candidate
from knncore.io import Table
from knncore.io.options import ColumnOverride, ColumnOverrides
from knncore.messages import Message, message
from knncore.progress import track_blocks, track_items, track_range
from knncore.utils.truncation import truncate_list

_BLOCK_CELLS = 1_000_000
_MAX_COLUMN_NOTES = 10


def build_dataset(
    table: Table, overrides: ColumnOverrides, sample: Sample | None = None, stats: TableStats | None = None
) -> Dataset:
    """Infer the kinds and roles that `overrides` leaves open, and encode the columns.

    The result may lack a target or features, so that the user can see the columns and correct that.
    Pass `stats` to reuse the table's parsed cells.
    """
    with track_range(0, 0.7):
        inferred = infer_columns(table, stats or TableStats(table), overrides)
    encoded_columns: dict[ColumnInference, EncodedColumn] = {}
    with track_range(0.7, 0.8):
        for inference in track_items(inferred.columns):
            override = overrides.get(str(inference.stats.index + 1), {})
            encoded_columns[inference] = _build_column_for_role(inference, override)

    def get_column(inference: ColumnInference | None) -> Column | None:
        return encoded_columns[inference].column if inference else None

    columns = [encoded.column for encoded in encoded_columns.values()]
    feature_inferences = [inference for inference in inferred.columns if inference.role == "feature"]
    features = [encoded_columns[inference] for inference in feature_inferences]
    by_role = {encoded.column.role: encoded for encoded in encoded_columns.values()}
    target, group, image = by_role.get("label"), by_role.get("group"), inferred.image
    with track_range(0.8, 0.9):
        X = stack_features([each.values for each in features if each.values is not None], table.n_rows)
    targets = target.values if target else None
    y, target_values = split_target_values(
        np.full(table.n_rows, UNLABELED, dtype=np.int32) if targets is None else targets
    )
    # The target's notes come first, so that the limit on their number never hides them.
    column_notes = [
        note
        for role in ("label", "feature")
        for column in columns
        if column.role == role
        for note in column.notes
    ]
    is_image = (
        image and image.pixels == feature_inferences and all(each.column.is_numeric for each in features)
    )
    dataset = Dataset(
        table=table,
        column_names=table.names,
        has_header=table.header,
        columns=columns,
        features=[encoded.column for encoded in features],
        target=target.column if target else None,
        name_column=get_column(find_name_column(inferred.columns)),
        X=X,
        y=y,
        classes=target.column.values if target else [],
        notes=_get_role_notes(inferred, table)
        + _get_mixed_notes(encoded_columns)
        + _limit_column_notes(column_notes),
        target_values=target_values,
        target_status=inferred.target_status,
        target_candidates=[
            describe_candidate(inference, encoded_columns[inference].column, reason)
            for inference, reason in inferred.target_candidates
        ],
        group_column=group.column if group else None,
        group_codes=group.values if group else None,
        group_candidate=get_column(inferred.group_candidate),
        image_shape=image.shape if image and is_image else None,
        sample=sample,
    )
    with track_range(0.9, 1):
        return replace(dataset, notes=dataset.notes + diagnose_dataset(dataset))


def _build_column_for_role(inference: ColumnInference, override: ColumnOverride) -> EncodedColumn:
    name = inference.stats.table.names[inference.stats.index]
    if inference.role == "label":
        return build_target_column(inference, name, override)
    if inference.role == "group":
        # Two ids that differ only in punctuation, such as 1-12 and 11-2, are two subjects.
        category = replace(inference, kind="category", kind_reason="as_group")
        return build_column(category, name, override | {"kind": "category", "merge_spellings": False})
    return build_column(inference, name, override)


def stack_features(columns: list[NDArray[Any]], n_rows: int) -> NDArray[np.float64]:
    """Stack numbers and category codes as `X`, in cache-sized blocks. Negative codes become NaN."""
    X = np.empty((n_rows, len(columns)))
    for rows in track_blocks(n_rows if columns else 0, max(1000, _BLOCK_CELLS // max(1, len(columns)))):
        parts = (values[rows] for values in columns)
        block = [part if part.dtype.kind == "f" else np.where(part < 0, np.nan, part) for part in parts]
        X[rows] = np.array(block).T
    return X


def _limit_column_notes(notes: list[Message]) -> list[Message]:
    """Replace the notes beyond _MAX_COLUMN_NOTES with one that names their columns."""
    # A checklist has many such columns, which share one note.
    filled = [note["values"]["column"] for note in notes if note["code"] == "dataset.empty_as_zero"]
    notes = [note for note in notes if note["code"] != "dataset.empty_as_zero"]
    if filled:
        notes.insert(0, message("dataset.empty_as_zero", column=truncate_list(filled)))
    if len(notes) <= _MAX_COLUMN_NOTES:
        return notes
    names = list(dict.fromkeys(note["values"]["column"] for note in notes[_MAX_COLUMN_NOTES:]))
    return [*notes[:_MAX_COLUMN_NOTES], message("dataset.more_columns", columns=truncate_list(names))]


def _get_role_notes(inferred: TableInference, table: Table) -> list[Message]:
    notes, inferences = [], inferred.columns
    ignored = [
        message(
            "dataset.column_and_reason",
            column=table.names[inference.stats.index],
            reason=message(f"dataset.role_{inference.reason}"),
        )
        for inference in inferences
        if inference.role == "ignore" and inference.reason not in ("chosen", "declared")
    ]
    non_empty = {inference.stats.index for inference in inferences}
    if empty := [
        name for index, name in enumerate(table.headings) if name.strip() and index not in non_empty
    ]:
        notes.append(message("dataset.empty_columns", columns=truncate_list(empty)))
    if ignored:
        notes.append(message("dataset.left_out", columns=truncate_list(ignored)))
    if inferred.has_close_rival:
        target_name, other = (table.names[column.stats.index] for column, _ in inferred.target_candidates[:2])
        notes.append(message("dataset.label_doubted", column=target_name, other=other))
    return notes


def _get_mixed_notes(encoded_columns: dict[ColumnInference, EncodedColumn]) -> list[Message]:
    return [
        message("dataset.numbers_and_words", column=column.name)
        for inference, (column, _) in encoded_columns.items()
        if (column.role, column.kind) == ("feature", "category")
        and inference.kind_reason == "repeating"
        and _is_mostly_numeric(inference)
    ]


def _is_mostly_numeric(inference: ColumnInference) -> bool:
    stats = inference.stats
    return stats.may_be_numeric and 0 < len(stats.numbers.invalid_rows) < stats.numbers.count
