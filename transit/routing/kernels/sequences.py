"""Riding a sequence of routes with no clock, boarding and alighting wherever it costs least."""

from typing import NamedTuple

from transit.graph.arrays import Ints
from transit.graph.timeline import ALIGHT, BOARD
from transit.graph.transfer_rules import NEVER
from transit.routing.kernels.bounds import Bounds
from transit.routing.kernels.course import Course
from transit.routing.kernels.relaxation import RATE_BITS, Prices, least_price
from transit.search.compiled import inline, kernel
from transit.search.references import by_reference


class Clockless(NamedTuple):
    course: Course
    hop: Ints  # by call: typical seconds to the next
    lane_wait: Ints  # by lane: the typical cost of waiting for it
    prices: Prices
    bounds: Bounds


@kernel
def ride_route(clockless: Clockless, route: int, ready: Ints, ready_next: Ints) -> int:
    """From the cost of being `ready` at each stop, that of being ready again after `route`, and of ending."""
    problem = by_reference(clockless)
    course, ending = problem.course, NEVER
    timeline = course.timeline
    for lane in range(len(timeline.route)):
        if timeline.route[lane] != route:
            continue
        aboard = NEVER
        for call in range(timeline.first_call[lane], timeline.first_call[lane + 1]):
            stop = timeline.stop[call]
            if aboard < NEVER and course.access[call] & ALIGHT:
                _change(problem, stop, aboard, ready_next)
                if course.end_walk[stop] < NEVER:
                    ending = min(
                        ending, aboard + (course.end_walk[stop] * problem.prices.walking >> RATE_BITS)
                    )
            if course.access[call] & BOARD:
                aboard = min(aboard, ready[stop] + problem.lane_wait[lane])
            aboard += problem.hop[call] * problem.prices.riding >> RATE_BITS
    return ending


@inline
def _change(problem: Clockless, stop: int, cost: int, ready: Ints) -> None:
    changes, prices = problem.course.changes, problem.prices
    for change in range(changes.first[stop], changes.first[stop + 1]):
        onward = changes.to_stop[change]
        ready[onward] = min(ready[onward], cost + prices.transfer + least_price(changes, change, prices))


@kernel
def estimate_routes(clockless: Clockless, ready: Ints, by_route: Ints) -> None:
    """For each route, the least cost of a whole way that takes it next."""
    problem = by_reference(clockless)
    timeline = problem.course.timeline
    for stop in range(len(ready)):
        if ready[stop] >= NEVER:
            continue
        for call in timeline.visit[timeline.first_visit[stop] : timeline.first_visit[stop + 1]]:
            if problem.course.access[call] & BOARD:
                lane = timeline.lane[call]
                first_hop = problem.hop[call] * problem.prices.riding >> RATE_BITS
                cost = (
                    ready[stop] + problem.lane_wait[lane] + first_hop + problem.bounds.aboard[call + 1].cost
                )
                by_route[timeline.route[lane]] = min(by_route[timeline.route[lane]], cost)
