"""Load what a server needs."""

import hashlib
from typing import NamedTuple

from sqlalchemy import Connection

from transit.base.cache_folder import cache_folder
from transit.base.disk_cache import DiskCache
from transit.models.feeds import FeedInfo
from transit.models.maps import MapInfo
from transit.network.columns import Columns, columns_of, network_from
from transit.network.joining import join_networks
from transit.network.tables import Network
from transit.store.blobs import network_of
from transit.store.database import check_unchanged
from transit.store.maps import current_maps, map_info
from transit.store.packing import FORMAT
from transit.store.streets import load_streets, use_stored_footpaths
from transit.store.versions import current_versions, generation_of, info_of
from transit.streets.map.mapped_stops import MappedStops

_MOST_CACHED_NETWORKS = 32
_MOST_CACHED_BYTES = 256 << 20


class Loaded(NamedTuple):
    generation: str
    network: Network
    feeds: list[FeedInfo]  # in the order of `network.feeds`
    digest: str  # the same for the same network and maps, in any database
    maps: list[MapInfo]
    streets: MappedStops | None  # None if there is no map


def load(connection: Connection) -> Loaded:
    versions = current_versions(connection).values()
    content = [FORMAT, *((version.source_digest, version.arrays_digest) for version in versions)]
    digest = hashlib.sha256(repr(content).encode()).hexdigest()[:32]
    networks = DiskCache(cache_folder() / "networks", "", _MOST_CACHED_NETWORKS, _MOST_CACHED_BYTES)

    def joined() -> Columns:
        parts = [network_of(connection, version) for version in versions]
        check_unchanged(connection)  # a mixture must not reach the cache
        return columns_of(join_networks(parts))

    network = network_from(networks.get(digest, joined))
    maps, streets = current_maps(connection).values(), None
    if maps:
        streets = load_streets(connection, maps, network.stops)
        use_stored_footpaths(connection, streets)
        digest += streets.stamp
    feeds = [info_of(connection, version) for version in versions]
    return Loaded(generation_of(connection), network, feeds, digest, [map_info(row) for row in maps], streets)
