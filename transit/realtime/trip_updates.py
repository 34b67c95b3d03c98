"""Turns the trip updates of one message into live runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from google.transit.gtfs_realtime_pb2 import TripDescriptor, TripUpdate

from transit.base.arrays import NONE
from transit.network.calendar import DAY
from transit.network.run_columns import RunKey
from transit.network.runs import scheduled_run
from transit.realtime.feed_index import FeedIndex
from transit.realtime.forecast import Forecast
from transit.realtime.forecast_table import ForecastTable
from transit.realtime.forecasting import (
    ABSURD,
    CHANGES_CALL,
    DISAGREED,
    IMPOSSIBLE,
    LEFT_OUT,
    PREDICTS,
    MatchedUpdate,
    forecast,
)
from transit.realtime.listed_runs import (
    ListedCall,
    listed_calls,
    new_run,
    possible_calls,
    replacement,
    route_of_new_run,
)
from transit.realtime.matching import Matcher
from transit.realtime.messages import Message, read_day, read_start, text
from transit.realtime.plain_updates import PlainUpdates
from transit.realtime.problems import Cause, NotApplied, Problems
from transit.realtime.propagation import NO_DELAY
from transit.realtime.vehicles import WHEELCHAIR_CODES

_DAYS_BEYOND_TIMETABLE = 30  # for added runs; the reference lets a trip be copied that far ahead
_WARNINGS = {
    DISAGREED: Cause.SEQUENCE_DISAGREES,
    LEFT_OUT: Cause.STOP_LEFT_OUT,
    IMPOSSIBLE: Cause.IMPOSSIBLE_SPEED,
}


class _Target(NamedTuple):
    """The run that an update amends. After `trip_id`, these are the last fields of a `MatchedUpdate`."""

    trip_id: str
    day: int
    run: int
    trip: int
    start: int
    planned_start: int


class _Waiting(NamedTuple):
    """An update for the compiled pass."""

    update: TripUpdate
    trip_id: str
    match: MatchedUpdate


_AddedKey = tuple[int, str, int]  # a service day, a trip id and a start


@dataclass(frozen=True, eq=False)
class TripUpdates:
    """What one message's trip updates say, and what became of the rest."""

    count: int
    changed: ForecastTable
    added: dict[_AddedKey, Forecast]
    not_applied: Problems


class TripUpdateReader:
    def __init__(self, index: FeedIndex, matcher: Matcher, warnings: Problems) -> None:
        self._index, self._network, self._matcher, self._warnings = index, index.network, matcher, warnings
        self._changed: dict[RunKey, Forecast] = {}  # without the plain updates that need no closer look
        self._added: dict[_AddedKey, Forecast] = {}
        self._not_applied = Problems()
        self._headway_starts: dict[tuple[int, int], int] = {}
        self._restated: set[str] = set()
        self._named: set[RunKey] = set()  # the runs that the updates so far are about

    def read(self, message: Message, plain: PlainUpdates, updates: Mapping[int, TripUpdate]) -> TripUpdates:
        """`updates` are the others, keyed by their entities' places in the message."""
        entities, _, _, days, runs, *_ = plain.matches.T.tolist()
        keys = list(zip(days, runs, strict=True))
        self._named.update(keys)
        waiting = self._plan_all(updates)
        others = np.array([each.match for each in waiting], np.int64).reshape(-1, len(MatchedUpdate._fields))
        timestamps = [*plain.timestamps, *(each.update.timestamp for each in waiting)]
        lags = np.array(list(map(self._matcher.lag_of, timestamps)), np.int64)
        table, outcomes = forecast(self._index, message, np.concatenate((plain.matches, others)), lags)
        # A plain update that draws no warning, and whose run no other update names, stays a row of the table.
        stays = (outcomes != 0) & (outcomes & ~(PREDICTS | CHANGES_CALL) == 0)
        contested = {*self._changed, *((each.match.day, each.match.run) for each in waiting)}
        stays &= np.array([key not in contested for key in keys] + [False] * len(waiting), np.bool_)
        for row in np.flatnonzero(~stays).tolist():
            made = table.forecasts[row]
            if row < len(keys):
                update = message.entity(entities[row]).trip_update
            else:
                update, made.run.trip_id, _ = waiting[row - len(keys)]
            self._finish(made, update, outcomes.item(row))
        changed = ForecastTable.joined(table.rows(stays), ForecastTable.of(list(self._changed.values())))
        return TripUpdates(len(keys) + len(updates), changed, self._added, self._not_applied)

    def _plan_all(self, updates: Mapping[int, TripUpdate]) -> list[_Waiting]:
        descriptors = [update.trip for update in updates.values()]
        self._restated = _restated_ids(updates.values(), descriptors)
        trips = self._index.trips_named([descriptor.trip_id for descriptor in descriptors])
        waiting = []
        # Those with an unknown trip come last, so that a guess never takes a run that another names.
        for (entity, update), descriptor, trip in sorted(
            zip(updates.items(), descriptors, trips, strict=True), key=lambda each: each[-1] == NONE
        ):
            try:
                if target := self._plan(update, descriptor, trip):
                    delay = update.delay if update.HasField("delay") else NO_DELAY
                    match = MatchedUpdate(entity, len(update.stop_time_update), delay, *target[1:])
                    waiting.append(_Waiting(update, target.trip_id, match))
            except NotApplied as refusal:
                self._not_applied.add(refusal.cause, _name(update))
        return waiting

    def _finish(self, made: Forecast, update: TripUpdate, outcome: int) -> None:
        if update.HasField("trip_properties"):
            made.run.headsign = text(update.trip_properties.trip_headsign)
        made.lasting = bool(outcome & CHANGES_CALL or made.run.headsign)
        try:
            self._judge(made, update, outcome)
            self._keep(made, update)
        except NotApplied as refusal:
            self._not_applied.add(refusal.cause, _name(update))

    def _plan(self, update: TripUpdate, descriptor: TripDescriptor, trip: int) -> _Target | None:
        """The run whose trip's calls the update amends. Any other update is dealt with here and now."""
        if descriptor.HasField("modified_trip"):
            raise NotApplied(Cause.MODIFIED_TRIP)
        match descriptor.schedule_relationship:
            case TripDescriptor.SCHEDULED | TripDescriptor.UNSCHEDULED:
                return self._timetabled(update, descriptor, trip)
            case TripDescriptor.CANCELED | TripDescriptor.DELETED as relationship:
                run = scheduled_run(self._network, *self._match(update, descriptor, trip))
                run.cancelled, run.deleted = True, relationship == TripDescriptor.DELETED
                made = Forecast.on_time(run, self._index.speeds)
                made.lasting = True
                self._keep(made, update)
            case TripDescriptor.REPLACEMENT:
                old = scheduled_run(self._network, *self._match(update, descriptor, trip))
                calls = self._possible(update, old.route, self._listed_calls(update))
                self._keep(replacement(self._index, update, old, calls), update)
            case TripDescriptor.DUPLICATED:
                return self._copy(trip, update.trip_properties)
            case TripDescriptor.ADDED if descriptor.trip_id in self._restated:
                raise NotApplied(Cause.REPEATED)
            case TripDescriptor.ADDED if trip != NONE and descriptor.start_time:
                return self._copy(trip, descriptor)
            case _ if not descriptor.trip_id:
                raise NotApplied(Cause.INCOMPLETE)
            case _:
                calls = self._listed_calls(update)
                route = route_of_new_run(self._index, update, trip, calls)
                self._keep(new_run(self._index, update, route, self._possible(update, route, calls)), update)
        return None

    def _match(self, update: TripUpdate, descriptor: TripDescriptor, trip: int) -> RunKey:
        if trip != NONE or not descriptor.trip_id:
            key = self._matcher.match(descriptor, trip)
        else:
            key, how = self._matcher.guess(descriptor)
            if key in self._named and self._network.runs.exact.item(key[1]):
                raise NotApplied(Cause.UNKNOWN_TRIP)
            self._warnings.add(how, _name(update))
        self._named.add(key)
        return key

    def _timetabled(self, update: TripUpdate, descriptor: TripDescriptor, trip: int) -> _Target:
        runs, own_start = self._network.runs, None
        if trip != NONE and not descriptor.start_time and self._index.is_frequent(trip):
            day, run, own_start = self._matcher.match_by_time(update, trip)
        else:
            day, run = self._match(update, descriptor, trip)
        trip, start = runs.trip.item(run), runs.start.item(run)
        trip_id = self._network.trips.id[trip]
        if runs.exact.item(run):
            return _Target(trip_id, day, run, trip, start, start)
        # A vehicle that keeps only a headway takes the place of the nearest run. A second one is added.
        if own_start is None:
            own_start = read_start(descriptor.start_time) or 0
            own_start += DAY * max(round((start - own_start) / DAY), 0)  # 00:17 for 24:17
        if (day, run) in self._changed or self._headway_starts.setdefault((day, run), own_start) != own_start:
            run, start = NONE, max(own_start, 0)
        return _Target(trip_id, day, run, trip, start, own_start)

    def _copy(self, trip: int, copy: TripDescriptor | TripUpdate.TripProperties) -> _Target:
        if trip == NONE:
            raise NotApplied(Cause.UNKNOWN_TRIP)
        day, start = read_day(copy.start_date), read_start(copy.start_time)
        if start is None or not copy.trip_id:
            raise NotApplied(Cause.INCOMPLETE)
        if day is None:
            day = self._matcher.nearest_day(self._index.route_of(trip), start)
        self._check_day(day)
        return _Target(self._index.full_id(copy.trip_id), day, NONE, trip, start, start)

    def _listed_calls(self, update: TripUpdate) -> list[ListedCall]:
        calls = listed_calls(self._index, update)
        if len(calls) < len(update.stop_time_update):
            self._warnings.add(Cause.STOP_LEFT_OUT, _name(update))
        return calls

    def _possible(self, update: TripUpdate, route: int, calls: list[ListedCall]) -> list[ListedCall]:
        possible = possible_calls(self._index, route, calls)
        if possible is not calls:
            self._warnings.add(Cause.IMPOSSIBLE_SPEED, _name(update))
        return possible

    def _judge(self, made: Forecast, update: TripUpdate, outcome: int) -> None:
        if outcome & ABSURD:
            raise NotApplied(Cause.ABSURD_TIME)
        run = made.run
        has_own_start = run.run == NONE or not self._network.runs.exact[run.run]
        if not (outcome & PREDICTS or made.lasting or has_own_start):
            if outcome & LEFT_OUT:
                raise NotApplied(Cause.NO_STOP_FITS)
            self._warnings.add(Cause.NOTHING_PREDICTED, _name(update))
            run.live = False
        for bit, cause in _WARNINGS.items():
            if outcome & bit:
                self._warnings.add(cause, _name(update))

    def _keep(self, made: Forecast, update: TripUpdate) -> None:
        run = made.run
        made.lag = self._matcher.lag_of(update.timestamp)
        made.made = self._matcher.timestamp - made.lag
        if update.HasField("vehicle") and update.vehicle.wheelchair_accessible:
            run.wheelchair = WHEELCHAIR_CODES[update.vehicle.wheelchair_accessible]
            run.live = made.lasting = True
        if run.run != NONE:
            kept = self._changed.setdefault((run.day, run.run), made)
        else:
            self._check_day(run.day)
            kept = self._added.setdefault((run.day, run.trip_id, run.start), made)
        if kept is not made:
            raise NotApplied(Cause.REPEATED)

    def _check_day(self, day: int) -> None:
        if max(self._index.first_day - day, day - self._index.last_day) > _DAYS_BEYOND_TIMETABLE:
            raise NotApplied(Cause.ABSURD_TIME)


def _restated_ids(updates: Iterable[TripUpdate], descriptors: Sequence[TripDescriptor]) -> set[str]:
    """A producer that is leaving ADDED behind sends each extra run twice, under one of these ids."""
    return {
        id
        for update, descriptor in zip(updates, descriptors, strict=True)
        if descriptor.schedule_relationship in (TripDescriptor.DUPLICATED, TripDescriptor.NEW)
        for id in (descriptor.trip_id, update.trip_properties.trip_id)
    }


def _name(update: TripUpdate) -> str:
    trip = update.trip
    by_route = f"route {text(trip.route_id)} at {text(trip.start_time)}"
    return text(trip.trip_id or trip.modified_trip.affected_trip_id) or by_route
