"""The one table of fields: its path in the state, its key in a link, and its limits.

Links and projects outlive releases, so a key or a value may be added here but never changed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

from knncore.datasets.column_builder import MAX_ORDINAL_LEVELS
from knncore.datasets.edits import Edit
from knncore.datasets.image_inference import IMAGE_SHAPE_PATTERN
from knncore.datasets.images.encoding import IMAGE_KEYS
from knncore.datasets.target_encoding import MAX_CUTS
from knncore.errors import InputError
from knncore.evaluation.related_rows import Grouping
from knncore.evaluation.tasks import TaskName
from knncore.experiment.config import Settings
from knncore.experiment.query import Focus
from knncore.io.options import Kind, MergedCells, Rescaling, Role, Syntax
from knncore.messages import Language
from knncore.neighbors.params import Metric, Scale, Weights
from knncore.serialization.field_types import (
    ColumnMapField,
    EditField,
    EnumField,
    FieldType,
    FloatField,
    IntegerField,
    ListField,
    PatternField,
    RecordField,
    SplitField,
    TagsField,
    TextField,
    UnionField,
)
from knncore.serialization.state import Control, LessonPosition, View

VERSION = 2

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}

FieldValues = dict[str, Any]
"""A flattened state, by field key."""


@dataclass(frozen=True)
class Field:
    key: str
    path: str
    field_type: FieldType


def _create_enum(words: Any) -> EnumField:
    return EnumField({word: word for word in get_args(words)})


def _create_enum_of_key(owner: type, name: str) -> EnumField:
    return _create_enum(get_type_hints(owner)[name])


NAME_FIELD = TextField(1000)
_CELL_FIELD = TextField(100_000)
_COUNT = IntegerField(1, 10**9)
_ROW_COUNT = IntegerField(0, 10**9)
_YES_NO = EnumField({"yes": True, "no": False})
_MARKERS = ListField(NAME_FIELD, 200, ";")
_COLUMN = TagsField(
    {
        "kind": _create_enum(Kind),
        "role": _create_enum(Role),
        "task": _create_enum(TaskName),
        "cuts": UnionField([EnumField({"median": "median"}), ListField(FloatField(-1e300), MAX_CUTS, ";")]),
        "merge_case": EnumField({"merge-case": True, "keep-case": False}),
        "merge_spellings": EnumField({"merge-spellings": True, "keep-spellings": False}),
        "order": ListField(NAME_FIELD, MAX_ORDINAL_LEVELS, ";"),
        "missing": _MARKERS,
        "not_missing": _MARKERS,
        "infer_missing": EnumField({"infer-missing": True, "fixed-missing": False}),
        "empty_as_zero": EnumField({"empty-as-zero": True, "keep-empty": False}),
        "plain_numbers": EnumField({"plain-numbers": True, "convert-numbers": False}),
        "unit": TextField(40),
        "fractions": EnumField({"fractions": True, "percent-points": False}),
        "day_first": EnumField({"day-first": True, "month-first": False}),
    }
)
_EDIT = EditField(
    {
        "action": _create_enum_of_key(Edit, "action"),
        "row": _COUNT,
        "values": ColumnMapField(_CELL_FIELD, ("pixels",)),
        "label": _CELL_FIELD,
    },
    required_parts={
        "add": {"values"},
        "move": {"row", "values"},
        "relabel": {"row", "label"},
        "remove": {"row"},
    },
)
_COLUMN_FORMAT = TagsField(
    {"decimal": EnumField(DECIMALS), "unit": TextField(40), "rescaling": _create_enum(Rescaling)}
)
READ_OPTION_FIELDS: dict[str, FieldType] = {
    "sheet": NAME_FIELD,
    "encoding": TextField(40),
    "header": _YES_NO,
    "separator": EnumField(SEPARATORS),
    "decimal": EnumField(DECIMALS),
    "missing": _MARKERS,
    "not-missing": _MARKERS,
    "image-shape": PatternField(IMAGE_SHAPE_PATTERN),
    "title-rows": _ROW_COUNT,
    "subheader-rows": _ROW_COUNT,
    "footer-rows": _ROW_COUNT,
    "keep-extras": _YES_NO,
    "merged-cells": _create_enum(MergedCells),
    "syntax": _create_enum(Syntax),
    "column-formats": ColumnMapField(_COLUMN_FORMAT),
}

_FIELDS = [
    Field("sample", "source.sample", NAME_FIELD),
    *(
        Field(name, f"source.reading.{name.replace('-', '_')}", field_type)
        for name, field_type in READ_OPTION_FIELDS.items()
    ),
    Field("columns", "source.columns", ColumnMapField(_COLUMN)),
    Field("k", "settings.k", _COUNT),
    Field("metric", "settings.metric", _create_enum(Metric)),
    Field("p", "settings.p", FloatField(1)),
    Field("weights", "settings.weights", _create_enum(Weights)),
    Field("scale", "settings.scale", _create_enum(Scale)),
    Field("column-weights", "settings.feature_weights", ColumnMapField(FloatField(0))),
    Field("split", "settings.split", SplitField()),
    Field("seed", "settings.seed", IntegerField(0, 2**32 - 1)),
    Field("grouping", "settings.grouping", _create_enum(Grouping)),
    Field("positive", "settings.positive", _CELL_FIELD),
    Field("threshold", "settings.threshold", FloatField(0, 1)),
    Field("tuning-scale", "settings.tuning_scale", _create_enum(Scale)),
    Field("tuning-record", "settings.tuning_record", TextField(10**7)),
    Field("origin", "settings.origin", _create_enum_of_key(Settings, "origin")),
    Field("goal", "settings.goal", _create_enum_of_key(Settings, "goal")),
    Field("case", "case", ColumnMapField(_CELL_FIELD, IMAGE_KEYS)),
    Field("edits", "source.edits", ListField(_EDIT, 100_000, ";")),
    *(
        Field(f"second-{name}", f"second.reading.{name.replace('-', '_')}", field_type)
        for name, field_type in READ_OPTION_FIELDS.items()
    ),
    Field("view", "view", _create_enum(View)),
    Field("axes", "axes", ListField(_COUNT, 2)),
    Field("map", "map", _YES_NO),
    Field("focus", "focus", RecordField({"kind": _create_enum_of_key(Focus, "kind"), "row": _COUNT})),
    Field("step", "step", IntegerField(1, 6)),
    Field("long-curve", "long_curve", _YES_NO),
    Field(
        "lesson",
        "lesson",
        RecordField({"name": _create_enum_of_key(LessonPosition, "name"), "step": IntegerField(1, 99)}),
    ),
    Field("hide", "hidden", ListField(_create_enum(Control), len(get_args(Control)))),
    Field("lang", "language", _create_enum(Language)),
]
FIELDS = {field.key: field for field in _FIELDS}


def flatten_state(state: Any) -> FieldValues:
    """The fields that are set, in the table's order. An empty list or map counts as not set."""
    values = {}
    for field in _FIELDS:
        value = state
        for step in field.path.split("."):
            value = value.get(step, {})
        if value not in ({}, []):
            values[field.key] = value
    return values


def unflatten_state(values: FieldValues) -> dict[str, Any]:
    state: dict[str, Any] = {}
    for key in filter(values.__contains__, FIELDS):
        *parents, name = FIELDS[key].path.split(".")
        parent_dict = state
        for parent in parents:
            parent_dict = parent_dict.setdefault(parent, {})
        parent_dict[name] = values[key]
    return state


def flatten_untrusted(state: Any) -> FieldValues:
    """`flatten_state`, but an unknown field raises InputError."""
    keys = {field.path: field.key for field in _FIELDS}

    def walk(value: Any, path: str) -> Iterator[tuple[str, Any]]:
        if path in keys:
            yield keys[path], value
            return
        prefix = f"{path}." if path else ""
        if not (isinstance(value, dict) and any(known.startswith(prefix) for known in keys)):
            raise InputError("share.unknown_field", field=abbreviate_value(path or "state"))
        for name, inner in value.items():
            yield from walk(inner, prefix + name)

    return dict(walk(state, ""))


def check_limits(values: FieldValues) -> None:
    for key, value in values.items():
        if not FIELDS[key].field_type.is_valid(value):
            raise create_range_error(key, value)


def create_range_error(key: str, value: object) -> InputError:
    field_type = FIELDS[key].field_type if key in FIELDS else None
    values = {"field": key, "value": abbreviate_value(value)}
    if isinstance(field_type, IntegerField | FloatField):
        return InputError("share.out_of_range", **values, low=str(field_type.low), high=str(field_type.high))
    if isinstance(field_type, EnumField):
        return InputError("share.not_a_choice", **values, allowed=list(field_type.values))
    return InputError("share.bad_value", **values)


def abbreviate_value(value: object) -> str:
    text = str(value)
    return text if len(text) <= 60 else text[:59] + "…"
