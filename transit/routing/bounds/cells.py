"""Splits the stops into *cells* of neighbours."""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import Ints
from transit.network.tables import PLATFORM, Stops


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
