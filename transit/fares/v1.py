"""Prices by Fares v1, where one ticket covers a stretch of consecutive rides."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import NONE
from transit.fares.feed_rows import Categories, rows_of, span_of, with_platforms
from transit.fares.payments import NO_COST, Payment, Product, RawTicket, Rider
from transit.fares.rides import FareRide
from transit.network.tables import Network

_REMEMBERED_LOOKUPS = 20_000
_REMEMBERED_RIDERS = 16
_ANYWHERE: frozenset[int] = frozenset()
_NO_ZONE = frozenset({None})
_stops_of = attrgetter("stops")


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
    transfers: float
    seconds: float


class _Rules:
    """Finds a feed's rules by bisecting the network's own arrays, so a large table takes no more memory."""

    def __init__(self, network: Network, feed: int, limits: Mapping[int, _Limits]) -> None:
        rules, span = network.fare_rules, span_of(network.fare_rules, feed)
        self._keys = [column[span].data for column in (rules.origin, rules.destination, rules.route)]
        self._fare, self._zone = rules.fare[span].data, rules.contained_zone[span].data
        self._without_rules = limits.keys() - set(np.unique(rules.fare[span]).tolist())
        self._limits = limits
        self.named_routes = set(np.unique(rules.route[span]).tolist())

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
                inf if fare.transfers == NONE else fare.transfers,
                inf if fare.transfer_duration == NONE else fare.transfer_duration,
            )
            for fare in rows_of(network.fare_attributes, feed)
        }
        self._most_transfers = max(limits.transfers for limits in self._limits.values())
        self.shortest_limit = min(
            (limits.seconds for limits in self._limits.values() if limits.transfers), default=inf
        )
        self._zone = with_platforms(
            network, {row.stop: row.zone for row in rows_of(network.stop_zones, feed)}
        )
        self._zone_of_location = _zones_of_locations(network, feed)
        prices = _Prices(network, feed)
        self.currencies: Sequence[str] = list(dict.fromkeys(price.currency for price in prices.full.values()))
        self._prices = lru_cache(_REMEMBERED_RIDERS)(prices.of)
        rules = _Rules(network, feed, self._limits)
        self._applicable = lru_cache(_REMEMBERED_LOOKUPS)(rules.applicable)
        self._named_routes, self._agency = rules.named_routes, network.routes.agency

    def timeframes(self, ride: FareRide) -> None:
        """Fares v1 has none."""

    def cheapest(self, rides: Sequence[FareRide], rider: Rider, currency: str) -> Payment:
        prices = self._prices(rider)
        rides = [self._as_charged(ride) if len(ride.routes) > 1 else ride for ride in rides]
        best = [Payment(NO_COST, [])]  # for no ride, the first ride, the first two, and so on
        for end in range(1, len(rides) + 1):
            ways = []
            for start in range(int(max(0, end - 1 - self._most_transfers)), end):
                for fare in self._covering(rides[start:end]):
                    ways.append((best[start].cost.with_ticket(prices[fare], currency), start, fare))
            if not ways or ways[-1][1] < end - 1:  # The last ride has no fare by itself.
                ways.append((best[-1].cost.with_unpriced(1), end - 1, NONE))
            cost, start, fare = min(ways)
            tickets = best[start].tickets
            if fare != NONE:
                legs = [leg for ride in rides[start:end] for leg in ride.legs]
                tickets = [*tickets, RawTicket(prices[fare], NONE, legs)]
            best.append(Payment(cost, tickets))
        return best[-1]

    def _as_charged(self, ride: FareRide) -> FareRide:
        """A rider who stays seated pays for the route boarded, unless some fare allows all of the routes."""
        return ride if self._covering([ride]) else ride._replace(routes=ride.routes[:1])

    def _covering(self, rides: Sequence[FareRide]) -> list[int]:
        """The fares of which one ticket covers all these rides."""
        first, last, zone = rides[0], rides[-1], self._zone
        origin = zone.get(first.stops[0], self._zone_of_location.get(first.locations[0], NONE))
        destination = zone.get(last.stops[-1], self._zone_of_location.get(last.locations[1], NONE))
        applicable = None
        for ride in rides:
            for route in ride.routes:
                # The routes that no rule names are all alike, and so share their look-ups.
                named = route if route in self._named_routes else NONE
                own = self._applicable(origin, destination, named, self._agency.item(route))
                applicable = own if applicable is None or applicable is own else applicable.shared_with(own)
        assert applicable
        covering = applicable.fares.get(_ANYWHERE, [])
        if len(covering) < len(applicable.zones):
            passed: frozenset[Any] = (
                frozenset(map(zone.get, chain.from_iterable(map(_stops_of, rides)))) - _NO_ZONE
            )
            covering = covering + applicable.fares.get(passed, []) if passed else covering
        if covering and (transfers := len(rides) - 1):
            seconds, limits = last.departure - first.departure, self._limits
            covering = [
                fare
                for fare in covering
                if transfers <= limits[fare].transfers and seconds <= limits[fare].seconds
            ]
        return covering


def _zones_of_locations(network: Network, feed: int) -> dict[int, int]:
    """The fare zone that a `zone_id` in locations.geojson gives each on-demand zone."""
    locations, rules, names = network.locations, network.fare_rules, network.fare_zones.zone_id
    if not len(own := np.flatnonzero(locations.feed == feed)):
        return {}
    of_feed = network.fare_attributes.feed[rules.fare] == feed
    in_rules = {*rules.origin[of_feed].tolist(), *rules.destination[of_feed].tolist()} - {NONE}
    zones = {names[zone]: zone for zone in in_rules}
    return {row: zones.get(locations.fare_zone_id[row], NONE) for row in own.tolist()}
