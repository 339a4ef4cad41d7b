"""From the arguments of `evaluate` and `tune` to a cross-validator."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Protocol, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knncore.errors import InputError
from knncore.evaluation.cross_validation import CrossValidator
from knncore.evaluation.external_splitter import create_external_splitter
from knncore.evaluation.related_rows import Grouping, Relation, detect_relation
from knncore.evaluation.source_defaults import find_defaults
from knncore.evaluation.splitters import PredefinedSplit, Splitter, parse_split
from knncore.evaluation.tasks import Classification, Regression, Task
from knncore.messages import Message
from knncore.neighbors.column_parameters import find_column
from knncore.neighbors.data_frames import TableLike, is_missing, read_input_table
from knncore.neighbors.feature_encoder import factorize
from knncore.neighbors.params import DEFAULT_SEED, ModelParams
from knncore.neighbors.training_data import TrainingData, check_training_data
from knncore.neighbors.validation import check_label_type, check_labels, check_numeric_targets
from knncore.utils.arrays import IntArray, TargetArray, compact_codes

_CONDITION_PREFIX = "where:"


class SklearnSplitter(Protocol):
    def split(self, X: Any, y: Any, groups: Any, /) -> Iterable[tuple[Any, Any]]: ...


type Split = str | int | SklearnSplitter | Iterable[tuple[ArrayLike, ArrayLike]]


@dataclass(frozen=True)
class SplitOptions:
    """The arguments of the same names. None selects the default."""

    split: Split | None
    seed: int | None
    groups: ArrayLike | None
    grouping: Grouping | None
    test: tuple[TableLike, ArrayLike] | None


@dataclass(frozen=True)
class Design:
    """The rows of `validator` are those of `data`, followed by any separate test rows."""

    data: TrainingData
    validator: CrossValidator
    relation: Relation
    seed: int
    classes: NDArray[Any]
    """The training classes, followed by any that only the test rows have. Empty for regression."""
    class_names: list[str]
    feature_names: list[str]
    leaks: list[Message]
    split_feature: int | None
    """The column of a `where:` split, which is all missing in `data.X`."""


def create_design(
    parameters: Mapping[str, Any], X: TableLike, y: ArrayLike, is_regression: bool, options: SplitOptions
) -> Design:
    """`parameters` is the result of an estimator's `get_params`."""
    feature_source, target_source = find_defaults(X), find_defaults(y)
    source = feature_source or target_source
    loaded_names = target_source.target.class_names if target_source else []
    if is_regression and loaded_names:
        raise InputError("library.codes_as_numbers")
    data = check_training_data(_resolve_positive(parameters, y), X, y, is_regression)
    seed, grouping, split = _check_options(options)
    seed = (source.rows.seed if source else DEFAULT_SEED) if seed is None else seed
    grouping = grouping or (source.rows.grouping if source else "auto")

    splitter: Splitter | None = None
    split_feature = None
    if isinstance(split, str) and split.startswith(_CONDITION_PREFIX) and not source:
        splitter, split_feature = _split_by_condition(data, split)
        data = replace(data, X=np.where(np.arange(data.X.shape[1]) == split_feature, np.nan, data.X))
    groups = None if options.groups is None else _encode_groups(options.groups, len(data.y))
    if grouping == "none":
        relation = Relation() if groups is None else Relation("column", groups)
    else:
        relation = source.rows.relation if source and groups is None else _detect_relation(data, groups)

    if split is not None and not isinstance(split, str):
        # scikit-learn warns if a splitter is given groups that it ignores.
        given = relation.groups if groups is None and relation.kind == "column" else options.groups
        splitter = create_external_splitter(split, X, y, given, len(data.y))
    elif splitter is None and options.test is None:
        # Other groups can change the default split, but not a split that the source chose.
        if source and (split is not None or groups is None or source.rows.has_own_split):
            splitter = source.rows.create_splitter(split, seed, grouping)
        else:
            splitter = parse_split(split or relation.default_split, seed)

    classes = np.empty(0, dtype=object) if data.classes is None else data.classes
    if splitter:
        task = _create_task(data, classes)
        validator = CrossValidator(data.X, data.y, task, splitter, relation.get_groups(splitter))
    elif test := options.test or (feature_source and feature_source.features.load_test()):
        validator, classes = _append_test_rows(data, relation.groups, *test)
    else:
        raise InputError("library.needs_test_rows")
    names = [str(label) for label in classes.tolist()]
    if loaded_names:
        names = [loaded_names[code] if code in range(len(loaded_names)) else str(code) for code in classes]
    features = feature_source.features if feature_source else None
    feature_names = features.names if features else data.encoder.display_names
    leaks = list(features.leaks) if features and target_source else []
    return Design(data, validator, relation, seed, classes, names, feature_names, leaks, split_feature)


def _check_options(options: SplitOptions) -> tuple[int | None, Grouping | None, Split | None]:
    """The seed, the grouping, and the split with a number of folds converted to text."""
    seed, grouping, split = options.seed, options.grouping, options.split
    if seed is not None and not isinstance(seed, Integral):
        raise InputError("model.bad_seed", seed=repr(seed))
    if grouping is not None and grouping not in (allowed := list(get_args(Grouping))):
        raise InputError("model.bad_choice", setting="grouping", value=str(grouping), allowed=allowed)
    if split is not None and options.test is not None:
        raise InputError("library.split_with_test")
    return seed, grouping, f"cv:{split}" if isinstance(split, Integral) else split


def _resolve_positive(parameters: Mapping[str, Any], y: ArrayLike) -> Mapping[str, Any]:
    """A loader's `y` holds codes, so its positive class is converted from a name, or is the preset one."""
    if not (source := find_defaults(y)):
        return parameters
    label, names = parameters.get("positive"), source.target.class_names
    if label is None:
        return {**parameters, "positive": source.target.positive}
    return {**parameters, "positive": names.index(label) if label in names else label}


def _create_task(data: TrainingData, classes: NDArray[Any]) -> Task:
    """Two classes always have an AUC: that of the positive class, or else of the smaller one."""
    if data.classes is None:
        return Regression()
    if data.positive is None and len(data.classes) == 2:
        return Classification(len(classes), int(2 * data.y.sum() <= len(data.y)))
    return Classification(len(classes), data.positive)


def _encode_groups(groups: ArrayLike, n_samples: int) -> IntArray:
    """Codes in order of first appearance. A row with a missing id is a group of its own."""
    cells = np.asarray(groups, dtype=object)
    if cells.shape != (n_samples,):
        raise InputError("library.group_shape", shape=str(cells.shape), rows=n_samples)
    values, codes = factorize(cells)
    is_unknown = np.array([is_missing(value) for value in values], dtype=np.bool_)[codes]
    return compact_codes(np.where(is_unknown, len(values) + np.arange(n_samples), codes))


def _detect_relation(data: TrainingData, groups: IntArray | None) -> Relation:
    """With the default distance, so that every estimator is tested on the same folds."""
    default = replace(data, params=ModelParams(categorical=data.params.categorical))
    strata = np.zeros(len(data.y), dtype=np.intp) if data.classes is None else data.y
    return detect_relation(
        data.X, strata, replace(default.params, scale=default.select_scale().scale), groups
    )


def _split_by_condition(data: TrainingData, split: str) -> tuple[Splitter, int]:
    """The splitter for `where:COLUMN=VALUE` on a data frame, and that column's index."""
    name, _, text = split.removeprefix(_CONDITION_PREFIX).partition("=")
    feature = find_column(data.table, name, "split")
    values, codes = factorize(data.table.columns[feature].cells)
    texts = [str(value).removesuffix(".0") if isinstance(value, float) else str(value) for value in values]
    if text not in texts:
        raise InputError("related.condition_unmatched", column=name, value=text)
    return PredefinedSplit(split, codes == texts.index(text)), feature


def _append_test_rows(
    data: TrainingData, groups: IntArray | None, X: TableLike, y: ArrayLike
) -> tuple[CrossValidator, NDArray[Any]]:
    """A validator that tests on `X` and `y`, and its classes."""
    X_test, n_training = data.encoder.encode(read_input_table(X)), len(data.y)
    y_test: TargetArray
    if data.classes is None:
        classes, y_test = np.empty(0, dtype=object), check_numeric_targets(y, len(X_test))
    else:
        labels = check_labels(y, len(X_test))
        check_label_type(labels, data.classes)
        values, codes = factorize(np.concatenate([data.classes, labels], dtype=object))
        classes, y_test = np.array(values, dtype=object), codes[len(data.classes) :]
    task = _create_task(data, classes)
    task.check_targets(data.y)
    if groups is not None:
        groups = np.concatenate([groups, groups.max() + 1 + np.arange(len(X_test))])
    splitter = PredefinedSplit("test", np.arange(n_training + len(X_test)) >= n_training)
    rows, targets = np.concatenate([data.X, X_test]), np.concatenate([data.y, y_test])
    return CrossValidator(rows, targets, task, splitter, groups), classes
