"""What routing hands back: plain records of rows and moments, which `transit.answers` puts into words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from transit.base.arrays import NONE, Ints, Longs
from transit.models.costs import Weights
from transit.models.modes import Vehicle
from transit.models.reasons import ReasonCode
from transit.network.runs import DatedRun, PlannedRun
from transit.routing.cursors import Cursor
from transit.streets.map.vehicle_router import VehicleWay
from transit.streets.single_walks import SingleWalk


class RawVehicle(NamedTuple):
    mode: Vehicle
    way: VehicleWay


class RawWalk(Struct, frozen=True):
    """A leg on the street: on foot, unless it has a `vehicle`."""

    from_stop: int  # NONE for an origin that is a point
    to_stop: int  # NONE for a destination that is a point
    departure: int  # a moment
    seconds: int
    metres: float
    way: SingleWalk | None = None  # known only for a walk all the way; others are traced if they are listed
    vehicle: RawVehicle | None = None
    from_car_park: int = NONE  # a row of the map's car parks, in place of the origin
    to_car_park: int = NONE  # or of the destination


class RawRide(Struct):
    source: DatedRun | PlannedRun
    number: int  # the run's row in the schedule's forward timeline
    board: int  # positions among the run's calls
    alight: int
    from_stop: int
    to_stop: int
    departure: int  # moments
    arrival: int
    stay_seated: bool
    same_vehicle: bool
    timed: bool
    slack: int | None  # seconds to spare at the change onto this ride; None where there is no change
    fallback: "RawJourney | None" = None

    @property
    def run(self) -> DatedRun:
        source = self.source
        return source if isinstance(source, DatedRun) else source.dated()

    @property
    def route(self) -> int:
        return self.source.route

    @property
    def run_id(self) -> tuple[str, int, int]:
        run = self.run
        return run.trip_id, run.day, run.start

    def calls_at_any(self, stops: Iterable[int]) -> bool:
        """Its first and last stop count."""
        return not set(self.run.stops[self.board : self.alight + 1].tolist()).isdisjoint(stops)


@dataclass(slots=True)
class RawOnDemandRide:
    trip: int  # a row of `Network.on_demand_trips`
    trip_id: str
    route: int
    day: int
    board: int  # rows of `Network.on_demand_calls`
    alight: int
    from_stop: int  # NONE at the origin itself
    to_stop: int  # NONE at the destination itself
    departure: int  # moments
    arrival: int
    earliest: int  # the first and the last pickup that could be booked
    latest: int
    locations: tuple[int, int]  # the zones or groups of the two calls, or NONE
    fallback: "RawJourney | None" = None

    @property
    def run_id(self) -> tuple[str, int, int]:
        return self.trip_id, self.day, 0


RawLeg = RawRide | RawOnDemandRide | RawWalk


class RawJourney(Struct):
    departure: int  # moments
    arrival: int
    transfers: int
    riding: int  # seconds
    walking: int
    legs: list[RawLeg]
    cycling: int = 0  # seconds
    driving: int = 0
    on_demand: bool = False  # its first or last ride is on demand

    @property
    def all_rides(self) -> list[RawRide | RawOnDemandRide]:
        return [leg for leg in self.legs if not isinstance(leg, RawWalk)]

    def count_street_seconds(self) -> None:
        """Set `walking`, `cycling` and `driving` from the legs."""
        self.walking = self.cycling = self.driving = 0
        for leg in self.legs:
            if not isinstance(leg, RawWalk):
                continue
            if leg.vehicle is None:
                self.walking += leg.seconds
            elif leg.vehicle.mode == "bike":
                self.cycling += leg.seconds
            else:
                self.driving += leg.seconds

    @property
    def rides(self) -> list[RawRide]:
        """Those on the timetable."""
        return [leg for leg in self.legs if isinstance(leg, RawRide)]

    @property
    def duration(self) -> int:
        return self.arrival - self.departure

    @property
    def transfer_wait(self) -> int:
        return self.arrival - self.departure - self.riding - self.walking - self.cycling - self.driving

    def effort(self, weights: Weights) -> float:
        """The cost without the wait before the journey or after it."""
        _, _, riding, waiting, walking, transfer, cycling, driving = weights
        moving = (
            riding * self.riding + walking * self.walking + (cycling * self.cycling + driving * self.driving)
        )
        return moving + waiting * self.transfer_wait + transfer * self.transfers

    def total(self, weights: Weights, time: int, arrive_by: bool) -> float:
        """The whole cost, for a rider who is ready at `time`, or with `arrive_by` is due then."""
        wait = (
            weights.final_wait * (time - self.arrival)
            if arrive_by
            else weights.initial_wait * (self.departure - time)
        )
        return round((wait + self.effort(weights)) * 1e6) / 1e6


class RawReason(NamedTuple):
    """Why there is no journey."""

    code: ReasonCode
    next_journey: RawJourney | None = None  # one that is found by asking for another time
    valid_days: range | None = None  # with `outside_timetable`: the days that `feeds` cover
    feeds: tuple[int, ...] = ()
    filters: tuple[str, ...] = ()  # with `filtered_out`: the parameters to blame
    retry: Mapping[str, str | None] = {}  # other parameters that find a journey; None leaves one out
    behind: bool = False  # the page that was asked for lies before its time, as the search runs


class Work(Struct):
    """The labels that the searches of one request have expanded and generated."""

    expanded: int = 0
    generated: int = 0


class RawPlan(Struct):
    time: int  # the moment from which, or with `arrive_by` up to which, waiting counts
    journeys: list[RawJourney]
    work: Work
    direct: RawJourney | None = None
    recommended: RawJourney | None = None
    later: Cursor | None = None
    earlier: Cursor | None = None
    reason: RawReason | None = None


class RawWay(NamedTuple):
    journey: RawJourney
    alternatives: list[list[int]]  # for each ride, its route and those that are interchangeable with it
    duration: int
    headway: int | None  # None if the journey is the last before a long gap
    until: int | None  # the last moment to set off before such a gap


class RawWays(NamedTuple):
    ways: list[RawWay]
    plan: RawPlan  # of the ways' journeys


class RawReach(NamedTuple):
    """The stops in reach, soonest first."""

    stops: Ints
    seconds: Longs
    rides: Longs
    work: Work
    reason: RawReason | None = None  # why there is no ride
