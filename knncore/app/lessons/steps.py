"""Each lesson as a list of steps: what the page shows, and the figures that the step's text quotes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

from knncore.app.lessons import figures, image_figures
from knncore.app.lessons.figures import Example, Figures
from knncore.datasets.edits import Case
from knncore.experiment.config import Settings, Source
from knncore.serialization.state import View


class StepState(TypedDict):
    """The part of the state that a step sets."""

    source: Source
    settings: Settings
    case: Case
    view: View
    step: NotRequired[int]
    long_curve: NotRequired[bool]


ScrollTarget = Literal["table", "working", "shares", "curve", "scaling", "ranking"]
"""A part of a view that is scrolled into view."""


@dataclass(frozen=True)
class Step:
    name: str
    """The catalogue has `<name>` and `<name>_title`, and `<name>_try` if `has_exercise`."""
    state: StepState
    figures: Callable[[Example], Figures]
    has_exercise: bool = False
    scroll_target: ScrollTarget | None = None


# The explanation's steps.
SCALE, MEASURE, NEAREST, DECIDE = 1, 2, 4, 6


def _create_movies_state(k: int, view: View = "explore") -> StepState:
    return {"source": {"sample": "movies"}, "settings": {"k": k}, "case": {}, "view": view}


def _create_dating_state(scaled: bool, view: View = "explore") -> StepState:
    # A keen gamer whose miles are typical of another class, so that scaling changes the answer.
    return {
        "source": {"sample": "dating"},
        "settings": {"scale": "minmax" if scaled else "none", "split": "cv:5"},
        "case": {"1": "20000", "2": "12"},
        "view": view,
    }


def _create_two_feature_state(sample: str, ignored: str, k: int, view: View = "explore") -> StepState:
    """With just two features, the plot hides nothing."""
    source: Source = {"sample": sample, "columns": {number: {"role": "ignore"} for number in ignored}}
    return {"source": source, "settings": {"k": k, "split": "cv:5"}, "case": {}, "view": view}


def _create_churn_state(view: View, threshold: float | None = None) -> StepState:
    settings: Settings = {} if threshold is None else {"threshold": threshold}
    return {"source": {"sample": "churn"}, "settings": settings, "case": {}, "view": view}


def _create_rents_state(k: int, view: View = "explore", uses_distance: bool = False) -> StepState:
    """With the floor area alone, the plot shows the fitted line."""
    source: Source = {"sample": "rents", "columns": {} if uses_distance else {"2": {"role": "ignore"}}}
    return {"source": source, "settings": {"k": k}, "case": {}, "view": view}


def _create_digits_state(view: View, shift: int = 0) -> StepState:
    case = {"shift": str(shift)} if shift else {}
    return {"source": {"sample": "digits"}, "settings": {}, "case": case, "view": view}


def _show_explanation(state: StepState, step: int) -> StepState:
    return {**state, "view": "explain", "step": step}


LESSONS: dict[str, list[Step]] = {
    "deciding": [
        Step("known", _create_movies_state(3), figures.get_case),
        Step(
            "measure",
            _show_explanation(_create_movies_state(3), MEASURE),
            figures.measure_nearest,
            scroll_target="working",
        ),
        Step(
            "keep",
            _show_explanation(_create_movies_state(3), NEAREST),
            figures.measure_boundary,
            scroll_target="working",
        ),
        Step("vote", _create_movies_state(3), figures.count_votes, has_exercise=True),
        Step("wider", _create_movies_state(5), figures.count_votes, has_exercise=True),
        Step(
            "tie",
            _show_explanation(_create_movies_state(6), DECIDE),
            figures.count_votes,
            scroll_target="working",
        ),
    ],
    "scaling": [
        Step("units", _create_dating_state(False, "data"), figures.get_ranges, scroll_target="table"),
        Step("flat", _create_dating_state(False), figures.get_case_and_votes, has_exercise=True),
        Step(
            "swamped",
            _show_explanation(_create_dating_state(False), MEASURE),
            figures.get_ranges,
            scroll_target="shares",
        ),
        Step(
            "rescale",
            _show_explanation(_create_dating_state(True), SCALE),
            figures.scale_case,
            scroll_target="working",
        ),
        Step("fair", _create_dating_state(True), figures.compare_votes_by_scale),
        Step(
            "proof",
            _create_dating_state(True, "test"),
            figures.compare_errors_by_scale,
            scroll_target="scaling",
        ),
    ],
    # The irises' sepals overlap enough to show overfitting; the dates are many enough to show underfitting.
    "choosing": [
        Step("islands", _create_two_feature_state("iris", "34", 1), figures.get_size),
        Step(
            "overfit",
            _create_two_feature_state("iris", "34", 1, "test"),
            figures.compute_training_and_test_errors,
            scroll_target="curve",
        ),
        Step(
            "smooth",
            _create_two_feature_state("iris", "34", 15),
            figures.create_k_comparison(1),
            has_exercise=True,
        ),
        Step("underfit", _create_two_feature_state("dating", "3", 300), figures.create_k_comparison(15)),
        Step(
            "valley",
            {**_create_two_feature_state("dating", "3", 15, "test"), "long_curve": True},
            figures.compute_training_and_test_errors,
            has_exercise=True,
            scroll_target="curve",
        ),
    ],
    "ranking": [
        Step("rare", _create_churn_state("explore"), figures.count_detections),
        Step("outvoted", _create_churn_state("test"), figures.count_detections),
        Step("score", _create_churn_state("explore"), figures.score_case, has_exercise=True),
        Step("ranked", _create_churn_state("test"), figures.measure_ranking, scroll_target="ranking"),
        Step("threshold", _create_churn_state("explore", 0.2), figures.count_detections, has_exercise=True),
    ],
    "averaging": [
        Step("amounts", _create_rents_state(5), figures.average_neighbors),
        Step(
            "average",
            _show_explanation(_create_rents_state(5), DECIDE),
            figures.average_neighbors,
            scroll_target="working",
        ),
        Step("typical", _create_rents_state(5, "test"), figures.compute_typical_error),
        Step("jagged", _create_rents_state(1), figures.create_rmse_comparison(5), has_exercise=True),
        Step("surface", _create_rents_state(5, uses_distance=True), figures.compare_rmse_by_features),
    ],
    "handwriting": [
        Step("pixels", _create_digits_state("data"), image_figures.describe_pixels, scroll_target="table"),
        Step(
            "lookalikes",
            _create_digits_state("explore"),
            image_figures.compare_with_nearest,
            has_exercise=True,
        ),
        Step(
            "subtract",
            _show_explanation(_create_digits_state("explain"), MEASURE),
            image_figures.compare_with_nearest,
            scroll_target="working",
        ),
        Step(
            "shift",
            _create_digits_state("explore", 2),
            image_figures.compare_with_unshifted,
            has_exercise=True,
        ),
        Step(
            "centring",
            _create_digits_state("explore"),
            image_figures.compute_shifted_errors,
            has_exercise=True,
        ),
    ],
}
