"""What one message says, in the rows of one network, and how much of that is still current."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from transit.network.run_columns import RunKey
from transit.realtime.alert_index import AlertRecord
from transit.realtime.alerts import read_alert
from transit.realtime.detours import Detour, read_detours
from transit.realtime.feed_index import FeedIndex
from transit.realtime.matching import Matcher
from transit.realtime.messages import Message
from transit.realtime.plain_updates import find_plain_updates
from transit.realtime.problems import Problems
from transit.realtime.trip_updates import TripUpdateReader, TripUpdates
from transit.realtime.vehicles import read_vehicles
from transit.realtime.view import VehicleRecord

TOO_OLD = -1  # in place of a lag: not even the message itself is current


@dataclass(frozen=True, eq=False)
class Reading:
    timestamp: int
    trips: TripUpdates
    detours: dict[RunKey, Detour]
    alerts: list[AlertRecord]
    vehicles: list[VehicleRecord]
    warnings: Problems

    @cached_property
    def trip_lags(self) -> list[int]:
        """For each applied trip update, the seconds by which it is older than the message, in order."""
        return sorted([*self.trips.changed.lag.tolist(), *(each.lag for each in self.trips.added.values())])

    @cached_property
    def lags(self) -> list[int]:
        """The distinct lags of the message itself, its trip updates and its vehicles, in order."""
        return sorted({0, *self.trip_lags, *(vehicle.lag for vehicle in self.vehicles)})


class AgedReading(NamedTuple):
    reading: Reading
    most_lag: int  # predictions and positions that lag more are too old


def read_entities(index: FeedIndex, message: Message) -> Reading:
    matcher, warnings = Matcher(index, message.timestamp), Problems()
    plain = find_plain_updates(index, message)
    others = ((number, message.entity(number)) for number in plain.other_entities)
    entities = {number: each for number, each in others if not each.is_deleted}
    updates = {number: each.trip_update for number, each in entities.items() if each.HasField("trip_update")}
    modifications, alerts, vehicles = (
        [each for each in entities.values() if each.HasField(kind)]
        for kind in ("trip_modifications", "alert", "vehicle")
    )
    return Reading(
        message.timestamp,
        TripUpdateReader(index, matcher, warnings).read(message, plain, updates),
        read_detours(index, matcher, modifications, warnings),
        [read_alert(index, matcher, entity, warnings) for entity in alerts],
        read_vehicles(index, matcher, vehicles, warnings),
        warnings,
    )
