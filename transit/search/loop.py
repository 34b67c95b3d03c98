"""The one best-first loop. It runs as it stands on Python objects, and compiled on tuples of arrays."""

from typing import Protocol, TypeVar

Node = TypeVar("Node")
Popped_co = TypeVar("Popped_co", covariant=True)
Offered_contra = TypeVar("Offered_contra", contravariant=True)


class Frontier(Protocol[Popped_co]):
    """The nodes that wait their turn. Its order is what tells one algorithm from another."""

    def is_empty(self) -> bool: ...

    def pop(self) -> Popped_co: ...


class Search(Protocol[Offered_contra]):
    """One search in progress: a problem, and what has been learnt of it so far."""

    def is_obsolete(self, node: Offered_contra, /) -> bool:
        """Whether something found since `node` was queued makes it not worth expanding."""

    def ends_at(self, node: Offered_contra, /) -> bool:
        """Whether to stop here, because `node` is the goal or a limit is reached."""

    def expand(self, node: Offered_contra, /) -> None:
        """Put the successors of `node` on the frontier."""


def best_first(search: Search[Node], frontier: Frontier[Node]) -> bool:
    """Expand nodes in the frontier's order. True if the search ended itself, False if the nodes ran out."""
    while not frontier.is_empty():
        node = frontier.pop()
        if search.is_obsolete(node):
            continue
        if search.ends_at(node):
            return True
        search.expand(node)
    return False
