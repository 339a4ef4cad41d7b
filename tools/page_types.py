"""Generate the page's types, option lists, message catalogues and sample list from `knncore`."""

import inspect
import json
import pkgutil
import sys
from collections.abc import Set
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import numpy as np
from numpy.typing import NDArray

from knncore import __version__
from knncore.app import handlers
from knncore.app.rpc import find_handler
from knncore.app.session import StoredFile
from knncore.datasets.samples import SAMPLES
from knncore.experiment.config import InputFile
from knncore.io.limits import MAX_DIRECTORY_FILES
from knncore.io.options import Kind, Role
from knncore.messages import Language, catalogue
from knncore.neighbors.params import Metric, Scale, Weights
from knncore.serialization.state import Control, State
from knncore.tuning.objective import Goal
from tools import added_samples

GENERATED = Path(__file__).parent.parent / "web" / "src" / "generated"

OPERATIONS = [
    f"{module.name}.{name}"
    for module in pkgutil.iter_modules(handlers.__path__)
    for name, function in vars(import_module(f"{handlers.__name__}.{module.name}")).items()
    if inspect.isfunction(function)
    and function.__module__.endswith(f".handlers.{module.name}")
    and not name.startswith("_")
    and list(inspect.signature(function).parameters)[:1] == ["session"]
]

_OPTION_LISTS = {
    "METRICS": Metric,
    "SCALES": Scale,
    "WEIGHTINGS": Weights,
    "GOALS": Goal,
    "KINDS": Kind,
    "ROLES": Role,
    "CONTROLS": Control,
}

_SIMPLE_TYPES: dict[Any, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    bytes: "Uint8Array<ArrayBuffer>",
    type(None): "null",
    Any: "unknown",
    object: "unknown",
    InputFile: "FileRef",
    StoredFile: "FileRef",
    NDArray[np.uint8]: "Uint8Array",
    NDArray[np.int16]: "Int16Array",
    NDArray[np.int32]: "Int32Array",
    NDArray[np.float32]: "Float32Array",
    NDArray[np.float64]: "Float64Array",
}


class TypeScriptEmitter:
    """Converts annotations to TypeScript, and collects an interface for each TypedDict."""

    def __init__(self) -> None:
        self.interfaces = {"FileRef": "export interface FileRef { id: string; name: string }\n"}
        self._classes: dict[str, Any] = {}

    def convert_type(self, hint: Any) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if hint in _SIMPLE_TYPES:
            return _SIMPLE_TYPES[hint]
        if is_typeddict(hint):
            return self._declare_interface(hint)
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if origin is Union:
            return " | ".join(map(self.convert_type, arguments))
        if origin is list:
            return f"Array<{self.convert_type(arguments[0])}>"
        if origin is dict:
            return f"Record<{self.convert_type(arguments[0])}, {self.convert_type(arguments[1])}>"
        raise TypeError(f"{hint!r} has no TypeScript equivalent")

    def convert_fields(self, hints: dict[str, Any], optional: Set[str] = frozenset()) -> str:
        lines = (
            f"  {name}{'?' * (name in optional)}: {self.convert_type(hint)};\n"
            for name, hint in hints.items()
        )
        return "{\n" + "".join(lines) + "}"

    def _declare_interface(self, typed_dict: Any) -> str:
        name: str = typed_dict.__name__
        if name not in self._classes:
            self._classes[name] = typed_dict
            fields = self.convert_fields(get_type_hints(typed_dict), typed_dict.__optional_keys__)
            self.interfaces[name] = f"export interface {name} {fields}\n"
        if self._classes[name] is not typed_dict:
            raise TypeError(f"two TypedDicts are named {name}")
        return name


def declare_types() -> str:
    emitter = TypeScriptEmitter()
    emitter.convert_type(State)
    entries = []
    for name in OPERATIONS:
        hints = get_type_hints(find_handler(name))
        result = emitter.convert_type(hints.pop("return"))
        arguments = {key: hint for key, hint in hints.items() if key not in ("session", "payload")}
        entries.append(f'"{name}": {{ arguments: {emitter.convert_fields(arguments)}; result: {result} }};\n')
    return "".join([*emitter.interfaces.values(), "export interface Operations {\n", *entries, "}\n"])


def declare_constant(name: str, value: object, suffix: str = "") -> str:
    return f"export const {name} = {json.dumps(value, ensure_ascii=False, indent=1)}{suffix};\n"


def main(samples_directory: Path, *sample_files: Path) -> None:
    """`samples_directory` receives the files that knncore needs to offer `sample_files`."""
    entries = catalogue()
    added_ids, added_entries = added_samples.prepare_samples(list(sample_files), samples_directory, entries)
    entries = entries | added_entries
    entries = {code: entry for code, entry in entries.items() if not code.startswith("cli.")}
    texts = {language: {code: entries[code][language] for code in entries} for language in get_args(Language)}
    constants = [
        declare_constant("sampleIds", [*SAMPLES, *added_ids]),
        declare_constant("maxDirectoryFiles", MAX_DIRECTORY_FILES),
        declare_constant("version", __version__),
        *(declare_constant(name, get_args(options), " as const") for name, options in _OPTION_LISTS.items()),
    ]
    files = {
        "types.ts": declare_types(),
        "catalogues.ts": declare_constant("catalogues", texts),
        "constants.ts": "".join(constants),
    }
    GENERATED.mkdir(exist_ok=True)
    for name, text in files.items():
        (GENERATED / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
