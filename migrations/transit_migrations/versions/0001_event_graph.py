"""Feeds, their versions, and the event graph."""

from typing import Any
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_TYPES: dict[str, Any] = {
    "blob": sa.LargeBinary,
    "bool": sa.Boolean,
    "code": sa.SmallInteger,
    "date": sa.Date,
    "float": sa.Double,
    "int": sa.Integer,
    "moment": sa.DateTime(timezone=True),
    "text": sa.Text,
}

# Each column is name:type, with ? where it may be NULL. Those with no type are the integer primary key.
_TABLES = {
    "agencies": "version number agency_id:text name:text url:text phone:text timezone:text",
    "stops": """version number stop_id:text name:text code:text platform:text lat:float lon:float
        location_type:code parent:int? timezone:text wheelchair:code""",
    "routes": """version number route_id:text agency:int short_name:text long_name:text route_type:int
        mode:text color:text text_color:text url:text""",
    "services": "version number service_id:text weekdays:code first_day:date last_day:date",
    "service_exceptions": "version number service:int day:date runs:bool",
    "trips": """version number trip_id:text route:int service:int headsign:text short_name:text
        direction:code? block_id:text shape:int? wheelchair:code bikes:code""",
    "stop_events": """version trip position stop_sequence:int stop:int arrival:int departure:int
        pickup:code drop_off:code headsign:text approximate:bool shape_distance:float?""",
    "frequencies": "version number trip:int start_time:int end_time:int headway:int exact:bool",
    "transfers": """version number from_stop:int? to_stop:int? from_route:int? to_route:int?
        from_trip:int? to_trip:int? transfer_type:code seconds:int?""",
    "pathways": """version number from_stop:int to_stop:int pathway_mode:code both_ways:bool
        length:float? seconds:int?""",
    "shapes": "version number shape_id:text",
    "shape_points": "version shape position lat:float lon:float shape_distance:float?",
    "changes": "from_version from_stop to_version to_stop seconds:int metres:int",
}
_VERSIONS = """feed:text source_digest:text encoding:text? imported_at:moment first_date:date last_date:date
    stops:int routes:int trips:int stop_events:int arrays_format:text arrays_digest:text report:text"""

_VIEWS = {
    "ride_edges": """
        SELECT feeds.name AS feed, routes.route_id, trips.trip_id, services.service_id, here.position,
               from_stop.stop_id AS from_stop_id, here.departure, to_stop.stop_id AS to_stop_id, there.arrival
        FROM feeds
        JOIN stop_events here ON here.version = feeds.version
        JOIN stop_events there
          ON there.version = here.version AND there.trip = here.trip AND there.position = here.position + 1
        JOIN trips ON trips.version = here.version AND trips.number = here.trip
        JOIN routes ON routes.version = here.version AND routes.number = trips.route
        JOIN services ON services.version = here.version AND services.number = trips.service
        JOIN stops from_stop ON from_stop.version = here.version AND from_stop.number = here.stop
        JOIN stops to_stop ON to_stop.version = here.version AND to_stop.number = there.stop
    """,
    "change_edges": """
        SELECT from_feed.name AS from_feed, here.stop_id AS from_stop_id,
               to_feed.name AS to_feed, there.stop_id AS to_stop_id, changes.seconds, changes.metres
        FROM changes
        JOIN feeds from_feed ON from_feed.version = changes.from_version
        JOIN feeds to_feed ON to_feed.version = changes.to_version
        JOIN stops here ON here.version = changes.from_version AND here.number = changes.from_stop
        JOIN stops there ON there.version = changes.to_version AND there.number = changes.to_stop
    """,
}


def upgrade() -> None:
    number = sa.Column("version", sa.Integer, primary_key=True)
    op.create_table("versions", number, *_columns(_VERSIONS), sqlite_autoincrement=True)
    op.create_table(
        "feeds",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("version", sa.Integer, sa.ForeignKey("versions.version"), nullable=False),
    )
    network = op.create_table("network", sa.Column("generation", sa.Text, primary_key=True))
    op.bulk_insert(network, [{"generation": uuid4().hex}])
    op.create_table("arrays", *_columns("version chunk content:blob"))
    for name, columns in _TABLES.items():
        op.create_table(name, *_columns(columns), sqlite_with_rowid=False)
    for name, query in _VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")


def downgrade() -> None:
    for name in _VIEWS:
        op.execute(f"DROP VIEW {name}")
    for name in (*_TABLES, "arrays", "network", "feeds", "versions"):
        op.drop_table(name)


def _columns(columns: str) -> list[sa.Column[Any]]:
    return [
        sa.Column(name, _TYPES[kind.rstrip("?")], nullable=kind.endswith("?"))
        if kind
        else sa.Column(name, sa.Integer, primary_key=True, autoincrement=False)
        for name, _, kind in (column.partition(":") for column in columns.split())
    ]
