"""The heuristic of one query, from the rows of the relaxed problem's answers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.graph.arrays import Bytes, Ints
from transit.graph.timeline import ALIGHT
from transit.graph.transfer_rules import NEVER
from transit.routing.kernels.relaxation import RATE_BITS
from transit.search.compiled import inline, kernel, settled
from transit.search.references import by_reference

BOUND = np.dtype([("cost", np.int32), ("transfers", np.int32)])
UNREACHABLE = 255  # transfers
_TILE = 64  # rows


class Bounds(NamedTuple):
    """The least cost and the fewest transfers still to come. Each is least by its own way."""

    aboard: NDArray[Any]  # of BOUND, by call: on a run as it reaches the call
    arrived: NDArray[Any]  # by stop: having left a run
    ready: NDArray[Any]  # by stop: free to board


@kernel
def store_columns(costs: NDArray[Any], unit_bits: int, by_cell: Bytes) -> None:
    """Write each column of `costs` as a row of bytes, rounded down."""
    for first in range(0, len(costs), _TILE):
        tile = costs[first : first + _TILE]
        for cell in range(len(by_cell)):
            own = by_cell[cell, first : first + _TILE]
            for row in range(len(tile)):
                own[row] = min(tile[row, cell] >> unit_bits, 255)


@kernel
def nearest_cell(by_cell: Bytes, unit_bits: int, cells: Ints, walks: Ints, least: Ints) -> None:
    """For each row, the least over `cells` of its cost to the cell and the walk on from there."""
    least[:] = UNREACHABLE << unit_bits
    for end in range(len(cells)):
        if _is_shortest_walk(cells, walks, end):
            own, walk, bits = by_cell[cells[end]], walks[end], np.int32(unit_bits & 15)
            for row in range(len(least)):
                least[row] = min(least[row], np.int32((np.int32(own[row]) << bits) + walk))


@inline
def _is_shortest_walk(cells: Ints, walks: Ints, end: int) -> bool:
    for other in range(len(cells)):
        if cells[other] == cells[end] and (walks[other], other) < (walks[end], end):
            return False
    return True


class Rows(NamedTuple):
    """The relaxed problem's answers for one query."""

    cost: Ints
    transfers: Ints
    end_walk: Ints
    to_change: int  # what a change adds to `transfers`


class Lanes(NamedTuple):
    first_call: Ints
    stop: Ints
    access: Bytes
    hop: Ints
    riding: int  # the rate for `hop`


@settled
@kernel
def spread_bounds(parts: tuple[Rows, Lanes, Bounds]) -> None:
    rows, lanes, bounds = by_reference(parts[0]), by_reference(parts[1]), by_reference(parts[2])
    cost, transfers, end_walk, stops = rows.cost, rows.transfers, rows.end_walk, len(rows.end_walk)
    aboard, arrived, ready = bounds.aboard, bounds.arrived, bounds.ready
    for at in range(stops):
        # A cell's other stops are no end: there the rider has still to change.
        fewest = max(transfers[at], rows.to_change if end_walk[at] == NEVER else 0)
        arrived[at].cost, arrived[at].transfers = cost[at], fewest
        ready[at].cost, ready[at].transfers = cost[stops + at], transfers[stops + at]
    stop, access, hop, riding = lanes.stop, lanes.access, lanes.hop, lanes.riding
    for lane in range(len(lanes.first_call) - 1):
        least, fewest = cost[2 * stops + lane] + 0, transfers[2 * stops + lane]
        call, first_call = lanes.first_call[lane + 1] - 1, lanes.first_call[lane]
        while call > first_call:
            if access[call] & ALIGHT:
                left = arrived[stop[call]]
                least, fewest = min(least, left.cost), min(fewest, left.transfers)
            aboard[call].cost, aboard[call].transfers = min(least, NEVER), fewest
            call -= 1
            least += hop[call] * riding >> RATE_BITS
