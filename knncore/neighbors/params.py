"""The hyperparameters of a model, their validation, and the only copy of the defaults."""

import math
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Literal, get_args

from knncore.errors import InputError

Metric = Literal["euclidean", "manhattan", "chebyshev", "minkowski", "cosine"]
Scale = Literal["minmax", "zscore", "robust", "none"]
Weights = Literal["uniform", "distance"]


@dataclass(frozen=True)
class ModelParams:
    """`categorical` holds 0-based feature indices, and `feature_weights` one weight for each feature."""

    k: int = 5
    metric: Metric = "euclidean"
    p: float = 2.0
    weights: Weights = "uniform"
    scale: Scale = "minmax"
    categorical: tuple[int, ...] = ()
    feature_weights: tuple[float, ...] | None = None
    threshold: float | None = None
    """The vote share from which the task's positive class is predicted. None for a plurality vote."""

    def __post_init__(self) -> None:
        check_k(self.k)
        for setting, choices in (("metric", Metric), ("weights", Weights), ("scale", Scale)):
            value, allowed = getattr(self, setting), list(get_args(choices))
            if not isinstance(value, str) or value not in allowed:
                raise InputError("model.bad_choice", setting=setting, value=str(value), allowed=allowed)
        if not (_is_real(self.p) and self.p >= 1):
            raise InputError("model.bad_p", p=str(self.p))
        if self.threshold is not None and not (_is_real(self.threshold) and 0 <= self.threshold <= 1):
            raise InputError("model.bad_threshold", threshold=str(self.threshold))
        for index in self.categorical:
            if not (_is_integer(index) and index >= 0):
                raise InputError("model.bad_category_index", index=str(index))
        if self.categorical and self.metric == "cosine":
            raise InputError("model.cosine_categories")
        for column, weight in enumerate(self.feature_weights or (), start=1):
            if not (_is_real(weight) and 0 <= weight < math.inf):
                raise InputError("model.bad_weight", column=column, weight=str(weight))

    def check_n_features(self, n_features: int) -> None:
        """Raise InputError unless `categorical` and `feature_weights` fit `n_features` columns."""
        if self.categorical and max(self.categorical) >= n_features:
            index = int(max(self.categorical))
            raise InputError("model.no_such_column", index=index, last=n_features - 1)
        if self.feature_weights is not None and len(self.feature_weights) != n_features:
            raise InputError("model.weight_count", given=len(self.feature_weights), columns=n_features)

    def get_index_key(self) -> ModelParams:
        """A cache key that omits the parameters on which the preprocessor and index don't depend."""
        return replace(self, k=1, weights="uniform", threshold=None)


def check_k(k: int, n_samples: int | None = None, parameter: str = "k") -> None:
    """Raise InputError unless `k` is an integer from 1 to `n_samples`. Errors name it `parameter`."""
    if not (_is_integer(k) and k >= 1):
        raise InputError("model.bad_k", parameter=parameter, k=repr(k) if isinstance(k, str) else str(k))
    if n_samples == 0:
        raise InputError("model.no_rows")
    if n_samples is not None and k > n_samples:
        raise InputError("model.k_too_large", parameter=parameter, k=int(k), largest=n_samples)


def _is_integer(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _is_real(value: object) -> bool:
    # The abstract check is slow, and a wide table has thousands of weights.
    return type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))


DEFAULT_PARAMS = ModelParams()
DEFAULT_SPLIT = "cv:5"
DEFAULT_SEED = 0
