"""Ways by bike or by car on a street map, for any number of threads."""

from collections.abc import Callable, Sequence
from functools import partial
from math import nan
from threading import local
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Floats, Ints
from transit.base.disk_cache import NO_DISK_CACHE, DiskCache
from transit.base.memo import Memo
from transit.streets.map.graph import Records
from transit.streets.map.linked_points import LinkedPoints
from transit.streets.map.reaching import NO_LINKS, OUT_OF_ROOM
from transit.streets.map.roads import Pace, Roads, bike_pace, build_roads, car_pace, no_roads
from transit.streets.map.shortcuts import Hierarchy, contract, without_shortcuts
from transit.streets.map.street_map import MapTables, StreetPath
from transit.streets.map.vehicle_paths import WayEnd, path_along, sides_back
from transit.streets.map.vehicle_search import (
    ARRIVAL,
    Arrivals,
    VehicleSearch,
    new_memory,
    reach_goal,
    reach_links,
)

__all__ = ["Pace", "VehicleReach", "VehicleRouter", "VehicleWay", "bike_pace", "car_pace"]

Position = tuple[float, float]  # latitude and longitude

_FIRST_ROOM = 1 << 17  # labels


class VehicleWay(NamedTuple):
    seconds: float
    metres: float
    path: Callable[[], StreetPath]  # Only the ways that a rider is shown are drawn.


class _Found(NamedTuple):
    """What is left of a search for drawing its ways."""

    arrivals: Records
    trail: Records
    joins: Records
    preferred: int  # the number of arrivals, from the first, that are not from a search for the shortest ways
    halves: tuple[Ints, ...]  # of the shortcuts of each search


class VehicleReach:
    """The points that one search has reached, in no order, with the ways to them."""

    def __init__(
        self, tables: MapTables, found: _Found, centre: Position, lat: Floats, lon: Floats, leaving: bool
    ) -> None:
        self.rows: Ints = found.arrivals["row"].copy()
        self.seconds: Floats = found.arrivals["seconds"]
        self.metres: Floats = found.arrivals["metres"]
        self._tables, self._found, self._centre = tables, found, centre
        self._lat, self._lon, self._leaving = lat, lon, leaving

    def way(self, index: int) -> VehicleWay:
        """That of `rows[index]`."""
        return VehicleWay(self.seconds.item(index), self.metres.item(index), partial(self._path, index))

    def _path(self, index: int) -> StreetPath:
        arrivals, trail, joins, preferred, halves = self._found
        row, parent, side, _, _, metres, along, straight = arrivals.item(index)
        sides, join = sides_back(trail, halves[int(index >= preferred)], parent, side)
        centre = WayEnd(*self._centre, joins["along"].item(join), joins["straight"].item(join))
        point = WayEnd(self._lat.item(row), self._lon.item(row), along, straight)
        if self._leaving:
            return path_along(self._tables, sides[::-1].copy(), centre, point, metres)
        return path_along(self._tables, sides ^ 1, point, centre, metres)


class _Task(NamedTuple):
    kernel: Callable[..., int]
    ends: tuple[object, ...]  # the kernel's own arguments
    points: int  # how many it may reach
    leaving: bool
    takes_shortcuts: bool
    preferred_only: bool = False


class _Workspace(local):
    def __init__(self) -> None:
        self.memory = new_memory(0, 0)


class VehicleRouter:
    """Ways are timed at a `pace` of `bike_pace` or `car_pace`. A `limit` is on their metres.

    Where the preferred way passes the limit, the shortest is taken if that keeps within it. Searches are many
    times quicker for the points that `usual_points` gives than for others.
    """

    def __init__(
        self, tables: MapTables, profile: int, cache: DiskCache = NO_DISK_CACHE,
        usual_points: Callable[[], Sequence[LinkedPoints]] = tuple,
    ) -> None:  # fmt: skip
        self._tables, self._profile, self._cache, self._usual_points = tables, profile, cache, usual_points
        self._roads: Memo[Roads] = Memo(2)
        self._hierarchies: Memo[Hierarchy] = Memo(4)
        self._workspace = _Workspace()

    def warm(self) -> None:
        """Compile the kernels, which all vehicles share, without the cost of building any roads."""
        roads, nowhere = no_roads(), (nan, nan)
        hierarchy = contract(roads, self._tables.graph.junctions, np.empty(0, np.bool_), "cost")
        arrivals = Arrivals(np.empty(0, ARRIVAL), np.empty(0, np.int32))
        search = VehicleSearch(
            self._tables.graph, roads, hierarchy, car_pace(1), False, new_memory(0, 1), arrivals
        )
        reach_goal(search, *nowhere, *nowhere, self._profile, 0.0)
        reach_links(search, NO_LINKS, *nowhere, self._profile, 0.0)
        first_edge, end = (
            sides_back(search.memory.trail, hierarchy.halves, NONE, 0)[0],
            WayEnd(0.0, 0.0, 0.0, 0.0),
        )
        path_along(self._tables, first_edge, end, end, 0.0)

    def way(self, start: Position, end: Position, limit: float, pace: Pace) -> VehicleWay | None:
        """None if there is none, or if the map does not cover an end."""
        start, (lat, lon) = _as_floats(start), _as_floats(end)
        found = self._search(_Task(reach_goal, (*start, lat, lon), 1, True, True), limit, pace)
        if not len(found.arrivals):
            return None
        return VehicleReach(self._tables, found, start, np.array([lat]), np.array([lon]), True).way(0)

    def reach(
        self, centre: Position, points: LinkedPoints, limit: float, pace: Pace, leaving: bool = True,
        preferred_only: bool = False,
    ) -> VehicleReach:  # fmt: skip
        """The ways from `centre` to `points`, or if not `leaving` from them. It may be off the map."""
        centre, links, are_usual = _as_floats(centre), points.links, points in self._usual_points()
        task = _Task(reach_links, (links, *centre), len(links.lat), leaving, are_usual, preferred_only)
        return VehicleReach(
            self._tables, self._search(task, limit, pace), centre, links.lat, links.lon, leaving
        )

    def _search(self, task: _Task, limit: float, pace: Pace) -> _Found:
        """Run a task, with as much room as it needs."""
        roads, workspace = self._roads_for(task.leaving), self._workspace
        if len(workspace.memory.best) <= len(roads.junction):
            workspace.memory = new_memory(len(roads.junction) + 1, _FIRST_ROOM)
        while (found := self._attempt(task, roads, float(limit), pace)) is None:
            workspace.memory = new_memory(len(workspace.memory.best), 4 * len(workspace.memory.trail))
        return found

    def _attempt(self, task: _Task, roads: Roads, limit: float, pace: Pace) -> _Found | None:
        """None if the memory is too small."""
        memory, halves = self._workspace.memory, []
        arrivals = Arrivals(np.empty(task.points, ARRIVAL), np.full(task.points, NONE, np.int32))

        counts: list[int] = []
        for shortest in (False, True):
            hierarchy = (
                self._hierarchy(task.leaving, shortest) if task.takes_shortcuts else without_shortcuts(roads)
            )
            search = VehicleSearch(self._tables.graph, roads, hierarchy, pace, shortest, memory, arrivals)
            if (count := task.kernel(search, *task.ends, self._profile, limit)) == OUT_OF_ROOM:
                return None
            halves.append(hierarchy.halves)
            counts.append(count)
            if task.preferred_only or count == task.points or not memory.settings["dropped"][0]:
                break
        trail = _copy(memory.trail[: memory.frontier.tallies["used"][0] + 1])
        return _Found(arrivals.best[:count], trail, _copy(memory.joins), counts[0], tuple(halves))

    def _roads_for(self, leaving: bool) -> Roads:
        make = partial(build_roads, self._tables, self._profile, leaving)
        return self._roads.get(leaving, lambda: self._cache.get(("roads", self._profile, leaving), make))

    def _hierarchy(self, leaving: bool, shortest: bool) -> Hierarchy:
        def make() -> Hierarchy:
            roads = self._roads_for(leaving)
            edges = [points.links.links["edge"] for points in self._usual_points()]
            onto_link = np.isin(roads.moves["side"] >> 1, np.concatenate([roads.junction[:0], *edges]))
            kept = np.zeros(len(roads.junction), np.bool_)
            kept[roads.first_move.searchsorted(np.flatnonzero(onto_link), "right") - 1] = True
            return contract(roads, self._tables.graph.junctions, kept, "metres" if shortest else "cost")

        key = "hierarchy", self._profile, leaving, shortest
        return self._hierarchies.get(key, lambda: self._cache.get(key, make))


def _as_floats(position: Position) -> Position:
    return float(position[0]), float(position[1])


def _copy(records: Records) -> Records:
    """Bytes are copied many times quicker than records."""
    return records.view(np.uint8).copy().view(records.dtype)
