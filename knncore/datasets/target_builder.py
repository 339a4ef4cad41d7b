"""Construction of the target's Column and arrays, for either task."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knncore.datasets.column_builder import EncodedColumn, build_column
from knncore.datasets.column_inference import ColumnInference
from knncore.datasets.dataset import UNLABELED
from knncore.datasets.target_encoding import fit_interval_encoder, infer_task
from knncore.errors import InputError
from knncore.io.options import ColumnOverride
from knncore.messages import message
from knncore.utils.arrays import FloatArray, TargetArray


class TargetArrays(NamedTuple):
    """The fields of the same names in Dataset."""

    y: NDArray[np.int32]
    target_values: FloatArray | None


def build_target_column(inference: ColumnInference, name: str, override: ColumnOverride) -> EncodedColumn:
    """A category column for classification, or a number column for regression."""
    cuts = override.get("cuts")
    if not cuts and infer_task(inference, override) == "classification":
        return build_column(inference, name, override)
    if inference.kind != "number" or inference.count <= len(inference.stats.numbers.invalid_rows):
        raise InputError("target.not_numeric", column=name)
    column, values = build_column(replace(inference, role="feature"), name, override)
    column = replace(column, role="label")
    if not cuts:
        return EncodedColumn(column, values)
    numbers = np.asarray(values, dtype=np.float64)
    encoder = fit_interval_encoder(column.encoder, numbers, cuts)
    codes = encoder.encode_numbers(numbers)
    counts = np.bincount(codes + 1, minlength=len(encoder.categories) + 1)[1:]
    column = replace(
        column,
        kind="category",
        kind_reason=message("dataset.kind_cut"),
        encoder=encoder,
        histogram=counts.tolist(),
        bars=list(encoder.categories),
    )
    return EncodedColumn(column, codes)


def split_target_values(values: TargetArray) -> TargetArrays:
    """`values` are class codes with -1 for missing targets, or floats with NaN."""
    if values.dtype.kind != "f":
        return TargetArrays(values, None)
    return TargetArrays(np.where(np.isnan(values), UNLABELED, 0).astype(np.int32), values.astype(np.float64))
