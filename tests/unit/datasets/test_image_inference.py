import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits

from knncore.datasets import build_dataset
from knncore.errors import InputError
from knncore.io import read_text

PIXELS, DIGITS = (values[:100].astype(int) for values in load_digits(return_X_y=True))
# The layout of MNIST: 28 × 28 values up to 255, with an empty border.
LARGE_PIXELS = np.pad(np.kron(PIXELS.reshape(-1, 8, 8) * 15, np.ones((3, 3), int)), ((0, 0), (2, 2), (2, 2)))
LARGE_PIXELS = LARGE_PIXELS.reshape(100, -1)


def build_from_arrays(*arrays, headings=None, options=None, overrides=None):
    rows = [headings] * bool(headings) + np.column_stack(arrays).tolist()
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    return build_dataset(read_text(text, options or {}), overrides or {})


@pytest.mark.parametrize(
    ("pixels", "side"), [(PIXELS, 8), (PIXELS // 9, 8), (LARGE_PIXELS, 28), (LARGE_PIXELS / 255, 28)]
)
@pytest.mark.parametrize("is_label_first", [True, False])
def test_unnamed_pixels_are_recognized(pixels, side, is_label_first):
    dataset = build_from_arrays(*((DIGITS, pixels) if is_label_first else (pixels, DIGITS)))
    assert dataset.image_shape == (side, side)
    assert dataset.y.tolist() == DIGITS.tolist()
    np.testing.assert_allclose(dataset.X, pixels)
    assert dataset.notes == []


@pytest.mark.parametrize(
    ("names", "shape"),
    [
        ([f"pixel{index}" for index in range(64)], (8, 8)),
        ([f"{row + 1}x{column + 1}" for row in range(8) for column in range(8)], (8, 8)),
        ([f"pixel_{row}_{column}" for row in range(4) for column in range(16)], (4, 16)),
        ([f"V{index}" for index in range(64)], (8, 8)),
    ],
)
def test_named_pixels_are_recognized(names, shape):
    dataset = build_from_arrays(np.arange(100), DIGITS, PIXELS, headings=["id", "digit", *names])
    assert (dataset.image_shape, dataset.target.name) == (shape, "digit")


def test_other_wide_tables_are_not_images():
    rng = np.random.default_rng(0)
    X = load_breast_cancer().data[:100]
    for values in (
        rng.integers(1, 6, (100, 64)),
        rng.normal(size=(100, 100)).cumsum(axis=1),
        np.c_[X, X[:, :6]],
    ):
        assert build_from_arrays(values, DIGITS).image_shape is None


def test_shape_can_be_set_or_cleared():
    assert build_from_arrays(PIXELS, DIGITS, options={"image_shape": "none"}).image_shape is None
    dataset = build_from_arrays(DIGITS, PIXELS[:, :48], options={"image_shape": "6x8"})
    assert (dataset.image_shape, dataset.target.number) == ((6, 8), 1)
    assert build_from_arrays(PIXELS, DIGITS, overrides={"5": {"role": "ignore"}}).image_shape is None


@pytest.mark.parametrize(("shape", "code"), [("9x9", "image_shape_mismatch"), ("big", "bad_image_shape")])
def test_impossible_shape_is_refused(shape, code):
    with pytest.raises(InputError) as error:
        build_from_arrays(PIXELS, DIGITS, options={"image_shape": shape})
    assert error.value.message["code"] == f"target.{code}"
