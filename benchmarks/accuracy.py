"""Errors on public tables of the default and tuned settings, of each scaling, and of scikit-learn.

Every model is tested on the same five folds, which keep related rows together, and every search sees only
a fold's training rows.
"""

import os
from pathlib import Path
from typing import get_args

import numpy as np

from benchmarks import peers
from benchmarks.datasets import FILES, REGRESSION_TARGETS, load_classification, load_regression
from benchmarks.timing import print_row
from knncore.experiment.evaluation import evaluate_experiment
from knncore.experiment.tuning import tune_experiment
from knncore.neighbors.params import Scale

PEERS = {
    "scikit-learn, k = 5": peers.make_default_knn,
    "GridSearchCV": peers.make_grid_search,
    "Random forest": peers.make_random_forest,
}
# Up to this size one row changes the error rate by 2 points or more, so a second mean excludes such tables.
MIN_ROW_COUNT = 50


def measure_errors(name, experiment, format_error):
    """Print and return the errors of the peers, the best scaling, the defaults and tuning."""
    experiment = experiment.with_settings({"split": experiment.cache.relation.default_split})
    dataset, result = experiment.dataset, tune_experiment(experiment)
    if result["tested"] != len(dataset.y_labeled):
        raise RuntimeError(f"Tuning tested only a sample of {name}, so its figure can't be compared")
    validator, is_number = experiment.evaluation_data.validator, dataset.feature_stats.is_number
    by_scale = (
        experiment.with_settings({**experiment.settings, "scale": scale}) for scale in get_args(Scale)
    )
    errors = [
        *(peers.compute_error(peer, validator, is_number) for peer in PEERS.values()),
        min(evaluate_experiment(each).headline for each in by_scale),
        result["default"]["value"],
        result["tuned"]["value"],
    ]
    shape = f"{len(dataset.y_labeled):,} × {len(dataset.features)}"
    print_row(name, shape, experiment.resolved["relation"] or "", *map(format_error, errors))
    return errors


def print_table_header():
    print_row("Table", "Size", "Related by", *PEERS, "Best scaling", "Default", "Tuned")
    print_row("---", "---:", "---", *["---:"] * (len(PEERS) + 3))


def report_classification(directory):
    print_table_header()
    table, is_large = [], []
    for name, file in FILES.items():
        experiment = load_classification(directory, file)
        table.append(measure_errors(name, experiment, "{:.1%}".format))
        is_large.append(len(experiment.dataset.y_labeled) > MIN_ROW_COUNT)
    means = {
        f"All {len(table)} tables": np.mean(table, axis=0),
        f"The {sum(is_large)} with over {MIN_ROW_COUNT} rows": np.mean(np.array(table)[is_large], axis=0),
    }
    for name, rates in means.items():
        print_row(f"**{name}**", "", "", *(f"**{rate:.1%}**" for rate in rates))
    print_ratios(
        "Tuned mean error, as a share of", {name: rates[-1] / rates for name, rates in means.items()}
    )


def report_regression(directory):
    print_table_header()
    table = np.array(
        [
            measure_errors(name.removesuffix(".csv"), load_regression(directory, name), "{:.4g}".format)
            for name in REGRESSION_TARGETS
        ]
    )
    print_ratios(
        "Tuned RMSE, as a share of", {f"Mean of {len(table)} tables": (table[:, -1:] / table).mean(axis=0)}
    )


def print_ratios(title, ratios):
    print()
    print_row(title, *PEERS)
    print_row("---", *["---:"] * len(PEERS))
    for name, values in ratios.items():
        print_row(name, *(f"{value:.2f}" for value in values[: len(PEERS)]))
    print()


def main():
    if not os.environ.get("KNNCORE_REAL_DATA"):
        print("Accuracy is skipped: KNNCORE_REAL_DATA is not set.")
        return
    report_classification(Path(os.environ["KNNCORE_REAL_DATA"]))
    report_regression(Path(os.environ["KNNCORE_REAL_DATA"]))
