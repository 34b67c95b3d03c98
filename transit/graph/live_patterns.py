"""The timetable's patterns and offsets, followed by those that live runs and closures need."""

from collections.abc import Hashable
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Bytes, Ints, Longs
from transit.base.groups import Groups
from transit.network.closures import AlikeRuns, Closures
from transit.network.run_columns import RunColumns
from transit.network.tables import NOT_SERVED, UNKNOWN, Calls, Network, Patterns


class PatternTable(NamedTuple):
    patterns: Patterns
    calls: Calls
    offsets: Ints
    live: RunColumns
    live_pattern: Ints  # by live run
    live_first_offset: Ints


class _Pattern(NamedTuple):
    route: int
    wheelchair: int
    bikes: int
    stops: Ints
    pickup: Bytes
    drop_off: Bytes


def planned_table(network: Network) -> PatternTable:
    nothing = np.empty(0, np.int32)
    return PatternTable(network.patterns, network.calls, network.offsets, RunColumns.of(()), nothing, nothing)


def with_live_runs(network: Network, planned_offsets: Ints, live: RunColumns) -> PatternTable:
    live_pattern = network.trips.pattern[live.trip]
    others = _leaves_pattern(network, live, live_pattern) & ~live.cancelled
    live_pattern[others], fresh = _patterns_of(network, live.rows(others))
    live_offsets = live.times - live.departure.repeat(2 * live.call_count)
    return PatternTable(
        *_extended(network.patterns, network.calls, fresh),
        np.concatenate((planned_offsets, live_offsets), dtype=np.int32),
        live,
        live_pattern,
        len(planned_offsets) + 2 * live.first_call[:-1],
    )


def _leaves_pattern(network: Network, live: RunColumns, pattern: Ints) -> Bools:
    """By run, whether it may differ from the pattern of its trip."""
    patterns, calls, planned = network.patterns, network.calls, live.planned_calls(network)
    is_changed = live.stops != calls.stop.take(planned)
    is_changed |= (live.pickup != calls.pickup.take(planned)) | (
        live.drop_off != calls.drop_off.take(planned)
    )
    differs: Bools = live.has_own_calls | (live.wheelchair != NONE) | (live.route != patterns.route[pattern])
    return differs | live.with_any(is_changed)


def with_closures(
    network: Network, table: PatternTable, closures: Closures, day: Ints, run: Ints, departure: Longs
) -> tuple[PatternTable, Ints]:
    """The pattern of each of these runs of the timetable under `closures`, or NONE if it is cancelled.

    `departure` is the moment at which each leaves its first stop. The table gains the new patterns.
    """
    trip = network.runs.trip[run]
    pattern, fresh = network.trips.pattern[trip], list[_Pattern]()
    by_pattern = Groups(
        np.where(closures.touches_pattern[pattern], pattern, NONE), len(network.patterns.route)
    )
    for number in np.flatnonzero(np.diff(by_pattern.first)).tolist():
        planned, own = _planned(network, number), by_pattern[number]
        if not (relevant := closures.on(planned.route, planned.stops.tolist())):
            continue
        events = network.trips.offsets[trip[own], None] + np.arange(2 * len(planned.stops))
        times = departure[own, None] + network.offsets[events]
        alike = AlikeRuns(planned.stops, trip[own], day[own], network.runs.start[run[own]], times)
        closed = closures.closed_calls(relevant, alike)
        waiting = np.flatnonzero(closed.any(axis=1))
        while len(waiting):
            calls = closed[waiting[0]]
            same = (closed[waiting] == calls).all(axis=1)
            cancelled = np.count_nonzero(~calls) < 2
            pattern[own[waiting[same]]] = NONE if cancelled else len(table.patterns.route) + len(fresh)
            if not cancelled:
                fresh.append(_without(planned, calls))
            waiting = waiting[~same]
    patterns, calls_table = _extended(table.patterns, table.calls, fresh)
    return table._replace(patterns=patterns, calls=calls_table), pattern


def _patterns_of(network: Network, runs: RunColumns) -> tuple[Ints, list[_Pattern]]:
    """Each run's pattern, and the patterns among those that the timetable does not have."""
    planned_patterns = np.where(runs.trip == NONE, NONE, network.trips.pattern[runs.trip]).tolist()
    numbers: dict[Hashable, int] = {}
    fresh: list[_Pattern] = []
    by_run = []
    for number, route, wheelchair, calls in zip(
        planned_patterns,
        runs.route.tolist(),
        runs.wheelchair.tolist(),
        starmap(slice, pairwise(runs.first_call.tolist())),
        strict=True,
    ):
        own = _Pattern(route, UNKNOWN, UNKNOWN, runs.stops[calls], runs.pickup[calls], runs.drop_off[calls])
        if number != NONE:
            planned = _planned(network, number)
            numbers[number, _key(planned)] = number
            own = own._replace(wheelchair=planned.wheelchair, bikes=planned.bikes)
        if wheelchair != NONE:
            own = own._replace(wheelchair=wheelchair)
        if (key := (number, _key(own))) not in numbers:
            numbers[key] = len(network.patterns.route) + len(fresh)
            fresh.append(own)
        by_run.append(numbers[key])
    return np.array(by_run, np.int32), fresh


def _key(pattern: _Pattern) -> Hashable:
    calls = pattern.stops.tobytes(), pattern.pickup.tobytes(), pattern.drop_off.tobytes()
    return pattern.route, pattern.wheelchair, calls


def _planned(network: Network, pattern: int) -> _Pattern:
    patterns, calls = network.patterns, network.calls
    own = slice(patterns.first_call.item(pattern), patterns.first_call.item(pattern + 1))
    return _Pattern(
        patterns.route.item(pattern),
        patterns.wheelchair.item(pattern),
        patterns.bikes.item(pattern),
        calls.stop[own],
        calls.pickup[own],
        calls.drop_off[own],
    )


def _without(pattern: _Pattern, closed: Bools) -> _Pattern:
    pickup, drop_off = (
        np.where(closed, np.uint8(NOT_SERVED), own) for own in (pattern.pickup, pattern.drop_off)
    )
    return pattern._replace(pickup=pickup, drop_off=drop_off)


def _extended(patterns: Patterns, calls: Calls, fresh: list[_Pattern]) -> tuple[Patterns, Calls]:
    ends = patterns.first_call[-1] + np.cumsum([len(each.stops) for each in fresh], dtype=np.int32)
    return (
        Patterns(
            route=np.append(patterns.route, np.array([each.route for each in fresh], np.int32)),
            wheelchair=np.append(
                patterns.wheelchair, np.array([each.wheelchair for each in fresh], np.uint8)
            ),
            bikes=np.append(patterns.bikes, np.array([each.bikes for each in fresh], np.uint8)),
            first_call=np.append(patterns.first_call, ends),
        ),
        Calls(
            stop=np.concatenate([calls.stop, *(each.stops for each in fresh)]),
            pickup=np.concatenate([calls.pickup, *(each.pickup for each in fresh)]),
            drop_off=np.concatenate([calls.drop_off, *(each.drop_off for each in fresh)]),
        ),
    )
