"""Leave-one-out on inputs that could make its work quadratic."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from knncore.neighbors.params import ModelParams
from knncore.neighbors.search import NeighborIndex
from tests.helpers.models import create_validator, fit_classifier


def create_survey(rng, n_rows):
    X = rng.integers(1, 4, size=(n_rows, 3)).astype(float)
    X[rng.random(X.shape) < 0.02] = np.nan
    return X, ModelParams(scale="zscore")


def create_directions(rng, n_rows):
    X = rng.normal(size=(n_rows, 4))
    X[3, 1] = X[5, 2] = np.nan
    return X, ModelParams(metric="cosine", scale="none", weights="distance")


@pytest.mark.parametrize("create_table", [create_survey, create_directions])
def test_result_equals_refitting_for_each_row(create_table):
    rng = np.random.default_rng(0)
    (X, params), y = create_table(rng, 250), rng.integers(3, size=250)
    actual = create_validator(X, y, 3, "loo").evaluate(params).predictions
    expected = [
        fit_classifier(np.delete(X, row, 0), np.delete(y, row), 3, params).predict(X[row, None])
        for row in range(len(X))
    ]
    assert_array_equal(actual.values, [each.values[0] for each in expected])
    assert_allclose(actual.share, [each.share[0] for each in expected], rtol=1e-9)


@pytest.mark.parametrize("create_table", [create_survey, create_directions])
def test_work_is_linear_in_the_number_of_rows(create_table, monkeypatch):
    rng, listed, query = np.random.default_rng(0), [], NeighborIndex.query

    def count_query(index, queries, k, reducer):
        listed.append(len(queries) * k)
        return query(index, queries, k, reducer)

    monkeypatch.setattr(NeighborIndex, "query", count_query)
    X, params = create_table(rng, 4000)
    create_validator(X, rng.integers(3, size=4000), 3, "loo").evaluate(params)
    assert len(listed) < 50 and sum(listed) < 30 * len(X)
