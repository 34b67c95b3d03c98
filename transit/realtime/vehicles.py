"""Reads the vehicle positions of a message."""

from collections.abc import Sequence
from contextlib import suppress
from math import isfinite

from google.transit.gtfs_realtime_pb2 import (
    FeedEntity,
    Position,
    TripDescriptor,
    VehicleDescriptor,
    VehiclePosition,
)

from transit.base.arrays import NONE
from transit.network.runs import DatedRun, scheduled_run
from transit.network.tables import ALLOWED, BARRED, UNKNOWN
from transit.realtime.feed_index import FeedIndex
from transit.realtime.matching import Matcher
from transit.realtime.messages import text
from transit.realtime.problems import Cause, NotApplied, Problems
from transit.realtime.view import VehicleRecord

_EXTRA = (TripDescriptor.ADDED, TripDescriptor.NEW, TripDescriptor.DUPLICATED)
WHEELCHAIR_CODES: dict[int, int] = {
    VehicleDescriptor.UNKNOWN: UNKNOWN,
    VehicleDescriptor.WHEELCHAIR_ACCESSIBLE: ALLOWED,
    VehicleDescriptor.WHEELCHAIR_INACCESSIBLE: BARRED,
}
"""What a vehicle's `wheelchair_accessible` is in GTFS. Each overrides the trip's own."""


def read_vehicles(
    index: FeedIndex, matcher: Matcher, entities: Sequence[FeedEntity], warnings: Problems
) -> list[VehicleRecord]:
    trips = index.trips_named(entity.vehicle.trip.trip_id for entity in entities)
    vehicles = [_vehicle(index, matcher, *pair) for pair in zip(entities, trips, strict=True)]
    for entity, vehicle in zip(entities, vehicles, strict=True):
        if vehicle.position is None:
            warnings.add(Cause.NO_POSITION, text(entity.id))
    return vehicles


def _vehicle(index: FeedIndex, matcher: Matcher, entity: FeedEntity, trip: int) -> VehicleRecord:
    given, run = entity.vehicle, None
    descriptor, position = given.trip, given.position
    if descriptor.schedule_relationship not in _EXTRA:
        with suppress(NotApplied):
            run = scheduled_run(index.network, *matcher.match(descriptor, trip))
    stop = _stop(index, given, run)
    has_status = stop != NONE and (
        given.HasField("current_status") or given.HasField("current_stop_sequence")
    )
    lat, lon, lag = position.latitude, position.longitude, matcher.lag_of(given.timestamp)
    occupancy = VehiclePosition.OccupancyStatus.Name(given.occupancy_status).lower()
    return VehicleRecord(
        id=index.full_id(given.vehicle.id or entity.id),
        label=text(given.vehicle.label) or None,
        position=(round(lat, 6), round(lon, 6))
        if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon)
        else None,
        bearing=_measure(position, "bearing"),
        speed=_measure(position, "speed"),
        measured=matcher.timestamp - lag,
        lag=lag,
        timezone=index.timezone,
        route=run.route
        if run
        else index.route(descriptor.route_id)
        if trip == NONE
        else index.route_of(trip),
        trip_id=run.trip_id if run else index.full_id(descriptor.trip_id) if descriptor.trip_id else None,
        run=run,
        stop=stop,
        status=VehiclePosition.VehicleStopStatus.Name(given.current_status).lower() if has_status else None,
        occupancy=occupancy if given.HasField("occupancy_status") else None,
        wheelchair=WHEELCHAIR_CODES.get(given.vehicle.wheelchair_accessible),
        boardable=given.occupancy_status != VehiclePosition.NOT_BOARDABLE,
    )


def _stop(index: FeedIndex, given: VehiclePosition, run: DatedRun | None) -> int:
    if given.stop_id or not run or not given.HasField("current_stop_sequence"):
        return index.stop(given.stop_id)
    calls = index.calls_named(run, "", given.current_stop_sequence)
    return run.stops.item(calls[0]) if calls else NONE


def _measure(position: Position, field: str) -> float | None:
    value: float = getattr(position, field)
    return round(value, 2) if position.HasField(field) and isfinite(value) else None
