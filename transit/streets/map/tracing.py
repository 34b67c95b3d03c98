"""The shortest way from one point to another, and its shape."""

from math import inf, nan

import numpy as np

from transit.base.arrays import NONE
from transit.compiled.decorators import inline, kernel, subroutine
from transit.compiled.references import by_reference
from transit.streets.map.extract import UNITS_PER_DEGREE
from transit.streets.map.graph import StreetGraph
from transit.streets.map.reaching import OUT_OF_ROOM
from transit.streets.map.search import StreetSearch, aim, begin, clean_up, run, start_at_joins, stretch
from transit.streets.map.snapping import snap
from transit.streets.map.steps import STEP, VERTEX, Drawing, write_steps

_UNITS_PER_POLYLINE_UNIT = 100


def new_drawing(room: int) -> Drawing:
    lat, lon = np.empty((2, room), np.int32)
    return Drawing(np.empty(room, VERTEX), np.empty(room, STEP), lat, lon, np.zeros(1, np.int64))


@kernel
def shortest_way(
    search: StreetSearch,
    drawing: Drawing,
    from_lat: float,
    from_lon: float,
    to_lat: float,
    to_lon: float,
    profile: int,
    limit: float,
    draw: bool,
) -> tuple[float, int, int]:
    """Its metres, and the numbers of points and steps drawn. The second may be OUT_OF_ROOM.

    The metres are infinite if there is no way within `limit`, and NaN if an end is not covered.
    """
    own, drawn = by_reference(search), by_reference(drawing)
    start_count = snap(own.graph, from_lat, from_lon, profile, own.joins)
    goal_count = snap(own.graph, to_lat, to_lon, profile, own.goal_joins)
    if start_count == 0 or goal_count == 0:
        return nan, 0, 0
    begin(own, profile, True, limit)
    aim(own, to_lat, to_lon, goal_count)
    state = own.states[0]
    moves = from_lat != to_lat or from_lon != to_lon
    if moves:
        _try_one_edge(own, start_count)
        start_at_joins(own, start_count, 0.0)
        run(own)
        clean_up(own)
    if own.frontier.tallies[0].full:
        return inf, OUT_OF_ROOM, 0
    metres = state.found if moves else 0.0
    if not draw or metres == inf:
        return metres, 0, 0
    drawn.filled[0] = 0
    add_vertex(drawn, from_lat * UNITS_PER_DEGREE, from_lon * UNITS_PER_DEGREE, 0.0, NONE, False)
    if moves:
        _draw_streets(own, drawn)
    add_vertex(drawn, to_lat * UNITS_PER_DEGREE, to_lon * UNITS_PER_DEGREE, metres, NONE, False)
    if drawn.filled[0] == len(drawn.vertices):
        return inf, OUT_OF_ROOM, 0
    return metres, round_points(drawn), write_steps(own.graph, drawn)


@inline
def _try_one_edge(search: StreetSearch, start_count: int) -> None:
    state = search.states[0]
    for first in range(start_count):
        for last in range(state.goal_count):
            start, end = search.joins[first], search.goal_joins[last]
            if start.edge == end.edge:
                between = stretch(search, search.graph.edges[start.edge], start.along, end.along)
                total = start.straight + between + end.straight
                if total <= state.limit:
                    state.limit = state.found = total
                    state.last_label, state.first_join, state.last_side = NONE, first, 2 * last


@inline
def _draw_streets(search: StreetSearch, drawing: Drawing) -> None:
    state, graph, labels = search.states[0], search.graph, search.frontier.labels
    # The frontier is empty, so `behind` is free to link each label of the way to the next.
    label, first = state.last_label, NONE
    while label != NONE:
        labels[label].behind = first
        first, label = label, labels[label].parent
    start = search.joins[state.first_join if first == NONE else labels[first].side >> 1]
    end = search.goal_joins[state.last_side >> 1]
    add_vertex(drawing, start.lat, start.lon, start.straight, NONE, False)
    label, along = first, start.along
    while label != NONE:
        own = labels[label]
        row = start.edge if label == first else own.side >> 1
        edge, backward = graph.edges[row], own.side & 1
        if label != first:
            along = edge.metres if backward else 0.0
        follow_edge(graph, drawing, row, along, 0.0 if backward else edge.metres)
        junction = graph.junctions[edge.tail if backward else edge.head]
        add_vertex(drawing, float(junction.lat), float(junction.lon), own.metres, row, junction.lift)
        label = own.behind
    if first != NONE:
        along = graph.edges[end.edge].metres if state.last_side & 1 else 0.0
    follow_edge(graph, drawing, end.edge, along, end.along)
    add_vertex(drawing, end.lat, end.lon, state.found - end.straight, end.edge, False)


@subroutine
def follow_edge(graph: StreetGraph, drawing: Drawing, edge: int, start: float, end: float) -> None:
    """Draw the points that lie between two positions along an edge."""
    first, last = graph.edges[edge].first_point, graph.edges[edge + 1].first_point - 1
    before = drawing.vertices[drawing.filled[0] - 1].metres
    for offset in range(1, last - first):
        point = graph.points[first + offset if end > start else last - offset]
        if min(start, end) < point.along < max(start, end):
            add_vertex(
                drawing, float(point.lat), float(point.lon), before + abs(point.along - start), edge, False
            )


@inline
def add_vertex(drawing: Drawing, lat: float, lon: float, metres: float, edge: int, lift: bool) -> None:
    if drawing.filled[0] < len(drawing.vertices):
        vertex = drawing.vertices[drawing.filled[0]]
        vertex.lat, vertex.lon, vertex.metres, vertex.edge, vertex.lift = lat, lon, metres, edge, lift
        drawing.filled[0] += 1


@inline
def round_points(drawing: Drawing) -> int:
    """Fill `lat` and `lon`, without repeating a point unless the line would have only one."""
    count = 0
    for index in range(drawing.filled[0]):
        lat = round(drawing.vertices[index].lat / _UNITS_PER_POLYLINE_UNIT)
        lon = round(drawing.vertices[index].lon / _UNITS_PER_POLYLINE_UNIT)
        drawing.lat[count], drawing.lon[count] = lat, lon
        count += count == 0 or lat != drawing.lat[count - 1] or lon != drawing.lon[count - 1]
    return max(count, 2)
