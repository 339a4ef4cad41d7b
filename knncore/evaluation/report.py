"""The result of the public `evaluate`: its figures by name, its warnings and its printed summary."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from knncore.errors import InputError
from knncore.evaluation.cross_validation import CrossValidator
from knncore.evaluation.design import Design
from knncore.evaluation.metrics import ClassificationScores
from knncore.evaluation.results import EvaluationResult
from knncore.evaluation.score_tables import describe_error_rate, describe_rmse, tabulate_class_scores
from knncore.evaluation.splitters import parse_split
from knncore.messages import Message, message, render
from knncore.neighbors.params import DEFAULT_SPLIT, ModelParams
from knncore.utils.formatting import Printable, Section, format_percent


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Evaluation(Printable, EvaluationResult):
    """A figure that doesn't apply to the task raises AttributeError, except `auc`, which is None."""

    design: Design
    params: ModelParams
    """Those of the evaluated estimator. Under tuning, each fold has its own."""

    @classmethod
    def from_result(cls, result: EvaluationResult, design: Design, params: ModelParams, **extra: Any) -> Self:
        values = {field.name: getattr(result, field.name) for field in fields(result)}
        values["classes"] = design.classes
        return cls(**values, design=design, params=params, **extra)

    @property
    def error_rate(self) -> float:
        return self._get_score("error_rate")

    @property
    def accuracy(self) -> float:
        return self._get_score("accuracy")

    @property
    def balanced_error(self) -> float:
        return self._get_score("balanced_error")

    @property
    def auc(self) -> float | None:
        """For two classes or a positive class, if it and another class were both tested."""
        return self.ranking.auc if self.ranking else None

    @property
    def rmse(self) -> float:
        return self._get_score("rmse")

    @property
    def mae(self) -> float:
        return self._get_score("mae")

    @property
    def r2(self) -> float:
        return self._get_score("r2")

    @property
    def y_pred(self) -> NDArray[Any]:
        """The out-of-fold label or number for each of `rows`."""
        return self.classes[self.predictions.values] if len(self.classes) else self.predictions.values

    @property
    def warnings(self) -> list[str]:
        """Reasons to doubt the figure."""
        return [render(warning) for warning in self._warnings]

    @cached_property
    def shuffled(self) -> EvaluationResult | None:
        """If the split separates related rows: the result of shuffled folds, which don't."""
        if not self._separates_related_rows:
            return None
        data, splitter = self.design.data, parse_split(DEFAULT_SPLIT, self.design.seed)
        try:
            result = CrossValidator(data.X, data.y, self.task, splitter).evaluate(self.params)
        except InputError:  # Too few rows for these folds, or for this k in them.
            return None
        return replace(result, classes=self.classes)

    def _get_score(self, name: str) -> float:
        if not hasattr(self.scores, name):
            raise AttributeError(render(message("library.wrong_task", name=name, task=self.task.name)))
        return float(getattr(self.scores, name))

    @property
    def _separates_related_rows(self) -> bool:
        return self.design.relation.is_kept_by(self.design.validator.splitter)

    @cached_property
    def _warnings(self) -> list[Message]:
        design, validator = self.design, self.design.validator
        warnings = list(design.leaks)
        if self.estimate_type == "chosen":
            warnings.append(message("library.chosen"))
        if validator.groups is not None and (count := int(self.find_in_training(validator.groups).sum())):
            warnings.append(message("library.overlap", count=count, tested=len(self.rows)))
        if (
            design.relation.kind == "order"
            and validator.splitter.keeps_groups
            and not self._separates_related_rows
        ):
            warnings.append(message("related.ignored_order"))
        if self.estimate_type == "ordinary" and self.params.scale in ("minmax", "zscore"):
            weights = self.params.feature_weights or np.ones(len(design.feature_names))
            if skewed := [index for index in design.data.select_scale().skewed_features if weights[index]]:
                warnings.append(message("library.skewed", column=design.feature_names[skewed[0]]))
        return warnings

    def describe_headline(self) -> list[Section]:
        """The figures beside the baseline, the split, and all that qualifies them."""
        scores, names, relation = self.scores, self.design.class_names, self.design.relation
        sections: list[Section] = []
        if isinstance(scores, ClassificationScores):
            figures = {name: getattr(scores, name) for name in _ERROR_RATE_NAMES}
            sections += describe_error_rate({**figures, "baseline_label": names[scores.baseline_class]})
        else:
            sections += describe_rmse(vars(scores))
        if self.auc is not None and self.task.positive is not None:
            sections.append(message("cli.auc", auc=f"{self.auc:.3f}", label=names[self.task.positive]))
        sections += [message("cli.warning", warning=warning) for warning in self._warnings]
        sections.append(message("library.tested_by", split=self.split))
        if self._separates_related_rows:
            sections.append(
                message("related.kept_order")
                if relation.kind == "order"
                else message("library.kept_groups", count=relation.n_groups)
                if relation.kind == "column"
                else message("related.kept_copies", count=len(self.y) - relation.n_groups)
            )
        if self.shuffled:
            value = self.shuffled.headline
            figure = format_percent(value) if len(self.classes) else f"RMSE {value:.4g}"
            sections.append(message(f"related.shuffled_{relation.kind}", figure=figure))
        return [*sections, *self.notes]

    def _list_sections(self) -> list[Section]:
        scores = self.scores
        if not isinstance(scores, ClassificationScores):
            return self.describe_headline()
        return [*self.describe_headline(), *tabulate_class_scores(scores, self.design.class_names)]


_ERROR_RATE_NAMES = ("tested", "errors", "error_rate", "accuracy", "interval", "baseline")
