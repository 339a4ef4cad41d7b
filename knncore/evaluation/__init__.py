"""Estimating a model's error on rows that it was not trained on."""

from typing import TYPE_CHECKING

from knncore.evaluation.results import EvaluationResult, Mistake
from knncore.utils.lazy_exports import create_lazy_getattr

# The page imports this package at start-up, and needs neither of these.
if TYPE_CHECKING:
    from knncore.evaluation.api import evaluate
    from knncore.evaluation.report import Evaluation
else:
    __getattr__ = create_lazy_getattr(__name__, {"evaluate": "api", "Evaluation": "report"})

__all__ = ["Evaluation", "EvaluationResult", "Mistake", "evaluate"]
