"""Exact k-nearest-neighbors classification and regression on numpy alone."""

from knncore.utils.lazy_exports import create_lazy_getattr

# The command can't handle Ctrl-C until this module has loaded, so it imports neither numpy nor typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from knncore.neighbors.estimators import KNNClassifier, KNNRegressor
else:
    __getattr__ = create_lazy_getattr(
        __name__, {"KNNClassifier": "neighbors.estimators", "KNNRegressor": "neighbors.estimators"}
    )

__all__ = ["KNNClassifier", "KNNRegressor"]
__version__ = "0.1.0"
