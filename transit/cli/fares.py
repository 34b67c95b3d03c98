"""`transit fares`, and a journey's fare as text."""

from collections.abc import Iterator

from transit.cli.opening import open_planner
from transit.cli.options import AsJson, Database, print_json, say
from transit.models.defaults import DEFAULT_DATABASE
from transit.models.fares import Fare
from transit.models.journeys import Journey, Ride


def list_fares(db: Database = DEFAULT_DATABASE, as_json: AsJson = False) -> None:
    """List the rider categories and fare media that `plan` takes."""
    with open_planner(db) as planner:
        fares = planner.fares()
    if as_json:
        print_json(fares)
        return
    lines = [
        *(
            f"--rider-category {each.id}  {each.name}{' (default)' * each.default}"
            for each in fares.rider_categories
        ),
        *(f"--fare-media {each.id}  {each.name}" for each in fares.fare_media),
    ]
    say(
        "\n".join(" ".join(line.splitlines()) for line in lines)
        or "The feeds name no rider categories or fare media."
    )


def price_of(fare: Fare) -> str:
    """The total in each currency."""
    totals = [
        f"{sum(ticket.amount for ticket in fare.tickets if ticket.currency == currency)} {currency}"
        for currency in dict.fromkeys(ticket.currency for ticket in fare.tickets)
    ]
    return " + ".join(totals if fare.complete else [*totals, "an unknown fare"])


def ticket_lines(journey: Journey, position: int) -> Iterator[str]:
    """What to buy for the leg at `position`."""
    if journey.fare and isinstance(journey.legs[position], Ride):
        tickets = [ticket for ticket in journey.fare.tickets if position in ticket.legs]
        for ticket in tickets:
            if ticket.legs[0] == position:
                medium = f", with {ticket.media_name}" if ticket.media_name else ""
                yield f"Ticket: {ticket.name}, {ticket.amount} {ticket.currency}{medium}"
        if not tickets:
            yield "Ticket: price unknown"
