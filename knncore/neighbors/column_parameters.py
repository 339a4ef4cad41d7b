"""The parameters that refer to columns, by name or by index."""

from collections.abc import Hashable, Iterable, Mapping, Set
from numbers import Integral
from typing import Any, cast

from knncore.errors import InputError
from knncore.neighbors.data_frames import InputTable
from knncore.utils.truncation import truncate_list

type ColumnKeys = Iterable[Hashable]
type FeatureWeights = Iterable[float] | Mapping[Any, float]


def resolve_categorical(keys: ColumnKeys | None, table: InputTable) -> tuple[Any, ...]:
    """Column indices, which `ModelParams` validates. An integer is an index unless it can only be a name."""
    return tuple(
        find_column(table, key, "categorical")
        if isinstance(key, str) or (key in (table.names or ()) and not _is_index(key, table))
        else key
        for key in _check_sequence("categorical", () if keys is None else keys)
    )


def resolve_feature_weights(weights: FeatureWeights | None, table: InputTable) -> tuple[Any, ...] | None:
    """One weight for each column. A mapping or a pandas Series gives 1 to the columns that it omits."""
    if weights is None:
        return None
    if isinstance(weights, Set):
        raise InputError("model.not_a_list", setting="feature_weights", value=repr(weights))
    if not hasattr(weights, "items"):
        return _check_sequence("feature_weights", weights)
    items, resolved = list(cast(Any, weights).items()), [1.0] * len(table.columns)
    are_names = all(key in (table.names or ()) for key, _ in items)
    are_indices = not are_names and all(_is_index(key, table) for key, _ in items)
    for key, weight in items:
        resolved[key if are_indices else find_column(table, key, "feature_weights")] = weight
    return tuple(resolved)


def find_column(table: InputTable, name: Hashable, parameter: str) -> int:
    """The index of the one column with that name. Errors say that `parameter` gave it."""
    if table.names is None:
        raise InputError("library.no_column_names", parameter=parameter, name=str(name))
    names = [str(each) for each in table.names]
    if str(name) not in names:
        raise InputError(
            "library.unknown_column", parameter=parameter, name=str(name), columns=truncate_list(names)
        )
    if names.count(str(name)) > 1:
        raise InputError("library.repeated_column", parameter=parameter, name=str(name))
    return names.index(str(name))


def _is_index(key: Any, table: InputTable) -> bool:
    return isinstance(key, Integral) and 0 <= int(key) < len(table.columns)


def _check_sequence(parameter: str, values: object) -> tuple[Any, ...]:
    # Iterating over a mapping would silently take its keys for the values.
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InputError("model.not_a_list", setting=parameter, value=repr(values))
    return tuple(values)
