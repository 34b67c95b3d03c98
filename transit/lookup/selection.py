"""The part of the network that a rider asks about, and the alerts and vehicles that concern it."""

from collections.abc import Collection, Iterable, Set
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE
from transit.lookup.catalog import Catalog
from transit.models.lookup_queries import LiveQuery
from transit.models.positions import is_in_box, read_box
from transit.network.ids import ids_of
from transit.network.runs import DatedRun
from transit.realtime.alert_index import AlertRecord, Scope
from transit.realtime.view import VehicleRecord


class _Pattern(NamedTuple):
    route: int
    stops: list[int]


class Selection:
    """Every filter that is given must hold."""

    def __init__(self, catalog: Catalog, query: LiveQuery) -> None:
        self._catalog, self._network = catalog, catalog.network
        self._routes = set(catalog.route_rows(query.routes)) if query.routes else None
        self._box = read_box(query.bbox) if query.bbox else None
        self._stops: set[int] | None = None
        if query.stop:
            places = [place for text in query.stop for place in catalog.stops_listed(text)]
            self._stops = {stop for place in places for stop in (*place.anchors, *place.stops)}

    def alerts(self, records: list[AlertRecord], added: Iterable[DatedRun]) -> list[AlertRecord]:
        """An alert about a line concerns its stops, and one about a stop the lines that call there."""
        stops, routes, table = self._stops, self._routes, self._network.stops
        if self._box:
            inside = set(np.flatnonzero(is_in_box(self._box, table.lat, table.lon)).tolist())
            stops = inside if stops is None else stops & inside
        if stops is None and routes is None:
            return records
        calling = routes if stops is None else _both(routes, self._routes_at(stops))
        added_runs = {run.trip_id: run for run in added}

        def concerns(scope: Scope) -> bool:
            own_routes, own_stops = scope.routes, scope.stops
            if scope.trip_id:
                if not (pattern := self._pattern_of(scope.trip_id, added_runs)):
                    return False
                own_routes, own_stops = frozenset([pattern.route]), own_stops or frozenset(pattern.stops)
            if own_stops is None:
                return bool(_both(own_routes, calling))
            shared, wanted = _both(own_stops, stops), _both(own_routes, routes)
            if not shared or wanted is None:
                return bool(shared)
            return bool(wanted if scope.trip_id else _both(wanted, self._routes_at(shared)))

        return [record for record in records if any(map(concerns, record.scopes))]

    def has_vehicle(self, vehicle: VehicleRecord) -> bool:
        """`stop` asks for the vehicles that are at it or have yet to call there."""
        if self._routes is not None and vehicle.route not in self._routes:
            return False
        if self._box and not (vehicle.position and is_in_box(self._box, *vehicle.position)):
            return False
        if self._stops is None:
            return True
        calls = vehicle.run.stops.tolist() if vehicle.run else []
        ahead = calls[calls.index(vehicle.stop) :] if vehicle.stop in calls else [vehicle.stop, *calls]
        return not self._stops.isdisjoint(ahead)

    def _routes_at(self, stops: Collection[int]) -> set[int]:
        return set(self._catalog.service.routes_of_stops(list(stops)))

    def _pattern_of(self, trip_id: str, added: dict[str, DatedRun]) -> _Pattern | None:
        network = self._network
        [trip] = ids_of(network).trips.whole([trip_id])
        if trip == NONE:
            return _Pattern(run.route, run.stops.tolist()) if (run := added.get(trip_id)) else None
        pattern = network.trips.pattern.item(trip)
        first, end = network.patterns.first_call[pattern : pattern + 2]
        return _Pattern(network.patterns.route.item(pattern), network.calls.stop[first:end].tolist())


def _both(one: Set[int] | None, other: Set[int] | None) -> Set[int] | None:
    """The intersection, where None stands for everything."""
    return one if other is None else other if one is None else one & other
