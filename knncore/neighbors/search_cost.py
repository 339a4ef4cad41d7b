"""The approximate cost of a search, from its shape alone. It schedules work and never affects a result.

One unit is about a nanosecond in the browser. The figures are for data without structure, so clustered
data is searched several times faster than estimated.
"""

from knncore.neighbors.params import ModelParams

# Beyond this many features, bounds from the neighboring integer powers eliminate almost no rows.
_MAX_BOUNDED_FEATURES = 60
# A tree or a cell structure scans about twice as many rows for each feature, and all of them beyond this.
_MAX_PRUNED_FEATURES = 20


def estimate_search_cost(n_samples: int, n_features: int, n_queries: int, params: ModelParams) -> float:
    """Of `n_queries` queries on a fitted index."""
    n_scanned = min(n_samples, 25 * params.k * 1.9 ** min(n_features, _MAX_PRUNED_FEATURES))
    pair_cost = 1.5 + n_features * _estimate_feature_cost(n_features, params)
    return n_queries * (n_scanned * pair_cost + params.k * (400 + 4 * n_features))


def estimate_index_cost(n_samples: int, n_features: int) -> float:
    """Of fitting the preprocessor and building the index."""
    return n_samples * (150 + 15 * n_features)


def _estimate_feature_cost(n_features: int, params: ModelParams) -> float:
    if params.metric in ("euclidean", "cosine") or (params.metric == "minkowski" and params.p == 2):
        return 0.13
    if params.metric != "minkowski" or params.p == 1:
        return 0.4
    return 0.4 + 20 * min(1, n_features / _MAX_BOUNDED_FEATURES) ** 3
