"""Journeys that ride the timetable, and begin or end with an on-demand ride.

The kernels know an end only as a stop and fixed seconds. Opening hours are therefore applied outside them,
which is exact since setting off later never arrives sooner:

1. From the rider's time, the start of the journey takes fixed seconds to each stop. A search to all stops
   and then the other end's opening hours give the earliest finish for each number of transfers.
2. The same search backwards from such a finish gives the latest time to set off.
3. With both times known, both ends take fixed seconds, and an ordinary search finds the rides.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Ints
from transit.graph.transfer_rules import NEVER
from transit.network.on_demand import OnDemandService
from transit.routing.data import RoutingData
from transit.routing.on_demand.connections import Connections
from transit.routing.on_demand.legs import arrival_of, change_walk, journey_of, ride_legs
from transit.routing.on_demand.passages import Passages, earliest_finishes, seconds_to_stops
from transit.routing.on_demand.rides import Choice
from transit.routing.raw import RawJourney, RawLeg, RawRide, Work
from transit.routing.searcher import Searcher
from transit.streets.ends import NO_ENDS, Ends


class _End(NamedTuple):
    """One way to begin or finish: on the street, or with an on-demand ride."""

    stop: Ints
    passages: Passages  # in the request's search times
    street: Ends | None

    @property
    def rides(self) -> int:
        return int(self.street is None)

    def mirrored(self) -> "_End":
        return self._replace(passages=self.passages.mirrored())


class Goal(NamedTuple):
    """The earliest finish with so many transfers, by one way to start and one to finish."""

    finish: int
    transfers: int
    start: int  # among the ways to start
    end: int


class Mixed:
    def __init__(
        self, data: RoutingData, service: OnDemandService, searcher: Searcher, rides: Choice,
        access: Connections, egress: Connections, work: Work,
    ) -> None:  # fmt: skip
        self._data, self._service, self._work, self._rides = data, service, work, rides
        self._request, self._schedule = searcher.request, searcher.schedule
        self._access, self._egress = access, egress
        sides = self._ways(searcher.access, access), self._ways(searcher.egress, egress)
        self._starts, self._ends = sides[::-1] if self._request.arrive_by else sides
        self._goals: dict[tuple[int, int], list[Goal]] = {}
        self._journeys: dict[Goal, RawJourney] = {}

    def goals(self, time: int, deadline: int) -> list[Goal]:
        if (time, deadline) not in self._goals:
            self._goals[time, deadline] = self._find_goals(time, deadline)
        return self._goals[time, deadline]

    def _find_goals(self, time: int, deadline: int) -> list[Goal]:
        goals = []
        for start_row, start in enumerate(self._starts):
            ends = [
                (row, end)
                for row, end in enumerate(self._ends)
                if 0 < start.rides + end.rides <= self._request.max_transfers
            ]
            if not ends:
                continue
            # No timetabled ride is of use after the last on-demand one has left.
            last_alighting = min(deadline, max(int(end.passages.closes.max()) for _, end in ends))
            alighted = self._spread(start, time, last_alighting, self._request.max_transfers - 1, False)
            for end_row, end in ends:
                best, added = deadline + 1, start.rides + end.rides
                finishes = earliest_finishes(end.stop, end.passages, alighted).tolist()
                for transfers, finish in enumerate(finishes[: self._request.max_transfers - added + 1]):
                    if finish < best:
                        goals.append(Goal(finish, transfers + added, start_row, end_row))
                        best = finish
        return goals

    def journey(self, goal: Goal, time: int) -> RawJourney:
        """Of those that reach a goal of `time`, the one that sets off last."""
        if goal not in self._journeys:
            start, end = self._starts[goal.start], self._ends[goal.end]
            transfers = goal.transfers - start.rides - end.rides
            boarded = self._spread(end.mirrored(), -goal.finish, -time, transfers, True)
            lead = -earliest_finishes(start.stop, start.passages.mirrored(), boarded).item(transfers)
            self._journeys[goal] = self._trace(start, end, lead, goal.finish, transfers)
        return self._journeys[goal]

    def _ways(self, street: Ends, connections: Connections) -> list[_End]:
        passages = connections.passages.in_search_time(self._schedule.epoch, self._request.arrive_by)
        ways = (
            _End(street.stop, Passages.always(street.seconds), street),
            _End(connections.stop, passages, None),
        )
        return [way for way in ways if len(way.stop)]

    def _spread(self, start: _End, time: int, deadline: int, transfers: int, mirrored: bool) -> Ints:
        """By stop and transfers, the earliest time to alight from a timetabled ride."""
        ends, backward = _fixed(start, time, deadline), self._request.arrive_by != mirrored
        if not len(ends.stop):
            return np.full((len(self._data.no_stops), transfers + 1), NEVER, np.int32)
        return self._searcher(ends, NO_ENDS, transfers, backward).arrivals(time, deadline)

    def _searcher(self, starts: Ends, ends: Ends, transfers: int, backward: bool) -> Searcher:
        request = replace(self._request, arrive_by=backward, max_transfers=transfers)
        access, egress = (ends, starts) if backward else (starts, ends)
        return Searcher(self._data, request, self._schedule, access, egress, self._work)

    def _trace(self, start: _End, end: _End, lead: int, finish: int, transfers: int) -> RawJourney:
        backward = self._request.arrive_by
        starts, ends = _fixed(start, lead, finish), _fixed(end.mirrored(), -finish, -lead)
        legs = self._searcher(starts, ends, transfers, backward).first_journeys(lead, finish)[0].legs
        access, egress = (end, start) if backward else (start, end)
        rides = [(at, leg) for at, leg in enumerate(legs) if isinstance(leg, RawRide)]
        (first_at, first), (last_at, last) = rides[0], rides[-1]
        before = self._before(first) if access.rides else legs[:first_at]
        after = self._after(last) if egress.rides else legs[last_at + 1 :]
        return journey_of(before + legs[first_at : last_at + 1] + after)

    def _before(self, ride: RawRide) -> list[RawLeg]:
        """The on-demand ride that leaves last for a timetabled one."""
        access, rides = self._access, self._rides.first
        at_stop = access.shortest_first(access.stop == ride.from_stop)
        begin = access.passages.rows(at_stop).begin(ride.departure)
        connection = at_stop.item(begin.argmax())
        row = access.ride.item(connection)
        pickup = int(begin.max()) + rides.walk_before.item(row)
        legs = ride_legs(self._service, self._request, rides, row, pickup, True, False)
        stops = rides.to_stop.item(row), ride.from_stop
        return [*legs, *change_walk(access, connection, *stops, arrival_of(legs[-1]))]

    def _after(self, ride: RawRide) -> list[RawLeg]:
        """The on-demand ride that arrives first after a timetabled one."""
        egress, rides = self._egress, self._rides.last
        at_stop = egress.shortest_first(egress.stop == ride.to_stop)
        finish = egress.passages.rows(at_stop).finish(ride.arrival)
        connection = at_stop.item(finish.argmin())
        row = egress.ride.item(connection)
        pickup = int(finish.min()) - rides.walk_after.item(row) - rides.seconds.item(row)
        walk = change_walk(egress, connection, ride.to_stop, rides.from_stop.item(row), ride.arrival)
        return [*walk, *ride_legs(self._service, self._request, rides, row, pickup, False, True)]


def _fixed(start: _End, time: int, deadline: int) -> Ends:
    """The seconds until a rider who is ready at `time` can board at each stop."""
    if start.street is not None:
        return start.street
    stop, seconds = seconds_to_stops(start.stop, start.passages, time, deadline)
    return Ends(stop, seconds, np.zeros(len(stop)), np.full_like(stop, NONE))
