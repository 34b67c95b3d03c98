"""The unbeaten journeys of a span of departures: a search for each, latest first, on the same tables."""

import numpy as np

from transit.graph.arrays import NONE, Ints, Longs
from transit.graph.timeline import BOARD
from transit.graph.transfer_rules import NEVER
from transit.routing.kernels.cheapest import SECOND, CheapestSearch, find_cheapest
from transit.routing.kernels.course import Course
from transit.routing.kernels.earliest import EarliestSearch, demand_sooner, free_labels, offer_ready
from transit.routing.kernels.frontiers import must_give_up
from transit.routing.kernels.tracing import Findings, trace
from transit.search.compiled import allocating_kernel, inline, kernel, settled, subroutine
from transit.search.loop import best_first
from transit.search.references import by_reference

WORTH_A_TRANSFER = 3600  # seconds


@allocating_kernel
def departures_between(course: Course, first: int, end: int) -> Longs:
    """Each time in `[first, end)` to set off for a run, shifted left by 32, plus its start."""
    timeline, departures = by_reference(course).timeline, [0][:0]
    for start in range(len(course.start_stop)):
        stop, walk = course.start_stop[start], course.start_walk[start]
        for call in timeline.visit[timeline.first_visit[stop] : timeline.first_visit[stop + 1]]:
            lane = timeline.lane[call]
            position, end_run = call - timeline.first_call[lane], timeline.first_run[lane + 1]
            run = timeline.first_leaving(call, first + walk, timeline.first_run[lane], end_run)
            while (
                course.access[call] & BOARD
                and run < end_run
                and timeline.departure(run, position) < end + walk
            ):
                departures.append(((timeline.departure(run, position) - walk) << 32) + start)
                run += 1
    return np.array(departures, np.int64)


@subroutine
def _search_from(search: EarliestSearch, time: int, starts: Longs) -> None:
    """Improve the tables for a rider who sets off at `time` for the starts in the low bits of `starts`."""
    course = search.course
    for key in starts:
        start = key & 0xFFFFFFFF
        offer_ready(search, course.start_stop[start], time + course.start_walk[start], course.first_column)
    best_first(search, search.frontier)
    free_labels(search)


@settled
@kernel
def list_journeys(
    searches: tuple[EarliestSearch, CheapestSearch, Findings],
    departures: Longs,
    deadline: int,
    list_first: bool,
    enough: int,
    arrivals: Ints,
) -> int:
    """How many journeys were found, or NONE if a search gave up. It stops after `enough` that are not slow.

    The first of `departures` stands for all later ones too; its journeys count only if `list_first`.
    `arrivals`, unless empty, gets the earliest time to alight by stop and transfers.
    """
    search, tracer, findings = by_reference(searches[0]), by_reference(searches[1]), by_reference(searches[2])
    found = first = listed = 0
    for transfers in range(len(search.earliest)):
        search.latest[transfers] = deadline if transfers < search.course.width else -NEVER
        search.earliest[transfers] = NEVER
    demand_sooner(search, deadline + 1, found)
    while first < len(departures) and listed < enough:
        time, end = departures[first] >> 32, first + 1
        while end < len(departures) and departures[end] >> 32 == time:
            end += 1
        _search_from(search, time, departures[first:end])
        if must_give_up(search.frontier.tallies[0]):
            return NONE
        for transfers in range(search.course.width):
            arrival = search.earliest[transfers]
            if arrival == NEVER or arrival != search.latest[transfers]:
                continue
            demand_sooner(search, arrival + 0, transfers)
            if list_first or first > 0:
                last_step = find_cheapest(tracer, -arrival, -time, transfers, (arrival - time + 1) * SECOND)
                if last_step == NONE or not trace(tracer, last_step, findings, found):
                    return NONE
                findings.journeys[found].slow = _is_slow(search.earliest, transfers)
                listed += 1 - findings.journeys[found].slow
                found += 1
        first = end
    for stop in range(len(arrivals)):
        for column in range(arrivals.shape[1]):
            arrivals[stop, column] = search.arrived.least(stop, column)
    search.covered.erase()
    search.arrived.erase()
    search.ready.erase()
    return found


@settled
@kernel
def list_cheapest(
    searches: tuple[CheapestSearch, Findings], time: int, deadline: int, transfers: int, ceiling: int
) -> int:
    """How many journeys were found, one or none; or NONE if there was no room."""
    search, findings = by_reference(searches[0]), by_reference(searches[1])
    last_step = find_cheapest(search, time, deadline, transfers, ceiling)
    if last_step == NONE:
        return 0
    return 1 if trace(search, last_step, findings, 0) else NONE


@inline
def _is_slow(earliest: Ints, transfers: int) -> bool:
    slow = False
    for more in range(transfers + 1, len(earliest)):
        slow |= earliest[more] < earliest[transfers] - WORTH_A_TRANSFER * (more - transfers)
    return slow
