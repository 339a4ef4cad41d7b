"""Converts between rows and positions in the plot, whose axes are linear in the distance."""

from functools import partial

import numpy as np

from knncore.app.plot.feature_map import FeatureMap
from knncore.app.plot.layout import PlotChoice, select_layout
from knncore.experiment.experiment import Experiment
from knncore.utils.arrays import FloatArray


class Projection:
    """A position is a feature's value, its rank if `robust` scaling ranks it, or a principal component."""

    def __init__(self, experiment: Experiment, choice: PlotChoice) -> None:
        self.layout = select_layout(experiment, choice)
        self._experiment, self.preprocessor = experiment, experiment.index.preprocessor
        self.rank_tables = {
            feature: table
            for feature in self.layout.features
            if (table := self.preprocessor.rank_tables.get(feature))
        }
        """Of the ranked features on the axes."""
        self.key = f"{self.layout.kind} {self.layout.features} {list(self.rank_tables)}"
        """Equal for replies whose positions have the same meaning."""

    @property
    def feature_map(self) -> FeatureMap:
        experiment = self._experiment
        fit = partial(FeatureMap, self.preprocessor, experiment.dataset.X_labeled)
        return experiment.cache.feature_maps.get_or_compute(experiment.params.get_index_key(), fit)

    def project(self, X: FloatArray) -> FloatArray:
        """The positions of raw rows, with one column for each feature or component on an axis."""
        if self.layout.kind == "map":
            return self.feature_map.project(X)
        features = self.layout.features
        medians = self._experiment.dataset.feature_stats.typical[features]
        positions = np.where(np.isnan(X[:, features]), medians, X[:, features])
        for feature, table in self.rank_tables.items():
            axis = features.index(feature)
            positions[:, axis] = table.transform(positions[:, axis])
        return positions

    def project_training(self) -> FloatArray:
        is_map = self.layout.kind == "map"
        return self.feature_map.positions if is_map else self.project(self._experiment.dataset.X_labeled)

    def create_rows(self, positions: FloatArray, case: FloatArray) -> FloatArray:
        """Raw rows at `positions`. The features that are not on an axis have the values of `case`."""
        rows = np.repeat(case, len(positions), axis=0)
        rows[:, self.layout.features] = positions
        for feature, table in self.rank_tables.items():
            rows[:, feature] = np.interp(rows[:, feature], table.ranks, table.values)
        return rows
