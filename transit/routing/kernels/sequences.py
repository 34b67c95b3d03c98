"""A* over sequences of routes, wherever one boards, changes and alights. It names them by a lower bound.

Bound
    Every second of a journey costs at least the lowest of the rider's weights. So a journey costs at least
    that weight times the time to the earliest arrival, plus the least *surplus*: what its walks, rides and
    transfers cost above that weight, which needs no clock. A label holds the least of both for one sequence
    and stop, though they may come from different paths.
Steps
    A step works on many labels at once. RIDE takes a route from the stops where a rider is ready, CHANGE
    leads from its stops to others, CHOOSE finds the routes that leave from those, and END names a sequence.
    Most labels lead away from the destination. So CHANGE and CHOOSE take only a *band* of the most promising
    ones, and queue the rest again.
Greed
    The bound foresees few of the waits, so on a long trip most of the work would go into first rides that
    only seem good. Steps are therefore taken by an *estimate*, in which the cost still to come counts for
    more as the work is used up, as in weighted A*. Sequences may then be named out of order.
Dominance
    A label is dropped if its stop was reached as soon and as cheaply by the same sequence, or by a shorter
    one that begins alike. Whatever followed would be a longer form of a cheaper way.
Via
    Each stop counts as two: for riders who have passed the `via`, and for those who are yet to. Their
    *layers* are 0 and `first_layer`, since a sequence counts its own transfers.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import NONE, Floats, Ints, Longs
from transit.compiled.decorators import compiled_methods, inline, kernel, settled_by_reference, subroutine
from transit.compiled.frontiers import Heap, new_label
from transit.graph.changes import changes_from, general_terms, least_seconds
from transit.graph.departure_slots import wait_between
from transit.graph.timeline import ALIGHT, BOARD, RIDE
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.spreading import (
    Bound,
    LayerBounds,
    aboard_bound,
    alighted_bound,
    ready_bound,
)
from transit.routing.kernels.end_costs import EndCosts, surcharge
from transit.routing.kernels.search_input import SearchInput
from transit.routing.kernels.sequence_records import StopLabels, Surplus, swap_labels
from transit.search.loop import best_first

_RIDE, _CHANGE, _CHOOSE, _END = range(4)
_EMPTY = 0  # the row of the sequence with no route
_RUNS_FOLLOWED = 4  # of a lane, to see what its vehicles go on as
_RANKS_PER_SECOND = 16
_BAND = 0.03  # the width of one, as a share of its lowest estimate
# The work of each thing that a step looks at, where a call that is ridden past is 1.
_WORK_PER_CHANGE, _WORK_PER_VISIT, WORK_PER_LABEL, WORK_PER_STEP = 3, 8, 10, 50


class _Bound(NamedTuple):
    """A lower bound on a journey's cost, in two parts. `so_far` is infinite if there is no such journey."""

    so_far: float
    to_come: float


@compiled_methods
class SequenceSearch(NamedTuple):
    inputs: SearchInput
    bounds: LayerBounds
    weights: Surplus
    end_costs: EndCosts
    end_walk: Ints  # by `LABEL.at`: the seconds on foot to the end. It is NEVER before the `via`.
    time: int
    deadline: int
    greeds: Floats  # by stage
    stage_ends: Longs  # by stage: the work that is left at its end
    progress: NDArray[Any]  # one PROGRESS
    frontier: Heap
    steps: NDArray[Any]  # of STEP
    sequences: NDArray[Any]  # of SEQUENCE, as many as `steps`
    labels: NDArray[Any]  # of LABEL
    last_taken: Ints  # a label or NONE: by stop when alighted, then by stop when ready
    ready: StopLabels
    alighted: StopLabels
    aboard: NDArray[Any]  # of ABOARD
    first_boarding: Ints  # by lane: the first call where a rider is ready; NONE between steps
    lanes: Ints  # those that have one
    by_route: Floats  # the least estimate for taking each route next; infinite between steps
    to_come_by_route: Floats  # the part of that estimate's bound that is still to come
    next_routes: Ints  # those with an estimate

    def is_obsolete(self, node: int) -> bool:
        step = self.steps[node]
        sequence = self.sequences[step.sequence]
        if step.kind == _END or step.sequence == _EMPTY:
            return bool(step.kind == _END and sequence.is_named)
        return _is_spent(self) or (
            self.progress[0].longer_left <= 0 and _leads_to_longer_form(self, sequence)
        )

    def ends_at(self, node: int) -> bool:
        self.progress[0].paused_at = node
        step = self.steps[node]
        ends: bool = step.kind == _END or _estimate(self, step.so_far, step.to_come) > self.progress[0].up_to
        return ends

    def expand(self, node: int) -> None:
        step = self.steps[node]
        if step.kind == _RIDE:
            _ride(self, step)
        elif step.kind == _CHANGE:
            _change(self, step)
        else:
            _choose(self, step)
        if self.progress[0].work_left < self.stage_ends[self.progress[0].stage]:
            _raise_greed(self)


@settled_by_reference
@kernel
def next_sequence(search: SequenceSearch, up_to: float) -> tuple[float, int]:
    """The next sequence's bound and row.

    The row is NONE if the search has paused at an estimate over `up_to`, or has ended, with an infinite one.
    """
    progress = search.progress[0]
    progress.up_to = up_to
    if progress.sequences == 0:
        _start(search)
    if not best_first(search, search.frontier):
        return np.inf, NONE
    step = search.steps[progress.paused_at]
    if step.kind == _END:
        search.sequences[step.sequence].is_named = True
        return step.so_far, step.sequence + 0
    _push(search, progress.paused_at)
    return _estimate(search, step.so_far, step.to_come), NONE


@inline
def _start(search: SequenceSearch) -> None:
    inputs = search.inputs
    inputs.note_end_walks(search.end_walk)
    empty = search.sequences[_EMPTY]
    empty.parent, empty.rides, empty.child, search.progress[0].sequences = NONE, 0, NONE, 1
    for start in range(len(inputs.start_stop)):
        walk = inputs.start_walk[start]
        cost = walk * search.weights.walking + surcharge(search.end_costs.start_surcharge, start)
        _offer_ready(search, inputs.start_stop[start], inputs.first_layer, search.time + walk, cost)
    _queue_labels(search, _CHOOSE, _EMPTY)


@inline
def _at(search: SequenceSearch, stop: int, layer: int) -> int:
    """The `LABEL.at` of a rider in `layer`."""
    return stop + search.inputs.stop_count() * search.inputs.is_before_via(layer)


@inline
def _stop_and_layer(search: SequenceSearch, at: int) -> tuple[int, int]:
    """The reverse of `_at`."""
    stops = search.inputs.stop_count()
    return (at - stops, search.inputs.first_layer) if at >= stops else (at + 0, 0)


@inline
def _offer_ready(search: SequenceSearch, stop: int, layer: int, time: int, surplus: float) -> None:
    search.ready.offer(_at(search, stop, search.inputs.passing(stop, layer)), time, surplus)


@inline
def _is_spent(search: SequenceSearch) -> bool:
    spent: bool = search.progress[0].work_left <= 0
    return spent


@inline
def _leads_to_longer_form(search: SequenceSearch, sequence: Any) -> bool:
    """Whether one more ride makes a longer form of a way, whatever follows."""
    rides = sequence.rides + 1
    while sequence.parent != NONE and rides <= sequence.most_rides:
        sequence = search.sequences[sequence.parent]
    longer: bool = sequence.parent != NONE
    return longer


@inline
def _estimate(search: SequenceSearch, so_far: float, to_come: float) -> float:
    estimate: float = so_far + to_come * search.progress[0].greed
    return estimate


@inline
def _push(search: SequenceSearch, node: int) -> None:
    step = search.steps[node]
    search.frontier.push(node, int(_estimate(search, step.so_far, step.to_come) * _RANKS_PER_SECOND))


@inline
def _raise_greed(search: SequenceSearch) -> None:
    progress, tally = search.progress[0], search.frontier.tallies[0]
    progress.stage += 1
    progress.greed = search.greeds[progress.stage]
    waiting, tally.waiting = tally.waiting, 0
    for place in range(waiting):
        _push(search, search.frontier.queued[place])


@subroutine
def _queue(search: SequenceSearch, kind: int, sequence: int, first: int, end: int, bound: _Bound) -> int:
    """A step on the labels from `first` up to `end`. It is never taken if its bound is infinite."""
    node = new_label(search.steps, search.frontier.tallies[0]) if bound.so_far < np.inf else 0
    step = search.steps[node]
    step.kind, step.sequence, step.first_label, step.end_label = kind, sequence, first, end
    step.so_far, step.to_come = bound
    if bound.so_far < np.inf:
        search.progress[0].work_left -= WORK_PER_STEP
        _push(search, node)
    return node


@inline
def _cost(search: SequenceSearch, time: int, surplus: float) -> float:
    return (time - search.time) * search.weights.any_second + surplus


@inline
def _can_end(search: SequenceSearch, time: int, transfers: int, to_come: Bound) -> bool:
    return (transfers + to_come.transfers < search.inputs.width) & (time <= search.deadline)


@inline
def _estimate_of(search: SequenceSearch, label: Any) -> float:
    return _estimate(search, _cost(search, label.time, label.surplus), label.to_come)


@subroutine
def _queue_step(search: SequenceSearch, kind: int, sequence: int, first: int, end: int) -> None:
    """Queue CHANGE or CHOOSE on the labels from `first` up to `end`, if there are any."""
    least, best = np.inf, first
    for row in range(first, end):
        estimate = _estimate_of(search, search.labels[row])
        best, least = row if estimate < least else best, min(least, estimate)
    if first < end:
        label = search.labels[best]
        bound = _Bound(_cost(search, label.time, label.surplus), label.to_come)
        _queue(search, kind, sequence, first, end, bound)


@subroutine
def _queue_labels(search: SequenceSearch, kind: int, sequence: int) -> None:
    """Move the labels of `alighted` to a new CHANGE, or those of `ready` to a new CHOOSE."""
    progress, rides = search.progress[0], search.sequences[sequence].rides + 0
    by_stop, transfers = (search.alighted, rides - 1) if kind == _CHANGE else (search.ready, rides)
    first = end = progress.labels
    for slot in range(by_stop.used[0] if rides == 0 or not _is_spent(search) else 0):
        at, label = by_stop.stops[slot], search.labels[end]
        stop, layer = _stop_and_layer(search, at)
        bounds = search.bounds.in_layer(search.inputs, layer)
        bound = alighted_bound(bounds, stop) if kind == _CHANGE else ready_bound(bounds, stop)
        label.at, label.time, label.surplus = at, by_stop.time[at], by_stop.surplus[at]
        label.to_come, label.sequence = bound.cost, sequence
        end += _can_end(search, label.time, transfers, bound)
    progress.labels = end
    progress.work_left -= WORK_PER_LABEL * by_stop.used[0]
    by_stop.remove_all()
    _queue_step(search, kind, sequence, first, end)


@subroutine
def _take_band(search: SequenceSearch, step: Any) -> int:
    """Put the step's band first among its labels, less those that are beaten, and queue the others.

    Returns where the band ends. The walks to the first ride are all one band.
    """
    band_end: int = step.first_label + 0
    labels, rest, lowest = search.labels, band_end, _estimate(search, step.so_far, step.to_come)
    highest = lowest + abs(lowest) * _BAND if step.sequence != _EMPTY else np.inf
    for row in range(step.first_label, step.end_label):
        if _estimate_of(search, labels[row]) <= highest:
            swap_labels(labels[row], labels[rest])
            rest += 1
    for row in range(step.first_label, rest):
        list_row = labels[row].at + (len(search.ready.time) if step.kind == _CHOOSE else 0)
        if not _is_beaten(search, labels[row], search.last_taken[list_row]):
            swap_labels(labels[row], labels[band_end])
            labels[band_end].rival, search.last_taken[list_row] = search.last_taken[list_row], band_end
            band_end += 1
    _queue_step(search, step.kind, step.sequence, rest, step.end_label)
    return band_end


@inline
def _is_beaten(search: SequenceSearch, label: Any, row: int) -> bool:
    """`row` is the last label that was taken at its stop."""
    own = search.sequences[label.sequence]
    while row != NONE:
        rival = search.labels[row]
        search.progress[0].work_left -= 1
        if rival.time <= label.time and rival.surplus <= label.surplus:
            other = search.sequences[rival.sequence]
            begins_alike = rival.sequence == _EMPTY or other.first_route == own.first_route
            if rival.sequence == label.sequence or (begins_alike and other.rides < own.rides):
                return True
        row = rival.rival + 0
    return False


@inline
def _followed_by(search: SequenceSearch, parent: int, route: int) -> int:
    """The row of a sequence, which is made if it is new."""
    before = search.sequences[parent]
    row: int = before.child + 0
    while row != NONE and search.sequences[row].route != route:
        row = search.sequences[row].sibling + 0
    if row == NONE:
        row = search.progress[0].sequences
        search.progress[0].sequences += 1
        new = search.sequences[row]
        new.parent, new.route, new.rides, new.is_named = parent, route, before.rides + 1, False
        new.most_rides = search.inputs.width
        new.first_route = route if parent == _EMPTY else before.first_route
        new.child, new.sibling, before.child = NONE, before.child, row
    return row


@inline
def _ride(search: SequenceSearch, step: Any) -> None:
    """Expand RIDE: fill `alighted` with where the route takes a rider, who may end there or change."""
    timeline, aboard = search.inputs.timeline, 0
    search.progress[0].longer_left -= _leads_to_longer_form(search, search.sequences[step.sequence])
    sequence = _followed_by(search, step.sequence, step.route)
    for lane in search.lanes[: _find_boardings(search, step)]:
        call, search.first_boarding[lane] = search.first_boarding[lane], NONE
        for layer in range(0, search.inputs.first_layer + 1, search.inputs.width):
            aboard = _ride_lane(search, call, timeline.first_run[lane + 1], np.inf, layer, aboard)
    search.ready.remove_all()
    followed = 0
    while followed < aboard:
        rider = search.aboard[followed]
        if not rider.is_transfer:
            aboard = _ride_lane(search, rider.call, rider.run, rider.surplus, rider.layer, aboard)
        followed += 1
    _queue(search, _END, sequence, step.end_label, step.end_label, _Bound(_least_ending(search), 0.0))
    if search.sequences[sequence].rides < search.inputs.width:
        _queue_labels(search, _CHANGE, sequence)
        _change_on_same_vehicle(search, sequence, aboard)
    search.alighted.remove_all()


@inline
def _change_on_same_vehicle(search: SequenceSearch, sequence: int, aboard: int) -> None:
    """That needs no time to change, so an ordinary change may not catch the run."""
    timeline = search.inputs.timeline
    for rider in search.aboard[:aboard]:
        if rider.is_transfer:
            time, surplus = timeline.departure(rider.run, 0), rider.surplus + search.weights.transfer
            _offer_ready(search, timeline.stop[rider.call], rider.layer, time, surplus)
    _queue_labels(search, _CHOOSE, sequence)


@inline
def _find_boardings(search: SequenceSearch, step: Any) -> int:
    """Fill `ready` with the step's labels, and `lanes` with those of its route there. Returns how many."""
    timeline, count = search.inputs.timeline, 0
    for label in search.labels[step.first_label : step.end_label]:
        search.ready.offer(label.at, label.time, label.surplus)
        stop, _ = _stop_and_layer(search, label.at)
        first, end = timeline.first_visit[stop], timeline.first_visit[stop + 1]
        search.progress[0].work_left -= end - first
        for call in timeline.visit[first:end]:
            lane = timeline.lane[call]
            if timeline.route[lane] == step.route:
                before, search.lanes[count] = search.first_boarding[lane], lane
                search.first_boarding[lane] = call if before == NONE else min(before, call)
                count += before == NONE
    return count


@subroutine
def _ride_lane(
    search: SequenceSearch, from_call: int, run: int, surplus: float, layer: int, aboard: int
) -> int:
    """Ride from a call on `run`, which is past its lane's last for a rider who has yet to board.

    `aboard` counts the rows of `search.aboard`, and is returned with those that this lane adds.
    """
    inputs, timeline, ready = search.inputs, search.inputs.timeline, search.ready
    lane = timeline.lane[from_call]
    first_call, end_call = timeline.first_call[lane], timeline.first_call[lane + 1]
    first_run, end_run = timeline.first_run[lane], timeline.first_run[lane + 1]
    search.progress[0].work_left -= end_call - from_call
    for call in range(from_call, end_call):
        at, position = _at(search, timeline.stop[call], layer), call - first_call
        if inputs.passing(timeline.stop[call], layer) != layer and run < end_run:
            aboard = _stay_aboard(search, call, run, surplus, 0, False, aboard)
            run, surplus = end_run, np.inf
        if run < end_run and position > 0:
            arrival = timeline.arrival(run, position)
            surplus += (arrival - timeline.departure(run, position - 1)) * search.weights.riding
            if inputs.allowed[call] & ALIGHT and arrival <= search.deadline:
                search.alighted.offer(at, arrival, surplus)
        if inputs.allowed[call] & BOARD and ready.time[at] < NEVER:
            time = ready.time[at]
            if run == end_run or (run > first_run and timeline.departure(run - 1, position) >= time):
                run = timeline.first_leaving(call, time, first_run, run)
            if ready.surplus[at] < surplus and timeline.departure(end_run - 1, position) >= time:
                surplus = ready.surplus[at]
    for link in range(timeline.first_link[run], timeline.first_link[min(run + _RUNS_FOLLOWED, end_run)]):
        onward = timeline.link_run[link]
        call = timeline.first_call[timeline.run_lane[onward]]
        is_transfer = not timeline.link_seated[link]
        if not is_transfer or _is_short_layover(inputs, run, end_call - 1 - first_call, onward):
            aboard = _stay_aboard(search, call, onward, surplus, layer, is_transfer, aboard)
    return aboard


@inline
def _is_short_layover(inputs: SearchInput, run: int, last_position: int, onward: int) -> bool:
    """Whether `onward` leaves before the rider's usual change from the end of `run` is over."""
    layover = inputs.timeline.departure(onward, 0) - inputs.timeline.arrival(run, last_position)
    return layover < inputs.changes.settings.min_transfer + inputs.changes.settings.extra_transfer


@inline
def _stay_aboard(
    search: SequenceSearch, call: int, run: int, surplus: float, layer: int, is_transfer: bool, aboard: int
) -> int:
    is_new = aboard < len(search.aboard) and search.inputs.allowed[call] & RIDE != 0
    for other in search.aboard[:aboard]:
        is_alike = other.call == call and other.layer == layer and other.is_transfer == is_transfer
        if is_alike and other.run <= run:
            other.surplus, is_new = min(other.surplus, surplus), False
    if is_new:
        rider = search.aboard[aboard]
        rider.call, rider.run, rider.surplus = call, run, surplus
        rider.layer, rider.is_transfer = layer, is_transfer
    return aboard + is_new


@inline
def _least_ending(search: SequenceSearch) -> float:
    """The least cost of walking to the end from the labels of `alighted`."""
    alighted, least = search.alighted, np.inf
    for stop in alighted.stops[: alighted.used[0]]:
        time, walk = alighted.time[stop], search.end_walk[stop]
        if walk < NEVER and time + walk <= search.deadline:
            cost = walk * search.weights.walking + surcharge(search.end_costs.end_surcharge, stop)
            least = min(least, _cost(search, time + walk, alighted.surplus[stop] + cost))
    return least


@inline
def _change(search: SequenceSearch, step: Any) -> None:
    """Expand CHANGE: make each change, in the least time that any two runs need for it."""
    changes, weights = search.inputs.changes, search.weights
    for label in search.labels[step.first_label : _take_band(search, step)]:
        stop, layer = _stop_and_layer(search, label.at)
        for change in changes_from(changes, stop):
            search.progress[0].work_left -= _WORK_PER_CHANGE
            terms = general_terms(changes, change)
            seconds = least_seconds(changes, change, terms)
            if seconds < NEVER:
                walk = min(terms.walk, seconds)
                cost = weights.transfer + walk * weights.walking + (seconds - walk) * weights.waiting
                time, surplus = label.time + seconds, label.surplus + cost
                _offer_ready(search, changes.to_stop[change], layer, time, surplus)
    _queue_labels(search, _CHOOSE, step.sequence)


@inline
def _choose(search: SequenceSearch, step: Any) -> None:
    """Expand CHOOSE: queue each route that can follow, with a bound for the journeys that take it next."""
    timeline, band_end, count = search.inputs.timeline, _take_band(search, step), 0
    transfers = search.sequences[step.sequence].rides + 0
    for label in search.labels[step.first_label : band_end]:
        wait = wait_between(timeline.slots, label.time, search.deadline)
        stop, layer = _stop_and_layer(search, label.at)
        bounds = search.bounds.in_layer(search.inputs, layer)
        for visit in range(timeline.first_visit[stop], timeline.first_visit[stop + 1]):
            search.progress[0].work_left -= _WORK_PER_VISIT
            call, soonest = timeline.visit[visit], wait.soonest(timeline.slots, visit)
            if soonest == NEVER or not search.inputs.allowed[call] & BOARD:
                continue
            route, to_come = timeline.route[timeline.lane[call]], aboard_bound(bounds, call + 1)
            if _estimate_aboard(search, label, soonest, transfers, to_come) >= search.by_route[route]:
                continue
            estimate = _estimate_aboard(search, label, _next_arrival(search, label, call), transfers, to_come)
            if estimate < search.by_route[route]:
                search.next_routes[count] = route
                count += search.by_route[route] == np.inf
                search.by_route[route], search.to_come_by_route[route] = estimate, to_come.cost
    for route in search.next_routes[:count]:
        # Greed never holds back a first ride, so that no way without a change is missed.
        cost = search.to_come_by_route[route] if step.sequence != _EMPTY else 0.0
        bound = _Bound(search.by_route[route] - cost * search.progress[0].greed, cost)
        node = _queue(search, _RIDE, step.sequence, step.first_label, band_end, bound)
        search.steps[node].route, search.by_route[route] = route, np.inf


@inline
def _estimate_aboard(search: SequenceSearch, label: Any, time: int, transfers: int, to_come: Bound) -> float:
    estimate = _estimate(search, _cost(search, time, label.surplus), float(to_come.cost))
    return estimate if _can_end(search, time, transfers, to_come) else np.inf


@inline
def _next_arrival(search: SequenceSearch, label: Any, call: int) -> int:
    """When a rider who boards at `call` can be at the next one, or NEVER."""
    timeline = search.inputs.timeline
    lane = timeline.lane[call]
    end_run = timeline.first_run[lane + 1]
    run = timeline.first_leaving(call, label.time, timeline.first_run[lane], end_run)
    return timeline.arrival(run, call + 1 - timeline.first_call[lane]) if run < end_run else NEVER
