"""The legs on the street, on foot or by the rider's vehicle, with their shapes and their steps."""

from collections.abc import Sequence
from math import nan
from typing import Any

from transit.answers.display import Display
from transit.base.arrays import NONE
from transit.lookup.catalog import Place
from transit.models.journeys import Step, VehicleLeg, Walk
from transit.models.parts import Location, drafts
from transit.network.calendar import clock_of
from transit.network.geometry import line_polylines, polyline_between
from transit.routing.raw import RawWalk
from transit.routing.request import Request, spot_of
from transit.streets.map.steps import TURNS
from transit.streets.map.street_map import StepRecords, StreetMap
from transit.streets.single_walks import walk_of_length
from transit.streets.vehicle_ends import car_park_spot
from transit.streets.walks import Spot

_draft_walk, _draft_vehicle_leg = drafts(Walk), drafts(VehicleLeg)


class WalkBuilder:
    """For the journeys of one request.

    Searches know only how long a walk is, so the way of each one that is listed is found again.
    """

    def __init__(self, display: Display, request: Request) -> None:
        self._display, self._request, self._walks = display, request, request.walks
        self._can_trace = self._walks.outdoors.has_map or self._walks.stations.has_pathways
        self._points: dict[tuple[int, bool], Location] = {}

    def build(self, raws: Sequence[RawWalk]) -> list[Walk | VehicleLeg]:
        location, is_on_street = self._display.location, self._is_on_street
        # Journeys share many of their legs, which are drawn once. Walks on the street are all drawn together.
        on_street: dict[tuple[Any, ...], list[Any]] = {}
        others: dict[tuple[Any, ...], tuple[RawWalk, list[Any]]] = {}
        legs = []
        for raw in raws:
            from_stop, to_stop, vehicle = raw.from_stop, raw.to_stop, raw.vehicle
            leg = _draft_vehicle_leg() if vehicle else _draft_walk()
            start = leg.from_ = (
                self._point(raw.from_car_park, True) if from_stop == NONE else location(from_stop)
            )
            end = leg.to = self._point(raw.to_car_park, False) if to_stop == NONE else location(to_stop)
            leg.departure = clock_of(start.timezone).once(raw.departure)
            leg.arrival = clock_of(end.timezone).once(raw.departure + raw.seconds)
            leg.distance = round(raw.metres)
            legs.append(leg)
            if not (raw.way or vehicle) and is_on_street(from_stop, start) and is_on_street(to_stop, end):
                on_street.setdefault((start.lat, start.lon, end.lat, end.lon, raw.metres), []).append(leg)
            else:
                ends = from_stop, to_stop, raw.from_car_park, raw.to_car_park
                others.setdefault((ends, raw.metres, raw.way is None, vehicle is None), (raw, []))[1].append(
                    leg
                )
        shapes = self._walks.outdoors.shapes([*on_street]) if on_street else []
        for alike, (polyline, steps) in zip(on_street.values(), shapes, strict=True):
            self._finish(alike, Walk, polyline, not steps, steps)  # Only an estimate has no step.
        for raw, alike in others.values():
            self._draw(raw, alike)
        return legs

    def _point(self, car_park: int, is_start: bool) -> Location:
        """The car park, or else the request's origin or destination."""
        if (location := self._points.get((car_park, is_start))) is None:
            place = self._request.origin if is_start else self._request.destination
            assert place
            if car_park == NONE:
                location = self._display.place(place, "Origin" if is_start else "Destination")
            else:
                assert self._walks.mapped
                spot = car_park_spot(self._walks, car_park)
                name = self._walks.mapped.map.tables.car_parks.name[car_park] or "Park and ride"
                # A drive may cross into another time zone, but the map does not say where.
                location = Location(id=None, name=name, lat=spot.lat, lon=spot.lon, timezone=place.timezone)
            self._points[car_park, is_start] = location
        return location

    def _is_on_street(self, stop: int, location: Location) -> bool:
        """With no map and no pathways, every end counts as on the street."""
        if not self._can_trace:
            return True
        return location.id is None if stop == NONE else self._walks.stations.on_street.item(stop)

    def _draw(self, raw: RawWalk, legs: list[Any]) -> None:
        """Finish the drafts of a leg by vehicle, all the way, or through a station."""
        here, there, path, estimated = _position(legs[0].from_), _position(legs[0].to), None, True
        if raw.vehicle:
            path, estimated = raw.vehicle.way.path(), False
            for leg in legs:
                leg.mode = raw.vehicle.mode
        elif walk := raw.way or walk_of_length(self._walks, *self._spots(raw), raw.metres):
            path, estimated = walk.street, walk.estimated
        kind = VehicleLeg if raw.vehicle else Walk
        if path:  # One that ends at an entrance is led on to the platform.
            self._finish(legs, kind, polyline_between(here, path.lat, path.lon, there), estimated, path.steps)
        else:
            self._finish(legs, kind, line_polylines([(*here, *there)])[0], estimated, [])

    def _finish(
        self, legs: list[Any], kind: type, polyline: str, estimated: bool, steps: StepRecords
    ) -> None:
        mapped = self._walks.mapped
        for leg in legs:
            leg.geometry, leg.estimated = polyline, estimated
            leg.steps = build_steps(mapped.map, steps) if mapped and steps else []
            leg.__class__ = kind

    def _spots(self, raw: RawWalk) -> tuple[Spot, Spot]:
        def spot(stop: int, car_park: int, place: Place | None) -> Spot:
            if car_park != NONE:
                return car_park_spot(self._walks, car_park)
            return spot_of(place) if place and stop == NONE else self._walks.spot(stop)

        return (
            spot(raw.from_stop, raw.from_car_park, self._request.origin),
            spot(raw.to_stop, raw.to_car_park, self._request.destination),
        )


def build_steps(street_map: StreetMap, steps: StepRecords) -> list[Step]:
    name_of = street_map.street_name
    return [
        Step(name_of(name) or None, TURNS[turn], round(metres), lat, lon)
        for name, turn, metres, lat, lon, _ in steps
    ]


def _position(location: Location) -> tuple[float, float]:
    lat, lon = location.lat, location.lon
    return (nan, nan) if lat is None or lon is None else (lat, lon)
