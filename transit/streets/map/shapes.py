"""Draws many walks of known lengths in one compiled call."""

from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import Bytes, Floats, Ints
from transit.base.records import Records
from transit.compiled.decorators import inline, kernel, settled_by_reference
from transit.network.geometry import BETWEEN_LINES, LONGEST_POINT, write_line, write_onward, write_point
from transit.streets.map.reaching import OUT_OF_ROOM
from transit.streets.map.search import StreetSearch
from transit.streets.map.steps import STEP, Drawing
from transit.streets.map.tracing import shortest_way

METRES_TOLERANCE = 0.51  # searches keep a change's distance in whole metres


class Shapes(NamedTuple):
    """One thread's memory for the shapes of some walks, each after the one before."""

    polylines: Bytes  # each is followed by BETWEEN_LINES
    steps: Records
    step_counts: Ints  # by walk; there is room for each, since each takes a character of `polylines`


def new_shapes(room: int) -> Shapes:
    return Shapes(np.empty(room, np.uint8), np.empty(room, STEP), np.empty(room, np.int32))


@settled_by_reference
@kernel
def draw_walks(
    search: StreetSearch, drawing: Drawing, shapes: Shapes, walks: Floats, profile: int
) -> tuple[int, int]:
    """Returns the length of the polylines or OUT_OF_ROOM, and the number of steps.

    A row of `walks` is the latitude and longitude of each end, and the metres. A walk that the map has no way
    of that length for is a straight line with no steps.
    """
    text, length, step_count = shapes.polylines, 0, 0
    for walk in range(len(walks)):
        ends, metres = (walks[walk, 0], walks[walk, 1], walks[walk, 2], walks[walk, 3]), walks[walk, 4]
        found, points, steps = shortest_way(search, drawing, *ends, profile, metres + METRES_TOLERANCE, True)
        longest = length + (points + 2) * LONGEST_POINT
        if points == OUT_OF_ROOM or longest >= len(text) or step_count + steps > len(shapes.steps):
            return OUT_OF_ROOM, 0
        if points and found >= metres - METRES_TOLERANCE:
            length = write_point(drawing.lat[0], drawing.lon[0], text, length)
            length = write_onward(drawing.lat, drawing.lon, 0, points - 1, text, length)
        else:
            length, steps = write_line(*ends, text, length), 0
        for step in range(steps):
            _copy_step(drawing.steps[step], shapes.steps[step_count + step])
        text[length], shapes.step_counts[walk] = BETWEEN_LINES, steps
        length, step_count = length + 1, step_count + steps
    return length, step_count


@inline
def _copy_step(step: Any, copy: Any) -> None:
    copy.name, copy.turn, copy.distance = step.name, step.turn, step.distance
    copy.lat, copy.lon, copy.vertex = step.lat, step.lon, step.vertex
