"""From the split settings to a splitter and the groups that it keeps together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knncore.datasets import Dataset, find_column
from knncore.datasets.categories import SpellingRules
from knncore.errors import InputError
from knncore.evaluation.related_rows import Relation
from knncore.evaluation.splitters import PredefinedSplit, Splitter, parse_split
from knncore.experiment.config import ARCHIVE_SPLIT, TEST_FILE_SPLIT
from knncore.io import Table
from knncore.messages import Message, message
from knncore.utils.arrays import IntArray

CONDITION_PREFIX = "where:"


@dataclass(frozen=True)
class SplitPlan:
    dataset: Dataset
    splitter: Splitter | None
    """None for a test file, whose rows are not in the dataset."""
    relation: Relation
    """Empty if grouping is off."""

    @property
    def groups(self) -> IntArray | None:
        return self.relation.get_groups(self.splitter)

    @cached_property
    def max_k(self) -> int:
        """The largest k that fits both predicting and testing, or only predicting if no test can run."""
        strata = self.dataset.y[self.dataset.labeled_rows].astype(np.intp)
        try:
            return self.splitter.split(strata, self.groups).min_train_size if self.splitter else len(strata)
        except InputError:
            return len(strata)

    @property
    def separates_related_rows(self) -> bool:
        return self.relation.is_kept_by(self.splitter)

    def describe_relation(self) -> Message | None:
        """What the split does about related rows, and why."""
        if not self.separates_related_rows:
            return None
        if self.relation.kind == "order":
            return message("related.kept_order")
        if self.relation.kind == "copies":
            return message(
                "related.kept_copies", count=len(self.dataset.labeled_rows) - self.relation.n_groups
            )
        assert self.dataset.group_column is not None
        return message(
            "related.kept_column", column=self.dataset.group_column.name, count=self.relation.n_groups
        )


def create_splitter(dataset: Dataset, split: str, seed: int) -> Splitter | None:
    if split == TEST_FILE_SPLIT:
        return None
    if split == ARCHIVE_SPLIT and (is_tested := dataset.table.test_rows) is not None:
        added = np.zeros(len(dataset.y) - len(is_tested), dtype=np.bool_)
        return PredefinedSplit(split, np.concatenate([is_tested, added])[dataset.labeled_rows])
    if not (condition := parse_condition(dataset.table, split)):
        return parse_split(split, seed)
    number, value = condition
    if any(column.number == number for column in dataset.features):
        raise InputError("related.condition_is_feature", column=dataset.column_names[number - 1])
    rules, texts = SpellingRules(), dataset.get_cell_texts(number, dataset.labeled_rows)
    matches = {text for text in set(texts) if rules.get_key(text) == rules.get_key(value)}
    if not matches:
        raise InputError("related.condition_unmatched", column=dataset.column_names[number - 1], value=value)
    return PredefinedSplit(split, np.array([text in matches for text in texts]))


def parse_condition(table: Table, split: str) -> tuple[int, str] | None:
    """The column number and the value of `where:COLUMN=VALUE`, or None for any other split."""
    condition = split.removeprefix(CONDITION_PREFIX)
    if condition == split or "=" not in condition:
        return None
    # A column's name may itself contain "=".
    name = next(
        (name for name in table.names if condition.startswith(f"{name}=")), condition.partition("=")[0]
    )
    return find_column(table, name), condition[len(name) + 1 :]
