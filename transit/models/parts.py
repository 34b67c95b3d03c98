"""The stops, routes and alerts that journeys, boards and trips all mention."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, ParamSpec, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from transit.models.briefly import brief_repr
from transit.models.modes import Mode

Fields = ParamSpec("Fields")
Made = TypeVar("Made")
Allowed = Literal["unknown", "yes", "no"]
ALLOWED: tuple[Allowed, ...] = ("unknown", "yes", "no")  # by GTFS code
Arrangement = Literal["regular", "none", "phone_agency", "tell_driver"]
ARRANGEMENTS: tuple[Arrangement, ...] = ("regular", "none", "phone_agency", "tell_driver")  # by GTFS code
_CODE = re.compile(r"[\W\d_]*|[A-Z]|[A-Z_.-]*\d[A-Z\d_.-]*")


class Result(BaseModel):
    """A part of an answer. Its attributes have the JSON's names; `from` is also spelt `from_`."""

    model_config = ConfigDict(
        validate_by_name=True, serialize_by_alias=True, json_schema_serialization_defaults_required=True
    )

    def __repr__(self) -> str:
        return brief_repr(self)

    def __str__(self) -> str:
        return repr(self)


class _Draft(Result):
    """Has the memory layout of every `Result`, and sets attributes as quickly as a plain object does."""

    __setattr__, __delattr__ = object.__setattr__, object.__delattr__


def drafts(model: type[Made], **defaults: Any) -> Callable[[], Made]:
    """Makes objects that hold `model`'s defaults, for the planner to fill in without validation.

    Setting a draft's `__class__` to `model` finishes it. This takes a tenth as long as `model`'s constructor.
    """
    kind: Any = model
    template = {name: field.default for name, field in kind.model_fields.items()} | defaults
    names, new = set(template), object.__new__

    def draft() -> Any:
        made = new(_Draft)
        made.__dict__, made.__pydantic_fields_set__ = template.copy(), names
        made.__pydantic_extra__ = made.__pydantic_private__ = None
        return made

    return draft


def unchecked(model: Callable[Fields, Made]) -> Callable[Fields, Made]:
    """`model`'s constructor without validation. It takes twice as long as filling in one of its `drafts`."""
    kind: Any = model
    draft = drafts(kind)

    def make(*_: Fields.args, **fields: Fields.kwargs) -> Made:
        made: Made = draft()
        made.__dict__.update(fields)
        made.__class__ = kind
        return made

    return make


class Shared(Result):
    """A part that many answers hold at once, so nobody may change it."""

    model_config = ConfigDict(frozen=True)


class Location(Shared):
    """A stop, or with no `id` a point on the map."""

    id: str | None
    name: str
    lat: float | None = Field(description="Null, with `lon`, where the feed gives a stop no position.")
    lon: float | None
    platform: str | None = None
    timezone: str | None = None


def towards(headsign: str | None, destination: Location) -> str:
    """Where a run is heading: its headsign, unless that is blank or a code such as `0` or `N12`."""
    return headsign if headsign and not _CODE.fullmatch(headsign.strip()) else destination.name


class Agency(Shared):
    id: str
    name: str
    url: str | None
    phone: str | None


class Route(Shared):
    id: str
    short_name: str | None
    long_name: str | None
    mode: Mode
    route_type: int
    color: str | None
    text_color: str | None
    url: str | None

    @property
    def label(self) -> str:
        """What riders call it."""
        return self.short_name or self.long_name or self.id


class Alert(Shared):
    id: str
    header: str
    description: str | None = None
    url: str | None = None
    cause: str | None = None
    effect: str | None = None
    severity: str | None = None


# A dataclass, because an answer holds hundreds and a model takes five times as long to make.
@dataclass(slots=True)
class Call:
    """A stop that a ride passes on its way."""

    id: str
    name: str
    lat: float | None
    lon: float | None
    platform: str | None
    timezone: str
    arrival: datetime
    departure: datetime
    skipped: bool = False  # live data says that the run does not stop here
    passing: bool = False  # the timetable lets nobody on or off here
