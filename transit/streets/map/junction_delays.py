"""The seconds that a car loses at a junction, by the roads that meet there and by how sharply it turns."""

import numpy as np

from transit.base.arrays import Bools, Floats, Ints
from transit.streets.map.extract import WAY_KINDS
from transit.streets.map.graph import RADIANS_PER_UNIT, StreetGraph

# A road gives way to those before it in this list, and to its equals. Other kinds come after all of them.
_PRIORITY = ("trunk", "primary", "secondary", "tertiary", "unclassified", "residential")
_MERGING = ("motorway", "motorway_link", "trunk_link")  # Traffic joins and leaves these without stopping.

_GIVING_WAY, _PASSING_SIDE_STREET, _TURNING = 6.0, 1.0, 4.0  # seconds
_WIDEST_BEND = np.radians(45)  # A sharper change of direction is a turn.


def junction_delays(graph: StreetGraph, drivable: Bools, before: Ints, after: Ints) -> Floats:
    """For each move from a side of `before` onto its side of `after`. `drivable` is by edge.

    A move and its reverse lose the same time, so this serves searches in both directions.
    """
    edges, last_rank = graph.edges[:-1], len(_PRIORITY)
    kinds = [kind.removesuffix("_link") for kind in WAY_KINDS]
    by_kind = [_PRIORITY.index(kind) if kind in _PRIORITY else last_rank for kind in kinds]
    rank = np.array(by_kind, np.int8)[edges["kind"]]
    junction = np.where(after & 1, edges["head"][after >> 1], edges["tail"][after >> 1])
    left, joined = rank[before >> 1], rank[after >> 1]

    best_other = np.full(len(before), last_rank + 1, np.int8)  # the rank of the best road that is not taken
    for each in range(last_rank, -1, -1):
        ends = [edges[end][drivable & (rank == each)] for end in ("tail", "head")]
        arms = np.bincount(np.concatenate(ends), minlength=len(graph.junctions))
        best_other[arms[junction] - (left == each) - (joined == each) > 0] = each

    crossing = np.where(best_other <= np.maximum(left, joined), _GIVING_WAY, _PASSING_SIDE_STREET)
    heading = _headings(graph)
    turns = np.cos(heading[after] - heading[before ^ 1]) > -np.cos(_WIDEST_BEND)
    merging = np.isin(edges["kind"], [WAY_KINDS.index(kind) for kind in _MERGING])
    flows = (best_other > last_rank) | (merging[before >> 1] & merging[after >> 1])
    return np.where(flows, 0.0, crossing * (best_other < last_rank) + _TURNING * turns)


def _headings(graph: StreetGraph) -> Floats:
    """By side, the direction in which it sets off, in radians."""
    first_point, lat, lon = graph.edges["first_point"], graph.points["lat"], graph.points["lon"]
    start = np.stack((first_point[:-1], first_point[1:] - 1), axis=1).ravel()
    onward = start + np.tile([1, -1], len(first_point) - 1)
    east = (lon[onward].astype(np.float64) - lon[start]) * np.cos(lat[start] * RADIANS_PER_UNIT)
    headings: Floats = np.arctan2(east, lat[onward] - lat[start])
    return headings
