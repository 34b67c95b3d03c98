"""Which version of each feed is served. Street maps are kept in the same way, and share some of this."""

from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime
from typing import Any, TypeVar

from sqlalchemy import Column, Connection, Label, Row, Table, delete, func, insert, null, select

from transit.models.errors import NotFoundError
from transit.models.feeds import FeedInfo
from transit.models.findings import Report
from transit.store.credits import credits_of
from transit.store.older_schemas import stored_columns
from transit.store.tables import feeds, network, versions

Found = TypeVar("Found")


def previous_version(name: Column[str]) -> Label[int]:
    """For a query on the table of versions whose column `name` says what each is a version of."""
    own, earlier = name.table.c, name.table.alias().c
    latest = select(func.max(earlier.version)).where(earlier[name.key] == name, earlier.version < own.version)
    return latest.scalar_subquery().label("previous_version")


def prune_versions(
    connection: Connection,
    name: Column[str],
    of: str,
    keep: Collection[int],
    delete_content: Callable[[int], None],
) -> None:
    """Delete the other versions of the feed or map that has `of` in the column `name`."""
    number = name.table.c.version
    for version in connection.scalars(select(number).where(name == of, number.not_in(keep))).all():
        delete_content(version)
        connection.execute(delete(name.table).where(number == version))


def generation_of(connection: Connection) -> str:
    generation: str = connection.execute(select(network.c.generation)).scalar_one()
    return generation


def current_versions(connection: Connection) -> dict[str, Row[Any]]:
    """By feed name, in the network's order. Python sorts them, as databases' collations differ."""
    stored = stored_columns(connection, versions)
    query = select(
        *(
            each if each.key in stored else null().label(each.key)
            for each in versions.c
            if each.key != "report"
        ),
        previous_version(versions.c.feed),
    ).join_from(versions, feeds)
    return {row.feed: row for row in sorted(connection.execute(query), key=lambda row: row.feed)}


def current_version(connection: Connection, name: str) -> Row[Any]:
    return feed_named(name, current_versions(connection))


def feed_named(name: str, by_name: Mapping[str, Found]) -> Found:
    if name not in by_name:
        raise NotFoundError(
            f"There is no feed named {name!r}. The database has: {', '.join(by_name) or 'none'}."
        )
    return by_name[name]


def point(connection: Connection, served: Table, name: str, version: int | None) -> None:
    """Make `version` the current one of a name in `feeds` or `maps`; with None it has none."""
    connection.execute(delete(served).where(served.c.name == name))
    if version is not None:
        connection.execute(insert(served), {"name": name, "version": version})


def is_kept(connection: Connection, version: int) -> bool:
    return connection.scalar(select(versions.c.version).where(versions.c.version == version)) is not None


def import_time(version: Row[Any]) -> datetime:
    """In UTC. SQLite keeps no zone, and PostgreSQL answers in its own."""
    moment: datetime = version.imported_at
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def info_of(connection: Connection, version: Row[Any]) -> FeedInfo:
    fields = version._asdict() | {"name": version.feed, "imported_at": import_time(version)}
    return FeedInfo.model_validate(fields | credits_of(connection, version.version))


def report_of(connection: Connection, version: Row[Any]) -> Report:
    query = select(versions.c.report).where(versions.c.version == version.version)
    return Report.model_validate_json(connection.execute(query).scalar_one())
