"""The Tune view."""

from knncore.app.session import Session
from knncore.experiment.config import ExperimentConfig
from knncore.experiment.tuning import TuningSummary, tune_experiment


def run_tuning(session: Session, config: ExperimentConfig) -> TuningSummary:
    return tune_experiment(session.get_experiment(config))
