"""What a journey costs, and the rider categories and media that change its price."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from transit.models.parts import Result, Shared

MediumType = Literal["none", "paper_ticket", "transit_card", "bank_card", "mobile_app"]
MEDIUM_TYPES: tuple[MediumType, ...] = ("none", "paper_ticket", "transit_card", "bank_card", "mobile_app")


class Ticket(Shared):
    """Something to buy: a fare, a pass, or the price of a transfer."""

    id: str
    name: str
    amount: Decimal = Field(description="Negative for a discount on a transfer.")
    currency: str
    media: str | None = Field(description="The id of a medium that has this price, if the feed names one.")
    media_name: str | None = Field(None, description="What riders call that medium.")
    legs: list[int] = Field(description="Indices into the journey's `legs`.")


class Fare(Shared):
    """The cheapest way to pay for one journey."""

    amount: Decimal | None = Field(description="The tickets' sum. Null, with `currency`, if theirs differ.")
    currency: str | None
    complete: bool = Field(description="False if some ride has no known price, and so is not in `amount`.")
    tickets: list[Ticket]


class RiderCategory(Shared):
    id: str
    name: str
    default: bool = Field(description="Its prices apply unless `rider_category` names another of its feed.")
    url: str | None = Field(description="A page that says who is eligible.")


class FareMedium(Shared):
    id: str
    name: str
    type: MediumType = Field(description="`none` is cash with no ticket.")


class Fares(Result):
    """The values that `rider_category` and `fare_media` take."""

    rider_categories: list[RiderCategory]
    fare_media: list[FareMedium]
