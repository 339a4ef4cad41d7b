"""The classifier works with scikit-learn's tools, and without scikit-learn installed."""

import doctest
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import knncore.evaluation.api
import knncore.loading
import knncore.neighbors.estimators
import knncore.tuning.api
from knncore import KNNClassifier, KNNRegressor
from knncore.errors import InputError


@pytest.mark.parametrize(
    ("estimator", "training_check"),
    [(KNNClassifier(), "check_classifiers_train"), (KNNRegressor(), "check_regressors_train")],
)
def test_check_estimator_passes(estimator, training_check):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Estimator KNN.* does not inherit")
        results = check_estimator(estimator, on_skip=None)
    assert training_check in {result["check_name"] for result in results if result["status"] == "passed"}


def test_pipeline_scaler_matches_built_in_scaling():
    X, y = load_iris(return_X_y=True)
    pipeline_scores = cross_val_score(make_pipeline(StandardScaler(), KNNClassifier(scale="none")), X, y)
    assert_array_equal(pipeline_scores, cross_val_score(KNNClassifier(scale="zscore"), X, y))
    assert pipeline_scores.mean() > 0.9


def test_grid_search_selects_the_better_k():
    search = GridSearchCV(KNNClassifier(), {"n_neighbors": [79, 5]}).fit(*load_iris(return_X_y=True))
    assert search.best_params_ == {"n_neighbors": 5}


def test_fitted_classifier_can_be_pickled():
    model = KNNClassifier(1, categorical=[0]).fit([["red"], ["blue"]], ["A", "B"])
    assert pickle.loads(pickle.dumps(model)).predict([["blue"], ["red"]]).tolist() == ["B", "A"]


def test_get_params_set_params_and_repr():
    model = KNNClassifier().set_params(n_neighbors=3, scale="none")
    assert repr(model) == "KNNClassifier(n_neighbors=3, scale='none')"
    with pytest.raises(InputError, match="no parameter “k”"):
        model.set_params(scale="zscore", k=3)
    assert model.get_params()["scale"] == "none"


def test_library_works_without_modules_missing_from_the_browser():
    script = """
import sys
for name in (
    "sklearn", "scipy", "pandas", "polars", "charset_normalizer", "xlsxwriter", "python_calamine",
    "numpy.ma", "numpy.random", "numpy.fft", "numpy.polynomial",
):
    sys.modules[name] = None
from knncore import KNNClassifier
from knncore.evaluation import evaluate
from knncore.tuning import tune
assert tune([[x] for x in range(30)], [x / 2 for x in range(30)]).r2 > 0.9
print(evaluate(KNNClassifier(1), [[0], [1], [8], [9]], list("AABB"), "cv:2").scores.errors)
try:
    KNNClassifier().predict([[1]])
except ValueError as error:
    print(error)
"""
    root = Path(knncore.__file__).parent.parent
    process = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert process.stdout.startswith("0\nThis estimator is not fitted yet"), process.stderr


@pytest.mark.parametrize(
    "module", [knncore.neighbors.estimators, knncore.evaluation.api, knncore.tuning.api, knncore.loading]
)
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed
