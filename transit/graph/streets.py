"""How far it is on foot. Street routing will take the place of `StraightLines` behind `Streets`."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy.spatial import KDTree

from transit.graph.arrays import Floats, Ints
from transit.graph.network import ENTRANCE, PLATFORM, Stops
from transit.gtfs.earth import EARTH_RADIUS, great_circle

DETOUR = 1.3


class StreetPairs(NamedTuple):
    from_stop: Ints
    to_stop: Ints
    metres: Floats


class Streets(Protocol):
    def distance(self, from_lat: Any, from_lon: Any, to_lat: Any, to_lon: Any) -> Floats:
        """Metres between points, given as numbers or arrays."""

    def near(self, lat: float, lon: float, limit: float) -> tuple[Ints, Floats]:
        """The platforms and entrances within `limit` metres of a point, and how far each is."""

    def pairs(self, limit: float) -> StreetPairs:
        """Every ordered pair of platforms and entrances within `limit` metres, each with itself too."""


class StraightLines:
    """The great circle, times a detour."""

    def __init__(self, stops: Stops) -> None:
        self._lat, self._lon = stops.lat, stops.lon
        self._stops = np.flatnonzero(np.isin(stops.location_type, (PLATFORM, ENTRANCE))).astype(np.int32)
        self._tree = KDTree(_in_space(self._lat[self._stops], self._lon[self._stops]).T)

    def distance(self, from_lat: Any, from_lon: Any, to_lat: Any, to_lon: Any) -> Floats:
        return great_circle(from_lat, from_lon, to_lat, to_lon) * DETOUR

    def near(self, lat: float, lon: float, limit: float) -> tuple[Ints, Floats]:
        stops = self._stops[
            self._tree.query_ball_point(_in_space(lat, lon), _chord(limit), return_sorted=True)
        ]
        metres = self.distance(lat, lon, self._lat[stops], self._lon[stops])
        within = metres <= limit
        return stops[within], metres[within]

    def pairs(self, limit: float) -> StreetPairs:
        one, other = self._stops[self._tree.query_pairs(_chord(limit), output_type="ndarray").T]
        metres = self.distance(self._lat[one], self._lon[one], self._lat[other], self._lon[other])
        within = metres <= limit
        one, other, metres = one[within], other[within], metres[within]
        return StreetPairs(
            np.concatenate((self._stops, one, other)),
            np.concatenate((self._stops, other, one)),
            np.concatenate((np.zeros(len(self._stops)), metres, metres)),
        )


def _in_space(lat: Any, lon: Any) -> Floats:
    north, east = np.radians(lat), np.radians(lon)
    ring = np.cos(north)
    return np.array((ring * np.cos(east), ring * np.sin(east), np.sin(north)))


def _chord(limit: float) -> float:
    """A chord of the unit sphere that is surely longer than any walk within `limit`."""
    return (limit / DETOUR + 0.01) / EARTH_RADIUS
