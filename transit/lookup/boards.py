"""Departure and arrival boards."""

import time
from collections.abc import Iterator
from functools import lru_cache, partial
from math import ceil
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from transit.graph.arrays import NONE, Bools, Ints, Longs, spread
from transit.graph.dated_runs import DatedRun, LiveRuns, scheduled_run
from transit.graph.days import DAY, day_start, moment_of, services_on
from transit.graph.network import NOT_SERVED
from transit.lookup.catalog import Catalog, Place
from transit.lookup.live_calls import LiveCalls
from transit.lookup.run_details import is_skipped, passage_fields, planned_call, run_fields
from transit.lookup.service import Service, routes_of_modes
from transit.models.errors import NotFoundError, QueryError
from transit.models.lookups import MOST_BOARD_STOPS, Departure, Departures, DeparturesQuery
from transit.realtime.view import LiveView


class Period(NamedTuple):
    """The moments from `start` up to `end`, of which a board shows the first or the last `size`."""

    start: int
    end: int
    size: int
    from_the_end: bool

    @property
    def shown(self) -> slice:
        return slice(-self.size, None) if self.from_the_end else slice(self.size)


class Event(NamedTuple):
    """A line of a board. They sort in the board's order."""

    moment: int
    day: int
    run: int
    position: int


class PlannedCalls(NamedTuple):
    """The calls at some stops of every run, whatever its days."""

    run: Ints
    position: Ints
    seconds: Ints  # of the service day
    service: Ints
    zone: Ints


class Boards:
    def __init__(self, catalog: Catalog, service: Service) -> None:
        self._catalog, self._service, self._network = catalog, service, catalog.network
        self._zones = catalog.network.zones.tolist()
        self._services_on = lru_cache(maxsize=64)(partial(services_on, catalog.network))
        self._live_calls: WeakKeyDictionary[LiveRuns, LiveCalls] = WeakKeyDictionary()

    def live_calls(self, runs: LiveRuns) -> LiveCalls:
        if (calls := self._live_calls.get(runs)) is None:
            calls = self._live_calls[runs] = LiveCalls(self._network, runs)
        return calls

    def board(self, query: DeparturesQuery, live: LiveView) -> Departures:
        places = [place for text in query.stop for place in self._places(text)]
        stops = sorted({stop for place in places for stop in place.stops})
        if len(stops) > MOST_BOARD_STOPS:
            raise QueryError(f"stop: a board takes up to {MOST_BOARD_STOPS} platforms, not {len(stops)}")
        clock = self._catalog.clock(places[0].anchors[0])
        zone = places[0].location.timezone or "UTC"
        now = ceil(moment_of(query.time, zone)) if query.time else int(time.time())
        start = now - query.window if query.earlier else now
        period = Period(start, start + query.window, query.count, query.earlier)
        routes = self._wanted_routes(query)

        live_calls = self.live_calls(live.runs)
        planned = self._planned_events(self._planned_calls(stops, routes, query.arrivals), period, live_calls)
        events: list[tuple[Event, DatedRun | None]] = [(event, None) for event in planned]
        events += self._live_events(live_calls, stops, routes, query.arrivals, period)
        events.sort(key=lambda pair: pair[0])
        return Departures(
            departures=[
                self._describe(run or scheduled_run(self._network, event.day, event.run), event, query, live)
                for event, run in events[period.shown]
            ],
            stops=[place.location for place in places],
            time=clock[now],
            alerts=live.alerts_at(stops, now),
        )

    def _places(self, text: str) -> list[Place]:
        """Ids and names may have commas of their own, so a list is the last thing that `text` could be."""
        ids = self._catalog.stop_ids
        parts = [part.strip() for part in text.split(",") if part.strip()]
        listed = any(map(ids.find, parts)) and not (ids.find(text) or self._catalog.names.places_named(text))
        places = [self._catalog.resolve(part) for part in (parts if listed else [text])]
        if not all(place.anchors for place in places):
            raise NotFoundError(
                f"no stop has the id or name {text!r}; `/v1/stops?near=` finds stops by position"
            )
        return places

    def _wanted_routes(self, query: DeparturesQuery) -> Bools:
        wanted = routes_of_modes(self._network, query.modes)
        if query.routes:
            wanted &= np.isin(np.arange(len(wanted)), self._catalog.route_rows(query.routes))
        wanted[self._catalog.route_rows(query.exclude_routes)] = False
        return wanted

    def _planned_calls(self, stops: list[int], routes: Bools, arrivals: bool) -> PlannedCalls:
        network, patterns, trips = self._network, self._network.patterns, self._network.trips
        calls, _ = self._service.calls_at.of_all(np.array(stops, np.int32))
        pattern = self._service.pattern_of(calls)
        if arrivals:
            open_ = (calls > patterns.first_call[pattern]) & (network.calls.drop_off[calls] != NOT_SERVED)
        else:
            open_ = (calls < patterns.first_call[pattern + 1] - 1) & (
                network.calls.pickup[calls] != NOT_SERVED
            )
        kept = open_ & routes[patterns.route[pattern]]
        pattern, position = pattern[kept], (calls - patterns.first_call[pattern])[kept]
        zone = network.agencies.zone[network.routes.agency[patterns.route[pattern]]]

        trip, call = self._service.trips_of_pattern.of_all(pattern)
        first_run = trips.first_run[trip]
        run, of_trip = spread(first_run, trips.first_run[trip + 1] - first_run)
        trip, call = trip[of_trip], call[of_trip]
        seconds = (
            network.runs.start[run]
            + network.offsets[trips.offsets[trip] + 2 * position[call] + (not arrivals)]
        )
        return PlannedCalls(run, position[call], seconds, trips.service[trip], zone[call])

    def _planned_events(self, calls: PlannedCalls, period: Period, live: LiveCalls) -> list[Event]:
        """The events of the timetable that the board could show. Each one found narrows the period."""
        if not len(calls.run):
            return []
        least, most = int(calls.seconds.min()), int(calls.seconds.max())
        start, end, events = period.start, period.end, list[Event]()
        days = range((start - most) // DAY - 1, (end - least) // DAY + 2)
        for day in reversed(days) if period.from_the_end else days:
            starts = [day_start(zone, day) for zone in self._zones]
            if max(starts) + most < start or min(starts) + least >= end:
                continue
            moments = np.array(starts)[calls.zone] + calls.seconds
            rows = np.flatnonzero(
                (start <= moments) & (moments < end) & self._services_on(day)[calls.service]
            )
            rows = rows[~live.replaces(day, calls.run[rows])]
            events = sorted(events + _events(calls, moments, day, rows, period))[period.shown]
            if len(events) == period.size:
                start, end = (
                    (events[0].moment, end) if period.from_the_end else (start, events[-1].moment + 1)
                )
        return events

    def _live_events(
        self, live: LiveCalls, stops: list[int], routes: Bools, arrivals: bool, period: Period
    ) -> Iterator[tuple[Event, DatedRun]]:
        for run, position in live.at(stops):
            moment = run.times.item(2 * position + (not arrivals))
            if (
                period.start <= moment < period.end
                and routes[run.route]
                and self._listed(run, position, arrivals)
            ):
                yield Event(moment, run.day, run.run, position), run

    def _listed(self, run: DatedRun, position: int, arrivals: bool) -> bool:
        """A call that live data closes stays on the board, marked as cancelled."""
        if position == (0 if arrivals else len(run.stops) - 1):
            return False
        if (run.drop_off if arrivals else run.pickup)[position] != NOT_SERVED:
            return True
        if (call := planned_call(self._network, run, position)) == NONE:
            return is_skipped(self._network, run, position)
        return bool(
            (self._network.calls.drop_off if arrivals else self._network.calls.pickup)[call] != NOT_SERVED
        )

    def _describe(self, run: DatedRun, event: Event, query: DeparturesQuery, live: LiveView) -> Departure:
        stop, passage = run.stops.item(event.position), passage_fields(self._catalog, run, event.position)
        others = range(event.position) if query.arrivals else range(event.position + 1, len(run.stops))
        cut_short = run.live and all(is_skipped(self._network, run, other) for other in others)
        return Departure(
            **run_fields(self._catalog, run),
            **passage,
            stop=self._catalog.location(stop),
            trip_cancelled=run.cancelled,
            cancelled=run.cancelled
            or passage["drop_off" if query.arrivals else "pickup"] == "none"
            or cut_short,
            alerts=live.alerts_for(run, [stop], event.moment, event.moment),
        )


def _events(
    calls: PlannedCalls, moments: Longs, day: int, rows: NDArray[np.intp], period: Period
) -> list[Event]:
    order = np.lexsort((calls.position[rows], calls.run[rows], moments[rows]))
    rows = rows[order[period.shown]]
    columns = zip(
        moments[rows].tolist(), calls.run[rows].tolist(), calls.position[rows].tolist(), strict=True
    )
    return [Event(moment, day, run, position) for moment, run, position in columns]
