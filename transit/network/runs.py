"""One run on one service day, as the timetable has it or as live data says it goes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import Struct

from transit.base.arrays import NONE, Bools, Bytes, Ints, Longs
from transit.base.lazy import Indexed
from transit.compiled.decorators import inline
from transit.network.calendar import day_start
from transit.network.closures import AlikeRuns, Closures
from transit.network.run_columns import RunColumns, RunKey
from transit.network.tables import ALLOWED, BARRED, NOT_SERVED, UNKNOWN, Network


@inline
def mark_of_both(one: int, other: int) -> int:
    """Two wheelchair marks together: barred if either is, and allowed only if both are."""
    if one == BARRED or other == BARRED:
        return BARRED
    return ALLOWED if one == other == ALLOWED else UNKNOWN


@inline
def last_served_call(pickup: Bytes, drop_off: Bytes, first: int, end: int) -> int:
    """Of a run's calls from `first` up to `end`, the last at which riders can get on or off."""
    call = end - 1
    while call > first and drop_off[call] == NOT_SERVED and pickup[call] == NOT_SERVED:
        call -= 1
    return call if call > first else end - 1


@dataclass(slots=True)
class DatedRun:
    day: int
    run: int  # NONE for a run that the timetable does not have
    trip: int  # the trip that it is or copies, or NONE
    trip_id: str
    route: int
    start: int  # its first departure as planned, in seconds of the service day
    stops: Ints
    pickup: Bytes
    drop_off: Bytes
    times: Longs  # arrival, departure, arrival, departure... as moments; they never run backwards
    notes: int  # where its calls start in `Network.call_notes`; NONE if they are not a trip's, one for one
    live: bool = False  # live data says something of it, though perhaps no time
    scheduled: Longs | None = None  # with live data: the timetable's `times`, if it has them
    headsign: str = ""  # from live data; it overrides those of `notes`
    cancelled: bool = False
    deleted: bool = False  # cancelled, and not to be shown either
    predicted: Bools | None = None  # for each of `times`, whether live data predicts it
    wheelchair: int | None = None  # from live data; it overrides the trip's

    def stops_at(self, first: int, end: int) -> list[int]:
        """Those of its calls from position `first` up to `end`."""
        stops: list[int] = self.stops[first:end].tolist()
        return stops

    def is_predicted(self, event: int) -> bool:
        """Whether `times[event]` is a prediction."""
        return self.predicted is not None and self.predicted.item(event)

    @property
    def last_served(self) -> int:
        """The position of its destination."""
        return last_served_call(self.pickup, self.drop_off, 0, len(self.stops))

    def without_calls(self, closed: Bools) -> "DatedRun":
        """The run when it passes these calls by. With fewer than two calls left, it is cancelled."""
        if not closed.any():
            return self
        run = replace(self, live=True, scheduled=self.scheduled if self.live else self.times)
        if np.count_nonzero(~closed) < 2:
            run.cancelled, run.predicted = True, None
        else:
            run.pickup, run.drop_off = (
                np.where(closed, np.uint8(NOT_SERVED), own) for own in (self.pickup, self.drop_off)
            )
        return run


class PlannedRun(Struct, eq=False):
    """Names a run that goes as the timetable has it. Most journeys need none of a `DatedRun`'s arrays."""

    network: Network
    day: int
    run: int
    route: int
    _dated: DatedRun | None = None

    def __repr__(self) -> str:
        return f"PlannedRun(day={self.day}, run={self.run}, route={self.route})"

    def stops_at(self, first: int, end: int) -> list[int]:
        """Those of its calls from position `first` up to `end`."""
        network = self.network
        start = network.patterns.first_call.item(network.trips.pattern.item(network.runs.trip.item(self.run)))
        stops: list[int] = network.calls.stop[start + first : start + end].tolist()
        return stops

    def dated(self) -> DatedRun:
        if self._dated is None:
            self._dated = scheduled_run(self.network, self.day, self.run)
        return self._dated


@dataclass(frozen=True, eq=False)
class LiveRuns:
    """The runs that live data changes or adds. Never changed once made: each message makes a new one."""

    columns: RunColumns  # The added runs come last.
    added: tuple[DatedRun, ...] = ()
    closures: Closures | None = None  # already applied to the runs above, but not to the timetable's

    @cached_property
    def changed(self) -> Mapping[RunKey, DatedRun]:
        columns = self.columns
        return Indexed(columns.runs, columns.rows_by_key(np.arange(len(columns.run) - len(self.added))))

    def run_on(self, network: Network, day: int, run: int) -> DatedRun:
        """A run of the timetable as it really goes."""
        return self.changed.get((day, run)) or planned_run(network, day, run, self.closures)


NO_LIVE_RUNS = LiveRuns(RunColumns.of(()))


def timezone_of_route(network: Network, route: int) -> str:
    return network.timezones[network.agencies.timezone.item(network.routes.agency.item(route))]


def scheduled_run(network: Network, day: int, run: int) -> DatedRun:
    trips, patterns, calls = network.trips, network.patterns, network.calls
    trip, start = network.runs.trip.item(run), network.runs.start.item(run)
    pattern, offsets = trips.pattern.item(trip), trips.offsets.item(trip)
    route = patterns.route.item(pattern)
    first, end = patterns.first_call.item(pattern), patterns.first_call.item(pattern + 1)
    departure = np.int64(day_start(timezone_of_route(network, route), day) + start)
    return DatedRun(
        day=day,
        run=run,
        trip=trip,
        trip_id=trips.id[trip],
        route=route,
        start=start,
        stops=calls.stop[first:end],
        pickup=calls.pickup[first:end],
        drop_off=calls.drop_off[first:end],
        times=network.offsets[offsets : offsets + 2 * (end - first)] + departure,
        notes=trips.notes.item(trip),
    )


def durations(network: Network) -> Ints:
    """For each trip, the seconds from its first departure to its last arrival."""
    calls = np.diff(network.patterns.first_call)[network.trips.pattern]
    seconds: Ints = network.offsets[network.trips.offsets + 2 * calls - 2]
    return seconds


def latest_end(network: Network) -> int:
    """The last arrival of any run, in seconds of its service day."""
    return int((network.runs.start + durations(network)[network.runs.trip]).max(initial=0))


def planned_run(network: Network, day: int, run: int, closures: Closures | None) -> DatedRun:
    """The timetable's run without its closed calls."""
    planned = scheduled_run(network, day, run)
    if closures and closures.touches_pattern.item(network.trips.pattern.item(planned.trip)):
        return planned.without_calls(closed_calls_of(planned, closures))
    return planned


def wheelchair_of(network: Network, run: DatedRun) -> int:
    """Whether its vehicle takes wheelchairs, as a GTFS code."""
    if run.wheelchair is not None:
        return run.wheelchair
    return (
        UNKNOWN
        if run.trip == NONE
        else network.patterns.wheelchair.item(network.trips.pattern.item(run.trip))
    )


def closed_calls_of(run: DatedRun, closures: Closures, stops_only: bool = False) -> Bools:
    """For each call, whether it is closed. `stops_only` leaves out suspensions of whole routes and trips."""
    own = [each for each in closures.on(run.route, run.stops.tolist()) if each.stops or not stops_only]
    if not own:
        return np.zeros(len(run.stops), np.bool_)
    trip, day, start = np.array([[run.trip], [run.day], [run.start]], np.int32)
    closed: Bools = closures.closed_calls(own, AlikeRuns(run.stops, trip, day, start, run.times[None]))[0]
    return closed
