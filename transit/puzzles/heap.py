"""The frontier of compiled searches that rank their nodes: a binary heap in two arrays."""

from typing import NamedTuple

import numpy as np

from transit.graph.arrays import Ints, Longs
from transit.search.compiled import compiled_methods, inline


@compiled_methods
class Heap(NamedTuple):
    keys: Longs
    nodes: Ints
    filled: Longs  # one number

    def is_empty(self) -> bool:
        return bool(self.filled[0] == 0)

    def pop(self) -> int:
        keys, nodes = self.keys, self.nodes
        least: int = nodes[0]
        last = self.filled[0] = self.filled[0] - 1
        hole, child = 0, 1
        while child < last:
            child += keys[child + 1] < keys[child]
            if keys[last] <= keys[child]:
                break
            keys[hole], nodes[hole] = keys[child], nodes[child]
            hole, child = child, 2 * child + 1
        keys[hole], nodes[hole] = keys[last], nodes[last]
        return least


@inline
def push(heap: Heap, key: int, node: int) -> None:
    """The caller sees to it that there is room."""
    hole = heap.filled[0]
    heap.filled[0] += 1
    while hole > 0:
        parent = (hole - 1) >> 1
        if heap.keys[parent] < key:
            break
        heap.keys[hole], heap.nodes[hole] = heap.keys[parent], heap.nodes[parent]
        hole = parent
    heap.keys[hole], heap.nodes[hole] = key, node


def heap_of(node: int, capacity: int) -> Heap:
    heap = Heap(np.empty(capacity, np.int64), np.empty(capacity, np.int32), np.ones(1, np.int64))
    heap.keys[0], heap.nodes[0] = 0, node
    return heap
