"""The unbeaten journeys of a request: for one departure, or in a window."""

from msgspec import Struct

from transit.routing.data import RoutingData
from transit.routing.departures import Departure, departures_from
from transit.routing.on_demand.searcher import searcher_around
from transit.routing.raw import RawJourney, Work
from transit.routing.request import Request
from transit.routing.searcher import Searcher


class Listing(Struct):
    searcher: Searcher
    found: list[RawJourney]
    following: RawJourney | None = None  # the first journey after an empty window


def list_window(data: RoutingData, request: Request, window: int, work: Work) -> Listing:
    searcher = searcher_around(data, request, 0, window + request.horizon, work)
    time = searcher.search_time(request.time)
    deadline = time + window + request.horizon
    if not window:
        return Listing(searcher, searcher.first_journeys(time, deadline))
    end = time + window
    if found := searcher.busy_window(time, end, deadline):
        return Listing(searcher, found[::-1])
    # The first journey may show that the window holds none. If not, one search finds all the others.
    lead, journeys, _ = next(departures_from(searcher, time, deadline), Departure(end, [], []))
    if lead >= end:
        return Listing(searcher, [], journeys[-1] if journeys else None)
    return Listing(searcher, journeys + searcher.journeys_between(lead + 1, end, deadline)[::-1])
