"""How long a car takes between the places of on-demand rides: by the map, or else by an estimate."""

from functools import cached_property
from math import isnan

import numpy as np

from transit.base.arrays import NONE, Floats, Ints
from transit.base.earth import great_circle
from transit.routing.request import Request
from transit.streets.map.profiles import CAR
from transit.streets.map.vehicle_router import VehicleWay, car_pace
from transit.streets.outdoors import Position
from transit.streets.straight_lines import DETOUR

ESTIMATED_SPEED = 10.0  # metres a second, along a straight line times `DETOUR`
# A map whose way is longer than this many straight lines plus these metres is taken to lack a street.
_LONGEST_DETOUR, _DETOUR_METRES = 3, 3000


class Drives:
    """A drive starts at a stop or, for NONE, at the request's origin. It ends at one or the destination."""

    def __init__(self, request: Request) -> None:
        assert request.destination
        self._mapped, self._stops = request.walks.mapped, request.walks.stops
        self._origin, self._destination = request.origin, request.destination
        self._pace = car_pace(request.query.walk_speed)

    def seconds(self, start: Ints, end: Ints) -> Floats:
        """NaN where a position is unknown."""
        straight = self._straight_lines(start, end)
        seconds: Floats = straight * DETOUR / ESTIMATED_SPEED
        if self._mapped is None:
            return seconds
        # One search serves all the drives from one place, or all those to one.
        between_stops = (start != NONE) & (end != NONE)
        fewer_starts = len(set(start[between_stops].tolist())) <= len(set(end[between_stops].tolist()))
        outward = np.where(between_stops, fewer_starts, start == NONE)
        for leaving, centre, other in ((True, start, end), (False, end, start)):
            wanted = (outward == leaving) & (other != NONE) & ~np.isnan(straight)
            for place in np.unique(centre[wanted]).tolist():
                rows = np.flatnonzero(wanted & (centre == place))
                on_map = self._to_stops(place, other[rows], _limit(straight[rows]), leaving)
                seconds[rows] = np.where(np.isnan(on_map), seconds[rows], on_map)
        whole = (start == NONE) & (end == NONE)
        if whole.any() and (way := self.way(NONE, NONE)):
            seconds[whole] = way.seconds
        return seconds

    def way(self, start: int, end: int) -> VehicleWay | None:
        """None where the time is an estimate."""
        here, there = self._position(start, True), self._position(end, False)
        if self._mapped is None or isnan(here[0] + there[0]):
            return None
        limit = _limit(np.array([great_circle(*here, *there)])).item()
        return self._mapped.vehicle(CAR).way(here, there, limit, self._pace)

    def _straight_lines(self, start: Ints, end: Ints) -> Floats:
        """Rides name each stop many times, so the lines to and from all stops are measured once."""
        if len(start) <= len(self._stops.lat):
            return great_circle(*self._positions(start, True), *self._positions(end, False))
        metres: Floats = np.where(start == NONE, self._from_origin[end], self._to_destination[start])
        if len(rows := np.flatnonzero((start != NONE) & (end != NONE))):
            metres[rows] = great_circle(
                *self._positions(start[rows], True), *self._positions(end[rows], False)
            )
        return metres

    @cached_property
    def _from_origin(self) -> Floats:
        """By stop, and at NONE to the destination."""
        lat, lon = (
            np.append(self._stops.lat, self._destination.lat),
            np.append(self._stops.lon, self._destination.lon),
        )
        return great_circle(self._origin.lat, self._origin.lon, lat, lon)

    @cached_property
    def _to_destination(self) -> Floats:
        return great_circle(self._stops.lat, self._stops.lon, self._destination.lat, self._destination.lon)

    def _to_stops(self, place: int, stops: Ints, limits: Floats, leaving: bool) -> Floats:
        assert self._mapped
        reach = self._mapped.vehicle(CAR).reach(
            self._position(place, leaving), self._mapped.links(CAR), limits.max(), self._pace, leaving
        )
        seconds, metres = np.full((2, len(self._stops.lat)), np.nan)
        seconds[reach.rows], metres[reach.rows] = reach.seconds, reach.metres
        return np.where(metres[stops] <= limits, seconds[stops], np.nan)

    def _position(self, stop: int, is_start: bool) -> Position:
        lat, lon = self._positions(np.array([stop], np.int32), is_start)
        return lat.item(), lon.item()

    def _positions(self, stops: Ints, is_start: bool) -> tuple[Floats, Floats]:
        place, named = self._origin if is_start else self._destination, stops != NONE
        lat, lon = np.full(len(stops), place.lat), np.full(len(stops), place.lon)
        lat[named], lon[named] = self._stops.lat[stops[named]], self._stops.lon[stops[named]]
        return lat, lon


def _limit(straight: Floats) -> Floats:
    return _LONGEST_DETOUR * straight + _DETOUR_METRES
