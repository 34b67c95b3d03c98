"""One walk between two places: the quickest there is, and where it leads."""

from collections.abc import Iterator
from itertools import product
from math import inf
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE
from transit.streets.footpaths import Footpaths, walk_seconds
from transit.streets.map.shapes import METRES_TOLERANCE
from transit.streets.map.street_map import StreetPath, StreetWay
from transit.streets.outdoors import Position
from transit.streets.straight_lines import is_beyond_a_walk
from transit.streets.walks import Spot, Walks


class SingleWalk(NamedTuple):
    from_stop: int  # NONE for a point
    to_stop: int
    fixed_seconds: int
    metres: float  # walked at the rider's speed
    distance: float
    estimated: bool  # whether some of it is a straight line that stands for an unknown way
    street: StreetPath | None = None

    def seconds(self, speed: float) -> int:
        return walk_seconds(self.fixed_seconds, self.metres, speed)


class _WayOut(NamedTuple):
    """The way between a place and the street."""

    anchor: int
    door: int
    position: Position
    fixed_seconds: int = 0
    metres: float = 0
    distance: float = 0
    estimated: bool = False


def quickest_walk(walks: Walks, start: Spot, end: Spot, limit: float, speed: float) -> SingleWalk | None:
    """Of the walks with up to `limit` metres of street."""
    here, there, best = walks.street_position(start), walks.street_position(end), None
    if here and there and is_beyond_a_walk(here, there, limit):  # as the ends of most journeys are
        return None
    for walk in _walks_between(walks, start, end, limit, inf):
        if best is None or (walk.seconds(speed), walk.distance) < (best.seconds(speed), best.distance):
            best = walk
    return best


def walk_of_length(walks: Walks, start: Spot, end: Spot, distance: float) -> SingleWalk | None:
    """Find again the walk that a search knew only by its length. None if the feed alone vouched for it."""
    for walk in _walks_between(walks, start, end, inf, distance + METRES_TOLERANCE):
        if abs(walk.distance - distance) <= METRES_TOLERANCE:
            return walk
    return None


def _walks_between(
    walks: Walks, start: Spot, end: Spot, limit: float, longest: float
) -> Iterator[SingleWalk]:
    """Those indoors, then those with up to `limit` metres of street and `longest` metres in all."""
    stations = walks.stations
    for anchor in start.anchors:
        if not stations.on_street.item(anchor):
            for _, stop, _, seconds, metres, distance in _tuples(stations.indoors[True].leaving(anchor)):
                if stop in end.anchors:
                    yield SingleWalk(
                        anchor, stop, seconds, metres, distance, not stations.on_pathways[anchor]
                    )
    for out, into in product(ways_out(walks, start, True), ways_out(walks, end, False)):
        same_door = out.door == into.door != NONE
        room = min(limit, longest - out.distance - into.distance)
        way = StreetWay(0, None) if same_door else walks.outdoors.way(out.position, into.position, room)
        if way and not _street_is_barred(walks, out.anchor, into.anchor):
            yield SingleWalk(
                out.anchor,
                into.anchor,
                out.fixed_seconds + into.fixed_seconds,
                out.metres + way.metres + into.metres,
                out.distance + way.metres + into.distance,
                out.estimated or into.estimated or not (same_door or way.path),
                way.path,
            )


def ways_out(walks: Walks, spot: Spot, leaving: bool) -> list[_WayOut]:
    if not spot.anchors:
        return [_WayOut(NONE, NONE, (spot.lat, spot.lon))]
    stations, ways = walks.stations, []
    for anchor in spot.anchors:
        if stations.on_street.item(anchor):
            ways.append(_WayOut(anchor, anchor, walks.position(anchor)))
            continue
        for _, door, _, seconds, metres, distance in _tuples(stations.to_doors[leaving].leaving(anchor)):
            estimated = door != anchor and not stations.gated[anchor]
            ways.append(_WayOut(anchor, door, walks.position(door), seconds, metres, distance, estimated))
    return ways


def _street_is_barred(walks: Walks, start: int, end: int) -> bool:
    stations = walks.stations
    if NONE in (start, end) or stations.on_street.item(start) or stations.on_street.item(end):
        return False
    return bool(stations.bars_street(np.array([start]), np.array([end]))[0])


def _tuples(paths: Footpaths) -> Iterator[tuple[int, int, float, int, float, float]]:
    return zip(*(column.tolist() for column in paths), strict=True)
