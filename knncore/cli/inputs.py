"""From a command's files and options to an experiment."""

import argparse
import re
import sys
from contextlib import suppress
from pathlib import Path

from knncore.cli.arguments import COLUMN_OPTIONS, SECOND_PREFIX, get_read_options, get_settings, parse_list
from knncore.cli.saving import STANDARD_STREAM, list_input_paths
from knncore.datasets import Dataset, find_column
from knncore.errors import InputError
from knncore.experiment.config import TEST_FILE_SPLIT, ExperimentConfig, InputFile, SecondFile
from knncore.experiment.experiment import Experiment
from knncore.experiment.markers import change_column_markers, change_table_markers
from knncore.experiment.sources import load_dataset, load_table, read_input_file
from knncore.experiment.transitions import change_columns, change_settings
from knncore.io import Table
from knncore.io.limits import MAX_BYTES
from knncore.io.options import ColumnOverride, ColumnOverrides, ReadOptions, Role
from knncore.messages import message
from knncore.serialization.opening import open_config
from knncore.serialization.project_file import is_project, parse_project
from knncore.serialization.snapshot import create_state
from knncore.utils.truncation import truncate_list

_ROLE_OPTIONS: dict[str, Role] = {
    "features": "feature",
    "ignore": "ignore",
    "group": "group",
    "label": "label",
}


def load_experiment(
    options: argparse.Namespace, second_path: str | None = None, requires_target: bool = True
) -> tuple[ExperimentConfig, Experiment]:
    """A table or a project, with the options overriding whatever the project stores."""
    if list_input_paths(options).count(STANDARD_STREAM) > 1:
        raise InputError("cli.stdin_twice")
    if options.group is not None and options.no_group:
        raise InputError("cli.exclusive_options", first="--group", second="--no-group")
    if options.cuts and options.task == "regression":
        raise InputError("cli.exclusive_options", first="--cuts", second="--task regression")
    config = open_config(_read_file(options.file), get_read_options(options))
    change = get_settings(options)
    if getattr(options, "test", None) is not None:
        second_path, change["split"] = options.test, TEST_FILE_SPLIT
    changes_p = "p" in change and change["p"] != config["settings"].get("p")
    config = _override_columns(config, options)
    if "split" in change:
        # The column of a `where:` split must not be taken for the target.
        config = change_settings(config, {"split": change["split"]})
    config = change_settings(_override_inferred_roles(config, options, requires_target), change)
    if changes_p and config["settings"].get("metric") != "minkowski":
        raise InputError("cli.power_without_minkowski")
    if second_path is not None:
        config["second"] = _load_second_file(second_path, get_read_options(options, SECOND_PREFIX))
    experiment = Experiment.from_config(config)
    if requires_target:
        _check_target(experiment.dataset)
    return config, experiment


def _read_file(path: str) -> InputFile:
    try:
        if path == STANDARD_STREAM:
            # One byte over the limit is enough for the reader to reject the input.
            return InputFile("stdin", sys.stdin.buffer.read(MAX_BYTES + 1))
        return read_input_file(Path(path))
    except OSError as error:
        raise InputError("cli.cannot_open", path=path, reason=error.strerror) from None


def _check_target(dataset: Dataset) -> None:
    if dataset.target_status == "ambiguous":
        candidates = [
            message("cli.candidate", column=candidate["name"], number=candidate["number"])
            for candidate in dataset.target_candidates
        ]
        raise InputError("cli.ambiguous_target", candidates=truncate_list(candidates))


def _load_second_file(path: str, read_options: ReadOptions) -> SecondFile:
    """A table, or a project's table with its stored read options."""
    file = _read_file(path)
    if not is_project(file.content):
        return {"file": file, "reading": read_options}
    snapshot = parse_project(file)
    if snapshot.values.get("edits"):
        raise InputError("share.edited_as_second", name=file.name)
    stored = create_state(snapshot.values, "en")["source"].get("reading", {})
    return {"file": snapshot.files["source"], "reading": {**stored, **read_options}}


def _split_column_prefix(table: Table, argument: str) -> tuple[str, str]:
    """Split `C=text`. The column is "" if no prefix names one, as in `<=50K`."""
    for separator in re.finditer("=", argument):
        with suppress(InputError):
            find_column(table, name := argument[: separator.start()])
            return name, argument[separator.end() :]
    if re.match(r"\w[^=]*=.", argument) and argument not in table.names:
        find_column(table, argument.partition("=")[0])  # Raises the error that lists the columns.
    return "", argument


def _override_markers(
    config: ExperimentConfig, table: Table, options: argparse.Namespace
) -> ExperimentConfig:
    """Apply --missing and --not-missing: first to the whole table, and then to single columns."""
    markers = [
        (*_split_column_prefix(table, argument), key)
        for key in ("missing", "not_missing")
        for argument in getattr(options, key)
    ]
    for column, text, key in sorted(markers, key=lambda marker: bool(marker[0])):
        change = {key: [text.strip()]}
        if column:
            config = change_column_markers(config, find_column(table, column), **change)
        elif "file" in config["source"]:
            config = change_table_markers(config, **change)
        else:
            # A sample has no read options.
            for number in range(1, len(table.names) + 1):
                config = change_column_markers(config, number, **change)
    return config


def _override_columns(config: ExperimentConfig, options: argparse.Namespace) -> ExperimentConfig:
    table, change = load_table(config["source"])[0], ColumnOverrides()

    def add_overrides(names: list[str], override: ColumnOverride) -> set[str]:
        numbers = [str(find_column(table, name)) for name in names]
        change.update((number, change.get(number, {}) | override) for number in numbers)
        return set(numbers)

    for name, (override, _) in COLUMN_OPTIONS.items():
        add_overrides(getattr(options, name.replace("-", "_")), override)
    for argument in options.as_ordinal:
        column, order = _split_column_prefix(table, argument)
        if column:
            # A level may itself start with "<", as in `<18<18-24`.
            levels = re.findall(r"<(<?[^<]+)", f"<{order}")
            add_overrides([column], {"kind": "ordinal", "order": [level.strip() for level in levels]})
        else:
            add_overrides(
                [argument] if argument in table.names else parse_list(argument), {"kind": "ordinal"}
            )
    config = _override_markers(config, table, options)
    named_by: dict[str, str] = {}
    for option, role in _ROLE_OPTIONS.items():
        names = [value] if isinstance(value := getattr(options, option), str) else value or []
        for number in add_overrides(names, {"role": role}):
            if (first := named_by.setdefault(number, option)) == option:
                continue
            name = table.names[int(number) - 1]
            if (first, option) == ("features", "label"):
                raise InputError("cli.label_is_feature", column=name)
            raise InputError("cli.two_roles", column=name, first=f"--{first}", second=f"--{option}")
    return change_columns(config, change)


def _override_inferred_roles(
    config: ExperimentConfig, options: argparse.Namespace, requires_target: bool
) -> ExperimentConfig:
    """Apply the options that depend on which columns are the target and the group."""
    if not (options.features or options.task or options.cuts):
        return config
    dataset, change = load_dataset(config["source"]), ColumnOverrides()
    if requires_target:
        _check_target(dataset)
    if options.features:
        features = {find_column(dataset.table, name) for name in options.features}
        change = {
            str(column.number): {"role": "ignore" if column.role == "feature" else column.role}
            for column in dataset.columns
            if column.number not in features
        }
    if dataset.target and options.cuts:
        change[str(dataset.target.number)] = {"role": "label", "cuts": options.cuts}
    elif dataset.target and options.task:
        change[str(dataset.target.number)] = {"role": "label", "task": options.task, "cuts": []}
    return change_columns(config, change)
