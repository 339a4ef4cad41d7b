"""Builders for models and cross-validators on plain arrays."""

from knncore.evaluation.cross_validation import CrossValidator
from knncore.evaluation.splitters import parse_split
from knncore.evaluation.tasks import Classification
from knncore.neighbors.model import Model, fit_index
from knncore.neighbors.voting import ClassVoter


def fit_classifier(X, y, n_classes, params):
    return Model(fit_index(X, params), ClassVoter(y, n_classes), params)


def compute_votes(model, Q):
    """The per-class `Votes` for `Q`, from one search."""
    return model.aggregator.vote(model.find_neighbors(Q), model.params.k, model.params.weights)


def create_validator(X, y, n_classes, split, seed=0):
    return CrossValidator(X, y, Classification(n_classes), parse_split(split, seed))
