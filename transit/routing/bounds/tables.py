"""The lower-bound tables: the relaxed problem's costs, worked out ahead for every part of the map.

The stops are split into *cells* of neighbours, and a table holds the least time or transfers from everywhere
to each cell. The bigger the network, the fewer the cells, so that a table's size stays the same.
"""

from typing import Any, NamedTuple
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import Bytes, Ints
from transit.base.disk_cache import NO_DISK_CACHE, DiskCache
from transit.base.mapped_files import is_mapped, release_pages
from transit.base.memo import Memo
from transit.compiled.decorators import kernel
from transit.graph.building_changes import DEFAULT_SETTINGS
from transit.graph.changes import Changes, ChangeSettings
from transit.graph.schedule import Schedule
from transit.graph.timeline import least_hops
from transit.graph.transfer_rules import NEVER
from transit.network.tables import PLATFORM, Network, Stops
from transit.routing.bounds.quickest import calls_from, quickest_journeys
from transit.routing.bounds.relaxation import (
    SECONDS,
    TRANSFERS,
    BoundWeights,
    Relaxed,
    costs_to_busiest_stop,
    least_costs,
    row_count,
)
from transit.routing.request import NO_FILTERS, Filters
from transit.routing.tuning import Tuning

_TABLE_BYTES = 16_000_000
_TABLE_WORK = 560_000_000  # cells times calls and changes
_CALLS_PER_CHANGE = 6  # Changes weigh more: where most stops are a walk apart, finer cells tell little.
_COARSER = 8  # Live data, filters and quick walkers need many tables, so theirs merge this many cells.
# A table of real journeys takes a pass over all events. It is made where that leaves cells nearly as fine.
_PASS_WORK, _ROWS_PER_CALL, _MOST_MERGED_FOR_PASS = 5_500_000_000, 4, 4
_BYTES_KEPT, _TABLES_KEPT = 256_000_000, 128
_MAPPED_TABLE_WEIGHT = _BYTES_KEPT // 1024  # A table on disk takes no memory of its own.
_CELLS_AT_ONCE = 64
_TILE = 64  # So many rows are transposed at a time, which keeps them in cache.
MOST_UNITS = 255  # that a table's byte holds
_CITY_UNIT_BITS, _WORKING_UNIT_BITS = 6, 8  # A table is worked out in 16 bits, of which a byte keeps the top.

# Bounds that were made for a quicker rider hold for a slower one too, so these few classes serve everybody.
_RIDER_CLASSES = (
    DEFAULT_SETTINGS._replace(max_transfer_walk=0.0),
    DEFAULT_SETTINGS,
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


class BoundsKey(NamedTuple):
    """The key of a lower-bound table: one direction of a schedule, as one class of riders can use it."""

    schedule: Schedule
    backward: bool
    filters: Filters
    allowed: Bytes
    changes: Changes
    changes_into: Changes


class Table(NamedTuple):
    seconds: Bytes  # for each cell, the relaxed problem's rows
    transfers: Bytes
    # For each cell, the quickest real journeys from the stops. It has no columns if it was not worth making.
    with_waits: Bytes
    with_waits_from: int  # the search time from which that holds
    unit_bits: int  # `seconds` count in units of two to the power of this.
    hop: Ints
    cell_of: Ints  # by stop


class BoundTables:
    """Safe to share between threads. A table is made when a query first needs it."""

    def __init__(self, network: Network, changes: Changes, tuning: Tuning, disk_cache: DiskCache) -> None:
        self._tuning, self._disk_cache = tuning, disk_cache
        self.are_mapped = is_mapped(changes.to_stop)
        """False for a small network, and where the disk cache cannot be written."""
        rows = 2 * len(network.stops.lat) + len(network.patterns.route) + 1
        edges = len(network.calls.stop) + _CALLS_PER_CHANGE * len(changes.to_stop) + 1
        blocks = max(1, round(min(_TABLE_BYTES / rows, _TABLE_WORK / edges) / _CELLS_AT_ONCE))
        self._platforms = np.flatnonzero(network.stops.location_type == PLATFORM).astype(np.int32)
        self._cell_of = _cells(
            network.stops, self._platforms, min(blocks * _CELLS_AT_ONCE, tuning.most_cells)
        )
        self._cell_count = int(self._cell_of.max(initial=0)) + 1
        coarse_bytes = 2 * rows * self._cell_count // self._merged(coarse=True)
        self._weight = min(max(coarse_bytes, _BYTES_KEPT // _TABLES_KEPT), _BYTES_KEPT // 4)
        self._tables: Memo[Table] = Memo(_BYTES_KEPT)
        self._units: Memo[int] = Memo(_TABLES_KEPT)

    def table(self, key: BoundsKey) -> Table:
        schedule, settings = key.schedule, key.changes_into.settings
        name = key.backward, settings, key.filters
        on_disk = bool(schedule.key and self.are_mapped and key.filters == NO_FILTERS)

        def fetch() -> Table:
            self._tables.forget(lambda held: held[0]() is None)  # Their schedules are gone.
            usual = schedule.key and key.filters == NO_FILTERS and settings.min_transfer > 0
            return (self._disk_cache if on_disk else NO_DISK_CACHE).get(
                (schedule.key, name, self._cell_count), lambda: self._make(key, bool(usual))
            )

        return self._tables.get(
            (ref(schedule), name), fetch, _MAPPED_TABLE_WEIGHT if on_disk else self._weight
        )

    def release(self, schedule: Schedule) -> None:
        """Free the memory of a schedule's tables. They stay on disk."""
        for table in self._tables.values_where(lambda held: held[0]() is schedule):
            release_pages(table.seconds)

    def _merged(self, coarse: bool) -> int:
        return min(_COARSER, -(-self._cell_count // _CELLS_AT_ONCE)) if coarse else 1

    def _merged_for_pass(self, key: BoundsKey) -> int:
        """How many cells a table of real journeys has to merge, or 0 if it is not worth making."""
        timeline, date = key.schedule.timelines[key.backward], key.schedule.date
        if not date or len(timeline.stop) < self._tuning.least_calls_for_waits:
            return 0
        changes = len(key.changes.to_stop) / np.count_nonzero(np.diff(timeline.first_visit)).clip(1)
        work = calls_from(timeline, _start_of_date(key)) * (_ROWS_PER_CALL + changes) * self._cell_count
        merged = int(work // _PASS_WORK) + 1
        return merged if merged <= _MOST_MERGED_FOR_PASS else 0

    def _make(self, key: BoundsKey, is_usual: bool) -> Table:
        merged_for_pass = self._merged_for_pass(key) if is_usual else 0
        timeline = key.schedule.timelines[key.backward]
        cell_of = self._cell_of // (merged_for_pass or self._merged(coarse=not is_usual))
        timed = Relaxed(timeline, key.allowed, key.changes_into, least_hops(timeline), SECONDS)
        # Any unit is valid, and finding the best takes a pass that each live message can do without.
        name = key.schedule.epoch, key.backward, key.changes_into.settings, key.filters
        unit_bits = (
            _unit_bits(timed) if key.schedule.key else self._units.get(name, lambda: _unit_bits(timed))
        )
        seconds = self._solve(timed, cell_of, unit_bits)
        transfers = self._solve(timed._replace(weights=TRANSFERS), cell_of, 0)
        with_waits, since = np.empty((len(seconds), 0), np.uint8), NEVER
        if merged_for_pass:
            with_waits, since = np.empty((len(seconds), 2 * len(cell_of)), np.uint8), _start_of_date(key)
            quickest = quickest_journeys(
                timeline, key.allowed, key.changes, cell_of, since, MOST_UNITS << unit_bits
            )
            _store_columns(quickest.durations, max(unit_bits - quickest.unit_bits, 0), with_waits)
        return Table(seconds, transfers, with_waits, since, unit_bits, timed.hop, cell_of)

    def _solve(self, relaxed: Relaxed, cell_of: Ints, unit_bits: int) -> Bytes:
        cells, dropped_bits = cell_of[self._platforms], max(unit_bits - _WORKING_UNIT_BITS, 0)
        weights = BoundWeights(*(weight >> dropped_bits for weight in relaxed.weights))
        by_cell = np.empty((cells.max(initial=0) + 1, row_count(relaxed.timeline)), np.uint8)
        for first in range(0, len(by_cell), _CELLS_AT_ONCE):
            own = (first <= cells) & (cells < first + _CELLS_AT_ONCE)
            costs = least_costs(
                relaxed._replace(weights=weights), self._platforms[own], cells[own] - first, 0, np.uint16
            )
            _store_columns(costs, unit_bits - dropped_bits, by_cell[first : first + _CELLS_AT_ONCE])
        return by_cell


def _start_of_date(key: BoundsKey) -> int:
    """As a search time."""
    return -key.schedule.date.stop if key.backward else key.schedule.date.start


def _unit_bits(relaxed: Relaxed) -> int:
    """The finest unit in which a byte spans twice the time from most stops to the busiest one."""
    seconds = costs_to_busiest_stop(relaxed)[: len(relaxed.timeline.first_visit) - 1]
    usual = np.percentile(np.append(seconds[seconds < NEVER], 0), 90)
    return max((int(2 * usual) // MOST_UNITS).bit_length(), _CITY_UNIT_BITS)


@kernel
def _store_columns(costs: NDArray[Any], unit_bits: int, by_cell: Bytes) -> None:
    """Write each column of `costs` as a row of bytes, rounded down."""
    for first in range(0, len(costs), _TILE):
        tile = costs[first : first + _TILE]
        for cell in range(len(by_cell)):
            own = by_cell[cell, first : first + _TILE]
            for row in range(len(tile)):
                own[row] = min(tile[row, cell] >> unit_bits, MOST_UNITS)


def _cells(stops: Stops, platforms: Ints, count: int) -> Ints:
    """Each stop's cell, from halving the platforms again and again. Neighbouring cells get close numbers."""
    cell_of, numbered = np.zeros(len(stops.lat), np.int32), 0
    sides = np.stack((stops.lat, stops.lon * np.cos(np.radians(stops.lat))))
    sides = np.nan_to_num(sides)  # stops with no position get cells of their own
    parts = [(platforms, min(count, len(platforms)))]
    while parts:
        members, share = parts.pop()
        if share <= 1:
            cell_of[members], numbered = numbered, numbered + 1
            continue
        own = sides[:, members]
        members = members[np.argsort(own[np.ptp(own, axis=1).argmax()], kind="stable")]
        middle = len(members) * (share // 2) // share
        parts += (members[middle:], share - share // 2), (members[:middle], share // 2)
    return cell_of
