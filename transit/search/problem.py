"""What a user writes: a problem, and perhaps a heuristic."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from math import inf
from typing import Generic, Protocol, TypeAlias, TypeVar

State = TypeVar("State", bound=Hashable)
Heuristic: TypeAlias = Callable[[State], float]  # the cost left from a state; `inf` if it is a dead end


class SearchError(ValueError):
    """A problem, a heuristic or a setting breaks a rule that the search depends on."""


class Problem(Protocol[State]):
    """Any object with these three members. States must be hashable."""

    start: State

    def is_goal(self, state: State, /) -> bool: ...

    def moves(self, state: State, /) -> Iterable[tuple[State, float]]:
        """Each state that is one step away, with the cost of that step."""


@dataclass
class Graph(Generic[State]):
    """A problem given in full, as `{state: {next state: step cost}}`."""

    edges: Mapping[State, Mapping[State, float]]
    start: State
    goal: State

    def is_goal(self, state: State) -> bool:
        return state == self.goal

    def moves(self, state: State) -> Iterable[tuple[State, float]]:
        return self.edges.get(state, {}).items()


@dataclass
class Defined(Generic[State]):
    """A problem made of two functions, for when a class is too much."""

    start: State
    moves: Callable[[State], Iterable[tuple[State, float]]]
    is_goal: Callable[[State], bool]


@dataclass(frozen=True)
class Inadmissible(Generic[State]):
    """Marks a heuristic that may overestimate, so that results found with it promise nothing."""

    heuristic: Heuristic[State]
    admissible = False

    def __call__(self, state: State) -> float:
        return self.heuristic(state)


def zero(state: object) -> float:
    """The heuristic that knows nothing."""
    return 0


def is_trusted(heuristic: Heuristic[State]) -> bool:
    """A heuristic is taken to be admissible unless its attribute `admissible` says otherwise."""
    return getattr(heuristic, "admissible", True)


def bad_step(origin: object, target: object, cost: float) -> SearchError:
    fault = "negative" if cost < 0 else "not a finite number"
    return SearchError(f"The step cost from {origin!r} to {target!r} is {fault}: {cost}")


def checked_moves(problem: Problem[State], state: State) -> list[tuple[State, float]]:
    moves = list(problem.moves(state))
    for target, cost in moves:
        if not 0 <= cost < inf:
            raise bad_step(state, target, cost)
    return moves


def require_between(name: str, value: float, least: float, most: float = inf) -> None:
    if not least <= value <= most or value == inf:
        allowed = (
            f"{least} or more{' and finite' if value == inf else ''}"
            if most == inf
            else f"between {least} and {most}"
        )
        raise SearchError(f"{name} must be {allowed}, not {value}")
