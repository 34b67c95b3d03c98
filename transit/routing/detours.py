"""Rides that no local would take, whatever the other ways are."""

from itertools import pairwise
from math import cos, hypot, radians

from transit.base.arrays import Ints
from transit.base.earth import METRES_PER_DEGREE, east_of
from transit.graph.schedule import Schedule
from transit.network.tables import NOT_SERVED, Stops
from transit.routing.raw import RawJourney, RawRide
from transit.routing.searcher import Searcher

TIME_WORTH_A_RIDE = 120  # seconds that one more ride must save
_A_FEW_BLOCKS = 500  # metres in a straight line


def has_silly_ride(searcher: Searcher, stops: Stops, journey: RawJourney) -> bool:
    if not journey.transfers:
        return False
    rides, schedule, via = journey.rides, searcher.schedule, searcher.request.filters.via
    changes = [pair for pair in pairwise(rides) if not pair[1].stay_seated]
    if via:  # The way to it may well be a detour.
        changes = [pair for pair in changes if _passes_via_anyway(schedule, via, rides, *pair)]
    elif _has_ride_of_a_few_blocks(searcher, stops, rides) or _doubles_back(schedule, stops, rides):
        return True
    return any(_is_needless_change(schedule, *pair) for pair in changes)


def _passes_via_anyway(
    schedule: Schedule, via: tuple[int, ...], rides: list[RawRide], before: RawRide, after: RawRide
) -> bool:
    """Whether a journey would still pass the `via` with one of these two runs in place of both."""
    lane_of = schedule.timelines[0].run_lane.item
    goes_on = lane_of(before.number) == lane_of(after.number) and before.alight == after.board
    return goes_on or any(
        ride.calls_at_any(via) for ride in rides if ride is not before and ride is not after
    )


def metres_apart(stops: Stops, one: int, other: int) -> float:
    """For two stops that are near each other; otherwise it is rough."""
    lat, east = stops.lat.item(one), east_of(stops.lon.item(one), stops.lon.item(other))
    return METRES_PER_DEGREE * hypot(stops.lat.item(other) - lat, east * cos(radians(lat)))


def _stops_of_run(schedule: Schedule, ride: RawRide) -> Ints:
    """From its `first_position` on. They are at hand in the timeline, whereas `ride.run` has to be made."""
    timeline = schedule.timelines[0]
    lane = timeline.run_lane.item(ride.number)
    return timeline.stop[timeline.first_call.item(lane) : timeline.first_call.item(lane + 1)]


def _doubles_back(schedule: Schedule, stops: Stops, rides: list[RawRide]) -> bool:
    """Whether a ride leaves a place for one that the rider has been in before."""
    passed: set[int] = set()
    for ride in rides:
        skipped = schedule.first_position(ride.number)
        ridden = _stops_of_run(schedule, ride)[ride.board - skipped : ride.alight + 1 - skipped]
        places = stops.place.take(ridden).tolist()
        if not passed.isdisjoint(set(places) - {places[0]}):
            return True
        passed.update(places)
    return False


def _are_close(stops: Stops, one: int, other: int) -> bool:
    return metres_apart(stops, one, other) < _A_FEW_BLOCKS


def _has_ride_of_a_few_blocks(searcher: Searcher, stops: Stops, rides: list[RawRide]) -> bool:
    """Whether a ride only saves a short walk, at either end or between two others."""
    first, last = rides[0], rides[-1]
    if _are_close(stops, first.from_stop, first.to_stop) and rides[1].from_stop in searcher.access.stop:
        return True
    if _are_close(stops, last.from_stop, last.to_stop) and rides[-2].to_stop in searcher.egress.stop:
        return True
    return any(
        _are_close(stops, before.to_stop, after.from_stop) and not (ride.stay_seated or after.stay_seated)
        for before, ride, after in zip(rides, rides[1:], rides[2:], strict=False)
    )


def _is_needless_change(schedule: Schedule, before: RawRide, after: RawRide) -> bool:
    """Whether either of the two runs would do the work of both, in about the same time."""
    stops_before, stops_after = (_stops_of_run(schedule, ride).tolist() for ride in (before, after))
    if after.to_stop not in stops_before and before.from_stop not in stops_after:
        return False
    onward, earlier = before.run, after.run
    return any(
        onward.stops[position] == after.to_stop
        and onward.drop_off[position] != NOT_SERVED
        and onward.times[2 * position] < after.arrival + TIME_WORTH_A_RIDE
        for position in range(before.alight + 1, len(onward.stops))
    ) or any(
        earlier.stops[position] == before.from_stop
        and earlier.pickup[position] != NOT_SERVED
        and earlier.times[2 * position + 1] > before.departure - TIME_WORTH_A_RIDE
        for position in range(after.board)
    )
