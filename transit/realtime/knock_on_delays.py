"""Holds a run until its vehicle has arrived from the run before."""

from collections.abc import Iterator
from functools import partial
from heapq import heapify, heappop, heappush
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Ints, Longs
from transit.base.memo import Memo
from transit.graph.links import LinkFinder
from transit.graph.through_trips import LAST_CALL
from transit.network.calendar import day_starts
from transit.network.run_columns import RunKey
from transit.network.runs import scheduled_run
from transit.network.tables import Network
from transit.realtime.forecast import Forecast
from transit.realtime.forecast_table import ChangedRuns, RunEnds
from transit.realtime.propagation import MOST_LATE
from transit.realtime.speeds import Speeds

_DAYS_AHEAD = 2  # a vehicle that circles without rest would carry its delay on for ever
_LAST_ARRIVAL = -2  # as an index into a run's times


class _Link(NamedTuple):
    """They sort by the timetable's arrival, so that a delay is passed on in the order of time."""

    arrives: int
    leaves: int
    first: RunKey
    second: RunKey
    event: int  # the arrival, among the first run's times; a train may split before its end


class _DayLinks(NamedTuple):
    """Sorted by `from_run`. The moments are the timetable's."""

    from_run: Ints
    to_run: Ints
    to_day: Longs
    arrives: Longs
    leaves: Longs
    event: Ints


class KnockOnDelays:
    def __init__(self, network: Network, speeds: Speeds) -> None:
        self._network, self._speeds, self._finder = network, speeds, LinkFinder(network)
        self._links_by_day: Memo[_DayLinks] = Memo(8)

    def pass_on(self, changed: ChangedRuns) -> set[RunKey]:
        """Amend `changed`, so that no run leaves before its vehicle has arrived. Returns the runs held."""
        held: set[RunKey] = set()
        ends = changed.ends()
        days = set(ends.day.tolist())
        days_reached = {day + ahead for day in days for ahead in range(_DAYS_AHEAD + 1)}
        waiting = [link for day in {*days, *(day - 1 for day in days)} for link in self._broken(day, ends)]
        heapify(waiting)
        while waiting:
            arrives, leaves, first_key, second_key, event = heappop(waiting)
            first, second = changed.get(first_key), changed.get(second_key)
            if (first and first.run.cancelled) or (second and second.run.cancelled):
                continue
            if first and first.run.notes == NONE and event != _LAST_ARRIVAL:
                continue  # it has been given other calls, so it may not pass the place of the split
            # A replacement may be far longer than its run, and a chain of them longer still.
            arrives = min(first.run.times.item(event) if first else arrives, leaves + MOST_LATE)
            if arrives > (second.run.times.item(1) if second else leaves) and second_key[0] in days_reached:
                second = second or changed.unpredicted.get(second_key)
                second = second or Forecast.on_time(scheduled_run(self._network, *second_key), self._speeds)
                changed[second_key] = second.held_until(
                    arrives, bool(first and first.run.is_predicted(event))
                )
                held.add(second_key)
                for link in self._leaving(*second_key):
                    heappush(waiting, link)
        return held

    def _broken(self, day: int, ends: RunEnds) -> Iterator[_Link]:
        """The links from runs of `day` that the changed runs, with these first and last times, may break.

        A run's last arrival stands in for any earlier one.
        """
        links = self._links_on(day)
        arrives, leaves = links.arrives.copy(), links.leaves.copy()
        for on in (day, day + 1):
            if len(own := np.flatnonzero(ends.day == on)):
                row = np.full(len(self._network.runs.trip), NONE, np.int32)
                row[ends.run[own]] = own
                first, second = row.take(links.from_run), row.take(links.to_run)
                np.copyto(leaves, ends.departure.take(second), where=(second != NONE) & (links.to_day == on))
                np.copyto(arrives, ends.arrival.take(first), where=(first != NONE) & (day == on))
        return _listed(links, day, np.flatnonzero(arrives > leaves))

    def _leaving(self, day: int, run: int) -> Iterator[_Link]:
        links = self._links_on(day)
        return _listed(links, day, slice(*links.from_run.searchsorted(np.array([run, run + 1], np.int32))))

    def _links_on(self, day: int) -> _DayLinks:
        return self._links_by_day.get(day, partial(self._find_links, day))

    def _find_links(self, day: int) -> _DayLinks:
        network, links = self._network, self._finder.on(day)
        to_start = np.flatnonzero(links.to_position == 0)  # a train under way need not wait for a portion
        order = to_start[np.argsort(links.from_run[to_start])]
        first, second, next_day = links.from_run[order], links.to_run[order], links.next_day[order]
        runs = network.runs
        from_route, to_route = (
            network.patterns.route[network.trips.pattern[runs.trip[each]]] for each in (first, second)
        )
        today, tomorrow = day_starts(network, day), day_starts(network, day + 1)
        position = links.from_position[order]
        arrives: Longs = today[from_route] + (
            runs.start[first] + self._finder.seconds_to(runs.trip[first], position)
        )
        event = np.where(position == LAST_CALL, _LAST_ARRIVAL, 2 * position)
        midnights: Longs = np.where(next_day, tomorrow[to_route], today[to_route])
        leaves: Longs = midnights + runs.start[second]
        return _DayLinks(first, second, day + next_day.astype(np.int64), arrives, leaves, event)


def _listed(links: _DayLinks, day: int, rows: Longs | slice) -> Iterator[_Link]:
    for first, second, to_day, arrives, leaves, event in zip(
        *(column[rows].tolist() for column in links), strict=True
    ):
        yield _Link(arrives, leaves, (day, first), (to_day, second), event)
