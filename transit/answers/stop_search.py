"""The places that have service, by name, distance or area."""

from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from transit.answers.display import Display
from transit.answers.features import point, with_features
from transit.base.arrays import Bools, Floats, Ints
from transit.base.earth import great_circle
from transit.lookup.map_search import for_nearness
from transit.lookup.names import Matches
from transit.lookup.service import Service
from transit.models.lookup_queries import StopsQuery
from transit.models.lookups import FoundStop, Stops
from transit.models.positions import is_in_box, read_box, read_position

# Beside a name's fit of up to 1.5, service orders names that fit alike.
_FOR_SERVICE = 0.25
_FIT_OF_CODE = 1.1  # below the names that begin with the same number
_IN_A_LIST, _ON_A_MAP = 10, 1000
_PLACES_KEPT = 10_000


class Candidates(NamedTuple):
    places: Ints
    scores: Floats

    def where(self, kept: Bools | Ints) -> "Candidates":
        return Candidates(self.places[kept], self.scores[kept])


class StopSearch:
    def __init__(self, display: Display, service: Service) -> None:
        self._display, self._service, self._stops = display, service, display.network.stops
        self._places = np.flatnonzero(service.is_served).astype(np.int32)
        self._fields = lru_cache(_PLACES_KEPT)(partial(_fields_of_place, display, service))

    @cached_property
    def by_code(self) -> dict[str, tuple[int, ...]]:
        """The stops whose `stop_code` is not just their id."""
        stops: dict[str, list[int]] = {}
        for stop, (code, id_) in enumerate(
            zip(self._stops.code.tolist(), self._stops.id.tolist(), strict=True)
        ):
            if code and code != id_.partition(":")[2]:
                stops.setdefault(code.casefold(), []).append(stop)
        return {code: tuple(rows) for code, rows in stops.items()}

    def find(self, query: StopsQuery) -> Stops:
        stops, _, more = self._search(query)
        answer = Stops(stops=stops, more=more)
        if query.format == "geojson":
            return with_features(answer, (point(stop, modes=stop.modes) for stop in answer.stops))
        return answer

    def scored(self, query: StopsQuery) -> list[tuple[float, FoundStop]]:
        """The stops that `find` lists, each with a score that compares with those of the map's places."""
        stops, scores, _ = self._search(query)
        return list(zip(scores.tolist(), stops, strict=True))

    def _search(self, query: StopsQuery) -> tuple[list[FoundStop], Floats, bool]:
        """The best stops, their scores, and whether there are more."""
        count = query.count or (_ON_A_MAP if query.q is None and query.near is None else _IN_A_LIST)
        near = read_position(query.near) if query.near else None
        matches, coded = None, []
        if query.q is not None:
            matches, coded = self._display.catalog.names.like(query.q), self._coded(query.q.strip())
            found = self._named(matches, coded, near, query)
        elif near:
            found = self._nearest(near, count + 1, query)
        else:
            found = self._filtered(Candidates(self._places, self._service.importance[self._places]), query)
        places, scores = _best(found, count)
        metres = self._distances(places, near) if near else np.full(len(places), np.inf)
        stops = [
            FoundStop(
                **self._fields(place),
                distance=None if distance == np.inf else round(distance),
                ignored_words=matches.ignored_words(place) if matches and place not in coded else [],
            )
            for place, distance in zip(places.tolist(), metres.tolist(), strict=True)
        ]
        return stops, scores, len(found.places) > count

    def _coded(self, text: str) -> list[int]:
        """The places with this id, or with a stop of this id or code."""
        catalog = self._display.catalog
        stops = [
            *catalog.stop_ids.find(text),
            *catalog.stops_in_place_id(text),
            *self.by_code.get(text.casefold(), ()),
        ]
        places: list[int] = self._stops.place[stops].tolist()
        return places

    def _named(
        self, matches: Matches, coded: list[int], near: tuple[float, float] | None, query: StopsQuery
    ) -> Candidates:
        fit = np.zeros(len(self._stops.place))
        np.maximum.at(fit, matches.owners, matches.fit)
        fit[coded] = np.maximum(fit[coded], _FIT_OF_CODE)
        places = ((fit > 0) & self._service.is_served).nonzero()[0].astype(np.int32)
        found = Candidates(places, fit[places] + _FOR_SERVICE * self._service.importance[places])
        found = self._filtered(found, query)
        if near is None:
            return found
        metres = self._distances(found.places, near)
        found = Candidates(found.places, found.scores + for_nearness(metres))
        return found if query.radius is None else found.where(metres <= query.radius)

    def _nearest(self, near: tuple[float, float], count: int, query: StopsQuery) -> Candidates:
        """At least the nearest `count` that pass the filters, if there are so many."""
        nearby, radius = self._display.catalog.nearby, np.inf if query.radius is None else query.radius
        tried = 4 * count
        while True:
            members = nearby.nearest(*near, tried, radius).row
            places = np.unique(self._stops.place[members])
            places = places[self._service.is_served[places]]
            metres = self._distances(places, near)
            found = self._filtered(Candidates(places, -metres).where(metres <= radius), query)
            if len(found.places) >= count or len(members) < tried:
                return found
            tried *= 8

    def _filtered(self, found: Candidates, query: StopsQuery) -> Candidates:
        if query.bbox:
            lat, lon = self._stops.lat[found.places], self._stops.lon[found.places]
            found = found.where(is_in_box(read_box(query.bbox), lat, lon))
        return found.where(self._service.has_mode(found.places, query.modes)) if query.modes else found

    def _distances(self, places: Ints, near: tuple[float, float]) -> Floats:
        """Metres to each place's nearest member; infinite if none has a position."""
        members, place = self._display.catalog.members.of_all(places)
        metres = np.full(len(places), np.inf)
        np.fmin.at(metres, place, great_circle(*near, self._stops.lat[members], self._stops.lon[members]))
        return metres


def _fields_of_place(display: Display, service: Service, place: int) -> dict[str, Any]:
    routes = [display.route(route) for route in service.routes_of_place(place)]
    return vars(display.whole_place(place)) | {
        "hint": display.catalog.hints.of(place, display.network),
        "members": [display.network.stops.id[member] for member in display.catalog.members[place].tolist()],
        "modes": list(dict.fromkeys(route.mode for route in routes)),
        "routes": routes,
    }


def _best(found: Candidates, count: int) -> Candidates:
    if len(found.places) > count:
        found = found.where(found.scores >= np.partition(found.scores, -count)[-count])
    return found.where(np.argsort(-found.scores, kind="stable")[:count].astype(np.int32))
