"""What a loader knows about its rows, carried by its arrays so that `evaluate` and `tune` can't lose it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knncore.evaluation.related_rows import Grouping, Relation
from knncore.evaluation.splitters import Splitter
from knncore.evaluation.tasks import TaskName
from knncore.messages import Message
from knncore.neighbors.params import Scale


@dataclass(frozen=True)
class RowDefaults:
    """These hold for the loaded rows in their order, whatever is done to the columns."""

    seed: int
    grouping: Grouping
    relation: Relation
    has_own_split: bool
    """Whether a project, a sample or an archive replaces the default split."""
    create_splitter: Callable[[str | None, int, Grouping], Splitter | None]
    """From a split (None for the default), a seed and a grouping. Returns None for a test file."""


@dataclass(frozen=True)
class FeatureDefaults:
    categorical: list[int]
    names: list[str]
    scale: Scale
    leaks: Sequence[Message]
    load_test: Callable[[], tuple[Any, Any]]
    """The features and targets of a project's test file."""


@dataclass(frozen=True)
class TargetDefaults:
    task: TaskName
    class_names: list[str]
    positive: int | None
    goal: Any


@dataclass(frozen=True)
class SourceDefaults:
    rows: RowDefaults
    features: FeatureDefaults
    target: TargetDefaults


class LoadedArray(np.ndarray[Any, Any]):
    """A loader's `X` or `y`. An array that is derived from it has no defaults, since its rows may differ."""

    get_defaults: Callable[[], SourceDefaults] | None = None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def attach_defaults(array: NDArray[Any], get_defaults: Callable[[], SourceDefaults]) -> NDArray[Any]:
    loaded = array.view(LoadedArray)
    loaded.get_defaults = get_defaults
    return loaded


def find_defaults(array: object) -> SourceDefaults | None:
    return array.get_defaults() if isinstance(array, LoadedArray) and array.get_defaults else None
