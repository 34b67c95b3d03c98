"""The best ways for a bike or a car, on the best-first loop: A* with a goal, else Dijkstra's search.

As in `search`, the frontier's order is coarse, and the search runs until no label is left. A point whose
preferred way passes the limit in metres stays unreached. A search for the shortest ways to such points may
then follow, in the same memory.
"""

from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import NONE, Floats, Ints
from transit.compiled.decorators import compiled_methods, inline, kernel, settled, subroutine
from transit.compiled.frontiers import TALLY, Buckets, empty_buckets, new_label
from transit.compiled.references import by_reference
from transit.search.loop import best_first
from transit.streets.map.extract import UNITS_PER_DEGREE
from transit.streets.map.graph import METRES_PER_UNIT, Records, StreetGraph, record
from transit.streets.map.reaching import OUT_OF_ROOM, Links
from transit.streets.map.roads import ON_FOOT, Pace, Roads
from transit.streets.map.search import ESTIMATE_SHARE, LONGEST_SEARCH, least_east_scale
from transit.streets.map.shortcuts import EAST, NORTH, SOUTH, WEST, Hierarchy
from transit.streets.map.snapping import JOIN, MOST_JOINS, snap

_FAR = 1e8  # more than any cost
_BUCKETS = 1 << 14
_FINEST_BUCKET = 0.5  # seconds
# Preferred ways are followed this far past the limit. Else a point whose best way is just too long would get
# a second best, and which one would depend on the order of the search.
_BEYOND_SHARE, _BEYOND_METRES = 0.1, 600

# A cost is seconds as they seem to the rider; see `roads`.
LABEL = record(cost=np.float64, seconds=np.float64, metres=np.float64, state=np.int32, behind=np.int32)
# How a label was reached. The parent of a first label is NONE less the index of its join.
TRAIL = record(parent=np.int32, side=np.int32)
# The best way to a point. It comes from `parent`, and leaves the street `along` the edge of `side`.
ARRIVAL = record(
    row=np.int32,
    parent=np.int32,
    side=np.int32,
    cost=np.float64,
    seconds=np.float64,
    metres=np.float64,
    along=np.float64,
    straight=np.float64,
)
SETTINGS = record(
    limit=np.float64,
    buckets_per_second=np.float64,
    goal_count=np.int64,  # of `goal_joins`
    goal_lat=np.float64,
    goal_lon=np.float64,
    east_scale=np.float64,
    least_pace=np.float64,  # the least cost of a metre
    ceiling=np.float64,  # the cost of the best way to the goal so far
    arrived=np.int64,  # the rows of `Arrivals.best` in use
    first_arrival=np.int64,  # The rows before this one, and likewise the labels, are an earlier search's.
    first_label=np.int64,
    dropped=np.bool_,  # A way has passed the limit.
)


class Totals(NamedTuple):
    cost: float
    seconds: float
    metres: float


class Arrivals(NamedTuple):
    best: Records
    place: Ints  # by row: its index in `best`, or NONE


class SearchMemory(NamedTuple):
    """What one thread's searches use over and over. Between searches `best` is zero."""

    frontier: Buckets
    trail: Records  # by label
    best: Floats  # by state: its cost less _FAR, so that untouched memory means "not reached"
    joins: Records
    goal_joins: Records
    settings: Records  # one SETTINGS


def new_memory(state_count: int, room: int) -> SearchMemory:
    frontier = empty_buckets(np.empty(room, LABEL), _BUCKETS, np.zeros(1, TALLY))
    joins, goal_joins = np.empty((2, MOST_JOINS), JOIN)
    trail, settings = np.empty(room, TRAIL), np.zeros(1, SETTINGS)
    return SearchMemory(frontier, trail, np.zeros(state_count), joins, goal_joins, settings)


@compiled_methods
class VehicleSearch(NamedTuple):
    graph: StreetGraph
    roads: Roads
    hierarchy: Hierarchy
    pace: Pace
    shortest: bool  # whether a way costs only by its metres; such a search adds to the last one's arrivals
    memory: SearchMemory
    arrivals: Arrivals

    def is_obsolete(self, label: int) -> bool:
        own = self.memory.frontier.labels[label]
        return bool(own.cost - _FAR > self.memory.best[own.state])

    def ends_at(self, label: int) -> bool:
        return False

    def expand(self, label: int) -> None:
        roads, hierarchy, memory = self.roads, self.hierarchy, self.memory
        state, goal_count = memory.frontier.labels[label].state + 0, memory.settings[0].goal_count
        for index in range(hierarchy.first_move[state], hierarchy.first_move[state + 1]):
            _make_move(self, label, hierarchy.moves[index])
        if _is_goal_below(self, state):
            for index in range(roads.first_move[state], roads.first_move[state + 1]):
                _make_move(self, label, roads.moves[index])
            for index in range(goal_count):
                _arrive_after(self, label, 0, memory.goal_joins[index])


@settled
@kernel
def reach_links(
    search: VehicleSearch, links: Links, lat: float, lon: float, profile: int, limit: float
) -> int:
    """Fill `arrivals` for the linked points within `limit` metres. Returns how many, or OUT_OF_ROOM."""
    own, linked = by_reference(search), by_reference(links)
    memory = own.memory
    join_count = _begin(own, lat, lon, profile, limit)
    for index in range(join_count):
        tail = own.graph.edges[memory.joins[index].edge].tail
        for position in range(linked.first[tail], linked.first[tail + 1]):
            _arrive_on_first_edge(own, index, linked.links[position].row, linked.links[position])
    _run(own, join_count)
    for label in range(memory.settings[0].first_label, memory.frontier.tallies[0].used + 1):
        if not own.is_obsolete(label):
            junction = own.roads.junction[memory.frontier.labels[label].state]
            for position in range(linked.first[junction], linked.first[junction + 1]):
                link = linked.links[position]
                if not NONE < own.arrivals.place[link.row] < memory.settings[0].first_arrival:
                    _arrive_after(own, label, link.row, link)
    return _finish(own, limit)


@settled
@kernel
def reach_goal(
    search: VehicleSearch, lat: float, lon: float, to_lat: float, to_lon: float, profile: int, limit: float
) -> int:
    """As `reach_links`, for one point, whose row is 0."""
    own = by_reference(search)
    memory, settings = own.memory, own.memory.settings[0]
    join_count = _begin(own, lat, lon, profile, limit)
    settings.goal_count = snap(own.graph, to_lat, to_lon, profile, memory.goal_joins)
    if settings.goal_count == 0:
        return 0
    settings.goal_lat, settings.goal_lon = to_lat * UNITS_PER_DEGREE, to_lon * UNITS_PER_DEGREE
    settings.east_scale = least_east_scale(to_lat, settings.limit)
    for goal in range(settings.goal_count):
        for index in range(join_count):
            _arrive_on_first_edge(own, index, 0, memory.goal_joins[goal])
    _run(own, join_count)
    return _finish(own, limit)


@inline
def _begin(search: VehicleSearch, lat: float, lon: float, profile: int, limit: float) -> int:
    """Returns the number of the start's joins."""
    settings, tally, roads = search.memory.settings[0], search.memory.frontier.tallies[0], search.roads
    if not search.shortest:
        settings.arrived = tally.used = 0
    settings.first_arrival, settings.first_label = settings.arrived, tally.used + 1
    beyond = 0 if search.shortest else _BEYOND_SHARE * limit + _BEYOND_METRES
    settings.limit, settings.ceiling = min(limit + beyond, LONGEST_SEARCH), inf
    settings.goal_count, settings.dropped = 0, False
    settings.least_pace = min(
        roads.seconds_per_metre[roads.top_speed], roads.seconds_per_metre[roads.off_street]
    )
    slowest = settings.least_pace if search.shortest else roads.seconds_per_metre[ON_FOOT]
    settings.buckets_per_second = 1 / max(_FINEST_BUCKET, settings.limit * slowest / _BUCKETS)
    return snap(search.graph, lat, lon, profile, search.memory.joins)


@subroutine
def _run(search: VehicleSearch, join_count: int) -> None:
    """Set off both ways along the edge of each join."""
    for index in range(join_count):
        join = search.memory.joins[index]
        for side in range(2 * join.edge, 2 * join.edge + 2):
            state = search.roads.state_after[side]
            if state != NONE:
                metres = join.along if side & 1 else search.graph.edges[join.edge].metres - join.along
                total = _with_part(search, Totals(0.0, 0.0, 0.0), side, metres, join.straight)
                _offer(search, state, total, NONE - index, side)
    best_first(search, search.memory.frontier)


@inline
def _finish(search: VehicleSearch, limit: float) -> int:
    """Clear the memory, and keep the arrivals that are within the limit."""
    memory, settings, arrivals = search.memory, search.memory.settings[0], search.arrivals
    for label in range(settings.first_label, memory.frontier.tallies[0].used + 1):
        memory.best[memory.frontier.labels[label].state] = 0
    count: int = settings.first_arrival
    for index in range(count, settings.arrived):
        row = arrivals.best[index].row
        if arrivals.best[index].metres > limit:
            arrivals.place[row], settings.dropped = NONE, True
        else:
            arrivals.best[count], arrivals.place[row] = arrivals.best[index], count
            count += 1
    settings.arrived = count
    return OUT_OF_ROOM if memory.frontier.tallies[0].full else count


@inline
def _with_stretch(
    search: VehicleSearch, before: Totals, metres: float, speed: int, reluctance: float
) -> Totals:
    usual = metres * search.roads.seconds_per_metre[speed]
    cost = metres * search.memory.settings[0].least_pace if search.shortest else usual * reluctance
    seconds = usual * (search.pace.walking if speed == ON_FOOT else search.pace.riding)
    return Totals(before.cost + cost, before.seconds + seconds, before.metres + metres)


@inline
def _with_part(search: VehicleSearch, before: Totals, side: int, metres: float, straight: float) -> Totals:
    """Add a part of an edge, and the straight bit between it and a point."""
    roads = search.roads
    on_street = _with_stretch(
        search, before, metres, roads.speed[side] + 0, float(roads.reluctance[side >> 1])
    )
    return _with_stretch(search, on_street, straight, roads.off_street, 1.0)


@inline
def _after_move(search: VehicleSearch, label: int, move: Any) -> Totals:
    own, pace = search.memory.frontier.labels[label], search.pace
    cost = move.metres * search.memory.settings[0].least_pace if search.shortest else move.cost
    seconds = move.riding * pace.riding + move.walking * pace.walking
    return Totals(own.cost + cost, own.seconds + seconds, own.metres + move.metres)


@inline
def _make_move(search: VehicleSearch, label: int, move: Any) -> None:
    _offer(search, move.target, _after_move(search, label, move), label, move.side)


@inline
def _offer(search: VehicleSearch, state: int, total: Totals, parent: int, side: int) -> None:
    """Queue a label, unless the state has a better one or the way cannot end within the limits."""
    memory, settings = search.memory, search.memory.settings[0]
    if total.cost - _FAR >= memory.best[state]:
        return
    to_go = _metres_to_goal(search, state)
    rank = total.cost + to_go * settings.least_pace
    if rank >= settings.ceiling:
        return
    if total.metres + to_go > settings.limit:
        settings.dropped = True
        return
    memory.best[state] = total.cost - _FAR
    label = new_label(memory.frontier.labels, memory.frontier.tallies[0])
    own = memory.frontier.labels[label]
    own.cost, own.seconds, own.metres, own.state = total.cost, total.seconds, total.metres, state
    memory.trail[label].parent, memory.trail[label].side = parent, side
    memory.frontier.push(label, min(int(rank * settings.buckets_per_second), _BUCKETS - 1))


@inline
def _metres_to_goal(search: VehicleSearch, state: int) -> float:
    """A lower bound, which is 0 with no goal."""
    settings = search.memory.settings[0]
    if not settings.goal_count:
        return 0.0
    at = search.graph.junctions[search.roads.junction[state]]
    north = (at.lat - settings.goal_lat) * METRES_PER_UNIT
    east = (at.lon - settings.goal_lon) * settings.east_scale
    return ESTIMATE_SHARE * sqrt(north * north + east * east)


@inline
def _is_goal_below(search: VehicleSearch, state: int) -> bool:
    """Whether an end of an edge that the goal joins lies in the state's box."""
    below, memory = search.hierarchy.below, search.memory
    for index in range(memory.settings[0].goal_count):
        edge = search.graph.edges[memory.goal_joins[index].edge]
        for junction in (edge.tail, edge.head):
            at = search.graph.junctions[junction]
            if (
                below[state, SOUTH] <= at.lat <= -below[state, NORTH]
                and below[state, WEST] <= at.lon <= -below[state, EAST]
            ):
                return True
    return False


@inline
def _arrive_on_first_edge(search: VehicleSearch, index: int, row: int, end: Any) -> None:
    """From the start's join `index` to a join or link, without passing a junction."""
    start = search.memory.joins[index]
    side = 2 * start.edge + (end.along < start.along)
    if start.edge == end.edge and (search.roads.state_after[side] != NONE or end.along == start.along):
        metres, straight = abs(end.along - start.along), start.straight + end.straight
        total = _with_part(search, Totals(0.0, 0.0, 0.0), side, metres, straight)
        _note(search, row, end, NONE - index, side, total)


@inline
def _arrive_after(search: VehicleSearch, label: int, row: int, end: Any) -> None:
    """From a label to a join or link, if the vehicle may move onto its edge."""
    roads, state = search.roads, search.memory.frontier.labels[label].state
    for index in range(roads.first_move[state], roads.first_move[state + 1]):
        move = roads.moves[index]
        if move.side >> 1 == end.edge:
            beyond = end.along if move.side & 1 else move.metres - end.along
            total = _with_part(search, _after_move(search, label, move), move.side, -beyond, end.straight)
            _note(search, row, end, label, move.side, total)


@inline
def _note(search: VehicleSearch, row: int, end: Any, parent: int, side: int, total: Totals) -> None:
    arrivals, settings = search.arrivals, search.memory.settings[0]
    place = arrivals.place[row]
    if place != NONE and (place < settings.first_arrival or arrivals.best[place].cost <= total.cost):
        return
    if total.metres > settings.limit:
        settings.dropped = True
        return
    if place == NONE:
        arrivals.place[row] = settings.arrived
        settings.arrived += 1
    best = arrivals.best[arrivals.place[row]]
    best.row, best.parent, best.side, best.along, best.straight = row, parent, side, end.along, end.straight
    best.cost, best.seconds, best.metres = total.cost, total.seconds, total.metres
    if settings.goal_count:
        settings.ceiling = total.cost
