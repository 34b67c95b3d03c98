"""The heuristic: exact answers to the relaxed problem, in which there is no clock and nobody waits."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.graph.arrays import Bools, Ints
from transit.graph.changes import Changes
from transit.graph.timeline import ALIGHT, BOARD, RIDE
from transit.graph.transfer_rules import NEVER
from transit.routing.kernels.course import Course
from transit.search.compiled import compiled_methods, inline, kernel
from transit.search.loop import best_first
from transit.search.references import by_reference

BOUND = np.dtype([("cost", np.int32), ("transfers", np.int32)])
UNREACHABLE = 100  # transfers
RATE_BITS = 10  # a rate is a whole number of 1024ths


class Bounds(NamedTuple):
    """The least cost and the fewest transfers still to come. Each is least by its own way."""

    aboard: NDArray[Any]  # of BOUND, by call: on a run as it reaches the call
    arrived: NDArray[Any]  # by stop: having left a run
    ready: NDArray[Any]  # by stop: free to board


class Prices(NamedTuple):
    riding: int
    waiting: int
    walking: int
    transfer: int  # in seconds
    counted: int  # 1 to count transfers, 0 to leave that bound at zero


@compiled_methods
class _Line(NamedTuple):
    """First in, first out; a node that already waits keeps its place."""

    ring: Ints
    waiting: Bools
    ends: Ints  # where to pop, and where to push

    def is_empty(self) -> bool:
        empty: bool = self.ends[0] == self.ends[1]
        return empty

    def pop(self) -> int:
        node: int = self.ring[self.ends[0]]
        self.ends[0] = self.ends[0] + 1 if self.ends[0] + 1 < len(self.ring) else 0
        self.waiting[node] = False
        return node

    def join(self, node: int) -> None:
        if not self.waiting[node]:
            self.waiting[node] = True
            self.ring[self.ends[1]] = node
            self.ends[1] = self.ends[1] + 1 if self.ends[1] + 1 < len(self.ring) else 0


@compiled_methods
class Relaxation(NamedTuple):
    """Spreads the bounds back from the journey's end. Its nodes are the stops twice, then the lanes."""

    course: Course
    changes_into: Changes
    hop: Ints  # by call: seconds to the next
    lane_wait: Ints  # by lane: a cost for boarding it; zero for a true bound
    prices: Prices
    bounds: Bounds
    line: _Line
    last_improved: Ints  # by lane: the furthest call whose bound has still to be carried back

    def is_obsolete(self, node: int) -> bool:
        return False

    def ends_at(self, node: int) -> bool:
        return False

    def expand(self, node: int) -> None:
        stops = len(self.course.end_walk)
        if node < stops:
            _back_aboard(self, node)
        elif node < 2 * stops:
            _back_over_changes(self, node - stops)
        else:
            _back_along_lane(self, node - 2 * stops)


def new_relaxation(
    course: Course, changes_into: Changes, hop: Ints, lane_wait: Ints, prices: Prices
) -> Relaxation:
    stops, lanes = len(course.end_walk), len(lane_wait)
    nodes = 2 * stops + lanes
    bounds = Bounds(np.empty(len(hop), BOUND), np.empty(stops, BOUND), np.empty(stops, BOUND))
    line = _Line(np.empty(nodes + 1, np.int32), np.zeros(nodes, np.bool_), np.zeros(2, np.int32))
    return Relaxation(course, changes_into, hop, lane_wait, prices, bounds, line, np.zeros(lanes, np.int32))


@kernel
def relax(problem: Relaxation) -> None:
    relaxation = by_reference(problem)
    bounds, end_walk = relaxation.bounds, relaxation.course.end_walk
    _forget(bounds.aboard)
    _forget(bounds.arrived)
    _forget(bounds.ready)
    for stop in range(len(end_walk)):
        if end_walk[stop] < NEVER:
            _lower(bounds.arrived[stop], end_walk[stop] * relaxation.prices.walking >> RATE_BITS, 0)
            relaxation.line.join(stop)
    best_first(relaxation, relaxation.line)


@inline
def _forget(bounds: NDArray[Any]) -> None:
    for row in range(len(bounds)):
        bounds[row].cost, bounds[row].transfers = NEVER, UNREACHABLE


@inline
def _lower(bound: Any, cost: int, transfers: int) -> bool:
    improved: bool = (cost < bound.cost) | (transfers < bound.transfers)
    bound.cost, bound.transfers = min(bound.cost, cost), min(bound.transfers, transfers)
    return improved


@inline
def _lower_aboard(relaxation: Relaxation, call: int, cost: int, transfers: int) -> None:
    if _lower(relaxation.bounds.aboard[call], cost, transfers):
        lane = relaxation.course.timeline.lane[call]
        relaxation.last_improved[lane] = max(relaxation.last_improved[lane], call)
        relaxation.line.join(2 * len(relaxation.course.end_walk) + lane)


@inline
def _back_aboard(relaxation: Relaxation, stop: int) -> None:
    timeline, left = relaxation.course.timeline, relaxation.bounds.arrived[stop]
    for visit in range(timeline.first_visit[stop], timeline.first_visit[stop + 1]):
        call = timeline.visit[visit]
        if relaxation.course.access[call] & ALIGHT:
            _lower_aboard(relaxation, call, left.cost, left.transfers)


@inline
def _back_over_changes(relaxation: Relaxation, stop: int) -> None:
    changes, prices, left = relaxation.changes_into, relaxation.prices, relaxation.bounds.ready[stop]
    cost, transfers = left.cost + prices.transfer, left.transfers + prices.counted
    for change in range(changes.first[stop], changes.first[stop + 1]):
        price = least_price(changes, change, prices)
        if _lower(relaxation.bounds.arrived[changes.to_stop[change]], cost + price, transfers):
            relaxation.line.join(changes.to_stop[change])


@inline
def least_price(changes: Changes, change: int, prices: Prices) -> int:
    seconds: int = changes.plain_seconds[change]
    if seconds == NEVER:
        seconds = changes.details[change].least
        return seconds * min(prices.waiting, prices.walking) >> RATE_BITS
    walk: int = 0 if prices.waiting == prices.walking else min(seconds, changes.details[change].walk)
    return (seconds - walk) * prices.waiting + walk * prices.walking >> RATE_BITS


@inline
def _back_along_lane(relaxation: Relaxation, lane: int) -> None:
    course, bounds, prices = relaxation.course, relaxation.bounds, relaxation.prices
    timeline, furthest = course.timeline, relaxation.last_improved[lane]
    relaxation.last_improved[lane] = 0
    cost, transfers = bounds.aboard[furthest].cost, bounds.aboard[furthest].transfers
    wait = relaxation.lane_wait[lane]
    for call in range(furthest - 1, timeline.first_call[lane] - 1, -1):
        cost += relaxation.hop[call] * prices.riding >> RATE_BITS
        stop, aboard = timeline.stop[call], bounds.aboard[call]
        if course.access[call] & BOARD and _lower(bounds.ready[stop], cost + wait, transfers):
            relaxation.line.join(len(course.end_walk) + stop)
        cost, transfers = min(cost, aboard.cost), min(transfers, aboard.transfers)
        aboard.cost, aboard.transfers = cost, transfers
    for feeder in range(timeline.first_feeder[lane], timeline.first_feeder[lane + 1]):
        last_call = timeline.first_call[timeline.feeder_lane[feeder] + 1] - 1
        if course.access[last_call] & RIDE:
            if timeline.feeder_seated[feeder]:
                _lower_aboard(relaxation, last_call, cost, transfers)
            else:
                _lower_aboard(
                    relaxation, last_call, cost + wait + prices.transfer, transfers + prices.counted
                )
