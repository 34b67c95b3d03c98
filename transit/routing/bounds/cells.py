"""Splits the stops into *cells* of neighbours, and solves the relaxed problem for each cell."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import Bytes, Ints
from transit.compiled.decorators import kernel
from transit.network.tables import PLATFORM, Stops
from transit.routing.bounds.relaxation import Relaxed, least_costs

BLOCK = 64  # So many cells are solved for at once.
MOST_UNITS = 255  # that a table's byte holds
_ROWS_IN_CACHE = 64  # So many are transposed at a time.


class Cells(NamedTuple):
    platforms: Ints
    of_stop: Ints  # Neighbouring cells have close numbers.
    size: int  # the number of cells

    @classmethod
    def of(cls, stops: Stops, most: int) -> "Cells":
        """From halving the platforms again and again."""
        platforms = np.flatnonzero(stops.location_type == PLATFORM).astype(np.int32)
        of_stop, numbered = np.zeros(len(stops.lat), np.int32), 0
        sides = np.stack((stops.lat, stops.lon * np.cos(np.radians(stops.lat))))
        sides = np.nan_to_num(sides)  # stops with no position get cells of their own
        parts = [(platforms, min(most, len(platforms)))]
        while parts:
            members, share = parts.pop()
            if share <= 1:
                of_stop[members], numbered = numbered, numbered + 1
                continue
            own = sides[:, members]
            members = members[np.argsort(own[np.ptp(own, axis=1).argmax()], kind="stable")]
            middle = len(members) * (share // 2) // share
            parts += (members[middle:], share - share // 2), (members[:middle], share // 2)
        return cls(platforms, of_stop, numbered)

    def merged(self, count: int) -> "Cells":
        """With each `count` neighbouring cells as one."""
        return Cells(self.platforms, self.of_stop // count, -(-self.size // count))

    def solved(self, relaxed: Relaxed) -> Iterator[tuple[slice, NDArray[np.uint16]]]:
        """Each block of cells, with its `least_costs`."""
        cells = self.of_stop[self.platforms]
        for first in range(0, self.size, BLOCK):
            own = (first <= cells) & (cells < first + BLOCK)
            costs = least_costs(relaxed, self.platforms[own], cells[own] - first, 0, np.uint16)
            yield slice(first, first + BLOCK), costs


@kernel
def store_columns(costs: NDArray[Any], unit_bits: int, by_cell: Bytes) -> None:
    """Write each column of `costs` as a row of bytes, rounded down."""
    for first in range(0, len(costs), _ROWS_IN_CACHE):
        rows = costs[first : first + _ROWS_IN_CACHE]
        for cell in range(len(by_cell)):
            own = by_cell[cell, first : first + _ROWS_IN_CACHE]
            for row in range(len(rows)):
                own[row] = min(rows[row, cell] >> unit_bits, MOST_UNITS)
