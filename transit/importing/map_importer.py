"""The street maps of one import: read before its transaction, and written inside it."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from io import BufferedRandom
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, insert, update

from transit.base.cache_folder import source_digest
from transit.importing.map_publishing import prune_map
from transit.importing.map_reports import first_report
from transit.importing.map_sources import covering_extracts, local_file, map_name
from transit.models.errors import FeedError
from transit.models.maps import ImportedMap, MapReport
from transit.network.on_demand import served_positions
from transit.network.tables import Network
from transit.store.database import Database, NoTimetableError
from transit.store.maps import current_maps, map_info, map_report
from transit.store.rollback_marks import marks_of, unmark
from transit.store.street_arrays import delete_tables, save_file, save_table, saved_table, write_table
from transit.store.streets import arrays_name
from transit.store.tables import map_versions, maps
from transit.store.versions import point
from transit.streets.osm.reading import read_extract
from transit.streets.osm.region import LeftOut, Region

LEAST_SHARE_OF_WAYS = 0.5  # a new version with fewer is held back


@dataclass(frozen=True)
class _ReadMap:
    source_digest: str
    packed: BufferedRandom  # the extract waits on disk, since it may be large
    left_out: LeftOut
    report: MapReport


class MapImporter:
    def __init__(
        self, database: Database, force: bool, progress: Callable[[str], None], files: ExitStack
    ) -> None:
        self._database, self._force, self._progress, self._files = database, force, progress, files
        self._digests: dict[str, str] = {}  # of each source, by the map's name
        self._read: dict[str, _ReadMap] = {}

    def read(
        self, sources: Sequence[str], name: str | None, networks: Sequence[Network], index: str | None
    ) -> None:
        """Keep the streets near what `networks` serve. With an `index`, add extracts that cover it."""
        lat, lon = np.concatenate([np.empty((2, 0)), *map(served_positions, networks)], axis=1)
        region, named = Region(lat, lon), [(source, map_name(source, name)) for source in sources]
        if index is not None:
            self._progress("Choosing street maps")
            named += [(url, map_name(url, None)) for url in covering_extracts(index, lat, lon)]
        for source, own_name in named:
            if own_name in self._digests:
                raise FeedError(
                    f"Two of the maps would be named {own_name!r}. Import each with its own --name."
                )
            try:
                self._progress(f"{own_name}: Fetching")
                with local_file(source) as path:
                    self._read_one(own_name, path, region)
            except OSError as error:
                raise FeedError(
                    f"Cannot import {own_name}: {error.strerror or error}: {error.filename}"
                ) from None
            except FeedError as error:
                raise FeedError(f"Cannot import {own_name}: {error}") from error

    def write(self, connection: Connection) -> bool:
        """Whether anything changed."""
        served = current_maps(connection)
        for name, new in self._read.items():
            self._progress(f"{name}: Storing")
            current = served.get(name)
            new.packed.seek(0)
            row = {
                "name": name,
                "source_digest": new.source_digest,
                "reader_version": _reader_version(),
                "arrays_digest": hashlib.file_digest(new.packed, "sha256").hexdigest(),
                "report": new.report.model_dump_json(),
            }
            if current and current.source_digest == new.source_digest and not self._force:
                # A new version would push out the earlier map, and a rollback would then change nothing.
                version = current.version
                delete_tables(connection, arrays_name(version))
                connection.execute(update(map_versions).where(map_versions.c.version == version), row)
            else:
                version = self._add_version(connection, new, current, row)
            save_file(connection, arrays_name(version, "extract"), new.packed)
            save_table(connection, arrays_name(version, "left_out"), new.left_out)
        return bool(self._read)

    def outcomes(self, connection: Connection) -> list[ImportedMap]:
        served = current_maps(connection)
        return [
            ImportedMap(
                map=map_info(served[name]),
                unchanged=name not in self._read,
                rolled_back=served[name].source_digest != digest,
                report=map_report(served[name]),
            )
            for name, digest in self._digests.items()
            if name in served  # one that was skipped may have been removed since
        ]

    def _read_one(self, name: str, path: Path, region: Region) -> None:
        with path.open("rb") as file:
            digest = self._digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
        with suppress(NoTimetableError):
            if not self._force and self._database.read(partial(_is_skipped, name, digest, region)):
                return
        extract, broken_ways, left_out = read_extract(
            path, region, lambda stage: self._progress(f"{name}: {stage}")
        )
        packed = self._files.enter_context(TemporaryFile())  # noqa: SIM115
        write_table(packed, extract)
        self._read[name] = _ReadMap(digest, packed, left_out, first_report(name, extract, broken_ways))

    def _add_version(
        self, connection: Connection, new: _ReadMap, current: Row[Any] | None, row: dict[str, str]
    ) -> int:
        if current:
            before, after = map_report(current).summary.ways, new.report.summary.ways
            if after < LEAST_SHARE_OF_WAYS * before and not self._force:
                raise FeedError(
                    f"The new {current.name} has {after:,} ways, and the served one {before:,}. It may be "
                    "cut short, or of another area. Nothing was changed; use --force to import it anyway."
                )
            prune_map(connection, current.name, keep=[current.version])
            marks = marks_of(connection, current.name)
            unmark(connection, [mark for mark in marks if mark.source_digest == new.source_digest])
        added = insert(map_versions).values(imported_at=datetime.now(UTC).replace(microsecond=0), **row)
        version: int = connection.execute(added.returning(map_versions.c.version)).scalar_one()
        point(connection, maps, row["name"], version)
        return version


def _reader_version() -> str:
    return source_digest(read_extract.__module__)


def _is_skipped(name: str, digest: str, region: Region, connection: Connection) -> bool:
    """Whether the source was rolled back, or is the served one and would give the same streets again."""
    current = current_maps(connection).get(name)
    if current is None:
        return False
    if current.source_digest != digest:
        return any(mark.source_digest == digest for mark in marks_of(connection, name))
    left_out = saved_table(connection, arrays_name(current.version, "left_out"), LeftOut)
    if left_out is None or current.reader_version != _reader_version():
        return False
    return not region.holds(left_out.lat, left_out.lon).any()
