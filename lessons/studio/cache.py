"""The one cache of runs and encoded films. It is bounded in bytes, and keeps no table alive."""

import sys
import weakref
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

from datasets import Table

BUDGET = 256 * 2**20
Value = TypeVar("Value")


def weigh(value: Any, seen: set[int] | None = None) -> int:
    """Roughly the bytes that a run holds. A long list is judged by a few of its items."""
    seen = set() if seen is None else seen
    while isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray):
        value = value.base
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes + 128
    if isinstance(value, list | tuple):
        if len(value) <= 32:
            return sys.getsizeof(value) + sum(weigh(item, seen) for item in value)
        # The first items pay for what all share, and the others are weighed for what each adds.
        shared = sys.getsizeof(value) + weigh(value[0], seen) + weigh(value[1], seen)
        sample = value[:: -(len(value) // 8)]
        return shared + sum(weigh(item, seen) for item in sample) * len(value) // len(sample)
    parts = (
        value.values()
        if isinstance(value, dict)
        else ()
        if callable(value)
        else getattr(value, "__dict__", {}).values()
    )
    return sys.getsizeof(value) + sum(weigh(part, seen) for part in parts)


_entries: LRUCache[tuple[str, Hashable], tuple[Any, int]] = LRUCache(BUDGET, getsizeof=lambda entry: entry[1])
_tables: weakref.WeakValueDictionary[str, Table] = weakref.WeakValueDictionary()
_being_made: weakref.WeakValueDictionary[tuple[str, Hashable], Lock] = weakref.WeakValueDictionary()
_lock = Lock()


def remembered(table: Table | None, key: Hashable, make: Callable[[], Value]) -> Value:
    """Keys hold the table's own random key, so one user's entries are out of every other's reach."""
    place = table.key if table else "", key
    with _lock:
        turn = _being_made.setdefault(place, Lock())
    with turn:  # When a class opens one link, the first makes the run and the others wait for it.
        with _lock:
            if entry := _entries.get(place):
                return entry[0]
        value = make()
        # A run grows after it is weighed, as filming it fills its models' cached properties.
        size = weigh(place) + weigh(value) * (1 if isinstance(value, bytes) else 2)
        with _lock:
            if table:
                _tables[table.key] = table
            if size <= BUDGET // 2:
                _entries[place] = value, size
    return value


def forget_orphans() -> None:
    """Drops the entries of tables that are gone."""
    with _lock:
        for place in [place for place in _entries if place[0] and place[0] not in _tables]:
            del _entries[place]
