"""Journeys with no timetabled ride: one on-demand ride, or two with a change between them."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from transit.base.arrays import Longs, pair_keys, spread
from transit.network.on_demand import OnDemandService
from transit.routing.on_demand.connections import Connections, passages_of
from transit.routing.on_demand.legs import arrival_of, change_walk, journey_of, ride_legs
from transit.routing.on_demand.passages import FOREVER, Passages
from transit.routing.on_demand.rides import Choice, Rides
from transit.routing.raw import RawJourney
from transit.routing.searcher import Searcher


class _Listed(NamedTuple):
    """Journeys in search times, of which the one that finishes first and then leaves last comes first."""

    lead: Longs
    finish: Longs
    journey: Callable[[int], RawJourney]  # by its row

    def first(self, time: int, deadline: int) -> list[RawJourney]:
        rows = np.flatnonzero((self.lead >= time) & (self.finish <= deadline))
        return [self.journey(rows.item(0))] if len(rows) else []


class Alone:
    """A journey that could set off at any time in some hours is listed once, as near as it can to `asked`."""

    def __init__(
        self, service: OnDemandService, searcher: Searcher, rides: Choice, access: Callable[[], Connections],
        pairs_at_best: Passages, asked: int,
    ) -> None:  # fmt: skip
        """No journey of two rides that is worth listing is quicker than all of `pairs_at_best`."""
        self._service, self._searcher, self._request = service, searcher, searcher.request
        self._rides, self._access, self._asked = rides, access, asked
        self._whole = self._in_search_time(passages_of(rides.whole))
        self._singles, self._pairs_at_best = self._single_rides(), self._in_search_time(pairs_at_best)

    def single_ride(self, time: int, deadline: int) -> list[RawJourney]:
        """The first to finish, if there is one."""
        return self._singles.first(time, deadline)

    def pair(self, time: int, deadline: int) -> list[RawJourney]:
        """The same for two rides. They are costly to list, and seldom of use."""
        if (
            not self._request.max_transfers
            or self._pairs_at_best.finish(time).min(initial=FOREVER) > deadline
        ):
            return []
        return self._pairs.first(time, deadline)

    def last_lead_by(self, finish: int) -> int:
        """The last time to set off on a single ride, listed or not, and be there by `finish`."""
        return int(self._whole.begin(finish).max(initial=-FOREVER))

    def _single_rides(self) -> _Listed:
        whole = self._rides.whole
        rows, lead = self._best_of_each(self._whole, self._runs(whole))

        def journey(at: int) -> RawJourney:
            row = rows.item(at)
            pickup = self._departure(lead.item(at), self._whole.seconds.item(row)) + whole.walk_before.item(
                row
            )
            return journey_of(ride_legs(self._service, self._request, whole, row, pickup, True, True))

        return _Listed(lead, lead + self._whole.seconds[rows], cache(journey))

    @cached_property
    def _pairs(self) -> _Listed:
        access, last = self._access(), self._rides.last
        seconds_run, onward = self._runs(last), passages_of(last)
        first_run = self._runs(self._rides.first)[access.ride]
        by_stop, found = np.argsort(last.from_stop, kind="stable"), []
        for run in np.unique(first_run):  # one at a time, to save memory
            own = access.shortest_first(first_run == run)
            open_rows = by_stop[onward.closes[by_stop] >= access.passages.opens[own].min()]
            start, end = (
                last.from_stop[open_rows].searchsorted(access.stop[own], side) for side in ("left", "right")
            )
            at, source = spread(start, end - start)
            first, second = own[source], open_rows[at]
            passages = self._in_search_time(access.passages.rows(first).then(onward.rows(second)))
            fits = np.flatnonzero((passages.opens <= passages.closes) & (seconds_run[second] != run))
            best, lead = self._best_of_each(passages.rows(fits), seconds_run[second[fits]])
            best = fits[best]
            found.append(np.stack((lead, lead + passages.seconds[best], first[best], second[best])))
        pairs = np.concatenate(found, axis=1)
        pairs = pairs[:, np.lexsort((-pairs[0], pairs[1]))]
        finishes, which = np.unique(pairs[1], return_inverse=True)
        beaten_until = np.array([self.last_lead_by(finish) for finish in finishes.tolist()], np.int64)
        pairs = pairs[:, pairs[0] > beaten_until[which]]
        return _Listed(pairs[0], pairs[1], cache(lambda at: self._pair(*pairs[:, at].tolist())))

    def _pair(self, lead: int, finish: int, connection: int, second: int) -> RawJourney:
        service, request, (_, first, last) = self._service, self._request, self._rides
        departure, row = self._departure(lead, finish - lead), self._access().ride.item(connection)
        legs = ride_legs(service, request, first, row, departure + first.walk_before.item(row), True, False)
        stops = first.to_stop.item(row), last.from_stop.item(second)
        legs += change_walk(self._access(), connection, *stops, arrival_of(legs[-1]))
        pickup = departure + finish - lead - last.seconds.item(second) - last.walk_after.item(second)
        return journey_of(legs + ride_legs(service, request, last, second, pickup, False, True))

    def _best_of_each(self, passages: Passages, group: Longs) -> tuple[Longs, Longs]:
        """The row and the lead of the best journey in each group, for a rider who is ready when asked."""
        lead = np.clip(self._asked, passages.opens, passages.closes)
        finish = lead + passages.seconds
        order = np.lexsort((-lead, finish, lead < self._asked))
        rows = order[np.unique(group[order], return_index=True)[1]]
        rows = rows[np.lexsort((-lead[rows], finish[rows]))]
        return rows, lead[rows]

    def _runs(self, rides: Rides) -> Longs:
        """A number for each trip on each day."""
        return pair_keys(self._service.network.on_demand_calls.trip[rides.board], rides.day)

    def _in_search_time(self, passages: Passages) -> Passages:
        return passages.in_search_time(self._searcher.schedule.epoch, self._request.arrive_by)

    def _departure(self, lead: int, seconds: int) -> int:
        return self._searcher.moment(lead + seconds if self._request.arrive_by else lead)
