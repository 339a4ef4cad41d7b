"""The figures that the lesson on handwriting quotes."""

from dataclasses import replace

import numpy as np

from knncore.app.lessons.figures import Example, Figures, count_votes, get_size
from knncore.datasets.images.case import shift_images
from knncore.utils.formatting import to_percent


def describe_pixels(example: Example) -> Figures:
    style, values = example.experiment.dataset.image_style, [int(value) for value in example.values]
    height, width = style.shape
    return get_size(example) | {
        "height": height,
        "width": width,
        "count": len(values),
        "blank": int(style.background),
        "ink": int(style.foreground),
        "top": values[:width],
    }


def compare_with_nearest(example: Example) -> Figures:
    neighbor = example.prediction["neighbors"][0]
    differences = example.experiment.dataset.X[neighbor["row"] - 1] - example.values
    return count_votes(example) | {
        "row": neighbor["row"],
        "distance": round(neighbor["distance"], 1),
        "changed": int(np.count_nonzero(differences)),
        "count": len(differences),
        "sum": int((differences**2).sum()),
    }


def compare_with_unshifted(example: Example) -> Figures:
    unshifted = replace(example, case={key: text for key, text in example.case.items() if key != "shift"})
    return count_votes(example) | {
        "shift": int(example.case["shift"]),
        "before": count_votes(unshifted)["label"],
        "moved": round(float(np.sqrt((np.subtract(example.values, unshifted.values) ** 2).sum())), 1),
        "distance": round(example.prediction["neighbors"][0]["distance"], 1),
    }


def compute_shifted_errors(example: Example) -> Figures:
    """The error when each fold's test images, and not its training images, are shifted."""
    experiment, errors = example.experiment, {1: 0, 2: 0}
    dataset, validator = experiment.dataset, experiment.evaluation_data.validator
    for fold_id, fold in enumerate(validator.folds):
        model = validator.get_model(experiment.params, fold_id)
        for shift in errors:
            X = shift_images(dataset.X_labeled[fold.test], shift, dataset.image_style)
            errors[shift] += int(np.count_nonzero(model.predict(X).values != dataset.y_labeled[fold.test]))
    one, two = (to_percent(count / len(dataset.y_labeled)) for count in errors.values())
    return get_size(example) | {"error": example.error_percent, "one": one, "two": two}
