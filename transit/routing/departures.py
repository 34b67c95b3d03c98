"""The unbeaten journeys one departure after another, onward or back. All times are search times."""

from collections.abc import Iterator
from typing import NamedTuple

from transit.graph.transfer_rules import NEVER
from transit.routing.raw import RawJourney
from transit.routing.searcher import Searcher

_WORTH_A_TRANSFER = 3600  # A journey is slow if another gains more seconds than this for each added transfer.
_SHORT_STRETCH = 900  # seconds that hold so few departures that all are searched for, to find the last


class Departure(NamedTuple):
    """The unbeaten journeys that begin at one time."""

    lead: int
    journeys: list[RawJourney]
    earliest: list[RawJourney]  # those and the later ones that are the best for their transfers by then


def departures_from(searcher: Searcher, time: int, deadline: int, end: int = NEVER) -> Iterator[Departure]:
    """Search from `time`, keep the results that leave first, and repeat from one second after them."""
    while time < end and (found := searcher.first_journeys(time, deadline)):
        if (lead := min(map(searcher.lead, found))) >= end:
            return
        yield Departure(lead, [journey for journey in found if searcher.lead(journey) == lead], found)
        time = lead + 1


def departures_before(searcher: Searcher, first: int, end: int, deadline: int) -> Iterator[Departure]:
    """Those in `[first, end)`, latest first. It looks back in stretches that double."""
    stretch = _SHORT_STRETCH
    while first < end:
        start = max(first, end - stretch)
        yield from _latest_first(searcher, start, end, deadline)
        end, stretch = start, 2 * stretch


def _latest_first(searcher: Searcher, start: int, end: int, deadline: int) -> Iterator[Departure]:
    """A long stretch is halved, since it may hold many more departures than are wanted."""
    onward = departures_from(searcher, start, deadline, end)
    if (first := next(onward, None)) is None:
        return
    if end - first.lead <= _SHORT_STRETCH:
        yield from reversed(list(onward))
    else:
        middle = (first.lead + end) // 2
        yield from _latest_first(searcher, middle, end, deadline)
        yield from _latest_first(searcher, first.lead + 1, middle, deadline)
    yield first


def without_slow(searcher: Searcher, departures: Iterator[Departure]) -> Iterator[Departure]:
    for lead, journeys, earliest in departures:
        if quick := [journey for journey in journeys if not _is_slow(searcher, journey, earliest)]:
            yield Departure(lead, quick, earliest)


def _is_slow(searcher: Searcher, journey: RawJourney, earliest: list[RawJourney]) -> bool:
    return any(
        searcher.finish(journey) - searcher.finish(other)
        > _WORTH_A_TRANSFER * (other.transfers - journey.transfers)
        for other in earliest
        if other.transfers > journey.transfers
    )
