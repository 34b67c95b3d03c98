"""Why there is no journey, in a rider's words, and what to ask instead."""

from datetime import datetime

from transit.answers.display import Display
from transit.base.durations import spell_duration
from transit.models.journeys import Reason
from transit.network.calendar import clock_of, date_of
from transit.routing.raw import RawReason
from transit.routing.request import Request, spot_of
from transit.streets.far_ends import LONGEST_WALK, nearest_in_a_straight_line, nearest_on_foot
from transit.streets.map.snapping import COVER_METRES
from transit.streets.vehicle_ends import has_car_parks, is_covered

_FILTER_WORDS = {
    "modes": "the choice of modes",
    "exclude_routes": "the excluded routes",
    "exclude_agencies": "the excluded agencies",
    "exclude_stops": "the excluded stops",
    "on_demand": "leaving out on-demand rides",
    "via": "the stop to go via",
    "bikes": "the need to take bikes aboard",
    "wheelchair": "the need for wheelchair access",
}


def build_reason(display: Display, request: Request, raw: RawReason) -> Reason:
    reason = Reason(code=raw.code, message=_message(display, request, raw), retry=dict(raw.retry))
    if raw.code in ("no_stops_near_origin", "no_stops_near_destination"):
        _name_nearest_stop(display, request, reason, leaving=raw.code == "no_stops_near_origin")
    if raw.valid_days:
        reason.valid_from, reason.valid_until = date_of(raw.valid_days[0]), date_of(raw.valid_days[-1])
    if journey := raw.next_journey:
        reason.next_time = clock_of(request.timezone)[
            journey.arrival if request.arrive_by else journey.departure
        ]
        reason.retry["time"] = reason.next_time.isoformat()
        reason.message += f" {_next_journey(request, raw)}"
        if getattr(request.query, "cursor", None):
            reason.retry["cursor"] = None
    return reason


def _message(display: Display, request: Request, raw: RawReason) -> str:
    match raw.code:
        case "same_place":
            return "The origin and the destination are the same place."
        case "outside_timetable":
            return _outside_timetable(display, request, raw)
        case "walking_is_faster":
            return "No ride is better than walking all the way."
        case "no_stops_near_origin":
            return _no_stops(request, leaving=True)
        case "no_stops_near_destination":
            return _no_stops(request, leaving=False)
        case "not_connected":
            return "No service links these places at any time."
        case "too_many_transfers":
            most = request.max_transfers
            allowed = f"more than {most} transfer{'s' * (most > 1)}" if most else "a transfer"
            return f"Every journey needs {allowed}."
        case "filtered_out":
            return _blame_filters(request, raw)
        case "nothing_in_window":
            return f"No journey worth taking {'arrives' if request.arrive_by else 'leaves'} in this window."
        case "nothing_in_horizon":
            return _nothing_in_horizon(request, raw.behind)


def _no_stops(request: Request, leaving: bool) -> str:
    end, place = ("origin", request.origin) if leaving else ("destination", request.destination)
    assert place
    use, on_foot = request.vehicle_use(leaving), request.access_limit if leaving else request.egress_limit
    if use is None:
        return f"No stop with service is within {on_foot:.0f} m on foot of the {end}."
    if use.mode == "park_ride" and not has_car_parks(request.walks):
        return "The street map marks no car park for park and ride."
    if not is_covered(request.walks, spot_of(place), use):
        return f"The street map has no way for a {use.vehicle} within {COVER_METRES:.0f} m of the {end}."
    wanted = "stop with service"
    if use.mode == "park_ride":
        wanted = f"car park for park and ride, with a stop within {on_foot:.0f} m on foot,"
    return f"No {wanted} is within {use.limit:.0f} m by {use.vehicle} of the {end}."


def _name_nearest_stop(display: Display, request: Request, reason: Reason, leaving: bool) -> None:
    place = request.origin if leaving else request.destination
    assert place
    on_foot = nearest_on_foot(request.walks, spot_of(place), leaving)
    if nearest := on_foot or nearest_in_a_straight_line(request.walks, spot_of(place)):
        reason.nearest_stop, reason.distance = display.location(nearest.stop), round(nearest.metres)
        name, metres = reason.nearest_stop.name, reason.distance
        if request.vehicle_use(leaving):
            reason.message += (
                f" The nearest stop on foot, {name}, is {'' if on_foot else 'about '}{metres} m away."
            )
        elif on_foot or metres > LONGEST_WALK:
            reason.message += f" The nearest, {name}, is {'' if on_foot else 'about '}{metres} m away."
        else:
            reason.message += f" {name} is about {metres} m away, but no way to it is known."


def _outside_timetable(display: Display, request: Request, raw: RawReason) -> str:
    assert raw.valid_days
    names = dict.fromkeys(map(display.notices.timetable_name, raw.feeds))
    name = next(iter(names)) if len(names) == 1 else "timetable for this area"
    first, last = date_of(raw.valid_days[0]), date_of(raw.valid_days[-1])
    return (
        f"The {name} runs from {first} to {last}, not on {clock_of(request.timezone)[request.time].date()}."
    )


def _blame_filters(request: Request, raw: RawReason) -> str:
    message = f"Every journey is ruled out by {' and '.join(_FILTER_WORDS[name] for name in raw.filters)}."
    if any(getattr(request.query, name) == "strict" for name in raw.filters):
        message += " Many timetables confirm no access at all, so try avoiding only the known barriers."
    return message


def _nothing_in_horizon(request: Request, behind: bool) -> str:
    side = "after" if request.arrive_by == behind else "before"
    span = f"the {spell_duration(request.horizon)} {side} {_when(clock_of(request.timezone)[request.time])}"
    if not behind:
        return f"No journey can be made within {span}."
    return f"No {'later journey arrives' if request.arrive_by else 'earlier journey leaves'} in {span}."


def _next_journey(request: Request, raw: RawReason) -> str:
    """Both of its times, since a journey may leave soon enough and still take too long."""
    assert raw.next_journey and request.destination
    departure = clock_of(request.origin.timezone)[raw.next_journey.departure]
    arrival = clock_of(request.destination.timezone)[raw.next_journey.arrival]
    which = "The next one" if request.arrive_by == raw.behind else "The last one before"
    ends = f"{arrival:%H:%M}" if arrival.date() == departure.date() else _when(arrival)
    return f"{'One journey' if raw.valid_days else which} leaves at {_when(departure)} and arrives at {ends}."


def _when(time: datetime) -> str:
    return f"{time:%H:%M on %A %Y-%m-%d}"
