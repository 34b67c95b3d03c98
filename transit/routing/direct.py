"""Going all the way on the street, and the journeys that walking makes pointless."""

from msgspec import structs

from transit.base.arrays import NONE
from transit.routing.data import RoutingData
from transit.routing.raw import RawJourney, RawVehicle, RawWalk
from transit.routing.request import Request, spot_of
from transit.streets.single_walks import quickest_walk
from transit.streets.vehicle_ends import VehicleUse, way_by_vehicle, whole_seconds

_LONGEST_TRUSTED_ESTIMATE = 400  # metres


def direct_walk(data: RoutingData, request: Request, time: int | None = None) -> RawJourney | None:
    """The walk that leaves at `time`, by default the request's, or with `arrive_by` ends then.

    A request with a vehicle at either end uses that in place of walking.
    """
    if request.filters.via or request.destination is None:
        return None
    use = request.direct_vehicle
    leg = _by_vehicle(request, use) if use else _on_foot(request)
    if leg is None:
        return None
    departure = (request.time if time is None else time) - leg.seconds * request.arrive_by
    direct = RawJourney(
        departure, departure + leg.seconds, 0, 0, 0, [structs.replace(leg, departure=departure)]
    )
    direct.count_street_seconds()
    return direct


def _on_foot(request: Request) -> RawWalk | None:
    assert request.destination
    limit, speed = request.direct_limit, request.query.walk_speed
    if limit == 0:
        return None
    way = quickest_walk(request.walks, spot_of(request.origin), spot_of(request.destination), limit, speed)
    return way and RawWalk(way.from_stop, way.to_stop, 0, way.seconds(speed), way.distance, way)


def _by_vehicle(request: Request, use: VehicleUse) -> RawWalk | None:
    assert request.destination
    key = start, end, use = spot_of(request.origin), spot_of(request.destination), use
    if key not in request.direct_ways:
        request.direct_ways[key] = way_by_vehicle(request.walks, start, end, use)
    way = request.direct_ways[key]
    return way and RawWalk(
        NONE, NONE, 0, int(whole_seconds(way.seconds)), way.metres, None, RawVehicle(use.vehicle, way)
    )


def needs_waiting_vehicle(request: Request) -> bool:
    """Whether `direct` takes the vehicle of the egress, which waits elsewhere than a stranded rider is."""
    return request.access == "walk" and request.egress != "walk"


def is_on_foot(direct: RawJourney | None) -> bool:
    return direct is not None and not (direct.cycling or direct.driving)


def if_recommendable(direct: RawJourney | None) -> list[RawJourney]:
    """Driving all the way is shown for comparison, and is never recommended."""
    return [direct] if direct and not direct.driving else []


def is_doubtful(direct: RawJourney) -> bool:
    """Whether the walk is an estimate, and long enough to cross a river unnoticed."""
    walk = direct.legs[0]
    assert isinstance(walk, RawWalk)
    return walk.way is not None and walk.way.estimated and walk.metres > _LONGEST_TRUSTED_ESTIMATE


def beats_walking(journey: RawJourney, direct: RawJourney) -> bool:
    """Whether the journey is quicker than `direct`, and spends under three quarters of that time on foot.

    A doubtful walk drops no journey, and nor does a bike or a car.
    """
    if not is_on_foot(direct) or is_doubtful(direct):
        return True
    return journey.duration < direct.duration and 4 * journey.walking < 3 * direct.duration
