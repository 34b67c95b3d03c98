"""The one journey of least weighted cost."""

from collections.abc import Sequence
from typing import NamedTuple

from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.clock import NO_CLOCK, ClockBounds, ClockWeights, EarliestArrivals, clock_bounds
from transit.routing.bounds.spreading import Bounds
from transit.routing.kernels.cheapest import HIGHEST_COST, SECOND, SearchWeights
from transit.routing.listing import Listing
from transit.routing.raw import RawJourney
from transit.routing.searcher import Searcher
from transit.routing.weights import bound_weights, search_weights

_TIE_BREAK_MARGIN = 5  # seconds of cost; more than the weights' tie-breaks can add to any journey
_MOST_SPANS = 4


class CostBounds(NamedTuple):
    """What guides a search by weighted cost."""

    search_weights: SearchWeights
    bounds: Bounds
    clock: ClockBounds


def cheapest_journey(earliest: Listing, many_searches: bool) -> tuple[RawJourney, CostBounds]:
    """The earliest journeys show that there is one, and the cheapest of them is a ceiling for the search.

    The bounds also hold for dearer journeys. With `many_searches` to follow, more work goes into them.
    """
    searcher, request = earliest.searcher, earliest.searcher.request
    weights, time = search_weights(request.weights, request.arrive_by), searcher.search_time(request.time)
    deadline = time + request.horizon
    known = _with_later_journeys(searcher, time, deadline, earliest.found)
    ceiling = _scaled(min(own.total(request.weights, request.time, request.arrive_by) for own in known))
    clock = _clock(searcher, searcher.earliest_arrivals, weights, time, NEVER, HIGHEST_COST)
    assert clock
    guide = CostBounds(weights, _bounds(searcher, weights, many_searches), clock)
    cheapest = searcher.cheapest(time, deadline, *guide, ceiling)
    assert cheapest
    return cheapest, guide


def _with_later_journeys(
    searcher: Searcher, time: int, deadline: int, earliest: list[RawJourney]
) -> list[RawJourney]:
    """Where service is rare, whoever leaves after the soonest journey arrives hours later.

    The search by cost would not know that, and would try every departure in between.
    """
    known = list(earliest)
    if searcher.lead(earliest[-1]) - time + earliest[-1].transfer_wait > searcher.tuning.long_wait:
        for _ in range(_MOST_SPANS - 1):
            if not (earliest := searcher.first_journeys(searcher.lead(earliest[-1]) + 1, deadline)):
                break
            known += earliest
    return known


def cheapest_under(
    searcher: Searcher, known: Sequence[EarliestArrivals], leads: range, deadline: int, most: float
) -> RawJourney | None:
    """The cheapest journey that begins at one of the search times `leads`, if it costs at most `most`.

    `known` may be those of a quicker rider.
    """
    request, ceiling, time = searcher.request, _scaled(most), leads.start
    weights = search_weights(request.weights, request.arrive_by)
    clock = _clock(searcher, known, weights, time, len(leads) - 1, ceiling) if most >= 0 else None
    if clock is None:
        return None
    found = searcher.cheapest(time, deadline, weights, _bounds(searcher, weights, False), clock, ceiling)
    if found and found.total(request.weights, searcher.moment(time), request.arrive_by) <= most:
        return found
    return None


def _scaled(cost: float) -> int:
    """A ceiling that lets every journey of this cost through."""
    return int((cost + _TIE_BREAK_MARGIN) * SECOND)


def _least_walking(searcher: Searcher, weights: SearchWeights) -> int:
    """The bounds weigh every end as a walk, so a walk must cost no more than any end."""
    return min(weights.walking, int(searcher.end_costs.least_weight * SECOND))


def _bounds(searcher: Searcher, weights: SearchWeights, exactly: bool) -> Bounds:
    weights = weights._replace(walking=_least_walking(searcher, weights))
    return searcher.heuristic.priced(bound_weights(weights, searcher.tuning), exactly)


def _clock(
    searcher: Searcher, known: Sequence[EarliestArrivals], weights: SearchWeights, time: int,
    longest_first_wait: int, ceiling: int,
) -> ClockBounds | None:  # fmt: skip
    if not searcher.tuning.time_bound:
        return NO_CLOCK._replace(longest_first_wait=longest_first_wait)
    walking, ends = (
        _least_walking(searcher, weights),
        searcher.access if searcher.inputs.backward else searcher.egress,
    )
    lowest = min(weights.riding, weights.waiting, walking)
    last_walk = (walking - lowest) * min(ends.seconds.tolist(), default=0)
    by_clock = ClockWeights(weights.first_wait, lowest, weights.transfer, last_walk)
    return clock_bounds(known, by_clock, time, longest_first_wait, ceiling)
