"""Where a network's on-demand trips call, and how their windows lie among their timed stops."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from transit.base.arrays import NONE, Bools, Floats, Ints, first_rows, pair_keys, spread
from transit.gtfs.on_demand.schema import LocationPoints, LocationStops
from transit.network.tables import NOT_SERVED, Network


class OnDemandService:
    """Safe to share between threads. A *call* is a row of `Network.on_demand_calls`."""

    def __init__(self, network: Network) -> None:
        self.network, calls, points = network, network.on_demand_calls, network.location_points
        self.exists = not calls.timed.all()  # A trip with no window is planned as part of the timetable.
        self.first_call = first_rows(calls.trip, len(network.on_demand_trips.route))
        first, end = self.first_call[calls.trip], self.first_call[calls.trip + 1]
        rows = np.arange(len(calls.trip), dtype=np.int32)
        before = np.maximum.accumulate(np.where(calls.timed, rows, NONE))
        after = np.minimum.accumulate(np.where(calls.timed, rows, len(rows))[::-1])[::-1]
        # By call, the nearest timed call of its trip on each side, which may be itself; or NONE.
        self.timed_before: Ints = np.where(before >= first, before, NONE)
        self.timed_after: Ints = np.where(after < end, after, NONE)
        # A deviation is a window between two timed stops.
        self.is_deviation: Bools = ~calls.timed & (self.timed_before != NONE) & (self.timed_after != NONE)
        self.picks_up: Bools = (calls.pickup != NOT_SERVED) & (rows < end - 1)
        self.drops_off: Bools = (calls.drop_off != NOT_SERVED) & (rows > first)
        self.latest_time = int(calls.end_time.max(initial=0))

        first_point = first_rows(points.location, len(network.locations.name))
        self._zones = np.flatnonzero(np.diff(first_point))
        self._boxes = [
            extreme.reduceat(degrees, first_point[self._zones]) if len(degrees) else degrees
            for degrees in (points.lat, points.lon)
            for extreme in (np.minimum, np.maximum)
        ]
        self._first_point = first_point
        self.stops_in_zone = cache(
            partial(_stops_inside, network, first_point, cache(partial(served_stops, network)))
        )

    @cached_property
    def zone_stops(self) -> LocationStops:
        """The stops in each zone that is more than a deviation."""
        called = self.network.on_demand_calls.location[~self.is_deviation]
        zones = np.intersect1d(self._zones, called).astype(np.int32)
        stops = [self.stops_in_zone(zone) for zone in zones.tolist()]
        return LocationStops(np.repeat(zones, [*map(len, stops)]), np.concatenate([zones[:0], *stops]))

    @cached_property
    def calls_at_stop(self) -> Bools:
        """By stop, whether an on-demand trip can be taken or left there."""
        called = on_demand_stops(self.network)
        called[self.zone_stops.stop] = True
        return called

    def zones_around(self, lat: float, lon: float) -> list[int]:
        """The locations whose outline holds a point."""
        south, north, west, east = self._boxes
        near = self._zones[(south <= lat) & (lat <= north) & (west <= lon) & (lon <= east)].tolist()
        return [zone for zone in near if self._holds(zone, lat, lon)]

    def _holds(self, zone: int, lat: float, lon: float) -> bool:
        points, first = self.network.location_points, self._first_point.item(zone)
        is_north = points.lat[first : self._first_point[zone + 1]] > lat
        start = first + np.flatnonzero(is_north[:-1] != is_north[1:])
        return bool(np.count_nonzero(_passes_east(points, start, lat, lon)) % 2)

    def stops_in_group(self, location: int) -> Ints:
        members = self.network.location_stops
        first, end = members.location.searchsorted([location, location + 1])
        return members.stop[first:end]

    def trip_id(self, trip: int) -> str:
        network, trips = self.network, self.network.on_demand_trips
        feed_name = network.routes.id[trips.route.item(trip)].partition(":")[0]
        return f"{feed_name}:{trips.trip_id[trip]}"


def on_demand_stops(network: Network) -> Bools:
    """By stop, whether an on-demand trip names it or a group that it is in."""
    return np.bincount(stops_and_routes(network)[0], minlength=len(network.stops.lat)) > 0


def stops_and_routes(network: Network) -> tuple[Ints, Ints]:
    """Each stop that an on-demand trip names, alone or in a group, paired with the trip's route."""
    calls, members = network.on_demand_calls, network.location_stops
    route, at_stop = network.on_demand_trips.route[calls.trip], calls.stop != NONE
    location, its_route = np.divmod(np.unique(pair_keys(calls.location, route)[~at_stop]), 1 << 32)
    first = first_rows(members.location, len(network.locations.name))
    member, source = spread(first[location], np.diff(first)[location])
    routes = np.append(route[at_stop], its_route[source]).astype(np.int32)
    return np.append(calls.stop[at_stop], members.stop[member]), routes


def outlines_of(network: Network, route: int) -> list[tuple[Floats, Floats]]:
    """The latitudes and longitudes of each ring of the zones that a route serves."""
    calls, points = network.on_demand_calls, network.location_points
    own = calls.location[network.on_demand_trips.route[calls.trip] == route]
    rows = np.flatnonzero(np.isin(points.location, own))
    starts = np.flatnonzero(np.diff(pair_keys(points.location[rows], points.ring[rows]))) + 1
    return [(points.lat[ring], points.lon[ring]) for ring in np.split(rows, starts) if len(ring)]


def served_positions(network: Network) -> tuple[Floats, Floats]:
    """The latitudes and longitudes of the stops that trips call at, and of the corners of their zones."""
    stops, points = served_stops(network), network.location_points
    corners = np.isin(points.location, network.on_demand_calls.location)
    return (
        np.append(network.stops.lat[stops], points.lat[corners]),
        np.append(network.stops.lon[stops], points.lon[corners]),
    )


def is_served(network: Network) -> Bools:
    """By stop, whether a trip calls there on any date, on the timetable or on demand."""
    served = on_demand_stops(network)
    served[network.calls.stop] = True
    return served


def served_stops(network: Network) -> Ints:
    """Those that are served and whose position is known."""
    return np.flatnonzero(is_served(network) & ~np.isnan(network.stops.lat)).astype(np.int32)


def _stops_inside(network: Network, first_point: Ints, served: Callable[[], Ints], location: int) -> Ints:
    stops, rows = network.stops, served()
    outline = network.location_points.lat[first_point[location] : first_point[location + 1]]
    lat = stops.lat[rows]
    rows = rows[(outline.min(initial=90) <= lat) & (lat <= outline.max(initial=-90))]
    inside: Ints = rows[_contains(network, first_point, location, stops.lat[rows], stops.lon[rows])]
    return inside


def _contains(network: Network, first_point: Ints, location: int, lat: Floats, lon: Floats) -> Bools:
    """A point is inside if a line due east from it crosses the outline an odd number of times."""
    points = network.location_points
    start = np.arange(first_point[location], first_point[location + 1] - 1)
    from_lat, to_lat, order = points.lat[start], points.lat[start + 1], np.argsort(lat, kind="stable")
    first, end = (lat[order].searchsorted(side(from_lat, to_lat)) for side in (np.minimum, np.maximum))
    level, edge = spread(first, end - first)  # each edge with the points at its latitudes
    point = order[level]
    crosses = _passes_east(points, start[edge], lat[point], lon[point])
    inside: Bools = np.bincount(point[crosses], minlength=len(lat)) % 2 == 1
    return inside


def _passes_east(points: LocationPoints, start: Any, lat: Floats | float, lon: Floats | float) -> Bools:
    """Whether the edge from each corner of `start`, which spans a point's latitude, lies east of it."""
    end = start + 1
    share = (lat - points.lat[start]) / (points.lat[end] - points.lat[start])
    is_east: Bools = lon < points.lon[start] + share * (points.lon[end] - points.lon[start])
    is_east &= points.ring[start] == points.ring[end]
    return is_east
