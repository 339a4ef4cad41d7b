"""Tuning an experiment. Of its settings, only the split, the seed and the goal affect the result."""

import math
from dataclasses import replace
from typing import Any, Literal, TypedDict, cast

from knncore.errors import InputError
from knncore.evaluation.results import EvaluationResult
from knncore.evaluation.splitters import Holdout, OrderedHoldout
from knncore.experiment.bias_warnings import EvaluationWarning, find_biases
from knncore.experiment.config import Settings
from knncore.experiment.experiment import Experiment
from knncore.experiment.settings import ResolvedSettings
from knncore.experiment.tuning_record import format_record, parse_record
from knncore.messages import Message, message
from knncore.neighbors.params import ModelParams
from knncore.progress import track_range
from knncore.tuning.nested_cv import FINAL_SEARCH_FRACTION, SEARCH_FRACTION, NestedResult, Tuner
from knncore.tuning.objective import MetricName, Objective, create_objective

_SMALL_TEST_SET = 500
# These define the question, so tuning keeps them.
_KEPT_SETTINGS = ("split", "seed", "grouping", "positive", "tuning_scale")


class TuningEntry(TypedDict):
    """A figure that doesn't apply to the task is None."""

    settings: ResolvedSettings
    value: float
    """The summary's `metric`."""
    interval: list[float]
    """Of the error rate or the RMSE."""
    errors: int | None
    error_rate: float | None
    balanced_error: float | None
    auc: float | None
    rmse: float | None
    mae: float | None
    r2: float | None


class TuningSummary(TypedDict):
    settings: Settings
    """The replacement for the experiment's settings, with the same split."""
    metric: MetricName
    split: str
    """The one used, which may have fewer folds than requested."""
    tested: int
    tuned: TuningEntry
    default: TuningEntry
    verdict: Literal["kept", "better", "level", "worse"]
    """`kept` if the search selected the defaults, and otherwise how it compares with them."""
    warnings: list[EvaluationWarning]
    is_fair: bool
    notes: list[Message]


def _get_kept_settings(experiment: Experiment) -> Settings:
    return cast(
        Settings, {name: value for name, value in experiment.settings.items() if name in _KEPT_SETTINGS}
    )


def create_default_experiment(experiment: Experiment) -> Experiment:
    """The same data and split, with the settings that they start with."""
    settings = _get_kept_settings(experiment)
    if "tuning_scale" in settings:
        settings["scale"] = settings["tuning_scale"]
    return experiment.with_settings(settings)


def create_tuner(experiment: Experiment) -> Tuner:
    validator = experiment.evaluation_data.validator
    return Tuner(
        validator,
        len(experiment.dataset.y_labeled),
        replace(create_default_experiment(experiment).params, threshold=None),
        create_objective(validator.task, experiment.settings.get("goal", "error")),
        experiment.resolved["seed"],
        experiment.cache.tuning_searches,
    )


def evaluate_if_tuned(experiment: Experiment) -> EvaluationResult | None:
    """The nested estimate, or None if the search doesn't select these settings for this data."""
    tuner = create_tuner(experiment)
    with track_range(0, FINAL_SEARCH_FRACTION):
        best, fold_params = _find_best_params(experiment, tuner)
    if not tuner.is_equivalent(best, experiment.params):
        return None
    _check_folds(experiment, tuner)
    with track_range(FINAL_SEARCH_FRACTION, 1):
        return experiment.evaluation_data.annotate(_run_nested(experiment, tuner, fold_params).tuned)


def _find_best_params(
    experiment: Experiment, tuner: Tuner, with_folds: bool = False
) -> tuple[ModelParams, list[ModelParams] | None]:
    """The result of the search on all rows, and the folds' results if the settings have a valid record."""
    record = experiment.settings.get("tuning_record")
    return (parse_record(tuner, record) if record else None) or (tuner.find_best_params(with_folds), None)


def _check_folds(experiment: Experiment, tuner: Tuner) -> None:
    classes = experiment.dataset.classes
    for fold in tuner.schedule.folds:
        if classes and (y := tuner.validator.y[fold.train]).min() == y.max():
            raise InputError("tuning.one_class_left", label=classes[y[0]])


def _run_nested(experiment: Experiment, tuner: Tuner, fold_params: list[ModelParams] | None) -> NestedResult:
    key = [experiment.split_key, tuner.objective, tuner.default]
    return experiment.cache.tuning_results.get_or_compute(key, lambda: tuner.run_nested(fold_params))


def tune_experiment(experiment: Experiment) -> TuningSummary:
    tuner = create_tuner(experiment)
    _check_folds(experiment, tuner)  # Raises InputError before any search if the test can't run.
    with track_range(0, SEARCH_FRACTION):
        best, fold_params = _find_best_params(experiment, tuner, with_folds=True)
    with track_range(SEARCH_FRACTION, 1):
        nested = _run_nested(experiment, tuner, fold_params)
    settings = _convert_to_settings(experiment, best)
    settings["tuning_record"] = format_record(tuner, best, nested.tuned.fold_params)
    notes, n_tested = list(experiment.evaluation_data.annotate(nested.tuned).notes), len(nested.tuned.rows)
    splitter = tuner.validator.splitter
    # The last rows are chosen for their time order, so cross-validation is no substitute for them.
    is_holdout = isinstance(splitter, Holdout) or (
        isinstance(splitter, OrderedHoldout) and splitter.end == "first"
    )
    if nested.comparison == "level" and is_holdout and n_tested < _SMALL_TEST_SET:
        notes.insert(0, message("tuning.few_tested", tested=n_tested, rows=len(experiment.dataset.y_labeled)))
    warnings = find_biases(experiment, nested.tuned)
    return {
        "settings": settings,
        "metric": tuner.objective.metric,
        "split": nested.tuned.split,
        "tested": n_tested,
        "tuned": _summarize_entry(experiment.with_settings(settings), nested.tuned, tuner.objective),
        "default": _summarize_entry(create_default_experiment(experiment), nested.default, tuner.objective),
        "verdict": "kept" if best == tuner.default else nested.comparison,
        "warnings": warnings,
        "is_fair": not warnings,
        "notes": notes,
    }


def _convert_to_settings(experiment: Experiment, params: ModelParams) -> Settings:
    settings: Settings = {
        **_get_kept_settings(experiment),
        "k": params.k,
        "metric": params.metric,
        "weights": params.weights,
        "scale": params.scale,
        "origin": "tuned",
        "goal": experiment.settings.get("goal", "error"),
    }
    weights = dict(zip(experiment.resolved["feature_weights"], params.feature_weights or (), strict=True))
    if any(weight != 1 for weight in weights.values()):
        settings["feature_weights"] = weights
    if params.threshold is not None:
        settings["threshold"] = params.threshold
    return settings


def _summarize_entry(experiment: Experiment, result: EvaluationResult, objective: Objective) -> TuningEntry:
    def get_score(name: str) -> Any:
        value = getattr(result.scores, name, None)
        return None if value is None or math.isnan(value) else value

    return {
        "settings": experiment.resolved,
        "value": objective.compute_metric(result),
        "interval": list(result.scores.interval),
        "errors": get_score("errors"),
        "error_rate": get_score("error_rate"),
        "balanced_error": get_score("balanced_error"),
        "auc": result.ranking.auc if result.ranking else None,
        "rmse": get_score("rmse"),
        "mae": get_score("mae"),
        "r2": get_score("r2"),
    }
