"""What is kept of one OpenStreetMap file, as immutable arrays. The graph is derived from it.

Columns follow the rules of `transit.network.tables`. Positions are in 1e-7 degrees, and ids are those of
OpenStreetMap, by which several extracts join.
"""

from dataclasses import dataclass

from transit.base.arrays import Bools, Bytes, Ints, Longs, Texts

UNITS_PER_DEGREE = 10_000_000
OSM_ATTRIBUTION = "© OpenStreetMap contributors, ODbL"

# `Ways.kind` is an index into this list. It is stored, so a new kind goes at the end.
WAY_KINDS = (
    *("motorway", "motorway_link", "trunk", "trunk_link", "primary", "primary_link", "secondary"),
    *("secondary_link", "tertiary", "tertiary_link", "unclassified", "residential", "living_street", "road"),
    *("service", "track", "busway", "pedestrian", "footway", "path", "cycleway", "bridleway", "corridor"),
    *("platform", "steps", "elevator"),
)
STEPS, ELEVATOR = WAY_KINDS.index("steps"), WAY_KINDS.index("elevator")

# The bits of `Ways.flags`. A bike that is allowed where a PUSH bit is set must be pushed in that direction.
# NO_THROUGH_CARS marks a way that a car may use only to reach a place on it.
# With PRIVATE_ROAD, no way by car may lead from a public road along it to another.
BRIDGE, TUNNEL, CROSSING, PUSH_FORWARD, PUSH_BACKWARD, NO_THROUGH_CARS, PRIVATE_ROAD = (
    1 << bit for bit in range(7)
)

# In `Nodes.closed`: a gate or boom that may well be shut to cars, and one that opens only for those who have
# business behind it. The bit of CAR is set for that too.
GATED, PRIVATE_GATE = 1 << 7, 1 << 6

ADDRESS, STREET, LANDMARK = range(3)  # Places.kind
PLACE_KINDS = ("address", "street", "landmark")


@dataclass(frozen=True)
class Nodes:
    """The nodes of the ways, sorted by id."""

    id: Longs
    lat: Ints
    lon: Ints
    closed: Bytes  # bit `profile` is set if that profile cannot pass; see also GATED
    lift: Bools


@dataclass(frozen=True)
class Ways:
    """A way with missing nodes has a row for each part, and a square one for each line across it."""

    id: Longs
    allowed: Bytes  # see `profiles`
    kind: Bytes
    flags: Bytes
    speed: Bytes  # of a car, in km/h
    name: Ints  # a row of `Extract.names`; row 0 is ""
    first_node: Ints  # in `Extract.way_nodes`


@dataclass(frozen=True)
class TurnRestrictions:
    """For cars. The turn is made at `via_node`, or along the via ways if it has any."""

    from_way: Longs
    via_node: Longs
    to_way: Longs
    only: Bools  # True: no other turn may be made. False: this one may not.
    first_via_way: Ints  # in `Extract.via_ways`


@dataclass(frozen=True)
class CarParks:
    """Those that are mapped for park and ride."""

    name: Texts
    lat: Ints
    lon: Ints


@dataclass(frozen=True)
class Places:
    """What a rider may search for. A street has one row for each of its separate stretches."""

    id: Texts  # "n", "w" or "r" and the id of the object; one object may be both address and landmark
    kind: Bytes
    name: Texts  # of an address, the street
    number: Texts  # the house number
    category: Texts  # of a landmark, its main tag, such as "tourism=museum"
    other_names: Texts  # a line "key=name" for each of `name:sv`, `alt_name` and the like
    locality: Texts
    lat: Ints
    lon: Ints


@dataclass(frozen=True, eq=False)
class Extract:
    nodes: Nodes
    ways: Ways
    way_nodes: Ints  # rows of `nodes`
    names: Texts
    restrictions: TurnRestrictions
    via_ways: Longs
    car_parks: CarParks
    places: Places
    attribution: str  # the credit that must be shown with its data, or ""
