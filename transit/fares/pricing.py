"""Prices a journey, each feed's rides by that feed's own tables."""

from collections.abc import Hashable, Sequence
from functools import cache, partial

import numpy as np
from msgspec import Struct

from transit.fares.payments import Payment, RawTicket, Rider, Tariff
from transit.fares.rides import FareRide
from transit.fares.v1 import TariffV1
from transit.fares.v2 import TariffV2
from transit.network.tables import Network


class RawFare(Struct):
    tickets: list[RawTicket]  # in the order of their first legs
    complete: bool


class Pricer:
    """Safe to share between threads. A feed's rules are indexed on first use."""

    def __init__(self, network: Network) -> None:
        self._priced_feeds = np.union1d(network.fare_attributes.feed, network.fare_leg_rules.feed).tolist()
        self.has_fares = bool(self._priced_feeds)
        self._tariff_of = cache(partial(_tariff_of, network))
        self._feed_of = cache(partial(_feed_of, network))

    def warm(self) -> None:
        for feed in self._priced_feeds:
            self._tariff_of(feed)

    def likeness(self, rides: Sequence[FareRide]) -> Hashable:
        """Equal for journeys that differ only in times that do not change their price."""
        parts: list[Hashable] = []
        for ride in rides:
            parts += ride.legs, ride.routes, ride.stops, ride.stay_seated, ride.locations
            if tariff := self._tariff_of(self._feed_of(ride.routes[0])):
                start = rides[0].departure
                may_expire = rides[-1].arrival - start > tariff.shortest_limit
                parts += (
                    tariff.timeframes(ride),
                    may_expire and (ride.departure - start, ride.arrival - start),
                )
        return tuple(parts)

    def price(self, rides: Sequence[FareRide], rider: Rider) -> RawFare | None:
        """The cheapest way to pay, or None if no ride has a known price."""
        by_feed: dict[int, list[FareRide]] = {}
        previous_feed = None
        for ride in rides:
            own = by_feed.setdefault(feed := self._feed_of(ride.routes[0]), [])
            own.append(own.pop().continued(ride) if ride.stay_seated and feed == previous_feed else ride)
            previous_feed = feed
        tickets, complete = [], True
        for feed, own in by_feed.items():
            if tariff := self._tariff_of(feed):
                payment = _cheapest(tariff, own, rider)
                tickets += payment.tickets
                complete &= not payment.cost.unpriced_rides
            else:
                complete = False
        if len(by_feed) > 1:
            tickets.sort(key=lambda ticket: ticket.legs[0])
        return RawFare(tickets, complete) if tickets else None


def _cheapest(tariff: Tariff, rides: Sequence[FareRide], rider: Rider) -> Payment:
    """Amounts in different currencies do not compare, so this takes the first that can pay for it all."""
    if len(tariff.currencies) == 1:
        return tariff.cheapest(rides, rider, tariff.currencies[0])
    payments = [tariff.cheapest(rides, rider, currency) for currency in tariff.currencies]
    return min(payments, key=lambda payment: payment.cost.foreign_tickets)


def _tariff_of(network: Network, feed: int) -> Tariff | None:
    if feed in network.fare_leg_rules.feed:
        return TariffV2(network, feed)
    return TariffV1(network, feed) if feed in network.fare_attributes.feed else None


def _feed_of(network: Network, route: int) -> int:
    return network.feeds.name.tolist().index(network.routes.id[route].partition(":")[0])
