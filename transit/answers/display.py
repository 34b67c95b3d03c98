"""The network's stops, routes and agencies as answers show them."""

from collections.abc import Callable
from functools import cache, partial
from math import isnan
from typing import Any, NamedTuple

from transit.answers.notices import Notices
from transit.answers.text_rows import END_OF_TEXT, side_by_side
from transit.base.arrays import NONE, Texts
from transit.lookup.catalog import Catalog, Place
from transit.lookup.translations import Translation
from transit.models.modes import MODES, Mode
from transit.models.parts import Agency, Location, Route, drafts, unchecked
from transit.network.calendar import Clock, clock_of
from transit.network.tables import Network

_draft_location = drafts(Location)
_new_route, _new_agency = unchecked(Route), unchecked(Agency)


class Line(NamedTuple):
    """What a ride shows of its route."""

    route: Route
    mode: Mode
    agency: Agency


class Display:
    """Safe to share between threads. Each part is made on first use, and answers share it.

    There is one for each choice of languages. Its `network` has translated names; the catalog's has not.
    """

    def __init__(self, catalog: Catalog, translation: Translation | None = None) -> None:
        self.catalog, self.translation = catalog, translation
        self.network = translation.network if translation else catalog.network
        self.notices = Notices(self.network)
        stops, routes = self.network.stops, self.network.routes
        self.stop_texts = side_by_side(stops.id, stops.name, stops.platform)
        route_texts = side_by_side(
            routes.id, routes.short_name, routes.long_name, routes.color, routes.text_color, routes.url
        )
        # None of these holds `self`, so a replaced network is freed at once, not by the next collection.
        self.location: Callable[[int], Location] = cache(
            partial(_location, self.network, self.stop_texts, self.network.timezones.tolist())
        )
        agency = cache(partial(_agency, self.network))
        self.line: Callable[[int], Line] = cache(partial(_line, self.network, route_texts, agency))
        self.clock: Callable[[int], Clock] = cache(partial(_clock, self.network))

    def route(self, route: int) -> Route:
        return self.line(route).route

    def agency_of(self, route: int) -> Agency:
        return self.line(route).agency

    def place(self, place: Place, name_of_point: str) -> Location:
        if place.by_place_id:
            return self.whole_place(place.shown)
        if place.shown != NONE:
            return self.location(place.shown)
        point: Any = _draft_location()
        point.id, point.name = None, place.on_map.name if place.on_map else name_of_point
        point.lat, point.lon, point.timezone = place.lat, place.lon, place.timezone
        point.__class__ = Location
        return point  # type: ignore[no-any-return]

    def whole_place(self, place: int) -> Location:
        """The place under the id that means all of it."""
        location, id_ = self.location(place), self.catalog.place_id(place)
        return location if id_ == location.id else location.model_copy(update={"id": id_, "platform": None})


def position_of(network: Network, stop: int) -> tuple[float | None, float | None]:
    lat, lon = network.stops.lat.item(stop), network.stops.lon.item(stop)
    return (None, None) if isnan(lat) else (lat, lon)


def _location(network: Network, texts: Texts, timezones: list[str], stop: int) -> Location:
    stops = network.stops
    location: Any = _draft_location()
    location.id, location.name, platform = texts[stop].split(END_OF_TEXT)
    location.lat, location.lon = position_of(network, stop)
    location.platform = platform or None
    location.timezone = timezones[stops.timezone.item(stop)]
    location.__class__ = Location
    return location  # type: ignore[no-any-return]


def _line(network: Network, texts: Texts, agency: Callable[[int], Agency], route: int) -> Line:
    routes = network.routes
    id_, short_name, long_name, color, text_color, url = texts[route].split(END_OF_TEXT)
    shown = _new_route(
        id=id_,
        short_name=short_name or None,
        long_name=long_name or None,
        mode=MODES[routes.mode.item(route)],
        route_type=routes.route_type.item(route),
        color=color or None,
        text_color=text_color or None,
        url=url or None,
    )
    return Line(shown, shown.mode, agency(routes.agency.item(route)))


def _agency(network: Network, agency: int) -> Agency:
    agencies = network.agencies
    return _new_agency(
        id=agencies.id[agency],
        name=agencies.name[agency],
        url=agencies.url[agency] or None,
        phone=agencies.phone[agency] or None,
    )


def _clock(network: Network, stop: int) -> Clock:
    return clock_of(network.timezones[network.stops.timezone.item(stop)])
