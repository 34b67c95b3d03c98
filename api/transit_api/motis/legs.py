"""Journeys and runs as MOTIS's itineraries."""

from contextlib import suppress
from datetime import datetime
from itertools import accumulate
from typing import TYPE_CHECKING

from transit.models.errors import NotFoundError
from transit.models.journeys import Journey, Ride, VehicleLeg, Walk
from transit.models.lookups import Trip
from transit.models.parts import Call, Location, towards
from transit_api.motis.fares import fare_transfers
from transit_api.motis.flex import as_flex, with_booking
from transit_api.motis.parts import (
    Json,
    alerts,
    arriving,
    compact,
    encoded_line,
    leaving,
    passage,
    place,
    planned_call,
    service,
    utc,
    whole_run,
)
from transit_api.motis.requests import LegOptions, TripRequest
from transit_api.motis.steps import step_instructions

if TYPE_CHECKING:
    from transit.planner import Planner


def journey_itinerary(planner: "Planner", journey: Journey, options: LegOptions) -> Json:
    groups: list[list[Ride | Walk | VehicleLeg]] = []
    for leg in journey.legs:
        if groups and options.join_interlined_legs and isinstance(leg, Ride) and leg.stay_seated:
            groups[-1].append(leg)
        else:
            groups.append([leg])
    legs, rides = [], [position for position, group in enumerate(groups) if isinstance(group[0], Ride)]
    for position, group in enumerate(groups):
        is_transfer = isinstance(group[0], Walk) and bool(rides) and rides[0] < position < rides[-1]
        chosen = options.detailed_transfers if is_transfer else None
        drawn = group if (options.detailed_legs if chosen is None else chosen) else []
        parts = [
            _ride(planner, leg, options) if isinstance(leg, Ride) else _walk(leg, bool(drawn))
            for leg in group
        ]
        legs.append(_finished(_joined(parts), [leg.geometry for leg in drawn]))
    itinerary = _itinerary(legs, journey.transfers) | {"id": journey.id}
    if options.with_fares:
        itinerary["fareTransfers"], of_leg = fare_transfers(journey, planner.fares())
        for shown, first_leg in zip(legs, accumulate(map(len, groups), initial=0), strict=False):
            shown.update(of_leg.get(first_leg, {}))
    return itinerary


def trip_itinerary(trip: Trip, request: TripRequest) -> Json:
    first, *between, last = trip.stops
    if not request.with_scheduled_skipped_stops:
        between = [stop for stop in between if stop.skipped or not stop.pickup == stop.drop_off == "none"]
    start, *stops, end = (
        passage(stop, stop, trip.cancelled or stop.skipped) for stop in (first, *between, last)
    )
    leg = compact(
        **whole_run(trip),
        **{"from": start, "to": end},
        headsign=towards(trip.headsign, trip.destination),
        scheduled=not trip.added,
        cancelled=trip.cancelled,
        interlineWithPreviousLeg=False,
        intermediateStops=stops,
        alerts=alerts(trip.alerts),
    )
    return _itinerary([_finished(leg, [trip.geometry or ""] if request.detailed_legs else [])], 0)


def _itinerary(legs: list[Json], transfers: int) -> Json:
    start, end = legs[0]["startTime"], legs[-1]["endTime"]
    duration = int((end - start).total_seconds())
    return {
        "duration": duration,
        "startTime": start,
        "endTime": end,
        "transfers": transfers,
        "id": "",
        "legs": legs,
    }


def _finished(leg: Json, polylines: list[str]) -> Json:
    start, end = leg["from"], leg["to"]
    return leg | {
        "duration": int((end["arrival"] - start["departure"]).total_seconds()),
        "startTime": start["departure"],
        "endTime": end["arrival"],
        "scheduledStartTime": start["scheduledDeparture"],
        "scheduledEndTime": end["scheduledArrival"],
        "legGeometry": encoded_line(polylines),
    }


def _joined(parts: list[Json]) -> Json:
    """Rides on which the rider stays seated, as one leg that bears the first one's name."""
    leg = parts[0]
    for onward in parts[1:]:
        start, end = onward["from"], leg["to"]
        same_stop = start["stopId"] == end["stopId"]
        junction = [start | arriving(end["arrival"], end["scheduledArrival"])]
        if not same_stop:
            junction = [
                end | leaving(end["arrival"], end["scheduledArrival"]),
                start | arriving(start["departure"], start["scheduledDeparture"]),
            ]
        leg["intermediateStops"] += junction + onward["intermediateStops"]
        leg["to"], leg["realTime"] = onward["to"], leg["realTime"] or onward["realTime"]
        for alert in onward.get("alerts", []):
            if alert not in leg.setdefault("alerts", []):
                leg["alerts"].append(alert)
    return leg


def _walk(walk: Walk | VehicleLeg, detailed: bool) -> Json:
    steps = {"steps": step_instructions(walk)} if detailed and walk.steps else {}
    return steps | {
        "mode": walk.mode.upper(),
        "from": place(walk.from_) | leaving(walk.departure),
        "to": place(walk.to) | arriving(walk.arrival),
        "realTime": False,
        "scheduled": True,
        "distance": walk.distance,
    }


def _ride(planner: "Planner", ride: Ride, options: LegOptions) -> Json:
    """A ride knows the timetable only at its ends, so a live one takes the rest from its run."""
    run = _live_run(planner, ride, options.lang)
    live_calls = {(stop.id, utc(stop.departure)): stop for stop in run.stops} if run else {}

    def live_call(stop: Call | Location, departure: datetime) -> Json | None:
        live = live_calls.get((stop.id or "", utc(departure)))
        return passage(live, live, live.skipped) if live else None

    start = live_call(ride.from_, ride.departure) or place(ride.from_) | leaving(
        ride.departure, ride.scheduled_departure
    )
    end = place(ride.to) | arriving(ride.arrival, ride.scheduled_arrival)
    for stop in run.stops if run else ():
        if stop.scheduled_stop and (stop.id, stop.arrival) == (ride.to.id, ride.arrival):
            end = compact(**end | {"scheduledTrack": stop.scheduled_stop.platform})
        if stop.skipped and (stop.id, stop.arrival) == (ride.to.id, ride.arrival):
            end |= {"cancelled": True}
    leg = compact(
        **service(ride),
        **{"from": start, "to": end},
        headsign=towards(ride.headsign, ride.destination),
        tripTo=place(ride.destination),
        scheduled=not (run and run.added),
        cancelled=bool(run and run.cancelled) or any(each.get("cancelled") for each in (start, end)),
        interlineWithPreviousLeg=ride.stay_seated,
        intermediateStops=[
            (run and live_call(stop, stop.departure)) or planned_call(stop)
            for stop in ride.stops
            if options.with_scheduled_skipped_stops or not stop.passing
        ],
        alerts=alerts(ride.alerts),
    )
    if ride.on_demand:
        return as_flex(leg, ride)
    return with_booking(leg, ride.booking) if ride.booking else leg


def _live_run(planner: "Planner", ride: Ride, lang: str) -> Trip | None:
    if ride.realtime or ride.realtime_arrival or ride.scheduled_departure:
        with suppress(NotFoundError):  # a newer message may have taken the run away
            return planner.trip(ride.trip_id, date=ride.service_date, start_time=ride.start_time, lang=lang)
    return None
