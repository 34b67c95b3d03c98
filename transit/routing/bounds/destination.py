"""The bounds of stops for one query's destination. They are read from the tables a tile at a time.

A search reads a tile when it first needs one of its rows, so a short trip reads little of a large network.
"""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Bytes, Ints
from transit.base.records import Records, record
from transit.compiled.decorators import inline, kernel, settled_by_reference, subroutine
from transit.compiled.instructions import rarely
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.cell_tables import BLOCK, MOST_UNITS, NO_TABLE, TILE, TILE_BITS, CellTable
from transit.routing.bounds.weights import WEIGHT_BITS

# A cell with some of the destination's stops, and the shortest walk from those. The cell NONE ends a list.
END_CELL = record(cell=np.int32, walk=np.int32)
# The rows of `Destination.end_cells`. A new cut is tried in the last, so that the old one stays if it fails.
_BY_SECONDS, _BY_WAITS, _BY_TRANSFERS, _OF_CUT, _ON_TRIAL = range(5)
WHEN_ALIGHTED, WHEN_READY, _AFTER_CUT = range(3)  # the items of `Destination.least_transfers`
_UNTOUCHED, _BEGUN, _READ = range(3)  # the states of a tile of `Destination.transfers`
_MOST_CUT_CELLS = 8  # A cut in more cells tells too little to be worth reading.
_NEAR_SHARE = 0.75  # A search goes behind its origin too, so that must be well within a table's reach.


class Destination(NamedTuple):
    """What all the bounds of a query share."""

    seconds: CellTable  # by the relaxed problem
    with_waits: CellTable  # or NO_TABLE
    transfer_table: CellTable
    end_cells: Records  # a list of END_CELL for each of those, and one for the cut (see `try_cut`)
    transfers: Bytes  # by row of the relaxed problem
    tile_state: Bytes
    least_transfers: Bytes  # from the stops that `last_rides` has not met, and from the cut
    room: Bytes  # two tiles to work in

    @classmethod
    def of(cls, seconds: CellTable, with_waits: CellTable, transfers: CellTable, ends: int) -> "Destination":
        """It is of use once `list_end_cells` has run."""
        rows, tiles = transfers.row_count, transfers.tile_at.shape[1]
        cells = np.empty((_ON_TRIAL + 1, max(ends, _MOST_CUT_CELLS) + 1), END_CELL)
        return cls(
            seconds, with_waits, transfers, cells, np.empty(rows, np.uint8), np.zeros(tiles, np.uint8),
            np.zeros(_AFTER_CUT + 1, np.uint8), np.empty(2 * TILE, np.uint8),
        )  # fmt: skip


class Pricing(NamedTuple):
    """How seconds and transfers add up to a cost."""

    by_second: int  # in 1024ths
    last_walk: int  # A second of it counts as so many.
    transfer: int


BY_THE_CLOCK = Pricing(1 << WEIGHT_BITS, 1, 0)
NOT_SOLVED = np.empty(0, np.int32)


class StopBounds(NamedTuple):
    destination: Destination
    pricing: Pricing
    solved: Ints  # By row. If it is not empty, no cost is lower.
    cost: Ints  # by row
    clockless: Ints  # the seconds by the relaxed problem alone; the same array if no waits are counted
    is_read: Bools  # by tile

    @classmethod
    def of(cls, destination: Destination, pricing: Pricing) -> "StopBounds":
        cost, tiles = np.empty(len(destination.transfers), np.int32), len(destination.tile_state)
        clockless = cost if destination.with_waits is NO_TABLE else np.empty(len(cost), np.int32)
        return cls(destination, pricing, NOT_SOLVED, cost, clockless, np.zeros(tiles, np.bool_))

    @classmethod
    def given(cls, destination: Destination, costs: Ints) -> "StopBounds":
        """Just these costs, whatever the tables say. They come with no bounds on transfers."""
        is_read = np.ones(len(destination.tile_state), np.bool_)
        return cls(destination, BY_THE_CLOCK, NOT_SOLVED, costs, costs, is_read)


@inline
def list_end_cells(destination: Destination, stops: Ints, walks: Ints) -> None:
    _list_cells(destination.seconds, stops, walks, destination.end_cells[_BY_SECONDS])
    _list_cells(destination.with_waits, stops, walks, destination.end_cells[_BY_WAITS])
    _list_cells(destination.transfer_table, stops, walks, destination.end_cells[_BY_TRANSFERS])


@inline
def try_cut(destination: Destination, cut: Ints, after: int) -> None:
    """A *cut* is some stops, at one of which a rider from further away must alight, with `after` to come.

    Such a rider needs those transfers and the ones to its cells. It is used only if the cells are few.
    """
    trial = destination.end_cells[_ON_TRIAL][: _MOST_CUT_CELLS + 1]
    if _list_cells(destination.transfer_table, cut, cut[:0], trial):
        for at in range(len(trial)):
            destination.end_cells[_OF_CUT, at] = trial[at]
        destination.least_transfers[_AFTER_CUT] = after


@subroutine
def _list_cells(table: CellTable, stops: Ints, walks: Ints, cells: Records) -> bool:
    """False if `cells` has too little room. With no `walks`, each counts as 0."""
    count = 0
    for end in range(len(stops) if table.cell_count else 0):
        cell, at = table.cell_of[stops[end]], count - 1
        while at >= 0 and cells[at].cell != cell:
            at -= 1
        if at < 0 and count == len(cells) - 1:
            return False
        if at < 0:
            at, count = count, count + 1
            cells[at].cell, cells[at].walk = cell, NEVER
        cells[at].walk = min(cells[at].walk, walks[end] if len(walks) else 0)
    cells[count].cell = NONE
    return True


@inline
def _length(cells: Records) -> int:
    count = 0
    while cells[count].cell != NONE:
        count += 1
    return count


@inline
def stops_in_end_cells(destination: Destination) -> int:
    """About how many stops the table of transfers cannot tell from the destination's."""
    table = destination.transfer_table
    return _length(destination.end_cells[_BY_TRANSFERS]) * len(table.cell_of) // table.cell_count


@settled_by_reference
@kernel
def is_near(table: CellTable, start: int, ends: Ints) -> bool:
    """Whether a `nearby_table` is of use to a rider who boards at `start`."""
    row, least = len(table.cell_of) + start, MOST_UNITS
    for stop in ends:
        cell = table.cell_of[stop]
        if cell // BLOCK >= len(table.tile_at):
            return False
        tile = table.tile_at[cell // BLOCK, row // TILE]
        if tile != NONE:
            least = min(least, table.tiles[tile, cell % BLOCK, row % TILE])
    return least < _NEAR_SHARE * MOST_UNITS


@inline
def read_row(bounds: StopBounds, row: int) -> None:
    """Make sure that `cost`, `clockless` and the destination's `transfers` hold this row."""
    if rarely(not bounds.is_read[row >> TILE_BITS]):
        _read_tile(bounds, row >> TILE_BITS)


@inline
def lower_transfers(destination: Destination, row: int, count: int) -> bool:
    """Before any is read. No table then raises the row above `count`. True if it was higher."""
    if rarely(destination.tile_state[row >> TILE_BITS] == _UNTOUCHED):
        _begin_tile(destination, row >> TILE_BITS)
    old: int = destination.transfers[row] + 0
    destination.transfers[row] = min(old, count)
    return old > count


@settled_by_reference
@kernel
def least_cost_from(bounds: StopBounds, rows: Ints) -> int:
    least = NEVER
    for row in rows:
        read_row(bounds, row + 0)
        least = min(least, bounds.cost[row])
    return least


@settled_by_reference
@kernel
def add_transfers(destination: Destination, more: int) -> None:
    """For a journey that goes on beyond the destination. It reads every tile."""
    for tile in range(len(destination.tile_state)):
        _read_tile_of_transfers(destination, tile)
    for row in range(len(destination.transfers)):
        destination.transfers[row] = min(destination.transfers[row] + more, MOST_UNITS)


@subroutine
def _read_tile(bounds: StopBounds, tile: int) -> None:
    destination, pricing, first, end = bounds.destination, bounds.pricing, tile * TILE, (tile + 1) * TILE
    _read_tile_of_transfers(destination, tile)
    cost, clockless, cells = bounds.cost[first:end], bounds.clockless[first:end], destination.end_cells
    _read_seconds(destination.seconds, cells[_BY_SECONDS], tile, pricing.last_walk, clockless)
    if destination.with_waits.cell_count:
        _read_seconds(destination.with_waits, cells[_BY_WAITS], tile, pricing.last_walk, cost)
        _raise_to(cost, clockless)
    if pricing.by_second != 1 << WEIGHT_BITS or pricing.transfer:
        by_second, charge, transfers = pricing.by_second, pricing.transfer, destination.transfers[first:end]
        for row in range(len(cost)):
            cost[row] = min((cost[row] * by_second >> WEIGHT_BITS) + transfers[row] * charge, NEVER)
    _raise_to(cost, bounds.solved[first:end])
    bounds.is_read[tile] = True


@inline
def _raise_to(costs: Ints, least: Ints) -> None:
    for row in range(len(least)):
        costs[row] = max(costs[row], least[row])


@subroutine
def _read_seconds(table: CellTable, cells: Records, tile: int, walk_weight: int, seconds: Ints) -> None:
    # All of it stays in 32 bits, so that eight rows fit one instruction.
    bits, most = np.int32(table.unit_bits & 15), table.most << table.unit_bits
    _fill(seconds, most)
    for end in range(_length(cells)):
        cell, walk = cells[end].cell, np.int32(min(cells[end].walk * walk_weight, most))
        kept = table.tile_at[cell // BLOCK, tile]
        if kept != NONE:
            units = table.tiles[kept, cell % BLOCK]
            for row in range(len(seconds)):
                seconds[row] = min(seconds[row], np.int32((np.int32(units[row]) << bits) + walk))


@subroutine
def _begin_tile(destination: Destination, tile: int) -> None:
    _fill(destination.transfers[tile * TILE : (tile + 1) * TILE], destination.transfer_table.most)
    destination.tile_state[tile] = _BEGUN


@subroutine
def _read_tile_of_transfers(destination: Destination, tile: int) -> None:
    if destination.tile_state[tile] == _READ:
        return
    if destination.tile_state[tile] == _UNTOUCHED:
        _begin_tile(destination, tile)
    by_table, by_last_rides = destination.room[:TILE], destination.room[TILE:]
    _read_units(destination.transfer_table, destination.end_cells[_BY_TRANSFERS], tile, MOST_UNITS, by_table)
    _read_last_rides(destination, tile, by_last_rides)
    transfers = destination.transfers[tile * TILE : (tile + 1) * TILE]
    for row in range(len(transfers)):
        transfers[row] = min(transfers[row], max(by_table[row], by_last_rides[row]))
    destination.tile_state[tile] = _READ


@subroutine
def _read_units(table: CellTable, cells: Records, tile: int, most: int, least: Bytes) -> None:
    """The table's least for any of `cells`, up to `most`."""
    _fill(least, most)
    for end in range(_length(cells)):
        kept = table.tile_at[cells[end].cell // BLOCK, tile]
        if kept != NONE:
            units = table.tiles[kept, cells[end].cell % BLOCK]
            for row in range(len(units)):
                least[row] = min(least[row], units[row])


@inline
def _read_last_rides(destination: Destination, tile: int, least: Bytes) -> None:
    """What the last rides show of the stops that they have not met. Of lanes they show nothing."""
    table, after = destination.transfer_table, destination.least_transfers[_AFTER_CUT]
    if after:
        _read_units(table, destination.end_cells[_OF_CUT], tile, MOST_UNITS - after, least)
    else:  # There is no cut.
        _fill(least, 0)
    stops, first = len(table.cell_of), tile * TILE
    for kind in (WHEN_ALIGHTED, WHEN_READY):
        own = least[max(kind * stops - first, 0) : max((kind + 1) * stops - first, 0)]
        fewest = destination.least_transfers[kind]
        for row in range(len(own)):
            own[row] = max(np.uint8(own[row] + after), fewest)
    _fill(least[max(2 * stops - first, 0) :], 0)


@inline
def _fill(values: Bytes | Ints, value: int) -> None:
    for row in range(len(values)):
        values[row] = value
