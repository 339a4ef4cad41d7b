"""`knncore.loading` gives the notes, defaults and figures of the page."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from knncore import KNNClassifier
from knncore.evaluation import evaluate
from knncore.loading import load_file, load_sample
from knncore.tuning import tune
from tests.helpers.cli import run_cli_json
from tests.helpers.related_tables import create_sales, create_visits


def test_invalid_cell_is_reported_for_training_and_test_files(tmp_path):
    rows = [f"{n * 7 % 41}.5,{'ab'[n % 2]}" for n in range(40)]
    (tmp_path / "clean.csv").write_text("\n".join(["width,kind", *rows]))
    (tmp_path / "invalid.csv").write_text("\n".join(["width,kind", *rows, "oops,a"]))
    clean = load_file(tmp_path / "clean.csv")
    assert (clean.label_name, clean.notes) == ("kind", [])
    for loaded in (load_file(tmp_path / "invalid.csv"), clean.load_test(tmp_path / "invalid.csv")):
        assert any("width" in note and "41" in note for note in loaded.notes)


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sales = create_sales()
    create_visits().to_csv("groups.csv", index=False)
    create_visits(noise=0).drop(columns="patient_id").to_csv("copies.csv", index=False)
    create_visits(is_shuffled=False).drop(columns="patient_id").to_csv("ordered.csv", index=False)
    sales.drop(columns="price").to_csv("sold.csv", index=False)
    sales.drop(columns="sold").to_csv("prices.csv", index=False)
    sales.drop(columns="sold").assign(area=sales.area + 9)[:30].to_csv("later.csv", index=False)


def assert_same_figures(result, report):
    for key in {"error_rate", "auc", "rmse", "mae", "r2"} & report.keys():
        assert report[key] is None or getattr(result, key) == report[key], key
    assert (result.split, list(result.scores.interval)) == (report["split"], report["interval"])


@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize("name", ["groups.csv", "copies.csv", "ordered.csv", "sold.csv", "prices.csv"])
def test_evaluate_and_tune_reproduce_the_command(name):
    data = load_file(name)
    assert_same_figures(evaluate(data.estimator, data.X, data.y), run_cli_json(f"evaluate {name}"))
    assert_same_figures(tune(data.X, data.y), run_cli_json(f"tune {name}"))


@pytest.mark.usefixtures("working_directory")
def test_condition_split_leaves_its_column_out():
    data = load_file("prices.csv", split="where:year=2026")
    assert "year" not in data.feature_names
    report = run_cli_json("evaluate prices.csv --split where:year=2026")
    assert_same_figures(evaluate(data.estimator, data.X, data.y), report)


@pytest.mark.usefixtures("working_directory")
def test_group_column_survives_new_columns_and_pickling():
    data = pickle.loads(pickle.dumps(load_file("groups.csv")))
    assert "patient_id" not in data.feature_names and len(set(data.groups)) == 60
    for X, y in [(data.X[:, :3] * 2, data.y), (data.X, data.classes[data.y])]:
        assert evaluate(KNNClassifier(1), X, y, "cv:4").error_rate > 0.3
    assert evaluate(KNNClassifier(1), data.X, data.y, grouping="none").error_rate < 0.1


@pytest.mark.usefixtures("working_directory")
def test_arrays_derived_from_loaded_ones_have_no_groups():
    data = load_file("groups.csv")
    assert evaluate(KNNClassifier(1), data.X[::-1], data.y[::-1]).design.relation.kind is None
    assert type(data.X + 1) is np.ndarray and type(data.X.sum()) is np.float64


@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize(
    "arguments",
    [
        "sold.csv --goal balanced --positive yes --seed 3",
        "prices.csv --test later.csv",
        "groups.csv --no-group",
    ],
)
def test_project_gives_its_fitted_estimator_and_its_figure(arguments):
    report = run_cli_json(f"tune {arguments} -o tuned.knn.json")
    data = load_file("tuned.knn.json")
    assert data.estimator.n_neighbors == report["settings"]["k"]
    assert data.estimator.scale == report["settings"]["scale"]
    result = tune(data.X, data.y)
    assert_same_figures(result, report)
    assert_array_equal(result.estimator.predict(data.X), data.estimator.predict(data.X))


def test_directory_of_bitmaps_is_tested_on_its_own_test_rows(tmp_path):
    for directory, count in (("trainingDigits", 4), ("testDigits", 2)):
        (tmp_path / directory).mkdir()
        for digit, index in np.ndindex(2, count):
            rows = [f"{digit}" * 8] * 7 + [f"{index + count:08b}"]
            (tmp_path / directory / f"{digit}_{index}.txt").write_text("\n".join(rows))
    data = load_file(tmp_path)
    scores = evaluate(data.estimator, data.X, data.y).scores
    assert (scores.tested, scores.errors) == (4, 0)


def test_sample_encodes_by_name_and_prints_class_names():
    data = load_sample("movies")
    assert data.classes[data.estimator.predict(data.encode({"kisses": 90, "fights": 18}))] == ["Romance"]
    assert "6 rows with 2 features" in repr(data)
    assert "finding Action" in repr(evaluate(data.estimator, data.X, data.y, positive="Action"))


def test_class_codes_are_not_a_regression_target():
    data = load_sample("iris")
    with pytest.raises(ValueError, match="class codes"):
        tune(data.X, data.y, task="regression")


def test_given_groups_keep_the_chosen_split():
    data = load_sample("iris", split="last:30")
    assert evaluate(data.estimator, data.X, data.y, groups=np.arange(150) // 2).split == "last:30"
