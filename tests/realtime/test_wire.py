"""Our own check of a message's bytes, beside protobuf's."""

import random

import pytest
from google.protobuf.message import DecodeError
from google.transit.gtfs_realtime_pb2 import FeedMessage

from tests.realtime.messages import at, message, update
from transit.models.errors import FeedError
from transit.realtime.messages import read_message

WHOLE = message(
    update("red", at("A", 30, sequence=1), at(2, "08:12", assigned_stop_id="C")),
    {"vehicle": {"trip": {"route_id": "red"}, "position": {"latitude": 1, "longitude": 2, "odometer": 3}}},
    {"trip_modifications": {"start_times": ["08:00:00"], "service_dates": ["20261014"]}},
)
UNKNOWN_GROUP = bytes([15 << 3 | 3, 1 << 3, 7, 15 << 3 | 4])


def parsed(content):
    try:
        return FeedMessage.FromString(content)
    except DecodeError:
        return None


def entities_of(content):
    try:
        read = read_message(content, 0)
    except FeedError as error:
        return str(error)
    return [read.entity(number) for number in range(len(read.spans))]


@pytest.mark.parametrize("content", [WHOLE, WHOLE * 2, UNKNOWN_GROUP + WHOLE + UNKNOWN_GROUP])
def test_a_message_has_the_entities_that_protobuf_finds(content):
    assert entities_of(content) == list(parsed(content).entity)


def test_damage_is_refused_exactly_where_protobuf_refuses_it():
    chance, refused = random.Random(2), 0
    cut = [(WHOLE + UNKNOWN_GROUP)[:end] for end in range(len(WHOLE) + len(UNKNOWN_GROUP))]
    places = (chance.randrange(len(WHOLE)) for _ in range(5000))
    changed = [WHOLE[:place] + chance.randbytes(1) + WHOLE[place + 1 :] for place in places]
    for content in cut + changed:
        is_refused = "not a GTFS-Realtime" in entities_of(content)
        assert is_refused == (parsed(content) is None), content
        refused += is_refused
    assert 1000 < refused < 4000
