"""The columns of a table with their roles and encoders, and the arrays that an estimator takes."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knncore.datasets.column import Column
from knncore.datasets.feature_stats import FeatureStats, compute_feature_stats
from knncore.datasets.image_inference import ImageShape
from knncore.datasets.images.style import ImageStyle, fit_image_style
from knncore.datasets.samples import Sample
from knncore.datasets.target_candidates import TargetCandidate
from knncore.datasets.target_inference import TargetStatus
from knncore.errors import InputError
from knncore.evaluation.tasks import TaskName
from knncore.io import Table
from knncore.messages import Message
from knncore.utils.arrays import FloatArray, IntArray, TargetArray, compact_codes

MAX_CLASSES = 1000
UNLABELED = -1
"""The value of `y` for a row whose target is missing, which makes it a row to predict."""
ADDED_ROW_NAME = "(added)"
"""The name of every added row. The page translates it and appends the row number."""


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    """The source text. It is needed only to display and export cells."""
    column_names: list[str]
    """The names of all columns, including the empty ones."""
    has_header: bool
    columns: list[Column]
    """The non-empty columns."""
    features: list[Column]
    target: Column | None
    name_column: Column | None
    X: NDArray[np.float64]
    """Shape (n_rows, n_features), with codes for categories and NaN for missing values."""
    y: NDArray[np.int32]
    """Shape (n_rows,): indices into `classes`, or UNLABELED. For regression, 0 for each labeled row."""
    classes: list[str]
    """Empty for regression."""
    notes: list[Message]
    target_values: FloatArray | None = None
    """Shape (n_rows,): the regression targets, with NaN for missing ones. None for classification."""
    target_status: TargetStatus = "certain"
    """Certain if the target is chosen, declared or named, and ambiguous if no candidate stands out."""
    target_candidates: list[TargetCandidate] = field(default_factory=list)
    """The target, followed by the columns that could be the target instead, best first."""
    group_column: Column | None = None
    group_codes: NDArray[np.int32] | None = None
    """For each row of the table, an index into `group_column.values`, or -1 for a missing id."""
    group_candidate: Column | None = None
    """The column that would be the group, had an override not given it another role."""
    image_shape: ImageShape | None = None
    """Set if the features are exactly the pixels of an image, in row-major order."""
    sample: Sample | None = None
    """The built-in sample, or the recognized file, that supplies settings and translated names."""
    unedited: Dataset | None = None
    """The dataset before its edits, if it has any. `X` and `y` then include the added rows."""
    edited_cells: dict[tuple[int, int], str] = field(default_factory=dict)
    """The text of each edited cell, by (0-based row index, column number)."""

    @cached_property
    def labeled_rows(self) -> IntArray:
        """Indices of the rows that have a target. Row `i` of `X_labeled` is row `labeled_rows[i]` of `X`."""
        return np.flatnonzero(self.y >= 0)

    @cached_property
    def X_labeled(self) -> FloatArray:  # noqa: N802
        return self.X if len(self.labeled_rows) == len(self.X) else self.X[self.labeled_rows]

    @cached_property
    def y_labeled(self) -> TargetArray:
        """Class codes, or floats for regression."""
        if self.target_values is not None:
            return self.target_values[self.labeled_rows]
        return self.y[self.labeled_rows].astype(np.intp)

    @property
    def task(self) -> TaskName:
        return "classification" if self.target_values is None else "regression"

    @cached_property
    def groups(self) -> IntArray | None:
        """A code for each labeled row, without gaps. An added row, or one with no id, is its own group."""
        if self.group_codes is None:
            return None
        codes = np.full(len(self.y), -1, dtype=np.intp)
        codes[: len(self.group_codes)] = self.group_codes
        codes = codes[self.labeled_rows]
        codes[codes < 0] = codes.max(initial=-1) + 1 + np.arange(np.count_nonzero(codes < 0))
        return compact_codes(codes)

    @cached_property
    def leaks(self) -> list[Message]:
        """Notes on features that determine the target. The value `numbers` lists the columns to ignore."""
        # Imported here, so that start-up doesn't load it.
        from knncore.datasets.leakage import find_leaks

        return [] if self.image_shape else find_leaks(self.X_labeled, self.y_labeled, self.features)

    @cached_property
    def class_counts(self) -> IntArray:
        return np.bincount(self.y[self.labeled_rows], minlength=len(self.classes))[: len(self.classes)]

    @cached_property
    def feature_stats(self) -> FeatureStats:
        """Statistics of the labeled rows."""
        return compute_feature_stats(self.X_labeled, self.features)

    @cached_property
    def image_style(self) -> ImageStyle:
        """Edits don't change it, so adding a drawing doesn't alter how the next one is rasterized."""
        if not self.image_shape:
            raise InputError("images.not_images")
        return self.unedited.image_style if self.unedited else fit_image_style(self.X, self.image_shape)

    def check_trainable(self) -> None:
        """Raise InputError unless there is a target, a feature and a labeled row."""
        if self.target is None:
            raise InputError("study.no_label")
        if not self.features:
            raise InputError("study.no_features")
        if not len(self.labeled_rows):
            raise InputError("study.no_labelled_rows", column=self.target.name)
        if len(self.classes) > MAX_CLASSES:
            raise InputError(
                "study.too_many_classes", column=self.target.name, count=len(self.classes), limit=MAX_CLASSES
            )

    def get_cell_texts(self, column_number: int, rows: IntArray) -> list[str]:
        """The cells of a column as typed or edited, for the 0-based `rows`."""
        n_table_rows = self.table.n_rows
        stored = iter(self.table.get_texts(column_number - 1, rows[rows < n_table_rows]))
        texts = [(row, next(stored) if row < n_table_rows else "") for row in rows.tolist()]
        return [self.edited_cells.get((row, column_number), text) for row, text in texts]

    def get_row_names(self, rows: IntArray) -> list[str]:
        """The name column's text for the 0-based `rows`, or "" where there is none."""
        names = self.get_cell_texts(self.name_column.number, rows) if self.name_column else [""] * len(rows)
        return [
            name.strip() or (ADDED_ROW_NAME if row >= self.table.n_rows else "")
            for row, name in zip(rows.tolist(), names, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class AlignedDataset:
    """A second table, encoded with the encoders of a training dataset."""

    table: Table
    X: NDArray[np.float64]
    y: NDArray[np.int32] | None
    classes: list[str]
    """The training classes, followed by the unseen ones."""
    name_column: int | None
    """The 0-based index in `table`."""
    notes: list[Message]
    target_values: FloatArray | None = None
    """For regression, as in Dataset, if the table has the target."""
    group_codes: NDArray[np.int32] | None = None
    """As in Dataset, if the table has the group column. Codes from `len(group_column.values)` are unseen."""
