"""From the ids, names and points that users write to rows of the network."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from typing import TypeVar

import numpy as np
from msgspec import Struct, structs

from transit.base.arrays import NONE
from transit.base.disk_cache import NO_DISK_CACHE, DiskCache
from transit.base.groups import Groups
from transit.lookup.folding import spelling
from transit.lookup.hints import Hints
from transit.lookup.map_places import MapPlace, place_of_id
from transit.lookup.map_search import Area, MapSearch
from transit.lookup.names import Names
from transit.lookup.planned_events import PlannedEvents
from transit.lookup.route_search import RouteSearch
from transit.lookup.service import Service
from transit.lookup.translations import FeedLanguages, stop_names_in_all_languages
from transit.models.errors import NotFoundError, QueryError
from transit.models.positions import check_position
from transit.network.calendar import services_on
from transit.network.duplicates import Duplicates
from transit.network.ids import ids_of
from transit.network.on_demand import OnDemandService
from transit.network.spatial_index import SpatialIndex
from transit.network.tables import BOARDING_AREA, PLATFORM, STATION, Network
from transit.streets.map.extract import PLACE_KINDS
from transit.streets.map.mapped_stops import MappedStops

Meant = TypeVar("Meant")

_NUMBER = r"\s*([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)\s*"
_COORDINATE = re.compile(f"{_NUMBER},{_NUMBER}")
_MOST_CANDIDATES = 20
_MOST_SUGGESTIONS = 5
_DAYS_KEPT = 64
WHOLE_PLACE = "~place"  # after the id of any of its members


class Place(Struct, frozen=True):
    lat: float  # NaN for a stop with no position
    lon: float
    timezone: str
    shown: int  # the stop whose name stands for the place; NONE for a point
    stops: tuple[int, ...]  # the platforms that are meant, at no cost
    anchors: tuple[int, ...]  # the stops and stations that were named, from which walks start
    by_place_id: bool = False
    on_map: MapPlace | None = None  # the address, street or landmark that a point stands for


class Catalog:
    """Safe to share between threads. What few queries need is built on first use."""

    def __init__(
        self, network: Network, streets: MappedStops | None = None, disk_cache: DiskCache = NO_DISK_CACHE
    ) -> None:
        self._disk_cache = disk_cache
        self.network, self.on_map = network, MapSearch(streets) if streets else None
        ids = ids_of(network)
        self._agency_ids, self.route_ids, self.stop_ids = ids.agencies, ids.routes, ids.stops
        self.children = Groups(network.stops.parent, len(network.stops.id))
        self.duplicates, self.languages = Duplicates(network), FeedLanguages(network)
        self.services_on = lru_cache(_DAYS_KEPT)(partial(services_on, network))
        self._timezones = network.timezones.tolist()
        self._only_timezone = min(self._timezones, default="UTC") if len(set(self._timezones)) < 2 else None

    @cached_property
    def service(self) -> Service:
        return Service(self.network)

    @cached_property
    def planned_events(self) -> PlannedEvents:
        return PlannedEvents(self.network, self.service)

    @cached_property
    def route_search(self) -> RouteSearch:
        return RouteSearch(self.network)

    @cached_property
    def names(self) -> Names:
        """The names of stations and platforms in all languages, each owned by its place."""
        return self._disk_cache.get("names", self._index_names)

    def _index_names(self) -> Names:
        stops, rows = self.network.stops, self.members.rows.tolist()
        written = stops.name.tolist()
        names = [written[row] for row in rows]
        for row, name in stop_names_in_all_languages(self.network):
            if stops.location_type.item(row) <= STATION:
                rows.append(row)
                names.append(name)
        places = stops.place[rows]
        return Names(names, places, self.service.is_served[places])

    @cached_property
    def nearby(self) -> SpatialIndex:
        """Stations and platforms."""
        return SpatialIndex.of(self.network.stops.lat, self.network.stops.lon, self.members.rows)

    @cached_property
    def hints(self) -> Hints:
        return Hints(self.network, self.names, self.service, self.nearby)

    @cached_property
    def members(self) -> Groups:
        """For each place, its stations and platforms."""
        stops = self.network.stops
        return Groups(np.where(stops.location_type <= STATION, stops.place, NONE), len(stops.id))

    def route_rows(self, ids: Iterable[str]) -> list[int]:
        """A bare id means that route in each feed that has one."""
        return self.route_ids.rows(ids)

    @cached_property
    def on_demand(self) -> OnDemandService:
        return OnDemandService(self.network)

    def agency_rows(self, ids: Iterable[str]) -> list[int]:
        return self._agency_ids.rows(ids)

    def platforms_of(self, ids: Iterable[str]) -> list[int]:
        """The platforms that stops, stations and places stand for. A bare id means that stop in each feed."""
        platforms: set[int] = set()
        for id_ in ids:
            for place in [*map(self.place_of_stop, self.stop_ids.find(id_))] or [self.resolve_stop(id_)]:
                platforms.update(place.stops)
        return sorted(platforms)

    def resolve(self, text: str) -> Place:
        """An end of a journey: as `resolve_stop`, or else an address, a street or a landmark."""
        # The two usual kinds need none of the other tests.
        stops = self.stop_ids.find(text) if "," not in text or self._has_id_with_comma else []
        if len(stops) == 1:
            return self.place_of_stop(stops[0])
        if not stops and text == text.strip() and (point := self._written_point(text)):
            return point
        if (found := place_of_id(text.strip())) is None or self.is_id(text):
            if (stop := self._stop_or_point(text)) is not None:
                return stop
            found = self._named_on_map(text)
        return structs.replace(self.point(found.lat, found.lon), on_map=found)

    @cached_property
    def _has_id_with_comma(self) -> bool:
        return ord(",") in self.network.stops.id.utf8

    def resolve_stop(self, text: str) -> Place:
        """What a stop's id, a place's id, `lat,lon` or a whole name means, tried in that order."""
        if (place := self._stop_or_point(text)) is None:
            raise self._no_stop(text)
        return place

    def _no_stop(self, text: str) -> NotFoundError:
        return NotFoundError(f"no stop has the id or name {text!r}{_did_you_mean(self._stops_like(text))}")

    def _named_on_map(self, text: str) -> MapPlace:
        if self.on_map is None:
            raise self._no_stop(text)
        places = self.on_map.named(text)
        if len(places) > 1:
            raise _ambiguity(text, places, _describe_on_map)
        if not places:
            alike = self.on_map.like(text, _MOST_SUGGESTIONS, PLACE_KINDS, Area())
            suggestions = self._stops_like(text) + [
                (each.score, _describe_on_map(each.place)) for each in alike
            ]
            raise NotFoundError(
                f"no stop has the id or name {text!r}, nor has a place on the map{_did_you_mean(suggestions)}"
            )
        return places[0]

    def _stop_or_point(self, text: str) -> Place | None:
        if stops := self.stop_ids.find(text) or self.stop_ids.find(text.strip()):
            return self._identified(text, stops)
        if (place := self.place_with_id(text.strip())) != NONE:
            return structs.replace(self.whole_place(place), by_place_id=True)
        if point := self._written_point(text):
            return point
        places = self.names.named(text)
        if not places:
            return None
        return self.whole_place(places[0] if len(places) == 1 else self._one_of(text, places))

    def _written_point(self, text: str) -> Place | None:
        coordinate = _COORDINATE.fullmatch(text)
        return self.point(float(coordinate[1]), float(coordinate[2])) if coordinate else None

    def stops_listed(self, text: str) -> list[Place]:
        """Ids and names may have commas of their own, so a list is the last thing that `text` could be."""
        parts = [part.strip() for part in text.split(",") if part.strip()]
        listed = any(map(self.is_id, parts)) and not (self.is_id(text) or self.names.named(text))
        places = [self.resolve_stop(part) for part in (parts if listed else [text])]
        if not all(place.anchors for place in places):
            raise NotFoundError(
                f"no stop has the id or name {text!r}; `/v1/stops?near=` finds stops by position"
            )
        return places

    def is_id(self, text: str) -> bool:
        """Whether a stop or a place has this id."""
        return bool(self.stop_ids.find(text) or self.stops_in_place_id(text))

    def place_id(self, place: int) -> str:
        """A lone stop or station is its own place. A place of several needs an id that none of them has."""
        return self.network.stops.id[place] + WHOLE_PLACE * (len(self._outermost(place)) > 1)

    def stops_in_place_id(self, text: str) -> list[int]:
        """The member that a place's id is made from; a bare id may be in several feeds."""
        return self.stop_ids.find(text.removesuffix(WHOLE_PLACE)) if text.endswith(WHOLE_PLACE) else []

    def place_with_id(self, text: str) -> int:
        """The place that `text` is the id of, or NONE. Any member will do, so ids outlast a new grouping."""
        if not (stops := self.stops_in_place_id(text)) or self.stop_ids.find(text):
            return NONE
        self._check_one_place(text, stops)
        place: int = self.network.stops.place.item(stops[0])
        return place if len(self.members[place]) else NONE

    def whole_place(self, place: int) -> Place:
        return self._together(place, self._outermost(place))

    def stop_row(self, id_: str) -> int:
        """The stop with this id. Of a bare id's stops in several feeds, the first, if all are one place."""
        stops = self.stop_ids.rows([id_])
        self._check_one_place(id_, stops)
        return stops[0]

    def place_of_stop(self, stop: int) -> Place:
        """A station means its platforms, and a boarding area the platform that it is on."""
        stops = self.network.stops
        kind = stops.location_type.item(stop)
        if kind == PLATFORM:  # Only boarding areas can lie inside it.
            return self._place_at(stop, (stop,), (stop,))
        anchor = stops.parent.item(stop) if kind == BOARDING_AREA else stop
        inside = [anchor, *self.children[anchor].tolist()]
        return self._place_at(
            stop, tuple(row for row in inside if stops.location_type.item(row) == PLATFORM), (anchor,)
        )

    def _identified(self, text: str, stops: list[int]) -> Place:
        if len(stops) == 1:
            return self.place_of_stop(stops[0])
        self._check_one_place(text, stops)
        return self._together(stops[0], stops)

    def _outermost(self, place: int) -> list[int]:
        parent = self.network.stops.parent
        return [member for member in self.members[place].tolist() if parent.item(member) == NONE]

    def _one_of(self, text: str, places: list[int]) -> int:
        """Of places whose names fold alike, as Nybo and Nybø do, the only one spelt as `text` or served."""
        names, typed = self.network.stops.name, spelling(text)
        exact = [
            place
            for place in places
            if any(spelling(names[member]) == typed for member in self.members[place].tolist())
        ]
        served = [place for place in exact or places if self.service.is_served[place]]
        if len(meant := served or exact) != 1:
            raise _ambiguity(text, meant or places, self._describe_place)
        return meant[0]

    def _check_one_place(self, text: str, stops: list[int]) -> None:
        # The feeds of one operator often repeat a stop under one id.
        if len(set(map(self.network.stops.place.item, stops))) > 1:
            raise _ambiguity(text, stops, self._describe_stop)

    def _together(self, shown: int, stops: list[int]) -> Place:
        parts = [self.place_of_stop(stop) for stop in stops]
        platforms = tuple(sorted({platform for part in parts for platform in part.stops}))
        return self._place_at(shown, platforms, tuple(part.anchors[0] for part in parts))

    def point(self, lat: float, lon: float) -> Place:
        try:
            check_position(lat, lon)
        except ValueError as error:
            raise QueryError(str(error)) from None
        return Place(lat, lon, self._only_timezone or self._timezone_near(lat, lon), NONE, (), ())

    def _timezone_near(self, lat: float, lon: float) -> str:
        nearest = self.nearby.nearest(lat, lon, 1).row.tolist()
        return self._timezone_of(nearest[0]) if nearest else min(self._timezones)

    def _place_at(self, shown: int, platforms: tuple[int, ...], anchors: tuple[int, ...]) -> Place:
        stops = self.network.stops
        return Place(
            stops.lat.item(shown), stops.lon.item(shown), self._timezone_of(shown), shown, platforms, anchors
        )

    def _timezone_of(self, stop: int) -> str:
        return self._timezones[self.network.stops.timezone.item(stop)]

    def _describe_stop(self, stop: int) -> str:
        return f"{self.network.stops.name[stop]} ({self.network.stops.id[stop]}){self._where(stop)}"

    def _describe_place(self, place: int) -> str:
        hint = self.hints.of(place)
        return f"{self._name_and_id(place)}{self._where(place)}" + (f" [{hint}]" if hint else "")

    def _name_and_id(self, place: int) -> str:
        return f"{self.network.stops.name[place]} ({self.place_id(place)})"

    def _where(self, stop: int) -> str:
        lat, lon = self.network.stops.lat[stop], self.network.stops.lon[stop]
        return "" if np.isnan(lat) else f" at {lat:.5f},{lon:.5f}"

    def _stops_like(self, text: str) -> list[tuple[float, str]]:
        """The fit and the description of the best few."""
        matches, best = self.names.like(text), dict[int, float]()
        for entry in np.argsort(-matches.fit, kind="stable").tolist():
            best.setdefault(matches.owners.item(entry), matches.fit.item(entry))
        return [(best[place], self._name_and_id(place)) for place in list(best)[:_MOST_SUGGESTIONS]]


def _describe_on_map(place: MapPlace) -> str:
    return f"{', '.join(filter(None, [place.name, place.locality]))} ({place.id})"


def _did_you_mean(suggestions: list[tuple[float, str]]) -> str:
    best = sorted(suggestions, key=lambda suggestion: -suggestion[0])[:_MOST_SUGGESTIONS]
    return f"; did you mean {' or '.join(description for _, description in best)}?" if best else ""


def _ambiguity(text: str, rows: Sequence[Meant], describe: Callable[[Meant], str]) -> QueryError:
    listed = "; ".join(map(describe, rows[:_MOST_CANDIDATES]))
    rest = f"; and {len(rows) - _MOST_CANDIDATES} more" if len(rows) > _MOST_CANDIDATES else ""
    return QueryError(f"{text!r} is ambiguous, so give one of these ids: {listed}{rest}")
