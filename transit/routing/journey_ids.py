"""A journey's id, which holds all that is needed to find the journey again.

It is a prefix and then, in base64, a checksum and the JSON `[parameters, legs]`. The parameters are those of
the query that say where and how the rider travels. The legs are the rides, named by GTFS ids so that they
outlast a version of the feed. Walks are left out, since they follow from the rest. A leg starts with its
kind, so a new kind of leg needs no new prefix.
"""

import binascii
from base64 import b64decode
from typing import Annotated, Any, Literal, NamedTuple
from zlib import crc32

from pydantic import Field, TypeAdapter, ValidationError

from transit.models.errors import QueryError
from transit.models.queries import DAY

_PREFIX = "j1-"
_CHECKSUM_BYTES = 4
_URL_SAFE = bytes.maketrans(b"+/", b"-_")
_MOST_LEGS = 1000
_UNREADABLE = "it holds no journey that this release can read"
_LAST_DAY = 84_500  # in the year 2201, past any date that a query or a feed can have
# These choose among journeys or word them, and a journey keeps its id whatever they are.
NOT_SAVED = frozenset(
    {
        "from_",
        "to",
        "time",
        "arrive_by",
        "window",
        "count",
        "cursor",
        "horizon",
        "fallbacks",
        "realtime",
        "lang",
        "now",
    }
)

BOARDS, SAME_VEHICLE, STAYS_SEATED = range(3)


class SavedRide(NamedTuple):
    kind: Literal["r"]
    trip_id: str
    day: Annotated[int, Field(ge=0, le=_LAST_DAY)]
    start: int  # tells apart the runs of a trip in frequencies.txt
    from_stop: str
    board: int  # positions among the run's calls, which tell apart two visits to one stop
    to_stop: str
    alight: int
    joined: Literal[0, 1, 2]  # BOARDS, SAME_VEHICLE or STAYS_SEATED


class SavedOnDemandRide(NamedTuple):
    kind: Literal["o"]
    trip_id: str
    day: Annotated[int, Field(ge=0, le=_LAST_DAY)]
    from_stop: str  # "" at the origin itself
    to_stop: str  # "" at the destination itself
    departure: Annotated[int, Field(ge=0, le=_LAST_DAY * DAY)]
    arrival: Annotated[int, Field(ge=0, le=_LAST_DAY * DAY)]


class SavedDirect(NamedTuple):
    """The whole way on the street."""

    kind: Literal["d"]
    departure: Annotated[int, Field(ge=0, le=_LAST_DAY * DAY)]


class Saved(NamedTuple):
    parameters: dict[str, Any]
    legs: (
        Annotated[list[SavedRide | SavedOnDemandRide], Field(min_length=1, max_length=_MOST_LEGS)]
        | tuple[SavedDirect]
    )


_SAVED = TypeAdapter(Saved)


def spell_id(content: bytes) -> str:
    checked = crc32(content).to_bytes(_CHECKSUM_BYTES) + content
    return _PREFIX + binascii.b2a_base64(checked).translate(_URL_SAFE).rstrip(b"=\n").decode()


def read_id(text: str) -> Saved:
    """Raises `QueryError`, naming the damage."""
    if not text.startswith(_PREFIX):
        raise damaged(f"it does not begin with {_PREFIX}, as the `id` of every journey does")
    try:
        content = b64decode(text.removeprefix(_PREFIX) + "==", b"-_")[_CHECKSUM_BYTES:]
    except (binascii.Error, ValueError):
        content = b""
    if not content or spell_id(content) != text:
        raise damaged("its checksum is wrong, so it has been cut short or changed")
    try:
        saved = _SAVED.validate_json(content)
    except ValidationError:
        raise damaged(_UNREADABLE) from None
    first = saved.legs[0]
    if saved.parameters.keys() & NOT_SAVED - {"to"} or (
        isinstance(first, SavedRide) and first.joined != BOARDS
    ):
        raise damaged(_UNREADABLE)
    if any(isinstance(leg, SavedOnDemandRide) for leg in saved.legs[1:-1]):
        raise damaged(_UNREADABLE)
    return saved


def damaged(cause: str) -> QueryError:
    return QueryError(f"id: the journey id is damaged: {cause}")
