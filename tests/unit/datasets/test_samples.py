import os
import zlib
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import KFold, cross_val_predict

from knncore import KNNClassifier
from knncore.datasets import build_dataset
from knncore.datasets.samples import SAMPLES, dating, recognize_sample, simulated
from knncore.experiment.query import encode_typed_case
from knncore.io import read_table, read_text
from knncore.messages import catalogue


def build_sample(sample):
    return build_dataset(sample.table(), sample.columns)


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=list(SAMPLES))
def test_a_sample_is_complete(sample):
    dataset = build_sample(sample)
    numbers = {column.number for column in dataset.features}
    assert numbers >= set(sample.axes)
    assert dataset.notes == []
    # Images start from one of their rows.
    assert set(map(int, sample.case)) == (set() if dataset.image_shape else numbers)
    assert np.isfinite(encode_typed_case(dataset, sample.case)).all()
    codes = {f"samples.{sample.id}{end}" for end in ("", "_about", "_credit", "_case")}
    assert codes | set(sample.names.values()) <= set(catalogue())
    table = dataset.table
    texts = {text for column in range(len(table.names)) for text in table.get_texts(column, slice(None))}
    assert set(sample.names) <= texts | set(table.names)


def test_iris_is_scikit_learns():
    dataset, iris = build_sample(SAMPLES["iris"]), load_iris()
    assert (iris.data == dataset.X).all()
    assert (dataset.y == iris.target).all()


def test_penguins_have_categories_and_blanks():
    dataset = build_sample(SAMPLES["penguins"])
    assert np.bincount(dataset.y).tolist() == [152, 68, 124]
    assert [(c.name, c.missing) for c in dataset.features if c.kind == "category"] == [
        ("island", 0),
        ("sex", 11),
    ]


def test_the_simulation_never_changes():
    # Links name the sample and not its rows, so a change here would change their answers.
    assert dating.compute_checksum(SAMPLES["dating"].table()) == 0xA26B6B4D


@pytest.mark.parametrize(
    ("simulate", "checksum"),
    [(simulated.simulate_churn_csv, 0x64A170C2), (simulated.simulate_rents_csv, 0x7FA0DA7D)],
)
def test_the_other_simulations_never_change(simulate, checksum):
    assert zlib.crc32(simulate(0).encode()) == checksum


@pytest.mark.parametrize("seed", range(30))
def test_the_dating_lesson_holds_whatever_the_seed(seed):
    dataset = build_dataset(read_text(dating.simulate_csv(seed), {}), {})
    X, y = dataset.X, dataset.y

    def get_error_mask(scale):
        return cross_val_predict(KNNClassifier(3, scale=scale), X, y, cv=KFold(10)) != y

    scaled, unscaled = get_error_mask("minmax"), get_error_mask("none")
    assert 2 * scaled.sum() < unscaled.sum()
    assert scaled[:100].sum() < unscaled[:100].sum()
    shares = KNNClassifier(3).fit(X, y).predict_proba([[10_000, 10, 0.5]])[0]
    assert dataset.classes[shares.argmax()] == "smallDoses"


def test_the_simulation_has_the_books_figures():
    dataset = build_sample(SAMPLES["dating"])
    assert dataset.X.min() >= 0
    for verdict, group in dating.CLASS_PARAMS.items():
        rows = dataset.X[dataset.y == dataset.classes.index(verdict)]
        assert len(rows) == group.row_count
        assert rows.mean(axis=0) == pytest.approx([group.miles[0], group.games[0], 0.85], rel=0.12)
        assert rows.std(axis=0) == pytest.approx([group.miles[1], group.games[1], 0.49], rel=0.12)
    disliked = dataset.X[dataset.y == dataset.classes.index("didntLike")]
    assert np.corrcoef(disliked.T)[0, 1] == pytest.approx(0.75, abs=0.06)


def test_other_tables_are_not_the_books():
    assert all(recognize_sample(sample.table()) is None for sample in SAMPLES.values())


@pytest.mark.skipif("KNNCORE_REAL_DATA" not in os.environ, reason="needs the book's files")
@pytest.mark.parametrize(
    ("name", "label"), [("datingTestSet.txt", "smallDoses"), ("datingTestSet2.txt", "2")]
)
def test_the_books_files_are_recognised_by_their_values(name, label):
    data = Path(os.environ["KNNCORE_REAL_DATA"], name).read_bytes()
    for saved in (data, b"\r\n".join(data.replace(b"\t", b",").splitlines())):
        sample = recognize_sample(read_table(saved, "renamed.csv", {}))
        assert sample.table().names == dating.COLUMNS
        assert sample.names[label] == "samples.name_smalldoses"
    assert recognize_sample(read_table(data.replace(b"40920", b"40921"), name, {})) is None
