"""The Pareto sets of a search by cost: one *bag* of unbeaten labels for each stop and run.

A bag's members lie side by side, since it may have hundreds and every new label is compared with them.
"""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import Longs
from transit.base.records import Records, record
from transit.compiled.decorators import compiled_methods, subroutine
from transit.compiled.instructions import rarely

BAG = record(first=np.int32, size=np.int32, room=np.int32)
MEMBER = record(cost=np.int64, position=np.int32, layer=np.int32, label=np.int32)
_FIRST_ROOM = 2
_ROWS_PER_LABEL = 4  # A bag may be half empty, and has left as many rows behind as it now has.
_COMPARISONS_PER_LABEL = 32  # So many count as one label's work.


class Standing(NamedTuple):
    """What labels are compared by. One beats another if it is no higher in any of the three."""

    position: int  # a time at a stop, or a call of a run
    cost: int  # less what staying there from time 0 would cost, so that costs at different times compare
    layer: int
    first_layer: int  # Only the layers from this to `last_layer` compare with it.
    last_layer: int


@compiled_methods
class Bags(NamedTuple):
    bags: Records  # of BAG
    members: Records
    used: Longs  # Its one item counts the rows of `members` that bags have taken.
    tallies: Records  # the search's one TALLY

    def beats(self, bag: int, new: Standing) -> bool:
        """Whether a member is as good as `new`."""
        first, size = self.bags[bag].first, self.bags[bag].size
        self.tallies[0].allowance -= size // _COMPARISONS_PER_LABEL
        for row in range(first + size - 1, first - 1, -1):
            old = self.members[row]
            # One branch is easier for the processor to foresee than four.
            in_layers = (new.first_layer <= old.layer) & (old.layer <= new.layer)
            if in_layers & (old.position <= new.position) & (old.cost <= new.cost):
                return True
        return False

    def add(self, bag: int, new: Standing, label: int, labels: Records) -> None:
        """The members that it beats leave the bag, and are marked as `beaten` in `labels`."""
        own, members = self.bags[bag], self.members
        row, end = own.first + 0, own.first + own.size
        while row < end:
            old = members[row]
            in_layers = (new.layer <= old.layer) & (old.layer <= new.last_layer)
            if in_layers & (new.position <= old.position) & (new.cost <= old.cost):
                labels[old.label].beaten, end = 1, end - 1
                members[row] = members[end]
            else:
                row += 1
        own.size = end - own.first
        if own.size == own.room and rarely(not _enlarge(self, bag)):
            self.tallies[0].full = 1
            return
        member, labels[label].bag = members[own.first + own.size], bag
        member.cost, member.position, member.layer, member.label = new.cost, new.position, new.layer, label
        own.size += 1

    def empty(self, bag: int) -> None:
        self.bags[bag].size = self.bags[bag].room = 0


@subroutine
def _enlarge(bags: Bags, bag: int) -> bool:
    """Move a bag to unused rows, with twice the room. False if too few are left."""
    own, first = bags.bags[bag], bags.used[0]
    room = max(2 * own.room, _FIRST_ROOM)
    if first + room > len(bags.members):
        return False
    for member in range(own.size):
        bags.members[first + member] = bags.members[own.first + member]
    own.first, own.room, bags.used[0] = first, room, first + room
    return True


def empty_bags(count: int, labels: int, tallies: Records) -> Bags:
    members = np.empty(_ROWS_PER_LABEL * labels, MEMBER)
    return Bags(np.zeros(count, BAG), members, np.zeros(1, np.int64), tallies)
