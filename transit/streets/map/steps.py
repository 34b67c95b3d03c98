"""Turn-by-turn steps along a path: one at each turn, change of name, flight of stairs and lift."""

from math import atan2, cos, degrees
from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import NONE, Ints, Longs
from transit.compiled.decorators import inline, subroutine
from transit.streets.map.extract import CROSSING, ELEVATOR, STEPS, UNITS_PER_DEGREE
from transit.streets.map.graph import RADIANS_PER_UNIT, Records, StreetGraph, record

TURNS: tuple[Any, ...] = (
    *("straight", "slight_left", "slight_right", "left", "right", "sharp_left", "sharp_right", "u_turn"),
    *("depart", "stairs", "lift"),
)
_STRAIGHT, _SLIGHT, _PLAIN, _SHARP, _U_TURN, _DEPART, _STAIRS, _LIFT = (
    TURNS.index(turn)
    for turn in ("straight", "slight_left", "left", "sharp_left", "u_turn", "depart", "stairs", "lift")
)
_SLIGHT_FROM, _PLAIN_FROM, _SHARP_FROM, _U_TURN_FROM = 25, 55, 125, 165  # degrees
_SIGHT = 12.0  # metres over which a heading is taken, so that a kink at a kerb is no turn
_SHORTEST_STEP = 10.0  # metres; a shorter step is merged with the next
_NO_LENGTH = 0.01  # metres
_UNNAMED = 0

# A point of a path in 1e-7 degrees, with its metres from the start and the edge that leads to it, or NONE.
VERTEX = record(lat=np.float64, lon=np.float64, metres=np.float64, edge=np.int32, lift=np.bool_)
# `name` is a row of the map's names, `turn` a position in TURNS, and `distance` the metres to the next step.
STEP = record(
    name=np.int32, turn=np.int32, distance=np.float64, lat=np.float64, lon=np.float64, vertex=np.int64
)


class Drawing(NamedTuple):
    """One thread's memory for a path."""

    vertices: Records
    steps: Records
    lat: Ints  # the vertices in 1e-5 degrees
    lon: Ints
    filled: Longs  # one number: of `vertices`


@subroutine
def write_steps(graph: StreetGraph, drawing: Drawing) -> int:
    """Fill `steps` from `vertices`, and return how many there are."""
    vertices, steps, last = drawing.vertices, drawing.steps, drawing.filled[0] - 1
    steps[0].name, steps[0].turn, steps[0].vertex = _UNNAMED, _DEPART, 0
    count, previous, passed_lift = 1, NONE, False
    for at in range(1, last):
        row = vertices[at + 1].edge
        passed_lift |= vertices[at].lift and previous != NONE
        if row == NONE or (row == previous and not passed_lift):
            continue
        edge = graph.edges[row]
        passed_lift |= edge.kind == ELEVATOR
        if edge.kind == ELEVATOR or vertices[at + 1].metres - vertices[at].metres < _NO_LENGTH:
            continue
        if previous == NONE:
            steps[0].name = edge.name
        if passed_lift:
            count = _append(drawing, count, at, _LIFT, edge.name)
        if edge.kind == STEPS:
            if steps[count - 1].turn != _STAIRS:
                count = _append(drawing, count, at, _STAIRS, edge.name)
        elif previous != NONE and not passed_lift:
            keeps_name = edge.name == _UNNAMED and edge.flags & CROSSING != 0
            count = _turn_onto(drawing, count, at, edge.name, keeps_name)
        previous, passed_lift = row, False
    for index in range(count):
        step = steps[index]
        start, end = vertices[step.vertex], vertices[steps[index + 1].vertex if index + 1 < count else last]
        step.distance = end.metres - start.metres
        step.lat, step.lon = start.lat / UNITS_PER_DEGREE, start.lon / UNITS_PER_DEGREE
    return count


@inline
def _turn_onto(drawing: Drawing, count: int, at: int, name: int, keeps_name: bool) -> int:
    """Add a step for a new edge at vertex `at` if a rider needs one. Returns the new count."""
    current, start = drawing.steps[count - 1], at
    if drawing.vertices[at].metres - drawing.vertices[current.vertex].metres < _SHORTEST_STEP:
        if current.turn in (_DEPART, _LIFT):
            current.name = name
            return count
        if current.turn != _STAIRS:
            count, start = count - 1, current.vertex
            current = drawing.steps[count - 1]
    turn = _turn(_heading(drawing, at, 1) - _heading(drawing, start, -1) + 180)
    if turn < _PLAIN and (keeps_name or name == current.name) and current.turn != _STAIRS:
        return count
    return _append(drawing, count, start, turn, name)


@inline
def _append(drawing: Drawing, count: int, vertex: int, turn: int, name: int) -> int:
    if count == len(drawing.steps):
        return count
    step = drawing.steps[count]
    step.name, step.turn, step.vertex = name, turn, vertex
    return count + 1


@inline
def _heading(drawing: Drawing, at: int, direction: int) -> float:
    """Degrees from north in which the path lies from vertex `at`: ahead for `direction` 1, behind for -1."""
    vertices, far = drawing.vertices, at
    here = vertices[at]
    # The first and last vertices are off the street.
    while 1 <= far + direction < drawing.filled[0] - 1 and abs(vertices[far].metres - here.metres) < _SIGHT:
        far += direction
    lat, lon = vertices[far].lat, vertices[far].lon
    beyond = abs(vertices[far].metres - here.metres) - _SIGHT
    if beyond > 0:
        near = vertices[far - direction]
        share = beyond / abs(vertices[far].metres - near.metres)
        lat, lon = lat + (near.lat - lat) * share, lon + (near.lon - lon) * share
    return degrees(atan2((lon - here.lon) * cos(here.lat * RADIANS_PER_UNIT), lat - here.lat))


@inline
def _turn(clockwise: float) -> int:
    angle = (clockwise + 180) % 360 - 180
    size, to_the_right = abs(angle), int(angle > 0)
    if size < _SLIGHT_FROM:
        return _STRAIGHT
    if size >= _U_TURN_FROM:
        return _U_TURN
    return (_SLIGHT if size < _PLAIN_FROM else _PLAIN if size < _SHARP_FROM else _SHARP) + to_the_right
