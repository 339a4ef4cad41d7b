"""The figures that lessons quote, from the same functions that fill the page."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from knncore.datasets.edits import Case
from knncore.evaluation.ranking_metrics import compute_ranking_curves
from knncore.evaluation.validation_curve import compute_validation_curve
from knncore.experiment.config import Settings
from knncore.experiment.evaluation import evaluate_experiment, summarize_evaluation, summarize_regression
from knncore.experiment.experiment import Experiment
from knncore.experiment.prediction import Prediction, predict_case
from knncore.experiment.query import encode_typed_case
from knncore.utils.formatting import to_percent

Figures = dict[str, object]

_TOP_FRACTION = 0.1


@dataclass(frozen=True)
class Example:
    experiment: Experiment
    case: Case

    @property
    def values(self) -> list[float]:
        return [float(value) for value in encode_typed_case(self.experiment.dataset, self.case)[0]]

    @property
    def prediction(self) -> Prediction:
        return predict_case(self.experiment, self.case)

    @property
    def error_percent(self) -> float:
        return to_percent(summarize_evaluation(self.experiment)["error_rate"])

    @property
    def rmse(self) -> int:
        return round(summarize_regression(self.experiment)["rmse"])

    @property
    def positive_code(self) -> int:
        return self.experiment.dataset.classes.index(self.experiment.resolved["positive"] or "")

    def with_settings(self, change: Settings) -> Example:
        return replace(self, experiment=self.experiment.with_settings({**self.experiment.settings, **change}))


def get_size(example: Example) -> Figures:
    return {"rows": len(example.experiment.dataset.y_labeled), "k": example.experiment.params.k}


def get_case(example: Example) -> Figures:
    return get_size(example) | {"first": example.values[0], "second": example.values[1]}


def measure_nearest(example: Example) -> Figures:
    neighbor = example.prediction["neighbors"][0]
    first, second = abs(example.experiment.dataset.X[neighbor["row"] - 1] - example.values).tolist()
    distance = round(neighbor["distance"], 2)
    return {"name": neighbor["name"], "first": first, "second": second, "distance": distance}


def measure_boundary(example: Example) -> Figures:
    k = example.experiment.params.k
    last, beyond = example.with_settings({"k": k + 1}).prediction["neighbors"][-2:]
    return {"k": k, "last": round(last["distance"], 2), "beyond": round(beyond["distance"], 2)}


def count_votes(example: Example) -> Figures:
    prediction = example.prediction
    winner = prediction["class_votes"][0]
    return {
        "k": prediction["k"],
        "label": example.experiment.dataset.classes[winner["label"]],
        "votes": winner["votes"],
        "others": prediction["k"] - winner["votes"],
        "name": prediction["neighbors"][0]["name"],
    }


def get_ranges(example: Example) -> Figures:
    stats = example.experiment.dataset.feature_stats
    miles, games, ice_cream = (round(span, 2) for span in (stats.high - stats.low).tolist())
    return {"miles": miles, "games": games, "ice_cream": ice_cream}


def get_case_and_votes(example: Example) -> Figures:
    return get_case(example) | count_votes(example)


def scale_case(example: Example) -> Figures:
    stats = example.experiment.dataset.feature_stats
    first, second, _ = ((example.values - stats.low) / (stats.high - stats.low)).tolist()
    return get_case(example) | {"first_scaled": round(first, 4), "second_scaled": round(second, 4)}


def compare_votes_by_scale(example: Example) -> Figures:
    return count_votes(example) | {"before": count_votes(example.with_settings({"scale": "none"}))["label"]}


def compare_errors_by_scale(example: Example) -> Figures:
    before = example.with_settings({"scale": "none"}).error_percent
    return get_size(example) | {"before": before, "error": example.error_percent}


def compute_training_and_test_errors(example: Example) -> Figures:
    validator, params = example.experiment.evaluation_data.validator, example.experiment.params
    totals = compute_validation_curve(validator, params, [params.k]).training
    training = to_percent(int(totals.errors[0]) / totals.tested)
    return get_size(example) | {"training": training, "error": example.error_percent}


def create_k_comparison(other_k: int) -> Callable[[Example], Figures]:
    def compare(example: Example) -> Figures:
        before = example.with_settings({"k": other_k}).error_percent
        return get_size(example) | {"other_k": other_k, "before": before, "error": example.error_percent}

    return compare


def count_detections(example: Example) -> Figures:
    """Out-of-fold counts for the positive class."""
    result, summary = evaluate_experiment(example.experiment), summarize_evaluation(example.experiment)
    is_positive = result.y_true == example.positive_code
    is_selected = result.predictions.values == example.positive_code
    return get_size(example) | {
        "positives": int(is_positive.sum()),
        "found": int((is_selected & is_positive).sum()),
        "false_alarms": int((is_selected & ~is_positive).sum()),
        "error": example.error_percent,
        "baseline": to_percent(summary["baseline"]),
        "threshold": to_percent(example.experiment.params.threshold or 0),
    }


def score_case(example: Example) -> Figures:
    dataset, positive = example.experiment.dataset, example.positive_code
    votes = next(each for each in example.prediction["class_votes"] if each["label"] == positive)
    return get_size(example) | {
        "votes": votes["votes"],
        "share": to_percent(votes["share"]),
        "rate": to_percent(int(dataset.class_counts[positive]) / len(dataset.y_labeled)),
    }


def measure_ranking(example: Example) -> Figures:
    result = evaluate_experiment(example.experiment)
    assert result.predictions.scores is not None
    curves = compute_ranking_curves(result.y_true == example.positive_code, result.predictions.scores)
    gain = round(100 * curves.compute_gain(_TOP_FRACTION))
    return {"top": to_percent(_TOP_FRACTION), "gain": gain, "auc": round(curves.auc, 2)}


def average_neighbors(example: Example) -> Figures:
    prediction = example.prediction
    targets = [neighbor["target"] or 0.0 for neighbor in prediction["neighbors"]]
    return get_size(example) | {
        "area": example.values[0],
        "low": min(targets),
        "high": max(targets),
        "value": round(prediction["value"] or 0.0),
    }


def compute_typical_error(example: Example) -> Figures:
    return {"error": example.rmse, "baseline": round(summarize_regression(example.experiment)["baseline"])}


def create_rmse_comparison(other_k: int) -> Callable[[Example], Figures]:
    def compare(example: Example) -> Figures:
        before = example.with_settings({"k": other_k}).rmse
        return get_size(example) | {"other_k": other_k, "before": before, "error": example.rmse}

    return compare


def compare_rmse_by_features(example: Example) -> Figures:
    """`before` is the error without the second feature."""
    number = str(example.experiment.dataset.features[1].number)
    return {"before": example.with_settings({"feature_weights": {number: 0}}).rmse, "error": example.rmse}
