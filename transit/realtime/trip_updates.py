"""Turns the trip updates of one message into live runs."""

from collections.abc import Sequence

import numpy as np
from google.transit.gtfs_realtime_pb2 import TripDescriptor, TripUpdate

from transit.graph.arrays import NONE
from transit.graph.dated_runs import DatedRun, scheduled_run
from transit.realtime.feed_index import FeedIndex
from transit.realtime.forecasts import ABSURD, DISAGREED, LEFT_OUT, SAYS_SOMETHING, Forecast, forecast
from transit.realtime.listed_runs import ListedCall, listed_calls, new_run, replacement
from transit.realtime.matching import Matcher
from transit.realtime.messages import read_day, read_start, text
from transit.realtime.problems import Cause, NotApplied, Problems
from transit.realtime.propagation import CARRIED

_DAYS_BEYOND_TIMETABLE = 30  # for added runs; the reference lets a trip be copied that far ahead
ExtraKey = tuple[int, str, int]  # day, trip id, start


class TripUpdates:
    """What one message's trip updates say, and what became of the rest."""

    def __init__(
        self, index: FeedIndex, matcher: Matcher, updates: Sequence[TripUpdate], warnings: Problems
    ) -> None:
        self.count = len(updates)
        self.changed: dict[tuple[int, int], Forecast] = {}
        self.added: dict[ExtraKey, Forecast] = {}
        self.not_applied = Problems()
        self._index, self._network, self._matcher, self._warnings = index, index.network, matcher, warnings
        self._headway_starts: dict[tuple[int, int], int] = {}
        self._waiting_runs: list[DatedRun] = []
        self._waiting_updates: list[TripUpdate] = []
        descriptors = [update.trip for update in updates]
        self._restated = _restated_ids(updates, descriptors)
        trips = index.trips_named([descriptor.trip_id for descriptor in descriptors])
        for update, descriptor, trip in zip(updates, descriptors, trips, strict=True):
            try:
                self._read(update, descriptor, trip)
            except NotApplied as refusal:
                self.not_applied.add(refusal.cause, _name(update))
        self._apply_waiting()

    def _read(self, update: TripUpdate, descriptor: TripDescriptor, trip: int) -> None:
        match descriptor.schedule_relationship:
            case _ if descriptor.HasField("modified_trip"):
                raise NotApplied(Cause.MODIFIED_TRIP)
            case TripDescriptor.SCHEDULED | TripDescriptor.UNSCHEDULED:
                self._wait(self._planned_run(update, descriptor, trip), update)
            case TripDescriptor.CANCELED | TripDescriptor.DELETED as relationship:
                run = self._timetable_run(*self._matcher.match(descriptor, trip))
                run.cancelled, run.deleted = True, relationship == TripDescriptor.DELETED
                self._keep(Forecast(run, run.times, np.full_like(run.times, CARRIED)))
            case TripDescriptor.REPLACEMENT:
                old = self._timetable_run(*self._matcher.match(descriptor, trip))
                self._keep(replacement(self._index, update, old, self._listed_calls(update)))
            case TripDescriptor.DUPLICATED:
                self._wait(self._copy(trip, update.trip_properties), update)
            case TripDescriptor.ADDED if descriptor.trip_id in self._restated:
                raise NotApplied(Cause.REPEATED)
            case TripDescriptor.ADDED if trip != NONE and descriptor.start_time:
                self._wait(self._copy(trip, descriptor), update)
            case _ if not descriptor.trip_id:
                raise NotApplied(Cause.INCOMPLETE)
            case _:
                self._keep(new_run(self._index, update, trip, self._listed_calls(update)))

    def _timetable_run(self, day: int, row: int) -> DatedRun:
        run = scheduled_run(self._network, day, row)
        run.live, run.scheduled = True, run.times
        return run

    def _planned_run(self, update: TripUpdate, descriptor: TripDescriptor, trip: int) -> DatedRun:
        """The run that an ordinary update is about, with the times from which its delays count."""
        runs = self._network.runs
        if trip != NONE and not descriptor.start_time and self._index.is_frequent(trip):
            day, row, start = self._matcher.match_by_time(update, trip)
            run = self._timetable_run(day, row)
            return run if runs.exact[row] else self._keeping_headway(run, start)
        run = self._timetable_run(*self._matcher.match(descriptor, trip))
        if runs.exact[run.run]:
            return run
        named = read_start(descriptor.start_time)
        return self._keeping_headway(run, run.start if named is None else named)

    def _keeping_headway(self, run: DatedRun, start: int) -> DatedRun:
        """A vehicle that starts at `start` takes the place of the nearest run. A second one is added."""
        run.times = run.times + (start - run.start)
        key = run.day, run.run
        if key in self.changed or self._headway_starts.setdefault(key, start) != start:
            run.run, run.start, run.scheduled = NONE, max(start, 0), None
        return run

    def _copy(self, trip: int, copy: TripDescriptor | TripUpdate.TripProperties) -> DatedRun:
        if trip == NONE:
            raise NotApplied(Cause.UNKNOWN_TRIP)
        day, start = read_day(copy.start_date), read_start(copy.start_time)
        if start is None or not copy.trip_id:
            raise NotApplied(Cause.INCOMPLETE)
        if day is None:
            day = self._matcher.nearest_day(self._index.route_of(trip), start)
        run = self._timetable_run(day, self._network.trips.first_run.item(trip))
        run.times = run.scheduled = run.times + (start - run.start)
        run.run, run.start, run.trip_id = NONE, start, self._index.full_id(copy.trip_id)
        return run

    def _listed_calls(self, update: TripUpdate) -> list[ListedCall]:
        calls = listed_calls(self._index, update)
        if len(calls) < len(update.stop_time_update):
            self._warnings.add(Cause.STOP_LEFT_OUT, _name(update))
        return calls

    def _wait(self, run: DatedRun, update: TripUpdate) -> None:
        if update.HasField("trip_properties"):
            run.headsign = text(update.trip_properties.trip_headsign)
        self._waiting_runs.append(run)
        self._waiting_updates.append(update)

    def _apply_waiting(self) -> None:
        forecasts = forecast(self._index, self._waiting_runs, self._waiting_updates)
        for (made, outcome), update in zip(forecasts, self._waiting_updates, strict=True):
            try:
                if outcome != SAYS_SOMETHING:
                    self._judge(made.run, update, outcome)
                self._keep(made)
            except NotApplied as refusal:
                self.not_applied.add(refusal.cause, _name(update))
        # The updates would keep the whole message in memory.
        del self._waiting_runs, self._waiting_updates

    def _judge(self, run: DatedRun, update: TripUpdate, outcome: int) -> None:
        if outcome & ABSURD:
            raise NotApplied(Cause.ABSURD_TIME)
        has_own_start = run.run == NONE or not self._network.runs.exact[run.run]
        if not (outcome & SAYS_SOMETHING or update.HasField("delay") or has_own_start or run.headsign):
            if outcome & LEFT_OUT:
                raise NotApplied(Cause.NO_STOP_FITS)
            self._warnings.add(Cause.NOTHING_PREDICTED, _name(update))
            run.live = False
        if outcome & DISAGREED:
            self._warnings.add(Cause.SEQUENCE_DISAGREES, _name(update))
        if outcome & LEFT_OUT:
            self._warnings.add(Cause.STOP_LEFT_OUT, _name(update))

    def _keep(self, made: Forecast) -> None:
        run, index = made.run, self._index
        if run.run != NONE:
            kept = self.changed.setdefault((run.day, run.run), made)
        elif index.first_day - _DAYS_BEYOND_TIMETABLE <= run.day <= index.last_day + _DAYS_BEYOND_TIMETABLE:
            kept = self.added.setdefault((run.day, run.trip_id, run.start), made)
        else:
            raise NotApplied(Cause.ABSURD_TIME)
        if kept is not made:
            raise NotApplied(Cause.REPEATED)


def _restated_ids(updates: Sequence[TripUpdate], descriptors: Sequence[TripDescriptor]) -> set[str]:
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
