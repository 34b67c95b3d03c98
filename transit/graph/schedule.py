"""The event graph for a span of days: the timetable's runs on those days, with live data over them."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Bytes, Ints, first_rows, pair_keys, spread
from transit.graph.lanes import NO_LANES, KeptLanes, lay_in_lanes
from transit.graph.live_patterns import PatternTable
from transit.graph.portions import cut_portions
from transit.graph.run_rows import RunLinks, RunRows
from transit.graph.timeline import (
    ALIGHT,
    BOARD,
    RIDE,
    Earlier,
    LaidRuns,
    Timeline,
    mirrored_allowed,
    timeline_of,
)
from transit.graph.transfer_rules import TransferRules
from transit.network.runs import DatedRun, LiveRuns, PlannedRun, planned_run
from transit.network.tables import NOT_SERVED, Network


class Unlaid(NamedTuple):
    """What a schedule is made from. The schedule takes over the arrays of `rows`."""

    table: PatternTable
    rows: RunRows
    links: RunLinks
    booked_runs: Ints  # the timetable's runs that have a booking rule
    kept: KeptLanes = NO_LANES
    kept_from: tuple[Timeline, Timeline] | None = None  # the timelines that have those lanes


class Schedule:
    """Times in it count from the moment `epoch`."""

    def __init__(
        self, network: Network, rules: TransferRules, epoch: int, unlaid: Unlaid, live: LiveRuns | None = None
    ) -> None:
        table, rows, links, booked_runs, kept, kept_from = unlaid
        self.epoch = epoch
        self.key: Hashable = None
        """Its name in the disk cache, or None if it is not kept there."""
        self.date = range(0)
        """If it is the usual schedule of a date, the seconds of that date."""
        self.spans_weeks = False
        """Whether it is over a week longer than the usual one, which few queries need."""
        self._live_runs, self._closures = table.live.runs, live.closures if live else None
        whole_runs, portions = len(rows.run), cut_portions(table, rows, links)
        if len(portions.run):
            table, cut = portions.table, rows.rows(portions.run)
            cut = cut._replace(
                pattern=portions.pattern, first_offset=cut.first_offset + 2 * portions.first_position
            )
            rows = RunRows.joined(rows, cut)
        call_counts, is_booked = (
            np.diff(table.patterns.first_call),
            np.isin(rows.run[kept.first_new :], booked_runs),
        )
        order, first_run, kept_lane = lay_in_lanes(rows, 2 * call_counts, table.offsets, kept, is_booked)
        number = np.empty(len(rows.run), np.int32)
        number[order] = np.arange(len(order), dtype=np.int32)
        for column in rows:  # in place, since a second copy may take hundreds of megabytes
            column[: len(order)] = column.take(order)
        rows = rows.rows(slice(len(order)))
        self.booked_runs: Ints = number[kept.first_new :][is_booked]
        """The runs that have a booking rule, by their numbers in the forward timeline."""
        self._first_position: dict[int, int] = dict(
            zip(number[whole_runs:].tolist(), portions.first_position.tolist(), strict=True)
        )
        links_from, links_to = number.take(portions.from_run), number.take(portions.to_run)
        pattern = self._pattern = rows.pattern[first_run[:-1]]
        first_unshared = min([len(order), *self.booked_runs.tolist(), *self._first_position])
        self.shared_lane_patterns: Ints = pattern[: first_run.searchsorted(first_unshared)]
        """The patterns of the lanes before those of portions and booked runs, which come last."""
        self.links = links.rows(slice(0))
        """The links between whole runs, kept only in a schedule that live data may be laid over."""
        first_offset, offsets = rows.first_offset, table.offsets
        if not live:
            self.links = links.renumbered(number).rows(np.argsort(number[links.from_run], kind="stable"))
            first_offset, offsets = _used_offsets(first_offset, 2 * call_counts[rows.pattern], offsets)
        earlier = mirrored = None
        if kept_from:
            earlier = Earlier(kept_from[0], kept_lane, order >= kept.first_new)
            mirrored = earlier.mirrored(kept_from[1])
        del order, number
        calls, call_lane = spread(table.patterns.first_call[pattern], call_counts[pattern])
        first_call = first_rows(call_lane, len(pattern))
        self._day, self._run, self._live = rows.day, rows.run, rows.live
        self.wheelchair: Bytes = table.patterns.wheelchair[pattern]
        self.bikes: Bytes = table.patterns.bikes[pattern]

        laid = LaidRuns(
            first_call,
            first_run,
            table.patterns.route[pattern],
            table.calls.stop[calls],
            rows.start,
            first_offset,
            np.where(rows.run == NONE, NONE, network.runs.trip.take(rows.run)),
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
            timeline_of(laid, rules.named_from, stop_count, earlier),
            timeline_of(laid.mirrored(), rules.named_to, stop_count, mirrored),
        )

    def rows(self) -> RunRows:
        """The runs of the forward timeline. Only `pattern` is a copy."""
        timeline = self.timelines[0]
        pattern = self._pattern.repeat(np.diff(timeline.first_run))
        return RunRows(self._day, self._run, self._live, pattern, timeline.start, timeline.first_offset)

    def is_whole_run(self) -> Bools:
        """By run of the forward timeline, whether it is not a portion."""
        is_whole = np.ones(len(self._run), np.bool_)
        is_whole[list(self._first_position)] = False
        return is_whole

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
