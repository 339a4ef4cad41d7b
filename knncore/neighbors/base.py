"""What scikit-learn expects of an estimator, without depending on it or importing it at start-up."""

import sys
import warnings
from importlib import import_module
from typing import Any, ClassVar, Literal, Self

from knncore.errors import InputError
from knncore.messages import message, render


class NotFittedError(InputError, AttributeError):
    """Predicting before fitting, where scikit-learn and its error of this name aren't loaded."""


class BaseEstimator:
    """Parameters are the constructor's arguments, kept unchanged under their own names."""

    _estimator_type: ClassVar[Literal["classifier", "regressor"]]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name. None of them is an estimator, so `deep` changes nothing."""
        return {name: getattr(self, name) for name in self._get_defaults()}

    def set_params(self, **params: object) -> Self:
        """Change parameters. They are checked, and take effect, at the next `fit`."""
        allowed = list(self._get_defaults())
        for name in params:
            if name not in allowed:
                raise InputError("model.no_such_parameter", name=name, allowed=allowed)
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = (
            f"{name}={getattr(self, name)!r}"
            for name, default in self._get_defaults().items()
            if repr(getattr(self, name)) != repr(default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is already loaded.
        utils = import_module("sklearn.utils")
        return utils.Tags(
            estimator_type=self._estimator_type,
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags() if self._estimator_type == "classifier" else None,
            regressor_tags=utils.RegressorTags() if self._estimator_type == "regressor" else None,
            input_tags=utils.InputTags(allow_nan=True),
        )

    @classmethod
    def _get_defaults(cls) -> dict[str, object]:
        parameters = import_module("inspect").signature(cls).parameters
        return {name: parameter.default for name, parameter in parameters.items()}


def create_not_fitted_error() -> Exception:
    """The error for predicting before fitting: scikit-learn's own, if its user could catch that."""
    error = NotFittedError("model.not_fitted")
    sklearn_error = _get_sklearn_exception("NotFittedError")
    return sklearn_error(str(error)) if sklearn_error else error


def warn_column_vector() -> None:
    category: Any = _get_sklearn_exception("DataConversionWarning") or UserWarning
    warnings.warn(render(message("model.column_labels")), category, stacklevel=7)


def _get_sklearn_exception(name: str) -> type[Exception] | None:
    return getattr(sys.modules.get("sklearn.exceptions"), name, None)
