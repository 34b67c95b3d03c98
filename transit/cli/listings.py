"""Boards, timetables and other lists as text for a rider to read."""

from collections.abc import Iterable

from transit.cli.itinerary import journey_lines, spell_clock, spell_place
from transit.cli.options import print_table, say
from transit.models.live import Alerts, Vehicles
from transit.models.lookups import Departure, Departures, Routes, Timetable, TimetableDirection
from transit.models.notices import Notice
from transit.models.parts import towards
from transit.models.places import Places
from transit.models.saved_journeys import SavedJourney

_RUNS_ACROSS = 8  # With the stops' names, so many fit a terminal of 80 columns.


def show_saved_journey(saved: SavedJourney) -> None:
    _say_notices(saved.notices)
    say(f"{saved.status.capitalize()}: {saved.cause.message}" if saved.cause else "The journey holds.")
    if saved.journey:
        say("\n".join(["", *journey_lines(saved.journey)]))
    if saved.status == "broken":
        say("\nInstead:" if saved.alternatives else "\nThere is no way on.")
    for journey in saved.alternatives:
        say("\n".join(["", *journey_lines(journey)]))


def show_board(board: Departures) -> None:
    _say_notices(board.notices)
    for alert in board.alerts:
        say(f"Alert: {alert.header}")
    if not board.departures:
        say("Nothing calls there in that time." if board.stops else "No stop is that near.")
        return
    day = board.time.date()
    print_table(
        ("Arrives", "Leaves", "Line", "Towards", "Stop", ""),
        [
            (
                spell_clock(line.arrival, day),
                spell_clock(line.departure, day),
                line.route.label,
                towards(line.headsign, line.destination),
                spell_place(line.stop),
                _remarks(line),
            )
            for line in board.departures
        ],
    )


def _remarks(line: Departure) -> str:
    state = "cancelled" if line.cancelled else "live" if line.realtime else ""
    return ", ".join(filter(None, ["" if line.distance is None else f"{line.distance} m away", state]))


def show_places(found: Places) -> None:
    if not found.places:
        say("No place fits.")
        return
    rows = []
    for place in found.places:
        kind = place.category.partition("=")[2].replace("_", " ") if place.category else place.kind
        away = None if place.distance is None else f"{place.distance} m away"
        where = ", ".join(filter(None, [place.locality, place.hint, away]))
        rows.append((place.name, place.kind if kind == "yes" else kind, where, place.id))
    print_table(("Name", "Kind", "Where", "Id"), rows)
    if found.attribution:
        say(f"Map data {found.attribution}.")


def show_routes(found: Routes) -> None:
    if not found.routes:
        say("No line fits.")
        return
    print_table(
        ("Id", "Line", "Name", "Mode", "Agency"),
        [(line.id, line.short_name, line.long_name, line.mode, line.agency.name) for line in found.routes],
    )


def show_timetable(timetable: Timetable) -> None:
    _say_notices(timetable.notices)
    line = timetable.route.label
    if not timetable.directions:
        say(f"{line} does not run on {timetable.date}.")
    for direction in timetable.directions:
        heading = " or ".join(direction.headsigns) or direction.stops[-1].name
        say(f"{line} towards {heading}, {timetable.date:%a} {timetable.date}")
        for first in range(0, len(direction.runs), _RUNS_ACROSS):
            _print_runs(timetable, direction, slice(first, first + _RUNS_ACROSS))
            say()


def _print_runs(timetable: Timetable, direction: TimetableDirection, part: slice) -> None:
    runs = direction.runs[part]
    print_table(
        ["", *(run.trip_short_name or ("about" if run.approximate else "") for run in runs)],
        [
            [stop.name, *(spell_clock(time, timetable.date) if time else "-" for time in times)]
            for stop, *times in zip(direction.stops, *(run.times for run in runs), strict=True)
        ],
    )


def show_alerts(found: Alerts) -> None:
    paragraphs = [filter(None, (alert.header, alert.description, alert.url)) for alert in found.alerts]
    say("\n\n".join(map("\n".join, paragraphs)) or "There are no alerts. They come from --live.")


def show_vehicles(found: Vehicles) -> None:
    if not found.vehicles:
        say("There are no vehicles. They come from --live.")
        return
    print_table(
        ("Vehicle", "Route", "Trip", "Position", "At"),
        [
            (each.label or each.id, each.route_id, each.trip_id, f"{each.lat},{each.lon}", f"{each.time:%X}")
            for each in found.vehicles
        ],
    )


def _say_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        say(f"Note: {notice.message}")
