"""An experiment's error estimate, and its summary for the page and the command line."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from knncore.errors import InputError
from knncore.evaluation.cross_validation import CrossValidator
from knncore.evaluation.metrics import ClassificationScores, RegressionScores
from knncore.evaluation.results import EstimateType, EvaluationResult
from knncore.evaluation.splitters import parse_split
from knncore.experiment.bias_warnings import EvaluationWarning, create_warning, find_biases
from knncore.experiment.evaluation_notes import (
    describe_class_scores,
    describe_duplicates,
    describe_outvoted_in_folds,
    judge_classification,
    judge_regression,
    round_significant,
)
from knncore.experiment.experiment import Experiment
from knncore.messages import Message, message
from knncore.neighbors.params import DEFAULT_SPLIT, check_k
from knncore.progress import track_range, track_remainder
from knncore.utils.formatting import to_percent


class ErrorRate(TypedDict):
    tested: int
    errors: int
    error_rate: float
    accuracy: float
    interval: list[float]
    baseline: float
    baseline_label: str


class ClassScores(TypedDict):
    label: str
    support: int
    precision: float | None
    recall: float | None
    f1: float | None


class EstimateContext(TypedDict):
    """What stands beside the figure, for either task."""

    split: str
    estimate_type: EstimateType
    verdict: Message
    """The comparison with the baseline."""
    warnings: list[EvaluationWarning]
    """All that undermines the figure."""
    is_fair: bool
    """False if a warning means that the figure may be too low."""
    shuffled: Message | None
    """If the split separates related rows: the figure from a split that doesn't."""
    notes: list[Message]


class EvaluationSummary(ErrorRate, EstimateContext):
    classes: list[ClassScores]
    """The dataset's classes, followed by any that only the test file has."""
    confusion: NDArray[np.int32]
    """Flattened from [true class, predicted class]."""
    mistakes: NDArray[np.int32]
    """Row numbers, from 1."""
    auc: float | None


class RegressionError(TypedDict):
    tested: int
    rmse: float
    mae: float
    r2: float | None
    interval: list[float]
    baseline: float


class RegressionSummary(RegressionError, EstimateContext):
    pass


def evaluate_experiment(experiment: Experiment) -> EvaluationResult:
    """The nested estimate if the settings are tuning's own result, and otherwise the ordinary one.

    Results are cached without the threshold, so that a new one needs no search and no vote.
    """
    settings, threshold = experiment.settings.copy(), experiment.params.threshold
    origin = settings.get("origin")
    is_tuned_threshold = origin == "tuned" and settings.get("goal") == "balanced"
    if not is_tuned_threshold:
        settings.pop("threshold", None)
    if origin != "tuned":
        settings.pop("origin", None)
    result = experiment.cache.evaluations.get_or_compute(
        [settings, experiment.split_key], lambda: _compute_result(experiment.with_settings(settings))
    )
    if result.estimate_type == "nested":
        if is_tuned_threshold or threshold is None:
            return result
        origin = "threshold"
    note = None if origin is None else message(f"tuning.chosen_{origin}")
    return result.apply_threshold(threshold, note)


def _compute_result(experiment: Experiment) -> EvaluationResult:
    if experiment.settings.get("origin") == "tuned":
        # Imported here, so that start-up doesn't load the search.
        from knncore.experiment.tuning import evaluate_if_tuned

        if nested := evaluate_if_tuned(experiment):
            return nested
    data = experiment.evaluation_data
    if experiment.uses_test_file:
        check_k(experiment.params.k, len(experiment.dataset.y_labeled))
    with track_remainder():
        return data.annotate(data.validator.evaluate(experiment.params))


def summarize_evaluation(experiment: Experiment) -> EvaluationSummary:
    """For classification."""
    result, shuffled = _evaluate_with_shuffled(experiment)
    data, scores = experiment.evaluation_data, result.scores
    assert isinstance(scores, ClassificationScores)
    caveats = [] if result.estimate_type == "nested" else describe_outvoted_in_folds(result)
    caveats += describe_class_scores(result, scores, experiment.dataset.y_labeled)
    figure = message("related.error_figure", percent=to_percent(shuffled.headline)) if shuffled else None
    return {
        **summarize_error_rate(scores, data.classes),
        **_create_context(experiment, result, judge_classification(result, scores), caveats, figure),
        "classes": [
            {
                "label": label,
                "support": int(scores.support[index]),
                "precision": replace_nan(scores.precision[index]),
                "recall": replace_nan(scores.recall[index]),
                "f1": replace_nan(scores.f1[index]),
            }
            for index, label in enumerate(data.classes)
        ],
        "confusion": scores.confusion.astype(np.int32).ravel(),
        "mistakes": (data.source_rows[result.rows[result.row_errors > 0]] + 1).astype(np.int32),
        "auc": result.ranking.auc if result.ranking else None,
    }


def summarize_regression(experiment: Experiment) -> RegressionSummary:
    result, shuffled = _evaluate_with_shuffled(experiment)
    scores = result.scores
    assert isinstance(scores, RegressionScores)
    figure = message("related.rmse_figure", rmse=round_significant(shuffled.headline)) if shuffled else None
    return {
        **summarize_regression_error(scores),
        **_create_context(experiment, result, judge_regression(scores), [], figure),
    }


def _evaluate_with_shuffled(experiment: Experiment) -> tuple[EvaluationResult, EvaluationResult | None]:
    """The estimate and, if its split separates related rows, one from shuffled folds that don't."""
    if not experiment.split_plan.separates_related_rows:
        return evaluate_experiment(experiment), None
    with track_range(0, 0.5):
        result = evaluate_experiment(experiment)
    dataset, task, seed = experiment.dataset, experiment.task, experiment.resolved["seed"]
    validator = experiment.cache.shuffled_splits.get_or_compute(
        [task, seed],
        lambda: CrossValidator(dataset.X_labeled, dataset.y_labeled, task, parse_split(DEFAULT_SPLIT, seed)),
    )
    params = replace(experiment.params, threshold=None)
    # Too few rows for the default folds, or for this k in them, leave nothing to compare with.
    with track_range(0.5, 1), suppress(InputError):
        shuffled = experiment.cache.evaluations.get_or_compute(
            [params, task, seed], lambda: validator.evaluate(params)
        )
        return result, shuffled.apply_threshold(experiment.params.threshold)
    return result, None


def _create_context(
    experiment: Experiment,
    result: EvaluationResult,
    verdict: Message,
    caveats: list[Message],
    shuffled_figure: Message | None,
) -> EstimateContext:
    biases, notes = find_biases(experiment, result), list(result.notes)
    if result.estimate_type == "chosen":
        biases.append(create_warning(notes.pop(0)))
    has_duplicate = result.find_in_training(experiment.evaluation_data.validator.duplicate_groups)
    caveats = caveats + describe_duplicates(has_duplicate, result.row_errors, result.task)
    kind = experiment.split_plan.relation.kind
    return {
        "split": result.split,
        "estimate_type": result.estimate_type,
        "verdict": verdict,
        "warnings": [*biases, *map(create_warning, caveats)],
        "is_fair": not biases,
        "shuffled": message(f"related.shuffled_{kind}", figure=shuffled_figure) if shuffled_figure else None,
        "notes": notes,
    }


def list_estimate_notes(context: EstimateContext) -> list[Message]:
    """The warnings and notes as one list, with the verdict if it is that the baseline is unbeaten."""
    unbeaten = [context["verdict"]] if context["verdict"]["code"].endswith("_unbeaten") else []
    return [*context["notes"], *unbeaten, *(warning["message"] for warning in context["warnings"])]


def summarize_regression_error(scores: RegressionScores) -> RegressionError:
    return {
        "tested": scores.tested,
        "rmse": scores.rmse,
        "mae": scores.mae,
        "r2": replace_nan(scores.r2),
        "interval": list(scores.interval),
        "baseline": scores.baseline,
    }


def summarize_error_rate(scores: ClassificationScores, classes: list[str]) -> ErrorRate:
    return {
        "tested": scores.tested,
        "errors": scores.errors,
        "error_rate": scores.error_rate,
        "accuracy": scores.accuracy,
        "interval": list(scores.interval),
        "baseline": scores.baseline,
        "baseline_label": classes[scores.baseline_class],
    }


def replace_nan(value: float) -> float | None:
    """JSON has no NaN."""
    return None if math.isnan(value) else float(value)
