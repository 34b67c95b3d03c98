"""The walks between platforms, over the streets and through stations."""

from copy import copy
from functools import cached_property, partial
from typing import Any

import numpy as np
from msgspec import Struct

from transit.base.arrays import Bools, Ints, pair_keys
from transit.base.memo import Memo
from transit.network.closures import ClosedParts
from transit.network.on_demand import is_served
from transit.network.spatial_index import SpatialIndex
from transit.network.tables import PLATFORM, Network
from transit.streets.footpaths import Footpaths
from transit.streets.map.mapped_stops import MappedStops
from transit.streets.outdoors import MappedOutdoors, Outdoors, Position
from transit.streets.stations import Stations, platforms_of_one_station
from transit.streets.straight_lines import straight_walk

# Where the feed joins two platforms and a map shows no way of up to so many metres, the map lacks the way.
LONGEST_WAY_IN_STATION = 500
LONGEST_LISTED_WAY = 2000
_CAR_PARKS_KEPT = 2048
_CLOSURES_KEPT = 8  # sets of closed parts of stations


class Spot(Struct, frozen=True):
    """Where a walk starts or ends: any of some stops and stations, or else a point."""

    lat: float
    lon: float
    anchors: tuple[int, ...]


class Walks:
    """All walking for a walker or for a wheelchair. Nothing in it depends on the speed."""

    def __init__(
        self,
        network: Network,
        wheelchair: bool,
        mapped: MappedStops | None = None,
        closed_parts: tuple[int, ...] = (),
    ) -> None:
        self.stops, self.wheelchair, self.mapped = network.stops, wheelchair, mapped
        self.closed_parts, self.stations = closed_parts, Stations(network, wheelchair, closed_parts)
        self.outdoors = MappedOutdoors(self.stops, mapped, wheelchair) if mapped else Outdoors(self.stops)
        self.served: Bools = is_served(network)
        """Whether any trip calls at a stop, on any date."""
        self.from_car_parks: Memo[Any] = Memo(_CAR_PARKS_KEPT)
        """The `Ends` of car parks, which every driver shares."""

    @cached_property
    def served_index(self) -> SpatialIndex:
        return SpatialIndex.of(self.stops.lat, self.stops.lon, np.flatnonzero(self.served).astype(np.int32))

    def position(self, stop: int) -> Position:
        return self.stops.lat.item(stop), self.stops.lon.item(stop)

    def spot(self, stop: int) -> Spot:
        return Spot(*self.position(stop), (stop,))

    def street_position(self, spot: Spot) -> Position | None:
        """That of a point, or of a single stop that is on the street itself. Other spots have doors."""
        if not (anchors := spot.anchors):
            return spot.lat, spot.lon
        is_on_street = len(anchors) == 1 and self.stations.on_street.item(anchors[0])
        return self.position(anchors[0]) if is_on_street else None

    def end_walks(self, limit: float) -> Footpaths:
        """The walks with up to `limit` metres of street from one platform to another that ends a journey."""
        return Footpaths.stacked((self._over_the_street(limit), self.stations.indoors[True].paths))

    def footpaths(self, limit: float) -> Footpaths:
        """The changes with up to `limit` metres of street, and those at one stop or in one station."""
        platform = self.stops.location_type == PLATFORM
        tables = (
            Footpaths.staying(np.flatnonzero(platform).astype(np.int32)),
            self._by_any_doors(*platforms_of_one_station(self.stops, platform), LONGEST_WAY_IN_STATION),
            self.end_walks(limit),
        )
        return Footpaths.stacked(tables).pareto_set()

    def between(self, start: Ints, end: Ints) -> Footpaths:
        """The walks, however long, between pairs of platforms that transfers.txt joins."""
        indoors, keys = self.stations.indoors[True].paths, pair_keys(start, end)
        tables = [
            Footpaths.staying(start[start == end]),
            indoors.rows(np.isin(indoors.keys, keys)),
            self._by_any_doors(start[start != end], end[start != end], LONGEST_LISTED_WAY),
        ]
        if not self.wheelchair:  # the feed's word vouches for a way, but does not make steps passable
            pathless = ~np.isin(keys, Footpaths.stacked(tables).keys)
            metres = np.nan_to_num(straight_walk(self.stops, start[pathless], end[pathless]))
            tables.append(Footpaths.level(start[pathless], end[pathless], metres).unlimited())
        return Footpaths.stacked(tables).pareto_set()

    def _over_the_street(self, limit: float) -> Footpaths:
        from_platforms, to_platforms = self.stations.to_platforms
        street = Footpaths.level(*self.outdoors.pairs(limit)).within(limit)
        walks = from_platforms.after(to_platforms.after(street).flipped()).flipped()
        return walks.rows(~self.stations.bars_street(walks.from_stop, walks.to_stop))

    def _by_any_doors(self, start: Ints, end: Ints, longest: float) -> Footpaths:
        """Out of each door of `start` and in at each door of `end`, whatever the rider's limit."""
        allowed = ~self.stations.bars_street(start, end)
        out, pair = self.stations.to_doors[True].leaving_each(start[allowed])
        into, row = self.stations.to_doors[False].leaving_each(end[allowed][pair])
        out, into = out.rows(row), into.flipped()
        metres = self.outdoors.between(out.to_stop, into.from_stop, longest)
        return out.extended(Footpaths.level(out.to_stop, into.from_stop, metres)).extended(into).unlimited()


class WalksByProfile:
    """The walks of one network, made when a walker or a wheelchair first needs them."""

    def __init__(self, network: Network, mapped: MappedStops | None) -> None:
        self._network, self._mapped = network, mapped
        self._made: Memo[Walks] = Memo(2)
        self._made_with_closures: Memo[Walks] = Memo(_CLOSURES_KEPT)
        self._usual: dict[bool, Walks] = {}  # what `_made` has made; a dict is quicker to ask
        self.closed = ClosedParts()

    def __call__(self, wheelchair: bool) -> Walks:
        if (walks := self._usual.get(wheelchair)) is None:
            make = partial(Walks, self._network, wheelchair, self._mapped)
            walks = self._usual[wheelchair] = self._made.get(wheelchair, make)
        closed = self.closed.to_wheelchairs if wheelchair else self.closed.to_walkers
        if closed and (parts := tuple(sorted(filter(walks.stations.passed.item, closed)))):
            return self._made_with_closures.get(
                (wheelchair, parts), partial(Walks, self._network, wheelchair, self._mapped, parts)
            )
        return walks

    def avoiding(self, closed: ClosedParts) -> "WalksByProfile":
        """The same network's walks while just these parts are closed. What has been made is shared."""
        other = copy(self)
        other.closed = closed
        return other
