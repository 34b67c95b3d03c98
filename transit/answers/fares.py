"""Prices as answers show them, and the rider categories and media that a query may name."""

from collections.abc import Hashable, Sequence
from decimal import Decimal
from typing import Any

from transit.base.arrays import NONE, Ints, Texts
from transit.fares.payments import Rider
from transit.fares.pricing import Pricer, RawFare
from transit.fares.rides import rides_of
from transit.models.errors import QueryError
from transit.models.fares import MEDIUM_TYPES, Fare, FareMedium, Fares, RiderCategory, Ticket
from transit.models.parts import drafts
from transit.models.queries import BestQuery, Query
from transit.network.ids import IdIndex
from transit.network.tables import Network
from transit.routing.raw import RawJourney

_draft_fare, _draft_ticket = drafts(Fare), drafts(Ticket)
_DEFAULT_RIDER = Rider()
_NOTHING = Decimal(0)
_MOST_SUGGESTED = 20


class _Choices:
    """The ids that one parameter takes."""

    def __init__(self, parameter: str, feeds: Texts, feed: Ints, own_ids: Texts) -> None:
        self._parameter = parameter
        self.ids = [f"{feeds[row]}:{id_}" for row, id_ in zip(feed.tolist(), own_ids.tolist(), strict=True)]
        self._index = IdIndex(parameter, Texts.of(self.ids), feeds)

    def rows(self, ids: Sequence[str]) -> frozenset[int]:
        for text in ids:
            if not self._index.find(text):
                listed = ", ".join(self.ids[:_MOST_SUGGESTED]) + ", …" * (len(self.ids) > _MOST_SUGGESTED)
                advice = f"give one of {listed}" if listed else "the feeds have none"
                raise QueryError(f"{self._parameter}: {text!r} is unknown; {advice}")
        return frozenset(self._index.rows(ids))


class FareBuilder:
    def __init__(self, network: Network) -> None:
        self._network, self._pricer = network, Pricer(network)
        categories, media, feeds = network.rider_categories, network.fare_media, network.feeds.name
        self._categories = _Choices("rider_category", feeds, categories.feed, categories.category_id)
        self._media = _Choices("fare_media", feeds, media.feed, media.media_id)
        self._media_names = media.name.tolist()

    def warm(self) -> None:
        self._pricer.warm()

    def rider(self, query: Query) -> Rider:
        """Raises `QueryError` for an id that no feed has."""
        if not isinstance(query, BestQuery) or not (query.rider_category or query.fare_media):
            return _DEFAULT_RIDER
        return Rider(self._categories.rows(query.rider_category), self._media.rows(query.fare_media))

    def fares(self, journeys: Sequence[RawJourney], query: Query) -> list[Fare | None]:
        """The fare of each journey. Those that are alike share one."""
        rider, pricer = self.rider(query), self._pricer
        if not pricer.has_fares:
            return [None] * len(journeys)
        fares: list[Fare | None] = []
        by_likeness: dict[Hashable, Fare | None] = {}
        # The journeys of one departure all differ in their transfers, so comparing them would gain nothing.
        may_be_alike = len({journey.transfers for journey in journeys}) < len(journeys)
        for rides in map(rides_of, journeys):
            likeness = pricer.likeness(rides) if may_be_alike else len(fares)
            if likeness not in by_likeness:
                raw = pricer.price(rides, rider)
                by_likeness[likeness] = self._fare(raw) if raw else None
            fares.append(by_likeness[likeness])
        return fares

    def _fare(self, raw: RawFare) -> Fare:
        fare: Any = _draft_fare()
        total, currency, tickets = _NOTHING, raw.tickets[0].product.currency, []
        is_one_currency = True
        for bought in raw.tickets:
            product, medium = bought.product, bought.medium
            ticket: Any = _draft_ticket()
            ticket.id, ticket.name, ticket.amount, ticket.currency = product
            ticket.media = None if medium == NONE else self._media.ids[medium]
            ticket.media_name = None if medium == NONE else self._media_names[medium]
            ticket.legs = bought.legs
            ticket.__class__ = Ticket
            tickets.append(ticket)
            total += product.amount
            is_one_currency &= product.currency == currency
        fare.amount, fare.currency = (total, currency) if is_one_currency else (None, None)
        fare.complete, fare.tickets = raw.complete, tickets
        fare.__class__ = Fare
        return fare  # type: ignore[no-any-return]

    def choices(self) -> Fares:
        categories, media = self._network.rider_categories, self._network.fare_media
        return Fares(
            rider_categories=[
                RiderCategory(
                    id=id_,
                    name=categories.name[row],
                    default=categories.is_default.item(row),
                    url=categories.url[row] or None,
                )
                for row, id_ in enumerate(self._categories.ids)
            ],
            fare_media=[
                FareMedium(id=id_, name=media.name[row], type=MEDIUM_TYPES[media.media_type.item(row)])
                for row, id_ in enumerate(self._media.ids)
            ],
        )
