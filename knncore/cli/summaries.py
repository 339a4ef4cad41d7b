"""The parts of a report that several commands share."""

from collections.abc import Iterable, Mapping

from knncore.evaluation.score_tables import describe_params
from knncore.experiment.bias_warnings import EvaluationWarning
from knncore.experiment.dataset_summary import list_reading_notes
from knncore.experiment.experiment import Experiment
from knncore.experiment.settings import ResolvedSettings
from knncore.messages import Message, message

ERROR_RATE_KEYS = "tested errors error_rate accuracy interval baseline baseline_label"
REGRESSION_KEYS = "tested rmse mae r2 interval baseline"


def select_keys(values: Mapping[str, object], keys: str) -> dict[str, object]:
    """The entries named in the space-separated `keys`."""
    return {key: values[key] for key in keys.split()}


def get_settings_fields(settings: ResolvedSettings) -> dict[str, object]:
    return select_keys(
        settings, "k metric p weights scale feature_weights split seed grouping positive threshold"
    )


def get_target_fields(experiment: Experiment) -> dict[str, object]:
    target = experiment.dataset.target
    return {"label": target.name if target else None, "task": experiment.dataset.task}


def describe_target(experiment: Experiment) -> Message:
    dataset = experiment.dataset
    assert dataset.target is not None
    return message(f"cli.target_{dataset.task}", column=dataset.target.name, count=len(dataset.features))


def describe_settings(experiment: Experiment) -> Message:
    return describe_params(experiment.params)


def describe_split(experiment: Experiment, split: str) -> str:
    second = experiment.second
    return second["file"].name if second and experiment.uses_test_file else split


def describe_warnings(warnings: Iterable[EvaluationWarning]) -> list[Message]:
    """Each warning, with the options that remove its cause."""
    described = []
    for warning in warnings:
        note, options = warning["message"], " ".join(_list_fix_options(warning))
        described.append(
            message(
                "cli.warning",
                warning=message("cli.with_fix", note=note, options=options) if options else note,
            )
        )
    return described


def list_input_notes(experiment: Experiment) -> list[Message]:
    """How the file was read, and where the settings depart from the defaults."""
    return [*list_reading_notes(experiment.dataset), *experiment.resolved["notes"]]


def _list_fix_options(warning: EvaluationWarning) -> list[str]:
    fix = warning["fix"] or {}
    options = [
        f"--{each['role']} {number}" for number, each in fix.get("columns", {}).items() if "role" in each
    ]
    settings = fix.get("settings", {})
    if "split" in settings:
        options.append(f"--split {settings['split']}")
    return options
