"""Change what is served. Everything here happens inside a writer's transaction."""

from collections.abc import Collection
from functools import partial
from typing import Any
from uuid import uuid4

import numpy as np
from sqlalchemy import Connection, Row, delete, update

from transit.graph.building_changes import default_change_rows
from transit.importing.map_publishing import publish_streets
from transit.network.joining import join_networks
from transit.network.tables import Network
from transit.store import tables
from transit.store.blobs import rebuilt_network, save_arrays, saved_network
from transit.store.bulk import write_rows
from transit.store.versions import current_versions, prune_versions
from transit.streets.map.mapped_stops import MappedStops


def prune(connection: Connection, name: str, keep: Collection[int]) -> None:
    """Delete the feed's other versions."""
    prune_versions(connection, tables.versions.c.feed, name, keep, partial(delete_content, connection))


def delete_content(connection: Connection, version: int) -> None:
    for table in (*tables.CONTENT, tables.arrays):
        connection.execute(delete(table).where(table.c.version == version))


def publish(connection: Connection) -> None:
    """After `point`: rewrite the network's changes, and tell servers to load it."""
    versions = list(current_versions(connection).values())
    connection.execute(delete(tables.changes))
    network = join_networks([_with_current_arrays(connection, version) for version in versions])
    streets = publish_streets(connection, network)
    if versions:
        _write_changes(connection, network, streets, [version.version for version in versions])
    connection.execute(update(tables.network), {"generation": uuid4().hex})


def _with_current_arrays(connection: Connection, version: Row[Any]) -> Network:
    """The version's network. Arrays that are damaged, or from another release, are stored afresh."""
    network = saved_network(connection, version)
    if network is None:
        network = rebuilt_network(connection, version)
        save_arrays(connection, version.version, network)
    return network


def _write_changes(
    connection: Connection, network: Network, streets: MappedStops | None, versions: list[int]
) -> None:
    from_stop, to_stop, seconds, metres = default_change_rows(network, streets)
    feed = network.stops.feed
    version = np.array(versions, np.int32)[feed]
    number = (np.arange(len(feed)) - np.searchsorted(feed, feed)).astype(np.int32)
    columns = {
        "from_version": version[from_stop],
        "from_stop": number[from_stop],
        "to_version": version[to_stop],
        "to_stop": number[to_stop],
        "seconds": seconds,
        "metres": np.rint(metres).astype(np.int32),
    }
    write_rows(connection, tables.changes, columns)
