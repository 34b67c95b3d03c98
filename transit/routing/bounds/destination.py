"""The bounds of every stop for one query's destination, read from the tables of its cells.

The transfers of the last rides are counted for the very destination, unless its cells are hardly larger.
"""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import Bytes, Ints
from transit.compiled.decorators import allocating_kernel, inline, settled, subroutine
from transit.compiled.references import by_reference
from transit.graph.changes import Changes, changes_from
from transit.graph.timeline import ALIGHT, BOARD
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.cells import MOST_UNITS
from transit.routing.bounds.tables import Table

_COARSE_CELLS = 4  # The last rides are counted if those cells hold over so many stops for each end stop.
_MOST_ONE_AWAY = 1000  # With more stops one transfer from the end, finding the rides to them does not pay.


class Destination(NamedTuple):
    table: Table
    end_stop: Ints
    end_seconds: Ints
    changes_into: Changes
    allowed: Bytes  # This and the rest are the search's own.
    stop: Ints
    lane: Ints
    first_call: Ints
    first_visit: Ints
    visit: Ints


class _LastRides(NamedTuple):
    transfers: Bytes  # by row of the relaxed problem
    boarded_up_to: Ints  # by lane, the call before which all have been marked
    one_away: Ints  # The stops that are one transfer from the end. The last item counts them.


class StopBounds(NamedTuple):
    """By row of the relaxed problem."""

    seconds: Ints
    clockless: Ints  # the seconds by the relaxed problem alone; the same array if no waits are counted
    transfers: Bytes


def bounds_to(destination: Destination, first_time: int) -> StopBounds:
    """For searches that begin at the search time `first_time` or later."""
    rows, with_waits = destination.table.seconds.shape[1], destination.table.with_waits
    counts_waits = len(with_waits.seconds) > 0 and first_time >= with_waits.first_time
    clockless = np.empty(rows, np.int32)
    bounds = StopBounds(
        np.zeros(rows, np.int32) if counts_waits else clockless, clockless, np.empty(rows, np.uint8)
    )
    _read_tables(destination, bounds, counts_waits)
    return bounds


@settled
@allocating_kernel
def _read_tables(end: Destination, bounds: StopBounds, counts_waits: bool) -> None:
    destination, (seconds, clockless, transfers) = by_reference(end), bounds
    table = destination.table
    shortest_walk = np.empty(len(table.seconds), np.int32)
    cells = _walks_from_cells(destination, table.cell_of, shortest_walk)
    _least_seconds(table.seconds, table.unit_bits, shortest_walk, clockless)
    if counts_waits:
        own_walk = np.empty(len(table.with_waits.seconds), np.int32)
        _walks_from_cells(destination, table.with_waits.cell_of, own_walk)
        _least_seconds(table.with_waits.seconds, table.unit_bits, own_walk, seconds)
        for row in range(len(seconds)):
            seconds[row] = max(seconds[row], clockless[row])
    _fewest_transfers(table.transfers, shortest_walk, transfers)
    lanes, stops = len(destination.first_call) - 1, len(table.cell_of)
    if cells * stops > _COARSE_CELLS * len(destination.end_stop) * len(shortest_walk):
        rides = _LastRides(transfers, np.empty(lanes, np.int32), np.empty(stops + 1, np.int32))
        _count_last_rides(destination, by_reference(rides))


@inline
def _walks_from_cells(destination: Destination, cell_of: Ints, shortest_walk: Ints) -> int:
    """A cell with none of the destination's stops gets NEVER. Returns the number of the others."""
    cells = 0
    for cell in range(len(shortest_walk)):
        shortest_walk[cell] = NEVER
    for end in range(len(destination.end_stop)):
        cell = cell_of[destination.end_stop[end]]
        cells += shortest_walk[cell] == NEVER
        shortest_walk[cell] = min(shortest_walk[cell], destination.end_seconds[end])
    return cells


@subroutine
def _least_seconds(by_cell: Bytes, unit_bits: int, shortest_walk: Ints, seconds: Ints) -> None:
    # All of it stays in 32 bits, so that eight rows fit one instruction.
    bits, is_first = np.int32(unit_bits & 15), True
    most = np.int32(MOST_UNITS << bits)
    for cell in range(len(shortest_walk)):
        walk, own = shortest_walk[cell], by_cell[cell]
        if walk < NEVER:
            for row in range(len(own)):
                seconds[row] = min(
                    most if is_first else seconds[row], np.int32((np.int32(own[row]) << bits) + walk)
                )
            is_first = False
    for row in range(len(seconds) if is_first else 0):
        seconds[row] = most


@inline
def _fewest_transfers(by_cell: Bytes, shortest_walk: Ints, transfers: Bytes) -> None:
    for row in range(len(transfers)):
        transfers[row] = MOST_UNITS
    for cell in range(len(shortest_walk)):
        own = by_cell[cell]
        for row in range(len(transfers) if shortest_walk[cell] < NEVER else 0):
            transfers[row] = min(transfers[row], own[row])


@inline
def _count_last_rides(destination: Destination, rides: _LastRides) -> None:
    """Raise the bounds of all stops, then lower those that need no transfer, or one."""
    transfers, boarded_up_to, stops = rides.transfers, rides.boarded_up_to, len(rides.one_away) - 1
    alighted, ready = transfers[:stops], transfers[stops : 2 * stops]
    for stop in range(stops):
        alighted[stop], ready[stop] = max(alighted[stop], np.uint8(2)), max(ready[stop], np.uint8(1))
    for lane in range(len(boarded_up_to)):
        boarded_up_to[lane] = 0
    for stop in destination.end_stop:
        alighted[stop] = 0
    rides.one_away[stops] = 0
    _mark_rides_to(destination, rides, destination.end_stop, 0)
    if rides.one_away[stops] <= _MOST_ONE_AWAY:
        for stop in range(stops):
            ready[stop] += ready[stop] == 1
        _mark_rides_to(destination, rides, rides.one_away[: rides.one_away[stops]], 1)


@inline
def _mark_rides_to(destination: Destination, rides: _LastRides, stops: Ints, count: int) -> None:
    """Whoever alights at one of `stops` needs `count` transfers."""
    for stop in stops:
        for visit in range(destination.first_visit[stop], destination.first_visit[stop + 1]):
            if destination.allowed[destination.visit[visit]] & ALIGHT:
                _mark_ride_to(destination, rides, destination.visit[visit], count)
    staying_aboard = rides.transfers[len(rides.transfers) - len(rides.boarded_up_to) :]
    for lane in range(len(staying_aboard)):
        if staying_aboard[lane] == count:
            _mark_ride_to(destination, rides, destination.first_call[lane + 1] - 1, count)


@inline
def _mark_ride_to(destination: Destination, rides: _LastRides, last_call: int, count: int) -> None:
    """Whoever can board before `last_call` needs `count` transfers, and whoever changes to it one more."""
    transfers, stops, lane = rides.transfers, len(rides.one_away) - 1, destination.lane[last_call]
    for call in range(max(destination.first_call[lane], rides.boarded_up_to[lane]), last_call):
        stop, boards = destination.stop[call], destination.allowed[call] & BOARD
        if count:
            transfers[stops + stop] = min(transfers[stops + stop], count if boards else MOST_UNITS)
        elif boards and transfers[stops + stop] > 0:
            transfers[stops + stop] = 0
            for change in changes_from(destination.changes_into, stop + 0):
                left_at = destination.changes_into.to_stop[change]
                if transfers[left_at] > 1:
                    transfers[left_at], rides.one_away[rides.one_away[stops]] = 1, left_at
                    rides.one_away[stops] += 1
    rides.boarded_up_to[lane] = max(rides.boarded_up_to[lane], last_call)
