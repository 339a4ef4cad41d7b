"""The search for a model's parameters and feature weights, and its nested error estimate."""

from typing import TYPE_CHECKING

from knncore.utils.lazy_exports import create_lazy_getattr

# The page imports this package at start-up, and needs neither of these.
if TYPE_CHECKING:
    from knncore.tuning.api import TuningResult, tune
else:
    __getattr__ = create_lazy_getattr(__name__, {"tune": "api", "TuningResult": "api"})

__all__ = ["TuningResult", "tune"]
