"""Prices by Fares v1, where one ticket covers a stretch of consecutive rides."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import cache, lru_cache, partial, reduce
from math import inf
from sys import maxsize
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs

from transit.base.arrays import NONE
from transit.fares.feed_rows import Categories, rows_of, span_of, with_platforms
from transit.fares.payments import NO_COST, Cost, Payment, Product, RawTicket, Rider
from transit.fares.rides import FareRide
from transit.network.tables import Network

_REMEMBERED_LOOKUPS = 20_000
_REMEMBERED_STRETCHES = 4096
_REMEMBERED_RIDERS = 16
_ANYWHERE: frozenset[int] = frozenset()


class _Applicable(NamedTuple):
    """The fares that apply. Each needs the rider to pass through exactly some zones, or is for _ANYWHERE."""

    zones: Mapping[int, frozenset[int]]  # by fare
    fares: Mapping[frozenset[int], list[int]]  # by zones

    @classmethod
    def of(cls, zones: Mapping[int, frozenset[int]]) -> "_Applicable":
        fares: dict[frozenset[int], list[int]] = {}
        for fare, own in zones.items():
            fares.setdefault(own, []).append(fare)
        return cls(zones, fares)

    def shared_with(self, other: "_Applicable") -> "_Applicable":
        both = {fare: own | other.zones[fare] for fare, own in self.zones.items() if fare in other.zones}
        return _Applicable.of(both)


class _Limits(NamedTuple):
    agency: int
    transfers: int
    seconds: float


class _RouteKind(NamedTuple):
    """The routes of one agency that no rule names are all alike, and so share their look-ups."""

    route: int  # NONE for those
    agency: int


class _RideKind(Struct, frozen=True):
    """All that the rules can tell of a ride."""

    origin: int  # zones
    destination: int
    passed: frozenset[int | None]  # None for a stop in no zone; empty if no rule asks
    routes: tuple[_RouteKind, ...]


class _Stretch(NamedTuple):
    """The rides from `first` up to `end`, on one ticket."""

    first: int
    end: int
    product: Product


class _Rules:
    """Finds a feed's rules by bisecting the network's own arrays, so a large table takes no more memory."""

    def __init__(self, network: Network, feed: int, limits: Mapping[int, _Limits]) -> None:
        rules, span = network.fare_rules, span_of(network.fare_rules, feed)
        self._keys = [column[span].data for column in (rules.origin, rules.destination, rules.route)]
        self._fare, self._zone = rules.fare[span].data, rules.contained_zone[span].data
        self._without_rules = limits.keys() - set(np.unique(rules.fare[span]).tolist())
        self._limits = limits
        self._named_routes, self._agency = set(np.unique(rules.route[span]).tolist()), network.routes.agency
        self.ask_for_zones_passed = bool((rules.contained_zone[span] != NONE).any())

    def kind_of(self, route: int) -> _RouteKind:
        return _RouteKind(route if route in self._named_routes else NONE, self._agency.item(route))

    def applicable(self, origin: int, destination: int, route: int, agency: int) -> _Applicable:
        """The fares that allow an agency's `route` on the way from one zone to another."""
        spans = [range(len(self._fare))]
        for column, value in zip(self._keys, (origin, destination, route), strict=True):
            spans = [
                range(first, bisect_right(column, key, first, span.stop))
                for span in spans
                for key in {value, NONE}
                if (first := bisect_left(column, key, span.start, span.stop)) < span.stop
                and column[first] == key
            ]
        zones = defaultdict(set, {fare: {NONE} for fare in self._without_rules})
        for span in spans:
            for row in span:
                zones[self._fare[row]].add(self._zone[row])
        return _Applicable.of(
            {
                fare: _ANYWHERE if NONE in zones[fare] else frozenset(zones[fare])
                for fare in sorted(zones)
                if self._limits[fare].agency in (NONE, agency)
            }
        )


class _Prices:
    def __init__(self, network: Network, feed: int) -> None:
        prefix = f"{network.feeds.name[feed]}:"
        self.full = {
            fare.row: Product(prefix + fare.fare_id, fare.fare_id, Decimal(fare.amount), fare.currency)
            for fare in rows_of(network.fare_attributes, feed)
        }
        self._categories, self._table = Categories(network, feed), network.fare_rider_categories
        self._feed = feed

    def of(self, rider: Rider) -> Mapping[int, Product]:
        categories, prices = self._categories.of(rider), dict(self.full)
        for reduced in rows_of(self._table, self._feed) if len(categories) > 1 else ():
            if reduced.category in categories and Decimal(reduced.amount) < prices[reduced.fare].amount:
                prices[reduced.fare] = prices[reduced.fare]._replace(amount=Decimal(reduced.amount))
        return prices


class TariffV1:
    def __init__(self, network: Network, feed: int) -> None:
        self._limits = {
            fare.row: _Limits(
                fare.agency,
                maxsize if fare.transfers == NONE else fare.transfers,
                inf if fare.transfer_duration == NONE else fare.transfer_duration,
            )
            for fare in rows_of(network.fare_attributes, feed)
        }
        self.shortest_limit = min(
            (limits.seconds for limits in self._limits.values() if limits.transfers), default=inf
        )
        self._zone = with_platforms(
            network, {row.stop: row.zone for row in rows_of(network.stop_zones, feed)}
        )
        self._zone_of_location = _zones_of_locations(network, feed)
        prices = _Prices(network, feed)
        self.currencies: Sequence[str] = list(dict.fromkeys(price.currency for price in prices.full.values()))
        rules = _Rules(network, feed, self._limits)
        applicable = lru_cache(_REMEMBERED_LOOKUPS)(rules.applicable)
        self._allowed = lru_cache(_REMEMBERED_STRETCHES)(partial(_allowed_fares, applicable))
        most_transfers = max(limits.transfers for limits in self._limits.values())
        prices_of = lru_cache(_REMEMBERED_RIDERS)(prices.of)
        stretches = partial(_cheapest_stretches, self._limits, most_transfers, self._allowed, prices_of)
        self._cheapest_stretches = lru_cache(_REMEMBERED_STRETCHES)(stretches)
        self._kind_of_route, self._asks_for_zones_passed = cache(rules.kind_of), rules.ask_for_zones_passed

    def timeframes(self, ride: FareRide) -> None:
        """Fares v1 has none."""

    def cheapest(self, rides: Sequence[FareRide], rider: Rider, currency: str) -> Payment:
        boardings = tuple([ride.departure - rides[0].departure for ride in rides])
        if max(boardings) - min(boardings) <= self.shortest_limit:
            boardings = (0,) * len(rides)  # No ticket runs out, so journeys at any times share the result.
        kinds = tuple(map(self._kind_of, rides))
        cost, stretches = self._cheapest_stretches(kinds, boardings, rider, currency)
        tickets = [
            RawTicket(product, NONE, [leg for ride in rides[first:end] for leg in ride.legs])
            for first, end, product in stretches
        ]
        return Payment(cost, tickets)

    def _kind_of(self, ride: FareRide) -> _RideKind:
        zone, stops, (start, end) = self._zone.get, ride.stops, ride.locations
        kind = _RideKind(
            zone(stops[0], self._zone_of_location.get(start, NONE)),
            zone(stops[-1], self._zone_of_location.get(end, NONE)),
            frozenset(map(zone, stops)) if self._asks_for_zones_passed else _ANYWHERE,
            tuple(map(self._kind_of_route, ride.routes)),
        )
        # A rider who stays seated pays for the route boarded, unless some fare allows all of the routes.
        if len(ride.routes) > 1 and not self._allowed((kind,)):
            return structs.replace(kind, routes=kind.routes[:1])
        return kind


def _cheapest_stretches(
    limits: Mapping[int, _Limits],
    most_transfers: int,
    allowed: Callable[[tuple[_RideKind, ...]], list[int]],
    prices_of: Callable[[Rider], Mapping[int, Product]],
    rides: tuple[_RideKind, ...],
    boardings: tuple[int, ...],
    rider: Rider,
    currency: str,
) -> tuple[Cost, list[_Stretch]]:
    """`boardings` are the times of `rides` in seconds."""
    prices = prices_of(rider)
    # For no ride, the first ride, the first two, and so on: the least cost, the ride at which the last ticket
    # starts, and its fare.
    best = [(NO_COST, 0, NONE)]
    for last in range(len(rides)):
        ways = []
        for first in range(max(0, last - most_transfers), last + 1):
            for fare in allowed(rides[first : last + 1]):
                _, transfers, seconds = limits[fare]
                if first == last or (
                    last - first <= transfers and boardings[last] - boardings[first] <= seconds
                ):
                    ways.append((best[first][0].with_ticket(prices[fare], currency), first, fare))
        if not ways or ways[-1][1] < last:  # The last ride has no fare by itself.
            ways.append((best[last][0].with_unpriced(1), last, NONE))
        best.append(min(ways))
    stretches: list[_Stretch] = []
    end = len(rides)
    while end:
        _, first, fare = best[end]
        if fare != NONE:
            stretches.insert(0, _Stretch(first, end, prices[fare]))
        end = first
    return best[-1][0], stretches


def _allowed_fares(applicable_to: Callable[..., _Applicable], rides: tuple[_RideKind, ...]) -> list[int]:
    """The fares whose rules allow all these rides on one ticket, whatever its limits on transfers."""
    origin, destination = rides[0].origin, rides[-1].destination
    routes = {route for ride in rides for route in ride.routes}
    applicable = reduce(_Applicable.shared_with, [applicable_to(origin, destination, *own) for own in routes])
    passed = frozenset(zone for ride in rides for zone in ride.passed if zone is not None)
    return [fare for zones in {_ANYWHERE, passed} for fare in applicable.fares.get(zones, ())]


def _zones_of_locations(network: Network, feed: int) -> dict[int, int]:
    """The fare zone that a `zone_id` in locations.geojson gives each on-demand zone."""
    locations, rules, names = network.locations, network.fare_rules, network.fare_zones.zone_id
    if not len(own := np.flatnonzero(locations.feed == feed)):
        return {}
    of_feed = network.fare_attributes.feed[rules.fare] == feed
    in_rules = {*rules.origin[of_feed].tolist(), *rules.destination[of_feed].tolist()} - {NONE}
    zones = {names[zone]: zone for zone in in_rules}
    return {row: zones.get(locations.fare_zone_id[row], NONE) for row in own.tolist()}
