"""What becomes of a rider who misses a change."""

from dataclasses import replace
from operator import attrgetter

from transit.lookup.catalog import Catalog
from transit.routing.data import RoutingData
from transit.routing.direct import direct_walk, needs_waiting_vehicle
from transit.routing.listing import list_window
from transit.routing.raw import RawJourney, RawOnDemandRide, RawRide, Work
from transit.routing.request import Request


def way_on(
    data: RoutingData, catalog: Catalog, request: Request, missed: RawRide | RawOnDemandRide, horizon: int,
    work: Work,
) -> RawJourney | None:  # fmt: skip
    """The soonest way on for a rider who stands at a ride's stop a second after it has left."""
    stranded = replace(
        request,
        origin=catalog.place_of_stop(missed.from_stop),
        time=missed.departure + 1,
        arrive_by=False,
        access_limit=request.query.max_walk if request.far_origin else request.access_limit,
        access="bike" if request.takes_bike_along else "walk",
        horizon=horizon,
        filters=request.filters._replace(via=()),
    )
    options = _earliest_journeys(data, stranded, request.time, work)[-1:]
    if not needs_waiting_vehicle(stranded):
        options += filter(None, [direct_walk(data, stranded)])
    return min(options, key=attrgetter("arrival"), default=None)


def _earliest_journeys(data: RoutingData, stranded: Request, asked: int, work: Work) -> list[RawJourney]:
    """The change may be days from the moment `asked`, and the tables of its date can take seconds to make.

    So the schedule of the query's own date is searched first, as far as it reaches.
    """
    first, last = data.schedules.span_around(asked, 0, 0)
    if first <= stranded.time < last:
        horizon, schedule = (
            min(stranded.horizon, last - stranded.time),
            data.schedule(asked, 0, 0, stranded.live),
        )
        found = list_window(data, replace(stranded, horizon=horizon, schedule=schedule), 0, work).found
        if found or horizon == stranded.horizon:
            return found
    return list_window(data, stranded, 0, work).found


def add_fallbacks(
    data: RoutingData, catalog: Catalog, request: Request, journey: RawJourney, work: Work
) -> None:
    horizon = max(request.horizon, data.default_horizon)
    for ride in journey.all_rides[1:]:
        if not (isinstance(ride, RawRide) and ride.stay_seated):
            ride.fallback = way_on(data, catalog, request, ride, horizon, work)
