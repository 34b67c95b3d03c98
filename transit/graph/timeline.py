"""The runs of some days, laid out for a search in one direction of time.

A *lane* holds runs of one pattern that never overtake each other, in order. Calls and runs are numbered
lane by lane. Going backward is the same layout read from the other end with times negated, so one search
serves both directions.
"""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Bytes, Ints, first_rows, pair_keys
from transit.compiled.decorators import allocating_kernel, compiled_methods, kernel
from transit.compiled.instructions import prefetch
from transit.graph.departure_slots import DepartureSlots, EarlierSlots, departure_slots, wait_between
from transit.graph.transfer_rules import NEVER

BOARD, ALIGHT, RIDE = 1, 2, 4  # what a rider may do at a call


@compiled_methods
class Timeline(NamedTuple):
    first_call: Ints  # by lane
    first_run: Ints
    route: Ints
    first_feeder: Ints
    feeder_lane: Ints  # a lane with a link into this one
    feeder_seated: Bools
    stop: Ints  # by call
    lane: Ints
    usual_offset: Ints  # when the lane's middle run leaves, after its start
    first_visit: Ints  # by stop
    visit: Ints  # the calls at each stop
    start: Ints  # by run
    first_offset: Ints
    run_lane: Ints
    trip: Ints
    next_named: Ints  # this or the next run that transfers.txt names as the one left
    first_link: Ints
    link_run: Ints  # the run that the vehicle goes on as
    link_seated: Bools
    offsets: Ints
    slots: DepartureSlots

    def arrival(self, run: int, position: int) -> int:
        time: int = self.start[run] + self.offsets[self.first_offset[run] + 2 * position]
        return time

    def departure(self, run: int, position: int) -> int:
        time: int = self.start[run] + self.offsets[self.first_offset[run] + 2 * position + 1]
        return time

    def prefetch_departures(self, stop: int, time: int) -> None:
        visit = self.first_visit[stop]
        prefetch(self.slots.words, wait_between(self.slots, time, time).first_row + visit)
        prefetch(self.visit, visit)

    def first_leaving(self, call: int, time: int, low: int, high: int) -> int:
        """The first of a lane's runs from `low` up to `high` that leaves `call` at `time` or later."""
        # The runs' starts lie side by side and their offsets do not, so guess by the starts, then correct.
        run, count, start = low + 0, high - low, time - self.usual_offset[call]
        while count > 1:
            half = count >> 1
            run += half * (self.start[run + half] < start)
            count -= half
        position = call - self.first_call[self.lane[call]]
        if run < high and self.departure(run, position) < time:
            run += 1
            while run < high and self.departure(run, position) < time:
                run += 1
        else:
            while run > low and self.departure(run - 1, position) >= time:
                run -= 1
        return run


class LaidRuns(NamedTuple):
    """What a timeline is made from: lanes, their calls and runs, and links between runs."""

    first_call: Ints
    first_run: Ints
    route: Ints
    stop: Ints
    start: Ints
    first_offset: Ints
    trip: Ints
    offsets: Ints
    link_from: Ints
    link_to: Ints
    link_seated: Bools

    def mirrored(self) -> "LaidRuns":
        last_run = len(self.start) - 1
        widths = 2 * np.repeat(np.diff(self.first_call), np.diff(self.first_run))
        return LaidRuns(
            first_call=self.first_call[-1] - self.first_call[::-1],
            first_run=self.first_run[-1] - self.first_run[::-1],
            route=self.route[::-1].copy(),
            stop=self.stop[::-1].copy(),
            start=-self.start[::-1],
            first_offset=len(self.offsets) - (self.first_offset + widths)[::-1],
            trip=self.trip[::-1].copy(),
            offsets=-self.offsets[::-1],
            link_from=last_run - self.link_to,
            link_to=last_run - self.link_from,
            link_seated=self.link_seated,
        )


def mirrored_allowed(allowed: Bytes) -> Bytes:
    swapped = (allowed & RIDE) | ((allowed & BOARD) << 1) | ((allowed & ALIGHT) >> 1)
    return swapped[::-1].astype(np.uint8)


class Earlier(NamedTuple):
    """The timeline that a new one amends."""

    timeline: Timeline
    lane: Ints  # By lane of the new one, the lane that it was, or NONE.
    is_new: Bools  # by run of the new one

    def mirrored(self, backward: Timeline) -> "Earlier":
        lane = np.where(self.lane == NONE, NONE, len(backward.route) - 1 - self.lane)
        return Earlier(backward, lane[::-1], self.is_new[::-1].copy())

    def slots(self, lane: Ints, position: Ints) -> EarlierSlots:
        """For the new one's visits, which are at these positions of these lanes."""
        timeline, was = self.timeline, self.lane[lane]
        visit_of = np.full(len(timeline.visit) + 1, NONE, np.int32)
        visit_of[timeline.visit] = np.arange(len(timeline.visit))
        call = np.where(was == NONE, NONE, timeline.first_call[was] + position)
        return EarlierSlots(timeline.slots, visit_of[call], self.is_new)


def timeline_of(
    laid: LaidRuns, named_trips: Bools, stop_count: int, earlier: Earlier | None = None
) -> Timeline:
    lanes, run_count = np.arange(len(laid.route), dtype=np.int32), len(laid.start)
    run_lane = np.repeat(lanes, np.diff(laid.first_run))
    lane = np.repeat(lanes, np.diff(laid.first_call))
    position = np.arange(len(lane), dtype=np.int32) - laid.first_call[lane]
    middle_run = (laid.first_run[:-1] + laid.first_run[1:]) // 2
    named = np.append(np.flatnonzero(named_trips.take(laid.trip)), run_count).astype(np.int32)
    first_link, links = _grouped(laid.link_from, run_count)
    feeders = pair_keys(run_lane.take(laid.link_to), 2 * run_lane.take(laid.link_from) + laid.link_seated)
    feeders = np.unique(feeders[np.diff(feeders, prepend=NONE) != 0])  # Neighbours are mostly alike.
    first_visit, visit = _grouped(laid.stop, stop_count)
    return Timeline(
        first_call=laid.first_call,
        first_run=laid.first_run,
        route=laid.route,
        first_feeder=first_rows(feeders >> 32, len(lanes)),
        feeder_lane=feeders.astype(np.int32) >> 1,
        feeder_seated=(feeders & 1) > 0,
        stop=laid.stop,
        lane=lane,
        usual_offset=laid.offsets[laid.first_offset[middle_run][lane] + 2 * position + 1],
        first_visit=first_visit,
        visit=visit,
        start=laid.start,
        first_offset=laid.first_offset,
        run_lane=run_lane,
        trip=laid.trip,
        next_named=named.repeat(np.diff(named, prepend=NONE)),
        first_link=first_link,
        link_run=laid.link_to.take(links),
        link_seated=laid.link_seated.take(links),
        offsets=laid.offsets,
        slots=departure_slots(
            laid.first_call,
            laid.first_run,
            laid.start,
            laid.first_offset,
            laid.offsets,
            visit,
            earlier.slots(lane[visit], position[visit]) if earlier else None,
        ),
    )


def _grouped(owners: Ints, owner_count: int) -> tuple[Ints, Ints]:
    """Where each owner's rows start, and the rows in the order of their owners."""
    first, rows = np.zeros(owner_count + 1, np.int32), np.empty_like(owners)
    if len(owners):  # Zeros that are never written take no memory.
        _sort_by_counting(owners, first, rows)
    return first, rows


@kernel
def _sort_by_counting(owners: Ints, first: Ints, rows: Ints) -> None:
    for row in range(len(owners)):
        first[owners[row]] += 1
    end = 0
    for owner in range(len(first)):
        first[owner] = end = end + first[owner]
    for row in range(len(owners) - 1, -1, -1):
        first[owners[row]] -= 1
        rows[first[owners[row]]] = row


def least_hops(timeline: Timeline) -> Ints:
    """For each call, the least seconds to the next on any run, or NEVER at a lane's last."""
    return _least_hops(timeline.first_call, timeline.first_run, timeline.first_offset, timeline.offsets)


@allocating_kernel
def _least_hops(first_call: Ints, first_run: Ints, first_offset: Ints, offsets: Ints) -> Ints:
    least = np.full(first_call[-1], NEVER, np.int32)
    for lane in range(len(first_call) - 1):
        hops = least[first_call[lane] : first_call[lane + 1] - 1]
        for run in range(first_run[lane], first_run[lane + 1]):
            if run == first_run[lane] or first_offset[run] != first_offset[run - 1]:
                own = offsets[first_offset[run] + 1 :]
                for hop in range(len(hops)):
                    hops[hop] = min(hops[hop], own[2 * hop + 1] - own[2 * hop])
    return least
