"""Finds the one run, on one service day, that a trip descriptor means."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from google.transit.gtfs_realtime_pb2 import TripDescriptor, TripUpdate

from transit.base.arrays import NONE
from transit.network.calendar import DAY, day_start, local_day, service_days
from transit.network.closures import Period
from transit.network.run_columns import RunKey
from transit.network.runs import scheduled_run, timezone_of_route
from transit.realtime.feed_index import FeedIndex
from transit.realtime.messages import read_day, read_start
from transit.realtime.problems import Cause, NotApplied

_DAYS_SEARCHED = 14  # how far ahead the next run of an alert's undated trip is looked for
_UNDER_WAY = 3 * 3600  # a run that is this near the message's timestamp is surely the one meant


class Matcher:
    """For one message. `trip` is always the row of the descriptor's `trip_id`, or NONE."""

    def __init__(self, index: FeedIndex, timestamp: int) -> None:
        self._index, self._network, self.timestamp = index, index.network, timestamp

    def lag_of(self, timestamp: int) -> int:
        """The seconds by which a part of the message with its own `timestamp` is older than the message."""
        return max(self.timestamp - timestamp, 0) if timestamp else 0

    def match(self, descriptor: TripDescriptor, trip: int) -> RunKey:
        if trip == NONE and descriptor.trip_id:
            return self.guess(descriptor)[0]
        day = read_day(descriptor.start_date)
        if trip == NONE:
            return self._one_of(self._runs_of_route(descriptor), day, read_start(descriptor.start_time))
        run = self._run_of(trip, descriptor)
        start = self._network.runs.start.item(run)
        if day is not None and start < DAY and self._index.runs_on(trip, day):
            return day, run  # by far the most common case
        return self._one_of([run], day, _start_if_readable(descriptor))

    def guess(self, descriptor: TripDescriptor) -> tuple[RunKey, Cause]:
        """The one run that fits a descriptor whose `trip_id` is unknown, and how it was found."""
        index, route = self._index, self._index.route(descriptor.route_id)
        with suppress(NotApplied):
            trips = [
                trip
                for trip in index.trips_ending(descriptor.trip_id)
                if route in (NONE, index.route_of(trip))
            ]
            runs = [self._run_of(trip, descriptor) for trip in trips]
            day = read_day(descriptor.start_date)
            return self._one_of(runs, day, _start_if_readable(descriptor)), Cause.MATCHED_BY_TAIL
        with suppress(NotApplied):
            day, start = read_day(descriptor.start_date), read_start(descriptor.start_time)
            return self._one_of(self._runs_of_route(descriptor), day, start), Cause.MATCHED_BY_START
        raise NotApplied(Cause.UNKNOWN_TRIP)

    def match_by_time(self, update: TripUpdate, trip: int) -> tuple[int, int, int]:
        """The day, run and start that a prediction implies, for a frequency trip with no `start_time`."""
        network = self._network
        template = scheduled_run(network, 0, network.trips.first_run.item(trip))
        for stop in update.stop_time_update:
            calls = self._index.calls_named(
                template, stop.stop_id, None if stop.stop_id else stop.stop_sequence
            )
            time, side = (stop.departure.time, 1) if stop.departure.time else (stop.arrival.time, 0)
            if time and len(calls) == 1:
                leaves = time - int(template.times[2 * calls[0] + side] - template.times[1])
                return self._leaving_nearest(trip, leaves, read_day(update.trip.start_date))
        raise NotApplied(Cause.AMBIGUOUS_TRIP)

    def nearest_run(self, trip: int, start: int) -> int:
        first, end = self._network.trips.first_run[trip : trip + 2].tolist()
        return int(first + np.abs(self._network.runs.start[first:end] - np.int64(start)).argmin())

    def nearest_day(self, route: int, start: int) -> int:
        """The service day on which `start` is nearest the message's timestamp."""
        return min(self._days(route, start), key=lambda day: abs(day[1] + start - self.timestamp))[0]

    def nearest_day_in(self, period: Period, first_run: int, last_run: int) -> int | None:
        """The day nearest the message's timestamp on which these runs of one trip go within `period`."""
        trip, starts = self._network.runs.trip.item(first_run), self._network.runs.start
        start, end = starts.item(first_run), starts.item(last_run) + self._index.duration_of(trip)
        timezone = timezone_of_route(self._network, self._index.route_of(trip))
        moment, apart = min(max(self.timestamp, period.start), period.end), []
        for day in service_days(moment - DAY, moment + _DAYS_SEARCHED * DAY, end):
            first, last = (day_start(timezone, day) + seconds for seconds in (start, end))
            if period.overlaps(first, last) and self._index.runs_on(trip, day):
                apart.append((_gap(first, last, moment), -day))
        return -min(apart)[1] if apart else None

    def _one_of(self, runs: list[int], day: int | None, start: int | None) -> RunKey:
        found = self._nearest(runs) if day is None else self._dated(runs, day, start)
        if len(found) != 1:
            raise NotApplied(Cause.AMBIGUOUS_TRIP if found else Cause.NOT_RUNNING)
        return found[0]

    def _dated(self, runs: list[int], day: int, start: int | None) -> list[RunKey]:
        """The calendar date and 00:17 name the run at 24:17 of the day before.

        Some producers give the service date with 00:17 instead, which shows when that run is under way.
        """
        found = []
        for run in runs:
            trip, own_start = self._network.runs.trip.item(run), self._network.runs.start.item(run)
            days_back = 0 if start is None else round((own_start - start) / DAY)
            if days_back > 0 and self._seconds_from(day, run) <= _UNDER_WAY:
                days_back = 0
            if self._index.runs_on(trip, own_day := day - max(days_back, 0)):
                found.append((own_day, run))
        return found

    def _seconds_from(self, day: int, run: int) -> int:
        times = scheduled_run(self._network, day, run).times
        return _gap(times.item(1), times.item(-2), self.timestamp)

    def _run_of(self, trip: int, descriptor: TripDescriptor) -> int:
        runs, first = self._network.runs, self._network.trips.first_run.item(trip)
        if not runs.headway.item(first):
            return first
        start = read_start(descriptor.start_time)
        if start is None:
            raise NotApplied(Cause.AMBIGUOUS_TRIP)
        # The start may be a time of the next calendar day.
        run = min(
            (self.nearest_run(trip, start), self.nearest_run(trip, start + DAY)),
            key=lambda run: min(abs(runs.start.item(run) - each) for each in (start, start + DAY)),
        )
        if runs.exact.item(run) and runs.start.item(run) not in (start, start + DAY):
            raise NotApplied(Cause.NOT_RUNNING)
        return run

    def _runs_of_route(self, descriptor: TripDescriptor) -> list[int]:
        start = read_start(descriptor.start_time)
        if start is None or not descriptor.route_id:
            raise NotApplied(Cause.AMBIGUOUS_TRIP)
        if (route := self._index.route(descriptor.route_id)) == NONE:
            raise NotApplied(Cause.UNKNOWN_TRIP)
        runs = self._index.runs_starting(route, start) + self._index.runs_starting(route, start + DAY)
        if not descriptor.HasField("direction_id"):
            return runs
        directions, trips = self._network.trips.direction, self._network.runs.trip
        return [run for run in runs if directions.item(trips.item(run)) in (descriptor.direction_id, NONE)]

    def _nearest(self, runs: list[int]) -> list[RunKey]:
        """Those of the runs that are under way, or else start or end, nearest the message's timestamp."""
        network, now, apart = self._network, self.timestamp, []
        for run in runs:
            trip, start = network.runs.trip.item(run), network.runs.start.item(run)
            end = start + self._index.duration_of(trip)
            for day, midnight in self._days(self._index.route_of(trip), end):
                if self._index.runs_on(trip, day):
                    apart.append((_gap(midnight + start, midnight + end, now), -day, run))
        nearest = min(apart, default=())
        return [(-each[1], each[2]) for each in apart if each[:2] == nearest[:2]]

    def _leaving_nearest(self, trip: int, leaves: int, named_day: int | None) -> tuple[int, int, int]:
        route, starts, apart = self._index.route_of(trip), self._network.runs.start, []
        if abs(leaves - self.timestamp) > 2 * DAY:
            raise NotApplied(Cause.ABSURD_TIME)
        for day, midnight in self._days(route, starts.item(self._network.trips.first_run[trip + 1] - 1)):
            if named_day in (None, day) and self._index.runs_on(trip, day):
                run = self.nearest_run(trip, leaves - midnight)
                apart.append((abs(midnight + starts.item(run) - leaves), day, run, leaves - midnight))
        if not apart:
            raise NotApplied(Cause.NOT_RUNNING)
        return min(apart)[1:]

    def _days(self, route: int, end: int) -> Iterator[tuple[int, int]]:
        """The service days near the timestamp, and when they start, for a run that ends at `end`."""
        timezone = timezone_of_route(self._network, route)
        today = local_day(timezone, self.timestamp)
        return ((day, day_start(timezone, day)) for day in range(today - 1 - end // DAY, today + 2))


def _gap(first: int, last: int, moment: int) -> int:
    """The seconds from `moment` to the span from `first` to `last`."""
    return max(first - moment, moment - last, 0)


def _start_if_readable(descriptor: TripDescriptor) -> int | None:
    """Where the trip is known, its start only helps to tell the day."""
    with suppress(NotApplied):
        return read_start(descriptor.start_time)
    return None
