"""scikit-learn's estimators, as an analyst would set them up, tested on given folds."""

import warnings

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

GRID_KS = (1, 3, 5, 7, 9, 11, 15, 21, 31)


def _make_pipeline(is_number, estimator):
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer((numbers, is_number), (categories, ~is_number))
    return Pipeline([("columns", columns), ("model", estimator)])


def _is_regression(y):
    return y.dtype.kind == "f"


def make_default_knn(is_number, y, groups=None):
    return _make_pipeline(is_number, KNeighborsRegressor(5) if _is_regression(y) else KNeighborsClassifier(5))


def make_grid_search(is_number, y, groups=None):
    """The inner folds keep `groups` together, as kNN Lab's do."""
    n_folds = 5 if _is_regression(y) else min(5, np.bincount(y).max())
    if groups is None:
        splitter = (KFold if _is_regression(y) else StratifiedKFold)(n_folds, shuffle=True, random_state=0)
    else:
        splitter = GroupKFold(min(n_folds, len(set(groups))))
    folds = list(splitter.split(y, y, groups))
    min_train_size = min(len(train) for train, _ in folds)
    grid = {
        "model__n_neighbors": [k for k in GRID_KS if k <= min_train_size],
        "model__weights": ["uniform", "distance"],
        "model__p": [1, 2],
    }
    scoring = "neg_mean_squared_error" if _is_regression(y) else "accuracy"
    return GridSearchCV(make_default_knn(is_number, y), grid, cv=folds, scoring=scoring)


def make_random_forest(is_number, y, groups=None):
    forest = RandomForestRegressor if _is_regression(y) else RandomForestClassifier
    return _make_pipeline(is_number, forest(200, random_state=0))


def compute_error(make_model, validator, is_number):
    """The error rate or the RMSE on the validator's folds."""
    X, y, task, errors = validator.X, validator.y, validator.task, []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        for fold in validator.folds:
            groups = None if validator.groups is None else validator.groups[fold.train]
            groups = validator.splitter.get_inner_groups(task.get_strata(y[fold.train]), groups)
            model = make_model(is_number, y[fold.train], groups).fit(X[fold.train], y[fold.train])
            errors.append(task.compute_errors(y[fold.test], model.predict(X[fold.test])))
    return task.to_headline(np.concatenate(errors).mean())
