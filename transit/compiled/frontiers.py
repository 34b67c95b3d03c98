"""The two frontiers of compiled searches. Each hands out the labels that it orders, from a fixed arena."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import NONE, Ints, Longs
from transit.compiled.decorators import compiled_methods, inline
from transit.compiled.heap import heap_pop, heap_push
from transit.compiled.instructions import lowest_bit

NO_LABEL = 0  # No label has this row, so a list of them can start as zeros, which take no memory.
_WORD_BITS = 5  # 32 buckets share a word of `Buckets.occupied`.
_IN_WORD = (1 << _WORD_BITS) - 1
TALLY = np.dtype(
    [
        ("used", np.int64),  # labels taken from the arena
        ("waiting", np.int64),
        ("lowest", np.int64),  # no bucket below this holds a label
        ("expanded", np.int64),
        ("generated", np.int64),
        ("allowance", np.int64),  # the most labels that may be generated
        ("full", np.int64),  # the arena ran out, so the search must start again
    ]
)


@inline
def new_label(labels: NDArray[Any], tally: Any) -> int:
    """A free row of `labels`. When there is none it is the last row again, and the search must end."""
    tally.generated += 1
    if tally.used == len(labels) - 1:
        tally.full = 1
    else:
        tally.used += 1
    label: int = tally.used
    return label


@inline
def must_give_up(tally: Any) -> bool:
    spent: bool = tally.full != 0 or tally.generated > tally.allowance
    return spent


@compiled_methods
class Buckets(NamedTuple):
    """A bucket queue. It orders labels only as finely as their bucket numbers, in constant time."""

    labels: NDArray[Any]  # with a field `behind`: the next in its bucket
    front: Ints  # by bucket
    occupied: Longs  # A bit for each bucket, which is set at least while it holds a label.
    tallies: NDArray[Any]  # one TALLY

    def is_empty(self) -> bool:
        empty: bool = self.tallies[0].waiting == 0
        return empty

    def pop(self) -> int:
        tally = self.tallies[0]
        bucket = tally.lowest
        while self.front[bucket] == NONE:
            word = bucket >> _WORD_BITS
            self.occupied[word] &= ~(1 << (bucket & _IN_WORD))
            while self.occupied[word] == 0:
                word += 1
            bucket = (word << _WORD_BITS) + lowest_bit(self.occupied[word])
        label: int = self.front[bucket]
        self.front[bucket] = self.labels[label].behind
        tally.lowest = bucket
        tally.waiting -= 1
        return label

    def push(self, label: int, rank: int) -> None:
        tally = self.tallies[0]
        if tally.full == 0:
            self.labels[label].behind, self.front[rank] = self.front[rank], label
            self.occupied[rank >> _WORD_BITS] |= 1 << (rank & _IN_WORD)
            tally.lowest = rank if tally.waiting == 0 else min(tally.lowest, rank)
            tally.waiting += 1


def empty_buckets(labels: NDArray[Any], count: int, tallies: NDArray[Any]) -> Buckets:
    occupied = np.zeros((count >> _WORD_BITS) + 1, np.int64)
    return Buckets(labels, np.full(count, NONE, np.int32), occupied, tallies)


@compiled_methods
class Heap(NamedTuple):
    """Orders labels exactly."""

    ranks: Longs
    queued: Ints
    tallies: NDArray[Any]

    def is_empty(self) -> bool:
        empty: bool = self.tallies[0].waiting == 0
        return empty

    def pop(self) -> int:
        self.tallies[0].waiting -= 1
        return heap_pop(self.ranks, self.queued, self.tallies[0].waiting + 1)

    def push(self, label: int, rank: int) -> None:
        tally = self.tallies[0]
        if tally.full == 0:
            heap_push(self.ranks, self.queued, tally.waiting, rank, label)
            tally.waiting += 1
