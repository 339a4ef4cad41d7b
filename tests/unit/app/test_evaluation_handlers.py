"""The Test view's operations for a positive class and for regression."""

import numpy as np
import pytest

from knncore.app.handlers.headline import get_evaluation, get_regression_evaluation
from knncore.app.handlers.residuals import get_predicted_against_actual, list_largest_errors
from knncore.app.handlers.test import compare_scaling
from knncore.app.handlers.threshold import find_threshold, get_ranking_curves
from tests.helpers.sessions import format_csv, open_csv

POINTS = np.random.default_rng(0).normal(size=(2500, 3)).round(4)
RARE_CSV = format_csv(
    "a,b,label", [(a, b, "yes" if a + noise > 1.8 else "no") for a, b, noise in POINTS[:900]]
)
REGRESSION_CSV = format_csv("a,b,target", [(a, b, round(3 * a + noise, 4)) for a, b, noise in POINTS])
REQUIREMENT = {"false_positive_cost": 1, "false_negative_cost": 8, "recall_percent": 70, "capacity": 100}


def count_selected(session, config, threshold):
    """(false positives, true positives) in the confusion matrix at `threshold`."""
    changed = {**config, "settings": {**config["settings"], "threshold": threshold}}
    return tuple(get_evaluation(session, changed)["confusion"][1::2].tolist())


@pytest.mark.parametrize("settings", [{"k": 7}, {"k": 49, "weights": "distance"}])
def test_each_step_matches_the_confusion_matrix_at_its_threshold(settings):
    session, config = open_csv(RARE_CSV, **settings)
    ranking = get_ranking_curves(session, config)
    steps = ranking["steps"]
    assert 5 < len(steps) <= 400
    assert (steps[-1]["true_positives"], steps[-1]["false_positives"]) == (
        ranking["n_positive"],
        ranking["n_negative"],
    )
    for step in steps[:: 1 + len(steps) // 20]:
        assert count_selected(session, config, step["threshold"]) == (
            step["false_positives"],
            step["true_positives"],
        )


def test_thresholds_meet_their_requirements():
    session, config = open_csv(RARE_CSV, k=29)
    n_positive = get_ranking_curves(session, config)["n_positive"]
    candidates = [count_selected(session, config, votes / 29) for votes in range(30)]
    costs, recall, capacity = (
        count_selected(
            session, config, find_threshold(session, config, {**REQUIREMENT, "kind": kind})["threshold"]
        )
        for kind in ("costs", "recall", "capacity")
    )
    assert costs[0] - 8 * costs[1] == min(false - 8 * true for false, true in candidates)
    assert recall == min(counts for counts in candidates if counts[1] >= 0.7 * n_positive)
    assert capacity == max(counts for counts in candidates if sum(counts) <= 100)


def test_capacity_below_the_first_step_is_reported():
    choice = find_threshold(*open_csv(RARE_CSV, k=1), {**REQUIREMENT, "kind": "capacity", "capacity": 3})
    assert (choice["threshold"], choice["outcome"]["code"]) == (1, "ranking.capacity_exceeded")


def test_regression_lists_and_plots_the_largest_error():
    session, config = open_csv(REGRESSION_CSV)
    rows = [row for page in (1, 2) for row in list_largest_errors(session, config, page)["rows"]]
    errors = [abs(row["predicted"] - row["actual"]) for row in rows]
    assert errors == sorted(errors, reverse=True)
    assert rows[0]["actual"] == float(REGRESSION_CSV.splitlines()[rows[0]["row"]].split(",")[-1])
    points = get_predicted_against_actual(session, config)
    assert points["tested"] == 2500 > len(points["actual"])
    assert np.abs(points["predicted"] - points["actual"]).max() == errors[0]
    scaled = compare_scaling(session, config)["scaled"]
    assert scaled["value"] == pytest.approx(get_regression_evaluation(session, config)["rmse"])
