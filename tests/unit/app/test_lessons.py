"""The claims in the lessons' messages hold for the values computed for them."""

import math
import re

import pytest

from knncore.app.handlers.headline import get_prediction
from knncore.app.handlers.lessons import get_lesson_step
from knncore.app.lessons.steps import LESSONS
from knncore.app.session import Session
from knncore.messages import PLACEHOLDER, catalogue, render


@pytest.fixture(scope="module")
def steps():
    session = Session()
    return {
        step.name: get_lesson_step(session, {"name": name, "step": number})
        for name, lesson_steps in LESSONS.items()
        for number, step in enumerate(lesson_steps, 1)
    }


@pytest.fixture(scope="module")
def values(steps):
    return {name: step["notice"]["values"] for name, step in steps.items()}


@pytest.mark.parametrize("language", ["en", "zh-Hans", "zh-Hant"])
def test_every_step_renders(steps, language):
    for step in steps.values():
        for message in filter(None, (step["title"], step["notice"], step["exercise"])):
            assert "{" not in render(message, language)


def test_lesson_messages_contain_no_literal_numbers():
    literal_numbers = {
        code: digits
        for code, texts in catalogue().items()
        if code.startswith("lessons.")
        and (digits := set(re.findall("[0-9]+", PLACEHOLDER.sub("", " ".join(texts.values())))))
    }
    assert literal_numbers == {"lessons.rescale": {"0", "1"}}  # The definition of min-max scaling.


def test_deciding_lesson_matches_the_textbook(values):
    measure = values["measure"]
    assert (measure["name"], measure["distance"]) == ("He's Not Really into Dudes", 18.87)
    assert math.hypot(measure["first"], measure["second"]) == pytest.approx(18.87, abs=0.005)
    assert (values["keep"]["last"], values["keep"]["beyond"]) == (20.52, 115.28)
    votes = [
        [values[step][name] for name in ("label", "votes", "others")] for step in ("vote", "wider", "tie")
    ]
    assert votes == [["Romance", 3, 0], ["Romance", 3, 2], ["Romance", 3, 3]]


def test_scaling_lesson_changes_the_prediction_and_reduces_the_error(steps, values):
    assert values["units"]["miles"] > 1000 * values["units"]["games"]
    assert values["flat"]["label"] == values["fair"]["before"] != values["fair"]["label"]
    assert values["proof"]["before"] > 2 * values["proof"]["error"]
    state = steps["flat"]["state"]
    predictions = {
        get_prediction(Session(), state, {**state["case"], "2": games})["label"] for games in ("0", "6", "16")
    }
    assert len(predictions) == 1


def test_choosing_lesson_shows_overfitting_and_underfitting(values):
    assert values["overfit"]["error"] > values["overfit"]["training"] + 20
    assert values["smooth"]["error"] < values["smooth"]["before"] - 5
    assert values["underfit"]["error"] > 2 * values["underfit"]["before"]


def test_ranking_lesson_finds_the_class_that_the_vote_misses(values):
    vote, score, threshold = values["outvoted"], values["score"], values["threshold"]
    assert vote["found"] < vote["positives"] / 10 and abs(vote["error"] - vote["baseline"]) < 1
    assert 2 * score["rate"] < score["share"] < 50 and score["votes"] == round(score["votes"])
    assert values["ranked"]["gain"] > 2 * values["ranked"]["top"]
    assert threshold["found"] > 0.4 * threshold["positives"] and threshold["error"] > vote["error"]


def test_averaging_lesson_beats_the_baseline_and_gains_from_a_second_feature(values):
    assert values["average"]["low"] < values["average"]["value"] < values["average"]["high"]
    assert values["typical"]["error"] < 0.6 * values["typical"]["baseline"]
    assert values["jagged"]["error"] > values["jagged"]["before"] == values["typical"]["error"]
    assert values["typical"]["error"] == values["surface"]["before"] > 1.5 * values["surface"]["error"]


@pytest.mark.parametrize("name", LESSONS)
def test_step_number_is_clamped(name):
    first, last = (get_lesson_step(Session(), {"name": name, "step": step}) for step in (-3, 99))
    assert first["position"]["step"] == 1
    assert (last["position"]["step"], last["title"]["code"]) == (last["steps"], "lessons.closing_title")
