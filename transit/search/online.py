"""Agents that stand in one state and learn where an action leads only by taking it.

A result's path is the whole walk, its cost what the walk cost, and `expanded` the number of steps.
"""

from abc import abstractmethod
from dataclasses import replace
from math import inf
from typing import Unpack

from transit.search.blind import breadth_first
from transit.search.frontiers import Stack
from transit.search.informed import astar
from transit.search.limits import Options
from transit.search.nodes import Node
from transit.search.problem import Defined, Heuristic, Problem, State, checked_moves, is_trusted, zero
from transit.search.results import Result
from transit.search.run import Run


class _Agent(Run[State]):
    """The frontier holds the one node where the agent stands. An action is a position in `moves`."""

    def __init__(
        self, problem: Problem[State], heuristic: Heuristic[State], **options: Unpack[Options]
    ) -> None:
        super().__init__(problem, heuristic, Stack(), **options)
        self.action_count: dict[State, int] = {}
        self.outcomes: dict[State, list[tuple[State, float]]] = {}  # of the actions taken so far, in order

    @abstractmethod
    def choose(self, here: State) -> int | None:
        """The next action, or None to give up. It may go by `action_count` and `outcomes` only."""

    def has_untried(self, state: State) -> bool:
        return len(self.outcomes[state]) < self.action_count[state]

    def expand(self, node: Node[State]) -> None:
        moves = checked_moves(self.problem, node.state)
        self.action_count[node.state] = len(moves)
        outcomes = self.outcomes.setdefault(node.state, [])
        action = self.choose(node.state)
        if action is None:
            self.last = node
            if any(map(self.has_untried, self.outcomes)):
                self.stuck = "a move could not be undone"
            return
        if action == len(outcomes):
            outcomes.append(moves[action])
        state, step = outcomes[action]
        self.meter.generated += 1
        self.frontier.add([Node(state, node.cost + step, self.estimate(state), node)])


class _Backtracker(_Agent[State]):
    def __init__(self, problem: Problem[State], **options: Unpack[Options]) -> None:
        super().__init__(problem, zero, **options)
        self.trail: list[State] = []  # left by a new action; steps back are never added, so the walk ends

    def choose(self, here: State) -> int | None:
        if self.has_untried(here):
            self.trail.append(here)
            return len(self.outcomes[here])
        while self.trail:
            if (behind := self.trail.pop()) != here:
                ways = [(step, n) for n, (state, step) in enumerate(self.outcomes[here]) if state == behind]
                return min(ways)[1] if ways else None
        return None


class _Learner(_Agent[State]):
    def __init__(
        self, problem: Problem[State], heuristic: Heuristic[State], **options: Unpack[Options]
    ) -> None:
        super().__init__(problem, heuristic, **options)
        self.learnt: dict[State, float] = {}
        self.next_survey = 1

    def expand(self, node: Node[State]) -> None:
        self.learnt.setdefault(node.state, node.estimate)
        if (left := node.parent) is not None:
            self.learnt[left.state] = self._best_prospect(left.state)[0]
        super().expand(node)

    def choose(self, here: State) -> int | None:
        cost, action = self._best_prospect(here)
        if action == len(self.outcomes[here]) and self.has_untried(here):
            return action
        return None if cost == inf or self._is_walled_in(here) else action

    def _best_prospect(self, state: State) -> tuple[float, int]:
        """The least cost that an action seems to leave, and that action; of equals, one not yet tried."""
        # A free step counts as 1, or a circle of them would never come to look worse than the way out.
        tried = [((step or 1) + self.learnt[to], n) for n, (to, step) in enumerate(self.outcomes[state])]
        best = min(tried, default=(inf, 0))
        if self.has_untried(state) and (hope := self.estimate(state)) <= best[0]:
            return hope, len(tried)
        return best

    def _is_walled_in(self, here: State) -> bool:
        """Whether the map so far shows nothing new within reach. Looked at ever more rarely."""
        if self.meter.expanded < self.next_survey:
            return False
        self.next_survey = 2 * self.meter.expanded
        return (
            breadth_first(Defined(here, self.outcomes.__getitem__, self.has_untried)).status == "unsolvable"
        )


def _with_ratio(
    result: Result[State], problem: Problem[State], heuristic: Heuristic[State], options: Options
) -> Result[State]:
    if result.cost is None:
        return result
    # The agent's node limit counts steps, so it does not bind the search that it is judged against.
    offline: Options = {**options, "trace": False, "max_nodes": None}
    optimum = astar(problem, heuristic if is_trusted(heuristic) else zero, **offline).cost
    if optimum is None:
        return result
    ratio = 1.0 if result.cost == optimum else result.cost / optimum if optimum else inf
    return replace(result, competitive_ratio=ratio)


def online_dfs(
    problem: Problem[State], *, yardstick: Heuristic[State] = zero, **options: Unpack[Options]
) -> Result[State]:
    """Try every action, and walk back when a state has none left.

    It ends on any finite space, goal or no goal, within two steps for each action. Where a move cannot be
    undone it may end `stuck`. `yardstick` guides only the A* search that finds the optimum for the ratio.
    """
    return _with_ratio(_Backtracker(problem, **options).solve(), problem, yardstick, options)


def lrta_star(
    problem: Problem[State],
    heuristic: Heuristic[State] = zero,
    *,
    yardstick: Heuristic[State] | None = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Take the action that looks best, and raise the estimate of the state left to what that showed.

    An action not yet tried is hoped to be as good as the state's own estimate. The A* search that finds
    the optimum for the ratio is guided by `yardstick`, or else by `heuristic`.
    """
    walk = _Learner(problem, heuristic, **options).solve()
    return _with_ratio(walk, problem, yardstick or heuristic, options)
