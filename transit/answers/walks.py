"""The legs on the street, on foot or by the rider's vehicle, with their shapes and their steps."""

from typing import Any, NamedTuple, cast

from transit.answers.display import Display
from transit.base.arrays import NONE
from transit.models.journeys import Step, VehicleLeg, Walk
from transit.models.parts import Location, drafts
from transit.network.calendar import Clock, clock_of
from transit.network.geometry import line_polyline, polyline_between
from transit.routing.raw import RawWalk
from transit.routing.request import Request
from transit.streets.map.street_map import StreetPath
from transit.streets.single_walks import street_way_of_length, walk_of_length
from transit.streets.vehicle_ends import car_park_spot
from transit.streets.walks import Spot

_draft_walk, _draft_vehicle_leg = drafts(Walk), drafts(VehicleLeg)


class _End(NamedTuple):
    """Where a leg starts or ends."""

    location: Location
    clock: Clock
    position: tuple[float, float]  # NaN if it is unknown
    anchors: tuple[int, ...]
    is_on_street: bool


class _Shape(NamedTuple):
    polyline: str
    estimated: bool
    steps: list[Any]  # `StreetStep`s


class WalkBuilder:
    """For the journeys of one request, which share many of their walks."""

    def __init__(self, display: Display, request: Request) -> None:
        self._display, self._request, self._walks = display, request, request.walks
        self._can_trace = self._walks.outdoors.has_map or self._walks.stations.has_pathways
        self._courses: dict[tuple[object, ...], tuple[_End, _End, _Shape]] = {}

    def build(self, raw: RawWalk) -> Walk | VehicleLeg:
        from_stop, to_stop, departure, seconds, metres, way, vehicle, from_car_park, to_car_park = raw
        key = from_stop, to_stop, metres, from_car_park, to_car_park, way is None, vehicle is None
        if (course := self._courses.get(key)) is None:
            start, end = self._end(from_stop, from_car_park, True), self._end(to_stop, to_car_park, False)
            course = self._courses[key] = start, end, self._shape(raw, start, end)
        start, end, (polyline, estimated, steps) = course
        leg: Any = _draft_vehicle_leg() if vehicle else _draft_walk()
        leg.from_, leg.to = start.location, end.location
        leg.departure, leg.arrival = start.clock[departure], end.clock[departure + seconds]
        leg.geometry, leg.distance, leg.estimated = polyline, round(metres), estimated
        leg.steps = [
            Step(street or None, turn, round(length), lat, lon) for street, turn, length, lat, lon in steps
        ]
        leg.mode = vehicle.mode if vehicle else "walk"
        leg.__class__ = VehicleLeg if vehicle else Walk
        return cast("Walk | VehicleLeg", leg)

    def _end(self, stop: int, car_park: int, is_start: bool) -> _End:
        """The stop, or else the car park, or else the request's origin or destination."""
        if stop != NONE:
            location, on_street = self._display.location(stop), self._walks.stations.on_street.item(stop)
            return _End(location, clock_of(location.timezone), self._walks.position(stop), (stop,), on_street)
        place = self._request.origin if is_start else self._request.destination
        assert place
        if car_park == NONE:
            location = self._display.place(place, "Origin" if is_start else "Destination")
            position = place.lat, place.lon
            return _End(location, clock_of(location.timezone), position, place.anchors, not place.anchors)
        assert self._walks.mapped
        lat, lon, _ = car_park_spot(self._walks, car_park)
        name = self._walks.mapped.map.tables.car_parks.name[car_park] or "Park and ride"
        # A drive may cross into another time zone, but the map does not say where.
        location = Location(id=None, name=name, lat=lat, lon=lon, timezone=place.timezone)
        return _End(location, clock_of(place.timezone), (lat, lon), (), True)

    def _shape(self, raw: RawWalk, start: _End, end: _End) -> _Shape:
        path, estimated = (raw.vehicle.way.path(), False) if raw.vehicle else self._trace(raw, start, end)
        if path:  # One that ends at an entrance is led on to the platform.
            return _Shape(
                polyline_between(start.position, path.lat, path.lon, end.position), estimated, path.steps
            )
        return _Shape(line_polyline(*start.position, *end.position), estimated, [])

    def _trace(self, raw: RawWalk, start: _End, end: _End) -> tuple[StreetPath | None, bool]:
        """Searches know only how long a walk is, so its way is found again. Also whether it is estimated."""
        walk = raw.way
        if walk is None and self._can_trace:
            if start.is_on_street and end.is_on_street:
                way = street_way_of_length(self._walks, start.position, end.position, raw.metres)
                return (way.path, False) if way and way.path else (None, True)
            spots = Spot(*start.position, start.anchors), Spot(*end.position, end.anchors)
            walk = walk_of_length(self._walks, *spots, raw.metres)
        return (walk.street, walk.estimated) if walk else (None, True)
