"""Trip modifications: the stops that a detour leaves out, and the delay that it adds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from google.transit.gtfs_realtime_pb2 import FeedEntity, StopSelector, TripModifications

from transit.base.arrays import NONE
from transit.models.errors import FeedError
from transit.network.calendar import service_days
from transit.network.run_columns import RunKey
from transit.network.runs import DatedRun, scheduled_run
from transit.realtime.feed_index import FeedIndex
from transit.realtime.forecast import Forecast
from transit.realtime.matching import Matcher
from transit.realtime.messages import read_day, read_start, text
from transit.realtime.problems import Cause, NotApplied, Problems
from transit.realtime.propagation import MOST_EARLY, MOST_LATE

MOST_DETOURED_RUNS = 200_000


class Detour(NamedTuple):
    """Each has an entry for each call of the trip."""

    removed: tuple[bool, ...]
    delays: tuple[int, ...]

    def applied(self, forecast: Forecast) -> Forecast:
        """A current prediction for a call wins over its removal, and any wins over the delays."""
        if forecast.run.notes == NONE or forecast.run.cancelled:
            return forecast
        if any(self.delays) and not forecast.predicts:
            forecast = forecast.planned_later(np.repeat(np.array(self.delays, np.int64), 2))
        return forecast.with_run(
            forecast.run.without_calls(np.array(self.removed) & ~forecast.confirmed_calls)
        )


def read_detours(
    index: FeedIndex, matcher: Matcher, entities: list[FeedEntity], warnings: Problems
) -> dict[RunKey, Detour]:
    detours: dict[RunKey, Detour] = {}
    considered = 0
    for entity in entities:
        given = entity.trip_modifications
        trips = set(index.trips_named(id for selected in given.selected_trips for id in selected.trip_ids))
        try:
            days = {day for date in given.service_dates if (day := read_day(date)) is not None}
            starts = {start for time in given.start_times if (start := read_start(time)) is not None}
        except NotApplied:
            days, starts = set(), set()
        is_whole = bool(days) and NONE not in trips
        for trip in trips - {NONE}:
            runs = _runs(index, matcher, trip, starts)
            if (considered := considered + max(len(runs) * len(days), len(given.modifications))) > (
                MOST_DETOURED_RUNS
            ):
                raise FeedError(f"The message modifies more than {MOST_DETOURED_RUNS:,} runs.")
            end = index.network.runs.start.item(max(runs)) + index.duration_of(trip)
            first_day = service_days(matcher.timestamp, matcher.timestamp, end)[0]
            try:
                detour = _detour(index, scheduled_run(index.network, 0, runs[0]), given)
            except NotApplied:
                is_whole = False
                continue
            detours |= {
                (day, run): detour
                for day in days
                if day >= first_day and index.runs_on(trip, day)
                for run in runs
            }
        if not is_whole:
            warnings.add(Cause.UNKNOWN_DETOUR, text(entity.id))
    return detours


def _runs(index: FeedIndex, matcher: Matcher, trip: int, starts: set[int]) -> list[int]:
    if starts and index.is_frequent(trip):
        return [matcher.nearest_run(trip, start) for start in starts]
    return list(range(*index.network.trips.first_run[trip : trip + 2].tolist()))


def _detour(index: FeedIndex, run: DatedRun, given: TripModifications) -> Detour:
    removed, delays = np.zeros(len(run.stops), np.bool_), np.zeros(len(run.stops), np.int64)
    for modification in given.modifications:
        first = end = next(_calls(index, run, modification.start_stop_selector), NONE)
        if modification.HasField("end_stop_selector"):  # without one, stops are only put in
            ends = (call + 1 for call in _calls(index, run, modification.end_stop_selector) if call >= first)
            end = next(ends, NONE)
        if NONE in (first, end):
            raise NotApplied(Cause.UNKNOWN_DETOUR)
        still_served = [index.stop(stop.stop_id) for stop in modification.replacement_stops]
        removed[first:end] = ~np.isin(run.stops[first:end], still_served)
        delays[end:] += modification.propagated_modification_delay
    return Detour(tuple(removed.tolist()), tuple(delays.clip(-MOST_EARLY, MOST_LATE).tolist()))


def _calls(index: FeedIndex, run: DatedRun, selector: StopSelector) -> Iterator[int]:
    sequence = selector.stop_sequence if selector.HasField("stop_sequence") else None
    return iter(index.calls_named(run, selector.stop_id, sequence))
