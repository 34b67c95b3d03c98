"""Reads stop time updates from the bytes of a message that has been found well formed.

It is written by hand because a large city sends 150,000 of them, and reading those through protobuf's Python
objects is many times slower (`python -m benchmarks.live_reading`) and holds the GIL against queries.
"""

import numpy as np
from google.transit.gtfs_realtime_pb2 import FeedEntity, TripUpdate, VehiclePosition

from transit.base.arrays import Bytes, Longs
from transit.compiled.decorators import inline, subroutine
from transit.network.id_table import IdTable, find
from transit.network.tables import NOT_SERVED
from transit.realtime.wire import DELIMITED, VARINT, next_field

# The columns of a stop time update. Those of a departure follow those of the arrival.
SEQUENCE, STOP, ASSIGNED_STOP, RELATIONSHIP, PICKUP, DROP_OFF = range(6)
TIME, DELAY = 6, 8
COLUMNS = 10
ABSENT = -(2**62)  # in any column. A stop id that the feed does not have is NONE.

_Update, _Event = TripUpdate.StopTimeUpdate, TripUpdate.StopTimeEvent
_Properties = _Update.StopTimeProperties
SKIPPED, NO_DATA = _Update.SKIPPED, _Update.NO_DATA
_LAST_ARRANGEMENT = _Properties.COORDINATE_WITH_DRIVER

NO_BOARDING = (VehiclePosition.NOT_BOARDABLE, VehiclePosition.NOT_ACCEPTING_PASSENGERS)

TRIP_UPDATE = FeedEntity.TRIP_UPDATE_FIELD_NUMBER << 3 | DELIMITED
STOP_TIME_UPDATE = TripUpdate.STOP_TIME_UPDATE_FIELD_NUMBER << 3 | DELIMITED
_STOP_SEQUENCE = _Update.STOP_SEQUENCE_FIELD_NUMBER << 3 | VARINT
_STOP_ID = _Update.STOP_ID_FIELD_NUMBER << 3 | DELIMITED
_ARRIVAL = _Update.ARRIVAL_FIELD_NUMBER << 3 | DELIMITED
_DEPARTURE = _Update.DEPARTURE_FIELD_NUMBER << 3 | DELIMITED
_RELATIONSHIP = _Update.SCHEDULE_RELATIONSHIP_FIELD_NUMBER << 3 | VARINT
_OCCUPANCY = _Update.DEPARTURE_OCCUPANCY_STATUS_FIELD_NUMBER << 3 | VARINT
_PROPERTIES = _Update.STOP_TIME_PROPERTIES_FIELD_NUMBER << 3 | DELIMITED
_ASSIGNED_STOP_ID = _Properties.ASSIGNED_STOP_ID_FIELD_NUMBER << 3 | DELIMITED
_PICKUP_TYPE = _Properties.PICKUP_TYPE_FIELD_NUMBER << 3 | VARINT
_DROP_OFF_TYPE = _Properties.DROP_OFF_TYPE_FIELD_NUMBER << 3 | VARINT
_DELAY = _Event.DELAY_FIELD_NUMBER << 3 | VARINT
_TIME = _Event.TIME_FIELD_NUMBER << 3 | VARINT


@subroutine
def read_stop_updates(wire: Bytes, at: int, end: int, stops: IdTable, table: Longs) -> int:
    """Write those of the entity `wire[at:end]` to the first rows of `table`, and return how many.

    The ids in `stops` have no `feed:`.
    """
    count = 0
    while at < end:
        tag, inside, at = next_field(wire, at)
        while tag == TRIP_UPDATE and inside < at:
            inner_tag, start, inside = next_field(wire, inside)
            if inner_tag == STOP_TIME_UPDATE and count < len(table):
                _read_stop_update(wire, start, inside, stops, table[count])
                count += 1
    return count


@inline
def _read_stop_update(wire: Bytes, at: int, end: int, stops: IdTable, row: Longs) -> None:
    boardable = True
    for column in range(COLUMNS):
        row[column] = ABSENT
    while at < end:
        tag, value, at = next_field(wire, at)
        if tag == _STOP_SEQUENCE:
            row[SEQUENCE] = np.uint32(value)
        elif tag == _STOP_ID and value < at:
            row[STOP] = find(stops, wire[:0], wire[value:at])
        elif tag in (_ARRIVAL, _DEPARTURE):
            _read_event(wire, value, at, row, int(tag == _DEPARTURE))
        elif tag == _RELATIONSHIP:
            row[RELATIONSHIP] = value
        elif tag == _PROPERTIES:
            _read_properties(wire, value, at, stops, row)
        elif tag == _OCCUPANCY:
            boardable = value not in NO_BOARDING
    if not boardable:
        row[PICKUP] = NOT_SERVED


@inline
def _read_event(wire: Bytes, at: int, end: int, row: Longs, side: int) -> None:
    while at < end:
        tag, value, at = next_field(wire, at)
        if tag == _DELAY:
            row[DELAY + side] = np.int32(value)
        elif tag == _TIME and value != 0:  # some producers write 0 for "none"
            row[TIME + side] = value


@subroutine
def _read_properties(wire: Bytes, at: int, end: int, stops: IdTable, row: Longs) -> None:
    while at < end:
        tag, value, at = next_field(wire, at)
        if tag == _ASSIGNED_STOP_ID and value < at:
            row[ASSIGNED_STOP] = find(stops, wire[:0], wire[value:at])
        elif tag in (_PICKUP_TYPE, _DROP_OFF_TYPE) and 0 <= value <= _LAST_ARRANGEMENT:
            row[PICKUP if tag == _PICKUP_TYPE else DROP_OFF] = value
