"""Stops, routes and trips that are closed for some periods.

A closure may have no end, so it cannot be listed as changed runs. It is applied to runs as they are read.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Ints, Longs
from transit.network.run_columns import RunColumns
from transit.network.tables import Network

LAST_MOMENT = 2**33  # in the year 2242; the end of a period that has none


class Period(NamedTuple):
    """The moments from `start` up to `end`."""

    start: int = 0
    end: int = LAST_MOMENT

    def overlaps(self, first: float, last: float) -> bool:
        return self.start <= last and first < self.end


class Closure(NamedTuple):
    """Every field must fit a call, and None fits anything. It names `routes` or `stops`, or both."""

    periods: tuple[Period, ...]
    routes: frozenset[int] | None = None
    stops: frozenset[int] | None = None
    direction: int | None = None
    trip: int | None = None
    day: int | None = None
    start: int | None = None


class PartClosure(NamedTuple):
    """An entrance, node or boarding area of a station that cannot be passed, such as a lift's."""

    periods: tuple[Period, ...]
    part: int
    only_to_wheelchairs: bool


class ClosedParts(NamedTuple):
    """The parts of stations that each kind of rider cannot pass."""

    to_walkers: frozenset[int] = frozenset()
    to_wheelchairs: frozenset[int] = frozenset()


class AlikeRuns(NamedTuple):
    """Runs of one route that call at the same stops."""

    stops: Ints
    trip: Ints  # by run; NONE for a run that is no trip's
    day: Ints
    start: Ints
    times: Longs  # for each run a row like `DatedRun.times`


class Closures:
    def __init__(self, network: Network, given: Collection[Closure | PartClosure]) -> None:
        self._directions = network.trips.direction
        self._of_parts = [each for each in given if isinstance(each, PartClosure)]
        closures = [each for each in given if isinstance(each, Closure)]
        self._by_stop: dict[int, list[Closure]] = defaultdict(list)
        self._by_route: dict[int, list[Closure]] = defaultdict(list)
        for closure in closures:
            filed = self._by_route if closure.stops is None else self._by_stop
            for row in closure.stops or closure.routes or ():
                filed[row].append(closure)
        periods = [period for closure in closures for period in closure.periods]
        self.span: Period | None = None
        """The time in which some call is closed. Closed parts of stations change no run, and do not count."""
        if periods:
            self.span = Period(min(each.start for each in periods), max(each.end for each in periods))
        patterns = network.patterns
        at_closed_stop = np.flatnonzero(np.isin(network.calls.stop, list(self._by_stop)))
        self.touches_pattern: Bools = np.isin(patterns.route, list(self._by_route))
        """For each pattern of the timetable, whether a closure may concern some of its runs."""
        self.touches_pattern[patterns.first_call.searchsorted(at_closed_stop, "right") - 1] = True

    def parts_closed(self, first: int, last: int) -> ClosedParts:
        """The parts of stations that are closed at any moment from `first` to `last`."""
        closed = [each for each in self._of_parts if any(own.overlaps(first, last) for own in each.periods)]
        return ClosedParts(
            frozenset(each.part for each in closed if not each.only_to_wheelchairs),
            frozenset(each.part for each in closed),
        )

    def on(self, route: int, stops: Sequence[int]) -> list[Closure]:
        """Those that may concern a run of `route` that calls at `stops`."""
        at_stops = {closure for stop in self._by_stop.keys() & stops for closure in self._by_stop[stop]}
        own = [closure for closure in at_stops if closure.routes is None or route in closure.routes]
        return own + self._by_route.get(route, [])

    def may_concern(self, runs: RunColumns) -> Bools:
        """By run, whether its route or one of its stops has a closure."""
        at_closed_stop = runs.with_any(np.isin(runs.stops, list(self._by_stop)))
        return at_closed_stop | np.isin(runs.route, list(self._by_route))

    def closed_calls(self, closures: Iterable[Closure], runs: AlikeRuns) -> Bools:
        """For each run a row that says which of its calls `closures` close.

        A run that meets a suspension of its route ends there, so that nobody rides through one.
        """
        arrivals, departures = runs.times[:, 0::2], runs.times[:, 1::2]
        closed = np.zeros(arrivals.shape, np.bool_)
        first, last = int(runs.times.min()), int(runs.times.max())
        for closure in closures:
            periods = [period for period in closure.periods if period.overlaps(first, last)]
            if not periods or not (fits := self._fitting(closure, runs)[:, None]).any():
                continue
            if closure.stops is not None:
                fits = fits & np.array([stop in closure.stops for stop in runs.stops.tolist()])
            begins = departures[:, :1] if closure.stops is None else arrivals
            for period in periods:
                closed |= fits & (period.start <= departures) & (begins < period.end)
        return closed

    def _fitting(self, closure: Closure, runs: AlikeRuns) -> Bools:
        fits = np.ones(len(runs.trip), np.bool_)
        for wanted, column in (closure.trip, runs.trip), (closure.day, runs.day), (closure.start, runs.start):
            if wanted is not None:
                fits &= column == wanted
        if closure.direction is not None:
            fits &= (runs.trip != NONE) & (self._directions[runs.trip] == closure.direction)
        return fits
