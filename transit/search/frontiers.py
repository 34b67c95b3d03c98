"""The orders in which nodes can wait. Each of them makes another algorithm of the same loop."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import count
from random import Random
from typing import Generic, TypeAlias

from transit.search.nodes import Node
from transit.search.problem import State

Rank: TypeAlias = Callable[[Node[State]], float]


class NodeFrontier(ABC, Generic[State]):
    @abstractmethod
    def is_empty(self) -> bool: ...

    @abstractmethod
    def pop(self) -> Node[State]: ...

    @abstractmethod
    def add(self, siblings: list[Node[State]]) -> Sequence[Node[State]]:
        """Take the successors of one node. Returns the nodes, new or old, that this drops for good."""


class Queue(NodeFrontier[State]):
    """Oldest first."""

    def __init__(self) -> None:
        self.nodes: deque[Node[State]] = deque()

    def is_empty(self) -> bool:
        return not self.nodes

    def pop(self) -> Node[State]:
        return self.nodes.popleft()

    def add(self, siblings: list[Node[State]]) -> Sequence[Node[State]]:
        self.nodes.extend(siblings)
        return ()


class Stack(Queue[State]):
    """Newest first; siblings in the order of their moves."""

    def add(self, siblings: list[Node[State]]) -> Sequence[Node[State]]:
        self.nodes.extendleft(reversed(siblings))
        return ()


class SortedStack(Stack[State]):
    """Newest first; siblings in the order of their estimates."""

    def add(self, siblings: list[Node[State]]) -> Sequence[Node[State]]:
        return super().add(sorted(siblings, key=lambda node: node.estimate))


class Ranked(NodeFrontier[State]):
    """Least rank first; of equals, the one that seems nearest the goal, then the newest."""

    def __init__(self, rank: Rank[State] | None = None) -> None:
        self.heap: list[tuple[float, float, int, Node[State]]] = []
        self._rank = rank
        self._ages = count(0, -1)

    def is_empty(self) -> bool:
        return not self.heap

    def pop(self) -> Node[State]:
        return heappop(self.heap)[3]

    def add(self, siblings: list[Node[State]]) -> Sequence[Node[State]]:
        for node in siblings:
            if self._rank is not None:
                node.rank = self._rank(node)
            heappush(self.heap, (node.rank, node.estimate, next(self._ages), node))
        return ()


class Lottery(NodeFrontier[State]):
    """Any waiting node, each as likely as another."""

    def __init__(self, seed: int) -> None:
        self._nodes: list[Node[State]] = []
        self._random = Random(seed)

    def is_empty(self) -> bool:
        return not self._nodes

    def pop(self) -> Node[State]:
        drawn = self._random.randrange(len(self._nodes))
        self._nodes[drawn], self._nodes[-1] = self._nodes[-1], self._nodes[drawn]
        return self._nodes.pop()

    def add(self, siblings: list[Node[State]]) -> Sequence[Node[State]]:
        self._nodes += siblings
        return ()
