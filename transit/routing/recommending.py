"""Picks the journey of a page to recommend: the cheapest, unless it depends on a tight change."""

from dataclasses import replace

from msgspec import structs

from transit.lookup.catalog import Catalog
from transit.routing.best import cheapest_under
from transit.routing.direct import if_recommendable
from transit.routing.fallbacks import way_on
from transit.routing.page import Page
from transit.routing.raw import RawJourney, RawPlan, RawRide, RawWalk
from transit.routing.risks import SAFE_SLACK, is_left_to_chance, tight_rides
from transit.routing.searcher import Searcher
from transit.routing.workspace import TooMuchWorkError

_BEARABLE_DELAY = 600  # seconds lost by missing a change
_PRICE_OF_SAFETY = 300  # the cost that a journey with no tight change may add
_WORTH_LISTING = 60  # the cost that a beaten journey must save to be added to a page


class Recommender:
    """Adds to a page the beaten journeys that deserve to be recommended, and picks one."""

    def __init__(self, page: Page, catalog: Catalog) -> None:
        self._page, self._catalog, self._request = page, catalog, page.request
        # A rider who is due at a time is never told to arrive after it.
        self._start = max(page.first, page.asked) if page.request.arrive_by else page.first
        self._ready = page.searcher.moment(self._start)
        self._risky: dict[tuple[int, int, int], bool] = {}  # by departure, arrival and transfers

    def plan(self) -> RawPlan:
        page = self._page
        if self._in_time(page.journeys):
            walk = page.direct if self._start == page.first else None
            self._add_cheapest()
            cheapest, safest = self._cheapest_and_safest(page.journeys, walk)
            if cheapest and not safest and self._is_risky(cheapest):
                self._add_safe(self._total(cheapest) + _PRICE_OF_SAFETY)
        plan = page.plan()
        walk = plan.direct if plan.direct and self._is_due_by(plan.direct) else None
        cheapest, safest = self._cheapest_and_safest(plan.journeys, walk)
        plan.recommended = safest if cheapest and safest and self._is_risky(cheapest) else cheapest
        return plan

    def _add_cheapest(self) -> None:
        """The cheapest journey of all is often beaten, by one that gains seconds with a long walk."""
        page = self._page
        ceiling = min(map(self._total, self._in_time(page.journeys))) - _WORTH_LISTING
        page.search_from(self._start)
        if found := self._cheapest_under(
            page.searcher, page.end, ceiling, page.searcher.tuning.labels_for_cheapest
        ):
            page.add(found)

    def _add_safe(self, ceiling: float) -> None:
        """Search as for a rider who needs a minute more at every change that does not wait."""
        page, query = self._page, self._request.query
        slower = query.model_copy(update={"extra_transfer": query.extra_transfer + SAFE_SLACK})
        searcher = Searcher(
            page.data, replace(self._request, query=slower), page.searcher.schedule,
            page.searcher.access, page.searcher.egress, page.work, page.searcher.behind,
        )  # fmt: skip
        if found := self._cheapest_under(searcher, page.furthest_end, ceiling):
            _give_back_slack(found)
            page.add(found)

    def _cheapest_under(
        self, searcher: Searcher, end: int, ceiling: float, most_labels: int | None = None
    ) -> RawJourney | None:
        """Of the journeys that begin before the search time `end`."""
        page, leads = self._page, range(self._start, end)
        try:
            known = page.searcher.earliest_arrivals()
            return cheapest_under(searcher, known, leads, page.deadline, ceiling, most_labels)
        except TooMuchWorkError:
            return None  # The unbeaten journeys are a better answer than a refusal.

    def _cheapest_and_safest(
        self, journeys: list[RawJourney], walk: RawJourney | None
    ) -> tuple[RawJourney | None, RawJourney | None]:
        """The cheapest, and the cheapest with no tight change if that costs little more."""
        ranked = sorted([*self._in_time(journeys), *if_recommendable(walk)], key=self._total)
        for journey in ranked:
            if self._total(journey) > self._total(ranked[0]) + _PRICE_OF_SAFETY:
                break
            if not tight_rides(self._page.data.network, journey):
                return ranked[0], journey
        return next(iter(ranked), None), None

    def _in_time(self, journeys: list[RawJourney]) -> list[RawJourney]:
        return list(filter(self._is_due_by, journeys))

    def _is_due_by(self, journey: RawJourney) -> bool:
        return not self._request.arrive_by or self._page.searcher.lead(journey) >= self._page.asked

    def _total(self, journey: RawJourney) -> float:
        if not journey.all_rides:  # a walk needs no wait
            return journey.effort(self._request.weights)
        return journey.total(self._request.weights, self._ready, self._request.arrive_by)

    def _is_risky(self, journey: RawJourney) -> bool:
        tight = tight_rides(self._page.data.network, journey)
        outcome = journey.departure, journey.arrival, journey.transfers
        if tight and outcome not in self._risky:
            self._risky[outcome] = not all(self._is_bearable_to_miss(journey, ride) for ride in tight)
        return bool(tight) and self._risky[outcome]

    def _is_bearable_to_miss(self, journey: RawJourney, ride: RawRide) -> bool:
        if self._next_run_will_do(journey, ride):
            return True
        page, latest = self._page, journey.arrival + _BEARABLE_DELAY
        found = way_on(page.data, self._catalog, self._request, ride, latest - ride.departure - 1, page.work)
        return found is not None and found.arrival <= latest

    def _next_run_will_do(self, journey: RawJourney, ride: RawRide) -> bool:
        """Whether the last ride's lane has another run soon enough, which saves a search."""
        schedule, following = self._page.searcher.schedule, ride.number + 1
        timeline, skipped = schedule.timelines[0], schedule.first_position(ride.number)
        return bool(
            ride is journey.all_rides[-1]
            and following < timeline.first_run[timeline.run_lane[ride.number] + 1]
            and schedule.epoch + int(timeline.departure(following, ride.board - skipped)) > ride.departure
            and schedule.epoch + int(timeline.arrival(following, ride.alight - skipped))
            <= ride.arrival + _BEARABLE_DELAY
        )


def _give_back_slack(journey: RawJourney) -> None:
    """Restate a journey that was found with `SAFE_SLACK` added to its changes in the rider's own terms."""
    for index, ride in enumerate(journey.legs):
        if not isinstance(ride, RawRide) or ride.slack is None or not is_left_to_chance(ride):
            continue
        ride.slack += SAFE_SLACK
        walk = journey.legs[index - 1]
        if isinstance(walk, RawWalk):
            # A change's walk is cut short to the time that the change takes.
            seconds = min(walk.seconds, ride.departure - walk.departure - ride.slack)
            journey.legs[index - 1] = structs.replace(walk, seconds=seconds)
            journey.walking -= walk.seconds - seconds
