"""A street map, ready to be searched from any number of threads."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice
from threading import local
from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import NONE, Floats, Ints, Longs, Texts
from transit.base.records import struct_of
from transit.compiled.decorators import settled_by_reference
from transit.network.geometry import polylines_in
from transit.streets.map.building import build_graph
from transit.streets.map.extract import CarParks, Extract, Places, TurnRestrictions, Ways
from transit.streets.map.graph import Records, StreetGraph
from transit.streets.map.joining import join_extracts
from transit.streets.map.reaching import (
    LINK,
    OUT_OF_ROOM,
    Links,
    Reached,
    ReachedByEach,
    join_count,
    reach,
    reach_from_each,
)
from transit.streets.map.search import new_search
from transit.streets.map.shapes import draw_walks, new_shapes
from transit.streets.map.steps import STEP, Drawing
from transit.streets.map.tracing import new_drawing, shortest_way

_FIRST_ROOM = 1 << 16  # labels, and points of a path
_NAMES_KEPT = 4096
_STEP = struct_of(STEP)
_join_count, _reach = settled_by_reference(join_count), settled_by_reference(reach)
_shortest_way = settled_by_reference(shortest_way)

StepRecords = list[tuple[Any, ...]]  # of `STEP`


class MapTables(NamedTuple):
    """All the arrays of a map, as the disk cache keeps them. `Extract` describes most of them."""

    graph: StreetGraph
    junction_ids: Longs  # in OpenStreetMap
    ways: Ways
    names: Texts
    restrictions: TurnRestrictions
    via_ways: Longs
    car_parks: CarParks
    places: Places
    attribution: str

    @classmethod
    def of(cls, extracts: Sequence[Extract]) -> "MapTables":
        whole = join_extracts(extracts)
        graph, junction_nodes = build_graph(whole.nodes, whole.ways, whole.way_nodes)
        rest = whole.ways, whole.names, whole.restrictions, whole.via_ways, whole.car_parks, whole.places
        return cls(graph, whole.nodes.id[junction_nodes], *rest, whole.attribution)


class StreetPath(NamedTuple):
    metres: float
    lat: Ints  # in 1e-5 degrees, from the start itself to the end itself
    lon: Ints
    steps: StepRecords


class StreetWay(NamedTuple):
    metres: float
    path: StreetPath | None  # None if it was not drawn


class _Workspace(local):
    """One thread's memory for searches, which grows when one runs out of it."""

    def __init__(self, graph: StreetGraph) -> None:
        self._make(graph, _FIRST_ROOM)

    def grow(self) -> None:
        self._make(self.search.graph, 4 * len(self.search.frontier.labels))

    def _make(self, graph: StreetGraph, room: int) -> None:
        self.search, self.drawing, self.shapes = new_search(graph, room), new_drawing(room), new_shapes(room)


class StreetMap:
    """Positions are in degrees. Distances are in metres, with the straight bits from points to the street."""

    def __init__(self, tables: MapTables) -> None:
        self.tables = tables
        self.street_name = lru_cache(_NAMES_KEPT)(tables.names.__getitem__)
        self._workspace = _Workspace(tables.graph)

    def covers(self, lat: float, lon: float, profile: int) -> bool:
        return _join_count(self._workspace.search, float(lat), float(lon), int(profile)) > 0

    def joins(self, lat: float, lon: float, profile: int) -> Records:
        """Where a point joins the streets, as `JOIN` records. There are none if it is not covered."""
        search = self._workspace.search
        return search.joins[: _join_count(search, float(lat), float(lon), int(profile))].copy()

    def distance(
        self, from_lat: float, from_lon: float, to_lat: float, to_lon: float, profile: int, limit: float
    ) -> float:
        """Infinite if there is no way within `limit`, and NaN if an end is not covered."""
        return self.way((from_lat, from_lon), (to_lat, to_lon), profile, limit, draw=False).metres

    def way(
        self,
        start: tuple[float, float],
        end: tuple[float, float],
        profile: int,
        limit: float,
        draw: bool = True,
    ) -> StreetWay:
        """The `distance`, and with `draw` the way that it measures, if that is finite."""
        workspace = self._workspace
        query = (
            float(start[0]),
            float(start[1]),
            float(end[0]),
            float(end[1]),
            int(profile),
            float(limit),
            draw,
        )
        while (way := _shortest_way(workspace.search, workspace.drawing, *query))[1] == OUT_OF_ROOM:
            workspace.grow()
        metres, points, steps = way
        return StreetWay(metres, drawn_path(workspace.drawing, metres, points, steps) if points else None)

    def shapes(self, walks: Sequence[tuple[Any, ...]], profile: int) -> list[tuple[str, StepRecords]]:
        """The polyline and the steps of each of `walks`, which are rows for `draw_walks`."""
        own, rows = self._workspace, np.array(walks, np.float64)
        while True:
            length, step_count = draw_walks(own.search, own.drawing, own.shapes, rows, int(profile))
            if length != OUT_OF_ROOM:
                break
            own.grow()
        text, records, counts = own.shapes
        steps = _STEP.iter_unpack(records[:step_count])
        return [
            (polyline, [*islice(steps, counts.item(walk))])
            for walk, polyline in enumerate(polylines_in(text, length))
        ]

    def spread(
        self, lat: Floats, lon: Floats, start_metres: Floats, profile: int, limit: float, leaving: bool = True
    ) -> tuple[Ints, Floats]:
        """The junctions within `limit` of any of the points, each of which has a head start in metres."""
        self.search_from(as_sources(lat, lon, start_metres), *self._nothing_linked, profile, limit, leaving)
        frontier = self._workspace.search.frontier
        labels = frontier.labels[1 : frontier.tallies["used"][0] + 1]
        best = labels["junction"] != NONE
        return labels["junction"][best], labels["metres"][best]

    def search_from(
        self, sources: Floats, links: Links, reached: Reached, profile: int, limit: float, leaving: bool
    ) -> int:
        """Call `reaching.reach`, with as much room as it needs."""
        workspace, settings = self._workspace, (int(profile), bool(leaving), float(limit))
        while (count := _reach(workspace.search, links, reached, sources, *settings)) == OUT_OF_ROOM:
            workspace.grow()
        return count

    def search_from_each(
        self, sources: Floats, links: Links, reached: Reached, profile: int, limit: float, leaving: bool
    ) -> ReachedByEach:
        """A search for each source, many to a compiled call, so that threads seldom wait for each other."""
        workspace, settings = self._workspace, (int(profile), bool(leaving), float(limit))
        parts = [ReachedByEach(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))]
        while len(sources):
            room = max(_FIRST_ROOM, len(reached.rows))  # enough for any one source
            found = ReachedByEach(np.empty(len(sources), np.int32), np.empty(room, np.int32), np.empty(room))
            done = reach_from_each(workspace.search, links, reached, sources, *settings, found)
            if workspace.search.frontier.tallies["full"][0]:
                workspace.grow()
            used, sources = np.maximum(found.counts[:done], 0).sum(), sources[done:]
            parts.append(ReachedByEach(found.counts[:done], found.rows[:used], found.metres[:used]))
        return ReachedByEach(*map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def _nothing_linked(self) -> tuple[Links, Reached]:
        first, empty = np.zeros(len(self.tables.graph.junctions), np.int32), np.empty(0)
        return Links(first, np.empty(0, LINK), empty, empty), Reached(empty, np.empty(0, np.int32), empty)


def as_sources(lat: Floats, lon: Floats, start_metres: Floats) -> Floats:
    sources = np.empty((len(lat), 3))
    sources[:, 0], sources[:, 1], sources[:, 2] = lat, lon, np.maximum(start_metres, 0)
    return sources


def drawn_path(drawing: Drawing, metres: float, points: int, step_count: int) -> StreetPath:
    steps = [*_STEP.iter_unpack(drawing.steps[:step_count])]
    return StreetPath(metres, drawing.lat[:points].copy(), drawing.lon[:points].copy(), steps)
