"""Runs that several feeds publish, as an operator's own feed and a regional one often do."""

from functools import cached_property

import numpy as np

from transit.base.arrays import Bools, Ints, Longs, spread
from transit.base.earth import great_circle
from transit.base.groups import Groups
from transit.network.calendar import day_start, service_days, services_on
from transit.network.places import PLACE_RADIUS
from transit.network.runs import scheduled_run, timezone_of_route
from transit.network.spatial_index import SpatialIndex
from transit.network.tables import Network

_ROUNDING = 60  # seconds; one feed may drop the seconds that another gives
_MOST_REMEMBERED = 200_000


class Duplicates:
    """Finds a run's copies when asked, so a network with none pays nothing. Safe to share between threads.

    Runs of two feeds are one run if they have the same line name or train number, and call in the same
    order at stops within 300 m and at times under a minute apart.
    """

    def __init__(self, network: Network) -> None:
        self._network = network
        self.possible = len(network.feeds.name) > 1
        self._runs_alongside: dict[int, list[Ints]] = {}
        self._copies: dict[tuple[int, int], list[tuple[int, int]]] = {}

    def copies(self, day: int, run: int) -> list[tuple[int, int]]:
        """The service day and run of each copy in another feed. Their calls match one for one."""
        if not self.possible or run < 0:
            return []
        network = self._network
        pattern = network.trips.pattern.item(network.runs.trip.item(run))
        if not (alongside := self._alongside(pattern)):
            return []
        if (copies := self._copies.get((day, run))) is None:
            if len(self._copies) > _MOST_REMEMBERED:
                self._copies.clear()
            copies = self._copies[day, run] = self._find_copies(day, run, alongside)
        return copies

    def may_have_copies(self, runs: Ints) -> Bools:
        """For each of these runs, whether another feed has a pattern with the same calls."""
        patterns, which = np.unique(
            self._network.trips.pattern[self._network.runs.trip[runs]], return_inverse=True
        )
        return np.array([bool(self._alongside(pattern)) for pattern in patterns.tolist()], np.bool_)[which]

    def original(self, day: int, run: int) -> tuple[int, int]:
        """The one copy that stands for them all: that of the first feed."""
        return min([(day, run), *self.copies(day, run)], key=lambda copy: copy[1])

    @cached_property
    def _first_stops(self) -> Ints:
        return self._network.calls.stop[self._network.patterns.first_call[:-1]]

    @cached_property
    def _patterns_by_start(self) -> SpatialIndex:
        stops, first = self._network.stops, self._first_stops
        return SpatialIndex.of(stops.lat[first], stops.lon[first], np.arange(len(first), dtype=np.int32))

    @cached_property
    def _trips_of_pattern(self) -> Groups:
        return Groups(self._network.trips.pattern, len(self._first_stops))

    def _alongside(self, pattern: int) -> list[Ints]:
        if (alongside := self._runs_alongside.get(pattern)) is None:
            alongside = self._runs_alongside[pattern] = self._find_runs_alongside(pattern)
        return alongside

    def _find_runs_alongside(self, pattern: int) -> list[Ints]:
        """For each pattern of another feed that makes the same calls, its runs in order of their starts."""
        network = self._network
        stops, first_call, first_run = network.stops, network.patterns.first_call, network.trips.first_run
        own = network.calls.stop[first_call[pattern] : first_call[pattern + 1]]
        others = self._patterns_by_start.near(stops.lat[own[0]], stops.lon[own[0]], PLACE_RADIUS).row
        others = others[stops.feed[self._first_stops[others]] != stops.feed[own[0]]]
        others = np.sort(others[first_call[others + 1] - first_call[others] == len(own)])
        theirs = network.calls.stop[first_call[others][:, None] + np.arange(len(own))]
        apart = great_circle(stops.lat[own], stops.lon[own], stops.lat[theirs], stops.lon[theirs])
        alongside = []
        for other in others[~(apart > PLACE_RADIUS).any(axis=1)].tolist():
            trips = self._trips_of_pattern[other]
            runs, _ = spread(first_run[trips], first_run[trips + 1] - first_run[trips])
            alongside.append(runs[np.argsort(network.runs.start[runs], kind="stable")])
        return alongside

    def _find_copies(self, day: int, run: int, alongside: list[Ints]) -> list[tuple[int, int]]:
        network, own = self._network, scheduled_run(self._network, day, run)
        closest: dict[int, tuple[int, int, int]] = {}  # by feed: the seconds apart, the day and the run
        for runs in alongside:
            for other_day, other_run in self._leaving_about(own.times.item(1), runs):
                other = scheduled_run(network, other_day, other_run)
                apart = _seconds_apart(own.times, other.times)
                if apart < _ROUNDING and self._named_alike(own.trip, other.trip):
                    feed, found = network.stops.feed.item(other.stops.item(0)), (apart, other_day, other_run)
                    closest[feed] = min(found, closest.get(feed, found))
        return [(other_day, other_run) for _, other_day, other_run in closest.values()]

    def _leaving_about(self, moment: int, runs: Ints) -> list[tuple[int, int]]:
        """Those of one pattern's `runs` that start within a minute of `moment`, each with its service day."""
        network, found = self._network, []
        trips, starts = network.runs.trip[runs], network.runs.start[runs]
        timezone = timezone_of_route(network, network.patterns.route.item(network.trips.pattern[trips[0]]))
        for day in service_days(moment, moment, starts.item(-1)):
            start = moment - day_start(timezone, day)
            first, end = np.searchsorted(starts, (start - _ROUNDING + 1, start + _ROUNDING))
            if first < end:
                running = services_on(network, day)[network.trips.service[trips[first:end]]]
                found += [(day, run) for run in runs[first:end][running].tolist()]
        return found

    def _named_alike(self, one: int, other: int) -> bool:
        names = zip(self._names(one), self._names(other), strict=True)
        return any(own and own == theirs for own, theirs in names)

    def _names(self, trip: int) -> list[str]:
        """A trip's line name and train number, without case or spaces."""
        routes, trips = self._network.routes, self._network.trips
        route = self._network.patterns.route.item(trips.pattern.item(trip))
        names = routes.short_name[route] or routes.long_name[route], trips.short_name[trip]
        return ["".join(name.casefold().split()) for name in names]


def _seconds_apart(one: Longs, other: Longs) -> int:
    """The greatest difference, leaving out the first arrival and last departure, which no rider uses."""
    return int(np.abs(one[1:-1] - other[1:-1]).max())
