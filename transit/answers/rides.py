"""The rides of an answer, with all that an app shows of them."""

from collections.abc import Iterator, Sequence
from typing import Any

from transit.answers.booking import timetabled_booking
from transit.answers.display import Display
from transit.answers.live import describe_alerts
from transit.answers.ride_facts import RideFactReader
from transit.answers.run_details import former_platform, headsign_at, is_interpolated, is_skipped
from transit.base.arrays import NONE
from transit.models.journeys import Ride
from transit.models.parts import ALLOWED, ARRANGEMENTS, Alert, Call, drafts
from transit.network.booked_calls import BookedCalls
from transit.network.calendar import QUARTER_HOUR, SECONDS, QuarterHours, date_of, spell_time
from transit.network.geometry import ride_polyline
from transit.network.runs import DatedRun
from transit.realtime.view import NO_LIVE, LiveView
from transit.routing.raw import RawRide
from transit.routing.risks import keeps_its_times

_draft_ride = drafts(
    Ride, realtime=False, realtime_arrival=False, scheduled_departure=None, scheduled_arrival=None
)
_new = object.__new__


class RideBuilder:
    """Safe to share between threads."""

    def __init__(self, display: Display) -> None:
        self._display, self._facts = display, RideFactReader(display.network, display.stop_texts)
        self._booked_calls = BookedCalls(display.network)
        self._timezones = display.network.timezones.tolist()
        self._quarter_hours = QuarterHours(self._timezones)

    def build(self, raws: Sequence[RawRide], live: LiveView) -> list[Ride]:
        """`raws` are the timetabled rides of some journeys, one journey after another."""
        call_facts, ride_facts, texts = self._facts.read(raws)
        display, calls, quarter_hours = self._display, self._calls(call_facts, texts), self._quarter_hours
        location, rides, end_call, was_exact = display.location, [], 0, True
        for raw, facts, trip_id, short_name, headsign, polyline in zip(
            raws, ride_facts, texts, texts, texts, texts, strict=False
        ):
            (
                departure_key, arrival_key, departure_seconds, arrival_seconds, destination, start, headway,
                pickup, drop_off, wheelchair, bikes, exact, interpolated,
            ) = facts  # fmt: skip
            ride, run = _draft_ride(), raw.source
            ride.from_ = location(raw.from_stop)
            ride.to = location(raw.to_stop)
            ride.departure = quarter_hours[departure_key] + SECONDS[departure_seconds]
            ride.arrival = quarter_hours[arrival_key] + SECONDS[arrival_seconds]
            ride.geometry = polyline
            ride.route, ride.mode, ride.agency = display.line(run.route)
            ride.trip_id = trip_id
            ride.trip_short_name = short_name or None
            ride.service_date = date_of(run.day)
            ride.start_time = spell_time(start)
            ride.headsign = (
                headsign_at(display, raw.run, raw.board) if display.translation else headsign or None
            )
            ride.destination = location(destination)
            first_call, end_call = end_call, end_call + raw.alight - raw.board - 1
            ride.stops = calls[first_call:end_call]
            ride.pickup = ARRANGEMENTS[pickup]
            ride.drop_off = ARRANGEMENTS[drop_off]
            ride.wheelchair = ALLOWED[wheelchair]
            ride.bikes = ALLOWED[bikes]
            ride.approximate = interpolated or not exact
            ride.headway = headway or None
            ride.stay_seated = raw.stay_seated
            ride.same_vehicle = raw.same_vehicle
            ride.timed = raw.timed
            if isinstance(run, DatedRun) and run.live:
                exact = keeps_its_times(display.network, run)
                self._mark_changes(ride, run, raw.board, raw.alight, exact)
            ride.slack = raw.slack if exact and was_exact else None
            ride.alerts = [] if live is NO_LIVE else _alerts_on(raw, ride.trip_id, live)
            if self._booked_calls.exist and (rules := self._booked_calls.rules_of(raw.run)):
                ride.booking = timetabled_booking(display, raw, rules)
            ride.__class__, was_exact = Ride, exact
            rides.append(ride)
        return rides

    def _calls(self, facts: Iterator[tuple[Any, ...]], texts: Iterator[str]) -> list[Call]:
        quarter_hours, timezones, calls = self._quarter_hours, self._timezones, []
        for row, stop_id, name, platform in zip(facts, texts, texts, texts, strict=False):
            call = _new(Call)  # Its constructor would take as long as all the rest.
            call.id, call.name, call.platform, call.skipped = stop_id, name, platform or None, False
            lat, call.lon, key, seconds, zone, dwell, call.passing = row
            call.lat, call.timezone = lat, timezones[zone]
            call.arrival = call.departure = quarter_hours[key] + SECONDS[seconds]
            if seconds + dwell >= QUARTER_HOUR:
                call.departure = quarter_hours.later(key, seconds + dwell)
            elif dwell:
                call.departure += SECONDS[dwell]
            if lat != lat:  # NaN
                call.lat = call.lon = None
            calls.append(call)
        return calls

    def _mark_changes(self, ride: Ride, run: DatedRun, board: int, alight: int, exact: bool) -> None:
        """Put what live data says in the place of what the timetable says."""
        display, network = self._display, self._display.network
        departure, arrival = 2 * board + 1, 2 * alight
        ride.trip_id, ride.start_time = run.trip_id, spell_time(run.start)
        ride.headsign = headsign_at(display, run, board)
        if run.notes == NONE:
            ride.geometry = ride_polyline(network, run, board, alight)
        ride.approximate = not exact or (
            ride.approximate
            and (is_interpolated(network, run, departure) or is_interpolated(network, run, arrival))
        )
        ride.realtime, ride.realtime_arrival = run.is_predicted(departure), run.is_predicted(arrival)
        if run.scheduled is not None:
            ride.scheduled_departure = display.clock(run.stops.item(board))[run.scheduled.item(departure)]
            ride.scheduled_arrival = display.clock(run.stops.item(alight))[run.scheduled.item(arrival)]
        ride.scheduled_from = former_platform(display, run, board)
        ride.scheduled_to = former_platform(display, run, alight)
        for position, call in enumerate(ride.stops, board + 1):
            if call.passing and is_skipped(network, run, position):
                call.skipped, call.passing = True, False


def _alerts_on(ride: RawRide, trip_id: str, live: LiveView) -> list[Alert]:
    stops = ride.from_stop, ride.to_stop
    if not live.alert_index.may_concern(trip_id, ride.route, stops):
        return []
    return describe_alerts(live, live.alerts_for(ride.run, stops, ride.departure, ride.arrival))
