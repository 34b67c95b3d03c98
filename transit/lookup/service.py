"""Which routes, patterns and runs serve each stop."""

import re
from collections.abc import Sequence

import numpy as np

from transit.base.arrays import Bools, Floats, Ints, first_rows, pair_keys
from transit.base.groups import Groups
from transit.models.modes import MODES, Mode
from transit.network.on_demand import stops_and_routes
from transit.network.tables import NOT_SERVED, Network


class Service:
    def __init__(self, network: Network) -> None:
        self._network = network
        patterns, calls, trips = network.patterns, network.calls, network.trips
        stop_count, pattern_count = len(network.stops.id), len(patterns.route)
        self.calls_at = Groups(calls.stop, stop_count)
        self.pattern_of_call = np.repeat(
            np.arange(pattern_count, dtype=np.int32), np.diff(patterns.first_call)
        )
        self.trips_of_pattern = Groups(trips.pattern, pattern_count)
        self.patterns_of_route = Groups(patterns.route, len(network.routes.id))
        self.routes_in_order = _in_riders_order(network)
        self._rank = np.argsort(self.routes_in_order).astype(np.int32)

        served = np.flatnonzero((calls.pickup != NOT_SERVED) | (calls.drop_off != NOT_SERVED)).astype(
            np.int32
        )
        pattern, place = self.pattern_of_call[served], network.stops.place[calls.stop[served]]
        self._on_demand_stop, self._on_demand_route = stops_and_routes(network)
        pairs = np.union1d(
            pair_keys(place, self._rank[patterns.route[pattern]]),
            pair_keys(network.stops.place[self._on_demand_stop], self._rank[self._on_demand_route]),
        )
        self._place_routes = self.routes_in_order[pairs.astype(np.int32)]
        self._first_place_route = first_rows(pairs >> 32, stop_count)
        self.is_served: Bools = np.diff(self._first_place_route) > 0
        """For each place, whether any trip picks up or sets down there."""
        self._place_modes = np.zeros(stop_count, np.uint16)
        np.bitwise_or.at(
            self._place_modes, pairs >> 32, np.uint16(1) << network.routes.mode[self._place_routes]
        )

        runs = np.bincount(trips.pattern, _share_of_days(network)[trips.service] * np.diff(trips.first_run))
        busy = np.sqrt(np.bincount(place, runs[pattern], stop_count))
        self.importance: Floats = busy / busy.max(initial=1)
        """For each place, from 0 for one that nothing serves to 1 for the busiest."""

    def routes_of_place(self, place: int) -> list[int]:
        first = self._first_place_route
        routes: list[int] = self._place_routes[first.item(place) : first.item(place + 1)].tolist()
        return routes

    def routes_of_stops(self, stops: Sequence[int]) -> list[int]:
        network = self._network
        calls, _ = self.calls_at.of_all(np.array(stops, np.int32))
        served = (network.calls.pickup[calls] != NOT_SERVED) | (network.calls.drop_off[calls] != NOT_SERVED)
        ranks = np.unique(self._rank[network.patterns.route[self.pattern_of_call[calls[served]]]])
        if len(self._on_demand_stop):
            ranks = np.union1d(ranks, self._rank[self._on_demand_route[np.isin(self._on_demand_stop, stops)]])
        routes: list[int] = self.routes_in_order[ranks].tolist()
        return routes

    def on_demand_stops_of(self, route: int) -> list[int]:
        stops: list[int] = self._on_demand_stop[self._on_demand_route == route].tolist()
        return stops

    def has_mode(self, places: Ints, modes: Sequence[Mode]) -> Bools:
        found: Bools = (self._place_modes[places] & sum({1 << MODES.index(mode) for mode in modes})) > 0
        return found


def routes_of_modes(network: Network, modes: Sequence[Mode]) -> Bools:
    """For each route, whether it has one of `modes`; no modes means any."""
    if not modes:
        return np.ones(len(network.routes.mode), np.bool_)
    wanted: Bools = np.array([mode in modes for mode in MODES])[network.routes.mode]
    return wanted


def _in_riders_order(network: Network) -> Ints:
    """By mode, then by name with 9 before 10."""
    routes = network.routes
    names = zip(routes.short_name.tolist(), routes.long_name.tolist(), strict=True)
    padded = [
        re.sub(r"\d+", lambda number: number[0].zfill(9), (short or long).casefold()) for short, long in names
    ]
    keys = list(zip(routes.mode.tolist(), padded, routes.id.tolist(), strict=True))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int32)


def _share_of_days(network: Network) -> Floats:
    """For each service, roughly the share of its feed's days on which it runs."""
    services, exceptions, feeds = network.services, network.service_exceptions, network.feeds
    span = np.maximum(services.last_day - services.first_day + 1, 0)
    days = span * np.bitwise_count(services.weekdays).astype(np.float64) / 7
    days += np.bincount(exceptions.service, np.where(exceptions.runs, 1, -1), len(days))
    feed = np.zeros(len(days), np.int32)
    first_stop = network.calls.stop[network.patterns.first_call[:-1]]
    feed[network.trips.service] = network.stops.feed[first_stop][network.trips.pattern]
    share: Floats = np.clip(days / np.maximum(feeds.last_day - feeds.first_day + 1, 1)[feed], 0, 1)
    return share
