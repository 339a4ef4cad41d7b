import numpy as np
import pytest

from knncore.datasets import build_dataset
from tests.helpers.datasets import create_table

ROW_COUNT = 90
RNG = np.random.default_rng(1)
X, PRICES = RNG.normal(50, 9, (2, ROW_COUNT)).round(2)
CODES, OTHER_CODES = RNG.integers(0, 3, (2, ROW_COUNT))
WORDS = np.array(["low", "mid", "high"])


def get_roles(columns, overrides=None):
    return {
        column.name: column.role for column in build_dataset(create_table(columns), overrides or {}).columns
    }


@pytest.mark.parametrize("dtype", [int, bool])
@pytest.mark.parametrize("names", [("is_oak", "is_elm", "is_ash"), ("Pastry", "Stains", "Bumps")])
def test_one_hot_siblings_are_ignored(names, dtype):
    indicators = {name: (code == CODES).astype(dtype) for code, name in enumerate(names)}
    others = {f"soil_{code}": (code == OTHER_CODES).astype(dtype) for code in range(3)}
    roles = get_roles({"x": X} | others | indicators, {"6": {"role": "label"}})
    assert list(roles.values()) == ["feature"] * 4 + ["ignore", "label", "ignore"]


def test_siblings_are_found_without_the_first_category_and_can_be_restored():
    columns = {"tree_elm": (CODES == 1) * 1, "x": X, "tree_ash": (CODES == 2) * 1}
    assert get_roles(columns)["tree_elm"] == "ignore"
    assert get_roles(columns, {"1": {"role": "feature"}})["tree_elm"] == "feature"


def test_rare_flags_that_never_coincide_are_features():
    rows = np.arange(ROW_COUNT)
    assert (
        get_roles({"x": X, "has_rash": (rows < 4) * 1, "has_flu": (rows > 75) * 1})["has_rash"] == "feature"
    )


def test_export_of_unlabeled_rows_has_its_original_target():
    is_known = np.arange(ROW_COUNT) < 20
    columns = {
        "tier": np.where(is_known, WORDS[CODES], ""),
        "x": X,
        "type": WORDS[OTHER_CODES],
        "prediction": np.where(is_known, "", WORDS[CODES]),
        "vote share": np.where(is_known, "", "0.8"),
        "flags": [""] * ROW_COUNT,
        "share: low": np.where(is_known, "", "0.2"),
    }
    assert list(get_roles(columns).values()) == ["label", "feature", "feature", "ignore", "ignore", "ignore"]


@pytest.mark.parametrize(
    ("target", "added"),
    [
        (
            WORDS[CODES],
            {"prediction": WORDS[np.where(X > 60, 0, CODES)], "vote share": X / 100, "fold": CODES},
        ),
        (PRICES, {"fold": CODES, "prediction": PRICES + X % 3, "spread": X}),
        (WORDS[CODES], {"prediction": WORDS[CODES], "flags": WORDS[CODES], "prediction 2": X, "flags 2": X}),
    ],
)
def test_export_of_tested_rows_has_its_original_target(target, added):
    roles = get_roles({"first": target, "x": X, "type": WORDS[OTHER_CODES]} | added)
    assert list(roles.values()) == ["label", "feature", "feature"] + ["ignore"] * len(added)


def test_columns_that_only_resemble_an_export_are_kept():
    roles = get_roles({"spread": X, "flags": CODES, "prediction": WORDS[CODES]})
    assert list(roles.values()) == ["feature", "feature", "label"]
