"""The answers to journey queries."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from transit.base.durations import spell_duration
from transit.models.fares import Fare
from transit.models.frames import frame_of, lines_of, points_frame, with_geometry
from transit.models.modes import Mode, Vehicle
from transit.models.notices import JourneyWarning, Notice
from transit.models.parts import Agency, Alert, Allowed, Arrangement, Call, Location, Result, Route
from transit.models.reasons import ReasonCode

if TYPE_CHECKING:
    import pandas as pd

_MOST_SHOWN = 10  # journeys in a repr
_JOURNEY_COLUMNS = (
    "departure", "arrival", "duration", "transfers", "routes", "cost.walking", "cost.riding", "cost.total",
    "fare.amount", "fare.currency", "recommended",
)  # fmt: skip


class _Leg(Result):
    from_: Location = Field(alias="from")
    to: Location
    departure: datetime
    arrival: datetime
    geometry: str = Field(description="An encoded polyline of precision 5.")

    def __repr__(self) -> str:
        how = route.label if (route := getattr(self, "route", None)) else type(self).__name__
        return f"<{how}: {self.from_.name} {self.departure:%H:%M} → {self.to.name} {self.arrival:%H:%M}>"


if not TYPE_CHECKING:
    setattr(_Leg, "from", property(lambda leg: leg.from_))


Turn = Literal[
    "depart", "straight", "left", "right", "slight_left", "slight_right", "sharp_left", "sharp_right",
    "u_turn", "stairs", "lift",
]  # fmt: skip
Attribution = Annotated[
    str | None, Field(description="With a street map: the credit to show with this answer.")
]


# A dataclass, because an answer holds hundreds and a model takes five times as long to make.
@dataclass(slots=True)
class Step:
    """A turn on the street at `lat` and `lon`, and the metres to go from there."""

    street: str | None
    turn: Turn
    distance: int
    lat: float
    lon: float


class StreetLeg(_Leg):
    distance: int = Field(description="Metres.")
    estimated: bool = Field(
        True, description="No map or pathway shows the way, so a straight line stands for it."
    )
    steps: list[Step] = Field([], description="Turn by turn, for the part that is on a street map.")


class Walk(StreetLeg):
    mode: Literal["walk"] = "walk"


class VehicleLeg(StreetLeg):
    """By the rider's own bike, or by car."""

    mode: Vehicle


class Fallback(Result):
    """The soonest way on for a rider who has just missed a ride."""

    departure: datetime
    arrival: datetime
    transfers: int


BookingType = Literal["real_time", "same_day", "prior_day"]
BOOKING_TYPES: tuple[BookingType, ...] = ("real_time", "same_day", "prior_day")  # by GTFS code


class Booking(Result):
    """How and when to ask for a ride."""

    type: BookingType | None = Field(description="Null if the feed gives no rule.")
    phone: str | None
    url: str | None = Field(description="Where to book online.")
    info_url: str | None
    message: str | None = Field(description="The agency's own words, which may say who can ride.")
    opens: datetime | None = Field(description="The first moment to book, if there is one.")
    deadline: datetime | None = Field(description="The last moment to book this pickup; null if unknown.")
    earliest_pickup: datetime = Field(description="The same ride can be had from then to `latest_pickup`.")
    latest_pickup: datetime


class Ride(_Leg):
    mode: Mode
    route: Route
    agency: Agency
    trip_id: str
    trip_short_name: str | None
    service_date: date
    start_time: str = Field(description="When the timetable starts this run; `/v1/trip` takes it.")
    headsign: str | None
    destination: Location = Field(description="The last stop that the run really serves.")
    stops: list[Call] = Field(description="The stops between `from` and `to`.")
    pickup: Arrangement
    drop_off: Arrangement
    wheelchair: Allowed = Field(description="The vehicle and both stops together.")
    bikes: Allowed
    approximate: bool = Field(description="The times are interpolated, or the run keeps only a headway.")
    headway: int | None = Field(description="Seconds between runs, for a trip in `frequencies.txt`.")
    stay_seated: bool = Field(description="The vehicle of the last leg goes on as this one: no transfer.")
    same_vehicle: bool = Field(description="The vehicle of the last leg runs this one next.")
    timed: bool = Field(description="The change onto this leg is a timed transfer.")
    slack: int | None = Field(description="Seconds to spare at the change onto this leg.")
    fallback: Fallback | None = Field(
        None, description="With `fallbacks`: the way on after missing this leg."
    )
    realtime: bool = Field(description="Live data predicts `departure`.")
    realtime_arrival: bool = Field(description="Live data predicts `arrival`.")
    scheduled_departure: datetime | None
    scheduled_arrival: datetime | None
    scheduled_from: Location | None = Field(None, description="The timetable's platform, if it has changed.")
    scheduled_to: Location | None = None
    alerts: list[Alert]
    on_demand: bool = Field(False, description="The ride must be asked for (GTFS-Flex); see `booking`.")
    booking: Booking | None = Field(None, description="Also on a timetabled ride that has a booking rule.")
    estimated: bool = Field(False, description="On demand: no map shows the drive, so it is an estimate.")


class Cost(Result):
    """Seconds spent in each way, and their weighted sum with the charge for transfers."""

    initial_wait: int
    final_wait: int
    transfer_wait: int
    riding: int
    walking: int
    cycling: int = 0
    driving: int = 0
    total: float


class Journey(Result):
    id: str = Field(description="`/v1/journey` takes it, and gives these runs as they go by then.")
    departure: datetime
    arrival: datetime
    duration: int
    transfers: int
    recommended: bool = False
    warnings: list[JourneyWarning]
    cost: Cost
    fare: Fare | None = Field(None, description="Null if no ride has a known price.")
    legs: list[Annotated[Ride | Walk | VehicleLeg, Field(discriminator="mode")]]

    @property
    def routes(self) -> list[Route]:
        """That of each ride."""
        return [leg.route for leg in self.legs if isinstance(leg, Ride)]

    def to_frame(self) -> "pd.DataFrame":
        """A GeoDataFrame with a row for each leg."""
        columns = (
            "mode",
            "route.label",
            "from_.name",
            "to.name",
            "departure",
            "arrival",
            "distance",
            "trip_id",
        )
        return with_geometry(frame_of(self.legs, columns), (lines_of([leg.geometry]) for leg in self.legs))

    def __repr__(self) -> str:
        legs = ", ".join(leg.route.label if isinstance(leg, Ride) else leg.mode for leg in self.legs)
        times = f"{self.departure:%Y-%m-%d %H:%M} → {self.arrival:%H:%M}"
        return f"<Journey {times}, {spell_duration(self.duration)}: {legs}>"


def _journeys_frame(journeys: list[Journey]) -> "pd.DataFrame":
    lines = (lines_of(leg.geometry for leg in journey.legs) for journey in journeys)
    return with_geometry(frame_of(journeys, _JOURNEY_COLUMNS), lines)


class Reason(Result):
    """Why there is no journey."""

    code: ReasonCode
    message: str
    next_time: datetime | None = Field(None, description="A `time` to ask for that has a journey.")
    retry: dict[str, str | None] = Field(
        default_factory=dict,
        description="Parameters to change, or with null to leave out, to find a journey.",
    )
    valid_from: date | None = None
    valid_until: date | None = None
    nearest_stop: Location | None = Field(
        None, description="With `no_stops_near_*`: the nearest with service."
    )
    distance: int | None = Field(None, description="Metres on foot to `nearest_stop`.")


@dataclass(slots=True)
class Stats:
    """The work that the searches did, in labels."""

    expanded: int = 0
    generated: int = 0


class Plan(Result):
    journeys: list[Journey]
    direct: Journey | None = Field(
        None, description="All the way on foot, or by the vehicle of `access` or `egress`."
    )
    next: str | None = Field(None, description="A `cursor` for later journeys.")
    previous: str | None = Field(None, description="A `cursor` for earlier journeys.")
    reason: Reason | None = None
    notices: list[Notice] = Field(description="What this answer could not know.")
    attribution: Attribution = None
    stats: Stats

    def to_frame(self) -> "pd.DataFrame":
        """A GeoDataFrame with a row for each of `journeys`."""
        return _journeys_frame(self.journeys)

    def __repr__(self) -> str:
        listed = [repr(journey) for journey in self.journeys[:_MOST_SHOWN]]
        return "\n  ".join([super().__repr__(), *listed, *["…"] * (len(self.journeys) > _MOST_SHOWN)])


class Way(Result):
    """A sequence of routes, wherever one boards, changes and alights."""

    routes: list[Route] = Field(description="The route of each ride of `journey`.")
    alternatives: list[list[Route]] = Field(
        description="For each ride: its route, then those that link the same stops in about the same time."
    )
    duration: int = Field(description="Typical seconds from door to door, with waits at changes.")
    headway: int | None = Field(
        description="Usual seconds between runs of its rarest ride; null if none follows in three hours."
    )
    last: bool = Field(description="`journey` is its last before a gap of over three hours.")
    until: datetime | None = Field(
        description="The last time to set off before such a gap; null if it runs on all day."
    )
    journey: Journey


class Ways(Result):
    ways: list[Way]
    direct: Journey | None = None
    reason: Reason | None = None
    notices: list[Notice] = Field(description="What this answer could not know.")
    attribution: Attribution = None
    stats: Stats

    def to_frame(self) -> "pd.DataFrame":
        """A GeoDataFrame with a row for each way's journey, and its `headway`."""
        frame = _journeys_frame([way.journey for way in self.ways])
        return frame.join(frame_of(self.ways, ["headway"]))


class ReachedStop(Result):
    id: str
    name: str
    lat: float | None
    lon: float | None
    departure: datetime = Field(description="`time`, or with `arrive_by` the latest time to leave this stop.")
    arrival: datetime = Field(description="The earliest time to be at this stop, or with `arrive_by` `time`.")
    duration: int = Field(description="Seconds from `departure` to `arrival`.")
    transfers: int
    rides: int = Field(description="0 for a stop that is reached by `access` alone.")


class Reach(Result):
    origin: Location
    time: datetime
    stops: list[ReachedStop]
    reason: Reason | None = Field(None, description="Why no ride reaches any stop.")
    notices: list[Notice] = Field(description="What this answer could not know.")
    attribution: Attribution = None
    stats: Stats

    def to_frame(self) -> "pd.DataFrame":
        """A GeoDataFrame with a row for each stop."""
        return points_frame(self.stops, list(ReachedStop.model_fields))
