"""Which streets a point should join: not a loose scrap, and a bridge or tunnel only if it is much nearer."""

import numpy as np

from transit.base.arrays import Bools, Bytes, Floats, Ints, Longs
from transit.compiled.decorators import inline, kernel
from transit.streets.map.extract import BRIDGE, ELEVATOR, PRIVATE_ROAD, TUNNEL, WAY_KINDS
from transit.streets.map.graph import NO_JOIN, Records, StreetGraph
from transit.streets.map.profiles import CAR, PROFILES, WALK, WHEELCHAIR, both_ways
from transit.streets.map.round_trips import round_trip_metres

# A component is a set of streets that are connected. The longest one of a map is never too short.
SCRAP_METRES = 300  # a shorter component is a loose scrap
ISLAND_METRES = 3000  # a shorter one is an island or an enclosed yard, and yields to a street nearby
CLOSED_OFF_METRES = 20_000  # for a car, a shorter one is a campus behind barriers, or a one-way trap
LANDING_METRES = 50  # for a wheelchair, a shorter one is a doorstep or a landing between stairs

ISLAND_HANDICAP, LANDING_HANDICAP, BRIDGE_HANDICAP, TUNNEL_HANDICAP = 60, 25, 50, 100
CLOSED_OFF_HANDICAP, SIDE_ROAD_HANDICAP = 150, 20  # A side road is a track or is on private ground.
_NEVER_JOINED = [WAY_KINDS.index("motorway"), WAY_KINDS.index("motorway_link"), ELEVATOR]


def handicaps_of(junctions: Records, edges: Records) -> Bytes:
    """`StreetGraph.handicaps`."""
    level = np.where(edges["flags"] & TUNNEL, TUNNEL_HANDICAP, 0).astype(np.uint8)
    level[(edges["flags"] & BRIDGE != 0) & (level == 0)] = BRIDGE_HANDICAP
    handicaps = np.empty((len(edges), len(PROFILES)), np.uint8)
    metres = {profile: component_metres(junctions, edges, profile) for profile in PROFILES}
    for profile, handicap in zip(PROFILES, handicaps.T, strict=True):
        # A platform behind steps is no scrap for a wheelchair. It is a place that it cannot get to.
        size = metres[WALK if profile == WHEELCHAIR else profile]
        handicap[:] = level
        if profile == CAR:
            is_closed_off = round_trip_metres(junctions, edges) < CLOSED_OFF_METRES
            handicap[is_closed_off] += CLOSED_OFF_HANDICAP
            is_side_road = private_ground(junctions, edges) | (edges["kind"] == WAY_KINDS.index("track"))
            handicap[~is_closed_off & is_side_road] += SIDE_ROAD_HANDICAP
        else:
            handicap[size < ISLAND_METRES] += ISLAND_HANDICAP
        if profile == WHEELCHAIR:
            handicap[metres[profile] < LANDING_METRES] += LANDING_HANDICAP
        unusable = (edges["allowed"] & both_ways(profile) == 0) | np.isin(edges["kind"], _NEVER_JOINED)
        handicap[unusable | (size < SCRAP_METRES)] = NO_JOIN
    return handicaps.ravel()


def private_ground(junctions: Records, edges: Records) -> Bools:
    """By edge, whether it is a private road, or in a small group that no public road leads to."""
    public = (edges["allowed"] & both_ways(CAR) != 0) & (edges["flags"] & PRIVATE_ROAD == 0)
    passable = junctions["closed"] >> CAR & 1 == 0
    return _metres_of_each(*_components(edges, public, passable)) < CLOSED_OFF_METRES


def scrap_edges(graph: StreetGraph) -> Longs:
    """One edge of each loose scrap, as a walker finds them."""
    _, metres = components(graph.junctions[:-1], graph.edges[:-1], WALK)
    return np.flatnonzero((metres > 0) & (metres < min(SCRAP_METRES, metres.max())))


def component_metres(junctions: Records, edges: Records, profile: int) -> Floats:
    """For each edge, the length of its component: infinite for the longest, 0 if it cannot be used."""
    return _metres_of_each(*components(junctions, edges, profile))


def _metres_of_each(component: Ints, metres: Floats) -> Floats:
    if metres.any():
        metres[metres.argmax()] = np.inf
    return metres[component]


def components(junctions: Records, edges: Records, profile: int) -> tuple[Ints, Floats]:
    """For each edge, the first edge of its component; and for that first edge, the component's length."""
    usable = edges["allowed"] & both_ways(profile) != 0
    return _components(edges, usable, junctions["closed"] >> profile & 1 == 0)


def _components(edges: Records, usable: Bools, passable: Bools) -> tuple[Ints, Floats]:
    component = np.arange(len(edges) + len(passable), dtype=np.int32)
    _unite(edges, usable, passable, component)
    component = component[: len(edges)]
    return component, np.bincount(component, edges["metres"] * usable).astype(np.float64)


@inline
def _root(parent: Ints, member: int) -> int:
    while parent[member] != member:
        parent[member] = parent[parent[member]]
        member = parent[member]
    return member


@kernel
def _unite(edges: Records, usable: Bools, passable: Bools, parent: Ints) -> None:
    """Union-find over the edges, followed by the junctions. Each edge ends up pointing at its root."""
    for edge in range(len(edges)):
        for junction in (edges[edge].tail, edges[edge].head):
            if usable[edge] and passable[junction]:
                one, other = _root(parent, edge), _root(parent, len(edges) + junction)
                parent[max(one, other)] = min(one, other)
    for edge in range(len(edges)):
        parent[edge] = _root(parent, edge)
