"""Fills a page: takes unbeaten journeys in turn, finds each one's easiest variant, and drops the outdone."""

from transit.lookup.catalog import Catalog
from transit.routing.copies import without_copies
from transit.routing.cursors import Cursor
from transit.routing.data import RoutingData
from transit.routing.departures import departures_before, departures_from, without_slow
from transit.routing.direct import beats_walking, direct_walk
from transit.routing.on_demand.searcher import searcher_around
from transit.routing.outdoing import Candidate, Shortlist
from transit.routing.raw import RawJourney, RawPlan, Work
from transit.routing.request import Request
from transit.routing.risks import tight_rides
from transit.routing.variants import Variants

_LOSERS_PER_JOURNEY = 3  # a page ends short once this many times `count` have lost to walking
_LONGEST_STRETCH = 6 * 3600  # seconds that a page may grow by, to take in a journey that was searched for


class Page:
    """It covers the search times `[first, end)`, and grows away from its cursor.

    A journey belongs to the page that covers the last moment to set off for its first run, at whichever stop.
    So pages never share a journey, although a variant may leave before its page begins.
    """

    def __init__(
        self,
        data: RoutingData,
        catalog: Catalog,
        request: Request,
        asked: int,
        behind: bool,
        count: int,
        work: Work,
    ) -> None:
        """`request.time` is the cursor's moment and `asked` the query's."""
        self.data, self.request, self.work, self.behind = data, request, work, behind
        self.searcher = searcher = searcher_around(
            data, request, request.horizon * behind, request.horizon, work, asked
        )
        self.first = self.end = time = searcher.search_time(request.time)
        self.asked, self.deadline = searcher.search_time(asked), time + request.horizon
        self.direct = direct_walk(data, request)
        self._count, self._catalog, self._losers = count, catalog, 0
        self._shortlist, self._variants = Shortlist(), Variants(searcher)
        self._listed, self._listed_from, self._journeys = self._shortlist.listed, time, list[RawJourney]()
        self._departures = without_slow(
            searcher,
            departures_before(searcher, time - request.horizon, time, self.deadline)
            if behind
            else departures_from(searcher, time, self.deadline),
        )
        self._look_ahead()
        self._fill()

    @property
    def journeys(self) -> list[RawJourney]:
        listed = self._shortlist.listed
        if listed is not self._listed or self.first != self._listed_from:
            own = [each.journey for each in listed if not self._belongs_earlier(each.journey)]
            self._listed, self._listed_from = listed, self.first
            self._journeys = without_copies(self._catalog, own)
        return self._journeys

    @property
    def furthest_end(self) -> int:
        """How far the page may grow to take in a journey that was searched for."""
        return self.end + (0 if self.behind else _LONGEST_STRETCH)

    def search_from(self, time: int) -> None:
        """Have the searcher know the earliest arrivals for a rider who is ready at a search time."""
        if time != self.first:
            self.searcher.first_journeys(time, self.deadline)

    def add(self, journey: RawJourney) -> None:
        """List a journey that may be beaten, unless it is outdone or belongs to a page out of reach."""
        lead = self._variants.latest_lead(journey)
        if not self._beats_walking(journey) or lead >= self.furthest_end:
            return
        while self._next_lead is not None and self.end <= self._next_lead <= lead:
            self._take_next()
        self.end = max(self.end, lead + 1)
        self._shortlist.offer(self._candidate(journey))
        self._fill()

    def plan(self) -> RawPlan:
        """Waiting counts from the page's beginning. A page that covers nothing only leads back."""
        searcher, arrive_by, journeys = self.searcher, self.request.arrive_by, self.journeys
        time = searcher.moment(min([self.first, *map(searcher.lead, journeys)]))
        plan = RawPlan(time, journeys, self.work, self.direct)
        if self.direct and time != self.request.time:
            plan.direct = direct_walk(self.data, self.request, time)
        covers = self.first < self.end
        onward = Cursor(arrive_by, False, searcher.moment(self.end)) if covers or self.behind else None
        back = Cursor(arrive_by, True, searcher.moment(self.first)) if covers or not self.behind else None
        plan.later, plan.earlier = (back, onward) if arrive_by else (onward, back)
        return plan

    def _belongs_earlier(self, journey: RawJourney) -> bool:
        """A variant can, if its run is a loop and it takes an earlier pass between the two ends."""
        return self.searcher.lead(journey) < self.first and self._variants.latest_lead(journey) < self.first

    def _fill(self) -> None:
        while self._next_lead is not None and self._losers < _LOSERS_PER_JOURNEY * self._count:
            if len(self._shortlist.listed) >= self._count and self._can_end():
                return
            self._take_next()

    def _can_end(self) -> bool:
        """A page does not end between a journey and a similar one that outdoes it, or a copy of it."""
        shortlist, upcoming, journeys = self._shortlist, self._upcoming, self.journeys
        if len(journeys) < self._count or any(map(shortlist.is_improved_by, upcoming)):
            return False
        news = [
            candidate.journey
            for candidate in upcoming
            if not (shortlist.outdoes(candidate) or shortlist.has_met(candidate))
        ]
        return not upcoming or len(without_copies(self._catalog, journeys + news)) > len(journeys)

    def _take_next(self) -> None:
        assert self._next_lead is not None
        self.first, self.end = min(self.first, self._next_lead), max(self.end, self._next_lead + 1)
        self._losers += not self._upcoming
        for candidate in self._upcoming:
            self._shortlist.offer(candidate)
        self._look_ahead()

    def _look_ahead(self) -> None:
        departure = next(self._departures, None)
        self._next_lead: int | None = departure.lead if departure else None
        journeys = departure.journeys if departure else []
        self._upcoming = [self._candidate(journey) for journey in journeys if self._beats_walking(journey)]

    def _candidate(self, journey: RawJourney) -> Candidate:
        lead = self.searcher.lead
        too_early = lead(journey) < self.asked

        def is_possible(variant: RawJourney) -> bool:
            in_time = too_early or lead(variant) >= self.asked
            return (
                in_time and lead(variant) + variant.duration <= self.deadline and self._beats_walking(variant)
            )

        easiest = journey if journey.on_demand else self._variants.easiest(journey, is_possible)
        return Candidate(
            easiest, easiest.effort(self.request.weights), bool(tight_rides(self.data.network, easiest))
        )

    def _beats_walking(self, journey: RawJourney) -> bool:
        return self.direct is None or beats_walking(journey, self.direct)
