"""The event graph for a span of days: the timetable's runs on those days, with live data over them."""

from collections.abc import Hashable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Bytes, Ints, Longs, first_rows, pair_keys, spread
from transit.base.memo import Memo
from transit.graph.links import LinkFinder
from transit.graph.live_patterns import PatternTable, pattern_table, with_closures
from transit.graph.portions import RunLinks, cut_portions
from transit.graph.through_trips import LAST_CALL
from transit.graph.timeline import (
    ALIGHT,
    BOARD,
    RIDE,
    LaidRuns,
    Timeline,
    mirrored_allowed,
    split_into_lanes,
    timeline_of,
)
from transit.graph.transfer_rules import TransferRules
from transit.network.booked_calls import BookedCalls
from transit.network.calendar import day_start, day_starts, service_days, services_on
from transit.network.closures import Closures
from transit.network.runs import DatedRun, LiveRuns, PlannedRun, durations, latest_end, planned_run
from transit.network.tables import NOT_SERVED, Network

_LINK_DAYS_KEPT = 6
_FREQUENCY_RUNS_PER_WEIGHT = 200_000
_NO_RUNS = np.empty(0, np.int32)


class _Rows(NamedTuple):
    """One row for each dated run."""

    day: Ints
    run: Ints  # the timetable's, or NONE
    live: Ints  # an index into the live runs, or NONE
    pattern: Ints
    start: Ints  # seconds after the schedule's epoch
    first_offset: Ints

    def rows(self, chosen: Any) -> "_Rows":
        return _Rows(*(column[chosen] for column in self))


class _LinkRows(NamedTuple):
    from_key: Longs  # of day and run
    to_key: Longs
    from_position: Ints  # or LAST_CALL
    to_position: Ints
    seated: Bools


class Schedule:
    """Times in it count from the moment `epoch`. It takes over the arrays of `rows`."""

    def __init__(
        self,
        network: Network,
        rules: TransferRules,
        epoch: int,
        table: PatternTable,
        rows: _Rows,
        links: RunLinks,
        closures: Closures | None = None,
        booked_runs: Ints = _NO_RUNS,
    ) -> None:
        self.epoch = epoch
        self.key: Hashable = None
        """Its name in the disk cache, or None if it is not kept there."""
        self._live_runs, self._closures = table.live_runs, closures
        whole_runs, portions = len(rows.run), cut_portions(table, rows.pattern, links)
        if len(portions.run):
            table, cut = portions.table, rows.rows(portions.run)
            cut = cut._replace(
                pattern=portions.pattern, first_offset=cut.first_offset + 2 * portions.first_position
            )
            rows = _Rows._make(map(np.concatenate, zip(rows, cut, strict=True)))
        call_counts = np.diff(table.patterns.first_call)
        booked = np.flatnonzero(np.isin(rows.run, booked_runs))
        order, lane = _lane_order(rows, 2 * call_counts, table.offsets, booked)
        for column in rows:  # in place, since a second copy may take hundreds of megabytes
            column[:] = column[order]
        number = np.empty_like(order)
        number[order] = np.arange(len(order), dtype=np.int32)
        self.booked_runs: Ints = number[booked]
        """The runs that have a booking rule, by their numbers in the forward timeline."""
        self._first_position: dict[int, int] = dict(
            zip(number[whole_runs:].tolist(), portions.first_position.tolist(), strict=True)
        )
        links_from, links_to = number[portions.from_run], number[portions.to_run]
        first_run = first_rows(lane, int(lane.max(initial=-1)) + 1)
        del order, number, lane
        pattern = rows.pattern[first_run[:-1]]
        calls, call_lane = spread(table.patterns.first_call[pattern], call_counts[pattern])
        first_call = first_rows(call_lane, len(pattern))
        self._day, self._run, self._live = rows.day, rows.run, rows.live
        self.wheelchair: Bytes = table.patterns.wheelchair[pattern]
        self.bikes: Bytes = table.patterns.bikes[pattern]

        first_offset, offsets = _used_offsets(rows.first_offset, 2 * call_counts[rows.pattern], table.offsets)
        laid = LaidRuns(
            first_call,
            first_run,
            table.patterns.route[pattern],
            table.calls.stop[calls],
            rows.start,
            first_offset,
            np.where(rows.run == NONE, NONE, network.runs.trip[rows.run]),
            offsets,
            links_from,
            links_to,
            portions.seated,
        )
        boards, alights = table.calls.pickup[calls] != NOT_SERVED, table.calls.drop_off[calls] != NOT_SERVED
        boards[first_call[1:] - 1] = alights[first_call[:-1]] = False
        allowed = (RIDE + BOARD * boards + ALIGHT * alights).astype(np.uint8)
        stop_count = len(network.stops.lat)
        self.allowed = (allowed, mirrored_allowed(allowed))
        """For each direction (forward, backward), what a rider may do at each call."""
        self.timelines: tuple[Timeline, Timeline] = (
            timeline_of(laid, rules.named_from, stop_count),
            timeline_of(laid.mirrored(), rules.named_to, stop_count),
        )

    def day_and_run(self, run: int) -> tuple[int, int]:
        """The service day and the timetable's run, for a number in the forward timeline."""
        return self._day.item(run), self._run.item(run)

    def first_position(self, run: int) -> int:
        """Where a run of the forward timeline starts among its trip's calls: 0, unless it is a portion."""
        return self._first_position.get(run, 0)

    def dated_run(self, network: Network, run: int) -> DatedRun:
        """The run with this number in the forward timeline."""
        live: int = self._live.item(run)
        if live != NONE:
            return self._live_runs[live]
        return planned_run(network, *self.day_and_run(run), self._closures)

    def run_source(self, network: Network, run: int, route: int) -> DatedRun | PlannedRun:
        """Like `dated_run`, but far quicker for a run that nothing has changed."""
        if self._closures or self._live.item(run) != NONE:
            return self.dated_run(network, run)
        return PlannedRun(network, self._day.item(run), self._run.item(run), route)


class Scheduler:
    """Makes the schedules of one network."""

    def __init__(self, network: Network, rules: TransferRules) -> None:
        self._network, self._rules, self._duration = network, rules, durations(network)
        self._links_by_day: Memo[_LinkRows] = Memo(_LINK_DAYS_KEPT)  # each live message needs them again
        runs = network.runs
        self._booked_runs = np.flatnonzero(np.isin(runs.trip, BookedCalls(network).trips)).astype(np.int32)
        self.day_weight = 1 + int(np.count_nonzero(runs.headway)) // _FREQUENCY_RUNS_PER_WEIGHT
        """The weight of one day's schedule in a `Memo`. A short frequencies.txt can make it huge."""
        self.longest_trip = int(self._duration.max(initial=0))
        self._latest_end = latest_end(network)

    @cached_property
    def _links(self) -> LinkFinder:
        """Made late, since a process that finds its schedules on disk needs none."""
        return LinkFinder(self._network)

    def between(self, first: int, last: int, live: LiveRuns) -> Schedule:
        """Every run that is under way at some moment from `first` to `last`."""
        current = [run for run in (*live.changed.values(), *live.added) if not run.cancelled]
        table = pattern_table(self._network, current)
        replaced = np.array(list(live.changed), np.int32).reshape(-1, 2)
        days = self._days(first, last)
        parts = [self._on_day(day, first, last, replaced[replaced[:, 0] == day, 1]) for day in days]
        if live.closures:
            table, parts = self._under_closures(table, parts, first, live.closures)
        parts.append(_live_rows(table, first, last))
        rows = _Rows(*(np.concatenate(column, dtype=np.int32) for column in zip(*parts, strict=True)))
        days_run = np.unique(rows.day).tolist() or [0]
        links = [self._links_by_day.get(day, partial(self._links_on, day)) for day in days_run]
        all_links = _LinkRows(*(np.concatenate(column) for column in zip(*links, strict=True)))
        del parts  # they take as much memory as `rows`
        placed = _in_time(_placed(all_links, rows, table), rows, table)
        return Schedule(
            self._network, self._rules, first, table, rows, placed, live.closures, self._booked_runs
        )

    def key(self, first: int, last: int) -> Hashable:
        """The cache key of a span's schedule. It covers the time zones' rules, since those can change."""
        timezones = self._network.timezones.tolist()
        return (
            first,
            last,
            tuple(day_start(timezone, day) for timezone in timezones for day in self._days(first, last)),
        )

    def _days(self, first: int, last: int) -> range:
        return service_days(first, last, self._latest_end)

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
        rows = _Rows(
            zero, run.astype(np.int32), zero + NONE, patterns, zero.copy(), trips.offsets[runs.trip[run]]
        )
        links = self._links.on_some_day()
        ends = sample[pattern[links.from_run]], sample[pattern[links.to_run]]
        sampled = _LinkRows(*ends, links.from_position, links.to_position, links.seated)
        if not linked:
            sampled = _LinkRows._make(column[:0] for column in sampled)
        table = pattern_table(self._network, [])
        return Schedule(self._network, self._rules, 0, table, rows, _placed(sampled, rows, table))

    def _on_day(self, day: int, first: int, last: int, replaced: Ints) -> _Rows:
        network = self._network
        runs, trips = network.runs, network.trips
        running = services_on(network, day)[trips.service][runs.trip]
        running[replaced] = False
        run = np.flatnonzero(running).astype(np.int32)
        trip = runs.trip[run]
        pattern = trips.pattern[trip]
        start = day_starts(network, day)[network.patterns.route[pattern]] + runs.start[run] - first
        rows = _Rows(
            np.full_like(run, day), run, np.full_like(run, NONE), pattern, start, trips.offsets[trip]
        )
        return rows.rows((start <= last - first) & (start + self._duration[trip] >= 0))

    def _under_closures(
        self, table: PatternTable, parts: list[_Rows], epoch: int, closures: Closures
    ) -> tuple[PatternTable, list[_Rows]]:
        """Runs that are closed in part get patterns of their own, and those closed in full are left out."""
        rows = _Rows._make(map(np.concatenate, zip(*parts, strict=True)))
        departure = rows.start.astype(np.int64) + epoch
        table, pattern = with_closures(self._network, table, closures, rows.day, rows.run, departure)
        return table, [rows._replace(pattern=pattern).rows(pattern != NONE)]

    def _links_on(self, day: int) -> _LinkRows:
        links = self._links.on(day)
        ends = pair_keys(np.array(day), links.from_run), pair_keys(day + links.next_day, links.to_run)
        return _LinkRows(*ends, links.from_position, links.to_position, links.seated)


def _live_rows(table: PatternTable, first: int, last: int) -> _Rows:
    facts = [(run.day, run.run, run.times.item(1), run.times.item(-1)) for run in table.live_runs]
    columns: Any = np.array(facts, np.int64).reshape(-1, 4).T
    day, run, start, end = columns
    live = np.arange(len(facts), dtype=np.int32)
    rows = _Rows(day, run, live, table.live_pattern, start - first, table.live_first_offset)
    return rows.rows((start <= last) & (end >= first))


def _lane_order(rows: _Rows, widths: Ints, offsets: Ints, alone: Longs) -> tuple[Ints, Ints]:
    """The rows by lane and then start, and their lanes. Those of `alone` share no lane.

    `widths` counts the offsets of each pattern.
    """
    group = rows.pattern
    if len(alone):
        group = group.copy()
        group[alone] = len(widths) + np.arange(len(alone))
    order = np.argsort(pair_keys(group, rows.start), kind="stable").astype(np.int32)
    width = widths[rows.pattern[order]]
    lane = split_into_lanes(group[order], rows.start[order], rows.first_offset[order], width, offsets)
    return order[np.argsort(lane, kind="stable")], lane


def _used_offsets(first_offset: Ints, widths: Ints, offsets: Ints) -> tuple[Ints, Ints]:
    """Copy out the offsets that these runs use, so that a search finds them close together."""
    # Neighbours mostly share their offsets, so only the first of each such stretch is sorted.
    firsts = np.flatnonzero(
        np.diff(first_offset, prepend=np.int32(NONE)) | np.diff(widths, prepend=np.int32(0))
    )
    stretches = np.diff(firsts, append=len(widths))
    first_offset, widths = first_offset[firsts], widths[firsts]
    used, sample, which = np.unique(pair_keys(first_offset, widths), return_index=True, return_inverse=True)
    copied, owner = spread(first_offset[sample], widths[sample])
    return np.repeat(first_rows(owner, len(used))[which], stretches), offsets[copied]


def _placed(links: _LinkRows, rows: _Rows, table: PatternTable) -> RunLinks:
    """The links whose runs are both among `rows`."""
    if not len(links.seated) or not len(rows.run):
        nothing = rows.run[:0]
        return RunLinks(nothing, nothing, nothing, nothing, links.seated[:0])
    run_keys = pair_keys(rows.day, rows.run)
    order = np.argsort(run_keys).astype(np.int32)
    ends = np.stack((links.from_key, links.to_key))
    first, second = found = order[np.minimum(np.searchsorted(run_keys[order], ends), len(order) - 1)]
    kept = (run_keys[found] == ends).all(axis=0)
    # A position on the way means nothing on a run to which live data has given other calls.
    rerouted = np.array([*(run.notes == NONE for run in table.live_runs), False])
    kept &= ~(rerouted[rows.live[first]] & (links.from_position != LAST_CALL))
    kept &= ~(rerouted[rows.live[second]] & (links.to_position > 0))
    last = np.diff(table.patterns.first_call)[rows.pattern[first]] - 1
    from_position = np.where(links.from_position == LAST_CALL, last, links.from_position)
    placed = RunLinks(first, second, from_position, links.to_position, links.seated)
    return RunLinks._make(column[kept] for column in placed)


def _in_time(links: RunLinks, rows: _Rows, table: PatternTable) -> RunLinks:
    """Without the links whose second run, by live data, leaves before the first arrives."""
    first, second = links.from_run, links.to_run
    arrival = rows.start[first] + table.offsets[rows.first_offset[first] + 2 * links.from_position]
    departure = rows.start[second] + table.offsets[rows.first_offset[second] + 2 * links.to_position + 1]
    return RunLinks._make(column[arrival <= departure] for column in links)
