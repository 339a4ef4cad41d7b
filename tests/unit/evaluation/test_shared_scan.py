"""One scan for all folds must find the same neighbors as a separate model for each fold."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from knncore.evaluation.shared_scan import fit_shared_scan
from knncore.neighbors.params import ModelParams
from knncore.neighbors.search import array_ops, fold_scan
from knncore.neighbors.search.filtered_scan import FilteredScan
from knncore.neighbors.search.scorers.hamming import HammingScorer
from knncore.parallel import Part
from knncore.progress import observe_progress
from tests.helpers.models import create_validator
from tests.helpers.search import list_candidates

N_SAMPLES = 411


def generate_table(kind):
    rng = np.random.default_rng(len(kind))
    if kind == "bits":
        X = (rng.random((N_SAMPLES, 70)) < 0.2).astype(float)
        # Constant in the training rows of one fold.
        X[:, 0] = np.arange(N_SAMPLES) == 7
        return X
    if kind == "levels":
        return rng.integers(0, 3, (N_SAMPLES, 33)).astype(float)
    return rng.normal(size=(N_SAMPLES, 6)) @ rng.normal(size=(6, 130)) + rng.normal(0, 0.1, (N_SAMPLES, 130))


def create_wide_validator(X, split="cv:4"):
    return create_validator(X, np.arange(len(X)) % 3, 3, split)


def assert_matches_separate_models(validator, params, results):
    assert_array_equal(np.sort(np.concatenate([rows for _, rows, _ in results])), np.arange(N_SAMPLES))
    for fold_id, rows, neighbors in results:
        assert (validator.folds.fold_ids[rows] == fold_id).all()
        expected = validator.get_model(params, fold_id).find_neighbors(validator.X[rows])
        for field, values in vars(expected).items():
            assert_array_equal(getattr(neighbors, field), values, err_msg=field)


@pytest.mark.parametrize("kind", ["bits", "levels", "correlated"])
@pytest.mark.parametrize(
    ("metric", "scale"),
    [("euclidean", "none"), ("euclidean", "minmax"), ("manhattan", "zscore"), ("cosine", "none")],
)
def test_every_scorer_matches_separate_models(monkeypatch, kind, metric, scale):
    validator, params = create_wide_validator(generate_table(kind)), ModelParams(metric=metric, scale=scale)
    monkeypatch.setattr(fold_scan.FoldScan, "select", lambda preprocessors, *_: preprocessors)
    monkeypatch.setattr(fold_scan, "_MAX_SHARD_ROWS", 300)
    monkeypatch.setattr(fold_scan, "_MAX_BOUND_RATIO", np.inf)
    preprocessors = fit_shared_scan(validator.X, validator.folds, params)
    reducers = [validator.get_model(params, fold_id).aggregator for fold_id in range(4)]
    monkeypatch.setattr(array_ops, "HAS_BLAS", False)
    candidates = list_candidates(fold_scan.create_lower_bound(preprocessors), params.k)
    scans = [candidate.build() for candidate in candidates if candidate.name.startswith("scan/")]
    assert scans
    for scan in scans:
        shared = fold_scan.FoldScan(scan.create_scorer, preprocessors, validator.folds.fold_ids)
        assert_matches_separate_models(validator, params, list(shared.iter_neighbors(5, reducers, Part())))


def test_parts_give_the_same_neighbors_and_a_pair_is_scored_once(monkeypatch):
    validator, params = create_wide_validator(generate_table("bits")), ModelParams(scale="none")
    scan = fit_shared_scan(validator.X, validator.folds, params)
    reducers = [validator.get_model(params, fold_id).aggregator for fold_id in range(4)]
    parts = [result for index in range(3) for result in scan.iter_neighbors(5, reducers, Part(index, 3))]
    assert_matches_separate_models(validator, params, parts)

    pair_counts, score = [], HammingScorer.score

    def count_pairs(scorer, codes, slots):
        pair_counts.append(len(codes) * (slots.stop - slots.start))
        return score(scorer, codes, slots)

    monkeypatch.setattr(HammingScorer, "score", count_pairs)
    monkeypatch.setattr(FilteredScan, "__init__", lambda *_: pytest.fail("A fold built its own scan"))
    list(scan.iter_neighbors(5, reducers, Part()))
    assert 0.5 <= sum(pair_counts) / (N_SAMPLES**2 * 3 / 4) < 0.6


@pytest.mark.parametrize("cause", ["missing value", "outlier", "ranks", "holdout", "small folds"])
def test_folds_that_differ_are_searched_separately(cause):
    X = generate_table("correlated")
    split = {"holdout": "holdout:0.5", "small folds": "cv:20"}.get(cause, "cv:4")
    X[3] *= {"missing value": np.nan, "outlier": 30, "ranks": 1000}.get(cause, 1)
    params = ModelParams(scale="robust" if cause == "ranks" else "minmax")
    assert fit_shared_scan(X, create_wide_validator(X, split).folds, params) is None


@pytest.mark.parametrize("value", [255, 256, -1, 0.5, np.nan])
def test_pickled_validator_has_the_same_values(value):
    X = generate_table("bits")
    X[-1, -1] = value
    content = pickle.dumps(create_wide_validator(X))
    assert_array_equal(pickle.loads(content).X, X, strict=True)
    assert (len(content) < X.nbytes / 4) == (value == 255)


def test_progress_never_decreases():
    validator, fractions = create_wide_validator(generate_table("correlated")), []
    params = ModelParams(scale="none")
    assert fit_shared_scan(validator.X, validator.folds, params)
    with observe_progress(fractions.append):
        validator.evaluate(params)
    assert fractions == sorted(fractions) and fractions[-1] >= 0.75
