"""Export of each tested row's out-of-fold prediction."""

from collections.abc import Iterator

import numpy as np

from knncore.evaluation.cross_validation import CrossValidator, NeighborBlock, search_rows
from knncore.evaluation.results import EvaluationResult
from knncore.experiment.evaluation import evaluate_experiment
from knncore.experiment.experiment import Experiment
from knncore.experiment.export import (
    FileType,
    create_flag_column,
    create_prediction_columns,
    create_share_columns,
    locate_rows,
    write_results,
)
from knncore.experiment.vote_shares import ShareBlock
from knncore.messages import Message, message
from knncore.neighbors.aggregation import Aggregator
from knncore.neighbors.model import Model, fit_index
from knncore.neighbors.params import ModelParams
from knncore.neighbors.voting import ClassVoter
from knncore.progress import track_items, track_range


def export_out_of_fold(experiment: Experiment, file_type: FileType) -> tuple[bytes, list[Message]]:
    """The tested table with each prediction and its 1-based fold appended. Untested rows get empty cells."""
    with track_range(0, 0.4):
        result, data = evaluate_experiment(experiment), experiment.evaluation_data
    dataset, predictions = experiment.dataset, result.predictions
    table = experiment.aligned.table if experiment.uses_test_file else dataset.table
    is_blank = dataset.feature_stats.compute_flags(data.validator.X)["blank"][result.rows]
    with track_range(0.4, 0.6):
        shares = _iter_shares(data.validator, result)
        columns = {
            **create_prediction_columns(predictions, data.classes),
            **create_flag_column({"tie": predictions.tie, "blank": is_blank}),
            "fold": (result.fold_ids + 1).astype(object),
            **create_share_columns(shares, dataset.classes, predictions, result.task.positive),
        }
    with track_range(0.6, 1):
        content, notes = write_results(
            table, columns, locate_rows(table, data.source_rows[result.rows]), file_type
        )
    if dataset.unedited and not experiment.uses_test_file:
        notes.append(message("batch.edits_not_exported"))
    return content, notes


def _iter_shares(validator: CrossValidator, result: EvaluationResult) -> Iterator[ShareBlock]:
    for block, params in _iter_neighbors(validator, result):
        assert isinstance(block.aggregator, ClassVoter)
        votes = block.aggregator.vote(block.neighbors, params.k, params.weights, block.left_out)
        yield np.searchsorted(result.rows, block.rows), votes.shares


def _iter_neighbors(
    validator: CrossValidator, result: EvaluationResult
) -> Iterator[tuple[NeighborBlock, ModelParams]]:
    """The neighbors that gave `result`. A nested estimate has its own folds, each with its own parameters."""
    if result.folds is validator.folds and len(set(result.fold_params)) == 1:
        params = result.fold_params[0]
        yield from ((block, params) for block in validator.search(params))
        return
    for fold_id in track_items(range(len(result.folds))):
        train, params = result.folds[fold_id].train, result.fold_params[fold_id]
        aggregator = validator.task.create_aggregator(validator.y[train])
        model: Model[Aggregator] = Model(fit_index(validator.X[train], params), aggregator, params)
        for block in search_rows(model, validator.X, result.rows[result.fold_ids == fold_id], fold_id):
            yield block, params
