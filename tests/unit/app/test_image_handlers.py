"""Image cases in the page's operations, and in links and projects."""

import base64

import numpy as np
import pytest
from sklearn.datasets import load_digits

from knncore.app.handlers import directories, files, headline, images, lessons, sharing
from knncore.app.handlers.test import list_tested_rows
from knncore.app.session import Session
from knncore.datasets.samples.digits import read_csv
from knncore.io.archive import pack_directory
from tests.helpers.sessions import catch_input_error, open_csv, open_sample, store_file

CROSS = ".".join(
    base64.urlsafe_b64encode(bytes(ends)).decode().rstrip("=") for ends in [(9, 9, 99, 120), (99, 9, 9, 120)]
)
LINES = read_csv().splitlines()


def create_state(config, **case):
    return {**config, "case": case, "view": "explore", "language": "en"}


def predict_label(session, state):
    prediction = headline.get_prediction(session, state, state["case"])
    return session.get_dataset(state["source"]).classes[prediction["label"]]


def test_sample_equals_scikit_learns_digits():
    session, config = open_sample("digits")
    dataset, expected = session.get_dataset(config["source"]), load_digits()
    assert dataset.image_shape == (8, 8)
    assert (expected.data == dataset.X).all() and (dataset.y == expected.target).all()
    thumbnails = images.get_thumbnails(session, config, [3, 1798, 1], in_second_file=False)
    assert (
        thumbnails == np.round(np.array([expected.data[2], np.zeros(64), expected.data[0]]) / 16 * 255)
    ).all()


def test_confusion_example_is_the_first_row_of_its_cell():
    session, config = open_sample("digits")
    examples = images.find_confusion_examples(session, config)
    listed = list_tested_rows(session, config, 8, 1, page=1)["rows"]
    assert examples["8,1"] == min(each["row"] for each in listed) and examples["3,3"] == 4


def test_test_image_is_a_tested_row_and_not_its_own_neighbor():
    session, config = open_sample("digits", split="last:100")
    for position, row in [(0, 1698), (0.999, 1797)]:
        case = images.select_test_image(session, config, position)
        prediction = headline.get_prediction(session, config, case)
        assert prediction["example"]["row"] == row
        assert row not in [neighbor["row"] for neighbor in prediction["neighbors"]]


def test_test_image_comes_from_the_test_file():
    session, config = open_csv("\n".join(LINES[:101]), "\n".join([LINES[0], *LINES[200:210]]), split="test")
    image = images.get_case_image(session, config, images.select_test_image(session, config, 0.5))
    assert image["origin"]["values"] == {"row": 6, "name": "b.csv"}
    assert (image["pixels"] == images.get_thumbnails(session, config, [6], in_second_file=True)).all()


def test_shift_fills_with_the_background_and_a_column_overrides_its_pixel():
    session, config = open_sample("digits")
    original, changed = (
        images.get_case_image(session, config, case)["pixels"].reshape(8, 8)
        for case in [{"row": "5"}, {"row": "5", "shift": "-3", "64": "16"}]
    )
    assert (changed[:, :5] == original[:, 3:]).all() and changed[:, 5:].sum() == changed[7, 7] == 255


@pytest.mark.parametrize("is_sample", [True, False])
def test_new_class_is_learned_and_travels_in_links_and_projects(is_sample):
    session, config = open_sample("digits", k=3) if is_sample else open_csv("\n".join(LINES[:201]), k=3)
    state = create_state(config, strokes=CROSS)
    assert predict_label(session, state) != "叉"
    for _ in range(2):
        state = images.add_case_image(session, state, " 叉 ")
    state["case"] = {"strokes": CROSS}
    assert predict_label(session, state) == "叉"

    address = sharing.get_url_fragment(session, state)
    assert (CROSS in address, "pixels" in address) == (is_sample, is_sample) and len(address) < 400
    link = (
        sharing.create_share_link(session, state, "", include_data=True)["url"][1:]
        if not is_sample
        else address
    )
    other = Session()
    project = store_file(other, "a.json", sharing.save_project(session, state))
    for opened in [
        sharing.read_link(other, link, "link", "en"),
        files.open_file(other, project, {}, None, "en"),
    ]:
        assert opened["opened"]["state"]["case"] == {"strokes": CROSS}
        assert predict_label(other, opened["opened"]["state"]) == "叉"


@pytest.mark.parametrize(
    ("case", "label", "code"),
    [
        ({"strokes": ""}, "x", "images.empty"),
        ({"strokes": CROSS}, " ", "images.label_is_missing"),
        ({"row": "0"}, "x", "images.no_such_row"),
        ({"shift": "left"}, "x", "images.damaged"),
    ],
)
def test_invalid_addition_is_refused(case, label, code):
    session, config = open_sample("digits")
    error = catch_input_error(images.add_case_image, session, create_state(config, **case), label)
    assert error.message["code"] == code


def test_lesson_figures_support_its_text():
    session = Session()
    nearest, shifted, errors = (
        lessons.get_lesson_step(session, {"name": "handwriting", "step": step})["notice"]["values"]
        for step in (3, 4, 5)
    )
    assert nearest["label"] == shifted["before"] == "0" != shifted["label"]
    assert round(nearest["sum"] ** 0.5, 1) == nearest["distance"] < shifted["distance"] < shifted["moved"]
    assert 5 * errors["error"] < errors["one"] < errors["two"]


def test_dropped_directory_equals_the_one_read_from_disk(tmp_path):
    contents = {"b_1.txt": b"10\n01", "README.md": b"private", "a_1.txt": b"11\n00\n"}
    for path, content in contents.items():
        (tmp_path / path).write_bytes(content)
    paths = directories.select_paths(Session(), "digits", list(contents))
    selected = [contents[path] for path in paths]
    packed = directories.pack_directory(Session(), paths, list(map(len, selected)), b"".join(selected))
    assert packed == pack_directory(tmp_path) and b"private" not in packed
