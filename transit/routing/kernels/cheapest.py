"""A* on weighted cost: the one cheapest journey, with the way it was found.

It also finds the legs of every listed journey: run against time from a known arrival, inside the corridor
that the search for that arrival left, with time priced far above walking.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.graph.arrays import NONE, Ints
from transit.graph.timeline import ALIGHT, BOARD, RIDE
from transit.graph.transfer_rules import NEVER
from transit.routing.kernels.bounds import Bounds
from transit.routing.kernels.course import Course
from transit.routing.kernels.frontiers import Heap, must_give_up, new_label
from transit.routing.kernels.named_changes import change_by_name
from transit.routing.kernels.records import Records
from transit.search.compiled import compiled_methods, inline, subroutine
from transit.search.loop import best_first

STEP = np.dtype(
    [
        ("cost", np.int64),
        ("estimate", np.int64),
        ("at", np.int32),  # a stop if it is WAITING or STARTING, else a call
        ("time", np.int32),
        ("run", np.int32),
        ("parent", np.int32),
        ("sibling", np.int32),  # the step before it in the same bag
        ("bag", np.int32),
        ("kind", np.int16),
        ("column", np.int16),
        ("beaten", np.int32),
    ]
)
GOAL = np.dtype(
    [("cost", np.int64), ("step", np.int64), ("deadline", np.int64), ("transfers", np.int64)]
)  # the cheapest so far, and the limits
# At a stop before the first ride, or between two; just alighted; then the ways onto a run.
STARTING, WAITING, ALIGHTED, BOARDING, BOARDING_ALONE, SEATED, SAME_VEHICLE = range(7)
SECOND = 10**9  # of cost
_COMPARISONS_PER_LABEL = 8  # as work; bags grow long when waiting is free


class Rates(NamedTuple):
    first_wait: int
    riding: int
    waiting: int
    walking: int
    transfer: int


class Corridor(NamedTuple):
    """The earliest times that a search in the other direction found. Empty if there was none."""

    arrived: Records
    ready: Records


@compiled_methods
class CheapestSearch(NamedTuple):
    course: Course
    rates: Rates
    bounds: Bounds
    earliest_end: int  # no journey ends before this
    corridor: Corridor
    routes: Ints  # if any: the route to take after each number of transfers
    steps: NDArray[Any]
    bags: Ints  # the last of the unbeaten steps: by stop when waiting, by stop when alighted, by run
    goals: NDArray[Any]
    frontier: Heap

    def is_obsolete(self, node: int) -> bool:
        beaten: bool = self.steps[node].beaten != 0
        return beaten

    def ends_at(self, node: int) -> bool:
        return must_give_up(self.frontier.tallies[0]) or self.steps[node].estimate >= self.goals[0].cost

    def expand(self, node: int) -> None:
        self.frontier.tallies[0].expanded += 1
        kind = self.steps[node].kind
        if kind <= WAITING:
            _board_all(self, node)
        elif kind == ALIGHTED:
            _change(self, node)
        else:
            if kind == BOARDING:
                _wait_for_later(self, node)
            _ride(self, node)

    def take_plain_change(self, left: int, change: int, seconds: int) -> None:
        _offer_waiting(self, left, change, seconds)

    def take_named_change(
        self, left: int, change: int, seconds: int, call: int, run: int, or_later: bool
    ) -> bool:
        step, stop = self.steps[left], self.course.changes.to_stop[change]
        column = self.course.passing(stop, step.column + 1)
        departure, rates = _departure(self, call, run), self.rates
        least = step.cost + rates.transfer + (departure - step.time) * min(rates.waiting, rates.walking)
        if departure > _latest(self, self.corridor.arrived, stop, column):
            return False
        if not _is_promising(self, self.bounds.aboard[call + 1], least, column):
            return False
        # A row about one trip also sets the price of the walk, so then each run is offered by itself.
        alike: bool = self.course.changes.details[change].most_onto_trip == NONE
        cost = step.cost + _price_of_change(self, change, seconds)
        waiting = _new_step(self, WAITING, stop, step.time + seconds, cost, column, left, NONE)
        _offer_boarding(self, BOARDING if alike else BOARDING_ALONE, waiting, call, run)
        return not alike


@subroutine
def find_cheapest(search: CheapestSearch, time: int, deadline: int, transfers: int, ceiling: int) -> int:
    """The last step of the cheapest journey from `time` that costs less than `ceiling`, or NONE."""
    course, goal, tally = search.course, search.goals[0], search.frontier.tallies[0]
    goal.cost, goal.step, goal.deadline, goal.transfers = ceiling, NONE, deadline, transfers
    tally.used = tally.waiting = 0
    for start in range(len(course.start_stop)):
        stop, walk = course.start_stop[start], course.start_walk[start]
        column, cost = search.course.passing(stop, course.first_column), walk * search.rates.walking
        in_time = time + walk <= _latest(search, search.corridor.arrived, stop, column)
        if in_time and _is_promising(search, search.bounds.ready[stop], cost, column):
            node = _new_step(search, STARTING, stop, time + walk, cost, column, NONE, NONE)
            _push(search, node, search.bounds.ready[stop])
    best_first(search, search.frontier)
    for node in range(1, tally.used + 1):
        if search.steps[node].bag != NONE:
            search.bags[search.steps[node].bag] = NONE
    last: int = NONE if must_give_up(tally) else goal.step
    return last


@inline
def _departure(search: CheapestSearch, call: int, run: int) -> int:
    timeline = search.course.timeline
    return timeline.departure(run, call - timeline.first_call[timeline.lane[call]])


@inline
def _latest(search: CheapestSearch, other_way: Records, stop: int, column: int) -> int:
    """The latest time at `stop` from which the rest of the journey can still be made."""
    goal = search.goals[0]
    left = goal.transfers - search.course.transfers_in(column)
    latest: int = goal.deadline if left >= 0 else -NEVER
    if left >= 0 and len(other_way.row_of) > 0:
        latest = -min(other_way.least(stop, left), other_way.least(stop, search.course.first_column + left))
    return latest


@inline
def _is_promising(search: CheapestSearch, bound: Any, cost: int, column: int) -> bool:
    goal = search.goals[0]
    within: bool = search.course.transfers_in(column) + bound.transfers <= goal.transfers
    return within and cost + bound.cost * SECOND < goal.cost


@inline
def _least_by_the_clock(search: CheapestSearch, bound: Any, time: int) -> int:
    """The time until `earliest_end` must be spent somehow, which `bounds` knows nothing of.

    It holds between rides only: before the first, time may pass more cheaply.
    """
    rates, transfers = search.rates, int(bound.transfers)
    slowest = min(rates.riding, rates.waiting, rates.walking)
    return max(search.earliest_end - time, 0) * slowest + transfers * rates.transfer


@inline
def _new_step(
    search: CheapestSearch, kind: int, at: int, time: int, cost: int, column: int, parent: int, run: int
) -> int:
    node = new_label(search.steps, search.frontier.tallies[0])
    step = search.steps[node]
    step.kind, step.at, step.time, step.cost, step.column = kind, at, time, cost, column
    step.parent, step.run, step.bag, step.beaten = parent, run, NONE, 0
    return node


@inline
def _push(search: CheapestSearch, node: int, bound: Any) -> None:
    step = search.steps[node]
    by_the_clock = _least_by_the_clock(search, bound, step.time) if step.kind in (WAITING, ALIGHTED) else 0
    step.estimate = step.cost + max(bound.cost * SECOND, by_the_clock)
    search.frontier.push(node, step.estimate)


@inline
def _serves_as(search: CheapestSearch, column: int, other: int) -> bool:
    """Whether a rider in `column` can do all that one in `other` can."""
    return column == other or (
        len(search.routes) == 0 and 0 < other - column <= search.course.transfers_in(other)
    )


@inline
def _is_beaten(search: CheapestSearch, bag: int, time: int, cost: int, column: int) -> bool:
    """Whether a step in a stop's bag could wait until `time` and cost no more. Drops those it beats."""
    node, after, compared = search.bags[bag], NONE, 0
    while node != NONE:
        step = search.steps[node]
        compared += 1
        if compared % _COMPARISONS_PER_LABEL == 0:
            search.frontier.tallies[0].allowance -= 1
        saving = cost - step.cost - (time - step.time) * search.rates.waiting
        if step.time <= time and saving >= 0 and _serves_as(search, step.column, column):
            return True
        if step.time >= time and saving <= 0 and _serves_as(search, column, step.column):
            step.beaten = 1
            if after == NONE:
                search.bags[bag] = step.sibling
            else:
                search.steps[after].sibling = step.sibling
        else:
            after = node
        node = step.sibling
    return False


@inline
def _put_in(search: CheapestSearch, bag: int, node: int) -> None:
    if search.frontier.tallies[0].full == 0:
        step = search.steps[node]
        step.bag, step.sibling, search.bags[bag] = bag, search.bags[bag], node


@inline
def _board_all(search: CheapestSearch, node: int) -> None:
    timeline, step = search.course.timeline, search.steps[node]
    for visit in range(timeline.first_visit[step.at], timeline.first_visit[step.at + 1]):
        call = timeline.visit[visit]
        if not search.course.access[call] & BOARD:
            continue
        if _is_promising(search, search.bounds.aboard[call + 1], step.cost, step.column):
            lane = timeline.lane[call]
            end = timeline.first_run[lane + 1]
            run = timeline.first_leaving(call, step.time, timeline.first_run[lane], end)
            if run < end:
                _offer_boarding(search, BOARDING, node, call, run)


@inline
def _offer_boarding(search: CheapestSearch, kind: int, node: int, call: int, run: int) -> None:
    timeline, step, rates = search.course.timeline, search.steps[node], search.rates
    departure = _departure(search, call, run)
    if departure > _latest(search, search.corridor.arrived, step.at, step.column):
        return
    if (
        len(search.routes) == 0
        or search.routes[search.course.transfers_in(step.column)] == timeline.route[timeline.lane[call]]
    ):
        cost = step.cost + (departure - step.time) * (
            rates.first_wait if step.kind == STARTING else rates.waiting
        )
        _offer_run(search, kind, node, call, run, departure, cost, step.column)


@inline
def _offer_run(
    search: CheapestSearch, kind: int, parent: int, call: int, run: int, time: int, cost: int, column: int
) -> None:
    bound = search.bounds.aboard[call + 1]
    if _is_promising(search, bound, cost, column):
        _push(search, _new_step(search, kind, call, time, cost, column, parent, run), bound)


@inline
def _wait_for_later(search: CheapestSearch, node: int) -> None:
    """Offer the next run of the lane that could do better than this one."""
    timeline, step, rates = search.course.timeline, search.steps[node], search.rates
    later, end = step.run + 1, timeline.first_run[timeline.lane[step.at] + 1]
    waiting_pays = search.steps[step.parent].kind == STARTING and rates.first_wait < rates.waiting
    if (
        rates.waiting == rates.riding
        and not waiting_pays
        and timeline.first_link[later] == timeline.first_link[end]
    ):
        later = max(later, timeline.next_named[step.run])
    if later < end:
        _offer_boarding(search, BOARDING, step.parent, step.at, later)


@inline
def _was_ridden(search: CheapestSearch, node: int) -> bool:
    """Whether the run was boarded here or before, for no more. If not, this boarding is noted."""
    step, bag = search.steps[node], 2 * len(search.course.end_walk) + search.steps[node].run
    other = search.bags[bag]
    while other != NONE:
        rival = search.steps[other]
        cheaper = rival.cost + (step.time - rival.time) * search.rates.riding <= step.cost
        if rival.at <= step.at and cheaper and _serves_as(search, rival.column, step.column):
            return True
        other = rival.sibling
    _put_in(search, bag, node)
    return False


@inline
def _ride(search: CheapestSearch, node: int) -> None:
    if _was_ridden(search, node):
        return
    course, step = search.course, search.steps[node]
    timeline, run, column, cost, time = course.timeline, step.run, step.column + 0, step.cost, step.time + 0
    lane = timeline.lane[step.at]
    for call in range(step.at + 1, timeline.first_call[lane + 1]):
        time = timeline.arrival(run, call - timeline.first_call[lane])
        cost = step.cost + (time - step.time) * search.rates.riding
        if time > search.goals[0].deadline or not _is_promising(
            search, search.bounds.aboard[call], cost, column
        ):
            return
        column = search.course.passing(timeline.stop[call], column)
        if course.access[call] & ALIGHT:
            _alight(search, node, call, time, cost, column)
    for link in range(timeline.first_link[run], timeline.first_link[run + 1]):
        _stay_aboard(search, node, link, time, cost, column)


@inline
def _alight(search: CheapestSearch, boarded: int, call: int, time: int, cost: int, column: int) -> None:
    course, stop, goal = search.course, search.course.timeline.stop[call], search.goals[0]
    named, bound = course.changes.has_rules[stop], search.bounds.arrived[stop]
    if not named and time > _latest(search, search.corridor.ready, stop, column):
        return
    if not _is_promising(search, bound, cost, column):
        return
    if cost + _least_by_the_clock(search, bound, time) >= goal.cost:
        return
    walk, transfers = course.end_walk[stop], search.course.transfers_in(column)
    at_end = walk < NEVER and column < course.width and transfers + 1 >= len(search.routes)
    cheapest = at_end and time + walk <= goal.deadline and cost + walk * search.rates.walking < goal.cost
    bag, may_change = len(course.end_walk) + stop, transfers < goal.transfers
    unbeaten = may_change and not _is_beaten(search, bag, time, cost, column)
    if not (cheapest or unbeaten or (named and may_change)):
        return
    run = search.steps[boarded].run
    node = _new_step(search, ALIGHTED, call, time, cost, column, boarded, run)
    if cheapest:
        goal.cost, goal.step = cost + walk * search.rates.walking, node
    if unbeaten:
        _put_in(search, bag, node)
        _push(search, node, bound)
    if named and may_change:
        change_by_name(search, node, run, stop, time)


@inline
def _change(search: CheapestSearch, node: int) -> None:
    changes, stop = search.course.changes, search.course.timeline.stop[search.steps[node].at]
    for change in range(changes.first[stop], changes.first[stop + 1]):
        _offer_waiting(search, node, change, changes.plain_seconds[change])


@inline
def _price_of_change(search: CheapestSearch, change: int, seconds: int) -> int:
    walk: int = min(search.course.changes.details[change].walk, seconds)
    return search.rates.transfer + walk * search.rates.walking + (seconds - walk) * search.rates.waiting


@inline
def _offer_waiting(search: CheapestSearch, left: int, change: int, seconds: int) -> None:
    step, stop = search.steps[left], search.course.changes.to_stop[change]
    time, column, bound = (
        step.time + seconds,
        search.course.passing(stop, step.column + 1),
        search.bounds.ready[stop],
    )
    if time > _latest(search, search.corridor.arrived, stop, column):
        return
    cost = step.cost + _price_of_change(search, change, seconds)
    if cost + _least_by_the_clock(search, bound, time) >= search.goals[0].cost:
        return
    if _is_promising(search, bound, cost, column) and not _is_beaten(search, stop, time, cost, column):
        node = _new_step(search, WAITING, stop, time, cost, column, left, NONE)
        _put_in(search, stop, node)
        _push(search, node, bound)


@inline
def _stay_aboard(search: CheapestSearch, boarded: int, link: int, time: int, cost: int, column: int) -> None:
    timeline, rates = search.course.timeline, search.rates
    run, seated = timeline.link_run[link], timeline.link_seated[link]
    lane = timeline.run_lane[run]
    call, departure = timeline.first_call[lane], timeline.departure(run, 0)
    if not search.course.access[call] & RIDE or departure > search.goals[0].deadline:
        return
    if seated:
        cost += (departure - time) * rates.riding
    else:
        transfers = search.course.transfers_in(column) + 1
        if transfers > search.goals[0].transfers or (
            len(search.routes) > 0 and search.routes[transfers] != timeline.route[lane]
        ):
            return
        cost, column = cost + rates.transfer + (departure - time) * rates.waiting, column + 1
    column = search.course.passing(timeline.stop[call], column)
    _offer_run(search, SEATED if seated else SAME_VEHICLE, boarded, call, run, departure, cost, column)
