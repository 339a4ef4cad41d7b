"""Notes that qualify a prediction or an error rate."""

import numpy as np

from knncore.evaluation.folds import LeaveOneOutFolds
from knncore.evaluation.metrics import ClassificationScores, RegressionScores
from knncore.evaluation.results import EvaluationResult
from knncore.evaluation.tasks import Regression, Task
from knncore.messages import Message, message
from knncore.neighbors.params import ModelParams
from knncore.utils.arrays import BoolArray, FloatArray, IntArray
from knncore.utils.formatting import to_percent
from knncore.utils.truncation import truncate_list

_MIN_DUPLICATE_SHARE = 0.05
_TOP_FRACTION = 0.1


def round_significant(value: float) -> float:
    return float(f"{value:.3g}")


def _describe_classes(code: str, classes: list[str], mask: BoolArray, **values: object) -> list[Message]:
    labels = truncate_list([classes[index] for index in np.flatnonzero(mask)])
    return [message(code, labels=labels, **values)] if labels else []


def _is_plurality_vote(params: ModelParams) -> bool:
    return params.weights == "uniform" and params.threshold is None


def describe_outvoted_classes(
    params: ModelParams, classes: list[str], class_counts: IntArray, n_left_out: int = 0
) -> list[Message]:
    """Name the classes that can't win among k equal votes, given each class's number of training rows.

    `n_left_out` is 1 under leave-one-out, where a tested row's class has one row fewer.
    """
    if not _is_plurality_vote(params):
        return []
    own = class_counts - n_left_out
    # At best a class ties: all its rows vote, and no other class has more votes.
    max_voters = np.minimum(class_counts, own[:, None]).sum(axis=1)
    return _describe_classes("scores.outvoted", classes, (own > 0) & (max_voters < params.k), k=params.k)


def describe_outvoted_in_folds(result: EvaluationResult) -> list[Message]:
    """`describe_outvoted_classes` for the first fold that has such a class."""
    classes, params, folds = result.classes.tolist(), result.fold_params[0], result.folds
    if not _is_plurality_vote(params):
        return []
    if isinstance(folds, LeaveOneOutFolds):
        return describe_outvoted_classes(params, classes, np.bincount(result.y, minlength=len(classes)), 1)
    counts = (np.bincount(result.y[fold.train], minlength=len(classes)) for fold in folds)
    return next(filter(None, (describe_outvoted_classes(params, classes, each) for each in counts)), [])


def describe_class_scores(
    result: EvaluationResult, scores: ClassificationScores, y_training: IntArray
) -> list[Message]:
    """`y_training` holds the targets of the training file."""
    classes, notes = result.classes.tolist(), []
    is_tested = scores.support > 0
    is_untrained = np.bincount(result.y_true[~result.find_in_training(result.y)], minlength=len(classes)) > 0
    has_rows = np.bincount(y_training, minlength=len(classes)) > 0
    is_missed = ~is_untrained & (scores.recall < 0.5)
    if result.task.positive is not None and result.is_ranking_useful:
        is_missed[result.task.positive] = False  # That depends on the threshold, which the user sets.
    notes += _describe_classes("scores.mostly_missed", classes, is_missed)
    notes += _describe_classes("scores.absent_from_training", classes, is_untrained)
    notes += _describe_classes("scores.absent_from_test", classes, has_rows & ~is_tested)
    return notes


def describe_duplicates(has_duplicate: BoolArray, row_errors: FloatArray, task: Task) -> list[Message]:
    """Say if many tested rows have an identical training row, and give the error without them."""
    count, n_tested = int(has_duplicate.sum()), len(has_duplicate)
    if count == n_tested:
        return [message("scores.all_twins")]
    if count < max(2, _MIN_DUPLICATE_SHARE * n_tested):
        return []
    other_errors, n_others = row_errors[~has_duplicate], n_tested - count
    if isinstance(task, Regression):
        rmse = round_significant(task.to_headline(float(other_errors.mean())))
        return [message("scores.twins_rmse", count=count, rmse=rmse, tested=n_others)]
    errors = int(other_errors.sum())
    percent = to_percent(errors / n_others)
    return [message("scores.twins", count=count, errors=errors, tested=n_others, percent=percent)]


def judge_classification(result: EvaluationResult, scores: ClassificationScores) -> Message:
    """The comparison with the baseline. With a positive class, the ranking counts instead."""
    if result.ranking and result.is_ranking_useful:
        label, gain = result.classes[result.task.positive], result.ranking.compute_gain(_TOP_FRACTION)
        return message(
            "scores.verdict_ranking", label=label, percent=round(100 * gain), auc=round(result.ranking.auc, 2)
        )
    label = result.classes[scores.baseline_class]
    if scores.error_rate >= scores.baseline:
        return message("scores.baseline_unbeaten", label=label)
    code = "scores.verdict_better" if scores.interval[1] < scores.baseline else "scores.verdict_unclear"
    return message(code, label=label, percent=to_percent(scores.baseline))


def judge_regression(scores: RegressionScores) -> Message:
    baseline = round_significant(scores.baseline)
    if scores.rmse >= scores.baseline:
        return message("scores.mean_unbeaten", baseline=baseline)
    code = "scores.mean_beaten" if scores.interval[1] < scores.baseline else "scores.mean_unclear"
    return message(code, baseline=baseline)
