"""Thumbnails and the drawing pad. An image is one byte per pixel, from 0 for background to 255 for ink."""

from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from knncore.app.session import Session
from knncore.datasets.edits import Case, Edit
from knncore.datasets.images.encoding import format_pixels, parse_integer
from knncore.errors import InputError
from knncore.experiment.config import ExperimentConfig
from knncore.experiment.evaluation import evaluate_experiment
from knncore.experiment.experiment import Experiment
from knncore.experiment.query import encode_typed_case
from knncore.messages import Message, message
from knncore.serialization.state import State


class CaseImage(TypedDict):
    pixels: NDArray[np.uint8]
    origin: Message | None
    """The row of the second file that the image was taken from, if any."""


def get_thumbnails(
    session: Session, config: ExperimentConfig, rows: list[int], in_second_file: bool
) -> NDArray[np.uint8]:
    """The images of `rows`, concatenated. A row that doesn't exist is blank."""
    experiment = session.get_experiment(config)
    X = (experiment.aligned if in_second_file else experiment.dataset).X
    indices = np.array(rows, dtype=np.intp) - 1
    exists = (indices >= 0) & (indices < len(X))
    images = np.zeros((len(rows), X.shape[1]), dtype=np.uint8)
    images[exists] = experiment.dataset.image_style.to_bytes(X[indices[exists]])
    return images


def find_confusion_examples(session: Session, config: ExperimentConfig) -> dict[str, int]:
    """The first tested row in each cell of the confusion matrix, keyed by "true index,predicted index"."""
    experiment = session.get_experiment(config)
    result = evaluate_experiment(experiment)
    rows = experiment.evaluation_data.source_rows[result.rows] + 1
    tested = zip(rows.tolist(), result.y_true.tolist(), result.predictions.values.tolist(), strict=True)
    return {f"{truth},{predicted}": row for row, truth, predicted in sorted(tested, reverse=True)}


def get_case_image(session: Session, config: ExperimentConfig, case: Case) -> CaseImage:
    experiment = session.get_experiment(config)
    experiment.dataset.check_trainable()
    pixels = experiment.dataset.image_style.to_bytes(encode_typed_case(experiment.dataset, case))
    return {"pixels": pixels, "origin": _describe_origin(experiment, case)}


def _describe_origin(experiment: Experiment, case: Case) -> Message | None:
    if not (experiment.second and (number := parse_integer(case, "second-row"))):
        return None
    return message("images.from_second_file", row=number, name=experiment.second["file"].name)


def select_test_image(session: Session, config: ExperimentConfig, position: float) -> Case:
    """The case for one of the rows that the split tests. `position`, from 0 to below 1, selects it."""
    experiment = session.get_experiment(config)
    data = experiment.evaluation_data
    folds = data.validator.folds
    fold_index, fraction = divmod(position * len(folds), 1)
    tested = folds[int(fold_index)].test
    row = int(data.source_rows[tested[int(fraction * len(tested))]])
    if experiment.uses_test_file:
        return {"pixels": format_pixels(experiment.aligned.X[row]), "second-row": str(row + 1)}
    return {"row": str(row + 1)}


def add_case_image(session: Session, state: State, label: str) -> State:
    """Add the case to the training rows. `label` may name a new class."""
    dataset = session.get_dataset(state["source"])
    values = encode_typed_case(dataset, state["case"])[0]
    if np.isnan(values).all():
        raise InputError("images.empty")
    if dataset.target and np.isnan(dataset.target.encoder.encode_text(label)):
        raise InputError("images.label_is_missing", label=label)
    case = {"pixels": format_pixels(values)}
    edit: Edit = {"action": "add", "values": case, "label": label.strip()}
    source = state["source"].copy()
    source["edits"] = [*source.get("edits", []), edit]
    session.get_dataset(source)  # Raises InputError before the page stores an invalid edit.
    return {**state, "source": source, "case": case}
