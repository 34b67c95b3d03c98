"""Lower bounds on the cost of riding a sequence of routes, wherever one boards, changes and alights.

Every second of a journey costs at least the lowest of the rider's weights. So a journey costs at least that
weight times the time to the earliest arrival, plus the least *surplus*: what its walks, rides and transfers
cost above that weight, which needs no clock. A label holds the least of both for one stop, though they may
come from different paths.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import NONE, Floats, Ints
from transit.compiled.decorators import inline, kernel, settled, subroutine
from transit.compiled.references import by_reference
from transit.graph.changes import changes_from, general_terms, least_seconds
from transit.graph.departure_slots import wait_between
from transit.graph.timeline import ALIGHT, BOARD, RIDE
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.spreading import Bounds, aboard_bound, alighted_bound
from transit.routing.kernels.end_costs import EndCosts, surcharge
from transit.routing.kernels.search_input import SearchInput

LABEL = np.dtype([("stop", np.int32), ("time", np.int32), ("surplus", np.float64)])
SEQUENCE = np.dtype(
    [
        ("parent", np.int32),  # the sequence without its last route, or NONE
        ("rides", np.int32),
        ("first_label", np.int32),  # the stops at which a rider is ready for one more ride
        ("end_label", np.int32),
        ("next_routes", np.int32),  # how many routes could follow
    ]
)
_RUNS_FOLLOWED = 4  # of a lane, to see what its vehicles go on as


class Surplus(NamedTuple):
    """The weight that every second has, and what each kind of second and a transfer cost on top of it."""

    any_second: float
    riding: float
    waiting: float
    walking: float
    transfer: float


class StopLabels(NamedTuple):
    """At most one label for each stop. It is empty between calls of a kernel."""

    time: Ints  # by stop; NEVER if it has no label
    surplus: Floats
    stops: Ints  # those that have one
    used: Ints  # one number: how many of `stops`


class SequenceTree(NamedTuple):
    inputs: SearchInput
    bounds: Bounds
    weights: Surplus
    end_costs: EndCosts
    time: int
    deadline: int
    sequences: NDArray[Any]  # of SEQUENCE; the first is the empty one
    labels: NDArray[Any]  # of LABEL
    ready: StopLabels
    alighted: StopLabels
    seated: NDArray[Any]  # of LABEL, with a run in place of the stop: those that a rider stays seated onto
    first_lane: Ints  # By route; NONE until the empty sequence is made.
    next_lane: Ints  # by lane: the next of its route, or NONE
    by_route: Floats  # the bound for taking each route next; infinite between calls
    next_routes: Ints  # the routes that can follow the last sequence made
    next_bounds: Floats  # and the bound for each


@settled
@kernel
def add_sequence(sequence_tree: SequenceTree, row: int, parent: int, route: int) -> float:
    """Make sequence `row` from `parent` and `route`. Returns the bound for ending the journey with it.

    With no parent it is the empty sequence, whose labels are the walks to the first ride.
    """
    tree = by_reference(sequence_tree)
    inputs, sequence, ending = tree.inputs, tree.sequences[row], np.inf
    sequence.parent, sequence.rides = parent, 0 if parent == NONE else tree.sequences[parent].rides + 1
    if parent == NONE:
        for lane in range(len(tree.next_lane) - 1, -1, -1):
            own = inputs.timeline.route[lane]
            tree.next_lane[lane], tree.first_lane[own] = tree.first_lane[own], lane
        for start in range(len(inputs.start_stop)):
            walk = inputs.start_walk[start]
            cost = walk * tree.weights.walking + surcharge(tree.end_costs.start_surcharge, start)
            _offer(tree.ready, inputs.start_stop[start], tree.time + walk, cost)
    else:
        _ride_route(tree, parent, route)
        ending = _finish_or_change(tree, sequence.rides)
        _drop_needless(tree, parent)
    _store_labels(tree, row)
    _rank_next_routes(tree, row)
    return ending


@inline
def _offer(labels: StopLabels, stop: int, time: int, surplus: float) -> None:
    if labels.time[stop] == NEVER:
        labels.stops[labels.used[0]], labels.surplus[stop] = stop, surplus
        labels.used[0] += 1
    labels.time[stop], labels.surplus[stop] = min(labels.time[stop], time), min(labels.surplus[stop], surplus)


@inline
def _clear(labels: StopLabels) -> None:
    for slot in range(labels.used[0]):
        labels.time[labels.stops[slot]] = NEVER
    labels.used[0] = 0


@inline
def _cost(tree: SequenceTree, time: int, surplus: float) -> float:
    return (time - tree.time) * tree.weights.any_second + surplus


@inline
def _ride_route(tree: SequenceTree, parent: int, route: int) -> None:
    """Fill `alighted` with where the route takes a rider from the stops of `parent`."""
    timeline, seated = tree.inputs.timeline, 0
    for row in range(tree.sequences[parent].first_label, tree.sequences[parent].end_label):
        label = tree.labels[row]
        _offer(tree.ready, label.stop, label.time, label.surplus)
    lane = tree.first_lane[route] + 0
    while lane != NONE:
        seated = _ride_lane(tree, lane, timeline.first_run[lane + 1] + 0, np.inf, seated)
        lane = tree.next_lane[lane] + 0
    _clear(tree.ready)
    followed = 0
    while followed < seated:
        run, surplus = tree.seated[followed].stop + 0, tree.seated[followed].surplus
        seated = _ride_lane(tree, timeline.run_lane[run] + 0, run, surplus, seated)
        followed += 1


@subroutine
def _ride_lane(tree: SequenceTree, lane: int, run: int, surplus: float, seated: int) -> int:
    """Ride from the lane's start on `run`, which is past its last for a rider who has yet to board.

    `seated` counts the rows of `tree.seated`, and is returned with those that this lane adds.
    """
    inputs, timeline, ready = tree.inputs, tree.inputs.timeline, tree.ready
    first_call, first_run, end_run = (
        timeline.first_call[lane],
        timeline.first_run[lane],
        timeline.first_run[lane + 1],
    )
    for call in range(first_call, timeline.first_call[lane + 1]):
        stop, position = timeline.stop[call], call - first_call
        if run < end_run and position > 0:
            arrival = timeline.arrival(run, position)
            surplus += (arrival - timeline.departure(run, position - 1)) * tree.weights.riding
            if inputs.allowed[call] & ALIGHT and arrival <= tree.deadline:
                _offer(tree.alighted, stop, arrival, surplus)
        if inputs.allowed[call] & BOARD and ready.time[stop] < NEVER:
            time = ready.time[stop]
            if run == end_run or (run > first_run and timeline.departure(run - 1, position) >= time):
                run = timeline.first_leaving(call, time, first_run, run)
            if ready.surplus[stop] < surplus and timeline.departure(end_run - 1, position) >= time:
                surplus = ready.surplus[stop]
    for link in range(timeline.first_link[run], timeline.first_link[min(run + _RUNS_FOLLOWED, end_run)]):
        if timeline.link_seated[link]:
            seated = _stay_seated(tree, timeline.link_run[link], surplus, seated)
    return seated


@inline
def _stay_seated(tree: SequenceTree, run: int, surplus: float, seated: int) -> int:
    timeline = tree.inputs.timeline
    is_new = (
        seated < len(tree.seated)
        and tree.inputs.allowed[timeline.first_call[timeline.run_lane[run]]] & RIDE != 0
    )
    for row in range(seated):
        other = tree.seated[row]
        if timeline.run_lane[other.stop] == timeline.run_lane[run] and other.stop <= run:
            other.surplus, is_new = min(other.surplus, surplus), False
    if is_new:
        tree.seated[seated].stop, tree.seated[seated].surplus = run, surplus
    return seated + is_new


@inline
def _finish_or_change(tree: SequenceTree, rides: int) -> float:
    """Turn the labels of `alighted` into those of `ready`. Returns the least cost of walking to the end."""
    inputs, alighted, weights, ending = tree.inputs, tree.alighted, tree.weights, np.inf
    changes = inputs.changes
    for slot in range(alighted.used[0]):
        stop = alighted.stops[slot]
        time, surplus, last_walk = alighted.time[stop], alighted.surplus[stop], inputs.end_walk[stop]
        if last_walk < NEVER and time + last_walk <= tree.deadline:
            cost = last_walk * weights.walking + surcharge(tree.end_costs.end_surcharge, stop + 0)
            ending = min(ending, _cost(tree, time + last_walk, surplus + cost))
        if rides == inputs.width or rides + alighted_bound(tree.bounds, stop + 0).transfers > inputs.width:
            continue
        for change in changes_from(changes, stop + 0):
            terms = general_terms(changes, change)
            seconds = least_seconds(changes, change, terms)
            if seconds >= NEVER:
                continue
            walk = min(terms.walk, seconds)
            cost = weights.transfer + walk * weights.walking + (seconds - walk) * weights.waiting
            _offer(tree.ready, changes.to_stop[change], time + seconds, surplus + cost)
    _clear(alighted)
    return ending


@inline
def _drop_needless(tree: SequenceTree, parent: int) -> None:
    """Drop the stops that a prefix of the sequence reaches as soon and as cheaply, as after doubling back."""
    ready = tree.ready
    while parent != NONE and tree.inputs.first_layer == 0:  # the way to a `via` may be a detour
        for row in range(tree.sequences[parent].first_label, tree.sequences[parent].end_label):
            label = tree.labels[row]
            if label.time <= ready.time[label.stop] < NEVER and label.surplus <= ready.surplus[label.stop]:
                ready.time[label.stop] = NEVER
        parent = tree.sequences[parent].parent + 0


@inline
def _store_labels(tree: SequenceTree, row: int) -> None:
    ready, sequence = tree.ready, tree.sequences[row]
    sequence.first_label = sequence.end_label = tree.sequences[row - 1].end_label if row > 0 else 0
    for slot in range(ready.used[0]):
        stop = ready.stops[slot]
        if ready.time[stop] <= tree.deadline and sequence.end_label < len(tree.labels):
            label = tree.labels[sequence.end_label]
            label.stop, label.time, label.surplus = stop, ready.time[stop], ready.surplus[stop]
            sequence.end_label += 1
    _clear(ready)


@inline
def _rank_next_routes(tree: SequenceTree, row: int) -> None:
    """List each route that can follow, with a bound for the whole journeys that take it next."""
    timeline, sequence, count = tree.inputs.timeline, tree.sequences[row], 0
    for label in tree.labels[sequence.first_label : sequence.end_label]:
        wait = wait_between(timeline.slots, label.time + 0, tree.deadline)
        for visit in range(timeline.first_visit[label.stop], timeline.first_visit[label.stop + 1]):
            call, soonest = timeline.visit[visit], wait.soonest(timeline.slots, visit)
            if soonest == NEVER or not tree.inputs.allowed[call] & BOARD:
                continue
            route, bound = (
                timeline.route[timeline.lane[call]],
                _bound_by_call(tree, label, call, soonest, sequence.rides),
            )
            if bound < tree.by_route[route]:
                if tree.by_route[route] == np.inf:
                    tree.next_routes[count] = route
                    count += 1
                tree.by_route[route] = bound
    for slot in range(count):
        route = tree.next_routes[slot]
        tree.next_bounds[slot], tree.by_route[route] = tree.by_route[route], np.inf
    sequence.next_routes = count


@inline
def _bound_by_call(tree: SequenceTree, label: Any, call: int, soonest: int, transfers: int) -> float:
    """The bound for boarding at `call`; infinite if that cannot be done or cannot improve on its route's.

    No run leaves before `soonest`.
    """
    timeline, to_come = tree.inputs.timeline, aboard_bound(tree.bounds, call + 1)
    lane, surplus = timeline.lane[call], label.surplus + to_come.cost
    if transfers + to_come.transfers >= tree.inputs.width:
        return np.inf
    if _cost(tree, soonest, surplus) >= tree.by_route[timeline.route[lane]]:
        return np.inf
    end_run = timeline.first_run[lane + 1]
    run = timeline.first_leaving(call, label.time, timeline.first_run[lane], end_run)
    arrival = timeline.arrival(run, call + 1 - timeline.first_call[lane]) if run < end_run else NEVER
    return _cost(tree, arrival, surplus) if arrival <= tree.deadline else np.inf
