"""Positions in the list of all unbeaten journeys, as opaque text."""

import base64
import struct
import zlib
from typing import NamedTuple

from transit.models.errors import QueryError

_LAYOUT = struct.Struct(">??qI")
_LAST_MOMENT = 7_300_000_000  # in the year 2201


class Cursor(NamedTuple):
    arrive_by: bool
    behind: bool  # the page lies before `time` as the search runs, not from it on
    time: int

    def __str__(self) -> str:
        check = zlib.crc32(repr(tuple(self)).encode())
        return base64.urlsafe_b64encode(_LAYOUT.pack(*self, check)).decode().rstrip("=")


def read_cursor(text: str, arrive_by: bool) -> Cursor:
    try:
        cursor = Cursor(*_LAYOUT.unpack(base64.urlsafe_b64decode(text + "=="))[:-1])
    except (ValueError, struct.error):
        cursor = None
    if cursor is None or str(cursor) != text or not 0 < cursor.time < _LAST_MOMENT:
        raise QueryError("cursor: it is damaged; pass `next` or `previous` of an answer unchanged")
    if cursor.arrive_by != arrive_by:
        raise QueryError("cursor: it comes from a query with the other value of `arrive_by`")
    return cursor
