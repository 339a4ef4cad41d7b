"""The plain data that defines an experiment.

Rows and columns are numbered from 1, and a column number is a string when it is a dict key.
An absent setting has not been chosen, and `resolve_settings` supplies it. Projects store these keys.
"""

from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict

from knncore.datasets import TableStats
from knncore.datasets.edits import Edit
from knncore.evaluation.related_rows import Grouping
from knncore.io import Table, read_table
from knncore.io.options import ColumnOverrides, ReadOptions
from knncore.neighbors.params import Metric, Scale, Weights
from knncore.tuning.objective import Goal
from knncore.utils.lru_cache import LRUCache

TEST_FILE_SPLIT = "test"
"""The split that tests on the second file."""
ARCHIVE_SPLIT = "archive"
"""The split that tests on the rows from an archive's test directory."""

"""Whether splits keep related rows together: a group column's, copies, and neighbors in row order."""


@dataclass(frozen=True)
class InputFile:
    name: str
    content: bytes = field(repr=False, hash=False)
    tables: LRUCache = field(default_factory=lambda: LRUCache(1), repr=False, compare=False)

    def read_table(self, options: ReadOptions) -> Table:
        return self.read_with_stats(options)[0]

    def read_with_stats(self, options: ReadOptions) -> tuple[Table, TableStats]:
        """The table and its lazily parsed cells, both cached in `tables`."""

        def read() -> tuple[Table, TableStats]:
            table = read_table(self.content, self.name, options)
            return table, TableStats(table)

        return self.tables.get_or_compute([self, options], read)


class Source(TypedDict, total=False):
    """The training data: a sample or a file, how it is read, and the edits in chronological order."""

    sample: str
    file: InputFile
    reading: ReadOptions
    columns: ColumnOverrides
    edits: list[Edit]


class SecondFile(TypedDict):
    """Rows to predict or to test on."""

    file: InputFile
    reading: NotRequired[ReadOptions]


class Settings(TypedDict, total=False):
    k: int
    metric: Metric
    p: float
    weights: Weights
    scale: Scale
    feature_weights: dict[str, float]
    split: str
    """Text for `parse_split`, `where:COLUMN=VALUE`, TEST_FILE_SPLIT or ARCHIVE_SPLIT."""
    seed: int
    grouping: Grouping
    positive: str
    """The label of the positive class, or "" for none."""
    threshold: float
    origin: Literal["curve", "threshold", "tuned", "edited"]
    """What was selected on these rows: k from the curve, the threshold, or all by tuning, perhaps edited."""
    goal: Goal
    tuning_scale: Scale
    """The scaling of the defaults that tuning starts from and is compared with."""
    tuning_record: str
    """The parameters that each fold's search selected. See `tuning_record.py`."""


class ExperimentConfig(TypedDict):
    source: Source
    settings: Settings
    second: NotRequired[SecondFile]
