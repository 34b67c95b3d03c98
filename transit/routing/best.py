"""The one journey of least weighted cost."""

from typing import NamedTuple

from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.spreading import Bounds
from transit.routing.kernels.cheapest import SECOND, SearchWeights
from transit.routing.listing import Listing
from transit.routing.raw import RawJourney
from transit.routing.request import Request
from transit.routing.searcher import Searcher
from transit.routing.weights import bound_weights, search_weights

_TIE_BREAK_MARGIN = 5  # seconds of cost; more than the weights' tie-breaks can add to any journey
_MOST_SPANS = 4


class CostBounds(NamedTuple):
    """What guides a search by weighted cost."""

    search_weights: SearchWeights
    bounds: Bounds
    earliest_end: int  # a search time before which no journey ends


def cheapest_journey(earliest: Listing, capped: bool) -> tuple[RawJourney, CostBounds]:
    """The earliest journeys show that there is one, and the cheapest of them is a ceiling for the search.

    If `capped`, the bounds hold only for journeys under that ceiling.
    """
    searcher, request = earliest.searcher, earliest.searcher.request
    known = min(_total(request, journey) for journey in earliest.found)
    weights, time = search_weights(request.weights, request.arrive_by), searcher.search_time(request.time)
    bounds = _bounds(searcher, weights, searcher.most_generated if capped else NEVER)
    end = earliest_end_of(searcher, time, earliest.found)
    guide = CostBounds(weights, bounds, end)
    return _cheapest_by_spans(searcher, guide, earliest.found, known), guide


def _cheapest_by_spans(
    searcher: Searcher, guide: CostBounds, earliest: list[RawJourney], most: float
) -> RawJourney:
    """Search one span of departures at a time, each ending when its soonest journey leaves.

    Where service is rare, whoever leaves after that arrives hours later. A single search would not know it,
    and would try every departure in between.
    """
    request, weights = searcher.request, guide.search_weights
    start = time = searcher.search_time(request.time)
    deadline, cheapest = start + request.horizon, None
    waiting = searcher.lead(earliest[-1]) - start + earliest[-1].transfer_wait
    spans = _MOST_SPANS if waiting > searcher.tuning.long_wait else 1
    while earliest and (ceiling := _scaled(most) - (time - start) * weights.first_wait) > 0:
        spans -= 1
        wait = searcher.lead(earliest[-1]) - time if spans else NEVER
        end = earliest_end_of(searcher, time, earliest)
        found = searcher.cheapest(
            time, deadline, weights, guide.bounds, ceiling, earliest_end=end, longest_first_wait=wait
        )
        if found and (cheapest is None or _preference(request, found) < _preference(request, cheapest)):
            cheapest, most = found, min(most, _total(request, found))
        time += wait + 1
        earliest = searcher.first_journeys(time, deadline) if spans else []
        most = min([most, *(_total(request, journey) for journey in earliest)])
    assert cheapest
    return cheapest


def _total(request: Request, journey: RawJourney) -> float:
    return journey.total(request.weights, request.time, request.arrive_by)


def _preference(request: Request, journey: RawJourney) -> tuple[float, int, int]:
    return _total(request, journey), journey.transfers, journey.walking


def cheapest_under(
    searcher: Searcher, time: int, deadline: int, most: float, earliest_end: int
) -> RawJourney | None:
    """The cheapest journey from the search time `time`, if it costs at most `most`."""
    request, ceiling = searcher.request, _scaled(most)
    if most < 0:
        return None
    weights = search_weights(request.weights, request.arrive_by)
    bounds = _bounds(searcher, weights, searcher.most_generated)
    found = searcher.cheapest(time, deadline, weights, bounds, ceiling, earliest_end=earliest_end)
    if found and found.total(request.weights, searcher.moment(time), request.arrive_by) <= most:
        return found
    return None


def earliest_end_of(searcher: Searcher, time: int, earliest: list[RawJourney]) -> int:
    """A search time before which no journey from `time` ends, given the `earliest` ones."""
    ends = (searcher.lead(journey) + journey.duration for journey in earliest)
    return min(ends, default=time) if searcher.tuning.time_bound else time


def _scaled(cost: float) -> int:
    """A ceiling that lets every journey of this cost through."""
    return int((cost + _TIE_BREAK_MARGIN) * SECOND)


def _bounds(searcher: Searcher, weights: SearchWeights, labels: int) -> Bounds:
    """Lower bounds on cost, for searches that are expected to generate so many labels."""
    # The bounds weigh every end as a walk, so a walk must cost no more than any end.
    weights = weights._replace(walking=min(weights.walking, int(searcher.end_costs.least_weight * SECOND)))
    return searcher.heuristic.priced(bound_weights(weights, searcher.tuning), labels)
