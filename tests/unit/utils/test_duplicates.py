import numpy as np
import pytest

from knncore.utils import duplicates
from knncore.utils.duplicates import find_row_groups, find_unique_rows


def test_signed_zeros_and_nans_are_equal():
    X = np.array([[0.0, np.nan], [1, 2], [-0.0, -np.nan], [2, 1], [1, 2]])
    assert find_row_groups(X).tolist() == [0, 1, 0, 2, 1]


@pytest.mark.parametrize("has_collisions", [False, True])
@pytest.mark.parametrize("shape", [(0, 3), (1, 1), (4, 0), (20, 12), (500, 3)])
def test_groups_match_a_dictionary_of_rows(shape, has_collisions, monkeypatch):
    if has_collisions:
        monkeypatch.setattr(duplicates, "_hash_rows", lambda X: (X.sum(axis=1) % 2).astype(np.uint64))
    X = np.random.default_rng(0).integers(0, 4, shape).astype(float)
    group_ids = {}
    expected = [group_ids.setdefault(tuple(row), len(group_ids)) for row in X.tolist()]
    first_rows, inverse = find_unique_rows(X)
    assert inverse.tolist() == expected
    assert first_rows.tolist() == [expected.index(group) for group in range(len(group_ids))]
