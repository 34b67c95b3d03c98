"""The least values that a search has seen, by call or stop and by layer (see `SearchInput`)."""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import Ints, Longs
from transit.compiled.decorators import compiled_methods
from transit.compiled.instructions import VECTOR, lower_vector
from transit.graph.transfer_rules import NEVER


@compiled_methods
class BestByTransfers(NamedTuple):
    """A sparse table. A call or stop gets its row when first met, so that the rows in use stay in cache."""

    row_of: Ints  # By call or stop, where its row starts in `values`; 0 until it is met.
    values: Ints  # The rows, end to end. The first is all NEVER.
    owner: Ints  # By row, its call or stop.
    used: Longs  # Its one item is the number of the last row in use.
    row_length: int  # The layers, rounded up to whole vectors.

    def least(self, at: int, layer: int) -> int:
        value: int = self.values[self.row_of[at] + layer]
        return value

    def lower(self, at: int, layer: int, end_layer: int, value: int) -> None:
        """Record `value` in `layer` and the later ones up to `end_layer`, where it is less."""
        # This has no branch, since the processor could not foresee whether the row is new.
        old, spare = self.row_of[at] + 0, self.used[0] + 1
        self.owner[spare] = at
        self.used[0] += old == 0
        row = self.row_of[at] = spare * self.row_length if old == 0 else old
        lower_vector(self.values, row, old, layer, end_layer, value)
        for first in range(VECTOR, self.row_length, VECTOR):
            lower_vector(self.values, row + first, old + first, layer - first, end_layer - first, value)

    def erase(self) -> None:
        for row in range(1, self.used[0] + 1):
            self.row_of[self.owner[row]] = 0
        self.used[0] = 0


class Corridor(NamedTuple):
    """The earliest times that a search in the other direction found. Empty if there was none."""

    alighted: BestByTransfers
    ready: BestByTransfers


def empty_table(count: int, layers: int) -> BestByTransfers:
    """A table for `count` calls or stops."""
    length = layers + -layers % VECTOR
    values = np.empty((count + 1) * length, np.int32)
    values[:length] = NEVER
    row_of, owner = np.zeros(count, np.int32), np.empty(count + 2, np.int32)
    return BestByTransfers(row_of, values, owner, np.zeros(1, np.int64), length)


NO_CORRIDOR = Corridor(empty_table(0, 0), empty_table(0, 0))
