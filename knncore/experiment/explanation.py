"""The arithmetic of one query's distances, taken from the model's own preprocessor and metric."""

import math
from typing import TypedDict

import numpy as np

from knncore.experiment.query import PredictionQuery
from knncore.io.options import Kind
from knncore.neighbors.distance import (
    compute_distance_shares,
    compute_distances,
    compute_feature_differences,
    get_minkowski_p,
)
from knncore.progress import track_blocks
from knncore.utils.arrays import BLOCK_ELEMENTS, FloatArray


class ScaledValue(TypedDict):
    """One cell after preprocessing."""

    missing: bool
    number: float | None
    """The median where the value is missing, and None for a category."""
    category: str | None
    """The text of a category, an ordinal value or a date. None if it is missing or unseen."""
    rank: float | None
    """What replaces `number` in a feature that robust scaling ranks."""
    scaled: float
    """Scaled and weighted."""
    coordinate: float
    """What the difference is taken of: `scaled`, or under cosine its component of the unit vector."""


class ScaledColumn(TypedDict):
    name: str
    kind: Kind
    cell: ScaledValue
    offset: float
    """The minimum or the mean."""
    spread: float
    """The range or the standard deviation."""
    maximum: float
    """Under min-max scaling."""
    weight: float
    is_used: bool
    """False for a feature that adds nothing to any distance."""
    share: float
    """Its share of the distance, averaged over the training rows."""


class DistanceTerm(TypedDict):
    cell: ScaledValue
    """Of the training row."""
    difference: float | None
    raised: float | None
    """The difference to the power p. Under Chebyshev distance, the difference itself."""
    share: float


class DistanceBreakdown(TypedDict):
    """None stands for a number that overflows or underflows."""

    terms: list[DistanceTerm]
    total: float | None
    distance: float
    has_zero_vector: bool
    """Under cosine distance, one of the two rows is all zeros."""


def describe_columns(query: PredictionQuery) -> list[ScaledColumn]:
    preprocessor, features = query.model.preprocessor, query.dataset.features
    point, shares = preprocessor.transform(query.values), np.zeros(len(features))
    for block in track_blocks(len(preprocessor.points), BLOCK_ELEMENTS // len(features)):
        differences = compute_feature_differences(preprocessor, point, preprocessor.points[block])
        shares += compute_distance_shares(differences, get_minkowski_p(preprocessor)).sum(axis=0)
    # A row at distance 0 has no shares, so the average is over the others.
    shares /= shares.sum() or 1.0
    return [
        {
            "name": features[feature].name,
            "kind": features[feature].kind,
            "cell": cell,
            "offset": float(preprocessor.offset[feature]),
            "spread": float(preprocessor.spread[feature]),
            "maximum": float(preprocessor.offset[feature] + preprocessor.spread[feature]),
            "weight": float(preprocessor.weights[feature]),
            "is_used": bool(preprocessor.factors[feature]),
            "share": float(shares[feature]),
        }
        for feature, cell in enumerate(_scale_values(query, query.values))
    ]


def break_down_distance(query: PredictionQuery, training_index: int) -> DistanceBreakdown:
    """The terms of the distance to one of the model's training rows."""
    preprocessor = query.model.preprocessor
    point, other = preprocessor.transform(query.values), preprocessor.points[training_index, None]
    differences, p = compute_feature_differences(preprocessor, point, other)[0], get_minkowski_p(preprocessor)
    with np.errstate(over="ignore", under="ignore"):
        raised = differences if p == np.inf else differences**p
        total = float(raised.sum())
    cells = _scale_values(query, query.dataset.X[query.training_rows[training_index], None])
    shares = compute_distance_shares(differences, p)
    return {
        "terms": [
            {
                "cell": cell,
                "difference": _keep_finite(difference),
                "raised": _keep_finite(term),
                "share": share,
            }
            for cell, difference, term, share in zip(
                cells, differences.tolist(), raised.tolist(), shares.tolist(), strict=True
            )
        ],
        "total": _keep_finite(total) if total or not differences.any() else None,
        "distance": float(compute_distances(preprocessor, point, other)[0]),
        "has_zero_vector": preprocessor.metric == "cosine" and not (point.any() and other.any()),
    }


def _scale_values(query: PredictionQuery, values: FloatArray) -> list[ScaledValue]:
    """`values` has shape (1, n_features)."""
    preprocessor = query.model.preprocessor
    scaled, ranks = preprocessor.scale_values(values)[0], preprocessor.rank_values(values)[0]
    coordinates = preprocessor.transform(values)[0] if preprocessor.metric == "cosine" else scaled
    cells: list[ScaledValue] = []
    for feature, (column, value) in enumerate(zip(query.dataset.features, values[0].tolist(), strict=True)):
        missing, is_number = math.isnan(value), column.is_numeric
        cells.append(
            {
                "missing": missing,
                "number": (float(preprocessor.fill[feature]) if missing else value) if is_number else None,
                "category": (column.format_value(value) or None) if column.has_named_values else None,
                "rank": float(ranks[feature]) if feature in preprocessor.rank_tables else None,
                "scaled": float(scaled[feature]),
                "coordinate": float(coordinates[feature]),
            }
        )
    return cells


def _keep_finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
