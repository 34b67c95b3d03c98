"""Applies stop time updates to the runs that they were matched with, all in one compiled pass."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Bytes, Floats, Ints, Longs, spread
from transit.base.lazy import LazyList
from transit.compiled.decorators import inline, kernel
from transit.models.errors import FeedError
from transit.network.calendar import day_starts
from transit.network.id_table import IdTable
from transit.network.run_columns import RunColumns
from transit.network.runs import DatedRun
from transit.network.tables import NOT_SERVED, Network
from transit.realtime import stop_updates as column
from transit.realtime.feed_index import FeedIndex
from transit.realtime.forecast import Forecast
from transit.realtime.forecast_table import ForecastTable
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


def forecast(index: FeedIndex, message: Message, matches: Longs, lag: Longs) -> tuple[ForecastTable, Longs]:
    """Each run as its update has it, but for `headsign` and a copy's `trip_id`; and each update's outcome.

    `matches` has a `MatchedUpdate` in each row, and `lag` the seconds by which it is older than the message.
    """
    if not len(matches):
        return ForecastTable.of(()), np.empty(0, np.int64)
    network = index.network
    entity, stop_updates, delay, day, _, trip, _, planned_start = matches.T.copy()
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
    made, lasting = message.timestamp - lag, runs.outcome & CHANGES_CALL > 0
    # The table must not hold the network, or a replaced one would never be freed.
    trip_ids = network.trips.id

    def forecast_of(row: int) -> Forecast:
        match = MatchedUpdate._make(matches[row].tolist())
        own = _between(calls, first_call.item(row), first_call.item(row + 1))
        run = _dated_run(match, trip_ids[match.trip], route.item(row), runs.notes.item(row), own)
        ageing = made.item(row), lag.item(row), lasting.item(row)
        return Forecast(run, own.planned, own.least_seconds, own.predicted, match.delay, *ageing)

    forecasts = LazyList(len(matches), forecast_of)
    columns = _columns(
        LazyList(len(matches), lambda row: forecasts[row].run), matches, route, first_call, calls
    )
    return ForecastTable(forecasts, columns, made, lag, lasting, np.ones_like(lasting)), runs.outcome


def _dated_run(match: MatchedUpdate, trip_id: str, route: int, notes: int, calls: _Calls) -> DatedRun:
    shift = match.start - match.planned_start
    return DatedRun(
        day=match.day,
        run=match.run,
        trip=match.trip,
        trip_id=trip_id,
        route=route,
        start=match.start,
        stops=calls.stops,
        pickup=calls.pickup,
        drop_off=calls.drop_off,
        times=calls.times,
        notes=notes,
        live=True,
        scheduled=calls.planned + shift if shift else calls.planned,
        predicted=calls.is_predicted,
    )


def _columns(
    runs: Sequence[DatedRun], matches: Longs, route: Ints, first_call: Longs, calls: _Calls
) -> RunColumns:
    """What `RunColumns.of(runs)` gives, without making them."""
    *_, day, run, trip, start, planned_start = matches.T.astype(np.int32)
    first, last, shift = 2 * first_call[:-1], 2 * first_call[1:] - 1, start - planned_start
    return RunColumns(
        runs=runs,
        day=day,
        run=run,
        trip=trip,
        route=route,
        wheelchair=np.full_like(run, NONE),
        has_own_calls=np.zeros(len(run), np.bool_),
        cancelled=np.zeros(len(run), np.bool_),
        earliest=np.minimum(calls.times[first], calls.planned[first] + shift),
        latest=np.maximum(calls.times[last], calls.planned[last] + shift),
        call_count=np.diff(first_call).astype(np.int32),
        stops=calls.stops,
        pickup=calls.pickup,
        drop_off=calls.drop_off,
        times=calls.times,
    )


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
    events, _ = spread(network.trips.offsets[trips], 2 * counts)
    planned, stops = departures.repeat(2 * counts) + network.offsets.take(events), calls.stop.take(rows)
    own = _Calls(
        stops,
        calls.pickup.take(rows),
        calls.drop_off.take(rows),
        stops.copy(),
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
