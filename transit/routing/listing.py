"""The unbeaten journeys of a request: for one departure, in a window, or one after another."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from transit.routing.data import RoutingData
from transit.routing.on_demand.searcher import searcher_around
from transit.routing.raw import RawJourney, Work
from transit.routing.request import Request
from transit.routing.searcher import Searcher


class Listing(Struct):
    searcher: Searcher
    found: list[RawJourney]
    following: RawJourney | None = None  # the first journey after an empty window


class Departure(NamedTuple):
    """The unbeaten journeys that begin at one time."""

    lead: int  # a search time
    journeys: list[RawJourney]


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
    lead, journeys = next(_unbeaten_from(searcher, time, deadline), Departure(end, []))
    if lead >= end:
        return Listing(searcher, [], journeys[-1] if journeys else None)
    return Listing(searcher, journeys + searcher.journeys_between(lead + 1, end, deadline)[::-1])


def departures_from(searcher: Searcher, time: int, deadline: int) -> Iterator[Departure]:
    """The departures from `time` on, in order, without the slow journeys."""
    for lead, journeys in _unbeaten_from(searcher, time, deadline):
        if quick := [journey for journey in journeys if not journey.slow]:
            yield Departure(lead, quick)


def _unbeaten_from(searcher: Searcher, time: int, deadline: int) -> Iterator[Departure]:
    """Search from `time`, keep the results that leave first, and repeat from one second after them."""
    while found := searcher.first_journeys(time, deadline):
        lead = min(map(searcher.lead, found))
        yield Departure(lead, [journey for journey in found if searcher.lead(journey) == lead])
        time = lead + 1


def departures_before(
    searcher: Searcher, first: int, end: int, deadline: int, expected: int
) -> Iterator[Departure]:
    """The departures in `[first, end)`, latest first, without slow journeys, `expected` at a time."""
    while found := [own for own in searcher.journeys_between(first, end, deadline, expected) if not own.slow]:
        for lead, journeys in groupby(found, searcher.lead):
            yield Departure(lead, list(journeys))
        if len(found) < expected:
            return
        end = searcher.lead(found[-1])
