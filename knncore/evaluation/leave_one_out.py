"""Leave-one-out neighbors from one search, instead of one model for each row.

Leaving a row out shifts the medians, ranks and standard deviations slightly. So more than k rows are found
under the full table's scaling, and their distances are recomputed under each fold's. If the shift could
admit a row that wasn't found, the search widens. A row whose removal changes the scaling by much is left to
the caller, which fits a separate model for it.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knncore.evaluation.leave_one_out_stats import FoldStats
from knncore.neighbors.aggregation import Aggregator
from knncore.neighbors.distance import TIE_TOLERANCE, compute_distances
from knncore.neighbors.model import Model, find_other_neighbors, fit_index
from knncore.neighbors.search.results import Candidates, Neighbors, select_top_k
from knncore.progress import track_blocks, track_items, track_range
from knncore.utils.arrays import BLOCK_ELEMENTS, BoolArray, FloatArray, IntArray
from knncore.utils.duplicates import find_unique_rows


def search_leave_one_out(
    X: FloatArray, model: Model[Aggregator], rows: IntArray
) -> tuple[IntArray, Iterator[tuple[IntArray, Neighbors]]]:
    """Those of `rows` that one search can serve, and their neighbors in blocks. `model` is fitted on `X`."""
    stats = FoldStats(X, model)
    shared = rows[~stats.find_rows_to_refit()[rows]]
    if stats.vary and model.params.metric == "cosine":
        return shared, _search_by_imputation(shared, stats)
    if stats.vary:
        return shared, ((tested, _search_rescaled(tested, stats)) for tested in _iter_blocks(shared, model))
    return shared, (
        (tested, find_other_neighbors(X, tested, model)) for tested in _iter_blocks(shared, model)
    )


def _iter_blocks(rows: IntArray, model: Model[Aggregator]) -> Iterator[IntArray]:
    width = max(model.params.k + 1, model.aggregator.n_tie_stats, len(model.preprocessor.factors) // 4)
    return (rows[block] for block in track_blocks(len(rows), BLOCK_ELEMENTS // width))


def _search_by_imputation(rows: IntArray, stats: FoldStats) -> Iterator[tuple[IntArray, Neighbors]]:
    """One index for each set of medians. A fold's median of a feature is one of at most three values."""
    X, params, fills = stats.X, stats.model.params, stats.compute_fills(rows)
    first_rows, variants = find_unique_rows(fills)
    for variant in track_items(range(len(first_rows))):
        imputed = np.where(np.isnan(X), fills[first_rows[variant]], X)
        model = Model(fit_index(imputed, params), stats.model.aggregator, params)
        for tested in _iter_blocks(rows[variants == variant], model):
            yield tested, find_other_neighbors(imputed, tested, model)


def _search_rescaled(rows: IntArray, stats: FoldStats) -> Neighbors:
    model, k = stats.model, stats.model.params.k
    neighbors = Neighbors.allocate(len(rows), k, model.aggregator)
    pending, width = np.arange(len(rows)), k + k // 4 + 4
    while len(pending):
        width = min(width, len(stats.X))
        is_complete = np.empty(len(pending), dtype=np.bool_)
        # The first round completes most rows, so later rounds don't advance the progress.
        with track_range(0 if len(pending) == len(rows) else 1, 1):
            for block in track_blocks(len(pending), BLOCK_ELEMENTS // (width * stats.X.shape[1])):
                queries = pending[block]
                neighbors[queries], is_complete[block] = _rerank_nearest(rows[queries], width, stats)
        if len(pending) == len(rows):
            is_complete[~is_complete] = _resolve_duplicates(rows, pending[~is_complete], stats, neighbors)
        pending, width = pending[~is_complete], 4 * width
    return neighbors


def _resolve_duplicates(rows: IntArray, queries: IntArray, stats: FoldStats, out: Neighbors) -> BoolArray:
    """Complete the `queries` that have k identical rows, whose distance is 0 under any scaling.

    Widening the search would list every one of those rows, in quadratic time. Returns which were completed.
    """
    is_resolved = out.distances[queries, -1] == 0
    is_resolved &= (stats.compute_fills(rows[queries]) == stats.preprocessor.fill).all(axis=1)
    if is_resolved.any():
        with track_range(1, 1):
            out[queries[is_resolved]] = find_other_neighbors(stats.X, rows[queries[is_resolved]], stats.model)
    return np.asarray(is_resolved)


def _rerank_nearest(rows: IntArray, width: int, stats: FoldStats) -> tuple[Neighbors, BoolArray]:
    """The neighbors among the `width` nearest under the full table's scaling, and whether those sufficed."""
    X, model, preprocessor = stats.X, stats.model, stats.preprocessor
    nearest = model.find_neighbors(X[rows], width)
    fills = stats.compute_fills(rows)
    factors = stats.compute_factors(rows, fills)
    own, others = (stats.transform(rows, fills, values) for values in (X[rows, None], X[nearest.indices]))
    distances = compute_distances(replace(preprocessor, factors=factors[:, None]), own, others)
    query, rank = np.nonzero(nearest.indices != rows[:, None])
    neighbors = Neighbors.allocate(len(rows), model.params.k, model.aggregator)
    candidates = Candidates(slice(None), query, nearest.indices[query, rank], distances[query, rank])
    select_top_k(candidates, model.aggregator, neighbors)

    ratios = np.divide(
        factors, preprocessor.factors, out=np.ones(fills.shape), where=preprocessor.factors > 0
    )
    shift = stats.compute_max_shift(rows, fills)
    lower_bound = ratios.min(axis=1) * (nearest.distances[:, -1] - shift)
    return neighbors, (neighbors.distances[:, -1] * (1 + 2 * TIE_TOLERANCE) < lower_bound) | (width == len(X))
