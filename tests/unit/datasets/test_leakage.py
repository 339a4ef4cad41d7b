import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris, load_wine

from knncore.datasets import build_dataset
from knncore.messages import render
from tests.helpers.datasets import create_table


def find_leaking_columns(columns, target):
    dataset = build_dataset(create_table(columns | {"target": target}), {})
    assert all(render(leak, "zh-Hans") for leak in dataset.leaks)
    return [
        [dataset.column_names[number - 1] for number in leak["values"]["numbers"]] for leak in dataset.leaks
    ]


def create_columns(rng, row_count):
    columns = {name: rng.normal(0, 1, row_count).round(3) for name in "abcde"}
    columns |= {name: rng.uniform(1, 3, row_count).round(3) for name in "pq"}
    return columns | {name: rng.choice(["red", "tan", "blue"], row_count) for name in "uvw"}


RULES = {
    "sign": (lambda c: np.where(c["a"] > 0, "up", "down"), "a"),
    "bands": (lambda c: np.digitize(c["p"], [1.5, 2.5]), "p"),
    "rare": (lambda c: c["b"] > 1.3, "b"),
    "recoded": (lambda c: c["u"] == "red", "u"),
    "difference": (lambda c: c["a"] > c["d"], "ad"),
    "ratio": (lambda c: np.digitize(c["p"] / c["q"] ** 2, [0.4, 0.8]), "pq"),
    "total": (lambda c: c["a"] + c["b"] + c["e"] > 0.5, "abe"),
    "two categories": (lambda c: np.char.add(c["u"], c["w"]), "uw"),
    "equal categories": (lambda c: c["u"] == c["v"], "uv"),
    "three categories": (lambda c: (c["u"] == c["v"]) ^ (c["w"] == "red"), "uvw"),
    "logarithm": (lambda c: np.log(c["p"]).round(4), "p"),
    "weighted sum": (lambda c: (3 * c["a"] - 0.5 * c["c"] + 7).round(2), "ac"),
    "product": (lambda c: (c["p"] * c["q"]).round(2), "pq"),
    "three terms": (lambda c: (c["a"] + 2 * c["b"] - c["q"]).round(2), "abq"),
}


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("row_count", [300, 6000])
def test_rule_is_found(rule, row_count):
    columns = create_columns(np.random.default_rng(row_count), row_count)
    create_target, expected = RULES[rule]
    assert find_leaking_columns(columns, create_target(columns)) == [list(expected)]


def test_columns_derived_from_the_target_are_found():
    rng = np.random.default_rng(0)
    columns, has_left = create_columns(rng, 200), rng.random(200) < 0.3
    derived = {"refund": has_left * columns["p"], "notice days": np.where(has_left, columns["q"], "")}
    assert find_leaking_columns(columns | derived, has_left) == [list(derived)]
    sales = rng.normal(8, 2, 200).round(2)
    assert find_leaking_columns(columns | {"high": np.where(sales > 8, "yes", "no")}, sales) == [["high"]]


def test_leak_is_found_among_thousands_of_columns():
    values = np.random.default_rng(0).normal(size=(3000, 150)).round(3)
    columns = {f"gene {index}": column for index, column in enumerate(values)}
    assert find_leaking_columns(columns, values[1234] > 0) == [["gene 1234"]]


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer, load_diabetes])
@pytest.mark.parametrize("step", [1, 2, 5])
def test_measurements_are_not_leaks(load, step):
    X, y = (values[::step] for values in load(return_X_y=True))
    columns = {f"m{index}": values for index, values in enumerate(X.T)}
    assert find_leaking_columns(columns, y) == []


def test_species_that_one_measurement_separates_is_not_a_leak():
    X, y = load_iris(return_X_y=True)
    assert find_leaking_columns(dict(zip("abcd", X.T, strict=True)), y == 0) == []


@pytest.mark.parametrize("seed", range(40))
def test_chance_and_clusters_are_not_leaks(seed):
    rng = np.random.default_rng(seed)
    row_count = rng.choice([20, 30, 60, 150, 400])
    columns, y = create_columns(rng, row_count), rng.integers(0, rng.integers(2, 5), row_count)
    columns["a"] = columns["a"] + rng.uniform(0, 8) * y
    copied_rows = np.repeat(np.arange(row_count), rng.integers(1, 3))
    assert (
        find_leaking_columns({name: cells[copied_rows] for name, cells in columns.items()}, y[copied_rows])
        == []
    )


def test_one_dominant_row_is_not_a_formula():
    columns = create_columns(np.random.default_rng(0), 100)
    target = columns.pop("e")
    columns["a"][0] = target[0] = 1e6
    assert find_leaking_columns(columns, target) == []


def test_rule_that_takes_every_feature_is_not_reported():
    columns = create_columns(np.random.default_rng(0), 300)
    assert find_leaking_columns({"a": columns["a"], "b": columns["b"]}, columns["a"] > columns["b"]) == []
