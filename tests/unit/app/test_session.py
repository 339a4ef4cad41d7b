"""The session's caches: what is reused when a setting changes, and what is not."""

import pytest

from knncore.app.handlers.headline import get_evaluation, get_prediction
from knncore.app.session import Session
from knncore.neighbors import model
from tests.helpers.sessions import create_sample_config, open_csv, store_file


@pytest.fixture
def fitted_sizes(monkeypatch):
    """The row count of each call to `fit_preprocessor`, which precedes every new index."""
    sizes, fit_preprocessor = [], model.fit_preprocessor

    def record_fit(X, params):
        sizes.append(len(X))
        return fit_preprocessor(X, params)

    monkeypatch.setattr(model, "fit_preprocessor", record_fit)
    return sizes


@pytest.mark.parametrize("split", ["cv:5", "holdout:0.2", "loo"])
@pytest.mark.parametrize("sample", ["iris", "penguins"])
def test_changing_k_or_weights_refits_nothing(fitted_sizes, sample, split):
    session = Session()

    def count_fits(**settings):
        fitted_sizes.clear()
        config = create_sample_config(sample, split=split, **{"scale": "minmax"} | settings)
        get_prediction(session, config, {})
        get_evaluation(session, config)
        return len(fitted_sizes)

    assert count_fits(k=3) >= 2
    assert [count_fits(k=k) for k in (2, 4, 40)] == [0, 0, 0]
    assert count_fits(k=3, weights="distance") == 0
    assert count_fits(k=3, scale="zscore") >= 2


def test_new_content_under_the_same_file_id_is_not_served_from_the_cache():
    session, config = open_csv("x,label\n1.5,A\n2.5,B\n")
    assert session.get_experiment(config).dataset.classes == ["A", "B"]
    config["source"]["file"] = store_file(session, "a.csv", "x,label\n1.5,C\n2.5,D\n")
    assert session.get_experiment(config).dataset.classes == ["C", "D"]
