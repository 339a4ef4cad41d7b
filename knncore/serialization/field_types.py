"""Field types: which values are valid, and their text in a link.

`parse` raises ValueError or KeyError for malformed text, and leaves limits to `is_valid`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol


class FieldType(Protocol):
    def is_valid(self, value: Any) -> bool: ...
    def serialize(self, value: Any) -> str: ...
    def parse(self, text: str) -> Any: ...


def to_unique_dict[Value](pairs: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    listed = list(pairs)
    if len(unique := dict(listed)) < len(listed):
        raise ValueError("duplicate key")
    return unique


def split_pair(text: str, separator: str) -> tuple[str, str]:
    key, value = text.split(separator, 1)
    return key, value


@dataclass(frozen=True)
class IntegerField:
    low: int
    high: int

    def is_valid(self, value: Any) -> bool:
        return type(value) is int and self.low <= value <= self.high

    def serialize(self, value: int) -> str:
        return str(value)

    def parse(self, text: str) -> int:
        return int(text)


@dataclass(frozen=True)
class FloatField:
    low: float
    high: float = 1e300

    def is_valid(self, value: Any) -> bool:
        return type(value) in (int, float) and self.low <= value <= self.high

    def serialize(self, value: float) -> str:
        return repr(value).removesuffix(".0")

    def parse(self, text: str) -> float:
        return float(text)


@dataclass(frozen=True)
class PatternField:
    """Text whose pattern excludes `&`, `=` and `%`, so that it needs no escaping."""

    pattern: str

    def is_valid(self, value: Any) -> bool:
        return isinstance(value, str) and re.fullmatch(self.pattern, value) is not None

    def serialize(self, value: str) -> str:
        return value

    def parse(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class TextField:
    """Any text. A link's delimiters are escaped as `~` and two hex digits.

    Percent-encoding is unreliable here, since mail and chat clients add and remove it.
    """

    max_length: int

    def is_valid(self, value: Any) -> bool:
        fits = isinstance(value, str) and len(value) <= self.max_length
        return fits and not re.search(r"[\x00\ud800-\udfff]", value)

    def serialize(self, value: str) -> str:
        return re.sub("[~&=%,:;]", lambda match: f"~{ord(match[0]):02X}", value)

    def parse(self, text: str) -> str:
        return re.sub("~([0-7][0-9A-F])", lambda match: chr(int(match[1], 16)), text)


@dataclass(frozen=True)
class SplitField(TextField):
    """A split's text. Only what follows `where:` can need escaping."""

    max_length: int = 100_000

    def is_valid(self, value: Any) -> bool:
        sized = r"(cv|blocks):[0-9]{1,9}|(first|last|holdout):(0?\.[0-9]{1,20}|[0-9]{1,9})"
        return super().is_valid(value) and bool(
            re.fullmatch(rf"loo|test|archive|{sized}|where:.*=.*", value, re.S)
        )

    def serialize(self, value: str) -> str:
        kind, colon, rest = value.partition(":")
        return kind + colon + super().serialize(rest)


@dataclass(frozen=True)
class EnumField:
    values: Mapping[str, object]

    def is_valid(self, value: Any) -> bool:
        return any(type(value) is type(known) and value == known for known in self.values.values())

    def serialize(self, value: object) -> str:
        return next(word for word, known in self.values.items() if known == value)

    def parse(self, text: str) -> object:
        return self.values[text]


@dataclass(frozen=True)
class ListField:
    item: FieldType
    max_length: int
    separator: str = ","

    def is_valid(self, value: Any) -> bool:
        return (
            isinstance(value, list) and len(value) <= self.max_length and all(map(self.item.is_valid, value))
        )

    def serialize(self, value: list[Any]) -> str:
        return self.separator.join(map(self.item.serialize, value))

    def parse(self, text: str) -> list[Any]:
        return [self.item.parse(part) for part in text.split(self.separator)]


@dataclass(frozen=True)
class UnionField:
    """A value of any of the field types, no two of which share a spelling."""

    alternatives: Sequence[FieldType]

    def is_valid(self, value: Any) -> bool:
        return any(alternative.is_valid(value) for alternative in self.alternatives)

    def serialize(self, value: Any) -> str:
        return next(each for each in self.alternatives if each.is_valid(value)).serialize(value)

    def parse(self, text: str) -> Any:
        for alternative in self.alternatives[:-1]:
            with suppress(ValueError, KeyError):
                return alternative.parse(text)
        return self.alternatives[-1].parse(text)


@dataclass(frozen=True)
class RecordField:
    """All the named parts, in order: `tested:23`."""

    parts: Mapping[str, FieldType]

    def is_valid(self, value: Any) -> bool:
        return _has_valid_parts(value, self.parts) and len(value) == len(self.parts)

    def serialize(self, value: dict[str, Any]) -> str:
        return ":".join(field_type.serialize(value[name]) for name, field_type in self.parts.items())

    def parse(self, text: str) -> dict[str, Any]:
        paired = zip(self.parts.items(), text.split(":"), strict=True)
        return {name: field_type.parse(part) for (name, field_type), part in paired}


@dataclass(frozen=True)
class TagsField:
    """Any of the named parts: `ordinal:feature:order;low;high`.

    An EnumField is written as its value alone, so no two may share a spelling. Any other part is written as
    its name and its value, separated by ";".
    """

    parts: Mapping[str, FieldType]

    def is_valid(self, value: Any) -> bool:
        return _has_valid_parts(value, self.parts)

    def serialize(self, value: dict[str, Any]) -> str:
        return ":".join(
            ("" if isinstance(part, EnumField) else f"{name.replace('_', '-')};")
            + part.serialize(value[name])
            for name, part in self.parts.items()
            if value.get(name, []) != []
        )

    def parse(self, text: str) -> dict[str, Any]:
        return to_unique_dict(self._parse_tag(tag) for tag in text.split(":") if tag)

    def _parse_tag(self, tag: str) -> tuple[str, Any]:
        for name, part in self.parts.items():
            if isinstance(part, EnumField):
                if tag in part.values:
                    return name, part.values[tag]
            elif tag.startswith(prefix := f"{name.replace('_', '-')};"):
                return name, part.parse(tag.removeprefix(prefix))
        raise KeyError(tag)


@dataclass(frozen=True)
class ColumnMapField:
    """A value for some of the columns: `2:18,3:90`."""

    item: FieldType
    extra_keys: Sequence[str] = ()
    """The keys that are valid besides column numbers."""

    def is_valid(self, value: Any) -> bool:
        return isinstance(value, dict) and all(
            (column in self.extra_keys or re.fullmatch("[1-9][0-9]{0,7}", column))
            and self.item.is_valid(item)
            for column, item in value.items()
        )

    def serialize(self, value: dict[str, Any]) -> str:
        return ",".join(f"{column}:{self.item.serialize(item)}" for column, item in value.items())

    def parse(self, text: str) -> dict[str, Any]:
        pairs = to_unique_dict(split_pair(part, ":") for part in text.split(",") if part)
        return {column: self.item.parse(item) for column, item in pairs.items()}


@dataclass(frozen=True)
class EditField:
    """The action, its row, its values and its label: `move:3,2:18,3:90` or `add,2:5,3:7,as:Action`."""

    parts: Mapping[str, FieldType]
    required_parts: Mapping[str, set[str]]
    """The parts that each action requires."""

    def is_valid(self, value: Any) -> bool:
        return (
            _has_valid_parts(value, self.parts)
            and "action" in value
            and self.required_parts[value["action"]] <= set(value)
        )

    def serialize(self, value: dict[str, Any]) -> str:
        serialized = {
            name: field_type.serialize(value[name])
            for name, field_type in self.parts.items()
            if name in value
        }
        pieces = [":".join(serialized[name] for name in ("action", "row") if name in serialized)]
        pieces += [serialized["values"]] if "values" in serialized else []
        pieces += [f"as:{serialized['label']}"] if "label" in serialized else []
        return ",".join(pieces)

    def parse(self, text: str) -> dict[str, Any]:
        match = re.fullmatch(
            r"(?P<action>\w+)(?::(?P<row>\d+))?(?:,(?!as:)(?P<values>.*?))??(?:,as:(?P<label>[^,]*))?",
            text,
            re.S,
        )
        if not match:
            raise ValueError("not an edit")
        return {
            name: self.parts[name].parse(part) for name, part in match.groupdict().items() if part is not None
        }


def _has_valid_parts(value: Any, parts: Mapping[str, FieldType]) -> bool:
    return isinstance(value, dict) and all(
        name in parts and parts[name].is_valid(value[name]) for name in value
    )
