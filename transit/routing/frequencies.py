"""Which lines serve a way, how often it runs and until when, counted from the timetable."""

from bisect import bisect_right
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
    COLUMNS,
    DEPARTURE,
    LONGEST_GAP,
    NEAR,
    ROUTE,
    RUN,
    keep_distinct,
    keep_interchangeable,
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
    departures: Longs  # in order
    arrivals: Longs  # the soonest, for a rider who is there at each departure
    own: int  # the index of the ride's own departure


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


def count_way(searcher: Searcher, catalog: Catalog, journey: RawJourney) -> RawWay:
    """The way that a journey takes, with its headway, duration and end counted from the timetable."""
    rides, request, epoch = journey.rides, searcher.request, searcher.schedule.epoch
    stays = [*(ride.stay_seated or ride.same_vehicle for ride in rides), False]
    services = [_service(searcher, catalog, ride, *stays[at : at + 2]) for at, ride in enumerate(rides)]
    departures, arrivals = _chances(rides, services)
    gaps = np.maximum(departures[1:] - departures[:-1], arrivals[1:] - arrivals[:-1])
    [long_gaps] = (gaps > LONGEST_GAP).nonzero()
    count = long_gaps.item(0) + 1 if len(long_gaps) else len(departures)  # before the service ends
    access = rides[0].departure - journey.departure
    walks = access + journey.arrival - rides[-1].arrival
    near = max(bisect_right(departures, departures[0] + NEAR, hi=count), min(count, 2))
    until = epoch + departures.item(count - 1) - access if count > 1 else journey.departure
    return RawWay(
        journey,
        alternatives=[service.routes for service in services],
        duration=median_low((arrivals[:near] - departures[:near]).tolist()) + walks,
        headway=max(_usual_gap(service, request.arrive_by) for service in services) if count > 1 else None,
        until=until if count == 1 or until < request.time + _ALL_DAY else None,
    )


def _service(
    searcher: Searcher, catalog: Catalog, ride: RawRide, stays_on: bool, stays_after: bool
) -> _Service:
    """`stays_on` and `stays_after` say that the rider is aboard before the ride, and after it."""
    schedule = searcher.schedule
    time = int(
        schedule.timelines[0].departure(ride.number, ride.board - schedule.first_position(ride.number))
    )
    table = _rides_like(searcher, catalog, ride, time, stays_on, stays_after)
    request, routes = searcher.request, np.empty(len(table), np.int64)
    with_others = not (stays_on or stays_after or request.filters.via)
    count, route_count, time = keep_interchangeable(
        table, ride.number, time, with_others, request.arrive_by, routes
    )
    table = table[:count]
    if route_count > 1 and catalog.duplicates.possible:
        _mark_copies(searcher, catalog, table)
    count, own = keep_distinct(table, time)
    others = sorted(routes[1:route_count].tolist())
    return _Service([ride.route, *others], table[:count, DEPARTURE], table[:count, ARRIVAL], own)


def _mark_copies(searcher: Searcher, catalog: Catalog, table: Longs) -> None:
    """Of two feeds' copies of a run only the first counts, so the other's run becomes NONE."""
    departures, agency = table[:, DEPARTURE], catalog.network.routes.agency.take(table[:, ROUTE])
    [rows] = ((departures[1:] - departures[:-1] <= _COPY_SHIFT) & (agency[1:] != agency[:-1])).nonzero()
    for row in rows[::-1].tolist():
        runs = map(searcher.schedule.day_and_run, table[row : row + 2, RUN].tolist())
        if len({catalog.duplicates.original(*run) for run in runs}) == 1:
            table[row + 1, RUN] = NONE


def _rides_like(
    searcher: Searcher, catalog: Catalog, ride: RawRide, time: int, stays_on: bool, stays_after: bool
) -> Longs:
    """The rides from the same stop to the same place, by departure, as the forward timeline has them."""
    inputs, place = searcher.inputs, catalog.network.stops.place
    starts, ends = stops_in_sight(catalog, ride.from_stop), catalog.members[place.item(ride.to_stop)]
    first, last = time - 2 * LONGEST_GAP, time + _ALL_DAY + 2 * LONGEST_GAP + ride.arrival - ride.departure
    if inputs.backward:
        starts, ends, stays_on, stays_after, first, last = ends, starts, stays_after, stays_on, -last, -first
    to_board, to_alight = RIDE if stays_on else BOARD, RIDE if stays_after else ALIGHT
    table = rides_between(inputs, starts, ends, to_board, to_alight, first, last).reshape(-1, COLUMNS)
    if inputs.backward:
        table[:, [DEPARTURE, ARRIVAL]] = -table[:, [ARRIVAL, DEPARTURE]]
        table[:, RUN] = len(inputs.timeline.start) - 1 - table[:, RUN]
    return table.take(table[:, DEPARTURE].argsort(kind="stable"), axis=0)


def _chances(rides: list[RawRide], services: list[_Service]) -> tuple[Longs, Longs]:
    """When the first ride leaves and the last arrives, for each distinct arrival from the journey's on."""
    first = services[0]
    departures, arrivals, own_arrival = (
        first.departures[first.own :],
        first.arrivals[first.own :],
        first.arrivals[first.own],
    )
    for (before, ride), service in zip(pairwise(rides), services[1:], strict=True):
        change = 0 if ride.slack is None else ride.departure - before.arrival - ride.slack
        # At another stop of the same place the times may differ, but the journey's own change is possible.
        change = min(change, service.departures[service.own] - own_arrival)
        caught = np.maximum(service.departures.searchsorted(arrivals + change), service.own)
        caught = caught[: caught.searchsorted(len(service.arrivals))]
        arrivals, own_arrival = service.arrivals[caught], service.arrivals[service.own]
    is_last = np.ones(len(arrivals), np.bool_)
    is_last[:-1] = arrivals[:-1] < arrivals[1:]
    return departures[: len(arrivals)][is_last], arrivals[is_last]


def _usual_gap(service: _Service, arrive_by: bool) -> int:
    """The median gap after the ride's own departure; with `arrive_by`, from the next one backward."""
    departures, own = service.departures, service.own
    times = (departures[own + 1 :: -1] if arrive_by else departures[own:]).data  # few of them are read
    gaps: list[int] = []
    for one, other in pairwise(times):
        gap, span = abs(other - one), abs(one - times[0])
        # An even number of gaps is fair to two lines that take turns at uneven times.
        enough = span >= NEAR and len(gaps) >= _LEAST_GAPS and len(gaps) % 2 == 0
        if gaps and (enough or gap > LONGEST_GAP or span > LONGEST_GAP):
            break
        gaps.append(gap)
    return round(median(gaps))
