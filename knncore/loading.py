"""Samples, files and projects as arrays for the estimators, read just as the page reads them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.datasets import encode_case
from knncore.datasets.edits import Edit
from knncore.errors import InputError
from knncore.evaluation.related_rows import Grouping
from knncore.evaluation.source_defaults import (
    FeatureDefaults,
    RowDefaults,
    SourceDefaults,
    TargetDefaults,
    attach_defaults,
)
from knncore.evaluation.splitters import Splitter
from knncore.evaluation.tasks import TaskName
from knncore.experiment.config import ExperimentConfig, Settings
from knncore.experiment.experiment import Experiment
from knncore.experiment.sources import read_input_file
from knncore.experiment.transitions import change_columns, change_settings
from knncore.experiment.tuning import create_default_experiment
from knncore.io.options import ColumnOverrides, ReadOptions
from knncore.messages import message, render
from knncore.neighbors.data_frames import is_missing
from knncore.neighbors.estimators import KNNClassifier, KNNRegressor, create_estimator
from knncore.neighbors.params import DEFAULT_SPLIT, Scale
from knncore.serialization.opening import open_config
from knncore.utils.arrays import FloatArray, IntArray, TargetArray
from knncore.utils.formatting import Printable, Section, create_headings, truncate_table


@dataclass(frozen=True)
class LabeledRows:
    """The rows that have a target."""

    X: FloatArray
    """(n_samples, n_features), with NaN for a missing value and a code for a category."""
    y: TargetArray
    """Each row's index in `classes` or, for regression, its number."""
    classes: NDArray[np.object_]
    notes: list[str]
    """What was inferred, skipped or treated as missing in reading the file."""


class TrainingRows(Printable, LabeledRows):
    """Labeled rows with their columns and settings. `X` and `y` carry defaults for `evaluate` and `tune`."""

    def __init__(self, experiment: Experiment) -> None:
        dataset = experiment.dataset
        dataset.check_trainable()
        assert dataset.target is not None
        self._experiment, self._notes = experiment, [*dataset.table.notes, *dataset.notes]
        X, y = (attach_defaults(each, self._get_defaults) for each in (dataset.X_labeled, dataset.y_labeled))
        super().__init__(X, y, np.array(dataset.classes, dtype=object), [*map(render, self._notes)])
        self.task: TaskName = dataset.task
        self.label_name = dataset.target.name
        self.feature_names = [column.name for column in dataset.features]
        self.categorical: list[int] = np.flatnonzero(~dataset.feature_stats.is_number).tolist()
        self.groups: IntArray | None = dataset.groups
        """A code for each row's value in the group column, if there is one."""

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickled array loses its defaults, so they are attached again.
        experiment = self._experiment
        return TrainingRows, (Experiment(experiment.dataset, experiment.settings, experiment.second),)

    @property
    def scale(self) -> Scale:
        """The scaling that the page starts with, or the project's."""
        return self._experiment.resolved["scale"]

    @property
    def split(self) -> str:
        """The split that the page starts with, or the project's."""
        return self._experiment.resolved["split"]

    @cached_property
    def estimator(self) -> KNNClassifier | KNNRegressor:
        """Fitted on `X` and `y`, with the settings that the page starts with, or the project's."""
        experiment = self._experiment
        estimator = create_estimator(experiment.params, self.task == "regression", experiment.task.positive)
        estimator.fit(self.X, self.y).is_tuned_ = "origin" in experiment.settings
        return estimator

    def encode(self, values: Sequence[float | str | None] | Mapping[str, float | str | None]) -> FloatArray:
        """One new row, of shape (1, n_features), from a value for each feature, in order or by name.

        None is a missing value.
        """
        dataset = self._experiment.dataset
        if isinstance(values, Mapping):
            if not values.keys() >= set(self.feature_names):
                raise InputError("model.column_names", given=list(values), expected=self.feature_names)
            values = [values[name] for name in self.feature_names]
        if len(values) != len(dataset.features):
            raise InputError("model.column_count", given=len(values), expected=len(dataset.features))
        texts = ("" if is_missing(value) else str(value) for value in values)
        return encode_case(dataset, {c.number: text for c, text in zip(dataset.features, texts, strict=True)})

    def load_test(self, path: str | PathLike[str], reading: ReadOptions | None = None) -> LabeledRows:
        """Another file's labeled rows, in these columns. Labels that are new come last in its `classes`."""
        dataset, file = self._experiment.dataset, read_input_file(Path(path))
        return _get_test_rows(Experiment(dataset, {}, {"file": file, "reading": reading or {}}))

    def _get_defaults(self) -> SourceDefaults:
        experiment = self._experiment
        dataset, resolved = experiment.dataset, experiment.resolved
        scale = create_default_experiment(experiment).resolved["scale"]
        goal, relation = experiment.settings.get("goal", "error"), experiment.cache.relation
        has_own_split = resolved["split"] not in (relation.default_split, DEFAULT_SPLIT)
        return SourceDefaults(
            RowDefaults(
                resolved["seed"], resolved["grouping"], relation, has_own_split, self._create_splitter
            ),
            FeatureDefaults(
                self.categorical, self.feature_names, scale, dataset.leaks, self._load_project_test
            ),
            TargetDefaults(self.task, dataset.classes, experiment.task.positive, goal),
        )

    def _create_splitter(self, split: str | None, seed: int, grouping: Grouping) -> Splitter | None:
        settings: Settings = {**self._experiment.settings, "seed": seed, "grouping": grouping}
        if split is not None:
            settings["split"] = split
        return self._experiment.with_settings(settings).split_plan.splitter

    def _load_project_test(self) -> tuple[FloatArray, TargetArray]:
        test = _get_test_rows(self._experiment)
        return test.X, test.y

    def _list_sections(self) -> list[Section]:
        counts = zip(self.classes.tolist(), self._experiment.dataset.class_counts.tolist(), strict=True)
        return [
            message(
                "library.loaded", rows=len(self.y), features=len(self.feature_names), target=self.label_name
            ),
            truncate_table([create_headings("class", "rows"), *map(list, counts)])
            if len(self.classes)
            else [],
            *(message("cli.note", note=note) for note in self._notes),
        ]


def _get_test_rows(experiment: Experiment) -> LabeledRows:
    aligned, rows = experiment.aligned, experiment.find_test_rows()
    assert aligned.y is not None
    y = aligned.y[rows].astype(np.intp) if aligned.target_values is None else aligned.target_values[rows]
    return LabeledRows(
        aligned.X[rows], y, np.array(aligned.classes, dtype=object), [*map(render, aligned.notes)]
    )


def load_sample(
    name: str, *, columns: ColumnOverrides | None = None, edits: Sequence[Edit] = (), split: str | None = None
) -> TrainingRows:
    """A built-in sample, such as "movies", "dating", "iris" or "penguins".

    >>> from knncore import KNNClassifier
    >>> data = load_sample("movies")
    >>> model = KNNClassifier(3).fit(data.X, data.y)
    >>> data.feature_names, data.classes[model.predict([[18, 90]])].tolist()
    (['fights', 'kisses'], ['Romance'])
    """
    return _load_rows({"source": {"sample": name}, "settings": {}}, columns, edits, split)


def load_file(
    path: str | PathLike[str],
    *,
    reading: ReadOptions | None = None,
    columns: ColumnOverrides | None = None,
    edits: Sequence[Edit] = (),
    split: str | None = None,
) -> TrainingRows:
    """Any file, directory or project that the page opens. What `reading` and `columns` omit is inferred.

    `reading={"sheet": "2026"}` picks a sheet, and `columns={"1": {"role": "label"}}` the target column.
    `split` replaces the default split, and the column of "where:Year=2005" is then no feature.
    """
    return _load_rows(open_config(read_input_file(Path(path)), reading or {}), columns, edits, split)


def _load_rows(
    config: ExperimentConfig, columns: ColumnOverrides | None, edits: Sequence[Edit], split: str | None
) -> TrainingRows:
    config = change_columns(config, columns or {})
    if split is not None:
        config = change_settings(config, {"split": split})
    source = config["source"].copy()
    source["edits"] = [*source.get("edits", []), *edits]
    return TrainingRows(Experiment.from_config({**config, "source": source}))
