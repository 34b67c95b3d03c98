"""Which lines serve a way, how often it runs and until when, counted from the timetable."""

from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Ints, Longs
from transit.graph.timeline import ALIGHT, BOARD, RIDE
from transit.lookup.catalog import Catalog
from transit.routing.detours import metres_apart
from transit.routing.kernels.rides_between import (
    ARRIVAL,
    DEPARTURE,
    LONGEST_GAP,
    NEAR,
    ROUTE,
    RUN,
    change_onto,
    keep_distinct,
    keep_interchangeable,
    keep_until_long_gap,
    rides_between,
)
from transit.routing.raw import RawJourney, RawRide, RawWay
from transit.routing.searcher import Searcher

_LEAST_GAPS = 4  # At least so many gaps are counted, if they begin within `LONGEST_GAP`.
_ALL_DAY = 23 * 3600  # A way that runs for this long after the time asked for gets no `until`.
_IN_SIGHT = 60  # metres between two stops of one place
_COPY_SHIFT = 120  # seconds; two copies of a run leave closer together than this


class _Service(NamedTuple):
    """The runs that can take the place of one ride. Times count from the schedule's epoch."""

    routes: list[int]  # the ride's own first
    rides: Longs  # a table by departure, with the soonest arrival for a rider who is there by then
    own: int  # the row of the ride's own departure
    usual_gap: int  # 0 if no other ride follows


class _Role(NamedTuple):
    """What the rest of a journey asks of a ride."""

    stays_on: bool  # The rider is aboard before it,
    stays_after: bool  # and after it.
    passes_via: bool  # It is the first that does.


def stops_in_sight(catalog: Catalog, stop: int) -> Ints:
    """The stops among which a rider who waits at `stop` can take whatever comes first."""
    stops = catalog.network.stops
    members, station = catalog.members[stops.place.item(stop)], stops.parent.item(stop)
    in_sight = [
        other
        for other in members.tolist()
        if other == stop
        or NONE != station == stops.parent.item(other)
        or metres_apart(stops, stop, other) <= _IN_SIGHT
    ]
    return members if len(in_sight) == len(members) else np.array(in_sight, members.dtype)


class WayCounter:
    """Counts the ways of one request. They often share a ride, which is then looked up once."""

    def __init__(self, searcher: Searcher, catalog: Catalog) -> None:
        self._searcher, self._catalog = searcher, catalog
        self._services: dict[tuple[int, int, int, _Role], _Service] = {}

    def count(self, journey: RawJourney) -> RawWay:
        """The way that a journey takes, with its headway, duration and end counted from the timetable."""
        rides, searcher = journey.rides, self._searcher
        stays = [*(ride.stay_seated or ride.same_vehicle for ride in rides), False]
        via = searcher.request.filters.via
        by_via = next(ride for ride in rides if ride.calls_at_any(via)) if via else None
        services = [
            self._service_for(ride, _Role(stays[at], stays[at + 1], ride is by_via))
            for at, ride in enumerate(rides)
        ]
        chances = _chances(rides, services)
        count, near = keep_until_long_gap(chances)
        access = rides[0].departure - journey.departure
        walks = access + journey.arrival - rides[-1].arrival
        last = searcher.schedule.epoch + chances.item(count - 1, DEPARTURE) - access
        until = last if count > 1 else journey.departure
        return RawWay(
            journey,
            alternatives=[service.routes for service in services],
            duration=median_low([row[ARRIVAL] - row[DEPARTURE] for row in chances[:near].tolist()]) + walks,
            headway=max(service.usual_gap for service in services) if count > 1 else None,
            until=until if count == 1 or until < searcher.request.time + _ALL_DAY else None,
        )

    def _service_for(self, ride: RawRide, role: _Role) -> _Service:
        key = ride.number, ride.board, ride.alight, role
        if key not in self._services:
            self._services[key] = _service(self._searcher, self._catalog, ride, role)
        return self._services[key]


def _service(searcher: Searcher, catalog: Catalog, ride: RawRide, role: _Role) -> _Service:
    time = ride.departure - searcher.schedule.epoch
    table = _rides_like(searcher, catalog, ride, time, role)
    request, routes = searcher.request, np.empty(len(table), np.int64)
    with_others = not (role.stays_on or role.stays_after)
    count, route_count, time = keep_interchangeable(
        table, ride.number, time, with_others, request.arrive_by, routes
    )
    table = table[:count]
    if route_count > 1 and catalog.duplicates.possible:
        _mark_copies(searcher, catalog, table)
    count, own = keep_distinct(table, time)
    others = sorted(routes[1:route_count].tolist())
    gap = _usual_gap(table[:count, DEPARTURE], own, request.arrive_by)
    return _Service([ride.route, *others], table[:count], own, gap)


def _mark_copies(searcher: Searcher, catalog: Catalog, table: Longs) -> None:
    """Of two feeds' copies of a run only the first counts, so the other's run becomes NONE."""
    departures, agency = table[:, DEPARTURE], catalog.network.routes.agency.take(table[:, ROUTE])
    [rows] = ((departures[1:] - departures[:-1] <= _COPY_SHIFT) & (agency[1:] != agency[:-1])).nonzero()
    for row in rows[::-1].tolist():
        runs = map(searcher.schedule.day_and_run, table[row : row + 2, RUN].tolist())
        if len({catalog.duplicates.original(*run) for run in runs}) == 1:
            table[row + 1, RUN] = NONE


def _rides_like(searcher: Searcher, catalog: Catalog, ride: RawRide, time: int, role: _Role) -> Longs:
    """The rides from the same stop to the same place, by departure, as the forward timeline has them."""
    inputs, place = searcher.inputs, catalog.network.stops.place
    starts, ends = stops_in_sight(catalog, ride.from_stop), catalog.members[place.item(ride.to_stop)]
    first, last = time - 2 * LONGEST_GAP, time + _ALL_DAY + 2 * LONGEST_GAP + ride.arrival - ride.departure
    stays_on, stays_after, by_via = role
    if inputs.backward:
        starts, ends, stays_on, stays_after, first, last = ends, starts, stays_after, stays_on, -last, -first
    to_board, to_alight = RIDE if stays_on else BOARD, RIDE if stays_after else ALIGHT
    return rides_between(inputs, starts, ends, to_board, to_alight, by_via, first, last)


def _chances(rides: list[RawRide], services: list[_Service]) -> Longs:
    """A table of when the first ride leaves and the last arrives, from the journey's own departure on."""
    chances = services[0].rides[services[0].own :].copy()
    for (before, ride), (left, boarded) in zip(pairwise(rides), pairwise(services), strict=True):
        change = 0 if ride.slack is None else ride.departure - before.arrival - ride.slack
        # At another stop of the same place the times may differ, but the journey's own change is possible.
        change = min(change, boarded.rides.item(boarded.own, DEPARTURE) - left.rides.item(left.own, ARRIVAL))
        chances = chances[: change_onto(chances, boarded.rides, boarded.own, change)]
    return chances


def _usual_gap(departures: Longs, own: int, arrive_by: bool) -> int:
    """The median gap after the departure `own`; with `arrive_by`, from the next one backward."""
    times = (departures[own + 1 :: -1] if arrive_by else departures[own:]).data  # few of them are read
    gaps: list[int] = []
    for one, other in pairwise(times):
        gap, span = abs(other - one), abs(one - times[0])
        # An even number of gaps is fair to two lines that take turns at uneven times.
        enough = span >= NEAR and len(gaps) >= _LEAST_GAPS and len(gaps) % 2 == 0
        if gaps and (enough or gap > LONGEST_GAP or span > LONGEST_GAP):
            break
        gaps.append(gap)
    return round(median(gaps or [0]))
