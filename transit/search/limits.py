"""Counts a search's work and says when it must stop."""

from math import inf
from time import perf_counter
from typing import TypedDict

import psutil

from transit.search.problem import require_between

DEFAULT_MEMORY = 2**30
_NODES_BETWEEN_MEMORY_CHECKS = 4096


class Limits(TypedDict, total=False):
    max_nodes: int | None  # expansions
    max_seconds: float | None
    max_memory: int | None  # bytes that the process may grow by; default: 1 GiB, or half of what is free


class Options(Limits, total=False):
    """The keywords that every algorithm takes."""

    trace: bool


class Meter:
    def __init__(
        self, max_nodes: int | None = None, max_seconds: float | None = None, max_memory: int | None = None
    ) -> None:
        for name, limit in (
            ("max_nodes", max_nodes),
            ("max_seconds", max_seconds),
            ("max_memory", max_memory),
        ):
            if limit is not None and limit != inf:
                require_between(name, limit, 0)
        self.expanded = self.generated = self.reopened = 0
        self.max_nodes = inf if max_nodes is None else max_nodes
        self.limit_reached: str | None = None
        self._max_seconds = max_seconds
        self._max_memory = max_memory
        self._started = perf_counter()
        self._memory_ceiling: int | None = None
        self._next_memory_check = _NODES_BETWEEN_MEMORY_CHECKS

    @property
    def seconds(self) -> float:
        return perf_counter() - self._started

    def is_spent(self) -> bool:
        if self.expanded >= self.max_nodes:
            self.limit_reached = "node limit"
        elif self._max_seconds is not None and self.seconds >= self._max_seconds:
            self.limit_reached = "time limit"
        elif self.generated >= self._next_memory_check and not self.has_room_for(0):
            self.run_out_of_memory()
        return self.limit_reached is not None

    def run_out_of_memory(self) -> None:
        self.limit_reached = "memory limit"

    def has_room_for(self, more_bytes: int) -> bool:
        self._next_memory_check = self.generated + _NODES_BETWEEN_MEMORY_CHECKS
        in_use: int = psutil.Process().memory_info().rss
        if self._memory_ceiling is None:  # set late, so that a small search makes no system call
            allowed = self._max_memory
            if allowed is None:
                allowed = min(DEFAULT_MEMORY, psutil.virtual_memory().available // 2)
            self._memory_ceiling = in_use + allowed
        return in_use + more_bytes < self._memory_ceiling
