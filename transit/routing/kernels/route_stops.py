"""Where a rider can board a route or change to it. A search along given routes skips all other stops."""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import Ints, Longs
from transit.compiled.decorators import inline, kernel, settled

_BITS = 63  # Routes share these. A stop is then kept for the wrong route, which only costs time.


class RouteStops(NamedTuple):
    """Each stop has a bit for each route that has been marked."""

    boards: Longs
    changes_to: Longs

    @classmethod
    def unmarked(cls, stop_count: int) -> "RouteStops":
        return cls(*np.zeros((2, stop_count), np.int64))


NO_ROUTE_STOPS = RouteStops.unmarked(0)


@inline
def has_route(bits: Longs, stop: int, route: int) -> bool:
    has: bool = bits[stop] >> route % _BITS & 1 != 0
    return has


@settled
@kernel
def mark_route(
    marks: RouteStops, route: int, lane_route: Ints, first_call: Ints, stops: Ints, first_change_into: Ints,
    left_at: Ints,
) -> None:  # fmt: skip
    """The arrays are those of a `Timeline`, and of the `Changes` of the other direction."""
    bit = 1 << route % _BITS
    for lane in range(len(lane_route)):
        if lane_route[lane] != route:
            continue
        for stop in stops[first_call[lane] : first_call[lane + 1] - 1]:
            if not marks.boards[stop] & bit:
                marks.boards[stop] |= bit
                for other in left_at[first_change_into[stop] : first_change_into[stop + 1]]:
                    marks.changes_to[other] |= bit
