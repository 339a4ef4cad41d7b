"""A least-recently-used cache whose keys may contain dicts and lists."""

import json
from collections.abc import Callable, Hashable
from typing import Any, cast


class LRUCache:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._values: dict[tuple[Hashable, ...], Any] = {}

    def __contains__(self, key: object) -> bool:
        return _to_hashable(key) in self._values

    def __getitem__(self, key: object) -> Any:
        """Raises KeyError unless `key` is cached."""
        hashable = _to_hashable(key)
        self._values[hashable] = self._values.pop(hashable)
        return self._values[hashable]

    def __setitem__(self, key: object, value: object) -> None:
        self._values.pop(_to_hashable(key), None)
        self.get_or_compute(key, lambda: value)

    def get_or_compute[Value](self, key: object, compute: Callable[[], Value]) -> Value:
        """`key` is JSON data, in which any other object must be hashable."""
        hashable = _to_hashable(key)
        if hashable in self._values:
            value = self._values.pop(hashable)
        else:
            # Evict first: two large datasets may not fit in the browser's memory at once.
            if len(self._values) >= self._capacity:
                del self._values[next(iter(self._values))]
            value = compute()
        self._values[hashable] = value
        return cast(Value, value)

    def evict(self, predicate: Callable[[Hashable], bool]) -> bool:
        """Remove each value whose key has a non-JSON object that satisfies `predicate`. True if any did."""
        keys = [key for key in self._values if any(map(predicate, key[1:]))]
        for key in keys:
            del self._values[key]
        return bool(keys)

    def clear(self) -> None:
        self._values.clear()


def _to_hashable(key: object) -> tuple[Hashable, ...]:
    objects: list[Hashable] = []
    return (json.dumps(key, sort_keys=True, default=objects.append), *objects)
