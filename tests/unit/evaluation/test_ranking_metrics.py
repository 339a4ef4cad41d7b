"""ROC, precision-recall, gains and threshold selection."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import precision_recall_curve, roc_auc_score

from knncore.evaluation.ranking_metrics import compute_ranking_curves, compute_ranking_losses

IS_POSITIVE = np.array([1, 1, 0, 1, 0, 0, 1, 0, 0, 0], dtype=bool)
SCORES = np.array([0.8, 0.6, 0.6, 0.4, 0.4, 0.4, 0.2, 0.2, 0.0, 0.0])


@pytest.mark.parametrize("seed", range(10))
def test_curves_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    is_positive = rng.random(200) < 0.3
    scores = ((rng.random(200) + 0.3 * is_positive) / 1.3).round(1 if seed % 2 else 6)
    curves, auc = compute_ranking_curves(is_positive, scores), roc_auc_score(is_positive, scores)
    precision, recall, thresholds = precision_recall_curve(is_positive, scores)
    assert curves.auc == pytest.approx(auc)
    assert_allclose(curves.thresholds[::-1], thresholds)
    assert_allclose(curves.precision[::-1], precision[:-1])
    assert_allclose(curves.recall[::-1], recall[:-1])
    losses = compute_ranking_losses(is_positive, scores)
    assert [losses[is_positive].mean(), losses[~is_positive].mean()] == pytest.approx([1 - auc] * 2)


def test_scores_that_differ_by_rounding_form_one_step():
    curves = compute_ranking_curves(np.array([True, False]), np.array([0.1 + 0.2, 0.3]))
    assert (len(curves.thresholds), curves.auc) == (1, 0.5)


def test_gain_is_interpolated_within_a_step():
    assert compute_ranking_curves(IS_POSITIVE, SCORES).compute_gain(0.2) == 1.5 / 4


def test_thresholds_meet_their_requirements():
    curves = compute_ranking_curves(IS_POSITIVE, SCORES)
    assert [curves.find_threshold_for_costs(*costs) for costs in [(1, 10), (10, 1)]] == [0.2, 0.8]
    assert [curves.find_threshold_for_recall(recall) for recall in (0.5, 0.51, 1)] == [0.6, 0.4, 0.2]
    assert [curves.find_threshold_for_capacity(count) for count in (0, 3, 5, 99)] == [1, 0.6, 0.6, 0]
    assert compute_ranking_curves(~IS_POSITIVE, SCORES).find_threshold_for_costs(10, 1) == 1
