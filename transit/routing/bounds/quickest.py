"""The quickest real journey from each stop to each cell, at whatever time of a schedule it sets off.

Unlike the relaxed problem's costs, these count the waits at changes, and rides as real runs make them. One
pass over the schedule's events, from the last to the first, finds the earliest arrival from each event. A row
of arrivals has a column for each cell, so the processor works on a whole row at a time.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import Bytes, Ints, Shorts
from transit.compiled.decorators import inline, kernel, subroutine
from transit.compiled.references import by_reference
from transit.graph.changes import Changes
from transit.graph.priced_changes import PricedChanges
from transit.graph.timeline import ALIGHT, BOARD, Timeline
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.relaxation import row_count
from transit.routing.bounds.weights import SECONDS

# An event holds all that the pass needs of the timeline, whose arrays it would otherwise read at random.
_EVENT = np.dtype([("run", np.int32), ("stop", np.int32), ("kinds", np.uint8)])
_LEAVES, _ENDS, _ALIGHTS = 1, 2, 4
_LEAVES_ON_INSTANT_HOP = 8  # It reaches its next call in the same second.
_NO_ARRIVAL = 0xFFFF
_KEPT = 4  # Each stop keeps so many next departures. A change that misses all is taken to catch the last.


class Quickest(NamedTuple):
    durations: Shorts  # A column for each cell. The rows are the relaxed problem's, with zeros for lanes.
    unit_bits: int  # They count in units of two to the power of this many seconds, rounded down.


class _Scan(NamedTuple):
    timeline: Timeline
    allowed: Bytes
    changes: PricedChanges
    cell_of: Ints  # by stop
    first_time: int
    unit_bits: int  # An arrival counts in such units from `first_time`.
    first_event: Ints  # by second
    events: NDArray[Any]
    row_of_run: Ints  # in `aboard`. Runs that are never under way together share one.
    aboard: Shorts  # The earliest arrivals for a rider on a run. The last row is for one who has alighted.
    departures: Ints  # _KEPT for each stop, in a ring
    soonest: Ints  # by stop: which of `departures` that is
    from_departure: Shorts  # by item of `departures`: the earliest arrivals by it or any later one
    boarded_at_once: Ints  # by stop: the last time at which a change that takes no time led to it
    durations: Shorts


def quickest_journeys(
    timeline: Timeline, allowed: Bytes, changes: Changes, cell_of: Ints, first_time: int, longest: int
) -> Quickest:
    """For riders who set off at `first_time` or later. A duration over `longest` may be cut down to it."""
    stops, cells = len(cell_of), int(cell_of.max()) + 1
    starts, ends = _spans_of_runs(timeline)
    span = int(ends.max(initial=first_time)) - first_time
    row_of_run = _shared_rows(starts, ends)
    scan = _Scan(
        timeline, allowed, PricedChanges.of(changes, SECONDS), cell_of, first_time,
        unit_bits=((span + longest) // _NO_ARRIVAL).bit_length(),
        first_event=np.zeros(span + 2, np.int32),
        events=np.empty(2 * calls_from(timeline, first_time), _EVENT),
        row_of_run=row_of_run,
        aboard=np.empty((row_of_run.max(initial=0) + 2, cells), np.uint16),
        departures=np.full(_KEPT * stops, NEVER, np.int32),
        soonest=np.arange(0, _KEPT * stops, _KEPT, dtype=np.int32),
        from_departure=np.full((_KEPT * stops, cells), _NO_ARRIVAL, np.uint16),
        boarded_at_once=np.full(stops, NEVER, np.int32),
        durations=np.zeros((row_count(timeline), cells), np.uint16),
    )  # fmt: skip
    scan.durations[: 2 * stops] = _NO_ARRIVAL
    _scan_events(scan)
    return Quickest(scan.durations, scan.unit_bits)


def calls_from(timeline: Timeline, time: int) -> int:
    """How many calls are made by the runs that end at `time` or later."""
    return int(np.diff(timeline.first_call)[timeline.run_lane[_spans_of_runs(timeline)[1] >= time]].sum())


def _spans_of_runs(timeline: Timeline) -> tuple[Ints, Ints]:
    first = timeline.first_offset
    last = first + 2 * np.diff(timeline.first_call)[timeline.run_lane] - 1
    return timeline.start + timeline.offsets[first], timeline.start + timeline.offsets[last]


def _shared_rows(starts: Ints, ends: Ints) -> Ints:
    """Runs take the rows in turn as they end, and there are as many as can end while one run is under way."""
    order = np.argsort(ends)
    in_order, rows = ends[order], np.empty(len(ends), np.int32)
    most = (in_order.searchsorted(in_order, "right") - in_order.searchsorted(starts[order])).max(initial=1)
    rows[order] = np.arange(len(ends)) % most
    return rows


@kernel
def _scan_events(whole: _Scan) -> None:
    scan = by_reference(whole)
    _sort_events(scan)
    for second in range(len(scan.first_event) - 2, -1, -1):
        _pass_second(scan, second)


@inline
def _sort_events(scan: _Scan) -> None:
    """A counting sort by time. Within one second, a run's later calls come first."""
    for run in range(len(scan.row_of_run)):
        _add_events(scan, run, False)
    for second in range(len(scan.first_event) - 1):
        scan.first_event[second + 1] += scan.first_event[second]
    for run in range(len(scan.row_of_run)):
        _add_events(scan, run, True)


@subroutine
def _add_events(scan: _Scan, run: int, are_counted: bool) -> None:
    timeline, lane = scan.timeline, scan.timeline.run_lane[run]
    first, last = timeline.first_call[lane], timeline.first_call[lane + 1] - 1
    for call in range(first, last + 1):
        arrival, departure = timeline.arrival(run, call - first), timeline.departure(run, call - first)
        on_arrival = _ENDS * (call == last) + _ALIGHTS * (scan.allowed[call] & ALIGHT != 0)
        # A first call counts even if nobody may board, since a rider may be aboard from the run before.
        leaves = call < last and (call == first or scan.allowed[call] & BOARD != 0)
        is_instant = leaves and timeline.arrival(run, call + 1 - first) == departure
        on_departure = _LEAVES_ON_INSTANT_HOP if is_instant else _LEAVES * leaves
        if arrival == departure:
            on_arrival, on_departure = on_arrival + on_departure, 0
        for time, kinds in ((arrival, on_arrival), (departure, on_departure)):
            if kinds and time >= scan.first_time:
                scan.first_event[time - scan.first_time] += -1 if are_counted else 1
                if are_counted:
                    event = scan.events[scan.first_event[time - scan.first_time]]
                    event.run, event.stop, event.kinds = run, timeline.stop[call], kinds


@inline
def _pass_second(scan: _Scan, second: int) -> None:
    """Take runs back past their calls: first those that leave, since a rider who arrives may catch them."""
    events, time = (
        scan.events[scan.first_event[second] : scan.first_event[second + 1]],
        scan.first_time + second,
    )
    for event in events:
        if event.kinds & _LEAVES:
            _leave(scan, scan.aboard[scan.row_of_run[event.run]], event.stop, time)
    # Hops and changes that take no time may follow each other in any order.
    again = len(events) > 0
    while again:
        again = False
        for event in events:
            aboard, stop = scan.aboard[scan.row_of_run[event.run]], event.stop
            if event.kinds & _LEAVES_ON_INSTANT_HOP and _leave(scan, aboard, stop, time):
                again |= scan.boarded_at_once[stop] == time
            if event.kinds & _ENDS:
                _end_run(scan, aboard, event.run, time)
            if event.kinds & _ALIGHTS:
                _alight(scan, aboard, stop, time)


@inline
def _leave(scan: _Scan, aboard: Shorts, stop: int, time: int) -> bool:
    """True if the run is better for some cell than all that leave the stop as late or later."""
    later = scan.from_departure[scan.soonest[stop]]
    if scan.departures[scan.soonest[stop]] != time:
        scan.soonest[stop] = _in_ring(scan.soonest[stop], -1)
        scan.departures[scan.soonest[stop]] = time
        _copy(later, scan.from_departure[scan.soonest[stop]])
    _note_durations(scan, len(scan.cell_of) + stop, aboard, time)
    return _lower(scan.from_departure[scan.soonest[stop]], aboard)


@inline
def _end_run(scan: _Scan, aboard: Shorts, run: int, time: int) -> None:
    """No run of a date's schedule goes on as one that has already left, so the pass has met that one."""
    timeline = scan.timeline
    _forget(aboard)
    for link in range(timeline.first_link[run], timeline.first_link[run + 1]):
        onward = timeline.link_run[link]
        stop = timeline.stop[timeline.first_call[timeline.run_lane[onward]]]
        _board(scan, aboard, stop, time, timeline.departure(onward, 0))


@inline
def _alight(scan: _Scan, aboard: Shorts, stop: int, time: int) -> None:
    alighted, priced = scan.aboard[len(scan.aboard) - 1], scan.changes
    _forget(alighted)
    for change in priced.at(stop):
        _board(scan, alighted, priced.changes.to_stop[change], time, time + priced.price[change])
    alighted[scan.cell_of[stop]] = (time - scan.first_time) >> scan.unit_bits
    _note_durations(scan, stop, alighted, time)
    _lower(aboard, alighted)


@inline
def _board(scan: _Scan, arrivals: Shorts, stop: int, time: int, ready: int) -> None:
    """Lower `arrivals` to those of a rider who is at `stop` from `ready` on."""
    if ready == time:
        scan.boarded_at_once[stop] = time
    caught = scan.soonest[stop] + 0
    for _ in range(_KEPT - 1):
        caught = _in_ring(caught, int(scan.departures[caught] < ready))
    _lower(arrivals, scan.from_departure[caught])


@inline
def _in_ring(departure: int, steps: int) -> int:
    return departure & -_KEPT | (departure + steps) & (_KEPT - 1)


@inline
def _forget(arrivals: Shorts) -> None:
    for cell in range(len(arrivals)):
        arrivals[cell] = _NO_ARRIVAL


@inline
def _copy(source: Shorts, target: Shorts) -> None:
    for cell in range(len(target)):
        target[cell] = source[cell]


@inline
def _lower(arrivals: Shorts, others: Shorts) -> bool:
    """True if any of `others` was earlier."""
    changed = np.uint16(0)
    for cell in range(len(arrivals)):
        least = min(arrivals[cell], others[cell])
        changed, arrivals[cell] = np.uint16(changed | (least ^ arrivals[cell])), least
    return bool(changed)


@inline
def _note_durations(scan: _Scan, row: int, arrivals: Shorts, time: int) -> None:
    least, since = scan.durations[row], np.uint16(((time - scan.first_time) >> scan.unit_bits) + 1)
    for cell in range(len(least)):
        least[cell] = min(least[cell], np.uint16(max(arrivals[cell], since) - since))
