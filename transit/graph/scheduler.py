"""Makes the schedules of one network: those of the timetable, and from them those with live data."""

from collections.abc import Hashable
from functools import cached_property, partial

import numpy as np

from transit.base.arrays import NONE, Ints, pair_keys
from transit.base.groups import matching
from transit.base.memo import Memo
from transit.graph.lanes import KeptLanes
from transit.graph.links import LinkFinder
from transit.graph.live_patterns import PatternTable, planned_table, with_closures, with_live_runs
from transit.graph.run_rows import DatedLinks, RunLinks, RunRows
from transit.graph.schedule import Schedule, Unlaid
from transit.graph.transfer_rules import TransferRules
from transit.network.booked_calls import BookedCalls
from transit.network.calendar import day_start, day_starts, service_days, services_on
from transit.network.runs import LiveRuns, durations, latest_end
from transit.network.tables import Network

_LINK_DAYS_KEPT = 6
_FREQUENCY_RUNS_PER_WEIGHT = 200_000


class Scheduler:
    def __init__(self, network: Network, rules: TransferRules) -> None:
        self._network, self._rules, self._duration = network, rules, durations(network)
        self._links_by_day: Memo[DatedLinks] = Memo(_LINK_DAYS_KEPT)  # Neighbouring dates share most days.
        runs = network.runs
        self._booked_runs = np.flatnonzero(np.isin(runs.trip, BookedCalls(network).trips)).astype(np.int32)
        self.day_weight = 1 + int(np.count_nonzero(runs.headway)) // _FREQUENCY_RUNS_PER_WEIGHT
        """The weight of one day's schedule in a `Memo`. A short frequencies.txt can make it huge."""
        self.longest_trip = int(self._duration.max(initial=0))
        self._latest_end = latest_end(network)

    def between(self, first: int, last: int) -> Schedule:
        """Every run of the timetable that is under way at some moment from `first` to `last`."""
        table = planned_table(self._network)
        rows = RunRows.joined(*(self._on_day(day, first, last) for day in self._days(first, last)))
        unlaid = Unlaid(table, rows, self._links_among(rows, table), self._booked_runs)
        return Schedule(self._network, self._rules, first, unlaid)

    def with_live(self, planned: Schedule, last: int, live: LiveRuns) -> Schedule:
        """`planned`, which ends at `last`, with live data. Runs that it does not change keep their lanes."""
        network, epoch, columns = self._network, planned.epoch, live.columns
        table = with_live_runs(network, planned.timelines[0].offsets, columns)
        rows, is_whole = planned.rows(), planned.is_whole_run()
        replaced, live_run = _rows_of(network, rows, columns.day, columns.run)
        replaced, live_run = replaced[is_whole[replaced]], live_run[is_whole[replaced]]
        stays = is_whole
        stays[replaced] = False
        # Booked runs, and those with closed calls, keep their times but are laid out anew.
        moved = planned.booked_runs[stays[planned.booked_runs]]
        if closures := live.closures:
            near = np.flatnonzero(stays & closures.touches_pattern.take(rows.pattern, mode="clip"))
            departure = rows.start[near].astype(np.int64) + epoch
            table, pattern = with_closures(
                network, table, closures, rows.day[near], rows.run[near], departure
            )
            closed = near[pattern != rows.pattern[near]]
            rows.pattern[near], moved = pattern, np.union1d(moved, closed).astype(np.int32)
        stays[moved] = False
        moved = moved[rows.pattern[moved] != NONE]
        current = _live_rows(table, epoch, last)
        first_moved, first_live = len(rows.run), len(rows.run) + len(moved)
        rows = RunRows.joined(rows, rows.rows(moved), current)

        row_of_live_run = np.full(len(columns.run), NONE, np.int32)
        row_of_live_run[current.live] = np.arange(first_live, len(rows.run))
        successor = np.where(stays, np.arange(first_moved, dtype=np.int32), np.int32(NONE))
        successor[moved], successor[replaced] = np.arange(first_moved, first_live), row_of_live_run[live_run]
        kept = np.flatnonzero(stays).astype(np.int32)
        if np.count_nonzero(successor[replaced] != NONE) == np.count_nonzero(current.run != NONE):
            links = _still_possible(planned.links.renumbered(successor), rows, table, first_live)
        else:  # A delay has brought a run into the span, and `planned` has none of its links.
            running = np.append(kept, np.arange(first_moved, len(rows.run), dtype=np.int32))
            links = self._links_among(rows.rows(running), table).renumbered(running)
        shared = planned.shared_lane_patterns
        first_run = kept.searchsorted(planned.timelines[0].first_run[: len(shared) + 1]).astype(np.int32)
        lanes = KeptLanes(shared, first_run, kept, first_moved)
        return Schedule(
            network,
            self._rules,
            epoch,
            Unlaid(table, rows, links, self._booked_runs, lanes, planned.timelines),
            live,
        )

    def key(self, first: int, last: int) -> Hashable:
        """The cache key of a span's schedule. It covers the time zones' rules, since those can change."""
        timezones = self._network.timezones.tolist()
        return (
            first,
            last,
            tuple(day_start(timezone, day) for timezone in timezones for day in self._days(first, last)),
        )

    def one_run_per_pattern(self, linked: bool = True) -> Schedule:
        """One run of each pattern, whatever its days: enough to tell what is connected to what.

        All start at time zero, so its links lead back in time: a search with a clock needs it without them.
        """
        runs, trips = self._network.runs, self._network.trips
        pattern = trips.pattern[runs.trip]
        patterns, run = np.unique(pattern, return_index=True)
        sample = np.zeros(len(self._network.patterns.route), np.int64)
        sample[patterns] = run
        zero = np.zeros(len(run), np.int32)
        rows = RunRows(
            zero, run.astype(np.int32), zero + NONE, patterns, zero.copy(), trips.offsets[runs.trip[run]]
        )
        links = self._links.on_some_day()
        ends = sample[pattern[links.from_run]], sample[pattern[links.to_run]]
        sampled = DatedLinks(*ends, links.from_position, links.to_position, links.seated)
        if not linked:
            sampled = DatedLinks._make(column[:0] for column in sampled)
        unlaid = Unlaid(planned_table(self._network), rows, sampled.among(rows), self._booked_runs[:0])
        return Schedule(self._network, self._rules, 0, unlaid)

    @cached_property
    def _links(self) -> LinkFinder:
        """Made late, since a process that finds its schedules on disk needs none."""
        return LinkFinder(self._network)

    def _days(self, first: int, last: int) -> range:
        return service_days(first, last, self._latest_end)

    def _on_day(self, day: int, first: int, last: int) -> RunRows:
        network = self._network
        runs, trips = network.runs, network.trips
        run = np.flatnonzero(services_on(network, day)[trips.service][runs.trip]).astype(np.int32)
        trip = runs.trip[run]
        pattern = trips.pattern[trip]
        start = day_starts(network, day)[network.patterns.route[pattern]] + runs.start[run] - first
        rows = RunRows(
            np.full_like(run, day), run, np.full_like(run, NONE), pattern, start, trips.offsets[trip]
        )
        return rows.rows((start <= last - first) & (start + self._duration[trip] >= 0))

    def _links_among(self, rows: RunRows, table: PatternTable) -> RunLinks:
        days = np.unique(rows.day).tolist() or [0]
        by_day = [self._links_by_day.get(day, partial(self._links_on, day)) for day in days]
        links = DatedLinks._make(map(np.concatenate, zip(*by_day, strict=True))).among(rows)
        return links.rows(links.are_possible(rows, table))

    def _links_on(self, day: int) -> DatedLinks:
        links = self._links.on(day)
        ends = pair_keys(np.array(day), links.from_run), pair_keys(day + links.next_day, links.to_run)
        return DatedLinks(*ends, links.from_position, links.to_position, links.seated)


def _rows_of(network: Network, rows: RunRows, days: Ints, runs: Ints) -> tuple[Ints, Ints]:
    """The rows of some dated runs, and for each its position among them. A run may be NONE."""
    is_named = np.zeros(len(network.runs.trip) + 1, np.bool_)
    is_named[runs] = True
    on_any_day = np.flatnonzero(is_named.take(rows.run)).astype(np.int32)
    position, found = matching(pair_keys(days, runs), pair_keys(rows.day[on_any_day], rows.run[on_any_day]))
    return on_any_day[found], position


def _live_rows(table: PatternTable, first: int, last: int) -> RunRows:
    live = table.live
    start, numbers = live.departure, np.arange(len(live.run), dtype=np.int32)
    rows = RunRows._make(
        (live.day, live.run, numbers, table.live_pattern, start - first, table.live_first_offset)
    )
    return rows.rows((start <= last) & (live.end >= first) & ~live.cancelled)


def _still_possible(links: RunLinks, rows: RunRows, table: PatternTable, first_live: int) -> RunLinks:
    """Without the links of runs that are gone, and those that the rows from `first_live` on break."""
    possible = np.minimum(links.from_run, links.to_run) != NONE
    doubtful = np.flatnonzero(possible & (np.maximum(links.from_run, links.to_run) >= first_live))
    possible[doubtful] = links.rows(doubtful).are_possible(rows, table)
    return links.rows(possible)
