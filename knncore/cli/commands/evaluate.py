"""Test the model on labelled rows, and report its error."""

import argparse

from knncore.cli.arguments import (
    add_model_arguments,
    add_output_argument,
    add_source_arguments,
    add_split_arguments,
)
from knncore.cli.inputs import load_experiment
from knncore.cli.output import Report
from knncore.cli.saving import check_table_output, write_table_output
from knncore.cli.summaries import (
    ERROR_RATE_KEYS,
    REGRESSION_KEYS,
    describe_settings,
    describe_split,
    describe_target,
    describe_warnings,
    get_settings_fields,
    get_target_fields,
    list_input_notes,
    select_keys,
)
from knncore.evaluation.metrics import ClassificationScores
from knncore.evaluation.score_tables import describe_error_rate, describe_rmse, tabulate_class_scores
from knncore.experiment.evaluation import (
    EstimateContext,
    evaluate_experiment,
    list_estimate_notes,
    summarize_evaluation,
    summarize_regression,
)
from knncore.experiment.experiment import Experiment
from knncore.experiment.out_of_fold import export_out_of_fold
from knncore.messages import Message, message
from knncore.progress import track_range
from knncore.utils.formatting import Section
from knncore.utils.truncation import truncate_list

_MAX_LISTED_MISTAKES = 30
# These would only repeat the baseline's sentence.
_EVIDENT_VERDICTS = ("scores.verdict_better", "scores.mean_beaten")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_output_argument(parser, "each tested row with its out-of-fold prediction")
    add_model_arguments(parser)
    add_split_arguments(parser)


def run_command(options: argparse.Namespace) -> Report:
    file_type = check_table_output(options)
    with track_range(0, 0.2):
        _, experiment = load_experiment(options)
    report_task = _report_regression if experiment.dataset.task == "regression" else _report_classification
    with track_range(0.2, 1):
        context, fields, sections = report_task(experiment)
    settings, split = experiment.resolved, describe_split(experiment, context["split"])
    notes = [*list_input_notes(experiment), *list_estimate_notes(context)]
    notes += filter(None, (settings["split_note"], context["shuffled"]))
    if file_type:
        data, export_notes = export_out_of_fold(experiment, file_type)
        sections += write_table_output(options, data, len(evaluate_experiment(experiment).rows))
        notes += export_notes
    return Report(
        {
            **get_target_fields(experiment),
            **fields,
            "split": context["split"],
            "standing": context["estimate_type"],
            "settings": get_settings_fields(settings),
        },
        [
            describe_target(experiment),
            message("cli.tested_with", settings=describe_settings(experiment), split=split),
            *sections,
        ],
        notes,
        context["warnings"],
    )


def _report_classification(
    experiment: Experiment,
) -> tuple[EstimateContext, dict[str, object], list[Section]]:
    summary, scores = summarize_evaluation(experiment), evaluate_experiment(experiment).scores
    assert isinstance(scores, ClassificationScores)
    mistakes, auc = summary["mistakes"].tolist(), summary["auc"]
    fields = {
        **select_keys(summary, f"{ERROR_RATE_KEYS} auc"),
        "classes": [select_keys(each, "label support precision recall f1") for each in summary["classes"]],
        "confusion": scores.confusion.tolist(),
        "mistakes": mistakes,
    }
    sections: list[Section] = [
        *describe_error_rate(summary, _describe_mark(summary)),
        [] if auc is None else message("cli.auc", auc=f"{auc:.3f}", label=experiment.resolved["positive"]),
        *_describe_context(experiment, summary),
        *tabulate_class_scores(scores, experiment.evaluation_data.classes),
        message("cli.mistakes", rows=truncate_list(mistakes, limit=_MAX_LISTED_MISTAKES)) if mistakes else [],
    ]
    return summary, fields, sections


def _report_regression(experiment: Experiment) -> tuple[EstimateContext, dict[str, object], list[Section]]:
    summary = summarize_regression(experiment)
    sections = [*describe_rmse(summary, _describe_mark(summary)), *_describe_context(experiment, summary)]
    return summary, select_keys(summary, REGRESSION_KEYS), sections


def _describe_mark(context: EstimateContext) -> Message | None:
    estimate_type = context["estimate_type"]
    if estimate_type == "ordinary" or (estimate_type == "nested" and not context["is_fair"]):
        return None
    return message(f"tuning.mark_{estimate_type}")


def _describe_context(experiment: Experiment, context: EstimateContext) -> list[Section]:
    related = filter(None, (experiment.resolved["split_note"], context["shuffled"]))
    verdict = [] if context["verdict"]["code"] in _EVIDENT_VERDICTS else [context["verdict"]]
    return [*verdict, *describe_warnings(context["warnings"]), *related]
