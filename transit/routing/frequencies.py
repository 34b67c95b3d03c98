"""Which lines serve a way, how often it runs and until when, counted from the timetable."""

from bisect import bisect_right
from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Ints, Longs
from transit.base.earth import great_circle
from transit.graph.timeline import ALIGHT, BOARD, RIDE
from transit.graph.transfer_rules import NEVER
from transit.lookup.catalog import Catalog
from transit.routing.kernels.rides_between import ARRIVAL, COLUMNS, DEPARTURE, ROUTE, RUN, rides_between
from transit.routing.raw import RawJourney, RawRide, RawWay
from transit.routing.searcher import Searcher

LONGEST_GAP = 3 * 3600  # seconds; after a longer one, service has ended and begun again
_NEAR = 3600  # The usual gap is counted over so many seconds of departures.
_LEAST_GAPS = 4  # At least so many gaps are counted, if they begin within `LONGEST_GAP`.
_ALL_DAY = 23 * 3600  # A way that runs for this long after the time asked for gets no `until`.
_IN_SIGHT = 60  # metres between two stops of one place
_COPY_SHIFT = 120  # seconds; two copies of a run leave closer together than this
_LONG_WAY_ROUND = 600  # seconds beyond twice a ride's time, as on a ring line the other way


class _Service(NamedTuple):
    """The runs that can take the place of one ride. Times count from the schedule's epoch."""

    routes: list[int]  # the ride's own first
    departures: Longs  # in order
    arrivals: Longs  # the soonest, for a rider who is there at each departure
    own: int  # the index of the ride's own departure


def is_about_as_long(seconds: int, other: int) -> bool:
    """Whether two rides are within two minutes or a fifth of each other."""
    return abs(seconds - other) <= max(120, min(seconds, other) // 5)


def stops_in_sight(catalog: Catalog, stop: int) -> Ints:
    """The stops among which a rider who waits at `stop` can take whatever comes first."""
    stops = catalog.network.stops
    members, station = catalog.members[stops.place.item(stop)], stops.parent.item(stop)
    if len(members) == 1:
        return members
    metres = great_circle(stops.lat[stop], stops.lon[stop], stops.lat[members], stops.lon[members])
    in_station = stops.parent[members] == station if station != NONE else members == stop
    in_sight: Ints = members[in_station | (metres <= _IN_SIGHT)]
    return in_sight


def count_way(searcher: Searcher, catalog: Catalog, journey: RawJourney) -> RawWay:
    """The way that a journey takes, with its headway, duration and end counted from the timetable."""
    rides, request, epoch = journey.rides, searcher.request, searcher.schedule.epoch
    stays = [*(ride.stay_seated or ride.same_vehicle for ride in rides), False]
    services = [_service(searcher, catalog, ride, *stays[at : at + 2]) for at, ride in enumerate(rides)]
    departures, arrivals = _chances(rides, services)
    gaps = np.maximum(np.diff(departures), np.diff(arrivals))
    count = int(np.append(gaps > LONGEST_GAP, True).argmax()) + 1  # before the service ends
    access = rides[0].departure - journey.departure
    walks = access + journey.arrival - rides[-1].arrival
    near = max(bisect_right(departures, departures[0] + _NEAR, hi=count), min(count, 2))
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
    own_rows = np.flatnonzero(table[:, RUN] == ride.number)
    own = table[own_rows[np.abs(table[own_rows, DEPARTURE] - time).argmin()]]
    time, seconds = own.item(DEPARTURE), own.item(ARRIVAL) - own.item(DEPARTURE)
    table = table[table[:, ARRIVAL] - table[:, DEPARTURE] <= 2 * seconds + _LONG_WAY_ROUND]
    routes = [ride.route]
    if not (stays_on or stays_after or searcher.request.filters.via):
        routes += _interchangeable(table, ride.route, time, seconds, searcher.request.arrive_by)
    table = table[(table[:, ROUTE, None] == routes).any(axis=1)]
    distinct = _distinct(searcher, catalog, table)
    departures, arrivals = (
        table[distinct, DEPARTURE],
        np.minimum.accumulate(table[::-1, ARRIVAL])[::-1][distinct],
    )
    return _Service(routes, departures, arrivals, int(departures.searchsorted(time, "right")) - 1)


def _distinct(searcher: Searcher, catalog: Catalog, table: Longs) -> Bools:
    """Which rides to keep. Of runs that leave together, or of two feeds' copies, only the first counts."""
    gaps, agency = np.diff(table[:, DEPARTURE]), catalog.network.routes.agency[table[:, ROUTE]]
    distinct = np.append(True, gaps > 0)
    if catalog.duplicates.possible:
        for row in np.flatnonzero((gaps <= _COPY_SHIFT) & (np.diff(agency) != 0)).tolist():
            runs = map(searcher.schedule.day_and_run, table[row : row + 2, RUN].tolist())
            distinct[row + 1] &= len({catalog.duplicates.original(*run) for run in runs}) > 1
    return distinct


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
    return table[table[:, DEPARTURE].argsort(kind="stable")]


def _interchangeable(table: Longs, own_route: int, time: int, seconds: int, arrive_by: bool) -> list[int]:
    """The other routes whose nearest run takes about as long, and leaves within an hour or two own gaps."""
    offsets = table[:, DEPARTURE] - time
    own_gap = np.abs(offsets[(table[:, ROUTE] == own_route) & (offsets != 0)]).min(initial=LONGEST_GAP)
    after = -offsets if arrive_by else offsets
    near = table[(after >= 0) & (after <= min(max(_NEAR, 2 * own_gap), LONGEST_GAP))]
    nearest: dict[int, int] = {}
    for departure, arrival, route, _ in near[:: -1 if arrive_by else 1].tolist():
        nearest.setdefault(route, arrival - departure)
    return sorted(
        route for route in nearest if route != own_route and is_about_as_long(nearest[route], seconds)
    )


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
        arrivals, own_arrival = np.append(service.arrivals, NEVER)[caught], service.arrivals[service.own]
    distinct = arrivals < np.append(arrivals[1:], NEVER)
    return departures[distinct], arrivals[distinct]


def _usual_gap(service: _Service, arrive_by: bool) -> int:
    """The median gap after the ride's own departure; with `arrive_by`, from the next one backward."""
    departures, own = service.departures, service.own
    times = (departures[own + 1 :: -1] if arrive_by else departures[own:]).tolist()
    gaps: list[int] = []
    for one, other in pairwise(times):
        gap, span = abs(other - one), abs(one - times[0])
        # An even number of gaps is fair to two lines that take turns at uneven times.
        enough = span >= _NEAR and len(gaps) >= _LEAST_GAPS and len(gaps) % 2 == 0
        if gaps and (enough or gap > LONGEST_GAP or span > LONGEST_GAP):
            break
        gaps.append(gap)
    return round(median(gaps))
