"""The entry point of routing, with one method for each kind of request."""

from operator import attrgetter
from time import time as now

import numpy as np

from transit.base.disk_cache import DiskCache
from transit.graph.building_changes import DEFAULT_SETTINGS
from transit.graph.timeline import ALIGHT, BOARD
from transit.lookup.catalog import Catalog
from transit.models.queries import BestQuery, PlanQuery, ReachQuery, TravelQuery, WaysQuery
from transit.network.runs import NO_LIVE_RUNS, LiveRuns
from transit.routing.best import cheapest_journey
from transit.routing.copies import without_copies
from transit.routing.cursors import read_cursor
from transit.routing.data import RoutingData
from transit.routing.direct import beats_walking, direct_walk, if_recommendable, is_on_foot
from transit.routing.fallbacks import add_fallbacks
from transit.routing.listing import Listing, list_window
from transit.routing.on_demand.connections import warm_connections
from transit.routing.on_demand.searcher import OnDemandSearcher
from transit.routing.page import Page
from transit.routing.raw import RawJourney, RawPlan, RawReach, RawReason, RawWay, RawWays, Work
from transit.routing.reach import reach
from transit.routing.reasons import explain, explain_by_next_journey, is_same_place
from transit.routing.recommending import Recommender
from transit.routing.request import Request, resolve
from transit.routing.searcher import Searcher
from transit.routing.short_drives import short_drive_limit, with_vehicle_limit
from transit.routing.tuning import Tuning
from transit.routing.ways import find_ways, warm_changes
from transit.streets.map.mapped_stops import MappedStops

_BY_TIMES = attrgetter("departure", "arrival", "transfers")
# With any other reason an empty first page has no cursor, since the page behind it would be as empty.
_REASONS_OF_THE_HOUR = ("nothing_in_horizon", "walking_is_faster")


class Router:
    """Routes on one network. Safe to share between threads."""

    def __init__(
        self, catalog: Catalog, tuning: Tuning, disk_cache: DiskCache, streets: MappedStops | None
    ) -> None:
        self.data, self._catalog = RoutingData(catalog.network, tuning, disk_cache, streets), catalog

    def prepare(self, live: LiveRuns) -> None:
        """Make the schedule and the bound tables that queries for the present moment will use."""
        self.data.prepare(int(now()), live)

    def warm(self, every_kernel: bool = True) -> None:
        """Without `every_kernel`, those that a first journey can do without are left for later."""
        self.prepare(NO_LIVE_RUNS)
        _ = self.data.one_run_per_pattern
        self._warm_up(every_kernel)
        if self._catalog.on_demand.exists:
            _ = self._catalog.on_demand.calls_at_stop
            warm_connections(self.data.changes(DEFAULT_SETTINGS, False)[0])

    def resolve(self, query: TravelQuery, live: LiveRuns) -> Request:
        return resolve(query, self._catalog, live, self.data.default_horizon, self.data.walks)

    def plan(self, query: PlanQuery, request: Request) -> RawPlan:
        cursor = None if query.cursor is None else read_cursor(query.cursor, query.arrive_by)
        if is_same_place(request):
            return _same_place(request)
        data, work = self.data.for_request(request), Work()
        if query.window is not None:
            listing = list_window(data, request, query.window, work)
            plan = self._plan_of(data, request, listing.found, work)
            if listing.following and not (listing.found or is_on_foot(plan.direct)):
                plan.reason = explain_by_next_journey(data, request, listing.following)
            return self._finish(query, request, plan, query.window)
        asked, behind = request.time, bool(cursor and cursor.behind)
        # The limit is chosen for the query's time. With another on each page, pages would share journeys.
        limit = short_drive_limit(data, request, work)
        if cursor:
            request.time = cursor.time
            request.avoid_closures_ahead(request.arrive_by != behind, 0)
        request = with_vehicle_limit(request, limit)
        page = Page(self.data.for_request(request), self._catalog, request, asked, behind, query.count, work)
        plan = Recommender(page, self._catalog).plan()
        plan.journeys.sort(key=_BY_TIMES)
        self._finish(query, request, plan, behind=behind)
        if plan.reason and plan.reason.code not in _REASONS_OF_THE_HOUR and not cursor:
            plan.earlier = plan.later = None
        return plan

    def best(self, query: BestQuery, request: Request) -> RawPlan:
        if is_same_place(request):
            return _same_place(request)
        data, work = self.data.for_request(request), Work()
        timetabled, found = _parted(list_window(data, request, 0, work))
        if timetabled.found:
            found.insert(0, cheapest_journey(timetabled, many_searches=False)[0])
        found.sort(key=lambda each: each.total(request.weights, request.time, request.arrive_by))
        return self._finish(query, request, self._plan_of(data, request, found[:1], work))

    def ways(self, query: WaysQuery, request: Request) -> RawWays:
        if is_same_place(request):
            return RawWays([], _same_place(request))
        data, work, ways = self.data.for_request(request), Work(), list[RawWay]()
        request = with_vehicle_limit(request, short_drive_limit(data, request, work))
        listing, on_demand = _parted(list_window(data, request, 0, work))
        direct = direct_walk(data, request)
        if listing.found:
            best, bounds = cheapest_journey(listing, many_searches=True)
            ways = find_ways(listing.searcher, self._catalog, bounds, best, query.count, direct)
        if on_demand:
            ways = _with_on_demand_ways(request, ways, on_demand, direct)[: query.count]
        plan = RawPlan(request.time, [way.journey for way in ways], work, direct)
        return RawWays(ways, self._finish(query, request, _with_cheapest_recommended(request, plan)))

    def reach(self, query: ReachQuery, request: Request) -> RawReach:
        return reach(self.data.for_request(request), request)

    def _plan_of(self, data: RoutingData, request: Request, found: list[RawJourney], work: Work) -> RawPlan:
        direct, journeys = direct_walk(data, request), without_copies(self._catalog, found)
        if direct:
            journeys = [journey for journey in journeys if beats_walking(journey, direct)]
        plan = RawPlan(request.time, sorted(journeys, key=_BY_TIMES), work, direct)
        return _with_cheapest_recommended(request, plan)

    def _finish(
        self, query: BestQuery, request: Request, plan: RawPlan, window: int = 0, behind: bool = False
    ) -> RawPlan:
        """Add the fallbacks, or say why there is no journey."""
        if query.fallbacks:
            for journey in plan.journeys:
                add_fallbacks(self.data.for_request(request), self._catalog, request, journey, plan.work)
        if not plan.journeys and not plan.reason:
            plan.reason = explain(
                self.data.for_request(request), request, window, behind, is_on_foot(plan.direct), plan.work
            )
        return plan

    def _warm_up(self, every_kernel: bool) -> None:
        """Ride one hop of the network through every kernel, so that all of them are compiled or loaded."""
        network, schedule = self.data.network, self.data.schedules.for_warming_up()
        timeline, allowed = schedule.timelines[0], schedule.allowed[0]
        calls = np.flatnonzero((allowed[:-1] & BOARD > 0) & (allowed[1:] & ALIGHT > 0))
        if not len(calls):
            return
        origin, destination = (network.stops.id[stop] for stop in timeline.stop[calls[0] :][:2])
        query = WaysQuery.model_validate(
            {"from": origin, "to": destination, "max_walk": 0, "max_transfers": 0}
        )
        request = self.resolve(query, NO_LIVE_RUNS)
        request.time = 0
        searcher = Searcher(self.data, request, schedule, *self.data.ends(request), Work())
        earliest = Listing(searcher, searcher.journeys_between(0, request.horizon, request.horizon))
        best, bounds = cheapest_journey(earliest, many_searches=True)
        searcher.heuristic.warm(every_kernel)
        if every_kernel:
            find_ways(searcher, self._catalog, bounds, best, 2, None)
            warm_changes()


def _parted(earliest: Listing) -> tuple[Listing, list[RawJourney]]:
    """The earliest journeys on the timetable alone, and those of `earliest` that are on demand."""
    if not isinstance(earliest.searcher, OnDemandSearcher):
        return earliest, []
    searcher = earliest.searcher.timetabled
    time = searcher.search_time(searcher.request.time)
    timetabled = Listing(searcher, searcher.first_journeys(time, time + searcher.request.horizon))
    return timetabled, [journey for journey in earliest.found if journey.on_demand]


def _with_on_demand_ways(
    request: Request, ways: list[RawWay], journeys: list[RawJourney], direct: RawJourney | None
) -> list[RawWay]:
    """Such a way has no headway. It goes before the first way that costs more."""

    def total(journey: RawJourney) -> float:
        return journey.total(request.weights, request.time, request.arrive_by)

    for journey in journeys:
        if direct is None or beats_walking(journey, direct):
            at = next((at for at, way in enumerate(ways) if total(way.journey) > total(journey)), len(ways))
            routes = [[ride.route] for ride in journey.all_rides]
            ways.insert(at, RawWay(journey, routes, journey.duration, None, None))
    return ways


def _with_cheapest_recommended(request: Request, plan: RawPlan) -> RawPlan:
    plan.recommended = min(
        [*plan.journeys, *if_recommendable(plan.direct)],
        key=lambda journey: journey.total(request.weights, plan.time, request.arrive_by),
        default=None,
    )
    return plan


def _same_place(request: Request) -> RawPlan:
    return RawPlan(request.time, [], Work(), reason=RawReason("same_place"))
