"""Why a query has no journey, and what other query has one."""

from dataclasses import replace
from datetime import datetime
from datetime import time as time_of_day
from functools import cached_property
from typing import Any

import numpy as np

from transit.base.arrays import Ints
from transit.graph.schedule import Schedule
from transit.graph.transfer_rules import NEVER
from transit.lookup.catalog import Place
from transit.models.queries import MOST_TRANSFERS, TravelQuery
from transit.models.reasons import ReasonCode
from transit.network.calendar import DAY, clock_of, date_of, day_of, moment_of
from transit.network.runs import NO_LIVE_RUNS
from transit.routing.data import RoutingData
from transit.routing.departures import departures_before, without_slow
from transit.routing.listing import list_window
from transit.routing.on_demand.rides import serves_end
from transit.routing.on_demand.searcher import on_demand_rides, searcher_around
from transit.routing.raw import RawJourney, RawReason, Work
from transit.routing.request import NO_FILTERS, Filters, Request
from transit.routing.searcher import Searcher
from transit.routing.service_days import likely_days

_LOOK_AHEAD = 14 * DAY
_USUAL_TRANSFERS: int = TravelQuery.model_fields["max_transfers"].default
# Each parameter that filters, with its field of `Filters`. Those that a rider can best do without come first.
_FILTERS = {
    "modes": "modes",
    "exclude_routes": "barred_routes",
    "exclude_agencies": "barred_agencies",
    "exclude_stops": "barred_stops",
    "via": "via",
    "bikes": "bikes",
    "wheelchair": "wheelchair",
}


def is_same_place(request: Request) -> bool:
    assert request.destination
    return are_one_place(request.origin, request.destination)


def are_one_place(origin: Place, destination: Place) -> bool:
    if origin.anchors and destination.anchors:
        return origin.anchors == destination.anchors or not set(origin.stops).isdisjoint(destination.stops)
    return (origin.lat, origin.lon) == (destination.lat, destination.lon)


def explain(
    data: RoutingData, request: Request, window: int, behind: bool, walkable: bool, work: Work
) -> RawReason:
    """The first reason that fits. `behind` means a page that lies before its time, as the search runs."""
    return _Inquiry(data, request, window, behind, work).reason(walkable)._replace(behind=behind)


def explain_by_next_journey(data: RoutingData, request: Request, following: RawJourney) -> RawReason | None:
    """Why a window is empty, with no search, if the rider has narrowed nothing and a journey follows."""
    rides, begins = following.rides, following.arrival if request.arrive_by else following.departure
    is_narrowed = request.filters != NO_FILTERS or request.max_transfers < _USUAL_TRANSFERS
    if (
        is_narrowed
        or following.on_demand
        or following.duration > request.horizon
        or abs(begins - request.time) > _LOOK_AHEAD
    ):
        return None
    if _outside_timetable(data, request, np.array([rides[0].from_stop]), np.array([rides[-1].to_stop])):
        return None
    return RawReason("nothing_in_window", following)


def explain_no_ride(data: RoutingData, request: Request, starts: Ints) -> RawReason:
    """Why a search from `starts` for all that is in reach has found no ride."""
    no_stops: ReasonCode = "no_stops_near_destination" if request.arrive_by else "no_stops_near_origin"
    code: ReasonCode = "nothing_in_horizon" if len(starts) else no_stops
    return _outside_timetable(data, request, starts, starts) or RawReason(code)


def _served(schedules: list[Schedule], stops: Ints) -> Ints:
    first_visits = [schedule.timelines[0].first_visit for schedule in schedules]
    return stops[np.any([first[stops] < first[stops + 1] for first in first_visits], axis=0)]


def _outside_timetable(data: RoutingData, request: Request, starts: Ints, ends: Ints) -> RawReason | None:
    """Judged by the feeds that serve each end, since one feed of a network may run out before the others."""
    network, day = data.network, day_of(clock_of(request.timezone)[request.time].date())
    for stops in (starts, ends):
        feeds = network.stops.feed[stops] if len(stops) else np.arange(len(network.feeds.name))
        if not len(feeds):
            return None
        first, last = int(network.feeds.valid_from[feeds].min()), int(network.feeds.valid_until[feeds].max())
        if not first <= day <= last:
            return RawReason(
                "outside_timetable", None, range(first, last + 1), tuple(np.unique(feeds).tolist())
            )
    return None


class _Inquiry:
    """Asks the query again with one thing changed at a time, always in the direction that was paged."""

    def __init__(self, data: RoutingData, request: Request, window: int, behind: bool, work: Work) -> None:
        self._data, self._request, self._window, self._behind, self._work = (
            data,
            request,
            window,
            behind,
            work,
        )
        self._transfers_by_filters: dict[Filters, int] = {}
        self._found_by_filters: dict[Filters, bool] = {}

    def reason(self, walkable: bool) -> RawReason:
        unfiltered = replace(self._request, filters=NO_FILTERS)
        starts, ends = (_served(self._all_service, side.stop) for side in self._data.ends(unfiltered))
        outside = _outside_timetable(self._data, self._request, starts, ends)
        if outside and not self._last_day_runs_on(outside):
            return self._with_a_valid_date(outside, starts, ends) if len(starts) and len(ends) else outside
        if walkable:
            return RawReason("walking_is_faster")
        if reason := self._given_on_demand_service():
            return reason
        if not len(starts) or not len(ends):
            can_start = len(starts) or serves_end(self._request, leaving=True)
            if can_start and (len(ends) or serves_end(self._request, leaving=False)):
                return RawReason("not_connected")
            return RawReason("no_stops_near_destination" if can_start else "no_stops_near_origin")
        if self._request.max_transfers < MOST_TRANSFERS and (reason := self._found_with_more_transfers()):
            return reason
        # Counting the fewest transfers may take a pass over the network. A journey shows that they will do.
        filters = self._request.filters
        if filters == NO_FILTERS or not self._finds(NO_FILTERS):
            if self._is_connected and self._next_journey:
                return self._nothing_then()
            if self._fewest_transfers(NO_FILTERS) == NEVER:
                return RawReason("not_connected")
        if self._request.max_transfers < self._fewest_transfers(filters) < NEVER:
            return RawReason("too_many_transfers")
        return self._filtered_out() or self._nothing_then()

    def _given_on_demand_service(self) -> RawReason | None:
        """The reason where on-demand rides serve an end, so that the timetable alone cannot tell."""
        request = self._request
        if not request.on_demand_service.exists:
            return None
        loosest = replace(request, filters=NO_FILTERS, max_transfers=MOST_TRANSFERS, on_demand=True)
        if not (rides := on_demand_rides(loosest)):
            return None
        if not request.on_demand:
            is_to_blame = self._transfers_needed(replace(request, on_demand=True)) < NEVER
            return (
                RawReason("filtered_out", filters=("on_demand",), retry={"on_demand": None})
                if is_to_blame
                else None
            )
        if self._transfers_needed(loosest) < NEVER:
            return self._found_with_more_transfers() or self._filtered_out()
        reason = self._nothing_then()
        return reason if reason.next_journey or len(rides.whole.board) else None

    @property
    def _is_connected(self) -> bool:
        """For this rider, whatever the clock."""
        return self._fewest_transfers(self._request.filters) <= self._request.max_transfers

    @cached_property
    def _all_service(self) -> list[Schedule]:
        """The timetable's patterns, and the live runs, which may call where no pattern does."""
        data, time, live = self._data, self._request.time, self._request.live
        if live is NO_LIVE_RUNS:
            return [data.one_run_per_pattern]
        # The date's own schedule lacks a run that is added days ahead, which may be the next journey.
        backward, usual = self._request.arrive_by != self._behind, data.default_horizon
        ahead = ((run.times.item(0) - time) * (-1 if backward else 1) for run in live.added)
        span = _LOOK_AHEAD + usual if any(usual < own <= _LOOK_AHEAD + usual for own in ahead) else 0
        return [data.one_run_per_pattern, data.schedule(time, span * backward, span * (not backward), live)]

    def _fewest_transfers(self, filters: Filters) -> int:
        """Of any journey whatever the clock, or NEVER. Within `max_transfers` it may be too high."""
        if filters not in self._transfers_by_filters:
            data, request, fewest = self._data, replace(self._request, filters=filters), NEVER
            if hub := data.hub(request):
                starts, ends = (side.stop for side in data.ends(request))
                fewest = hub.transfers_between(starts, ends)
                # Counting spreads from where the search ends, and is soon over at an end that is cut off.
                request.arrive_by = not hub.is_reached_from(starts)
            for schedule in self._all_service:
                if fewest > request.max_transfers:
                    searcher = Searcher(data, request, schedule, *data.ends(request), self._work)
                    fewest = min(fewest, searcher.heuristic.fewest_transfers())
            self._transfers_by_filters[filters] = fewest
        return self._transfers_by_filters[filters]

    def _journeys(self, request: Request, window: int, behind: bool) -> list[RawJourney]:
        """What the request finds; nearest in time first."""
        if not behind:
            listing = list_window(self._data, request, window, self._work)
            return sorted(listing.found, key=listing.searcher.lead)
        searcher = searcher_around(self._data, request, request.horizon, request.horizon, self._work)
        time = searcher.search_time(request.time)
        earlier = departures_before(searcher, time - request.horizon, time, time + request.horizon)
        nearest = next(without_slow(searcher, earlier), None)
        return nearest.journeys if nearest else []

    def _found_with_more_transfers(self) -> RawReason | None:
        needed = self._transfers_needed(replace(self._request, max_transfers=MOST_TRANSFERS))
        return (
            RawReason("too_many_transfers", retry={"max_transfers": str(needed)}) if needed < NEVER else None
        )

    def _finds(self, filters: Filters) -> bool:
        if filters not in self._found_by_filters:
            self._found_by_filters[filters] = (
                self._transfers_needed(replace(self._request, filters=filters)) < NEVER
            )
        return self._found_by_filters[filters]

    def _transfers_needed(self, request: Request) -> int:
        """The fewest of any journey that the request finds, or NEVER."""
        if self._window or self._behind:
            found = self._journeys(request, self._window, self._behind)
            return min((journey.transfers for journey in found), default=NEVER)
        searcher = searcher_around(self._data, request, 0, request.horizon, self._work)
        time = searcher.search_time(request.time)
        return searcher.fewest_transfers(time, time + request.horizon)

    def _filtered_out(self) -> RawReason | None:
        """Blame one filter if loosening it alone finds a journey, and else all that are in use."""
        filters = self._request.filters
        if filters == NO_FILTERS:
            return None
        if not self._finds(NO_FILTERS) and self._fewest_transfers(filters) < NEVER:
            return None
        in_use = [
            name for name, field in _FILTERS.items() if getattr(filters, field) != getattr(NO_FILTERS, field)
        ]
        loosenings: list[tuple[str, str | None]] = [
            *((name, "true") for name in in_use if getattr(filters, _FILTERS[name]) == "strict"),
            *((name, None) for name in in_use),
        ]
        for name, value in loosenings:
            field = _FILTERS[name]
            looser: dict[str, Any] = {field: value or getattr(NO_FILTERS, field)}
            if self._finds(filters._replace(**looser)):
                # A rider cannot do without a wheelchair, so that is never advised.
                advice = {} if (name, value) == ("wheelchair", None) else {name: value}
                return RawReason("filtered_out", filters=(name,), retry=advice)
        return RawReason("filtered_out", filters=tuple(in_use))

    def _nothing_then(self) -> RawReason:
        reason = RawReason("nothing_in_window" if self._window else "nothing_in_horizon")
        return self._leading_to(reason, self._next_journey)

    @cached_property
    def _next_journey(self) -> RawJourney | None:
        """The nearest journey within two weeks; if it can be, one that is no longer than the horizon."""
        request, time, usual = self._request, self._request.time, self._data.default_horizon
        was_searched = request.horizon >= usual and not self._window  # by the query itself, in vain
        for horizon in (usual, _LOOK_AHEAD + usual)[was_searched:]:
            # A schedule of two weeks takes far longer to make than the pass that may show it to be of no use.
            if horizon > usual and not (request.on_demand_service.exists or self._is_connected):
                return None
            found = self._journeys(replace(request, horizon=horizon), 0, self._behind)
            if near := [journey for journey in found if abs(self._time_of(journey) - time) <= _LOOK_AHEAD]:
                return next((journey for journey in near if journey.duration <= request.horizon), near[0])
        return None

    def _leading_to(self, reason: RawReason, journey: RawJourney | None) -> RawReason:
        if journey and journey.duration > self._request.horizon + self._window:
            reason = reason._replace(retry={"horizon": str(journey.duration)})
        return reason._replace(next_journey=journey)

    def _time_of(self, journey: RawJourney) -> int:
        """The `time` to ask for to find a journey."""
        return journey.arrival if self._request.arrive_by else journey.departure

    def _last_day_runs_on(self, outside: RawReason) -> bool:
        """Whether a journey has yet to leave after the last date, as one on a run past 24:00 can."""
        assert outside.valid_days
        request = self._request
        if day_of(clock_of(request.origin.timezone)[request.time].date()) <= outside.valid_days[-1]:
            return False
        onward = replace(request, filters=NO_FILTERS, arrive_by=False, horizon=self._data.default_horizon)
        return bool(self._journeys(onward, 0, behind=False))

    def _with_a_valid_date(self, outside: RawReason, starts: Ints, ends: Ints) -> RawReason:
        """Add a journey on a valid date, as near as it can be to the same time of day."""
        request, days = self._request, outside.valid_days
        assert days
        if not self._is_connected:
            return outside
        clock = clock_of(request.timezone)
        asked = clock[request.time]
        for day in likely_days(self._data.network, starts, ends, days, day_of(asked.date())):
            for start in (asked.time(), time_of_day.max if request.arrive_by else time_of_day.min):
                moment = int(moment_of(datetime.combine(date_of(day), start), request.timezone))
                found = self._journeys(
                    replace(request, time=moment, horizon=self._data.default_horizon), 0, False
                )
                if found and day_of(clock[self._time_of(found[0])].date()) in days:
                    return self._leading_to(outside, found[0])
        return outside
