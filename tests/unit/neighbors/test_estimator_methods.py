"""The regressor, leave-self-out queries, thresholds and explanations."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from knncore import KNNClassifier, KNNRegressor
from tests.helpers.knn_problems import MOVIE_FEATURES, MOVIE_GENRES


def create_rows(seed, n_samples=60):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_samples, 3))
    return X, X[:, 0] + random.normal(size=n_samples)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("p", [1, 2, 3])
def test_regressor_matches_scikit_learn(weights, p):
    (X, y), (queries, y_true) = create_rows(0), create_rows(1)
    model = KNNRegressor(weights=weights, p=p, scale="none").fit(X, y)
    expected = KNeighborsRegressor(weights=weights, p=p, algorithm="kd_tree").fit(X, y)
    assert_allclose(model.predict(queries), expected.predict(queries))
    assert_allclose(model.predict(None), expected.predict(None))
    sample_weight = np.arange(len(queries))
    assert model.score(queries, y_true, sample_weight) == approx(
        expected.score(queries, y_true, sample_weight)
    )


@pytest.mark.parametrize("y", [[1, "2"], [1, np.inf], [1, None], [1, 1j], [1, 1e200]])
def test_regressor_rejects_targets_that_are_not_finite_numbers(y):
    with pytest.raises(ValueError, match="row 2"):
        KNNRegressor(1).fit([[0], [1]], y)


def test_grid_over_p_changes_the_scores():
    search = GridSearchCV(KNNRegressor(), {"p": [1, 2, 5]}).fit(*create_rows(0))
    assert len(set(search.cv_results_["mean_test_score"])) == 3


def test_leave_self_out_matches_scikit_learn():
    X, y = create_rows(2)
    model = KNNClassifier(scale="none").fit(X, y > 0)
    expected = KNeighborsClassifier(algorithm="kd_tree").fit(X, y > 0)
    assert_allclose(model.kneighbors(), expected.kneighbors())
    assert_array_equal(
        model.kneighbors(n_neighbors=2, return_distance=False), expected.kneighbors(None, 2, False)
    )
    assert_allclose(model.predict_proba(None), expected.predict_proba(None))
    assert model.score(None, y > 0) == expected.score(None, y > 0)


@pytest.mark.parametrize("estimator_class", [KNNClassifier, KNNRegressor])
@pytest.mark.parametrize("seed", range(3))
def test_leave_self_out_equals_leave_one_out_among_ties(estimator_class, seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(2, size=(30, 2)), random.integers(3, size=30)
    model = estimator_class(2, scale="none").fit(X, y)
    assert_allclose(model.predict(None), cross_val_predict(model, X, y, cv=LeaveOneOut()), atol=1e-12)
    assert not (model.kneighbors()[1] == np.arange(30)[:, None]).any()


def test_leave_self_out_needs_one_more_row_than_k():
    with pytest.raises(ValueError, match="largest k that fits is 5"):
        KNNClassifier(6).fit(MOVIE_FEATURES, MOVIE_GENRES).predict(None)


@pytest.mark.parametrize(("fitted", "scored"), [([0, 1], ["0", "1"]), (["0", "1"], [0, 1])])
def test_score_rejects_labels_of_another_type(fitted, scored):
    with pytest.raises(ValueError, match="Give both the same type"):
        KNNClassifier(1).fit([[0], [1]], fitted).score([[0], [1]], scored)


@pytest.mark.parametrize(("threshold", "expected"), [(0.4, "Action"), (0.41, "Romance"), (None, "Romance")])
def test_threshold_is_inclusive(threshold, expected):
    model = KNNClassifier(positive="Action", threshold=threshold).fit(MOVIE_FEATURES, MOVIE_GENRES)
    assert model.predict([[18, 90]]).tolist() == [model.explain([18, 90]).prediction] == [expected]


def test_auto_scale_ranks_a_column_with_an_outlier():
    X, y = create_rows(0)
    assert KNNRegressor(scale="auto").fit(X, y).scale_ == "minmax"
    X[0, 0] = 1000
    assert KNNRegressor(scale="auto").fit(X, y).scale_ == "robust"


@pytest.mark.parametrize(
    "row",
    [
        [18, 90],
        [[18, 90]],
        {"kisses": 90, "fights": 18},
        pd.Series({"kisses": 90, "fights": 18}),
        pd.DataFrame({"kisses": [90], "fights": [18]}),
    ],
    ids=["list", "table", "dict", "series", "frame"],
)
def test_explanation_has_the_textbook_neighbors_votes_and_shares(row):
    frame = pd.DataFrame(MOVIE_FEATURES, columns=["fights", "kisses"])
    explanation = KNNClassifier(scale="none").fit(frame, MOVIE_GENRES).explain(row)
    assert (explanation.prediction, explanation.vote_shares) == ("Romance", {"Romance": 0.6, "Action": 0.4})
    assert explanation.indices.tolist() == [1, 2, 0, 3, 4]
    assert explanation.distance_shares[0] == approx([16**2 / 356, 10**2 / 356])
    assert sum(explanation.feature_shares.values()) == approx(1)
    assert "1    Romance  18.868    1     fights 71.9%" in repr(explanation)


def test_explanation_of_a_number_counts_the_tied_rows():
    explanation = KNNRegressor(2).fit([[0], [1], [1], [1]], [10, 20, 30, 40]).explain([0])
    assert (explanation.prediction, explanation.n_unlisted) == (approx(20), 2)
    assert explanation.votes == approx([1, 1 / 3])
    assert repr(explanation).startswith("Prediction: 20.")


def test_explain_rejects_several_rows():
    with pytest.raises(ValueError, match="given 6"):
        KNNClassifier().fit(MOVIE_FEATURES, MOVIE_GENRES).explain(MOVIE_FEATURES)
