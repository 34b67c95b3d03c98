"""What pricing needs to know of a ride, however it was found."""

from msgspec import Struct, structs

from transit.base.arrays import NONE
from transit.network.runs import DatedRun
from transit.routing.raw import RawJourney, RawOnDemandRide, RawRide, RawWalk


class FareRide(Struct, frozen=True):
    """A stay on one vehicle. It has several legs and routes if the rider stays seated between trips."""

    legs: tuple[int, ...]  # positions among the journey's legs
    routes: tuple[int, ...]
    stops: tuple[int, ...]  # all from boarding to alighting; NONE for an end that is not at a stop
    departure: int  # moments
    arrival: int
    scheduled_departure: int  # timeframes go by the timetable, so a delay does not change the price
    scheduled_arrival: int
    stay_seated: bool = False
    locations: tuple[int, int] = (NONE, NONE)  # on demand: the zones or groups at its two ends

    def continued(self, onward: "FareRide") -> "FareRide":
        return structs.replace(
            self,
            legs=self.legs + onward.legs,
            routes=self.routes + onward.routes,
            stops=self.stops + onward.stops,
            arrival=onward.arrival,
            scheduled_arrival=onward.scheduled_arrival,
        )


def rides_of(journey: RawJourney) -> list[FareRide]:
    return [
        _ride(position, leg) if isinstance(leg, RawRide) else _on_demand_ride(position, leg)
        for position, leg in enumerate(journey.legs)
        if not isinstance(leg, RawWalk)
    ]


def _on_demand_ride(position: int, ride: RawOnDemandRide) -> FareRide:
    times = ride.departure, ride.arrival
    return FareRide(
        (position,), (ride.route,), (ride.from_stop, ride.to_stop), *times, *times, False, ride.locations
    )


def _ride(position: int, ride: RawRide) -> FareRide:
    run, departure, arrival = ride.source, ride.departure, ride.arrival
    scheduled = run.scheduled if isinstance(run, DatedRun) else None
    return FareRide(
        (position,),
        (run.route,),
        tuple(run.stops_at(ride.board, ride.alight + 1)),
        departure,
        arrival,
        departure if scheduled is None else scheduled.item(2 * ride.board + 1),
        arrival if scheduled is None else scheduled.item(2 * ride.alight),
        ride.stay_seated,
    )
