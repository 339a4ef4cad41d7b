"""The histograms of features, split by class."""

from collections.abc import Collection

import numpy as np

from knncore.datasets.column import Column
from knncore.datasets.dataset import Dataset
from knncore.datasets.number_stats import MAX_BINS, find_bins
from knncore.utils.arrays import FloatArray, IntArray

MAX_SPLIT_CLASSES = 8


def compute_class_histograms(dataset: Dataset, numbers: Collection[int]) -> dict[int, IntArray]:
    """By column number, counts of shape (n_classes, len(column.histogram)) for the features in `numbers`.

    Empty unless there are 2 to MAX_SPLIT_CLASSES classes. `dataset` must have no edits.
    """
    n_classes, histograms = len(dataset.classes), {}
    for feature, column in enumerate(dataset.features):
        if column.number in numbers and column.histogram and 2 <= n_classes <= MAX_SPLIT_CLASSES:
            bins = _find_column_bins(column, dataset.X[dataset.labeled_rows, feature])
            counts = np.bincount(
                dataset.y_labeled * (MAX_BINS + 1) + bins, minlength=n_classes * (MAX_BINS + 1)
            )
            histograms[column.number] = counts.reshape(n_classes, -1)[:, : len(column.histogram)]
    return histograms


def _find_column_bins(column: Column, values: FloatArray) -> IntArray:
    """Each value's index in `column.histogram`, or MAX_BINS if it has none."""
    if column.kind == "number":
        return find_bins(values, column.low, column.high, len(column.histogram))
    bins_by_code = np.full(len(column.values) + 1, MAX_BINS, dtype=np.intp)
    bins_by_code[list(map(column.values.index, column.bars))] = np.arange(len(column.bars))
    return bins_by_code[np.where(np.isnan(values), -1, values).astype(np.intp)]
