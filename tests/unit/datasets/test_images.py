"""The image statistics, and drawings rasterized to match them."""

import numpy as np
import pytest

from knncore import KNNClassifier
from knncore.datasets import build_dataset
from knncore.datasets.images.encoding import format_pixels, parse_pixels, parse_strokes
from knncore.datasets.images.rasterization import rasterize_strokes
from knncore.datasets.images.style import fit_image_style, measure_extents
from knncore.experiment.sources import load_dataset
from knncore.io import read_text
from tests.helpers.digit_strokes import DEVELOPMENT_DIGITS, HELD_OUT_DIGITS, create_drawings
from tests.helpers.sessions import catch_input_error

DIGITS = load_dataset({"sample": "digits"})
IMAGES = DIGITS.X.reshape(-1, 8, 8)
DRAWINGS = create_drawings(DEVELOPMENT_DIGITS) + create_drawings(HELD_OUT_DIGITS)


def resize_images(side):
    """Bilinear interpolation of the sample's images."""
    positions = ((np.arange(side) + 0.5) * 8 / side - 0.5).clip(0, 7)
    weights = np.maximum(0, 1 - np.abs(positions[:, None] - np.arange(8)))
    return weights @ IMAGES @ weights.T


def create_padded_images():
    """As in MNIST: 20 x 20 digits from 0 to 255, centered by their centroid in 28 x 28."""
    images = np.pad(np.round(resize_images(20) * 255 / 16), [(0, 0), (4, 4), (4, 4)])
    offsets = np.round(14 - measure_extents(images)[2]).astype(int)
    return np.array(
        [np.roll(image, offset, axis=(0, 1)) for image, offset in zip(images, offsets, strict=True)]
    )


FORMATS = {
    "gray_8": lambda: IMAGES,
    "binary_32": lambda: (resize_images(32) > 7).astype(float),
    "gray_28": create_padded_images,
    "inverted_28": lambda: 255 - create_padded_images(),
    "signed_16": lambda: resize_images(16) / 8 - 1,
    "oblong": lambda: IMAGES[:, :, 1:7],
}


@pytest.mark.parametrize("name", FORMATS)
def test_drawings_match_each_image_format(name):
    images = FORMATS[name]()
    X = images.reshape(len(images), -1)
    style = fit_image_style(X, images.shape[1:])
    drawn = np.array(
        [rasterize_strokes([each[:, ::-1] for each in strokes], style) for _, strokes in DRAWINGS]
    )
    predicted = KNNClassifier(3).fit(X, DIGITS.y).predict(drawn)
    assert np.mean(predicted == [int(label) for label, _ in DRAWINGS]) >= 0.8
    assert np.abs(drawn - style.background).mean() == pytest.approx(
        np.abs(X - style.background).mean(), rel=0.25
    )
    assert (drawn >= X.min(axis=0)).all() and (drawn <= X.max(axis=0)).all()
    assert (drawn == drawn.round()).all() == (name != "signed_16")
    assert (style.background > style.foreground) == (name == "inverted_28")
    assert style.uses_centroid[0] == name.endswith("28")


def test_size_and_position_on_the_pad_change_nothing():
    strokes = DRAWINGS[12][1]
    moved = [37 * each + (5, 90) for each in strokes]
    assert (
        rasterize_strokes(moved, DIGITS.image_style) == rasterize_strokes(strokes, DIGITS.image_style)
    ).all()


@pytest.mark.parametrize(
    ("points", "is_tall", "is_wide"),
    [([(9, 9)], False, False), ([(0, 9), (200, 10)], True, False), ([(9, 0), (10, 200)], False, True)],
)
def test_dot_bar_and_dash_keep_their_shape(points, is_tall, is_wide):
    image = rasterize_strokes([np.array(points, float)], DIGITS.image_style).reshape(1, 8, 8)
    height, width = measure_extents(image)[0][0]
    assert (height > 1.5 * width, width > 1.5 * height) == (is_tall, is_wide)


@pytest.mark.parametrize("value", [0, 7, np.nan, 1e300])
def test_constant_training_images_give_a_finite_drawing(value):
    style = fit_image_style(np.full((3, 36), value, float), (6, 6))
    assert np.isfinite(rasterize_strokes(DRAWINGS[0][1], style)).all()


def test_pixels_round_trip_exactly():
    values = np.array([0, 16, -0.631, 1 / 3, np.nan])
    np.testing.assert_array_equal(parse_pixels(format_pixels(values), 5), values)
    assert catch_input_error(parse_pixels, format_pixels(values), 64).message["code"] == "images.wrong_size"
    assert catch_input_error(parse_pixels, format_pixels(values)[:-3], 5).message["code"] == "images.damaged"


def test_strokes_are_parsed_as_y_and_x():
    assert [each.tolist() for each in parse_strokes("AQIDBA._-8")] == [[[2, 1], [4, 3]], [[239, 255]]]
    for text, code in [
        ("AQID", "damaged"),
        ("A!", "damaged"),
        ("字", "damaged"),
        ("A" * 20_000, "too_many_strokes"),
    ]:
        assert catch_input_error(parse_strokes, text).message["code"] == f"images.{code}"


def test_long_table_has_the_same_columns_whether_narrow_or_wide():
    values = np.random.default_rng(0).integers(0, 5000, (2100, 200)).astype(str)
    values[::3, 1], values[5, 2], values[:, 3] = "", "4 kg", "red"
    narrow, wide = (
        build_dataset(read_text("\n".join(map(",".join, values[:, :count])), {"header": False}), {}).columns[
            :4
        ]
        for count in (10, 200)
    )
    assert [(c.kind, c.missing, c.histogram, c.encoder) for c in narrow] == [
        (c.kind, c.missing, c.histogram, c.encoder) for c in wide
    ]
