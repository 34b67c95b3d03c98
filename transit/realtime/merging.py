"""Makes the live runs from all that speaks of runs: trip updates, detours, vehicles and closures."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, pair_keys
from transit.network.closures import Closure, Closures, PartClosure
from transit.network.run_columns import RunKey
from transit.network.runs import (
    NO_LIVE_RUNS,
    DatedRun,
    LiveRuns,
    closed_calls_of,
    scheduled_run,
    wheelchair_of,
)
from transit.network.tables import BARRED, NOT_SERVED, Network
from transit.realtime.alert_index import AlertRecord
from transit.realtime.copies import Copies
from transit.realtime.detours import Detour
from transit.realtime.forecast import Forecast
from transit.realtime.forecast_table import ChangedRuns, ForecastTable
from transit.realtime.knock_on_delays import KnockOnDelays
from transit.realtime.reading import TOO_OLD, AgedReading
from transit.realtime.speeds import Speeds
from transit.realtime.trip_updates import TripUpdates


class _AgedUpdates(NamedTuple):
    updates: TripUpdates
    most_lag: int


class _VehicleFacts(NamedTuple):
    wheelchair: int | None
    boardable: bool


class RunFacts(NamedTuple):
    """Equal facts give equal runs."""

    updates: list[_AgedUpdates]  # the oldest message first
    detours: dict[RunKey, Detour]
    vehicles: dict[RunKey, _VehicleFacts]  # only where they differ from the timetable
    closures: frozenset[Closure | PartClosure]


def facts_of(network: Network, readings: Sequence[AgedReading], alerts: Iterable[AlertRecord]) -> RunFacts:
    """`readings` has the oldest first."""
    closures = frozenset(closure for alert in alerts for closure in alert.closures)
    facts = RunFacts([], {}, {}, closures)
    for reading, most_lag in readings:
        if lags := reading.trip_lags:
            current = bisect_right(lags, most_lag)
            facts.updates.append(_AgedUpdates(reading.trips, lags[current - 1] if current else TOO_OLD))
        facts.detours.update(reading.detours)
        for vehicle in reading.vehicles:
            if run := vehicle.run:
                is_current = vehicle.lag <= most_lag
                # A bus that takes no wheelchairs does not start to when its position grows old.
                wheelchair = vehicle.wheelchair if is_current or vehicle.wheelchair == BARRED else None
                own = _VehicleFacts(
                    None if wheelchair == wheelchair_of(network, run) else wheelchair,
                    vehicle.boardable or not is_current,
                )
                if own != _VehicleFacts(None, True):
                    facts.vehicles[run.day, run.run] = own
    return facts


class RunMerger:
    def __init__(self, network: Network, speeds: Speeds, copies: Copies) -> None:
        self._network, self._speeds, self._copies = network, speeds, copies
        self._knock_on_delays = KnockOnDelays(network, speeds)

    def merged(self, facts: RunFacts) -> LiveRuns:
        changed = _newest(facts.updates)
        for key, detour in facts.detours.items():
            changed[key] = detour.applied(self._forecast(changed, key))
        for key, vehicle in facts.vehicles.items():
            changed[key] = _with_vehicle(self._forecast(changed, key), vehicle)
        self._copies.mirror(changed, list(changed))
        self._copies.mirror(changed, self._knock_on_delays.pass_on(changed))
        # A run that only an old message vouches for may never come, so it is not offered.
        added = {
            key: forecast
            for each in facts.updates
            for key, forecast in each.updates.added.items()
            if forecast.lag <= each.most_lag
        }
        closures = Closures(self._network, facts.closures) if facts.closures else None
        if closures:
            _close_calls(changed, closures)
        elif not (changed or added):
            return NO_LIVE_RUNS
        added_runs = tuple(_open_part(each, closures) for each in added.values())
        return LiveRuns(changed.columns(*added_runs), added_runs, closures)

    def _forecast(self, changed: ChangedRuns, key: RunKey) -> Forecast:
        return changed.get(key) or Forecast.on_time(scheduled_run(self._network, *key), self._speeds)


def _newest(messages: list[_AgedUpdates]) -> ChangedRuns:
    """For each run, what still holds of its newest update. Between equals, the later message wins."""
    table = ForecastTable.joined(*(each.updates.changed for each in messages))
    most_lag = np.repeat(
        [each.most_lag for each in messages], [len(each.updates.changed.lag) for each in messages]
    )
    newest_first = np.argsort(table.made, kind="stable")[::-1]
    _, first = np.unique(pair_keys(table.runs.day, table.runs.run)[newest_first], return_index=True)
    is_newest, is_current = np.zeros_like(table.live), table.lag <= most_lag
    is_newest[newest_first[first]] = True
    changed = ChangedRuns(table, is_newest & is_current)
    for key, row in table.runs.rows_by_key(np.flatnonzero(is_newest & ~is_current & table.lasting)).items():
        changed[key] = table.forecasts[row].without_predictions()
    return changed


def _with_vehicle(forecast: Forecast, vehicle: _VehicleFacts) -> Forecast:
    run = replace(forecast.run)
    if vehicle.wheelchair is not None and run.wheelchair != BARRED:
        run.wheelchair = vehicle.wheelchair
    if not vehicle.boardable:
        run.pickup = np.full_like(run.pickup, NOT_SERVED)
    return forecast.with_run(run)


def _close_calls(changed: ChangedRuns, closures: Closures) -> None:
    runs = changed.columns()
    for key in runs.rows_by_key(np.flatnonzero(closures.may_concern(runs))):
        changed[key] = changed[key].with_run(_open_part(changed[key], closures))


def _open_part(forecast: Forecast, closures: Closures | None) -> DatedRun:
    """A current update overrules a suspension of its run, and a closure of each call that it predicts."""
    run = forecast.run
    if closures is None or run.cancelled:
        return run
    closed = closed_calls_of(run, closures, stops_only=run.run == NONE or forecast.predicts)
    return run.without_calls(closed & ~forecast.confirmed_calls) if closed.any() else run
