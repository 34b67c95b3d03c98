"""Finds a saved journey with on-demand rides again. They count as booked, so notice is not checked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from transit.base.arrays import NONE
from transit.base.days import DAY
from transit.graph.changes import Terms
from transit.graph.transfer_rules import NEVER
from transit.lookup.catalog import Catalog
from transit.network.closures import Period
from transit.network.ids import ids_of
from transit.network.runs import NO_LIVE_RUNS
from transit.routing.data import RoutingData
from transit.routing.journey_ids import SavedOnDemandRide, SavedRide
from transit.routing.kernels.one_change import terms_between
from transit.routing.on_demand.dates import on_dates
from transit.routing.on_demand.legs import arrival_of, end_walk, journey_of, ride_legs
from transit.routing.on_demand.rides import Rides
from transit.routing.on_demand.searcher import on_demand_rides
from transit.routing.raw import RawLeg, RawOnDemandRide, RawRide, RawWalk
from transit.routing.refreshing import Failure, GoneError, Refreshed, refresh
from transit.routing.request import Request


def refresh_on_demand(
    data: RoutingData, catalog: Catalog, request: Request, saved: Sequence[SavedRide | SavedOnDemandRide]
) -> Refreshed:
    """A last ride waits for a delayed rider for as long as its window lasts. Raises `GoneError`."""
    first, last = saved[0], saved[-1]
    legs: list[RawLeg] = []
    failures: list[Failure | None] = []
    if isinstance(first, SavedOnDemandRide):
        ride, runs = _ride(catalog, request, first, True, len(saved) == 1)
        legs += _with_walks(request, ride, True, len(saved) == 1)
        failures.append(None if runs else Failure("cancelled", ride, None))
    if timetabled := [leg for leg in saved if isinstance(leg, SavedRide)]:
        inner = request
        if legs:
            inner = replace(inner, origin=catalog.place_of_stop(_stop(catalog, timetabled[0].from_stop)))
        if isinstance(last, SavedOnDemandRide):
            inner = replace(inner, destination=catalog.place_of_stop(_stop(catalog, timetabled[-1].to_stop)))
        journey, failure = refresh(data, catalog, inner, timetabled)
        onward = journey.rides[0]
        own = journey.legs
        if legs:
            own = own[own.index(onward) :]
            if (short := _add_change(data, request, legs, onward) - onward.departure) > 0:
                failures.append(Failure("missed_change", onward, None, short))
        legs += own
        failures.append(failure)
    if isinstance(last, SavedOnDemandRide) and len(saved) > 1:
        while isinstance(legs[-1], RawWalk):
            legs.pop()
        before = legs[-1] if isinstance(legs[-1], RawRide) else None
        ride, runs = _ride(catalog, request, last, False, True)
        ready = _add_change(data, request, legs, ride)
        delay = max(min(ready, ride.latest) - ride.departure, 0)
        ride.departure, ride.arrival = ride.departure + delay, ride.arrival + delay
        legs += _with_walks(request, ride, False, True)
        failures.append(None if runs else Failure("cancelled", ride, before))
        if ready > ride.departure:
            failures.append(Failure("missed_change", ride, before, ready - ride.departure))
    return Refreshed(journey_of(legs), next(filter(None, failures), None))


def _stop(catalog: Catalog, stop_id: str) -> int:
    [stop] = ids_of(catalog.network).stops.whole([stop_id]) if stop_id else [NONE]
    if stop_id and stop == NONE:
        raise GoneError("place_gone", stop_id)
    return int(stop)


def _ride(
    catalog: Catalog, request: Request, saved: SavedOnDemandRide, is_first: bool, is_last: bool
) -> tuple[RawOnDemandRide, bool]:
    """The ride at the time that is nearest to the saved one, and whether live data lets it run."""
    service, choice = catalog.on_demand, on_demand_rides(request)
    if choice is None:
        raise GoneError("run_gone", saved.trip_id)
    rides = choice.whole if is_first and is_last else choice.first if is_first else choice.last
    trip = service.network.on_demand_calls.trip[rides.board]
    named = [each for each in np.unique(trip).tolist() if service.trip_id(each) == saved.trip_id]
    stops = _stop(catalog, saved.from_stop), _stop(catalog, saved.to_stop)
    rides = rides.rows(np.isin(trip, named) & (rides.from_stop == stops[0]) & (rides.to_stop == stops[1]))
    span = Period(saved.departure - DAY, saved.departure + DAY)
    for live in (request.live, NO_LIVE_RUNS):
        dated = on_dates(service, rides, span, live, None)
        if len((dated := dated.rows(dated.day == saved.day)).day):
            [ride] = ride_legs(service, request, dated, *_nearest(dated, saved), False, False)
            assert isinstance(ride, RawOnDemandRide)
            return ride, live is request.live
    raise GoneError("run_gone", saved.trip_id)


def _nearest(rides: Rides, saved: SavedOnDemandRide) -> tuple[int, int]:
    """The row and the pickup that differ least from the saved ride."""
    pickup = np.clip(saved.departure, rides.earliest, rides.latest)
    row = int((abs(pickup - saved.departure) + abs(pickup + rides.seconds - saved.arrival)).argmin())
    return row, pickup.item(row)


def _with_walks(request: Request, ride: RawOnDemandRide, is_first: bool, is_last: bool) -> list[RawLeg]:
    before = end_walk(request, ride.from_stop, ride.departure, leaving=True) if is_first else []
    after = end_walk(request, ride.to_stop, ride.arrival, leaving=False) if is_last else []
    return [
        *(structs.replace(walk, departure=walk.departure - walk.seconds) for walk in before),
        ride,
        *after,
    ]


def _add_change(
    data: RoutingData, request: Request, legs: list[RawLeg], onto: RawRide | RawOnDemandRide
) -> int:
    """Add the walk from the last of `legs` to a ride, and give the moment when the rider can board."""
    changes, _ = data.changes(request.settings, request.filters.wheelchair != "false")
    start, arrival = legs[-1].to_stop, arrival_of(legs[-1])
    terms = Terms(*terms_between(changes, start, onto.from_stop, NONE, NONE, NONE, NONE))
    if terms.seconds >= NEVER:
        raise GoneError("run_gone", onto.run_id[0])
    if start != onto.from_stop:
        legs.append(RawWalk(start, onto.from_stop, arrival, min(terms.walk, terms.seconds), terms.metres))
    return arrival + terms.seconds
