"""Time-dependent A*: the earliest arrival for each number of transfers.

State
    A label is a rider at some time, after some transfers (its *layer*). The rider is READY to board at a
    stop, is WAITING there for a lane, is BOARDING a run at a call, or has just ALIGHTED at a stop. READY
    leads to each lane that leaves in time, WAITING to its first run, BOARDING to the run's later stops, and
    ALIGHTED to the stop's changes.
g
    The label's time and transfers.
h
    Lower bounds on the seconds and on the transfers that are still to come (see `transit.routing.bounds`).
Order
    By f = g + h: first the fewest transfers that a label can end with, then the earliest that it can end.
    Times are ordered only as finely as the bounds are rounded. A label that is improved is expanded again.
Dominance
    A label is dropped if its stop was reached as early with no more transfers. A boarding is dropped if the
    same or an earlier run of its lane was ridden past that call with no more transfers, which is the
    elimination of equivalent transfers. A rider who reaches a stop sooner than another waits only for the
    runs that the other has missed.
Stopping
    Each arrival at the destination lowers `latest` for its number of transfers and all greater ones. A label
    whose f is after `latest` is dropped, and the search ends when no label is left. The arrivals that stand
    are then the Pareto set. `perimeter.py` finds the labels that are late by waits which h cannot see.

The search keeps no paths. `cheapest.py` finds the legs afterwards, from the times that this one has recorded.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import NONE, Ints
from transit.compiled.decorators import compiled_methods, inline, subroutine
from transit.compiled.frontiers import NO_LABEL, Buckets, must_give_up, new_label
from transit.compiled.instructions import prefetch
from transit.graph.changes import (
    changes_from,
    plain_seconds,
    prefetch_changes,
)
from transit.graph.departure_slots import wait_between
from transit.graph.timeline import ALIGHT, BOARD, RIDE
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.spreading import (
    Bound,
    Bounds,
    LayerBounds,
    aboard_bound,
    alighted_bound,
    clockless_seconds,
    leaving_bound,
    ready_bound,
)
from transit.routing.kernels.best_by_transfers import BestByTransfers, Corridor
from transit.routing.kernels.search_input import SearchInput
from transit.routing.kernels.trip_transfers import take_trip_transfers
from transit.search.loop import best_first

LABEL = np.dtype(
    [
        ("kind", np.int16),
        ("layer", np.int8),
        ("total", np.int8),  # the fewest transfers that it can end with
        ("estimate", np.int32),  # the earliest that it can end
        ("at", np.int32),  # a stop or a call
        ("time", np.int32),  # at a stop
        ("until", np.int32),  # WAITING, the last departure that the rider would take
        ("run", np.int32),
        ("end_run", np.int32),
        ("behind", np.int32),  # the next label in its bucket of the frontier
        ("sibling", np.int32),  # the label that boarded the same run alone before
    ]
)
LIMITS = np.dtype(
    [
        ("first_estimate", np.int64),  # at which the frontier's first bucket starts
        ("last_time", np.int64),  # No label is later.
        # No journey is in time with fewer, so a label whose bound is lower is ordered as if it had this many.
        ("fewest_transfers", np.int64),
        ("any_will_do", np.int64),  # whether the first arrival ends the search
    ]
)
READY, ALIGHTED, WAITING = 0, 1, 2
BOARDING = 3  # a run, which stands for the later ones of its lane too
BOARDING_ALONE = 4  # a run that stands for no other, since only it was open to the rider
BOARDING_NAMED = 5  # a later run that transfers.txt names, and that may thus have changes of its own
AT_END = 6  # at the last call of any of a range of runs, which may go on as other runs
BUCKETS_PER_TRANSFER = 512
_FINE_BUCKETS = 192  # The first buckets are one unit of the bounds wide.
_WIDER_BITS = 4  # The others are two to the power of this many units wide.
_CHANGES_AT_ONCE = 2  # So few changes are quicker to make at once than to queue.
# A last ride that ends within so many seconds of a bound cannot tighten it enough to repay looking further.
_NEAR_ENOUGH, _SECONDS_PER_VISIT = 30, 3
_LINKS_AT_ONCE = 1800  # One label follows the links of the runs that arrive within so many seconds.


@compiled_methods
class EarliestSearch(NamedTuple):
    inputs: SearchInput
    bounds: LayerBounds
    eliminating: bool  # whether equivalent transfers are eliminated
    uses_last_ride: bool  # whether `latest` is lowered to a time at which some run really arrives
    per_transfer: int  # what a transfer adds to a layer: 1, or 0 if they are not counted
    end_walk: Ints  # by stop: the seconds on foot to the end of the journey, or NEVER
    covered: BestByTransfers  # by call: this run of the lane and all later ones have been ridden to here
    alighted: BestByTransfers  # by stop: the earliest time
    ready: BestByTransfers
    boarded: BestByTransfers  # by stop: every run that leaves from this time on has been offered
    boarded_alone: Ints  # by run: its newest BOARDING_ALONE label
    latest: Ints  # by transfers: the latest arrival still worth finding
    earliest: Ints  # by transfers: the earliest arrival found
    met: Corridor  # by stop: the latest time, negated, from which the perimeter has found a way to the end
    latest_unmet: Ints  # by transfers: the latest estimate worth following for a rider who is later than that
    frontier: Buckets
    limits: NDArray[Any]  # one LIMITS

    def bounds_in(self, layer: int) -> Bounds:
        return self.bounds.in_layer(self.inputs, layer + 0)

    def is_obsolete(self, node: int) -> bool:
        label = self.frontier.labels[node]
        obsolete: bool = label.estimate > self.latest[label.total]
        if obsolete:
            return True
        if label.kind == READY:
            obsolete = self.ready.least(label.at, label.layer) < label.time
        elif label.kind == ALIGHTED:
            obsolete = self.alighted.least(label.at, label.layer) < label.time or _must_be_late(
                self, ALIGHTED, label.at, label.time, label.estimate, label.total
            )
        elif label.kind == BOARDING or label.kind == BOARDING_ALONE:
            obsolete = self.covered.least(label.at + 1, label.layer) <= label.run
        return obsolete

    def ends_at(self, node: int) -> bool:
        tally = self.frontier.tallies[0]
        if must_give_up(tally):
            self.frontier.push(node, tally.lowest)  # so that the search can go on later
            return True
        return False

    def expand(self, node: int) -> None:
        label = self.frontier.labels[node]
        self.frontier.tallies[0].expanded += 1
        if label.kind == READY:
            _wait_for_lanes(self, label)
        elif label.kind == WAITING:
            _board(self, label)
        elif label.kind == ALIGHTED:
            _change(self, label.at, label.time, label.layer)
        elif label.kind == AT_END:
            _follow_links(self, label.at, label.run, label.end_run, label.layer)
        else:
            _ride(self, label)

    def take_plain_change(self, left: int, change: int, seconds: int) -> None:
        label = self.frontier.labels[left]
        offer_ready(
            self, self.inputs.changes.to_stop[change], label.time + seconds, label.layer + self.per_transfer
        )

    def take_trip_transfer(
        self, left: int, change: int, seconds: int, call: int, run: int, or_later: bool
    ) -> bool:
        layer = self.frontier.labels[left].layer + self.per_transfer
        layer = self.inputs.passing(self.inputs.timeline.stop[call], layer)
        if self.covered.least(call + 1, layer) <= run:
            return False
        if or_later:
            _offer_run(self, BOARDING, call, run, NONE, layer)
            return False
        return _offer_alone(self, call, run, layer)


@subroutine
def advance(search: EarliestSearch, labels: int) -> bool:
    """Search on until about so many more labels have been generated. False if it has come to its end."""
    tally = search.frontier.tallies[0]
    allowance = tally.allowance
    tally.allowance = min(allowance, tally.generated + labels)
    goes_on = best_first(search, search.frontier)
    tally.allowance = allowance
    return goes_on


@inline
def offer_ready(search: EarliestSearch, stop: int, time: int, layer: int) -> None:
    """Queue a rider who is free to board at `stop`, unless that is dominated or hopeless."""
    layer = search.inputs.passing(stop, layer)
    bound = ready_bound(search.bounds_in(layer), stop + 0)
    # Both tests are always made, since two branches that are hard to foresee would cost more.
    if (time < search.ready.least(stop, layer)) & _is_promising(search, bound, time, layer):
        total = search.inputs.transfers_in(layer) + bound.transfers
        if not _must_be_late(search, READY, stop, time, time + bound.cost, total):
            _lower(search, search.ready, stop, layer, time)
            _push(search, READY, stop, layer, bound, time).time = time
            search.inputs.timeline.prefetch_departures(stop, time)


@inline
def _lower(search: EarliestSearch, table: BestByTransfers, row: int, layer: int, value: int) -> None:
    """Record `value` for this number of transfers and for every greater one."""
    table.lower(row, layer, layer - search.inputs.transfers_in(layer) + search.inputs.width, value)


@inline
def _is_promising(search: EarliestSearch, bound: Bound, time: int, layer: int) -> bool:
    """Whether f is within the latest arrival that is still worth finding."""
    latest: int = search.latest[search.inputs.transfers_in(layer) + bound.transfers]
    last_time: int = search.limits[0].last_time
    return (time + bound.cost <= latest) & (time <= last_time)


@inline
def _must_be_late(search: EarliestSearch, kind: int, stop: int, time: int, estimate: int, total: int) -> bool:
    """Whether the perimeter shows that a READY or ALIGHTED rider cannot arrive in time."""
    late: bool = estimate > search.latest_unmet[total] and time > _latest_by_perimeter(
        search, kind, stop, total
    )
    return late


@inline
def _latest_by_perimeter(search: EarliestSearch, kind: int, stop: int, total: int) -> int:
    bounds = search.bounds.to_end
    met = search.met.alighted.least(stop, 0) if kind == READY else search.met.ready.least(stop, 0)
    to_come = clockless_seconds(
        bounds, (bounds.first_ready if kind == READY else bounds.first_alighted) + stop
    )
    latest: int = max(search.latest_unmet[total] - to_come, -met)
    return latest


@inline
def _push(search: EarliestSearch, kind: int, at: int, layer: int, bound: Bound, time: int) -> Any:
    frontier, bits = search.frontier, search.bounds.to_end.unit_bits
    node = new_label(frontier.labels, frontier.tallies[0])
    label = frontier.labels[node]
    label.kind, label.at, label.layer = kind, at, layer
    label.total = max(search.inputs.transfers_in(layer) + bound.transfers, search.limits[0].fewest_transfers)
    label.estimate = time + bound.cost
    units = max(time + bound.cost - search.limits[0].first_estimate, 0) >> bits
    bucket = min(units, _FINE_BUCKETS + (units >> _WIDER_BITS), BUCKETS_PER_TRANSFER - 1)
    frontier.push(node, label.total * BUCKETS_PER_TRANSFER + bucket)
    return label


@inline
def least_estimate(search: EarliestSearch) -> int:
    """No queued label of a search that counts no transfers has a lower one, once `advance` has paused."""
    bucket = search.frontier.tallies[0].lowest % BUCKETS_PER_TRANSFER
    units = max(bucket, (bucket - _FINE_BUCKETS) << _WIDER_BITS)
    estimate: int = search.limits[0].first_estimate + (units << search.bounds.to_end.unit_bits)
    return estimate


@inline
def _wait_for_lanes(search: EarliestSearch, label: Any) -> None:
    """Expand READY: wait for each lane that may leave the stop in time."""
    timeline, stop, time, layer = search.inputs.timeline, label.at + 0, label.time + 0, label.layer + 0
    until = _last_useful_departure(search, label)
    if until < time:
        return
    _lower(search, search.boarded, stop, layer, time)
    wait = wait_between(timeline.slots, time, until)
    for visit in range(timeline.first_visit[stop], timeline.first_visit[stop + 1]):
        departure = wait.soonest(timeline.slots, visit)
        if departure == NEVER:
            continue
        call = timeline.visit[visit] + 0
        if search.inputs.allowed[call] & BOARD and not _could_be_ahead(search, call, departure, layer):
            bound = leaving_bound(search.bounds_in(layer), call)
            if _is_promising(search, bound, departure, layer):
                waiting = _push(search, WAITING, call, layer, bound, departure)
                waiting.time, waiting.until = time, until


@inline
def _last_useful_departure(search: EarliestSearch, label: Any) -> int:
    """For a READY label. Any later run is hopeless, or was offered to a rider with no more transfers."""
    to_come = label.estimate - label.time
    until: int = min(
        search.latest[label.total] - to_come,
        search.limits[0].last_time,
        search.boarded.least(label.at, label.layer) - 1,
    )
    if until > search.latest_unmet[label.total] - to_come:
        until = min(until, _latest_by_perimeter(search, READY, label.at, label.total))
    return until


@inline
def _could_be_ahead(search: EarliestSearch, call: int, time: int, layer: int) -> bool:
    """Whether the rider could be at the next stop by `time`, free to go on from it or to board this lane."""
    inputs, ahead = search.inputs, search.inputs.timeline.stop[call + 1]
    return (
        search.eliminating
        and search.alighted.least(ahead, layer) <= time
        and search.ready.least(ahead, layer) <= time
        and inputs.allowed[call + 1] & BOARD != 0
        and not inputs.changes.has_rules[ahead]
    )


@inline
def _board(search: EarliestSearch, label: Any) -> None:
    """Expand WAITING: queue the lane's first run that leaves the call at the label's time or later."""
    timeline, call, time, layer = search.inputs.timeline, label.at + 0, label.time + 0, label.layer + 0
    lane = timeline.lane[call]
    first, end, position = (
        timeline.first_run[lane],
        timeline.first_run[lane + 1],
        call - timeline.first_call[lane],
    )
    # Equivalent-transfer elimination: only a run earlier than those ridden here can arrive sooner.
    if search.covered.least(call + 1, layer) < end:
        end = search.covered.least(call + 1, layer)
        if end == first or timeline.departure(end - 1, position) < time:
            return
    run = timeline.first_leaving(call, time, first, end)
    if run == end or timeline.departure(run, position) > label.until:
        return
    if not _could_be_ahead(search, call, timeline.arrival(run, position + 1), layer):
        _offer_run(search, BOARDING, call, run, NONE, layer)


@inline
def _offer_run(search: EarliestSearch, kind: int, call: int, run: int, end_run: int, layer: int) -> bool:
    timeline, bound = search.inputs.timeline, aboard_bound(search.bounds_in(layer), call + 1)
    arrival = timeline.arrival(run, call + 1 - timeline.first_call[timeline.lane[call]])
    if not _is_promising(search, bound, arrival, layer):
        return False
    label = _push(search, kind, call, layer, bound, arrival)
    label.run, label.end_run = run, end_run
    prefetch(timeline.next_named, run)
    return True


@inline
def _offer_alone(search: EarliestSearch, call: int, run: int, layer: int) -> bool:
    labels = search.frontier.labels
    other = search.boarded_alone[run]
    while other != NO_LABEL:
        spare = layer - labels[other].layer
        if labels[other].at <= call and 0 <= spare <= search.inputs.transfers_in(layer):
            return True
        other = labels[other].sibling
    if not _offer_run(search, BOARDING_ALONE, call, run, NONE, layer):
        return False
    tally = search.frontier.tallies[0]
    if tally.full == 0:
        labels[tally.used].sibling, search.boarded_alone[run] = search.boarded_alone[run], tally.used
    return True


@inline
def _ride(search: EarliestSearch, label: Any) -> None:
    """Expand BOARDING: alight at each later call, until the rest of the run is dominated or hopeless."""
    inputs, kind, run, layer = search.inputs, label.kind, label.run, label.layer + 0
    timeline = inputs.timeline
    lane = timeline.lane[label.at]
    first_call, end_call = timeline.first_call[lane], timeline.first_call[lane + 1]
    end_run = run + 1
    if kind != BOARDING_ALONE and len(inputs.changes.rules) > 0:
        _wait_for_named(search, label, lane)
    for call in range(label.at + 1, end_call):
        arrival = timeline.arrival(run, call - first_call)
        if kind != BOARDING_NAMED and search.covered.least(call, layer) <= run:
            return
        if not _is_promising(search, aboard_bound(search.bounds_in(layer), call + 0), arrival, layer):
            return
        if kind == BOARDING:
            end_run = search.covered.least(call, layer)
            if search.eliminating:
                _lower(search, search.covered, call, layer, run)
        layer = search.inputs.passing(timeline.stop[call], layer)
        if inputs.allowed[call] & ALIGHT:
            _alight(search, run, timeline.stop[call], arrival, layer)
    end_run = min(end_run, timeline.first_run[lane + 1])
    if len(timeline.link_run) > 0 and timeline.first_link[run] < timeline.first_link[end_run]:
        _offer_end(search, end_call - 1, run, end_run, layer)


@inline
def _wait_for_named(search: EarliestSearch, label: Any, lane: int) -> None:
    """A named run may make changes that an earlier one cannot, or be barred from those of a later one."""
    timeline, run = search.inputs.timeline, label.run
    later = run + 1 if timeline.next_named[run] == run else timeline.next_named[run]
    end_run = label.end_run
    if label.kind == BOARDING:
        end_run = min(search.covered.least(label.at + 1, label.layer), timeline.first_run[lane + 1])
    if later < end_run:
        _offer_run(search, BOARDING_NAMED, label.at, later, end_run, label.layer)


@inline
def _alight(search: EarliestSearch, run: int, stop: int, time: int, layer: int) -> None:
    """Record an arrival at a stop. It may end the journey, or lead to changes."""
    inputs, bound = search.inputs, alighted_bound(search.bounds_in(layer), stop + 0)
    sooner = time < search.alighted.least(stop, layer)
    if not (sooner or inputs.changes.has_rules[stop]) or not _is_promising(search, bound, time, layer):
        return
    transfers = search.inputs.transfers_in(layer)
    # The perimeter follows a change that is governed from run to run, and so does not meet its stop.
    if not inputs.changes.has_rules[stop] and _must_be_late(
        search, ALIGHTED, stop + 0, time, time + bound.cost, transfers + bound.transfers
    ):
        return
    may_change = transfers + search.per_transfer < inputs.width
    if sooner:
        _lower(search, search.alighted, stop, layer, time)
        if search.end_walk[stop] < NEVER and layer < inputs.width:
            _finish(search, time + search.end_walk[stop], layer)
        if may_change and inputs.changes.first[stop + 1] - inputs.changes.first[stop] <= _CHANGES_AT_ONCE:
            _change(search, stop, time, layer)
        elif may_change:
            _push(search, ALIGHTED, stop, layer, bound, time).time = time
            prefetch_changes(inputs.changes, stop)
    if inputs.changes.has_rules[stop] and may_change:
        left = new_label(search.frontier.labels, search.frontier.tallies[0])
        label = search.frontier.labels[left]
        label.kind, label.time, label.layer = ALIGHTED, time, layer
        take_trip_transfers(search, left, run, stop, time)


@inline
def _finish(search: EarliestSearch, arrival: int, transfers: int) -> None:
    if arrival <= search.latest[transfers]:
        # Ties are still searched for, since tracing chooses among all journeys that are equally good.
        search.earliest[transfers] = search.latest[transfers] = arrival
        for fewer in range(transfers if transfers == search.limits[0].fewest_transfers else 0):
            search.latest[fewer] = arrival
        if search.limits[0].any_will_do:
            search.latest[: search.inputs.width] = -NEVER
        else:
            demand_sooner(search, arrival, transfers + 1)


@subroutine
def demand_sooner(search: EarliestSearch, arrival: int, transfers: int) -> None:
    """With this many transfers or more, only what ends before `arrival` is worth finding."""
    latest = _last_ending(search.inputs, arrival - 1) if search.uses_last_ride else arrival - 1
    for more in range(transfers, search.inputs.width):
        search.latest[more] = min(search.latest[more], latest)


@inline
def _last_ending(inputs: SearchInput, time: int) -> int:
    """An upper bound on the latest arrival by `time` that any run gives at the end of the journey."""
    timeline, last, visits = inputs.timeline, -NEVER, 0
    for end_stop in range(len(inputs.end_stop)):
        stop, walk = inputs.end_stop[end_stop], inputs.end_walk[end_stop]
        by = time - walk
        for visit in range(timeline.first_visit[stop], timeline.first_visit[stop + 1]):
            call = timeline.visit[visit]
            lane = timeline.lane[call]
            first, end, position = (
                timeline.first_run[lane],
                timeline.first_run[lane + 1],
                call - timeline.first_call[lane],
            )
            run = timeline.first_leaving(call, by + 1, first, end)
            while run < end and timeline.arrival(run, position) <= by:
                run += 1
            if run > first and inputs.allowed[call] & ALIGHT:
                last = max(last, timeline.arrival(run - 1, position) + walk)
            visits += 1
            if time - last < max(_NEAR_ENOUGH, visits * _SECONDS_PER_VISIT):
                return time
    return last


@inline
def _change(search: EarliestSearch, stop: int, time: int, layer: int) -> None:
    """Expand ALIGHTED: make each change that is open to any run."""
    changes = search.inputs.changes
    for change in changes_from(changes, stop + 0):
        offer_ready(
            search,
            changes.to_stop[change],
            time + plain_seconds(changes, change),
            layer + search.per_transfer,
        )


@inline
def _offer_end(search: EarliestSearch, call: int, run: int, end_run: int, layer: int) -> None:
    timeline, bound = search.inputs.timeline, aboard_bound(search.bounds_in(layer), call + 0)
    arrival = timeline.arrival(run, call - timeline.first_call[timeline.lane[call]])
    if _is_promising(search, bound, arrival, layer):
        label = _push(search, AT_END, call, layer, bound, arrival)
        label.run, label.end_run = run, end_run


@inline
def _follow_links(search: EarliestSearch, call: int, first_run: int, end_run: int, layer: int) -> None:
    """Expand AT_END: stay aboard the vehicles that go on as other runs."""
    timeline = search.inputs.timeline
    position = call - timeline.first_call[timeline.lane[call]]
    for run in range(first_run, end_run):
        if timeline.arrival(run, position) > timeline.arrival(first_run, position) + _LINKS_AT_ONCE:
            _offer_end(search, call, run, end_run, layer)
            return
        for link in range(timeline.first_link[run], timeline.first_link[run + 1]):
            if timeline.link_seated[link]:
                _stay_aboard(search, timeline.link_run[link], layer)
            elif search.inputs.transfers_in(layer) + search.per_transfer < search.inputs.width:
                _stay_aboard(search, timeline.link_run[link], layer + search.per_transfer)


@inline
def _stay_aboard(search: EarliestSearch, run: int, layer: int) -> None:
    timeline = search.inputs.timeline
    call = timeline.first_call[timeline.run_lane[run]]
    allowed, stop = search.inputs.allowed[call], timeline.stop[call]
    layer = search.inputs.passing(stop, layer)
    boarded_anyway = allowed & BOARD and search.ready.least(stop, layer) <= timeline.departure(run, 0)
    if allowed & RIDE and not boarded_anyway and search.covered.least(call + 1, layer) > run:
        _offer_alone(search, call, run, layer)


@inline
def free_labels(search: EarliestSearch) -> None:
    """Make the arena ready for the next departure. What the tables hold stays true."""
    labels, tally = search.frontier.labels, search.frontier.tallies[0]
    for node in range(1, tally.used + 1):
        if labels[node].kind == BOARDING_ALONE:
            search.boarded_alone[labels[node].run] = NO_LABEL
    tally.used = 0


@inline
def erase_tables(search: EarliestSearch) -> None:
    search.covered.erase()
    search.alighted.erase()
    search.ready.erase()
    search.boarded.erase()
