"""Reads a database of feeds."""

from typing import TYPE_CHECKING

from sqlalchemy import Connection

from transit.gtfs.clean_feed import CleanFeed
from transit.models.errors import StoreError
from transit.models.feeds import FeedInfo
from transit.models.findings import Report
from transit.models.maps import MapInfo, MapReport
from transit.store.database import Database
from transit.store.maps import current_maps, map_info, map_named, map_report
from transit.store.versions import (
    current_version,
    current_versions,
    generation_of,
    info_of,
    is_kept,
    report_of,
)

if TYPE_CHECKING:
    from transit.store.loading import Loaded


class Store:
    """A SQLite or PostgreSQL database of feeds, for reading. Safe to share between threads.

    `transit.importing.WritableStore` also changes it.
    """

    def __init__(self, url: str) -> None:
        self._database = Database(url)

    def feeds(self) -> list[FeedInfo]:
        return self._database.read(
            lambda connection: [info_of(connection, each) for each in current_versions(connection).values()]
        )

    def report(self, name: str) -> Report:
        """What the import of the feed's current version found."""
        return self._database.read(
            lambda connection: report_of(connection, current_version(connection, name))
        )

    def maps(self) -> list[MapInfo]:
        return [map_info(version) for version in self._database.read(current_maps).values()]

    def map_report(self, name: str) -> MapReport:
        """What the import of a street map found, and how well the maps now cover the stops."""
        return map_report(self._database.read(lambda connection: map_named(connection, name)))

    def clean_feed(self, feed: FeedInfo) -> CleanFeed:
        """The rows of one version of a feed."""
        from transit.store.rows import read_feed_rows  # which loads pandas

        def rows(connection: Connection) -> CleanFeed:
            if not is_kept(connection, feed.version):
                raise StoreError(
                    f"Version {feed.version} of {feed.name!r} has been deleted since it was loaded. "
                    "Try again; a Planner must `refresh()` first."
                )
            return read_feed_rows(connection, feed.version)

        return self._database.read(rows)

    def generation(self) -> str:
        """A value that changes whenever `load` would give something else. Cheap enough to poll."""
        return self._database.read(generation_of)

    def load(self) -> "Loaded":
        """The current version of every feed and map, as of one moment."""
        from transit.store.loading import load  # which loads numba

        return self._database.read(load)

    def close(self) -> None:
        self._database.close()
