"""The schedule that each query searches, kept by date and by live data."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from threading import Lock
from weakref import WeakKeyDictionary

from transit.base.disk_cache import DiskCache
from transit.base.mapped_files import release_pages
from transit.base.memo import Memo
from transit.graph.schedule import Schedule
from transit.graph.scheduler import Scheduler
from transit.graph.transfer_rules import TransferRules
from transit.models.queries import LONGEST_HORIZON
from transit.network.calendar import DAY, day_start
from transit.network.runs import NO_LIVE_RUNS, LiveRuns
from transit.network.tables import Network
from transit.routing.bounds.tables import BoundTables

_LEAST_DAYS_IN_MEMORY, _BYTES_IN_MEMORY = 24, 128_000_000  # A small network keeps more days.
_DAY_BYTES, _DAY_BYTES_PER_CALL, _DAY_BYTES_PER_RUN = 50_000, 120, 60  # about what a day adds to a schedule
_DATES_ON_DISK, _RUNS_PER_WEIGHT = 40, 1_000_000  # A network with more runs keeps fewer dates.
_STOPS_PER_WEIGHT = 10_000  # A schedule with no run still has tables, of about a megabyte for so many.
_LONG_ON_DISK = 8
_WEEK = 7 * DAY
_USUAL_WINDOW = 7200
_MARGIN_STEP = 3 * 3600  # A small change to the longest trip then leaves the schedules' spans as they are.


class _Dates:
    """The schedules in memory that were made with one set of live runs, and the moments that those span."""

    def __init__(self, live: LiveRuns, most_days: int) -> None:
        self.schedules: Memo[Schedule] = Memo(most_days)
        self.long_schedules: Memo[Schedule] = Memo(most_days)
        runs = live.columns
        self.first, self.last = (int(runs.earliest.min()), int(runs.latest.max())) if runs.runs else (0, 0)
        if live.closures and live.closures.span:
            since, until = live.closures.span
            self.first, self.last = min(since, self.first if runs.runs else since), max(until, self.last)


class Schedules:
    """Safe to share between threads."""

    def __init__(
        self, network: Network, rules: TransferRules, tables: BoundTables, disk_cache: DiskCache
    ) -> None:
        self._network, self._tables, self._disk_cache = network, tables, disk_cache
        self._scheduler = Scheduler(network, rules)
        self.default_horizon = min(DAY + 2 * self._scheduler.longest_trip, LONGEST_HORIZON)
        self._usual_margin = -(-(self.default_horizon + _USUAL_WINDOW) // _MARGIN_STEP) * _MARGIN_STEP
        self._midnight = day_start(network.timezones[0], 0) if len(network.timezones) else 0
        feeds = network.feeds
        self._timetabled = list(zip(feeds.first_day.tolist(), feeds.last_day.tolist(), strict=True))
        self._dates: WeakKeyDictionary[LiveRuns, _Dates] = WeakKeyDictionary()
        self._lock, self._planned = Lock(), _Dates(NO_LIVE_RUNS, _days_in_memory(network))
        self._mapped: Memo[Schedule] = Memo(_DATES_ON_DISK)
        self._empty: Memo[Schedule] = Memo(_DATES_ON_DISK)  # of spans that lie outside the timetable
        self._empty_weight = 1 + len(network.stops.lat) // _STOPS_PER_WEIGHT
        self._mapped_weight = self._scheduler.day_weight + len(network.runs.trip) // _RUNS_PER_WEIGHT
        self._latest: Schedule | None = None  # Of the dates on disk, only it keeps its pages in this process.
        # Longer spans are rare and large, and must not push the usual ones out of the disk cache.
        folder = disk_cache.folder and disk_cache.folder / "long"
        self._long_cache = disk_cache._replace(folder=folder, most_files=_LONG_ON_DISK)
        self._mapped_long: Memo[Schedule] = Memo(_LONG_ON_DISK)
        self._latest_long: Schedule | None = None  # It keeps its pages only until the next usual search.

    def around(self, time: int, before: int, after: int, live: LiveRuns) -> Schedule:
        """The runs from `before` seconds before the moment `time` to `after` seconds after it.

        Its span follows from the date and the arguments alone, so a query always meets the same lanes. Most
        queries of a date, in both directions, share one.
        """
        first, last = self.span_around(time, before, after)
        dates = self._dates_with(live)
        if live is NO_LIVE_RUNS or dates.last < first or last < dates.first:
            return self._timetable_between(first, last)
        return self._kept(
            dates,
            first,
            last,
            lambda: self._scheduler.with_live(self._timetable_between(first, last), last, live),
        )

    def span_around(self, time: int, before: int, after: int) -> tuple[int, int]:
        """The first and the last moment of that schedule. The dates of a week share one that spans weeks."""
        step = _WEEK if max(before, after) > self._usual_margin + _WEEK else DAY
        start = time - (time - self._midnight) % step
        return start - self._margin(before), start + step + self._margin(after)

    def _timetable_between(self, first: int, last: int) -> Schedule:
        latest, is_usual = self._latest, self._extra_span(first, last) == 0
        if is_usual and self._latest_long:
            self._made_resident_long(None)
        if is_usual and latest and latest.epoch == first:
            return latest
        make = partial(self._scheduler.between, first, last)
        if not self._has_timetable(first, last):
            return self._empty.get((first, last), make, self._empty_weight)
        if is_usual:
            return self._made_resident(self._usual(first, last, partial(self._from_disk, first, last, make)))
        return self._long(first, last, make)

    def _usual(self, first: int, last: int, make: Callable[[], Schedule]) -> Schedule:
        if self._tables.are_mapped:
            return self._mapped.get(first, make, self._mapped_weight)
        return self._kept(self._planned, first, last, make)

    def _long(self, first: int, last: int, make: Callable[[], Schedule]) -> Schedule:
        if not self._tables.are_mapped:
            return self._kept(self._planned, first, last, make)

        def from_disk() -> Schedule:
            read = partial(self._long_cache.get, self._scheduler.key(first, last), make)
            return self._kept(self._planned, first, last, read)  # which makes large ones one at a time

        schedule = self._mapped_long.get((first, last), from_disk, self._mapped_weight)
        self._made_resident_long(schedule)
        return schedule

    def _kept(self, dates: _Dates, first: int, last: int, make: Callable[[], Schedule]) -> Schedule:
        # A long horizon is rare, and must not push out the schedules that most riders use.
        kept = dates.long_schedules if self._extra_span(first, last) > DAY else dates.schedules
        schedule = kept.get((first, last), make, (last - first) // DAY * self._scheduler.day_weight)
        schedule.spans_weeks = self._extra_span(first, last) > _WEEK
        return schedule

    def _extra_span(self, first: int, last: int) -> int:
        return last - first - DAY - 2 * self._usual_margin

    def nearest_live_moment(self, time: int, live: LiveRuns) -> int:
        """`time`, or else the nearest moment that `live` speaks of."""
        dates = self._dates_with(live)
        return min(max(time, dates.first), dates.last) if dates.last else time

    @cached_property
    def one_run_per_pattern(self) -> Schedule:
        return self._keyed("one run per pattern", self._scheduler.one_run_per_pattern)

    def for_warming_up(self) -> Schedule:
        """A schedule on which every pattern runs."""
        return self._keyed("warm-up", partial(self._scheduler.one_run_per_pattern, linked=False))

    def _has_timetable(self, first: int, last: int) -> bool:
        return any(start <= last // DAY and first // DAY <= end for start, end in self._timetabled)

    def _from_disk(self, first: int, last: int, make: Callable[[], Schedule]) -> Schedule:
        schedule = self._keyed(self._scheduler.key(first, last), make)
        schedule.date = range(self._usual_margin, self._usual_margin + DAY)
        release_pages(self._network.offsets)  # Making it has read much of the network that no query will.
        return schedule

    def _keyed(self, key: Hashable, make: Callable[[], Schedule]) -> Schedule:
        schedule = self._disk_cache.get(key, make)
        schedule.key = key
        return schedule

    def _made_resident(self, schedule: Schedule) -> Schedule:
        with self._lock:
            latest, self._latest = self._latest, schedule
        if latest and latest is not schedule:
            self._tables.release(latest)
            release_pages(latest.timelines[0].start)
        return schedule

    def _made_resident_long(self, schedule: Schedule | None) -> None:
        with self._lock:
            latest, self._latest_long = self._latest_long, schedule
        if latest and latest is not schedule:
            release_pages(latest.timelines[0].start)

    def _margin(self, span: int) -> int:
        """The usual seconds on one side of a date, and as many whole days more as `span` needs."""
        usual = self._usual_margin
        return usual if span <= usual else usual - (usual - span) // DAY * DAY

    def _dates_with(self, live: LiveRuns) -> _Dates:
        if live is NO_LIVE_RUNS:
            return self._planned
        with self._lock:
            if live not in self._dates:
                self._dates[live] = _Dates(live, _days_in_memory(self._network))
            return self._dates[live]


def _days_in_memory(network: Network) -> int:
    calls, runs = len(network.calls.stop), len(network.runs.trip)
    day_bytes = _DAY_BYTES + _DAY_BYTES_PER_CALL * calls + _DAY_BYTES_PER_RUN * runs
    return max(_LEAST_DAYS_IN_MEMORY, _BYTES_IN_MEMORY // day_bytes)
