"""Hill climbing: always step to the successor that seems nearest the goal."""

from random import Random
from typing import Unpack

from transit.search.frontiers import SortedStack, Stack
from transit.search.graph_search import GraphSearch, if_waiting
from transit.search.limits import Options
from transit.search.nodes import Node
from transit.search.problem import Heuristic, Problem, State, require_between
from transit.search.results import Result
from transit.search.run import Run


class _Climb(Run[State]):
    """Its frontier never holds more than one node."""

    def __init__(
        self, problem: Problem[State], heuristic: Heuristic[State], sideways: int, **options: Unpack[Options]
    ) -> None:
        super().__init__(problem, heuristic, Stack(), **options)
        self.sideways = sideways
        self.level_ground: set[State] = set()  # the states left sideways since the last step up

    def expand(self, node: Node[State]) -> None:
        children = [child for child in self.children(node) if child.estimate <= node.estimate]
        fresh = [child for child in children if child.state not in self.level_ground]
        best = min(fresh, key=lambda child: (child.estimate, child.cost), default=None)
        if best is not None and best.estimate < node.estimate:
            self.level_ground.clear()
            self.frontier.add([best])
        elif best is not None and len(self.level_ground) < self.sideways:
            self.level_ground.add(node.state)
            self.frontier.add([best])
        else:
            self.level_ground.clear()
            if self.last is None or node.estimate < self.last.estimate:
                self.last, self.stuck = node, "plateau" if children else "foothill"

    def wander(self, steps: int, random: Random) -> Node[State]:
        node = self.root
        for _ in range(steps):
            if self.problem.is_goal(node.state) or not (children := self.children(node)):
                break
            node = random.choice(children)
        return node


def hill_climbing(
    problem: Problem[State],
    heuristic: Heuristic[State],
    *,
    sideways: int = 0,
    restarts: int = 0,
    restart_steps: int = 20,
    seed: int = 0,
    **options: Unpack[Options],
) -> Result[State]:
    """Climb while the estimate falls, and never go back.

    When `stuck`, the path ends at the best state found, and `reason` is "foothill" (every move is worse) or
    "plateau" (the best is no better). `sideways` allows that many level moves in a row. Each of `restarts`
    begins with a random walk of up to `restart_steps` from the start, so that its path is still a solution.
    """
    require_between("sideways", sideways, 0)
    require_between("restarts", restarts, 0)
    require_between("restart_steps", restart_steps, 1)
    climb, random = _Climb(problem, heuristic, sideways, **options), Random(seed)
    for attempt in range(restarts + 1):
        if climb.search_from(climb.wander(random.randint(1, restart_steps) if attempt else 0, random)):
            break
    return climb.result()


def hill_climbing_backtrack(
    problem: Problem[State], heuristic: Heuristic[State], **options: Unpack[Options]
) -> Result[State]:
    """Depth-first search that tries successors in the order of their estimates."""
    return GraphSearch(problem, heuristic, SortedStack(), if_waiting, **options).solve()
