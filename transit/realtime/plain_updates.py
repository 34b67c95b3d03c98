"""Matches all of a message's plain trip updates at once, straight from its bytes.

A *plain* update is alone in its entity and the only one of its trip. It names a trip of the timetable and a
date on which that runs, and gives only times and stops. Nearly all are plain, and reading them one by one
through protobuf's objects would take most of the time. The others are left to `TripUpdateReader`.
"""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from google.transit.gtfs_realtime_pb2 import FeedEntity, TripDescriptor, TripUpdate, VehicleDescriptor

from transit.base.arrays import NONE, Bytes, Longs
from transit.compiled.decorators import inline, kernel
from transit.network.calendar import DAY
from transit.network.id_table import IdTable, find
from transit.realtime.feed_index import FeedIndex
from transit.realtime.messages import Message, read_day
from transit.realtime.problems import NotApplied
from transit.realtime.propagation import NO_DELAY
from transit.realtime.stop_updates import STOP_TIME_UPDATE, TRIP_UPDATE
from transit.realtime.wire import DELIMITED, VARINT, next_field

_ID = FeedEntity.ID_FIELD_NUMBER << 3 | DELIMITED
_IS_DELETED = FeedEntity.IS_DELETED_FIELD_NUMBER << 3 | VARINT
_TRIP = TripUpdate.TRIP_FIELD_NUMBER << 3 | DELIMITED
_VEHICLE = TripUpdate.VEHICLE_FIELD_NUMBER << 3 | DELIMITED
_TIMESTAMP = TripUpdate.TIMESTAMP_FIELD_NUMBER << 3 | VARINT
_DELAY = TripUpdate.DELAY_FIELD_NUMBER << 3 | VARINT
_TRIP_PROPERTIES = TripUpdate.TRIP_PROPERTIES_FIELD_NUMBER << 3 | DELIMITED
_TRIP_ID = TripDescriptor.TRIP_ID_FIELD_NUMBER << 3 | DELIMITED
_START_DATE = TripDescriptor.START_DATE_FIELD_NUMBER << 3 | DELIMITED
_RELATIONSHIP = TripDescriptor.SCHEDULE_RELATIONSHIP_FIELD_NUMBER << 3 | VARINT
_MODIFIED_TRIP = TripDescriptor.MODIFIED_TRIP_FIELD_NUMBER << 3 | DELIMITED
_WHEELCHAIR = VehicleDescriptor.WHEELCHAIR_ACCESSIBLE_FIELD_NUMBER << 3 | VARINT
_DATE_DIGITS, _ZERO = 8, ord("0")
_MOST_DATES = 8  # Each takes a pass over all updates. Those with rarer dates are not taken as plain.

_SUMMARY = np.dtype(
    [
        ("trip", np.int64),  # or NONE
        ("date", np.int64),  # its digits as one number, or NONE
        ("delay", np.int64),
        ("timestamp", np.int64),
        ("stop_updates", np.int64),
        ("says_more", np.int64),  # than a plain update does
    ]
)


class PlainUpdates(NamedTuple):
    matches: Longs  # a `MatchedUpdate` in each row
    timestamps: list[int]
    other_entities: list[int]  # by their places in the message


def find_plain_updates(index: FeedIndex, message: Message) -> PlainUpdates:
    network, found = index.network, np.zeros(len(message.spans), _SUMMARY)
    found["trip"], found["date"], found["delay"] = NONE, NONE, NO_DELAY
    prefix = np.frombuffer(index.prefix.encode(), np.uint8)
    _summarise(np.frombuffer(message.wire, np.uint8), message.spans, index.ids.trips.table, prefix, found)
    _, which, count = np.unique(found["trip"], return_inverse=True, return_counts=True)
    entity = np.flatnonzero((found["trip"] != NONE) & (count[which] == 1) & (found["says_more"] == 0))
    own, trip = found[entity], found["trip"][entity]
    run, day = network.trips.first_run[trip], _running_days(index, own["date"], trip)
    start = network.runs.start[run]
    is_plain = (day != NONE) & (network.runs.headway[run] == 0) & network.runs.exact[run] & (start < DAY)
    matches = np.column_stack((entity, own["stop_updates"], own["delay"], day, run, trip, start, start))
    others = np.delete(np.arange(len(found)), entity[is_plain])
    return PlainUpdates(matches[is_plain], own["timestamp"][is_plain].tolist(), others.tolist())


def _running_days(index: FeedIndex, dates: Longs, trips: Longs) -> Longs:
    """The day of each date, or NONE where it is none or the trip does not run on it."""
    days = np.full_like(dates, NONE)
    distinct, counts = np.unique(dates[dates != NONE], return_counts=True)
    for date in distinct[np.argsort(-counts)[:_MOST_DATES]].tolist():
        with suppress(NotApplied):
            day, own = read_day(f"{date:0{_DATE_DIGITS}}"), np.flatnonzero(dates == date)
            assert day is not None
            days[own[index.services_on(day)[index.network.trips.service[trips[own]]]]] = day
    return days


@kernel
def _summarise(wire: Bytes, spans: Longs, trips: IdTable, prefix: Bytes, summaries: Any) -> None:
    for entity in range(len(spans)):
        at, summary = spans[entity, 0], summaries[entity]
        while at < spans[entity, 1]:
            tag, value, at = next_field(wire, at)
            if tag == TRIP_UPDATE:
                _read_update(wire, value, at, trips, prefix, summary)
            elif tag != _ID and (tag != _IS_DELETED or value != 0):
                summary.says_more = 1


@inline
def _read_update(wire: Bytes, at: int, end: int, trips: IdTable, prefix: Bytes, summary: Any) -> None:
    while at < end:
        tag, value, at = next_field(wire, at)
        if tag == STOP_TIME_UPDATE:
            summary.stop_updates += 1
        elif tag == _TRIP:
            _read_descriptor(wire, value, at, trips, prefix, summary)
        elif tag == _DELAY:
            summary.delay = np.int32(value)
        elif tag == _TIMESTAMP:
            summary.timestamp = value
            summary.says_more |= value < 0
        elif tag == _TRIP_PROPERTIES or (tag == _VEHICLE and _speaks_of_wheelchairs(wire, value, at)):
            summary.says_more = 1


@inline
def _read_descriptor(wire: Bytes, at: int, end: int, trips: IdTable, prefix: Bytes, summary: Any) -> None:
    while at < end:
        tag, value, at = next_field(wire, at)
        if tag == _TRIP_ID:
            summary.trip = find(trips, prefix, wire[value:at])
        elif tag == _START_DATE:
            summary.date = _date_number(wire[value:at])
        elif tag == _MODIFIED_TRIP or (tag == _RELATIONSHIP and value != 0):
            summary.says_more = 1


@inline
def _speaks_of_wheelchairs(wire: Bytes, at: int, end: int) -> bool:
    while at < end:
        tag, value, at = next_field(wire, at)
        if tag == _WHEELCHAIR and value != 0:
            return True
    return False


@inline
def _date_number(text: Bytes) -> int:
    if len(text) != _DATE_DIGITS:
        return NONE
    number = 0
    for at in range(_DATE_DIGITS):
        digit = np.int64(text[at]) - _ZERO
        if not 0 <= digit <= 9:
            return NONE
        number = 10 * number + int(digit)
    return number
