"""The one journey of least weighted cost."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.clock import NO_CLOCK, ClockBounds, ClockWeights, EarliestArrivals, clock_bounds
from transit.routing.bounds.cost_perimeter import raised_costs
from transit.routing.bounds.spreading import LayerBounds
from transit.routing.bounds.weights import BoundWeights
from transit.routing.kernels.cheapest import HIGHEST_COST, SECOND, SearchWeights
from transit.routing.listing import Listing
from transit.routing.raw import RawJourney
from transit.routing.searcher import GaveUpError, Searcher
from transit.routing.weights import bound_weights, search_weights

_TIE_BREAK_MARGIN = 5  # seconds of cost; more than the weights' tie-breaks can add to any journey
_FIRST_SPANS = 4  # With long waits, the earliest arrivals of so many departures are found first.
_FIRST_LABELS = 10_000  # A search by cost that needs more waits for another span, which takes about as long.
_LONG_SEARCH = 5000  # labels; after a longer search for arrivals, the first one by cost seldom ends in time
_NEW_SPANS = 1, 2, 4, 8, 16, 32  # Each attempt has so many times those labels, and then adds so many spans.
_DEARER_WAYS = 1.2  # Journeys of later departures are also ways, at up to about so many times the best cost.
_SHARE_SOLVED = 0.95  # The relaxed problem is solved up to this share of a journey's cost without its waits.


class CostBounds(NamedTuple):
    """What guides a search by weighted cost."""

    search_weights: SearchWeights
    bounds: LayerBounds
    clock: ClockBounds


def cheapest_journey(earliest: Listing, many_searches: bool) -> tuple[RawJourney, CostBounds]:
    """The earliest journeys show that there is one, and the cheapest of them is a ceiling for the search.

    The bounds also hold for dearer journeys. With `many_searches` to follow, more work goes into them.
    """
    searcher, request = earliest.searcher, earliest.searcher.request
    weights, time = search_weights(request.weights, request.arrive_by), searcher.search_time(request.time)
    ceilings = _ceilings(searcher, weights, time, earliest.found, _DEARER_WAYS if many_searches else 1)
    ceiling = min(
        islice(ceilings, _FIRST_SPANS if _has_long_waits(searcher, earliest.found[-1], time) else 1)
    )
    will_be_long = many_searches or searcher.work.generated > _LONG_SEARCH
    exact_up_to = _cost_to_solve_for(searcher, earliest.found, time) if will_be_long else 0
    bounds, deadline = _bounds(searcher, weights, exact_up_to), time + request.horizon

    def guide_so_far() -> CostBounds:
        clock = _clock(searcher, searcher.earliest_arrivals(), weights, time, NEVER, HIGHEST_COST)
        assert clock
        return CostBounds(weights, bounds, clock)

    for spans in _NEW_SPANS:
        with suppress(GaveUpError):
            guide = guide_so_far()
            cheapest = searcher.cheapest(time, deadline, *guide, ceiling, most_labels=spans * _FIRST_LABELS)
            assert cheapest
            return cheapest, guide
        if not exact_up_to and (exact_up_to := _cost_to_solve_for(searcher, earliest.found, time)):
            bounds = _bounds(searcher, weights, exact_up_to)
        lower = list(islice(ceilings, spans))
        ceiling = min([ceiling, *lower])
        if len(lower) < spans:
            break
    cheapest = _cheapest_by_perimeter(searcher, guide := guide_so_far(), time, deadline, ceiling, None)
    assert cheapest
    return cheapest, guide


def _cheapest_by_perimeter(
    searcher: Searcher, guide: CostBounds, time: int, deadline: int, ceiling: int, most_labels: int | None
) -> RawJourney | None:
    """Whenever the search runs long, it starts again with the bounds of a wider perimeter.

    With weights that are much alike there is none, since the clock's bounds count the waits well enough.
    """
    weights, bounds, clock = guide
    for labels in searcher.tuning.labels_by_stage if _bound_weights(searcher, weights).are_far_apart else ():
        if most_labels is not None and most_labels <= labels:
            break
        with suppress(GaveUpError):
            return searcher.cheapest(time, deadline, weights, bounds, clock, ceiling, most_labels=labels)
        last = min(deadline, time + _longest_under(searcher, weights, ceiling, clock.longest_first_wait))
        bounds = bounds_by_perimeter(searcher, weights, time, last, 2 * labels)
    return searcher.cheapest(time, deadline, weights, bounds, clock, ceiling, most_labels=most_labels)


def _longest_under(searcher: Searcher, weights: SearchWeights, ceiling: int, longest_first_wait: int) -> int:
    """The most seconds until a journey that costs less than `ceiling` ends, with its first wait."""
    lowest, under_way = _lowest_weight(searcher, weights), searcher.heuristic.least_seconds()
    by_waiting = min(weights.first_wait, lowest)
    return min(
        under_way + (ceiling - lowest * under_way) // by_waiting if by_waiting else NEVER,
        longest_first_wait + ceiling // lowest if lowest else NEVER,
    )


def bounds_by_perimeter(
    searcher: Searcher, weights: SearchWeights, time: int, deadline: int, labels: int
) -> LayerBounds:
    """They hold only for journeys from `time` to `deadline`."""
    relaxed, heuristic = _bound_weights(searcher, weights), searcher.heuristic
    weights = weights._replace(walking=_least_walking(searcher, weights))
    back = searcher.search_back(time, deadline, weights, heuristic.against_time(relaxed), labels)
    return heuristic.priced_above(relaxed, raised_costs(heuristic.solved(relaxed), back))


def _ceilings(
    searcher: Searcher, weights: SearchWeights, time: int, earliest: list[RawJourney], margin: float
) -> Iterator[int]:
    """From the `earliest` journeys, then also from those of each next departure, which makes a new span.

    Where service is rare, whoever leaves after the soonest journey arrives hours later. The search by cost
    would not know that, and would try every departure in between. This ends once later departures must cost
    `margin` times the ceiling.
    """
    request, ceiling = searcher.request, HIGHEST_COST
    while earliest:
        totals = (journey.total(request.weights, request.time, request.arrive_by) for journey in earliest)
        ceiling, soonest = min(ceiling, ceiling_of(min(totals))), earliest[-1]
        yield ceiling
        if _least_cost_until(searcher, weights, soonest, time) >= margin * ceiling:
            return
        earliest = searcher.first_journeys(searcher.lead(soonest) + 1, time + request.horizon)


def _cost_to_solve_for(searcher: Searcher, earliest: list[RawJourney], time: int) -> int:
    """About the origin's cost in the relaxed problem. It is 0 where long waits make solving that useless."""
    if _has_long_waits(searcher, earliest[-1], time):
        return 0
    weights = searcher.request.weights
    least = min(own.effort(weights) - weights.transfer_wait * own.transfer_wait for own in earliest)
    return int(_SHARE_SOLVED * least)


def _has_long_waits(searcher: Searcher, journey: RawJourney, time: int) -> bool:
    return searcher.lead(journey) - time + journey.transfer_wait > searcher.tuning.long_wait


def _least_cost_until(searcher: Searcher, weights: SearchWeights, journey: RawJourney, time: int) -> int:
    """Of any journey that ends no sooner than this one, however late it begins."""
    lowest, under_way = _lowest_weight(searcher, weights), searcher.heuristic.least_seconds()
    before = searcher.lead(journey) + journey.duration - time - under_way
    return min(weights.first_wait, lowest) * before + lowest * under_way


def cheapest_under(
    searcher: Searcher, known: Sequence[EarliestArrivals], leads: range, deadline: int, most: float,
    most_labels: int | None,
) -> RawJourney | None:  # fmt: skip
    """The cheapest journey that begins at one of the search times `leads`, if it costs at most `most`.

    `known` may be those of a quicker rider. There is none either if finding it takes over `most_labels`.
    """
    request, ceiling, time = searcher.request, ceiling_of(most), leads.start
    weights = search_weights(request.weights, request.arrive_by)
    clock = _clock(searcher, known, weights, time, len(leads) - 1, ceiling) if most >= 0 else None
    if clock is None:
        return None
    guide = CostBounds(weights, _bounds(searcher, weights, 0), clock)
    try:
        found = _cheapest_by_perimeter(searcher, guide, time, deadline, ceiling, most_labels)
    except GaveUpError:
        return None
    if found and found.total(request.weights, searcher.moment(time), request.arrive_by) <= most:
        return found
    return None


def ceiling_of(cost: float) -> int:
    """A ceiling that lets every journey of this cost through."""
    return int(min((cost + _TIE_BREAK_MARGIN) * SECOND, HIGHEST_COST))


def _least_walking(searcher: Searcher, weights: SearchWeights) -> int:
    """The bounds weigh every end as a walk, so a walk must cost no more than any end."""
    return min(weights.walking, int(searcher.end_costs.least_weight * SECOND))


def _lowest_weight(searcher: Searcher, weights: SearchWeights) -> int:
    """Of any second after setting off."""
    return min(weights.riding, weights.waiting, _least_walking(searcher, weights))


def _bound_weights(searcher: Searcher, weights: SearchWeights) -> BoundWeights:
    return bound_weights(weights._replace(walking=_least_walking(searcher, weights)), searcher.tuning)


def _bounds(searcher: Searcher, weights: SearchWeights, exact_up_to: int) -> LayerBounds:
    return searcher.heuristic.priced(_bound_weights(searcher, weights), exact_up_to)


def _clock(
    searcher: Searcher, known: Sequence[EarliestArrivals], weights: SearchWeights, time: int,
    longest_first_wait: int, ceiling: int,
) -> ClockBounds | None:  # fmt: skip
    if not searcher.tuning.time_bound:
        return NO_CLOCK._replace(longest_first_wait=longest_first_wait)
    lowest = _lowest_weight(searcher, weights)
    last_walk = (_least_walking(searcher, weights) - lowest) * min(searcher.ends.seconds.tolist(), default=0)
    by_clock = ClockWeights(weights.first_wait, lowest, weights.transfer, last_walk)
    return clock_bounds(known, by_clock, time, longest_first_wait, ceiling)
