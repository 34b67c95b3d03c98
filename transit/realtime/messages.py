"""Bytes to a GTFS-Realtime message, and its texts to values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np
from google.protobuf.message import DecodeError
from google.transit.gtfs_realtime_pb2 import FeedEntity, FeedHeader, FeedMessage

from transit.base.arrays import Bytes, Longs
from transit.compiled.decorators import kernel
from transit.models.errors import FeedError
from transit.network.calendar import DAY, day_of
from transit.network.closures import LAST_MOMENT
from transit.realtime.problems import Cause, NotApplied
from transit.realtime.wire import DELIMITED, count_parts, next_field, schema_of

MOST_ENTITIES = 200_000
MOST_STOP_UPDATES = 2_000_000
MOST_OTHER_PARTS = 1_000_000
_ENTITY = FeedMessage.ENTITY_FIELD_NUMBER << 3 | DELIMITED
_SCHEMA = schema_of(FeedMessage.DESCRIPTOR)


@dataclass(frozen=True)
class Message:
    wire: bytes
    entities: Sequence[FeedEntity]
    spans: Longs  # where each entity starts and ends in `wire`
    timestamp: int


def read_message(content: bytes, received: float) -> Message:
    """A message without a timestamp is taken to be made at the moment `received`."""
    _check_size(content)
    try:
        message = FeedMessage.FromString(content)
    except DecodeError:
        raise FeedError("The content is not a GTFS-Realtime protocol buffer, or is cut short.") from None
    if not message.HasField("header"):
        raise FeedError("The content is empty, or has no GTFS-Realtime header.")
    if message.header.incrementality == FeedHeader.DIFFERENTIAL:
        raise FeedError("The message is differential; only full messages are supported.")
    if message.header.timestamp > LAST_MOMENT:
        raise FeedError(f"The message's timestamp, {message.header.timestamp}, is not in seconds.")
    spans = np.empty((len(message.entity), 2), np.int64)
    _find_entities(np.frombuffer(content, np.uint8), spans)
    return Message(content, message.entity, spans, message.header.timestamp or int(received))


@kernel
def _find_entities(wire: Bytes, spans: Longs) -> None:
    """Fill `spans` with where each entity's bytes start and end."""
    at, entity = 0, 0
    while entity < len(spans) and at < len(wire):
        tag, start, at = next_field(wire, at)
        if tag == _ENTITY:
            spans[entity, 0], spans[entity, 1] = start, at
            entity += 1


def _check_size(content: bytes) -> None:
    """A part of two bytes takes a hundred once it is parsed, so parts are counted first."""
    counts = count_parts(content, _SCHEMA)
    events = (counts.pop("StopTimeEvent") + 1) // 2
    stop_updates = max(counts.pop("StopTimeUpdate"), counts.pop("StopTimeProperties"), events)
    for count, most, what in (
        (counts.pop("FeedEntity"), MOST_ENTITIES, "entities"),
        (stop_updates, MOST_STOP_UPDATES, "stop time updates"),
        (sum(counts.values()), MOST_OTHER_PARTS, "descriptors, selectors, periods and texts"),
    ):
        if count > most:
            raise FeedError(f"The message has more than {most:,} {what}.")


def text(field: str | bytes) -> str:
    """A string field. Protobuf hands it over as bytes when it is not valid UTF-8."""
    return field if isinstance(field, str) else field.decode(errors="replace")


@lru_cache(maxsize=64)
def read_day(start_date: str) -> int | None:
    if not start_date:
        return None
    try:
        day = day_of(date.fromisoformat(text(start_date).strip()))
    except ValueError:
        raise NotApplied(Cause.BAD_START) from None
    if not 0 < day * DAY < LAST_MOMENT:
        raise NotApplied(Cause.BAD_START)
    return day


def read_start(start_time: str) -> int | None:
    """Seconds of the service day."""
    if not start_time:
        return None
    parts = re.fullmatch(r"(\d{1,2}):([0-5]\d):([0-5]\d)", text(start_time).strip())
    if not parts:
        raise NotApplied(Cause.BAD_START)
    return int(parts[1]) * 3600 + int(parts[2]) * 60 + int(parts[3])
