"""The stops nearest to a point."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree

from transit.graph.arrays import Floats, Ints
from transit.graph.network import Stops


class Nearby:
    """Some of the stops in a k-d tree, as points on the unit sphere so that no meridian is an edge."""

    def __init__(self, stops: Stops, rows: Ints) -> None:
        self._rows = rows
        self._tree = KDTree(_on_sphere(stops.lat[rows], stops.lon[rows]))

    def __len__(self) -> int:
        return len(self._rows)

    def nearest(self, lat: float, lon: float, count: int) -> Ints:
        """Up to `count` stops, nearest first."""
        if not len(self):
            return self._rows
        _, found = self._tree.query(_on_sphere(lat, lon), min(count, len(self)))
        return self._rows[np.atleast_1d(found)]


def _on_sphere(lat: Any, lon: Any) -> Floats:
    lat, lon = np.radians(lat), np.radians(lon)
    return np.array([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]).T
