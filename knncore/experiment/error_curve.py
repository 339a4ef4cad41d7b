"""An experiment's error at each k, and the k to suggest."""

import math
from typing import TypedDict

from knncore.evaluation.validation_curve import compute_validation_curve
from knncore.experiment.experiment import Experiment

_DEFAULT_KS = range(1, 31)
_EXTENDED_KS = (40, 50, 60, 80, 100, 125, 150, 200, 250, 300, 400, 500, 600, 800, 1000)


class CurvePoint(TypedDict):
    k: int
    value: float
    """The error rate or the RMSE."""
    training_value: float
    errors: int
    """The number of misclassified rows. For regression, the rounded sum of squared errors."""
    training_errors: int
    error_rate: float
    training_rate: float


class ErrorCurve(TypedDict):
    points: list[CurvePoint]
    tested: int
    training_tested: int
    best: CurvePoint
    """The smallest k with the lowest test error."""
    n_comparable: int
    """How many values of k, the best among them, are within one standard error of the best."""
    suggested: CurvePoint
    """The middle one of those, since the minimum is partly noise."""
    extendable: bool
    """The data allows a longer curve than the default one."""


def compute_error_curve(experiment: Experiment, long: bool = False) -> ErrorCurve:
    """The experiment's own k has no effect."""
    experiment = experiment.with_settings({**experiment.settings, "k": 1})
    validator = experiment.evaluation_data.validator
    max_k = validator.folds.min_train_size
    ks = sorted({min(k, max_k) for k in (*_DEFAULT_KS, *(_EXTENDED_KS if long else ()))})
    curve = compute_validation_curve(validator, experiment.params, ks)
    points: list[CurvePoint] = [
        {
            "k": k,
            "error_rate": errors / curve.test.tested,
            "training_rate": training_errors / curve.training.tested,
            "errors": round(errors),
            "value": validator.task.to_headline(errors / curve.test.tested),
            "training_errors": round(training_errors),
            "training_value": validator.task.to_headline(training_errors / curve.training.tested),
        }
        for k, errors, training_errors in zip(
            ks, curve.test.errors.tolist(), curve.training.errors.tolist(), strict=True
        )
    ]
    totals, index = curve.test.errors, int(curve.test.errors.argmin())
    variance = max(curve.test.squared_errors[index] - totals[index] ** 2 / curve.test.tested, 0)
    best = points[index]
    comparable = [
        point
        for point, total in zip(points, totals, strict=True)
        if total <= totals[index] + math.sqrt(variance)
    ]
    return {
        "points": points,
        "tested": curve.test.tested,
        "training_tested": curve.training.tested,
        "best": best,
        "n_comparable": len(comparable),
        "suggested": comparable[len(comparable) // 2],
        "extendable": max_k > _DEFAULT_KS[-1],
    }
