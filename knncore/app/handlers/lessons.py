"""The steps of the lessons."""

from typing import TypedDict, cast

from knncore.app.lessons.figures import Example
from knncore.app.lessons.steps import LESSONS, ScrollTarget, StepState
from knncore.app.session import Session
from knncore.datasets.samples import SAMPLES
from knncore.experiment.config import Settings
from knncore.experiment.settings import DEFAULT_SETTINGS
from knncore.messages import Message, message
from knncore.serialization.state import LessonPosition


class LessonStep(TypedDict):
    position: LessonPosition
    steps: int
    state: StepState
    defaults: Settings
    """The settings in effect where neither the step nor the student has chosen one."""
    scroll_target: ScrollTarget | None
    title: Message
    notice: Message | None
    """True of `state` alone. The last step has none: it summarizes kNN's strengths and weaknesses."""
    exercise: Message | None
    """Something to try, which quotes no figure and so stays true."""


def get_lesson_step(session: Session, position: LessonPosition) -> LessonStep:
    steps = LESSONS[position["name"]]
    number = min(max(position["step"], 1), len(steps) + 1)
    step = steps[min(number, len(steps)) - 1]
    state = step.state
    closing: LessonStep = {
        "position": {"name": position["name"], "step": number},
        "steps": len(steps) + 1,
        "state": state,
        "defaults": {**DEFAULT_SETTINGS, **cast(Settings, SAMPLES[state["source"]["sample"]].settings)},
        "scroll_target": None,
        "title": message("lessons.closing_title"),
        "notice": None,
        "exercise": None,
    }
    if number > len(steps):
        return {**closing, "state": {**state, "view": "explore"}}
    experiment = session.get_experiment({"source": state["source"], "settings": state["settings"]})
    return {
        **closing,
        "scroll_target": step.scroll_target,
        "title": message(f"lessons.{step.name}_title"),
        "notice": message(f"lessons.{step.name}", **step.figures(Example(experiment, state["case"]))),
        "exercise": message(f"lessons.{step.name}_try") if step.has_exercise else None,
    }
