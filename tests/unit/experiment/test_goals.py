"""Evaluating and tuning a rare class and a numeric target, and reopening a tuned result."""

import numpy as np
import pytest

from knncore.evaluation.cross_validation import NeighborBlock
from knncore.experiment.config import InputFile
from knncore.experiment.error_curve import compute_error_curve
from knncore.experiment.evaluation import summarize_evaluation, summarize_regression
from knncore.experiment.experiment import Experiment
from knncore.experiment.prediction import predict_case
from knncore.experiment.transitions import change_columns, change_settings
from knncore.experiment.tuning import tune_experiment
from knncore.tuning import nested_cv
from tests.helpers.sessions import format_csv


def create_config(seed=0, signal=1.0, numeric=False, n_rows=400, **settings):
    """Only the first of four features matters. About an eighth of the rows are "yes"."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 4)).round(3)
    latent = (signal * X[:, 0] + rng.normal(size=n_rows)).round(3)
    y = latent if numeric else np.where(latent > np.quantile(latent, 0.875), "yes", "no")
    content = format_csv("a,b,c,d,target", [[*row, target] for row, target in zip(X, y, strict=True)])
    return {"source": {"file": InputFile("a.csv", content.encode())}, "settings": settings}


def test_rare_class_is_the_default_positive_class_and_the_verdict_rests_on_the_ranking():
    experiment = Experiment.from_config(create_config(k=35))
    summary = summarize_evaluation(experiment)
    assert (experiment.resolved["positive"], experiment.resolved["threshold"]) == ("yes", None)
    assert summary["error_rate"] >= summary["baseline"] - 0.01
    assert (summary["verdict"]["code"], summary["warnings"]) == ("scores.verdict_ranking", [])
    assert summarize_evaluation(experiment.with_settings({"positive": ""}))["auc"] is None


def test_new_threshold_needs_no_vote_and_agrees_with_the_curve_and_the_case(monkeypatch):
    experiment = Experiment.from_config(create_config())
    plain, lowered = summarize_evaluation(experiment), experiment.with_settings({"threshold": 0.2})
    with monkeypatch.context() as patch:
        patch.delattr(NeighborBlock, "predict")
        summary = summarize_evaluation(lowered)
    assert summary["classes"][1]["recall"] > plain["classes"][1]["recall"] + 0.2
    assert summary["auc"] == plain["auc"]
    assert compute_error_curve(lowered)["points"][4]["errors"] == summary["errors"]
    prediction = predict_case(experiment.with_settings({"threshold": 0}), {"1": "-3"})
    assert (prediction["label"], prediction["threshold_note"]["code"]) == (1, "answer.threshold_reached")


def test_balanced_goal_selects_a_threshold_in_each_fold():
    experiment = Experiment.from_config(create_config(goal="balanced"))
    tuning = tune_experiment(experiment)
    assert tuning["tuned"]["balanced_error"] < 0.3 < tuning["default"]["balanced_error"]
    applied = summarize_evaluation(experiment.with_settings(tuning["settings"]))
    assert (applied["estimate_type"], applied["errors"]) == ("nested", tuning["tuned"]["errors"])
    config = change_settings(create_config(**tuning["settings"]), {"threshold": 0.9})
    assert config["settings"]["origin"] == "edited"


@pytest.mark.parametrize("seed", range(2))
def test_tuning_finds_nothing_in_random_targets(seed):
    ranking = tune_experiment(Experiment.from_config(create_config(seed, signal=0, goal="auc")))
    regression = tune_experiment(Experiment.from_config(create_config(seed, signal=0, numeric=True)))
    assert ranking["tuned"]["auc"] == pytest.approx(0.5, abs=0.11)
    assert regression["tuned"]["r2"] < 0.01


def test_regression_tuning_learns_the_one_relevant_feature():
    experiment = Experiment.from_config(create_config(signal=4, numeric=True))
    tuning = tune_experiment(experiment)
    weights = list(tuning["settings"]["feature_weights"].values())
    assert weights[0] == 1 and max(weights[1:]) < 0.3
    assert (tuning["metric"], tuning["verdict"]) == ("rmse", "better")
    assert (
        summarize_regression(experiment.with_settings(tuning["settings"]))["rmse"] == tuning["tuned"]["rmse"]
    )
    assert compute_error_curve(experiment)["points"][4]["value"] == pytest.approx(tuning["default"]["rmse"])


def test_tuning_record_replaces_the_search_only_for_the_same_data_and_split(monkeypatch):
    tuning = tune_experiment(Experiment.from_config(create_config(n_rows=120, goal="auc")))
    settings, searches = tuning["settings"], []
    monkeypatch.setattr(nested_cv, "search_params", lambda *arguments: searches.append(1) or arguments[2])
    reopened = summarize_evaluation(Experiment.from_config(create_config(n_rows=120, **settings)))
    assert (reopened["estimate_type"], reopened["auc"], searches) == ("nested", tuning["tuned"]["auc"], [])
    for config in (
        create_config(1, n_rows=120, **settings),
        create_config(n_rows=120, **{**settings, "split": "cv:4"}),
        create_config(n_rows=120, **{**settings, "tuning_record": "[1"}),
    ):
        searches.clear()
        summarize_evaluation(Experiment.from_config(config))
        assert searches


def test_another_target_clears_the_settings_that_refer_to_its_classes():
    config = create_config(positive="yes", threshold=0.3, goal="auc", k=9)
    assert change_columns(config, {"1": {"role": "label"}})["settings"] == {"k": 9}
    assert "threshold" not in change_settings(config, {"positive": "no"})["settings"]
