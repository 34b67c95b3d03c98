"""Places, lines and alerts as MOTIS writes them."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from transit.models.journeys import ReachedStop, Ride
from transit.models.lookups import Passage, Run, TripStop
from transit.models.notices import Notice
from transit.models.parts import Alert, Call, Location
from transit_api.motis.modes import mode_of

Json = dict[str, Any]
_PRECISION = 6


def encoded_line(polylines: Iterable[str], points: range | None = None) -> Json:
    """Our polylines as one line with a digit more of precision, or some `points` of that."""
    from transit.network.geometry import finer_polyline  # brings in numba, which must not delay a probe

    line, length = finer_polyline(polylines, points)
    return {"points": line, "precision": _PRECISION, "length": length}


def one_digit_finer(line: Json) -> Json:
    return encoded_line([line["points"]]) | {"precision": line["precision"] + 1}


def compact(**fields: Any) -> Json:
    """MOTIS leaves nulls out."""
    return {name: value for name, value in fields.items() if value is not None}


def utc(time: datetime) -> datetime:
    """It is written with a `Z`."""
    return time.astimezone(UTC)


def position(stop: Location | Call | TripStop | ReachedStop) -> Json:
    """MOTIS requires numbers, so a stop with no position is at 0,0."""
    return {"lat": stop.lat or 0.0, "lon": stop.lon or 0.0}


def place(stop: Location | Call | TripStop | ReachedStop) -> Json:
    """An answer has hundreds of these, so it does without `compact` and `position`."""
    fields: Json = {"name": stop.name}
    if (stop_id := stop.id) is not None:
        fields["stopId"] = stop_id
    fields["lat"], fields["lon"], fields["level"] = stop.lat or 0.0, stop.lon or 0.0, 0
    if (timezone := getattr(stop, "timezone", None)) is not None:
        fields["tz"] = timezone
    if (platform := getattr(stop, "platform", None)) is not None:
        fields["track"] = fields["scheduledTrack"] = platform
    fields["vertexType"] = "TRANSIT" if stop_id else "NORMAL"
    return fields


def planned_call(call: Call) -> Json:
    """A stop on the way that live data says nothing of."""
    fields = place(call)
    fields["arrival"] = fields["scheduledArrival"] = call.arrival.astimezone(UTC)
    fields["departure"] = fields["scheduledDeparture"] = call.departure.astimezone(UTC)
    return fields


def arriving(time: datetime, scheduled: datetime | None = None) -> Json:
    return {"arrival": utc(time), "scheduledArrival": utc(scheduled or time)}


def leaving(time: datetime, scheduled: datetime | None = None) -> Json:
    return {"departure": utc(time), "scheduledDeparture": utc(scheduled or time)}


def passage(stop: Location | TripStop, call: Passage, cancelled: bool) -> Json:
    """A place with what a run does there."""
    planned_track = call.scheduled_stop.platform if call.scheduled_stop else call.platform
    return compact(
        **place(stop) | {"scheduledTrack": planned_track},
        **arriving(call.arrival, call.scheduled_arrival),
        **leaving(call.departure, call.scheduled_departure),
        pickupType="NOT_ALLOWED" if cancelled or call.pickup == "none" else "NORMAL",
        dropoffType="NOT_ALLOWED" if cancelled or call.drop_off == "none" else "NORMAL",
        cancelled=cancelled,
    )


def service(run: Run | Ride) -> Json:
    """What legs and stop times both say of a run. Clients expect text, not nulls, for the names."""
    route = run.route
    return compact(
        mode=mode_of(route),
        realTime=run.realtime,
        tripId=f"{run.service_date:%Y%m%d}_{run.start_time}_{run.trip_id}",
        tripShortName=run.trip_short_name or "",
        routeId=route.id,
        routeShortName=route.short_name or "",
        routeLongName=route.long_name or "",
        displayName=route.short_name or route.long_name or "",
        routeType=route.route_type,
        routeColor=route.color,
        routeTextColor=route.text_color,
        routeUrl=route.url,
        agencyId=run.agency.id,
        agencyName=run.agency.name,
        agencyUrl=run.agency.url or "",
        bikesAllowed=run.bikes == "yes",
        wheelchairAccessible="ACCESSIBLE" if run.wheelchair == "yes" else "NOT_ACCESSIBLE",
        reservation="COMPULSORY" if getattr(run, "pickup", None) == "phone_agency" else "NONE",
        source="",
    )


def whole_run(run: Run) -> Json:
    return service(run) | {
        "directionId": str(run.direction or 0),
        "tripFrom": place(run.origin),
        "tripTo": place(run.destination),
    }


def with_notices(where: Json, notices: Iterable[Notice]) -> Json:
    """MOTIS has nothing about an answer as a whole, so its notices become alerts on a place or a leg."""
    added = [
        {
            "headerText": notice.message,
            "descriptionText": "",
            "severityLevel": "WARNING",
            "causeDetail": notice.code,
        }
        for notice in notices
    ]
    return where | {"alerts": [*where.get("alerts", []), *added]} if added else where


def alerts(ours: Iterable[Alert]) -> list[Json] | None:
    return [
        compact(
            headerText=alert.header,
            descriptionText=alert.description or "",
            url=alert.url,
            cause=alert.cause and alert.cause.upper(),
            effect=alert.effect and alert.effect.upper(),
            severityLevel=alert.severity and alert.severity.upper(),
        )
        for alert in ours
    ] or None
