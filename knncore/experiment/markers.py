"""The rules for changing the missing-value markers of a configuration. Each function returns a new value."""

from collections.abc import Sequence
from typing import Any

from knncore.experiment.config import ExperimentConfig
from knncore.experiment.transitions import mark_edited, replace_columns


def change_column_markers(
    config: ExperimentConfig, number: int, missing: Sequence[str] = (), not_missing: Sequence[str] = ()
) -> ExperimentConfig:
    """Make the texts `missing` count as missing in column `number`, and `not_missing` count as values."""
    columns = config["source"].get("columns", {})
    override = _add_markers(columns.get(str(number), {}), missing, not_missing)
    return replace_columns(config, {**columns, str(number): override})


def change_table_markers(
    config: ExperimentConfig,
    missing: Sequence[str] = (),
    not_missing: Sequence[str] = (),
    cleared: Sequence[str] = (),
) -> ExperimentConfig:
    """The same for every column. `cleared` texts return to their default.

    The columns' own choices for these texts are dropped, since a project stores one for each column.
    """
    source, changed = config["source"].copy(), {*missing, *not_missing, *cleared}
    if not changed:
        return config
    source["reading"] = _add_markers(
        _remove_markers(source.get("reading", {}), changed), missing, not_missing
    )
    if "columns" in source:
        source["columns"] = {
            number: _remove_markers(override, changed) for number, override in source["columns"].items()
        }
    return {**config, "source": source, "settings": mark_edited(config["settings"])}


def _add_markers(options: Any, missing: Sequence[str], not_missing: Sequence[str]) -> Any:
    """`options` is a ColumnOverride or ReadOptions."""
    options = _remove_markers(options, {*missing, *not_missing})
    for key, texts in (("missing", missing), ("not_missing", not_missing)):
        if texts:
            options[key] = [*options.get(key, ()), *dict.fromkeys(texts)]
    return options


def _remove_markers(options: Any, texts: set[str]) -> Any:
    options = dict(options)
    for key in ("missing", "not_missing"):
        if kept := [text for text in options.pop(key, ()) if text not in texts]:
            options[key] = kept
    return options
