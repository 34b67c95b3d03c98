"""Finds the gaps in a feed's valid span: over a week on end with next to no service."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Ints, Longs
from transit.base.memo import Memo
from transit.network.calendar import DAY, day_start, services_on
from transit.network.tables import Network

_WEEK = 7
_LEAST_SHARE = 0.2  # A day with a smaller share of a busy day's runs has next to no service.
_DAYS_KEPT = 1024


class ServiceRuns(NamedTuple):
    """For each service, its feed and the number of its runs."""

    feed: Ints  # NONE for a service without runs
    runs: Longs


class GapDay(NamedTuple):
    feed: int
    day: int
    start: int  # the moments between which the day lies in the feed's zone
    end: int


def service_runs(network: Network) -> ServiceRuns:
    trips, service_count = network.trips, len(network.services.weekdays)
    feed = np.full(service_count, NONE, np.int32)
    first_stops = network.calls.stop[network.patterns.first_call[:-1]]
    feed[trips.service] = network.stops.feed[first_stops][trips.pattern]
    return ServiceRuns(
        feed, np.bincount(trips.service, np.diff(trips.first_run), service_count).astype(np.int64)
    )


class ServiceGaps:
    """Safe to share between threads. A day is looked at when an answer first touches it."""

    def __init__(self, network: Network) -> None:
        self._network = network
        # Neither holds `self`, so a replaced network is freed at once.
        self._runs_by_day: Memo[Longs] = Memo(_DAYS_KEPT)
        self._gaps_by_day: Memo[list[GapDay]] = Memo(_DAYS_KEPT)
        self._days_without: set[int] = set()  # the usual case, which needs no lock

    def between(self, start: int, end: int) -> list[GapDay]:
        """For each feed that has a gap from the moment `start` to the moment `end`, the first such day."""
        first: dict[int, GapDay] = {}
        for utc_day in range(start // DAY, end // DAY + 1):
            if utc_day in self._days_without:
                continue
            if not (gaps := self._gaps_by_day.get(utc_day, partial(self._find_around, utc_day))):
                self._days_without.add(utc_day)
            for gap in gaps:
                if gap.start <= end and start < gap.end:
                    first.setdefault(gap.feed, gap)
        return list(first.values())

    def _find_around(self, utc_day: int) -> list[GapDay]:
        feeds, gaps = self._network.feeds, []
        for day in range(utc_day - 1, utc_day + 2):
            is_valid = (feeds.valid_from <= day) & (day <= feeds.valid_until)
            for feed in np.flatnonzero(is_valid & (self._runs_on(day) < self._least_runs)).tolist():
                if self._quiet_days(feed, day, -1) + 1 + self._quiet_days(feed, day, 1) > _WEEK:
                    zone = self._network.timezones[feeds.timezone.item(feed)]
                    gaps.append(GapDay(feed, day, day_start(zone, day), day_start(zone, day + 1)))
        return gaps

    def _quiet_days(self, feed: int, day: int, step: int) -> int:
        """How many days in a row on one side of `day` have next to no service, up to a week."""
        count = 0
        while count < _WEEK and self._runs_on(day + step * (count + 1))[feed] < self._least_runs[feed]:
            count += 1
        return count

    @cached_property
    def _least_runs(self) -> list[float]:
        """By feed. A busy day is the busiest of its first valid week, or of its last if that is less."""
        feeds = self._network.feeds
        return [
            _LEAST_SHARE * min(self._busiest(feed, first), self._busiest(feed, last - _WEEK + 1))
            for feed, (first, last) in enumerate(
                zip(feeds.valid_from.tolist(), feeds.valid_until.tolist(), strict=True)
            )
        ]

    def _busiest(self, feed: int, first_day: int) -> int:
        return max(int(self._runs_on(day)[feed]) for day in range(first_day, first_day + _WEEK))

    @cached_property
    def _service_runs(self) -> ServiceRuns:
        return service_runs(self._network)

    def _runs_on(self, day: int) -> Longs:
        return self._runs_by_day.get(day, partial(self._count_runs, day))

    def _count_runs(self, day: int) -> Longs:
        feed, count = self._service_runs
        running = services_on(self._network, day) & (feed != NONE)
        return np.bincount(feed[running], count[running], len(self._network.feeds.name)).astype(np.int64)
