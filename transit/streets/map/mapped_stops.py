"""A street map together with the stops of a network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from uuid import uuid4

import numpy as np

from transit.base.arrays import Floats, Ints
from transit.base.disk_cache import NO_DISK_CACHE, DiskCache
from transit.base.memo import Memo
from transit.network.tables import Stops
from transit.streets.map.extract import UNITS_PER_DEGREE
from transit.streets.map.linked_points import LinkedPoints
from transit.streets.map.profiles import BIKE, CAR, PROFILES
from transit.streets.map.street_map import StreetMap
from transit.streets.map.vehicle_router import VehicleRouter
from transit.streets.straight_lines import door_rows

# The limits to which footpaths are worked out, so that few tables serve all queries.
FOOTPATH_LIMITS = (500.0, 1000.0, 2000.0)
MOST_STORED_FOOTPATHS = 5_000_000  # for one profile
_SAMPLED_STOPS = 100


@dataclass(frozen=True)
class Footpaths:
    """The metres between covered stops. Each stop's rows are sorted by length, and begin with itself."""

    first: Ints  # by the stop that they leave
    to_stop: Ints
    metres: Floats
    limit: float

    def within(self, limit: float) -> tuple[Ints, Ints, Floats]:
        """The from-stop, to-stop and metres of those no longer than `limit`."""
        rows = np.flatnonzero(self.metres <= limit)
        from_stop = np.searchsorted(self.first, rows, "right") - 1
        return from_stop.astype(np.int32), self.to_stop[rows], self.metres[rows]


class MappedStops:
    """Links the stops that a walk may end at."""

    def __init__(
        self,
        street_map: StreetMap,
        stops: Stops,
        cache: DiskCache = NO_DISK_CACHE,
    ) -> None:
        self.map, self.attribution = street_map, street_map.tables.attribution
        self.stamp = cache.stamp or uuid4().hex
        """Differs for different maps or stops."""
        self._stops, self.cache = stops, cache
        self._longest: dict[int, Footpaths] = {}  # by profile
        self._links: Memo[LinkedPoints] = Memo(len(PROFILES))
        self._footpaths: Memo[Footpaths] = Memo(len(PROFILES) * len(FOOTPATH_LIMITS))
        self._vehicles = {
            BIKE: VehicleRouter(street_map.tables, BIKE, cache, lambda: [self.links(BIKE)]),
            CAR: VehicleRouter(street_map.tables, CAR, cache, lambda: [self.links(CAR), self.car_park_links]),
        }

    def vehicle(self, profile: int) -> VehicleRouter:
        return self._vehicles[profile]

    def warm(self) -> None:
        self._vehicles[CAR].warm()

    def links(self, profile: int) -> LinkedPoints:
        return self._links.get(profile, lambda: self._link(profile))

    @cached_property
    def car_park_links(self) -> LinkedPoints:
        parks = self.map.tables.car_parks
        lat, lon = parks.lat / UNITS_PER_DEGREE, parks.lon / UNITS_PER_DEGREE
        return LinkedPoints(self.map, lat, lon, np.arange(len(lat), dtype=np.int32), CAR)

    def pairs(self, profile: int, limit: float) -> Footpaths:
        """All footpaths within `limit`, and perhaps longer ones."""
        longest = self._longest.get(profile)
        if longest is not None and limit <= longest.limit:
            return longest
        limit = min((usual for usual in FOOTPATH_LIMITS if usual >= limit), default=limit)
        key = ("footpaths", profile, limit)
        found = self._footpaths.get(key, lambda: self.cache.get(key, lambda: self._search(profile, limit)))
        self._longest[profile] = found
        return found

    def adopt(self, profile: int, read: Callable[[int], Footpaths | None]) -> None:
        """Use the footpaths that an import stored, if `read` finds them for this profile."""
        if stored := self.cache.get(("stored footpaths", profile), lambda: read(profile)):
            self._longest[profile] = stored

    def affordable_limit(self, profile: int) -> float:
        """The longest of FOOTPATH_LIMITS for which a sample of stops promises a table that can be stored."""
        covered = np.flatnonzero(self.links(profile).covered)
        step = len(covered) // _SAMPLED_STOPS + 1
        found = [self._from_stop(profile, stop, FOOTPATH_LIMITS[-1])[1] for stop in covered[::step].tolist()]
        for limit in FOOTPATH_LIMITS[:0:-1]:
            if step * sum(np.count_nonzero(metres <= limit) for metres in found) <= MOST_STORED_FOOTPATHS:
                return limit
        return FOOTPATH_LIMITS[0]

    def _from_stop(self, profile: int, stop: int, limit: float) -> tuple[Ints, Floats]:
        near = self.links(profile).near(self._stops.lat[stop], self._stops.lon[stop], limit)
        assert near is not None  # the stop is covered
        return near

    def _link(self, profile: int) -> LinkedPoints:
        stops = self._stops
        return LinkedPoints(self.map, stops.lat, stops.lon, door_rows(stops), profile, self.cache)

    def _search(self, profile: int, limit: float) -> Footpaths:
        covered = self.links(profile).covered
        counts, to_stops, lengths = (
            np.zeros(len(covered) + 1, np.int32),
            [np.empty(0, np.int32)],
            [np.empty(0)],
        )
        for stop in np.flatnonzero(covered).tolist():
            rows, metres = self._from_stop(profile, stop, limit)
            order = np.lexsort((rows != stop, metres))
            counts[stop + 1] = len(rows)
            to_stops.append(rows[order])
            lengths.append(metres[order])
        return Footpaths(
            np.cumsum(counts, dtype=np.int32), np.concatenate(to_stops), np.concatenate(lengths), limit
        )
