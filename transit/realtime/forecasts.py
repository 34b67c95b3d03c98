"""Applies stop time updates to the runs that they were matched with, all in one compiled pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from google.transit.gtfs_realtime_pb2 import TripUpdate

from transit.graph.arrays import NONE, Bools, Bytes, Ints, Longs
from transit.graph.dated_runs import DatedRun
from transit.graph.network import NOT_SERVED
from transit.realtime import stop_updates as column
from transit.realtime.feed_index import FeedIndex
from transit.realtime.placing import RunCalls, disagrees, in_station, place
from transit.realtime.propagation import CARRIED, MOST_EARLY, MOST_LATE, UNPREDICTED, propagate
from transit.realtime.stop_updates import ABSENT, NO_DATA, SKIPPED, StopUpdates, read_stop_updates
from transit.search.compiled import inline, kernel, subroutine

# What became of a trip update, as bits.
SAYS_SOMETHING, ABSURD, DISAGREED, LEFT_OUT = 1, 2, 4, 8


@dataclass(slots=True)
class Forecast:
    """A live run, with what its times were worked out from."""

    run: DatedRun
    planned: Longs
    predicted: Longs
    delay: int = 0

    def held_until(self, moment: int) -> "Forecast":
        """The same run, when its vehicle reaches the first stop only at `moment`."""
        predicted, times = self.predicted.copy(), np.empty_like(self.planned)
        predicted[:2] = moment
        propagate(self.planned, predicted, self.delay, times)
        return Forecast(replace(self.run, times=times, live=True), self.planned, predicted, self.delay)


class _Calls(NamedTuple):
    """The calls of many runs, end to end."""

    stops: Ints
    pickup: Bytes
    drop_off: Bytes
    planned: Longs
    predicted: Longs
    times: Longs


class _Network(NamedTuple):
    sequences: Ints
    station: Ints
    is_platform: Bools


def forecast(
    index: FeedIndex, runs: Sequence[DatedRun], updates: Sequence[TripUpdate]
) -> Iterator[tuple[Forecast, int]]:
    """Change each run, whose `times` are its plan, as its update says. Also gives what became of each."""
    if not runs:
        return
    planned = np.concatenate([run.times for run in runs])
    calls = _Calls(
        np.concatenate([run.stops for run in runs]),
        np.concatenate([run.pickup for run in runs]),
        np.concatenate([run.drop_off for run in runs]),
        planned,
        np.full_like(planned, CARRIED),
        np.empty_like(planned),
    )
    first_call = np.cumsum([0, *(len(run.stops) for run in runs)], dtype=np.int64)
    notes = np.array([run.notes for run in runs], np.int64)
    delays = np.array([update.delay for update in updates], np.int64)
    stop_updates = read_stop_updates(updates, index.stop_ids)
    network = _Network(index.network.call_notes.stop_sequence, index.station, index.is_platform)
    room, outcomes = np.empty((2, len(stop_updates.table)), np.int64), np.zeros(len(runs), np.int64)
    _forecast_all(network, calls, first_call, notes, delays, stop_updates, room, outcomes)
    bounds = first_call.tolist()
    each = zip(runs, bounds, bounds[1:], delays.tolist(), outcomes.tolist(), strict=False)
    for run, first, end, delay, outcome in each:
        own, events = slice(first, end), slice(2 * first, 2 * end)
        run.stops, run.pickup, run.drop_off = calls.stops[own], calls.pickup[own], calls.drop_off[own]
        plan, run.times = run.times, calls.times[events]
        yield Forecast(run, plan, calls.predicted[events], delay), outcome


@kernel
def _forecast_all(
    network: _Network,
    all_calls: _Calls,
    first_call: Longs,
    notes: Longs,
    delays: Longs,
    updates: StopUpdates,
    room: Longs,
    outcomes: Longs,
) -> None:
    for run in range(len(outcomes)):
        calls = _between(all_calls, first_call[run], first_call[run + 1])
        sequences = network.sequences[notes[run] : notes[run] + len(calls.stops)]
        known = RunCalls(calls.stops, sequences, calls.planned, network.station)
        rows = updates.table[updates.first[run] : updates.first[run + 1]]
        positions = room[0]
        place(known, rows, positions, room[1])
        outcome = 0 if -MOST_EARLY <= delays[run] <= MOST_LATE else ABSURD
        for number in range(len(rows)):
            row, position = rows[number], positions[number]
            if position == NONE:
                outcome |= LEFT_OUT
                continue
            outcome |= DISAGREED if disagrees(known, row, position) else 0
            outcome |= _change_call(network, known, calls, row, position) | _predict(calls, row, position)
        outcomes[run] = outcome
        propagate(calls.planned, calls.predicted, delays[run], calls.times)


@inline
def _between(calls: _Calls, first: int, end: int) -> _Calls:
    return _Calls(
        calls.stops[first:end],
        calls.pickup[first:end],
        calls.drop_off[first:end],
        calls.planned[2 * first : 2 * end],
        calls.predicted[2 * first : 2 * end],
        calls.times[2 * first : 2 * end],
    )


@subroutine
def _change_call(network: _Network, known: RunCalls, calls: _Calls, row: Longs, position: int) -> int:
    """Apply what the update says of the platform, and of boarding and alighting."""
    outcome, stop, assigned = 0, row[column.STOP], row[column.ASSIGNED_STOP]
    if assigned >= 0 and network.is_platform[assigned]:
        calls.stops[position], outcome = assigned, SAYS_SOMETHING
    elif assigned != ABSENT:
        outcome = LEFT_OUT
    elif stop != calls.stops[position] and in_station(known, stop, position) and network.is_platform[stop]:
        # The older way to announce a platform, which many producers still use.
        calls.stops[position], outcome = stop, SAYS_SOMETHING
    skipped = row[column.RELATIONSHIP] == SKIPPED
    if skipped or row[column.PICKUP] != ABSENT:
        calls.pickup[position] = NOT_SERVED if skipped else row[column.PICKUP]
        outcome |= SAYS_SOMETHING
    if skipped or row[column.DROP_OFF] != ABSENT:
        calls.drop_off[position] = NOT_SERVED if skipped else row[column.DROP_OFF]
        outcome |= SAYS_SOMETHING
    return outcome


@subroutine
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
            outcome |= SAYS_SOMETHING if planned - MOST_EARLY <= time <= planned + MOST_LATE else ABSURD
    return outcome
