"""Decides whether the folds of a cross-validation can share one scan, and fits each fold's scaling for it."""

import numpy as np

from knncore.evaluation.folds import Partition
from knncore.neighbors.params import ModelParams
from knncore.neighbors.preprocessing import fit_preprocessor
from knncore.neighbors.search.fold_scan import FoldScan, is_bound_tight
from knncore.utils.arrays import FloatArray

# Smaller folds would make too many numpy calls per pair of rows.
_MIN_FOLD_SIZE = 96


def fit_shared_scan(X: FloatArray, folds: Partition, params: ModelParams) -> FoldScan | None:
    """None unless the folds' preprocessors differ only in their factors, and a scan is the fastest search."""
    is_scaled = params.scale != "none"
    if (
        folds.test_sizes.sum() < max(len(X), _MIN_FOLD_SIZE * len(folds))
        or (is_scaled and params.metric == "cosine")
        # Each fold imputes its own medians, and ignores a feature that is missing in all its training rows.
        or np.isnan(X).any()
    ):
        return None
    shared = fit_preprocessor(X, params)
    if not is_scaled:
        return FoldScan.select([shared] * len(folds), folds.fold_ids, params.k)
    if shared.rank_tables:
        return None
    preprocessors = []
    for fold in folds:
        fitted = fit_preprocessor(X[fold.train], params)
        preprocessors.append(shared.with_factors(fitted.factors))
        if fitted.rank_tables or not is_bound_tight(preprocessors):
            return None
    return FoldScan.select(preprocessors, folds.fold_ids, params.k)
