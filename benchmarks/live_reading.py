"""Reading stop time updates from a message's bytes, beside reading them through protobuf and a `dict`.

    python -m benchmarks.live_reading [FEED.zip MESSAGE.pb]

It shows why `realtime/stop_updates.py` and `network/id_table.py` are written by hand. Both sides leave out
the parse, which is needed anyway. The library's side reads only the four most common fields.
"""

import sys
from pathlib import Path

import numpy as np
from google.transit.gtfs_realtime_pb2 import FeedMessage

from benchmarks.costs import cpu_ms, print_markdown
from tests.needs import shared
from transit.base.arrays import NONE, Bytes, Longs, Texts
from transit.compiled.decorators import kernel
from transit.gtfs.reading import read_feed
from transit.network.building import build_network
from transit.network.id_table import IdTable, id_table
from transit.realtime import stop_updates as column
from transit.realtime.messages import read_message
from transit.realtime.stop_updates import ABSENT, COLUMNS, read_stop_updates

COPIES, ROUNDS = 20, 5  # the recording is repeated to the size of a large city's message


@kernel
def read_all(wire: Bytes, spans: Longs, stops: IdTable, table: Longs) -> None:
    row = 0
    for entity in range(len(spans)):
        row += read_stop_updates(wire, spans[entity, 0], spans[entity, 1], stops, table[row:])


def read_by_library(message: FeedMessage, rows: dict[str, int]) -> Longs:
    fields = [
        (call.stop_sequence, rows.get(call.stop_id, NONE), call.arrival.time, call.departure.time)
        for entity in message.entity
        for call in entity.trip_update.stop_time_update
    ]
    return np.array(fields, np.int64)


def main() -> None:
    feed, recording = (
        map(Path, sys.argv[1:3])
        if sys.argv[1:]
        else (
            shared("feeds/kingston-transit.zip"),
            shared("feeds/realtime/kingston-transit/trip-updates-1768511115.pb"),
        )
    )
    network, content = build_network("f", read_feed(feed)[0]), recording.read_bytes() * COPIES
    message = FeedMessage.FromString(content)
    rows = {id.removeprefix("f:"): row for row, id in enumerate(network.stops.id.tolist())}
    expected = read_by_library(message, rows)
    table, spans = np.empty((len(expected), COLUMNS), np.int64), read_message(content, 0).spans
    stops = id_table(Texts.of(rows))
    ours = min(cpu_ms(read_all, np.frombuffer(content, np.uint8), spans, stops, table) for _ in range(ROUNDS))
    library = min(cpu_ms(read_by_library, message, rows) for _ in range(ROUNDS))
    found = table[:, [column.SEQUENCE, column.STOP, column.TIME, column.TIME + 1]]
    assert np.array_equal(np.where(found == ABSENT, 0, found), expected)
    figures = [
        ["bytes, compiled", f"{ours:.1f}", "1"],
        ["protobuf and dict", f"{library:.1f}", f"{library / ours:.0f}"],
    ]
    print_markdown(f"{len(expected):,} stop time updates.", ["reader", "CPU ms", "ratio"], figures)


if __name__ == "__main__":
    main()
