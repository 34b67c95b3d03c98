"""Reads all that the rides of one answer show, in one compiled call.

A ride draws on some thirty columns, and each of its calls on ten. Python would wait for the memory of each in
turn, which takes longer than the search. The kernel writes numbers as records and all texts as one string.
"""

from collections.abc import Iterator, Sequence
from threading import local
from typing import Any, NamedTuple

import numpy as np

from transit.answers.text_rows import END_BYTE, END_OF_TEXT, TextColumn, write_text
from transit.base.arrays import NONE, Bools, Bytes, Floats, Ints, Texts
from transit.base.records import Records, record, struct_of
from transit.compiled.decorators import inline, kernel, settled_by_reference
from transit.network.calendar import QUARTER_HOUR, quarter_hour_key
from transit.network.geometry import LONGEST_POINT, write_onward, write_point
from transit.network.runs import DatedRun, last_served_call, mark_of_both, wheelchair_of
from transit.network.tables import NOT_SERVED, UNKNOWN, Network
from transit.routing.raw import RawRide

_USUAL_RIDES, _USUAL_CALLS, _USUAL_TEXT = 1 << 8, 1 << 12, 1 << 18

# For a run of the timetable, the kernel fills in the fields from `trip` on.
_ASKED = record(
    departure=np.int64,
    run=np.int32,
    board=np.int32,
    alight=np.int32,
    is_planned=np.bool_,  # whether its calls are in `_Tables.calls`, and not among the own calls of runs
    trip=np.int32,
    notes=np.int32,
    first_call=np.int32,
    end_call=np.int32,
    wheelchair=np.int32,
)
# A time is a key of `QuarterHours` and the seconds since that quarter of an hour began.
RIDE_FACTS = record(
    departure_key=np.int64,
    arrival_key=np.int64,
    departure_seconds=np.int32,
    arrival_seconds=np.int32,
    destination=np.int32,
    start=np.int32,
    headway=np.int32,
    pickup=np.uint8,
    drop_off=np.uint8,
    wheelchair=np.uint8,  # of the vehicle and both stops together
    bikes=np.uint8,
    exact=np.bool_,
    interpolated=np.bool_,
)
CALL_FACTS = record(
    lat=np.float64,
    lon=np.float64,
    arrival_key=np.int64,
    arrival_seconds=np.int32,
    timezone=np.int32,
    dwell=np.int32,  # seconds
    passing=np.bool_,
)
_ASKED_ROW, _RIDE_ROW, _CALL_ROW = map(struct_of, (_ASKED, RIDE_FACTS, CALL_FACTS))


class RideFacts(NamedTuple):
    """What the timetable says of some rides. It must be read before the thread asks again."""

    calls: Iterator[tuple[Any, ...]]  # `CALL_FACTS` of the calls between the ends of each ride in turn
    rides: Iterator[tuple[Any, ...]]  # `RIDE_FACTS`
    # Each call's stop id, name and platform. Then each ride's trip id, short name, headsign and polyline.
    texts: Iterator[str]


class _Calls(NamedTuple):
    stop: Ints
    pickup: Bytes
    drop_off: Bytes
    times: Ints  # arrival, departure, arrival, departure... in seconds after each run's first departure


class _Tables(NamedTuple):
    calls: _Calls
    run_trip: Ints
    run_start: Ints
    run_headway: Ints
    run_exact: Bools
    trip_pattern: Ints
    trip_offsets: Ints
    trip_notes: Ints
    trip_id: TextColumn
    trip_short_name: TextColumn
    pattern_first_call: Ints
    pattern_wheelchair: Bytes
    pattern_bikes: Bytes
    note_headsign: Ints
    note_approximate: Bools
    note_point: Ints
    headsigns: TextColumn
    point_lat: Ints
    point_lon: Ints
    stop_texts: TextColumn
    stop_lat: Floats
    stop_lon: Floats
    stop_timezone: Ints
    stop_wheelchair: Bytes


class _Buffers(NamedTuple):
    asked: Records
    rides: Records
    calls: Records
    call_stops: Ints
    text: Bytes


class _UsualBuffers(local):
    """Each thread keeps room for a usual answer. A larger one gets room of its own, which is freed again."""

    def __init__(self) -> None:
        self.buffers = _new_buffers(_USUAL_RIDES, _USUAL_CALLS, _USUAL_TEXT)


class RideFactReader:
    """Safe to share between threads."""

    def __init__(self, network: Network, stop_texts: Texts) -> None:
        """`stop_texts` has the id, name and platform of each stop, `side_by_side`."""
        self._network, self._tables = network, _tables_of(network, stop_texts)

    def read(self, rides: Sequence[RawRide]) -> RideFacts:
        buffers, call_count = _USUAL.buffers, 0
        for ride in rides:
            call_count += ride.alight - ride.board - 1
        if len(rides) > _USUAL_RIDES or call_count > _USUAL_CALLS:
            buffers = _new_buffers(len(rides), call_count, _USUAL_TEXT)
        own_calls = self._ask(rides, buffers.asked)
        while (length := _gather(self._tables, own_calls, buffers, len(rides))) > len(buffers.text):
            buffers = buffers._replace(text=np.empty(2 * length, np.uint8))
        return RideFacts(
            _CALL_ROW.iter_unpack(buffers.calls[:call_count]),
            _RIDE_ROW.iter_unpack(buffers.rides[: len(rides)]),
            iter(buffers.text[:length].tobytes().decode().split(END_OF_TEXT)),
        )

    def _ask(self, rides: Sequence[RawRide], asked: Records) -> _Calls:
        """Fill `asked`, and return the calls of the runs that bring their own, as live ones do."""
        own_runs, offset, end_call = [], 0, 0
        for ride in rides:
            run = ride.source
            if isinstance(run, DatedRun):
                first_call, end_call = end_call, end_call + len(run.stops)
                rest = False, run.trip, run.notes, first_call, end_call, wheelchair_of(self._network, run)
                own_runs.append(run)
            else:
                rest = True, NONE, NONE, NONE, NONE, NONE
            _ASKED_ROW.pack_into(asked, offset, ride.departure, run.run, ride.board, ride.alight, *rest)
            offset += _ASKED_ROW.size
        return _calls_of(own_runs) if own_runs else self._tables.calls


def _calls_of(runs: list[DatedRun]) -> _Calls:
    return _Calls(
        np.concatenate([run.stops for run in runs], dtype=np.int32),
        np.concatenate([run.pickup for run in runs], dtype=np.uint8),
        np.concatenate([run.drop_off for run in runs], dtype=np.uint8),
        np.concatenate([run.times - run.times.item(1) for run in runs], dtype=np.int32),
    )


def _new_buffers(rides: int, calls: int, text: int) -> _Buffers:
    return _Buffers(
        np.empty(rides, _ASKED),
        np.empty(rides, RIDE_FACTS),
        np.empty(calls, CALL_FACTS),
        np.empty(calls, np.int32),
        np.empty(text, np.uint8),
    )


def _tables_of(network: Network, stop_texts: Texts) -> _Tables:
    column = TextColumn.of
    calls, runs, trips, patterns = network.calls, network.runs, network.trips, network.patterns
    notes, stops = network.call_notes, network.stops
    return _Tables(
        _Calls(calls.stop, calls.pickup, calls.drop_off, network.offsets),
        runs.trip, runs.start, runs.headway, runs.exact,
        trips.pattern, trips.offsets, trips.notes, column(trips.id), column(trips.short_name),
        patterns.first_call, patterns.wheelchair, patterns.bikes,
        notes.headsign, notes.approximate, notes.point, column(network.headsigns),
        network.points.lat, network.points.lon,
        column(stop_texts), stops.lat, stops.lon, stops.timezone, stops.wheelchair,
    )  # fmt: skip


@settled_by_reference
@kernel
def _gather(tables: _Tables, own: _Calls, buffers: _Buffers, count: int) -> int:
    """Returns the length of the text. If that is more than its buffer holds, the text is incomplete."""
    # Each step has its own loop, so that the processor fetches the rows of many rides or calls at once.
    for ride in range(count):
        if buffers.asked[ride].is_planned:
            _find_in_timetable(tables, buffers.asked[ride])
    call_count = 0
    for ride in range(count):
        asked = buffers.asked[ride]
        calls = tables.calls if asked.is_planned else own
        first_time = tables.trip_offsets[asked.trip] + 0 if asked.is_planned else 2 * asked.first_call
        _write_ride(tables, calls, first_time, asked, buffers.rides[ride])
        call_count = _write_calls(tables, calls, first_time, asked, buffers, call_count)
    length = 0
    for call in range(call_count):
        length = write_text(tables.stop_texts, buffers.call_stops[call], buffers.text, length)
    for ride in range(count):
        asked = buffers.asked[ride]
        headsign = NONE if asked.notes == NONE else tables.note_headsign[asked.notes + asked.board]
        length = write_text(tables.trip_id, asked.trip, buffers.text, length)
        length = write_text(tables.trip_short_name, asked.trip, buffers.text, length)
        length = write_text(tables.headsigns, headsign, buffers.text, length)
        length = _write_path(tables, asked, buffers.text, length)
    return length


@inline
def _find_in_timetable(tables: _Tables, asked: Any) -> None:
    asked.trip = tables.run_trip[asked.run]
    pattern = tables.trip_pattern[asked.trip]
    asked.notes, asked.wheelchair = tables.trip_notes[asked.trip], tables.pattern_wheelchair[pattern]
    asked.first_call = tables.pattern_first_call[pattern]
    asked.end_call = tables.pattern_first_call[pattern + 1]


@inline
def _write_ride(tables: _Tables, calls: _Calls, first_time: int, asked: Any, ride: Any) -> None:
    board, alight = asked.first_call + asked.board, asked.first_call + asked.alight
    from_stop, to_stop = calls.stop[board], calls.stop[alight]
    arrival = _moment(calls, first_time, asked, 2 * asked.alight)
    ride.departure_key = quarter_hour_key(tables.stop_timezone[from_stop], asked.departure)
    ride.arrival_key = quarter_hour_key(tables.stop_timezone[to_stop], arrival)
    ride.departure_seconds, ride.arrival_seconds = asked.departure % QUARTER_HOUR, arrival % QUARTER_HOUR
    last = last_served_call(calls.pickup, calls.drop_off, asked.first_call, asked.end_call)
    ride.destination = calls.stop[last]
    ride.pickup, ride.drop_off = calls.pickup[board], calls.drop_off[alight]
    at_stops = mark_of_both(tables.stop_wheelchair[from_stop], tables.stop_wheelchair[to_stop])
    ride.wheelchair = mark_of_both(asked.wheelchair, at_stops)
    ride.bikes = UNKNOWN if asked.trip == NONE else tables.pattern_bikes[tables.trip_pattern[asked.trip]]
    ride.start, ride.headway, ride.exact = 0, 0, True
    if asked.run != NONE:
        ride.start, ride.headway = tables.run_start[asked.run], tables.run_headway[asked.run]
        ride.exact = tables.run_exact[asked.run]
    approximate = tables.note_approximate
    ride.interpolated = asked.notes != NONE and (
        approximate[asked.notes + asked.board] or approximate[asked.notes + asked.alight]
    )


@inline
def _write_calls(
    tables: _Tables, calls: _Calls, first_time: int, asked: Any, buffers: _Buffers, count: int
) -> int:
    """Add the calls between the ends of a ride to the `count` that are written, and return the new count."""
    for position in range(asked.board + 1, asked.alight):
        row, call = asked.first_call + position, buffers.calls[count]
        stop = buffers.call_stops[count] = calls.stop[row]
        call.lat, call.lon = tables.stop_lat[stop], tables.stop_lon[stop]
        call.timezone = tables.stop_timezone[stop]
        arrival = _moment(calls, first_time, asked, 2 * position)
        departure = _moment(calls, first_time, asked, 2 * position + 1)
        call.arrival_key = quarter_hour_key(call.timezone, arrival)
        call.arrival_seconds, call.dwell = arrival % QUARTER_HOUR, departure - arrival
        call.passing = (calls.pickup[row] == NOT_SERVED) & (calls.drop_off[row] == NOT_SERVED)
        count += 1
    return count


@inline
def _moment(calls: _Calls, first_time: int, asked: Any, event: int) -> int:
    since_boarding = calls.times[first_time + event] - calls.times[first_time + 2 * asked.board + 1]
    return int(asked.departure + since_boarding)


@inline
def _write_path(tables: _Tables, asked: Any, text: Bytes, length: int) -> int:
    """The polyline, which is empty for a run whose calls are not a trip's."""
    first = last = NONE
    if asked.notes != NONE:
        first = tables.note_point[asked.notes + asked.board]
        last = tables.note_point[asked.notes + asked.alight]
    longest = length + (last - first + 2) * LONGEST_POINT
    if longest >= len(text):
        return longest + 1
    if first != NONE:
        lat, lon = tables.point_lat, tables.point_lon
        length = write_point(lat[first], lon[first], text, length)
        length = write_onward(lat, lon, first, last, text, length)
        if first == last:  # A line needs two points.
            length = write_point(0, 0, text, length)
    text[length] = END_BYTE
    return length + 1


_USUAL = _UsualBuffers()
