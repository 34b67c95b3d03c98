"""A query whose places, time and filters have been resolved to rows and moments."""

from dataclasses import dataclass, field
from inspect import getfullargspec
from math import ceil, floor, inf
from time import time as now
from typing import Any, NamedTuple

from msgspec import structs

from transit.graph.building_changes import settings_of
from transit.graph.changes import ChangeSettings
from transit.graph.schedule import Schedule
from transit.lookup.catalog import Catalog, Place
from transit.models.costs import PRESETS, Weights
from transit.models.errors import QueryError
from transit.models.modes import MODES, EndMode, Mode
from transit.models.queries import BestQuery, PlanQuery, ReachQuery, TravelQuery
from transit.network.calendar import moment_of
from transit.network.closures import ClosedParts
from transit.network.on_demand import OnDemandService
from transit.network.runs import NO_LIVE_RUNS, LiveRuns
from transit.streets.ends import NO_ENDS, Ends, ends_on_foot
from transit.streets.far_ends import LONGEST_WALK, NearestStop, nearest_on_foot
from transit.streets.map.vehicle_router import VehicleWay
from transit.streets.vehicle_ends import VehicleUse, ends_by_vehicle, limit_parameter
from transit.streets.walks import Spot, Walks, WalksByProfile


class Filters(NamedTuple):
    modes: tuple[int, ...] = ()  # empty for all modes
    barred_routes: tuple[int, ...] = ()
    barred_agencies: tuple[int, ...] = ()
    wheelchair: str = "false"
    bikes: str = "false"
    via: tuple[int, ...] = ()
    barred_stops: tuple[int, ...] = ()


NO_FILTERS = Filters()
# Changes do not depend on the clock, so a search avoids any part of a station that is closed this soon.
_CLOSURES_AHEAD = 3 * 3600


@dataclass(slots=True)
class Request:
    query: TravelQuery
    origin: Place
    destination: Place | None
    time: int  # a moment
    arrive_by: bool
    horizon: int
    max_transfers: int
    filters: Filters
    live: LiveRuns
    access_limit: float  # metres on foot before the first ride
    egress_limit: float  # and after the last
    direct_limit: float  # and all the way
    weights: Weights
    walks_by_profile: WalksByProfile
    on_demand_service: OnDemandService
    on_demand: bool  # whether its rides may be taken
    access: EndMode = "walk"
    egress: EndMode = "walk"
    vehicle_limit: float = inf  # metres at an end for which the rider has set no limit
    far_origin: NearestStop | None = None  # where the limit was raised to reach a stop
    far_destination: NearestStop | None = None
    schedule: Schedule | None = None  # one that covers all its searches, in place of that of its date
    # What the streets have been searched for already. Copies of the request share these.
    _ends: dict[object, Ends] = field(default_factory=dict)
    on_demand_rides: dict[object, Any] = field(default_factory=dict)
    direct_ways: dict[object, VehicleWay | None] = field(default_factory=dict)
    walks: Walks = field(init=False)

    def __post_init__(self) -> None:
        self.walks = self.walks_by_profile(self.filters.wheelchair != "false")

    def avoid_closures_ahead(self, backward: bool, window: int | None) -> None:
        """Avoid the parts of stations that live data closes in the hours that the search will cover."""
        if closures := self.live.closures:
            span = (window or 0) + _CLOSURES_AHEAD
            first = self.time - span if backward else self.time
            self.avoid(closures.parts_closed(first, first + span))

    def avoid(self, closed: ClosedParts) -> None:
        if closed != self.walks_by_profile.closed:
            self.walks_by_profile = self.walks_by_profile.avoiding(closed)
            self.walks = self.walks_by_profile(self.walks.wheelchair)
            self._ends, self.on_demand_rides = {}, {}

    def ends(self, leaving: bool) -> Ends:
        """The access of the request's journeys, or if not `leaving` their egress."""
        place, limit = (self.origin, self.access_limit) if leaving else (self.destination, self.egress_limit)
        if place is None:
            return NO_ENDS
        if use := self.vehicle_use(leaving):
            return self._ends_by_vehicle(place, use, leaving)
        key = place, limit, leaving, self.filters.wheelchair
        if (ends := self._ends.get(key)) is None:
            speed = self.query.walk_speed
            ends = self._ends[key] = ends_on_foot(
                self.walks, spot_of(place), place.stops, limit, speed, leaving
            )
        return ends

    def vehicle_use(self, leaving: bool) -> VehicleUse | None:
        """None for an end on foot."""
        if (mode := self.access if leaving else self.egress) == "walk":
            return None
        query = self.query
        limit: float = getattr(query, parameter := limit_parameter(mode))
        if is_shortened := parameter not in query.model_fields_set and self.vehicle_limit < limit:
            limit = self.vehicle_limit
        walk_limit = self.access_limit if leaving else self.egress_limit
        return VehicleUse(mode, limit, walk_limit, query.walk_speed, query.bike_speed, is_shortened)

    @property
    def direct_vehicle(self) -> VehicleUse | None:
        """How to go all the way, if not on foot: by the vehicle of the access, or else of the egress."""
        if self.access == self.egress == "walk":
            return None
        use, query = self.vehicle_use(leaving=True) or self.vehicle_use(leaving=False), self.query
        return use and use._replace(limit=2 * getattr(query, use.parameter), preferred_only=False)

    @property
    def takes_bike_along(self) -> bool:
        return self.filters.bikes != "false" and "bike" in (self.access, self.egress)

    def _ends_by_vehicle(self, place: Place, use: VehicleUse, leaving: bool) -> Ends:
        key, weights = (place, use, leaving, self.filters.wheelchair), self.weights
        if key not in self._ends:
            ends = ends_by_vehicle(self.walks, spot_of(place), place.stops, use, leaving)
            assert ends.vehicle
            weight = float(weights.cycling if use.vehicle == "bike" else weights.driving)
            cost = weight * ends.vehicle.seconds + weights.walking * (ends.seconds - ends.vehicle.seconds)
            # The ways are large, and only a query for journeys shows them.
            ways = ends.vehicle if isinstance(self.query, BestQuery) else None
            self._ends[key] = structs.replace(ends, cost=cost, vehicle=ways)
        return self._ends[key]

    @property
    def settings(self) -> ChangeSettings:
        return settings_of(self.query)

    @property
    def timezone(self) -> str:
        """That of the place where `time` is meant."""
        return (self.destination if self.destination and self.arrive_by else self.origin).timezone


def resolve(
    query: TravelQuery, catalog: Catalog, live: LiveRuns, default_horizon: int, walks: WalksByProfile
) -> Request:
    origin, destination, arrive_by, weights = catalog.resolve(query.from_), None, False, PRESETS["fastest"]
    via: tuple[int, ...] = ()
    horizon, on_demand, has_origin = None, False, True
    if isinstance(query, BestQuery):
        destination, arrive_by, horizon = catalog.resolve(query.to), query.arrive_by, query.horizon
        via, weights = () if query.via is None else _via(catalog, query.via), query.cost_weights
        on_demand = query.on_demand
    elif isinstance(query, ReachQuery):
        # With `arrive_by`, its one place is the destination.
        destination, arrive_by, horizon = origin if query.arrive_by else None, query.arrive_by, query.within
        has_origin = not arrive_by
    timezone = (destination if destination and arrive_by else origin).timezone
    moment = now() if query.time is None else moment_of(query.time, timezone)
    given, max_walk = query.__pydantic_fields_set__, query.max_walk
    filters = NO_FILTERS
    if via or not _FILTER_FIELDS.isdisjoint(given):
        filters = _filters(catalog, via, **{name: getattr(query, name) for name in _FILTER_FIELDS})
    access_limit = max_walk if query.max_access_walk is None else query.max_access_walk
    egress_limit = max_walk if query.max_egress_walk is None else query.max_egress_walk
    direct_limit = 2 * max_walk if "max_walk" in given else access_limit + egress_limit
    request = Request(
        query, origin, destination, floor(moment) if arrive_by else ceil(moment), arrive_by,
        default_horizon if horizon is None else horizon, query.max_transfers, filters,
        live if query.realtime else NO_LIVE_RUNS, access_limit, egress_limit, direct_limit, weights, walks,
        catalog.on_demand, on_demand, query.access, query.egress,
    )  # fmt: skip
    if request.live.closures:
        request.avoid_closures_ahead(arrive_by, query.window if isinstance(query, PlanQuery) else 0)
    if request.access != "walk" or request.egress != "walk":
        _require_map_for_vehicles(query, request.walks)
    if "max_walk" not in given:
        if query.max_access_walk is None and has_origin and _is_far(request, leaving=True):
            nearest = request.far_origin = nearest_on_foot(request.walks, spot_of(origin), leaving=True)
            request.access_limit = nearest.limit if nearest else LONGEST_WALK
        if query.max_egress_walk is None and destination and _is_far(request, leaving=False):
            nearest = request.far_destination = nearest_on_foot(request.walks, spot_of(destination), False)
            request.egress_limit = nearest.limit if nearest else LONGEST_WALK
    return request


def _filters(
    catalog: Catalog,
    via: tuple[int, ...],
    *,
    modes: tuple[Mode, ...],
    exclude_routes: tuple[str, ...],
    exclude_agencies: tuple[str, ...],
    wheelchair: str,
    bikes: str,
    exclude_stops: tuple[str, ...],
) -> Filters:
    """Each keyword is the query's field of that name."""
    return Filters(
        tuple(sorted(set(map(MODES.index, modes)))),
        tuple(catalog.route_rows(exclude_routes)) if exclude_routes else (),
        tuple(catalog.agency_rows(exclude_agencies)) if exclude_agencies else (),
        wheelchair,
        bikes,
        via,
        tuple(catalog.platforms_of(exclude_stops)) if exclude_stops else (),
    )


_FILTER_FIELDS = frozenset(getfullargspec(_filters).kwonlyargs)


def _require_map_for_vehicles(query: TravelQuery, walks: Walks) -> None:
    for name, mode in (("access", query.access), ("egress", query.egress)):
        if mode != "walk" and not walks.mapped:
            raise QueryError(
                f"{name}: `{mode}` needs a street map, and there is none. "
                "Add one with `transit import CITY.osm.pbf` or `transit import --streets auto`."
            )


def _is_far(request: Request, leaving: bool) -> bool:
    """Whether the end is on foot, and no stop that any trip serves is within the limit."""
    if (request.access if leaving else request.egress) != "walk":
        return False
    return not any(map(request.walks.served.item, request.ends(leaving).stop.data))


def _via(catalog: Catalog, text: str) -> tuple[int, ...]:
    if not (platforms := catalog.resolve_stop(text).stops):
        raise QueryError(f"via: {text} is no stop or station that a ride could call at")
    return platforms


def spot_of(place: Place) -> Spot:
    return Spot(place.lat, place.lon, place.anchors)
