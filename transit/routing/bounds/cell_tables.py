"""A table of costs to cells: one byte for each cell and each row of the relaxed problem.

It is cut into *tiles*, each with some rows for a block of neighbouring cells. A query reads a tile only when
its search comes to it. Tiles in which every cost is the highest are not kept.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bytes, Ints, Shorts
from transit.compiled.decorators import kernel
from transit.compiled.instructions import ROW
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.cells import Cells
from transit.routing.bounds.relaxation import Relaxed, least_costs_to_cells, row_count
from transit.routing.bounds.weights import BoundWeights

BLOCK = ROW  # cells
TILE_BITS = 12
TILE = 1 << TILE_BITS  # rows
MOST_UNITS = 255  # that a byte holds
_WORKING_UNIT_BITS = 8  # A table is worked out in 16 bits, of which a byte keeps the top.
_MOST_TILES = 512_000_000 // (BLOCK * TILE)  # in a table for nearby stops


class CellTable(NamedTuple):
    tiles: Bytes  # by tile, cell of its block, and row
    tile_at: Ints  # by block and stretch of TILE rows: an index in `tiles`, or NONE
    cell_of: Ints  # by stop
    unit_bits: int  # The costs are rounded down to units of two to the power of this.
    cell_count: int
    row_count: int
    most: int = MOST_UNITS  # No bound is read as higher.

    def followed_by(self, seconds: int) -> "CellTable":
        """For journeys that go on beyond the cells for at least so long, which raises the highest bound."""
        return self._replace(most=self.most + (seconds >> self.unit_bits)) if self.cell_count else self


NO_TABLE = CellTable(
    np.empty((0, 0, 0), np.uint8), np.empty((0, 0), np.int32), np.empty(0, np.int32), 0, 0, 0
)


def whole_table(relaxed: Relaxed, cells: Cells, unit_bits: int) -> CellTable:
    """The relaxed problem's costs."""
    dropped_bits = max(unit_bits - _WORKING_UNIT_BITS, 0)
    relaxed = relaxed._replace(weights=BoundWeights(*(weight >> dropped_bits for weight in relaxed.weights)))
    blocks = least_costs_to_cells(relaxed, cells, NEVER)
    return table_of(blocks, dropped_bits, cells, row_count(relaxed.timeline), unit_bits)


def nearby_table(relaxed: Relaxed, cells: Cells, unit_bits: int) -> CellTable:
    """The same, solved only as far as a byte reaches. If it grows too large, it lacks the last blocks."""
    blocks = least_costs_to_cells(relaxed, cells, MOST_UNITS << unit_bits)
    return table_of(blocks, 0, cells, row_count(relaxed.timeline), unit_bits, _MOST_TILES)


def table_of(
    blocks: Iterable[Shorts],
    given_bits: int,
    cells: Cells,
    rows: int,
    unit_bits: int,
    most_tiles: int = NEVER,
) -> CellTable:
    """Each of `blocks` has a column for each cell, in units of two to the power of `given_bits`."""
    tile_at = np.empty((-(-cells.size // BLOCK), -(-rows // TILE)), np.int32)
    # The memory of tiles that are not kept is never touched.
    tiles, used = np.empty((min(tile_at.size, most_tiles), BLOCK, min(rows, TILE)), np.uint8), 0
    for block, costs in enumerate(blocks):
        if used + tile_at.shape[1] > len(tiles):
            tile_at = tile_at[:block]
            break
        used = _add_tiles(costs, max(unit_bits - given_bits, 0), tiles, used, tile_at[block])
    return CellTable(tiles[:used], tile_at, cells.of_stop, unit_bits, cells.size, rows)


@kernel
def _add_tiles(costs: Shorts, dropped_bits: int, tiles: Bytes, used: int, tile_at: Ints) -> int:
    """Returns how many of `tiles` are then in use."""
    for stretch in range(len(tile_at)):
        rows, least = costs[stretch * TILE : (stretch + 1) * TILE], np.uint16(MOST_UNITS << dropped_bits)
        for row in range(len(rows)):
            for cell in range(rows.shape[1]):
                least = min(least, rows[row, cell])
        tile_at[stretch] = used if least >> dropped_bits < MOST_UNITS else NONE
        if tile_at[stretch] != NONE:
            tiles[used] = MOST_UNITS  # where the last block or stretch is not full
            for cell in range(rows.shape[1]):
                for row in range(len(rows)):
                    tiles[used, cell, row] = min(rows[row, cell] >> dropped_bits, MOST_UNITS)
            used += 1
    return used
