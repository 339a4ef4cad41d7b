""" "Show the Python": a script that reproduces the results on screen.

Text from the data enters the script only through `repr`, so it can never become code.
"""

import io
import re
from collections.abc import Mapping
from typing import TypedDict

import numpy as np

from knncore.app.python_source import format_call, format_keywords, format_number, wrap_items
from knncore.app.session import Session
from knncore.datasets.edits import Case
from knncore.errors import InputError
from knncore.experiment.config import ExperimentConfig, InputFile, Source
from knncore.experiment.experiment import Experiment
from knncore.experiment.query import encode_typed_case, find_held_out_rows, get_default_case
from knncore.experiment.tuning import create_tuner
from knncore.messages import Message, message

_MAX_NAMED_COLUMNS = 12
_FIT_ALL_ROWS = "model.fit(data.X, data.y)"
# A format specification would round a half to even, where the page rounds it up.
_PRINT_ERROR_RATE = [
    "percent = (2000 * errors + tested) // (2 * tested) / 10",
    "print(f'Error rate: {percent}% ({errors} of {tested})')",
]
_PRINT_RMSE = ["print(f'Typical error (RMSE): {rmse:.6g}')"]


class ScriptSection(TypedDict):
    """A comment, which holds no text from the data, and the lines under it."""

    comment: Message
    lines: list[str]


def get_script(session: Session, config: ExperimentConfig, case: Case) -> list[ScriptSection]:
    experiment, source = session.get_experiment(config), config["source"]
    loader = "load_file" if "file" in source else "load_sample"
    estimator = "KNNRegressor" if _is_regression(experiment) else "KNNClassifier"
    test = _write_test(experiment, source)
    imports = [f"from knncore import {estimator}", f"from knncore.loading import {loader}"]
    if test["lines"] and not experiment.uses_test_file:
        imports.insert(1, "from knncore.evaluation import evaluate")
    held_out = find_held_out_rows(experiment, case).tolist()
    if held_out:
        imports.insert(0, "import numpy as np")
    return [
        {"comment": message("script.needs"), "lines": imports},
        _write_loading(source, loader),
        _write_training(experiment, estimator),
        _write_example(experiment, held_out) if held_out else _write_prediction(experiment, case),
        test,
    ]


def pack_script(session: Session, config: ExperimentConfig, name: str, script: str) -> bytes:
    """A ZIP archive of the script, and of the user's files at the paths from which it reads them."""
    # Imported here, so that showing the script doesn't download the module.
    import zipfile

    source, experiment = config["source"], session.get_experiment(config)
    files = {_get_file_name(source["file"]): source["file"].content} if "file" in source else {}
    if experiment.uses_test_file and experiment.second:
        files[_get_test_path(experiment.second["file"], source)] = experiment.second["file"].content
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in {name: script.encode(), **files}.items():
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _is_regression(experiment: Experiment) -> bool:
    return experiment.dataset.task == "regression"


def _get_file_name(file: InputFile) -> str:
    """A name from a link or a project can be any text, but must be neither a path nor a module's name."""
    name = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", file.name).rstrip(". ") or "data"
    return f"{name}.txt" if re.search(r"\.(py[cdw]?|so)$", name, re.IGNORECASE) else name


def _get_test_path(file: InputFile, source: Source) -> str:
    """One directory can't hold two files of one name, and the script must not test on the training file."""
    name = _get_file_name(file)
    has_same_name = "file" in source and _get_file_name(source["file"]).casefold() == name.casefold()
    return f"test/{name}" if has_same_name else name


def _write_loading(source: Source, loader: str) -> ScriptSection:
    given: Mapping[str, object] = source
    choices = {name: given[name] for name in ("reading", "columns", "edits") if given.get(name)}
    if "file" in source:
        comment, name = message("script.load_file"), _get_file_name(source["file"])
    else:
        comment, name = message("script.load_sample"), source["sample"]
        choices.pop("reading", None)
    return {
        "comment": comment,
        "lines": format_call(f"data = {loader}", [repr(name), *format_keywords(choices)]),
    }


def _write_training(experiment: Experiment, estimator: str) -> ScriptSection:
    resolved = experiment.resolved
    settings: dict[str, object] = {"n_neighbors": resolved["k"], "metric": resolved["metric"]}
    if resolved["metric"] == "minkowski":
        settings["p"] = resolved["p"]
    settings |= {"scale": resolved["scale"], "weights": resolved["weights"]}
    if any(weight != 1 for weight in resolved["feature_weights"].values()):
        settings["feature_weights"] = list(resolved["feature_weights"].values())
    arguments = format_keywords(settings)
    if experiment.params.categorical:
        arguments.append("categorical=data.categorical")
    if resolved["threshold"] is not None:
        arguments.append(f"positive=list(data.classes).index({resolved['positive']!r})")
        arguments.append(f"threshold={resolved['threshold']!r}")
    lines = format_call(f"model = {estimator}", arguments)
    return {"comment": message("script.train"), "lines": [*lines, _FIT_ALL_ROWS]}


def _print_prediction(experiment: Experiment, row: str) -> str:
    value = f"model.predict({row})[0]"
    return f"print('Prediction:', {value if _is_regression(experiment) else f'data.classes[{value}]'})"


def _write_example(experiment: Experiment, held_out: list[int]) -> ScriptSection:
    return {
        "comment": message("script.example", row=int(experiment.dataset.labeled_rows[held_out[0]]) + 1),
        "lines": [
            *format_call(
                "others = np.delete", ["np.arange(len(data.y))", *format_keywords({"obj": held_out})]
            ),
            "model.fit(data.X[others], data.y[others])",
            _print_prediction(experiment, f"data.X[[{held_out[0]}]]"),
            _FIT_ALL_ROWS,
        ],
    }


def _write_prediction(experiment: Experiment, case: Case) -> ScriptSection:
    row, features = encode_typed_case(experiment.dataset, case)[0], experiment.dataset.features
    if np.isnan(row).all():
        return {"comment": message("script.blank_case"), "lines": []}
    typed = get_default_case(experiment.dataset) | case
    values = [
        repr(typed[str(column.number)])
        if column.has_named_values and not np.isnan(value)
        else format_number(value)
        for column, value in zip(features, row.tolist(), strict=True)
    ]
    if len(features) <= _MAX_NAMED_COLUMNS:
        listed = [f"    {value},  # {c.name!r}" for value, c in zip(values, features, strict=True)]
    else:
        listed = wrap_items(values)
    return {
        "comment": message("script.average" if _is_regression(experiment) else "script.predict"),
        "lines": ["new_case = data.encode([", *listed, "])", _print_prediction(experiment, "new_case")],
    }


def _write_test(experiment: Experiment, source: Source) -> ScriptSection:
    origin, resolved = experiment.settings.get("origin"), experiment.resolved
    try:
        validator = experiment.evaluation_data.validator
        validator.check_k(experiment.params.k)
    except InputError:
        return {"comment": message("script.no_test"), "lines": []}
    # Tuning never sees a test file, so the ordinary test equals the page's, unless that took only a sample.
    if origin == "tuned" and (not experiment.uses_test_file or create_tuner(experiment).schedule.n_skipped):
        return {"comment": message("script.tuned"), "lines": []}
    if experiment.uses_test_file:
        return _write_file_test(experiment, source)
    options: dict[str, object] = {"split": resolved["split"]}
    if validator.splitter.is_shuffled:
        options["seed"] = resolved["seed"]
    if resolved["relation"]:
        options["grouping"] = resolved["grouping"]
    lines = format_call("result = evaluate", ["model", "data.X", "data.y", *format_keywords(options)])
    if _is_regression(experiment):
        lines += ["rmse = result.scores.rmse", *_PRINT_RMSE]
    else:
        lines += ["errors, tested = result.scores.errors, result.scores.tested", *_PRINT_ERROR_RATE]
    return {"comment": message("script.test_chosen" if origin else "script.test"), "lines": lines}


def _write_file_test(experiment: Experiment, source: Source) -> ScriptSection:
    second = experiment.second
    assert second is not None
    path = _get_test_path(second["file"], source)
    reading = format_keywords({"reading": second["reading"]} if second.get("reading") else {})
    lines = format_call("test = data.load_test", [repr(path), *reading])
    if _is_regression(experiment):
        lines += ["rmse = ((model.predict(test.X) - test.y) ** 2).mean() ** 0.5", *_PRINT_RMSE]
    else:
        lines += ["errors, tested = (model.predict(test.X) != test.y).sum(), len(test.y)", *_PRINT_ERROR_RATE]
    return {
        "comment": message("script.test_file_apart" if "/" in path else "script.test_file"),
        "lines": lines,
    }
