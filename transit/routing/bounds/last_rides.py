"""Counts the transfers of a journey's last rides for the very destination, where cells are too coarse.

It goes back one ride at a time, for as long as few stops are met. Every other stop needs more transfers. The
stops that need some number are also a cut (see `try_cut`), which tells far more where a cell has a station
and the villages around it.
"""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import Ints
from transit.base.records import Records, record
from transit.compiled.decorators import inline, kernel, settled_by_reference
from transit.compiled.instructions import prefetch
from transit.graph.changes import Changes, changes_from
from transit.graph.timeline import ALIGHT, BOARD, RIDE, Timeline
from transit.models.queries import MOST_TRANSFERS
from transit.routing.bounds.cell_tables import MOST_UNITS
from transit.routing.bounds.destination import (
    WHEN_ALIGHTED,
    WHEN_READY,
    Destination,
    list_end_cells,
    lower_transfers,
    stops_in_end_cells,
    try_cut,
)
from transit.routing.kernels.search_input import SearchInput

_COARSE_CELLS = 4  # The last rides are counted if the end cells hold over so many stops for each end stop.
_MOST_STOPS = 1000  # With more stops that need the same number of transfers, going further back does not pay.
_MOST_CALLS = 40  # Nor does it beyond two rides, if those stops have over one in so many of all calls.
# Each is the call after the last that is worth riding to, or 0: as known so far, and before this ride.
_LANE = record(end_call=np.int32, counted_call=np.int32)


class _LastRides(NamedTuple):
    destination: Destination
    inputs: SearchInput
    changes_into: Changes
    by_lane: Records  # of _LANE
    # The first item of each list counts the others.
    lanes: Ints  # A lane is added for each ride in which more of it is found to be worth riding.
    boarded: Ints  # the stops that were first found to be of use for boarding in the ride at hand
    alighted: Ints  # the stops that are of use for alighting, in the order of their transfers


def set_destination(destination: Destination, inputs: SearchInput, changes_into: Changes) -> None:
    """Make `destination` that of the ends of `inputs`."""
    timeline, stops = inputs.timeline, inputs.stop_count() + 2
    lists = np.empty(len(timeline.stop) + 2, np.int32), np.empty(stops, np.int32), np.empty(stops, np.int32)
    _set_destination(
        _LastRides(destination, inputs, changes_into, np.zeros(len(timeline.route), _LANE), *lists)
    )


@settled_by_reference
@kernel
def _set_destination(rides: _LastRides) -> None:
    destination, ends = rides.destination, rides.inputs.end_stop
    list_end_cells(destination, ends, rides.inputs.end_walk)
    if destination.transfer_table.most and stops_in_end_cells(destination) > _COARSE_CELLS * len(ends):
        _count_back(rides)


@inline
def _count_back(rides: _LastRides) -> None:
    least, first_stop, first_lane, is_cut = rides.destination.least_transfers, 1, 1, False
    rides.alighted[0] = rides.lanes[0] = 0
    for stop in rides.inputs.end_stop:
        rides.alighted[0] = _mark(rides, rides.alighted, rides.alighted[0] + 0, stop + 0, WHEN_ALIGHTED, 0)
    for count in range(MOST_TRANSFERS + 1):
        stops, first_stop = rides.alighted[first_stop : rides.alighted[0] + 1], rides.alighted[0] + 1
        if len(stops) == 0 and first_lane > rides.lanes[0]:
            least[WHEN_ALIGHTED] = least[WHEN_READY] = MOST_UNITS
            return
        if is_cut:
            try_cut(rides.destination, stops, count)
        if _are_too_many(rides.inputs.timeline, stops, count):
            return
        _mark_rides_to(rides, stops, first_lane, count)
        least[WHEN_ALIGHTED] = least[WHEN_READY] = count + 1
        if count > 0 and rides.boarded[0] > _MOST_STOPS:
            return
        lanes, first_lane = rides.lanes[first_lane : rides.lanes[0] + 1], rides.lanes[0] + 1
        _mark_changes(rides, count + 1)
        is_cut = _note_same_vehicles(rides, lanes, count + 1)
        least[WHEN_ALIGHTED] = count + 2


@inline
def _are_too_many(timeline: Timeline, stops: Ints, count: int) -> bool:
    if count == 0:
        return False
    if len(stops) > _MOST_STOPS:
        return True
    if count == 1:
        return False
    calls = 0
    for stop in stops:
        calls += timeline.first_visit[stop + 1] - timeline.first_visit[stop]
    return calls * _MOST_CALLS > len(timeline.stop)


@inline
def _mark(rides: _LastRides, listed: Ints, length: int, stop: int, when: int, count: int) -> int:
    """Unless it needs fewer transfers, the stop gets `count` and is listed. Returns the list's new length."""
    # This has no branch, since the processor could not foresee which stops are new.
    listed[length + 1] = stop
    return length + lower_transfers(rides.destination, when * rides.inputs.stop_count() + stop, count)


@inline
def _mark_rides_to(rides: _LastRides, stops: Ints, first_lane: int, count: int) -> None:
    """Whoever alights at one of `stops`, or is on one of the lanes from `first_lane` on, needs `count`."""
    timeline, at, rides.boarded[0] = rides.inputs.timeline, first_lane, 0
    for stop in stops:
        for visit in range(timeline.first_visit[stop], timeline.first_visit[stop + 1]):
            if rides.inputs.allowed[timeline.visit[visit]] & ALIGHT:
                _note_ride_to(rides, timeline.visit[visit])
    while at <= rides.lanes[0]:
        lane, at = rides.lanes[at], at + 1
        prefetch(timeline.stop, timeline.first_call[lane])
        for feeder in range(timeline.first_feeder[lane], timeline.first_feeder[lane + 1]):
            if timeline.feeder_seated[feeder]:
                _note_ride_to(rides, timeline.first_call[timeline.feeder_lane[feeder] + 1] - 1)
    for lane in rides.lanes[first_lane:at]:
        _mark_boardings(rides, lane + 0, count)


@inline
def _note_ride_to(rides: _LastRides, last_call: int) -> None:
    # This has no branch, since the processor could not foresee whether the lane is new.
    lane = rides.lanes[rides.lanes[0] + 1] = rides.inputs.timeline.lane[last_call]
    own = rides.by_lane[lane]
    rides.lanes[0] += (own.end_call == own.counted_call) & (own.end_call <= last_call)
    own.end_call = max(own.end_call, last_call + 1)


@inline
def _mark_boardings(rides: _LastRides, lane: int, count: int) -> None:
    timeline, own, length = rides.inputs.timeline, rides.by_lane[lane], rides.boarded[0] + 0
    for call in range(max(timeline.first_call[lane], own.counted_call - 1), own.end_call - 1):
        if rides.inputs.allowed[call] & BOARD:
            length = _mark(rides, rides.boarded, length, timeline.stop[call] + 0, WHEN_READY, count)
    own.counted_call, rides.boarded[0] = own.end_call, length


@inline
def _mark_changes(rides: _LastRides, count: int) -> None:
    """Whoever can change to one of the stops `boarded` needs `count` transfers."""
    changes, length = rides.changes_into, rides.alighted[0] + 0
    boarded = rides.boarded[1 : rides.boarded[0] + 1]
    for stop in boarded:
        prefetch(changes.to_stop, changes.first[stop])
    for stop in boarded:
        for change in changes_from(changes, stop + 0):
            length = _mark(rides, rides.alighted, length, changes.to_stop[change] + 0, WHEN_ALIGHTED, count)
    rides.alighted[0] = length


@inline
def _note_same_vehicles(rides: _LastRides, lanes: Ints, count: int) -> bool:
    """A rider whose vehicle goes on as one of `lanes` needs `count` transfers too.

    False if one may not alight there. The tables count the transfers to alighting, so there is then no cut.
    """
    timeline, could_alight = rides.inputs.timeline, True
    for lane in lanes:
        for feeder in range(timeline.first_feeder[lane], timeline.first_feeder[lane + 1]):
            last_call = timeline.first_call[timeline.feeder_lane[feeder] + 1] - 1
            if not timeline.feeder_seated[feeder] and rides.inputs.allowed[last_call] & RIDE:
                _note_ride_to(rides, last_call)
                stop, length = timeline.stop[last_call] + 0, rides.alighted[0] + 0
                rides.alighted[0] = _mark(rides, rides.alighted, length, stop, WHEN_ALIGHTED, count)
                could_alight &= rides.inputs.allowed[last_call] & ALIGHT != 0
    return could_alight
