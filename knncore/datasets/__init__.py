"""Conversion of a Table to a Dataset: the kind and role of each column, and the encoded arrays."""

from knncore.datasets.alignment import align_columns, encode_case
from knncore.datasets.build import build_dataset
from knncore.datasets.column import Column
from knncore.datasets.column_matching import find_column
from knncore.datasets.column_stats import TableStats
from knncore.datasets.dataset import AlignedDataset, Dataset

__all__ = [
    "AlignedDataset",
    "Column",
    "Dataset",
    "TableStats",
    "align_columns",
    "build_dataset",
    "encode_case",
    "find_column",
]
