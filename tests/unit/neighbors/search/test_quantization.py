"""The invariants of the packed integer representations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

from knncore.neighbors.search import lookup_table
from knncore.neighbors.search.embedding import CenteredEmbedding
from knncore.neighbors.search.quantized_embedding import QuantizedEmbedding
from tests.helpers.search import create_preprocessor


def test_gridded_data_has_no_quantization_error():
    X = np.random.default_rng(0).integers(0, 16, (500, 16)) * 0.1
    embedding = QuantizedEmbedding(CenteredEmbedding(create_preprocessor(X), 2.0), n_lanes=4)
    ratios = pdist(embedding.embed(X).coordinates) / pdist(X)
    assert_allclose(ratios, ratios[0])


@pytest.mark.parametrize("norm", [1, np.inf])
def test_lookup_table_sums_fit_their_lanes(norm):
    for n_dims in range(1, lookup_table.MAX_DIMS + 1):
        n_lanes, lane_bits, radius_units, max_term = lookup_table.choose_lane_layout(n_dims, norm)
        assert n_lanes * lane_bits <= 64
        assert 1 <= max_term <= radius_units <= 2 ** (lane_bits - 1)
        assert 2 ** (lane_bits - 1) - radius_units + n_dims * max_term < 2**lane_bits
