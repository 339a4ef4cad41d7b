"""A dataset under one choice of settings, with the model and the cross-validator that follow from them."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from knncore.datasets import AlignedDataset, Dataset, align_columns
from knncore.errors import InputError
from knncore.evaluation.cross_validation import CrossValidator
from knncore.evaluation.results import EvaluationResult
from knncore.evaluation.splitters import PredefinedSplit
from knncore.evaluation.tasks import Classification, Regression, Task
from knncore.experiment.cache import DatasetCache
from knncore.experiment.config import TEST_FILE_SPLIT, ExperimentConfig, SecondFile, Settings
from knncore.experiment.settings import ResolvedSettings, plan_split, resolve_settings
from knncore.experiment.sources import load_dataset
from knncore.experiment.splitting import SplitPlan
from knncore.messages import Message
from knncore.neighbors.averaging import TargetAverager
from knncore.neighbors.model import Model, fit_index
from knncore.neighbors.params import ModelParams, check_k
from knncore.neighbors.search import NeighborIndex
from knncore.neighbors.voting import ClassVoter
from knncore.utils.arrays import IntArray


@dataclass(frozen=True)
class EvaluationData:
    """The labeled rows, followed by a test file's if the split uses one."""

    validator: CrossValidator
    source_rows: IntArray
    """For each row of the validator, its index in the dataset or the test file."""
    classes: list[str]
    """The dataset's classes, followed by any that only the test file has."""
    notes: list[Message] = field(default_factory=list)

    def annotate(self, result: EvaluationResult) -> EvaluationResult:
        """Add the class labels and the test file's notes."""
        return replace(
            result, classes=np.array(self.classes, dtype=object), notes=[*self.notes, *result.notes]
        )


class Experiment:
    """Everything is computed on first use, so an experiment can also describe an incomplete configuration."""

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        second: SecondFile | None = None,
        cache: DatasetCache | None = None,
    ) -> None:
        self.dataset, self.settings, self.second = dataset, settings, second
        self.cache = cache or DatasetCache(dataset)

    @classmethod
    def from_config(cls, config: ExperimentConfig) -> Experiment:
        return cls(load_dataset(config["source"]), config["settings"], config.get("second"))

    def with_settings(self, settings: Settings) -> Experiment:
        return Experiment(self.dataset, settings, self.second, self.cache)

    @cached_property
    def resolved(self) -> ResolvedSettings:
        return resolve_settings(self.dataset, self.settings, self.cache)

    @cached_property
    def params(self) -> ModelParams:
        resolved = self.resolved
        return ModelParams(
            k=resolved["k"],
            metric=resolved["metric"],
            p=resolved["p"],
            weights=resolved["weights"],
            scale=resolved["scale"],
            categorical=tuple(np.flatnonzero(~self.dataset.feature_stats.is_number).tolist()),
            feature_weights=tuple(resolved["feature_weights"].values()),
            threshold=resolved["threshold"],
        )

    @property
    def task(self) -> Task:
        return self._create_task(self.dataset.classes)

    def _create_task(self, classes: list[str]) -> Task:
        if self.dataset.task == "regression":
            return Regression()
        positive = self.resolved["positive"]
        return Classification(len(classes), None if positive is None else classes.index(positive))

    @property
    def split_plan(self) -> SplitPlan:
        return plan_split(self.dataset, self.settings, self.cache)[1]

    @property
    def index(self) -> NeighborIndex:
        """Of all labeled rows."""
        fit = partial(fit_index, self.dataset.X_labeled, self.params)
        return self.cache.indexes.get_or_compute(self.params.get_index_key(), fit)

    @cached_property
    def model(self) -> Model[ClassVoter | TargetAverager]:
        """Fitted on all labeled rows."""
        check_k(self.params.k, len(self.dataset.y_labeled))
        return Model(self.index, self.task.create_aggregator(self.dataset.y_labeled), self.params)

    @property
    def aligned(self) -> AlignedDataset:
        """The second file, encoded like the training data."""
        if (second := self.second) is None:
            raise InputError("scores.no_test_file")
        return self.cache.alignments.get_or_compute(
            second,
            lambda: align_columns(self.dataset, *second["file"].read_with_stats(second.get("reading", {}))),
        )

    @property
    def uses_test_file(self) -> bool:
        return self.resolved["split"] == TEST_FILE_SPLIT

    @property
    def split_key(self) -> object:
        """A cache key for `evaluation_data`."""
        resolved, second = self.resolved, self.second if self.uses_test_file else None
        return [resolved["split"], resolved["seed"], resolved["grouping"], resolved["positive"], second]

    @property
    def evaluation_data(self) -> EvaluationData:
        return self.cache.splits.get_or_compute(self.split_key, self._create_evaluation_data)

    def find_test_rows(self) -> IntArray:
        """The rows of the second file that have a target and at least one feature value."""
        aligned = self.aligned
        if aligned.y is None or not (aligned.y >= 0).any():
            assert self.second is not None
            raise InputError("scores.test_file_unlabelled", name=self.second["file"].name)
        rows = np.flatnonzero((aligned.y >= 0) & ~np.isnan(aligned.X).all(axis=1))
        if not len(rows):
            raise InputError("model.no_test_rows")
        return rows

    def _create_evaluation_data(self) -> EvaluationData:
        dataset, X, y = self.dataset, self.dataset.X_labeled, self.dataset.y_labeled
        splitter, groups = self.split_plan.splitter, self.split_plan.groups
        if splitter:
            validator = CrossValidator(X, y, self.task, splitter, groups)
            return EvaluationData(validator, dataset.labeled_rows, dataset.classes)
        aligned, rows = self.aligned, self.find_test_rows()
        y_test = aligned.y if aligned.target_values is None else aligned.target_values
        assert y_test is not None
        self.task.check_targets(y)
        validator = CrossValidator(
            np.concatenate([X, aligned.X[rows]]),
            np.concatenate([y, y_test[rows].astype(y.dtype)]),
            self._create_task(aligned.classes),
            PredefinedSplit(TEST_FILE_SPLIT, np.arange(len(y) + len(rows)) >= len(y)),
            None if groups is None else np.concatenate([groups, self._find_test_groups(groups, rows)]),
        )
        source_rows = np.concatenate([dataset.labeled_rows, rows])
        return EvaluationData(validator, source_rows, aligned.classes, aligned.notes)

    def _find_test_groups(self, groups: IntArray, rows: IntArray) -> IntArray:
        """The group codes of the test file's `rows`, continuing the training rows' `groups`."""
        training_codes, test_codes = self.dataset.group_codes, self.aligned.group_codes
        own_groups = groups.max() + 1 + np.arange(len(rows))
        if training_codes is None or test_codes is None:
            return np.asarray(own_groups)
        # The extra last entry serves the code -1 of a missing id.
        group_of_code = np.full(max(training_codes.max(), test_codes.max()) + 2, -1)
        group_of_code[training_codes[self.dataset.labeled_rows]] = groups
        group_of_code[-1] = -1
        known = group_of_code[test_codes[rows]]
        unseen = np.where(test_codes[rows] < 0, own_groups, own_groups[-1] + 1 + test_codes[rows])
        return np.where(known < 0, unseen, known).astype(np.intp)
