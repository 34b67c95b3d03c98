"""Loads the served street maps as one, with the footpaths between stops."""

import hashlib
from collections.abc import Collection
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row

from transit.base.cache_folder import cache_folder, source_digest
from transit.base.disk_cache import DiskCache
from transit.models.errors import StoreError
from transit.network.tables import Stops
from transit.store.database import check_unchanged
from transit.store.street_arrays import saved_table
from transit.streets.map.extract import Extract
from transit.streets.map.mapped_stops import Footpaths, MappedStops
from transit.streets.map.profiles import ON_FOOT
from transit.streets.map.street_map import MapTables, StreetMap
from transit.streets.straight_lines import door_rows

FOOTPATHS = "footpaths/"  # the start of their names in `street_arrays`
_MOST_CACHED_FILES = 64
_MOST_CACHED_BYTES = 4 << 30


def arrays_name(version: int, part: str = "") -> str:
    """The name in `street_arrays` of a part of a map's version. With no part, it is the start of them all."""
    return f"map/{version}/{part}"


def footpaths_name(streets: MappedStops, profile: int) -> str:
    """Footpaths are found only under the maps, stops and code that they were made with."""
    return f"{FOOTPATHS}{streets.stamp}/{profile}"


def load_streets(connection: Connection, versions: Collection[Row[Any]], stops: Stops) -> MappedStops:
    """The maps joined, and linked to `stops`. Processes share the arrays through the disk cache."""
    newest_first = sorted(versions, key=lambda version: -version.version)
    facts = [
        source_digest(MappedStops.__module__),
        np.__version__,
        *(row.arrays_digest for row in newest_first),
    ]
    stamp = hashlib.sha256(repr(facts).encode())
    cache = DiskCache(cache_folder() / "streets", stamp.hexdigest(), _MOST_CACHED_FILES, _MOST_CACHED_BYTES)
    tables = cache.get("map", lambda: MapTables.of([_extract(connection, row) for row in newest_first]))
    for column in (stops.lat, stops.lon, door_rows(stops)):
        stamp.update(column.tobytes())
    cache = cache._replace(stamp=stamp.hexdigest()[:32])
    return MappedStops(StreetMap(tables), stops, cache)


def use_stored_footpaths(connection: Connection, streets: MappedStops) -> None:
    """Those that are missing, as after an upgrade, are searched for when they are first needed."""
    for profile in ON_FOOT:
        streets.adopt(
            profile, lambda profile: saved_table(connection, footpaths_name(streets, profile), Footpaths)
        )


def _extract(connection: Connection, version: Row[Any]) -> Extract:
    extract = saved_table(connection, arrays_name(version.version, "extract"), Extract)
    check_unchanged(connection)  # a mixture must not reach the cache
    if extract is None:
        raise StoreError(
            f"The map {version.name!r} is damaged in the database. Import it again with --force."
        )
    return extract
