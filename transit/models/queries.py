"""The parameters of a journey query, with their defaults and limits."""

import re
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from transit.base.languages import LONGEST_LIST, Languages, read_languages
from transit.models.costs import Preference, Weights, weights_for
from transit.models.errors import QueryError
from transit.models.modes import EndMode, Mode

DAY = 86_400
MOST_TRANSFERS = 15
LONGEST_HORIZON = 31 * DAY
LONGEST_BIKE_RIDE, LONGEST_DRIVE = 50_000, 100_000  # metres
_LOST_PLUS = re.compile(r"([T:]\d+(?:[.,]\d+)?) (\d\d(?::?\d\d)?)$")
_BOOLEAN = TypeAdapter(bool)


def _read_time(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        # An unescaped + in an address reaches us as a space.
        return datetime.fromisoformat(_LOST_PLUS.sub(r"\1+\2", value.strip().upper()))
    except ValueError:
        raise ValueError(f"{value!r} is not an ISO 8601 time with a date, such as 2026-10-14T08:00") from None


def check_year(time: date) -> date:
    if not 1971 <= time.year <= 2199:
        raise ValueError("the year must be from 1971 to 2199")
    return time


def in_seconds(value: Any) -> Any:
    """A length of time may be given as a `timedelta`."""
    return round(value.total_seconds()) if isinstance(value, timedelta) else value


def split_commas(value: Any) -> Any:
    parts = [value] if isinstance(value, str) else value
    if not isinstance(parts, list | tuple | set | frozenset):
        return value
    return tuple(item.strip() for part in parts for item in str(part).split(",") if item.strip())


def _read_need(value: Any) -> Any:
    """Yes and no may be spelt as for any other switch."""
    try:
        return "true" if _BOOLEAN.validate_python(value) else "false"
    except ValidationError:
        return str(value).lower()


def _check_languages(text: str) -> str:
    read_languages(text)
    return text


def _spell_weights(value: Any) -> Any:
    return (
        ",".join(f"{name}:{weight}" for name, weight in value.items()) if isinstance(value, dict) else value
    )


Time = Annotated[datetime, BeforeValidator(_read_time), AfterValidator(check_year)]
PlaceText = Annotated[str, Field(min_length=1, max_length=500)]
Ids = Annotated[tuple[str, ...], BeforeValidator(split_commas), Field(max_length=2000)]
Need = Annotated[Literal["false", "true", "strict"], BeforeValidator(_read_need)]
_PLACE = "`feed:stop_id`, a bare stop id, an id from `/v1/places`, `lat,lon`, a name or an address."


class Query(BaseModel):
    """A set of parameters. Unknown ones are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_by_name=True, allow_inf_nan=False)


class WordedQuery(Query):
    """A question whose answer has names in it."""

    lang: Annotated[str, Field(max_length=LONGEST_LIST), AfterValidator(_check_languages)] = Field(
        "", description="Language tags for names and alerts, the most wanted first: `fr` or `de-CH,en`."
    )

    @property
    def languages(self) -> Languages:
        return read_languages(self.lang)


AnyQuery = TypeVar("AnyQuery", bound=Query)


def read_query(kind: type[AnyQuery], parameters: Mapping[str, Any]) -> AnyQuery:
    """Validate `parameters`, where None means the default. Raises `QueryError` naming each fault."""
    given = {
        name: in_seconds(value) if isinstance(value, timedelta) else value
        for name, value in parameters.items()
        if value is not None
    }
    try:
        query: AnyQuery = kind.__pydantic_validator__.validate_python(given)
        return query
    except ValidationError as error:
        raise QueryError("; ".join(_describe(fault) for fault in error.errors())) from None


def _describe(fault: Any) -> str:
    unknown = fault["type"] == "extra_forbidden"
    message: str = "unknown parameter" if unknown else fault["msg"].removeprefix("Value error, ")
    return f"{fault['loc'][0]}: {message}" if fault["loc"] else message


class TravelSettings(WordedQuery):
    """What every search takes: when it starts, and how the rider can travel."""

    time: Time | None = Field(None, description="ISO 8601; local time if it has no offset. Default: now.")
    max_transfers: int = Field(7, ge=0, le=MOST_TRANSFERS, description="The most transfers.")
    min_transfer: int = Field(
        120, ge=0, le=7200, description="Seconds for a change that the feed says nothing about."
    )
    extra_transfer: int = Field(
        0, ge=0, le=7200, description="Seconds added to every change that is not timed or on one vehicle."
    )
    max_walk: float = Field(
        1000, ge=0, le=10_000, description="Metres on foot before the first ride, and after the last."
    )
    max_access_walk: float | None = Field(
        None, ge=0, le=10_000, description="Metres on foot before the first ride. Default: `max_walk`."
    )
    max_egress_walk: float | None = Field(
        None, ge=0, le=10_000, description="Metres on foot after the last ride. Default: `max_walk`."
    )
    max_transfer_walk: float = Field(500, ge=0, le=2000, description="Metres on foot between rides.")
    walk_speed: float = Field(1.3, ge=0.1, le=10, description="Metres a second.")
    access: EndMode = Field(
        "walk",
        description="How to reach the first ride: `car` is being dropped off, and `park_ride` leaves the car "
        "at a car park. All but `walk` need a street map.",
    )
    egress: EndMode = Field("walk", description="Like `access`, for going on from the last ride.")
    max_bike: float = Field(5000, ge=0, le=LONGEST_BIKE_RIDE, description="Metres by bike, at each end.")
    max_drive: float = Field(15_000, ge=0, le=LONGEST_DRIVE, description="Metres by car, at each end.")
    bike_speed: float = Field(4.5, ge=1, le=15, description="Metres a second.")
    modes: Annotated[tuple[Mode, ...], BeforeValidator(split_commas)] = Field(
        (), description="Ride only these modes (comma list). Default: all."
    )
    exclude_routes: Ids = Field((), description="Ids of routes not to ride (comma list).")
    exclude_agencies: Ids = Field((), description="Ids of agencies not to ride with (comma list).")
    exclude_stops: Ids = Field(
        (), description="Ids of stops or places at which not to board, alight or change (comma list)."
    )
    wheelchair: Need = Field(
        "false", description="`true`: nothing marked as barred. `strict`: only what is marked as allowed."
    )
    bikes: Need = Field("false", description="Like `wheelchair`, for taking a bike aboard.")
    realtime: bool = Field(True, description="`false`: the timetable alone.")


class TravelQuery(TravelSettings):
    """A search from one place."""

    from_: PlaceText = Field(alias="from", description=f"The origin: {_PLACE}")


class ReachQuery(TravelQuery):
    """The parameters of `/v1/reach`."""

    within: int = Field(3600, ge=0, le=DAY, description="The longest travel time, in seconds.")
    arrive_by: bool = Field(False, description="Travel to the place in `from`, and be there by `time`.")

    @model_validator(mode="after")
    def _check_end_at_stops(self) -> Self:
        name = "access" if self.arrive_by else "egress"
        if getattr(self, name) != "walk":
            raise ValueError(f"{name}: that end of a reach is a stop, so it can only be `walk`")
        return self


class BestQuery(TravelQuery):
    """The parameters of `/v1/best`."""

    to: PlaceText = Field(description=f"The destination: {_PLACE}")
    arrive_by: bool = Field(False, description="`time` is the latest arrival.")
    horizon: int | None = Field(
        None,
        ge=0,
        le=LONGEST_HORIZON,
        description="Seconds after `time` + `window` by which a journey must end. "
        "Default: a day plus twice the longest trip.",
    )
    via: PlaceText | None = Field(None, description="A stop to pass through or change at.")
    prefer: Preference = Field("balanced", description="A preset of weights for the cost.")
    weights: Annotated[str, BeforeValidator(_spell_weights)] = Field(
        "", max_length=500, description="Single weights to override: `transfer_wait:3,transfer:600`."
    )
    fallbacks: bool = Field(False, description="Say at each change when the rider arrives after missing it.")
    on_demand: bool = Field(True, description="`false`: only rides on a timetable, and no GTFS-Flex.")
    now: Time | None = Field(
        None, description="When the rider books an on-demand ride. Default: the present."
    )
    rider_category: Ids = Field(
        (), description="Who pays: an id from `/v1/fares`, or a list. Default: each feed's default category."
    )
    fare_media: Ids = Field(
        (),
        description="What the rider can pay with: ids from `/v1/fares` (comma list). Default: the cheapest.",
    )

    @property
    def cost_weights(self) -> Weights:
        return weights_for(self.prefer, self.weights)

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        if self.weights:
            weights_for(self.prefer, self.weights)
        return self


class WaysQuery(BestQuery):
    """The parameters of `/v1/ways`."""

    count: int = Field(5, ge=1, le=20, description="The most ways to list.")


class PlanQuery(BestQuery):
    """The parameters of `/v1/plan`."""

    window: int | None = Field(
        None, ge=0, le=DAY, description="List all that leave in these seconds; 0: the best for `time` alone."
    )
    count: int = Field(5, ge=1, le=100, description="The size of a page, when there is no `window`.")
    cursor: str | None = Field(None, max_length=200, description="`next` or `previous` from another page.")

    @model_validator(mode="after")
    def _check_paging(self) -> Self:
        if self.window is not None and self.cursor is not None:
            raise ValueError("`window` lists all of its journeys, so it cannot go with a `cursor`")
        return self
