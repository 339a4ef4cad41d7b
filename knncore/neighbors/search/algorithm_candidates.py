"""The algorithms that apply to a workload, each with its estimated cost in nanoseconds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from math import isqrt, log2
from typing import NamedTuple

import numpy as np

from knncore.neighbors.distance import get_minkowski_p
from knncore.neighbors.preprocessing import Preprocessor
from knncore.neighbors.search import array_ops, cost_model, kd_tree, lookup_table, pca_embedding
from knncore.neighbors.search.base import SearchAlgorithm
from knncore.neighbors.search.embedding import CenteredEmbedding, Embedding
from knncore.neighbors.search.filtered_scan import FilteredScan
from knncore.neighbors.search.ivf import CoarseQuantizer, IVFSearch
from knncore.neighbors.search.quantized_embedding import QuantizedEmbedding
from knncore.neighbors.search.scorers import quantized
from knncore.neighbors.search.scorers.base import SLOT_ALIGNMENT, EmbeddingScorer
from knncore.neighbors.search.scorers.dot_product import DotProductScorer
from knncore.neighbors.search.scorers.hamming import BinaryEncoder, HammingScorer
from knncore.utils.arrays import IntArray

_MAX_CELLS = 512


class Workload(NamedTuple):
    k: int
    n_queries: int
    """The number of queries over which the build cost is amortized."""
    batch_size: int
    """The number of queries per request, over which numpy's call overhead is amortized."""
    scored_fraction: float = 1.0
    """The fraction of the pairs that a scan has to score."""

    def estimate_call_cost(self, n_calls: int) -> float:
        """The cost per query of `n_calls` numpy calls per block."""
        return n_calls * cost_model.NUMPY_CALL / min(self.batch_size, 4096)


@dataclass(frozen=True)
class AlgorithmCandidate:
    name: str
    """The algorithm, embedding and scorer, separated by "/", such as "ivf/pca/float32"."""
    build: Callable[[], SearchAlgorithm]
    build_cost: float
    fixed_cost: float
    """The cost per query that is independent of the data."""
    best_case_cost: float = 0.0
    """The further cost per query if pruning is effective."""
    scorer_name: str = ""
    """Candidates with the same scorer refine about the same number of rows."""
    n_cells: int = 0
    get_quantizer: Callable[[], CoarseQuantizer] | None = None
    """Set for IVF search, which scores a fraction of the rows at `score_cost` each."""
    score_cost: float = 0.0

    @property
    def key(self) -> tuple[str, int]:
        """Identifies a built algorithm. Cells that were built for a smaller k may have fewer than k rows."""
        return self.name, self.n_cells


class _ScorerOption(NamedTuple):
    name: str
    embedding: Embedding
    factory: Callable[[Embedding, IntArray], EmbeddingScorer]
    score_cost: float
    """The cost per (query, row) pair."""
    candidates_per_neighbor: float = 1.0
    """In the best case."""

    def create_scorer(self, slot_rows: IntArray) -> EmbeddingScorer:
        return self.factory(self.embedding, slot_rows)


def iter_algorithm_candidates(preprocessor: Preprocessor, workload: Workload) -> Iterator[AlgorithmCandidate]:
    """Yield every applicable algorithm except brute force. None is built yet."""
    n_samples, n_features = preprocessor.points.shape
    encoder = BinaryEncoder(preprocessor)
    if encoder.is_applicable:
        yield AlgorithmCandidate(
            "scan/hamming",
            partial(FilteredScan, preprocessor, partial(HammingScorer, preprocessor, encoder)),
            build_cost=3.0 * n_samples * n_features,
            fixed_cost=_estimate_scan_cost(n_samples, encoder.n_words * cost_model.HAMMING_WORD, workload),
        )
    # On binary data the others are only a fallback for non-binary queries, which justifies no IVF or PCA.
    n_cells = 0 if encoder.is_applicable else _choose_cell_count(n_samples, workload)
    for norm in _get_bounding_norms(get_minkowski_p(preprocessor)):
        embedding = CenteredEmbedding(preprocessor, norm)
        n_dims = embedding.n_dims
        yield from _iter_embedding_candidates(embedding, "", 2.0 * n_samples * n_dims, workload, n_cells)
        if norm == 2 and n_dims >= pca_embedding.MIN_DIMS and not encoder.is_applicable:
            n_components = pca_embedding.estimate_component_count(embedding)
            if n_components <= n_dims / 4:
                element_cost = 2 + n_components * cost_model.MULTIPLY_ADD * 1.5
                pca_cost = (n_samples + 32 * n_components) * n_dims * element_cost
                projected = pca_embedding.PCAEmbedding(embedding, n_components)
                yield from _iter_embedding_candidates(projected, "pca/", pca_cost, workload, n_cells)


def _get_bounding_norms(p: float) -> list[float]:
    """Of the norms 1, 2 and infinity, the one that equals `p` or the two on either side of it."""
    if p in (1, 2, np.inf):
        return [p]
    return [1.0, 2.0] if p < 2 else [2.0, np.inf]


def _choose_cell_count(n_samples: int, workload: Workload) -> int:
    """Few enough cells that the largest holds 2k rows and each serves many queries. 0 disables IVF."""
    n_cells = min(
        isqrt(n_samples) * 5 // 9, n_samples // (8 * workload.k), workload.n_queries // 16, _MAX_CELLS
    )
    return round(n_cells / SLOT_ALIGNMENT) * SLOT_ALIGNMENT if n_cells >= 16 else 0


def _estimate_scan_cost(n_samples: int, score_cost: float, workload: Workload) -> float:
    """The cost per query of scoring every row and finding each group's minimum."""
    pair_cost = score_cost * workload.scored_fraction + cost_model.ARGMIN
    group_cost = cost_model.SCAN_GROUP * isqrt(n_samples * workload.k // 20)
    return n_samples * pair_cost + group_cost + workload.estimate_call_cost(150)


def _iter_embedding_candidates(
    embedding: Embedding, prefix: str, embedding_cost: float, workload: Workload, n_cells: int
) -> Iterator[AlgorithmCandidate]:
    n_samples, n_dims = len(embedding.preprocessor.points), embedding.n_dims
    seed_cost = workload.k * cost_model.estimate_pair_cost(embedding.preprocessor)
    build_cost = embedding_cost + 4.0 * n_samples * n_dims
    get_quantizer = cache(partial(CoarseQuantizer.fit, embedding, n_cells))
    for option in _list_scorer_options(embedding):
        scorer_name, best_case_cost = prefix + option.name, seed_cost * option.candidates_per_neighbor
        yield AlgorithmCandidate(
            f"scan/{scorer_name}",
            partial(FilteredScan, embedding.preprocessor, option.create_scorer),
            build_cost,
            _estimate_scan_cost(n_samples, option.score_cost, workload) + seed_cost,
            best_case_cost,
            scorer_name,
        )
        if not n_cells:
            continue
        # A cell's short arrays slow one pass per dimension more than they slow a matrix product.
        score_cost = (
            option.score_cost * (1 if embedding.norm == 2 else 1.5) + cost_model.INT16_OPERATION + 0.2
        )
        is_packed = isinstance(option.embedding, QuantizedEmbedding)
        centroid_cost = option.score_cost if is_packed else (n_dims + 1) * cost_model.MULTIPLY_ADD * 1.5
        assignment_cost, n_calls = n_cells * (4 + centroid_cost), 40 * n_cells
        seed_scan_cost = n_samples / n_cells * score_cost
        build_ivf = cache(partial(_build_ivf, get_quantizer, option))
        ivf = AlgorithmCandidate(
            f"ivf/{scorer_name}",
            build_ivf,
            build_cost + embedding_cost + n_samples * assignment_cost + n_calls * cost_model.NUMPY_CALL,
            600 + 2 * assignment_cost + seed_cost + seed_scan_cost + workload.estimate_call_cost(n_calls),
            best_case_cost,
            scorer_name,
            n_cells,
            get_quantizer,
            score_cost,
        )
        yield ivf
        if embedding.norm != 2 and n_dims <= lookup_table.MAX_DIMS:
            yield _create_lookup_candidate(embedding, workload, ivf, build_ivf)
    if n_dims <= kd_tree.MAX_DIMS:
        yield _create_tree_candidate(embedding, workload, build_cost, seed_cost)


def _build_ivf(get_quantizer: Callable[[], CoarseQuantizer], option: _ScorerOption) -> IVFSearch:
    return IVFSearch(get_quantizer().convert_to(option.embedding), option.create_scorer)


def _list_scorer_options(embedding: Embedding) -> list[_ScorerOption]:
    """In order of increasing precision."""
    n_dims, norm = embedding.n_dims, embedding.norm
    if norm != 2:
        cost = (1.7 if norm == 1 or array_ops.HAS_BLAS else 3.4) * n_dims * cost_model.INT16_OPERATION
        option = _ScorerOption(f"int16/l{norm:g}", embedding, quantized.QuantizedScorer, cost)
        return [option] if n_dims <= quantized.MAX_DIMS else []
    cost = (n_dims + 1) * cost_model.MULTIPLY_ADD
    if array_ops.HAS_BLAS:
        return [
            _ScorerOption("float32", embedding, partial(DotProductScorer, dtype=np.float32), cost + 0.1),
            _ScorerOption("float64", embedding, DotProductScorer, 2 * cost + 0.3),
        ]
    # The quantization error of 16-bit lanes, and with it the number of candidates, grows with `n_dims`.
    candidates_per_neighbor = 1 + (n_dims / 40) ** 2
    four_lanes, three_lanes = QuantizedEmbedding(embedding, 4), QuantizedEmbedding(embedding, 3)
    return [
        _ScorerOption("packed4", four_lanes, DotProductScorer, cost / 4 + 0.1, candidates_per_neighbor),
        _ScorerOption("packed3", three_lanes, DotProductScorer, cost / 3 + 1.2),
        _ScorerOption("float64", embedding, DotProductScorer, cost + 0.3),
    ]


def _create_lookup_candidate(
    embedding: Embedding, workload: Workload, ivf: AlgorithmCandidate, build_ivf: Callable[[], IVFSearch]
) -> AlgorithmCandidate:
    n_samples, quantizer = len(embedding.preprocessor.points), lookup_table.ScalarQuantizer(embedding)
    n_lanes = lookup_table.choose_lane_layout(embedding.n_dims, embedding.norm).n_lanes
    lane_cost = cost_model.TABLE_WORD / n_lanes
    batch_size = min(workload.batch_size, lookup_table.compute_batch_size(quantizer))
    group_cost = lane_cost + cost_model.TABLE_ROW / batch_size
    table_cost = quantizer.bin_counts.sum() * cost_model.TABLE_TERM + sum(quantizer.code_counts) * lane_cost
    return AlgorithmCandidate(
        f"lookup_table/l{embedding.norm:g}",
        lambda: lookup_table.LookupTableSearch(quantizer, build_ivf()),
        ivf.build_cost + 4.0 * n_samples * embedding.n_dims,
        ivf.fixed_cost + table_cost + n_samples * (len(quantizer.groups) * group_cost + 3 * lane_cost),
        4 * workload.k * cost_model.estimate_pair_cost(embedding.preprocessor),
        n_cells=ivf.n_cells,
    )


def _create_tree_candidate(
    embedding: Embedding, workload: Workload, leaf_build_cost: float, seed_cost: float
) -> AlgorithmCandidate:
    n_samples = len(embedding.preprocessor.points)
    n_leaves = n_samples / kd_tree.MIN_LEAF_SIZE
    # The number of leaves that a query scans is exponential in the number of axes wide enough to be split.
    ranges = np.ptp(embedding.sample_coordinates(), axis=0)
    n_axes = int(np.count_nonzero(ranges >= ranges.max() / 8))
    leaves_per_axis = 1 + (0.75 + n_axes / 16) * (workload.k / kd_tree.MIN_LEAF_SIZE) ** (1 / n_axes)
    leaf_cost = cost_model.estimate_leaf_cost(embedding.n_dims, embedding.norm)
    return AlgorithmCandidate(
        f"kd_tree/l{embedding.norm:g}",
        partial(kd_tree.KDTree, embedding),
        leaf_build_cost + 10 * n_samples * log2(max(2, n_leaves)) + 300 * cost_model.NUMPY_CALL,
        600 + seed_cost + workload.estimate_call_cost(500),
        seed_cost + min(n_leaves, leaves_per_axis**n_axes) * leaf_cost,
    )
