"""The tables. A change here needs a revision in `transit_migrations`, listed in REVISIONS.

The tables of a feed's content mirror `CleanFeed`, with NULL for its -1 and NaN. Within a `version`, a column
named for another table (`route`, `from_stop`) holds the `number` of a row there. They are not declared as
foreign keys: the reader has checked them, and the database would check millions of rows again one by one.
"""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Date,
    DateTime,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
)

REVISIONS = ("0001",)  # oldest first; listed here so that a server can check them without loading Alembic

metadata = MetaData()


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind) for name in names]


def _key(*names: str) -> list[Column[Any]]:
    return [Column(name, Integer, primary_key=True, autoincrement=False) for name in names]


def _content(name: str, *columns: Column[Any], key: tuple[str, ...] = ("number",)) -> Table:
    return Table(name, metadata, *_key("version", *key), *columns, sqlite_with_rowid=False)


versions = Table(
    "versions",
    metadata,
    Column("version", Integer, primary_key=True),
    *_required(Text, "feed", "source_digest"),
    *_optional(Text, "encoding"),  # only if the operator named one
    *_required(DateTime(timezone=True), "imported_at"),
    *_required(Date, "first_date", "last_date"),
    *_required(Integer, "stops", "routes", "trips", "stop_events"),
    *_required(Text, "arrays_format", "arrays_digest", "report"),
    sqlite_autoincrement=True,  # a number is never used twice
)

feeds = Table(
    "feeds",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version", ForeignKey(versions.c.version), nullable=False),
)

# One row, which gets a new value whenever `feeds` changes.
network = Table("network", metadata, Column("generation", Text, primary_key=True))

arrays = Table("arrays", metadata, *_key("version", "chunk"), *_required(LargeBinary, "content"))

changes = Table(
    "changes",
    metadata,
    *_key("from_version", "from_stop", "to_version", "to_stop"),
    *_required(Integer, "seconds", "metres"),
    sqlite_with_rowid=False,
)

CONTENT = (
    _content("agencies", *_required(Text, "agency_id", "name", "url", "phone", "timezone")),
    _content(
        "stops",
        *_required(Text, "stop_id", "name", "code", "platform"),
        *_required(Double, "lat", "lon"),
        *_required(SmallInteger, "location_type"),
        *_optional(Integer, "parent"),
        *_required(Text, "timezone"),
        *_required(SmallInteger, "wheelchair"),
    ),
    _content(
        "routes",
        *_required(Text, "route_id"),
        *_required(Integer, "agency"),
        *_required(Text, "short_name", "long_name"),
        *_required(Integer, "route_type"),
        *_required(Text, "mode", "color", "text_color", "url"),
    ),
    _content(
        "services",
        *_required(Text, "service_id"),
        *_required(SmallInteger, "weekdays"),
        *_required(Date, "first_day", "last_day"),
    ),
    _content(
        "service_exceptions",
        *_required(Integer, "service"),
        *_required(Date, "day"),
        *_required(Boolean, "runs"),
    ),
    _content(
        "trips",
        *_required(Text, "trip_id"),
        *_required(Integer, "route", "service"),
        *_required(Text, "headsign", "short_name"),
        *_optional(SmallInteger, "direction"),
        *_required(Text, "block_id"),
        *_optional(Integer, "shape"),
        *_required(SmallInteger, "wheelchair", "bikes"),
    ),
    _content(
        "stop_events",
        *_required(Integer, "stop_sequence", "stop", "arrival", "departure"),
        *_required(SmallInteger, "pickup", "drop_off"),
        *_required(Text, "headsign"),
        *_required(Boolean, "approximate"),
        *_optional(Double, "shape_distance"),
        key=("trip", "position"),
    ),
    _content(
        "frequencies",
        *_required(Integer, "trip"),
        Column("start_time", Integer, key="start", nullable=False),
        Column("end_time", Integer, key="end", nullable=False),  # END is a word of SQL
        *_required(Integer, "headway"),
        *_required(Boolean, "exact"),
    ),
    _content(
        "transfers",
        *_optional(Integer, "from_stop", "to_stop", "from_route", "to_route", "from_trip", "to_trip"),
        *_required(SmallInteger, "transfer_type"),
        *_optional(Integer, "seconds"),
    ),
    _content(
        "pathways",
        *_required(Integer, "from_stop", "to_stop"),
        *_required(SmallInteger, "pathway_mode"),
        *_required(Boolean, "both_ways"),
        *_optional(Double, "length"),
        *_optional(Integer, "seconds"),
    ),
    _content("shapes", *_required(Text, "shape_id")),
    _content(
        "shape_points",
        *_required(Double, "lat", "lon"),
        *_optional(Double, "shape_distance"),
        key=("shape", "position"),
    ),
)
