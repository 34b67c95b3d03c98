"""How fine the cells of each bound table are. Finer ones guide a search better, and take longer to solve for.

The bigger the network, the fewer the cells, so that up to the size of a region a table's size stays the same.
"""

from typing import NamedTuple

import numpy as np

from transit.graph.changes import Changes
from transit.graph.timeline import Timeline
from transit.network.tables import Network
from transit.routing.bounds.cell_tables import BLOCK
from transit.routing.bounds.cells import Cells
from transit.routing.bounds.quickest import calls_from
from transit.routing.tuning import Tuning

_SECONDS_BYTES = 16_000_000
_TRANSFERS_BYTES = 4_000_000  # A query counts the last transfers itself, so these gain less from small cells.
_TABLE_WORK = 560_000_000  # cells times calls and changes
_FEWEST_BLOCKS = 3  # of cells, whatever those limits say
_CALLS_PER_CHANGE = 6  # Changes weigh more: where most stops are a walk apart, finer cells tell little.
_COARSER = 8  # Live data and filters need many tables, so theirs merge this many cells.
_NEARBY_CELL, _MOST_NEARBY_BLOCKS = 96, 64  # Each such block takes up to a third of a second.
# A table of real journeys takes a pass over all events, with a row of cells for each change and a few more.
_PASS_WORK, _ROWS_PER_CALL = 12_000_000_000, 4  # That is two or three seconds.
_MOST_MERGED, _LARGEST_CELL = 2, 32  # With larger cells, or more stops in each, it would gain too little.


class TableCells(NamedTuple):
    for_seconds: Cells
    for_transfers: Cells


class CellChoice:
    def __init__(self, network: Network, change_count: int, tuning: Tuning) -> None:
        self._tuning, rows = tuning, 2 * len(network.stops.lat) + len(network.patterns.route) + 1
        edges = len(network.calls.stop) + _CALLS_PER_CHANGE * change_count + 1
        blocks = max(_FEWEST_BLOCKS, round(min(_SECONDS_BYTES / rows, _TABLE_WORK / edges) / BLOCK))
        self.finest = finest = Cells.of(network.stops, min(blocks * BLOCK, tuning.most_cells))
        for_transfers = max(_FEWEST_BLOCKS * BLOCK, _TRANSFERS_BYTES // rows)
        self.usual = TableCells(finest, finest.merged(-(-finest.size // for_transfers)))
        coarse = finest.merged(min(_COARSER, -(-finest.size // BLOCK)))
        self.coarse, self.coarse_bytes = TableCells(coarse, coarse), 2 * rows * coarse.size
        self.nearby: Cells | None = None
        """Smaller cells for a second table of seconds, where even the finest hold many stops."""
        if len(finest.platforms) > tuning.most_stops_in_cell * finest.size:
            count = -(-len(finest.platforms) // min(_NEARBY_CELL, tuning.most_stops_in_cell))
            self.nearby = Cells.of(network.stops, min(count, _MOST_NEARBY_BLOCKS * BLOCK))

    def for_waits(self, timeline: Timeline, changes: Changes, first_time: int) -> Cells | None:
        """Those that a table of real journeys can afford, or None if it is not worth making."""
        if len(timeline.stop) <= self._tuning.least_calls_for_waits:
            return None
        per_call = _ROWS_PER_CALL + len(changes.to_stop) / np.count_nonzero(np.diff(timeline.first_visit))
        merged = int(calls_from(timeline, first_time) * per_call * self.finest.size // _PASS_WORK) + 1
        cells = self.finest.merged(merged)
        return (
            cells if merged <= _MOST_MERGED and len(cells.platforms) <= _LARGEST_CELL * cells.size else None
        )
