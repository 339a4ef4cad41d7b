"""Every algorithm against brute force, on data that stresses its approximations."""

import numpy as np
import pytest

from tests.helpers.search import assert_algorithms_match_brute_force, create_preprocessor, list_candidates

pytestmark = pytest.mark.filterwarnings("error")

METRICS = [
    ("euclidean", 2),
    ("manhattan", 2),
    ("chebyshev", 2),
    ("minkowski", 1.5),
    ("minkowski", 3),
    ("cosine", 2),
]


def generate_outliers(rng, shape):
    X = rng.normal(size=shape)
    is_outlier = rng.random(shape) < 0.02
    X[is_outlier] *= 10.0 ** rng.choice([3, 9, 40, 290], is_outlier.sum())
    return X


DISTRIBUTIONS = {
    "gaussian": lambda rng, shape: rng.normal(size=shape),
    "large offset": lambda rng, shape: 1.7e15 + rng.integers(0, 9, shape),
    "tenths": lambda rng, shape: rng.integers(0, 6, shape) * 0.1,
    "binary": lambda rng, shape: rng.integers(0, 2, shape) * 1.0,
    "duplicates": lambda rng, shape: rng.normal(size=(7, shape[1]))[rng.integers(0, 7, shape[0])],
    "outliers": generate_outliers,
    "distant clusters": lambda rng, shape: rng.normal(size=shape) + 1e9 * rng.integers(0, 3, (shape[0], 1)),
    # Every tenth row is larger, since a feature whose whole range is subnormal can't be scaled.
    "subnormal": lambda rng, shape: (
        rng.normal(size=shape)
        * 10.0 ** (rng.choice([-310, -160, -20]) + 10 * (np.arange(shape[0]) % 10 == 0)[:, None])
    ),
    "mixed scales": lambda rng, shape: rng.normal(size=shape) * 10.0 ** rng.integers(-8, 8, shape[1]),
    "sorted": lambda rng, shape: np.sort(rng.random(shape), axis=0),
    "correlated": lambda rng, shape: (
        rng.normal(size=(shape[0], 3)) @ rng.normal(size=(3, shape[1]))
        + rng.choice([0, 0.05]) * rng.normal(size=shape)
    ),
    "sparse": lambda rng, shape: rng.normal(size=shape) * (rng.random(shape) < 0.1),
}


def generate_problems(distribution, metric, p, count=6):
    """Yield (X, Q, k, params). The first two are large enough for every algorithm."""
    for seed in range(count):
        rng = np.random.default_rng(
            [list(DISTRIBUTIONS).index(distribution), METRICS.index((metric, p)), seed]
        )
        n_samples, n_features = int(rng.choice([1, 7, 100, 333, 900])), int(rng.choice([1, 2, 3, 6, 70]))
        if seed < 2:
            n_samples, n_features = 900, [3, 70][seed]
        rows = DISTRIBUTIONS[distribution](rng, (n_samples + 25, n_features)).astype(float)
        categorical_fraction = 0.4 if seed % 3 == 2 and metric != "cosine" else 0
        categorical = np.flatnonzero(rng.random(n_features) < categorical_fraction)
        for feature in categorical:
            rows[:, feature] = rng.integers(0, rng.choice([2, 5, 100]), len(rows))
            rows[-3:, feature] = [np.nan, 100, 101]
        if seed == 5:
            rows[rng.random(rows.shape) < 0.05] = np.nan
        rows[n_samples : n_samples + 4] = rows[rng.integers(0, n_samples, 4)]
        k = int(min(n_samples, rng.choice([1, 5] if seed < 2 else [1, 5, 40, n_samples])))
        params = {
            "metric": metric,
            "p": p,
            "scale": str(rng.choice(["none", "none", "minmax", "zscore"])),
            "categorical": tuple(categorical),
            "feature_weights": tuple(rng.choice([0, 0.5, 1, 3], n_features)) if seed == 4 else None,
        }
        X, Q = rows[:n_samples], rows[n_samples:]
        # Large problems keep 10 queries, which include the copies of training rows and the unseen categories.
        yield X, np.vstack([Q[:4], Q[-6:]]) if X.size > 10_000 else Q, k, params


@pytest.mark.parametrize("distribution", DISTRIBUTIONS)
@pytest.mark.parametrize(("metric", "p"), METRICS)
def test_every_algorithm_is_bit_identical_to_brute_force(distribution, metric, p):
    for X, Q, k, params in generate_problems(distribution, metric, p):
        assert_algorithms_match_brute_force(X, Q, k, **params)


def test_generated_problems_cover_every_algorithm(monkeypatch):
    names = set()
    for has_blas in (True, False):
        monkeypatch.setattr("knncore.neighbors.search.array_ops.HAS_BLAS", has_blas)
        for metric, p in METRICS[:3]:
            for distribution in ("binary", "correlated"):
                for X, Q, k, params in generate_problems(distribution, metric, p, count=2):
                    preprocessor = create_preprocessor(X, **params)
                    queries = preprocessor.transform(Q)
                    names |= {c.name for c in list_candidates(preprocessor, k) if c.build().supports(queries)}
    assert names == {
        "scan/hamming",
        "kd_tree/l2",
        *(
            f"{algorithm}/{norm}"
            for algorithm in ("kd_tree", "lookup_table", "scan/int16", "ivf/int16")
            for norm in ("l1", "linf")
        ),
        *(
            f"{algorithm}/{scorer}"
            for algorithm in ("scan", "ivf", "scan/pca", "ivf/pca")
            for scorer in ("float32", "float64", "packed4", "packed3")
        ),
    }


@pytest.mark.parametrize("distribution", DISTRIBUTIONS)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_queries_that_span_several_words_and_tables(distribution, metric, monkeypatch):
    monkeypatch.setattr("knncore.neighbors.search.lookup_table._MAX_ROW_WORDS", 16)
    rows = DISTRIBUTIONS[distribution](np.random.default_rng(0), (1303, 4)).astype(float)
    assert_algorithms_match_brute_force(rows[:900], rows[900:], k=2, metric=metric)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_values_off_the_sampled_grid(metric):
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 7, (1324, 5)) * 1.0
    # The samples have an even stride, so they miss the odd rows.
    rows[1::2] += rng.choice([0, 0.3, -0.45, 40], (662, 5), p=[0.6, 0.19, 0.19, 0.02])
    assert_algorithms_match_brute_force(rows[:1000], rows[1000:], metric=metric)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_hamming_scorer_handles_missing_and_unseen_categories(metric):
    rng = np.random.default_rng(0)
    rows = np.hstack([rng.integers(0, 9, (500, 30)), rng.integers(0, 2, (500, 5))]).astype(float)
    rows[:, :20][rng.random((500, 20)) < 0.1] = np.nan
    rows[-10:, 25:30] = rng.choice([np.nan, 9, 50], (10, 5))
    params = {"metric": metric, "scale": "minmax", "categorical": tuple(range(30))}
    assert "scan/hamming" in assert_algorithms_match_brute_force(rows[:450], rows[450:], **params)
    rows[-1, -1] = 0.5
    assert "scan/hamming" not in assert_algorithms_match_brute_force(rows[:450], rows[450:], **params)


@pytest.mark.parametrize("distribution", ["duplicates", "binary", "outliers"])
@pytest.mark.parametrize(("metric", "count"), [("euclidean", 6), ("manhattan", 1)])
def test_small_memory_limits_change_no_result(distribution, metric, count, monkeypatch):
    for module in ("kd_tree", "refinement", "embedding", "scorers.hamming", "ivf", "lookup_table"):
        monkeypatch.setattr(f"knncore.neighbors.search.{module}.BLOCK_ELEMENTS", 1 << 9)
    for X, Q, k, params in generate_problems(distribution, metric, 2, count):
        assert_algorithms_match_brute_force(X, Q, k, **params)


def test_kd_tree_splits_a_block_whose_queries_reach_every_leaf(monkeypatch):
    monkeypatch.setattr("knncore.neighbors.search.kd_tree.KDTree.get_block_size", lambda self, k: 100)
    monkeypatch.setattr("knncore.neighbors.search.kd_tree.BLOCK_ELEMENTS", 200)
    rng = np.random.default_rng(0)
    X, Q = rng.integers(0, 2, (2000, 2)) * 1.0, rng.integers(0, 3, (60, 2)) / 2
    assert "kd_tree/l2" in assert_algorithms_match_brute_force(X, Q)


def test_scaling_by_one_extreme_outlier_does_not_overflow():
    X = np.random.default_rng(0).normal(size=(600, 1))
    X[1] = 1e260
    assert "scan/packed4" in assert_algorithms_match_brute_force(X, X[:5], k=600, scale="minmax")
