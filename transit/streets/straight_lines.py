"""The estimate of a street walk where no map knows better: the great circle, times a detour."""

from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import NONE, Floats, Ints
from transit.base.earth import great_circle, space_coordinates
from transit.compiled.decorators import allocating_kernel, inline, kernel, settled
from transit.gtfs.station_layout import THROUGH_STATION
from transit.network.spatial_index import ALL_WITHIN, SpatialIndex, search_index
from transit.network.tables import ENTRANCE, PLATFORM, Stops

DETOUR = 1.3
_NOTHING = np.empty(0, np.int32), np.empty(0)

inline(great_circle)
inline(space_coordinates)


class StreetPairs(NamedTuple):
    from_stop: Ints
    to_stop: Ints
    metres: Floats


def door_rows(stops: Stops) -> Ints:
    """The stops at which a walk to a platform may leave the street."""
    door = np.isin(stops.location_type, (PLATFORM, ENTRANCE))
    door[stops.parent[(stops.stop_access == THROUGH_STATION) & (stops.parent != NONE)]] = True
    return np.flatnonzero(door).astype(np.int32)


def straight_walk(stops: Stops, start: Any, end: Any) -> Floats:
    """The estimated metres between stops, or NaN where a position is unknown."""
    return great_circle(stops.lat[start], stops.lon[start], stops.lat[end], stops.lon[end]) * DETOUR


def straight_walk_between(start: tuple[float, float], end: tuple[float, float]) -> float:
    """The same for two points."""
    return _straight_walk(float(start[0]), float(start[1]), float(end[0]), float(end[1]))


def is_beyond_a_walk(start: tuple[float, float], end: tuple[float, float], limit: float) -> bool:
    """No way is shorter than the straight line. The metre allows for a map's flatter arithmetic."""
    return straight_walk_between(start, end) / DETOUR > limit + 1


class StraightLines:
    """Estimated walks to the stops that are given as `rows`."""

    def __init__(self, stops: Stops, rows: Ints) -> None:
        self._stops, self._index = stops, SpatialIndex.of(stops.lat, stops.lon, rows)

    def near(
        self, lat: float, lon: float, limit: float, known: tuple[Ints, Floats] = _NOTHING
    ) -> tuple[Ints, Floats]:
        """The stops within a walk of `limit` metres from a point, and how far each is, after `known` ones."""
        return _near(
            self._index, self._stops.lat, self._stops.lon, float(lat), float(lon), float(limit), *known
        )

    def near_each(self, lat: Floats, lon: Floats, limit: float) -> StreetPairs:
        """The same for many points. `from_stop` is the point's position among them."""
        point, end = self._index.near(lat, lon, _chord(limit))
        metres = great_circle(lat[point], lon[point], self._stops.lat[end], self._stops.lon[end]) * DETOUR
        within = metres <= limit
        return StreetPairs(point[within], end[within], metres[within])

    def pairs(self, starts: Ints, limit: float) -> StreetPairs:
        """The stops within a walk of `limit` metres from each of `starts`."""
        found = self.near_each(self._stops.lat[starts], self._stops.lon[starts], limit)
        return found._replace(from_stop=starts[found.from_stop])


@settled
@kernel
def _straight_walk(from_lat: Any, from_lon: Any, to_lat: Any, to_lon: Any) -> float:
    return float(great_circle(from_lat, from_lon, to_lat, to_lon)) * DETOUR


@inline
def _chord(limit: float) -> float:
    """A straight line that surely spans any walk within `limit`."""
    return limit / DETOUR + 0.01


@settled
@allocating_kernel
def _near(
    index: SpatialIndex,
    lats: Floats,
    lons: Floats,
    lat: Any,
    lon: Any,
    limit: float,
    known: Ints,
    known_metres: Floats,
) -> tuple[Ints, Floats]:
    centre = np.empty((1, 3))
    centre[0, 0], centre[0, 1], centre[0, 2] = space_coordinates(lat, lon)
    rows = search_index(index, centre, _chord(limit), int(ALL_WITHIN))[1]
    count = len(known)
    kept, metres = np.empty(count + len(rows), np.int32), np.empty(count + len(rows))
    for at in range(count):
        kept[at], metres[at] = known[at], known_metres[at]
    for row in rows:
        kept[count], metres[count] = row, great_circle(lat, lon, lats[row], lons[row]) * DETOUR
        count += metres[count] <= limit
    return kept[:count], metres[:count]
