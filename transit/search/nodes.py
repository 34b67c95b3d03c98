"""A state, with the path by which a search came to it."""

from typing import Generic

from transit.search.problem import State


class Node(Generic[State]):
    __slots__ = ("closed", "cost", "depth", "estimate", "parent", "rank", "state")

    def __init__(self, state: State, cost: float, estimate: float, parent: "Node[State] | None") -> None:
        self.state = state
        self.cost = cost  # g
        self.estimate = estimate  # h
        self.rank = cost + estimate  # f; a frontier that ranks otherwise overwrites it
        self.parent = parent
        self.depth: int = 0 if parent is None else parent.depth + 1
        self.closed = False  # whether the state has been expanded, by this path or another

    def path(self) -> list[State]:
        states = []
        node: Node[State] | None = self
        while node is not None:
            states.append(node.state)
            node = node.parent
        return states[::-1]
