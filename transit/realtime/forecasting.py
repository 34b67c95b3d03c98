"""Applies stop time updates to the runs that they were matched with, all in one compiled pass."""

from itertools import pairwise, starmap
from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Bytes, Floats, Ints, Longs, spread
from transit.compiled.decorators import inline, kernel
from transit.models.errors import FeedError
from transit.network.calendar import day_starts
from transit.network.id_table import IdTable
from transit.network.runs import DatedRun
from transit.network.tables import NOT_SERVED, Network
from transit.realtime import stop_updates as column
from transit.realtime.feed_index import FeedIndex
from transit.realtime.forecast import Forecast
from transit.realtime.messages import Message
from transit.realtime.placing import RunCalls, disagrees, in_station, place
from transit.realtime.propagation import (
    CARRIED,
    MOST_EARLY,
    MOST_LATE,
    NO_DELAY,
    ROOM_ROWS,
    UNPREDICTED,
    drop_impossible,
    propagate,
)
from transit.realtime.speeds import fill_least
from transit.realtime.stop_updates import (
    ABSENT,
    COLUMNS,
    NO_DATA,
    SKIPPED,
    read_stop_updates,
)

# What became of a trip update, as bits.
PREDICTS, CHANGES_CALL, ABSURD, DISAGREED, LEFT_OUT, IMPOSSIBLE = 1, 2, 4, 8, 16, 32
MOST_CALLS = 5_000_000


class MatchedUpdate(NamedTuple):
    """A run of a trip, and the update to apply to it."""

    entity: int  # the update's place in the message
    stop_updates: int
    delay: int  # or NO_DELAY
    day: int
    run: int  # NONE for an added one
    trip: int
    start: int  # what the run is known by
    planned_start: int  # what its delays count from


class _Calls(NamedTuple):
    """The calls of many runs, end to end."""

    stops: Ints
    pickup: Bytes
    drop_off: Bytes
    planned_stops: Ints
    planned: Longs
    least_seconds: Longs
    predicted: Longs
    times: Longs
    is_predicted: Bools


class _Runs(NamedTuple):
    first_call: Longs
    notes: Ints
    delay: Longs
    top_speed: Floats
    entity_span: Longs
    outcome: Longs


class _Network(NamedTuple):
    sequences: Ints
    station: Ints
    is_platform: Bools
    positions: Floats
    stop_ids: IdTable


def forecast(index: FeedIndex, message: Message, matches: Longs) -> tuple[list[Forecast], list[int]]:
    """Each run as its update has it, but for `headsign` and a copy's `trip_id`; and each update's outcome.

    `matches` has a `MatchedUpdate` in each row.
    """
    if not len(matches):
        return [], []
    network = index.network
    entity, stop_updates, delay, day, run, trip, start, planned_start = matches.T.copy()
    route = network.patterns.route[network.trips.pattern[trip]]
    calls, first_call = _planned_calls(network, trip, _midnights(network, day, route) + planned_start)
    runs = _Runs(
        first_call,
        network.trips.notes[trip],
        delay,
        index.speeds.top[route],
        message.spans[entity],
        np.empty_like(trip),
    )
    sequences = network.call_notes.stop_sequence
    known = _Network(sequences, index.station, index.is_platform, index.speeds.positions, index.bare_stop_ids)
    table = np.empty((stop_updates.max(), COLUMNS), np.int64)
    room = np.empty((ROOM_ROWS, max(stop_updates.max(), np.diff(first_call).max())), np.int64)
    _forecast_all(known, np.frombuffer(message.wire, np.uint8), runs, calls, table, room)
    # `map` makes the objects in half the time that a loop takes.
    own, events = (list(starmap(slice, pairwise(first.tolist()))) for first in (first_call, 2 * first_call))
    stops, pickup, drop_off = (_cut(each, own) for each in (calls.stops, calls.pickup, calls.drop_off))
    times, least, predicted = (
        _cut(each, events) for each in (calls.times, calls.least_seconds, calls.predicted)
    )
    planned, is_predicted = _cut(calls.planned, events), _cut(calls.is_predicted, events)
    trip_ids = map(network.trips.id.__getitem__, trip.tolist())
    dated_runs = list(
        map(
            DatedRun, day.tolist(), run.tolist(), trip.tolist(), trip_ids, route.tolist(), start.tolist(),
            stops, pickup, drop_off, times, runs.notes.tolist(),
        )
    )  # fmt: skip
    for dated, scheduled, shift, marks in zip(
        dated_runs, planned, (start - planned_start).tolist(), is_predicted, strict=True
    ):
        dated.live, dated.scheduled, dated.predicted = True, scheduled + shift if shift else scheduled, marks
    return list(map(Forecast, dated_runs, planned, least, predicted, delay.tolist())), runs.outcome.tolist()


def _cut(column: Any, parts: list[slice]) -> list[Any]:
    return list(map(column.__getitem__, parts))


def _midnights(network: Network, days: Longs, routes: Ints) -> Longs:
    midnights = np.empty_like(days)
    for day in set(days.tolist()):
        midnights[days == day] = day_starts(network, day)[routes[days == day]]
    return midnights


def _planned_calls(network: Network, trips: Longs, departures: Longs) -> tuple[_Calls, Longs]:
    first_call, patterns, calls = network.patterns.first_call, network.trips.pattern[trips], network.calls
    counts = first_call[patterns + 1] - first_call[patterns]
    if counts.sum() > MOST_CALLS:
        raise FeedError(f"The message's trips have more than {MOST_CALLS:,} calls.")
    rows, _ = spread(first_call[patterns], counts)
    events, run = spread(network.trips.offsets[trips], 2 * counts)
    planned = departures.take(run) + network.offsets.take(events)
    own = _Calls(
        calls.stop.take(rows),
        calls.pickup.take(rows),
        calls.drop_off.take(rows),
        calls.stop.take(rows),
        planned,
        np.zeros_like(planned),
        np.full_like(planned, CARRIED),
        np.empty_like(planned),
        np.empty(len(planned), np.bool_),
    )
    return own, np.append(0, counts).cumsum(dtype=np.int64)


@kernel
def _forecast_all(
    network: _Network, wire: Bytes, runs: _Runs, all_calls: _Calls, table: Longs, room: Longs
) -> None:
    for run in range(len(runs.outcome)):
        calls = _between(all_calls, runs.first_call[run], runs.first_call[run + 1])
        sequences = network.sequences[runs.notes[run] : runs.notes[run] + len(calls.stops)]
        known = RunCalls(calls.stops, sequences, calls.planned, network.station)
        count = read_stop_updates(
            wire, runs.entity_span[run, 0], runs.entity_span[run, 1], network.stop_ids, table
        )
        positions = room[0]
        place(known, table[:count], positions, room[1])
        delay = runs.delay[run]
        outcome = 0 if delay == NO_DELAY else PREDICTS if -MOST_EARLY <= delay <= MOST_LATE else ABSURD
        for number in range(count):
            row, position = table[number], positions[number]
            if position == NONE:
                outcome |= LEFT_OUT
                continue
            outcome |= DISAGREED if disagrees(known, row, position) else 0
            outcome |= _change_call(network, known, calls, row, position) | _predict(calls, row, position)
        runs.outcome[run] = outcome | _fill_times(network, calls, runs.top_speed[run], delay, room)


@inline
def _fill_times(network: _Network, calls: _Calls, top_speed: float, delay: int, room: Longs) -> int:
    fill_least(
        network.positions, top_speed, calls.stops, calls.planned_stops, calls.planned, calls.least_seconds
    )
    dropped = drop_impossible(calls.planned, calls.least_seconds, calls.predicted, delay, room)
    propagate(calls.planned, calls.least_seconds, calls.predicted, delay, calls.times, calls.is_predicted)
    return IMPOSSIBLE if dropped else 0


@inline
def _between(calls: _Calls, first: int, end: int) -> _Calls:
    return _Calls(
        calls.stops[first:end],
        calls.pickup[first:end],
        calls.drop_off[first:end],
        calls.planned_stops[first:end],
        calls.planned[2 * first : 2 * end],
        calls.least_seconds[2 * first : 2 * end],
        calls.predicted[2 * first : 2 * end],
        calls.times[2 * first : 2 * end],
        calls.is_predicted[2 * first : 2 * end],
    )


@inline
def _change_call(network: _Network, known: RunCalls, calls: _Calls, row: Longs, position: int) -> int:
    """Apply what the update says of the platform, and of boarding and alighting."""
    outcome, stop, assigned = 0, row[column.STOP], row[column.ASSIGNED_STOP]
    if assigned >= 0 and network.is_platform[assigned]:
        calls.stops[position], outcome = assigned, CHANGES_CALL
    elif assigned != ABSENT:
        outcome = LEFT_OUT
    elif stop != calls.stops[position] and in_station(known, stop, position) and network.is_platform[stop]:
        # The older way to announce a platform, which many producers still use.
        calls.stops[position], outcome = stop, CHANGES_CALL
    if calls.stops[position] != calls.planned_stops[position] and (
        network.station[calls.stops[position]] == network.station[calls.planned_stops[position]]
    ):
        calls.planned_stops[position] = calls.stops[position]  # the timetable's time suits any platform
    skipped = row[column.RELATIONSHIP] == SKIPPED
    if skipped or row[column.PICKUP] != ABSENT:
        calls.pickup[position] = NOT_SERVED if skipped else row[column.PICKUP]
        outcome |= CHANGES_CALL
    if skipped or row[column.DROP_OFF] != ABSENT:
        calls.drop_off[position] = NOT_SERVED if skipped else row[column.DROP_OFF]
        outcome |= CHANGES_CALL
    return outcome


@inline
def _predict(calls: _Calls, row: Longs, position: int) -> int:
    if row[column.RELATIONSHIP] == NO_DATA:
        calls.predicted[2 * position] = UNPREDICTED
        return 0
    if row[column.RELATIONSHIP] == SKIPPED:  # the delay before a skipped stop carries on over it
        return 0
    outcome = 0
    for side in range(2):
        event, time, delay = 2 * position + side, row[column.TIME + side], row[column.DELAY + side]
        if time != ABSENT or delay != ABSENT:
            planned = calls.planned[event]
            time = planned + delay if time == ABSENT else time
            calls.predicted[event] = time
            outcome |= PREDICTS if planned - MOST_EARLY <= time <= planned + MOST_LATE else ABSURD
    return outcome
