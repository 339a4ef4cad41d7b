"""Predicting many rows with one model, as a job whose parts are ranges of those rows."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from knncore.neighbors.aggregation import Predictions
from knncore.neighbors.model import Model
from knncore.neighbors.search_cost import estimate_search_cost
from knncore.parallel import Job, Part, run_job
from knncore.utils.arrays import FloatArray


def run_batch_job[Item](
    run_part: Callable[[Part], Iterable[Item]], model: Model[Any], X: FloatArray
) -> Iterable[Item]:
    """`run_part` searches `model` for its share of `X`. A request has at most one such job for each model."""
    training = model.preprocessor.training
    cost = estimate_search_cost(len(training), X.shape[1], len(X), model.params)
    key = ("batch", model.params)
    return run_job(Job(run_part, key, cost, training.nbytes + X.nbytes, max_parts=len(X)))


def predict_rows(model: Model[Any], X: FloatArray) -> Predictions:
    """`model.predict(X)`, in parallel where possible."""
    return Predictions.concatenate(run_batch_job(partial(_predict_part, model, X), model, X))


def _predict_part(model: Model[Any], X: FloatArray, part: Part) -> list[Predictions]:
    return [model.predict(X[part.get_slice(len(X))])]
