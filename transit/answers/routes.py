"""Routes, their stops and their shapes."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from transit.answers.display import Display
from transit.answers.features import Path, line, lines, point, with_features
from transit.answers.run_details import headsign_at
from transit.base.arrays import NONE
from transit.lookup.service import Service, routes_of_modes
from transit.models.lookup_queries import RouteQuery, RoutesQuery
from transit.models.lookups import Line, RouteDetail, Routes, Variant
from transit.network.geometry import encode_polyline, in_units, trip_path
from transit.network.on_demand import outlines_of, served_positions
from transit.network.runs import scheduled_run
from transit.network.simplifying import simplified
from transit.network.tables import Network

SKETCH_METRES = 10


class StopSequence(NamedTuple):
    stops: tuple[int, ...]
    direction: int
    runs: int
    notes: int  # where the call notes that most of its runs have start
    trip: int  # one that has these notes

    def path(self, network: Network, first: int, last: int) -> Path:
        return trip_path(network, self.notes + first, self.notes + last)


class RouteBook:
    def __init__(self, display: Display, service: Service) -> None:
        self._display, self._service, self._network = display, service, display.network
        self._sketches: dict[int, list[Path]] = {}

    def routes(self, query: RoutesQuery) -> Routes:
        display, network = self._display, self._network
        # The feeds of one operator often repeat all of its routes, with trips for only some.
        wanted = np.diff(self._service.patterns_of_route.first) > 0
        wanted[network.on_demand_trips.route] = True
        wanted &= routes_of_modes(network, query.modes)
        if query.agencies:
            wanted &= np.isin(network.routes.agency, display.catalog.agency_rows(query.agencies))
        ordered = self._service.routes_in_order
        if query.q and query.q.strip():
            fit = display.catalog.route_search.fit(query.q)
            wanted &= fit > 0
            ordered = ordered[np.argsort(-fit[ordered], kind="stable")]
        routes = ordered[wanted[ordered]].tolist()[query.offset : query.offset + query.count]
        listed = [
            Line(
                **vars(display.route(route)),
                agency=display.agency_of(route),
                shapes=[encode_polyline(*path) for path in self.sketch(route)] if query.shapes else None,
            )
            for route in routes
        ]
        answer = Routes(routes=listed, total=int(wanted.sum()), bbox=_bounding_box(network))
        if query.format == "geojson":
            return with_features(
                answer, (lines(self.sketch(route), **vars(display.route(route))) for route in routes)
            )
        return answer

    def route(self, query: RouteQuery) -> RouteDetail:
        display, network = self._display, self._network
        route = display.catalog.route_ids.row(query.id)
        sequences = self._sequences(route)
        paths = [sequence.path(network, 0, len(sequence.stops) - 1) for sequence in sequences]
        stops = dict.fromkeys(stop for sequence in sequences for stop in sequence.stops)
        stops |= dict.fromkeys(self._service.on_demand_stops_of(route))
        answer = RouteDetail(
            **vars(display.route(route)),
            agency=display.agency_of(route),
            stops=[display.location(stop) for stop in stops],
            variants=list(map(self._variant, sequences, paths)),
            on_demand=route in network.on_demand_trips.route,
            zones=[encode_polyline(*in_units(np.stack(ring))) for ring in outlines_of(network, route)],
        )
        if query.format != "geojson":
            return answer
        drawn = [
            line(
                path,
                route_id=answer.id,
                color=answer.color,
                direction=variant.direction,
                headsign=variant.headsign,
            )
            for variant, path in zip(answer.variants, paths, strict=True)
        ]
        return with_features(answer, [*drawn, *map(point, answer.stops)])

    def sketch(self, route: int) -> list[Path]:
        """Simplified lines that join each two neighbouring places of a route once."""
        if (paths := self._sketches.get(route)) is None:
            paths = self._sketches[route] = [
                simplified(*path, SKETCH_METRES) for path in self._stretches(route) if len(path[0])
            ]
        return paths

    def _stretches(self, route: int) -> Iterator[Path]:
        drawn: set[frozenset[int]] = set()
        for sequence in self._sequences(route):
            hops = [
                frozenset(hop) for hop in pairwise(self._network.stops.place[list(sequence.stops)].tolist())
            ]
            first = 0
            for known, stretch in groupby(hop in drawn for hop in hops):
                last = first + len(list(stretch))
                if not known:
                    yield sequence.path(self._network, first, last)
                first = last
            drawn.update(hops)

    def _sequences(self, route: int) -> list[StopSequence]:
        """The most used first."""
        network, trips = self._network, self._network.trips
        runs_by_notes: dict[tuple[tuple[int, ...], int], dict[int, int]] = {}
        trip_with_notes: dict[int, int] = {}
        for pattern in self._service.patterns_of_route[route].tolist():
            first, end = network.patterns.first_call[pattern : pattern + 2]
            stops = tuple(network.calls.stop[first:end].tolist())
            own = self._service.trips_of_pattern[pattern]
            counts = trips.first_run[own + 1] - trips.first_run[own]
            for trip, direction, notes, runs in np.column_stack(
                (own, trips.direction[own], trips.notes[own], counts)
            ).tolist():
                tally = runs_by_notes.setdefault((stops, direction), {})
                tally[notes] = tally.get(notes, 0) + runs
                trip_with_notes.setdefault(notes, trip)
        sequences = []
        for (stops, direction), tally in runs_by_notes.items():
            notes = max(tally, key=tally.__getitem__)
            sequences.append(
                StopSequence(stops, direction, sum(tally.values()), notes, trip_with_notes[notes])
            )
        return sorted(sequences, key=lambda sequence: (-sequence.runs, sequence.direction))

    def _variant(self, sequence: StopSequence, path: Path) -> Variant:
        run = scheduled_run(self._network, 0, self._network.trips.first_run.item(sequence.trip))
        return Variant(
            direction=None if sequence.direction == NONE else sequence.direction,
            headsign=headsign_at(self._display, run, 0),
            runs=sequence.runs,
            stops=[self._display.location(stop) for stop in sequence.stops],
            geometry=encode_polyline(*path),
        )


def _bounding_box(network: Network) -> list[float] | None:
    """Around the stops and zones that trips call at, since unused stops may lie anywhere."""
    lat, lon = served_positions(network)
    if not len(lat):
        return None
    return [lon.min(), lat.min(), lon.max(), lat.max()]
