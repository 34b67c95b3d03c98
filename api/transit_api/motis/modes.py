"""MOTIS's modes, which tell apart kinds of train and bus that ours do not."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from transit.models.lookup_queries import MOST_ROUTES
from transit.models.modes import Mode
from transit.models.parts import Route

if TYPE_CHECKING:
    from transit.planner import Planner

_USUAL: dict[Mode, str] = {
    "tram": "TRAM", "subway": "SUBWAY", "rail": "REGIONAL_RAIL", "bus": "BUS", "ferry": "FERRY",
    "cable_tram": "TRAM", "aerial_lift": "AERIAL_LIFT", "funicular": "FUNICULAR", "trolleybus": "BUS",
    "monorail": "SUBWAY", "air": "AIRPLANE", "other": "OTHER",
}  # fmt: skip
_BY_ROUTE_TYPE: dict[Mode, dict[int, str]] = {
    "rail": {101: "HIGHSPEED_RAIL", 102: "LONG_DISTANCE", 105: "NIGHT_RAIL", 109: "SUBURBAN"},
    "bus": dict.fromkeys(range(200, 300), "COACH"),
}
_KINDS = {mode: {usual, *_BY_ROUTE_TYPE.get(mode, {}).values()} for mode, usual in _USUAL.items()}
TRANSIT = frozenset[str]().union(*_KINDS.values())
# No route has one of these, so asking for them adds nothing.
_UNSCHEDULED = (
    "WALK",
    "BIKE",
    "RENTAL",
    "CAR",
    "HGV",
    "CAR_PARKING",
    "CAR_DROPOFF",
    "ODM",
    "RIDE_SHARING",
    "FLEX",
)
_MEANINGS: dict[str, Collection[str]] = {
    **{name: [name] for name in sorted(TRANSIT)},
    **dict.fromkeys(_UNSCHEDULED, ()),
    "TRANSIT": TRANSIT,
    "RAIL": {*_KINDS["rail"], "SUBWAY"},
    "REGIONAL_FAST_RAIL": ["REGIONAL_RAIL"],
    "METRO": ["SUBURBAN"],
    "CABLE_CAR": ["FUNICULAR"],
    "AREAL_LIFT": ["AERIAL_LIFT"],
}


def mode_of(route: Route) -> str:
    return _BY_ROUTE_TYPE.get(route.mode, {}).get(route.route_type, _USUAL[route.mode])


def modes_of(routes: Iterable[Route]) -> list[str]:
    return list(dict.fromkeys(map(mode_of, routes)))


def spell_out(names: Iterable[str]) -> frozenset[str]:
    """The modes of vehicle that `names` stand for. Raises `ValueError` for an unknown one."""
    try:
        return frozenset(mode for name in names for mode in _MEANINGS[name])
    except KeyError as unknown:
        raise ValueError(f"{unknown} is not one of {', '.join(_MEANINGS)}") from None


def our_modes(wanted: frozenset[str]) -> list[Mode]:
    """Those of ours that have any of the `wanted`; none, for no restriction."""
    return [] if wanted == TRANSIT else [mode for mode, kinds in _KINDS.items() if kinds & wanted]


def route_filter(planner: "Planner", wanted: frozenset[str]) -> dict[str, Any]:
    """The planner's parameters that leave just the routes of the `wanted` modes, of which there are some."""
    modes = our_modes(wanted)
    excluded: list[str] = []
    if split := [mode for mode in modes if not _KINDS[mode] <= wanted]:
        offset, total = 0, 1
        while offset < total:
            page = planner.routes(modes=split, offset=offset, count=MOST_ROUTES)
            excluded += [route.id for route in page.routes if mode_of(route) not in wanted]
            offset, total = offset + MOST_ROUTES, page.total
    return {"modes": modes, "exclude_routes": excluded}
