"""What the experiments on one dataset share."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from knncore.datasets import Dataset
from knncore.evaluation.related_rows import Relation, detect_relation
from knncore.neighbors.params import DEFAULT_PARAMS
from knncore.neighbors.scale_selection import ScaleSelection, select_scale
from knncore.progress import track_range
from knncore.utils.lru_cache import LRUCache


class DatasetCache:
    """A value is stored only when it is complete, so cancelling is safe."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.split_plans = LRUCache(2)
        self.indexes = LRUCache(2)
        self.example_indexes = LRUCache(1)
        self.alignments = LRUCache(1)
        self.splits = LRUCache(1)
        self.evaluations = LRUCache(4)
        self.shuffled_splits = LRUCache(1)
        self.batches = LRUCache(1)
        self.plot_axes = LRUCache(1)
        self.feature_maps = LRUCache(1)
        self.region_grids = LRUCache(2)
        self.tuning_results = LRUCache(4)
        self.tuning_searches = LRUCache(64)

    @cached_property
    def scale_selection(self) -> ScaleSelection:
        dataset = self._dataset
        return select_scale(
            dataset.X_labeled, ~dataset.feature_stats.is_number, dataset.image_shape is not None
        )

    @cached_property
    def relation(self) -> Relation:
        """Detected with the default distance, so that no model setting changes the folds."""
        dataset = self._dataset
        categorical = tuple(np.flatnonzero(~dataset.feature_stats.is_number).tolist())
        params = replace(DEFAULT_PARAMS, scale=self.scale_selection.scale, categorical=categorical)
        with track_range(0, 0):
            strata = dataset.y[dataset.labeled_rows].astype(np.intp)
            return detect_relation(dataset.X_labeled, strata, params, dataset.groups)
