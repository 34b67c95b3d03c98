"""Sets up the compiled searches for one request, and runs them."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import zip_longest
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from transit.base.arrays import NONE, Ints, Longs
from transit.graph.schedule import Schedule
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.clock import NO_CLOCK, ClockBounds, EarliestArrivals
from transit.routing.bounds.heuristic import Heuristic
from transit.routing.bounds.spreading import UNGUIDED, LayerBounds
from transit.routing.data import RoutingData
from transit.routing.kernels.best_by_transfers import NO_CORRIDOR, Corridor
from transit.routing.kernels.cheapest import (
    HIGHEST_COST,
    SECOND,
    CheapestSearch,
    SearchWeights,
)
from transit.routing.kernels.earliest import EarliestSearch
from transit.routing.kernels.end_costs import ON_FOOT, EndCosts, end_costs
from transit.routing.kernels.perimeter import Perimeter
from transit.routing.kernels.range_search import (
    departures_between,
    list_cheapest,
    list_journeys,
)
from transit.routing.kernels.route_stops import NO_ROUTE_STOPS, RouteStops
from transit.routing.kernels.search_input import SearchInput
from transit.routing.kernels.tracing import JourneyBuffers
from transit.routing.raw import RawJourney, Work
from transit.routing.raw_journeys import JourneyReader
from transit.routing.request import Request
from transit.routing.workspace import TOO_MUCH_WORK, WORKSPACE, Arena, TooMuchWorkError
from transit.streets.ends import Ends

_NO_ROUTES = _NO_STOPS = np.empty(0, np.int32)
_NO_DEPARTURES = np.empty(0, np.int64)
_NO_ARRIVALS = np.empty((0, 0), np.int32)
_LEAST_WALKING = SearchWeights(SECOND, SECOND, SECOND, SECOND + 1, 0)
_MANY_DEPARTURES = 4
_TIME = attrgetter("time")


class GaveUpError(Exception):
    """A search has used up the labels that its caller gave it."""


class _EarliestJourneys(Struct):
    time: int
    deadline: int
    found: list[RawJourney]


class _Renewal(NamedTuple):
    """What is known of a Pareto set, and what is still to be sought."""

    kept: list[RawJourney]
    deadlines: list[int]  # by transfers; empty if nothing is to be sought
    fewest_transfers: int


class _ListingSearches(Struct):
    arena: Arena
    is_guided: bool
    for_arrivals: EarliestSearch
    perimeter: Perimeter
    for_legs: CheapestSearch


class Searcher:
    """The searches of one request on one schedule.

    Its methods take *search times*, which run the way the search does: with `arrive_by`, a greater one is an
    earlier moment. Everything that is said here of departures is then true of arrivals.
    """

    def __init__(
        self, data: RoutingData, request: Request, schedule: Schedule, access: Ends, egress: Ends, work: Work,
        behind: int = NEVER,
    ) -> None:  # fmt: skip
        """No search begins more than `behind` seconds behind the request's time."""
        self.behind = behind
        self.request, self.schedule, self.access, self.egress = request, schedule, access, egress
        self.tuning, self._data, self.work = data.tuning, data, work
        self.reader = JourneyReader(data.network, schedule, request, access, egress)
        backward, filters, settings = request.arrive_by, request.filters, request.settings
        self.starts, self.ends = (egress, access) if backward else (access, egress)
        """The access and the egress, in the order that the search meets them."""
        self._allowed = data.bookable(schedule, request)
        self._changes = data.changes(settings, filters.wheelchair != "false")
        self.changes_into = self._changes[not backward]
        self._via = data.no_stops
        if filters.via:
            self._via = self._via.copy()
            self._via[list(filters.via)] = True
        self._most_labels = data.tuning.most_labels
        self._sign = -1 if backward else 1
        self.inputs = self._inputs(backward, self.starts, self.ends)
        self._inputs_back = self._inputs(not backward, self.ends, self.starts)
        key = data.bounds_key(schedule, backward, settings, filters)
        first_time = self.search_time(request.time) - behind
        self.heuristic = Heuristic(data, key, self.inputs, self.changes_into, first_time)
        self._searches: list[_EarliestJourneys] = []  # what `first_journeys` has found so far
        self._listing: _ListingSearches | None = None  # the last, since a page searches many times

    @classmethod
    def around(cls, data: RoutingData, request: Request, behind: int, ahead: int, work: Work) -> "Searcher":
        """A searcher for the seconds `behind` and `ahead` of the request's time, as the search runs."""
        before, after = (ahead, behind) if request.arrive_by else (behind, ahead)
        schedule = request.schedule or data.schedule(request.time, before, after, request.live)
        return cls(data, request, schedule, *data.ends(request), work, behind)

    @cached_property
    def end_costs(self) -> EndCosts:
        return end_costs(self.starts, self.ends, self.request.weights.walking, len(self._via))

    def search_time(self, moment: int) -> int:
        return self._sign * (moment - self.schedule.epoch)

    def moment(self, search_time: int) -> int:
        return self.schedule.epoch + self._sign * search_time

    def lead(self, found: RawJourney) -> int:
        """The search time at which a journey begins."""
        return self.search_time(found.arrival if self.inputs.backward else found.departure)

    def finish(self, found: RawJourney) -> int:
        return self.search_time(found.departure if self.inputs.backward else found.arrival)

    def first_journeys(self, time: int, deadline: int) -> list[RawJourney]:
        """The earliest arrival for each number of transfers that improves on fewer."""
        if known := [search for search in self._searches if search.deadline == deadline]:
            found = self._renewed(known, time, deadline)
        else:
            found = self._list(time, [deadline] * self.inputs.width)
        self._searches.append(_EarliestJourneys(time, deadline, found))
        return list(found)

    def fewest_transfers(self, time: int, deadline: int) -> int:
        """Those of `first_journeys`, or NEVER. It is less work, as the first arrival found has them."""
        self._list(time, [deadline] * self.inputs.width, any_will_do=True)
        assert self._listing
        arrivals = self._listing.for_arrivals.earliest.tolist()
        return next((transfers for transfers, arrival in enumerate(arrivals) if arrival <= deadline), NEVER)

    def journeys_found(self) -> list[RawJourney]:
        """All that `first_journeys` has given so far. Some come more than once."""
        return [journey for search in self._searches for journey in search.found]

    def earliest_arrivals(self) -> list[EarliestArrivals]:
        """For each time that `first_journeys` has been asked for."""
        return [EarliestArrivals(search.time, self._arrivals_of(search)) for search in self._searches]

    def _arrivals_of(self, search: _EarliestJourneys) -> list[int]:
        arrivals = [search.deadline + 1] * self.inputs.width
        for journey in search.found:
            arrivals[journey.transfers :] = [self.finish(journey)] * (len(arrivals) - journey.transfers)
        return arrivals

    def _renewed(self, known: list[_EarliestJourneys], time: int, deadline: int) -> list[RawJourney]:
        """The Pareto set for `time`, given those of other times. Only what they leave open is sought."""
        kept, deadlines, fewest = list[RawJourney](), [deadline] * self.inputs.width, 0
        if before := max((search for search in known if search.time <= time), key=_TIME, default=None):
            kept, deadlines, fewest = self._still_best(before.found, time, deadline)
        if after := min((search for search in known if search.time > time), key=_TIME, default=None):
            # Its journeys can still be made, so only sooner ones are of use.
            kept += after.found
            arrivals = self._arrivals_of(after)
            deadlines = [min(own, arrivals[transfers] - 1) for transfers, own in enumerate(deadlines)]
        return self._unbeaten(kept + self._list(time, deadlines, fewest) if deadlines else kept)

    def _still_best(self, earlier: list[RawJourney], time: int, deadline: int) -> _Renewal:
        """What stands of an earlier Pareto set.

        Setting off later never arrives sooner. So a journey that has not left yet is still the best for its
        transfers, and for more up to those of the next journey.
        """
        kept, deadlines, fewest = list[RawJourney](), list[int](), NONE
        for journey, next_one in zip_longest(earlier, earlier[1:]):
            if self.lead(journey) >= time:
                kept.append(journey)
                deadline = self.finish(journey) - 1
            else:
                fewest = journey.transfers if fewest == NONE else fewest
                end = next_one.transfers if next_one else self.inputs.width
                deadlines += [deadline] * (end - len(deadlines))
        return _Renewal(kept, deadlines, fewest)

    def _unbeaten(self, found: list[RawJourney]) -> list[RawJourney]:
        """By rising transfers. Of equals, a journey that needs no booking is kept."""
        kept: list[RawJourney] = []
        for journey in sorted(
            found, key=lambda each: (each.transfers, self.finish(each), -self.lead(each), each.on_demand)
        ):
            if not kept or self.finish(journey) < self.finish(kept[-1]):
                kept.append(journey)
        return kept

    def busy_window(self, first: int, end: int, deadline: int) -> list[RawJourney]:
        """As `journeys_between`, but with no search if so few runs leave that there may be no journey."""
        departures = departures_between(self.inputs, first, end)
        is_busy = len(departures) >= _MANY_DEPARTURES
        return self._leaving_at(departures, end, deadline) if is_busy else []

    def journeys_between(self, first: int, end: int, deadline: int) -> list[RawJourney]:
        """The unbeaten journeys that leave in `[first, end)`, latest first."""
        departures = departures_between(self.inputs, first, end)
        return self._leaving_at(departures, end, deadline) if len(departures) else []

    def _leaving_at(self, departures: Longs, end: int, deadline: int) -> list[RawJourney]:
        departures.sort()
        return self._list(end, [deadline] * self.inputs.width, 0, departures)

    def arrivals(self, time: int, deadline: int) -> Ints:
        """By stop and number of transfers, the earliest time to alight there."""
        arrivals = np.empty((len(self._via), self.inputs.width), np.int32)
        self._list(time, [deadline] * self.inputs.width, arrivals=arrivals)
        return arrivals

    def cheapest(
        self, time: int, deadline: int, weights: SearchWeights, bounds: LayerBounds, clock: ClockBounds,
        ceiling: int = HIGHEST_COST, routes: Ints = _NO_ROUTES, route_stops: RouteStops = NO_ROUTE_STOPS,
        most_labels: int | None = None,
    ) -> RawJourney | None:  # fmt: skip
        """The journey of least cost under `ceiling`; with `routes`, of those that take them in turn.

        Raises `GaveUpError` if finding it takes more than `most_labels`.
        """
        transfers = len(routes) - 1 if len(routes) else self.request.max_transfers

        def attempt(arena: Arena, buffers: JourneyBuffers) -> int:
            search = _cheapest_search(
                arena, self.inputs, weights, bounds, clock, NO_CORRIDOR, routes, self.end_costs, route_stops
            )
            return list_cheapest(search, buffers, time, deadline, transfers, ceiling)

        return next(iter(self._with_room(attempt, self.inputs, most_labels)), None)

    def search_back(
        self, time: int, deadline: int, weights: SearchWeights, bounds: LayerBounds, labels: int
    ) -> CheapestSearch:
        """A search by cost from all arrivals up to `deadline` back to `time`, for about so many `labels`.

        It ignores `via` and never comes to an end. Its labels are good until the next search.
        """
        back, free_to_end = self._inputs_back, weights._replace(first_wait=0)
        # A label is made only where another change may follow, so it is allowed one more.
        back = back._replace(end_stop=_NO_STOPS, end_walk=_NO_STOPS, width=back.width + 1, first_layer=0)

        def search_in(arena: Arena) -> CheapestSearch:
            return _cheapest_search(arena, back, free_to_end, bounds, NO_CLOCK, NO_CORRIDOR, _NO_ROUTES)

        def attempt(arena: Arena, buffers: JourneyBuffers) -> int:
            return list_cheapest(search_in(arena), buffers, -deadline, -time, back.width - 1, HIGHEST_COST)

        with suppress(GaveUpError):
            self._with_room(attempt, back, labels)
        return search_in(WORKSPACE.arena(self.inputs))

    def _inputs(self, backward: bool, starts: Ends, ends: Ends) -> SearchInput:
        width = self.request.max_transfers + 1
        return SearchInput(
            self.schedule.timelines[backward],
            self._allowed[backward],
            self._changes[backward],
            starts.stop,
            starts.seconds,
            ends.stop,
            ends.seconds,
            self._via,
            width,
            width if self.request.filters.via else 0,
            backward,
        )

    def _list(
        self, last_time: int, deadlines: list[int], fewest_transfers: int = 0,
        departures: Longs = _NO_DEPARTURES, any_will_do: bool = False, arrivals: Ints = _NO_ARRIVALS,
    ) -> list[RawJourney]:  # fmt: skip
        """`list_journeys` describes the arguments."""
        limits, is_guided = np.array(deadlines, np.int32), not len(arrivals)

        def attempt(arena: Arena, buffers: JourneyBuffers) -> int:
            own = self._listing
            if own is None or own.arena is not arena or own.is_guided != is_guided:
                own = self._listing = self._searches_in(arena, is_guided)
            return list_journeys(
                own.for_arrivals, own.perimeter, own.for_legs, buffers, last_time, departures, limits,
                fewest_transfers, any_will_do, arrivals,
            )  # fmt: skip

        return self._with_room(attempt, self._inputs_back)

    def _searches_in(self, arena: Arena, is_guided: bool) -> _ListingSearches:
        tuning, back = self.tuning, self._inputs_back
        bounds = self.heuristic.timed() if is_guided else UNGUIDED
        # The perimeter's search has one layer. Its end is never noted, so it goes on past it.
        against_time = SearchInput(
            back.timeline, back.allowed, back.changes, back.start_stop, back.start_walk, back.end_stop,
            back.end_walk, back.via, width=1, first_layer=0, backward=back.backward,
        )  # fmt: skip
        return _ListingSearches(
            arena,
            is_guided,
            arena.earliest_search(self.inputs, bounds, tuning.elimination, is_guided and tuning.last_ride),
            arena.perimeter(against_time, bounds.to_end, is_guided * tuning.labels_per_turn or NEVER),
            _cheapest_search(arena, back, _LEAST_WALKING, UNGUIDED, NO_CLOCK, arena.corridor, _NO_ROUTES),
        )

    def _with_room(
        self,
        attempt: Callable[[Arena, JourneyBuffers], int],
        traced: SearchInput,
        most_labels: int | None = None,
    ) -> list[RawJourney]:
        """Run a search, and again with more memory for as long as it runs out. `traced` finds its legs."""
        work = self.work
        while True:
            arena, allowance = WORKSPACE.arena(self.inputs), self._most_labels - work.generated
            may_give_up = most_labels is not None and most_labels < allowance
            allowance = min(allowance, most_labels or allowance)
            arena.allow(allowance)
            buffers = JourneyBuffers(arena.journeys, arena.rides, self._data.network.stops.place)
            count = attempt(arena, buffers)
            expanded, generated, left, full = arena.work()
            self._most_labels -= allowance - left
            if generated > left and not may_give_up:
                WORKSPACE.reset()
                raise TooMuchWorkError(TOO_MUCH_WORK)
            if not full:
                assert count != NONE, "a journey was found that cannot be traced"
                work.expanded += expanded
                work.generated += generated
                if generated > left:
                    raise GaveUpError
                return self.reader.read(buffers, count, traced.backward)
            WORKSPACE.grow()


def _cheapest_search(
    arena: Arena,
    inputs: SearchInput,
    weights: SearchWeights,
    bounds: LayerBounds,
    clock: ClockBounds,
    corridor: Corridor,
    routes: Ints,
    costs: EndCosts = ON_FOOT,
    route_stops: RouteStops = NO_ROUTE_STOPS,
) -> CheapestSearch:
    return CheapestSearch(
        inputs,
        weights,
        bounds,
        clock,
        corridor,
        routes,
        arena.cost_labels,
        arena.bags,
        arena.end_walk,
        arena.goals,
        arena.heap,
        costs,
        route_stops,
    )
