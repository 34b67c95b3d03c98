"""Keeping what is costly to derive from the graph. Answers are never kept."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class _Slot(Generic[Value]):
    def __init__(self, weight: int) -> None:
        self.lock, self.weight = Lock(), weight
        self.values: list[Value] = []


class Memo(Generic[Value]):
    """Holds the most recently used values, up to a total weight.

    Threads that want the same missing value wait for one of them to make it; nobody else waits.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity, self._lock = capacity, Lock()
        self._slots: dict[Hashable, _Slot[Value]] = {}

    def forget(self, is_stale: Callable[[Any], bool]) -> None:
        with self._lock:
            self._slots = {key: slot for key, slot in self._slots.items() if not is_stale(key)}

    def get(self, key: Hashable, make: Callable[[], Value], weight: int = 1) -> Value:
        with self._lock:
            slot = self._slots.pop(key, None)
            if slot is None:
                slot = _Slot(weight)
                while (
                    self._slots
                    and weight + sum(held.weight for held in self._slots.values()) > self._capacity
                ):
                    del self._slots[next(iter(self._slots))]
            self._slots[key] = slot
        with slot.lock:
            if not slot.values:
                slot.values.append(make())
            return slot.values[0]
