"""Where several feeds publish one run, what live data says of one copy is said of the others too."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from transit.base.arrays import NONE
from transit.base.memo import Memo
from transit.network.calendar import services_on
from transit.network.duplicates import Duplicates
from transit.network.run_columns import RunKey
from transit.network.runs import DatedRun, scheduled_run
from transit.network.tables import Network
from transit.realtime.alert_index import Scope
from transit.realtime.forecast import Forecast
from transit.realtime.forecast_table import ChangedRuns

_DAYS_SAMPLED = 7  # a week has every kind of service day


class Copies:
    def __init__(self, network: Network) -> None:
        self._network, self._duplicates = network, Duplicates(network)
        self._samples: Memo[list[tuple[DatedRun, DatedRun]]] = Memo(2)

    def mirror(self, changed: ChangedRuns, keys: Collection[RunKey]) -> None:
        """Amend the copies of these runs. Of two updates, a cancellation wins, or else the newer."""
        if not self._duplicates.possible:
            return
        runs = np.array([run for _, run in keys], np.int32)
        for key in compress(keys, self._duplicates.may_have_copies(runs).tolist()):
            forecast = changed[key]
            for copy in self._duplicates.copies(*key):
                if copy not in changed or _rank(forecast) > _rank(changed[copy]):
                    changed[copy] = forecast.with_run(self._as_copy(forecast.run, copy))

    def scopes_like(self, scope: Scope, trip: int, today: int) -> set[Scope]:
        """The same subject of an alert in the rows of other feeds. `trip` is the row of its trip, or NONE."""
        if not self._duplicates.possible:
            return set()
        if scope.trip_id is None:
            pairs = self._samples.get(today, partial(self._find_samples, today))
        else:
            pairs = [] if trip == NONE or scope.day is None else self._copies_of_trip(trip, scope.day)
        found, directions = set(), self._network.trips.direction
        for own, copy in pairs:
            if not scope._replace(day=None).covers(own, directions.item(own.trip), own.stops.tolist()):
                continue
            stops = None if scope.stops is None else copy.stops[np.isin(own.stops, list(scope.stops))]
            like = Scope(
                routes=None if scope.routes is None else frozenset([copy.route]),
                direction=None if scope.direction is None else directions.item(copy.trip),
                day=scope.day,
                stops=None if stops is None else frozenset(stops.tolist()),
            )
            found.add(
                like._replace(trip_id=copy.trip_id, day=copy.day, start=copy.start) if scope.trip_id else like
            )
        return found

    def _as_copy(self, run: DatedRun, key: RunKey) -> DatedRun:
        copy = scheduled_run(self._network, *key)
        live = replace(
            run,
            day=copy.day,
            run=copy.run,
            trip=copy.trip,
            trip_id=copy.trip_id,
            route=copy.route,
            start=copy.start,
        )
        if run.notes != NONE:  # its calls are still the timetable's, so the copy keeps its own stops
            planned = scheduled_run(self._network, run.day, run.run)
            live.notes, live.scheduled = copy.notes, copy.times
            live.stops = np.where(run.stops == planned.stops, copy.stops, run.stops)
            live.pickup = np.where(run.pickup == planned.pickup, copy.pickup, run.pickup)
            live.drop_off = np.where(run.drop_off == planned.drop_off, copy.drop_off, run.drop_off)
        return live

    def _copies_of_trip(self, trip: int, day: int) -> list[tuple[DatedRun, DatedRun]]:
        runs = range(*self._network.trips.first_run[trip : trip + 2].tolist())
        return [pair for run in runs for pair in self._with_copies(day, run)]

    def _find_samples(self, today: int) -> list[tuple[DatedRun, DatedRun]]:
        """For each pattern that another feed also runs, one run with its copies."""
        network, samples = self._network, []
        trips = network.runs.trip
        patterns, waiting = network.trips.pattern[trips], np.ones(len(trips), np.bool_)
        sampled: set[int] = set()
        for day in range(today, today + _DAYS_SAMPLED):
            runs = np.flatnonzero(waiting & services_on(network, day)[network.trips.service[trips]])
            waiting[runs] = False
            for run, pattern in zip(runs.tolist(), patterns[runs].tolist(), strict=True):
                if pattern not in sampled and (pairs := self._with_copies(day, run)):
                    samples += pairs
                    sampled.add(pattern)
        return samples

    def _with_copies(self, day: int, run: int) -> list[tuple[DatedRun, DatedRun]]:
        return [
            (scheduled_run(self._network, day, run), scheduled_run(self._network, *copy))
            for copy in self._duplicates.copies(day, run)
        ]


def _rank(forecast: Forecast) -> tuple[bool, int]:
    return forecast.run.cancelled, forecast.made
