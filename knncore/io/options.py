"""Options for reading a file. Absent keys are inferred."""

from typing import Literal, TypedDict

from knncore.evaluation.tasks import TaskName

Kind = Literal["number", "ordinal", "category", "text"]
Role = Literal["feature", "label", "group", "ignore"]
Cuts = Literal["median"] | list[float]
Separator = Literal[",", ";", "\t", "|", " "]
MergedCells = Literal["all", "single-column", "none"]
Syntax = Literal["full", "basic"]
Rescaling = Literal["times-100", "over-100"]


class ColumnFormat(TypedDict, total=False):
    decimal: Literal[".", ","]
    unit: str
    """A suffix to remove from each number."""
    rescaling: Rescaling


class ReadOptions(TypedDict, total=False):
    sheet: str
    encoding: str
    header: bool
    separator: Separator
    decimal: Literal[".", ","]
    title_rows: int
    """The number of rows to skip at the top, including comment lines. Empty rows never count."""
    subheader_rows: int
    """The number of rows to skip directly below the header."""
    footer_rows: int
    """The number of rows to skip at the bottom."""
    keep_extras: bool
    """Whether to keep repeated headers and their titles, rows of side comments, and ARFF instance weights."""
    merged_cells: MergedCells
    """Which merged ranges repeat their value in each of their rows."""
    syntax: Syntax
    """With "basic", only the subsets of ARFF, Orange and commented headers that version 1 read apply."""
    column_formats: dict[str, ColumnFormat]
    """For a second file: by 1-based column number, the format of columns that are read as plain numbers."""
    image_shape: str
    """The height and width of the image in each row, such as "28x28", or "none"."""
    missing: list[str]
    """Texts that mean a missing value in every column. A second file's add to the training file's."""
    not_missing: list[str]


class ColumnOverride(TypedDict, total=False):
    kind: Kind
    role: Role
    task: TaskName
    """For the target."""
    cuts: Cuts
    """For a numeric target: the upper bounds of all classes but the last. Takes precedence over `task`."""
    merge_case: bool
    merge_spellings: bool
    """Whether to ignore spaces, hyphens and underscores, and to equate True with 1 and False with 0."""
    order: list[str]
    """An ordinal column's values, in ascending order."""
    missing: list[str]
    not_missing: list[str]
    infer_missing: bool
    """If False, the markers are the default ones, changed only by `missing` and `not_missing`."""
    empty_as_zero: bool
    plain_numbers: bool
    """Whether limits, durations and mixed units are invalid instead of converted."""
    unit: str
    """The unit of the encoded values, and of cells that state none."""
    fractions: bool
    """Whether 0.62 equals 62%. If False, 62 does."""
    day_first: bool


ColumnOverrides = dict[str, ColumnOverride]
"""Keyed by 1-based column number."""
