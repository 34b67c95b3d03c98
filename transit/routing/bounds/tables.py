"""The lower-bound tables: costs that are worked out ahead, from everywhere to each cell of the map."""

from weakref import ref

import numpy as np
from msgspec import Struct

from transit.base.arrays import Bytes, Ints
from transit.base.disk_cache import NO_DISK_CACHE, DiskCache
from transit.base.mapped_files import is_mapped, release_pages
from transit.base.memo import Memo
from transit.graph.building_changes import DEFAULT_SETTINGS
from transit.graph.changes import Changes, ChangeSettings
from transit.graph.schedule import Schedule
from transit.graph.timeline import least_hops
from transit.graph.transfer_rules import NEVER
from transit.network.tables import Network
from transit.routing.bounds.cell_choice import CellChoice
from transit.routing.bounds.cell_tables import (
    BLOCK,
    MOST_UNITS,
    NO_TABLE,
    CellTable,
    nearby_table,
    table_of,
    whole_table,
)
from transit.routing.bounds.cells import Cells
from transit.routing.bounds.quickest import quickest_journeys
from transit.routing.bounds.relaxation import Relaxed, costs_to_busiest_stop, row_count
from transit.routing.bounds.weights import SECONDS, TRANSFERS
from transit.routing.request import NO_FILTERS, Filters
from transit.routing.tuning import Tuning

_BYTES_KEPT, _TABLES_KEPT = 256_000_000, 128
_MAPPED_TABLE_WEIGHT = _BYTES_KEPT // 1024  # A table on disk takes no memory of its own.
_CITY_UNIT_BITS = 5

# Bounds that were made for a quicker rider hold for a slower one too, so these few classes serve everybody.
_RIDER_CLASSES = (
    DEFAULT_SETTINGS._replace(max_transfer_walk=0.0),
    DEFAULT_SETTINGS,
    DEFAULT_SETTINGS._replace(min_transfer=0, walk_speed=2.0),
    ChangeSettings(min_transfer=0, extra_transfer=0, max_transfer_walk=1000.0, walk_speed=2.0),
)


def rider_class(settings: ChangeSettings) -> ChangeSettings:
    """The first class whose changes are as many and as quick as a rider's."""
    for own in _RIDER_CLASSES:
        walks_less = (
            settings.max_transfer_walk <= own.max_transfer_walk and settings.walk_speed <= own.walk_speed
        )
        if walks_less and settings.min_transfer >= own.min_transfer:
            return own
    return ChangeSettings(0, 0, -(-settings.max_transfer_walk // 1000) * 1000, 10.0)


class BoundsKey(Struct):
    """The key of a lower-bound table: one direction of a schedule, as one class of riders can use it."""

    schedule: Schedule
    backward: bool
    filters: Filters
    allowed: Bytes
    changes: Changes
    changes_into: Changes


class Tables(Struct):
    """Those of one key."""

    seconds: CellTable
    transfers: CellTable
    hop: Ints
    nearby: CellTable  # the seconds to smaller cells, or NO_TABLE
    with_waits: CellTable  # the quickest real journeys, or NO_TABLE if they were not worth finding
    waits_from: int  # the search time from which those hold, or NEVER


class BoundTables:
    """Safe to share between threads. A table is made when a query first needs it."""

    def __init__(self, network: Network, changes: Changes, tuning: Tuning, disk_cache: DiskCache) -> None:
        self._disk_cache = disk_cache
        self.are_mapped = is_mapped(changes.to_stop)
        """False for a small network, and where the disk cache cannot be written."""
        self._cells = CellChoice(network, len(changes.to_stop), tuning)
        self._weight = min(max(self._cells.coarse_bytes, _BYTES_KEPT // _TABLES_KEPT), _BYTES_KEPT // 4)
        self._tables: Memo[Tables] = Memo(_BYTES_KEPT)
        self._units: Memo[int] = Memo(_TABLES_KEPT)

    def tables(self, key: BoundsKey) -> Tables:
        schedule, settings = key.schedule, key.changes_into.settings
        name = key.backward, settings, key.filters
        on_disk = bool(schedule.key and self.are_mapped and key.filters == NO_FILTERS)

        def fetch() -> Tables:
            self._tables.forget(lambda held: held[0]() is None)  # Their schedules are gone.
            return (self._disk_cache if on_disk else NO_DISK_CACHE).get(
                (schedule.key, name, self._cells.finest.size), lambda: self._make(key)
            )

        return self._tables.get(
            (ref(schedule), name), fetch, _MAPPED_TABLE_WEIGHT if on_disk else self._weight
        )

    def release(self, schedule: Schedule) -> None:
        """Free the memory of a schedule's tables. They stay on disk."""
        for tables in self._tables.values_where(lambda held: held[0]() is schedule):
            release_pages(tables.hop)

    def _make(self, key: BoundsKey) -> Tables:
        schedule, settings, choice = key.schedule, key.changes_into.settings, self._cells
        timeline = schedule.timelines[key.backward]
        is_usual = bool(schedule.key) and key.filters == NO_FILTERS
        for_waits = nearby = None
        if is_usual and schedule.date:
            for_waits = choice.for_waits(timeline, key.changes, _start_of_date(key))
            nearby = choice.nearby if settings.min_transfer else None  # too large to make for every class
        # Beside a table of real journeys, finer cells in the others would tell no more.
        cells = choice.usual if is_usual and not for_waits else choice.coarse
        timed = Relaxed(timeline, key.allowed, key.changes_into, least_hops(timeline), SECONDS)
        # Any unit is valid, and finding the best takes a pass that each live message can do without.
        name = schedule.epoch, key.backward, settings, key.filters
        unit_bits = _unit_bits(timed) if schedule.key else self._units.get(name, lambda: _unit_bits(timed))
        return Tables(
            seconds=whole_table(timed, cells.for_seconds, unit_bits),
            transfers=whole_table(timed._replace(weights=TRANSFERS), cells.for_transfers, 0),
            hop=timed.hop,
            nearby=nearby_table(timed, nearby, _CITY_UNIT_BITS) if nearby else NO_TABLE,
            with_waits=_with_waits(key, for_waits, unit_bits) if for_waits else NO_TABLE,
            waits_from=_start_of_date(key) if for_waits else NEVER,
        )


def _with_waits(key: BoundsKey, cells: Cells, unit_bits: int) -> CellTable:
    timeline, longest = key.schedule.timelines[key.backward], MOST_UNITS << unit_bits
    quickest = quickest_journeys(
        timeline, key.allowed, key.changes, cells.of_stop, _start_of_date(key), longest
    )
    blocks = (quickest.durations[:, first : first + BLOCK].copy() for first in range(0, cells.size, BLOCK))
    return table_of(blocks, quickest.unit_bits, cells, row_count(timeline), unit_bits)


def _start_of_date(key: BoundsKey) -> int:
    """As a search time."""
    return -key.schedule.date.stop if key.backward else key.schedule.date.start


def _unit_bits(relaxed: Relaxed) -> int:
    """The finest unit in which a byte spans twice the time from most stops to the busiest one."""
    seconds = costs_to_busiest_stop(relaxed)[: len(relaxed.timeline.first_visit) - 1]
    usual = np.percentile(np.append(seconds[seconds < NEVER], 0), 90)
    return max((int(2 * usual) // MOST_UNITS).bit_length(), _CITY_UNIT_BITS)
