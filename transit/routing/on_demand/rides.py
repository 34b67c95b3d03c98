"""The on-demand rides that a request can take: from its origin, to its destination, or all the way."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import NONE, Bools, Ints, Longs, spread
from transit.network.on_demand import OnDemandService
from transit.routing.allowed import allowed_routes, allowed_stops, meets
from transit.routing.on_demand.driving import Drives
from transit.routing.request import Request

SHORTEST_RIDE = 60  # seconds
AT_THE_STOP = 100  # metres; this close to one of a trip's timed stops, nobody asks it to deviate


class Rides(NamedTuple):
    """Each can pick up at any time from `earliest` to `latest`, and then takes `seconds`."""

    board: Ints  # rows of `Network.on_demand_calls`
    alight: Ints
    from_stop: Ints  # NONE at the origin itself
    to_stop: Ints  # NONE at the destination itself
    walk_before: Longs  # seconds from the origin, for a ride that begins a journey
    walk_after: Longs  # and to the destination
    earliest: Longs  # seconds of the service day; moments once `day` is set
    latest: Longs
    seconds: Longs
    day: Longs

    def rows(self, rows: NDArray[Any]) -> Self:
        return type(self)(*(column[rows] for column in self))


class Calls(NamedTuple):
    """Calls, each with the place where a rider would get on or off."""

    call: Ints
    stop: Ints  # NONE for an end of the journey that lies in the call's zone
    walk: Longs  # seconds between the stop and that end

    def rows(self, rows: NDArray[Any]) -> Self:
        return type(self)(*(column[rows] for column in self))


class Choice(NamedTuple):
    """A request's rides, on no day yet."""

    whole: Rides
    first: Rides  # from the origin to a stop
    last: Rides  # from a stop to the destination


def find_rides(service: OnDemandService, request: Request) -> Choice | None:
    """None, and quickly, if no on-demand trip serves either end."""
    near = [_near(service, request, leaving) for leaving in (True, False)]
    return _Finder(service, request).choice(*near) if any(near) else None


def serves_end(request: Request, leaving: bool) -> bool:
    """Whether the origin, or if not `leaving` the destination, is in a zone or near an on-demand stop."""
    service = request.on_demand_service
    return service.exists and request.on_demand and _near(service, request, leaving) is not None


class _Near(NamedTuple):
    zones: list[int]
    stops: Ints  # within a walk, quickest first
    seconds: Ints
    metres: NDArray[np.float64]


def _near(service: OnDemandService, request: Request, leaving: bool) -> _Near | None:
    place = request.origin if leaving else request.destination
    if place is None or (request.access if leaving else request.egress) != "walk":
        return None
    ends, zones = request.ends(leaving), service.zones_around(place.lat, place.lon)
    rows = np.flatnonzero(service.calls_at_stop[ends.stop])
    if not zones and not len(rows):
        return None
    rows = rows[np.lexsort((ends.stop[rows], ends.seconds[rows]))]
    return _Near(zones, ends.stop[rows], ends.seconds[rows], ends.metres[rows])


class _Finder:
    def __init__(self, service: OnDemandService, request: Request) -> None:
        network, filters = service.network, request.filters
        self._service, self._calls, self._drives = service, network.on_demand_calls, Drives(request)
        trips = network.on_demand_trips
        wanted = allowed_routes(network, filters)[trips.route]
        wanted &= meets(trips.wheelchair, filters.wheelchair) & meets(trips.bikes, filters.bikes)
        self._picks_up = service.picks_up & wanted[self._calls.trip]
        self._drops_off = service.drops_off & wanted[self._calls.trip]
        self._open_stops = allowed_stops(network, filters)

    def choice(self, near_origin: _Near | None, near_destination: _Near | None) -> Choice:
        calls, first_call = self._calls, self._service.first_call
        starts, ends = (
            self._at_end(near_origin, self._picks_up),
            self._at_end(near_destination, self._drops_off),
        )
        later, start = spread(starts.call + 1, first_call[calls.trip[starts.call] + 1] - starts.call - 1)
        first = first_call[calls.trip[ends.call]]
        earlier, end = spread(first, ends.call - first)

        end_row = np.full(len(calls.trip), NONE)
        end_row[ends.call] = np.arange(len(ends.call))
        joined = end_row[later] != NONE
        onto, start_of = self._for_changes(later, starts.call[start], self._drops_off)
        off, end_of = self._for_changes(earlier, ends.call[end], self._picks_up)
        return Choice(
            self._rides(starts.rows(start[joined]), ends.rows(end_row[later[joined]])),
            self._rides(starts.rows(start[start_of]), onto),
            self._rides(off, ends.rows(end[end_of])),
        )

    def _at_end(self, near: _Near | None, serves: Bools) -> Calls:
        """The calls that serve an end: at its door if it is in their zone, or else at their nearest stop."""
        service, calls = self._service, self._calls
        stop, walk = np.full(len(serves), NONE, np.int32), np.zeros(len(serves), np.int64)
        at_door = np.zeros(len(serves), np.bool_)
        if near:
            usable = self._open_stops[near.stops]
            stops, seconds, metres = near.stops[usable], near.seconds[usable], near.metres[usable]
            # The last entry of each of these tables answers for NONE.
            stop_rank = np.full(len(self._open_stops) + 1, len(stops))
            stop_rank[stops] = np.arange(len(stops))
            group_rank, zone_rank = np.full((2, len(service.network.locations.name) + 1), len(stops))
            for ranks, members in (
                (group_rank, service.network.location_stops),
                (zone_rank, service.zone_stops),
            ):
                np.minimum.at(ranks, members.location, stop_rank[members.stop])
            in_zone = np.where(service.is_deviation, len(stops), zone_rank[calls.location])
            rank = np.minimum.reduce([stop_rank[calls.stop], group_rank[calls.location], in_zone])
            found = serves & (rank < len(stops))
            stop[found], walk[found] = stops[rank[found]], seconds[rank[found]]

            close = calls.timed & found & np.isin(stop, stops[metres <= AT_THE_STOP])
            needless = service.is_deviation & np.isin(calls.trip, calls.trip[close])
            at_door = serves & np.isin(calls.location, near.zones) & ~needless
            stop[at_door], walk[at_door] = NONE, 0
        rows = np.flatnonzero(at_door | (stop != NONE)).astype(np.int32)
        return Calls(rows, stop[rows], walk[rows])

    def _for_changes(self, call: Ints, other: Ints, serves: Bools) -> tuple[Calls, Ints]:
        """Each stop where a rider can change at these calls, and which of them it belongs to."""
        service, calls = self._service, self._calls
        rows = np.flatnonzero(serves[call] & ~(calls.timed[call] & calls.timed[other])).astype(np.int32)
        at_stop = rows[calls.stop[call[rows]] != NONE]
        sources, stops = [at_stop], [calls.stop[call[at_stop]]]
        location = calls.location[call[rows]]
        for each in np.unique(location[location != NONE]).tolist():
            own = rows[location == each]
            for among, inside in (
                (own, service.stops_in_group),
                (own[~service.is_deviation[call[own]]], service.stops_in_zone),
            ):
                if len(among):
                    sources.append(np.repeat(among, len(inside(each))))
                    stops.append(np.tile(inside(each), len(among)))
        source, stop = np.concatenate(sources), np.concatenate(stops)
        source, stop = source[self._open_stops[stop]], stop[self._open_stops[stop]]
        return Calls(call[source], stop, np.zeros(len(stop), np.int64)), source

    def _rides(self, start: Calls, end: Calls) -> Rides:
        """Those of the pairs that are on demand and fit their windows."""
        timed = self._calls.timed
        kept = ~(timed[start.call] & timed[end.call]) & ((start.stop != end.stop) | (start.stop == NONE))
        start, end = start.rows(kept), end.rows(kept)
        after = self._service.timed_after[start.call]
        keeps_timetable = (after != NONE) & (after <= end.call)
        times = np.empty((3, len(after)))
        for rows, find in ((keeps_timetable, self._by_timetable), (~keeps_timetable, self._by_windows)):
            if rows.any():
                times[:, rows] = find(start.rows(rows), end.rows(rows))
        fits = (times[0] <= times[1]) & (times[2] >= 0)  # false for NaN
        start, end, (earliest, latest, seconds) = (
            start.rows(fits),
            end.rows(fits),
            times[:, fits].astype(np.int64),
        )
        places = start.call, end.call, start.stop, end.stop
        return Rides(*places, start.walk, end.walk, earliest, latest, seconds, np.zeros_like(seconds))

    def _by_windows(self, start: Calls, end: Calls) -> tuple[Any, Any, Any]:
        """The earliest and latest pickup and the seconds, for rides that pass no timed stop."""
        opens, closes = self._calls.start_time, self._calls.end_time
        seconds = self._riding(start.call, start.stop, end.stop)
        seconds = np.maximum(seconds, opens[end.call] - closes[start.call])
        earliest = np.maximum(opens[start.call], opens[end.call] - seconds)
        return earliest, np.minimum(closes[start.call], closes[end.call] - seconds), seconds

    def _by_timetable(self, start: Calls, end: Calls) -> tuple[Any, Any, Any]:
        """The same for the other rides, whose one pickup follows from the first timed stop on their way.

        A timetable allows for its deviations, so a ride that does not fit one is given the whole window.
        """
        service, calls = self._service, self._calls
        opens, closes = calls.start_time, calls.end_time
        pickup, drop_off = closes[start.call].astype(float), opens[end.call].astype(float)

        rows = ~calls.timed[start.call]
        call = start.call[rows]
        timed = service.timed_after[call]
        time = np.minimum(
            opens[timed] - self._riding(call, start.stop[rows], calls.stop[timed]), closes[call]
        )
        pickup[rows] = np.where(
            time >= opens[call], time, np.where(service.is_deviation[call], opens[call], np.nan)
        )

        rows = ~calls.timed[end.call]
        call = end.call[rows]
        timed = service.timed_before[call]
        time = np.maximum(closes[timed] + self._riding(call, calls.stop[timed], end.stop[rows]), opens[call])
        drop_off[rows] = np.where(
            time <= closes[call], time, np.where(service.is_deviation[call], closes[call], np.nan)
        )
        return pickup, pickup, drop_off - pickup

    def _riding(self, call: Ints, start: Ints, end: Ints) -> NDArray[np.float64]:
        calls, driving = self._calls, self._drives.seconds(start, end)
        seconds = np.ceil(calls.duration_factor[call] * driving) + calls.duration_offset[call]
        return np.maximum(seconds, SHORTEST_RIDE)
