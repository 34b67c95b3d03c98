"""The legs on the street, on foot or by the rider's vehicle, with their shapes and their steps."""

from math import nan
from typing import Any, NamedTuple

from transit.answers.display import Display
from transit.base.arrays import NONE
from transit.lookup.catalog import Place
from transit.models.journeys import Step, VehicleLeg, Walk
from transit.models.parts import Location, drafts
from transit.network.calendar import clock_of
from transit.network.geometry import line_polyline, polyline_between
from transit.routing.raw import RawWalk
from transit.routing.request import Request, spot_of
from transit.streets.single_walks import street_path_of_length, walk_of_length
from transit.streets.vehicle_ends import car_park_spot
from transit.streets.walks import Spot

_draft_walk, _draft_vehicle_leg = drafts(Walk), drafts(VehicleLeg)


class _Shape(NamedTuple):
    polyline: str
    estimated: bool
    steps: list[Any]  # `StreetStep`s


class WalkBuilder:
    """For the journeys of one request, which share many of their walks."""

    def __init__(self, display: Display, request: Request) -> None:
        self._display, self._request, self._walks = display, request, request.walks
        self._can_trace = self._walks.outdoors.has_map or self._walks.stations.has_pathways
        self._points: dict[tuple[int, bool], Location] = {}
        self._shapes: dict[tuple[object, ...], _Shape] = {}

    def build(self, raw: RawWalk) -> Walk | VehicleLeg:
        from_stop, to_stop, departure, seconds, metres, way, vehicle, from_car_park, to_car_park = raw
        start = self._point(from_car_park, True) if from_stop == NONE else self._display.location(from_stop)
        end = self._point(to_car_park, False) if to_stop == NONE else self._display.location(to_stop)
        key = from_stop, to_stop, metres, from_car_park, to_car_park, way is None, vehicle is None
        if (shape := self._shapes.get(key)) is None:
            shape = self._shapes[key] = self._shape(raw, start, end)
        leg: Walk | VehicleLeg
        if vehicle:
            leg = _draft_vehicle_leg()
            leg.mode = vehicle.mode
        else:
            leg = _draft_walk()
        leg.from_, leg.to, leg.distance, leg.steps = start, end, round(metres), []
        leg.departure = clock_of(start.timezone)[departure]
        leg.arrival = clock_of(end.timezone)[departure + seconds]
        leg.geometry, leg.estimated, steps = shape
        for street, turn, length, lat, lon in steps:
            leg.steps.append(Step(street or None, turn, round(length), lat, lon))
        leg.__class__ = VehicleLeg if vehicle else Walk
        return leg

    def _point(self, car_park: int, is_start: bool) -> Location:
        """The car park, or else the request's origin or destination."""
        if (location := self._points.get((car_park, is_start))) is None:
            place = self._request.origin if is_start else self._request.destination
            assert place
            if car_park == NONE:
                location = self._display.place(place, "Origin" if is_start else "Destination")
            else:
                assert self._walks.mapped
                lat, lon, _ = car_park_spot(self._walks, car_park)
                name = self._walks.mapped.map.tables.car_parks.name[car_park] or "Park and ride"
                # A drive may cross into another time zone, but the map does not say where.
                location = Location(id=None, name=name, lat=lat, lon=lon, timezone=place.timezone)
            self._points[car_park, is_start] = location
        return location

    def _shape(self, raw: RawWalk, start: Location, end: Location) -> _Shape:
        """Searches know only how long a walk is, so the way of one that is listed is found again."""
        here, there, path, estimated = _position(start), _position(end), None, True
        if raw.vehicle:
            path, estimated = raw.vehicle.way.path(), False
        elif raw.way:
            path, estimated = raw.way.street, raw.way.estimated
        elif self._can_trace:
            if self._is_on_street(raw.from_stop, start) and self._is_on_street(raw.to_stop, end):
                path = street_path_of_length(self._walks, here, there, raw.metres)
                estimated = path is None
            elif walk := walk_of_length(self._walks, *self._spots(raw), raw.metres):
                path, estimated = walk.street, walk.estimated
        if path:  # One that ends at an entrance is led on to the platform.
            return _Shape(polyline_between(here, path.lat, path.lon, there), estimated, path.steps)
        return _Shape(line_polyline(*here, *there), estimated, [])

    def _is_on_street(self, stop: int, location: Location) -> bool:
        return location.id is None if stop == NONE else self._walks.stations.on_street.item(stop)

    def _spots(self, raw: RawWalk) -> tuple[Spot, Spot]:
        def spot(stop: int, car_park: int, place: Place | None) -> Spot:
            if car_park != NONE:
                return car_park_spot(self._walks, car_park)
            return spot_of(place) if place and stop == NONE else self._walks.spot(stop)

        return (
            spot(raw.from_stop, raw.from_car_park, self._request.origin),
            spot(raw.to_stop, raw.to_car_park, self._request.destination),
        )


def _position(location: Location) -> tuple[float, float]:
    lat, lon = location.lat, location.lon
    return (nan, nan) if lat is None or lon is None else (lat, lon)
