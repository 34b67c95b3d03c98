"""What every puzzle offers beyond being a search problem."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeAlias

from transit.models.errors import QueryError
from transit.search import Heuristic, Limits, Result
from transit.search.problem import State

HeuristicMakers: TypeAlias = dict[str, Callable[[], Heuristic[State]]]


class PuzzleError(QueryError):
    """A board, a map, a file or a setting is wrong."""


@dataclass(frozen=True)
class Method:
    """An algorithm by name, with the settings of all algorithms; each reads its own."""

    algorithm: str = "astar"
    heuristic: str | None = None  # None: the puzzle's default
    weight: float = 0.75
    alpha: float = 1
    beta: float = 2
    epsilon: float = 1
    depth: int | None = None
    width: int = 100
    over: float = 0
    under: float | None = None  # None: as much as the start's estimate
    sideways: int = 0
    restarts: int = 0
    seed: int = 0
    pathmax: bool = False
    trace: bool = False
    limits: Limits = field(default_factory=lambda: Limits())


class Puzzle(ABC, Generic[State]):
    start: State
    unit_costs = False  # then fewest moves is least cost
    impossible: str | None = None  # why there is no solution, where that is known without a search

    @abstractmethod
    def is_goal(self, state: State, /) -> bool: ...

    @abstractmethod
    def moves(self, state: State, /) -> Iterable[tuple[State, float]]: ...

    @abstractmethod
    def heuristics(self) -> HeuristicMakers[State]:
        """By name, the default first. Each is made only when it is wanted."""

    @abstractmethod
    def draw(self, result: Result[State]) -> str: ...

    def label(self, state: State, /) -> object:
        """A state as users know it, fit for JSON."""
        return state

    def facts(self, result: Result[State]) -> dict[str, object]:
        """What else the JSON of a result says."""
        return {}

    def solve_compiled(self, method: Method, heuristic: Heuristic[State]) -> Result[State] | None:
        """The result of `method` as machine code, or None where there is only plain Python for it."""
        return None
