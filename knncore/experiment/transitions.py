"""The rules for changing a configuration. Each function returns a new value."""

from collections.abc import Collection
from typing import cast

from knncore.experiment.config import ExperimentConfig, Settings, Source
from knncore.experiment.sources import load_table
from knncore.experiment.splitting import CONDITION_PREFIX, parse_condition
from knncore.io.options import ColumnOverrides

# These say how to test or tune, so changing them doesn't edit a tuned model.
_EVALUATION_SETTINGS = {"split", "seed", "grouping", "positive", "threshold", "goal", "origin"}
# These refer to the target's classes.
_CLASS_SETTINGS = ("positive", "threshold", "goal")


def _remove_settings(settings: Settings, names: Collection[str]) -> Settings:
    return cast(Settings, {name: value for name, value in settings.items() if name not in names})


def mark_edited(settings: Settings) -> Settings:
    if settings.get("origin") != "tuned":
        return settings
    return {**_remove_settings(settings, ["tuning_record", "tuning_scale"]), "origin": "edited"}


def change_settings(
    config: ExperimentConfig, change: Settings, cleared: Collection[str] = ()
) -> ExperimentConfig:
    """Set `change` and remove `cleared`. Tuned settings count as edited once a model parameter changes."""
    settings = config["settings"]
    changed = {name for name, value in change.items() if settings.get(name) != value} | (
        settings.keys() & cleared
    )
    if "positive" in changed and "threshold" not in change:
        cleared = [*cleared, "threshold"]
    if changed - _EVALUATION_SETTINGS or ("threshold" in changed and settings.get("goal") == "balanced"):
        settings = mark_edited(settings)
    if change.get("origin") == "threshold" and "origin" in settings:
        change = _remove_settings(change, ["origin"])  # The earlier origin already marks the estimate.
    return exclude_split_column({**config, "settings": {**_remove_settings(settings, cleared), **change}})


def _find_split_column(source: Source, settings: Settings) -> str | None:
    split = settings.get("split", "")
    condition = parse_condition(load_table(source)[0], split) if split.startswith(CONDITION_PREFIX) else None
    return str(condition[0]) if condition else None


def exclude_split_column(config: ExperimentConfig) -> ExperimentConfig:
    """The column of a `where:` split is no feature."""
    number = _find_split_column(config["source"], config["settings"])
    if number is None or config["source"].get("columns", {}).get(number, {}).get("role") not in (
        None,
        "feature",
    ):
        return config
    return change_columns(config, {number: {"role": "ignore"}})


def change_columns(config: ExperimentConfig, change: ColumnOverrides) -> ExperimentConfig:
    """Merge `change` into the column overrides.

    The role of a former target, and of a column with a new kind, is inferred again. So the result is the
    same for a table as for a project, which stores every role.
    """
    before = config["source"].get("columns", {})
    columns = {number: override.copy() for number, override in before.items()}
    has_new_target = any(override.get("role") == "label" for override in change.values())
    for number, override in columns.items():
        new, is_target = change.get(number, {}), override.get("role") == "label"
        is_former_target = is_target and has_new_target and new.get("role") != "label"
        if is_former_target or ("kind" in new and not is_target):
            override.pop("role", None)
        if is_former_target or new.keys() & {"kind", "task"}:
            override.pop("task", None)
            override.pop("cuts", None)
    for number, override in change.items():
        columns[number] = columns.get(number, {}) | override
    settings = config["settings"]
    is_retargeted = any(
        columns[number] != before.get(number)
        and (columns[number].get("role") == "label" or override.keys() & {"task", "cuts"})
        for number, override in change.items()
    )
    if is_retargeted:
        settings = _remove_settings(settings, _CLASS_SETTINGS)
    return replace_columns(
        {**config, "settings": settings}, {number: each for number, each in columns.items() if each}
    )


def replace_columns(config: ExperimentConfig, columns: ColumnOverrides) -> ExperimentConfig:
    """Settings that were tuned for other columns count as edited."""
    if columns == config["source"].get("columns", {}):
        return config
    source = config["source"].copy()
    source.pop("columns", None)
    if columns:
        source["columns"] = columns
    settings = mark_edited(config["settings"])
    # A `where:` split ends when its column becomes a feature again.
    number = _find_split_column(source, settings)
    if number and columns.get(number, {}).get("role", "feature") == "feature":
        settings = _remove_settings(settings, ["split"])
    return {**config, "source": source, "settings": settings}
