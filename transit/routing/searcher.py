"""Sets up the compiled searches for one request, and reads their findings."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from transit.graph.arrays import NONE, Ints, Longs
from transit.graph.changes import ChangeSettings
from transit.graph.schedule import Schedule
from transit.graph.transfer_rules import NEVER
from transit.graph.walks import table_of
from transit.models.errors import QueryError
from transit.models.journeys import Stats
from transit.routing.atlas import ALL_TIMES
from transit.routing.heuristic import Heuristic, Timed
from transit.routing.kernels.bounds import Bounds
from transit.routing.kernels.cheapest import (
    SECOND,
    CheapestSearch,
    Corridor,
    Rates,
)
from transit.routing.kernels.course import Course
from transit.routing.kernels.earliest import EarliestSearch
from transit.routing.kernels.listing import departures_between, list_cheapest, list_journeys
from transit.routing.kernels.records import Records
from transit.routing.kernels.tracing import Findings
from transit.routing.request import Request
from transit.routing.router import Router
from transit.routing.workspace import TOO_MUCH_WORK, WORKSPACE, Arena

_NO_ROUTES = np.empty(0, np.int32)
_NO_RECORDS = Records(_NO_ROUTES, np.empty((0, 0), np.int32), _NO_ROUTES, np.empty(0, np.int64))
_NO_CORRIDOR = Corridor(_NO_RECORDS, _NO_RECORDS)
_NOWHERE = table_of(())
_LEAST_WALKING = Rates(SECOND, SECOND, SECOND, SECOND + 1, 0)
_ALL = 1 << 30
_HIGHEST_COST = 1 << 62

RideRow = tuple[int, int, int, int, int, int, int, int]  # the fields of RIDE_ROW


class Found(NamedTuple):
    departure: int  # moments
    arrival: int
    transfers: int
    slow: bool
    rides: Sequence[RideRow]


class Searcher:
    """The searches of one request on one schedule.

    Its methods take *search times*, which run the way the search does: with `arrive_by`, a greater one is an
    earlier moment. Everything that is said here of departures is then true of arrivals.
    """

    def __init__(self, router: Router, request: Request, schedule: Schedule, stats: Stats) -> None:
        self.request, self.schedule, self._router, self._stats = request, schedule, router, stats
        query, backward, filters = request.query, request.arrive_by, request.filters
        settings = self.settings = ChangeSettings.of(query, filters.wheelchair != "false")
        self.first_walks = router.ends(request.origin, settings, query, leaving=True)
        self.last_walks = (
            router.ends(request.destination, settings, query, leaving=False)
            if request.destination
            else _NOWHERE
        )
        view, self._access, self._changes = router.view(schedule, backward, settings, filters)
        self._via = router.no_stops
        if filters.via:
            self._via = self._via.copy()
            self._via[list(filters.via)] = True
        self._most_labels = router.tuning.most_labels
        self._sign = -1 if backward else 1
        self.course, self._course_back = self._course(backward), self._course(not backward)
        ends = self.first_walks if backward else self.last_walks
        self.heuristic = Heuristic(router, view, self.course, ends)

    @classmethod
    def around(cls, router: Router, request: Request, behind: int, ahead: int, stats: Stats) -> "Searcher":
        """A searcher for the seconds `behind` and `ahead` of the request's time, as the search runs."""
        before, after = (ahead, behind) if request.arrive_by else (behind, ahead)
        return cls(router, request, router.schedule(request.time, before, after, request.live.runs), stats)

    def search_time(self, moment: int) -> int:
        return self._sign * (moment - self.schedule.epoch)

    def moment(self, search_time: int) -> int:
        return self.schedule.epoch + self._sign * search_time

    def lead(self, found: Found) -> int:
        """The search time at which a journey begins."""
        return self.search_time(found.arrival if self.course.backward else found.departure)

    def first_journeys(self, time: int, deadline: int) -> list[Found]:
        """The earliest arrival for each number of transfers that improves on fewer."""
        return self._list(
            self._all_starts(time), deadline, self.heuristic.for_departures(time, time), True, _ALL
        )

    def journeys_between(self, first: int, end: int, deadline: int, enough: int = _ALL) -> list[Found]:
        """The unbeaten journeys that leave in `[first, end)`, latest first, until `enough` are not slow."""
        departures = departures_between(self.course, first, end)
        departures.sort()
        if not len(departures):
            return []
        timed = self.heuristic.for_departures(first, end)
        return self._list(
            np.concatenate((self._all_starts(end), departures[::-1])), deadline, timed, False, enough
        )

    def arrivals(self, time: int, deadline: int) -> Ints:
        """By stop and number of transfers, the earliest time to alight there."""
        arrivals = np.empty((len(self._via), self.course.width), np.int32)
        unguided = Timed(WORKSPACE.arena(self.course).no_bounds, ALL_TIMES)
        self._list(self._all_starts(time), deadline, unguided, True, _ALL, arrivals)
        return arrivals

    def cheapest(
        self, time: int, deadline: int, rates: Rates, bounds: Bounds, ceiling: int = _HIGHEST_COST,
        routes: Ints = _NO_ROUTES, earliest_end: int = -NEVER,
    ) -> Found | None:  # fmt: skip
        """The journey of least cost under `ceiling`; with `routes`, of those that take them in turn."""
        transfers = len(routes) - 1 if len(routes) else self.request.max_transfers

        def attempt(arena: Arena) -> list[Found] | None:
            search = _cheapest_search(arena, self.course, rates, bounds, earliest_end, _NO_CORRIDOR, routes)
            count = list_cheapest((search, self._findings(arena)), time, deadline, transfers, ceiling)
            return None if count == NONE else self._read(arena, count, self.course)

        return next(iter(self._with_room(attempt)), None)

    def _course(self, backward: bool) -> Course:
        starts, ends = (
            (self.last_walks, self.first_walks) if backward else (self.first_walks, self.last_walks)
        )
        end_walk, width = self._router.no_walks.copy(), self.request.max_transfers + 1
        end_walk[ends.to_stop] = ends.seconds
        return Course(
            self.schedule.timelines[backward],
            self._access[backward],
            self._changes[backward],
            starts.to_stop,
            starts.seconds,
            ends.to_stop,
            end_walk,
            self._via,
            width,
            width if self.request.filters.via else 0,
            backward,
        )

    def _all_starts(self, time: int) -> Longs:
        return np.arange(time << 32, (time << 32) + len(self.course.start_stop), dtype=np.int64)

    def _list(
        self,
        departures: Longs,
        deadline: int,
        timed: Timed,
        list_first: bool,
        enough: int,
        arrivals: Ints = _NO_RECORDS.rows,
    ) -> list[Found]:
        tuning, course = self._router.tuning, self.course

        def attempt(arena: Arena) -> list[Found] | None:
            search = EarliestSearch(
                course, timed.bounds, timed.band.last, arena.covered, arena.arrived, arena.ready,
                arena.boarded_alone, arena.latest, arena.earliest, arena.buckets,
                departures.item(-1) >> 32 if len(departures) else 0,
                tuning.elimination, tuning.last_ride and not len(arrivals),
            )  # fmt: skip
            corridor = Corridor(arena.arrived, arena.ready)
            tracer = _cheapest_search(
                arena, self._course_back, _LEAST_WALKING, arena.no_bounds, -NEVER, corridor, _NO_ROUTES
            )
            searches = search, tracer, self._findings(arena)
            count = list_journeys(searches, departures, deadline, list_first, enough, arrivals)
            return None if count == NONE else self._read(arena, count, self._course_back)

        return self._with_room(attempt)

    def _with_room(self, attempt: Callable[[Arena], list[Found] | None]) -> list[Found]:
        """Run a search, and again with more memory for as long as it runs out."""
        stats = self._stats
        while True:
            arena, allowance = WORKSPACE.arena(self.course), self._most_labels - stats.generated
            arena.allow(allowance)
            result = attempt(arena)
            expanded, generated, left, full = arena.work()
            self._most_labels -= allowance - left
            if generated > left:
                WORKSPACE.reset()
                raise QueryError(TOO_MUCH_WORK)
            if not full:
                assert result is not None, "a journey was found that cannot be traced"
                stats.expanded += expanded
                stats.generated += generated
                return result
            WORKSPACE.grow()

    def _findings(self, arena: Arena) -> Findings:
        return Findings(arena.journeys, arena.rides, self._router.network.stops.place)

    def _read(self, arena: Arena, count: int, traced: Course) -> list[Found]:
        journeys, epoch = arena.journeys[:count].tolist(), self.schedule.epoch
        rides = arena.rides[: journeys[-1][-1] if count else 0].tolist()
        step = -1 if traced.backward else 1
        return [
            Found(epoch + departure, epoch + arrival, transfers, bool(slow), rides[first:end][::step])
            for departure, arrival, transfers, slow, first, end in journeys
        ]


def _cheapest_search(
    arena: Arena,
    course: Course,
    rates: Rates,
    bounds: Bounds,
    earliest_end: int,
    corridor: Corridor,
    routes: Ints,
) -> CheapestSearch:
    return CheapestSearch(
        course,
        rates,
        bounds,
        earliest_end,
        corridor,
        routes,
        arena.steps,
        arena.bags,
        arena.goals,
        arena.heap,
    )
