"""Select a search algorithm: estimate each candidate's cost, then run the promising ones on a few queries."""

from typing import NamedTuple

import numpy as np

from knncore.neighbors.preprocessing import Preprocessor
from knncore.neighbors.search import cost_model
from knncore.neighbors.search.algorithm_candidates import (
    AlgorithmCandidate,
    Workload,
    iter_algorithm_candidates,
)
from knncore.neighbors.search.array_ops import compute_squared_norms
from knncore.neighbors.search.base import SearchAlgorithm
from knncore.neighbors.search.brute_force import BruteForce
from knncore.neighbors.search.embedding import CenteredEmbedding, compute_robust_max
from knncore.neighbors.search.ivf import CoarseQuantizer
from knncore.progress import track_range
from knncore.utils.arrays import FloatArray, iter_slices, subsample_rows

# Trials use one query in `_TRIAL_STRIDE`, within these limits.
_TRIAL_STRIDE, _MIN_TRIAL_QUERIES, _MAX_TRIAL_QUERIES = 200, 16, 64
_TRIAL_OUTLIERS = 4
_OUTLIER_SAMPLE_ELEMENTS = 1 << 13
_SMALL_BATCH_SIZE = 32
# The seeds of IVF search give a looser bound than those of a scan, so it refines more rows per scorer.
_IVF_REFINEMENT_RATIO = 1.5
# Estimates assume effective pruning, so a candidate is built only if it beats a measured cost by this factor.
_ESTIMATE_MARGIN = 1.15


class _WorkloadClass(NamedTuple):
    """Workloads of one class share a selection. A small batch cannot amortize many numpy calls."""

    k_bit_length: int
    is_small_batch: bool


class _Stratum(NamedTuple):
    weight: float
    """The fraction of the workload that `queries` represents."""
    queries: FloatArray
    upper_bounds: FloatArray
    """The tightest bound that any trial has found on each query's k-th distance."""


class AlgorithmSelector:
    """Build costs are amortized over queries, so selection is repeated whenever their total quadruples."""

    def __init__(self, preprocessor: Preprocessor, scored_fraction: float = 1.0) -> None:
        self._preprocessor, self._scored_fraction = preprocessor, scored_fraction
        self._n_queries = 0
        self._built: dict[tuple[str, int], SearchAlgorithm] = {}
        # The value of `_n_queries` at each selection, and the selected algorithm.
        self._selections: dict[_WorkloadClass, tuple[int, SearchAlgorithm]] = {}

    def select_algorithm(self, queries: FloatArray, k: int) -> SearchAlgorithm:
        """The algorithm with the lowest estimated cost for `queries`, shape (n_queries, n_features)."""
        self._n_queries += len(queries)
        workload_class = _WorkloadClass(k.bit_length(), len(queries) < _SMALL_BATCH_SIZE)
        n_queries_then, algorithm = self._selections.get(workload_class, (0, None))
        if algorithm is None or self._n_queries > 4 * n_queries_then or not algorithm.supports(queries):
            with track_range(0, 0):  # Selection can be cancelled, but does not count as progress.
                algorithm = self._select_cheapest(queries, k)
            self._selections[workload_class] = self._n_queries, algorithm
            in_use = [selected for _, selected in self._selections.values()]
            self._built = {key: built for key, built in self._built.items() if built in in_use}
        return algorithm

    def _select_cheapest(self, queries: FloatArray, k: int) -> SearchAlgorithm:
        best: SearchAlgorithm = BruteForce(self._preprocessor)
        best_key, best_cost = None, cost_model.estimate_brute_force_cost(self._preprocessor)
        workload = Workload(k, self._n_queries, len(queries), self._scored_fraction)
        candidates = list(iter_algorithm_candidates(self._preprocessor, workload))
        sampler = _CostSampler(self._preprocessor, queries, k)

        def estimate_total_cost(candidate: AlgorithmCandidate) -> float:
            build_cost = 0 if candidate.key in self._built else candidate.build_cost
            base_cost = candidate.fixed_cost + build_cost / self._n_queries
            variable_cost = sampler.estimate_cost(candidate, limit=best_cost - base_cost)
            return (base_cost + variable_cost) * _ESTIMATE_MARGIN

        # IVF comes last, because its estimate needs the distance bounds from the other trials.
        for is_ivf in (False, True):
            group = [candidate for candidate in candidates if bool(candidate.get_quantizer) == is_ivf]
            for candidate in sorted(group, key=estimate_total_cost):
                if is_ivf and sampler.has_outliers and estimate_total_cost(candidate) < best_cost:
                    # Outliers often disqualify a scorer, and a scan reveals that at a lower build cost.
                    sampler.measure_scorer(candidate.scorer_name, candidates)
                if estimate_total_cost(candidate) >= best_cost:
                    continue
                algorithm = self._built.get(candidate.key) or candidate.build()
                if not algorithm.supports(queries):
                    continue
                # The build cost is now sunk, so it is left out of the comparison.
                if (cost := candidate.fixed_cost + sampler.measure_cost(candidate, algorithm)) < best_cost:
                    best, best_key, best_cost = algorithm, candidate.key, cost
        if best_key:
            self._built[best_key] = best
        return best


class _CostSampler:
    """Determines the data-dependent cost per query, from trials on a stratified sample of the queries."""

    def __init__(self, preprocessor: Preprocessor, queries: FloatArray, k: int) -> None:
        self._n_samples, self._k = len(preprocessor.points), k
        self._strata = _stratify_queries(preprocessor, queries)
        self.has_outliers = len(self._strata) > 1
        self._costs_by_scorer: dict[str, float] = {}
        self._scan_fractions: dict[CoarseQuantizer, float] = {}

    def estimate_cost(self, candidate: AlgorithmCandidate, limit: float = np.inf) -> float:
        """Estimate without building the algorithm. Returns early once the estimate reaches `limit`."""
        cost = candidate.best_case_cost
        if candidate.get_quantizer is None:
            return cost
        if candidate.scorer_name in self._costs_by_scorer:
            cost = self._costs_by_scorer[candidate.scorer_name] * _IVF_REFINEMENT_RATIO
        if cost >= limit:
            return cost
        if (quantizer := candidate.get_quantizer()) not in self._scan_fractions:
            self._scan_fractions[quantizer] = sum(
                weight * quantizer.estimate_scan_fraction(queries, upper_bounds)
                for weight, queries, upper_bounds in self._strata
            )
        return cost + self._scan_fractions[quantizer] * self._n_samples * candidate.score_cost

    def measure_scorer(self, scorer_name: str, candidates: list[AlgorithmCandidate]) -> None:
        """Run a trial of the filtered scan with this scorer, unless the scorer has had one."""
        if scorer_name not in self._costs_by_scorer:
            scan = next(c for c in candidates if c.scorer_name == scorer_name and not c.get_quantizer)
            self.measure_cost(scan, scan.build())

    def measure_cost(self, candidate: AlgorithmCandidate, algorithm: SearchAlgorithm) -> float:
        """Run a trial, unless this is IVF search and its scorer has had one."""
        if candidate.get_quantizer and candidate.scorer_name in self._costs_by_scorer:
            return self.estimate_cost(candidate)
        cost = 0.0
        for weight, queries, upper_bounds in self._strata:
            max_distances = np.zeros(len(queries))
            for block in iter_slices(len(queries), algorithm.get_block_size(self._k)):
                for pairs in algorithm.iter_candidates(queries[block], self._k):
                    cost += (pairs.cost + pairs.n_scored * candidate.score_cost) * weight / len(queries)
                    np.maximum.at(
                        max_distances[block][pairs.query_range], pairs.query_indices, pairs.distances
                    )
            np.minimum(upper_bounds, max_distances, out=upper_bounds)
        self._costs_by_scorer[candidate.scorer_name] = cost
        return cost


def _stratify_queries(preprocessor: Preprocessor, queries: FloatArray) -> list[_Stratum]:
    """Sample typical and outlying queries separately.

    An outlier can cost a quantized scorer as much as a thousand typical queries, so one uniform sample of a
    few queries would usually miss most of the cost of heavy-tailed data.
    """
    embedding = CenteredEmbedding(preprocessor, 2.0)
    sample = subsample_rows(queries, max(64, _OUTLIER_SAMPLE_ELEMENTS // embedding.n_dims))
    norms = np.sqrt(compute_squared_norms(embedding.embed(sample).coordinates))
    is_outlier = norms > compute_robust_max(norms)
    outliers = sample[is_outlier][np.argsort(norms[is_outlier])]
    n_typical = min(max(len(queries) // _TRIAL_STRIDE, _MIN_TRIAL_QUERIES), _MAX_TRIAL_QUERIES)
    strata = []
    for members, size in ((sample[~is_outlier], n_typical), (outliers, _TRIAL_OUTLIERS)):
        if size := min(size, len(members)):
            midpoints = (2 * np.arange(size) + 1) * len(members) // (2 * size)
            strata.append(_Stratum(len(members) / len(sample), members[midpoints], np.full(size, np.inf)))
    return strata
