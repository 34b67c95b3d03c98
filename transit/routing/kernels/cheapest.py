"""A* on weighted cost. It finds the one cheapest journey, and keeps the path of labels that leads to it.

It also finds the legs of every listed journey. For that it runs backward in time from a known arrival, with
time weighted far above walking, and visits only the stops and times that `earliest.py` has reached.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import NONE, Ints, Longs
from transit.compiled.decorators import compiled_methods, inline, subroutine
from transit.compiled.frontiers import Heap, must_give_up, new_label
from transit.graph.changes import (
    changes_from,
    general_terms,
    names_trip_boarded,
    plain_seconds,
)
from transit.graph.departure_slots import wait_between
from transit.graph.timeline import ALIGHT, BOARD, RIDE
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.clock import ClockBounds
from transit.routing.bounds.spreading import (
    Bound,
    Bounds,
    LayerBounds,
    aboard_bound,
    alighted_bound,
    leaving_bound,
    ready_bound,
)
from transit.routing.kernels.bags import Bags, Standing
from transit.routing.kernels.best_by_transfers import BestByTransfers, Corridor
from transit.routing.kernels.end_costs import EndCosts, surcharge
from transit.routing.kernels.route_stops import RouteStops, has_route
from transit.routing.kernels.search_input import SearchInput
from transit.routing.kernels.trip_transfers import take_trip_transfers
from transit.search.loop import best_first

COST_LABEL = np.dtype(
    [
        ("cost", np.int64),
        ("estimate", np.int64),
        ("at", np.int32),  # a stop if it is STARTING or READY, else a call
        ("time", np.int32),
        ("run", np.int32),
        ("parent", np.int32),
        ("bag", np.int32),
        ("kind", np.int16),
        ("layer", np.int16),
        ("beaten", np.int16),
        ("span", np.int16),  # of departures, in which it set off (see `ClockBounds`)
    ]
)
GOAL = np.dtype(
    [
        ("cost", np.int64),  # of the cheapest journey so far
        ("label", np.int64),  # its last
        ("deadline", np.int64),
        ("transfers", np.int64),  # the most
        ("highest_taken", np.int64),  # of the estimates that have come first in the frontier
    ]
)
# The kinds of label. STARTING is at a stop before the first ride, READY at a stop between two rides, and
# ALIGHTED has just left a run. The other four are the ways onto a run.
STARTING, READY, ALIGHTED, BOARDING, BOARDING_ALONE, SEATED, SAME_VEHICLE = range(7)
SECOND = 10**9  # The cost of one second at weight 1. Costs are whole numbers.
HIGHEST_COST = 1 << 62


class SearchWeights(NamedTuple):
    first_wait: int
    riding: int
    waiting: int
    walking: int
    transfer: int


@compiled_methods
class CheapestSearch(NamedTuple):
    inputs: SearchInput
    weights: SearchWeights
    bounds: LayerBounds
    clock: ClockBounds
    corridor: Corridor
    routes: Ints  # if any: the route to take after each number of transfers
    labels: NDArray[Any]
    bags: Bags  # by stop when ready, by stop when alighted, then by run.
    end_walk: Ints  # by stop: the seconds on foot to the end of the journey, or NEVER
    goals: NDArray[Any]
    frontier: Heap
    end_costs: EndCosts
    route_stops: RouteStops  # with `routes`: where all but the first are marked

    def bounds_in(self, layer: int) -> Bounds:
        return self.bounds.in_layer(self.inputs, layer + 0)

    def is_obsolete(self, node: int) -> bool:
        beaten: bool = self.labels[node].beaten != 0
        return beaten

    def ends_at(self, node: int) -> bool:
        goal, estimate = self.goals[0], self.labels[node].estimate
        goal.highest_taken = max(goal.highest_taken, estimate)
        return must_give_up(self.frontier.tallies[0]) or estimate >= goal.cost

    def expand(self, node: int) -> None:
        self.frontier.tallies[0].expanded += 1
        kind = self.labels[node].kind
        if kind <= READY:
            _board_all(self, node)
        elif kind == ALIGHTED:
            _change(self, node)
        else:
            if kind == BOARDING:
                _wait_for_later(self, node)
            _ride(self, node)

    def take_plain_change(self, left: int, change: int, seconds: int) -> None:
        _offer_ready(self, left, change, seconds)

    def take_trip_transfer(
        self, left: int, change: int, seconds: int, call: int, run: int, or_later: bool
    ) -> bool:
        label, stop = self.labels[left], self.inputs.changes.to_stop[change]
        layer = self.inputs.passing(stop, label.layer + 1)
        departure, weights = _departure(self, call, run), self.weights
        least = (
            label.cost + weights.transfer + (departure - label.time) * min(weights.waiting, weights.walking)
        )
        if departure > _latest(self, self.corridor.alighted, stop, layer):
            return False
        if not _is_promising(self, aboard_bound(self.bounds_in(layer), call + 1), least, layer):
            return False
        # A row about one trip also sets the cost of the walk, so then each run is offered by itself.
        alike = not names_trip_boarded(self.inputs.changes, change)
        cost = label.cost + _cost_of_change(self, change, seconds)
        waiting = _new_label(self, READY, stop, label.time + seconds, cost, layer, left, NONE)
        _offer_boarding(self, BOARDING if alike else BOARDING_ALONE, waiting, call, run)
        return not alike


@subroutine
def find_cheapest(search: CheapestSearch, time: int, deadline: int, transfers: int, ceiling: int) -> int:
    """The last label of the cheapest journey from `time` that costs less than `ceiling`, or NONE."""
    inputs, goal, tally = search.inputs, search.goals[0], search.frontier.tallies[0]
    goal.cost, goal.label, goal.deadline, goal.transfers = ceiling, NONE, deadline, transfers
    goal.highest_taken = tally.used = tally.waiting = search.bags.used[0] = 0
    for start in range(len(inputs.start_stop)):
        stop, walk = inputs.start_stop[start], inputs.start_walk[start]
        layer = search.inputs.passing(stop, inputs.first_layer)
        cost = _cost_of_end(search, walk + 0, surcharge(search.end_costs.start_surcharge, start))
        in_time = time + walk <= _latest(search, search.corridor.alighted, stop, layer)
        if in_time and _is_promising(search, ready_bound(search.bounds_in(layer), stop + 0), cost, layer):
            node = _new_label(search, STARTING, stop, time + walk, cost, layer, NONE, NONE)
            _push(search, node, ready_bound(search.bounds_in(layer), stop + 0))
    inputs.note_end_walks(search.end_walk)
    best_first(search, search.frontier)
    inputs.erase_end_walks(search.end_walk)
    for node in range(1, tally.used + 1):
        if search.labels[node].bag != NONE:
            search.bags.empty(search.labels[node].bag + 0)
    last: int = NONE if must_give_up(tally) else goal.label
    return last


@inline
def _cost_of_end(search: CheapestSearch, seconds: int, beyond_walking: float) -> int:
    return seconds * search.weights.walking + round(beyond_walking * SECOND)


@inline
def _departure(search: CheapestSearch, call: int, run: int) -> int:
    timeline = search.inputs.timeline
    return timeline.departure(run, call - timeline.first_call[timeline.lane[call]])


@inline
def _latest(search: CheapestSearch, other_way: BestByTransfers, stop: int, layer: int) -> int:
    """The latest time at `stop` from which the rest of the journey can still be made."""
    goal = search.goals[0]
    left = goal.transfers - search.inputs.transfers_in(layer)
    latest: int = goal.deadline if left >= 0 else -NEVER
    if left >= 0 and len(other_way.row_of) > 0:
        # A `via` that this search has still to pass is one that the other must have passed.
        first = 0 if search.inputs.is_before_via(layer + 0) else search.inputs.first_layer
        latest = -min(other_way.least(stop, left), other_way.least(stop, first + left))
    return latest


@inline
def _is_promising(search: CheapestSearch, bound: Bound, cost: int, layer: int) -> bool:
    goal = search.goals[0]
    within: bool = search.inputs.transfers_in(layer) + bound.transfers <= goal.transfers
    return within and cost + bound.cost * SECOND < goal.cost


@inline
def _may_be_cheaper(
    search: CheapestSearch, label: Any, bound: Bound, time: int, cost: int, layer: int
) -> bool:
    """For a successor of `label`, who has set off."""
    ceiling: int = search.goals[0].cost
    return (
        _is_promising(search, bound, cost, layer)
        and cost + _least_by_the_clock(search, label, bound, time, layer) < ceiling
    )


@inline
def _least_by_the_clock(search: CheapestSearch, label: Any, bound: Bound, time: int, layer: int) -> int:
    transfers = search.inputs.transfers_in(layer + 0)
    return search.clock.least_to_come(label.span + 0, time + 0, transfers, bound.transfers)


@inline
def _new_label(
    search: CheapestSearch, kind: int, at: int, time: int, cost: int, layer: int, parent: int, run: int
) -> int:
    node = new_label(search.labels, search.frontier.tallies[0])
    label = search.labels[node]
    label.kind, label.at, label.time, label.cost, label.layer = kind, at, time, cost, layer
    label.parent, label.run, label.bag, label.beaten = parent, run, NONE, 0
    if parent != NONE:
        before = search.labels[parent]
        label.span = search.clock.span_after(time - before.time) if before.kind == STARTING else before.span
    return node


@inline
def _push(search: CheapestSearch, node: int, bound: Bound) -> None:
    label = search.labels[node]
    to_come = bound.cost * SECOND
    # A boarding does without the clock. It is then ridden before a later run that is just as cheap.
    if label.kind == READY or label.kind == ALIGHTED:
        to_come = max(to_come, _least_by_the_clock(search, label, bound, label.time, label.layer))
    label.estimate = label.cost + to_come
    search.frontier.push(node, label.estimate)


@inline
def _standing(search: CheapestSearch, position: int, cost: int, layer: int) -> Standing:
    """Fewer transfers are better, unless `routes` make the rest of the journey depend on their number."""
    if len(search.routes):
        return Standing(position, cost, layer, layer, layer)
    first = layer - search.inputs.transfers_in(layer)
    return Standing(position, cost, layer, first, first + search.inputs.width - 1)


@inline
def _standing_at_stop(search: CheapestSearch, time: int, cost: int, layer: int) -> Standing:
    """An earlier rider is as good if waiting until `time` would leave their cost no higher."""
    return _standing(search, time, cost - time * search.weights.waiting, layer)


@inline
def _board_all(search: CheapestSearch, node: int) -> None:
    """Expand STARTING or READY: board the first run of each lane at the stop."""
    timeline, label = search.inputs.timeline, search.labels[node]
    by_second = search.weights.first_wait if label.kind == STARTING else search.weights.waiting
    bounds = search.bounds_in(label.layer)
    wait = wait_between(timeline.slots, label.time + 0, _last_useful_departure(search, label, by_second))
    for visit in range(timeline.first_visit[label.at], timeline.first_visit[label.at + 1]):
        departure, call = wait.soonest(timeline.slots, visit), timeline.visit[visit] + 0
        if departure == NEVER or not search.inputs.allowed[call] & BOARD:
            continue
        if not _is_next_route(search, call, label.layer + 0):
            continue
        cost = label.cost + (departure - label.time) * by_second
        if _is_promising(search, leaving_bound(bounds, call), cost, label.layer):
            lane = timeline.lane[call]
            end = timeline.first_run[lane + 1]
            run = timeline.first_leaving(call, label.time, timeline.first_run[lane], end)
            if run < end:
                _offer_boarding(search, BOARDING, node, call, run)


@inline
def _is_next_route(search: CheapestSearch, call: int, layer: int) -> bool:
    """Whether `routes` let a rider in `layer` board at `call`."""
    timeline, transfers = search.inputs.timeline, search.inputs.transfers_in(layer)
    return len(search.routes) == 0 or search.routes[transfers] == timeline.route[timeline.lane[call]]


@inline
def _suits_route_after(search: CheapestSearch, bits: Longs, stop: int, layer: int) -> bool:
    """Whether a stop has the bit of the route that a rider in `layer` must change to, if there is one."""
    transfers = search.inputs.transfers_in(layer) + 1
    return len(search.routes) == 0 or has_route(bits, stop, search.routes[transfers] + 0)


@inline
def _last_useful_departure(search: CheapestSearch, label: Any, by_second: int) -> int:
    """For a rider at a stop who pays so much for each second of waiting."""
    until = _latest(search, search.corridor.alighted, label.at, label.layer)
    if label.kind == STARTING:
        until = min(until, label.time + search.clock.longest_first_wait)
    to_come = ready_bound(search.bounds_in(label.layer), label.at + 0).cost
    to_spend = search.goals[0].cost - label.cost - to_come * SECOND
    return min(until, label.time + to_spend // by_second) if by_second else until


@inline
def _offer_boarding(search: CheapestSearch, kind: int, node: int, call: int, run: int) -> None:
    label, weights = search.labels[node], search.weights
    departure = _departure(search, call, run)
    if departure > _latest(search, search.corridor.alighted, label.at, label.layer):
        return
    if label.kind == STARTING and departure - label.time > search.clock.longest_first_wait:
        return
    if _is_next_route(search, call, label.layer + 0):
        cost = label.cost + (departure - label.time) * (
            weights.first_wait if label.kind == STARTING else weights.waiting
        )
        _offer_run(search, kind, node, call, run, departure, cost, label.layer)


@inline
def _offer_run(
    search: CheapestSearch, kind: int, parent: int, call: int, run: int, time: int, cost: int, layer: int
) -> None:
    bound, before = aboard_bound(search.bounds_in(layer), call + 1), search.labels[parent]
    if before.kind == STARTING:  # The boarding also stands for later runs, which may be in other spans.
        is_of_use = _is_promising(search, bound, cost, layer)
    else:
        is_of_use = _may_be_cheaper(search, before, bound, time, cost, layer)
    if is_of_use:
        _push(search, _new_label(search, kind, call, time, cost, layer, parent, run), bound)


@inline
def _wait_for_later(search: CheapestSearch, node: int) -> None:
    """Offer the next run of the lane that could do better than this one."""
    timeline, label, weights = search.inputs.timeline, search.labels[node], search.weights
    later, end = label.run + 1, timeline.first_run[timeline.lane[label.at] + 1]
    waiting_pays = search.labels[label.parent].kind == STARTING and weights.first_wait < weights.waiting
    if (
        weights.waiting == weights.riding
        and not waiting_pays
        and timeline.first_link[later] == timeline.first_link[end]
    ):
        later = max(later, timeline.next_named[label.run])
    if later < end and not _is_cheaper_by_then(search, search.labels[label.parent], label.at, later):
        _offer_boarding(search, BOARDING, label.parent, label.at, later)


@inline
def _is_cheaper_by_then(search: CheapestSearch, waiting: Any, call: int, run: int) -> bool:
    """Whether another rider is ready for this run, and so for all later ones, for less than one `waiting`."""
    if waiting.kind == STARTING:
        return False
    departure = _departure(search, call, run)
    cost = waiting.cost + (departure - waiting.time) * search.weights.waiting
    return search.bags.beats(
        waiting.at + 0, _standing_at_stop(search, departure, cost - 1, waiting.layer + 0)
    )


@inline
def _was_ridden(search: CheapestSearch, node: int) -> bool:
    """Whether the run was boarded here or before, for no more. If not, this boarding is noted."""
    label, bag = search.labels[node], 2 * search.inputs.stop_count() + search.labels[node].run
    cost = label.cost - label.time * search.weights.riding
    standing = _standing(search, label.at + 0, cost, label.layer + 0)
    if search.bags.beats(bag, standing):
        return True
    search.bags.add(bag, standing, node, search.labels)
    return False


@inline
def _ride(search: CheapestSearch, node: int) -> None:
    """Expand a boarding: alight at each later call, and stay aboard if the vehicle goes on."""
    if _was_ridden(search, node):
        return
    inputs, label = search.inputs, search.labels[node]
    timeline, run, layer, cost, time = inputs.timeline, label.run, label.layer + 0, label.cost, label.time + 0
    lane = timeline.lane[label.at]
    for call in range(label.at + 1, timeline.first_call[lane + 1]):
        time = timeline.arrival(run, call - timeline.first_call[lane])
        cost = label.cost + (time - label.time) * search.weights.riding
        bound = aboard_bound(search.bounds_in(layer), call + 0)
        if time > search.goals[0].deadline or not _may_be_cheaper(search, label, bound, time, cost, layer):
            return
        layer = search.inputs.passing(timeline.stop[call], layer)
        if inputs.allowed[call] & ALIGHT:
            _alight(search, node, call, time, cost, layer)
    for link in range(timeline.first_link[run], timeline.first_link[run + 1]):
        _stay_aboard(search, node, link, time, cost, layer)


@inline
def _alight(search: CheapestSearch, boarded: int, call: int, time: int, cost: int, layer: int) -> None:
    inputs, stop, goal = search.inputs, search.inputs.timeline.stop[call], search.goals[0]
    named, bound = inputs.changes.has_rules[stop], alighted_bound(search.bounds_in(layer), stop + 0)
    if not named and time > _latest(search, search.corridor.ready, stop, layer):
        return
    if not _may_be_cheaper(search, search.labels[boarded], bound, time, cost, layer):
        return
    walk, transfers = search.end_walk[stop], search.inputs.transfers_in(layer)
    at_end = walk < NEVER and layer < inputs.width and transfers + 1 >= len(search.routes)
    total = goal.cost
    if at_end and time + walk <= goal.deadline:
        total = cost + _cost_of_end(search, walk + 0, surcharge(search.end_costs.end_surcharge, stop + 0))
    cheapest = total < goal.cost
    bag, may_change = inputs.stop_count() + stop, transfers < goal.transfers
    may_change = may_change and _suits_route_after(search, search.route_stops.changes_to, stop + 0, layer)
    standing = _standing_at_stop(search, time, cost, layer)
    unbeaten = may_change and not search.bags.beats(bag, standing)
    if not (cheapest or unbeaten or (named and may_change)):
        return
    run = search.labels[boarded].run
    node = _new_label(search, ALIGHTED, call, time, cost, layer, boarded, run)
    if cheapest:
        goal.cost, goal.label = total, node
    if unbeaten:
        search.bags.add(bag, standing, node, search.labels)
        _push(search, node, bound)
    if named and may_change:
        take_trip_transfers(search, node, run, stop, time)


@inline
def _change(search: CheapestSearch, node: int) -> None:
    """Expand ALIGHTED: make each change that is open to any run."""
    changes, stop = search.inputs.changes, search.inputs.timeline.stop[search.labels[node].at]
    layer = search.labels[node].layer + 0
    for change in changes_from(changes, stop + 0):
        if _suits_route_after(search, search.route_stops.boards, changes.to_stop[change] + 0, layer):
            _offer_ready(search, node, change, plain_seconds(changes, change))


@inline
def _cost_of_change(search: CheapestSearch, change: int, seconds: int) -> int:
    walk = min(general_terms(search.inputs.changes, change).walk, seconds)
    return search.weights.transfer + walk * search.weights.walking + (seconds - walk) * search.weights.waiting


@inline
def _offer_ready(search: CheapestSearch, left: int, change: int, seconds: int) -> None:
    label, stop = search.labels[left], search.inputs.changes.to_stop[change]
    time, layer = label.time + seconds, search.inputs.passing(stop, label.layer + 1)
    bound = ready_bound(search.bounds_in(layer), stop + 0)
    if time > _latest(search, search.corridor.alighted, stop, layer):
        return
    cost = label.cost + _cost_of_change(search, change, seconds)
    standing = _standing_at_stop(search, time, cost, layer)
    if _may_be_cheaper(search, label, bound, time, cost, layer) and not search.bags.beats(stop + 0, standing):
        node = _new_label(search, READY, stop, time, cost, layer, left, NONE)
        search.bags.add(stop + 0, standing, node, search.labels)
        _push(search, node, bound)


@inline
def _stay_aboard(search: CheapestSearch, boarded: int, link: int, time: int, cost: int, layer: int) -> None:
    timeline, weights = search.inputs.timeline, search.weights
    run, seated = timeline.link_run[link], timeline.link_seated[link]
    lane = timeline.run_lane[run]
    call, departure = timeline.first_call[lane], timeline.departure(run, 0)
    if not search.inputs.allowed[call] & RIDE or departure > search.goals[0].deadline:
        return
    if seated:
        cost += (departure - time) * weights.riding
    else:
        transfers = search.inputs.transfers_in(layer) + 1
        if transfers > search.goals[0].transfers or not _is_next_route(search, call + 0, layer + 1):
            return
        cost, layer = cost + weights.transfer + (departure - time) * weights.waiting, layer + 1
    layer = search.inputs.passing(timeline.stop[call], layer)
    _offer_run(search, SEATED if seated else SAME_VEHICLE, boarded, call, run, departure, cost, layer)
