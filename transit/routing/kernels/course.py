"""What every search of a query is given: where a rider can go, and where the journey ends."""

from typing import NamedTuple

from transit.graph.arrays import Bools, Bytes, Ints
from transit.graph.changes import Changes
from transit.graph.timeline import Timeline
from transit.search.compiled import compiled_methods


@compiled_methods
class Course(NamedTuple):
    timeline: Timeline
    access: Bytes  # by call: what this rider may do there
    changes: Changes
    start_stop: Ints  # the platforms where the first ride can start
    start_walk: Ints  # and the seconds on foot to each
    end_stop: Ints  # the platforms where the last ride can end
    end_walk: Ints  # by stop: the seconds on foot to the end of the journey, or NEVER
    via: Bools  # by stop
    # A search keeps what it knows of a stop or call in one column for each number of transfers. With `via`
    # there is a second set of columns, for riders who have still to pass it.
    width: int
    first_column: int
    backward: bool

    def transfers_in(self, column: int) -> int:
        return column - self.width if column >= self.width else column

    def passing(self, stop: int, column: int) -> int:
        """The column after calling at `stop`."""
        return column - self.width if column >= self.width and self.via[stop] else column
