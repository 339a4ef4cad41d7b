"""The query for a row that the user selected: a tested row, or a row of the batch."""

import numpy as np

from knncore.errors import InputError
from knncore.experiment.batch import predict_batch
from knncore.experiment.evaluation import evaluate_experiment
from knncore.experiment.experiment import Experiment
from knncore.experiment.query import Focus, PredictionQuery, create_query, fit_rows, get_row_names
from knncore.neighbors.model import Model


class FocusedRow(Focus):
    name: str
    file: str | None
    """The second file's name, if the row is in it."""
    truth: str | None
    """A tested row's label or target value."""


def create_focus_query(experiment: Experiment, focus: Focus) -> tuple[FocusedRow, PredictionQuery]:
    """A tested row is paired with the model of the fold that tested it."""
    dataset, row, is_tested = experiment.dataset, focus["row"], focus["kind"] == "tested"
    result = evaluate_experiment(experiment) if is_tested else None
    rows = experiment.evaluation_data.source_rows[result.rows] if result else predict_batch(experiment).rows
    if row - 1 not in rows:
        raise InputError("explain.not_tested" if is_tested else "explain.not_predicted", row=row)
    second = experiment.second if experiment.uses_test_file or not is_tested else None
    values = (experiment.aligned if second else dataset).X[row - 1, None]
    focused: FocusedRow = {
        **focus,
        "name": get_row_names(experiment, np.array([row - 1]), in_second_file=bool(second))[0],
        "file": second["file"].name if second else None,
        "truth": None,
    }
    if result is None:
        return focused, create_query(experiment, values)
    position = int(np.flatnonzero(rows == row - 1)[0])
    truth = result.y_true[position]
    focused["truth"] = result.classes[truth] if len(result.classes) else f"{truth:.12g}"
    fold, params = result.get_fold(position)
    index, stats = fit_rows(dataset, fold.train, params)
    model = Model(index, experiment.task.create_aggregator(dataset.y_labeled[fold.train]), params)
    return focused, PredictionQuery(dataset, model, dataset.labeled_rows[fold.train], stats, values)
