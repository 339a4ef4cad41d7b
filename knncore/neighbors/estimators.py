"""The public estimators."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knncore.errors import InputError
from knncore.neighbors.aggregation import Aggregator, predict_from_neighbors
from knncore.neighbors.averaging import TargetAverager
from knncore.neighbors.base import BaseEstimator, create_not_fitted_error
from knncore.neighbors.column_parameters import ColumnKeys, FeatureWeights
from knncore.neighbors.data_frames import TableLike, read_input_row, read_input_table
from knncore.neighbors.feature_encoder import has_names
from knncore.neighbors.model import Model, find_other_neighbors, fit_index
from knncore.neighbors.params import DEFAULT_PARAMS, Metric, ModelParams, Scale, Weights, check_k
from knncore.neighbors.row_explanation import Explanation, explain_row
from knncore.neighbors.search import Neighbors
from knncore.neighbors.training_data import TrainingData, check_training_data
from knncore.neighbors.validation import check_label_type, check_labels, check_numeric_targets
from knncore.neighbors.voting import ClassVoter
from knncore.progress import track_blocks
from knncore.utils.arrays import BLOCK_ELEMENTS, FloatArray, IntArray, TargetArray


class KNNEstimator[Aggregation: Aggregator](BaseEstimator, ABC):
    """What the classifier and the regressor share.

    Where a method takes None for `X`, the queries are the training rows, and none is its own neighbor.
    """

    model_: Model[Aggregation]
    is_tuned_: bool
    """Whether the parameters were selected on the training rows, which makes their error optimistic."""

    def __init__(
        self,
        n_neighbors: int = DEFAULT_PARAMS.k,
        weights: Weights = DEFAULT_PARAMS.weights,
        metric: Metric = "minkowski",
        p: float = DEFAULT_PARAMS.p,
        scale: Scale | Literal["auto"] = DEFAULT_PARAMS.scale,
        categorical: ColumnKeys | None = None,
        feature_weights: FeatureWeights | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.metric = metric
        self.p = p
        self.scale = scale
        self.categorical = categorical
        self.feature_weights = feature_weights

    def fit(self, X: TableLike, y: ArrayLike) -> Self:
        """Learn from `X`, of shape (n_samples, n_features), and its targets `y`, (n_samples,)."""
        data = check_training_data(self.get_params(), X, y, self._estimator_type == "regressor")
        check_k(self.n_neighbors, len(data.X), "n_neighbors")
        # The caller may mutate their array later.
        rows = data.X.copy() if data.X is data.table.array else data.X
        self.model_ = Model(fit_index(rows, data.params), self._fit_aggregator(data), data.params)
        self.encoder_, self.scale_, self.is_tuned_ = data.encoder, data.params.scale, False
        self.n_samples_fit_, self.n_features_in_ = data.X.shape
        vars(self).pop("feature_names_in_", None)
        if has_names(data.table.names):
            self.feature_names_in_ = np.array(data.encoder.display_names, dtype=object)
        return self

    @overload
    def kneighbors(
        self, X: TableLike = None, n_neighbors: int | None = None, return_distance: Literal[True] = True
    ) -> tuple[FloatArray, IntArray]: ...

    @overload
    def kneighbors(
        self, X: TableLike = None, n_neighbors: int | None = None, *, return_distance: Literal[False]
    ) -> IntArray: ...

    def kneighbors(
        self, X: TableLike = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[FloatArray, IntArray] | IntArray:
        """Distances and training row indices, each (n_queries, k), by distance and then by row."""
        blocks = [(found.distances, found.indices) for found, _ in self._iter_neighbors(X, n_neighbors)]
        distances, indices = map(np.concatenate, zip(*blocks, strict=True))
        return (distances, indices) if return_distance else indices

    def explain(self, row: TableLike) -> Explanation:
        """One row's prediction, neighbors and votes, and each feature's share of the distance.

        `row` is a sequence, a dict or a pandas Series by column name, or a table of one row.
        """
        model = self._get_model()
        values, classes = self.encoder_.encode(read_input_row(row)), getattr(self, "classes_", None)
        return explain_row(model, values, self.encoder_.display_names, classes)

    @abstractmethod
    def _fit_aggregator(self, data: TrainingData) -> Aggregation: ...

    def _get_model(self) -> Model[Aggregation]:
        if not hasattr(self, "model_"):
            raise create_not_fitted_error()
        return self.model_

    def _iter_neighbors(
        self, X: TableLike, n_neighbors: int | None = None
    ) -> Iterator[tuple[Neighbors, IntArray | None]]:
        """For each block of queries, the neighbors and, if `X` is None, the rows that were left out."""
        fitted = self._get_model()
        k = fitted.params.k if n_neighbors is None else n_neighbors
        check_k(k, self.n_samples_fit_, "n_neighbors")
        model = Model[Aggregator](fitted.index, fitted.aggregator, replace(fitted.params, k=k))
        if X is not None:
            for _, neighbors in model.iter_neighbors(self.encoder_.encode(read_input_table(X))):
                yield neighbors, None
            return
        if k == self.n_samples_fit_:
            raise InputError(
                "model.k_too_large_to_test", parameter="n_neighbors", k=int(k), largest=int(k) - 1
            )
        for block in track_blocks(
            self.n_samples_fit_, BLOCK_ELEMENTS // max(k, model.aggregator.n_tie_stats)
        ):
            rows = np.arange(block.start, block.stop)
            yield find_other_neighbors(model.preprocessor.training, rows, model), rows

    def _predict_values(self, X: TableLike) -> TargetArray:
        model = self._get_model()
        return np.concatenate(
            [
                predict_from_neighbors(model.aggregator, neighbors, model.params, left_out).values
                for neighbors, left_out in self._iter_neighbors(X)
            ]
        )


class KNNClassifier(KNNEstimator[ClassVoter]):
    """Classify each row by a vote of its nearest training rows.

    Rows tied at the k-th distance share the remaining votes. A tied vote goes to the class with the nearest
    voter, then to the one with more training rows, then to the first label in sort order.
    None and NaN are missing values: a missing number takes its column's training median, and a missing
    category is a value of its own. In a pandas or polars data frame, text, category and boolean columns are
    categories, ordered categoricals are ordinal, and columns are matched by name.

    Parameters
    ----------
    n_neighbors : k, the number of votes.
    weights : "uniform", or "distance" to divide each vote by its distance.
    metric : "minkowski", "euclidean", "manhattan", "chebyshev" or "cosine".
    p : Minkowski's power, at least 1. The default, 2, is the Euclidean distance.
    scale : "minmax", "zscore", "robust" or "none", learned from the training rows, or "auto" to select one.
    categorical : names or indices of further columns whose values differ by 0 or 1.
    feature_weights : a weight for each column, which multiplies its difference: a sequence, or by name.
    positive : the class that `threshold` applies to.
    threshold : the vote share from which `positive` is predicted. With None, the largest share wins.

    Examples
    --------
    >>> X = [[3, 104], [2, 100], [1, 81], [101, 10], [99, 5], [98, 2]]
    >>> y = ["Romance"] * 3 + ["Action"] * 3
    >>> KNNClassifier(3, scale="none").fit(X, y).predict([[18, 90]]).tolist()
    ['Romance']
    """

    _estimator_type = "classifier"
    classes_: NDArray[Any]

    def __init__(
        self,
        n_neighbors: int = DEFAULT_PARAMS.k,
        weights: Weights = DEFAULT_PARAMS.weights,
        metric: Metric = "minkowski",
        p: float = DEFAULT_PARAMS.p,
        scale: Scale | Literal["auto"] = DEFAULT_PARAMS.scale,
        categorical: ColumnKeys | None = None,
        feature_weights: FeatureWeights | None = None,
        *,
        positive: object = None,
        threshold: float | None = None,
    ) -> None:
        super().__init__(n_neighbors, weights, metric, p, scale, categorical, feature_weights)
        self.positive = positive
        self.threshold = threshold

    def predict(self, X: TableLike) -> NDArray[Any]:
        """The predicted label of each row of `X`, of shape (n_queries,)."""
        codes = self._predict_values(X)
        return np.asarray(self.classes_[codes])

    def predict_proba(self, X: TableLike) -> FloatArray:
        """Vote shares, of shape (n_queries, n_classes), in the order of `classes_`.

        Where the tie rule skips the first of the largest shares, the winner's is raised
        by the last bit of a float, so that `argmax` agrees with `predict`.
        """
        model, blocks = self._get_model(), []
        for neighbors, left_out in self._iter_neighbors(X):
            votes = model.aggregator.vote(neighbors, model.params.k, model.params.weights, left_out)
            tied = np.flatnonzero(votes.shares.argmax(axis=1) != votes.winner)
            votes.shares[tied, votes.winner[tied]] = np.nextafter(votes.shares[tied].max(axis=1), 1)
            blocks.append(votes.shares)
        return np.concatenate(blocks)

    def score(self, X: TableLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy: the fraction of rows whose prediction is their label."""
        predicted = self.predict(X)
        labels = check_labels(y, len(predicted))
        check_label_type(labels, self.classes_)
        return _compute_mean(predicted == labels, sample_weight)

    def _fit_aggregator(self, data: TrainingData) -> ClassVoter:
        assert data.classes is not None
        self.classes_ = data.classes
        return ClassVoter(data.y, len(data.classes), data.positive)


class KNNRegressor(KNNEstimator[TargetAverager]):
    """Predict the mean of the nearest training rows' targets, weighted as their votes would be.

    It has the parameters of `KNNClassifier`, except `positive` and `threshold`.

    Examples
    --------
    >>> KNNRegressor(2).fit([[1], [2], [3], [9]], [10, 20, 40, 90]).predict([[1.4], [2.8]]).tolist()
    [15.0, 30.0]
    """

    _estimator_type = "regressor"

    def predict(self, X: TableLike) -> FloatArray:
        """The predicted number for each row of `X`, of shape (n_queries,)."""
        return self._predict_values(X)

    def score(self, X: TableLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R². As in scikit-learn, a constant `y` gives 1 for exact predictions and otherwise 0."""
        predicted = self.predict(X)
        targets = check_numeric_targets(y, len(predicted))
        error = _compute_mean((targets - predicted) ** 2, sample_weight)
        variance = _compute_mean((targets - _compute_mean(targets, sample_weight)) ** 2, sample_weight)
        return 1 - error / variance if variance and targets.min() < targets.max() else float(error == 0)

    def _fit_aggregator(self, data: TrainingData) -> TargetAverager:
        return TargetAverager(data.y)


def create_estimator(
    params: ModelParams, is_regression: bool, positive: object, names: Sequence[Hashable] | None = None
) -> KNNClassifier | KNNRegressor:
    """An unfitted estimator with `params`. It refers to columns by their `names`, if those are unique."""
    weights = list(params.feature_weights or ())
    keys = names if names and len(set(names)) == len(names) else None
    by_column = dict(zip(keys, weights, strict=False)) if keys else weights
    estimator = (
        KNNRegressor() if is_regression else KNNClassifier(positive=positive, threshold=params.threshold)
    )
    return estimator.set_params(
        n_neighbors=params.k,
        weights=params.weights,
        metric=params.metric,
        p=params.p,
        scale=params.scale,
        categorical=[
            keys[index] if keys and isinstance(keys[index], str) else index for index in params.categorical
        ]
        or None,
        feature_weights=by_column if any(weight != 1 for weight in weights) else None,
    )


def _compute_mean(values: NDArray[Any], sample_weight: ArrayLike | None) -> float:
    if not len(values):
        raise InputError("model.no_test_rows")
    weights = None if sample_weight is None else np.asarray(sample_weight, dtype=np.float64)
    return float(np.average(values, weights=weights))
