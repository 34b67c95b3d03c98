"""An on-demand ride, with all that an app shows of it."""

from functools import reduce

import numpy as np

from transit.answers.booking import BookingTerms, build_booking
from transit.answers.display import Display
from transit.answers.live import describe_alerts
from transit.base.arrays import NONE, Ints
from transit.models.journeys import Booking, Ride
from transit.models.parts import ALLOWED, ARRANGEMENTS, Arrangement, Call, Location
from transit.network.calendar import clock_of, date_of, day_start, spell_time
from transit.network.geometry import encode_polyline, in_units, trip_path
from transit.network.runs import DatedRun, mark_of_both, timezone_of_route
from transit.network.tables import Network
from transit.realtime.view import LiveView
from transit.routing.on_demand.booking import notice_for
from transit.routing.on_demand.driving import Drives
from transit.routing.raw import RawOnDemandRide
from transit.routing.request import Request


def build_on_demand_ride(display: Display, request: Request, raw: RawOnDemandRide, live: LiveView) -> Ride:
    assert request.destination
    network, route = display.network, display.route(raw.route)
    trips, calls = network.on_demand_trips, network.on_demand_calls
    start = (
        display.place(request.origin, "Origin") if raw.from_stop == NONE else display.location(raw.from_stop)
    )
    end = (
        display.place(request.destination, "Destination")
        if raw.to_stop == NONE
        else display.location(raw.to_stop)
    )
    first_call, end_call = calls.trip.searchsorted([raw.trip, raw.trip + 1]).tolist()
    timed = [call for call in range(raw.board, raw.alight + 1) if calls.timed[call]]
    geometry, estimated = _geometry(network, Drives(request), raw, timed, start, end)
    stops = [stop for stop in (raw.from_stop, raw.to_stop) if stop != NONE]
    wheelchair = reduce(
        mark_of_both, network.stops.wheelchair[stops].tolist(), trips.wheelchair.item(raw.trip)
    )
    is_timed = calls.timed[first_call:end_call]
    start_time = (
        calls.end_time.item(first_call + is_timed.argmax())
        if is_timed.any()
        else calls.start_time.item(first_call)
    )
    return Ride(
        from_=start,
        to=end,
        departure=clock_of(start.timezone or "UTC")[raw.departure],
        arrival=clock_of(end.timezone or "UTC")[raw.arrival],
        geometry=geometry,
        mode=route.mode,
        route=route,
        agency=display.agency_of(raw.route),
        trip_id=raw.trip_id,
        trip_short_name=trips.short_name[raw.trip] or None,
        service_date=date_of(raw.day),
        start_time=spell_time(start_time),
        headsign=trips.headsign[raw.trip] or None,
        destination=display.location(calls.stop.item(end_call - 1)) if is_timed[-1] else end,
        stops=[_call(display, raw, call) for call in timed if raw.board < call < raw.alight],
        pickup=_arrangement(network, raw.board, calls.pickup.item(raw.board)),
        drop_off=_arrangement(network, raw.alight, calls.drop_off.item(raw.alight)),
        wheelchair=ALLOWED[wheelchair],
        bikes=ALLOWED[trips.bikes.item(raw.trip)],
        approximate=True,
        headway=None,
        stay_seated=False,
        same_vehicle=False,
        timed=False,
        slack=None,
        realtime=False,
        realtime_arrival=False,
        scheduled_departure=None,
        scheduled_arrival=None,
        alerts=describe_alerts(
            live, live.alerts_for(_as_run(network, raw, start_time), stops, raw.departure, raw.arrival)
        ),
        on_demand=True,
        estimated=estimated,
        booking=_booking(display, raw, start),
    )


def _as_run(network: Network, raw: RawOnDemandRide, start: int) -> DatedRun:
    """As much of a run as alerts can name."""
    trip, no_codes = network.on_demand_trips.timetabled.item(raw.trip), np.empty(0, np.uint8)
    no_calls = np.empty(0, np.int32), no_codes, no_codes, np.empty(0, np.int64)
    return DatedRun(raw.day, NONE, trip, raw.trip_id, raw.route, start, *no_calls, NONE)


def _arrangement(network: Network, call: int, code: int) -> Arrangement:
    """No vehicle comes to a window unasked, even if the feed calls it regular."""
    return ARRANGEMENTS[code] if code or network.on_demand_calls.timed[call] else "phone_agency"


def _booking(display: Display, raw: RawOnDemandRide, start: Location) -> Booking:
    network, calls = display.network, display.network.on_demand_calls
    rules = calls.pickup_rule.item(raw.board), calls.drop_off_rule.item(raw.alight)
    terms = BookingTerms(
        rules,
        (not calls.timed[raw.board], not calls.timed[raw.alight]),
        *notice_for(network, raw.route, rules, raw.day).bookings(raw.departure),
        raw.earliest,
        raw.latest,
    )
    return build_booking(display, raw.route, terms, clock_of(start.timezone or "UTC"))


def _call(display: Display, raw: RawOnDemandRide, call: int) -> Call:
    calls = display.network.on_demand_calls
    stop, start = calls.stop.item(call), day_start(timezone_of_route(display.network, raw.route), raw.day)
    at, clock = display.location(stop), display.clock(stop)
    times = clock[start + calls.start_time.item(call)], clock[start + calls.end_time.item(call)]
    stop_id = display.network.stops.id[stop]
    return Call(stop_id, at.name, at.lat, at.lon, at.platform, at.timezone or "UTC", *times)


def _geometry(
    network: Network, drives: Drives, raw: RawOnDemandRide, timed: list[int], start: Location, end: Location
) -> tuple[str, bool]:
    """The ride's polyline, and whether a straight line stands for a drive in it."""
    calls, parts, estimated = network.on_demand_calls, [_point(start)], False

    def drive(from_stop: int, to_stop: int) -> None:
        nonlocal estimated
        if way := drives.way(from_stop, to_stop):
            path = way.path()
            parts.append(np.stack((path.lat, path.lon)))
        estimated |= way is None

    if not timed:
        drive(raw.from_stop, raw.to_stop)
    else:
        if timed[0] != raw.board:
            drive(raw.from_stop, calls.stop.item(timed[0]))
        parts.append(_timetabled_path(network, raw.trip, timed))
        if timed[-1] != raw.alight:
            drive(calls.stop.item(timed[-1]), raw.to_stop)
    points = np.concatenate([*parts, _point(end)], axis=1)
    moves = np.append(True, np.diff(points).any(axis=0))[: points.shape[1]]
    return encode_polyline(points[0][moves], points[1][moves]), estimated


def _timetabled_path(network: Network, trip: int, timed: list[int]) -> Ints:
    calls, timetabled = network.on_demand_calls, network.on_demand_trips.timetabled.item(trip)
    if timetabled == NONE or len(timed) == 1:
        stops = calls.stop[timed]
        degrees = np.stack((network.stops.lat[stops], network.stops.lon[stops]))
        return in_units(degrees[:, ~np.isnan(degrees[0])])
    first_note = network.trips.notes.item(timetabled) + int(
        calls.timed[calls.trip.searchsorted(trip) : timed[0]].sum()
    )
    return np.stack(trip_path(network, first_note, first_note + len(timed) - 1))


def _point(place: Location) -> Ints:
    return in_units(np.empty((2, 0)) if place.lat is None else np.array([[place.lat], [place.lon]]))
