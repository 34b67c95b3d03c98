"""The roads that a car can both reach and leave again: the strongly connected components of the map."""

import numpy as np

from transit.base.arrays import NONE, Floats, Ints, first_rows
from transit.compiled.decorators import allocating_kernel
from transit.streets.map.extract import PRIVATE_GATE
from transit.streets.map.graph import Records
from transit.streets.map.profiles import BACKWARD, CAR


def round_trip_metres(junctions: Records, edges: Records) -> Floats:
    """For each edge, the length of the roads that a car can drive to from it and come back from.

    It is infinite for the longest such group, and 0 for a one-way road that leads into a trap or out of one.
    """
    forward, backward = (edges["allowed"] >> bit & 1 != 0 for bit in (CAR, CAR + BACKWARD))
    # An edge that ends at a barrier gets a junction of its own there, so that nothing passes.
    is_closed, own = (
        junctions["closed"] & (1 << CAR | PRIVATE_GATE) == 1 << CAR,
        np.arange(len(edges), dtype=np.int32) + len(junctions),
    )
    tail, head = (np.where(is_closed[edges[end]], own, edges[end]) for end in ("tail", "head"))
    source, target = np.append(tail[forward], head[backward]), np.append(head[forward], tail[backward])
    component = _strong_components(first_rows(source, len(junctions) + len(edges)), target[source.argsort()])
    inside = (forward | backward) & (component[tail] == component[head])
    metres = np.bincount(component[tail], edges["metres"] * inside).astype(np.float64)
    if metres.any():
        metres[metres.argmax()] = np.inf
    return np.where(inside, metres[component[tail]], 0.0)


@allocating_kernel
def _strong_components(first_arc: Ints, target: Ints) -> Ints:
    """For each vertex, one vertex of its component, by Tarjan's algorithm without recursion."""
    count = len(first_arc) - 1
    component, number = np.full(count, NONE, np.int32), np.full(count, NONE, np.int32)
    lowest, path, pending = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count, np.int32)
    next_arc, visited, pending_count = first_arc.copy(), 0, 0
    for root in range(count):
        path[0], depth = root, int(number[root] == NONE)
        while depth:
            vertex = path[depth - 1]
            if number[vertex] == NONE:
                number[vertex] = lowest[vertex] = visited
                pending[pending_count], visited, pending_count = vertex, visited + 1, pending_count + 1
            if next_arc[vertex] == first_arc[vertex + 1]:
                depth -= 1
                while lowest[vertex] == number[vertex] and component[vertex] == NONE:
                    pending_count -= 1
                    component[pending[pending_count]] = vertex
                continue
            other = target[next_arc[vertex]]
            if number[other] == NONE:  # The arc is looked at again when the search comes back.
                path[depth], depth = other, depth + 1
                continue
            if component[other] == NONE:
                lowest[vertex] = min(lowest[vertex], lowest[other])
            next_arc[vertex] += 1
    return component
