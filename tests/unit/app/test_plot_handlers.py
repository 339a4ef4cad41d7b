"""The plot's axes, points and regions."""

import json

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsRegressor

from knncore.app.handlers.explore import get_decision_regions, get_plot_space, get_scatter
from knncore.app.handlers.headline import get_prediction
from knncore.app.plot.axis_selection import find_best_pair
from knncore.app.plot.feature_map import FeatureMap
from knncore.app.plot.region_grid import KnownPoints, compute_region_grid
from knncore.experiment.evaluation import evaluate_experiment
from knncore.neighbors.aggregation import Predictions
from knncore.neighbors.params import ModelParams
from knncore.neighbors.preprocessing import fit_preprocessor
from knncore.neighbors.search import NeighborIndex
from tests.helpers.sessions import format_csv, get_note_codes, open_csv, open_numeric_csv, open_sample

UNIT_WINDOW = {"left": 0, "right": 1, "top": 1, "bottom": 0, "grid_columns": 8, "grid_rows": 8}


def list_grid_positions(height, width):
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    return np.column_stack([x.ravel(), y.ravel()])


def compute_disk_grid(center, radius, *arguments):
    """Return the refined grid of a disk's indicator, the exact grid, and the number of queries."""

    def classify(points):
        inside = np.hypot(*(points - center).T) < radius
        return Predictions(inside.astype(np.intp), np.zeros_like(inside))

    predictions, indices = compute_region_grid(classify, *arguments)
    exact = classify(list_grid_positions(*indices.shape)).values.reshape(indices.shape)
    return predictions.values[indices], exact, len(predictions.values)


def test_decision_regions_are_refined_only_along_boundaries():
    grid, exact, n_queries = compute_disk_grid([0.41, 0.57], 0.303, 20, 15, 10**6)
    assert grid.shape == (241, 321)
    assert n_queries < grid.size / 15
    assert (grid != exact).mean() < 0.0005


def test_decision_regions_respect_the_query_budget():
    grid, _, n_queries = compute_disk_grid([0.4, 0.5], 0.3, 20, 15, 700)
    assert grid.shape == (31, 41)
    assert n_queries <= 700


def test_training_point_reveals_a_region_between_coarse_grid_points():
    assert not compute_disk_grid([0.33, 0.72], 0.011, 10, 10, 10**6)[0].any()
    known_points = KnownPoints(np.array([[0.33, 0.72]]), np.array([1]))
    grid, exact, _ = compute_disk_grid([0.33, 0.72], 0.011, 10, 10, 10**6, known_points)
    assert grid.any()
    assert (grid == exact).all()


def get_movie_geometry(query=None, edits=(), **settings):
    return get_plot_space(*open_sample("movies", edits, **settings), {}, query or {})


def test_axis_factors_match_the_distance():
    assert get_movie_geometry(scale="minmax", feature_weights={"3": 2})["factors"] == pytest.approx(
        [1 / 100, 2 / 102]
    )
    assert get_movie_geometry(metric="minkowski", p=3)["outline"] == {"power": 3}
    assert get_movie_geometry(k=50)["factors"] == [1, 1]


def test_axis_without_effect_on_distance_is_reported():
    edits = [{"action": "move", "row": row, "values": {"3": "7"}} for row in range(1, 7)]
    for geometry in (
        get_movie_geometry(feature_weights={"3": 0}),
        get_movie_geometry(edits=edits, scale="zscore"),
    ):
        assert geometry["factors"][1] == 0
        assert geometry["notes"] == [{"code": "plot.adds_nothing", "values": {"column": "kisses"}}]


def test_query_is_plotted_at_its_imputed_position():
    assert get_movie_geometry({"2": ""})["case"] == [50.5, 90]
    assert get_movie_geometry({"2": "", "3": ""})["case"] is None
    assert get_movie_geometry({"2": "many"})["case"] is None


@pytest.mark.parametrize(("requested", "expected"), [([6, 4], [6, 4]), ([2, 99], [3, 5]), ([4, 4], [4, 3])])
def test_invalid_axes_fall_back_to_defaults(requested, expected):
    assert get_axis_columns(*open_sample("penguins"), axes=requested) == expected


def get_axis_columns(session, config, **choice):
    return [axis["column"] for axis in get_scatter(session, config, choice)["axes"]]


def open_rows(header, *columns, **settings):
    return open_csv(format_csv(header, zip(*columns, strict=True)), **settings)


@pytest.mark.parametrize("seed", range(3))
def test_best_pair_finds_interactions_and_skips_repeated_features(seed):
    X = np.random.default_rng(seed).normal(size=(600, 9))
    X[::7, 0], candidates = np.nan, list(range(9))
    assert sorted(find_best_pair(X, (X[:, 3] * X[:, 7] > 0).astype(int), candidates)) == [3, 7]
    X[:, 1] = 2 * X[:, 5]
    y = X[:, 5] + 0.5 * X[:, 2]
    y[0] = 1e9
    assert find_best_pair(X, y, candidates) == [1, 2]
    assert find_best_pair(X, (y > 1.5).astype(int), candidates) == [1, 2]


def test_default_axes_separate_the_classes_and_ignore_edits():
    X = np.random.default_rng(0).normal(size=(4, 40)).round(3)
    session, config = open_rows("a,b,c,d,kind", *X, np.where(2 * X[3] + X[1] > 0, "p", "q"))
    assert get_axis_columns(session, config) == [4, 2]
    assert get_axis_columns(session, config, axes=[1]) == [1, 4]
    config["source"]["edits"] = [
        {"action": "relabel", "row": row, "label": "pq"[int(value > 0)]} for row, value in enumerate(X[0], 1)
    ]
    assert get_axis_columns(session, config) == [4, 2]


def test_map_equals_pca_of_the_space_in_which_distance_is_measured():
    generator = np.random.default_rng(0)
    X = generator.normal(size=(300, 5)) @ generator.normal(size=(5, 5))
    X[:, 4] = np.where(np.arange(300) % 9, (X[:, 0] > 0).astype(int) + (X[:, 1] > 1), np.nan)
    weights = np.array([1, 2, 0, 0.5, 3])
    params = ModelParams(scale="zscore", categorical=(4,), feature_weights=tuple(weights))
    feature_map = FeatureMap(fit_preprocessor(X, params), X)
    one_hot = np.nan_to_num(X[:, 4:], nan=-1) == [-1, 0, 1, 2]
    space = np.column_stack([(X / X.std(axis=0) * weights)[:, :4], one_hot * 3 / 2**0.5])
    reference = PCA(2).fit(space)
    assert feature_map.explained_variance_ratio == pytest.approx(reference.explained_variance_ratio_)
    assert np.abs(feature_map.positions) == pytest.approx(np.abs(reference.transform(space)), abs=1e-6)
    assert feature_map.project(X[:3]) == pytest.approx(feature_map.positions[:3])


def test_map_of_wide_data_is_fitted_on_a_sample_and_measured_on_all_rows():
    generator = np.random.default_rng(0)
    X = generator.normal(size=(3000, 3)) * [3, 2, 1] @ generator.normal(size=(3, 784))
    feature_map = FeatureMap(fit_preprocessor(X, ModelParams(scale="none")), X)
    expected = PCA(2, random_state=0).fit(X).explained_variance_ratio_
    assert feature_map.explained_variance_ratio == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("X", "expected"),
    [([[1, 1, 1]] * 3, [0, 0]), ([[1, 2, 3]], [0, 0]), ([[1e200, 0, 5], [-1e200, 0, 5]], [1, 0])],
)
def test_map_of_degenerate_data_is_finite(X, expected):
    X = np.array(X, dtype=float)
    feature_map = FeatureMap(fit_preprocessor(X, ModelParams(scale="none")), X)
    assert feature_map.explained_variance_ratio == pytest.approx(expected)
    assert np.isfinite(feature_map.positions).all()


def test_categories_open_on_the_map_with_coinciding_rows_counted():
    rows = "red,big,no\n" * 3 + "red,big,yes\n" + "blue,small,no\n" * 2 + "blue,big,yes\n"
    session, config = open_csv("color,size,class\n" + rows)
    scatter = get_scatter(session, config, {"map": False})
    assert (scatter["kind"], scatter["can_switch"]) == ("map", False)
    assert scatter["overlap_sizes"].tolist() == [4, 4, 4, 4, 2, 2, 1]
    assert scatter["overlap_ranks"].tolist() == [1, 2, 3, 0, 0, 1, 0]
    space = get_plot_space(session, config, {}, {"1": "blue", "2": "big"})
    assert space["case"] == pytest.approx([axis["positions"][6] for axis in scatter["axes"]])
    assert space["notes"][0]["values"] == {"percent": 100, "count": 2}
    json.dumps([axis["title"] for axis in scatter["axes"]])


@pytest.mark.parametrize("split", ["first:0.2", "last:30", "holdout:0.3", "cv:5", "loo"])
def test_only_a_single_test_set_is_marked(split):
    session, config = open_sample("penguins", split=split)
    scatter = get_scatter(session, config, {})
    tested = evaluate_experiment(session.get_experiment(config)).rows.tolist()
    assert np.flatnonzero(scatter["is_tested"]).tolist() == ([] if split in ("cv:5", "loo") else tested)


def test_rows_of_a_test_file_follow_the_training_rows():
    training = "a,b,class\n1.5,2,p\n2.5,7,p\n8.5,3,q\n"
    scatter = get_scatter(*open_csv(training, "b,a,class\n9,0.5,q\n", split="test", k=1), {})
    assert [axis["positions"].tolist() for axis in scatter["axes"]] == [[1.5, 2.5, 8.5, 0.5], [2, 7, 3, 9]]
    assert (scatter["is_tested"].tolist(), scatter["rows"].tolist()) == ([0, 0, 0, 1], [1, 2, 3])


def test_ranked_feature_is_plotted_by_rank():
    a, b = np.r_[np.arange(39) + 0.5, 1e6], np.random.default_rng(0).random(40).round(3)
    session, config = open_rows("a,b,class", a, b, np.where(a < 10, "p", "q"), scale="robust", k=1)
    scatter = get_scatter(session, config, {})
    assert scatter["axes"][0]["positions"].tolist() == list(range(1, 41))
    assert get_note_codes(scatter) == ["plot.ranked"]
    space = get_plot_space(session, config, {}, {"1": "3"})
    assert (space["case"][0], space["notes"]) == (3.5, [])
    assert space["factors"][0] == pytest.approx(1 / np.arange(40).std())
    regions = get_decision_regions(session, config, {}, {}, {**UNIT_WINDOW, "left": 1, "right": 40})
    assert (regions["labels"] == 0).mean() == pytest.approx(0.25, abs=0.05)


def test_regions_follow_the_threshold_without_another_search(monkeypatch):
    X = np.random.default_rng(0).random((2, 60)).round(3)
    labels = np.array(["p", "q", "r"])[(X[0] + X[1] > 1).astype(int) + (X[0] > 0.7)]
    session, config = open_rows("a,b,class", *X, labels, positive="q", threshold=0.5, k=7)
    get_decision_regions(session, config, {}, {"1": ""}, UNIT_WINDOW)
    areas = []
    for threshold in (0.1, 3 / 7, 0.9):
        config["settings"] = {**config["settings"], "threshold": threshold}
        with monkeypatch.context() as patch:
            patch.setattr(NeighborIndex, "query", None)
            regions = get_decision_regions(session, config, {}, {"1": ""}, UNIT_WINDOW)
        positions = list_grid_positions(regions["width"], regions["width"])[::97]
        cases = [{"1": str(x), "2": str(1 - y)} for x, y in positions]
        expected = [get_prediction(session, config, case)["label"] for case in cases]
        assert (regions["labels"][::97] == expected).mean() > 0.98
        areas.append((regions["labels"] == 1).mean())
    assert areas[0] > areas[1] > areas[2]


def test_regression_draws_the_predictions_of_the_model():
    X = np.random.default_rng(0).random((2, 60)).round(3)
    y = (10 * X[0] + X[1]).round(3)
    session, config = open_rows("a,b,price", *X, y, scale="none")
    model = KNeighborsRegressor(5, algorithm="kd_tree").fit(X.T, y)
    held_out = get_decision_regions(session, config, {}, {}, {**UNIT_WINDOW, "left": X[0, 0], "top": X[1, 0]})
    assert held_out["values"][0] == get_prediction(session, config, {})["value"] != model.predict(X.T[:1])[0]
    surface = get_decision_regions(session, config, {}, {"1": ""}, {**UNIT_WINDOW, "top": 0, "bottom": 1})
    expected = model.predict(list_grid_positions(surface["width"], surface["width"]))
    assert np.isclose(surface["values"], expected).mean() > 0.98

    scatter = get_scatter(session, config, {"axes": [1, 3]})
    assert (scatter["kind"], scatter["axes"][1]["positions"].tolist()) == ("line", y.tolist())
    line = get_decision_regions(session, config, {"axes": [1, 3]}, {"2": "0.25"}, UNIT_WINDOW)
    queries = np.column_stack([np.linspace(0, 1, line["width"]), np.full(line["width"], 0.25)])
    assert line["values"] == pytest.approx(model.predict(queries))
    assert get_scatter(*open_rows("a,price", X[0], y), {})["kind"] == "line"
    assert get_scatter(*open_numeric_csv("a,class\n1,p\n2,q\n"), {})["kind"] == "distances"
