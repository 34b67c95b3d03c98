"""Counts the transfers of a journey's last two rides for the very destination, where cells are too coarse.

All stops are first taken to need more. The bounds of those that need no transfer, or one, are then lowered.
"""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import Ints
from transit.compiled.decorators import inline, kernel, settled_by_reference, subroutine
from transit.compiled.instructions import prefetch
from transit.graph.changes import Changes, changes_from
from transit.graph.timeline import ALIGHT, BOARD
from transit.routing.bounds.cell_tables import TILE, TILE_BITS
from transit.routing.bounds.destination import (
    WHEN_ALIGHTED,
    WHEN_READY,
    Destination,
    list_end_cells,
    read_transfers,
    stops_in_end_cells,
)
from transit.routing.kernels.search_input import SearchInput

_COARSE_CELLS = 4  # The last rides are counted if the end cells hold over so many stops for each end stop.
_MOST_ONE_AWAY = 1000  # With more stops one transfer from the end, finding the rides to them does not pay.


class _LastRides(NamedTuple):
    destination: Destination
    inputs: SearchInput
    changes_into: Changes
    end_call: Ints  # by lane: the one after the last call that is worth riding to, or 0
    lanes: Ints  # Those that have one. The first item counts them.
    one_away: Ints  # The stops that are one transfer from the end. The first item counts them.


def set_destination(destination: Destination, inputs: SearchInput, changes_into: Changes) -> None:
    """Make `destination` that of the ends of `inputs`."""
    lanes = len(inputs.timeline.route)
    memory = np.zeros(lanes, np.int32), np.empty(lanes + 2, np.int32), np.empty(_MOST_ONE_AWAY + 3, np.int32)
    _set_destination(_LastRides(destination, inputs, changes_into, *memory))


@settled_by_reference
@kernel
def _set_destination(rides: _LastRides) -> None:
    destination, ends = rides.destination, rides.inputs.end_stop
    list_end_cells(destination, ends, rides.inputs.end_walk)
    if destination.transfer_table.most == 0 or stops_in_end_cells(destination) <= _COARSE_CELLS * len(ends):
        return
    destination.least_transfers[WHEN_ALIGHTED], destination.least_transfers[WHEN_READY] = 2, 1
    rides.lanes[0] = rides.one_away[0] = 0
    for stop in ends:
        _lower(destination, stop + 0, 0)
    _mark_rides_to(rides, ends, 0)
    if rides.one_away[0] <= _MOST_ONE_AWAY:
        _raise_ready_to_two(destination)
        _mark_rides_to(rides, rides.one_away[1 : rides.one_away[0] + 1], 1)


@inline
def _lower(destination: Destination, row: int, count: int) -> bool:
    """True if the row's bound was higher."""
    read_transfers(destination, row)
    old: int = destination.transfers[row] + 0
    destination.transfers[row] = min(old, count)
    return old > count


@inline
def _raise_ready_to_two(destination: Destination) -> None:
    """For the stops with no ride to the end."""
    destination.least_transfers[WHEN_READY], stops = 2, len(destination.transfer_table.cell_of)
    for tile in range(stops >> TILE_BITS, (2 * stops - 1 >> TILE_BITS) + 1):
        if destination.has_transfers[tile]:
            ready = destination.transfers[max(tile * TILE, stops) : min((tile + 1) * TILE, 2 * stops)]
            for row in range(len(ready)):
                ready[row] += ready[row] == 1


@subroutine
def _mark_rides_to(rides: _LastRides, stops: Ints, count: int) -> None:
    """Whoever alights at one of `stops` needs `count` transfers."""
    timeline, with_fewer = rides.inputs.timeline, rides.lanes[0] + 0
    for stop in stops:
        for visit in range(timeline.first_visit[stop], timeline.first_visit[stop + 1]):
            if rides.inputs.allowed[timeline.visit[visit]] & ALIGHT:
                _note_ride_to(rides, timeline.visit[visit])
    # A rider may be aboard from the run before. Unless they can stay seated, that takes a transfer.
    done = 0
    while done < rides.lanes[0]:
        done += 1
        lane = rides.lanes[done]
        for feeder in range(timeline.first_feeder[lane], timeline.first_feeder[lane + 1]):
            if timeline.feeder_seated[feeder] or done <= with_fewer:
                _note_ride_to(rides, timeline.first_call[timeline.feeder_lane[feeder] + 1] - 1)
    for lane in rides.lanes[1 : done + 1]:
        _mark_boardings(rides, lane, count)


@inline
def _note_ride_to(rides: _LastRides, last_call: int) -> None:
    # This has no branch, since the processor could not foresee whether the lane is new.
    lane = rides.lanes[rides.lanes[0] + 1] = rides.inputs.timeline.lane[last_call]
    rides.lanes[0] += rides.end_call[lane] == 0
    rides.end_call[lane] = max(rides.end_call[lane], last_call + 1)


@inline
def _mark_boardings(rides: _LastRides, lane: int, count: int) -> None:
    """Whoever can board the lane in time needs `count` transfers, and whoever changes to it one more."""
    destination, stops, allowed = rides.destination, rides.inputs.timeline.stop, rides.inputs.allowed
    first_ready = rides.inputs.stop_count()
    calls = range(rides.inputs.timeline.first_call[lane], rides.end_call[lane] - 1)
    if count == 0:
        for call in calls:
            prefetch(rides.changes_into.to_stop, rides.changes_into.first[stops[call]])
    for call in calls:
        if allowed[call] & BOARD and _lower(destination, first_ready + stops[call], count) & (count == 0):
            _mark_changes_into(rides, stops[call])


@inline
def _mark_changes_into(rides: _LastRides, stop: int) -> None:
    # This has no branch, since the processor could not foresee which stops are new.
    destination, to_stop, one_away = rides.destination, rides.changes_into.to_stop, rides.one_away
    count = one_away[0] + 0
    for change in changes_from(rides.changes_into, stop):
        one_away[count + 1] = to_stop[change]
        count = min(count + _lower(destination, to_stop[change], 1), _MOST_ONE_AWAY + 1)
    one_away[0] = count
