"""What every search of a query is given: where a rider can go, and where the journey ends."""

from typing import NamedTuple

from transit.base.arrays import Bools, Bytes, Ints
from transit.compiled.decorators import compiled_methods
from transit.graph.changes import Changes
from transit.graph.timeline import Timeline
from transit.graph.transfer_rules import NEVER


@compiled_methods
class SearchInput(NamedTuple):
    timeline: Timeline
    allowed: Bytes  # by call: what this rider may do there
    changes: Changes
    start_stop: Ints  # the platforms where the first ride can start
    start_walk: Ints  # and the seconds on foot to each
    end_stop: Ints  # the platforms where the last ride can end
    end_walk: Ints  # and the seconds on foot from each
    via: Bools  # by stop
    # A search keeps what it knows of a stop or call in one layer for each number of transfers. With `via`
    # there is a second set of layers, for riders who have still to pass it.
    width: int  # the layers in one set, which is `max_transfers` + 1
    first_layer: int  # where a rider starts: 0, or `width` with `via`
    backward: bool

    def stop_count(self) -> int:
        return len(self.via)

    def note_end_walks(self, by_stop: Ints) -> None:
        """`by_stop` is all NEVER between searches, so that no query has to fill it."""
        for end in range(len(self.end_stop)):
            by_stop[self.end_stop[end]] = self.end_walk[end]

    def erase_end_walks(self, by_stop: Ints) -> None:
        for stop in self.end_stop:
            by_stop[stop] = NEVER

    def is_before_via(self, layer: int) -> bool:
        return layer >= self.width

    def transfers_in(self, layer: int) -> int:
        return layer - self.width if layer >= self.width else layer

    def passing(self, stop: int, layer: int) -> int:
        """The layer after calling at `stop`."""
        return layer - self.width if layer >= self.width and self.via[stop] else layer
