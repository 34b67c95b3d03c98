"""The graph that is searched. An edge is the part of a way between two junctions, and has an arc at each end.

Tables are arrays of records, so that a search finds what it needs of a row in one cache line. A table with
a `first_x` field has one more row, which closes the last.
"""

from math import pi
from typing import NamedTuple

import numpy as np

from transit.base.arrays import Bytes, Ints, Longs
from transit.base.earth import EARTH_RADIUS
from transit.base.records import Records as Records
from transit.base.records import record as record
from transit.streets.map.extract import UNITS_PER_DEGREE
from transit.streets.map.profiles import PROFILES

RADIANS_PER_UNIT = pi / 180 / UNITS_PER_DEGREE
METRES_PER_UNIT = EARTH_RADIUS * RADIANS_PER_UNIT  # northward

CELL_BITS = 13  # a cell of the grid is 91 m high
LONGEST_PIECE = 40.0  # metres; a segment is listed in the cell of the middle of each piece of it
NO_JOIN = 255  # as a handicap: no point joins the street here

JUNCTION = record(first_arc=np.int32, lat=np.int32, lon=np.int32, closed=np.uint8, lift=np.bool_)
# `side` is twice the edge, plus one if the arc runs from the edge's head to its tail.
ARC = record(metres=np.float64, target=np.int32, side=np.int32)
EDGE = record(
    metres=np.float64,
    first_point=np.int32,
    tail=np.int32,
    head=np.int32,
    way=np.int32,
    name=np.int32,
    allowed=np.uint8,
    kind=np.uint8,
    flags=np.uint8,
)
POINT = record(lat=np.int32, lon=np.int32, along=np.float64)  # `along` is in metres from the edge's tail
SEGMENT = record(point=np.int32, edge=np.int32)  # from `point` to the next


class StreetGraph(NamedTuple):
    junctions: Records
    arcs: Records
    arc_allowed: Bytes  # forward is away from the arc's junction
    edges: Records
    points: Records
    # For each edge, then each profile: the metres by which the edge seems farther from a point than it is.
    handicaps: Bytes
    cells: Longs  # sorted: the row of the grid times 2**32, plus the column
    first_segment: Ints  # by cell
    segments: Records


HANDICAPS_PER_EDGE = len(PROFILES)
