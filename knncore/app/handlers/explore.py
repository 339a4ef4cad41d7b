"""The Explore view: the training rows on two axes, and the predictions behind them."""

from typing import TypedDict

import numpy as np

from knncore.app.plot.layout import PlotChoice
from knncore.app.plot.plot_space import PlotSpace, describe_plot_space
from knncore.app.plot.projection import Projection
from knncore.app.plot.regions import PlotWindow, Regions, compute_regions
from knncore.app.plot.scatter import Scatter, create_scatter
from knncore.app.session import Session
from knncore.datasets.edits import Case
from knncore.experiment.config import ExperimentConfig, Source
from knncore.experiment.query import create_case_query


class PlottedRow(TypedDict):
    row: int
    name: str
    cells: Case
    """Each feature as it was typed or edited. Empty for an image, which is shown as a thumbnail."""


def get_scatter(session: Session, config: ExperimentConfig, choice: PlotChoice) -> Scatter:
    """The result doesn't depend on k, the vote weights or the threshold."""
    experiment = session.get_experiment(config)
    return create_scatter(experiment, Projection(experiment, choice))


def get_plotted_row(session: Session, source: Source, row: int) -> PlottedRow:
    dataset, rows = session.get_dataset(source), np.array([row - 1])
    columns = [] if dataset.image_shape else dataset.features
    return {
        "row": row,
        "name": dataset.get_row_names(rows)[0],
        "cells": {str(c.number): dataset.get_cell_texts(c.number, rows)[0].strip() for c in columns},
    }


def get_plot_space(session: Session, config: ExperimentConfig, choice: PlotChoice, case: Case) -> PlotSpace:
    experiment = session.get_experiment(config)
    return describe_plot_space(experiment.dataset, Projection(experiment, choice), case)


def get_decision_regions(
    session: Session, config: ExperimentConfig, choice: PlotChoice, case: Case, window: PlotWindow
) -> Regions | None:
    """None for the map, where a position stands for many different rows."""
    experiment = session.get_experiment(config)
    projection = Projection(experiment, choice)
    if not projection.layout.features:
        return None
    return compute_regions(experiment, projection, create_case_query(experiment, case), window)
