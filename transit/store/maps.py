"""Which version of each street map is served."""

from typing import Any

from sqlalchemy import Connection, Row, select

from transit.models.errors import NotFoundError
from transit.models.maps import MapInfo, MapReport
from transit.store.older_schemas import stored_columns
from transit.store.tables import map_versions, maps
from transit.store.versions import import_time, previous_version


def current_maps(connection: Connection) -> dict[str, Row[Any]]:
    """By name, in order."""
    if not stored_columns(connection, maps):
        return {}
    query = select(map_versions, previous_version(map_versions.c.name)).join(maps)
    return {row.name: row for row in sorted(connection.execute(query), key=lambda row: row.name)}


def map_named(connection: Connection, name: str) -> Row[Any]:
    served = current_maps(connection)
    if name not in served:
        raise NotFoundError(
            f"There is no map named {name!r}. The database has: {', '.join(served) or 'none'}."
        )
    return served[name]


def map_report(version: Row[Any]) -> MapReport:
    return MapReport.model_validate_json(version.report)


def map_info(version: Row[Any]) -> MapInfo:
    summary = map_report(version).summary.model_dump()
    return MapInfo.model_validate(summary | version._asdict() | {"imported_at": import_time(version)})
