"""The stops nearest to a point."""

from typing import Any

import numpy as np

from transit.graph.arrays import Floats, Ints
from transit.graph.network import Stops


class Nearby:
    """Some of the stops as points on the unit sphere so that no meridian is an edge."""

    def __init__(self, stops: Stops, rows: Ints) -> None:
        self._rows = rows
        self._points = _on_sphere(stops.lat[rows], stops.lon[rows])

    def __len__(self) -> int:
        return len(self._rows)

    def nearest(self, lat: float, lon: float, count: int) -> Ints:
        """Up to `count` stops, nearest first."""
        if not len(self):
            return self._rows
        x, y, z = (axis - own for axis, own in zip(self._points, _on_sphere(lat, lon), strict=True))
        apart = x * x + y * y + z * z
        found = np.argpartition(apart, min(count, len(self)) - 1)[:count]
        return self._rows[found[np.lexsort((found, apart[found]))]]


def _on_sphere(lat: Any, lon: Any) -> Floats:
    lat, lon = np.radians(lat), np.radians(lon)
    return np.array([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
