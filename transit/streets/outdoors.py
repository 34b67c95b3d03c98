"""The street part of a walk, in metres: by the map where it covers both ends, and else by a straight line."""

from collections.abc import Sequence
from math import isnan
from typing import Any

import numpy as np

from transit.base.arrays import Bools, Floats, Ints, pair_keys
from transit.network.geometry import line_polylines
from transit.network.tables import Stops
from transit.streets.map.mapped_stops import FOOTPATH_LIMITS, MappedStops
from transit.streets.map.profiles import WALK, WHEELCHAIR
from transit.streets.map.reaching import NOT_COVERED, ReachedByEach
from transit.streets.map.street_map import StepRecords, StreetWay
from transit.streets.straight_lines import (
    StraightLines,
    StreetPairs,
    door_rows,
    is_beyond_a_walk,
    straight_walk,
    straight_walk_between,
)

Position = tuple[float, float]  # latitude and longitude


class Outdoors:
    """Where there is no map, every walk is an estimate."""

    has_map = False
    attribution: str | None = None  # the credit that answers must carry

    def __init__(self, stops: Stops) -> None:
        self._stops, self.doors = stops, door_rows(stops)
        self._straight = StraightLines(stops, self.doors)

    def near(self, position: Position, limit: float, leaving: bool) -> tuple[Ints, Floats]:
        """The doors within a walk of `limit` metres from a point, or if not `leaving` to it."""
        return self._straight.near(*position, limit)

    def near_each(self, lat: Floats, lon: Floats, limit: float, leaving: bool) -> StreetPairs:
        """The same for many points, in no order. `from_stop` is the point's position among them."""
        return self._straight.near_each(lat, lon, limit)

    def pairs(self, limit: float) -> StreetPairs:
        """Every ordered pair of doors within a walk of `limit` metres."""
        return self._straight.pairs(self.doors, limit)

    def between(self, start: Ints, end: Ints, longest: float) -> Floats:
        """For doors that the feed says are joined: a map's way of up to `longest`, or else an estimate."""
        metres: Floats = np.nan_to_num(straight_walk(self._stops, start, end))
        return metres

    def way(self, start: Position, end: Position, limit: float) -> StreetWay | None:
        """The shortest walk between two points, if it is within `limit` metres. An estimate has no path."""
        metres = straight_walk_between(start, end)
        return StreetWay(metres, None) if metres <= limit else None

    def shapes(self, walks: Sequence[tuple[Any, ...]]) -> list[tuple[str, StepRecords]]:
        """The polyline and the steps of one or more walks. An estimate is a straight line with no steps.

        Each is given as the latitude and longitude of its two ends, and the metres that a search found.
        """
        return [(polyline, []) for polyline in line_polylines(walks)]


class MappedOutdoors(Outdoors):
    has_map = True

    def __init__(self, stops: Stops, mapped: MappedStops, wheelchair: bool) -> None:
        super().__init__(stops)
        self._mapped, self._profile = mapped, WHEELCHAIR if wheelchair else WALK
        self.attribution = mapped.attribution or None
        self._links = mapped.links(self._profile)
        self._covered: Bools = self._links.covered
        self._beyond_map = self.doors[~self._covered[self.doors]]
        self._straight_beyond_map = StraightLines(stops, self._beyond_map)

    def near(self, position: Position, limit: float, leaving: bool) -> tuple[Ints, Floats]:
        if (on_map := self._links.near_for_now(*position, limit, leaving)) is None:
            return super().near(position, limit, leaving)
        return self._straight_beyond_map.near(*position, limit, on_map)

    def near_each(self, lat: Floats, lon: Floats, limit: float, leaving: bool) -> StreetPairs:
        on_map, covered = _pairs_of(self._links.near_each(lat, lon, limit, leaving))
        return self._with_estimates(on_map, covered, lat, lon, limit)

    def _with_estimates(
        self, on_map: StreetPairs, covered: Bools, lat: Floats, lon: Floats, limit: float
    ) -> StreetPairs:
        """Add the walks that have an end beyond the map."""
        parts: tuple[tuple[Any, ...], ...] = (
            on_map,
            # A point with no position is near nothing.
            self._straight_beyond_map.near_each(np.where(covered, lat, np.nan), lon, limit),
            self._straight.near_each(np.where(covered, np.nan, lat), lon, limit),
        )
        return StreetPairs(*map(np.concatenate, zip(*parts, strict=True)))

    def pairs(self, limit: float) -> StreetPairs:
        parts: tuple[tuple[Any, ...], ...] = (
            self._mapped.pairs(self._profile, limit).within(limit),
            self._straight.pairs(self._beyond_map, limit),
            self._straight_beyond_map.pairs(self.doors[self._covered[self.doors]], limit),
        )
        start, end, metres = (np.concatenate(columns) for columns in zip(*parts, strict=True))
        return StreetPairs(start, end, np.where(start == end, 0.0, metres))

    def between(self, start: Ints, end: Ints, longest: float) -> Floats:
        metres = super().between(start, end, longest)
        asked = np.flatnonzero(self._covered[start] & self._covered[end] & (start != end))
        keys, which = np.unique(pair_keys(start[asked], end[asked]), return_inverse=True)
        on_map = np.full(len(keys), np.inf)
        tabled_limit = min(longest, FOOTPATH_LIMITS[0])
        *tabled_ends, tabled_metres = self._mapped.pairs(self._profile, tabled_limit).within(tabled_limit)
        _, rows, tabled_rows = np.intersect1d(keys, pair_keys(*tabled_ends), True, return_indices=True)
        on_map[rows] = tabled_metres[tabled_rows]
        if longest > tabled_limit:
            lat, lon = self._stops.lat, self._stops.lon
            for row in np.flatnonzero(np.isinf(on_map)).tolist():
                one, other = divmod(keys.item(row), 1 << 32)
                ends = lat[one], lon[one], lat[other], lon[other]
                on_map[row] = self._mapped.map.distance(*ends, self._profile, longest)
        metres[asked] = np.where(np.isfinite(on_map[which]), on_map[which], metres[asked])
        return metres

    def way(self, start: Position, end: Position, limit: float) -> StreetWay | None:
        if is_beyond_a_walk(start, end, limit):
            return None
        way = self._mapped.map.way(start, end, self._profile, limit)
        if isnan(way.metres):  # The map does not cover both ends.
            return super().way(start, end, limit)
        return way if way.path else None

    def shapes(self, walks: Sequence[tuple[Any, ...]]) -> list[tuple[str, StepRecords]]:
        return self._mapped.map.shapes(walks, self._profile)


class DoorsOfTwo:
    """One street search from each point finds the doors of two `MappedOutdoors` of one map and profile."""

    def __init__(self, one: MappedOutdoors, other: MappedOutdoors) -> None:
        self._one, self._other, self._links = one, other, one._links.followed_by(other._links)

    def near_each(
        self, lat: Floats, lon: Floats, one_limit: float, other_limit: float, leaving: bool
    ) -> tuple[StreetPairs, StreetPairs]:
        """What `near_each` of each gives within its own limit."""
        found = self._links.near_each(lat, lon, max(one_limit, other_limit), leaving)
        (point, door, metres), covered = _pairs_of(found)

        def part(outdoors: MappedOutdoors, first: int, limit: float) -> StreetPairs:
            own = np.flatnonzero(
                (door >= first) & (door < first + len(outdoors._covered)) & (metres <= limit)
            )
            on_map = StreetPairs(point[own], door[own] - first, metres[own])
            return outdoors._with_estimates(on_map, covered, lat, lon, limit)

        return part(self._one, 0, one_limit), part(self._other, len(self._one._covered), other_limit)


def _pairs_of(found: ReachedByEach) -> tuple[StreetPairs, Bools]:
    """The walks that were found, and for each point whether the map covers it."""
    covered = found.counts != NOT_COVERED
    point = np.repeat(np.arange(len(covered), dtype=np.int32), found.counts * covered)
    return StreetPairs(point, found.rows, found.metres), covered
