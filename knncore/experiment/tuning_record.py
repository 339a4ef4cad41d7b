"""Tuning's selections as text, stored with the settings, so that reopening a project repeats no search."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import astuple, replace

import numpy as np

from knncore.neighbors.params import ModelParams
from knncore.tuning.nested_cv import Tuner

_RECORDED_PARAMS = ("k", "metric", "weights", "scale", "threshold", "feature_weights")


def format_record(tuner: Tuner, final: ModelParams, fold_params: Sequence[ModelParams]) -> str:
    selections = [[getattr(params, name) for name in _RECORDED_PARAMS] for params in (final, *fold_params)]
    return json.dumps([_compute_checksum(tuner, selections), selections], separators=(",", ":"))


def parse_record(tuner: Tuner, record: str) -> tuple[ModelParams, list[ModelParams]] | None:
    """The final and the folds' parameters, or None unless the record was made for this data and split."""
    try:
        checksum, selections = json.loads(record)
        if (
            checksum != _compute_checksum(tuner, selections)
            or len(selections) != len(tuner.schedule.folds) + 1
        ):
            return None
        final, *fold_params = (
            replace(
                tuner.default,
                **dict(zip(_RECORDED_PARAMS, values, strict=False)),
                feature_weights=tuple(weights),
            )
            for *values, weights in selections
        )
    except ValueError, TypeError, RecursionError:
        return None
    return final, fold_params


def _compute_checksum(tuner: Tuner, selections: object) -> int:
    """Of the selections and of all that the searches depended on."""
    validator, objective = tuner.validator, tuner.objective
    settings = [selections, astuple(replace(tuner.default, p=2.0)), objective.goal, objective.task.positive]
    checksum = zlib.crc32(json.dumps(settings).encode())
    groups = [] if validator.groups is None else [validator.groups]
    for array in (validator.X, validator.y, *groups, *(fold.test for fold in tuner.schedule.folds)):
        # One dtype and one NaN, so that every platform gets the same bytes.
        values = np.ascontiguousarray(array, dtype="<f8")
        checksum = zlib.crc32(np.where(np.isnan(values), np.inf, values).tobytes(), checksum)
    return checksum
