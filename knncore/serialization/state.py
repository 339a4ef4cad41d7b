"""The one plain-data object that describes all that the page shows."""

from typing import Literal, NotRequired, TypedDict

from knncore.datasets.edits import Case
from knncore.experiment.config import ExperimentConfig
from knncore.experiment.query import Focus
from knncore.messages import Language

View = Literal["explore", "explain", "test", "data", "predict", "tune"]

Control = Literal["data", "k", "case", "settings", "edit", "explain", "test", "table", "predict", "tune"]
"""What a teacher can hide: the choice of data, a control, the plot's editing tools, or a view."""


class LessonPosition(TypedDict):
    name: Literal["deciding", "scaling", "choosing", "ranking", "averaging", "handwriting"]
    step: int
    """From 1."""


class State(ExperimentConfig):
    case: Case
    view: View
    language: Language
    axes: NotRequired[list[int]]
    map: NotRequired[bool]
    """Whether Explore shows the map of all features in place of `axes`."""
    focus: NotRequired[Focus]
    step: NotRequired[int]
    """The explanation's step, from 1 (scale) to 6 (decide)."""
    long_curve: NotRequired[bool]
    lesson: NotRequired[LessonPosition]
    hidden: NotRequired[list[Control]]
