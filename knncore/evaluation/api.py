"""The public `evaluate` function."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knncore.errors import InputError
from knncore.evaluation.design import Split, SplitOptions, create_design
from knncore.evaluation.related_rows import Grouping
from knncore.evaluation.report import Evaluation
from knncore.neighbors.data_frames import TableLike
from knncore.neighbors.estimators import KNNEstimator, KNNRegressor


def evaluate(
    classifier: KNNEstimator[Any],
    X: TableLike,
    y: ArrayLike,
    split: Split | None = None,
    seed: int | None = None,
    *,
    groups: ArrayLike | None = None,
    grouping: Grouping | None = None,
    test: tuple[TableLike, ArrayLike] | None = None,
    positive: object = None,
    threshold: float | None = None,
) -> Evaluation:
    """Cross-validate an estimator's parameters on `X` and `y`, without fitting the estimator itself.

    Parameters
    ----------
    classifier : a `KNNClassifier` or a `KNNRegressor`.
    X, y : as for `fit`. A loader's arrays also supply the defaults of the other parameters.
    split : "cv:5", "blocks:5", "loo", "holdout:0.2", "first:0.1", "last:100", "where:Year=2005", a number of
        folds, a scikit-learn splitter, or (train, test) index pairs. The default is "cv:5", or "blocks:5"
        if adjacent rows are related.
    seed : shuffles "cv" and "holdout". The default is 0.
    groups : an id for each row. Rows with one id stay on one side of the split, as do copies of a row.
    grouping : "none" disregards copies, row order and a loaded group column. The default is "auto".
    test : separate test rows, as `(X_test, y_test)`, instead of `split`.
    positive, threshold : replace the classifier's.

    Examples
    --------
    >>> from knncore import KNNClassifier
    >>> X, y = [[0], [1], [2], [3], [10], [11]], list("AAABBB")
    >>> result = evaluate(KNNClassifier(3), X, y, split="loo")
    >>> result.scores.errors, [mistake.row for mistake in result.mistakes]
    (1, [3])
    """
    if not isinstance(classifier, KNNEstimator):
        raise InputError("library.not_an_estimator", name=type(classifier).__name__)
    overrides = {"positive": positive, "threshold": threshold}
    parameters = classifier.get_params() | {key: each for key, each in overrides.items() if each is not None}
    options = SplitOptions(split, seed, groups, grouping, test)
    design = create_design(parameters, X, y, isinstance(classifier, KNNRegressor), options)
    params = design.data.params
    design.validator.check_k(params.k, "n_neighbors")
    result = design.validator.evaluate(params)
    is_tuned = getattr(classifier, "is_tuned_", False) and len(result.y) == len(design.data.y)
    if is_tuned and np.array_equal(classifier.model_.aggregator.y, result.y):
        result = replace(result, estimate_type="chosen")
    return Evaluation.from_result(result, design, params)
