"""What both versions of GTFS fares have in common: who rides, what is bought, and how costs compare."""

from collections.abc import Hashable, Sequence
from decimal import Decimal
from typing import NamedTuple, Protocol

from msgspec import Struct

from transit.fares.rides import FareRide


class Rider(NamedTuple):
    """Rows of the network. A feed that owns none of them takes its default categories, and any medium."""

    categories: frozenset[int] = frozenset()
    media: frozenset[int] = frozenset()


class Product(NamedTuple):
    id: str  # `feed:id`
    name: str
    amount: Decimal
    currency: str


class RawTicket(Struct):
    product: Product
    medium: int  # a row of `fare_media`, or NONE
    legs: list[int]


class Cost(NamedTuple):
    """Ways to pay compare by these, in this order."""

    unpriced_rides: int
    foreign_tickets: int  # those that are not in the preferred currency
    amount: Decimal
    tickets: int

    def with_ticket(self, product: Product, currency: str) -> "Cost":
        unpriced, foreign, amount, tickets = self
        return Cost(unpriced, foreign + (product.currency != currency), amount + product.amount, tickets + 1)

    def with_unpriced(self, rides: int) -> "Cost":
        unpriced, foreign, amount, tickets = self
        return Cost(unpriced + rides, foreign, amount, tickets)


NO_COST = Cost(0, 0, Decimal(0), 0)


class Payment(Struct):
    cost: Cost
    tickets: list[RawTicket]


class Tariff(Protocol):
    """The fares of one feed."""

    currencies: Sequence[str]  # in the order in which the feed first names them
    shortest_limit: float  # seconds; a journey that takes no longer is within every limit on transfers

    def timeframes(self, ride: FareRide) -> Hashable:
        """All that the date and the time of day of a ride change in its price."""

    def cheapest(self, rides: Sequence[FareRide], rider: Rider, currency: str) -> Payment:
        """The way to pay for `rides` that has the least `Cost`, with `currency` preferred."""
