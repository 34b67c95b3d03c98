"""Bytes to a GTFS-Realtime message, and its texts to values.

Protobuf parses only the entities that are asked for. Parsing all would hold the GIL against queries.
"""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import TypeVar

from google.protobuf.message import DecodeError
from google.transit.gtfs_realtime_pb2 import FeedEntity, FeedHeader, FeedMessage

from transit.base.arrays import Longs
from transit.models.errors import FeedError
from transit.network.calendar import DAY, day_of
from transit.network.closures import LAST_MOMENT
from transit.realtime.problems import Cause, NotApplied
from transit.realtime.wire import count_parts, find_parts, schema_of

MOST_ENTITIES = 200_000
MOST_STOP_UPDATES = 2_000_000
MOST_OTHER_PARTS = 1_000_000
_MALFORMED = "The content is not a GTFS-Realtime protocol buffer, or is cut short."
_Part = TypeVar("_Part", FeedEntity, FeedHeader)
_SCHEMA = schema_of(FeedMessage.DESCRIPTOR)


@dataclass(frozen=True)
class Message:
    wire: bytes
    spans: Longs  # where each entity starts and ends in `wire`
    timestamp: int

    def entity(self, number: int) -> FeedEntity:
        return _parsed(FeedEntity, self.wire[self.spans.item(number, 0) : self.spans.item(number, 1)])


def read_message(content: bytes, received: float) -> Message:
    """A message without a timestamp is taken to be made at the moment `received`."""
    if (counts := count_parts(content, _SCHEMA)) is None:
        raise FeedError(_MALFORMED)
    _check_size(dict(counts))
    if not counts["FeedHeader"]:
        raise FeedError("The content is empty, or has no GTFS-Realtime header.")
    headers = find_parts(content, FeedMessage.HEADER_FIELD_NUMBER, counts["FeedHeader"])
    header = _parsed(FeedHeader, b"".join(content[start:end] for start, end in headers.tolist()))
    if header.incrementality == FeedHeader.DIFFERENTIAL:
        raise FeedError("The message is differential; only full messages are supported.")
    if header.timestamp > LAST_MOMENT:
        raise FeedError(f"The message's timestamp, {header.timestamp}, is not in seconds.")
    entities = find_parts(content, FeedMessage.ENTITY_FIELD_NUMBER, counts["FeedEntity"])
    return Message(content, entities, header.timestamp or int(received))


def _parsed(kind: type[_Part], content: bytes) -> _Part:
    try:
        part: _Part = kind.FromString(content)
    except DecodeError:
        raise FeedError(_MALFORMED) from None
    return part


def _check_size(counts: dict[str, int]) -> None:
    """A part of two bytes takes a hundred once it is parsed."""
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
