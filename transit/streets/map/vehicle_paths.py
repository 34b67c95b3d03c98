"""The shape and the steps of a way that a vehicle's search has found."""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Ints
from transit.compiled.decorators import allocating_kernel, inline, kernel, settled
from transit.compiled.references import by_reference
from transit.streets.map.extract import UNITS_PER_DEGREE
from transit.streets.map.graph import Records, StreetGraph
from transit.streets.map.steps import Drawing, write_steps
from transit.streets.map.street_map import MapTables, StreetPath, drawn_path
from transit.streets.map.tracing import add_vertex, follow_edge, new_drawing, round_points

_POINTS_AT_THE_ENDS = 8


class WayEnd(NamedTuple):
    """A point, and where it joins the first or last edge of a way."""

    lat: float
    lon: float
    along: float
    straight: float


@allocating_kernel
def sides_back(trail: Records, halves: Ints, parent: int, last_side: int) -> tuple[Ints, int]:
    """The sides of a way from the last that the search met to the first, and the index of its first join."""
    sides = [last_side]
    while parent > NONE:
        waiting = [trail[parent].side + 0]
        while waiting:
            side = waiting.pop()
            if side > NONE:
                sides.append(side)
            else:
                waiting.append(halves[NONE - side, 0] + 0)
                waiting.append(halves[NONE - side, 1] + 0)
        parent = trail[parent].parent
    return np.array(sides, np.int32), NONE - parent


def path_along(tables: MapTables, sides: Ints, start: WayEnd, end: WayEnd, metres: float) -> StreetPath:
    first_point, edges = tables.graph.edges["first_point"], sides >> 1
    drawing = new_drawing(int((first_point[edges + 1] - first_point[edges]).sum()) + _POINTS_AT_THE_ENDS)
    return drawn_path(drawing, metres, *_draw(tables.graph, drawing, sides, start, end))


@settled
@kernel
def _draw(streets: StreetGraph, drawing: Drawing, sides: Ints, start: WayEnd, end: WayEnd) -> tuple[int, int]:
    """Returns the numbers of points and of steps."""
    graph, drawn, metres = by_reference(streets), by_reference(drawing), start.straight
    add_vertex(drawn, start.lat * UNITS_PER_DEGREE, start.lon * UNITS_PER_DEGREE, 0.0, NONE, False)
    lat, lon = _position(graph, sides[0] >> 1, start.along)
    add_vertex(drawn, lat, lon, metres, NONE, False)
    for index in range(len(sides)):
        row, backward, is_last = sides[index] >> 1, sides[index] & 1, index == len(sides) - 1
        edge = graph.edges[row]
        enters = start.along if index == 0 else edge.metres * backward
        leaves = end.along if is_last else edge.metres * (1 - backward)
        follow_edge(graph, drawn, row, enters, leaves)
        metres += abs(leaves - enters)
        lat, lon = _position(graph, row, leaves)
        lift = graph.junctions[edge.tail if backward else edge.head].lift and not is_last
        add_vertex(drawn, lat, lon, metres, row, lift)
    add_vertex(
        drawn, end.lat * UNITS_PER_DEGREE, end.lon * UNITS_PER_DEGREE, metres + end.straight, NONE, False
    )
    return round_points(drawn), write_steps(graph, drawn)


@inline
def _position(graph: StreetGraph, edge: int, along: float) -> tuple[float, float]:
    point = graph.edges[edge].first_point + 0
    while point + 2 < graph.edges[edge + 1].first_point and graph.points[point + 1].along < along:
        point += 1
    one, other = graph.points[point], graph.points[point + 1]
    share = (along - one.along) / (other.along - one.along) if other.along > one.along else 0.0
    return one.lat * (1 - share) + other.lat * share, one.lon * (1 - share) + other.lon * share
