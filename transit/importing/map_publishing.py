"""Change which street maps are served. Everything here happens inside a writer's transaction."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Row, update

from transit.importing.map_reports import Coverage, stops_finding
from transit.models.errors import FeedError
from transit.models.findings import Finding
from transit.network.on_demand import served_stops
from transit.network.tables import Network
from transit.store.maps import current_maps, map_report
from transit.store.rollback_marks import mark, marks_of, unmark
from transit.store.street_arrays import delete_tables, save_table, saved_table
from transit.store.streets import FOOTPATHS, arrays_name, footpaths_name, load_streets
from transit.store.tables import map_versions, maps
from transit.store.versions import point, prune_versions
from transit.streets.map.mapped_stops import MappedStops
from transit.streets.map.profiles import ON_FOOT
from transit.streets.osm.region import LeftOut


def prune_map(connection: Connection, name: str, keep: Collection[int]) -> None:
    """Delete the map's other versions."""
    prune_versions(
        connection,
        map_versions.c.name,
        name,
        keep,
        lambda version: delete_tables(connection, arrays_name(version)),
    )


def roll_back_map(connection: Connection, current: Row[Any]) -> None:
    mark(connection, current.name, current.source_digest)
    point(connection, maps, current.name, current.previous_version)


def remove_map(connection: Connection, name: str) -> None:
    point(connection, maps, name, None)
    prune_map(connection, name, keep=())
    unmark(connection, marks_of(connection, name))


def publish_streets(connection: Connection, network: Network) -> MappedStops | None:
    """Link the stops to the maps, store the footpaths between them, and renew the maps' reports."""
    delete_tables(connection, FOOTPATHS)
    versions = current_maps(connection)
    if not versions:
        return None
    for name in versions.keys() & network.feeds.name.tolist():
        raise FeedError(f"A feed and a street map cannot both be named {name!r}. Choose another with --name.")
    streets = load_streets(connection, versions.values(), network.stops)
    for profile in ON_FOOT:
        footpaths = streets.pairs(profile, streets.affordable_limit(profile))
        save_table(connection, footpaths_name(streets, profile), footpaths)
    coverage = Coverage(network, streets)
    for name, version in versions.items():
        report = coverage.added_to(map_report(version), name).model_dump_json()
        connection.execute(
            update(map_versions).where(map_versions.c.version == version.version), {"report": report}
        )
    return streets


def beyond_kept_streets(connection: Connection, network: Network) -> list[Finding]:
    """For a new feed: a finding for each map that had streets near its stops, and left them out."""
    findings, stops = [], served_stops(network)
    for name, version in current_maps(connection).items():
        if left_out := saved_table(connection, arrays_name(version.version, "left_out"), LeftOut):
            beyond = stops[left_out.is_near(network.stops.lat[stops], network.stops.lon[stops])]
            findings += stops_finding("stop_beyond_kept_streets", name, network, beyond)
    return findings
