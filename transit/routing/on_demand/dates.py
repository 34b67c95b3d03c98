"""Puts rides on the days when they run, and keeps the pickups that can still be booked."""

import numpy as np

from transit.base.arrays import NONE, Bools, Longs
from transit.network.calendar import day_starts, service_days, services_on
from transit.network.closures import Closures, Period
from transit.network.on_demand import OnDemandService
from transit.network.runs import LiveRuns
from transit.network.tables import Network
from transit.routing.on_demand.booking import Booker, notice_for
from transit.routing.on_demand.rides import Rides

_MINUTE = 60


def on_dates(
    service: OnDemandService, rides: Rides, span: Period, live: LiveRuns, booker: Booker | None
) -> Rides:
    """The rides of each day that touch `span`. Without a `booker`, notice is not checked."""
    if not len(rides.board):
        return rides
    network, trips = service.network, service.network.on_demand_trips
    trip, parts = network.on_demand_calls.trip[rides.board], [rides.rows(np.arange(0))]
    earliest, latest = rides.earliest.min(), rides.latest.max()
    for day in service_days(span.start, span.end, service.latest_time):
        starts = day_starts(network, day)[trips.route]
        if starts.max() + latest < span.start or starts.min() + earliest > span.end:
            continue
        running = services_on(network, day)[trips.service] & ~cancelled_trips(network, live, day)
        start = starts[trip]
        touches = (start + rides.latest >= span.start) & (start + rides.earliest <= span.end)
        kept = np.flatnonzero(running[trip] & touches)
        own, start = rides.rows(kept), start[kept]
        own = own._replace(earliest=own.earliest + start, latest=own.latest + start, day=own.day + day)
        if booker is not None and len(own.board):
            _keep_notice(network, own, day, booker)
        parts.append(own)
    dated = Rides(*map(np.concatenate, zip(*parts, strict=True)))
    if live.closures:
        _avoid_closures(network, dated, live.closures)
    is_left = dated.earliest <= dated.latest
    return dated if is_left.all() else dated.rows(np.flatnonzero(is_left))


def cancelled_trips(network: Network, live: LiveRuns, day: int) -> Bools:
    """By on-demand trip, whether live data cancels its timetabled run."""
    timetabled = network.on_demand_trips.timetabled
    cancelled = np.zeros(len(timetabled), np.bool_)
    for trip in np.flatnonzero(timetabled != NONE).tolist() if live.changed else ():
        run = live.changed.get((day, network.trips.first_run.item(timetabled[trip])))
        cancelled[trip] = run is not None and (run.cancelled or run.deleted)
    return cancelled


def _keep_notice(network: Network, rides: Rides, day: int, booker: Booker) -> None:
    calls = network.on_demand_calls
    route, rule_count = network.on_demand_trips.route[calls.trip], len(network.booking_rules.booking_type)
    sizes = len(network.routes.mode), rule_count + 1, rule_count + 1
    terms = (
        route[rides.board],
        calls.pickup_rule[rides.board] - NONE,
        calls.drop_off_rule[rides.alight] - NONE,
    )
    distinct, which = np.unique(np.ravel_multi_index(terms, sizes), return_inverse=True)
    pickups = [
        notice_for(network, route, (pickup + NONE, drop_off + NONE), day).pickups(booker)
        for route, pickup, drop_off in np.column_stack(np.unravel_index(distinct, sizes)).tolist()
    ]
    first, last = (column[which] for column in np.array(pickups).T)
    # Where the rider can choose the time, it is a whole minute, so that it holds still while they page.
    first = np.maximum(first, np.minimum(-(-first // _MINUTE) * _MINUTE, rides.latest))
    np.maximum(rides.earliest, first, out=rides.earliest)
    np.minimum(rides.latest, last, out=rides.latest)


def _avoid_closures(network: Network, rides: Rides, closures: Closures) -> None:
    """Of the pickups before a closure and those after it, the longer stretch is kept."""
    trips = network.on_demand_trips
    trip = network.on_demand_calls.trip[rides.board]
    for route in np.unique(trips.route[trip]).tolist():
        on_route = trips.route[trip] == route
        for closure in closures.on(route, np.union1d(rides.from_stop, rides.to_stop).tolist()):
            hit = on_route.copy()
            if closure.stops is not None:
                hit &= np.isin(rides.from_stop, [*closure.stops]) | np.isin(rides.to_stop, [*closure.stops])
            if closure.trip is not None:
                hit &= trips.timetabled[trip] == closure.trip
            if closure.day is not None:
                hit &= rides.day == closure.day
            for start, end in closure.periods:
                before: Longs = np.minimum(rides.latest, start - 1 - rides.seconds)
                after: Longs = np.maximum(rides.earliest, end)
                goes_first = before - rides.earliest >= rides.latest - after
                np.copyto(rides.latest, before, where=hit & goes_first)
                np.copyto(rides.earliest, after, where=hit & ~goes_first)
