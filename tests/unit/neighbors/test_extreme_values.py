"""Values at the limits of float64 get the right distance or an error."""

import pytest

from knncore import KNNClassifier


@pytest.mark.parametrize("scale", ["minmax", "zscore"])
def test_subnormal_range_is_rejected(scale):
    with pytest.raises(ValueError, match="column 1 are too close together"):
        KNNClassifier(1, scale=scale).fit([[0], [2e-323], [4e-323]], list("abc"))


def test_cosine_distance_survives_overflow_in_scaling():
    def compute_distances(unit):
        model = KNNClassifier(2, scale="none", metric="cosine", feature_weights=[1000, 500])
        return model.fit([[10 * unit, unit], [unit, unit]], list("ab")).kneighbors([[10 * unit, 2 * unit]])[0]

    assert compute_distances(1e298) == pytest.approx(compute_distances(1.0))
