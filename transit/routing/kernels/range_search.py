"""Finds the unbeaten journeys of a span of departure times, as range RAPTOR does.

There is one search for each time, latest first. They share their tables, so each follows only what setting
off earlier improves. A *departure* is one number: its time in the high 32 bits, and in the low ones its index
in `SearchInput.start_stop`.
"""

import numpy as np

from transit.base.arrays import NONE, Ints, Longs
from transit.compiled.decorators import (
    allocating_kernel,
    inline,
    kernel,
    settled,
    settled_by_reference,
    subroutine,
)
from transit.compiled.frontiers import must_give_up
from transit.compiled.references import by_reference
from transit.graph.timeline import BOARD
from transit.graph.transfer_rules import NEVER
from transit.routing.kernels.cheapest import SECOND, CheapestSearch, find_cheapest
from transit.routing.kernels.earliest import (
    EarliestSearch,
    demand_sooner,
    erase_tables,
    free_labels,
    offer_ready,
)
from transit.routing.kernels.perimeter import Perimeter, forget_perimeter, search_in_turns
from transit.routing.kernels.search_input import SearchInput
from transit.routing.kernels.tracing import JourneyBuffers, trace

_START_BITS = 32  # the low bits of a departure


@settled
@allocating_kernel
def departures_between(inputs: SearchInput, first: int, end: int) -> Longs:
    """Each departure in `[first, end)` that just catches a run."""
    timeline, departures = by_reference(inputs).timeline, [0][:0]
    for start in range(len(inputs.start_stop)):
        stop, walk = inputs.start_stop[start], inputs.start_walk[start]
        for call in timeline.visit[timeline.first_visit[stop] : timeline.first_visit[stop + 1]]:
            lane = timeline.lane[call]
            position, end_run = call - timeline.first_call[lane], timeline.first_run[lane + 1]
            run = timeline.first_leaving(call, first + walk, timeline.first_run[lane], end_run)
            while (
                inputs.allowed[call] & BOARD
                and run < end_run
                and timeline.departure(run, position) < end + walk
            ):
                departures.append(((timeline.departure(run, position) - walk) << _START_BITS) + start)
                run += 1
    return np.array(departures, np.int64)


@settled_by_reference
@kernel
def list_journeys(
    search: EarliestSearch,
    perimeter: Perimeter,
    tracer: CheapestSearch,
    buffers: JourneyBuffers,
    last_time: int,
    departures: Longs,
    deadlines: Ints,
    fewest_transfers: int,
    any_will_do: bool,
    arrivals: Ints,
) -> int:
    """How many journeys were found, or NONE if a search gave up.

    They are those of `departures`, which rise and lie before `last_time`, or else those from `last_time` on.
    `deadlines` has the latest arrival to look for with each number of transfers, and never rises.
    No journey is in time with fewer than `fewest_transfers`.
    If `any_will_do`, it ends at the first arrival that it finds, and leaves that in `earliest`.
    `arrivals`, unless empty, gets the earliest time to alight by stop and transfers.
    """
    time, left, found = last_time, len(departures), 0
    _begin(search, departures[0] >> _START_BITS if left else time, deadlines, fewest_transfers)
    search.limits[0].any_will_do = any_will_do
    for start in range(len(search.inputs.start_stop)):
        _set_off(search, start, time)
    while True:
        search_in_turns(search, perimeter)
        free_labels(search)
        if must_give_up(search.frontier.tallies[0]):
            return NONE
        for transfers in range(search.inputs.width):
            arrival = search.earliest[transfers]
            if arrival == NEVER or arrival != search.latest[transfers]:
                continue
            demand_sooner(search, arrival, transfers)
            if time < last_time or len(departures) == 0:
                last_label = find_cheapest(tracer, -arrival, -time, transfers, (arrival - time + 1) * SECOND)
                if last_label == NONE or not trace(tracer, last_label, buffers, found):
                    return NONE
                found += 1
        if left == 0:
            break
        time = departures[left - 1] >> _START_BITS
        while left > 0 and departures[left - 1] >> _START_BITS == time:
            left -= 1
            _set_off(search, departures[left] & ((1 << _START_BITS) - 1), time)
    for stop in range(len(arrivals)):
        for layer in range(arrivals.shape[1]):
            arrivals[stop, layer] = search.alighted.least(stop, layer)
    search.inputs.erase_end_walks(search.end_walk)
    erase_tables(search)
    forget_perimeter(search, perimeter)
    return found


@inline
def _begin(search: EarliestSearch, first_time: int, deadlines: Ints, fewest_transfers: int) -> None:
    search.limits[0].first_estimate, search.limits[0].fewest_transfers = first_time, fewest_transfers
    search.inputs.note_end_walks(search.end_walk)
    for transfers in range(len(search.earliest)):
        search.latest[transfers] = NEVER if transfers < len(deadlines) else -NEVER
        search.earliest[transfers] = NEVER
    for transfers in range(len(deadlines)):
        if transfers == 0 or deadlines[transfers] < deadlines[transfers - 1]:
            demand_sooner(search, deadlines[transfers] + 1, transfers)


@subroutine
def _set_off(search: EarliestSearch, start: int, time: int) -> None:
    inputs = search.inputs
    offer_ready(search, inputs.start_stop[start], time + inputs.start_walk[start], inputs.first_layer)


@settled_by_reference
@kernel
def list_cheapest(
    search: CheapestSearch, buffers: JourneyBuffers, time: int, deadline: int, transfers: int, ceiling: int
) -> int:
    """How many journeys were found, one or none; or NONE if there was no room."""
    last_label = find_cheapest(search, time, deadline, transfers, ceiling)
    if last_label == NONE:
        return 0
    return 1 if trace(search, last_label, buffers, 0) else NONE
