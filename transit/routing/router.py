"""What searches on one network share: schedules by date, and walks and changes by setting."""

from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache, partial
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from transit.graph.arrays import Bools, Bytes, Floats, Ints
from transit.graph.changes import DEFAULT_SETTINGS, Changes, ChangeSettings, build_changes
from transit.graph.dated_runs import NO_LIVE_RUNS, LiveRuns
from transit.graph.days import DAY, day_start
from transit.graph.memo import Memo
from transit.graph.network import Network
from transit.graph.schedule import Schedule, Scheduler
from transit.graph.streets import StraightLines
from transit.graph.transfer_rules import NEVER, TransferRules
from transit.graph.walks import Walks, WalkTable, stacked
from transit.lookup.catalog import Place
from transit.models.queries import LONGEST_HORIZON, TravelQuery
from transit.routing.access import access_of
from transit.routing.atlas import BAND_STEP, Atlas, Band, View
from transit.routing.request import NO_FILTERS, Filters, spot_of
from transit.routing.tuning import Tuning
from transit.store.shelf import NO_SHELF, Shelf

_DAYS_KEPT = 24
_USUAL_WINDOW = 7200
_SETTINGS_KEPT = 16
_USUAL_WALK = 500  # metres; the table for a walk twice as long is four times as big


class _Dates:
    """The schedules made with one set of live runs."""

    def __init__(self, live: LiveRuns) -> None:
        self.schedules: Memo[Schedule] = Memo(_DAYS_KEPT)
        self.long_schedules: Memo[Schedule] = Memo(_DAYS_KEPT)
        runs = (*live.changed.values(), *live.added)
        times = [own for run in runs for own in (run.times, run.scheduled) if own is not None]
        self.first = min((own.item(0) for own in times), default=0)
        self.last = max((own.item(-1) for own in times), default=0)


class Router:
    """Safe to share between threads."""

    def __init__(self, network: Network, tuning: Tuning, shelf: Shelf) -> None:
        self.network, self.tuning, self._shelf = network, tuning, shelf
        self._streets, self._rules = StraightLines(network.stops), TransferRules(network)
        self._scheduler = Scheduler(network, self._rules)
        self.default_horizon = min(DAY + 2 * self._scheduler.longest_trip, LONGEST_HORIZON)
        self._midnight = day_start(network.zones[0], 0) if len(network.zones) else 0
        self._dates: WeakKeyDictionary[LiveRuns, _Dates] = WeakKeyDictionary()
        self._dates_lock, self._planned = Lock(), _Dates(NO_LIVE_RUNS)
        self._usual_margin = -(-(self.default_horizon + _USUAL_WINDOW) // BAND_STEP) * BAND_STEP
        self._walks: Memo[Walks] = Memo(_SETTINGS_KEPT)
        self._changes: Memo[tuple[Changes, Changes]] = Memo(_SETTINGS_KEPT)
        self._final_walks: Memo[WalkTable] = Memo(_SETTINGS_KEPT)
        self.atlas = Atlas(network, self.changes(DEFAULT_SETTINGS)[0], tuning.most_cells, shelf)
        self.no_walks: Ints = np.full(len(network.stops.lat), NEVER, np.int32)
        self.no_stops: Bools = np.zeros(len(network.stops.lat), np.bool_)

    def schedule(self, time: int, before: int, after: int, live: LiveRuns) -> Schedule:
        """The runs from `before` seconds before the moment `time` to `after` seconds after it.

        Its span follows from the date and the arguments alone, so a query always meets the same lanes. Most
        queries of a date, in both directions, share one.
        """
        today = time - (time - self._midnight) % DAY
        first, last = today - self._margin(before), today + DAY + self._margin(after)
        dates = self._dates_with(live)
        if dates.last < first or last < dates.first:
            live, dates = NO_LIVE_RUNS, self._planned
        # A long horizon is rare, and must not push out the schedules that most riders use.
        kept = dates.long_schedules if last - first > 2 * self._usual_margin + 2 * DAY else dates.schedules
        return kept.get((first, last), lambda: self._make_schedule(first, last, live), (last - first) // DAY)

    def prepare(self, time: int, live: LiveRuns) -> None:
        """Make what default queries need at `time`, or at the nearest time that `live` speaks of."""
        dates = self._dates_with(live)
        if dates.last:
            time = min(max(time, dates.first), dates.last)
        schedule = self.schedule(time, 0, 0, live)
        view, _, _ = self.view(schedule, False, DEFAULT_SETTINGS, NO_FILTERS)
        self.atlas.transfers(view)
        self.atlas.seconds(view, Band.at(time - schedule.epoch))

    def view(
        self, schedule: Schedule, backward: bool, settings: ChangeSettings, filters: Filters
    ) -> tuple[View, tuple[Bytes, Bytes], tuple[Changes, Changes]]:
        """What the atlas is asked about; then this rider's access and changes, forward and backward."""
        access, changes = access_of(self.network, schedule, filters), self.changes(settings)
        # Bounds that ignore `via` and single routes are still bounds, and more queries share them.
        broad = (
            filters._replace(via=(), barred_routes=()) if filters.via or filters.barred_routes else filters
        )
        broad_access = access_of(self.network, schedule, broad) if filters.barred_routes else access
        return (
            View(schedule, backward, settings, broad, broad_access[backward], changes[not backward]),
            access,
            changes,
        )

    @cached_property
    def timeless(self) -> Schedule:
        return self._shelved("timeless", self._scheduler.timeless)

    def rehearsal(self) -> Schedule:
        """A schedule on which every pattern runs."""
        return self._shelved("rehearsal", partial(self._scheduler.timeless, linked=False))

    def walks(self, settings: ChangeSettings) -> Walks:
        key = settings.walk_speed, settings.wheelchair
        return self._walks.get(key, lambda: Walks(self.network, self._streets, *key))

    def changes(self, settings: ChangeSettings) -> tuple[Changes, Changes]:
        return self._changes.get(
            settings, lambda: self._make_changes(settings), _weight(settings.max_transfer_walk)
        )

    def final_walks(self, settings: ChangeSettings, limit: float) -> WalkTable:
        """The walks from any platform to any other that a journey could end with."""
        walks = self.walks(settings)
        return self._final_walks.get(
            (settings.walk_speed, settings.wheelchair, limit),
            lambda: stacked((walks.within(limit), walks.indoors)),
            _weight(limit),
        )

    def ends(self, place: Place, settings: ChangeSettings, query: TravelQuery, leaving: bool) -> WalkTable:
        """The platforms at one end of a journey. Those that `place` means come first, at no cost."""
        own = np.array(place.stops, np.int32)
        table = WalkTable(own, own, *_no_walks(len(own)))
        if query.max_walk == 0:
            return table
        walks = self.walks(settings).at_ends(spot_of(place), query.max_walk, leaving)
        return (
            stacked((table, walks.rows((walks.to_stop[:, None] != own).all(axis=1)))) if len(own) else walks
        )

    def _make_schedule(self, first: int, last: int, live: LiveRuns) -> Schedule:
        make = partial(self._scheduler.between, first, last, live)
        feeds, usual = self.network.feeds, last - first == DAY + 2 * self._usual_margin
        timetabled = ((feeds.first_day <= last // DAY) & (first // DAY <= feeds.last_day)).any()
        if live is not NO_LIVE_RUNS or not usual or not timetabled:
            return make()
        return self._shelved(self._scheduler.key(first, last), make)

    def _shelved(self, key: Hashable, make: Callable[[], Schedule]) -> Schedule:
        schedule = self._shelf.get(key, make)
        schedule.key = key
        return schedule

    def _make_changes(self, settings: ChangeSettings) -> tuple[Changes, Changes]:
        shelf = self._shelf if settings == DEFAULT_SETTINGS else NO_SHELF
        return shelf.get(
            "changes", lambda: build_changes(self.network, self._rules, self.walks(settings), settings)
        )

    def _margin(self, span: int) -> int:
        """The usual seconds on one side of a date, and as many whole days more as `span` needs."""
        usual = self._usual_margin
        return usual if span <= usual else usual - (usual - span) // DAY * DAY

    def _dates_with(self, live: LiveRuns) -> _Dates:
        if live is NO_LIVE_RUNS:
            return self._planned
        with self._dates_lock:
            if live not in self._dates:
                self._dates[live] = _Dates(live)
            return self._dates[live]


@lru_cache(maxsize=64)
def _no_walks(count: int) -> tuple[Ints, Floats]:
    return np.zeros(count, np.int32), np.zeros(count)


def _weight(walk_limit: float) -> int:
    return max(1, round((walk_limit / _USUAL_WALK) ** 2 / 2))
