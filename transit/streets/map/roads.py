"""The streets as one kind of vehicle may move along them: a directed graph of states.

A bike's state is a junction. A car's is the side of an edge that it has just driven, so that it knows where
it may turn; in the middle of a restriction over several ways it is all that was driven of that restriction.
On private ground it also tells whether the car has come from a public road.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import NONE, Bools, Bytes, Floats, Ints, first_rows, pair_keys, spread
from transit.streets.map.extract import (
    GATED,
    NO_THROUGH_CARS,
    PRIVATE_GATE,
    PUSH_BACKWARD,
    PUSH_FORWARD,
    WAY_KINDS,
)
from transit.streets.map.graph import Records, record
from transit.streets.map.junction_delays import junction_delays
from transit.streets.map.profiles import BACKWARD, BIKE, CAR
from transit.streets.map.scraps import private_ground
from transit.streets.map.street_map import MapTables
from transit.streets.map.turn_restrictions import Sides, forbidden_sequences

# The way is chosen for a rider of the usual speeds, in metres a second. A `Pace` then gives it their time.
_USUAL_WALK, _USUAL_RIDE = 1.3, 4.5
_KM_PER_HOUR = 3.6  # in one metre a second
# A speed is a car's km/h, or one of these.
ON_FOOT, RIDDEN = 0, 1

# How much longer a second seems on some kinds of way. It chooses the way, and does not change its time.
_RELUCTANCE = {
    BIKE: {"trunk": 1.75, "primary": 1.375, "secondary": 1.125, "track": 1.25, "path": 1.25},
    CAR: {"unclassified": 1.25, "residential": 1.25, "living_street": 1.25, "service": 1.25, "track": 4.0},
}
# A driver would go so many seconds round, rather than pass a gate, or enter or leave a road that is not for
# through traffic.
_GATE_PENALTY = 300

# `cost` is seconds as they seem to the rider. `riding` and `walking` are seconds at the usual speeds.
TOTALS = ("cost", "riding", "walking", "metres")
MOVE = record(**dict.fromkeys(TOTALS, np.float64), target=np.int32, side=np.int32)


class Pace(NamedTuple):
    """How many times as long as usual a rider takes."""

    riding: float
    walking: float


class Roads(NamedTuple):
    """For searches in one direction. If that is against the direction of travel, so are all sides."""

    first_move: Ints  # by state
    moves: Records  # each through a junction and along the whole of a side
    junction: Ints  # by state
    state_after: Ints  # by side, for a vehicle that starts on it; NONE if the side is barred
    speed: Bytes  # by side
    reluctance: NDArray[np.float32]  # by edge
    seconds_per_metre: Floats  # by speed
    off_street: int  # the speed on the straight bit between a point and the street
    top_speed: int


class _States(NamedTuple):
    """Those of a car, and its moves, sorted by source."""

    last_side: Ints  # by state
    source: Ints  # by move
    side: Ints
    target: Ints


def car_pace(walk_speed: float) -> Pace:
    return Pace(1.0, _USUAL_WALK / walk_speed)


def bike_pace(bike_speed: float, walk_speed: float) -> Pace:
    """A bike is pushed at a walk, and never faster than it is ridden."""
    return Pace(_USUAL_RIDE / bike_speed, _USUAL_WALK / min(walk_speed, bike_speed))


def no_roads() -> Roads:
    rows, reluctance = np.zeros(1, np.int32), np.empty(0, np.float32)
    return Roads(
        rows,
        np.empty(0, MOVE),
        rows[:0],
        rows[:0],
        np.empty(0, np.uint8),
        reluctance,
        np.ones(2),
        RIDDEN,
        RIDDEN,
    )


def build_roads(tables: MapTables, profile: int, leaving: bool) -> Roads:
    graph, edges = tables.graph, tables.graph.edges[:-1]
    travelled = _by_side(edges["allowed"] >> profile & 1, edges["allowed"] >> profile + BACKWARD & 1) != 0
    turned = np.arange(len(travelled)) ^ (not leaving)
    usable, speed = travelled[turned], _speeds(tables, profile)[turned]
    start, end = _by_side(edges["tail"], edges["head"]), _by_side(edges["head"], edges["tail"])
    passable = graph.junctions["closed"][:-1] >> profile & 1 == 0
    if profile == CAR:
        passable |= graph.junctions["closed"][:-1] & PRIVATE_GATE != 0
    exits = graph.arcs["side"][(usable & passable[start])[graph.arcs["side"]]]
    state_after = np.full(len(usable), NONE, np.int32)
    seconds_per_metre = _KM_PER_HOUR / np.arange(speed.max(initial=RIDDEN) + 1.0).clip(1)
    seconds_per_metre[ON_FOOT] = 1 / _USUAL_WALK
    if profile == CAR:
        forbidden = forbidden_sequences(tables, travelled)
        if not leaving:
            forbidden = {tuple(side ^ 1 for side in reversed(sides)) for sides in forbidden}
        state_after[usable] = np.arange(np.count_nonzero(usable))
        private, closed = private_ground(graph.junctions[:-1], edges), graph.junctions["closed"][start]
        before, after = _turns(np.flatnonzero(usable), end, exits, first_rows(start[exits], len(passable)))
        is_open = private[before >> 1] | private[after >> 1] | (closed[after] & PRIVATE_GATE == 0)
        states = _restricted(state_after, before[is_open], after[is_open], forbidden)
        last_side, source, side, target = _private_only_at_ends(states, private)
        junction, before = end[last_side], last_side[source]
        delay = junction_delays(graph, travelled[::2] | travelled[1::2], before, side)
        penalty = _penalties(edges, private, before, side, closed[side])
    else:
        state_after[usable], seconds_per_metre[RIDDEN] = end[usable], 1 / _USUAL_RIDE
        junction, source, side, target = (
            np.arange(len(passable), dtype=np.int32),
            start[exits],
            exits,
            end[exits],
        )
        delay = penalty = np.zeros(len(side))
    by_kind = [_RELUCTANCE[profile].get(kind.removesuffix("_link"), 1) for kind in WAY_KINDS]
    reluctance = np.array(by_kind, np.float32)[edges["kind"]]

    moves = np.zeros(len(side), MOVE)
    moves["target"], moves["side"], moves["metres"] = target, side, edges["metres"][side >> 1]
    seconds, is_pushed = moves["metres"] * seconds_per_metre[speed[side]], speed[side] == ON_FOOT
    moves["riding"], moves["walking"] = seconds * ~is_pushed + delay, seconds * is_pushed
    moves["cost"] = seconds * reluctance[side >> 1] + delay + penalty
    return Roads(
        first_rows(source, len(junction)), moves, junction, state_after, speed, reluctance, seconds_per_metre,
        ON_FOOT if profile == CAR else RIDDEN, int(speed[usable].max(initial=RIDDEN)),
    )  # fmt: skip


def _by_side(forward: Records, backward: Records) -> Records:
    return np.stack([forward, backward], axis=1).ravel()


def _speeds(tables: MapTables, profile: int) -> Bytes:
    edges = tables.graph.edges[:-1]
    if profile == CAR:
        return np.repeat(tables.ways.speed[edges["way"]], 2)
    pushed = _by_side(edges["flags"] & PUSH_FORWARD, edges["flags"] & PUSH_BACKWARD)
    return np.where(pushed, ON_FOOT, RIDDEN).astype(np.uint8)


def _penalties(edges: Records, private: Bools, before: Ints, after: Ints, closed: Bytes) -> Floats:
    """For each move from one side to the next, by way of a junction with these bits of `Nodes.closed`."""
    no_through = (
        private | (edges["flags"] & NO_THROUGH_CARS != 0) | (edges["kind"] == WAY_KINDS.index("track"))
    )
    crosses_border = no_through[before >> 1] != no_through[after >> 1]
    obstacles: Floats = crosses_border.astype(np.float64) + (closed & GATED != 0)
    return _GATE_PENALTY * obstacles


def _turns(sides: Records, end: Ints, exits: Ints, first_exit: Ints) -> tuple[Ints, Ints]:
    """Each side beside each that may follow it. A car turns back only where the road ends."""
    counts = np.diff(first_exit)[end[sides]]
    rows, which = spread(first_exit[end[sides]], counts)
    before, after = sides[which].astype(np.int32), exits[rows]
    is_dead_end = (counts == 1) & (np.bincount(end[sides])[end[sides]] == 1)
    kept = (before != after ^ 1) | is_dead_end[which]
    return before[kept], after[kept]


def _restricted(state_after: Ints, before: Ints, after: Ints, forbidden: set[Sides]) -> _States:
    pairs = np.array([sides for sides in forbidden if len(sides) == 2], np.int32).reshape(-1, 2)
    kept = ~np.isin(pair_keys(before, after), pair_keys(*pairs.T))
    before, after = before[kept], after[kept]
    source, target, last_side = state_after[before], state_after[after], np.flatnonzero(state_after != NONE)
    first = first_rows(source, len(last_side))
    begun = sorted({sides[:length] for sides in forbidden for length in range(2, len(sides))})
    states = {sides: len(last_side) + index for index, sides in enumerate(begun)}

    def rows_after(side: int) -> range:
        return range(first[state_after[side]], first[state_after[side] + 1])

    added = []
    for sides, state in states.items():
        for row in rows_after(sides[0]) if len(sides) == 2 else ():
            if after[row] == sides[1]:
                target[row] = state
        for side in after[rows_after(sides[-1])].tolist():
            endings = [(*sides[start:], side) for start in range(len(sides))]  # the longest first
            if forbidden.isdisjoint(endings):
                onward = next((states[ending] for ending in endings if ending in states), state_after[side])
                added.append((state, side, onward))
    more_sources, more_sides, more_targets = np.array(added, np.int32).reshape(-1, 3).T
    return _States(
        np.append(last_side, [sides[-1] for sides in begun]).astype(np.int32),
        np.append(source, more_sources),
        np.append(after, more_sides),
        np.append(target, more_targets),
    )


def _private_only_at_ends(states: _States, private: Bools) -> _States:
    """A car that enters private ground moves on in copies of its states, from which no move leads out."""
    last_side, source, side, target = states
    is_private, stays_inside = private[last_side >> 1], private[side >> 1]
    copy = (len(last_side) + np.cumsum(is_private) - 1).astype(np.int32)
    inside = is_private[source] & stays_inside
    return _States(
        np.append(last_side, last_side[is_private]),
        np.append(source, copy[source[inside]]),
        np.append(side, side[inside]),
        np.append(np.where(stays_inside & ~inside, copy[target], target), copy[target[inside]]),
    )
