"""One leg on the street, on foot or by the rider's vehicle, with its shape and its steps."""

from typing import Any

from transit.answers.display import Display
from transit.base.arrays import NONE
from transit.lookup.catalog import Place
from transit.models.journeys import Step, VehicleLeg, Walk
from transit.models.parts import Location, drafts
from transit.network.calendar import clock_of
from transit.network.geometry import line_polyline, polyline_between
from transit.routing.raw import RawWalk
from transit.routing.request import Request, spot_of
from transit.streets.map.street_map import StreetPath
from transit.streets.single_walks import SingleWalk, walk_of_length
from transit.streets.vehicle_ends import car_park_spot
from transit.streets.walks import Spot, Walks

_draft_walk, _draft_vehicle_leg = drafts(Walk), drafts(VehicleLeg)


def build_walk(display: Display, request: Request, raw: RawWalk) -> Walk | VehicleLeg:
    assert request.destination
    start = _location(display, request, raw.from_stop, raw.from_car_park, request.origin, "Origin")
    end = _location(display, request, raw.to_stop, raw.to_car_park, request.destination, "Destination")
    leg: Walk | VehicleLeg
    path: StreetPath | None
    if raw.vehicle:
        leg, path = _draft_vehicle_leg(), raw.vehicle.way.path()
        leg.mode, leg.estimated = raw.vehicle.mode, False
    else:
        leg, way = _draft_walk(), raw.way or _trace(request, raw)
        path, leg.estimated = (way.street, way.estimated) if way else (None, True)
    leg.from_, leg.to = start, end
    leg.departure = clock_of(start.timezone or "UTC")[raw.departure]
    leg.arrival = clock_of(end.timezone or "UTC")[raw.departure + raw.seconds]
    leg.distance = round(raw.metres)
    if path:  # One that ends at an entrance is led on to the platform.
        leg.geometry = polyline_between(start.lat, start.lon, path.lat, path.lon, end.lat, end.lon)
        leg.steps = _steps(path)
    else:
        leg.geometry, leg.steps = line_polyline(start.lat, start.lon, end.lat, end.lon), []
    leg.__class__ = VehicleLeg if raw.vehicle else Walk
    return leg


def _location(
    display: Display, request: Request, stop: int, car_park: int, place: Place, name: str
) -> Location:
    """The stop, or else the car park, or else the place."""
    if stop != NONE:
        return display.location(stop)
    if car_park == NONE:
        return display.place(place, name)
    assert request.walks.mapped
    spot, own_name = (
        car_park_spot(request.walks, car_park),
        request.walks.mapped.map.tables.car_parks.name[car_park],
    )
    # A drive may cross into another time zone, but the map does not say where.
    return Location(
        id=None, name=own_name or "Park and ride", lat=spot.lat, lon=spot.lon, timezone=place.timezone
    )


def _trace(request: Request, raw: RawWalk) -> SingleWalk | None:
    """Searches know only how long a walk is, so the way of one that is listed is found again."""
    walks, key = request.walks, (raw.from_stop, raw.to_stop, raw.metres)
    if not (walks.outdoors.has_map or walks.stations.has_pathways):
        return None
    if key not in request.traced_walks:
        start = _spot(walks, raw.from_stop, raw.from_car_park, request.origin)
        end = _spot(walks, raw.to_stop, raw.to_car_park, request.destination)
        request.traced_walks[key] = walk_of_length(walks, start, end, raw.metres)
    return request.traced_walks[key]


def _spot(walks: Walks, stop: int, car_park: int, place: Place | None) -> Spot:
    if car_park != NONE:
        return car_park_spot(walks, car_park)
    return spot_of(place) if place and stop == NONE else walks.spot(stop)


def _steps(path: StreetPath) -> list[Step]:
    steps: list[Any] = path.steps
    return [Step(street or None, turn, round(metres), lat, lon) for street, turn, metres, lat, lon in steps]
