"""Run an algorithm and a heuristic, both given by name, on a puzzle."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Generic

from transit import search
from transit.puzzles.puzzle import HeuristicMakers, Method, Puzzle, PuzzleError
from transit.search import Heuristic, Options, Result, SearchError, zero
from transit.search.problem import State
from transit.search.results import FEWEST_MOVES, OPTIMAL

_Algorithm = Callable[[Puzzle[Any], Heuristic[Any], Method, Options], Result[Any]]


def _bandwidth(
    puzzle: Puzzle[Any], heuristic: Heuristic[Any], method: Method, options: Options
) -> Result[Any]:
    under = method.under
    if under is None:
        under = estimate if (estimate := heuristic(puzzle.start)) < inf else 0
    return search.bandwidth(puzzle, heuristic, method.over, under, **options)


def _best_heuristic(puzzle: Puzzle[State]) -> Heuristic[State]:
    return heuristic_named(puzzle, None)[1]


ALGORITHMS: dict[str, _Algorithm] = {
    "astar": lambda p, h, method, options: search.astar(p, h, pathmax=method.pathmax, **options),
    "ida-star": lambda p, h, _, options: search.ida_star(p, h, **options),
    "uniform-cost": lambda p, h, _, options: search.uniform_cost(p, **options),
    "breadth-first": lambda p, h, _, options: search.breadth_first(p, **options),
    "depth-first": lambda p, h, _, options: search.depth_first(p, **options),
    "random": lambda p, h, method, options: search.random_order(p, seed=method.seed, **options),
    "greedy": lambda p, h, _, options: search.greedy(p, h, **options),
    "hill-climbing": lambda p, h, method, options: search.hill_climbing(
        p, h, sideways=method.sideways, restarts=method.restarts, seed=method.seed, **options
    ),
    "hill-climbing-backtrack": lambda p, h, _, options: search.hill_climbing_backtrack(p, h, **options),
    "beam": lambda p, h, method, options: search.beam(p, h, method.width, **options),
    "weighted": lambda p, h, method, options: search.weighted(p, h, method.weight, **options),
    "weighted-sum": lambda p, h, method, options: search.weighted_sum(
        p, h, method.alpha, method.beta, **options
    ),
    "dynamic-weighted": lambda p, h, method, options: search.dynamic_weighted(
        p, h, method.epsilon, method.depth, **options
    ),
    "bandwidth": _bandwidth,
    "online-scaled": lambda p, h, _, options: search.online_scaled(p, h, **options),
    "online-dfs": lambda p, h, _, options: search.online_dfs(p, yardstick=_best_heuristic(p), **options),
    "lrta": lambda p, h, _, options: search.lrta_star(p, h, yardstick=_best_heuristic(p), **options),
}
BLIND = {"uniform-cost", "breadth-first", "depth-first", "random", "online-dfs"}


@dataclass(frozen=True)
class Solution(Generic[State]):
    algorithm: str
    heuristic: str
    compiled: bool  # times compare only between solutions that agree in this
    result: Result[State]


@contextmanager
def as_puzzle_errors() -> Iterator[None]:
    try:
        yield
    except SearchError as error:
        raise PuzzleError(str(error)) from error


def heuristic_named(puzzle: Puzzle[State], name: str | None) -> tuple[str, Heuristic[State]]:
    makers: HeuristicMakers[State] = {**puzzle.heuristics(), "zero": lambda: zero}
    name = name or next(iter(makers))
    if name not in makers:
        raise PuzzleError(f"This puzzle has no heuristic {name!r}. It has: {', '.join(makers)}")
    with as_puzzle_errors():
        return name, makers[name]()


def solve(puzzle: Puzzle[State], method: Method) -> Solution[State]:
    if method.algorithm not in ALGORITHMS:
        raise PuzzleError(f"There is no algorithm {method.algorithm!r}. There are: {', '.join(ALGORITHMS)}")
    blind = method.algorithm in BLIND
    name, heuristic = heuristic_named(puzzle, method.heuristic or ("zero" if blind else None))
    result: Result[State] | None = None
    with as_puzzle_errors():
        if not (puzzle.impossible or method.trace or method.pathmax):
            result = puzzle.solve_compiled(method, zero if blind else heuristic)
        compiled = result is not None
        if puzzle.impossible:
            result = Result("unsolvable", reason=puzzle.impossible)
        elif result is None:
            result = ALGORITHMS[method.algorithm](
                puzzle, heuristic, method, {**method.limits, "trace": method.trace}
            )
    promise = OPTIMAL if puzzle.unit_costs and result.promise == FEWEST_MOVES else result.promise
    result = replace(result, start_estimate=heuristic(puzzle.start), promise=promise)
    return Solution(method.algorithm, name, compiled, result)
