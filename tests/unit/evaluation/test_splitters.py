"""Splitters, and the seeded permutation that shared links depend on."""

import numpy as np
import pytest

from knncore.errors import InputError
from knncore.evaluation.folds import Folds
from knncore.evaluation.splitters import PredefinedSplit, parse_split
from knncore.utils.shuffling import create_permutation

IMBALANCED_Y = np.array([0] * 60 + [1] * 37 + [2] * 3)


def create_folds(split, y, seed=0, groups=None):
    return parse_split(split, seed).split(y, groups)


def get_test_indices(split, y, seed=0):
    return [fold.test.tolist() for fold in create_folds(split, y, seed)]


def test_seeded_permutation_is_stable():
    assert create_permutation(10, 0).tolist() == [2, 4, 6, 8, 5, 1, 7, 0, 9, 3]
    assert create_permutation(10, 1).tolist() == [7, 4, 8, 1, 2, 6, 5, 0, 9, 3]
    assert create_permutation(10, 2**40 + 7).tolist() == [7, 3, 5, 9, 6, 8, 1, 2, 0, 4]


def test_seeded_split_is_stable():
    y = np.array([0, 1] * 5)
    assert get_test_indices("cv:3", y) == [[1, 2, 3, 8], [0, 4, 7], [5, 6, 9]]
    assert get_test_indices("holdout:0.2", y) == [[6, 7]]


def test_permutation_is_uniform():
    orders = np.array([create_permutation(5, seed) for seed in range(-1000, 1000)])
    counts = np.array([np.bincount(position) for position in orders.T])
    assert np.abs(counts - 400).max() < 72  # Four standard deviations.


def test_first_and_last_round_down():
    assert get_test_indices("first:0.1", IMBALANCED_Y[:29]) == [[0, 1]]
    assert get_test_indices("last:0.2", IMBALANCED_Y[:14]) == [[12, 13]]


@pytest.mark.parametrize(
    "split", ["first:0.1", "last:0.99", "holdout:0.2", "holdout:.99", "cv:7", "blocks:4", "first:30", "loo"]
)
def test_training_rows_are_the_complement_of_test_rows(split):
    folds = create_folds(split, IMBALANCED_Y, 3)
    for fold in folds:
        assert sorted([*fold.train, *fold.test]) == list(range(100))
    assert folds.min_train_size == min(len(fold.train) for fold in folds) > 0


@pytest.mark.parametrize("seed", range(5))
def test_small_class_is_distributed_across_folds(seed):
    folds = get_test_indices("cv:5", IMBALANCED_Y, seed)
    assert [len(rows) for rows in folds] == [20] * 5
    assert sorted(row for rows in folds for row in rows) == list(range(100))
    counts = np.array([np.bincount(IMBALANCED_Y[rows], minlength=3) for rows in folds])
    assert np.ptp(counts, axis=0).max() == 1
    assert folds != get_test_indices("cv:5", IMBALANCED_Y, seed + 1)


@pytest.mark.parametrize("fraction", [0.1, 0.2, 0.5, 0.75])
def test_holdout_is_stratified(fraction):
    [rows] = get_test_indices(f"holdout:{fraction}", IMBALANCED_Y)
    assert len(rows) == 100 * fraction
    assert (
        np.abs(np.bincount(IMBALANCED_Y[rows], minlength=3) - np.bincount(IMBALANCED_Y) * fraction).max() < 1
    )


def test_leave_one_out_creates_folds_lazily():
    folds = create_folds("loo", np.zeros(200_000, dtype=int), 0)
    assert len(folds) == 200_000
    assert folds[-1].test.tolist() == [199_999]
    assert [folds[index].test.tolist() for index in (1, 2)] == [[1], [2]]


@pytest.mark.parametrize(
    "split",
    [
        "",
        "cv",
        "cv:1",
        "cv:2.5",
        "first:0.0",
        "first:0",
        "first:1.5",
        "blocks:1",
        "last:-0.1",
        "holdout:nan",
        "loo:3",
        "x:0.5",
    ],
)
def test_invalid_split_syntax_is_rejected(split):
    with pytest.raises(InputError, match="is not a split"):
        parse_split(split)


@pytest.mark.parametrize(
    ("split", "rows", "seed", "expected_message"),
    [
        ("first:0.1", 6, 0, "sets none aside"),
        ("holdout:0.1", 6, 0, "sets none aside"),
        ("cv:5", 4, 0, "at most 4 folds"),
        ("loo", 1, 0, "there is 1"),
        ("cv:5", 9, 0.5, "seed must be a whole number"),
    ],
)
def test_infeasible_splits_are_rejected(split, rows, seed, expected_message):
    with pytest.raises(InputError, match=expected_message):
        create_folds(split, IMBALANCED_Y[:rows], seed)


@pytest.mark.parametrize("split", ["cv:5", "blocks:3", "loo", "holdout:0.25", "first:100", "last:0.00001"])
def test_splitter_text_round_trips(split):
    assert str(parse_split(split)) == split


def test_integer_size_is_a_row_count():
    assert get_test_indices("first:1", IMBALANCED_Y) == [[0]]
    assert get_test_indices("last:3", IMBALANCED_Y) == [[97, 98, 99]]
    assert len(get_test_indices("holdout:30", IMBALANCED_Y)[0]) == 30
    with pytest.raises(InputError) as error:
        create_folds("first:100", IMBALANCED_Y)
    assert error.value.message["code"] == "model.split_tests_everything"
    assert "first:100" in str(error.value)


def test_blocks_are_consecutive_within_each_class():
    y = np.array([0, 0, 0, 0, 1, 1, 0, 0, 1])
    assert get_test_indices("blocks:3", y) == [[0, 1, 4], [2, 3, 5], [6, 7, 8]]


def test_predefined_split_tests_the_marked_rows():
    [fold] = PredefinedSplit("test", np.array([False, True, False, True])).split(np.array([0, 0, 1, 1]))
    assert (fold.train.tolist(), fold.test.tolist()) == ([0, 2], [1, 3])


@pytest.mark.parametrize("split", ["cv:4", "blocks:4", "holdout:0.3", "loo"])
def test_no_group_is_on_both_sides_of_a_fold(split):
    groups = np.random.default_rng(0).permutation(np.arange(100) ** 2 // 700)
    folds = create_folds(split, IMBALANCED_Y, groups=groups)
    assert len(folds) >= 1
    for fold in folds:
        assert len(fold.test) and len(fold.train)
        assert set(groups[fold.train]).isdisjoint(groups[fold.test])


def test_grouped_folds_are_stratified():
    groups = np.arange(60) // 3
    y = (groups < 5).astype(int)
    assert [np.bincount(y[fold.test]).tolist() for fold in create_folds("cv:5", y, groups=groups)] == [
        [9, 3]
    ] * 5


def test_more_folds_than_groups_is_rejected():
    with pytest.raises(InputError) as error:
        create_folds("cv:5", IMBALANCED_Y, groups=np.arange(100) % 3)
    assert error.value.message["values"] == {"folds": 5, "groups": 3}
    assert "3" in str(error.value)


@pytest.mark.parametrize("split", ["cv:3", "holdout:0.4", "loo"])
def test_partition_shortcuts_match_explicit_folds(split):
    rng = np.random.default_rng(0)
    partition = create_folds(split, IMBALANCED_Y)
    explicit, targets, codes = Folds(list(partition)), rng.normal(size=100), rng.integers(0, 80, 100)
    assert partition.compute_training_means(targets) == pytest.approx(
        explicit.compute_training_means(targets)
    )
    rows = np.flatnonzero(partition.fold_ids >= 0)
    expected = [codes[row] in codes[partition[partition.fold_ids[row]].train] for row in rows]
    for folds in (partition, explicit):
        assert folds.find_in_training(codes, rows, partition.fold_ids[rows]).tolist() == expected
