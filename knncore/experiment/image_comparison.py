"""The distance between two images, as pictures in place of one line of arithmetic per pixel."""

from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from knncore.experiment.query import PredictionQuery
from knncore.neighbors.distance import compute_distance_shares, compute_feature_differences, get_minkowski_p


class ImageComparison(TypedDict):
    """Each image has one byte per pixel, from 0 for background to 255 for ink."""

    query: NDArray[np.uint8]
    opened: NDArray[np.uint8]
    difference: NDArray[np.uint8]
    """Each pixel's share of the distance, with 255 for the largest."""
    changed_count: int
    """The number of pixels that differ after scaling and weighting."""


def compare_images(query: PredictionQuery, training_index: int) -> ImageComparison:
    preprocessor, dataset = query.model.preprocessor, query.dataset
    point, other = preprocessor.transform(query.values), preprocessor.points[training_index, None]
    differences = compute_feature_differences(preprocessor, point, other)[0]
    shares = compute_distance_shares(differences, get_minkowski_p(preprocessor))
    return {
        "query": dataset.image_style.to_bytes(query.values[0]),
        "opened": dataset.image_style.to_bytes(dataset.X[query.training_rows[training_index]]),
        "difference": np.ceil(255 * (shares / (shares.max() or 1))).astype(np.uint8),
        "changed_count": int(np.count_nonzero(differences)),
    }
