"""Journeys as text for a rider to read."""

from collections.abc import Iterator
from datetime import date, datetime
from textwrap import wrap

from transit.base.durations import spell_duration
from transit.cli.directions import directions, main_streets
from transit.cli.fares import price_of, ticket_lines
from transit.cli.query_flags import flag_name
from transit.models.journeys import Booking, Journey, Plan, Ride, StreetLeg, VehicleLeg, Walk, Way, Ways
from transit.models.parts import Location, Route, towards

_MOST_LINES_NAMED = 4
_MESSAGE_WIDTH = 80
_VERBS = {"walk": "Walk", "bike": "Cycle", "car": "Drive"}
_ARRANGEMENTS = {"phone_agency": "phone the agency", "tell_driver": "tell the driver"}


def describe(result: Plan | Ways) -> str:
    if isinstance(result, Ways):
        paragraphs = [[_way_heading(way), *journey_lines(way.journey)] for way in result.ways]
    else:
        paragraphs = [list(journey_lines(journey)) for journey in result.journeys]
    paragraphs.insert(0, [f"Note: {notice.message}" for notice in result.notices])
    if result.reason:
        paragraphs.append([f"No journey: {result.reason.message}", *_retry_lines(result.reason.retry)])
    if result.direct:
        paragraphs.append(list(journey_lines(result.direct)))
    if isinstance(result, Plan):
        pages = {"Earlier": result.previous, "Later": result.next}
        paragraphs.append([f"{name}: --cursor={cursor}" for name, cursor in pages.items() if cursor])
    paragraphs.append([f"Streets: {result.attribution}"] if result.attribution else [])
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _retry_lines(retry: dict[str, str | None]) -> list[str]:
    changed = " ".join(f"{flag_name(name)} {value}" for name, value in retry.items() if value is not None)
    dropped = " and ".join(flag_name(name) for name, value in retry.items() if value is None)
    return [f"Try {', '.join(filter(None, (changed, dropped and f'without {dropped}')))}"] if retry else []


def _any_of(routes: list[Route]) -> str:
    names = list(dict.fromkeys(route.label for route in routes))
    if len(names) > _MOST_LINES_NAMED:
        names[_MOST_LINES_NAMED - 1 :] = [f"{len(names) - _MOST_LINES_NAMED + 1} others"]
    return " or ".join(names)


def _way_heading(way: Way) -> str:
    lines = " > ".join(map(_any_of, way.alternatives))
    facts = [f"usually {spell_duration(way.duration)}"]
    if any(isinstance(leg, Ride) and leg.on_demand for leg in way.journey.legs):
        facts.append("on demand")
    elif way.headway is None:
        facts.append("then nothing for over 3 h")
    else:
        facts.append(f"about every {spell_duration(way.headway)}")
        if way.until:
            facts.append(f"until {spell_clock(way.until, way.journey.departure.date())}")
    return f"{lines}: {', '.join(facts)}"


def journey_lines(journey: Journey) -> Iterator[str]:
    day = journey.departure.date()
    facts = [_length(journey)]
    if any(isinstance(leg, Ride) for leg in journey.legs):
        facts.append(_counted(journey.transfers, "transfer") if journey.transfers else "no transfer")
    else:
        facts.append("on foot" if isinstance(leg := journey.legs[0], Walk) else f"by {leg.mode}")
    if journey.fare:
        facts.append(price_of(journey.fare))
    if journey.recommended:
        facts.append("recommended")
    times = f"{spell_clock(journey.departure, day)} to {spell_clock(journey.arrival, day)}"
    yield f"{day:%a} {day}  {times}  ({', '.join(facts)})"

    rows = list(_rows(journey, day))
    width = max(len(time) for time, _ in rows)
    for time, text in rows:
        yield f"  {time:<{width}}  {' '.join(text.splitlines())}"
    for warning in journey.warnings:
        yield f"  Warning: {' '.join(warning.message.splitlines())}"


def _rows(journey: Journey, day: date) -> Iterator[tuple[str, str]]:
    """The column of times and the text beside it."""
    last = None
    for position, leg in enumerate(journey.legs):
        start = (spell_clock(leg.departure, day), spell_place(leg.from_))
        if start != last:
            yield start
        for line in (
            _walk_lines(leg, journey.recommended) if isinstance(leg, StreetLeg) else _ride_lines(leg, day)
        ):
            yield "", f"| {line}"
        yield from (("", f"| {line}") for line in ticket_lines(journey, position))
        yield (last := (spell_clock(leg.arrival, day), spell_place(leg.to)))


def _walk_lines(walk: Walk | VehicleLeg, turn_by_turn: bool) -> Iterator[str]:
    if walk.distance == 0 and walk.arrival == walk.departure and walk.from_.id and walk.to.id:
        yield "Change platforms"  # The feed puts both at one position, so the true distance is unknown.
        return
    streets = [] if turn_by_turn else main_streets(walk)
    remark = " (estimated)" if walk.estimated else f", by {', '.join(streets)}" if streets else ""
    yield f"{_VERBS[walk.mode]} {walk.distance} m, {_length(walk)}{remark}"
    if turn_by_turn:
        yield from (f"  {line}" for line in directions(walk.steps))


def _ride_lines(leg: Ride, day: date) -> Iterator[str]:
    span = _length(leg)
    heading = towards(leg.headsign, leg.destination)
    vehicle = f"{leg.mode.replace('_', ' ').capitalize()} {leg.route.label}"
    if leg.on_demand and leg.booking:
        yield f"{vehicle} on demand, about {span}{' (estimated)' * leg.estimated}"
        yield from _booking_lines(leg, leg.booking, day)
        return
    yield f"{vehicle} towards {heading}, {_counted(len(leg.stops) + 1, 'stop')}, {span}"
    if remarks := "; ".join(_remarks(leg, day)):
        yield f"({remarks})"
    if leg.booking:
        yield from _booking_lines(leg, leg.booking, day)
    for alert in leg.alerts:
        yield f"Alert: {alert.header}"


def _booking_lines(ride: Ride, booking: Booking, day: date) -> Iterator[str]:
    def when(time: datetime) -> str:
        return f"{time:%H:%M}" if time.date() == day else f"{time:%a %Y-%m-%d %H:%M}"

    if "phone_agency" in (ride.pickup, ride.drop_off) or booking.type in ("same_day", "prior_day"):
        since = f" from {when(booking.opens)}," if booking.opens else ""
        until = f" by {when(booking.deadline)}" if booking.deadline else " ahead"
        how = " or ".join(filter(None, (booking.phone, booking.url))) or booking.info_url
        yield f"Book{since}{until}{f': {how}' if how else ''}"
    else:
        yield "Tell the driver"
    if booking.earliest_pickup < booking.latest_pickup:
        first, last = spell_clock(booking.earliest_pickup, day), spell_clock(booking.latest_pickup, day)
        yield f"(runs on request from {first} to {last})"
    if ride.on_demand and ride.fallback:
        yield f"(if missed, arrive {spell_clock(ride.fallback.arrival, day)})"
    yield from wrap(booking.message or "", _MESSAGE_WIDTH)


def _remarks(ride: Ride, day: date) -> Iterator[str]:
    if ride.stay_seated:
        yield "stay seated"
    elif ride.same_vehicle:
        yield "same vehicle"
    elif ride.timed:
        yield "timed transfer"
    elif ride.slack is not None:
        yield f"{spell_duration(ride.slack)} to spare"
    if ride.fallback:
        yield f"if missed, arrive {spell_clock(ride.fallback.arrival, day)}"
    if ride.realtime:
        scheduled = ride.scheduled_departure
        moved = scheduled is not None and scheduled != ride.departure
        yield f"live, scheduled {spell_clock(scheduled, day)}" if scheduled and moved else "live"
    elif ride.realtime_arrival:
        yield "only the arrival is live"
    if ride.approximate:
        yield f"about every {spell_duration(ride.headway)}" if ride.headway else "times are approximate"
    for arrangement, action in ((ride.pickup, "board"), (ride.drop_off, "get off")):
        if arrangement in _ARRANGEMENTS and not ride.booking:
            yield f"{_ARRANGEMENTS[arrangement]} to {action}"


def spell_place(location: Location) -> str:
    return f"{location.name}, platform {location.platform}" if location.platform else location.name


def spell_clock(time: datetime, day: date) -> str:
    """The time of day, and as on a ticket `+1` for the day after `day`."""
    days = (time.date() - day).days
    return f"{time:%H:%M}{f'{days:+d}' if days else ''}"


def _length(part: Journey | Ride | StreetLeg) -> str:
    """From a minute up, what lies between the two times as they are printed, without their seconds."""
    start, end = int(part.departure.timestamp()), int(part.arrival.timestamp())
    return spell_duration(end - start if end - start < 60 else 60 * (end // 60 - start // 60))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
