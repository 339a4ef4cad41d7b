"""The public `tune` function."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from knncore.errors import InputError
from knncore.evaluation.design import Design, Split, SplitOptions, create_design
from knncore.evaluation.related_rows import Grouping
from knncore.evaluation.report import Evaluation
from knncore.evaluation.score_tables import describe_params, tabulate_comparison, tabulate_feature_weights
from knncore.evaluation.source_defaults import find_defaults
from knncore.evaluation.tasks import MAX_NUMERIC_CLASSES, Classification, TaskName
from knncore.messages import message
from knncore.neighbors.column_parameters import ColumnKeys
from knncore.neighbors.data_frames import TableLike
from knncore.neighbors.estimators import KNNClassifier, KNNRegressor, create_estimator
from knncore.neighbors.feature_encoder import has_names
from knncore.neighbors.params import ModelParams
from knncore.tuning.nested_cv import Tuner
from knncore.tuning.objective import Goal, create_objective
from knncore.utils.formatting import Section

_COMPARED_SCORES = ("errors", "error_rate", "balanced_error", "rmse", "mae", "r2", "interval")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TuningResult(Evaluation):
    """The nested evaluation: each row was tested with parameters that were selected without it."""

    estimator: KNNClassifier | KNNRegressor
    """Has the parameters that were selected on all rows, and is fitted on them."""
    default: Evaluation
    """The untuned parameters, on the same folds."""
    verdict: str
    """"kept" if the search selected the defaults, and otherwise "better", "level" or "worse"."""

    def _list_sections(self) -> list[Section]:
        tuned, default = (
            {name: getattr(result.scores, name, None) for name in _COMPARED_SCORES} | {"auc": result.auc}
            for result in (self, self.default)
        )
        return [
            message("tuning.tuned_settings", settings=describe_params(self.params)),
            *tabulate_feature_weights(self.params, self.design.feature_names),
            message("tuning.default_settings", settings=describe_params(self.default.params)),
            *self.describe_headline(),
            tabulate_comparison(tuned, default),
            message(f"tuning.verdict_{self.verdict}"),
        ]


def tune(
    X: TableLike,
    y: ArrayLike,
    split: Split | None = None,
    groups: ArrayLike | None = None,
    seed: int | None = None,
    *,
    grouping: Grouping | None = None,
    test: tuple[TableLike, ArrayLike] | None = None,
    task: TaskName | None = None,
    goal: Goal | None = None,
    positive: object = None,
    threshold: float | None = None,
    categorical: ColumnKeys | None = None,
) -> TuningResult:
    """Select k, the metric, the scaling, the weighting and the feature weights, and estimate the error.

    Parameters
    ----------
    X, y, split, groups, seed, grouping, test : as for `evaluate`.
    task : "classification" or "regression". By default, numbers with fractions or with more than 20
        distinct values are a regression target.
    goal : "error" (the default: the error rate or the RMSE), "auc", or "balanced", which weights the classes
        equally and, for two classes, also selects a threshold.
    positive, threshold, categorical : as for `KNNClassifier`.

    Examples
    --------
    >>> result = tune([[x, x % 3] for x in (*range(10), *range(20, 30))], ["low"] * 10 + ["high"] * 10)
    >>> result.error_rate, result.estimator.predict([[25, 0]]).tolist()
    (0.0, ['high'])
    """
    feature_source, target_source = find_defaults(X), find_defaults(y)
    task = task or (target_source.target.task if target_source else _infer_task(y))
    goal = goal or (target_source.target.goal if target_source else "error")
    for setting, value, choices in (("task", task, TaskName), ("goal", goal, Goal)):
        if value not in (allowed := list(get_args(choices))):
            raise InputError("model.bad_choice", setting=setting, value=str(value), allowed=allowed)
    if categorical is None and feature_source:
        categorical = feature_source.features.categorical
    scale = feature_source.features.scale if feature_source else "auto"
    parameters = KNNClassifier(scale=scale, categorical=categorical, positive=positive, threshold=threshold)
    options = SplitOptions(split, seed, groups, grouping, test)
    design = create_design(parameters.get_params(), X, y, task == "regression", options)

    tuner = _create_tuner(design, goal, is_loaded=bool(target_source))
    nested, best = tuner.run_nested(), tuner.find_best_params()
    params, default = (
        each if threshold is None else replace(each, threshold=threshold) for each in (best, tuner.default)
    )
    return TuningResult.from_result(
        nested.tuned.apply_threshold(threshold),
        design,
        params,
        estimator=_fit_estimator(design, params, X, y),
        default=Evaluation.from_result(nested.default.apply_threshold(threshold), design, default),
        verdict="kept" if best == tuner.default else nested.comparison,
    )


def _infer_task(y: ArrayLike) -> TaskName:
    if str(getattr(y, "dtype", "")) == "category":
        return "classification"
    values = set(np.asarray(y, dtype=object).ravel().tolist())
    if not all(isinstance(value, Real) for value in values):
        return "classification"
    has_fractions = any(value % 1 > 0 for value in values)
    return "regression" if has_fractions or len(values) > MAX_NUMERIC_CLASSES else "classification"


def _create_tuner(design: Design, goal: Goal, is_loaded: bool) -> Tuner:
    validator, data, task = design.validator, design.data, design.validator.task
    validator.check_k(1)
    k = min(data.params.k, validator.folds.min_train_size)
    default = replace(data.params, k=k, feature_weights=(1.0,) * data.X.shape[1], threshold=None)
    if is_loaded and goal == "balanced" and isinstance(task, Classification):
        # As in the page, which selects a threshold only for a chosen or a rare positive class.
        task = replace(task, positive=data.positive)
    return Tuner(validator, len(data.y), default, create_objective(task, goal), design.seed)


def _fit_estimator(
    design: Design, params: ModelParams, X: TableLike, y: ArrayLike
) -> KNNClassifier | KNNRegressor:
    data, weights = design.data, list(params.feature_weights or ())
    if design.split_feature is not None:
        weights[design.split_feature] = 0.0
    positive = data.positive if params.threshold is None else design.validator.task.positive
    estimator = create_estimator(
        replace(params, feature_weights=tuple(weights)),
        design.validator.task.name == "regression",
        None if positive is None else design.classes.tolist()[positive],
        data.table.names if has_names(data.table.names) else None,
    )
    estimator.fit(X, y).is_tuned_ = True
    return estimator
