"""Reads the rows that a kernel has written as raw journeys."""

from msgspec import Struct

from transit.base.records import Records, struct_of
from transit.graph.schedule import Schedule
from transit.network.tables import Network
from transit.routing.end_legs import access_legs, egress_legs
from transit.routing.kernels.cheapest import BOARDING, SAME_VEHICLE, SEATED
from transit.routing.kernels.tracing import JOURNEY_ROW, RIDE_ROW, JourneyBuffers
from transit.routing.raw import RawJourney, RawRide, RawWalk
from transit.routing.request import Request
from transit.streets.ends import Ends

_JOURNEY, _RIDE = struct_of(JOURNEY_ROW), struct_of(RIDE_ROW)


class JourneyReader(Struct):
    network: Network
    schedule: Schedule
    request: Request
    access: Ends
    egress: Ends

    def read(self, buffers: JourneyBuffers, count: int, last_ride_first: bool) -> list[RawJourney]:
        """The first `count` journeys of `buffers`, whose rows are `JOURNEY_ROW`s and `RIDE_ROW`s."""
        epoch, step, journeys = self.schedule.epoch, -1 if last_ride_first else 1, []
        for row in range(count):
            departure, arrival, transfers, first_ride, end_ride = _JOURNEY.unpack_from(
                buffers.journeys, row * _JOURNEY.size
            )
            journey = RawJourney(epoch + departure, epoch + arrival, transfers, 0, 0, [])
            self._add_legs(journey, buffers.rides, range(first_ride, end_ride)[::step])
            journeys.append(journey)
        return journeys

    def _add_legs(self, journey: RawJourney, rides: Records, rows: range) -> None:
        network, schedule, legs, before = self.network, self.schedule, journey.legs, None
        for row in rows:
            (
                number, board, alight, joined, change_seconds, walk_seconds, metres, timed,
                route, from_stop, to_stop, departure, arrival,
            ) = _RIDE.unpack_from(rides, row * _RIDE.size)  # fmt: skip
            departure, arrival = schedule.epoch + departure, schedule.epoch + arrival
            skipped, seated = schedule.first_position(number), joined == SEATED
            ride = RawRide(
                schedule.run_source(network, number, route), number,
                board + skipped, alight + skipped, from_stop, to_stop, departure, arrival,
                seated, joined == SAME_VEHICLE, timed != 0,
                None if before is None or seated else departure - before.arrival - change_seconds,
            )  # fmt: skip
            if before is None:
                legs += self.legs_before(ride)
            elif joined == BOARDING and before.to_stop != from_stop:
                legs.append(RawWalk(before.to_stop, from_stop, before.arrival, walk_seconds, metres))
            journey.riding += arrival - (before.arrival if before and seated else departure)
            legs.append(before := ride)
        assert before
        legs += self.legs_after(before)
        if len(legs) > len(rows):
            journey.count_street_seconds()

    def legs_before(self, first: RawRide) -> list[RawWalk]:
        if first.from_stop in self.request.origin.stops:
            return []
        return access_legs(self.access, first.from_stop, first.departure)

    def legs_after(self, last: RawRide) -> list[RawWalk]:
        assert self.request.destination
        if last.to_stop in self.request.destination.stops:
            return []
        return egress_legs(self.egress, last.to_stop, last.arrival)
