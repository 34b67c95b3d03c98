"""Algorithms that use no heuristic."""

from typing import Unpack

from transit.search.frontiers import Lottery, Queue, Ranked, Stack
from transit.search.graph_search import GraphSearch, if_cheaper_and_waiting, if_waiting, never
from transit.search.limits import Options
from transit.search.problem import Problem, State, zero
from transit.search.results import FEWEST_MOVES, OPTIMAL, Result


def breadth_first(problem: Problem[State], **options: Unpack[Options]) -> Result[State]:
    """A path of fewest moves, whatever they cost."""
    return GraphSearch(problem, zero, Queue(), never, **options).solve(FEWEST_MOVES)


def depth_first(problem: Problem[State], **options: Unpack[Options]) -> Result[State]:
    """Follow the first move to a state not yet expanded, and back up at a dead end."""
    return GraphSearch(problem, zero, Stack(), if_waiting, **options).solve()


def uniform_cost(problem: Problem[State], **options: Unpack[Options]) -> Result[State]:
    """A cheapest path, by always extending the cheapest so far: branch and bound, or Dijkstra's algorithm.

    >>> from transit.search import Graph
    >>> uniform_cost(Graph({"a": {"b": 1, "c": 5}, "b": {"c": 1}}, start="a", goal="c")).path
    ['a', 'b', 'c']
    """
    return GraphSearch(problem, zero, Ranked(), **options).solve(OPTIMAL)


def random_order(problem: Problem[State], *, seed: int = 0, **options: Unpack[Options]) -> Result[State]:
    """Expand waiting nodes at random: the yardstick that any ordering should beat."""
    return GraphSearch(problem, zero, Lottery(seed), if_cheaper_and_waiting, **options).solve()
