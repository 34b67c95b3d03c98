"""On-demand rides as the ends of a journey: each ride with a change between it and a stop."""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Ints, Longs, pair_keys
from transit.compiled.decorators import allocating_kernel
from transit.compiled.references import by_reference
from transit.graph.changes import Changes, changes_from, general_terms
from transit.graph.transfer_rules import NEVER
from transit.network.on_demand import OnDemandService
from transit.routing.on_demand.passages import Passages, warm_passages
from transit.routing.on_demand.rides import Rides


class Connections(NamedTuple):
    """First rides lead from the origin to `stop`, and last rides from it."""

    stop: Ints
    passages: Passages  # in moments, with the walk at the journey's end and the change
    ride: Ints  # a row of the rides
    walk: Ints  # the seconds of the change that are spent on foot
    metres: Ints

    def shortest_first(self, wanted: Bools) -> Longs:
        """The `wanted` rows, in the order that breaks ties between journeys."""
        rows = np.flatnonzero(wanted)
        return rows[np.lexsort((self.ride[rows], self.passages.seconds[rows]))]


def passages_of(rides: Rides) -> Passages:
    """The rides with their walks at the journey's ends."""
    before = rides.walk_before
    return Passages(rides.earliest - before, rides.latest - before, before + rides.seconds + rides.walk_after)


def connect(
    service: OnDemandService, rides: Rides, wanted: Bools, changes: Changes, are_first: bool
) -> Connections:
    """For the `wanted` rides. `changes` run forward in time for first rides, and backward for last ones."""
    call, own_stop = (rides.alight, rides.to_stop) if are_first else (rides.board, rides.from_stop)
    in_location = service.network.on_demand_calls.location[call] != NONE
    key = pair_keys(rides.board, rides.alight)
    order = np.lexsort((rides.day, key))
    is_new = (np.diff(key[order], prepend=NONE) != 0) | (np.diff(rides.day[order], prepend=NONE) != 0)
    ends = _RideEnds(order, np.append(np.flatnonzero(is_new), len(order)), own_stop, wanted, in_location)
    ride, stop, seconds, walk, metres = _changes_at(changes, ends, len(service.network.stops.lat))
    opens, closes, riding = passages_of(rides).rows(ride)
    lead = 0 if are_first else seconds
    return Connections(stop, Passages(opens - lead, closes - lead, riding + seconds), ride, walk, metres)


class _RideEnds(NamedTuple):
    """Where rides meet the timetable. A *group* is the rides between the same two calls on one day."""

    by_group: Longs  # rows of the rides
    first: Longs  # by group
    stop: Ints  # by ride
    wanted: Bools
    in_location: Bools  # the call is at a zone or a group of stops


def warm_connections(changes: Changes) -> None:
    rows, marks = np.empty(0, np.int64), np.empty(0, np.bool_)
    _changes_at(changes, _RideEnds(rows, rows, np.empty(0, np.int32), marks, marks), 0)
    warm_passages()


@allocating_kernel
def _changes_at(
    all_changes: Changes, ends: _RideEnds, stop_count: int
) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """For each change at the end of a ride: that ride, the other stop, and the seconds, walk and metres."""
    changes, room = by_reference(all_changes), 0
    for ride in ends.by_group:
        room += len(changes_from(changes, ends.stop[ride])) * ends.wanted[ride]
    source, other, seconds = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int32)
    walk, metres, count = np.empty(room, np.int32), np.empty(room, np.int32), 0
    served_by = np.full(stop_count, NONE, np.int32)
    for group in range(len(ends.first) - 1):
        rides = ends.by_group[ends.first[group] : ends.first[group + 1]]
        for ride in rides:
            served_by[ends.stop[ride]] = group
        for ride in rides[ends.wanted[rides]]:
            for change in changes_from(changes, ends.stop[ride]):
                stop = changes.to_stop[change]
                # Nobody walks to a stop at which the same call would have set them down.
                if stop != ends.stop[ride] and served_by[stop] == group and ends.in_location[ride]:
                    continue
                terms = general_terms(changes, change)
                if terms.seconds < NEVER:
                    source[count], other[count], seconds[count] = ride, stop, terms.seconds
                    walk[count], metres[count] = min(terms.walk, terms.seconds), terms.metres
                    count += 1
    return source[:count], other[:count], seconds[:count], walk[:count], metres[:count]
