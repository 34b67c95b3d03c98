"""MOTIS's mode `FLEX`, which asks for on-demand rides at an end of the journey or all the way."""

from typing import TYPE_CHECKING, Any

from transit.models.journeys import Booking, Journey, Ride
from transit_api.motis.parts import Json, compact, utc
from transit_api.motis.requests import FLEX, PlanRequest

if TYPE_CHECKING:
    from transit.planner import Planner


def flex_parameters(request: PlanRequest) -> dict[str, Any]:
    return {"on_demand": FLEX in request.pre_transit_modes | request.post_transit_modes}


def is_wanted(journey: Journey, request: PlanRequest) -> bool:
    """Whether its on-demand rides are at the ends that ask for them. One alone may belong in `direct`."""
    rides = [leg for leg in journey.legs if isinstance(leg, Ride)]
    if len(rides) == 1:
        return not (rides[0].on_demand and FLEX in request.direct_modes)
    ends = (rides[0], request.pre_transit_modes), (rides[-1], request.post_transit_modes)
    return all(FLEX in modes for ride, modes in ends if ride.on_demand)


def direct_rides(planner: "Planner", request: PlanRequest, parameters: dict[str, Any]) -> list[Journey]:
    if FLEX not in request.direct_modes:
        return []
    own: dict[str, Any] = {
        **parameters,
        "access": "walk",
        "egress": "walk",
        "on_demand": True,
        "max_transfers": 0,
    }
    ends = request.from_place, request.to_place
    return [
        journey
        for journey in planner.plan(
            *ends, time=request.time, arrive_by=request.arrive_by, window=0, **own
        ).journeys
        if journey.duration <= request.max_direct_time
        and any(isinstance(leg, Ride) and leg.on_demand for leg in journey.legs)
    ]


def as_flex(leg: Json, ride: Ride) -> Json:
    """An on-demand ride's leg."""
    booking = ride.booking
    assert booking
    for end, later in (("from", ride.departure), ("to", ride.arrival)):
        first, last = (
            later + (pickup - ride.departure) for pickup in (booking.earliest_pickup, booking.latest_pickup)
        )
        leg[end] |= {"flexStartPickupDropOffWindow": utc(first), "flexEndPickupDropOffWindow": utc(last)}
    return with_booking(leg, booking) | {"mode": FLEX}


def with_booking(leg: Json, booking: Booking) -> Json:
    """MOTIS has no fields for booking, so that is told in an alert."""
    deadline = f" by {booking.deadline:%H:%M on %Y-%m-%d}" if booking.deadline else ""
    how = compact(
        headerText=f"Book this ride{deadline}{f': {booking.phone}' if booking.phone else ''}",
        descriptionText=booking.message or "",
        url=booking.url or booking.info_url,
    )
    return leg | {"alerts": [how, *leg.get("alerts", [])]}
