"""What searches on one network share: schedules, walks, changes and bound tables."""

from copy import copy
from weakref import ref

import numpy as np

from transit.base.arrays import Bools, Bytes
from transit.base.disk_cache import NO_DISK_CACHE, DiskCache
from transit.base.memo import Memo
from transit.graph.building_changes import DEFAULT_SETTINGS, build_changes
from transit.graph.changes import Changes, ChangeSettings
from transit.graph.schedule import Schedule
from transit.graph.transfer_rules import TransferRules
from transit.models.modes import MODES
from transit.models.queries import BestQuery
from transit.network.booked_calls import BookedCalls
from transit.network.runs import LiveRuns
from transit.network.tables import BARRED, Network
from transit.routing.allowed import allowed_calls
from transit.routing.bounds.tables import BoundsKey, BoundTables, rider_class
from transit.routing.hub import Hub
from transit.routing.on_demand.booked_runs import BookingPeriods
from transit.routing.on_demand.booking import booker_of
from transit.routing.request import NO_FILTERS, Filters, Request
from transit.routing.schedules import Schedules
from transit.routing.tuning import Tuning
from transit.streets.ends import Ends
from transit.streets.footpaths import Footpaths
from transit.streets.map.mapped_stops import MappedStops
from transit.streets.walks import Walks, WalksByProfile

_SETTINGS_KEPT = 16
_FILTERS_KEPT = 64
_HUBS_KEPT, _HUB_WALK_STEP = 64, 250
_FAST_MODES = {MODES.index("rail"), MODES.index("subway")}  # Without these, journeys take far longer.
_USUAL_WALK = 500  # metres; the table for a walk twice as long is four times as big


class RoutingData:
    """Safe to share between threads."""

    def __init__(
        self, network: Network, tuning: Tuning, disk_cache: DiskCache, streets: MappedStops | None = None
    ) -> None:
        self.network, self.tuning, self._disk_cache = network, tuning, disk_cache
        self.walks, self._rules = WalksByProfile(network, streets), TransferRules(network)
        self._changes: Memo[tuple[Changes, Changes]] = Memo(_SETTINGS_KEPT)
        self._allowed: Memo[tuple[Bytes, Bytes]] = Memo(_FILTERS_KEPT)
        self._booked_calls = BookedCalls(network)
        self._booking_periods: Memo[BookingPeriods] = Memo(_FILTERS_KEPT)
        self._hubs: Memo[Hub] = Memo(_HUBS_KEPT)
        self._modes = set(network.routes.mode.tolist())
        self._may_bar_wheelchairs = bool(
            streets
            or len(network.pathways.from_stop)
            or BARRED in network.stops.wheelchair
            or BARRED in network.patterns.wheelchair
        )
        self._final_walks: Memo[Footpaths] = Memo(_SETTINGS_KEPT)
        self.bound_tables = BoundTables(network, self.changes(DEFAULT_SETTINGS, False)[0], tuning, disk_cache)
        self.schedules = Schedules(network, self._rules, self.bound_tables, disk_cache)
        self.schedule, self.default_horizon = self.schedules.around, self.schedules.default_horizon
        self.no_stops: Bools = np.zeros(len(network.stops.lat), np.bool_)

    def for_request(self, request: Request) -> "RoutingData":
        """The same data, with changes and bounds that avoid the parts of stations that `request` avoids."""
        if request.walks_by_profile.closed == self.walks.closed:
            return self
        data = copy(self)
        data.walks = request.walks_by_profile
        return data

    def prepare(self, time: int, live: LiveRuns) -> None:
        """Make what default queries need at `time`, or at the nearest time that `live` speaks of."""
        time = self.schedules.nearest_live_moment(time, live)
        schedule = self.schedule(time, 0, 0, live)
        self.bound_tables.tables(self.bounds_key(schedule, False, DEFAULT_SETTINGS, NO_FILTERS))

    def bounds_key(
        self, schedule: Schedule, backward: bool, settings: ChangeSettings, filters: Filters
    ) -> BoundsKey:
        """Bounds that ignore a filter still hold. Few filters are heeded, so that riders share tables."""
        if filters.wheelchair == "true" and not self._may_bar_wheelchairs:
            filters = filters._replace(wheelchair="false")
        wheelchair = filters.wheelchair != "false"
        closed = self.walks(wheelchair).closed_parts  # Such bounds need their own key.
        if closed or filters != NO_FILTERS:
            modes = () if schedule.spans_weeks else self._modes_for_bounds(filters.modes)
            filters = Filters(modes, wheelchair=filters.wheelchair, barred_stops=closed)
        changes = self.changes(rider_class(settings), wheelchair)
        allowed = self.allowed(schedule, filters)[backward]
        return BoundsKey(schedule, backward, filters, allowed, changes[backward], changes[not backward])

    def allowed(self, schedule: Schedule, filters: Filters) -> tuple[Bytes, Bytes]:
        """What a rider with these filters may do at each call, forward and backward."""
        if filters == NO_FILTERS:
            return schedule.allowed
        key = ref(schedule), filters._replace(via=(), modes=self._modes_among(filters.modes))
        return self._allowed.get(key, lambda: allowed_calls(self.network, schedule, filters))

    def bookable(self, schedule: Schedule, request: Request) -> tuple[Bytes, Bytes]:
        """As `allowed`, without the calls whose notice has passed. Only a query for journeys checks that."""
        allowed = self.allowed(schedule, request.filters)
        if not len(schedule.booked_runs) or not isinstance(request.query, BestQuery):
            return allowed
        if (booker := booker_of(request)) is None:
            return allowed
        periods = self._booking_periods.get(
            ref(schedule), lambda: BookingPeriods(self.network, self._booked_calls, schedule)
        )
        key = ref(schedule), request.filters, periods.missed_by(booker)
        return self._allowed.get(key, lambda: periods.left_for(booker, allowed[0]))

    def _modes_for_bounds(self, modes: tuple[int, ...]) -> tuple[int, ...]:
        """All that the network has but the fast ones that are not among `modes`. Empty for all."""
        barred = (self._modes & _FAST_MODES).difference(modes) if modes else None
        return tuple(sorted(self._modes - barred)) if barred else ()

    def _modes_among(self, modes: tuple[int, ...]) -> tuple[int, ...]:
        """Those that the network has, so that filters with the same effect are equal."""
        return tuple(mode for mode in modes if mode in self._modes) or modes[:1]

    @property
    def one_run_per_pattern(self) -> Schedule:
        return self.schedules.one_run_per_pattern

    def hub(self, request: Request) -> Hub | None:
        """Its rides and changes are all open to the rider. There is none if more than modes are barred."""
        if request.filters._replace(modes=()) != NO_FILTERS or request.walks.closed_parts:
            return None
        # The walk is rounded down, so that riders share hubs.
        walk = min(request.settings.max_transfer_walk // _HUB_WALK_STEP * _HUB_WALK_STEP, _USUAL_WALK)
        filters = Filters(self._modes_among(request.filters.modes))
        return self._hubs.get((filters, walk), lambda: self._make_hub(filters, walk))

    def changes(self, settings: ChangeSettings, wheelchair: bool) -> tuple[Changes, Changes]:
        """A rider's changes, forward and backward."""
        limit = _USUAL_WALK if settings.max_transfer_walk else 0
        while limit < settings.max_transfer_walk:
            limit *= 2
        walks = self.walks(wheelchair)
        forward, backward = self._changes.get(
            (limit, wheelchair, walks.closed_parts), lambda: self._make_changes(limit, walks)
        )
        if forward.settings == settings:
            return forward, backward
        return Changes(*forward[:-1], settings), Changes(*backward[:-1], settings)

    def final_walks(self, wheelchair: bool, limit: float) -> Footpaths:
        """The walks from any platform to any other that a journey could end with, and some longer ones."""
        limit = -(-limit // _USUAL_WALK) * _USUAL_WALK
        walks = self.walks(wheelchair)
        return self._final_walks.get(
            (wheelchair, limit, walks.closed_parts), lambda: walks.end_walks(limit), _weight(limit)
        )

    def ends(self, request: Request) -> tuple[Ends, Ends]:
        """The access and the egress of a request's journeys."""
        return request.ends(leaving=True), request.ends(leaving=False)

    def _make_hub(self, filters: Filters, walk: float) -> Hub:
        schedule = self.one_run_per_pattern
        settings = DEFAULT_SETTINGS._replace(max_transfer_walk=float(walk))
        return Hub(schedule, self.allowed(schedule, filters), self.changes(settings, False))

    def _make_changes(self, limit: float, walks: Walks) -> tuple[Changes, Changes]:
        return (NO_DISK_CACHE if walks.closed_parts else self._disk_cache).get(
            ("changes", limit, walks.wheelchair), lambda: build_changes(self._rules, walks, limit)
        )


def _weight(walk_limit: float) -> int:
    return max(1, round((walk_limit / _USUAL_WALK) ** 2 / 2))
