"""The stop time updates of a whole message as one table.

A large city sends 200,000 of them. Reading each through protobuf's Python objects would take longer than
all the rest of the work and hold the GIL, so compiled code reads them from the library's own encoding.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from google.transit.gtfs_realtime_pb2 import TripUpdate

from transit.graph.arrays import NONE, Bytes, Longs
from transit.realtime.id_search import SortedIds, end_to_end, find
from transit.search.compiled import inline, kernel, subroutine

# Columns. Those of a departure follow those of the arrival.
SEQUENCE, STOP, ASSIGNED_STOP, RELATIONSHIP, PICKUP, DROP_OFF = range(6)
TIME, DELAY = 6, 8
_COLUMNS = 10
ABSENT = -(2**62)  # in any column. A stop id that the feed does not have is NONE.

_Update, _Event = TripUpdate.StopTimeUpdate, TripUpdate.StopTimeEvent
SKIPPED, NO_DATA = _Update.SKIPPED, _Update.NO_DATA
_STOP_TIME_UPDATE = TripUpdate.STOP_TIME_UPDATE_FIELD_NUMBER
_STOP_SEQUENCE, _STOP_ID = _Update.STOP_SEQUENCE_FIELD_NUMBER, _Update.STOP_ID_FIELD_NUMBER
_ARRIVAL, _DEPARTURE = _Update.ARRIVAL_FIELD_NUMBER, _Update.DEPARTURE_FIELD_NUMBER
_RELATIONSHIP = _Update.SCHEDULE_RELATIONSHIP_FIELD_NUMBER
_PROPERTIES = _Update.STOP_TIME_PROPERTIES_FIELD_NUMBER
_ASSIGNED_STOP_ID = _Update.StopTimeProperties.ASSIGNED_STOP_ID_FIELD_NUMBER
_PICKUP_TYPE = _Update.StopTimeProperties.PICKUP_TYPE_FIELD_NUMBER
_DROP_OFF_TYPE = _Update.StopTimeProperties.DROP_OFF_TYPE_FIELD_NUMBER
_DELAY, _TIME = _Event.DELAY_FIELD_NUMBER, _Event.TIME_FIELD_NUMBER
_VARINT, _FIXED_64, _DELIMITED = range(3)  # wire types; the only other one left is 32 bits long


class StopUpdates(NamedTuple):
    first: Longs  # trip update -> its first row; one more entry closes the last
    table: Longs


def read_stop_updates(updates: Sequence[TripUpdate], stops: SortedIds) -> StopUpdates:
    first = np.cumsum([0, *(len(update.stop_time_update) for update in updates)], dtype=np.int64)
    table = np.full((first[-1], _COLUMNS), ABSENT, np.int64)
    _read_all(*end_to_end([update.SerializePartialToString() for update in updates]), stops, table)
    return StopUpdates(first, table)


@kernel
def _read_all(wire: Bytes, first: Longs, stops: SortedIds, table: Longs) -> None:
    at, row = 0, 0
    while at < first[-1]:
        field, start, at = _next_field(wire, at)
        if field == _STOP_TIME_UPDATE:
            _read_stop_update(wire, start, at, stops, table[row])
            row += 1


@subroutine
def _read_stop_update(wire: Bytes, at: int, end: int, stops: SortedIds, row: Longs) -> None:
    while at < end:
        field, value, at = _next_field(wire, at)
        if field == _STOP_SEQUENCE:
            row[SEQUENCE] = value
        elif field == _STOP_ID and value < at:
            row[STOP] = find(stops, wire, value, at)
        elif field in (_ARRIVAL, _DEPARTURE):
            _read_event(wire, value, at, row, int(field == _DEPARTURE))
        elif field == _RELATIONSHIP:
            row[RELATIONSHIP] = value
        elif field == _PROPERTIES:
            _read_properties(wire, value, at, stops, row)


@inline
def _read_event(wire: Bytes, at: int, end: int, row: Longs, side: int) -> None:
    while at < end:
        field, value, at = _next_field(wire, at)
        if field == _DELAY:
            row[DELAY + side] = value
        elif field == _TIME and value != 0:  # some producers write 0 for "none"
            row[TIME + side] = value


@subroutine
def _read_properties(wire: Bytes, at: int, end: int, stops: SortedIds, row: Longs) -> None:
    while at < end:
        field, value, at = _next_field(wire, at)
        if field == _ASSIGNED_STOP_ID and value < at:
            row[ASSIGNED_STOP] = find(stops, wire, value, at)
        elif field == _PICKUP_TYPE:
            row[PICKUP] = value
        elif field == _DROP_OFF_TYPE:
            row[DROP_OFF] = value


@inline
def _next_field(wire: Bytes, at: int) -> tuple[int, int, int]:
    """The field's number, its integer value or else where its bytes start, and where it ends."""
    tag, at = _varint(wire, at)
    field, wire_type = tag >> 3, tag & 7
    if wire_type not in (_VARINT, _DELIMITED):
        return NONE, at, at + (8 if wire_type == _FIXED_64 else 4)
    value, at = _varint(wire, at)
    return (field, value, at) if wire_type == _VARINT else (field, at, at + value)


@inline
def _varint(wire: Bytes, at: int) -> tuple[int, int]:
    value, shift = np.int64(0), 0
    while True:
        byte = np.int64(wire[at])
        value |= (byte & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if byte < 0x80:
            return int(value), at
