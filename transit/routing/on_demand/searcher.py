"""A searcher whose unbeaten journeys may have on-demand rides."""

from functools import cache, partial

import numpy as np

from transit.graph.transfer_rules import NEVER
from transit.network.closures import Period
from transit.routing.bounds.clock import EarliestArrivals
from transit.routing.data import RoutingData
from transit.routing.departures import departures_from
from transit.routing.on_demand.alone import Alone
from transit.routing.on_demand.booking import booker_of
from transit.routing.on_demand.connections import Connections, connect, passages_of
from transit.routing.on_demand.dates import on_dates
from transit.routing.on_demand.mixed import Mixed
from transit.routing.on_demand.passages import FOREVER, Passages
from transit.routing.on_demand.rides import Choice, Rides, find_rides
from transit.routing.raw import RawJourney, Work
from transit.routing.request import Request
from transit.routing.searcher import Searcher


def on_demand_rides(request: Request) -> Choice | None:
    """The rides that serve the request's ends on any day, or None if there are none."""
    if not (request.on_demand_service.exists and request.on_demand):
        return None
    ends = request.access, request.egress, request.access_limit, request.egress_limit
    key = request.origin, request.destination, request.filters, ends
    if key not in request.on_demand_rides:
        choice = find_rides(request.on_demand_service, request)
        request.on_demand_rides[key] = choice if choice and any(len(each.board) for each in choice) else None
    found: Choice | None = request.on_demand_rides[key]
    return found


def searcher_around(
    data: RoutingData, request: Request, behind: int, ahead: int, work: Work, asked: int | None = None
) -> Searcher:
    """Like `Searcher.around`. `asked` is the query's moment, where the request's is a cursor's."""
    timetabled = Searcher.around(data, request, behind, ahead, work)
    if (rides := on_demand_rides(request)) is None:
        return timetabled
    before, after = (ahead, behind) if request.arrive_by else (behind, ahead)
    asked = request.time if asked is None else asked
    span = Period(request.time - before, request.time + after)
    return OnDemandSearcher(data, timetabled, rides, span, asked, work)


class OnDemandSearcher(Searcher):
    """Only the unbeaten journeys differ. Searches by cost see the timetable alone."""

    def __init__(
        self, data: RoutingData, timetabled: Searcher, rides: Choice, span: Period, asked: int, work: Work
    ) -> None:
        request, service = timetabled.request, timetabled.request.on_demand_service
        ends = timetabled.access, timetabled.egress
        super().__init__(data, request, timetabled.schedule, *ends, work, timetabled.behind)
        self.timetabled, booker = timetabled, booker_of(request)
        rides = Choice(*(on_dates(service, each, span, request.live, booker) for each in rides))
        forward, backward = data.changes(request.settings, request.filters.wheelchair != "false")
        # A first or last ride that takes as long as a ride all the way is of no use, whatever follows it.
        whole = passages_of(rides.whole).rows(np.arange(0 if request.filters.via else len(rides.whole.board)))
        first, last = (passages_of(each).unbeaten_by(whole) for each in (rides.first, rides.last))
        access = connect(service, rides.first, first, forward, True)
        egress = connect(service, rides.last, last, backward, False)
        self._mixed = Mixed(data, service, timetabled, rides, access, egress, work)
        # Two trips are listed at their best time or not at all, so even their beaten rides count.
        all_access = partial(connect, service, rides.first, np.ones_like(first), forward, True)
        at_best = _pairs_at_best(access, rides.last.rows(np.flatnonzero(last)), whole, len(data.no_stops))
        self._alone_for = partial(Alone, service, timetabled, rides, cache(all_access), at_best)
        self._alone = None if request.filters.via else self._alone_for(self.search_time(asked))

    def earliest_arrivals(self) -> list[EarliestArrivals]:
        return self.timetabled.earliest_arrivals()

    def travel_time(self, time: int, within: int) -> int:
        """The seconds from `time` to the earliest finish, or NEVER if they are over `within`."""
        deadline = time + within
        alone = self._alone_for(time)
        found = self.timetabled.first_journeys(time, deadline) + alone.single_ride(time, deadline)
        found += alone.pair(time, self._deadline_with_a_transfer(found, deadline))
        finishes = [*map(self.finish, found), *(goal.finish for goal in self._mixed.goals(time, deadline))]
        return min(finishes) - time if finishes else NEVER

    def first_journeys(self, time: int, deadline: int) -> list[RawJourney]:
        found = self.timetabled.first_journeys(time, deadline)
        if self._alone:
            found += self._alone.single_ride(time, deadline)
            found += self._alone.pair(time, self._deadline_with_a_transfer(found, deadline))
        start: int | None = time
        while start is not None:
            start = self._add_mixed(found, start, deadline)
        return self._unbeaten(found)

    def fewest_transfers(self, time: int, deadline: int) -> int:
        return min((journey.transfers for journey in self.first_journeys(time, deadline)), default=NEVER)

    def busy_window(self, first: int, end: int, deadline: int) -> list[RawJourney]:
        return self.journeys_between(first, end, deadline)

    def journeys_between(self, first: int, end: int, deadline: int) -> list[RawJourney]:
        departures = departures_from(self, first, deadline, end)
        return [journey for departure in departures for journey in departure.journeys][::-1]

    def _add_mixed(self, found: list[RawJourney], time: int, deadline: int) -> int | None:
        """Add the mixed journeys from `time` that are worth listing, and give a later time to try, if any.

        A single on-demand ride beats a mixed journey at any of its times, although it is listed only once.
        """
        retries = []
        deadline = self._deadline_with_a_transfer(found, deadline)
        for goal in sorted(self._mixed.goals(time, deadline)):
            outcomes = {(self.finish(journey), journey.transfers) for journey in found} - {goal[:2]}
            if any(finish <= goal.finish and transfers <= goal.transfers for finish, transfers in outcomes):
                continue
            if self._alone and (beaten_until := self._alone.last_lead_by(goal.finish)) >= time:
                retries.append(beaten_until + 1)
            else:
                found.append(self._mixed.journey(goal, time))
        return min(retries, default=None)

    def _deadline_with_a_transfer(self, found: list[RawJourney], deadline: int) -> int:
        return min([deadline, *(self.finish(journey) for journey in found if journey.transfers <= 1)])


def _pairs_at_best(access: Connections, last: Rides, whole: Passages, stop_count: int) -> Passages:
    """Each first ride with the quickest last one and no wait, where that beats the rides all the way."""
    least_onward = np.full(stop_count, FOREVER)
    np.minimum.at(least_onward, last.from_stop, last.seconds + last.walk_after)
    onward = least_onward[access.stop]
    at_best = access.passages._replace(seconds=access.passages.seconds + onward)
    return at_best.rows(np.flatnonzero(at_best.unbeaten_by(whole) & (onward < FOREVER)))
