"""The Test view for a positive class: its ranking curves, and choosing the threshold from them."""

from knncore.app.session import Session
from knncore.experiment.config import ExperimentConfig
from knncore.experiment.threshold_curves import (
    RankingSummary,
    ThresholdChoice,
    ThresholdRequirement,
    choose_threshold,
    summarize_ranking,
)


def get_ranking_curves(session: Session, config: ExperimentConfig) -> RankingSummary:
    return summarize_ranking(session.get_experiment(config))


def find_threshold(
    session: Session, config: ExperimentConfig, requirement: ThresholdRequirement
) -> ThresholdChoice:
    return choose_threshold(session.get_experiment(config), requirement)
