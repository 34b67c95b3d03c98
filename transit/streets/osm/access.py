"""Who may use a way or pass a node, by its tags."""

import re
from collections.abc import Mapping
from math import radians, tan
from typing import NamedTuple

from transit.streets.map.extract import (
    BRIDGE,
    CROSSING,
    GATED,
    NO_THROUGH_CARS,
    PRIVATE_GATE,
    PRIVATE_ROAD,
    PUSH_BACKWARD,
    PUSH_FORWARD,
    TUNNEL,
    WAY_KINDS,
)
from transit.streets.map.profiles import BACKWARD, BIKE, CAR, WALK, WHEELCHAIR

Tags = Mapping[str, str]

WAY_KEYS = ("highway", "railway", "public_transport", "man_made")  # a street has one of these
NODE_KEYS = ("barrier", "highway", "kerb", "wheelchair", "access", "foot", "locked")

STEEPEST_PERCENT = 8.3
_HIGHEST_KERB = 0.06  # metres
_KM_PER_MILE = 1.609
_SHARE_OF_SPEED_LIMIT = 0.9  # Bends and traffic take the rest. Junctions have delays of their own.

# The kinds of way that are open to cars unless tagged otherwise, and the usual km/h between junctions.
_CAR_SPEEDS = {
    "motorway": 105,
    "motorway_link": 65,
    "trunk": 80,
    "trunk_link": 55,
    "primary": 65,
    "primary_link": 45,
    "secondary": 55,
    "secondary_link": 40,
    "tertiary": 45,
    "tertiary_link": 35,
    "unclassified": 36,
    "residential": 30,
    "road": 30,
    "service": 18,
    "living_street": 12,
    "track": 8,
}
_SPEED_OFF_ROAD = 8
_MOTOR_ONLY = {"motorway", "motorway_link", "busway"}
_FOR_BIKES = (_CAR_SPEEDS.keys() - _MOTOR_ONLY) | {"path", "cycleway"}

# The access keys of each mode, the most specific first.
_FOOT_KEYS = ("foot", "access")
_BIKE_KEYS = ("bicycle", "vehicle", "access")
_CAR_KEYS = ("motorcar", "motor_vehicle", "vehicle", "access")
_NO_THROUGH = {"destination", "customers"}
_YES = {"yes", "designated", "permissive", "official", "public", "discouraged", *_NO_THROUGH}
_NO = {
    *("no", "private", "permit", "military", "emergency", "delivery", "agricultural", "forestry"),
    *("psv", "bus", "residents", "employees", "restricted", "use_sidepath", "dismount"),
}
_PRIVATE = {"private", "residents", "permit"}
_VEHICLE_PURPOSES = {"delivery", "agricultural", "forestry"}  # as `access`, these are not meant for walkers

_WALLS = {"wall", "fence", "hedge", "retaining_wall", "city_wall"}
_NARROW = {"stile", "turnstile", "full-height_turnstile", "kissing_gate", "step", "steps"}
# These stop only cars, even where a general ban is tagged on them.
_CAR_BARRIERS = {
    *("bollard", "block", "cycle_barrier", "motorcycle_barrier", "bus_trap", "sump_buster", "chain"),
    *("jersey_barrier", "log", "planter"),
}
_BOOMS = {
    "lift_gate",
    "swing_gate",
    "height_restrictor",
    "cattle_grid",
    "toll_booth",
}  # open to cars if untagged
_GATES = {"gate", "lift_gate", "swing_gate", "sliding_gate"}
_NUMBER = re.compile(r"\s*[-+]?(\d+(?:[.,]\d+)?)\s*(.*)")


class WayUse(NamedTuple):
    """The columns of `Ways` that follow from tags."""

    allowed: int
    kind: int
    flags: int
    speed: int


def way_use(tags: Tags) -> WayUse | None:
    """None if the way is no street, or is open to nobody."""
    kind = _kind(tags)
    if kind is None:
        return None
    walk, ride, drive = _walking(tags, kind), _riding(tags, kind), _driving(tags, kind)
    wheel = walk if walk and _suits_wheelchair(tags, kind) else 0
    push = walk & ~ride if kind != "steps" else 0
    allowed = walk << WALK | wheel << WHEELCHAIR | (ride | push) << BIKE | drive << CAR
    if not allowed:
        return None
    flags = (
        BRIDGE * (tags.get("bridge", "no") not in ("no", "boardwalk"))
        | TUNNEL * _is_underground(tags)
        | CROSSING * ("crossing" in (tags.get("footway"), tags.get("cycleway"), tags.get("path")))
        | PUSH_FORWARD * bool(push & _FORWARD)
        | PUSH_BACKWARD * bool(push & _BACK)
        | NO_THROUGH_CARS * (_first_value(tags, _CAR_KEYS) in _NO_THROUGH)
        | PRIVATE_ROAD * bool(drive and _is_private_road(tags, kind))
    )
    return WayUse(allowed, WAY_KINDS.index(kind), flags, _car_speed(tags, kind) if drive else 0)


def is_open_area(tags: Tags) -> bool:
    """Whether a closed way or multipolygon is a square or platform, which can be walked across."""
    kind = _kind(tags)
    if kind == "platform":
        return tags.get("area") != "no"
    is_area = tags.get("area") == "yes" or tags.get("type") == "multipolygon"
    return is_area and kind in ("pedestrian", "footway", "corridor")


def closed_to(tags: Tags) -> int:
    """The bits of the profiles that cannot pass a node, GATED and PRIVATE_GATE."""
    if "public_transport" in tags or tags.get("highway") == "bus_stop":
        return 0  # its tags are about boarding, not about the street that it is drawn on
    barrier = tags.get("barrier")
    if barrier in _CAR_BARRIERS or barrier in _BOOMS:
        walk = ride = _permits(tags, ("foot",), True)
        drive = tags.get("locked") != "yes" and _permits(tags, _CAR_KEYS[:-1], barrier in _BOOMS)
        drive = drive and _permits(tags, _CAR_KEYS, True)
    elif tags.get("locked") == "yes":
        walk = ride = drive = False
    else:
        walk = _permits(tags, _FOOT_KEYS, barrier not in _WALLS)
        ride = _permits(tags, ("bicycle",), False) or (walk and barrier not in _NARROW)
        drive = _permits(tags, _CAR_KEYS, barrier not in _WALLS and barrier not in _NARROW)
    wheel = walk and _permits(tags, ("wheelchair",), barrier not in _NARROW) and not _is_raised_kerb(tags)
    is_private = (
        barrier in _GATES and tags.get("locked") != "yes" and _first_value(tags, _CAR_KEYS) in _PRIVATE
    )
    closed = (not walk) << WALK | (not wheel) << WHEELCHAIR | (not ride) << BIKE | (not drive) << CAR
    is_open_to_all = _first_value(tags, _CAR_KEYS) in _YES - _NO_THROUGH
    return closed | PRIVATE_GATE * is_private | GATED * (drive and barrier in _GATES and not is_open_to_all)


# The directions of one profile, before they are shifted to its bits.
_FORWARD, _BACK = 1, 1 << BACKWARD
_BOTH = _FORWARD | _BACK
_ONE_WAYS = {"yes": _FORWARD, "true": _FORWARD, "1": _FORWARD, "-1": _BACK, "reverse": _BACK, "no": _BOTH}
_CONVEYING = {"forward": _FORWARD, "backward": _BACK}


def _kind(tags: Tags) -> str | None:
    highway = tags.get("highway")
    if highway in WAY_KINDS:
        return highway
    if highway not in (None, "bus_stop"):
        return None
    if "platform" in (tags.get("railway"), tags.get("public_transport")):
        return "platform"
    return "footway" if tags.get("man_made") == "pier" else None


def _first_value(tags: Tags, keys: tuple[str, ...]) -> str | None:
    """The most specific access value that is understood. Of a list, a permission counts before a ban."""
    for key in keys:
        if key in tags:
            values = [value.strip() for value in tags[key].split(";")]
            for known in (_YES, _NO):
                for value in values:
                    if value in known:
                        return value
    return None


def _permits(tags: Tags, keys: tuple[str, ...], by_default: bool) -> bool:
    """A general `access=yes` lifts no ban that follows from the kind of way, as on a motorway."""
    value = _first_value(tags, keys)
    if value is None or (keys == _FOOT_KEYS and "foot" not in tags and value in _VEHICLE_PURPOSES):
        return by_default
    if value in _YES and not by_default and "highway" in tags:
        return _first_value(tags, tuple(key for key in keys if key not in ("access", "vehicle"))) in _YES
    return value in _YES


def _walking(tags: Tags, kind: str) -> int:
    for_vehicles = kind in _MOTOR_ONLY or kind == "cycleway" or tags.get("motorroad") == "yes"
    has_sidewalk = tags.get("sidewalk") in ("both", "left", "right", "yes") or "segregated" in tags
    is_mountain_trail = tags.get("sac_scale", "").endswith("_hiking")  # any grade above plain "hiking"
    if not _permits(tags, _FOOT_KEYS, (has_sidewalk or not for_vehicles) and not is_mountain_trail):
        return 0
    one_way = tags.get("oneway:foot", tags.get("oneway", "") if _is_only_for_walkers(tags, kind) else "")
    return _ONE_WAYS.get(one_way) or _CONVEYING.get(tags.get("conveying", ""), _BOTH)


def _is_only_for_walkers(tags: Tags, kind: str) -> bool:
    """Whether `oneway` can mean nobody else, as at an exit. On a pavement or crossing it is the road's."""
    return (
        kind in ("footway", "steps", "corridor")
        and tags.get("footway") not in ("sidewalk", "crossing")
        and all(tags.get(key, "no") == "no" for key in ("bicycle", *_CAR_KEYS[:-1]))
    )


def _suits_wheelchair(tags: Tags, kind: str) -> bool:
    if tags.get("wheelchair") == "no" or _is_raised_kerb(tags):
        return False
    if kind == "steps":
        return tags.get("ramp:wheelchair") == "yes" and tags.get("conveying", "no") == "no"
    slope, unit = _measure(tags.get("incline", ""))
    return (100 * tan(radians(min(slope, 89))) if unit == "°" else slope) <= STEEPEST_PERCENT


def _is_raised_kerb(tags: Tags) -> bool:
    height, unit = _measure(tags.get("kerb:height", ""))
    return tags.get("kerb") == "raised" or height / {"cm": 100, "mm": 1000}.get(unit, 1) > _HIGHEST_KERB


def _one_way(tags: Tags, kind: str) -> int:
    implied = kind == "motorway" or tags.get("junction") in ("roundabout", "circular")
    return _ONE_WAYS.get(tags.get("oneway", ""), _FORWARD if implied else _BOTH)


def _riding(tags: Tags, kind: str) -> int:
    if kind == "steps" or not _permits(
        tags, _BIKE_KEYS, kind in _FOR_BIKES and tags.get("motorroad") != "yes"
    ):
        return 0
    if tags.get("oneway:bicycle") in _ONE_WAYS:
        return _ONE_WAYS[tags["oneway:bicycle"]]
    for lane in ("cycleway", "cycleway:left", "cycleway:right"):
        if tags.get(lane, "").startswith("opposite") or tags.get(f"{lane}:oneway") in ("-1", "no"):
            return _BOTH
    return _one_way(tags, kind)


def _driving(tags: Tags, kind: str) -> int:
    if kind == "steps" or tags.get("oneway") == "reversible" or tags.get("service") == "emergency_access":
        return 0
    is_open = _permits(tags, _CAR_KEYS, kind in _CAR_SPEEDS) or _is_private_road(tags, kind)
    return _one_way(tags, kind) if is_open else 0


def _is_private_road(tags: Tags, kind: str) -> bool:
    """Whether those who live or work on it may drive there. A driveway is short enough to be walked."""
    return (
        _first_value(tags, _CAR_KEYS) in _PRIVATE
        and kind in _CAR_SPEEDS.keys() - _MOTOR_ONLY
        and tags.get("service") != "driveway"
        and _first_value(tags, ("bus", "psv")) not in _YES
    )


def _car_speed(tags: Tags, kind: str) -> int:
    limit, unit = _measure(tags.get("maxspeed", ""))
    usual = _CAR_SPEEDS.get(kind, _SPEED_OFF_ROAD)
    if not limit:
        return usual
    signed = limit * (_KM_PER_MILE if unit == "mph" else 1) * _SHARE_OF_SPEED_LIMIT
    return max(1, round(min(signed, 1.5 * usual)))


def _is_underground(tags: Tags) -> bool:
    if tags.get("tunnel", "no") not in ("no", "building_passage") or tags.get("location") == "underground":
        return True
    return tags.get("level", "").startswith("-") and tags.get("layer", "-").startswith("-")


def _measure(text: str) -> tuple[float, str]:
    """The size and unit of a value such as "-12 %". Without a number, the size is 0."""
    match = _NUMBER.match(text)
    return (float(match[1].replace(",", ".")), match[2].strip()) if match else (0.0, "")
