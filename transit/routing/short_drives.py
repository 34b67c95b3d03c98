"""How far a page or a list of ways lets a rider drive or cycle.

A car is quicker than nearly any ride, and a bike than many, so the unbeaten journeys go to the last stop but
one. A rider who asks for public transport wants it to do much of the work, and has `direct` for the rest.
"""

from dataclasses import replace
from math import inf, isnan
from typing import NamedTuple

from transit.base.earth import great_circle
from transit.models.modes import EndMode
from transit.routing.data import RoutingData
from transit.routing.direct import direct_walk
from transit.routing.listing import list_window
from transit.routing.raw import RawJourney, RawWalk, Work
from transit.routing.request import Request


class _Step(NamedTuple):
    share: float  # of the straight line between the two places
    gain: float  # the seconds that it must save over the steps before it


# The limits to try in turn.
_STEPS: dict[EndMode, tuple[_Step, ...]] = {
    "car": (_Step(0.5, 0), _Step(0.9, 20 * 60), _Step(inf, 2 * 3600)),
    "park_ride": (_Step(0.9, 0), _Step(inf, 20 * 60)),  # Car parks are few, and often at the city's edge.
    "bike": (_Step(0.5, 0), _Step(0.9, 3600), _Step(inf, 2 * 3600)),
}
_SHORTEST_LIMIT = 500.0  # metres
_WORTH_A_RIDE = 5 * 60  # seconds saved over cycling all the way
_LEAST_SAVED = 1000.0  # metres of `direct` that the rides must spare the rider
# A journey that ends within this wait, plus the straight line at this speed, needs no longer limit.
_FAIR_WAIT, _FAIR_SPEED = 25 * 60, 5.0


def with_vehicle_limit(request: Request, limit: float) -> Request:
    return request if limit == inf else replace(request, vehicle_limit=limit)


def short_drive_limit(data: RoutingData, request: Request, work: Work) -> float:
    """The metres for the ends by vehicle whose limit the rider has not set. Infinite for the usual ones."""
    if request.access == request.egress == "walk" or request.destination is None:
        return inf
    uses = [use for use in map(request.vehicle_use, (True, False)) if use]
    uses = [use for use in uses if use.parameter not in request.query.model_fields_set]
    origin, destination = request.origin, request.destination
    straight = float(great_circle(origin.lat, origin.lon, destination.lat, destination.lon))
    if not uses or isnan(straight):
        return inf
    by_bike, direct = all(use.vehicle == "bike" for use in uses), direct_walk(data, request)
    if by_bike and (direct is None or _rides_beat(direct, data, request, work)):
        return inf
    usual, all_the_way = max(use.limit for use in uses), _metres(direct) if direct else inf
    chosen, soonest, tried = inf, inf, 0.0
    for share, gain in _STEPS[uses[0].mode]:
        shared = min(share * straight, all_the_way - _LEAST_SAVED) / len(uses)
        limit = min(max(shared, _SHORTEST_LIMIT), usual)
        if limit == usual and soonest == inf:
            return inf
        if limit == tried or soonest <= _FAIR_WAIT + straight / _FAIR_SPEED:
            break
        shorter, tried = with_vehicle_limit(request, limit), limit
        if (seconds := _seconds_to_finish(data, shorter, work)) < soonest - gain:
            chosen, soonest = limit, seconds
    if soonest < inf or by_bike or all_the_way >= usual:
        return chosen
    # A driver goes farther than the destination is only if nothing else gives a journey.
    no_farther = with_vehicle_limit(request, all_the_way)
    return all_the_way if _seconds_to_finish(data, no_farther, work) < inf else inf


def _rides_beat(direct: RawJourney, data: RoutingData, request: Request, work: Work) -> bool:
    """Then they are worth having, however much of the way is cycled."""
    return _seconds_to_finish(data, request, work) <= direct.duration - _WORTH_A_RIDE


def _metres(direct: RawJourney) -> float:
    return sum(leg.metres for leg in direct.legs if isinstance(leg, RawWalk))


def _seconds_to_finish(data: RoutingData, request: Request, work: Work) -> float:
    """From the request's time to the other end of its soonest journey."""
    found = list_window(data, request, 0, work).found
    ends = (journey.departure if request.arrive_by else journey.arrival for journey in found)
    return min((abs(end - request.time) for end in ends), default=inf)
