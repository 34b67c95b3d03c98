"""The distinct ways to make a trip, found by A* over sequences of routes."""

from bisect import insort
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count as numbers
from math import inf
from operator import attrgetter, contains
from typing import NamedTuple

import numpy as np

from transit.lookup.catalog import Catalog
from transit.routing.best import CostBounds, ceiling_of
from transit.routing.detours import TIME_WORTH_A_RIDE, has_silly_ride
from transit.routing.direct import beats_walking
from transit.routing.frequencies import WayCounter, stops_in_sight
from transit.routing.kernels.rides_between import LONGEST_GAP, change_onto, is_about_as_long
from transit.routing.kernels.route_stops import NO_ROUTE_STOPS, RouteStops, mark_route
from transit.routing.raw import RawJourney, RawRide, RawWay
from transit.routing.searcher import Searcher
from transit.routing.sequences import RouteSequence, Sequences, rides_after_transfers, sequence_of
from transit.routing.workspace import TooMuchWorkError
from transit.search.loop import best_first

# The searches by cost for each way that is asked for, and how many of them may be for longer forms.
_JOURNEYS_PER_WAY, _LONGER_FORMS_PER_WAY = 10, 2
_FIRST_CEILING = 1.3  # A sequence is first searched only up to so many times its bound.
_USUAL_WAIT = 60  # the cost of a change beyond its bound. Once the search is greedy, it counts on that.
_NO_CHANGE_ALLOWANCE = 1.25  # a way with no change is listed if it costs at most this many times the best
_WALK_WORTH_A_RIDE = 240  # seconds
_ROUTE = attrgetter("source.route")


class _Node(NamedTuple):
    """A sequence of routes in the frontier.

    One with a `journey` is ready to be listed, and any other waits for the search for its cheapest journey.
    The one with no `routes` stands for all sequences that are yet to be named.
    """

    cost: float  # the journey's, or else an estimate
    rides: int  # Of two that cost the same, the shorter comes first, and may rule out the other.
    order: int  # settles other ties
    routes: RouteSequence
    journey: RawJourney | None = None
    most: float | None = None  # the cost to search up to, once the sequence is known to be worth it


class _Listed(NamedTuple):
    way: RawWay
    cost: float
    rides: list[RawRide]
    routes: RouteSequence
    lines: list[list[int]]  # the interchangeable routes for each of `routes`

    def covers(self, routes: RouteSequence) -> bool:
        return len(routes) == len(self.lines) and all(map(contains, self.lines, routes))

    def is_within(self, routes: RouteSequence) -> bool:
        """Whether `routes` take this way's lines in turn, perhaps among others."""
        lines, taken = self.lines, 0
        for route in routes if len(routes) >= len(lines) else ():
            taken += route in lines[taken]
            if taken == len(lines):
                return True
        return False

    def has_longer_form(self, routes: RouteSequence) -> bool:
        """Whether `routes` add rides to this way, or take several in place of one or of its middle."""
        lines = self.lines
        if len(routes) <= len(lines):
            return False
        if self.is_within(routes):
            return True
        same_start = list(map(contains, lines, routes))
        same_end = list(map(contains, reversed(lines), reversed(routes)))
        all_but_one = len(lines) > 2 and (all(same_start[:-1]) or all(same_end[:-1]))
        return all_but_one or (same_start[0] and same_end[0])


def find_ways(
    searcher: Searcher, catalog: Catalog, guide: CostBounds, best: RawJourney, count: int,
    direct: RawJourney | None,
) -> list[RawWay]:  # fmt: skip
    """Up to `count` ways, cheapest first, that are worth taking beside the walk `direct`."""
    search = _WaySearch(searcher, catalog, guide, best, count, direct)
    search.consider(best)
    if len(search.listed) < count:
        with suppress(TooMuchWorkError):  # The cheapest ways so far are a better answer than a refusal.
            best_first(search, search)
        search.make_room_for_ways_with_no_change()
    return [listed.way for listed in search.listed]


def warm_changes() -> None:
    """Compile what only a way with a change needs."""
    no_rows, no_rides = np.empty(0, np.int32), np.empty((0, 0), np.int64)
    mark_route(NO_ROUTE_STOPS, 0, no_rows, no_rows, no_rows, no_rows, no_rows)
    change_onto(no_rides, no_rides, 0, 0)


class _WaySearch:
    """The problem and its frontier. Ways come up in order of cost, unless the sequences have got greedy."""

    def __init__(
        self, searcher: Searcher, catalog: Catalog, guide: CostBounds, best: RawJourney, count: int,
        direct: RawJourney | None,
    ) -> None:  # fmt: skip
        self._searcher, self._catalog, self._guide, self._direct = searcher, catalog, guide, direct
        self._request, self._count, self._place = searcher.request, count, catalog.network.stops.place
        self._sequences = Sequences(searcher, guide.bounds, len(catalog.network.routes.id), count)
        self._journeys_left, self._longer_left = _JOURNEYS_PER_WAY * count, _LONGER_FORMS_PER_WAY * count
        self._order, self._least = numbers(), self._total(best)
        self._waiting: list[_Node] = []
        self._named: set[RouteSequence] = set()
        self._unbeaten = searcher.journeys_found()
        self._route_stops, self._marked = RouteStops.unmarked(len(self._place)), set[int]()
        self._counter = WayCounter(searcher, catalog)
        self.listed: list[_Listed] = []  # cheapest first
        self._queue(0, ())

    def is_empty(self) -> bool:
        return not self._waiting

    def pop(self) -> _Node:
        return heappop(self._waiting)

    def is_obsolete(self, node: _Node) -> bool:
        return bool(node.routes) and any(listed.covers(node.routes) for listed in self.listed)

    def ends_at(self, node: _Node) -> bool:
        """Once the list is full, the search goes on only for ways with no change."""
        return len(self.listed) >= self._count and node.cost > _NO_CHANGE_ALLOWANCE * self.listed[0].cost

    def expand(self, node: _Node) -> None:
        if len(self.listed) >= self._count and len(node.routes) > 1:
            return
        if node.journey:
            self.consider(node.journey)
        elif not node.routes:
            self._name_next(node.cost)
        elif node.most is not None or self._is_worth_the_work(node.routes):
            self._time(node)

    def consider(self, journey: RawJourney) -> None:
        """List the way of a journey, unless it is no way of its own."""
        if self._direct and not beats_walking(journey, self._direct):
            return
        rides, backward, stops = journey.rides, self._request.arrive_by, self._catalog.network.stops
        routes = sequence_of(rides, backward)
        if any(self._is_variant(journey, rides, routes, listed) for listed in self.listed):
            return
        if self.listed and (self._runs_too_late(journey) or has_silly_ride(self._searcher, stops, journey)):
            return
        way = self._counter.count(journey)
        lines = [way.alternatives[ride] for ride in rides_after_transfers(rides, backward)]
        new = _Listed(way, self._total(journey), rides, routes, lines)
        self.listed = [
            old
            for old in self.listed
            if old.cost <= new.cost or not self._is_variant(old.way.journey, old.rides, old.routes, new)
        ]
        insort(self.listed, new, key=attrgetter("cost"))
        for named in filter(new.is_within, self._named):
            self._discourage_longer_forms(named, new)

    def make_room_for_ways_with_no_change(self) -> None:
        """Those that were listed beyond `count` take the places of the dearest ways with a change."""
        while len(self.listed) > self._count:
            changing = [listed for listed in self.listed[1:] if listed.way.journey.transfers]
            self.listed.remove((changing or self.listed)[-1])

    def _queue(
        self, cost: float, routes: RouteSequence, journey: RawJourney | None = None, most: float | None = None
    ) -> None:
        heappush(self._waiting, _Node(cost, len(routes), next(self._order), routes, journey, most))

    def _name_next(self, lowest: float) -> None:
        """Queue the next sequence, unless what waits could fill the list for less."""
        sequences, missing = self._sequences, self._count - len(self.listed)
        if missing > 0:
            up_to = sorted(self._waiting)[missing - 1].cost if missing <= len(self._waiting) else inf
        else:
            up_to = _NO_CHANGE_ALLOWANCE * self.listed[0].cost
        if missing <= 0 or self._journeys_left <= 0:
            sequences.stop_changing()
        bound, routes = sequences.take(up_to)
        while routes and not self._is_of_use(routes):
            bound, routes = sequences.take(up_to)
        if routes:
            self._name(routes, bound + sequences.is_greedy * _USUAL_WAIT * (len(routes) - 1))
        if bound < inf:
            self._queue(bound, ())
        # Where waits are long the bounds say little, but the journeys that are already known are good ones.
        while sequences.is_cut_short and self._unbeaten:
            known = self._unbeaten.pop()
            self._name(sequence_of(known.rides, self._request.arrive_by), lowest, self._total(known))

    def _is_of_use(self, routes: RouteSequence) -> bool:
        """Whether a sequence that has just been named may be worth a search by cost."""
        is_of_use = True
        for listed in self.listed:
            if listed.is_within(routes):
                self._discourage_longer_forms(routes, listed)
                is_of_use &= len(routes) > len(listed.lines) and self._longer_left > 0
            elif is_of_use and self._longer_left <= 0:
                is_of_use = not listed.has_longer_form(routes)
        if not is_of_use:
            self._named.add(routes)
        return is_of_use

    def _discourage_longer_forms(self, routes: RouteSequence, listed: _Listed) -> None:
        """`routes` have the way within them. Several rides may stand in for the last of three or more."""
        self._sequences.discourage(routes, len(routes) - (len(routes) == len(listed.lines) > 2))

    def _name(self, routes: RouteSequence, bound: float, most: float | None = None) -> None:
        if routes not in self._named:
            self._named.add(routes)
            self._queue(bound, routes, most=most)

    def _is_worth_the_work(self, routes: RouteSequence) -> bool:
        """Longer forms of a listed way are many and seldom of use, so few are tried."""
        if any(listed.has_longer_form(routes) for listed in self.listed):
            self._longer_left -= 1
            if self._longer_left < 0:
                return False
        self._journeys_left -= 1
        return self._journeys_left >= 0 or len(routes) == 1

    def _time(self, node: _Node) -> None:
        """A search under a ceiling is quicker, and the list is often full before a dearer journey's turn."""
        time, routes = self._searcher.search_time(self._request.time), node.routes
        most = _FIRST_CEILING * max(node.cost, self._least) if node.most is None else node.most
        journey = self._searcher.cheapest(
            time,
            time + self._request.horizon,
            *self._guide,
            ceiling_of(most),
            routes=np.array(routes, np.int32),
            route_stops=self._stops_of(routes[1:]),
        )
        if journey:
            self._queue(self._total(journey), routes, journey)
        elif node.most is None:
            self._queue(most, routes, most=inf)

    def _stops_of(self, routes: RouteSequence) -> RouteStops:
        for route in routes:
            if route not in self._marked:
                self._marked.add(route)
                timeline, changes = self._searcher.inputs.timeline, self._searcher.changes_into
                lanes = timeline.route, timeline.first_call, timeline.stop
                mark_route(self._route_stops, route, *lanes, changes.first, changes.to_stop)
        return self._route_stops

    def _total(self, journey: RawJourney) -> float:
        return journey.total(self._request.weights, self._request.time, self._request.arrive_by)

    def _runs_too_late(self, journey: RawJourney) -> bool:
        """Whether it leaves hours after the best way, as a night route does, though that way runs often."""
        best, lead = self.listed[0].way, self._searcher.lead
        return best.headway is not None and lead(journey) - lead(best.journey) > max(
            LONGEST_GAP, 2 * best.headway
        )

    def _is_variant(
        self, journey: RawJourney, rides: list[RawRide], routes: RouteSequence, cheaper: _Listed
    ) -> bool:
        """A longer form of a way must save time or much walking."""
        other, others = cheaper.way.journey, cheaper.rides
        if len(rides) == len(others) and list(map(_ROUTE, rides)) == list(map(_ROUTE, others)):
            return True  # one of the two stays seated where the other changes
        if len(routes) <= len(cheaper.lines):
            return len(rides) == len(others) and all(map(self._are_alike, rides, others))
        saves_time = journey.duration + TIME_WORTH_A_RIDE <= min(other.duration, cheaper.way.duration)
        saves_walking = other.walking - journey.walking > max(_WALK_WORTH_A_RIDE, other.walking // 2)
        return not saves_time and not saves_walking and cheaper.has_longer_form(routes)

    def _are_alike(self, ride: RawRide, other: RawRide) -> bool:
        place = self._place
        return bool(
            place[ride.from_stop] == place[other.from_stop]
            and place[ride.to_stop] == place[other.to_stop]
            and ride.from_stop in stops_in_sight(self._catalog, other.from_stop)
            and is_about_as_long(ride.arrival - ride.departure, other.arrival - other.departure)
        )
