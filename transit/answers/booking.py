"""How and by when to book a ride."""

from typing import NamedTuple

from transit.answers.display import Display
from transit.base.arrays import NONE
from transit.models.journeys import BOOKING_TYPES, Booking
from transit.network.booked_calls import CallRules
from transit.network.calendar import Clock
from transit.routing.on_demand.booked_runs import booking_period
from transit.routing.raw import RawRide


class BookingTerms(NamedTuple):
    rules: tuple[int, int]  # of the pickup and the drop-off, or NONE
    asked_for: tuple[bool, bool]  # whether each of the two is on demand
    opens: int  # the first moment to book, or 0
    closes: int
    earliest_pickup: int
    latest_pickup: int


def build_booking(display: Display, route: int, terms: BookingTerms, clock: Clock) -> Booking:
    table, rules = display.network.booking_rules, terms.rules
    known = sorted({*rules} - {NONE}, key=lambda rule: (-table.booking_type.item(rule), rule != rules[0]))
    messages = []
    for asked_for, rule, own in zip(
        terms.asked_for, rules, (table.pickup_message, table.drop_off_message), strict=True
    ):
        if rule != NONE:
            # A rule may have its own words for a ride of which only one end is on demand.
            special, general = own[rule] if asked_for else "", table.message[rule]
            messages.append(general or special if all(terms.asked_for) else special or general)
    phone, url, info_url = (
        next(filter(None, (texts[rule] for rule in known)), None)
        for texts in (table.phone, table.booking_url, table.info_url)
    )
    agency = display.agency_of(route)
    return Booking(
        type=BOOKING_TYPES[table.booking_type.item(known[0])] if known else None,
        phone=phone or (None if url else agency.phone),
        url=url,
        info_url=info_url or (None if url else agency.url),
        message=" ".join(dict.fromkeys(filter(None, messages))) or None,
        opens=clock[terms.opens] if terms.opens else None,
        deadline=clock[terms.closes] if known else None,
        earliest_pickup=clock[terms.earliest_pickup],
        latest_pickup=clock[terms.latest_pickup],
    )


def timetabled_booking(display: Display, ride: RawRide, rules: CallRules) -> Booking | None:
    """None if neither of the ride's two calls has a rule."""
    pickup, drop_off = NONE if ride.stay_seated else rules.pickup[ride.board], rules.drop_off[ride.alight]
    periods = [
        booking_period(display.network, ride.run, rule, position, boarding)
        for rule, position, boarding in ((pickup, ride.board, True), (drop_off, ride.alight, False))
        if rule != NONE
    ]
    if not periods:
        return None
    openings, closings = zip(*periods, strict=True)
    terms = BookingTerms(
        (pickup, drop_off),
        (pickup != NONE, drop_off != NONE),
        max(openings),
        min(closings),
        ride.departure,
        ride.departure,
    )
    return build_booking(display, ride.route, terms, display.clock(ride.from_stop))
